"""What is decided or ruled out about a file."""

import re
from collections.abc import Iterable, Iterator

from journal.decisions.model import Decision
from journal.decisions.store import read_decision_files
from journal.handoffs.store import read_handoffs
from journal.progress.sources import read_sources
from journal.repo.git.files import listed_files
from journal.repo.workspace import Workspace
from journal.status.brief.facts import decision_words
from journal.status.model import Mention
from journal.text.moments import now
from journal.work.store import read_works


def file_names(text: str) -> list[str]:
    """List the words that could be a path: those with a slash or a dot, and such as Makefile."""
    words = (word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./@+-]+", text))
    return [word for word in words if re.search(r"\.[^\W\d]|\w/|^[A-Z]\w+file$", word)]


def _is_name_of(name: str, path: str) -> bool:
    """Tell whether a name is a whole path, its last parts, or a folder above it with its slash."""
    return f"/{path}".endswith(f"/{name}") or (name.endswith("/") and path.startswith(name))


def _of_decision(decision: Decision) -> Mention:
    said = (text for _, text in decision.said)
    parts = (decision.title, decision.choice, decision.why, *decision.constraints, *said)
    names = tuple(file_names(" ".join((*parts, *decision.rejected))))
    return Mention(
        "decision",
        decision_words(decision, now()) if names else "",
        decision.id,
        decision.file,
        decision.line,
        "" if decision.in_force else decision.status,
        names=names,
    )


def _ruled_out(workspace: Workspace) -> Iterator[Mention]:
    for work in read_works(workspace, finished=True).records:
        for text in reversed(work.ruled_out):
            yield Mention("dead end", text, work.id, work.file, at=work.updated)
    plans = [(source.file, source.progress) for source in read_sources(workspace)]
    plans += [(handoff.file, handoff.plan) for handoff in read_handoffs(workspace).records]
    for file, plan in dict(plans).items():
        for item in plan.dead_ends:
            yield Mention("dead end", item.text, file=item.file or file, line=item.line)


def read_warnings(workspace: Workspace) -> list[Mention]:
    """List what is decided or ruled out and names any file: first the decisions, newest first."""
    log = read_decision_files(workspace)[1]
    decisions = map(_of_decision, log.decisions if log.newest_first else log.decisions[::-1])
    ruled_out = (one._replace(names=tuple(file_names(one.text))) for one in _ruled_out(workspace))
    return [mention for mention in (*decisions, *ruled_out) if mention.names]


def worth_interrupting(workspace: Workspace) -> list[Mention]:
    """List the warnings in force. Folders are dropped, or one would come with each file in it."""
    return [
        mention._replace(names=tuple(name for name in mention.names if not name.endswith("/")))
        for mention in read_warnings(workspace)
        if not mention.standing
    ]


def that_name(workspace: Workspace, path: str, mentions: Iterable[Mention]) -> list[Mention]:
    """Pick the mentions of a file. A part of its path counts only if it fits no other file."""

    def is_meant(name: str) -> bool:
        if name == path or name.endswith("/"):
            return True
        files = workspace.once(_all_files)
        return not any(other != path and _is_name_of(name, other) for other in files)

    return [
        mention
        for mention in mentions
        if any(_is_name_of(name, path) and is_meant(name) for name in mention.names)
    ]


def _all_files(workspace: Workspace) -> list[str]:
    return list(listed_files(workspace.git, untracked=True))
