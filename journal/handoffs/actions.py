"""Writing, revising, taking up and resolving handoffs."""

from functools import partial
from typing import NamedTuple

from journal.checks.failures.actions import shared_failure
from journal.checks.failures.store import read_failures
from journal.checks.store import read_results
from journal.errors import FormatError, JournalError, UsageError
from journal.handoffs import edit
from journal.handoffs.memory_edits import plan_copy_update
from journal.handoffs.memory_folder import WithMemory
from journal.handoffs.model import Handoff, Reference, Revision
from journal.handoffs.read import first_words, linked_records, named_files, topic_of
from journal.handoffs.revisions import plan_baseline, plan_diff_file
from journal.handoffs.store import (
    files_gone,
    handoff_file,
    handoff_files,
    read_handoffs,
)
from journal.handoffs.templates import Known, prefilled, topic_name, weaknesses
from journal.progress.model import merged
from journal.progress.sources import read_sources
from journal.repo.edits import creating, editing_record
from journal.repo.plan import Change, Plan
from journal.repo.records import parse_record
from journal.repo.sharing import from_shared_files, is_shared, shared_paths
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON
from journal.sessions.model import Caller
from journal.text.front_matter import split
from journal.text.matching import matches, only, required
from journal.text.moments import now, stamp
from journal.text.plain import one_line, some
from journal.text.record import Fields, Record, set_body, set_fields
from journal.text.stated_status import IN_PROGRESS, RESOLVED
from journal.work.model import WorkState
from journal.work.store import callers_tasks

_MOST_PREFILLED = 5
_MOST_FILES = 40
_KEPT_BY_US = ("format", "revisions", "branch", "head", "files")


def find_handoff(workspace: Workspace, words: str) -> Handoff:
    """Find the one handoff whose topic the words name. One that cannot be read says why."""
    words = required(words, "topic")
    listing = read_handoffs(workspace)
    wanted = "-".join(words.lower().split()).removesuffix(".md").removeprefix("handoff-")
    for problem in listing.problems:
        if topic_of(problem.file) == wanted:
            raise JournalError(problem.message)
    named = matches(wanted, listing.records, lambda handoff: (handoff.topic,))
    return only(words, named, "handoff", lambda handoff: f"{handoff.topic}  {handoff.description}")


def what_is_known(workspace: Workspace, caller: Caller = THE_PERSON) -> Known:
    """Gather what a template is filled in from: only what may be shared, as the handoff is."""
    progress = merged(read_sources(workspace))
    failures = [failure for failure in read_failures(workspace).records if failure.is_open]
    work = callers_tasks(workspace, caller).active
    return Known(
        work if work and is_shared(workspace, work.file) else WorkState(""),
        workspace.git.head[:7],
        read_results(workspace, read_tree(workspace).fingerprint),
        [shared_failure(workspace, failure) for failure in failures[:_MOST_PREFILLED]],
        [item.text for item in from_shared_files(workspace, progress.blockers)[:_MOST_PREFILLED]],
        next((step.text for step in from_shared_files(workspace, progress.steps())), ""),
    )


def _parse_body(body: str) -> Record:
    """Parse a typed text. It may be a whole handoff file, whose description and links count."""
    try:
        record = parse_record("", body.encode(errors="replace").decode())
    except FormatError as error:
        raise error.located("The handoff's text", "Nothing was written.") from None
    if not record.body.strip():
        raise UsageError("The handoff's text is empty. Nothing was written.")
    return record


def _grounded(workspace: Workspace, handoff: Handoff) -> Handoff:
    """Note what a handoff rests on: the branch, the commit, and the shared files that it names."""
    named = dict.fromkeys(reference.target for reference in named_files(handoff))
    files = [file for file in named if workspace.is_inside(workspace.real_path(file))]
    return handoff._replace(
        branch=workspace.git.branch,
        head=workspace.git.head[:12],
        files=shared_paths(workspace, filter(workspace.exists, files))[:_MOST_FILES],
    )


def _warn_of_unstored(workspace: Workspace, typed: Record | None, change: Change) -> Plan:
    """Name what a typed text's front matter says and the written handoff does not."""
    text = workspace.decode(change.new or b"").text
    written = parse_record(change.file, text).fields.values
    given = typed.fields.values if typed else {}
    keys = [key for key in given if key not in _KEPT_BY_US and given[key] != written.get(key)]
    return Plan("", (), (f"Not stored, of the front matter: {', '.join(keys)}.",) if keys else ())


def plan_new_handoff(
    workspace: Workspace,
    topic: str,
    *,
    description: str = "",
    template: str = "minimal",
    body: str | None = None,
    reason: str = "",
    caller: Caller = THE_PERSON,
) -> Plan:
    """Write a handoff. Without a body, a template is filled in from what is known."""
    topic = topic_name(topic)
    for file in handoff_files(workspace):
        if topic_of(file) == topic:
            raise JournalError(
                f"{file} is on this topic already. Nothing was written.\n"
                f'To change it: journal handoff revise {topic} --reason "WHY" --body FILE\n'
                f"To take it up again, if it is resolved: journal handoff start {topic}"
            )
    if body is None:
        known = what_is_known(workspace, caller)
        record = Record("", Fields({"description": known.work.task}), prefilled(template, known))
    else:
        record = _parse_body(body)
    implied = record.fields.text("description") or (body and first_words(record))
    capture = Revision(stamp(now()), one_line(reason) or "captured")
    handoff = Handoff(
        topic,
        handoff_file(topic),
        required(one_line(description) or implied or topic, "description"),
        revisions=(capture,),
        body=record.body,
        links=record.fields.texts("links"),
    )
    change = creating(handoff.file, lambda: edit.write_handoff(_grounded(workspace, handoff)))
    plan = Plan(f"Wrote the handoff {handoff.file}", (change,), tuple(weaknesses(handoff.body)))
    plan = plan.plus(_warn_of_unstored(workspace, None if body is None else record, change))
    return plan.plus(plan_baseline(workspace, handoff, capture.at, handoff.body))


class Rewording(NamedTuple):
    """What a revision is given. None leaves that part as it is."""

    reason: str = ""
    body: str | None = None
    description: str | None = None


_NO_WORDS = Rewording()


def _plan_revising(
    workspace: Workspace, handoff: Handoff, words: Rewording, status: str = "", commit: str = ""
) -> Plan:
    """Plan a revision, and with `status` a change of that in the same edit."""
    reason = required(words.reason, "reason")
    typed = None if words.body is None else _parse_body(words.body)
    given = typed.fields if typed else Fields({})
    about = one_line(given.text("description")) or handoff.description
    if words.description is not None:
        about = required(words.description, "description")
    moment, revision, new_body = now(), Revision("", reason), ""

    def revise(text: str, record: Record) -> str:
        nonlocal revision, new_body
        revision = Revision(edit.revision_time(record, moment), reason)
        if typed and edit.is_own(record):
            text = set_body(text, typed.body)
        elif typed:
            text = set_body(text, edit.with_history(typed.body, record.body))
        new_body = split(text).body
        if about != handoff.description:
            text = set_fields(text, {"description": about})
        if given.texts("links") not in ((), handoff.links):
            text = set_fields(text, {"links": given.texts("links")})
        if edit.is_own(record):
            grounded = _grounded(workspace, handoff._replace(body=new_body))
            text = set_fields(text, edit.grounding_fields(grounded))
        text = edit.add_revision(text, record, revision)
        return edit.set_status(text, parse_record("", text), status, commit) if status else text

    # The kept change describes these very bytes, so the edit cannot be made anew on others.
    edited = editing_record(WithMemory(workspace), handoff.file, revise)._replace(redo=None)
    new = handoff._replace(body=new_body, description=about)
    written = split(workspace.decode(edited.new or b"").text).body
    return (
        Plan("", (edited,), tuple(weaknesses(new_body)))
        .plus(_warn_of_unstored(workspace, typed, edited))
        .plus(plan_diff_file(workspace, handoff, new, revision, moment))
        .plus(plan_copy_update(workspace, handoff, edited))
        .plus(plan_baseline(workspace, handoff, revision.at, written))
    )


def plan_revision(
    workspace: Workspace,
    topic: str,
    reason: str,
    *,
    body: str | None = None,
    description: str | None = None,
) -> Plan:
    """Revise a handoff. Without a body, it records what was edited in the file since last time."""
    reason = required(reason, "reason")
    handoff = find_handoff(workspace, topic)
    plan = Plan(f"Revised {handoff.topic}: {reason}")
    if handoff.is_resolved:
        advice = f"To take it up again: journal handoff start {handoff.topic}"
        plan = Plan(plan.label, (), (f"It is {handoff.standing}, so no brief offers it. {advice}",))
    return plan.plus(_plan_revising(workspace, handoff, Rewording(reason, body, description)))


def _plan_status(
    workspace: Workspace, handoff: Handoff, words: Rewording, status: str, commit: str = ""
) -> Plan:
    """Change a handoff's status. Words that come with that make it a revision."""
    if words != _NO_WORDS:
        words = words._replace(reason=words.reason or status.lower())
        return _plan_revising(workspace, handoff, words, status, commit)
    set_status = partial(edit.set_status, status=status, commit=commit)
    edited = editing_record(WithMemory(workspace), handoff.file, set_status)
    return Plan("", (edited,)).plus(plan_copy_update(workspace, handoff, edited))


def plan_handoff_start(workspace: Workspace, topic: str, words: Rewording = _NO_WORDS) -> Plan:
    """Mark a handoff as in progress. A resolved one keeps its resolution in its history."""
    handoff = find_handoff(workspace, topic)
    if handoff.is_resolved:
        reason = f"{words.reason or 'taken up again'}; it was {handoff.standing}"
        words = words._replace(reason=reason)
    plan = Plan(f"In progress: {handoff.topic}")
    if words == _NO_WORDS and (gone := files_gone(workspace, handoff)):
        remark = f"No brief offers it until it is revised, since its files are gone: {some(gone)}."
        plan = plan._replace(remarks=(remark,))
    return plan.plus(_plan_status(workspace, handoff, words, IN_PROGRESS))


def plan_resolution(
    workspace: Workspace, topic: str, commit: str = "", words: Rewording = _NO_WORDS
) -> Plan:
    """Mark a handoff as resolved by a commit, which by default is HEAD."""
    handoff = find_handoff(workspace, topic)
    if handoff.is_resolved:
        raise JournalError(
            f"The handoff {handoff.topic} is already {handoff.standing}. Nothing was written."
        )
    git = workspace.git
    if commit:
        git.require("Naming a commit")
    full_hash = git.resolve(commit) if commit else git.head
    if full_hash is None:
        raise JournalError(f'"{commit}" is not a commit in this repository. Nothing was written.')
    commit = full_hash[:7]
    label = f"Resolved {handoff.topic}" + (f" in {commit}" if commit else ", with no commit")
    return Plan(label).plus(_plan_status(workspace, handoff, words, RESOLVED, commit))


def references(handoff: Handoff) -> list[Reference]:
    return [*linked_records(handoff), *named_files(handoff)]


def open_weaknesses(handoff: Handoff) -> list[str]:
    """List what to mend in a handoff, for as long as it is offered."""
    return weaknesses(handoff.body) if handoff.actionable else []
