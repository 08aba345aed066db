"""What a progress or handoff file says."""

from journal.formats.progress.doubts import doubt_about_next, remarks
from journal.formats.progress.found import Found
from journal.formats.progress.log import Entry
from journal.formats.progress.past import Gist, gist_of, gist_of_entry
from journal.formats.progress.reading import FileKind, Reading, reading_of
from journal.formats.progress.vocabulary import NO_HEADINGS, Headings
from journal.model.progress import Item, LogEntry, Part, Progress


def read_progress(
    text: str, *, headings: Headings = NO_HEADINGS, kind: FileKind = "progress"
) -> Progress:
    """`headings` gives each role more wordings. In a handoff, a plan gives next steps too."""
    reading = reading_of(text, headings, kind)
    gists = [(entry, gist_of_entry(reading, entry)) for entry in reading.log.entries]
    older_steps = (e.head.line + g.steps_line for e, g in gists[1:] if g.steps_line is not None)
    conflict = reading.outline.conflict_line
    doubt = doubt_about_next(reading)
    warnings = [
        conflict and f"Unresolved merge conflict markers on line {conflict}; both sides are shown.",
        doubt,
        *remarks(reading, next(older_steps, None)),
        *reading.log.warnings,
    ]
    items = {role: tuple(map(_item, found)) for role, found in reading.items.items()}
    return Progress(
        state=items["state"],
        done=items["done"],
        doing=items["doing"],
        blockers=items["blockers"],
        next=items["next"],
        warnings=tuple(warning for warning in warnings if warning),
        shape=_shape(reading),
        entries=tuple(
            LogEntry(entry.head.text, entry.date, entry.head.line, entry.end_line, gist.done)
            for entry, gist in gists
        ),
        parts=_parts(reading, gists),
        next_is_clear=not doubt and not (conflict and items["next"]),
        conflict_line=conflict,
    )


def _item(found: Found) -> Item:
    return Item(found.text, found.block.line, found.end_line, found.role)


def _shape(reading: Reading) -> str:
    standing = reading.standing
    if reading.log.entries:
        if any(home.role != "state" for home in standing.homes):
            return "sections, then a log"
        return "log, oldest first" if reading.log.grows_down else "log, newest first"
    if any(home.role != "state" for home in standing.homes):
        return "sections"
    if standing.tables:
        return "status table"
    if any(found.role != "state" for found in standing.found):
        return "checklist"
    return "report" if reading.outline.root.children else "empty"


def _parts(reading: Reading, gists: list[tuple[Entry, Gist]]) -> tuple[Part, ...]:
    readings = gist_of(reading.standing, 0).parts  # by line
    for entry, gist in gists:
        for offset, meaning in gist.parts.items():
            readings[entry.head.line + offset] = meaning
    for role, homes in reading.homes.items():
        readings.update({home.block.line: "on hold" if home.is_shelved else role for home in homes})
    for found in (found for items in reading.items.values() for found in items):
        if found.form == "heading":
            readings[found.block.line] = f"item of {found.role}"
    for index, entry in enumerate(reading.log.entries):
        readings[entry.head.line] = "older entry" if index else "newest entry"
    return tuple(
        Part(block.label or block.text, block.line, block.end_line, meaning or "text")
        for block in reading.outline.root.walk()
        if (meaning := readings.get(block.line, ""))
        or block.kind == "section"
        or (block.kind == "label" and block.children)
    )
