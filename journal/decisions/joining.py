"""Makes one list of the decisions that several files hold."""

import re
from collections.abc import Iterator, Sequence

from journal.decisions.model import Decision
from journal.repo.plan import JOURNAL

_SHORTEST_REPEAT = 12
_LINK = r"\[([^\]]*)\]\(([^()\s#]*)[^()]*\)"
_ID = r"(?i)\b(?:[a-z]{1,8}[- ]?)?\d[\d.]*\b"
_STAGES = {"unknown": 0, "proposed": 0, "accepted": 1}  # any other status ends a decision

TwinKey = tuple[str, str | None]


def twin_key(decision: Decision) -> TwinKey:
    """Give what a private entry shares with the team's decision that it stands for."""
    return decision.title.casefold(), decision.date


def without_repeats(decisions: Sequence[Decision], shared_log: str) -> list[Decision]:
    """Show each decision once. A private entry for one of the team's only lends it its status."""
    private: list[Decision] = []
    team: list[Decision] = []
    for decision in decisions:
        is_private = decision.form == "log" and decision.file.startswith(f"{JOURNAL}/")
        (private if is_private and decision.file != shared_log else team).append(decision)
    shown = _drop_summaries(team)
    own_from = len(shown)
    twins = _index_twins(shown, team) if private else {}
    paired: set[tuple[str, int]] = set()
    for entry in private:
        known = twins.setdefault(twin_key(entry), [])
        at = next((at for at in known if (entry.file, at) not in paired), len(shown))
        paired.add((entry.file, at))
        if at == len(shown):
            known.append(at)
            shown.append(entry)
        elif _STAGES.get(entry.status, 2) > _STAGES.get(shown[at].status, 2):
            shown[at] = shown[at]._replace(status=entry.status, successor=entry.successor)
    return shown[:own_from] + sorted(shown[own_from:], key=lambda entry: entry.day or "")


def _index_twins(shown: Sequence[Decision], team: Sequence[Decision]) -> dict[TwinKey, list[int]]:
    """Map each key that a private entry may have to the indexes of the decisions it stands for."""
    twins: dict[TwinKey, list[int]] = {}
    for at, decision in enumerate(shown):
        twins.setdefault(twin_key(decision), []).append(at)
    # An old copy of an index repeats the records, as the index itself does.
    by_title = {decision.title.casefold(): at for at, decision in enumerate(shown)}
    for title, date in map(twin_key, team):
        if title in by_title:
            twins.setdefault((title, date), [by_title[title]])
    # An earlier release named a table's row by its choice alone, without the subject before it.
    for at, (title, date) in enumerate(map(twin_key, shown)):
        twins.setdefault((title.partition(": ")[2], date), [at])
    return twins


def _drop_summaries(decisions: Sequence[Decision]) -> list[Decision]:
    """Drop what repeats a title from a fuller file, as an index of records or a plan does."""
    order = {"record": 0, "log": 1, "section": 2}
    homes: dict[str, str] = {}
    repeats = set()
    # A successor may take over the title of the decision that it replaces.
    replaced = {(decision.supersedes, decision.title) for decision in decisions}
    for decision in sorted(decisions, key=lambda d: (order[d.form], len(d.title))):
        title, home = decision.title.casefold(), decision.home
        gist = title.partition(": ")[2] if decision.form == "section" else ""
        names = (title, gist) if len(gist) >= _SHORTEST_REPEAT else (title,)
        if any(homes.get(name, home) != home for name in names):
            repeats.add(decision)
        if not (decision.status == "superseded" and (decision.name, decision.title) in replaced):
            homes.setdefault(title, home)
    return [decision for decision in decisions if decision not in repeats]


def with_successors(decisions: Sequence[Decision]) -> list[Decision]:
    """End each decision that another says it supersedes, though its own status was left as is."""
    ended: dict[Decision, Decision] = {}
    by_name: dict[tuple[str, str], list[Decision]] = {}
    successors = [d for d in decisions if d.supersedes and d.status in ("accepted", "superseded")]
    for old in decisions if successors else ():
        for name in {_comparable_name(old.name), old.file.rpartition("/")[2]}:
            by_name.setdefault((old.home, name), []).append(old)
    for new in successors:
        for name in _names_in(new.supersedes):
            named = [old for old in by_name.get((new.home, name), ()) if old != new]
            if len(named) == 1 and named[0].in_force:
                successor = f"Superseded by {new.name}"
                ended[named[0]] = named[0]._replace(status="superseded", successor=successor)
    return [ended.get(old, old) for old in decisions] if ended else list(decisions)


def _comparable_name(name: str) -> str:
    """Give the form in which `ADR-007` and `7` are the same."""
    return re.sub(r"(?i)^(?:adr|decision)?[- ]?0*", "", name).casefold()


def _names_in(supersedes: str) -> list[str]:
    """List the files and ids that it names. With any other word, it may mean only a part."""
    if supersedes.startswith("“"):
        return [_comparable_name(supersedes)]
    files = [target.rpartition("/")[2] for _, target in re.findall(_LINK, supersedes)]
    rest = re.sub(_LINK, lambda link: "" if link[2] else link[1], supersedes).replace(" and ", ",")
    is_whole = not re.search(r"\w", re.sub(_ID, "", rest))
    return [*files, *map(_comparable_name, re.findall(_ID, rest))] if is_whole else []


def rival_successors(decisions: Sequence[Decision]) -> Iterator[str]:
    """Warn of a decision that two in force supersede, as after a merge of two branches."""
    successors: dict[str, list[Decision]] = {}
    for new in decisions:
        if new.supersedes and new.in_force:
            successors.setdefault(new.supersedes, []).append(new)
    for old in decisions if successors else ():
        rivals = successors.get(old.name, [])
        named = {new.name for new in rivals if new.name in old.successor}
        if len(rivals) > max(len(named), 1):
            titles = " and ".join(f'"{new.title}"' for new in rivals)
            yield (
                f"{old.file}: {old.name} is superseded by {titles}, which are all in force. "
                "Withdraw the one that does not hold, or name each in its status."
            )
