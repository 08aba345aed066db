"""A stand-in for names that have moved."""

from journal.history.statistics import draw as draw
