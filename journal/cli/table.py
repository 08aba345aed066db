"""Every command. A module is imported only when one of its commands runs.

A command `x` is the function `x_command(parser)` in its module, which adds the command's
arguments and returns the function that runs it.
"""

# By heading in `journal --help`: name, module, summary.
COMMANDS = {
    "The daily loop": (
        ("in", "clock_in", "clock in, and print the brief"),
        ("out", "clock_out", "run the checks and clock out"),
        ("continue", "history", "resume an agent's conversation, or start one from the brief"),
        ("status", "status", "show progress, work, checks and drift"),
        ("next", "status", "print the next step"),
        ("brief", "status", "print what the next session needs"),
        ("add", "progress", "add a next step, a started one, a blocker or a done item"),
        ("done", "progress", "tick the open item that matches"),
        ("decide", "progress", "record a decision"),
        ("work", "progress", "start, update, pause, resume or finish the current step"),
        ("standup", "projects", "print done, next and blocked, ready to paste"),
        ("projects", "projects", "list your projects, each with its next step"),
        ("undo", "upkeep", "take back your last write"),
    ),
    "Evidence": (
        ("check", "checks", "run the checks"),
        ("run", "checks", "run a command, and remember a failure"),
        ("failures", "checks", "list remembered failures"),
        ("sources", "sources", "list the files that are read, or correct the choice"),
        ("drift", "drift", "list where the journal and the repository disagree"),
    ),
    "History": (
        ("log", "log", "list past sessions"),
        ("show", "history", "show a session or any other record"),
        ("search", "log", "search every kind of record"),
        ("why", "why", "show what was decided, ruled out and done in a file"),
        ("stats", "history", "show time, checks and repeated failures"),
        ("handoff", "records", "write, revise, resolve or list handoffs"),
        ("note", "records", "add, confirm, retract or list notes"),
        ("tidy", "records", "move old finished items to the archive"),
    ),
    "Agents and teams": (
        ("setup", "setup", "connect this repository to an agent, or to git's merge"),
        ("hook", "agents", "take an agent's event on stdin"),
        ("statusline", "agents", "print one line for an agent's status bar"),
        ("mcp", "mcp", "serve the journal over MCP on stdio"),
        ("merge", "merge", "merge two versions of a journal file; git calls this"),
        ("import", "history", "bring in another tool's records"),
        ("export", "history", "write a report as Markdown, or to Notion"),
    ),
    "Set-up": (
        ("demo", "demo", "open the app on a throw-away example"),
        ("init", "upkeep", "create missing files and suggest checks (optional)"),
        ("explain", "upkeep", "show how a file is read"),
        ("doctor", "upkeep", "check the set-up and the records"),
        ("trust", "upkeep", "allow a link or path that leads out of the repository"),
        ("completion", "completion", "print a shell's completion script"),
    ),
}
BY_NAME = {row[0]: row for rows in COMMANDS.values() for row in rows}
