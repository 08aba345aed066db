"""Advice is written for the command line. In the app, a key does the same."""

import re

_KEYS = {
    r"`?journal sources settle TEXT`?": "n",
    r"`?journal sources (?:use FILE|next-list TITLE)`?": "m",
    r"`?journal work finish`?": "space",
    r'`?journal work (?:resume|start "TASK")`?': "t",
    r"`journal undo`": "u",
}


def with_keys(advice: str) -> str:
    for command, key in _KEYS.items() if "journal " in advice else ():
        advice = re.sub(command, f"the key {key}", advice)
    return advice
