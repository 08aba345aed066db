"""Makes one list of the decisions that several files hold."""

import re
from collections.abc import Iterator, Sequence

from journal.decisions.homes import home_of
from journal.decisions.model import Decision
from journal.repo.plan import JOURNAL

_SHORTEST_REPEAT = 12
_LINK = r"\[([^\]]*)\]\(([^()\s#]*)[^()]*\)"
_ID = r"(?i)\b(?:[a-z]{1,8}[- ]?)?\d[\d.]*\b"
_PROGRESS = {"unknown": 0, "proposed": 0, "accepted": 1}  # any other status ends a decision


def twin_key(decision: Decision) -> tuple[str, str | None]:
    """Give what a private entry shares with the team's decision that it stands for."""
    return decision.title.casefold(), decision.date


def each_once(decisions: Sequence[Decision], shared_log: str) -> list[Decision]:
    """Drop repeats. A private entry for a team's decision only lends it a later status."""
    private: list[Decision] = []
    team: list[Decision] = []
    for each in decisions:
        is_private = each.form == "log" and each.file.startswith(f"{JOURNAL}/")
        (private if is_private and each.file != shared_log else team).append(each)
    joined = _without_repeats(team)
    own_from = len(joined)
    twins: dict[object, list[int]] = {}
    for at, each in enumerate(joined):
        twins.setdefault(twin_key(each), []).append(at)
    # An old copy of an index repeats the records, as the index itself does.
    by_title = {each.title.casefold(): at for at, each in enumerate(joined)}
    for each in team if private else ():
        if each.title.casefold() in by_title:
            twins.setdefault(twin_key(each), [by_title[each.title.casefold()]])
    # An earlier release named a table's row by its choice alone, without the subject before it.
    for at, each in enumerate(joined if private else ()):
        twins.setdefault((each.title.casefold().partition(": ")[2], each.date), [at])
    paired: set[tuple[str, int]] = set()
    for each in private:
        known = twins.setdefault(twin_key(each), [])
        at = next((at for at in known if (each.file, at) not in paired), len(joined))
        paired.add((each.file, at))
        if at == len(joined):
            known.append(at)
            joined.append(each)
        elif _PROGRESS.get(each.status, 2) > _PROGRESS.get(joined[at].status, 2):
            joined[at] = joined[at]._replace(status=each.status, successor=each.successor)
    return joined[:own_from] + sorted(joined[own_from:], key=lambda each: each.day or "")


def _without_repeats(decisions: Sequence[Decision]) -> list[Decision]:
    """A log may be an index of records, and a plan may sum up its design."""
    order = {"record": 0, "log": 1, "section": 2}
    homes: dict[str, str] = {}
    repeats = set()
    # A successor may take over the title of the decision that it replaces.
    named = {(each.name, each.title) for each in decisions}
    replaced = {each.supersedes for each in decisions if (each.supersedes, each.title) in named}
    for each in sorted(decisions, key=lambda each: (order[each.form], len(each.title))):
        title, home = each.title.casefold(), home_of(each)
        gist = title.partition(": ")[2] if each.form == "section" else ""
        names = (title, gist) if len(gist) >= _SHORTEST_REPEAT else (title,)
        if any(homes.get(name, home) != home for name in names):
            repeats.add(each)
        if not (each.status == "superseded" and each.name in replaced):
            homes.setdefault(title, home)
    return [each for each in decisions if each not in repeats]


def with_successors(decisions: Sequence[Decision]) -> list[Decision]:
    """End each decision that another says it supersedes, though its own status was left as is."""
    ended: dict[Decision, Decision] = {}
    by_name: dict[tuple[str, str], list[Decision]] = {}
    successors = [d for d in decisions if d.supersedes and d.status in ("accepted", "superseded")]
    for each in decisions if successors else ():
        for name in {_bare(each.name), each.file.rpartition("/")[2]}:
            by_name.setdefault((home_of(each), name), []).append(each)
    for new in successors:
        for name in _names_in(new.supersedes):
            named = [each for each in by_name.get((home_of(new), name), ()) if each != new]
            if len(named) == 1 and named[0].in_force:
                successor = f"Superseded by {new.name}"
                ended[named[0]] = named[0]._replace(status="superseded", successor=successor)
    return [ended.get(each, each) for each in decisions] if ended else list(decisions)


def _bare(name: str) -> str:
    """Give the form in which `ADR-007` and `7` are the same."""
    return re.sub(r"(?i)^(?:adr|decision)?[- ]?0*", "", name).casefold()


def _names_in(supersedes: str) -> list[str]:
    """List the files and ids that it names. With any other word, it may mean only a part."""
    if supersedes.startswith("“"):
        return [_bare(supersedes)]
    files = [target.rpartition("/")[2] for _, target in re.findall(_LINK, supersedes)]
    rest = re.sub(_LINK, lambda link: "" if link[2] else link[1], supersedes).replace(" and ", ",")
    is_whole = not re.search(r"\w", re.sub(_ID, "", rest))
    return [*files, *map(_bare, re.findall(_ID, rest))] if is_whole else []


def rival_successors(decisions: Sequence[Decision]) -> Iterator[str]:
    """Warn of a decision that two in force supersede, as after a merge of two branches."""
    successors: dict[str, list[Decision]] = {}
    for each in decisions:
        if each.supersedes and each.in_force:
            successors.setdefault(each.supersedes, []).append(each)
    for old in decisions if successors else ():
        rivals = successors.get(old.name, [])
        named = {each.name for each in rivals if each.name in old.successor}
        if len(rivals) > max(len(named), 1):
            titles = " and ".join(f'"{each.title}"' for each in rivals)
            yield (
                f"{old.file}: {old.name} is superseded by {titles}, which are all in force. "
                "Withdraw the one that does not hold, or name each in its status."
            )
