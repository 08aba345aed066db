"""A stand-in for names that have moved."""

from journal.history.statistics import monday_of as monday_of
from journal.history.statistics import read_week as read_week
