"""The dashboard's keys.

`row` names a key that the row under the cursor may offer (see `reader`), and `do` names a method of
`DashboardActions`.
"""

from textual.binding import Binding

from journal.tui.keys import HELP, bind

KEYS: list[Binding] = [
    bind("escape", "stop", "stop", "Cancel the checks"),
    bind("escape", "go_back", "back", "Go back to the list", id="stop"),
    bind("n", "row('settle')", "this is next", "Say that this guess is the next step"),
    bind("space", "row('tick')", "tick", "Tick the step, or reopen it"),
    bind("t", "row('take_up')", "work on it", "Make this the current step"),
    bind("t", "row('pause')", "pause", "Leave the step, and keep its notes", id="work_on_it"),
    bind("t", "do('type_step')", "work on it", "Work on something else", show=False),
    bind("f", "row('fix')", "fix", "Fix what the warning is about"),
    bind("A", "do('go_to_agent')", "go to agent", "Go to the agent's tmux pane"),
    bind("R", "row('resume')", "continue", "Resume the conversation in its agent"),
    bind("enter", "fold", "open", "Open or close the folded rows"),
    bind("space", "fold", "open", "Open or close the folded rows", show=False, id="tick"),
    bind("enter", "row('open')", "open", "Open its own screen"),
    bind("enter", "read", "read", "Go to the reader", id="open"),
    bind("e", "row('edit')", "edit", "Open $EDITOR at this line", show=False),
    bind("r", "row('reword')", "reword", "Reword the line", show=False),
    bind("r", "row('supersede')", "supersede", "Replace the decision", id="reword"),
    bind("x,delete", "row('remove')", "remove", "Remove the line", show=False),
    bind("x,delete", "row('dismiss')", "dismiss", "Dismiss the warning", id="remove"),
    bind("x,delete", "row('withdraw')", "withdraw", "Withdraw the decision", id="remove"),
    bind("K,shift+up", "row('move_up')", "move up", "Move the step up", show=False),
    bind("J,shift+down", "row('move_down')", "move down", "Move the step down", show=False),
    bind("W", "row('why')", "why", "Show what was decided and ruled out about this file"),
    bind("i", "do('clock_in')", "clock in", "Clock in"),
    bind("o", "do('clock_out')", "clock out", "Clock out"),
    bind("a", "do('add')", "add", "Add a step, a decision or a note, by the pane"),
    bind("w", "do('note')", "note", "Note the next action or a hunch on the current step"),
    bind("minus", "do('rule_out')", "rule out", "Note in one line what is ruled out"),
    bind("c", "do('run_checks')", "checks", "Run the checks"),
    bind("s", "do('sessions')", "sessions", "Browse sessions, handoffs, notes and failures"),
    bind("slash", "do('search')", "search", "Search every record"),
    *(
        bind(keys, action, label, help, show=False)
        for keys, action, label, help in (
            ("C", "do('run_on_save')", "on save", "Run the check after every save, or stop"),
            ("m", "do('correct')", "misread", "Correct how your files are read"),
            ("d", "do('decide')", "decide", "Record a decision"),
            ("h", "do('hand_off')", "handoff", "Write a handoff"),
            ("N", "do('add_check')", "new check", "Add a check"),
            ("b", "do('show_brief')", "brief", "Show the brief that the next session gets"),
            ("y", "do('copy_brief')", "copy brief", "Copy the brief"),
            ("Y", "do('copy_standup')", "standup", "Copy the stand-up: done, next and blocked"),
            ("p", "do('projects')", "projects", "Switch to another project"),
            ("u", "do('undo')", "undo", "Undo your last write"),
            ("1", "pane(0)", "progress", "Go to PROGRESS"),
            ("2", "pane(1)", "decisions", "Go to DECISIONS"),
            ("3", "pane(2)", "work", "Go to WORK"),
            ("4", "pane(3)", "warnings", "Go to the warnings"),
            ("tab,right", "turn(1)", "next pane", "Go to the next pane"),
            ("shift+tab,left", "turn(-1)", "pane before", "Go to the pane before"),
            ("ctrl+d", "scroll_reader(1)", "reader down", "Scroll the reader down"),
            ("ctrl+u", "scroll_reader(-1)", "reader up", "Scroll the reader up"),
            ("v", "zoom_reader", "view", "Give the reader the whole screen, or go back"),
            ("plus", "zoom", "zoom", "Give this pane the whole screen, or go back"),
            ("T", "app.change_theme", "theme", "Choose a theme"),
            ("q", "app.quit", "quit", "Quit; a session stays open"),
        )
    ),
    HELP,
]
