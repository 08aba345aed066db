"""The stored status is used while nothing has changed, and is never out of date."""

import os
import pickle
import random
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest

from journal.machine import stamps
from journal.repo.cache import Cache
from journal.sessions.model import Caller
from journal.status import gather
from journal.status.store import read_status
from journal.text.moments import now, pretended_time
from tests.project import GIT_MOVES, add_check

CALLERS = (Caller(is_person=True), Caller(agent="claude", agent_session="one"))
EDITS = (
    "echo {n} > app.py",
    "echo BUG > app.py",
    "mkdir -p src; echo {n} > src/a.py",
    "rm -f src/a.py",
    "git mv src/a.py src/b.py",
    "echo '9. Fix the parser in src/a.py, as of {n}' >> PROGRESS.md",
    "sed 's/- \\[ \\]/- [x]/' PROGRESS.md > ticked; cat ticked > PROGRESS.md; rm ticked",
    "printf '\\n## Decision {n}\\n- Constraint: keep src/a.py\\n' >> DECISIONS.md",
    "mkdir -p specs/{n}-x; echo '- [ ] T001 Step {n}' > specs/{n}-x/tasks.md",
    "rm -rf specs",
    "printf '# Handoff\\n## Next steps\\n1. Go on {n}\\n' > HANDOFF.md",
    "echo src >> .git/info/exclude",
    "rm -f .journal/notes/*",
    "rm -rf $XDG_STATE_HOME/session-journal/approvals",
    "git tag t{n}",
)
COMMANDS = (
    "in",
    "check --trust",
    "out --summary Worked{n}",
    "out --summary Worked{n} --next Step{n} --commit-all",
    "work start Task{n}",
    "work set --ruled-out Idea{n} --file src/a.py",
    "work set --scope src",
    "work finish",
    "note add Fact{n} --file app.py",
    "run -- false",
    "drift --dismiss missing-file",
    "undo",
)


@pytest.fixture
def gatherings(monkeypatch):
    """Counts how often the stored status was not used. No file is too new to be trusted."""
    monkeypatch.setattr(stamps, "_TICK_SECONDS", -1)
    monkeypatch.setattr(stamps, "_COARSE_TICK_SECONDS", -1)
    calls, real = [], gather.from_files_and_commits
    monkeypatch.setattr(gather, "from_files_and_commits", lambda *a: calls.append(1) or real(*a))
    return calls


def stored(repo, caller=CALLERS[0]):
    workspace = repo.workspace
    status = read_status(workspace, caller)
    workspace.save_caches()
    return status


def fresh(repo, caller=CALLERS[0]):
    workspace = repo.workspace
    workspace.cache = Cache("")
    return gather.read_status(workspace, caller)


@pytest.mark.parametrize("seed", range(4))
def test_the_stored_status_is_the_fresh_one_whatever_happens(repo, gatherings, seed):
    chance, ahead, reused = random.Random(seed), timedelta(), 0
    add_check(repo)
    for turn in range(40):
        moves = chance.choice([EDITS, EDITS, GIT_MOVES, COMMANDS, ["wait"]])
        move = chance.choice(moves).format(n=turn)
        if moves is COMMANDS:
            repo.run(*move.split())
        elif move == "wait":
            ahead += timedelta(hours=chance.choice([0, 1, 13, 60]))
        else:
            subprocess.run(["sh", "-c", move], cwd=repo.path, capture_output=True)
        caller, before = chance.choice(CALLERS), len(gatherings)
        moment = pretended_time.set(now() + ahead)
        try:
            assert stored(repo, caller) == fresh(repo, caller), (turn, move)
        finally:
            pretended_time.reset(moment)
        reused += len(gatherings) == before
    assert reused


def test_it_is_gathered_once_while_nothing_changes(checked, gatherings):
    checked.journal("in", "Page the results")
    checked.append("PROGRESS.md", "\nSee commit 0a1b2c3d.\n")
    checked.append("DECISIONS.md", "\n## Keep it small\n")
    checked.write("app.py", "VALUE = 2\n")
    gatherings.clear()
    for command in ("brief", "status", "next", "drift", "brief"):
        checked.run(command)
    assert len(gatherings) == 1


def test_a_variable_that_names_a_plan_is_followed(repo, gatherings, monkeypatch):
    for name in ("a", "b"):
        repo.write(f"specs/{name}/tasks.md", f"- [ ] T001 Build {name}\n")
    for name in ("a", "b", "a"):
        monkeypatch.setenv("SPECIFY_FEATURE_DIRECTORY", f"specs/{name}")
        assert stored(repo).lead.file == f"specs/{name}/tasks.md"


def test_the_memory_folder_that_a_variable_names_is_followed(
    repo, gatherings, monkeypatch, tmp_path
):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    for name in ("a", "b"):
        repo.write(tmp_path / f"projects/{name}/memory/fact.md", f"A fact of {name}\n")
    for name in ("a", "b"):
        monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", name)
        assert [note.description for note in stored(repo).notes] == [f"A fact of {name}"]


def test_naming_an_encoding_mends_a_task_that_could_not_be_read(empty_repo):
    task = "---\nid: task-1\ntitle: Café\nstatus: To Do\n---\n"
    empty_repo.write("backlog/tasks/task-1 - Cafe.md", task.encode("latin-1"))
    assert "not UTF-8" in empty_repo.run("next").err
    empty_repo.write(".journal/config.toml", '[files]\nencoding = "latin-1"\n')
    assert empty_repo.run("next") == (0, "task-1 Café\n", "")


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_cache_that_this_installation_did_not_write_is_not_opened(repo, tmp_path):
    before = stored(repo)
    for file in Path(repo.workspace.cache.folder).iterdir():
        file.write_bytes(b"1\n" + pickle.dumps(Planted(str(tmp_path / "ran"))))
    assert stored(repo) == before
    assert not (tmp_path / "ran").exists()


def test_the_caches_of_an_earlier_version_are_removed(repo, scratch_home):
    repo.journal("in")
    repo.write(".journal/local/cache/headers.json", '{"1": {"task": "A secret"}}')
    for name in ("0a1b" * 6, "approvals"):  # The state folder may be the same one.
        (scratch_home / ".cache/session-journal" / name).mkdir(parents=True)
    repo.journal("brief")
    assert os.listdir(scratch_home / ".cache/session-journal") == ["approvals"]
    assert not (repo.path / ".journal/local/cache").exists()
