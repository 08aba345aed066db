"""Every command. A module is imported only when one of its commands runs.

A command `x` is the function `x_command(parser)` in its module, which adds the command's
arguments and returns the function that runs it.
"""

# By heading in `journal --help`: name, module, summary.
COMMANDS = {
    "The daily loop": (
        ("in", "clock", "clock in, and print the brief"),
        ("out", "clock", "run the checks and clock out"),
        ("status", "state", "show progress, work, checks and drift"),
        ("next", "state", "print the first open step"),
        ("brief", "state", "print what the next session needs"),
        ("add", "steps", "add a next step, a started one, a blocker or a done item"),
        ("done", "steps", "tick the open item that matches"),
        ("decide", "steps", "record a decision"),
        ("work", "work", "start, update, pause, resume or finish a task"),
        ("undo", "upkeep", "take back the last write"),
    ),
    "Evidence": (
        ("check", "checks", "run the checks"),
        ("run", "checks", "run a command, and remember a failure"),
        ("failures", "evidence", "list remembered failures"),
        ("drift", "evidence", "list where the journal and the repository disagree"),
    ),
    "History": (
        ("log", "history", "list past sessions"),
        ("show", "history", "show a session or any other record"),
        ("search", "history", "search every kind of record"),
        ("stats", "history", "show time, checks and repeated failures"),
        ("handoff", "handoffs", "write, revise, resolve or list handoffs"),
        ("note", "notes", "add, confirm, retract or list notes"),
        ("tidy", "history", "move old finished items to the archive"),
    ),
    "Agents and teams": (
        ("setup", "agents", "connect this repository to an agent, or to git's merge"),
        ("hook", "agents", "take an agent's event on stdin"),
        ("statusline", "agents", "print one line for an agent's status bar"),
        ("mcp", "agents", "serve the journal over MCP on stdio"),
        ("merge", "teams", "merge two versions of a journal file; git calls this"),
        ("import", "teams", "bring in another tool's records"),
        ("export", "teams", "write a report as Markdown, or to Notion"),
    ),
    "Set-up": (
        ("demo", "app", "open the app on a throw-away example"),
        ("init", "upkeep", "create missing files and suggest checks (optional)"),
        ("explain", "explain", "show how a file is read"),
        ("doctor", "upkeep", "check the set-up and the records"),
        ("trust", "upkeep", "allow a link or path that leads out of the repository"),
        ("completion", "upkeep", "print a shell's completion script"),
    ),
}
BY_NAME = {row[0]: row for rows in COMMANDS.values() for row in rows}
