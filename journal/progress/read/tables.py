"""STAND-IN."""

from journal.progress.read.lists import cell as cell
from journal.progress.read.lists import read_columns as read_columns
