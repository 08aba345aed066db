"""Writing the journal's own section: its lines, and where it stands in the file."""

from journal.progress.read.section import BLOCKED, Passage, Section
from journal.text.marked_block import MARKDOWN


def section_lines(section: Section) -> list[str]:
    """Write the section with its marks. One that holds nothing has no lines."""
    if not section.steps and not section.blockers:
        return []
    has_blocker = any(passage.is_item for passage in section.blockers)
    paragraphs = [
        [section.title],
        [section.dated] if section.dated else [],
        _spaced(section.steps),
        [BLOCKED] if has_blocker else [],
        _spaced(section.blockers),
    ]
    body = [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)]
    return [MARKDOWN.start, *body[1:], MARKDOWN.end]


def _spaced(passages: list[Passage]) -> list[str]:
    """Join items without a gap, and keep other lines together or apart as they were."""
    lines: list[str] = []
    for above, passage in zip([None, *passages], passages, strict=False):
        if above and not (above.is_item and passage.is_item):
            was_adjacent = above.line + len(above.lines) == passage.line
            if not was_adjacent or above.is_item or passage.is_item:
                lines.append("")
        lines += passage.lines
    return lines
