"""Approvals, the latest result of each check, and how far that can be trusted now."""

from collections.abc import Sequence
from typing import Any

from journal.evidence import FEWER_VARIABLES, RAN_OUTSIDE, CheckState, Evidence
from journal.machine import user_state
from journal.machine.captured import cleaned
from journal.machine.disk import digest
from journal.machine.process import bounded
from journal.repo import local_state
from journal.repo.model import Check
from journal.repo.plan import LOCAL
from journal.repo.seals import SEALED, seal
from journal.repo.workspace import Workspace
from journal.text.plain import strip_ansi


def _name(check: Check, extension: str = "json") -> str:
    return f"checks/{digest(check.name, check.command)}.{extension}"


def approval_of(workspace: Workspace, check: Check) -> str:
    """Give the secret that seals a check's results, or "" if it is not approved."""
    return user_state.approval(workspace.clone, "command", check.command)


def save_result(workspace: Workspace, check: Check, state: CheckState, output: str) -> None:
    """Keep a run's output, and its result with a seal that no other clone can make."""
    kept = f"{state.at}\n{cleaned(workspace.root, strip_ansi(bounded(output)))}"
    local_state.save(workspace, _name(check, "log"), kept.encode(errors="replace"))
    stored = {key: getattr(state, key) for key in SEALED} | {"failing": list(state.failing)}
    stored["seal"] = seal(approval_of(workspace, check), stored)
    local_state.save(workspace, _name(check), stored | {"places": state.places})


def read_run_output(workspace: Workspace, state: CheckState) -> str:
    """Read what the run that gave this result printed, or "" if that was not kept."""
    kept = workspace.read_bytes(f"{LOCAL}/{_name(Check(state.name, state.command), 'log')}") or b""
    at, _, output = kept.decode(errors="replace").partition("\n")
    return output if state.at and at == state.at else ""


def read_result(workspace: Workspace, check: Check, fingerprint: str) -> CheckState:
    """Read a check's latest result. `fingerprint` is the tree's now, and empty without git."""
    secret = approval_of(workspace, check)
    state = CheckState(check.name, check.command, approved=bool(secret))
    stored = local_state.load_or_empty(workspace, _name(check))
    if stored.get("result") not in ("passed", "failed"):
        return state
    if not secret or stored.get("seal") != seal(secret, stored):
        return state._replace(result=stored["result"], evidence=Evidence.CLAIMED)
    if not fingerprint:
        evidence = Evidence.OBSERVED
    else:
        evidence = Evidence.VERIFIED if stored["tree"] == fingerprint else Evidence.STALE
    is_unproven = any(mark in stored["remark"] for mark in (RAN_OUTSIDE, FEWER_VARIABLES))
    if is_unproven and evidence is Evidence.VERIFIED:
        evidence = Evidence.OBSERVED
    values: dict[str, Any] = {key: stored[key] for key in SEALED}
    places = stored.get("places")
    values["places"] = tuple(map(str, places)) if isinstance(places, list) else ()
    state = state._replace(**values)._replace(evidence=evidence, failing=tuple(stored["failing"]))
    return state.judged()


def read_results(workspace: Workspace, fingerprint: str) -> tuple[CheckState, ...]:
    return tuple(read_result(workspace, check, fingerprint) for check in workspace.config.checks)


def is_approved(workspace: Workspace, check: Check) -> bool:
    return bool(approval_of(workspace, check))


def approve_checks(workspace: Workspace, checks: Sequence[Check]) -> None:
    for check in checks:
        user_state.approve(workspace.clone, "command", check.command)
