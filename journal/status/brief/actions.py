"""STAND-IN."""

from journal.status.brief.budget import brief_of as brief_of
