import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.errors import FormatError
from journal.text.limits import MAX_NESTING
from journal.text.lines import (
    LineChange,
    apply_changes,
    escape_cell,
    escape_text,
    insert_after,
    split_keeping_ends,
    split_lines,
)
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import split_marker
from journal.text.plain import typed_line
from journal.text.wordings.matcher import Wordings, words_of

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
syntax = st.lists(st.sampled_from([*"#`~|\\<>-*[]x \n\r", "<!--", "-->", "```", "a"])).map("".join)


def blocks(text):
    return [(b.kind, b.text, b.line, b.end_line) for b in read_outline(text).root.walk()]


def test_blocks_nest_and_know_their_lines():
    assert blocks("# A\n\n**To do:**\n- one,\n  wrapped\n  - child\n- two\n\n---\n# B\n") == [
        ("section", "A", 1, 7),
        ("label", "**To do:**", 3, 7),
        ("item", "one, wrapped", 4, 6),
        ("item", "child", 6, 6),
        ("item", "two", 7, 7),
        ("section", "B", 10, 10),
    ]


@pytest.mark.parametrize("line", ["**Why:** so", "**Why**: so", "Why: so", "Why：so", "- Why: so"])
def test_every_kind_of_label(line):
    (block,) = read_outline(line).root.children
    assert (block.label, block.value) == ("Why", "so")


@pytest.mark.parametrize(
    "heading", ["## Session 5 ##", "Session 5\n-----", "=== Session 5 ===", "[Session 5]"]
)
def test_every_kind_of_heading(heading):
    assert blocks(heading)[0][:2] == ("section", "Session 5")


def test_three_dashes_below_a_field_are_a_rule():
    assert [kind for kind, *_ in blocks("Done: the importer\n---\n")] == ["label"]


def test_front_matter_fences_and_comments_hold_no_headings():
    text = "---\ntitle: x\n# a\n---\n````\n# b\n```\n````\n<!--\n# c\n-->\n# d <!-- e -->\n"
    assert blocks(text) == [("code", "", 5, 8), ("section", "d", 12, 12)]


@pytest.mark.parametrize("opener", ["```", "<!--", "---"])
def test_what_never_closes_hides_nothing(opener):
    assert ("section", "Seen", 3, 3) in blocks(f"{opener}\n\n# Seen\n")


def test_a_long_fence_that_never_closes_leaves_later_code_fenced():
    assert blocks("````\n\n```\n# Hidden\n```\n")[1:] == [("code", "", 3, 5)]


@pytest.mark.parametrize(
    ("line", "marker", "rest"),
    [
        ("## Status: done", "##", "Status: done"),
        ("> - [x] Ship", "-", "[x] Ship"),
        ("  12.  Ship", "12.", "Ship"),
        ("#12 is fixed", "", "#12 is fixed"),
        ("**Status:** done", "", "**Status:** done"),
        ("", "", ""),
    ],
)
def test_a_line_is_split_after_its_marker(line, marker, rest):
    assert split_marker(line) == (marker, len(line) - len(rest))


def test_a_table_has_cells():
    (table,) = read_outline("a | b\n--|--\n`x\\|y` | z\n").root.children
    assert (table.cells, table.children[0].cells) == (("a", "b"), ("`x|y`", "z"))


def test_deep_nesting_is_refused_with_its_line():
    text = "".join("  " * depth + "- x\n" for depth in range(MAX_NESTING + 5))
    with pytest.raises(FormatError, match="nested") as refusal:
        read_outline(text)
    assert refusal.value.line == MAX_NESTING + 1


def test_a_change_keeps_each_line_end_and_the_missing_last_one():
    changes = [LineChange(2, 2, ["B"]), insert_after(4, ["e"])]
    assert apply_changes("a\r\nb\nc\r\nd", changes) == "a\r\nB\nc\r\nd\r\ne"


@seeded
@given(syntax)
def test_lines_add_up_to_the_text(text):
    assert "".join(split_keeping_ends(text)) == text == apply_changes(text, [])
    assert [line.rstrip("\r\n") for line in split_keeping_ends(text)] == split_lines(text)


@seeded
@given(syntax.filter(typed_line))
def test_typed_text_stays_one_item_or_cell(typed):
    assert blocks(f"- {escape_text(typed)}\n# End\n") == [
        ("item", typed_line(typed), 1, 1),
        ("section", "End", 2, 2),
    ]
    (table,) = read_outline(f"| a | b |\n|-|-|\n| {escape_cell(typed)} | z |\n").root.children
    assert table.children[0].cells == (typed_line(typed), "z")


def test_wordings_match_whatever_the_case_accents_and_spacing():
    wordings = Wordings([("next", "es", "próximos pasos"), ("next", "ko", "다음 단계")])
    assert wordings.whole("🚀 PROXIMOS  PASOS:").language == "es"
    assert [hit.language for hit in wordings.find(words_of("3. 다음단계 (우선순위)"))] == ["ko"]
