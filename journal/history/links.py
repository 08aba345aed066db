"""A stand-in for names that have moved."""

from journal.history.show import commit_detail as commit_detail
from journal.history.show import hit_link as hit_link
from journal.history.show import hit_text as hit_text
from journal.history.show import read_named_file as read_named_file
