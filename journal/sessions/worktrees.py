"""A stand-in for names that have moved."""

from journal.sessions.open import other_open_folders as other_open_folders
