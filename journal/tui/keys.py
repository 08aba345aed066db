"""Keys that the user can remap, and how hints name them."""

import re
from collections.abc import Mapping

from textual.binding import Binding
from textual.keys import format_key

# Advice is written for the command line. In the app, the key of this action does the same.
_ACTION_OF_COMMAND = {
    r"`?journal sources settle TEXT`?": "this_is_next",
    r"`?journal sources (?:use FILE|next-list TITLE|no-step TEXT)`?": "misread",
    r"`?journal work finish`?": "tick",
    r'`?journal work (?:resume|start "TASK")`?': "work_on_it",
    r"`journal undo`": "undo",
}
_usual_keys: dict[str, str] = {}  # by the action's name
_own_keys: dict[str, str] = {}


def bind(
    keys: str,
    action: str,
    label: str,
    help: str,
    *,
    show: bool = True,
    priority: bool = False,
    id: str = "",
) -> Binding:
    """Make a binding that the user can remap by its `id`, which by default is its label."""
    id = id or label.replace(" ", "_")
    _usual_keys.setdefault(id, keys)
    return Binding(keys, action, label, show, priority=priority, id=id, tooltip=help)


HELP = bind("question_mark,f1", "app.help", "help", "Show the keys of this screen")
HELP_WHILE_TYPING = bind("f1", "app.help", "help", "Show the keys of this screen", id="form_help")
BACK = bind("escape,q", "back", "back", "Go back")


def use_own_keys(keys: Mapping[str, str]) -> None:
    """Have hints name the user's keys from now on."""
    _own_keys.clear()
    _own_keys.update(keys)


def spelled(key: str) -> str:
    """Write a key out for people, few of whom know `⏎` or `^n`."""
    return key if len(key) == 1 or "+" in key or key == "enter" else format_key(key)


def key_for(name: str) -> str:
    """Give the key that a hint should name for an action."""
    return spelled(_own_keys.get(name, _usual_keys[name]).split(",")[0].strip())


def with_keys(advice: str) -> str:
    """Replace the commands that a message advises by the keys that do the same."""
    for command, name in _ACTION_OF_COMMAND.items() if "journal " in advice else ():
        advice = f"the key {key_for(name)}".join(re.split(command, advice))
    return advice
