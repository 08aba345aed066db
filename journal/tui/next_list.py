"""Asking where new steps go."""

from collections.abc import Sequence
from functools import partial

from journal.progress.next_list import SECTION, NextList, plan_choice
from journal.text.plain import clip, without_emphasis
from journal.tui.base.dialogs import Choice
from journal.tui.base.shell import AppShell

_LONGEST_LABEL = 72
_EXPLANATION = "Nothing else in your file is moved. Press m on a step to change this later."


def _label(offered: NextList, has_several_files: bool) -> str:
    if offered == SECTION:
        return 'A section of the journal\'s own, "Next session"'
    title = f"{offered.file} › {offered.title}" if has_several_files else offered.title
    label = f"{title} · {offered.first_step}" if offered.first_step else title
    return clip(without_emphasis(label), _LONGEST_LABEL)


async def ask_where_steps_go(app: AppShell, lists: Sequence[NextList]) -> bool:
    """Let the user choose one of these lists or the journal's section, and store the answer."""
    has_several_files = len({each.file for each in lists}) > 1
    options = [(_label(each, has_several_files), each) for each in (SECTION, *lists)]
    where = "" if has_several_files or not lists else f" in {lists[0].file}"
    chosen = await app.ask(Choice(f"Where do new steps go{where}?", options, _EXPLANATION))
    return chosen is not None and bool(await app.write(partial(plan_choice, chosen=chosen)))
