"""The edits of a log as functions of its text."""

from journal.decisions.edit.adding import add_to_log
from journal.decisions.edit.marking import mark_ended
from journal.decisions.read.document import read_log
from journal.text.lines import apply_changes


def insert_decision(text, *decisions):
    return apply_changes(text, [add_to_log(read_log(text, {}), decisions)[0]])


def supersede_decision(text, old, successor):
    name = successor.name if successor else ""
    return apply_changes(text, [mark_ended(read_log(text, {}), old, name)])
