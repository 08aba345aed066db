"""What set-up gives an agent to read. Every word costs context in every session."""

INSTRUCTIONS = "AGENTS.md"
ROUTINE = """\
## Session journal (skip this if `journal` is not installed)
1. Clock in: `journal in "TASK"` prints the brief. Start at its next step, and retry nothing that it lists as ruled out.
2. Keep to one task. Save what you learn: `journal work set --hypothesis|--ruled-out|--next "..."`, `journal decide "..." --why "..."`. `journal why PATH` tells what was decided and ruled out for a file.
3. If the task is unfinished, leave a handoff: `journal handoff new TOPIC --body -`.
4. Clock out when the task is done or the context is filling: `journal out --summary "..." --done "..." --next "..."`. Add `--commit` only if the user wants you to commit.

If asked for `--session`, give the id from your brief. The MCP tools `resume` and `finalize` do the same jobs. If a sandbox or a policy refuses one of these, tell the user.
"""  # noqa: E501

WRITTEN_BY_SETUP = "Written by `journal setup`"
OWN_FILE = f"{WRITTEN_BY_SETUP}, which leaves this file alone once you edit it."

# Of each text that a release has written. Set-up replaces or removes only what is listed here,
# so a text that changes gets a new entry, and keeps its old one.
CHECKSUMS = (
    "eebcf0e2", "a73155d7", "b2e1c69e",  # the routine
    "31092f22", "1ca727d6", "d0f0d7e0", "99f12891", "ebbd35cb", "ec11a46e", "8e5bf5c1",  # skills
    "be21f1bd", "ee8404f5", "1b6a889f", "0d688cf7",  # OpenCode's plugin
)  # fmt: skip

# By name: when it is for, and what to do.
_SKILLS = {
    "clock-in": (
        "Start a work session from the journal's brief.",
        'Run `journal in "TASK"` with the task that the user named, or `journal in` with none.\n'
        "Tell the user in a few lines where things stand and what you will do first.\n"
        "Retry nothing that the brief lists as ruled out.",
    ),
    "clock-out": (
        "End the work session and record it in the journal.",
        'Run `journal out --summary "..."`, with `--done "..."` for each finished step,\n'
        '`--next "..."` for what remains and `--blocker "..."` for each known issue.\n'
        "Add `--commit` only if the user wants you to commit.\n"
        "It runs the approved checks. Tell the user their result, also if one failed.",
    ),
    "handoff": (
        "Write a handoff in the journal, so that another session can finish this task.",
        'Run `journal handoff new TOPIC --description "..." --body -`, and give it Markdown on\n'
        "stdin: the diagnosis with file:line, each wrong turn and why, and the next action.\n"
        'If the topic exists, use `journal handoff revise TOPIC --reason "..." --body -`.',
    ),
}
SKILLS = {
    name: f"---\nname: {name}\ndescription: {about}\n---\n{steps}\n\n<!-- {OWN_FILE} -->\n"
    for name, (about, steps) in _SKILLS.items()
}
