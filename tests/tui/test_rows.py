from hypothesis import given
from hypothesis import strategies as st

from journal.text.plain import neutralise
from widgets.rows import Row, folded, height_of, line_of
from widgets.selections import Fold
from widgets.tones import harmless, safe, width_of

TEXTS = st.text(st.sampled_from("ab ./한글漢🚀✓\t\x1b\u0301"), max_size=80)


@given(TEXTS, TEXTS, st.integers(8, 40))
def test_wrapped_lines_fit_and_lose_nothing(first, second, width):
    row = Row(((first, "bold"), (second, "")), (("> ", ""),))
    lines = [line_of(row, width, number) for number in range(height_of(row, width))]
    assert all(width_of(line) <= width for line in lines)
    shown = "".join(text for line in lines for text, _ in line[1:])
    assert shown.replace(" ", "") == safe(first + second).replace(" ", "")


def test_a_row_that_is_cut_says_so():
    row = Row((("one two three four five six", ""),), most_lines=2)
    assert height_of(row, 10) == 2
    assert line_of(row, 10, 1)[-2][0] == "three fou…"


def test_the_widgets_disarm_the_same_characters_as_the_commands():
    every = "".join(map(chr, range(0x10000)))
    assert harmless(every) == neutralise(every).replace("\t", "    ").replace("\n", " ")


def test_a_closed_fold_makes_no_rows():
    assert len(folded(Fold("a"), (), lambda: 1 / 0, opened=())) == 1
