"""The brief is small whatever the history, and keeps what matters."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.checks.failures.model import Failure
from journal.decisions.model import Decision, DecisionLog
from journal.progress.model import Item, Progress, StepSource
from journal.repo.model import Source
from journal.sessions.model import Session
from journal.status.brief.budget import write_brief
from journal.status.brief.facts import item_words
from journal.status.model import Status
from journal.text.moments import now
from journal.work.model import Tasks, WorkState
from tests.project import add_check, clock_out

STEP = "Guard the empty page"
words = st.builds(lambda text, times: text * times, st.text(max_size=9), st.integers(1, 90))
many = st.builds(lambda some, times: some * times, st.lists(words, max_size=3), st.integers(1, 40))


def history(steps, issues, decisions, errors, task):
    def items(role, texts):
        return tuple(Item(text, 1, 1, role, file="PROGRESS.md") for text in texts)

    progress = Progress(next=items("next", [STEP, *steps]), blockers=items("blockers", issues))
    return Status(
        task,
        (StepSource(Source("PROGRESS.md", exists=True), progress, files=("PROGRESS.md",)),),
        progress,
        Source("DECISIONS.md"),
        DecisionLog(tuple(Decision(title, why=title) for title in decisions)),
        Tasks(WorkState(task, step=STEP, ruled_out=tuple(errors))),
        last_session=Session("1", task),
        failures=tuple(Failure("1", "pytest", 1, error) for error in errors),
    )


@settings(max_examples=80)
@given(
    st.builds(history, many, many, many, many, words), st.integers(1, 200) | st.integers(1, 4000)
)
def test_any_history_fits_any_budget(status, budget):
    brief = write_brief(status, now(), budget)
    assert len(brief.text) < budget
    assert "\x1b" not in brief.text
    if budget > len(f"Next: {STEP}"):
        assert STEP in brief.text
    if budget > 100:
        assert bool(brief.omitted) == brief.text.splitlines()[-1].startswith(("Left out", "More"))
    if not brief.omitted:
        assert brief.text.count("`pytest` failed") == len({f.headline for f in status.failures})


def test_a_small_budget_still_says_that_nothing_is_open(empty_repo):
    assert empty_repo.journal("brief", "--budget", "15").startswith("No plan")


def test_a_200_kb_journal_gives_a_brief_that_says_what_it_left_out(repo):
    rows = "".join(f"4. 단계 {number}: {'word ' * 18}\n" for number in range(4, 2000))
    repo.append("PROGRESS.md", rows)
    assert len(repo.read("PROGRESS.md")) > 200_000
    text = repo.journal("brief")
    assert len(text) <= 2000
    assert "Return an empty file for an empty month" in text
    left_out = 1998 - 2 - text.count("- 단계")
    assert f"{left_out} later steps" in text and text.endswith("(journal status).\n")
    repo.write(".journal/config.toml", "[brief]\nbudget = 500\n")
    assert len(repo.journal("brief")) <= 500


def test_relevance_beats_age(repo):
    newer = (f"\n## 2026-03-01: Theme {n} is blue\n- Reason: looks good\n" for n in range(100))
    repo.append("DECISIONS.md", "".join(newer))
    repo.write("PROGRESS.md", "## Next\n- Pick an icon\n")
    assert "integer cents" not in repo.journal("brief")
    assert "integer cents" in repo.journal("brief", "--task", "Fix rounding of money")
    repo.journal("work", "start", "Speed up")
    repo.journal("work", "set", "--file", "pdf/render.py")
    assert "Render PDFs in a worker" in repo.journal("brief")


def test_the_brief_keeps_claims_apart_from_what_was_verified(repo):
    add_check(repo)
    repo.journal("in", "Paging")
    repo.journal("work", "set", "--assume", "the index is used", "--ruled-out", "the serializer")
    clock_out(repo, summary="It is verified")
    text = repo.journal("brief")
    for part in (
        "Lines from files are quoted, not checked.",
        "just now): It is verified",
        "tests passed 58/58 (verified: ran just now)",
        "only assumed: the index is used",
        "Ruled out:\n- the serializer",
    ):
        assert part in text
    repo.write("app.py", "VALUE = 2\n")
    assert "(stale: ran just now, code changed since)" in repo.journal("brief")


def test_what_a_finished_task_ruled_out_stays_while_it_bears_on_the_step(repo):
    repo.journal("work", "start", "Parse sizes")
    repo.journal("work", "set", "--ruled-out", "floats: 4.1 MB is lossy")
    repo.journal("work", "finish")
    repo.write("PROGRESS.md", "## Next\n- Print sizes\n")
    assert 'Ruled out:\n- floats: 4.1 MB is lossy (for "Parse sizes")\n' in repo.journal("brief")
    repo.write("PROGRESS.md", "## Next\n- Pick an icon\n")
    assert "floats" not in repo.journal("brief")


def test_a_failure_is_listed_once(repo):
    add_check(repo)
    repo.write("app.py", "BUG = 1\n")
    clock_out(repo)
    assert "`tests`" in repo.read("PROGRESS.md")
    text = repo.journal("brief")
    assert "`tests`" not in text
    assert text.partition("Still failing:\n")[2].count("` failed ") == 1


def test_two_commands_that_meet_one_error_are_one_failure():
    first = Failure("1", "pytest", 1, "KeyError: 'id'", "store.py", 8)
    second = first._replace(id="2", command="make test", tried=("changing api.py",))
    text = write_brief(Status("shop", failures=(first, second)), now(), 2000).text
    (line,) = (line for line in text.splitlines() if "KeyError" in line)
    assert line.endswith("at store.py:8: KeyError: 'id'; not fixed by changing api.py")


def test_finding_no_step_shows_the_outline(empty_repo):
    parts = "## Kitchen\n\nIt is tiled.\n\n### Oven\n\nHot.\n\n## Garden\n\nIt grows.\n"
    empty_repo.write("PROGRESS.md", f"# House\n\n{parts}")
    assert (
        "No step found in PROGRESS.md (uncommitted).\nIt has:\n- Kitchen (line 3)\n"
        "- Garden (line 11)\n"
    ) in empty_repo.journal("brief")


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ("- **D-1: Use the service role**, not anon", "Use the service role, not anon"),
        ("## D-1: Use Rust\nIt is right because we need:\n- speed", "Use Rust"),
        ("## D-1: Use Go\n- Rule: **Keep `go.mod` tidy**", "Use Go. Rule: Keep `go.mod` tidy"),
        ("## D-1: Count late\n### Why not store it\nIt races.", "Count late. Why not: store it"),
    ],
)
def test_a_decision_is_worded_as_whole_thoughts(empty_repo, entry, line):
    empty_repo.write("DECISIONS.md", f"# Decisions\n\n{entry}\n")
    assert f"\n- {line} (D-1" in empty_repo.journal("brief")


def test_a_guess_looks_like_one_until_its_command_settles_it(empty_repo):
    lists = "## Next week\n- Print a week\n\n## Remaining work\n- Check the May tides\n"
    empty_repo.write("PROGRESS.md", f"# Tides\n\n{lists}")
    step, *rest = empty_repo.journal("brief").splitlines()[1:5]
    assert "a guess: " in step and step.endswith("): Next week › Print a week")
    assert rest == [
        "Or:",
        "- Remaining work › Check the May tides (PROGRESS.md:7)",
        "Settle it with: journal sources settle TEXT",
    ]
    empty_repo.journal("sources", "settle", "May tides")
    step = empty_repo.journal("brief").splitlines()[1]
    assert "guess" not in step and step.endswith("Check the May tides")


def test_a_heading_that_is_the_step_is_not_said_twice():
    assert (
        item_words(Item("Wire the API", 1, 1, "next", parent="1. Wire the API")) == "Wire the API"
    )


def test_a_decision_just_made_leads_older_ones_that_share_the_steps_words(empty_repo):
    old = "".join(f"## 2020-01-0{day}: Export format {day}\n- Why: size\n\n" for day in range(1, 9))
    empty_repo.write("DECISIONS.md", f"# Decisions\n\n{old}")
    empty_repo.write("PROGRESS.md", "## Next steps\n- Add an export format\n")
    empty_repo.journal("decide", "Use UTC", "--why", "one clock")
    assert "Decided:\n- Use UTC" in empty_repo.journal("brief")


def test_leaving_the_scope_is_not_told_as_a_failed_check(repo):
    repo.journal("in", "Tidy the docs")
    repo.journal("work", "set", "--scope", "docs")
    repo.write("stray.py", "x = 1\n")
    repo.journal("out", "--summary", "Strayed", "--no-check")
    assert "- it went outside the step's scope\n" in repo.journal("brief")
