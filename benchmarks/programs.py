"""Installs the journal's wheel and the peers, and runs them away from the user's own home."""

import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
WORK = SOURCE / "benchmarks" / ".work"
SCRATCH = WORK / "scratch"
AICTX = "aictx==7.0.1"
FAST_RESUME = "fast-resume==2.14.*"
BACKLOG = "backlog.md@1.52.0"

# Nothing else is inherited: PYTHONDONTWRITEBYTECODE alone would double every start-up.
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "HOME": str(SCRATCH / "home"),
    "LANG": "C.UTF-8",
    "TERM": "xterm-256color",
}

Command = list[str | Path]


class WorkNotDone(Exception):
    """A command failed, or did not do what it was timed for."""


def empty_scratch() -> None:
    shutil.rmtree(SCRATCH, ignore_errors=True)
    home = Path(ENVIRONMENT["HOME"])
    home.mkdir(parents=True)
    (home / ".gitconfig").write_text(
        "[user]\nname = Demo User\nemail = demo@example.com\n[gc]\nauto = 0\n"
    )


def run(command: Command, folder: Path, stdin: str = "") -> str:
    done = subprocess.run(
        command, cwd=folder, env=ENVIRONMENT, input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        words = " ".join(map(str, command))
        raise WorkNotDone(f"`{words}` exited with {done.returncode}:\n{done.stderr}{done.stdout}")
    return done.stdout


def expect(text: str, *words: str) -> None:
    if missing := [word for word in words if word not in text]:
        raise WorkNotDone(f"Expected {missing} in:\n{text[:2000]}")


def _install(command: Command) -> None:
    """With the user's environment, which says where the registries are."""
    subprocess.run(command, check=True, stdout=sys.stderr)


def _pip_install(name: str, requirement: str | Path) -> Path:
    """The environment holds no pip or setuptools, whose .pth file would slow a bare Python."""
    folder = WORK / name
    python = folder / "bin" / "python"
    if not python.exists():
        venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", python]
    _install([*pip, "install", "-qq", "--compile", requirement])
    return folder / "bin" / name


@cache
def journal() -> Path:
    """Pip builds and installs a wheel anew each time that it is given a folder."""
    return _pip_install("journal", SOURCE)


def python() -> Path:
    return journal().with_name("python")


def _if_installable(name: str, install: Callable[[], Path]) -> Path | None:
    try:
        program = install()
        run([program, "--help"], SCRATCH)
    except (OSError, subprocess.CalledProcessError, WorkNotDone) as error:
        print(f"{name} is not measured: {error}", file=sys.stderr)
        return None
    return program


@cache
def aictx() -> Path | None:
    return _if_installable(AICTX, lambda: _pip_install("aictx", AICTX))


@cache
def fast_resume() -> Path | None:
    return _if_installable(FAST_RESUME, lambda: _pip_install("fast-resume", FAST_RESUME))


@cache
def backlog() -> Path | None:
    def install() -> Path:
        folder = WORK / "backlog"
        quietly = ["--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
        _install(["npm", "install", *quietly, "--prefix", folder, BACKLOG])
        return folder / "node_modules" / ".bin" / "backlog"

    return _if_installable(BACKLOG, install)
