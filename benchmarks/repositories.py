"""Generated repositories. Each tool gets the same project, filled through its own commands."""

import json
import shlex
import shutil
import time
from functools import cache
from pathlib import Path

from benchmarks import programs, texts
from benchmarks.programs import SCRATCH, expect, run

SESSIONS = 5
MANY_SESSIONS = 5_000
MANY_FILES = 50_000
MANY_PLANS = 200
MANY_COMMITS = 10_000
EDITED = texts.module(1)
_BOARD_TASKS = 12
_TEST = """\
import unittest


class Totals(unittest.TestCase):
    def test_an_empty_cart_costs_nothing(self):
        self.assertEqual(sum([]), 0)
"""


def write(root: Path, file: str, text: str) -> None:
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_text(text, encoding="utf-8")


def edit_code(root: Path, number: int) -> None:
    write(root, EDITED, f'"""{texts.sentence(number)}."""\n')


def _commit(root: Path, message: str) -> None:
    run(["git", "add", "--all"], root)
    run(["git", "commit", "--quiet", "--message", message], root)


def _project(name: str, history: str = "") -> Path:
    root = SCRATCH / name
    root.mkdir()
    run(["git", "init", "--quiet", "--initial-branch=main"], root)
    if history:
        run(["git", "fast-import", "--quiet"], root, history)
        run(["git", "reset", "--quiet", "--hard"], root)
    for number in range(texts.MODULES):
        write(root, texts.module(number), f'"""{texts.sentence(number)}."""\n')
    write(root, "test_totals.py", _TEST)
    write(root, ".gitignore", "__pycache__/\n")
    _commit(root, "Start the shop")
    return root


def _settle(root: Path) -> None:
    """Git reads again every file that is as new as its index, which is not its usual cost."""
    time.sleep(1.1)
    run(["git", "status"], root)


def _make_ours(name: str, *, sessions: int = SESSIONS, files: int = 0, history: str = "") -> Path:
    root, journal = _project(name, history), programs.journal()
    for number in range(files):
        folder = f"packages/p{number // 2500}/m{number // 25}"
        write(root, f"{folder}/file_{number % 25}.py", f"VALUE = {number % 25}\n")
    for number in range(sessions - SESSIONS):
        session_id, text = texts.old_session(number)
        write(root, f".journal/sessions/{session_id}.md", text)
    write(root, "PROGRESS.md", texts.progress(4_000))
    write(root, "DECISIONS.md", texts.decisions(12))
    tests = f"tests={shlex.quote(str(programs.python()))} -m unittest"
    run([journal, "init", "--check", tests, "--check", "lint=git diff --check"], root)
    _commit(root, "Keep a journal")
    run([journal, "work", "start", texts.TASK], root)
    state = ["--hypothesis", texts.HYPOTHESIS, "--next", texts.NEXT_ACTION, "--file", EDITED]
    run([journal, "work", "set", *state, "--scope", "shop/**", "--prove-with", "tests"], root)
    run([journal, "note", "add", "Prices are kept in cents", "--file", texts.module(2)], root)
    for number in range(SESSIONS):
        run([journal, "in"], root)
        edit_code(root, 1000 + number)
        run([journal, "add", "done", texts.sentence(number)], root)
        run([journal, "out", "--summary", texts.sentence(number), "--commit-all"], root)
    edit_code(root, 2000)
    run([journal, "check"], root)
    _settle(root)
    expect(run([journal, "brief"], root), texts.TASK, "verified")
    return root


@cache
def ours() -> Path:
    """Shared by the measures that only read. The others take a `copy_of_ours`."""
    return _make_ours("journal")


@cache
def ours_with_many_sessions() -> Path:
    return _make_ours("journal-sessions", sessions=MANY_SESSIONS)


@cache
def ours_with_many_files() -> Path:
    return _make_ours("journal-files", files=MANY_FILES)


def _long_history() -> str:
    """For `git fast-import`: each fiftieth commit adds a plan, and ticks the one before it."""
    commits = []
    for number in range(MANY_COMMITS):
        files = {texts.module(number % texts.MODULES): f'"""{texts.sentence(number)}."""\n'}
        plan, is_due = divmod(number, MANY_COMMITS // MANY_PLANS)
        for each, box in () if is_due else ((plan - 1, "x"), (plan, " "))[not plan :]:
            steps = (f"- [{box}] T{n:03} {texts.sentence(each + n)}\n" for n in range(1, 25))
            files[f"specs/{each:03}-feature/tasks.md"] = "".join(steps)
        at = int(time.time()) - 600 * (MANY_COMMITS - number)
        commits += [f"commit refs/heads/main\ncommitter Demo <demo@example.com> {at} +0000\n"]
        commits += [f"data <<END\nChange {number}\nEND\n"]
        commits += [
            f"M 100644 inline {file}\ndata <<END\n{text}END\n" for file, text in files.items()
        ]
    return "".join(commits)


@cache
def ours_with_many_plans() -> Path:
    return _make_ours("journal-plans", history=_long_history())


def copy_of_ours(name: str) -> Path:
    root = shutil.copytree(ours(), SCRATCH / name)
    run([programs.journal(), "check", "--trust"], root)
    _settle(root)
    return root


def aictx_finalize(aictx: Path, summary: str) -> programs.Command:
    outcome = ["--status", "success", "--summary", summary, "--task", texts.TASK]
    seen = ["--files-edited", EDITED, "--tests-executed", "python -m unittest"]
    return [aictx, "finalize", *outcome, *seen]


def for_aictx(aictx: Path, name: str) -> Path:
    root = _project(name)
    run([aictx, "init", "--yes", "--no-register", "--no-mcp"], root)
    state = {
        "current_hypothesis": texts.HYPOTHESIS,
        "next_action": texts.NEXT_ACTION,
        "active_files": [EDITED],
    }
    run([aictx, "task", "start", texts.TASK, "--initial-json", json.dumps(state)], root)
    for number in range(SESSIONS):
        run([aictx, "resume", "--task", texts.TASK], root)
        edit_code(root, 1000 + number)
        run(aictx_finalize(aictx, texts.sentence(number)), root)
        _commit(root, texts.sentence(number))
    edit_code(root, 2000)
    _settle(root)
    return root


@cache
def for_backlog(backlog: Path) -> Path:
    """Fetching from remotes and opening a browser, which are on by default, are turned off."""
    root = _project("backlog")
    offline = ["--include-remote", "false", "--auto-open-browser", "false"]
    run([backlog, "init", "shop", "--defaults", "--integration-mode", "none", *offline], root)
    run([backlog, "task", "create", texts.FIRST_STEP, "--description", texts.TASK], root)
    for number in range(1, _BOARD_TASKS):
        status = ("To Do", "In Progress", "Done")[number % 3]
        run([backlog, "task", "create", texts.sentence(number), "--status", status], root)
    _commit(root, "Keep a backlog")
    _settle(root)
    return root
