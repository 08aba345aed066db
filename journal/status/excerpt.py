"""A stand-in for names that have moved."""

from journal.status.last_words import excerpt as excerpt
