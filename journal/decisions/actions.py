"""Recording, superseding and withdrawing decisions."""

from collections.abc import Sequence
from contextlib import suppress

from journal.decisions.model import Decision
from journal.decisions.store import decision_log, newest_record, read_decision_files
from journal.errors import JournalError
from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.sessions.actions import saving_session
from journal.sessions.caller import own_session_if_clear
from journal.sessions.model import Caller
from journal.text.matching import matches, only, required
from journal.text.moments import now
from journal.text.plain import nfc, some, storable


def find_decision(workspace: Workspace, words: str) -> Decision:
    """Find the one decision that an id or a part of a title names."""
    decisions = read_decision_files(workspace)[1].decisions
    named = matches(words, decisions, lambda decision: (decision.id, decision.title))
    return only(words, named, "decision", lambda decision: f"{decision.id}  {decision.title}")


def _tidied(decision: Decision) -> Decision:
    """Put each typed text on one line, and date the decision today if it has no date."""

    def tidy(typed: str) -> str:
        return nfc(storable(typed))

    return decision._replace(
        title=tidy(required(decision.title, "title")),
        date=decision.date or now().date().isoformat(),
        why=tidy(decision.why),
        rejected=tuple(filter(None, map(tidy, decision.rejected))),
        constraints=tuple(filter(None, map(tidy, decision.constraints))),
    )


def _write(
    workspace: Workspace, new: Sequence[Decision], old: Decision | None
) -> tuple[list[Change], list[Decision]]:
    # Most clock-outs record no decision, and are spared the import of the reader.
    from journal.decisions.writes import write_decisions

    return write_decisions(workspace, new, old)


def changing_decisions(
    workspace: Workspace, new: Sequence[Decision], old: Decision | None = None
) -> Plan:
    """Add decisions. The last of them supersedes `old`; with none, `old` is withdrawn."""
    new, remarks = list(map(_tidied, new)), []
    known = read_decision_files(workspace)[1].decisions
    if old:
        old = next((decision for decision in known if decision.is_same(old)), old)
        old.refuse_second_successor()
    if old and new:
        new[-1] = new[-1]._replace(supersedes=old.name)
    if old and old.form == "section" and not workspace.config.private:
        advice = f'"{old.title}" is a part of {old.file}:{old.line}. Mark it there, in an editor.'
        if not new:
            raise JournalError(advice)
        old, remarks = None, [advice]
    changes, added = _write(workspace, new, old)
    if new and known and changes[0].old is None and not newest_record(workspace):
        kept_in = some(list(dict.fromkeys(decision.home for decision in reversed(known))))
        remarks.insert(0, f"Created {changes[0].file}. Earlier decisions stay in {kept_in}.")
    if len(new) == 1:
        place = "" if changes[0].file == decision_log(workspace) else f", in {changes[0].file}"
        remarks.insert(0, f"Its id is {added[-1].id}{place}.")
    return Plan("", tuple(changes), tuple(remarks))


def plan_decision(
    workspace: Workspace, caller: Caller, decision: Decision, supersedes: Decision | None = None
) -> Plan:
    """Add a decision to the owner's log or records, and to the caller's session."""
    title = required(decision.title, "title")
    plan = Plan(f"Decided: {title}").plus(changing_decisions(workspace, [decision], supersedes))
    if live := own_session_if_clear(workspace, caller):
        session = live.session._replace(decisions=(*live.session.decisions, title))
        plan = plan.plus(Plan("", (saving_session(workspace, session),)))
    remarks = (f"It supersedes: {supersedes.title}",) if supersedes else ()
    return plan.plus(Plan("", (), remarks))


def plan_withdrawal(workspace: Workspace, decision: Decision) -> Plan:
    return Plan(f"Withdrew: {decision.title}").plus(changing_decisions(workspace, [], decision))


def coming_id(workspace: Workspace) -> str:
    """Find the id that the owner's series would give the next decision; "" if there is none."""
    with suppress(JournalError):
        (added,) = _write(workspace, [_tidied(Decision("Next"))], None)[1]
        return added.id if added.name == added.id else ""
    return ""
