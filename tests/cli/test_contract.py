"""What scripts and agents rely on: names, flags, exit codes and JSON keys."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from journal.text.moments import now
from tests.project import add_check, clock_out, snapshot, texts
from tests.repository import COMMAND, Repository

READING = ["status", "next", "brief", "drift", "failures", "work list", "doctor"]
WRITING = [
    "init --check lint=true",
    "in Another",
    "out --summary Worked --done empty_month --next More --commit-all",
    "add next More",
    "done document",
    "decide Cursors --why speed",
    "work start Another",
    "work set --next Look",
    "work pause",
    "work finish",
    "undo",
]


def has(value, keys):
    return set(keys.split()) <= set(value)


def test_status_has_the_promised_keys(repo):
    add_check(repo)
    repo.journal("in", "Fix export", "--check")
    status = repo.json("status")
    assert has(status["progress"], "state done doing blockers next warnings")
    assert status["progress"]["next"][0] == {
        "text": "Return an empty file for an empty month",
        "line": 20,
        "file": "PROGRESS.md",
        "parent": "",
        "written": now().date().isoformat(),
        "looks_done": None,
        "remark": None,
    }
    assert has(status["decisions"][0], "id title date why rejected constraints status line")
    assert has(status["work"], "task hypothesis next files")
    assert has(status["open_sessions"][0], "id actor task started")
    assert has(status["checks"][0], "name command result evidence passed total")
    head = repo.git("rev-parse", "HEAD")
    assert (status["git"]["branch"], status["git"]["head"]) == ("main", head)
    assert status["git"]["uncommitted"]
    assert has(repo.json("drift")["findings"][0], "kind evidence message file line")
    assert set(repo.json("brief")) == {"text", "omitted"}


def test_explain_needs_no_repository(tmp_path):
    folder = Repository(tmp_path)
    folder.use_sample("decisions/dated-en.md", "notes.txt")
    folder.use_sample("handoffs/minimal.md", "handoff.md")
    read = folder.json("explain", "notes.txt", "--as", "decisions")
    assert [each["date"] for each in read["decisions"]] == ["2026-01-15", "2026-02-03"]
    assert has(folder.json("explain", "handoff.md"), "state done doing blockers next warnings")
    assert "absent.md does not exist" in folder.run("explain", "absent.md").err
    assert sorted(os.listdir(tmp_path)) == ["handoff.md", "notes.txt"]


def test_json_is_all_that_stdout_holds(repo):
    add_check(repo, "echo noise; echo more noise >&2; false")
    for command in [*READING, "check", "in Task --check", *WRITING[:-2]]:
        assert isinstance(json.loads(repo.run(*command.split(), "--json").out), dict), command


def test_a_dry_run_prints_the_diff_and_writes_nothing(repo, scratch_home):
    add_check(repo, "touch ran")
    repo.journal("in", "Fix export")
    repo.write("app.py", "VALUE = 2\n")
    before = snapshot(repo.path), snapshot(scratch_home), repo.git("rev-parse", "HEAD")
    for command in WRITING:
        shown = repo.journal(*command.split(), "--dry-run")
        assert "\n+++ " in shown and "nothing was written" in shown, command
    assert "touch ran" in repo.journal("check", "--trust", "--dry-run")
    assert (snapshot(repo.path), snapshot(scratch_home), repo.git("rev-parse", "HEAD")) == before


def test_reading_leaves_no_trace_where_there_is_no_journal(repo):
    before = snapshot(repo.path)
    for command in READING:
        assert repo.run(*command.split()).code == 0
    assert snapshot(repo.path) == before


def test_checks_and_failed_commands_write_nothing_that_git_shows(repo):
    add_check(repo, "false")
    index = (repo.path / ".git/index").read_bytes()
    for command in [*READING, "in", "check", "run -- false", "done nothing", "work pause"]:
        repo.run(*command.split())
    assert repo.run("out", "--summary", "Worked", "--done", "export").code == 1
    assert (repo.path / ".git/index").read_bytes() == index
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (["breif"], 2, "Did you mean `brief`"),
        (["add", "later", "x"], 2, "invalid choice"),
        (["add", "next", " \n"], 2, "empty"),
        (["add", "next", "\x1b"], 2, "empty"),
        (["out"], 2, "--summary"),
        (["out", "--summary", ""], 2, "empty"),
        (["brief", "--budget", "0"], 2, "above 0"),
        (["init", "--check", "pytest"], 2, "NAME=COMMAND"),
        (["work", "set"], 2, "Name something"),
        (["run", "--"], 2, "Name a command"),
        (["-C", "nowhere", "status"], 2, "not a folder"),
        (["done", "nothing like it"], 1, "No open item matches"),
        (["done", "EXPORT"], 1, "line 22: Document the export endpoint"),
        (["decide", "New", "--supersedes", "unknown"], 1, "No decision matches"),
        (["work", "resume"], 1, "No step is paused"),
        (["check"], 1, "names no check"),
        (["undo"], 1, "nothing to undo"),
        (["out", "--summary", "x", "--session", "nobody"], 1, "nobody"),
    ],
)
def test_a_mistake_gets_its_exit_code_and_a_message_on_stderr(tmp_path, command, code, words):
    folder = Repository(tmp_path)
    folder.use_sample("progress/sections-en.md", "PROGRESS.md")
    before = snapshot(tmp_path, local=False)
    outcome = folder.run(*command)
    assert (outcome.code, outcome.out) == (code, "")
    assert words in outcome.err
    assert snapshot(tmp_path, local=False) == before


def test_next_exits_1_when_no_step_is_open(empty_repo):
    assert empty_repo.run("next")[:2] == (1, "")
    empty_repo.journal("add", "next", "First")
    assert empty_repo.journal("next") == "First\n"


def test_a_subfolder_finds_the_repository_and_paths_start_there(repo):
    repo.write("src/deep/mod.py", "")
    inside = Repository(repo.path / "src/deep")
    assert inside.spawn("in", "Task").code == 0
    inside.journal("work", "set", "--file", "mod.py", "--file", "app.py")
    assert repo.json("status")["work"]["files"] == ["src/deep/mod.py", "app.py"]
    assert os.listdir(inside.path) == ["mod.py"]


def test_without_a_terminal_nothing_prompts(repo):
    repo.write(".journal/config.toml", '[checks]\ntests = "touch ran"\n')
    assert repo.spawn("check", stdin="y\n").code == 1
    assert not (repo.path / "ran").exists()
    assert "Return an empty file" in repo.spawn().out


def _without_commits(repo, tmp_path, monkeypatch):
    return Repository.create(tmp_path / "new")


def _without_a_repository(repo, tmp_path, monkeypatch):
    shutil.rmtree(repo.path / ".git")
    return repo


def _without_git(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return repo


def _detached(repo, tmp_path, monkeypatch):
    repo.git("checkout", "-q", "--detach")
    return repo


def _sha256(repo, tmp_path, monkeypatch):
    repo.git("init", "-q", "--object-format=sha256", str(tmp_path / "new"))
    other = Repository(tmp_path / "new")
    other.write("app.py", "")
    other.commit("Start")
    return other


def _shallow(repo, tmp_path, monkeypatch):
    return repo.clone(tmp_path / "new", "--depth=1")


def _worktree(repo, tmp_path, monkeypatch):
    repo.git("worktree", "add", "-q", str(tmp_path / "new"))
    return Repository(tmp_path / "new")


def _rebasing(repo, tmp_path, monkeypatch):
    repo.git("-c", "sequence.editor=echo break >>", "rebase", "-qi", "HEAD~")
    return repo


@pytest.mark.parametrize(
    ("place", "evidence"),
    [
        (_without_commits, "verified"),
        (_without_a_repository, "observed"),
        (_without_git, "observed"),
        (_detached, "verified"),
        (_sha256, "verified"),
        (_shallow, "verified"),
        (_worktree, "verified"),
        (_rebasing, "verified"),
    ],
)
def test_the_loop_works_in_unusual_places(repo, tmp_path, monkeypatch, place, evidence):
    here = place(repo, tmp_path, monkeypatch)
    here.journal("init", "--check", "tests=echo 3 passed in 0.1s")
    here.journal("in", "Paging")
    here.write("paging.py", "PAGE = 1\n")
    result = clock_out(here, "--next", "Sort pages", "--commit-all")
    status = here.json("status")
    assert status["checks"][0]["evidence"] == evidence
    assert (status["drift"], status["work"]["task"]) == ([], "Paging")
    assert "Sort pages" in here.journal("brief")
    if evidence == "verified":
        assert result["session"]["files"] == ["paging.py"]
        assert (
            bool(status["git"]["uncommitted"])
            == bool(result["commit_error"])
            == (place is _rebasing)
        )
    else:
        assert status["git"] is None
        assert "needs git" in result["commit_error"]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("[checks\n", "line 1"),
        ('checks = "pytest"\n', "must be a table"),
        ("[checks]\ntests = 3\n", "must be text"),
        ('[checks.tests]\ncommand = "x"\ntimeout = "1m"\n', "timeout"),
        ("[brief]\nbudget = -1\n", "above 0"),
        ("[brief]\nbudget = " + "9" * 5000, "not valid TOML"),
        ("[headings]\nnext = 1\n", "list of texts"),
        ("a = " + "[" * 5000, "too deeply"),
        (b"# caf\xe9\n", "not UTF-8"),
    ],
    ids=range(9),
)
def test_a_broken_config_is_named_and_nothing_is_written(tmp_path, config, words):
    folder = Repository(tmp_path)
    folder.write(".journal/config.toml", config)
    before = snapshot(tmp_path, local=False)
    for command in ("status", "add next x", "init --check a=b", "out --summary x", "doctor"):
        outcome = folder.run(*command.split())
        said = outcome.err + outcome.out
        assert outcome.code == 1 and "config.toml" in said and words in said, outcome
    assert snapshot(tmp_path, local=False) == before
    assert folder.run("run", "--", sys.executable, "-Sc", "raise SystemExit(3)").code == 3


def test_a_misspelt_config_key_is_a_warning(repo):
    repo.write(".journal/config.toml", 'privat = true\n[checks.a]\ncommand = "x"\ntimout = 3\n')
    warnings = " ".join(repo.json("status")["warnings"])
    assert "`privat`" in warnings and "`checks.a.timout`" in warnings


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_init_keeps_what_the_config_holds(empty_repo, newline):
    config = '# ours\n[checks]\nlint = "ruff check"  # quick\n'.replace("\n", newline)
    empty_repo.write(".journal/config.toml", config)
    empty_repo.journal("init", "--check", "tests=pytest -k 'a=b'")
    added = f"tests = \"pytest -k 'a=b'\"{newline}"
    assert empty_repo.read(".journal/config.toml") == config + added
    assert [check["approved"] for check in empty_repo.json("status")["checks"]] == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        "red \x1b[31m title \x1b]0;x\x07 \x9b end",
        "caf\udce9 nul\0 end",
        "one\n## Next Steps\r\n---\n``` <!-- [/tmp/x] list[int] $(touch x) end",
    ],
)
def test_hostile_text_stays_text(repo, text):
    commands = [
        ["in", text],
        ["add", "blocker", text],
        ["decide", text, "--why", text, "--rejected", text, "--constraint", text],
        ["work", "set", "--hypothesis", text, "--risk", text, "--scope", text],
        ["out", "--summary", text, "--next", text, "--done", f"did {text}", "--commit"],
        ["status"],
        ["brief"],
    ]
    shown = "".join(repo.journal(*command) for command in commands)
    written = b"".join(snapshot(repo.path, local=False).values()).decode()
    for each in (shown, written, repo.git("log")):
        assert not set(each) & set("\x1b\x07\x9b\0\r")
    status = repo.json("status")
    assert (status["warnings"], status["git"]["uncommitted"]) == ([], [])
    assert status["last_session"]["summary"] == status["progress"]["next"][0]["text"]
    assert status["last_session"]["summary"].endswith("end")
    assert len(status["decisions"]) == 3 and len(texts(repo, "next")) == 4


def test_an_escape_sequence_in_a_file_does_not_reach_the_terminal(repo):
    repo.write("PROGRESS.md", "## Next\n- Clear \x1b[2J the \u202e screen\n")
    for command in ("status", "next", "brief", "explain PROGRESS.md", "done clear --dry-run"):
        assert not set(repo.journal(*command.split())) & {"\x1b", "\u202e"}


def test_a_terminal_that_is_not_utf8_gets_no_traceback(repo):
    repo.use_sample("progress/sections-ko.md", "PROGRESS.md")
    outcome = repo.spawn("next", "--json", env={"PYTHONIOENCODING": "ascii"})
    assert json.loads(outcome.out)["text"] == "자정 경계 중복 발송 수정"


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_closed_stdout_is_no_error(repo):
    assert (
        subprocess.run(["sh", "-c", '"$0" add next More >&-', COMMAND], cwd=repo.path).returncode
        == 0
    )
    assert texts(repo, "next")[-1] == "More"


def test_a_project_with_its_own_journal_package_does_not_replace_ours(repo):
    for package in ("journal", "widgets"):
        repo.write(f"{package}/__init__.py", "raise SystemExit('the wrong package')\n")
    assert repo.spawn("next", env={"PYTHONPATH": "."}).out.startswith("Return an empty file")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_actions_flags_and_choices():
    script = """
        eval "$("$0" completion bash)"
        completer=$(complete -p journal | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        for line in "dec" "work res" "out --summ" "add blo" "explain --as dec" "-C . dri"; do
            read -ra COMP_WORDS <<< "journal $line"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            $completer
            echo "${COMPREPLY[*]}"
        done
    """
    done = subprocess.run(["bash", "-c", script, COMMAND], capture_output=True, text=True)
    expected = ["decide", "resume", "--summary", "blocker", "decisions", "drift"]
    assert done.stdout.splitlines() == expected, done.stderr


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "no-plan"),
        ("## Next steps\n- [x] Ship it\n", "finished"),
        ("## Next steps\n<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> side\n", "unreadable"),
        (b"## Next steps\n- caf\xe9\n", "unreadable"),
    ],
)
def test_next_says_why_there_is_no_step(empty_repo, content, reason):
    if content:
        empty_repo.write("PROGRESS.md", content)
    assert empty_repo.run("next").code == 1
    assert empty_repo.json("next")["reason"] == reason
