"""The lines that the journal keeps up to date from evidence: the commit and the checks."""

from collections.abc import Sequence

from journal.evidence import CheckState, short_test_name
from journal.progress.edit.editor import ProgressEditor
from journal.progress.edit.remarks import own_remarks
from journal.progress.read.lists import ListItem
from journal.progress.read.state_lines import (
    check_issue_name,
    check_kind,
    check_line_kind,
    is_commit_line,
)
from journal.progress.read.vocabulary import STATE_FIELDS
from journal.text.outline.syntax import split_label
from journal.text.plain import clip
from journal.text.wordings.language import Phrases
from journal.text.wordings.matcher import words_of

_FAILURES_NAMED = 3
_LONGEST_NAME = 60


def update_state(
    editor: ProgressEditor, commit: str, checks: Sequence[CheckState], *, anywhere: bool = False
) -> list[ListItem]:
    """Rewrite the line of the commit and of each check, and return the lines that had one.

    Only those of a plain section count, unless the user asks for it `anywhere`.
    """
    document, place = editor.document, editor.lists.get("state")
    lines = [f for f in document.items["state"] if anywhere or (place and place.holds(f.block))]
    labels = dict(zip(STATE_FIELDS, document.phrases.fields.split("|"), strict=True))
    values: list[tuple[ListItem | None, str, str, str]] = []
    if commit:
        line = next((found for found in lines if is_commit_line(found.text)), None)
        values.append((line, labels["commit"], commit, ""))
    for check in checks:
        line, remarks = _line_of(lines, check, checks), ""
        if line:
            old = line.text[split_label(line.text)[1] :]
            old = old.replace("**", "", old.count("**") % 2)
            remarks = own_remarks(old, document.words, passes=check.result == "passed")
        label = labels.get(check.name.lower(), check.name.replace(":", " "))
        values.append((line, label, _result(check, document.phrases), remarks))
    # A state that tells of other things is no place for such lines.
    takes_more = not lines or any(is_commit_line(f.text) or check_line_kind(f.text) for f in lines)
    is_bold = any(found.text.startswith("**") for found in lines)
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
    if details := _details(check, phrases):
        words += f": {details}"
    issues = [f for f in editor.still_open("blockers") if check_issue_name(f.text) == check.name]
    listed = [found for found in issues if place and place.holds(found.block)]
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


def _line_of(
    lines: Sequence[ListItem], check: CheckState, checks: Sequence[CheckState]
) -> ListItem | None:
    """Find the line that has this check's name, or else its kind, if no other check has a claim."""
    labelled = [(words_of(split_label(found.text)[0]), found) for found in lines]
    if named := [found for label, found in labelled if label == words_of(check.name)]:
        return named[0]
    kind = check_kind(check.name)
    kin = [other for other in checks if check_kind(other.name) == kind]
    if not kind or kin[0] is not check:
        return None
    names = [words_of(other.name) for other in kin]
    others = (found for label, found in labelled if label not in names)
    return next((found for found in others if check_line_kind(found.text) == kind), None)


def _with_value(line: ListItem, value: str, remarks: str) -> str:
    label = line.text[: split_label(line.text)[1]]
    opening = label if label.endswith("：") else label.rstrip() + " "
    bold = "**" if opening.count("**") % 2 else ""
    return opening + value + (remarks + bold if line.text.endswith("**") else bold + remarks)


def _names(check: CheckState) -> str:
    names = map(short_test_name, check.failing[:_FAILURES_NAMED])
    more = len(check.failing) - _FAILURES_NAMED
    return ", ".join(clip(name, _LONGEST_NAME) for name in names) + (
        f" +{more}" if more > 0 else ""
    )


def _count(check: CheckState, phrases: Phrases) -> str:
    return phrases.counted.format(count=check.count_text) if check.count_text else ""


def _result(check: CheckState, phrases: Phrases) -> str:
    count = _count(check, phrases)
    if check.result == "passed":
        return count or phrases.passing
    # A run can fail although every test that it counted passed.
    return count if count and check.passed != check.total else phrases.failing


def _details(check: CheckState, phrases: Phrases) -> str:
    count, cause = _count(check, phrases), _names(check) or check.remark
    return f"{count} ({cause})" if count and cause else count or cause
