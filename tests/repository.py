"""A real git repository that a test drives as a user would."""

import contextlib
import io
import json
import os
import re
import signal
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from journal.cli.main import main
from journal.repo.workspace import Workspace
from journal.text.moments import now

SAMPLES = Path(__file__).parent / "samples"
COMMAND = str(Path(sys.executable).with_name("journal"))


def take_interrupts():
    """For a child process. One that a shell started in the background ignores ctrl+c."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Repository:
    def __init__(self, path):
        self.path = Path(path).resolve()

    @classmethod
    def create(cls, path):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q")
        return repo

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(path))
        return Repository(path)

    @property
    def workspace(self):
        return Workspace(str(self.path))

    def write(self, file, content):
        target = self.path / file
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, file):
        return (self.path / file).read_bytes().decode()

    def append(self, file, text):
        self.write(file, self.read(file) + text)

    def use_sample(self, sample, file):
        self.write(file, (SAMPLES / sample).read_bytes())

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message, *options):
        self.git("add", "-A")
        said = self.git("-c", "core.abbrev=7", "commit", "-m", message, *options)
        return re.search(r"(?m)^\[.* ([0-9a-f]{7})[0-9a-f]*\] ", said)[1]

    def commit_on(self, day, message, files=None):
        """`day` is a date, or a number of days ago."""
        for file, content in (files or {}).items():
            self.write(file, content)
        date = day if isinstance(day, str) else (now() - timedelta(days=day)).date()
        return self.commit(message, "--allow-empty", f"--date={date}T00:30")

    def run(self, *arguments):
        """Runs a command in this process, which is quick."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="") for _ in range(2))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                code = main(["-C", str(self.path), *arguments])
            except SystemExit as stop:
                code = stop.code
        return Outcome(code, *(each.detach().getvalue().decode() for each in (out, err)))

    def journal(self, *arguments, code=0):
        outcome = self.run(*arguments)
        assert outcome.code == code, outcome
        return outcome.out

    def json(self, *arguments):
        outcome = self.run(*arguments, "--json")
        assert outcome.out, outcome
        return json.loads(outcome.out)

    def spawn(self, *arguments, stdin="", env=None):
        """Runs the installed command as a process of its own."""
        done = subprocess.run(
            [COMMAND, *arguments],
            cwd=self.path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
        )
        return Outcome(done.returncode, done.stdout, done.stderr)
