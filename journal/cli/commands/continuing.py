"""A stand-in for names that have moved."""

from journal.cli.commands.history import continue_command as continue_command
