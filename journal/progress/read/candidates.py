"""Gathers what may be open in a role, each with the reasons that speak for and against it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from journal.progress.model import FileKind, Role
from journal.progress.read.collect import Collector
from journal.progress.read.labelled import Labelled
from journal.progress.read.lists import ListItem, RoleList, appended_to, title_of
from journal.progress.read.mentions import mention_of, mentions_in
from journal.progress.read.ranking import Candidate
from journal.progress.read.vocabulary import Vocabulary
from journal.text.dates import find_date
from journal.text.wordings.matcher import words_of

VAGUE = ("later", "questions")
_MOST_MENTIONS = 3
_SAMPLED_STEPS = 10
_CLOSING_BLOCKS = 3  # A step named before these may be one that the rest went on to finish.


def _reasons(kind: str, others: Mapping[str, object]) -> tuple[str, ...]:
    """List what a candidate is, and then the other reasons that hold for it."""
    return (kind, *(reason for reason, holds in others.items() if holds))


def _date_of(role_list: RoleList) -> str:
    """In its title, or in a log of bullets at the start of the one around it."""
    block = role_list.block
    around = (each.text[:24] for each in block.ancestors() if each.kind == "item")
    texts = (block.text[:200] if block.kind == "section" else block.label, *around)
    return next((date.iso for date in map(find_date, texts) if date), "")


def _kind_of(role_list: RoleList) -> str:
    """`Later` within `Next steps` is later, but `Remaining` within `Backlog` is no sooner."""
    outer = role_list.outer
    if role_list.title.is_configured:
        return "configured"
    is_within_later = role_list.role == "next" and outer and outer.title.meaning == "later"
    return "later" if is_within_later else role_list.title.meaning


def _whole_of(role_list: RoleList, wholes: Sequence[RoleList]) -> RoleList:
    """The list that this is a part of, as "Remaining (low)" is of "Remaining (urgent)"."""
    block, kind = role_list.block, _kind_of(role_list)
    if kind in ("later", "configured") or _date_of(role_list):
        return role_list
    for whole in reversed(wholes[-_SAMPLED_STEPS:]):
        is_appended = any(line.line <= block.line for line in appended_to(whole.block))
        if whole.is_buried != role_list.is_buried or is_appended:
            continue
        if role_list.outer and whole.block in block.ancestors() and whole.block.level != 1:
            return whole
        is_beside = whole.block.parent is block.parent and whole.block.kind == block.kind
        if is_beside and _kind_of(whole) == kind and whole.block.text != block.text:
            opens_alike = words_of(whole.block.text)[:1] == words_of(block.text)[:1]
            is_second_list = kind == "remaining" and block.kind == "section" and not opens_alike
            if whole.title.exact == role_list.title.exact and not is_second_list:
                return whole
    return role_list


def _is_in_passing(role_list: RoleList) -> bool:
    """Whether a label or a minor heading names the steps only among other words."""
    title, level = role_list.title, role_list.block.level
    is_minor = level != 2 and (level, title.meaning) != (3, "resume")
    return is_minor and not title.exact and title.meaning != "next"


def _counts(role_list: RoleList, kind: FileKind) -> bool:
    """What is on hold is no step. Outside a handoff, a plan without boxes may be carried out."""
    if role_list.role == "next" and role_list.is_shelved and not role_list.title.is_configured:
        return False
    boxes = (found.block.box is not None for found in role_list.found[:_SAMPLED_STEPS])
    return role_list.title.meaning != "plan" or kind != "progress" or any(boxes)


def _lists_in(scope: Collector, role: Role, kind: FileKind) -> list[Candidate]:
    parts: dict[RoleList, list[RoleList]] = {}
    for each in scope.role_lists:
        if each.role == role and _counts(each, kind):
            parts.setdefault(
                _whole_of(each, list(islice(reversed(parts), _SAMPLED_STEPS))[::-1]), []
            ).append(each)
    dates = {whole: _date_of(whole) for whole in parts if not whole.is_buried}
    # Of the bullets of one day, the last was written last.
    latest = max(reversed(dates), key=dates.__getitem__, default=None)
    found = []
    for whole, lists in parts.items():
        items = [item for each in lists for item in each.found if item.role == role]
        is_older = (
            latest
            and dates.get(whole)
            and (
                dates[whole] < dates[latest]
                or (whole is not latest and not find_date(whole.block.text[:200]))
            )
        )
        is_last = whole is next(reversed(parts))
        reasons = _reasons(
            _kind_of(whole),
            {
                "loose title": not whole.title.exact,
                "in passing": role == "next" and _is_in_passing(whole),
                "finished part": whole.is_buried,
                "outdated": is_older,
                "written last": is_last and (len(parts) > 2 or whole.is_buried),
            },
        )
        found.append(
            Candidate(sorted(items, key=lambda item: item.block.line), reasons, tuple(lists))
        )
    return found


def _marked_in(scope: Collector, role: Role, kind: FileKind, words: Vocabulary) -> list[Candidate]:
    """Items that stand in no list of this role, grouped by their reasons."""
    groups: dict[tuple[str, ...], list[ListItem]] = {}
    for found in scope.found:
        within = found.role_list
        if found.role != role or (
            within and (within.role == role or within.is_buried or not _counts(within, kind))
        ):
            continue
        texts = found.block.cells or (found.text,)
        reasons = _reasons(
            "unmarked" if found.form == "unmarked" else "marked",
            {
                "flagged": role == "next" and any(map(words.is_flagged, texts)),
                "folded away": found.block.line in scope.folded_lines,
            },
        )
        groups.setdefault(reasons, []).append(found)
    return [Candidate(items, reasons) for reasons, items in groups.items()]


def _sentences(labelled: Labelled, lists: Sequence[Candidate]) -> Iterator[Candidate]:
    """Those of the newest entry, the last first, or else those outside the log."""
    lines, words, scope = labelled.lines, labelled.words, labelled.standing
    found: list[ListItem] = []
    if labelled.newest:
        blocks = labelled.log.entries[0].blocks
        found = [*mentions_in(blocks, lines, words, labelled.newest.asides)][::-1]
    if not found:
        # What is listed as done may name steps that are long past.
        past = {f.block for f in scope.found if f.role == "done" and f.form != "value"}
        past.update(h.block for h in scope.role_lists if h.role == "done" and not h.block.value)
        past.update(each.block for candidate in lists for each in candidate.role_lists)
        skipped = past.union(scope.asides, scope.skipped, scope.finished)
        found = [
            *islice(
                mentions_in(labelled.outline.root.children, lines, words, skipped), _MOST_MENTIONS
            )
        ]
    if found:
        block = found[0].block
        mention = mention_of(block, words)
        peers = block.parent.children if block.parent else [block]
        stands_apart = block.kind == "row" or (mention and block.text.startswith(mention.sentence))
        is_plain = (
            mention and mention.is_plain and (stands_apart or block in peers[-_CLOSING_BLOCKS:])
        )
        is_alone = len({each.text for each in found}) == 1
        reasons = _reasons("sentence", {"in passing": not (is_plain and is_alone)})
        yield Candidate(found[:_MOST_MENTIONS], reasons)


def _focus(labelled: Labelled, lists: Sequence[Candidate]) -> Iterator[Candidate]:
    """A line of the state that names what is being worked on, or what is ready to be."""
    words = labelled.words
    state = [found for found in labelled.standing.found if found.role == "state"][:_SAMPLED_STEPS]
    is_ready = any(words.mentions(found.text, "ready") for found in state)
    for found in state:
        title = found.role_list.block if found.role_list else found.block
        is_focus = words.mentions(title.label or title.text, "focus") or (
            is_ready and words.field(found.block.label) == "stage"
        )
        is_flagged = words.is_flagged(found.text)
        is_over = words.says_nothing(found.text) or (
            words.statuses.of_line(found.text) == "done" and not words.mentions(found.text, "ready")
        )
        if (is_focus or is_flagged) and not is_over and (is_ready or is_flagged or not lists):
            reasons = _reasons("focus", {"ready": is_ready, "flagged": is_flagged and not is_ready})
            yield Candidate([found._replace(role="next", form="guess", role_list=None)], reasons)
            return


def named_in_prose(labelled: Labelled) -> list[ListItem]:
    """List the step that a sentence names, and the line that tells what is being worked on."""
    return [each.items[0] for each in (*_sentences(labelled, ()), *_focus(labelled, ()))]


def _is_chosen(candidate: Candidate, labelled: Labelled) -> bool:
    titles = (title_of(each.block) for each in candidate.role_lists)
    return bool(labelled.next_list) and labelled.next_list in titles


def candidates_for(labelled: Labelled, role: Role) -> list[Candidate]:
    """Standing lists are the current truth. The newest entry speaks where they do not."""
    kind, words = labelled.kind, labelled.words
    lists = _lists_in(labelled.standing, role, kind)
    found = lists + _marked_in(labelled.standing, role, kind, words)
    if labelled.newest:
        logged = _lists_in(labelled.newest, role, kind)
        is_told = any(not each.is_hidden and each.reasons[0] not in VAGUE for each in lists)
        entry = logged + _marked_in(labelled.newest, role, kind, words)
        found = [*found, *(each.plus("logged") for each in entry)] if is_told else entry + found
        lists = lists + logged
    if role == "next":
        is_said = any(
            not c.is_hidden and c.reasons[0] not in VAGUE and (c.role_lists or c.items)
            for c in found
        )
        found += ([] if is_said else [*_sentences(labelled, lists)]) or _focus(labelled, lists)
        found = [each.plus("chosen") if _is_chosen(each, labelled) else each for each in found]
    return found
