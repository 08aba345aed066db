"""STAND-IN."""

from journal.progress.given import keeping_unshared as keeping_unshared
