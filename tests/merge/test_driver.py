"""Real merges, rebases and cherry-picks, through the driver that `journal setup git` installs."""

import subprocess

import pytest

WAYS = {
    "merge": ("merge", "--no-edit", "other"),
    "rebase": ("rebase", "other"),
    "cherry-pick": ("cherry-pick", "other"),
}


@pytest.fixture
def repo(repo):
    repo.journal("setup", "git")
    repo.commit("Merge by item")
    return repo


def diverge(repo, ours, theirs, dates=("2030-01-01T10:00", "2030-01-01T11:00")):
    repo.git("switch", "-qc", "other")
    theirs()
    repo.commit("Theirs", f"--date={dates[1]}")
    repo.git("switch", "-q", "main")
    ours()
    repo.commit("Ours", f"--date={dates[0]}")


def join(repo, way="merge"):
    return subprocess.run(["git", *WAYS[way]], cwd=repo.path, capture_output=True, text=True)


def replacing(repo, old, new, file="PROGRESS.md"):
    return lambda: repo.write(file, repo.read(file).replace(old, new))


def doing(repo, *commands):
    return lambda: [repo.journal(*command) for command in commands]


@pytest.mark.parametrize("way", WAYS)
def test_both_sides_steps_ticks_and_decisions_are_kept(repo, way):
    diverge(
        repo,
        doing(repo, ("add", "next", "Ours"), ("done", "empty file"), ("decide", "Use queues")),
        doing(repo, ("add", "next", "Theirs"), ("done", "include_drafts"), ("decide", "Use UTC")),
    )
    assert join(repo, way).returncode == 0
    progress = repo.read("PROGRESS.md")
    assert progress.endswith("1. Document the export endpoint\n2. Ours\n3. Theirs\n")
    assert "[x] Return an empty file" in progress
    assert "[x] Add an `include_drafts`" in progress
    titles = [decision["title"] for decision in repo.json("status")["decisions"]]
    assert titles[2:] == ["Use queues", "Use UTC"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("our_hour", "kept"), [(10, "60/60"), (12, "58/58")])
def test_the_newer_state_wins_whichever_side_git_calls_ours(repo, way, our_hour, kept):
    diverge(
        repo,
        replacing(repo, "57/58", "58/58"),
        replacing(repo, "57/58", "60/60"),
        (f"2030-01-01T{our_hour}:00", "2030-01-01T11:00"),
    )
    done = join(repo, way)
    assert f"- Test status: {kept} passing" in repo.read("PROGRESS.md")
    assert repo.read("PROGRESS.md").count("Test status") == 1
    assert "PROGRESS.md: Kept the newer state" in done.stderr


def test_a_clock_out_is_as_old_as_its_record_however_late_it_was_committed(repo):
    def clock_out(count):
        change = replacing(repo, "57/58", count)
        return lambda: (change(), repo.journal("out", "--summary", count))

    diverge(repo, clock_out("58/58"), clock_out("60/60"))
    assert join(repo).returncode == 0
    assert "58/58" in repo.read("PROGRESS.md")


def test_two_decisions_with_one_id_are_kept_and_reported(repo):
    repo.use_sample("decisions/numbered.md", "DECISIONS.md")
    repo.commit("Number the decisions")
    diverge(repo, doing(repo, ("decide", "Use queues")), doing(repo, ("decide", "Use UTC")))
    done = join(repo)
    assert done.returncode == 0
    assert "DECISIONS.md: Both sides used the id" in done.stderr
    assert {"Use queues", "Use UTC"} <= {d["title"] for d in repo.json("status")["decisions"]}


@pytest.mark.parametrize("way", WAYS)
def test_any_file_that_holds_the_section_merges_as_a_progress_file(repo, way):
    notes = (
        "# Notes\n\n<!-- session-journal:start -->\n## Next session\n\n{}"
        "<!-- session-journal:end -->\n\n## Ideas\nNone yet.\n"
    ).format
    repo.append(".gitattributes", "/team/ideas.md merge=journal\n")
    repo.write("team/ideas.md", "# Notes\n\n## Ideas\nNone yet.\n")
    repo.commit("Keep notes")
    diverge(
        repo,
        lambda: repo.write("team/ideas.md", notes("- [ ] Ours\n")),
        lambda: repo.write("team/ideas.md", notes("- [ ] Theirs\n")),
    )
    assert join(repo, way).returncode == 0
    assert repo.read("team/ideas.md") == notes("- [ ] Ours\n- [ ] Theirs\n")


def test_ticks_on_neighbouring_lines_of_the_owners_other_file_merge(repo):
    todo = "# To do\n\n- [{}] Parse sizes\n- [{}] Print a week\n".format
    repo.write("TODO.md", todo(" ", " "))
    repo.commit("Plan")
    repo.journal("setup", "git")
    repo.commit("Merge that too")
    diverge(repo, doing(repo, ("done", "Parse sizes")), doing(repo, ("done", "Print a week")))
    assert join(repo).returncode == 0
    assert repo.read("TODO.md") == todo("x", "x")


def test_a_tick_does_not_take_a_new_step_with_its_words_from_another_list(repo):
    plan = "# Progress\n\n### API\n- [{}] Write tests\n\n### UI\n- [ ] Style forms\n{}".format
    repo.write("PROGRESS.md", plan(" ", ""))
    repo.commit("Plan")
    diverge(
        repo,
        lambda: repo.append("PROGRESS.md", "- [ ] Write tests\n"),
        doing(repo, ("done", "Write tests")),
    )
    assert join(repo).returncode == 0
    assert repo.read("PROGRESS.md") == plan("x", "- [ ] Write tests\n")


def test_files_that_both_sides_created_are_merged(empty_repo):
    repo = empty_repo
    repo.journal("setup", "git")
    repo.commit("Merge by item")
    diverge(
        repo,
        doing(repo, ("add", "next", "Ours"), ("decide", "Use queues")),
        doing(repo, ("add", "next", "Theirs"), ("decide", "Use UTC")),
    )
    assert join(repo).returncode == 0
    status = repo.json("status")
    assert [step["text"] for step in status["progress"]["next"]] == ["Ours", "Theirs"]
    assert len(status["decisions"]) == 2


@pytest.mark.parametrize(
    ("codec", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")]
)
@pytest.mark.parametrize("only_theirs", [False, True])
def test_the_encoding_and_line_ends_are_kept(repo, codec, newline, only_theirs):
    repo.write(".journal/config.toml", '[files]\nencoding = "cp1252"\n')
    text = repo.read("PROGRESS.md").replace("PDF", "Café")

    def stored(text):
        return text.replace("\n", newline).encode(codec)

    repo.write("PROGRESS.md", text if only_theirs else stored(text))
    repo.commit("Convert")
    diverge(
        repo,
        doing(repo, ("add", "next", "Ours")),
        lambda: repo.write("PROGRESS.md", stored(text + "4. Theirs é\n")),
    )
    assert join(repo).returncode == 0
    assert (repo.path / "PROGRESS.md").read_bytes() == stored(text + "4. Ours\n5. Theirs é\n")


def assert_ordinary_conflict(repo, file, *texts):
    assert join(repo).returncode == 1
    assert f"UU {file}" in repo.git("status", "--porcelain")
    merged = (repo.path / file).read_text(errors="replace")
    assert all(text in merged for text in ("<<<<<<< ", ">>>>>>> ", *texts))


def test_an_item_that_both_sides_reworded_is_an_ordinary_conflict(repo):
    diverge(
        repo,
        replacing(repo, "export endpoint", "export endpoint in the wiki"),
        replacing(repo, "export endpoint", "export endpoint in OpenAPI"),
    )
    assert_ordinary_conflict(repo, "PROGRESS.md", "wiki", "OpenAPI")


@pytest.mark.parametrize("trouble", ["uninstalled", "not set up", "bad config", "bad bytes"])
def test_whatever_stops_the_driver_git_merges_as_usual(repo, trouble):
    if trouble == "bad bytes":
        repo.write("PROGRESS.md", b"\xe9\n" + repo.read("PROGRESS.md").encode())
        repo.commit("Break the encoding")
    base = (repo.path / "PROGRESS.md").read_bytes()
    diverge(
        repo,
        lambda: repo.write("PROGRESS.md", base + b"4. Ours\n"),
        lambda: repo.write("PROGRESS.md", base + b"4. Theirs\n"),
    )
    if trouble == "uninstalled":
        arguments = repo.git("config", "merge.journal.driver").partition(" merge ")[2]
        repo.git("config", "merge.journal.driver", f"./gone/journal merge {arguments}")
        assert "journal setup git" in repo.journal("doctor")
    elif trouble == "not set up":
        repo.git("config", "--remove-section", "merge.journal")
    elif trouble == "bad config":
        repo.write(".journal/config.toml", "[")
    assert_ordinary_conflict(repo, "PROGRESS.md", "4. Ours", "4. Theirs")


@pytest.mark.parametrize("way", WAYS)
def test_a_task_that_both_sides_updated_is_merged_field_by_field(repo, way):
    repo.journal("work", "start", "Fix paging")
    repo.journal("work", "set", "--assume", "Index", "--assume", "Cache", "--file", "app.py")
    repo.commit("Start")
    later = ("--hypothesis", "Cursor", "--confirmed", "Index", "--file", "a.py", "--risk", "Slow")
    earlier = ("--hypothesis", "Offset", "--next", "Log it", "--file", "b.py", "--risk", "Locks")
    diverge(repo, doing(repo, ("work", "set", *later)), doing(repo, ("work", "set", *earlier)))

    done = join(repo, way)
    assert done.returncode == 0
    work = repo.json("status")["work"]
    assert (work["hypothesis"], work["next"], work["branch"]) == ("Cursor", "Log it", "main")
    assert (work["files"], work["risks"]) == (["app.py", "b.py", "a.py"], ["Locks", "Slow"])
    assert (work["confirmed"], work["assumed"]) == (["Index"], ["Cache"])
    assert 'Kept the later hypothesis, in place of "Offset"' in done.stderr


def test_a_task_that_one_side_finished_stays_finished(repo):
    repo.journal("work", "start", "Fix paging")
    repo.commit("Start")
    diverge(repo, doing(repo, ("work", "pause")), doing(repo, ("work", "finish")))
    assert join(repo).returncode == 0
    assert 'status: "done"' in next(repo.path.glob(".journal/work/*.md")).read_text()


def test_a_handoffs_revisions_are_united_in_the_order_they_were_made(repo):
    repo.journal("handoff", "new", "slow-search", "--description", "Search is slow")
    repo.commit("Hand off")
    diverge(
        repo,
        doing(repo, ("handoff", "revise", "slow-search", "--reason", "Second look")),
        doing(
            repo,
            ("handoff", "revise", "slow-search", "--reason", "First look"),
            ("handoff", "resolve", "slow-search"),
        ),
    )
    assert join(repo).returncode == 0
    (handoff,) = repo.json("handoff", "list")["handoffs"]
    reasons = [revision["reason"] for revision in handoff["revisions"]]
    assert (handoff["status"], reasons[1], reasons[-1]) == ("RESOLVED", "First look", "Second look")


def test_a_note_that_both_sides_confirmed_rests_on_what_the_later_one_saw(repo):
    repo.journal("note", "add", "The value is positive", "--file", "app.py")
    repo.commit("Note")
    (note,) = repo.path.glob(".journal/notes/*.md")
    later = []

    def confirm(value):
        repo.write("app.py", f"VALUE = {value}\n")
        repo.journal("note", "confirm", "positive")
        later[:] = [note.read_text()]
        repo.git("checkout", "app.py")

    diverge(repo, lambda: confirm(3), lambda: confirm(2))
    assert join(repo).returncode == 0
    assert [note.read_text()] == later
