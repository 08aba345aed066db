"""Conversations in the scratch home's stores."""

import json
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from journal.text.moments import now, stamp
from tests.stores.examples import WRITERS

EDIT = [("app.py", "VALUE = 1", "VALUE = 2")]


def converse(repo, agent, prompt="Fix the last page", *, ago=3600, id=None, folder=None, **deeds):
    """Write a conversation that began `ago` seconds ago, and give its file."""
    when, id = now() - timedelta(seconds=ago), id or str(uuid4())
    return WRITERS[agent](Path.home(), folder or repo.path, id, when, prompt, **deeds)


def append(path, *rows):
    """Add rows to a transcript, as of now."""
    at = stamp(now() + timedelta(milliseconds=1))  # A stamp is rounded down.
    with open(path, "a") as file:
        for row in rows:
            print(json.dumps({"timestamp": at, **row}), file=file)


def claude_row(kind, content, **more):
    return {"type": kind, "uuid": str(uuid4()), "message": {"content": content}, **more}


def told(repo, *words):
    return [each for each in repo.json("log", *words)["sessions"] if each["conversation"]]


def story(repo, session):
    return [(each["kind"], each["text"]) for each in repo.json("show", session["id"])["events"]]
