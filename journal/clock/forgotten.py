"""A stand-in for names that have moved."""

from journal.clock.clock_in import EXAMPLES as EXAMPLES
from journal.clock.clock_in import past_moment as past_moment
from journal.clock.clock_in import plan_clock_in_at as plan_clock_in_at
