import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.text.lines import LineChange, Splice, apply_changes, line_splices, spliced, split_lines


def test_splices_apply_in_the_order_of_their_places():
    splices = [Splice(4, 7, "2"), Splice(0, 0, "a"), Splice(0, 0, "b")]
    assert spliced("one two", splices) == "abone 2"


def test_splices_that_overlap_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        spliced("one two", [Splice(0, 5), Splice(4, 7)])


def test_a_changed_line_is_spliced_only_where_it_differs():
    ticked = [LineChange(2, 2, ["- [x] b"])]
    assert line_splices("a\r\n- [ ] b", ticked) == [Splice(6, 7, "x")]


@given(st.data())
def test_changed_lines_read_back_whatever_the_line_ends(data):
    lines = [*data.draw(st.lists(st.sampled_from(["", "a", "b"]), max_size=5)), "last"]
    ends = [data.draw(st.sampled_from(["\n", "\r\n", "\r"])) for _ in lines]
    ends[-1] = data.draw(st.sampled_from(["", ends[-1]]))
    text = "".join(line + end for line, end in zip(lines, ends, strict=True))
    lines = split_lines(text)
    new = [data.draw(st.sampled_from([[line], [], ["x"], [line, "", "y"]])) for line in lines]
    changes = [LineChange(n, n, each) for n, each in enumerate(new, 1) if each != [lines[n - 1]]]
    expected = [line for each in new for line in each]
    # Without a final line end, an empty last line is no line.
    if not ends[-1] and expected[-1:] == [""]:
        expected.pop()
    assert split_lines(apply_changes(text, changes)) == expected
