"""The lines that the journal keeps up to date from evidence: the commit and the checks."""

import re
from collections.abc import Iterator, Sequence

from journal.evidence import CheckState, short_test_name
from journal.progress.edit.editor import ProgressEditor
from journal.progress.read.lists import ListItem
from journal.progress.read.vocabulary import (
    STATE_FIELDS,
    Vocabulary,
    check_issue_name,
    check_kind,
    check_line_kind,
    is_commit_line,
)
from journal.text.dates import find_date
from journal.text.outline.syntax import split_label
from journal.text.plain import clip
from journal.text.wordings.language import Phrases
from journal.text.wordings.matcher import Wordings, table_of, words_of

_FAILURES_NAMED = 3
_LONGEST_NAME = 60
_CLOSER_OF = {"(": ")", "（": "）"}
_BREAK = r"(?= (?:--?|[—–·|]) |[;.] |[；。])"
_RATIO = r"(\d{1,9}) ?/ ?(\d{1,9})"
_FIGURE = rf"^\W*\d|{_RATIO}|\d ?%"
_TEST_NAME = r"\btest_|\bTest[A-Z]|::"
_CONDITION = r"\W*\w+ (?:on|in|with|without|under|when) "  # as in "fails on BSD"
_NONE_OF = r"(?i)\b(?:0|no|zero) \w+"
_VERDICT_WORDS = 2  # as in "all green"


def update_state(
    editor: ProgressEditor, commit: str, checks: Sequence[CheckState], *, anywhere: bool = False
) -> list[ListItem]:
    """Rewrite the line of the commit and of each check, and return the lines that had one.

    Only those of a plain section count, unless the user asks for it `anywhere`.
    """
    document, place = editor.document, editor.lists.get("state")
    lines = document.items["state"]
    if not anywhere:
        lines = [item for item in lines if place and place.holds(item.block)]
    labels = dict(zip(STATE_FIELDS, document.phrases.fields.split("|"), strict=True))
    values: list[tuple[ListItem | None, str, str, str]] = []
    if commit:
        line = next((item for item in lines if is_commit_line(item.text)), None)
        values.append((line, labels["commit"], commit, ""))
    for check in checks:
        line, remarks = _find_line(lines, check, checks), ""
        if line:
            old = line.text[split_label(line.text)[1] :]
            old = old.replace("**", "", old.count("**") % 2)
            remarks = _own_remarks(old, document.words, passes=check.result == "passed")
        label = labels.get(check.name.lower(), check.name.replace(":", " "))
        values.append((line, label, _write_result(check, document.phrases), remarks))
    # A state that tells of other things is no place for such lines.
    texts = [item.text for item in lines]
    takes_more = not lines or any(is_commit_line(text) or check_line_kind(text) for text in texts)
    is_bold = any(text.startswith("**") for text in texts)
    for line, label, value, remarks in values:
        if line:
            editor.reword(line, _with_value(line, value, remarks))
        elif place and takes_more:
            place.add(f"**{label}:** {value}" if is_bold else f"{label}: {value}")
    return [line for line, *_ in values if line]


def update_check_issue(editor: ProgressEditor, check: CheckState) -> None:
    """Keep one known issue, at the top of a plain section, for as long as a check fails."""
    place, phrases = editor.lists.get("blockers"), editor.document.phrases
    words = phrases.check_fails.format(name=check.name)
    count, cause = _write_count(check, phrases), _name_failures(check) or check.remark
    if details := f"{count} ({cause})" if count and cause else count or cause:
        words += f": {details}"
    blockers = editor.still_open("blockers")
    issues = [item for item in blockers if check_issue_name(item.text) == check.name]
    listed = [item for item in issues if place and place.holds(item.block)]
    if check.result == "failed" and place and listed:
        editor.reword(listed[0], words)
        place.move_to_top(listed[0].block)
    elif check.result == "failed" and place:
        place.add(words, first=True)
    for issue in issues if check.result == "passed" else listed[1:]:
        # What someone noted below it must not go with it.
        if issue in listed and not issue.block.children:
            editor.remove(issue)
        else:
            editor.tick(issue)


def _find_line(
    lines: Sequence[ListItem], check: CheckState, checks: Sequence[CheckState]
) -> ListItem | None:
    """Find the line that has this check's name, or else its kind, if no other check has a claim."""
    labelled = [(words_of(split_label(item.text)[0]), item) for item in lines]
    if named := [item for label, item in labelled if label == words_of(check.name)]:
        return named[0]
    kind = check_kind(check.name)
    kin = [other for other in checks if check_kind(other.name) == kind]
    if not kind or kin[0] is not check:
        return None
    names = [words_of(other.name) for other in kin]
    others = (item for label, item in labelled if label not in names)
    return next((item for item in others if check_line_kind(item.text) == kind), None)


def _with_value(line: ListItem, value: str, remarks: str) -> str:
    """Write a line's label with a new value and its remarks, and close any bold again."""
    label = line.text[: split_label(line.text)[1]]
    opening = label if label.endswith("：") else label.rstrip() + " "
    bold = "**" if opening.count("**") % 2 else ""
    return opening + value + (remarks + bold if line.text.endswith("**") else bold + remarks)


def _name_failures(check: CheckState) -> str:
    names = [clip(short_test_name(name), _LONGEST_NAME) for name in check.failing[:_FAILURES_NAMED]]
    more = len(check.failing) - len(names)
    return ", ".join(names) + (f" +{more}" if more else "")


def _write_count(check: CheckState, phrases: Phrases) -> str:
    return phrases.counted.format(count=check.count_text) if check.count_text else ""


def _write_result(check: CheckState, phrases: Phrases) -> str:
    count = _write_count(check, phrases)
    if check.result == "passed":
        return count or phrases.passing
    # A run can fail although every test that it counted passed.
    return count if count and check.passed != check.total else phrases.failing


def _own_remarks(value: str, words: Vocabulary, *, passes: bool) -> str:
    """Pick the remarks that outlast a new result, such as `(flaky on Windows)`.

    A figure, a date, a verdict or the cause of a failure speaks of the old result, and goes.
    """
    verdicts = table_of(words.languages, "verdicts")
    result, *remarks = _split_remarks(value)
    lacks_cause = _has_failed(result, verdicts)
    kept = ""
    for remark in remarks:
        named = _verdicts_in(remark, verdicts)
        says_passed = "passed" in named and (len(words_of(remark)) <= _VERDICT_WORDS or not passes)
        is_cause = named or re.search(_TEST_NAME, remark)
        if lacks_cause and is_cause and not re.match(_CONDITION, remark):
            lacks_cause = False
        elif re.search(_FIGURE, remark) and "://" not in remark:
            lacks_cause = lacks_cause or _has_failed(remark, verdicts)
        elif words_of(remark) and not find_date(remark) and not says_passed:
            kept += remark
    return kept


def _verdicts_in(text: str, verdicts: Wordings) -> set[str]:
    """Find "passed" and "failed" at both ends of a text, since only a start is matched."""
    return {hit.meaning for hit in verdicts.find(words_of(text) + words_of(text[-40:]))}


def _has_failed(result: str, verdicts: Wordings) -> bool:
    if ratio := re.search(_RATIO, result):
        return int(ratio[1]) != int(ratio[2])
    return "❌" in result or "failed" in _verdicts_in(re.sub(_NONE_OF, "", result), verdicts)


def _split_remarks(value: str) -> list[str]:
    """Split a value into its result and its remarks, each with the marks that set it off."""
    pieces: list[str] = []
    for run in _split_at_brackets(value):
        is_bracketed = run.lstrip()[:1] in _CLOSER_OF
        pieces += [run] if is_bracketed else filter(str.strip, re.split(_BREAK, run))
    opening, *rest = pieces or [""]
    # In "57 passed, 1 failed, see issue 12", the result goes on for as long as the figures do.
    return [*re.split(r"(?=(?:, |，)[^\d\s])", opening, maxsplit=1), *rest]


def _split_at_brackets(value: str) -> Iterator[str]:
    """Yield each outermost bracket, and the text between them."""
    start = depth = 0
    for index, character in enumerate(value):
        if character in _CLOSER_OF:
            if not depth:
                before = value[start:index].rstrip()
                yield before
                start += len(before)
            depth += 1
        elif depth and character in _CLOSER_OF.values():
            depth -= 1
            if not depth:
                yield value[start : index + 1]
                start = index + 1
    yield value[start:]
