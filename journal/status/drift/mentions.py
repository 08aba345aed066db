"""Reads what one line of the journal names and claims."""

import re

from journal.progress.read.state_lines import check_line_kind, is_commit_line
from journal.status.drift.model import PART, Mentions, Statement
from journal.status.drift.needed_files import certain_paths, needed_paths
from journal.status.drift.result_claims import test_claim
from journal.text.outline.syntax import split_label
from journal.text.references import named_commits

_STAMP = r"\W{0,3}\d{4}-\d\d-\d\d[ T]\d\d:\d\d"  # A line of a log tells of its own moment.
_PULL_REQUEST = r"(?i)\b(?:PR|MR|pull request) ?[#!]?\d"
_OTHER_RUN = r"\b(?:manual\w*|by hand|staging|production)\b"
_OTHER_SUITE = (
    r"\b(?:e2e|end.to.end|integration|smoke|acceptance|browser|ui|load|front.?end|back.?end)\b"
)
_GENERAL_LABEL = (
    r"(?:\W|all|the|current|latest|last|overall|now|status|state|summary|results?|run|checks?|ci"
    r"|health|verified|tests?|suite|estado|상태|현재|状态|状態|当前)*"
)


def _kind_of_claim(statement: Statement) -> str | None:
    """None for a line about the tests in general that no label says so of."""
    text = statement.text
    sentences = re.split(r"[.;!]\s", text.lower())
    sentence = next(filter(test_claim, sentences), text.lower())
    if re.search(_OTHER_RUN, sentence):
        return PART
    if kind := check_line_kind(text):
        return kind
    label = split_label(text)[0].lower()
    # Outside the state, the words before a colon are as often prose.
    is_label = statement.role == "state" or "test" in label
    is_part = is_label and not re.fullmatch(_GENERAL_LABEL, label[:60])
    return PART if is_part or re.search(_OTHER_SUITE, sentence) else None


def mentions(statement: Statement) -> Mentions:
    statement = statement._replace(text=re.sub(r"~~.*?~~", "", statement.text))
    text, role = statement.text, statement.role
    if role == "work file":
        return Mentions([text], [], None, None)
    if role == "state" and is_commit_line(text):
        # The rest is that commit's subject, which speaks of its own day.
        return Mentions([], named_commits(text)[:1], None, "commit")
    claim = test_claim(text) if role in ("state", "work", "summary", "done", "note") else None
    is_plan = role in ("next", "doing", "handoff", "constraint")
    is_history = role in ("summary", "note") or (not is_plan and re.match(_STAMP, text))
    paths = [] if is_history else needed_paths(text, is_plan=is_plan)
    # A squash leaves the commits of a pull request on no branch, and nothing is wrong with that.
    names_commits = role not in ("done", "summary", "note", "constraint")
    commits = named_commits(text) if names_commits and not re.search(_PULL_REQUEST, text) else []
    may_be_certain = paths and role in ("state", "blockers", "next", "doing")
    return Mentions(
        paths,
        commits,
        claim and list(claim),
        _kind_of_claim(statement) if claim else None,
        certain_paths(text, is_step=is_plan) if may_be_certain else (),
    )
