"""Where an agent's program differs from the others."""

import pytest

from tests.agents.replay import PYTEST_FAILURE, Cursor, records
from tests.mcp_client import connected
from tests.project import add_check


def cursor_fails(repo, command, output, kind="error", is_interrupt=False):
    agent = Cursor(repo)
    agent.starts(), agent.edits("app.py")
    agent.send(
        "postToolUseFailure",
        tool_name="Shell",
        tool_input={"command": command, "cwd": ""},
        failure_type=kind,
        is_interrupt=is_interrupt,
        error_message=output,
    )
    agent.says("All tests pass."), agent.ends()
    return [run.exit_code for run in records(repo)[0].commands]


def test_a_command_that_cursor_reports_as_failed_is_remembered(repo):
    assert cursor_fails(repo, "pytest", PYTEST_FAILURE) == [1]
    assert [each["command"] for each in repo.json("failures")["failures"]] == ["pytest"]
    assert '"All tests pass.", but its last run of `pytest` failed' in repo.journal("brief")


def test_the_first_line_of_cursors_output_counts_too(repo):
    cursor_fails(repo, "make", "ValueError: no such harbour\n")
    assert "ValueError: no such harbour" in repo.journal("failures")


@pytest.mark.parametrize(
    ("command", "how", "exit_codes"),
    [
        ("pytest", {"kind": "timeout"}, [None]),
        ("pytest", {"is_interrupt": True}, [None]),
        ("pytest", {"kind": "permission_denied"}, []),
        ("grep tide app.py", {}, [None]),
    ],
)
def test_what_is_no_failure_in_cursor(repo, command, how, exit_codes):
    assert cursor_fails(repo, command, "Command timed out after 30s", **how) == exit_codes
    assert repo.json("failures")["failures"] == []


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
async def test_a_long_check_reports_progress_until_the_clock_out_is_written(
    repo, options, monkeypatch
):
    """The check ends only once the client has heard from the server."""
    monkeypatch.setattr("journal.agents.mcp.server._PROGRESS_SECONDS", 0.05)
    add_check(repo, "for i in $(seq 300); do [ -e .git/heard ] && exit 0; sleep .1; done; exit 1")

    async def heard(progress, total, message):
        repo.write(".git/heard", message)

    async with connected(repo, **options) as call:
        result = await call.client.call_tool(
            "finalize", {"summary": "Tides"}, progress_callback=heard
        )
    assert "tests passed" in result.content[0].text
    assert repo.read(".git/heard").startswith("finalize has run for")
    assert records(repo)[0].summary == "Tides"


async def test_every_text_that_the_handoff_tool_takes_is_stored(repo):
    async with connected(repo) as call:
        for action in ("new", "start", "resolve", "start"):
            before = repo.run("show", "slow").out
            words = {key: f"{key} of {action} {len(before)}" for key in ("body", "reason")}
            about = f"About {len(before)}"
            await call("handoff", topic="slow", action=action, description=about, **words)
            shown = repo.journal("show", "slow")
            assert all(text in shown for text in (about, *words.values()))
        await call("handoff", topic="slow", action="resolve", body="The root cause was DNS.")
    (handoff,) = repo.json("handoff", "list")["handoffs"]
    assert (handoff["status"], handoff["revisions"][-1]["reason"]) == ("RESOLVED", "resolved")
    assert repo.read(handoff["file"]).endswith("---\nThe root cause was DNS.\n")


async def test_a_write_over_mcp_is_the_agents_and_a_deleted_record_is_not_found(repo):
    repo.journal("note", "add", "The zeppelin leaks")
    next(repo.path.glob(".journal/notes/*.md")).unlink()
    repo.journal("add", "next", "Mine")
    async with connected(repo) as call:
        assert await call("search", query="zeppelin") == "Nothing matches."
        await call("note", text="The agent's", session="one-that-has-ended")
        await call("decide", title="The agent's too")
    assert "Mine" in repo.journal("undo")
    assert "The zeppelin leaks" in repo.journal("search", "zeppelin")
