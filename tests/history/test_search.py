import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.history.ranking import folded, spans
from journal.text.plain import fold


def hits(repo, words):
    return repo.json("search", words)["results"]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Split a.py in two", "a.py"),
        ("Turned foo-bar off", "FOO-BAR"),
        ("결제를 고쳤다", "결제"),
        (unicodedata.normalize("NFD", "결제를 고쳤다"), "결제"),
        ("Corrigiu a validação", "validacao"),
        ("Kept c++ (and [x]) whole", "[x]) c++"),
    ],
)
def test_a_hit_names_the_line_that_holds_the_words(repo, written, typed):
    repo.journal("out", "--summary", written)
    (hit,) = hits(repo, typed)
    assert hit["kind"] == "session"
    line = repo.read(hit["file"]).splitlines()[hit["line"] - 1]
    assert fold(written) in fold(line) and fold(written) in fold(hit["snippet"])


def test_every_kind_is_found_and_every_id_can_be_shown(story):
    story.journal("note", "add", "Search needs an index")
    story.journal("decide", "Search in SQL")
    story.journal("add", "next", "Search covers too")
    found = hits(story, "search")
    kinds = {"session", "handoff", "revision", "note", "task", "failure", "decision", "progress"}
    assert {hit["kind"] for hit in found} == kinds
    for hit in found:
        if hit["id"] and hit["kind"] != "revision":
            assert story.json("show", hit["id"])["kind"] == hit["kind"]


def test_a_title_beats_a_mention_and_keys_are_not_text(repo):
    repo.journal("out", "--summary", "Rewrote the quota")
    repo.journal("out", "--summary", "Other work", "--next", "Look at the quota")
    sessions = [hit["title"] for hit in hits(repo, "quota") if hit["kind"] == "session"]
    assert sessions == ["Rewrote the quota", "Other work"]
    assert hits(repo, "contract") == hits(repo, '"quota the"') == []


def test_a_session_that_links_out_of_the_repository_is_not_read(repo, tmp_path):
    repo.journal("out", "--summary", "Real")
    (tmp_path / "private.md").write_text("# zebra\n")
    (repo.path / ".journal/sessions/2020.md").symlink_to(tmp_path / "private.md")
    assert hits(repo, "zebra") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp949"])
@pytest.mark.parametrize("padding", [0, 70_000])
def test_a_session_is_found_in_any_encoding_and_of_any_size(repo, encoding, padding):
    repo.write(".journal/config.toml", '[files]\nencoding = "cp949"\n')
    text = f"---\r\nactor: Dana\r\n---\r\n# Paging\r\n{'x' * padding}\r\n결제를 고쳤다\r\n"
    (repo.path / ".journal/sessions").mkdir()
    (repo.path / ".journal/sessions/20200101T120000.000Z-aaaa.md").write_bytes(
        text.encode(encoding)
    )
    assert [(hit["title"], hit["line"]) for hit in hits(repo, "결제")] == [("Paging", 6)]
    assert hits(repo, "actor") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_sessions_title_is_its_first_heading_with_any_line_ends(repo, newline):
    lines = ("---", "actor: Dana # lead", "---", "## Part", "# Paging", "A quince")
    (repo.path / ".journal/sessions").mkdir(parents=True)
    (repo.path / ".journal/sessions/2020.md").write_bytes(newline.join(lines).encode())
    assert [(hit["title"], hit["line"]) for hit in hits(repo, "quince")] == [("Paging", 6)]


def test_a_record_is_named_by_its_front_matter_and_found_also_if_that_is_broken(repo):
    repo.write(".journal/notes/a.md", "---\nid: n1\ndescription: >\n  Ripe\n  quince\n---\nText\n")
    repo.write(".journal/notes/b.md", "---\nid: [\n---\nA quince\n")
    named = [(hit["id"], hit["title"]) for hit in hits(repo, "quince")]
    assert named == [("n1", "Ripe quince"), ("b", "b")]


@pytest.mark.parametrize(
    "damage", ["{", "[1]", '{"files": [[], 7], "events": [[], [3]], "x": [1, 2]}']
)
def test_damaged_details_leave_the_record_to_be_found_and_shown(repo, damage):
    repo.journal("in", "Sort")
    repo.journal("out", "--summary", "Ripe quince")
    (details,) = (repo.path / ".journal/local/records/sessions").iterdir()
    details.write_text(damage)
    (hit,) = hits(repo, "ripe quince")
    assert repo.json("show", hit["id"])["title"] == "Ripe quince"


@given(st.text("aÉé\u0301ßİıΣς결\u1100\u1161がか\u3099Ａ中 ①"))
def test_the_quick_fold_is_the_plain_one(text):
    assert folded(text) == fold(text)


def test_a_match_is_placed_in_the_text_as_written():
    assert spans("Straße café 결제", ["cafe", "결제"]) == [(7, 11), (12, 14)]


def test_tidy_moves_lines_where_search_finds_them_and_can_be_undone(repo):
    before = "## Done\n" + "".join(f"- [x] Item {n}\n" for n in range(30)) + "\n## Next\n- Go\n"
    repo.write("PROGRESS.md", before)
    assert "-- [x] Item 19" in repo.journal("tidy", "--dry-run")
    assert repo.read("PROGRESS.md") == before
    repo.journal("tidy")
    (hit,) = hits(repo, '"item 19"')
    kept = repo.read("PROGRESS.md") + repo.read(hit["file"])
    assert hit["kind"] == "archive" and set(before.splitlines()) <= set(kept.splitlines())
    assert "Nothing" in repo.journal("tidy")
    repo.journal("undo")
    assert repo.read("PROGRESS.md") == before and not (repo.path / hit["file"]).exists()
