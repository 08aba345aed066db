"""Notes."""

from journal.model.listing import Listing
from journal.model.note import Note
from journal.store.workspace import Workspace


def read_notes(workspace: Workspace) -> Listing[Note]:
    return Listing()
