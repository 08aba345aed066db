"""Which lines of a progress file name the latest commit, or report on a check."""

from collections.abc import Iterable

from journal.progress.read.vocabulary import STATE_FIELDS, vocabulary_for
from journal.text.outline.syntax import split_label
from journal.text.references import named_commits


def is_commit_line(item_text: str) -> bool:
    return _field(split_label(item_text)[0]) == "commit"


def stated_commit(state: Iterable[str]) -> str:
    """Give the commit that these lines of the state call the latest, or ""."""
    return next(iter(named_commits(next(filter(is_commit_line, state), ""))), "")


def check_line_kind(item_text: str) -> str | None:
    """Which of tests, lint, types and build a state line reports on."""
    return check_kind(split_label(item_text)[0])


def check_kind(name: str) -> str | None:
    """Which of tests, lint, types and build a check of this name is."""
    field = _field(name)
    return field if field in STATE_FIELDS[1:] else None


def check_issue_name(item_text: str) -> str | None:
    """The name of the check, if this is the known issue that the journal wrote."""
    if "`" not in item_text[:24]:
        return None
    for language in vocabulary_for(item_text[:200]).languages:
        before, _, after = language.phrases.check_fails.partition("{name}")
        name, found, rest = item_text.removeprefix(before).partition(after)
        if item_text.startswith(before) and found and rest[:1] in ("", ":"):
            return name
    return None


def _field(label: str) -> str:
    return vocabulary_for(label).field(label) if label else ""
