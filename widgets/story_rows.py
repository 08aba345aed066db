"""A session's story, a line for each thing that happened."""

from collections.abc import Sequence

from journal.history.model import StoryLine
from journal.text.moments import at_epoch
from journal.text.plain import clip, one_line
from widgets.rows import Row
from widgets.text_rows import inline
from widgets.tones import Span

_LABELS: dict[str, Span] = {
    "asked": ("asked", "accent"),
    "took up": ("took up", "accent"),
    "edited": ("edited", "dim"),
    "failed": ("✗ failed", "bad"),
    "passed": ("✓ passed", "good"),
    "ruled out": ("ruled out", "warn"),
    "decided": ("decided", "accent"),
    "ticked": ("☑ ticked", "good"),
    "said": ("said", "dim"),
    "stopped": ("stopped", "bad"),
}
_LONGEST = 400


def _row(number: int, line: StoryLine, time: str) -> Row:
    label, text = _LABELS.get(line.kind, (line.kind, "dim")), line.text
    if line.kind == "committed":
        label, text = (text.partition(" ")[0], "code"), text.partition(" ")[2]
    text = clip(one_line(text), _LONGEST)
    words = ((text, "code"),) if line.kind in ("failed", "passed") else inline(text)
    spans = (*words, (f"  {line.note}" if line.note else "", "dim"))
    prefix = ((f"{time:<6}", "faint"), (f"{label[0]:<10}", label[1]))
    return Row(spans, prefix, (), ("story", number), line, 2)


def story_rows(story: Sequence[StoryLine]) -> list[Row]:
    """A time is told once, and a day where the story goes on in another."""
    rows, before = list[Row](), None
    for number, line in enumerate(story):
        if before and before.at and at_epoch(before.at).date() != at_epoch(line.at).date():
            rows.append(Row(((f"{at_epoch(line.at):%a %d %b}", "heading"),)))
            before = None
        rows.append(_row(number, line, "" if before and before.time == line.time else line.time))
        before = line
    return rows
