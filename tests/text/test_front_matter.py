"""Front matter as people write it, and records that read back as they were written."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.errors import FormatError
from journal.sessions.finished import read_session, write_session
from journal.sessions.model import Session
from journal.text.front_matter import split
from journal.text.record import Fields, Record, render, set_fields
from journal.text.yaml_header import read_front_matter
from journal.work.model import WorkState
from journal.work.store import read_work, rewrite_work, write_work
from tests.project import texts

PIECES = [
    *(
        "---",
        "...",
        "\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "\t",
        "#",
        "## Next",
        "- ",
        "1. ",
        "```",
        "<!--",
    ),
    *("key", ": ", "'", '"', "\\", "[", "]", "{", "}", "&a", "*a", "!!x", "|", ">", "?", ",", "%"),
    *("no", "0123", "한글", "é", "😀", "\x85", "\u2028", "\x7f", "\ufeff"),
]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
line = awkward.map(lambda text: " ".join(f"{text}x".split()))
lines = st.lists(line, max_size=3, unique=True).map(tuple)


def load_header(header):
    return read_front_matter(f"---\n{header}---\n")


def header_of(text):
    return read_front_matter(text)


def record(text):
    parts = split(text)
    return Record("a.md", Fields(read_front_matter(text)), parts.body)


@pytest.mark.parametrize(
    "value",
    [
        "0123456",
        "1e10",
        "no",
        "1.10",
        "2026-04-20",
        "Use when: x",
        "@home or `code`",
        "[WIP] fix the export",
        '"Quoted" start',
        "*very important",
        "**bold** words",
        "{name} is missing",
        "> 3 s per page",
        "100% done: really",
        "it's: fine",
        "!important thing",
        "&c. and so on",
    ],
)
def test_a_value_is_read_as_it_was_typed(value):
    header = f"description: {value}\ncontent: a\nlist: [a, 'b']  # note\nmore: |\n  k: v: w\n"
    expected = {"description": value, "content": "a", "list": ["a", "b"], "more": "k: v: w\n"}
    assert load_header(header) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", ["---\na: b\n---\n", "\n--- \n# note\na:\tb\n...", "---\na: b\n---"]
)
def test_front_matter_is_found(text, newline):
    assert header_of(text.replace("\n", newline)) == {"a": "b"}


@pytest.mark.parametrize("text", ["---\n\nSome words.\n\n---\nMore\n", "---\n---\n", "---\n"])
def test_text_between_two_rules_stays_in_the_body(text):
    assert split(text).body == text


def test_prose_may_be_nested_or_run_over_several_lines():
    header = "a: Use when: x\n  and y\nrows:\n  - at: now\n    why: fixed: it\n"
    assert load_header(header) == {
        "a": "Use when: x and y",
        "rows": [{"at": "now", "why": "fixed: it"}],
    }


@pytest.mark.parametrize("value", ['["a", "b"', '["a" "b"]', '"open'])
def test_a_mistyped_list_or_quotation_is_not_taken_for_prose(value):
    with pytest.raises(FormatError):
        load_header(f"files: {value}\n")


def test_an_error_names_its_line():
    with pytest.raises(FormatError) as raised:
        load_header("a: b\nc: d\njust words\ne: f\n")
    assert raised.value.line in (4, 5)


def test_an_edit_keeps_comments_order_and_line_ends():
    text = "---\r\nz: 1  # why\r\n# note\r\nlist:\r\n- a\r\n- b\r\n\r\nlast: no\r\n---\r\nBody\n"
    assert set_fields(text, {"z": "2", "list": None, "new": ["x"]}) == (
        '---\r\nz: "2"  # why\r\n# note\r\n\r\nlast: no\r\nnew: ["x"]\r\n---\r\nBody\n'
    )


def test_removing_a_key_that_is_there_twice_removes_both():
    assert header_of(set_fields("---\na: 1\nb: 2\na: 3\n---\n", {"a": None})) == {"b": "2"}


@given(awkward | st.text(), st.lists(awkward, max_size=3), awkward, awkward)
def test_any_value_reads_back_and_an_edit_changes_no_other(value, values, other, body):
    text = render({"a": value, "b": values, "rows": [{"c": value}]}, body)
    assert header_of(text) == {"a": value, "b": values, "rows": [{"c": value}]}
    edited = set_fields(text, {"a": other, "rows": None})
    assert (header_of(edited), split(edited).body) == ({"a": other, "b": values}, body)


@settings(max_examples=300)
@given(awkward, awkward)
def test_no_text_crashes_the_reader(first, second):
    with contextlib.suppress(FormatError):
        assert isinstance(header_of(f"---\na: {first}\n{second}\n---\n"), dict)


@st.composite
def works(draw):
    task, step, files, risks = map(draw, (line, line, lines, lines))
    return WorkState(task, "1", next=step, files=files, risks=risks, file="a.md")


@settings(max_examples=50)
@given(works(), works())
def test_a_work_state_reads_back_and_takes_any_change(old, new):
    text = write_work(old)
    assert read_work(record(text)) == old
    edited = rewrite_work(text + "\n## Mine\nKept.\n", old, new)
    read = read_work(record(edited))
    assert read._replace(risks=set(read.risks)) == new._replace(risks=set(new.risks))
    assert "\n## Mine\nKept.\n" in edited


@settings(max_examples=50)
@given(line, lines, lines)
def test_a_session_reads_back(summary, items, diff):
    session = Session(
        "1",
        summary,
        files=items,
        done=items,
        next=items,
        progress_diff="\n".join(diff),
        file="a.md",
    )
    assert read_session(record(write_session(session))) == session


@pytest.mark.parametrize("above", ["", "\n", "  \r\n\r\n", "\ufeff\n"])
@pytest.mark.parametrize("header", ["---\nnext: x\n---\n", '+++\ntitle = "a"\nnext: x\n+++\n'])
def test_front_matter_holds_no_step(empty_repo, above, header):
    empty_repo.write("PROGRESS.md", f"{above}{header}# Progress\n\n## Next steps\n- Ship\n")
    assert texts(empty_repo, "next") == ["Ship"]


def test_a_progress_file_may_open_with_a_rule_and_a_label(empty_repo):
    empty_repo.write("PROGRESS.md", "---\nNext: Ship\n")
    assert texts(empty_repo, "next") == ["Ship"]
