"""Every edit of a progress file: text in, text out, and no other line changed."""

from journal.formats.progress.archive import archive_old
from journal.formats.progress.entries import open_entry, retitle_entry
from journal.formats.progress.items import (
    add_item,
    move_item,
    remove_item,
    reopen_item,
    reword_item,
    tick_item,
)
from journal.formats.progress.state import (
    check_issue_name,
    check_kind,
    check_line_kind,
    is_commit_line,
    set_check_issue,
    update_state,
)

__all__ = [
    "NEW_PROGRESS",
    "add_item",
    "archive_old",
    "check_issue_name",
    "check_kind",
    "check_line_kind",
    "is_commit_line",
    "move_item",
    "open_entry",
    "remove_item",
    "reopen_item",
    "retitle_entry",
    "reword_item",
    "set_check_issue",
    "tick_item",
    "update_state",
]

NEW_PROGRESS = """\
# Progress

## Current State

## Completed

## In Progress

## Known Issues

## Next Steps
"""
