"""Brings the digest up to date: finds this repository's transcripts, and reads what is new."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial

from journal.errors import JournalError
from journal.machine.disk import digest as hash_of
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.sharing import program_of
from journal.repo.workspace import Workspace, is_within
from journal.stores.agents import STORES
from journal.stores.digest import Digest, Transcript
from journal.stores.model import Conversation
from journal.stores.store import Entry, Origin, Stamp, is_a_path
from journal.text.plain import storable

OnProgress = Callable[[int, int], None]  # how many bytes are read, of how many

_SAVE_EVERY = 0.25  # seconds, for which another command may have to wait


class Reading:
    """`named` are the transcripts that hooks have named, which may lie anywhere."""

    def __init__(self, workspace: Workspace, named: Mapping[str, tuple[str, Origin]]) -> None:
        self.workspace = workspace
        self.roots = [workspace.root, *other_worktrees(workspace.git)]
        self.stores = {agent: store() for agent, store in STORES.items()}
        self.problems: dict[str, list[str]] = defaultdict(list)  # by agent
        self._named = named
        self._root_of = cache(self._find_root)
        self.found = dict(self._find())

    @contextmanager
    def _guarded(self, agent: str, path: str) -> Iterator[None]:
        """One file that cannot be read loses no other. It is tried again the next time."""
        try:
            yield
        except (OSError, JournalError) as error:
            cause = getattr(error, "strerror", "") or str(error)
            self.problems[agent].append(f"{path} cannot be read: {cause.lower().rstrip('.')}.")

    def _find(self) -> Iterator[tuple[str, str]]:
        for agent, store in self.stores.items():
            with self._guarded(agent, store.path):
                yield from ((path, agent) for path in store.find(self.roots))
        yield from ((path, agent) for path, (agent, _) in self._named.items())

    def _find_root(self, folder: str) -> str:
        """Find the worktree that holds a folder. A repository that lies within is another one."""
        if not os.path.isabs(folder) or not is_a_path(folder):
            return ""
        folder = os.path.realpath(folder)
        if not any(is_within(folder, root) for root in self.roots):
            return ""
        while folder not in self.roots:
            if os.path.isfile(f"{folder}/.git") or os.path.exists(f"{folder}/.git/HEAD"):
                return ""
            folder = os.path.dirname(folder)
        return folder

    def stamps(self, digest: Digest) -> dict[Transcript, Stamp | None]:
        """Give the present stamp of each transcript that may be ours, or None if it is gone."""
        known, elsewhere = digest.transcripts(), digest.elsewhere()
        new = (p for p in self.found if p not in known and p not in elsewhere)
        stamps: dict[Transcript, Stamp | None] = {}
        for each in (*known.values(), *(Transcript(path, self.found[path]) for path in new)):
            if not each.is_gone or each.path in self.found:
                with self._guarded(each.agent, each.path):
                    stamps[each] = self.stores[each.agent].stamp(each.path)
        return stamps

    def update(self, digest: Digest, patience: float, on_progress: OnProgress | None) -> None:
        """Read the newest first, and go on where this stopped the next time."""
        deadline = time.monotonic() + patience
        if digest.has_changed("roots", hash_of(*sorted(self.roots))):
            digest.forget_elsewhere()
        if digest.has_changed("replies", str(self.workspace.config.keep_last_message)):
            digest.read_anew()
        stamps = self.stamps(digest)
        for gone in (each for each, stamp in stamps.items() if not stamp and not each.is_gone):
            if gone.conversation or gone.stamp:
                self._forget_words(digest, gone)
                digest.save_transcript(gone._replace(is_gone=True, stamp="", position=0))
        changed = [(t, stamp) for t, stamp in stamps.items() if stamp and stamp.text != t.stamp]
        changed.sort(key=lambda pair: -pair[1].changed)
        own = [(t, stamp) for each, stamp in changed if (t := self._identify(digest, each, stamp))]
        total, done = sum(max(stamp.size - t.position, 1) for t, stamp in own), 0
        saved = time.monotonic()
        for count in (n for each, stamp in own for n in self._read(digest, each, stamp)):
            done += count
            if time.monotonic() - saved > _SAVE_EVERY:
                digest.save()
                if on_progress:
                    on_progress(min(done, total), total)
                if (saved := time.monotonic()) > deadline:
                    break
        self._take_titles(digest)
        self._summarise(digest)
        digest.save()

    def _forget_words(self, digest: Digest, transcript: Transcript) -> None:
        digest.forget_words(transcript, cache(partial(program_of, self.workspace)))

    def _identify(self, digest: Digest, transcript: Transcript, stamp: Stamp) -> Transcript | None:
        """Find whose conversation a transcript holds. Give None if it is none of ours."""
        agent, path = transcript.agent, transcript.path
        if transcript.conversation:
            is_cut = 0 < stamp.size < transcript.position or (stamp.file and not stamp.size)
            if transcript.file != str(stamp.file) or is_cut:
                self._forget_words(digest, transcript)
                transcript = transcript._replace(position=0)
            return transcript._replace(file=str(stamp.file), is_gone=False)
        with self._guarded(agent, path):
            origin = self.stores[agent].origin(path)
            if origin is None and path in self._named:
                origin = self._named[path][1]
            if origin is None:
                digest.save_transcript(transcript._replace(stamp=stamp.text))
            elif not self._root_of(origin.folder):
                digest.note_elsewhere(path)
            else:
                key, version = storable(f"{agent}:{origin.conversation}"), storable(origin.version)
                facts = (origin.folder, origin.is_subagent, version[:40], stamp.changed)
                return Transcript(path, agent, key, *facts, file=str(stamp.file))
        return None

    def _read(self, digest: Digest, transcript: Transcript, stamp: Stamp) -> Iterator[int]:
        """Yield the number of bytes of each batch, once the digest has it."""
        from journal.stores.entries import Digester

        digester = Digester(self.workspace, self.roots, transcript)
        with self._guarded(transcript.agent, transcript.path):
            for batch in self.stores[transcript.agent].read(transcript.path, transcript.position):
                digest.add(transcript, digester.digest(batch.entries))
                transcript = transcript._replace(position=batch.position)
                digest.save_transcript(transcript)
                yield batch.bytes_read
            digest.save_transcript(transcript._replace(stamp=stamp.text))

    def _take_titles(self, digest: Digest) -> None:
        own = [t for t in digest.transcripts().values() if t.conversation and not t.is_gone]
        for agent in {transcript.agent for transcript in own}:
            titles = {f"{agent}:{id}": text for id, text in self.stores[agent].titles().items()}
            titled = {t: titles[t.conversation] for t in own if t.conversation in titles}
            listed = repr(sorted((each.path, text) for each, text in titled.items()))
            if titled and digest.has_changed(f"titles of {agent}", hash_of(listed)):
                self._add_titles(digest, titled)

    def _add_titles(self, digest: Digest, titled: Mapping[Transcript, str]) -> None:
        from journal.stores.entries import Digester

        for transcript, text in titled.items():
            entry = Entry(f"{transcript.conversation}:title", 0, "title", text)
            digest.add(transcript, Digester(self.workspace, self.roots, transcript).digest([entry]))

    def _blank(self, key: str, transcripts: Iterable[Transcript]) -> Conversation:
        main = min(transcripts, key=lambda each: (each.is_gone, each.is_subagent, -each.age))
        root = self._root_of(main.folder) or main.folder
        return Conversation(main.agent, key.partition(":")[2], main.folder, root)._replace(
            is_gone=bool(main.is_gone)
        )

    def _summarise(self, digest: Digest) -> None:
        if not (stale := digest.unsummarised()):
            return
        from journal.stores.summary import CommitFinder, summarise

        transcripts = defaultdict(list)
        for transcript in digest.transcripts().values():
            transcripts[transcript.conversation].append(transcript)
        made = [kept.event for key in stale for kept in digest.events(key, "committed")]
        finder = CommitFinder(self.workspace, made)
        for key in stale:
            blank = self._blank(key, transcripts[key])
            digest.save_summary(summarise(blank, digest.events(key), finder))
