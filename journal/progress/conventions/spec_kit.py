"""Spec Kit: `- [ ] T003 [P] [US1] Sum repeated ingredients`, in the order of the file."""

from collections.abc import Iterator

from journal.progress.conventions.checklists import boxes_in, item_of, read_checklist, role_of_box
from journal.progress.model import Files, Item, Progress
from journal.text.outline.block import Block


def _items(root: Block) -> Iterator[Item]:
    items = [item_of(box, role) for box in boxes_in(root) if (role := role_of_box(box))]
    is_numbered = 2 * sum(item.key[:1].isalpha() for item in items) > len(items)
    for item in items:
        if is_numbered and not item.key[:1].isalpha():
            yield item._replace(zone="unlisted")  # a criterion or a review
        else:
            yield item._replace(role="done") if "[DONE]" in item.text[:30] else item


def read(files: Files) -> Progress:
    return read_checklist(files, _items)
