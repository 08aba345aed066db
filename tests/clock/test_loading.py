"""A command loads only the code that it uses."""

from tests.stores.conversing import EDIT, converse


def loaded_by(repo, *words):
    outcome = repo.spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert outcome.code == 0, outcome
    return {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}


def test_a_clock_out_loads_no_runner_and_parses_ahead_for_the_next_brief(checked):
    checked.journal("in", "Sort the pages")
    checked.journal("brief")
    loaded = loaded_by(checked, "out", "--no-check", "--summary", "Sorted", "--next", "Print")
    assert "journal.clock.clock_out" in loaded
    assert not loaded & {"journal.checks.running", "journal.clock.commits", "watchdog"}
    assert not loaded_by(checked, "brief") & {"frontmatter", "charset_normalizer"}


def test_a_later_brief_with_stores_loads_no_reader_and_no_write(repo):
    converse(repo, "claude", edits=EDIT, commands=[("pytest", 1, "1 failed")], last_words="Done.")
    repo.journal("log"), repo.journal("brief")
    loaded = loaded_by(repo, "brief")
    assert "journal.status.agents" in loaded
    readers = {"journal.stores.reading", "journal.stores.summary", "journal.repo.records"}
    assert not loaded & {*readers, "journal.repo.edits", "journal.checks.failures.actions"}
