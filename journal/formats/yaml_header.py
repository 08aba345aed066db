"""Reads front matter with python-frontmatter. Every value stays a string, as it was typed."""

import json
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from journal.formats.front_matter import key_of, split_lines
from journal.model.errors import FormatError
from journal.model.limits import MAX_NESTING

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class _StringsHandler(YAMLHandler):
    """The default loader would turn the hash 0123456 into 42798, and `no` into false."""

    def load(self, fm: str, **kwargs: object) -> Any:
        _refuse_bombs(fm)
        return super().load(fm, Loader=_LOADER)


def _refuse_bombs(header: str) -> None:
    depth = 0
    for event in yaml.parse(header, Loader=_LOADER):
        if isinstance(event, yaml.AliasEvent):
            raise FormatError("uses a YAML alias in its front matter; the limit is no aliases")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise FormatError(f"nests its front matter past the limit of {MAX_NESTING} levels")


def _parse(header: str) -> dict[str, Any]:
    return frontmatter.parse(f"---\n{header}\n---\n", handler=_StringsHandler())[0]


def _quoted_if_prose(line: str) -> str:
    """People write `description: Use when: x`, which YAML refuses."""
    indent = len(line) - len(line.lstrip(" "))
    if key_of(line[indent:]) is None:
        return line
    key, _, value = line.partition(":")
    value = value.split(" #")[0].strip()
    if not value or value[0] in "\"'[{|>&" or (value[0] == "*" and value[1:].isalnum()):
        return line
    return f"{key}: {json.dumps(value, ensure_ascii=False)}\n"


def load_header(header: str) -> dict[str, Any]:
    lines = [line.rstrip("\r\n") + "\n" for line in split_lines(header)]
    try:
        return _parse("".join(lines))
    except yaml.YAMLError:
        pass
    try:
        return _parse("".join(_quoted_if_prose(line.expandtabs(2)) for line in lines))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "not YAML")
        raise FormatError(
            f"has front matter that cannot be read: {cause}", mark.line + 1 if mark else 1
        ) from None
