"""The measures of commands that start, do one thing and end."""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import programs, repositories, texts
from benchmarks.programs import expect, run
from benchmarks.repositories import EDITED, MANY_SESSIONS, edit_code
from benchmarks.table import Row
from benchmarks.turns import Sampler, medians, timed, timing

_TURNS = 21
_READ_SESSIONS = """\
import os
folder = ".journal/sessions"
texts = [open(f"{folder}/{name}", encoding="utf-8").read() for name in os.listdir(folder)]
print(len(texts))
"""
MEMORY_AND_CPU = """\
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_maxrss / 1024, (used.ru_utime + used.ru_stime) * 1000)
"""


def _brief(root: Path) -> Sampler:
    return timing([programs.journal(), "brief"], root, texts.NEXT_ACTION, "verified")


def _resume(aictx: Path, root: Path, *words: str) -> float:
    return timed([aictx, "resume", "--task", texts.TASK], root, texts.NEXT_ACTION, *words)


def brief() -> Iterator[Row]:
    aictx = programs.aictx()
    root = aictx and repositories.for_aictx(aictx, "aictx-resume")
    ours, theirs = medians(
        _TURNS, _brief(repositories.ours()), aictx and (lambda _: _resume(aictx, root))
    )
    yield Row("`journal brief`", ours, "`aictx resume`", theirs, 0.5)


def clock_out() -> Iterator[Row]:
    """Whole sessions: begin, edit a file, end, and read what the next session gets."""
    journal, aictx = programs.journal(), programs.aictx()
    our_root = repositories.copy_of_ours("journal-out")
    their_root = aictx and repositories.for_aictx(aictx, "aictx-finalize")

    def summary(turn: int) -> str:
        return f"Guarded cursor {turn:04}"

    def out(turn: int) -> float:
        run([journal, "in"], our_root)
        edit_code(our_root, 3000 + turn)
        said = ["--summary", summary(turn), "--done", summary(turn), "--next", f"Test {turn:04}"]
        elapsed = timed([journal, "out", "--no-check", *said], our_root)
        expect((our_root / "PROGRESS.md").read_text(), summary(turn))
        expect(max((our_root / ".journal/sessions").iterdir()).read_text(), summary(turn), EDITED)
        return elapsed

    def brief_after_out(turn: int) -> float:
        out(100 + turn)
        return timed([journal, "brief"], our_root, summary(100 + turn))

    def finalize(turn: int) -> float:
        _resume(aictx, their_root)
        edit_code(their_root, 3000 + turn)
        elapsed = timed(repositories.aictx_finalize(aictx, summary(turn)), their_root)
        expect((their_root / ".aictx/continuity/handoff.json").read_text(), summary(turn))
        return elapsed

    def resume_after_finalize(turn: int) -> float:
        finalize(100 + turn)
        return _resume(aictx, their_root, summary(100 + turn))

    ours, theirs = medians(11, out, aictx and finalize)
    yield Row("`journal out --no-check`", ours, "`aictx finalize`", theirs, 1)
    ours, theirs = medians(5, brief_after_out, aictx and resume_after_finalize)
    yield Row("The first `brief` after a clock-out", ours, "`aictx resume`", theirs, 1)


def hook() -> Iterator[Row]:
    root = repositories.copy_of_ours("journal-hook")
    command = [programs.journal(), "hook", "claude"]
    events = root / ".journal/local/open/agent-demo.events"

    def event(name: str, **fields: object) -> str:
        return json.dumps(
            {"session_id": "demo", "cwd": str(root), "hook_event_name": name} | fields
        )

    def after_edit(turn: int) -> float:
        file = texts.module(turn)
        edit = {"file_path": str(root / file), "old_string": "", "new_string": texts.progress(2000)}
        stdin = event("PostToolUse", tool_name="Edit", tool_input=edit)
        elapsed = timed(command, root, stdin=stdin)
        expect(events.read_text().splitlines()[-1], file)
        return elapsed

    def after_command(turn: int) -> float:
        listing = f"ls -l folder-{turn}"
        ran = {
            "tool_input": {"command": listing},
            "tool_response": {"stdout": texts.progress(2000)},
        }
        elapsed = timed(command, root, stdin=event("PostToolUse", tool_name="Bash", **ran))
        expect(events.read_text().splitlines()[-1], listing)
        return elapsed

    expect(run(command, root, event("SessionStart", source="startup")), texts.TASK)
    python = timing([programs.python(), "-c", "pass"], root)
    edit, passed, bare = medians(3 * _TURNS, after_edit, after_command, python)
    yield Row("The hook after an edit", edit, "`python -c pass`", bare, 2)
    yield Row("The hook after a command that passed", passed, "`python -c pass`", bare, 2)


def brief_with_many_sessions() -> Iterator[Row]:
    many, few = medians(
        _TURNS, _brief(repositories.ours_with_many_sessions()), _brief(repositories.ours())
    )
    yield Row("`brief` with 5,000 sessions", many, "with 5", few, 1.3)


def brief_with_many_plans() -> Iterator[Row]:
    root, aictx = repositories.ours_with_many_plans(), programs.aictx()
    their_root = aictx and repositories.for_aictx(aictx, "aictx-plans")
    expect(run([programs.journal(), "sources"], root), "specs/199-feature/tasks.md")

    def cold(turn: int) -> float:
        shutil.rmtree(root / ".git/journal-cache")
        return _brief(root)(turn)

    ours, theirs = medians(9, cold, aictx and (lambda _: _resume(aictx, their_root)))
    yield Row("A cold `brief` with 200 plans and 10,000 commits", ours, "`aictx resume`", theirs, 2)
    many, few = medians(_TURNS, _brief(root), _brief(repositories.ours()))
    yield Row("A warm one", many, "in a small repository", few, 1.3)


def search() -> Iterator[Row]:
    root, journal = repositories.ours_with_many_sessions(), programs.journal()
    rare, common, reading = medians(
        _TURNS,
        timing([journal, "search", texts.RARE_WORD], root, f"{texts.RARE_WORD} herd"),
        timing([journal, "search", "invoice"], root, "invoice"),
        timing([programs.python(), "-c", _READ_SESSIONS], root, str(MANY_SESSIONS)),
    )
    yield Row("Search of 5,000 sessions, a rare word", rare, "reading them", reading, 1.5)
    yield Row("Search of 5,000 sessions, a word in most", common, "reading them", reading, 1.5)


def brief_with_many_files() -> Iterator[Row]:
    root = repositories.ours_with_many_files()
    many, few, status = medians(
        _TURNS, _brief(root), _brief(repositories.ours()), timing(["git", "status"], root, EDITED)
    )
    yield Row("What 50,000 files add to `brief`", many - few, "`git status`", status, 1.5)


def large_files() -> Iterator[Row]:
    journal = programs.journal()
    roots = {size: repositories.copy_of_ours(f"journal-log-{size}") for size in (2, 7.5)}
    for size, root in roots.items():
        repositories.write(root, "PROGRESS.md", texts.log(int(size * 2**20)))
    briefs = (timing([journal, "brief"], root, texts.FIRST_STEP) for root in roots.values())
    small, large = medians(5, *briefs)
    yield Row("A second `brief` on a 7.5 MB log", large, "on 2 MB", small, 7.5 / 2)
    costs = [_cost_of_out(roots[2], turn) for turn in range(5)]
    memory, cpu = (max(each) for each in zip(*costs, strict=True))
    yield Row("Peak memory of `out` on a 2 MB log", memory, "allowed", 80, 1, "MB")
    yield Row("CPU time of that `out`", cpu, "allowed", 2000, 1)


def clock_out_growth() -> Iterator[Row]:
    roots = {size: repositories.copy_of_ours(f"journal-out-{size}") for size in (10, 100)}
    for size, root in roots.items():
        repositories.write(root, "PROGRESS.md", texts.progress(size * 1024))
    usual, large = medians(5, *(partial(_cpu_of_out, root) for root in roots.values()))
    yield Row("CPU time of `out` on a file of 100 KB", large, "on 10 KB", usual, 10)


def _cost_of_out(root: Path, turn: int) -> tuple[float, float]:
    """Clock out with a tick and a new step. Gives the peak memory in MB, and the CPU time."""
    steps = (
        "--done",
        f"Grow {turn - 1}" if turn > 0 else texts.FIRST_STEP,
        "--next",
        f"Grow {turn}",
    )
    out = [programs.journal(), "out", "--no-check", "--summary", "Grew", *steps]
    memory, cpu = run([programs.python(), "-c", MEMORY_AND_CPU, *out], root).split()
    expect((root / "PROGRESS.md").read_text()[:2000], f"[ ] Grow {turn}")
    return float(memory), float(cpu)


def _cpu_of_out(root: Path, turn: int) -> float:
    return _cost_of_out(root, turn)[1]
