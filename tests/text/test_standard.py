"""On well-formed Markdown, the outline has the blocks and spans that pyromark has."""

import random
import textwrap

import pyromark
import pytest

from journal.text.fences import prose_lines
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import marked_headings

WORDS = ("export", "queue", "Postgres", "API", "42", "`a|b`", "**bold**", "(twice)", "été", "단계")
IN_CODE = (
    "# title",
    "- item",
    "| a |",
    "|-|",
    "---",
    "",
    "<!--",
    "```",
    "~~~",
    "    ````",
    "> ````",
)
KINDS = {
    "Heading": "section",
    "Item": "item",
    "CodeBlock": "code",
    "Table": "table",
    "TableRow": "row",
}


def words(rng, most):
    return " ".join(["the", *rng.choices(WORDS, k=rng.randint(1, most))])


def heading(rng):
    if rng.random() < 0.3:
        return [words(rng, 4), rng.choice("=-") * rng.randint(4, 9)]
    return [f"{'#' * rng.randint(1, 6)} {words(rng, 4)}{rng.choice(['', ' ##'])}"]


def paragraph(rng):
    return textwrap.wrap(words(rng, 30) + ".", rng.randint(72, 100))


def code(rng):
    fence = rng.choice("`~") * rng.randint(3, 4)
    inside = [line for line in rng.choices(IN_CODE, k=4) if line != fence]
    return [fence + rng.choice(["", "python"]), *inside, fence + rng.choice(["", fence[0]])]


def table(rng):
    row = rng.choice(["| {} | {} |", "{} | {}"])
    rows = [row.format(rng.choice(WORDS[:5]), "x \\| y") for _ in range(rng.randint(1, 4))]
    return [rows[0], row.format(":--", "--:"), *rows[1:]]


def comment(rng):
    return ["<!--", *rng.choices(IN_CODE, k=3), "-->"]


def rule(rng):
    return [rng.choice(["---", "***", "_ _ _"])]


def items(rng, depth=0):
    bullet = rng.choice(["-", "*", "+", "{}.", "{})"])
    lines = []
    for number in range(1, rng.randint(2, 4)):
        marker = bullet.format(number) + " "
        margin = " " * len(marker)
        first, *wrapped = paragraph(rng)
        # Without its margin, a last word that is a number would be an empty item.
        hanging = margin if "42." in wrapped else rng.choice([margin, ""])
        lines += [marker + rng.choice(["", "[ ] ", "[x] "]) + first]
        lines += [hanging + line for line in wrapped]
        inside = []
        if depth < 2 and rng.random() < 0.3:
            inside = items(rng, depth + 1)
        elif rng.random() < 0.3:
            inside = ["", *rng.choice([paragraph, code, table])(rng), ""]
        lines += [margin + line if line else "" for line in inside]
    return lines


def document(rng):
    makers = [heading, paragraph, code, table, comment, rule, items, items]
    lines = ["# Title"]
    for make in rng.choices(makers, k=8):
        lines += ["", *make(rng)]
    return "\n".join(lines) + "\n"


def standard_blocks(text):
    """Each block's kind, its first line and its last line that is not blank."""
    data = text.encode()
    blocks = []
    for event, span in pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES):
        tag = event.get("Start") if isinstance(event, dict) else None
        name = next(iter(tag)) if isinstance(tag, dict) else tag
        if kind := KINDS.get(name):
            source = data[span["start"] : span["end"]]
            first = data.count(b"\n", 0, span["end"] - len(source.lstrip())) + 1
            blocks.append((kind, first, first + source.strip().count(b"\n")))
    return blocks


def our_blocks(text):
    """A section holds what stands below it, where the standard's heading does not."""
    return [
        (block.kind, block.line, block.text_end if block.kind == "section" else block.end_line)
        for block in read_outline(text).root.walk()
        if block.kind not in ("paragraph", "label")
    ]


@pytest.mark.parametrize("seed", range(4))
def test_headings_items_tables_and_code_span_the_same_lines(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = document(rng)
        assert our_blocks(text) == standard_blocks(text), text


def test_the_readers_that_build_no_tree_see_the_same_code_and_headings():
    rng = random.Random(0)
    for _ in range(100):
        makers = rng.choices([heading, paragraph, code, items], k=8)
        lines = [line for make in makers for line in ["", *make(rng)]]
        text = "\n".join(lines) + "\n"
        blocks = [(kind, first - 1, last) for kind, first, last in standard_blocks(text)]
        fenced = {row for kind, start, end in blocks if kind == "code" for row in range(start, end)}
        assert list(prose_lines(text)) == [
            each for each in enumerate(lines) if each[0] not in fenced
        ]
        assert [each.row for each in marked_headings(text)] == [
            row for kind, row, _ in blocks if kind == "section" and lines[row].startswith("#")
        ]
