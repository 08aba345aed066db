import json

import pytest

from journal.handoffs.store import read_handoffs
from journal.notes.store import read_notes
from tests.repository import SAMPLES

THEIRS = (SAMPLES / "handoffs/handoff-slow-search.md").read_text()
OURS = ".journal/handoffs/handoff-paging.md"


def handoffs(repo):
    return {each["topic"]: each for each in repo.json("handoff", "list")["handoffs"]}


def with_body(repo, body, *arguments):
    file = repo.path.parent / "body.md"
    file.write_text(body, encoding="utf-8")
    return repo.journal("handoff", *arguments, "--body", str(file))


def test_a_resolved_handoff_keeps_its_history_and_leaves_the_brief(story):
    handoff = handoffs(story)["slow-search"]
    assert (handoff["status"], handoff["actionable"]) == ("RESOLVED", False)
    assert story.git("rev-parse", "HEAD").startswith(handoff["commit"])
    assert [each["reason"][:7] for each in handoff["revisions"]] == [
        "capture",
        "ranking",
        "queries",
        "covers ",
    ]
    assert "-1. Blame rank_titles()." in story.journal("show", "slow-search")
    assert "slow-search" not in story.journal("brief")
    assert story.run("handoff", "resolve", "slow-search").code == 1


def test_a_new_handoff_is_filled_in_and_its_gaps_are_named(repo):
    repo.journal("work", "start", "Fix paging")
    repo.journal("work", "set", "--ruled-out", "the serializer", "--file", "app.py")
    said = repo.journal("handoff", "new", "Paging", "--template", "investigation")
    assert "Ruled out: the serializer" in repo.read(OURS)
    assert '"Landmines" is empty' in said and "What we ruled out" not in said
    assert "paging (just now): Fix paging" in repo.journal("brief")
    assert "151 lines" in with_body(repo, "line\n" * 151, "new", "long")


def test_a_new_handoff_is_not_filled_in_from_an_ignored_plan(repo):
    repo.git("rm", "-q", "--cached", "PROGRESS.md")
    repo.write(".gitignore", "PROGRESS.md\n")
    repo.journal("handoff", "new", "paging")
    assert repo.read(OURS).endswith("## Blockers\n\n## Next action\n")


@pytest.mark.parametrize("topic", ["../out", "a/b", "a\\b", "..", ".hidden", "", "a:b", "x" * 300])
def test_a_topic_is_never_a_path(repo, topic):
    assert repo.run("handoff", "new", topic).code == 2
    assert repo.git("status", "--porcelain") == ""


def test_refusals_write_nothing(repo):
    with_body(repo, "Text\n", "new", "paging")
    before = repo.read(OURS)
    assert repo.run("handoff", "new", "paging").code == 1
    assert repo.run("handoff", "revise", "paging", "--reason", " ").code == 2
    assert repo.run("handoff", "revise", "paging", "--reason", "x", "--body", "none.md").code == 2
    assert repo.run("handoff", "resolve", "paging", "--commit", "nowhere").code == 1
    assert repo.read(OURS) == before


def test_a_revision_records_what_was_edited_by_hand_and_keeps_unknown_keys(repo):
    assert (
        repo.spawn("handoff", "new", "paging", "--body", "-", stdin="It is the cache.\n").code == 0
    )
    edited = (
        repo.read(OURS)
        .replace("the cache", "the cursor")
        .replace("status", "# mine\nowner: x\nstatus")
    )
    repo.write(OURS, edited)
    repo.journal("handoff", "revise", "paging", "--reason", "the cache is off")
    assert "-It is the cache.\n+It is the cursor." in repo.journal("show", "paging")
    assert set(edited.splitlines()) < set(repo.read(OURS).splitlines())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_somebody_elses_handoff_changes_in_its_own_style(repo, newline):
    repo.write("HANDOFF.md", THEIRS.replace("\n", newline))
    repo.journal("handoff", "revise", "handoff", "--reason", "measured (again)")
    repo.journal("handoff", "resolve", "handoff")
    handoff = handoffs(repo)["handoff"]
    at, reason = handoff["revisions"][2].values()
    expected = THEIRS.replace("IN PROGRESS", f"RESOLVED ({handoff['commit']})").replace(
        "blamed)\n", f"blamed)\n- Revised: {at} (measured (again))\n"
    )
    assert reason == "measured (again)"
    assert repo.read("HANDOFF.md") == expected.replace("\n", newline)


def test_a_new_text_keeps_the_status_and_history_of_the_old(repo):
    repo.write("HANDOFF.md", THEIRS)
    with_body(repo, "# Handoff\n\nAll new.\n", "revise", "handoff", "--reason", "rewritten")
    handoff = handoffs(repo)["handoff"]
    assert (handoff["status"], len(handoff["revisions"])) == ("IN PROGRESS", 3)


@pytest.mark.parametrize("sample", ["minimal.md", "troubleshooting-ko.md"])
def test_a_handoff_without_a_status_gains_lines_and_loses_none(repo, sample):
    repo.use_sample(f"handoffs/{sample}", "session-handoff.md")
    lines, before = repo.read("session-handoff.md").splitlines(), handoffs(repo)["session-handoff"]
    for action in (["start"], ["revise", "--reason", "이유"], ["resolve"]):
        repo.journal("handoff", *action, "session-handoff")
    after = handoffs(repo)["session-handoff"]
    assert (after["status"], after["revisions"][0]["reason"]) == ("RESOLVED", "이유")
    assert after["description"] == before["description"]
    assert set(lines) < set(repo.read("session-handoff.md").splitlines())


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [
        ("Status: ✅ Done", False),
        ("**Status: RESOLVED** in abc1234", False),
        ("## Status\n\nresolved", False),
        ("상태: 완료", False),
        ("Status: superseded", False),
        ("Status: done with the parser, not with the rest", True),
        ("Build status: done", True),
        ("```\nStatus: done\n```", True),
    ],
)
def test_a_status_is_read_only_where_one_is_stated(repo, line, is_offered):
    repo.write("HANDOFF.md", f"# Handoff\n\n{line}\n")
    assert handoffs(repo)["handoff"]["actionable"] is is_offered


def test_a_handoff_whose_files_are_all_gone_is_stale_and_drift_says_why(repo):
    with_body(repo, "The fault is in `app.py:1`.\n", "new", "paging")
    repo.git("mv", "app.py", "main.py")
    assert not handoffs(repo)["paging"]["actionable"]
    repo.journal("drift", "--fix", "missing-file")
    assert handoffs(repo)["paging"]["actionable"]


def test_a_link_to_no_record_is_drift(repo):
    with_body(repo, "Text\n", "new", "other")
    with_body(repo, "See [[other]] and [[gone]], not `[[code]]` or [[1]].\n", "new", "paging")
    found = [each for each in repo.json("drift")["findings"] if each["kind"] == "broken-link"]
    assert len(found) == 1
    assert "[[gone]]" in repo.read(OURS).splitlines()[found[0]["line"] - 1]


@pytest.mark.parametrize("template", ["minimal", "troubleshooting", "investigation"])
def test_a_filled_in_handoff_and_a_link_to_a_failure_are_no_drift(story, template):
    story.journal("handoff", "new", "paging", "--template", template)
    assert "TimeoutError" in story.read(OURS) and "took too long" not in story.read(OURS)
    story.append(OURS, f"See [[failure-{story.json('failures')['failures'][0]['id']}]].\n")
    assert [each for each in story.json("drift")["findings"] if each["file"] == OURS] == []


def test_reading_handoffs_and_notes_runs_no_git(repo, monkeypatch):
    with_body(repo, "See `app.py`.\n", "new", "paging")
    repo.journal("note", "add", "VALUE is 1", "--file", "app.py")
    workspace = repo.workspace
    assert workspace.git.branch == "main"  # On reftable, only git knows this.
    monkeypatch.delattr("subprocess.Popen")
    assert read_handoffs(workspace).records and read_notes(workspace).records


def test_a_handoff_from_an_unmerged_branch_is_named_with_it(repo):
    repo.git("switch", "-qc", "paging")
    repo.write("pages.py", "")
    repo.commit("Start paging")
    with_body(repo, "See `pages.py`.\n", "new", "paging")
    repo.git("switch", "-q", "main")
    assert "on branch paging" in repo.journal("handoff", "list")


def test_the_memory_folder_is_read_where_it_is_also_from_a_worktree(repo, memory, tmp_path):
    (memory / "handoff-slow-search.md").write_text(THEIRS)
    (memory / "tabs.md").write_text("---\ndescription: Tabs in Makefiles\n---\nAlways.\n")
    repo.git("worktree", "add", "-q", str(tmp_path / "second"))
    for each in (repo, type(repo)(tmp_path / "second")):
        assert handoffs(each)["slow-search"]["status"] == "IN PROGRESS"
        assert each.json("search", "makefiles")["results"][0]["id"] == "tabs"
    repo.journal("handoff", "revise", "slow-search", "--reason", "private")
    assert "(private)" in (memory / "handoff-slow-search.md").read_text()
    assert repo.git("status", "--porcelain") == ""


def test_a_copy_in_memory_is_made_on_request_and_follows_the_handoff(repo, memory, scratch_home):
    (memory / "MEMORY.md").write_text("- [Tabs](tabs.md) — always\n")
    with_body(repo, "Text\n", "new", "paging")
    repo.journal("handoff", "remember", "paging", "--dry-run")
    assert len(list(memory.iterdir())) == 1 and not list(scratch_home.glob("state/*/approvals/*"))
    repo.journal("handoff", "remember", "paging")
    repo.journal("handoff", "resolve", "paging")
    first, second = (memory / "MEMORY.md").read_text().splitlines()
    assert first == "- [Tabs](tabs.md) — always" and "(handoff-paging.md) — resolved" in second
    assert "RESOLVED" in (memory / "handoff-paging.md").read_text()
    assert list(handoffs(repo)) == ["paging"]


def test_another_handoff_in_memory_is_never_overwritten(repo, memory):
    with_body(repo, "Text\n", "new", "paging")
    (memory / "handoff-paging.md").write_text(THEIRS)
    assert repo.run("handoff", "remember", "paging").code == 1
    repo.journal("handoff", "resolve", "paging")
    assert (memory / "handoff-paging.md").read_text() == THEIRS


@pytest.mark.parametrize(("index", "line"), [("- x\n" * 203, 201), (("x" * 999 + "\n") * 30, 26)])
def test_doctor_names_the_index_lines_that_will_not_load(repo, memory, index, line):
    (memory / "MEMORY.md").write_text(index)
    assert f"MEMORY.md:{line} Claude Code will not load" in repo.journal("doctor")


def test_a_cloned_setting_cannot_point_the_memory_folder_elsewhere(repo, tmp_path):
    (tmp_path / "handoff-private.md").write_text("Private\n")
    repo.write(".claude/settings.json", json.dumps({"autoMemoryDirectory": str(tmp_path)}))
    assert handoffs(repo) == {}


def test_only_the_latest_of_the_shared_thoughts_is_a_handoff(repo):
    for file in ("search/2026-03-01_index.md", "general/2026-03-09_ranking.md"):
        repo.write(f"thoughts/shared/handoffs/{file}", "# Search\n\n## Next steps\n- Measure\n")
    assert [each["topic"] for each in repo.json("handoff", "list")["handoffs"]] == [
        "2026-03-09_ranking"
    ]
