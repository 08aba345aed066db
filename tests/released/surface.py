"""What programs can rely on, as the installed command shows it from outside.

Each function gives a set of one-line facts, so that a later version may add facts and lose none.
"""

import json
import os
import re
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.repository import COMMAND

CHECK = "grep -q BUG app.py && { echo 'FAILED t.py::test_a - no'; echo '1 failed, 2 passed in 1s';"
CHECK += " exit 1; }; echo '3 passed in 1s'"


def _usage(repo, words):
    return " ".join(repo.journal(*words, "--help").split("\n\n")[0].split())


def _subcommands(repo, words):
    listed = repo.journal(*words, "--help")
    if not words:
        return re.findall(r"(?m)^  ([a-z]+)  ", listed)
    return re.findall(r"(?m)^    ([a-z]+)  ", listed) if " ACTION " in listed else []


def commands(repo, words=()):
    """Each command, with its flags, whether they take a value, its choices and its operands."""
    name = " ".join(("journal", *words))
    options = repo.journal(*words, "--help").partition("\noptions:")[2]
    # Since Python 3.13, `-n N, --limit N` is printed as `-n, --limit N`.
    options = re.sub(r"(?m)^  (-\w), (--[\w-]+)( [A-Z{])", r"  \1 N, \2\3", options)
    flags = re.findall(r"(?m)(?:^  |, )(--?[a-zA-Z][\w-]*)( [A-Z{]| ?)", options)
    facts = {name, *(f"{name} {flag}" + " VALUE" * bool(value.strip()) for flag, value in flags)}
    usage = _usage(repo, words)
    for choices in re.findall(r"\{(.*?)\}", usage):
        facts |= {f"{name} takes {choice}" for choice in choices.split(",")}
    required = re.findall(r"--[\w-]+", re.sub(r"\[[^\]]*\]", "", usage))
    facts.add(f"{name} requires the flags {required}")
    for subcommand in _subcommands(repo, words):
        facts |= commands(repo, (*words, subcommand))
    return facts


def _keys(value, path=""):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            yield from _keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} is a list"
        for member in value:
            yield from _keys(member, f"{path}[]")
    elif value is not None:
        kind = {str: "text", bool: "a flag"}.get(type(value), "a number")
        yield f"{path} is {kind}"


def _day(repo):
    """Yields commands, and between them changes the repository so that every list has a member."""
    yield from (["next"], ["check"], ["undo"], ["status"], ["drift"], ["doctor"])
    repo.write("app.py", "VALUE = 1\n")
    repo.write("old.py", "OLD = 1\n")
    repo.commit("Start")
    yield ["init", "--check", f"tests={CHECK}"]
    yield ["in", "Fix paging"]
    for role in ("next", "doing", "blocker", "done"):
        yield ["add", role, f"A {role} item on old.py"]
    yield ["add", "next", "Rotate the key", "--dry-run"]
    yield ["add", "next", "Rotate the key"]
    yield from (["done", "item"], ["done", "rotate"], ["next"], ["add", "later", "x"])
    yield ["decide", "Use offsets", "--why", "easy", "--rejected", "pages", "--constraint", "sort"]
    yield ["decide", "Use cursors", "--supersedes", "offsets"]
    texts = ("hypothesis", "next", "confirmed", "assume", "ruled-out", "risk", "first-action")
    yield ["work", "set", *(word for flag in texts for word in (f"--{flag}", f"The {flag}"))]
    yield ["work", "set", "--file", "old.py", "--scope", "*.py", "--prove-with", "tests"]
    yield from (["work", "set"], ["work", "set", "--file", "../outside.py"], ["work", "list"])
    repo.write("app.py", "BUG = 1\n")
    yield from (["check", "--dry-run"], ["check"])
    repo.write("app.py", "BUG = 2\n")
    yield from (["check", "tests"], ["failures"], ["note", "add", "A fact", "--file", "app.py"])
    yield from (["handoff", "new", "paging"], ["handoff", "new", "paging"])
    yield ["handoff", "revise", "paging", "--reason", "Wider", "--description", "All of it"]
    yield from (["handoff", "start", "paging"], ["handoff", "remember", "paging"])
    repo.write("app.py", "BUG = 3\n")
    repo.commit("Work")
    yield from (["note", "list"], ["note", "confirm", "fact"], ["note", "correct", "fact", "Fact"])
    yield from (["out"], ["out", "--summary", "Half", "--dry-run"])
    yield ["out", "--summary", "Half", "--done", "x", "--next", "y", "--blocker", "z", "--commit"]
    repo.git("mv", "old.py", "new.py")
    repo.git("worktree", "add", "-q", "../second")
    type(repo)(repo.path.parent / "second").journal("in")
    for folder in ("work", "notes", "handoffs", "failures", "sessions"):
        repo.write(f".journal/{folder}/broken.md", "---\nid: [\n---\n")
    repo.append("DECISIONS.md", "".join(f"\n## Rule {n}\n- Why: taste\n" for n in "ABCDEF"))
    yield from (["in", "--check"], ["status"], ["brief", "--budget", "400", "--task", "paging"])
    yield from (["drift"], ["doctor"], ["log"], ["stats"], ["search", "paging"], ["failures"])
    yield from (["work", "list"], ["note", "list"], ["handoff", "list"], ["export", "markdown"])
    yield from (["show", "paging"], ["show", "nothing"], ["explain", "nothing.md"])
    yield from (["explain", "PROGRESS.md"], ["explain", "DECISIONS.md"])
    yield ["explain", ".journal/handoffs/handoff-paging.md", "--as", "handoff"]
    for flag in ("--fix", "--dismiss"):
        yield ["drift", flag, repo.json("drift")["findings"][0]["id"]]
    yield ["failures", "--dismiss", repo.json("failures")["failures"][0]["id"]]
    repo.write(".aictx/continuity/decisions.jsonl", '{"decision": "Use UTC"}\nnot JSON\n')
    yield from (["work", "pause"], ["work", "resume"], ["work", "finish"], ["work", "start", "New"])
    repo.append(next(Path.home().glob(".claude/projects/*/memory/handoff-paging.md")), "More\n")
    yield from (["handoff", "resolve", "paging"], ["note", "retract", "fact"], ["handoff", "list"])
    yield from (["tidy", "--keep", "1"], ["undo"], ["import", "aictx"], ["trust", "../other.md"])
    yield from (["setup", "claude"], ["setup", "claude", "--remove"], ["setup", "git"])
    repo.write("app.py", "VALUE = 2\n")
    yield from (["out", "--summary", "Done", "--commit-all"], ["failures"], ["no-such-command"])


def answers(repo):
    """The exit code of each command of one day, and the keys and types of its JSON."""
    facts = set()
    for number, words in enumerate(_day(repo), 1):
        outcome = repo.run(*words, "--json")
        name = " ".join(words[: 1 + (words[0] in ("work", "note", "handoff"))])
        facts.add(f"{name}, as command {number} of the day, exits {outcome.code}")
        facts |= {f"{name} {key}" for key in _keys(json.loads(outcome.out or "{}"))}
    passed_through = repo.spawn("run", "--", sys.executable, "-c", "exit(7)").code
    facts.add(f"run exits {passed_through} after a command that exits 7")
    facts.add(f"hook exits {repo.spawn('hook', 'claude', stdin='no JSON').code} on a bad event")
    return facts


def _accepted(schema):
    for option in schema.get("anyOf", [schema]):
        kind = option["type"] + (f" of {option['items']['type']}" if "items" in option else "")
        yield from map(repr, option["enum"]) if "enum" in option else [kind]


async def mcp_tools(repo):
    facts = set()
    for words in (["mcp"], ["mcp", "--read-only"]):
        server = StdioServerParameters(
            command=COMMAND, args=words, cwd=repo.path, env=dict(os.environ)
        )
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
        for tool in tools:
            name, schema = f"{' '.join(words)}: {tool.name}", tool.input_schema
            facts.add(f"{name} requires {sorted(schema.get('required', []))}")
            for argument, about in schema["properties"].items():
                facts |= {f"{name} takes {argument} as {kind}" for kind in _accepted(about)}
                facts.add(f"{name} defaults {argument} to {about.get('default')!r}")
    return facts
