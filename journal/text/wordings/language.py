"""What one language's table holds, and which languages a text may be in.

Wordings are joined by `|`; case and accents do not count.
"""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import MappingProxyType
from typing import NamedTuple

# The user's own wordings, by meaning. They come before the built-in ones.
Headings = Mapping[str, Sequence[str]]
NO_HEADINGS: Headings = MappingProxyType({})
_LATIN = ("en", "es", "pt", "de", "fr", "pl", "others")
_SCRIPTS = (
    ("ru", "Ѐ", "ӿ"),
    ("ko", "ᄀ", "ᇿ"),
    ("ko", "가", "힣"),
    ("ja", "ぁ", "ヿ"),
    ("zh", "一", "鿿"),
)
_NOT_RUSSIAN = "[іїєґўђјљњћџ]|ъ(?![еёюя])"  # The last is Bulgarian.
_ASCII = bytes(range(128))


class Phrases(NamedTuple):
    """What the journal writes, where a file has no example of its own."""

    statuses: str  # in a table: done, doing, blocked, todo
    fields: str  # labels of state lines: commit, tests, lint, types, build
    fixed: str
    passing: str
    failing: str
    counted: str
    check_fails: str


class Language(NamedTuple):
    """The meanings of titles, from the most pressing:

    next, resume                   named as the next step, or as for the next session or phase
    remaining, milestones          steps that are still open, and the larger aims ahead
    plan, later                    steps that are planned, or put off
    shelved                        steps on hold, which count only where no other is open
    blockers, issues, questions    what stands in the way
    doing, done, state, log
    aside                          false friends, templates and routines; nothing in them is read
    avoid                          what was tried in vain, or must not be done
    other                          false friends that only cancel a shorter wording
    filler                         words that change no meaning, as in "recommended next step"
    nothing, no                    "None ..." says it alone, "no" only as in "no known issues"
    """

    code: str
    anywhere: dict[str, str]  # wordings that count anywhere in a title
    opening: dict[str, str]  # wordings that count at the start of a heading
    alone: dict[str, str]  # wordings that count only with nothing but filler beside them
    statuses: dict[str, str]  # done, doing, blocked, todo, dropped
    verdicts: dict[str, str]  # of a check, on a state line: passed, failed
    columns: dict[str, str]  # headers of a table: task, status
    # Labels of state lines (commit, tests, lint, types, build, filler), of an entry's date, of
    # a stage that groups steps, and of a step's goal or detail.
    fields: dict[str, str]
    entry: str  # what numbers an entry of a log, as in "Session 5"
    newest_first: str  # `…` stands for any other words
    leads: str  # what opens a sentence that names the next step, spelled out, with its last space
    phrases: Phrases
    usual_titles: Mapping[str, str]  # of each role. Only a section with such a title is written to.
    # Words anywhere in a line: of the current focus, of being ready to start, of a fault that is
    # not fixed, of work that is set aside, of a section that is past, and of a subject that a "no"
    # may deny in an ordinary item, as in "No user list".
    cues: Mapping[str, str] = {}
    # For decision logs. A row's first wording is the one written. Fields: title, decision, why,
    # context, rejected, options (which include the winner), constraints, consequences, status,
    # date, id, successor, and detail for any other part. Sections: log, aside and template.
    decision_labels: Mapping[str, str] = {}
    decision_statuses: Mapping[str, str] = {}


def load_language(code: str) -> Language:
    language: Language = import_module(f"journal.text.wordings.{code}").LANGUAGE
    return language


def languages_in(text: str) -> tuple[str, ...]:
    # Without its ASCII bytes, a text has few letters to look at.
    """List the codes of the languages whose letters occur in a text."""
    foreign = text.encode(errors="ignore").translate(None, _ASCII).decode()
    letters = [letter for letter in set(foreign) if letter >= "Ѐ"]
    codes = {code for code, low, high in _SCRIPTS if any(low <= x <= high for x in letters)}
    if codes & {"zh", "ja"}:
        codes |= {"zh", "ja"}
    return (*_LATIN, *sorted(codes, reverse=True))


def language_of_script(text: str) -> str:
    """Tell the language of a text that is largely not in Latin letters."""
    sample = text[:4000]
    for code, low, high in _SCRIPTS:
        if sum(low <= letter <= high for letter in sample) * 12 > len(sample):
            is_other = len(re.findall(_NOT_RUSSIAN, sample)) > sum(map(sample.count, "ыэ"))
            return "others" if code == "ru" and is_other else code
    return ""


def all_languages() -> list[Language]:
    return [
        load_language(code) for code in ("en", "ko", "pt", "es", "zh", "ja", "de", "fr", "ru", "pl")
    ]
