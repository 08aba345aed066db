"""Turns an agent's raw entries into the short, redacted events that the digest keeps."""

import json
import os
import re
import shlex
import time
from collections.abc import Iterable, Iterator
from functools import cache

from journal.checks.failures.signature import cleaned_report, signature
from journal.checks.judging import Judgement, is_a_check, judge_run
from journal.machine.captured import cleaned, cleaned_command
from journal.repo.workspace import Workspace, is_within
from journal.sessions.model import Event
from journal.stores.digest import Kept, Transcript
from journal.stores.store import Entry, is_a_path
from journal.text.plain import storable, strip_ansi
from journal.text.shell_commands import commits_in, may_run_tests, only_looks

_LONGEST_TEXT, _LONGEST_OUTPUT = 2000, 1200
_LONGEST_CLEANED = 6000
_LONGEST_COMMAND = 20_000
_COMMIT_LINE = r"(?m)^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] "
_TURN_NOTED_EVERY = 60
_CLOCKS_DIFFER_BY = 86400


def _both_ends(text: str, most: int, joint: str) -> str:
    """Keep the start and the end of a long text, cut where `joint` stands."""
    if len(text) <= most:
        return text
    start, end = text[: most // 2].rpartition(joint)[0], text[-most // 2 :].partition(joint)[2]
    return f"{start}{joint}…{joint}{end}"


def kept_text(root: str, text: str, most: int = _LONGEST_TEXT) -> str:
    """Redact a text and shorten it. It is first cut between lines only, to split no secret."""
    if len(text) > _LONGEST_CLEANED:
        start = text[: _LONGEST_CLEANED // 2].rpartition(" ")[0]
        text = _both_ends(text, _LONGEST_CLEANED, "\n").removeprefix("\n…\n") or f"{start} …"
    valid = strip_ansi(text).encode(errors="replace").decode().replace("\0", "")
    return _both_ends(cleaned(root, valid).strip(), most, " ")


class Digester:
    """Digests the entries of one transcript, in their order."""

    def __init__(self, workspace: Workspace, roots: Iterable[str], transcript: Transcript) -> None:
        self._workspace = workspace
        self._roots = sorted(roots, key=len, reverse=True)
        self._transcript = transcript
        self._locate = cache(self._find_place)
        self._root = self._locate("")[0] or workspace.root
        self._place: tuple[str, str] | None = None

    def _find_place(self, *parts: str) -> tuple[str, str]:
        """Find the worktree that holds a path, and the path within it."""
        path = os.path.join(self._transcript.folder, *parts)
        if not is_a_path(path):
            return "", ""
        for real in (resolve(path) for resolve in (os.path.normpath, os.path.realpath)):
            for root in (root for root in self._roots if is_within(real, root)):
                inner = real[len(root) :].strip(os.sep).replace(os.sep, "/")
                # Claude Code's own worktrees may be gone by now.
                return root, re.sub(r"^\.claude/worktrees/[^/]+/?", "", inner)
        return "", ""

    def digest(self, entries: list[Entry]) -> Iterator[Kept]:
        """Of a run of turns in one state, only one a minute and the last one are kept."""
        last = next((entry for entry in reversed(entries) if entry.kind == "turn"), None)
        noted, latest = Entry("", 0, "turn"), time.time() + _CLOCKS_DIFFER_BY
        for entry in entries:
            if entry.kind == "turn":
                is_alike = (entry.status, entry.text) == (noted.status, noted.text)
                if is_alike and entry.at - noted.at < _TURN_NOTED_EVERY and entry is not last:
                    continue
                noted = entry
            at = entry.at if entry.at < latest else 0  # An event without a time counts for nothing.
            exit_code = entry.exit_code if abs(entry.exit_code or 0) < 2**32 else None
            entry = entry._replace(id=storable(entry.id), at=at, exit_code=exit_code)
            yield from self._events(entry)

    def _events(self, entry: Entry) -> Iterator[Kept]:
        if entry.kind == "command":
            yield from self._command(entry)
        elif entry.kind == "edit":
            file = self._locate(entry.folder, entry.text)[1] if entry.text else ""
            if file and ".git" not in file.split("/"):
                yield Kept(entry.id, Event(entry.at, "edit", storable(file)))
        elif self._transcript.is_subagent:
            # What it is asked and says is its parent's own business.
            if entry.kind == "turn":
                yield Kept(entry.id, Event(entry.at, "activity"))
        elif entry.kind == "place":
            if (entry.text, entry.folder) != self._place:
                self._place = entry.text, entry.folder
                branch = storable(entry.text) if entry.text != "HEAD" else ""
                root = json.dumps(self._locate(entry.folder)[0])
                yield Kept(entry.id, Event(entry.at, "place", branch, detail=root))
        else:
            is_reply = entry.kind == "said" or (entry.kind, entry.status) == ("turn", "waiting")
            is_kept = entry.text and (self._workspace.config.keep_last_message or not is_reply)
            text = kept_text(self._root, entry.text) if is_kept else ""
            status, detail = storable(entry.status[:40]), storable(entry.detail[:80])
            yield Kept(entry.id, Event(entry.at, entry.kind, text, None, status, detail))

    def _command(self, entry: Entry) -> Iterator[Kept]:
        command = entry.text[:_LONGEST_COMMAND].strip()
        if not command or only_looks(command):
            return
        root, folder = self._locate(entry.folder)
        if folder and not command.startswith("cd "):
            command = f"cd {shlex.quote(folder)} && {command}"
        is_test = may_run_tests(command) or is_a_check(self._workspace, command)
        output, root = entry.detail, root or self._root
        # Reading an output takes most of the time, and only that of tests is told apart.
        judged = judge_run(
            self._workspace, command, entry.exit_code, output if is_test else "", root
        )
        event = Event(entry.at, "command", cleaned_command(root, command), *judged[:2])
        if is_test or event.has_failed:
            event = event._replace(detail=kept_text(root, output, _LONGEST_OUTPUT))
        run = cleaned_command(root, judged.ran) if is_test and judged.ran else ""
        started = min(max(entry.started, 0) or entry.at, entry.at)
        yield Kept(entry.id, event, run, _result(root, run, started, judged) if run else "")
        if commits_in(command) and "nothing to commit" not in output:
            remark = "amend" if "--amend" in command else ""
            for number, made in enumerate(re.findall(_COMMIT_LINE, output) or [""]):
                # Without a hash, the commit is known by the time in which the command ran.
                event = Event(entry.at, "committed", made, None, remark, str(started))
                yield Kept(f"{entry.id}:commit{number}", event)


def _result(root: str, command: str, started: float, judged: Judgement) -> str:
    """Encode how a run of tests came out, redacted."""
    exit_code = judged.report.exit_code(judged.status)
    report = cleaned_report(root, judged.report)
    places = report.places[: len(report.failing)]
    report = report._replace(places=tuple(cleaned(root, place) for place in places))
    failure_id = signature(command, exit_code, report) if exit_code else ""
    return json.dumps([started, root, exit_code, failure_id, report])
