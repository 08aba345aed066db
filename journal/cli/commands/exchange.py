"""A stand-in for names that have moved."""

from journal.cli.commands.history import export_command as export_command
from journal.cli.commands.history import import_command as import_command
