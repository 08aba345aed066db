"""The agents whose stores are read, and the search for this repository's transcripts in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from journal.errors import JournalError
from journal.machine.disk import digest as hash_of
from journal.machine.stamps import file_stamp
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.workspace import Workspace
from journal.stores.claude import ClaudeStore
from journal.stores.codex import CodexStore
from journal.stores.digest import Digest, Transcript
from journal.stores.gemini import GeminiStore
from journal.stores.opencode import OpenCodeStore
from journal.stores.store import Origin, Stamp, Store

STORES: dict[str, type[Store]] = {
    store.agent: store for store in (ClaudeStore, CodexStore, GeminiStore, OpenCodeStore)
}


class Finder:
    """Finds the transcripts that may be of a repository, without opening any.

    `named` are those that hooks have named, which may lie anywhere, each with its agent.
    """

    def __init__(self, workspace: Workspace, named: Mapping[str, tuple[str, Origin]]) -> None:
        self.workspace = workspace
        self.named = named
        self.roots = [workspace.root, *other_worktrees(workspace.git)]
        self.stores = {agent: store() for agent, store in STORES.items()}
        self.problems: dict[str, list[str]] = defaultdict(list)  # by agent
        self.agents: dict[str, str] = {}  # of each transcript that was found, by its path
        for agent, store in self.stores.items():
            with self.guarded(agent, store.path):
                self.agents.update((path, agent) for path in store.find(self.roots))
        self.agents.update((path, agent) for path, (agent, _) in named.items())

    @contextmanager
    def guarded(self, agent: str, path: str) -> Iterator[None]:
        """Note a file that cannot be read, and go on. It is tried again the next time."""
        try:
            yield
        except (OSError, JournalError) as error:
            cause = getattr(error, "strerror", "") or str(error)
            self.problems[agent].append(f"{path} cannot be read: {cause.lower().rstrip('.')}.")

    def stamps(self, digest: Digest) -> dict[Transcript, Stamp | None]:
        """Give the present stamp of each transcript that may be ours, or None if it is gone."""
        known, elsewhere = digest.transcripts(), digest.elsewhere()
        new = (path for path in self.agents if path not in known and path not in elsewhere)
        stamps: dict[Transcript, Stamp | None] = {}
        for transcript in (*known.values(), *(Transcript(p, self.agents[p]) for p in new)):
            if not transcript.is_gone or transcript.path in self.agents:
                with self.guarded(transcript.agent, transcript.path):
                    stamps[transcript] = self.stores[transcript.agent].stamp(transcript.path)
        return stamps

    def settings(self) -> dict[str, str]:
        """Give all else that a reading depends on."""
        titled = (store for store in self.stores.values() if store.titles_file)
        return {
            "roots": hash_of(*sorted(self.roots)),
            "replies": str(self.workspace.config.keep_last_message),
            "titles": " ".join(file_stamp(store.beside(store.titles_file)) for store in titled),
        }

    def has_news(self, digest: Digest) -> bool:
        """Tell whether the digest is behind the stores."""
        if digest.settings() != self.settings() or digest.unsummarised():
            return True
        return any(
            stamp.text != known.stamp if stamp else known.has_been_read
            for known, stamp in self.stamps(digest).items()
        )
