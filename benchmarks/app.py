"""The measures of the app, each in a pseudo-terminal."""

import shlex
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from benchmarks import programs, repositories, texts
from benchmarks.programs import ENVIRONMENT, SCRATCH, Command, run
from benchmarks.table import Row
from benchmarks.terminal import Terminal
from benchmarks.turns import Sampler, medians

_TURNS = 11
_BOARD = "`backlog board`"
_EMPTY = "an empty Textual app"
_PASSED = "✓ 1 passed"
_IDLE_SECONDS = 70  # The app reads everything again once a minute, and that must be counted.
_IDLE_SHARES = 0.5, 1  # percent of a core: in a usual repository, and with 50,000 files
_WARM_UP_CHANGES = 10_000
_CHANGES = 20_000


def _empty_app() -> Command:
    return [programs.python(), "-I", Path(__file__).with_name("empty_app.py")]


def _opening(command: Command, root: Path, words: str, env: Mapping[str, str] = {}) -> Sampler:
    def sample(_: int) -> float:
        with Terminal(command, root, env) as terminal:
            return (terminal.shows(words) - terminal.started) * 1000

    return sample


def _our_opening(root: Path, env: Mapping[str, str] = {}) -> Sampler:
    return _opening([programs.journal()], root, texts.FIRST_STEP, env)


def first_frame() -> Iterator[Row]:
    backlog = programs.backlog()
    board = backlog and _opening(
        [backlog, "board"], repositories.for_backlog(backlog), texts.FIRST_STEP
    )
    empty = _opening(_empty_app(), SCRATCH, "Nothing here")
    ours, empty_time, board_time = medians(_TURNS, _our_opening(repositories.ours()), empty, board)
    yield Row("First frame with content", ours, _EMPTY, empty_time, 1.4)
    yield Row("First frame with content", ours, _BOARD, board_time, 1)


def first_frame_with_many_sessions() -> Iterator[Row]:
    roots = repositories.ours_with_many_sessions(), repositories.ours()
    many, few = medians(_TURNS, *map(_our_opening, roots))
    yield Row("First frame with 5,000 sessions", many, "with 5", few, 1.3)


def first_frame_with_many_files() -> Iterator[Row]:
    """A frame that waited for this git would be three seconds late."""
    git = shlex.quote(shutil.which("git") or "git")
    repositories.write(SCRATCH, "slow/git", f'#!/bin/sh\nsleep 3\nexec {git} "$@"\n')
    (SCRATCH / "slow/git").chmod(0o755)
    slow = {"PATH": f"{SCRATCH / 'slow'}:{ENVIRONMENT['PATH']}"}
    many, few = medians(
        _TURNS,
        _our_opening(repositories.ours_with_many_files(), slow),
        _our_opening(repositories.ours()),
    )
    yield Row("First frame with 50,000 files, git held up for 3 s", many, "200 files", few, 1.3)


def _save(file: Path, text: str, step: str) -> float:
    """Renames the first step, as an editor that writes in place would."""
    changed = text.replace(texts.FIRST_STEP, step)
    started = time.perf_counter()
    file.write_text(changed, encoding="utf-8")
    return started


def _saving(stack: ExitStack, command: Command, root: Path, file: Path, text: str) -> Sampler:
    stack.callback(file.write_bytes, file.read_bytes())
    _save(file, text, texts.FIRST_STEP)
    terminal = stack.enter_context(Terminal(command, root))
    terminal.shows(texts.FIRST_STEP)
    terminal.rest(2)

    def sample(turn: int) -> float:
        step = f"Rotate key {turn:04}"
        started = _save(file, text, step)
        elapsed = terminal.shows(step) - started
        terminal.rest(0.4)  # What a save sets off must not run into the next one's time.
        return elapsed * 1000

    return sample


def save_to_screen() -> Iterator[Row]:
    def ours(size: int) -> Sampler:
        root = repositories.copy_of_ours(f"journal-save-{size}")
        return _saving(
            stack, [programs.journal()], root, root / "PROGRESS.md", texts.progress(size)
        )

    def theirs(backlog: Path) -> Sampler:
        root = repositories.for_backlog(backlog)
        (file,) = (root / "backlog/tasks").glob("task-1 *")
        text = file.read_text().replace(texts.TASK, texts.bullets("-", 0, 20_000))
        return _saving(stack, [backlog, "board"], root, file, text)

    with ExitStack() as stack:
        backlog = programs.backlog()
        small, large, board = medians(15, ours(20_000), ours(200_000), backlog and theirs(backlog))
    yield Row("From saving 20 KB to the screen", small, _BOARD, board, 0.5)
    yield Row("From saving 200 KB to the screen", large, f"{_BOARD} at 20 KB", board, 2.5)
    yield Row("From saving 200 KB to the screen", large, "the journal at 20 KB", small, 2.5)


def reader() -> Iterator[Row]:
    """The cursor moves between two rows, whose pages share no text."""

    def moving(terminal: Terminal, keys: str, words: tuple[str, str]) -> Sampler:
        def sample(turn: int) -> float:
            terminal.rest(0.3)
            started = terminal.press(keys[turn % 2])
            return (terminal.shows(words[turn % 2]) - started) * 1000

        return sample

    plan, code = (repositories.copy_of_ours(f"journal-reader-{name}") for name in ("plan", "code"))
    chapters = (f"## {name}\nInside {name}\n{texts.bullets('-', 0, 1_000_000)}" for name in "AB")
    repositories.write(plan, "PROGRESS.md", "# Notes\n" + "\n".join(chapters))
    for name in "AB":
        repositories.write(code, f"{name}.py", "".join(f"{name}_{n} = 1\n" for n in range(10_000)))
    for what, root, start, words in (
        ("in a 2 MB file", plan, "jj", ("Inside B", "Inside A")),
        ("onto a 10,000-line diff", code, "3jjjjjj", ("B_1 = 1", "A_1 = 1")),
    ):
        with Terminal([programs.journal()], root) as terminal:
            terminal.shows("Last session")
            terminal.rest(3)
            terminal.press(start)
            terminal.shows(words[1])
            (ours,) = medians(_TURNS, moving(terminal, "jk", words))
        yield Row(f"The reader follows the cursor {what}", ours, "allowed", 50, 1)


def edit_to_screen() -> Iterator[Row]:
    root = repositories.ours_with_many_files()
    file = root / "packages/p19/m1999/file_0.py"
    text = file.read_text()
    with Terminal([programs.journal()], root) as terminal:

        def sample(_: int) -> float:
            terminal.shows(_PASSED)
            terminal.rest(3)
            started = time.perf_counter()
            file.write_text(text + "LATER = 1\n")
            elapsed = terminal.shows(file.name, "stale") - started
            file.write_text(text)
            return elapsed * 1000

        (ours,) = medians(3, sample)
    yield Row("From a code edit to WORK and “stale”, 50,000 files", ours, "allowed", 3000, 1)


def idle() -> Iterator[Row]:
    roots = {
        "Idle CPU, with child processes": repositories.copy_of_ours("journal-idle"),
        "Idle CPU with 50,000 files": repositories.ours_with_many_files(),
    }
    run([programs.journal(), "in"], SCRATCH / "journal-idle")
    with ExitStack() as stack:
        empty = stack.enter_context(Terminal(_empty_app(), SCRATCH))
        apps = [stack.enter_context(Terminal([programs.journal()], r)) for r in roots.values()]
        empty.shows("Nothing here")
        for app in apps:
            app.shows(_PASSED)
            app.rest(3)
        before, started = [app.cpu_seconds() for app in apps], time.perf_counter()
        while (elapsed := time.perf_counter() - started) < _IDLE_SECONDS:
            for app in apps:
                app.rest(1)
        for measure, app, used, allowed in zip(roots, apps, before, _IDLE_SHARES, strict=True):
            share = 100 * (app.cpu_seconds() - used) / elapsed
            yield Row(measure, share, "the allowance of one core", allowed, 1, "%")
        yield Row("Idle memory", apps[0].megabytes(), _EMPTY, empty.megabytes(), 2, "MB")


def growth() -> Iterator[Row]:
    """Each change is on the screen before the next is made, so that none is merged away."""
    root = repositories.copy_of_ours("journal-growth")
    file = root / "PROGRESS.md"
    text = file.read_text()
    with Terminal([programs.journal()], root) as terminal:

        def megabytes_after(changes: range) -> float:
            for number in changes:
                _save(file, text, f"Change{number:05}")
                terminal.skip_to(f"Change{number:05}")
            terminal.rest(1)
            return terminal.megabytes()

        terminal.shows(_PASSED)
        before = megabytes_after(range(_WARM_UP_CHANGES))
        after = megabytes_after(range(_WARM_UP_CHANGES, _CHANGES))
    yield Row("Memory after 20,000 changes", after, "after 10,000", before, 1.02, "MB")
