"""A throw-away home and project, connected to one agent, and the sessions that run in it."""

import fcntl
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

TEST = "python3 -m unittest -q"
TASK = "Fix the calculator"
_STORES = (".claude/projects", ".codex/sessions", ".gemini/tmp", ".local/share/opencode")
_TRANSCRIPTS = (".jsonl", ".db", ".db-wal")
_FILES = {
    "calc.py": "# Adds.\ndef add(a, b):\n    return a - b\n",
    "test_calc.py": (
        "import unittest\nfrom calc import add\n\n\nclass Add(unittest.TestCase):\n"
        "    def test_add(self):\n        self.assertEqual(add(2, 3), 5)\n"
    ),
    "notes.txt": "draft\n",
    "other.txt": "draft\n",
    ".gitignore": "__pycache__/\n",
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))


def _rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


class Run(NamedTuple):
    exit_code: int
    requests: list
    hooks: list  # what `journal hook` got and answered
    steps_left: int

    def told(self, text, requests=slice(None)):
        """Whether the text reached the model."""
        bodies = [each["body"] for each in self.requests if each["body"]][requests]
        return any(json.dumps(text)[1:-1] in json.dumps(body) for body in bodies)


class Scratch:
    def __init__(self, folder, journal):
        self.folder = Path(folder).resolve()
        self.home, self.project = self.folder / "home", self.folder / "project"
        for name in ("home", "project", "tmp"):
            (self.folder / name).mkdir()
        tap = [sys.executable, "-IS", str(Path(__file__).resolve().with_name("tap.py"))]
        tapped = shlex.join([*tap, str(self.folder / "hooks.jsonl"), journal])
        shim = self.folder / "bin" / "journal"
        write(
            shim,
            f'#!/bin/sh\ncase "$1" in hook|statusline) exec {tapped} "$@";; esac\n'
            f'exec {shlex.quote(journal)} "$@"\n',
        )
        shim.chmod(0o755)
        for name, found in (
            ("python3", sys.executable),
            ("node", shutil.which("node")),
            ("git", shutil.which("git")),
        ):
            shim.with_name(name).symlink_to(found)
        # The whole environment, as with `env -i`.
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.folder / "tmp"),
            "PATH": f"{shim.parent}{os.pathsep}{os.defpath}",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        # Some agents use a login shell, which sets PATH anew.
        write(self.home / ".profile", f"PATH={shlex.quote(self.env['PATH'])}\n")
        write(self.home / ".gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n")

    def call(self, *command):
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        return done.stdout or done.stderr

    def ask(self, *words):
        return json.loads(self.call("journal", *words, "--json"))

    def make_bare_project(self):
        """One in which the journal has never been used."""
        for name, text in _FILES.items():
            write(self.project / name, text)
        self.call("git", "init", "-b", "main")

    def make_project(self, agent):
        self.make_bare_project()
        self.call("journal", "init", "--check", f"tests={TEST}")
        self.call("journal", "add", "next", "Make add return the sum")
        self.call("journal", "work", "start", TASK)
        self.call("journal", "work", "set", "--scope", "calc.py", "--scope", "notes.txt")
        self.call("journal", "decide", "Keep calc.py free of imports", "--why", "It is embedded")
        self.call("journal", "setup", agent)
        self.call("git", "add", "-A")
        self.call("git", "commit", "-m", "Begin")

    def session(self, name, command, model, script, subagent=(), timeout=90, on_exit=lambda: None):
        """Runs the agent to its end, or kills it if the model hangs. NAME.* keeps what passed."""
        model.load(script, subagent)
        last_words = [reply.text for reply in script if reply.text][-1:]
        with open(self.folder / f"{name}.output.txt", "w") as output:
            process = subprocess.Popen(
                command,
                cwd=self.project,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            deadline = time.monotonic() + timeout
            while process.poll() is None and time.monotonic() < deadline:
                # Some write their transcript only a moment after they have asked the model.
                if model.is_hanging.is_set() and self._has_stored(last_words):
                    break
                time.sleep(0.05)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        on_exit()
        with open(self.folder / "hooks.jsonl.lock", "a") as hooks_running:
            fcntl.flock(hooks_running, fcntl.LOCK_EX)
        return self.collect(name, model, process.returncode)

    def _has_stored(self, texts):
        files = (file for store in _STORES for file in (self.home / store).rglob("*"))
        stored = b"".join(file.read_bytes() for file in files if file.suffix in _TRANSCRIPTS)
        return all(text.encode() in stored for text in texts)

    def hook_log(self):
        log = self.folder / "hooks.jsonl"
        return log.read_text() if log.exists() else ""

    def collect(self, name, model, exit_code):
        write(
            self.folder / f"{name}.requests.jsonl",
            "".join(json.dumps(r) + "\n" for r in model.requests),
        )
        if (log := self.folder / "hooks.jsonl").exists():
            log.rename(self.folder / f"{name}.hooks.jsonl")
        return Run(
            exit_code, model.requests, _rows(self.folder / f"{name}.hooks.jsonl"), len(model.script)
        )
