"""What the clock-out checklist shows of a session."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from journal.clock.leftovers import Leftover
from journal.repo.git.model import Commit, FileChange
from journal.sessions.model import CommandOutcome
from journal.text.plain import counted, some
from widgets.bars import Part
from widgets.rows import Row
from widgets.text_rows import inline
from widgets.tones import Span

_MOST_LISTED = 200
_MARKS = {
    "done": ("✓", "good"),
    "needs": ("!", "warn bold"),
    "idle": ("–", "dim"),
    "open": ("·", "dim"),
}


class Line(NamedTuple):
    """Of the checklist."""

    name: str
    state: Literal["done", "needs", "idle", "open"]
    words: str = ""
    stops: bool = False


def checklist_parts(lines: Sequence[Line], at: int) -> list[Part]:
    """Draw the checklist as a row of marks. Each part's key is its page's number."""
    parts = []
    for number, line in enumerate(lines):
        mark = _MARKS[line.state]
        named = (mark, (f" {line.name}", "bold" if number == at else "dim"))
        told = (
            *named,
            (line.words and f" {line.words}", "warn" if line.state == "needs" else "faint"),
        )
        forms = (told, named) if number == at or line.stops else (told, named, (mark,))
        parts.append(Part(forms, 5 if line.stops else 7, str(number)))
    return parts


def box_row(text: str, is_ticked: bool, target: object, indent: int = 0) -> Row:
    box = (" " * indent + ("[x] " if is_ticked else "[ ] "), "good bold" if is_ticked else "dim")
    return Row(inline(text), (box,), key=target, target=target, most_lines=3)


def _commit_row(commit: Commit, sizes: Sequence[FileChange]) -> Row:
    work = dict(commit.contents)
    sizes = [size for size in sizes if size.path in work]
    added, removed = sum(each.added for each in sizes), sum(each.removed for each in sizes)
    size = ((f"  +{added}", "good"), (f" −{removed}", "bad")) if sizes else ()
    return Row(((commit.subject, ""), *size), ((f"{commit.short} ", "code"),))


def outcome_span(exit_code: int | None) -> Span:
    return {None: ("ran ", "dim"), 0: ("passed ", "good")}.get(exit_code, ("failed ", "bad"))


def observed_rows(
    commits: Sequence[Commit],
    sizes: Mapping[str, Sequence[FileChange]],
    commands: Sequence[CommandOutcome],
) -> list[Row]:
    runs = [
        Row(
            ((run.command, ""), (f" ×{run.times}" if run.times > 1 else "", "dim")),
            (outcome_span(run.exit_code),),
        )
        for run in commands[-_MOST_LISTED:]
    ]
    return [*(_commit_row(each, sizes.get(each.hash, ())) for each in commits), *runs]


def code_rows(uncommitted: Sequence[str], leftovers: Sequence[Leftover]) -> list[Row]:
    def verdict(is_clean: bool, clean: str, unclean: str) -> Row:
        mark = ("✓ ", "good") if is_clean else ("! ", "warn bold")
        return Row(((clean, "dim") if is_clean else (unclean, ""),), (mark,))

    files = f"{counted(len(uncommitted), 'uncommitted file')}: {some(uncommitted, 4)}"
    rows = [verdict(not uncommitted, "The work is committed", files)]
    for kind, noun in (("debug", "debug leftover"), ("conflict", "conflict marker")):
        found = [each for each in leftovers if each.kind == kind]
        rows.append(verdict(not found, f"No {noun}s", counted(len(found), noun)))
        rows += [
            Row(
                ((each.text, "dim"),),
                ((f"  {each.file[-24:]}:{each.line} ", "code"),),
                most_lines=1,
            )
            for each in found[:10]
        ]
    return rows
