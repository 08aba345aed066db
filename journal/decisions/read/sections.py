"""Decisions that are one part of a file about something else, such as a design or a plan."""

import re
from collections.abc import Iterator

from journal.decisions.model import Decision, DecisionLog
from journal.decisions.read.document import read_log
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.wordings.language import Headings

# One "decision" is as often a thing of the product's own, as in "Routing decision".
_NAMES = (
    r"(?i)\b(?:d[eé]cisions|decis(?:iones|ioni|ões)|decision (?:log|record|table|summary|audit))\b"
    r"|entscheidungen|решения|decyzje|결정|[决決](?:策|定事)|^\W*clarifications"
)
# Under "Findings & Decisions", only a part with a title of its own is known to hold decisions.
_MIXED = r"(?i)[&/+、与和及]|\s(?:and|e|y|et|und|и|및)\s"
_OTHERS = (
    r"(?i)\b(?:open|pending|needed|required|future|deferred|unresolved|tree|matrix|points?|flow|"
    r"making|makers?|criteria|engine|template|format|process|to make|drivers?|logic|gates?|"
    r"framework|discretion|aperte)\b|[待未미]|^\W*(?:task|step|phase)\b"
)
_LONGEST_TITLE = 7  # words


def _names_decisions(block: Block) -> bool:
    """Tell whether a title, such as "Key decisions", says that decisions stand below it."""
    title = block.text if block.kind == "section" else "" if block.value else block.label
    is_short = len(title.split()) <= _LONGEST_TITLE and ":" not in title.rstrip(":")
    if not (is_short and block.children) or re.search(_OTHERS, title):
        return False
    named = re.search(_NAMES, re.split("[(（`]", title)[0])
    return named is not None and not re.search(_MIXED, title[: named.start()])


def _states_one(block: Block) -> bool:
    """Tell whether a section has a line `Decision: …`, or a title that opens so."""
    if block.kind != "section" or block.level < 2:
        return False
    titled = (child for child in block.children if child.label or child.kind == "section")
    labels = [child.label or child.text for child in titled]
    if ":" in block.text:
        labels.append(block.text.partition(":")[0])
    return any(re.fullmatch(r"(?i)\W*decision(?: \d+)?\W*", label) for label in labels)


def _parts(block: Block) -> Iterator[Block]:
    for child in block.children:
        if _names_decisions(child) or _states_one(child):
            yield child
        elif child.kind == "section":
            yield from _parts(child)


def read_sections(text: str, headings: Headings) -> DecisionLog:
    """Read each part that holds decisions as a log of its own, at its own lines."""
    outline, decisions = read_outline(text), list[Decision]()
    for part in _parts(outline.root):
        lines = outline.lines[part.line - 1 : part.end_line]
        if _names_decisions(part):
            title_length = part.text_end - part.line + 1
            lines[:title_length] = ["# Decisions", *[""] * (title_length - 1)]
        for opening in part.children[:1]:
            # A sentence that introduces the list would own it.
            if opening.kind == "label" and not opening.value and opening.label.count(" ") > 3:
                lines[opening.line - part.line] = ""
        shift = part.line - 1
        decisions += (
            decision._replace(line=decision.line + shift, end_line=decision.end_line + shift)
            for decision in read_log("\n".join(lines), headings).log.decisions
        )
    return DecisionLog(tuple(decisions), shape="sections")
