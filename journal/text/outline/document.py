"""STAND-IN."""

from journal.text.outline.scan import Outline as Outline
from journal.text.outline.scan import read_outline as read_outline
