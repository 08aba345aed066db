"""Brings the digest up to date, by turning new parts of transcripts into short, redacted events."""

import json
import os
import re
import shlex
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from journal.checks.failures.signature import cleaned_report, signature
from journal.checks.judging import Judgement, is_a_check, judge_run
from journal.machine.captured import cleaned, cleaned_command
from journal.repo.sharing import program_of
from journal.repo.workspace import Workspace, is_within
from journal.sessions.model import Event
from journal.stores.agents import Finder
from journal.stores.digest import Digest, StoredEvent, Transcript
from journal.stores.model import Conversation
from journal.stores.store import Entry, Stamp, is_a_path
from journal.stores.summary import CommitFinder, summarise
from journal.text.plain import storable, strip_ansi
from journal.text.shell_commands import commits_in, may_run_tests, only_looks

_LONGEST_TEXT, _LONGEST_OUTPUT = 2000, 1200
_LONGEST_CLEANED = 6000
_LONGEST_COMMAND = 20_000
_COMMIT_LINE = r"(?m)^\[[^\]\n]{1,300} ([0-9a-f]{7,64})\] "
_TURN_NOTED_EVERY = 60
_CLOCKS_DIFFER_BY = 86400
_SAVE_EVERY = 0.25  # seconds, for which another command may have to wait


def _both_ends(text: str, most: int, joint: str) -> str:
    """Keep the start and the end of a long text, cut where `joint` stands."""
    if len(text) <= most:
        return text
    start, end = text[: most // 2].rpartition(joint)[0], text[-most // 2 :].partition(joint)[2]
    return f"{start}{joint}…{joint}{end}"


def _redacted(root: str, text: str, most: int = _LONGEST_TEXT) -> str:
    """Redact a text and shorten it. It is first cut between lines only, to split no secret."""
    if len(text) > _LONGEST_CLEANED:
        start = text[: _LONGEST_CLEANED // 2].rpartition(" ")[0]
        text = _both_ends(text, _LONGEST_CLEANED, "\n").removeprefix("\n…\n") or f"{start} …"
    valid = strip_ansi(text).encode(errors="replace").decode().replace("\0", "")
    return _both_ends(cleaned(root, valid).strip(), most, " ")


class _Digester:
    """Turns the entries of one transcript into events, in their order."""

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

    def digest(self, entries: list[Entry]) -> Iterator[StoredEvent]:
        """Turn entries into events. Of turns in one state, one a minute and the last are kept."""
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

    def _events(self, entry: Entry) -> Iterator[StoredEvent]:
        if entry.kind == "command":
            yield from self._command(entry)
        elif entry.kind == "edit":
            file = self._locate(entry.folder, entry.text)[1] if entry.text else ""
            if file and ".git" not in file.split("/"):
                yield StoredEvent(entry.id, Event(entry.at, "edit", storable(file)))
        elif self._transcript.is_subagent:
            # What it is asked and says is its parent's own business.
            if entry.kind == "turn":
                yield StoredEvent(entry.id, Event(entry.at, "activity"))
        elif entry.kind == "place":
            if (entry.text, entry.folder) != self._place:
                self._place = entry.text, entry.folder
                branch = storable(entry.text) if entry.text != "HEAD" else ""
                root = json.dumps(self._locate(entry.folder)[0])
                yield StoredEvent(entry.id, Event(entry.at, "place", branch, detail=root))
        else:
            is_reply = entry.kind == "said" or (entry.kind, entry.status) == ("turn", "waiting")
            has_words = entry.text and (self._workspace.config.keep_last_message or not is_reply)
            text = _redacted(self._root, entry.text) if has_words else ""
            status, detail = storable(entry.status[:40]), storable(entry.detail[:80])
            yield StoredEvent(entry.id, Event(entry.at, entry.kind, text, None, status, detail))

    def _command(self, entry: Entry) -> Iterator[StoredEvent]:
        """Yield the event of a command that did more than look, and those of its commits."""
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
            event = event._replace(detail=_redacted(root, output, _LONGEST_OUTPUT))
        run = cleaned_command(root, judged.ran) if is_test and judged.ran else ""
        started = min(max(entry.started, 0) or entry.at, entry.at)
        yield StoredEvent(entry.id, event, run, _result(root, run, started, judged) if run else "")
        if commits_in(command) and "nothing to commit" not in output:
            remark = "amend" if "--amend" in command else ""
            for number, made in enumerate(re.findall(_COMMIT_LINE, output) or [""]):
                # Without a hash, the commit is known by the time in which the command ran.
                event = Event(entry.at, "committed", made, None, remark, str(started))
                yield StoredEvent(f"{entry.id}:commit{number}", event)


def _result(root: str, command: str, started: float, judged: Judgement) -> str:
    """Encode how a run of tests came out, redacted."""
    exit_code = judged.report.exit_code(judged.status)
    report = cleaned_report(root, judged.report)
    places = report.places[: len(report.failing)]
    report = report._replace(places=tuple(cleaned(root, place) for place in places))
    failure_id = signature(command, exit_code, report) if exit_code else ""
    return json.dumps([started, root, exit_code, failure_id, report])


class Reading:
    """One pass over the transcripts that a `Finder` has found."""

    def __init__(self, finder: Finder, digest: Digest) -> None:
        self._finder = finder
        self._digest = digest
        self._root_of = cache(self._find_root)

    def _find_root(self, folder: str) -> str:
        """Find the worktree that holds a folder. A repository that lies within is another one."""
        if not os.path.isabs(folder) or not is_a_path(folder):
            return ""
        folder = os.path.realpath(folder)
        if not any(is_within(folder, root) for root in self._finder.roots):
            return ""
        while folder not in self._finder.roots:
            if os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD"):
                return ""
            folder = os.path.dirname(folder)
        return folder

    def update(self, patience: float, on_progress: Callable[[int, int], None] | None) -> None:
        """Read the newest transcripts first, for `patience` seconds. The next reading goes on.

        `on_progress` is told how many bytes are read, of how many.
        """
        digest, deadline = self._digest, time.monotonic() + patience
        before, settings = digest.settings(), self._finder.settings()
        if before.get("roots") != settings["roots"]:
            digest.forget_elsewhere()
        if before.get("replies") != settings["replies"]:
            digest.read_anew()
        digest.save_settings(settings)
        unread = list(self._unread())
        total, done = sum(max(stamp.size - t.position, 1) for t, stamp in unread), 0
        saved = time.monotonic()
        for count in (count for pair in unread for count in self._read(*pair)):
            done += count
            if time.monotonic() - saved > _SAVE_EVERY:
                digest.save()
                if on_progress:
                    on_progress(min(done, total), total)
                if (saved := time.monotonic()) > deadline:
                    break
        self._summarise(has_new_titles=before.get("titles") != settings["titles"])
        digest.save()

    def _unread(self) -> Iterator[tuple[Transcript, Stamp]]:
        """Yield our transcripts that have changed, the newest first. Forget those that are gone."""
        changed = []
        for transcript, stamp in self._finder.stamps(self._digest).items():
            if stamp and stamp.text != transcript.stamp:
                changed.append((transcript, stamp))
            elif not stamp and transcript.has_been_read:
                self._forget_words(transcript)
                self._digest.save_transcript(
                    transcript._replace(is_gone=True, stamp="", position=0)
                )
        for transcript, stamp in sorted(changed, key=lambda pair: -pair[1].changed):
            if own := self._identify(transcript, stamp):
                yield own, stamp

    def _forget_words(self, transcript: Transcript) -> None:
        self._digest.forget_words(transcript, cache(partial(program_of, self._finder.workspace)))

    def _identify(self, transcript: Transcript, stamp: Stamp) -> Transcript | None:
        """Find whose conversation a transcript holds. Give None if it is none of ours."""
        finder, agent, path = self._finder, transcript.agent, transcript.path
        if transcript.conversation:
            is_cut = 0 < stamp.size < transcript.position or (stamp.file and not stamp.size)
            if transcript.file != str(stamp.file) or is_cut:
                self._forget_words(transcript)
                transcript = transcript._replace(position=0)
            return transcript._replace(file=str(stamp.file), is_gone=False)
        with finder.guarded(agent, path):
            origin = finder.stores[agent].origin(path)
            if origin is None and path in finder.named:
                origin = finder.named[path][1]
            if origin is None:
                self._digest.save_transcript(transcript._replace(stamp=stamp.text))
            elif not self._root_of(origin.folder):
                self._digest.note_elsewhere(path)
            else:
                key, version = storable(f"{agent}:{origin.conversation}"), storable(origin.version)
                facts = (origin.folder, origin.is_subagent, version[:40], stamp.changed)
                return Transcript(path, agent, key, *facts, file=str(stamp.file))
        return None

    def _read(self, transcript: Transcript, stamp: Stamp) -> Iterator[int]:
        """Read a transcript into the digest, and yield the number of bytes of each batch."""
        finder, digest = self._finder, self._digest
        digester = _Digester(finder.workspace, finder.roots, transcript)
        with finder.guarded(transcript.agent, transcript.path):
            for batch in finder.stores[transcript.agent].read(transcript.path, transcript.position):
                digest.add(transcript, digester.digest(batch.entries))
                transcript = transcript._replace(position=batch.position)
                digest.save_transcript(transcript)
                yield batch.bytes_read
            digest.save_transcript(transcript._replace(stamp=stamp.text))

    def _add_titles(self, transcripts: Iterable[Transcript]) -> None:
        """Add the titles that an agent keeps apart from its transcripts."""
        finder = self._finder
        titles = cache(lambda agent: finder.stores[agent].titles())
        for transcript in (t for t in transcripts if t.conversation and not t.is_gone):
            if title := titles(transcript.agent).get(transcript.conversation.partition(":")[2]):
                entry = Entry(f"{transcript.conversation}:title", 0, "title", title)
                digester = _Digester(finder.workspace, finder.roots, transcript)
                self._digest.add(transcript, digester.digest([entry]))

    def _summarise(self, *, has_new_titles: bool) -> None:
        """Make the summary of each conversation whose events have changed."""
        digest, workspace = self._digest, self._finder.workspace
        transcripts, outdated = digest.transcripts().values(), digest.unsummarised()
        self._add_titles(t for t in transcripts if has_new_titles or t.conversation in outdated)
        outdated = digest.unsummarised()
        made = [stored.event for key in outdated for stored in digest.events(key, "committed")]
        commits = CommitFinder(workspace, made)
        for key in outdated:
            own = (transcript for transcript in transcripts if transcript.conversation == key)
            main = min(own, key=lambda t: (t.is_gone, t.is_subagent, -t.age))
            root, id = self._root_of(main.folder) or main.folder, key.partition(":")[2]
            blank = Conversation(main.agent, id, main.folder, root, is_gone=bool(main.is_gone))
            digest.save_summary(summarise(workspace, blank, digest.events(key), commits))
