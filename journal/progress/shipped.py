"""Tells from later commits that an open step looks done. It speaks only on plain evidence."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from journal.progress.model import Item, step_name
from journal.repo.git.changes import lines_naming
from journal.repo.git.command import Git
from journal.repo.git.model import RecentCommit
from journal.text.plain import clip
from journal.text.references import named_paths
from journal.text.terms import terms

# A commit that says this of a step has not finished it.
_UNFINISHED = (
    r"(?i)^\W*(?:docs?|wip|revert|plan|spec|fixup|squash|draft|start\w*|begin|prepare|sketch)\b"
    r"|\b(?:wip|part \d|partial\w*|first part|in progress|groundwork|towards?|stubs?)\b"
    r"|\b(?:failing tests?|needed (?:before|for)|in preparation|prerequisite)\b"
)
_FINISHED = r"(?i)\b(?:close[sd]?|complete[sd]?|finish(?:e[sd])?|done|resolve[sd]?)\b"
_ID = r"(?<![\w-])([A-Z]{1,6}-?\d{1,5}[a-z]?)(?![\w.]\w|\w)"
_RANGE = r"\b([A-Z]{1,6})-?(\d{1,5}) ?(?:-|–|\.\.|~|to|through) ?\1-?(\d{1,5})\b"
_LEAD_IN = (
    r"(?i)^\W*(?:(?:task|step|phase)\s*[\w.]+\s*[:：]|[\w-]*\d[\w.]*\s)"
    r"|\[\w{1,4}\]|\([A-Z]+-?\d[^()]*\)"
)
_NUMBERED = r"([a-z]{4,}) ?(\d+)"
_KIND_OF_COMMIT = r"^\w+(?:\([^)]*\))?!?:"
# A fix of something is no sign that it was built just then.
_REPAIR = r"(?i)\b(?:fix|bug|repair|resolve|correct|crash|error|broken)"
_CREATES = r"(?i)\W*(?:(?:T-?)?[\d.]+\s|\[\w{1,4}\]\s)*\W*(?:create|write|新建|新增|创建)\W"
_REMOVES = (
    r"(?i)^\W*(?:\w+(?:\([^)]*\))?!?: |[\w.-]*\d\S* )?(?:remove|disable|drop|delete|deprecate)"
)
_VERBS = terms("implement create build enable develop write support")
# What a step is to make, if that has a name in code: "Create `UserRead`", "add a TideChart view".
_MADE = (
    r"\b(?i:create|add|implement|build|define|write) (?:an? |the |new )*`?"
    r"([A-Z][a-z0-9]+(?:[A-Z][a-z0-9]+)+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+"
    r"|[a-z]+(?:[A-Z][a-z0-9]+)+)\b(?![./-]\w)(?!`? (?:test|support|doc|to the doc))"
)
_DEFINES = (
    r"\b(?:def|class|function|func|fn|const|interface|type|struct|enum|trait|fun) {0}\b"
    r"|^\+\s*{0}\s*:?=|^\+\s*{0}: \w+(?: =.*)?$"
)
_MOST_SEARCHED = 40  # commits
_LONGEST_RANGE = 60
_LATER_TASKS = 2


# Most steps and commits are the same from one save to the next.
_terms, _named_paths = lru_cache(2048)(terms), lru_cache(1024)(named_paths)


class Shipped(NamedTuple):
    evidence: str
    at: float
    is_by_words: bool = False


def _spelled(key: str) -> str:
    """Spell an id in one way, so that `T-007` and `t7` are the same."""
    return re.sub(r"-?(?<!\d)0*(?=\d)", "", key.lower())


def _ids_in(subject: str) -> set[str]:
    ids = {_spelled(word) for word in re.findall(r"[\w][\w.-]*\w", subject)}
    ids.update(map(_spelled, re.findall(r"[A-Za-z]{1,6}-?\d+(?![\w.])", subject)))
    for series, first, last in re.findall(_RANGE, subject):
        numbers = range(int(first), int(last) + 1)[:_LONGEST_RANGE]
        ids.update(f"{series.lower()}{number}" for number in numbers)
    return ids


def _subject_words(subject: str) -> set[str]:
    return _terms(re.sub(_KIND_OF_COMMIT, "", subject))


def _key_of(item: Item) -> str:
    """Give a step's id. A bare number is in too many subjects to count, and `P1` is a priority."""
    opening = re.match(rf"\W*{_ID}", item.text)
    key = item.key or (opening[1] if opening else "")
    return "" if re.fullmatch(r"[\d.]*|[PVv]\d", key) else _spelled(key)


def _names_a_sibling(ids: set[str], key: str) -> bool:
    """Tell whether a commit names another step of the series, as `US-009` beside `US-021`."""
    series = key.rstrip("0123456789")
    return series != key and any(each != series == each.rstrip("0123456789") for each in ids)


def _numbers_differ(step: str, subject: str) -> bool:
    """Tell whether a commit numbers a thing otherwise, as "Level 0" beside "Level 2"."""
    wanted, in_subject = (re.findall(_NUMBERED, text.lower()) for text in (step, subject))
    return any(
        word in dict(in_subject) and (word, number) not in in_subject for word, number in wanted
    )


def _made_by(item: Item) -> str:
    made = None if item.is_part or item.role != "next" else re.search(_MADE, item.text[:300])
    return made[1] if made else ""


def _definitions(
    git: Git, steps: Sequence[Item], commits: Sequence[RecentCommit]
) -> dict[str, str]:
    """Map each name that a step is to make to the commit that first had it, and defined it."""
    names = list(dict.fromkeys(filter(None, map(_made_by, steps))))
    code = [commit.short for commit in commits if commit.is_code][-_MOST_SEARCHED:]
    first: dict[str, str] = {}
    defined, older = {}, set()
    for commit, line in lines_naming(git, code, names) if names and code else ():
        for name in (name for name in names if name in line):
            if first.setdefault(name, commit) == commit and line[0] == "-":
                older.add(name)
            elif first[name] == commit and re.search(_DEFINES.format(name), line):
                defined[name] = commit
    return {name: commit for name, commit in defined.items() if name not in older}


class _Commit(NamedTuple):
    """A commit that may have finished a step, with what its subject names."""

    commit: RecentCommit
    ago: int
    ids: set[str]
    words: set[str]

    def as_evidence(self, *, is_by_words: bool = False) -> Shipped:
        commit = self.commit
        return Shipped(f'{commit.short} "{clip(commit.subject, 60)}"', commit.at, is_by_words)


class _LaterCommits:
    """Reads each commit once, for all the steps of a source."""

    def __init__(
        self, commits: Sequence[RecentCommit], file: str, done: str, defined: Mapping[str, str]
    ) -> None:
        self._file = file
        self._defined = defined
        self._commits = [
            _Commit(commit, ago, _ids_in(commit.subject), _subject_words(commit.subject))
            for ago, commit in enumerate(commits)
            if commit.is_work and not re.search(_UNFINISHED, commit.subject)
        ][::-1]
        self._claimed = set(named_paths(done))  # files and commits that another step accounts for

    def for_step(self, item: Item, commits_ago: int, *, ids_recur: bool) -> Shipped | None:
        """Find the evidence for one step. `ids_recur` where other plans use the same ids."""
        later = [each for each in self._commits if each.ago < commits_ago]
        # Whoever changed the plan in a commit may have seen the step, and left it open.
        unaware = [each for each in later if self._file not in each.commit.sources]
        if item.role == "doing":
            later = unaware = [c for c in unaware if re.search(_FINISHED, c.commit.subject)]
        elif not self._file.endswith(".md"):
            later = unaware
        key, words = _key_of(item), _terms(re.sub(_LEAD_IN, " ", step_name(item))) - _VERBS
        planned, name = _subject_words(item.subject), _made_by(item)
        for each in later:
            commit, shared = each.commit, len(planned & each.words)
            if len(planned) > 1 and 4 * shared >= 3 * len(planned | each.words):
                return each.as_evidence()
            if key in each.ids:
                # `S3` is as likely a product as an id, unless the commit sets it apart.
                is_loose = not item.key and re.search(rf"(?i)\w {key} \w", commit.subject)
                if words & each.words or not (ids_recur or is_loose):
                    return each.as_evidence()
            if self._defined.get(name) == commit.short:
                return Shipped(f"{name} was defined in {commit.short}", commit.at)
        # A plan is often committed together with the first files that it asks for.
        along = [each for each in self._commits if each.ago == commits_ago and item.subject]
        return self._by_files(item, later, along) or self._by_words(item, key, words, unaware)

    def _by_files(self, item: Item, later: list[_Commit], along: list[_Commit]) -> Shipped | None:
        """Find the commit that added most of the files that a step names."""
        text = item.detail if item.is_part or re.match(_CREATES, item.detail) else item.text
        named, creates = _named_paths(text), bool(re.match(_CREATES, text))
        # A step that names a document is usually told to read it.
        new = [path for path in named if path not in self._claimed and "." in path]
        self._claimed.update(named)
        added = {
            path: each.commit
            for path in new
            if creates or not path.endswith(".md")
            for each in (along + later if creates else later)
            if any(f"/{file}".endswith(f"/{path}") for file in each.commit.added)
        }
        if 2 * len(added) <= len(named):
            return None
        path, commit = next(iter(added.items()))
        return Shipped(f"{path} appeared in {commit.short}", commit.at)

    def _by_words(
        self, item: Item, key: str, words: set[str], later: list[_Commit]
    ) -> Shipped | None:
        """Find a commit that has three of a step's words and most of them, or both of two."""
        name = step_name(item)
        for each in (each for each in later if len(words & each.words) > 1):
            subject = each.commit.subject
            # A commit that lists several things has done each, and no mixture of their words.
            clauses = [subject] if "," in name else re.split("[,;]", subject)
            shared = max(len(words & each.words & _terms(clause)) for clause in clauses)
            is_most = 5 * shared >= 3 * min(len(words), len(each.words)) and 2 * shared >= len(
                words
            )
            if (
                ((shared >= 3 and is_most) or shared == len(words))
                and each.commit.short not in self._claimed
                and (re.search(_REPAIR, item.text) or not re.match(_REPAIR, subject))
                and bool(re.match(_REMOVES, subject)) == bool(re.match(_REMOVES, item.text))
                and not (_names_a_sibling(each.ids, key) or _numbers_differ(name, subject))
            ):
                self._claimed.add(each.commit.short)
                return each.as_evidence(is_by_words=True)
        return None


def find_shipped(
    git: Git,
    steps: Sequence[tuple[Item, int]],
    commits: Sequence[RecentCommit],
    file: str,
    done: str,
    ids_recur: bool,
) -> list[Shipped | None]:
    """Find the evidence for each step, which comes with how many commits ago it was written.

    `done` is the text of the finished steps. The boxes of one task, which have no ids of their own,
    share its evidence.
    """
    oldest = max((ago for _, ago in steps), default=0)
    defined = _definitions(git, [item for item, _ in steps], commits[:oldest])
    later = _LaterCommits(commits, file, done, defined)
    verdicts: dict[object, Shipped | None] = {}
    names = [item if step_name(item) == item.text else item.parent for item, _ in steps]
    for name, (item, ago) in zip(names, steps, strict=True):
        if name not in verdicts:
            verdicts[name] = later.for_step(item, ago, ids_recur=ids_recur)
    # Tasks that each end in a commit are done in their order.
    in_order = dict.fromkeys(n for n, (item, _) in zip(names, steps, strict=True) if item.subject)
    shipped_after: list[Shipped] = []
    for name in reversed(in_order):
        if shipped := verdicts[name]:
            shipped_after.append(shipped)
        elif len(shipped_after) >= _LATER_TASKS:
            following = shipped_after[-1]
            verdicts[name] = following._replace(evidence=f"a later task is, {following.evidence}")
    return [verdicts[name] for name in names]
