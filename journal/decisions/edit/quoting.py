"""Makes what was typed read back as typed.

A title such as `Open questions`, or a reason that holds `Status:`, is written in “quotes”.
"""

from collections.abc import Sequence

from journal.decisions.model import Decision
from journal.decisions.read.titles import quoted


def misread(meant: Sequence[Decision], found: Sequence[Decision]) -> list[Decision]:
    """List the decisions that are not among those found, word for word."""
    said = set(map(_words, found))
    missing = [each for each in meant if _words(each) not in said]
    return missing or ([] if len(found) == len(meant) else list(meant))


def _words(decision: Decision) -> tuple[object, ...]:
    # The title of a list item is a sentence, whose full stop is no part of it.
    title = decision.title.rstrip(".。")
    lists = (tuple(sorted(decision.rejected)), tuple(sorted(decision.constraints)))
    return title, decision.date, decision.why, decision.status, lists


def quoting(
    meant: Sequence[Decision], worded: Sequence[Decision], wrong: Sequence[Decision]
) -> list[Decision]:
    """Give each wrong one its next wording. The list is empty once one of them has none left."""
    following = []
    for decision, wording in zip(meant, worded, strict=True):
        wordings = _wordings(decision)
        at = wordings.index(wording) + (decision in wrong)
        if not wrong or at == len(wordings):
            return []
        following.append(wordings[at])
    return following


def _wordings(decision: Decision) -> list[Decision]:
    """List a decision as typed, with its title in quotes, with its fields so, and with both."""
    literal = decision._replace(
        why=quoted(decision.why),
        rejected=tuple(map(quoted, decision.rejected)),
        constraints=tuple(map(quoted, decision.constraints)),
    )
    titles = (decision.title, quoted(decision.title))
    wordings = (each._replace(title=title) for each in (decision, literal) for title in titles)
    return list(dict.fromkeys(wordings))
