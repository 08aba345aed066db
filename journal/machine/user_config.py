"""The user's own settings for the app. No repository can set these."""

import os
import tomllib
from collections.abc import Mapping
from typing import NamedTuple

from journal.errors import JournalError
from journal.machine.disk import read_file
from journal.machine.user_state import own_folder


class UserConfig(NamedTuple):
    keys: Mapping[str, str] = {}  # by the action's name; several keys have commas between them
    bell: bool = True
    problem: str = ""  # why the file was not used


def _names_keys(value: object) -> bool:
    return isinstance(value, str) and all(key.strip() for key in value.split(","))


def read_user_config() -> UserConfig:
    path = os.path.join(own_folder("XDG_CONFIG_HOME", os.path.join("~", ".config")), "config.toml")
    try:
        settings = tomllib.loads((read_file(path, path) or b"").decode("utf-8-sig"))
    except (ValueError, JournalError) as error:
        return UserConfig(problem=f"{path} cannot be read, so the defaults hold: {error}")
    keys, bell = settings.get("keys", {}), settings.get("bell", True)
    if not isinstance(keys, dict) or not all(map(_names_keys, keys.values())):
        return UserConfig(problem=f'{path}: write each line under [keys] as clock_in = "i".')
    if not isinstance(bell, bool):
        return UserConfig(keys, problem=f"{path}: bell must be true or false.")
    return UserConfig(keys, bell)
