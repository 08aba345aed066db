from hypothesis import given
from hypothesis import strategies as st

from journal.merge.records import merge_record
from journal.repo.records import parse_record
from journal.work.model import WorkState
from journal.work.store import read_work, rewrite_work, write_work

LISTS = ("files", "scope", "confirmed", "assumed", "ruled_out", "risks")
WORDS = st.lists(st.sampled_from(["a", "b: c", "#d", "é f", '"g"']), unique=True).map(tuple)


def tasks(hour):
    texts = st.sampled_from(["", "one", "two"])
    return st.builds(
        WorkState,
        task=st.just("Task"),
        id=st.just("id"),
        step=st.just(""),
        started=st.just(""),
        status=st.sampled_from(["active", "paused", "done"]),
        updated=st.just(f"2030-01-01T{hour}:00:00+00:00"),
        hypothesis=texts,
        first_action=texts,
        **dict.fromkeys(LISTS, WORDS),
    )


@given(tasks(10), tasks(11), tasks(12))
def test_no_sides_new_text_is_lost_and_the_order_of_the_sides_does_not_matter(base, older, newer):
    text = write_work(base)
    ours, theirs = (rewrite_work(text, base, side) for side in (older, newer))
    merged = merge_record(text, ours, theirs, is_task=True)
    assert merged == merge_record(text, theirs, ours, is_task=True)

    result = read_work(parse_record("task.md", merged.text))
    for key in LISTS:
        was, old, new = (set(getattr(side, key)) for side in (base, older, newer))
        assert set(getattr(result, key)) == (old | new) - was | (old & new)
    for key in ("hypothesis", "first_action"):
        for brought in {getattr(older, key), getattr(newer, key)} - {getattr(base, key), ""}:
            assert brought == getattr(result, key) or brought in "".join(merged.notes)


def test_comments_unknown_keys_and_sections_survive():
    base = '---\n# mine\nupdated: "1"\nowner: x\n---\n# Task\n\n## Risks\n- a\n\n## Links\nwiki\n'
    ours = base.replace("- a\n", "- a\n- b\n").replace("owner: x", "owner: y  # new")
    theirs = base.replace("- a\n", "- a\n- c\n").replace("wiki", "wiki, chat")
    merged = merge_record(base, ours, theirs, is_task=True)
    assert merged.text == ours.replace("- b\n", "- b\n- c\n").replace("wiki", "wiki, chat")


def test_prose_and_unknown_keys_that_both_sides_changed_are_left_to_git():
    base = "---\ndescription: a\n---\n## Plan\nb\n"
    for old in (": a", "\nb"):
        ours, theirs = (base.replace(old, old + word) for word in "xy")
        assert merge_record(base, ours, theirs, is_task=False) is None


def test_a_comment_in_a_list_that_both_sides_changed_is_kept_or_left_to_git():
    task = '---\nupdated: "2030-01-01T{}:00:00+00:00"\n---\n# Task\n\n## Risks\n{}- a\n{}'.format
    base, newer = task(10, "", ""), task(12, "<!-- Ask Sam -->\n", "- c\n")
    merged = merge_record(base, task(11, "", "- b\n"), newer, is_task=True)
    assert merged.text == task(12, "<!-- Ask Sam -->\n", "- c\n- b\n")
    assert merge_record(base, task(11, "<!-- Ask Kim -->\n", "- b\n"), newer, is_task=True) is None
