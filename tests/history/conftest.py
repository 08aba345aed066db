import sys

import pytest

HANDOFF = """\
## Diagnosis
Search takes 6,400 ms for 30,000 titles.

## Root causes
1. {cause}

## Implementation plan
1. Measure again.
"""
TURNS = (
    ("ranking takes only 3 ms", "The result cache misses."),
    ("queries rarely repeat", "Covers are checked on disk."),
    ("covers are off in the slow run", "`app.py:1` filters in Python."),
)


@pytest.fixture
def memory(repo, scratch_home):
    """Claude Code's memory folder for the repository."""
    name = "".join(each if each.isascii() and each.isalnum() else "-" for each in str(repo.path))
    folder = scratch_home.resolve() / ".claude" / "projects" / name / "memory"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def story(repo, tmp_path):
    """One handoff goes from captured, through three revisions, to resolved, in five sessions."""
    body = tmp_path / "body.md"
    body.write_text(HANDOFF.format(cause="Blame rank_titles()."))
    repo.journal("in", "Speed up search")
    repo.run("run", "--", sys.executable, "-c", "raise TimeoutError('search took too long')")
    repo.journal(
        "handoff", "new", "slow-search", "--description", "Search is slow", "--body", str(body)
    )
    repo.journal("out", "--summary", "Measured the search")
    for number, (reason, cause) in enumerate(TURNS, 1):
        repo.journal("in")
        body.write_text(HANDOFF.format(cause=cause))
        repo.journal("handoff", "revise", "slow-search", "--reason", reason, "--body", str(body))
        repo.journal("out", "--summary", f"Attempt {number}")
    repo.journal("in")
    repo.write("app.py", "VALUE = 'filtered in the query'\n")
    repo.commit("Filter in the query")
    repo.journal("decide", "Filter in SQL", "--why", "rows are many")
    repo.journal("handoff", "resolve", "slow-search")
    repo.journal("out", "--summary", "Fixed the search")
    return repo
