"""A plan as a diff, and the secrets that it would write."""

from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.text.diffs import text_diff
from journal.text.encoding import decode
from journal.text.lines import split_lines
from journal.text.plain import clip, one_line
from journal.text.redaction import redact


def change_diff(change: Change, encoding: str = "") -> list[str]:
    old, new = (decode(data or b"", encoding).text for data in (change.old, change.new))
    return [
        "--- " + ("/dev/null" if change.old is None else f"a/{change.file}"),
        "+++ " + ("/dev/null" if change.new is None else f"b/{change.file}"),
        *text_diff(old, new),
    ]


def plan_diff(plan: Plan, encoding: str = "") -> str:
    return "\n".join(line for change in plan.visible() for line in change_diff(change, encoding))


def secret_warning(workspace: Workspace, plan: Plan) -> str:
    """Warn of a new line that seems to hold a secret, without repeating the secret."""
    for change in plan.visible():
        old, new = (
            workspace.decode(data or b"", change.file).text for data in (change.old, change.new)
        )
        known = set(split_lines(old))
        for line in (line for line in split_lines(new) if line not in known):
            hidden = redact(line)
            # A line that only moved, or was ticked, tells nothing new.
            if hidden != line and any(
                word not in old for word in set(line.split()) - set(hidden.split())
            ):
                shown = clip(one_line(hidden), 100)
                return f"Warning: this looks like a secret, and the journal is shared: {shown}"
    return ""
