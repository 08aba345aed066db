"""STAND-IN."""

from journal.status.drift.claims import outranked_state as outranked_state
