"""Reads and writes front matter with python-frontmatter. Every value is read as text."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from journal.errors import FormatError
from journal.text.front_matter import find_front_matter, key_of
from journal.text.limits import MAX_NESTING
from journal.text.lines import split_lines

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TOO_DEEP = f"nests its front matter past the limit of {MAX_NESTING} levels"
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'"}


def _refuse_bombs(header: str) -> None:
    """Refuse aliases and deep nesting, with which a few bytes could fill the memory."""
    depth = 0
    anchors = set()
    for event in yaml.parse(header, Loader=_LOADER):
        # An alias of nothing is prose that starts with a star, and the loader rejects it.
        if isinstance(event, yaml.AliasEvent) and event.anchor in anchors:
            raise FormatError("uses a YAML alias in its front matter; the limit is no aliases")
        if not isinstance(event, yaml.AliasEvent):
            anchors.add(getattr(event, "anchor", None))
        if (getattr(event, "tag", None) or "").startswith("!"):
            raise yaml.YAMLError("a word that starts with ! would be lost as a tag")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise FormatError(_TOO_DEEP)


def _load(header: str) -> Any:
    _refuse_bombs(header)
    return YAMLHandler().load(header, Loader=_LOADER)


def _is_prose(entry: str, value: str) -> bool:
    """Tell prose that YAML refuses from a list or a quotation that is only mistyped."""
    closer = _CLOSERS.get(value[:1])
    if closer and (closer not in value[1:] or value.endswith(closer)):
        return False
    try:
        _load(entry)
    except yaml.YAMLError:
        return True
    return False


def _with_prose_quoted(lines: list[str]) -> Iterator[str]:
    """Quote the values that YAML refuses, as in `description: Use when: x` or `title: [WIP] y`."""
    at = 0
    while at < len(lines):
        key, _, value = lines[at].partition(":")
        name = key.lstrip(" -")
        end = at + 1
        if key_of(f"{name}:{value}") is not None and value.split(" #")[0].strip():
            deeper = " " * (len(key) - len(name) + 1)
            while end < len(lines) and (lines[end].startswith(deeper) or lines[end] == "\n"):
                end += 1
            rows = [value, *lines[at + 1 : end]]
            words = " ".join(row.split(" #")[0].strip() for row in rows).strip()
            if _is_prose(f"{name}:{''.join(rows)}", words):
                quoted = f"{key}: {json.dumps(words, ensure_ascii=False)}"
                lines[at:end] = [quoted + "\n", *["\n"] * (end - at - 1)]
        yield from lines[at:end]
        at = end


class _RecordHandler(YAMLHandler):
    def load(self, fm: str, **kwargs: object) -> Any:
        """Load text as text. The default would turn 0123456 into 42798, and `no` into false."""
        lines = [line + "\n" for line in split_lines(fm)[1:]]
        try:
            return _load("".join(lines))
        except yaml.YAMLError:
            return _load("".join(_with_prose_quoted([line.expandtabs(2) for line in lines])))


def read_front_matter(text: str) -> dict[str, Any]:
    # The library would take prose between two rules for front matter, so it gets only what is.
    parts = find_front_matter(text)
    try:
        header = "\n".join(["---", *split_lines(parts.header), "---"])
        return frontmatter.parse(header, handler=_RecordHandler())[0]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "not YAML")
        if "nesting depth" in str(cause):  # libyaml looks ahead, and can meet its own limit first
            raise FormatError(_TOO_DEEP) from None
        line = parts.header_line + mark.line if mark else 1
        raise FormatError(f"has front matter that cannot be read: {cause}", line) from None


class _RecordDumper(yaml.SafeDumper):
    """Gives a line to each key, and to each row of a list, so that records merge well."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Mapping):
            pairs = [
                (self.represent_str(key), self.represent_data(value))
                for key, value in data.items()
                if value is not None
            ]
            return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=False)
        if isinstance(data, list | tuple):
            items = [self.represent_data(item) for item in data]
            rows = [item for item in items if isinstance(item, yaml.MappingNode)]
            for row in rows:
                row.flow_style = True
            return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=not rows)
        if isinstance(data, str):
            text = data.encode(errors="replace").decode()
            # Double quotes would spell an emoji as an escape.
            has_emoji = max(text, default="") > "\uffff" and text.isprintable()
            return self.represent_scalar("tag:yaml.org,2002:str", text, "'" if has_emoji else '"')
        node: yaml.Node = super().represent_data(data)
        return node


def write_front_matter(fields: Mapping[str, object]) -> str:
    """Write the fields between their two rules. Strings are always quoted."""
    post = frontmatter.Post("")
    post.metadata.update(fields)
    return frontmatter.dumps(post, Dumper=_RecordDumper, width=sys.maxsize) + "\n"
