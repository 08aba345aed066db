"""The server, through the SDK's own client."""

import sys

import pytest

from tests.agents.replay import Claude, Codex, open_sessions, records
from tests.mcp_client import connected


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
async def test_a_whole_session_in_each_protocol_mode(repo, options):
    repo.journal("init", "--check", f'tests="{sys.executable}" -c "import app"')
    async with connected(repo, name="gemini-cli-mcp-client", spawned=True, **options) as call:
        assert repo.journal("next").strip() in await call("resume")
        await call("update_work", task="Fix paging", ruled_out=["The serializer"], files=["app.py"])
        repo.write("app.py", "VALUE = 2\n")
        await call("update_progress", action="next", text="Rotate the key")
        await call("update_progress", action="tick", text="rotate the")
        await call("decide", title="Use cursors", why="Offsets skip rows")
        await call("note", text="The value is read at import", files=["app.py"])
        await call("handoff", topic="paging", body="Guard the empty cursor in app.py:1")
        await call("handoff", topic="paging", action="revise", reason="Wider", body="Guard both")
        assert "tests passed (verified)" in await call("run_check", name="tests")
        assert "Use cursors" in await call("search", query="offsets skip")
        assert "Guard both" in await call("read", id="paging")
        assert "Wrote PROGRESS.md" in await call("finalize", summary="Half", next=["Guard it"])
        brief = await call("resume")
    assert "Guard it" in brief and "The serializer" in brief
    (record,) = records(repo)
    assert (record.actor, record.task, record.files) == ("gemini", "Fix paging", ("app.py",))
    assert (record.done, record.decisions) == (("Rotate the key",), ("Use cursors",))


async def test_the_tools_are_few_described_and_refuse_what_they_must(repo, tmp_path):
    repo.write(".journal/config.toml", '[checks]\ntests = "git tag ran"\n')
    (tmp_path / "outside.md").write_text("PRIVATE")
    async with connected(repo) as call:
        tools = await call.listed()
        assert len(tools) <= 10 and not tools["resume"].input_schema.get("required")
        assert tools["finalize"].input_schema["required"] == ["summary"]
        for tool in tools.values():
            assert tool.annotations.read_only_hint is (tool.name in ("search", "read"))
            fields = tool.input_schema["properties"]
            assert tool.description and all(field["description"] for field in fields.values())
            assert not {"command", "path", "trust", "verified", "evidence"} & set(fields)

        assert "not approved" in await call("run_check", name="tests", refused=True)
        assert "no check named" in await call("run_check", name="git tag ran", refused=True)
        for path in ("../outside.md", str(tmp_path / "outside.md"), "app.py"):
            assert "No record" in await call("read", id=path, refused=True)
        assert "outside" in await call("note", text="x", files=["../outside.md"], refused=True)
        assert "It takes" in await call("finalize", summary="x", steps=["lost"], refused=True)
        assert "empty" in await call("finalize", summary=" ", refused=True)
        assert "not approved" in await call("finalize", summary="Tried")

        await call("handoff", topic="long", body="A line of it.\n" * 1000 + "The end.")
        assert "offset 7800" in await call("read", id="long")
        assert "The end." in await call("read", id="long", offset=7800)
        await call("decide", title="word " * 5000)
    assert repo.git("tag") == ""


async def test_read_only_mode_offers_and_writes_nothing_more(repo):
    async with connected(repo, "--read-only", spawned=True) as call:
        assert list(await call.listed()) == ["resume", "search", "read"]
        assert (await call.listed())["resume"].annotations.read_only_hint
        await call("resume")
        await call("search", query="export")
        await call("finalize", summary="No", refused=True)
    assert repo.git("status", "--porcelain", "--ignored") == ""


async def test_finalize_follows_a_clear_and_never_guesses(repo):
    repo.journal("in")
    before, after, beside = Claude(repo, "before"), Claude(repo, "after"), Claude(repo, "beside")
    before.starts(), beside.starts(), Codex(repo, "other").starts()

    def still_open():
        return [live.session.key.removeprefix("agent-") for live in open_sessions(repo)]

    async with connected(repo, env=before.environment(), name="claude-code") as call:
        await call("finalize", summary="Its own")
        await call("finalize", summary="Again, with no session of its own")
        assert still_open() == ["person", "beside", "other"]

        before.ends("clear"), after.starts("clear")
        assert "`session`" in await call("finalize", summary="Which?", refused=True)
        await call("finalize", summary="Named", session=open_sessions(repo)[1].session.id)
        await call("finalize", summary="The only one of its kind")
        await call("finalize", summary="Not the person's")
    assert still_open() == ["person", "other"]


async def test_a_client_without_hooks_that_leaves_gets_a_record_of_its_own(repo):
    repo.journal("in")
    Claude(repo).starts()
    async with connected(repo, spawned=True) as call:
        await call("finalize", summary="Which?", refused=True)
        await call("update_work", task="Tidy up")
        repo.write("app.py", "VALUE = 3\n")
    (record,) = records(repo)
    assert (record.task, record.evidence, record.files) == ("Tidy up", "observed", ("app.py",))
    assert len(open_sessions(repo)) == 2


async def test_resume_clocks_in_so_that_finalize_has_the_commits(repo):
    async with connected(repo) as call:
        await call("resume")
        assert repo.git("status", "--porcelain") == ""
        repo.write("app.py", "VALUE = 2\n")
        commit = repo.commit("Work")
        await call("resume")
        await call("finalize", summary="Worked")
    (record,) = records(repo)
    assert (record.commits, record.files) == ((commit,), ("app.py",))
    assert record.seconds is not None


@pytest.mark.parametrize("env", [{}, {"CLAUDE_CODE_SESSION_ID": "no-hooks"}])
async def test_a_client_that_only_resumes_leaves_nothing(repo, env):
    async with connected(repo, env=env) as call:
        await call("resume")
        assert len(open_sessions(repo)) == 1
    assert (open_sessions(repo), repo.git("status", "--porcelain")) == ((), "")


async def test_each_client_updates_its_own_task(repo):
    async with connected(repo) as one, connected(repo, spawned=True) as other:
        await one("update_work", task="First")
        await other("update_work", task="Second")
        assert await one("update_work", ruled_out=["The cache"]) == "Updated: First"
        assert "Finished: Second" in await other("update_work", finished=True)
