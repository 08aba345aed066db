"""A handoff's topic, its templates, and what makes it harder to take up."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from journal.checks.failures.model import Failure
from journal.errors import UsageError
from journal.evidence import CheckState
from journal.text.lines import split_keeping_ends
from journal.text.outline.syntax import marked_headings
from journal.text.plain import clip
from journal.work.model import WorkState

MOST_LINES = 150
_MOST_TOPIC_BYTES = 120

# Each template's headings, with the known facts that go under them.
TEMPLATES = {
    "minimal": (
        ("Commit", "commit"),
        ("Tests", "checks"),
        ("Blockers", "blockers failures"),
        ("Next action", "next"),
    ),
    "troubleshooting": (
        ("Symptom", "failures checks"),
        ("Confirmed fine", "confirmed ruled_out"),
        ("Leading hypothesis", "hypothesis files"),
        ("Next tries, in order", "next"),
    ),
    "investigation": (
        ("Diagnosis", "failures checks confirmed"),
        ("Root causes", "hypothesis files"),
        ("What we ruled out", "ruled_out tried"),
        ("Implementation plan", "next proof"),
        ("Landmines", "risks assumed"),
    ),
}


class Known(NamedTuple):
    """What the journal can fill in."""

    work: WorkState
    commit: str = ""
    checks: Sequence[CheckState] = ()
    failures: Sequence[Failure] = ()
    blockers: Sequence[str] = ()
    next: str = ""


def topic_name(typed: str) -> str:
    """Spell a typed topic as it stands in a file's name, or refuse it."""
    topic = "-".join(unicodedata.normalize("NFC", typed).lower().split())
    topic = topic.removeprefix("handoff-").removesuffix(".md")
    is_letter = (
        unicodedata.category(character)[0] in "LMN" or character in "._-" for character in topic
    )
    if not topic[:1].isalnum() or not all(is_letter) or ".." in topic:
        raise UsageError(
            f'"{clip(typed, 80)}" cannot be a topic. Nothing was written.\n'
            "Use letters, digits and hyphens, as in slow-search."
        )
    if len(topic.encode()) > _MOST_TOPIC_BYTES:
        raise UsageError("The topic is too long for a file's name. Nothing was written.")
    return topic


def _failure_words(failure: Failure) -> str:
    place = f" at `{failure.place}`" if failure.unsaid_place else ""
    return f"`{failure.command}` fails{place}: {clip(failure.headline, 200)}"


def _facts(known: Known) -> dict[str, Sequence[str]]:
    work = known.work
    return {
        "commit": [known.commit],
        "checks": [
            " ".join(filter(None, (f"{check.name}:", check.result, check.count_text)))
            + (" (stale)" if check.evidence == "stale" else "")
            for check in known.checks
        ],
        "blockers": known.blockers,
        "failures": [_failure_words(failure) for failure in known.failures],
        "tried": [f"Tried: {text}" for failure in known.failures for text in failure.tried[-3:]],
        "next": [work.next or work.first_action or known.next],
        "proof": [work.prove_with and f"Verify with the check: {work.prove_with}"],
        "hypothesis": [work.hypothesis],
        "files": [f"`{file}`" for file in work.files],
        "confirmed": work.confirmed,
        "ruled_out": [f"Ruled out: {text}" for text in work.ruled_out],
        "assumed": [f"Only assumed: {text}" for text in work.assumed],
        "risks": work.risks,
    }


def prefilled(template: str, known: Known) -> str:
    """Write a template's headings, each with the known facts that belong under it."""
    if template not in TEMPLATES:
        raise UsageError(f'There is no template "{template}". Choose {", ".join(TEMPLATES)}.')
    facts = _facts(known)
    return "\n".join(
        f"## {heading}\n"
        + "".join(f"- {fact}\n" for name in names.split() for fact in facts[name] if fact)
        for heading, names in TEMPLATES[template]
    )


def _empty_sections(body: str) -> list[str]:
    lines = split_keeping_ends(body)
    headings = list(marked_headings(body))
    following = [*headings[1:], (len(lines), 0, "")]
    return [
        title
        for (row, level, title), (end, next_level, _) in zip(headings, following, strict=False)
        if level > 1
        and next_level <= level
        and not re.sub(r"(?s)<!--.*?-->", "", "".join(lines[row + 1 : end])).strip(" \t\r\n-*")
    ]


def weaknesses(body: str) -> list[str]:
    """Point out empty sections, and a length that makes a handoff slow to take up."""
    remarks = [f'The section "{title}" is empty.' for title in _empty_sections(body)]
    if (length := len(split_keeping_ends(body))) > MOST_LINES:
        remarks.append(f"It has {length} lines. Past {MOST_LINES}, a handoff is slow to take up.")
    return remarks
