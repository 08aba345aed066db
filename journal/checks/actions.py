"""Suggesting checks for this repository, and adding them to its config."""

from collections.abc import Sequence

from journal.checks.suggestions import SOURCES, suggest_checks
from journal.errors import JournalError
from journal.repo.config_edits import Settings, changing_config
from journal.repo.model import Check
from journal.repo.plan import Plan
from journal.repo.workspace import CONFIG, Workspace


def suggested_checks(workspace: Workspace) -> list[Check]:
    """Suggest checks from the project's build files, under the names that are still free."""
    texts = {}
    for file in filter(workspace.exists, SOURCES):
        try:
            texts[file] = workspace.read_text(file) or ""
        except JournalError:
            texts[file] = ""  # That a lock file exists is all that it has to say.
    known = {check.name for check in workspace.config.checks}
    return [check for check in suggest_checks(texts) if check.name not in known]


def plan_checks(workspace: Workspace, checks: Sequence[Check], *, private: bool = False) -> Plan:
    """Add checks to the config. One that has the name of another replaces its command."""

    def add(settings: Settings) -> None:
        if private:
            settings["private"] = True
        table = settings.setdefault("checks", {})
        for check in checks:
            if isinstance(table.get(check.name), dict):
                table[check.name]["command"] = check.command
            else:
                table[check.name] = check.command

    names = ", ".join(check.name for check in checks)
    replaced = tuple(
        f"{old.name} was: {old.command}"
        for old in workspace.config.checks
        if any(new.name == old.name and new.command != old.command for new in checks)
    )
    return Plan(f"Added checks: {names}", (changing_config(workspace, add),), replaced)


def plan_on_save(workspace: Workspace, name: str, *, is_on: bool) -> Plan:
    """Have the app run a check after every save, or stop that."""

    def switch(settings: Settings) -> None:
        checks = settings.get("checks", {})
        if name not in checks:
            raise JournalError(f"{CONFIG} no longer has a check named {name}.")
        if not isinstance(checks[name], dict):
            checks[name] = {"command": str(checks[name])}
        checks[name]["on_save"] = is_on

    label = f"{name} now runs {'after every save' if is_on else 'only when you ask'}"
    return Plan(label, (changing_config(workspace, switch),))
