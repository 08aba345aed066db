"""Handoffs."""

from journal.model.handoff import Handoff
from journal.model.listing import Listing
from journal.store.workspace import Workspace


def read_handoffs(workspace: Workspace) -> Listing[Handoff]:
    return Listing()
