from journal.formats.memo import remembered
from journal.formats.progress.read import read_progress

LOG = "## 2026-04-01\n- Added login\n\n**Next:** Add logout\n\n## 2026-04-02\n- Added search\n"


def test_a_text_is_read_once_until_the_memo_is_full():
    seen = []
    length = remembered(lambda text: seen.append(text[:4]) or len(text))
    assert [length("some"), length("some")] == [4, 4]
    assert length("huge" * 2_000_000) == 8_000_000
    assert length("some") == 4
    assert seen == ["some", "huge", "some"]


def test_a_remembered_entry_is_named_by_the_lines_it_has_now():
    assert "on line 4" in read_progress(LOG).warnings[0]
    moved = read_progress("# Log\n\n" + LOG)
    assert "on line 6" in moved.warnings[0]
    assert ("Next", 6, 6, "next, not current") in moved.parts


def test_an_older_entry_is_read_again_when_it_or_the_wordings_change():
    assert read_progress(LOG).entries[1].done == ("Added login",)
    assert read_progress(LOG.replace("login", "signup")).entries[1].done == ("Added signup",)
    own = LOG.replace("Next", "Soon")
    assert "older one" not in read_progress(own).warnings[0]
    assert "older one" in read_progress(own, headings={"next": ["Soon"]}).warnings[0]
