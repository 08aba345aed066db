"""The dashboard's table of actions. `app.do` names a method of `DashboardActions`."""

from journal.tui.base.keys import HELP, Action

ACTIONS = (
    Action("i", "app.do('clock_in')", "clock in", "Clock in", 2),
    Action("o", "app.do('clock_out')", "clock out", "Clock out", 2),
    Action(
        "s", "app.do('sessions')", "sessions", "Browse sessions, handoffs, notes and failures", 4
    ),
    Action("a", "app.do('add')", "add", "Add a step, a decision or a work note, by the pane", 3),
    Action("space", "app.do('tick')", "tick", "Tick the step, or reopen it", 5),
    Action("r", "app.do('reword')", "reword", "Reword the line, or supersede the decision", 8),
    Action("K,shift+up", "app.do('move_up')", "up", "Move the step up"),
    Action("J,shift+down", "app.do('move_down')", "down", "Move the step down"),
    Action("x,delete", "app.do('remove')", "remove", "Remove the line, or withdraw or dismiss it"),
    Action(
        "m", "app.do('correct')", "misread", "Misread? Correct which file leads, or what is a step"
    ),
    Action("d", "app.do('decide')", "decide", "Record a decision", 7),
    Action("w", "app.do('update_work')", "work", "Note the next action, a hunch or a dead end", 7),
    Action("t", "app.do('choose_task')", "task", "Start, resume, pause or finish a task", 9),
    Action("c", "app.do('checks')", "checks", "Run the checks", 4),
    Action("C", "app.do('run_on_save')", "on save", "Run the check after every save, or stop that"),
    Action("W", "app.do('why')", "why", "Show the decisions and dead ends behind a changed file"),
    Action("f", "app.do('fix')", "fix", "Fix what the warning is about"),
    Action("h", "app.do('hand_off')", "handoff", "Write a handoff"),
    Action("enter", "open", "open", "Open what is under the cursor"),
    Action("v", "whole_file", "file", "Show the whole file, or only its steps", 9),
    Action("e", "edit", "edit", "Open $EDITOR at this line", 8),
    Action("b", "app.do('show_brief')", "brief", "Show the brief that the next session gets"),
    Action("y", "app.do('copy_brief')", "copy brief", "Copy the brief"),
    Action("Y", "app.do('copy_standup')", "stand-up", "Copy the stand-up: done, next and blocked"),
    Action("p", "app.do('projects')", "projects", "Switch to another project", 7),
    Action("u", "app.do('take_back')", "undo", "Undo your last write", 8),
    Action("slash", "app.do('search')", "search", "Search every record", 6),
    Action("1", "pane(0)", "progress", "Go to PROGRESS"),
    Action("2", "pane(1)", "decisions", "Go to DECISIONS"),
    Action("3", "pane(2)", "work", "Go to WORK"),
    Action("4", "pane(3)", "warnings", "Go to the warnings, where the journal and git disagree"),
    Action("tab,right", "turn(1)", "next pane", "Go to the next pane"),
    Action("shift+tab,left", "turn(-1)", "pane before", "Go to the pane before"),
    Action("plus", "zoom", "zoom", "Zoom the pane, or show all three"),
    Action("T", "app.change_theme", "theme", "Choose a theme"),
    HELP,
    Action("q", "app.quit", "quit", "Quit; a session stays open", 1),
)
_FOOTER_RANKS: dict[str | None, dict[str, int]] = {
    "decisions": {"a": 0, "space": 0, "r": 0, "d": 3, "enter": 5, "x": 8},
    "work": {"a": 0, "space": 0, "r": 0, "d": 0, "v": 0, "w": 3, "t": 4, "enter": 3, "C": 7},
    "change": {"a": 0, "space": 0, "r": 0, "d": 0, "v": 0, "enter": 2, "e": 2, "W": 3},
    "drift": {"a": 0, "space": 0, "r": 0, "d": 0, "w": 0, "f": 1, "x": 1, "e": 3},
}
_REMOVING: dict[str | None, str] = {"decisions": "withdraw", "drift": "dismiss"}


def footer_actions(pane: str | None, *, is_in: bool, can_tick: bool) -> list[Action]:
    """The footer offers what fits the pane in use, and the next move of the day."""
    ranks = {
        "i" if is_in else "o": 6,
        **_FOOTER_RANKS.get(pane, {}),
        **({} if can_tick else {"space": 0}),
    }
    labels = {"x": _REMOVING.get(pane, "remove"), "enter": "diff" if pane == "change" else "open"}
    return [
        action._replace(
            footer=ranks.get(action.key, action.footer), label=labels.get(action.key, action.label)
        )
        for action in ACTIONS
    ]
