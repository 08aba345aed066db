"""Sessions as text to search. Records are read raw, and none of them is parsed."""

from collections.abc import Iterable, Iterator

from journal.errors import JournalError
from journal.history.ranking import Document, document
from journal.repo.workspace import Workspace
from journal.sessions.finished import session_file
from journal.sessions.model import Session
from journal.sessions.unshared import words_of_details
from journal.stores.conversations import open_stores
from journal.stores.sessions import Told


def text_to_search(workspace: Workspace, file: str) -> str:
    """A file that cannot be read is passed over here. `journal doctor` names it."""
    try:
        return workspace.read_text(file, "encodings of sessions") or ""
    except JournalError:
        return ""


def session_documents(workspace: Workspace, ids: Iterable[str]) -> Iterator[Document]:
    for id in ids:
        file = session_file(id)
        text = text_to_search(workspace, file) + words_of_details(workspace, file)
        yield document("session", id, file, text)


def inferred_document(session: Session) -> Document:
    text = "\n".join((session.summary, *session.done, *session.files, *session.commits))
    return document("session", session.id, "", f"{text}\n{session.actor}", session.summary)


def told_documents(workspace: Workspace, rows: Iterable[Told]) -> Iterator[Document]:
    """Give each conversation with the words of its records."""
    stores = open_stores(workspace)
    words = stores.ask(lambda digest: dict(digest.words())) if stores else {}
    for session, conversation, records, *_ in rows:
        recorded = (each.text for each in session_documents(workspace, (r.id for r in records)))
        facts = (*session.files, *(f"{c.short} {c.subject}" for c in conversation.commits))
        parts = (session.summary, words.get(conversation.key, ""), *facts, *recorded, session.actor)
        yield document("session", session.id, "", "\n".join(parts), session.summary)
