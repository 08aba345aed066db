"""A stand-in for names that have moved."""

from journal.sessions.open import is_dead as is_dead
from journal.sessions.open import read_process as read_process
from journal.sessions.open import read_turn as read_turn
from journal.sessions.open import save_process as save_process
from journal.sessions.open import save_turn as save_turn
