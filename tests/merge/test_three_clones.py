"""Three people and one bare repository, through the installed command and plain git."""

import json
import re
import sys

STEPS = {
    "first": "Return an empty file for an empty month",
    "second": "Add an `include_drafts` parameter",
    "third": "CSV export (80%, empty months still fail)",
}


def journal(clone, *arguments, code=0):
    outcome = clone.spawn(*arguments)
    assert outcome.code == code, outcome
    return outcome.out


def work_a_day(clone, name):
    clone.git("config", "user.name", f"The {name} developer")
    journal(clone, "setup", "git")
    clone.journal("check", "--trust")
    clone.journal("in", "Polish the export")
    clone.write(f"{name}.py", "DONE = True\n")
    journal(clone, "run", "--", sys.executable, "-c", "raise KeyError('month')", code=1)
    clone.journal("work", "set", "--next", f"Carry on from the {name} clone")
    clone.journal("decide", f"Keep the {name} module small", "--why", "It is read often")
    clone.journal("note", "add", "Months are in UTC")
    journal(
        clone, "out", "--summary", f"Worked in the {name} clone", "--done", STEPS[name],
        "--next", f"Review the {name} module", "--blocker", f"The {name} fixture is slow",
        "--commit-all",
    )  # fmt: skip


def test_three_clones_merge_with_no_conflict_and_a_fourth_gets_the_right_brief(repo, tmp_path):
    repo.journal("init", "--check", "tests=git --version")
    journal(repo, "setup", "git")
    repo.commit("Share the journal")
    bare = repo.clone(tmp_path / "shared.git", "--bare")
    clones = {name: bare.clone(tmp_path / name) for name in STEPS}
    for name, clone in clones.items():
        work_a_day(clone, name)
    # The last to clock out is the first to push, so that the order of merging decides nothing.
    for name, how in (("third", "--ff-only"), ("first", "--no-rebase"), ("second", "--rebase")):
        clones[name].git("pull", "-q", how)
        clones[name].git("push", "-q")
        assert clones[name].git("status", "--porcelain") == ""
        assert f"Carry on from the {name} clone" in clones[name].journal("brief")

    fourth = bare.clone(tmp_path / "fourth")
    status = json.loads(journal(fourth, "status", "--json"))
    texts = {
        role: [item["text"] for item in status["progress"][role]]
        for role in ("state", "done", "doing", "blockers", "next")
    }
    assert set(STEPS.values()) <= set(texts["done"])
    assert texts["doing"] == ["Polish the export"]  # All three typed it, and left it unfinished.
    assert sorted(texts["next"][:3]) == [f"Review the {name} module" for name in STEPS]
    assert texts["next"][3:] == ["Document the export endpoint"]
    assert {f"The {name} fixture is slow" for name in STEPS} <= set(texts["blockers"])
    assert "Worked in the third clone" in texts["state"][0]
    assert len(status["decisions"]) == 2 + 3
    assert status["warnings"] == []
    assert {finding["kind"] for finding in status["drift"]} <= {"commits-since"}
    for folder in ("sessions", "work", "notes", "failures"):
        assert len(list(fourth.path.glob(f".journal/{folder}/*.md"))) == 3
    assert json.loads(journal(fourth, "failures", "--json"))["failures"][0]["count"] == 3

    brief = fourth.journal("brief")
    assert "): Polish the export" in brief and f"Then:\n- {texts['next'][0]}" in brief
    assert re.search(r"Last session \(The third developer, .*\): Worked in the third", brief)
    assert "Carry on from the third clone" in brief
    assert "verified" not in brief
    assert not any(step in brief for step in STEPS.values())
    assert "the state in PROGRESS.md is stale until checked" in brief
    fourth.journal("check", "--trust")
    assert "stale" not in fourth.journal("brief")
