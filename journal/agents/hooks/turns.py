"""Noting how an agent's turn came to rest, and a few of its words."""

from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession, Turn
from journal.sessions.turns import read_turn, save_turn
from journal.status.excerpt import excerpt
from journal.text.moments import now
from journal.vendors.vendor import AgentEvent


def note_turn(workspace: Workspace, live: LiveSession, event: AgentEvent) -> None:
    key, moment = live.session.key, now().timestamp()
    turn = read_turn(workspace, key)
    if event.kind == "interruption":
        turn = Turn("stopped", moment, interruption=event.text, words=turn.words)
    elif event.kind == "words":
        turn = turn._replace(words=excerpt(workspace, event.text, moment))
    elif event.kind == "question" and event.text:
        turn = Turn(
            "waiting", moment, excerpt(workspace, event.text, moment).text, words=turn.words
        )
    elif event.kind == "start":
        turn = Turn("working" if event.is_mid_turn else "waiting", moment, words=turn.words)
    elif event.text:
        turn = Turn("waiting", moment, words=excerpt(workspace, event.text, moment))
    elif live.state == "working" or (turn.question and event.kind == "turn end"):
        turn = Turn("waiting", moment, words=turn.words)
    save_turn(workspace, key, turn)
