"""The edits of a log as functions of its text."""

from journal.decisions.edit.adding import adding
from journal.decisions.edit.marking import marking
from journal.decisions.read.document import read_log
from journal.text.lines import apply_changes


def insert_decision(text, *decisions):
    return apply_changes(text, [adding(read_log(text, {}), decisions)[0]])


def supersede_decision(text, old, successor):
    name = successor.name if successor else ""
    return apply_changes(text, [marking(read_log(text, {}), old, name)])
