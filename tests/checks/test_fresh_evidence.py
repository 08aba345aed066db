from tests.repository import Repository


def evidence(repo):
    return [check["evidence"] for check in repo.json("status")["checks"]]


def test_a_pass_that_a_later_check_outdates_is_not_recorded(repo):
    repo.journal("init", "--check", "tests=true", "--check", "format=echo '#' >> app.py")
    told = repo.json("out", "--summary", "Done")
    assert [check["evidence"] for check in told["checks"]] == ["stale", "stale"]
    assert told["session"]["checks"] == []
    assert "Test status: 57/58" in repo.read("PROGRESS.md")


def test_a_file_with_an_odd_name_turns_a_result_stale(repo):
    repo.write('a\x01"b\\.py', "one\n")
    repo.journal("init", "--check", "tests=true")
    repo.journal("check")
    repo.commit("Add it")
    assert evidence(repo) == ["verified"]
    repo.write('a\x01"b\\.py', "two\n")
    assert evidence(repo) == ["stale"]


def test_what_git_failed_to_say_is_not_remembered(repo):
    workspace = repo.workspace
    cache = workspace.cache
    assert cache.recall("question", (), lambda: workspace.git.run("ls-tree", "nothing").out) == ""
    assert cache.recall("question", (), lambda: "the answer") == "the answer"


def test_undo_takes_back_a_clock_in_and_not_the_clock_out_before_it(repo):
    repo.journal("out", "--summary", "Kept")
    repo.journal("in")
    repo.journal("undo")
    assert repo.json("status")["open_sessions"] == []
    assert repo.json("log")["sessions"][0]["summary"] == "Kept"


def test_a_refused_command_does_not_make_its_folder_a_journal(tmp_path):
    (tmp_path / "project").mkdir()
    Repository(tmp_path).journal("undo", code=1)
    Repository(tmp_path / "project").journal("add", "next", "Begin")
    assert (tmp_path / "project/PROGRESS.md").exists()
