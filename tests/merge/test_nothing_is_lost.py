"""For any two sides, the driver keeps what plain git keeps, and every new line."""

import re
import subprocess
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

# Few words, so that items often agree, or differ only in a sign, a unit or their case.
WORDS = st.sampled_from(["Write tests", "write tests", "Set 5", "Set -5", "Set 5%", "Ship", "Log"])
ITEMS = st.tuples(st.sampled_from(["- [ ] ", "- [x] ", "- ", "1. ", "  - [ ] "]), WORDS).map(
    "".join
)
LINES = st.one_of(ITEMS, ITEMS, ITEMS, WORDS.map("\n{}, they said.\n".format))
PLACES = ("## Next session", "## Next Steps", "### API", "### UI", "## Completed")
DOCUMENTS = st.tuples(*[st.lists(LINES, max_size=3)] * len(PLACES))
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["add", "add", "tick", "remove", "replace", "finish"]),
        st.sampled_from(range(len(PLACES))),
        st.integers(0, 3),
        LINES,
    ),
    min_size=1,
    max_size=4,
)


def edited(document, edits):
    lists = [list(lines) for lines in document]
    for action, place, at, line in edits:
        lines = lists[place]
        if action == "add" or not lines:
            lines.insert(at, line)
            continue
        old = lines.pop(at := at % len(lines))
        if action == "finish":
            lists[-1].append(old.replace("[ ]", "[x]"))
        elif action != "remove":
            lines.insert(at, line if action == "replace" else old.replace("[ ]", "[x]"))
    return lists


def written(document):
    parts = ["\n".join([title, *lines]) for title, lines in zip(PLACES, document, strict=True)]
    marked = f"<!-- session-journal:start -->\n{parts[0]}\n<!-- session-journal:end -->"
    return "\n\n".join(["# Plan", *([marked] if document[0] else []), *parts[1:]]) + "\n"


def items_in(text):
    """Counts each line as its heading, its words and whether it is ticked."""
    items, place = Counter(), ""
    for line in text.splitlines():
        if line.startswith("#"):
            place = line
        elif line and not line.startswith("<!--"):
            items[place, re.sub(r"^ *(- |\d+\. )(\[.\] )?", "", line), "[x]" in line] += 1
    return items


def kept_by_git(folder, base, ours, theirs):
    """Counts the items of git's own merge that stand outside its conflicts."""
    for name, text in (("ours", ours), ("base", base), ("theirs", theirs)):
        (folder / name).write_text(text)
    subprocess.run(["git", "merge-file", "--diff3", "ours", "base", "theirs"], cwd=folder)

    def headings_in(conflict):
        return "".join(re.findall(r"(?m)^#.*\n", conflict[0]))

    return items_in(re.sub(r"(?s)<{7}.*?>{7} theirs\n", headings_in, (folder / "ours").read_text()))


@settings(max_examples=300)
@given(DOCUMENTS, EDITS, EDITS)
def test_the_driver_keeps_what_git_keeps_and_every_new_line(
    merge, tmp_path_factory, document, our_edits, their_edits
):
    base, ours, theirs = (written(edited(document, each)) for each in ([], our_edits, their_edits))
    merged = merge(base, ours, theirs)
    if merged is None:
        return  # Git's own merge follows.
    result, before = items_in(merged.text), items_in(base)
    by_git = kept_by_git(tmp_path_factory.getbasetemp(), base, ours, theirs)
    sides = items_in(ours), items_in(theirs)
    for place, words, is_ticked in by_git + (sides[0] - before) + (sides[1] - before):
        ticked, unticked = (place, words, True), (place, words, False)
        if result[ticked] or (result[unticked] and not is_ticked):
            continue
        # An item may leave its place only because a side has finished it, or moved it.
        was_there = before[ticked] + before[unticked]
        assert any(side[ticked] + side[unticked] < was_there for side in sides)
        elsewhere = {key[2] for key in result if key[1] == words}
        assert place == PLACES[0] or (True in elsewhere if is_ticked else elsewhere)
