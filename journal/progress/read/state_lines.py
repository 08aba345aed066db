"""STAND-IN."""

from journal.progress.read.vocabulary import check_issue_name as check_issue_name
from journal.progress.read.vocabulary import check_kind as check_kind
from journal.progress.read.vocabulary import check_line_kind as check_line_kind
from journal.progress.read.vocabulary import is_commit_line as is_commit_line
from journal.progress.read.vocabulary import stated_commit as stated_commit
