"""How any file is read."""

import os

from journal.decisions.model import DecisionLog
from journal.decisions.read.document import read_decision_record, read_decisions
from journal.errors import FormatError, JournalError
from journal.machine.disk import read_file
from journal.progress.model import Progress
from journal.progress.read.digest import read_progress
from journal.repo.workspace import Workspace
from journal.text.plain import fold

_HINTS = {
    "decisions": ("decis", "adr", "결정", "决策", "決定"),
    "handoff": ("handoff", "hand-off", "handover", "인수인계", "交接", "引き継ぎ"),
    "progress": ("progres", "activecontext", "진행", "进度", "進捗"),
}


def guess_kind(path: str, text: str) -> str:
    """Guess what a file holds from its name, then its folder's, then its first line."""
    folder, name = os.path.split(os.path.abspath(path))
    title = text.lstrip()[:80].partition("\n")[0]
    for clue in map(fold, (name, os.path.basename(folder), title)):
        for kind, hints in _HINTS.items():
            if any(hint in clue for hint in hints):
                return kind
    return "progress"


def explain(workspace: Workspace, path: str, kind: str = "") -> tuple[str, Progress | DecisionLog]:
    """Read a file as this kind, or a guessed one. The user named it, so it may be anywhere."""
    data = read_file(path, path)
    if data is None:
        raise JournalError(f"{path} does not exist.")
    headings = workspace.config.headings
    try:
        text = workspace.decode(data).text
        kind = kind or guess_kind(path, text)
        if kind == "decisions":
            log = _read_decisions(workspace, path, text)
            decisions = tuple(decision._replace(file=path) for decision in log.decisions)
            return kind, log._replace(decisions=decisions)
        return kind, read_progress(
            text, headings=headings, kind="handoff" if kind == "handoff" else "progress"
        )
    except FormatError as error:
        raise error.located(path) from None


def _read_decisions(workspace: Workspace, path: str, text: str) -> DecisionLog:
    headings = workspace.config.headings
    is_record = os.path.basename(path).lower().removeprefix("adr").lstrip("-_")[:3].isdecimal()
    if is_record and (decision := read_decision_record(text, headings=headings)):
        return DecisionLog((decision,), shape="one decision")
    return read_decisions(text, headings=headings)
