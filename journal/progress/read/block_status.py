"""STAND-IN."""

from journal.progress.read.lists import holds_open_mark as holds_open_mark
from journal.progress.read.lists import role_of_mark as role_of_mark
from journal.progress.read.lists import status_field as status_field
