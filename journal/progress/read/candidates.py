"""Gathers what may be open in a role, and ranks it by one table of reasons."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from journal.progress.model import FileKind, Role
from journal.progress.read.collect import Collector, Labelled
from journal.progress.read.lists import AS_TYPED, ListItem, RoleList, title_of
from journal.progress.read.vocabulary import Vocabulary
from journal.text.dates import find_date
from journal.text.outline.block import Block
from journal.text.terms import terms
from journal.text.wordings.matcher import words_of

VAGUE = ("later", "questions")
_MOST_SENTENCES = 3
_SAMPLED = 10
_CLAUSE_START = (
    r"(?:^|(?<=[.!?;,|·—–]) |(?<=[.!]\*\*) |(?<=[。；，！]))(?:(?:[Aa]nd|[Ss]o|Now|Then),? )?"
)
_LABEL = (
    r"[*_]{0,2}(\w[\w '’]{0,30}?)(?:[*_]{0,2}(?::(?= |[*_])|：| ?[—–→]| -+>? | >>)[*_]{0,2}|\.\*\*)"
)
_SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)[.!?](?:\*\*)?(?= |$)|[。；！]| [|·] "


class Reason(NamedTuple):
    points: int
    words: str
    hides: bool = False  # Its items are listed only if nothing else is.


REASONS = {
    # What it is. Each candidate has one of these.
    "configured": Reason(200, "the config names it"),
    "next": Reason(100, "it is named as the next steps"),
    "resume": Reason(85, "it is for the next session or phase"),
    "remaining": Reason(70, "it is named as what remains"),
    "milestones": Reason(66, "it is named as the milestones ahead"),
    "plan": Reason(60, "it is a plan"),
    "marked": Reason(58, "its items have open marks of their own"),
    "sentence": Reason(54, "a sentence names it", hides=True),
    "unmarked": Reason(45, "the only open items are unmarked ones among ticked ones", hides=True),
    "focus": Reason(35, "only the current focus is named", hides=True),
    "later": Reason(30, "the only open steps are put off until later"),
    "blockers": Reason(56, "it is named as the blockers"),
    "doing": Reason(60, "it is named as in progress"),
    "issues": Reason(55, "it is named as the known issues"),
    "questions": Reason(30, "it is named as questions or risks"),
    # What speaks for it.
    "chosen": Reason(100, "it was chosen for new steps"),
    "flagged": Reason(22, "it is flagged as next"),
    "ready": Reason(31, "it is called ready"),
    "written last": Reason(1, "it is the last of several alike"),
    # What speaks against it.
    "loose title": Reason(-10, "its title says other things too"),
    "in passing": Reason(-40, "the open steps are named only in passing"),
    "done elsewhere": Reason(-55, "another line says that the first is done"),
    "folded away": Reason(-55, "it is folded away as old", hides=True),
    "logged": Reason(-1, "a standing list has the same role", hides=True),
    "finished part": Reason(-80, "the only list of steps is in a finished part", hides=True),
    "outdated": Reason(-90, "a later list has taken its place", hides=True),
}


class Candidate(NamedTuple):
    """Items that stand together: a list with its parts, or those that only their marks put here."""

    items: list[ListItem]
    reasons: tuple[str, ...]  # keys of REASONS, first the one for what it is
    role_lists: tuple[RoleList, ...] = ()

    @property
    def rank(self) -> int:
        return sum(REASONS[reason].points for reason in self.reasons)

    @property
    def is_hidden(self) -> bool:
        return any(REASONS[reason].hides for reason in self.reasons)

    def plus(self, reasons: Mapping[str, object]) -> "Candidate":
        """Add those of the reasons that hold."""
        held = (reason for reason, holds in reasons.items() if holds)
        return self._replace(reasons=(*self.reasons, *held))


def candidates_for(file: Labelled, role: Role) -> list[Candidate]:
    """Rank a role's lists, the best first. The newest entry speaks where no standing list does."""
    lists = _lists_in(file.standing, role, file.kind)
    candidates = lists + _marked_in(file.standing, role, file)
    if file.newest:
        logged = _lists_in(file.newest, role, file.kind)
        entry = logged + _marked_in(file.newest, role, file)
        if any(each.reasons[0] not in VAGUE for each in lists):
            candidates += (each.plus({"logged": True}) for each in entry)
        else:
            candidates = entry + candidates
        lists += logged
    if role == "next":
        is_named = any(not each.is_hidden and each.reasons[0] not in VAGUE for each in candidates)
        sentences = [] if is_named else _sentences(file, lists)
        candidates += [Candidate(sentences, ("sentence",))] if sentences else _focus(file, lists)
        candidates = list(_judged(candidates, file))
    return sorted(candidates, key=lambda candidate: -candidate.rank)


def named_in_prose(file: Labelled) -> list[ListItem]:
    """List the step that a sentence names, and the line that tells what is being worked on."""
    return _sentences(file, ())[:1] + [each.items[0] for each in _focus(file, ())]


def _judged(candidates: Iterable[Candidate], file: Labelled) -> Iterator[Candidate]:
    """Add whether the user chose each list, and whether its first stage is done elsewhere."""
    words = file.words

    def topic(text: str) -> frozenset[str]:
        name = re.sub(r"^\W*\w+ ?\d[\d.]*", "", text) if words.names_stage(text) else text
        return frozenset(terms(words.statuses.removed_from(name.strip("*: -—"))))

    finished = {topic(section.text) for section in file.standing.finished[:300]} - {frozenset()}
    for candidate in candidates:
        titles = [title_of(each.block) for each in candidate.role_lists]
        first = candidate.items[0].text if candidate.items else ""
        # A mere step may well be done a second time.
        is_stage = finished and any(map(words.names_stage, (first, *titles[:1])))
        is_done = is_stage and "configured" not in candidate.reasons and topic(first) in finished
        is_chosen = file.next_list and file.next_list in titles
        yield candidate.plus({"chosen": is_chosen, "done elsewhere": is_done})


def _date_of(role_list: RoleList) -> str:
    """Find the date in a list's title, or in a log of bullets at the start of the one around it."""
    around = (each.text[:24] for each in role_list.block.ancestors() if each.kind == "item")
    texts = (title_of(role_list.block)[:200], *around)
    return next((date.iso for date in map(find_date, texts) if date), "")


def _kind_of(role_list: RoleList) -> str:
    return "configured" if role_list.title.is_configured else role_list.title.meaning


def _whole_of(role_list: RoleList, wholes: Iterable[RoleList]) -> RoleList:
    """Find the list that this is a part of, as "Remaining (low)" is of "Remaining (urgent)"."""
    block, kind = role_list.block, _kind_of(role_list)
    if kind in ("later", "configured") or _date_of(role_list):
        return role_list
    for whole in wholes:
        if role_list.outer and whole.block in block.ancestors() and whole.block.level != 1:
            return whole
        if whole.block.parent is block.parent and _kind_of(whole) == kind:
            shares_a_word = not set(words_of(whole.block.text)).isdisjoint(words_of(block.text))
            is_second_list = kind == "remaining" and block.kind == "section" and not shares_a_word
            if whole.block.text != block.text and not is_second_list:
                return whole
    return role_list


def _counts(role_list: RoleList, kind: FileKind) -> bool:
    """Leave out what is on hold, and outside a handoff a plan without boxes, which may be done."""
    if role_list.role == "next" and role_list.is_shelved and not role_list.title.is_configured:
        return False
    has_boxes = any(item.block.box for item in role_list.found[:_SAMPLED])
    return role_list.title.meaning != "plan" or kind != "progress" or has_boxes


def _lists_in(scope: Collector, role: Role, kind: FileKind) -> list[Candidate]:
    parts: dict[RoleList, list[RoleList]] = {}
    for each in scope.role_lists:
        if each.role == role and _counts(each, kind):
            parts.setdefault(_whole_of(each, islice(reversed(parts), _SAMPLED)), []).append(each)
    dates = {whole: _date_of(whole) for whole in parts}
    # Of the bullets of one day, the last was written last.
    latest = max(reversed(dates), key=dates.__getitem__, default=None)
    candidates = []
    for whole, lists in parts.items():
        items = [item for each in lists for item in each.found if item.role == role]
        items.sort(key=lambda item: item.block.line)
        title, block = whole.title, whole.block
        is_bullet = not find_date(block.text[:200])
        is_older = latest and (dates[whole] < dates[latest] or (whole is not latest and is_bullet))
        is_minor = block.level != 2 and not title.exact and title.meaning != "next"
        reasons = {
            "loose title": not title.exact,
            "in passing": role == "next" and is_minor,
            "finished part": whole.is_buried,
            "outdated": dates[whole] and is_older,
            "written last": whole is next(reversed(parts)) and (len(parts) > 2 or whole.is_buried),
        }
        candidates.append(Candidate(items, (_kind_of(whole),), tuple(lists)).plus(reasons))
    return candidates


def _marked_in(scope: Collector, role: Role, file: Labelled) -> list[Candidate]:
    """Group by their reasons the items that stand in no list of this role."""
    groups: dict[tuple[str, ...], list[ListItem]] = {}
    for item in scope.found:
        if item.role == role and not (item.role_list and item.role_list.role == role):
            texts = item.block.cells or (item.text,)
            reasons = {
                "flagged": role == "next" and any(map(file.words.is_flagged, texts)),
                "folded away": item.block.line in scope.folded_lines,
            }
            kind = "unmarked" if item.form == "unmarked" else "marked"
            groups.setdefault(Candidate([], (kind,)).plus(reasons).reasons, []).append(item)
    return [Candidate(items, reasons) for reasons, items in groups.items()]


def _focus(file: Labelled, lists: Sequence[Candidate]) -> list[Candidate]:
    """Find a line of the state that names what is being worked on, or what is ready to be."""
    words = file.words
    state = [item for item in file.standing.found if item.role == "state"][:_SAMPLED]
    is_ready = any(words.has_cue(item.text, "ready") for item in state)
    for item in state:
        title = item.role_list.block if item.role_list else item.block
        is_focus = words.has_cue(title.label or title.text, "focus")
        is_stage = is_ready and words.field(item.block.label) == "stage"
        is_flagged = words.is_flagged(item.text)
        is_over = words.statuses.of_line(item.text) == "done" and not words.has_cue(
            item.text, "ready"
        )
        if is_over or words.says_nothing(item.text):
            continue
        if is_flagged or is_stage or (is_focus and (is_ready or not lists)):
            guess = ListItem(item.text, "next", item.block, "guess")
            reasons = {"ready": is_ready, "flagged": is_flagged and not is_ready}
            return [Candidate([guess], ("focus",)).plus(reasons)]
    return []


def _sentences(file: Labelled, lists: Sequence[Candidate]) -> list[ListItem]:
    """List the steps that prose names: in the newest entry, the last first, or else outside."""
    if file.newest and (
        logged := [*_named_in(file.log.entries[0].blocks, file.newest.asides, file)]
    ):
        return logged[::-1][:_MOST_SENTENCES]
    # What is listed as done may name steps that are long past.
    scope = file.standing
    past = {item.block for item in scope.found if item.role == "done" and item.form != "value"}
    past.update(h.block for h in scope.role_lists if h.role == "done" and not h.block.value)
    past.update(each.block for candidate in lists for each in candidate.role_lists)
    skipped = past.union(scope.asides, scope.skipped, scope.finished)
    return list(islice(_named_in(file.outline.root.children, skipped, file), _MOST_SENTENCES))


def _named_in(blocks: list[Block], skipped: Container[Block], file: Labelled) -> Iterator[ListItem]:
    for block in blocks:
        if block in skipped or AS_TYPED in file.lines[block.line - 1]:
            continue
        step = ""
        if block.kind in ("item", "label", "paragraph"):
            step = _step_in_prose(block.text[:2000], bool(block.label), file.words)
        elif block.kind == "row" and len(block.cells) == 2:
            step = block.cells[1] if _means_next(block.cells[0], file.words) else ""
        if step and not file.words.says_nothing(step):
            yield ListItem(step, "next", block, "sentence")
        yield from _named_in(block.children, skipped, file)


def _means_next(label: str, words: Vocabulary) -> bool:
    title = words.title(label[:40], 0)
    return title.exact and title.meaning in ("next", "resume")


@lru_cache(maxsize=8192)  # Most lines are the same from one save to the next.
def _step_in_prose(text: str, has_label: bool, words: Vocabulary) -> str:
    """Find the step in `Login works. Next: logout.` or `The next step is to add logout.`"""
    for clause in re.finditer(_CLAUSE_START, text):
        rest = text[clause.end() :]
        opening = rest[:40].lower()
        if (label := re.match(_LABEL, opening)) and _means_next(label[1], words):
            start = label.end()
        elif opening.startswith(words.leads):
            start = max(len(lead) for lead in words.leads if opening.startswith(lead))
        else:
            continue
        if has_label and not clause.end():
            return ""  # As a label, it was judged where it stands.
        step = re.split(_SENTENCE_END, rest[start:], maxsplit=1)[0].strip(" :：")
        is_bold_left_open = step.count("**") % 2 and text[: clause.end() + start].count("**") % 2
        return (step.replace("**", "", 1) if is_bold_left_open else step).strip()
    return ""
