"""The settings in `.journal/config.toml`."""

from collections.abc import Mapping
from typing import NamedTuple

from journal.model.checks import Check


class Config(NamedTuple):
    checks: tuple[Check, ...] = ()
    progress_file: str = ""
    decisions_file: str = ""
    encoding: str = ""
    headings: Mapping[str, tuple[str, ...]] = {}
    brief_budget: int = 2000
    context_mark: int = 20
    context_warn: int = 60
    private: bool = False
    warnings: tuple[str, ...] = ()
