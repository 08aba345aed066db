"""On whose behalf a command acts: a write belongs to them, and only they can undo it."""

from typing import NamedTuple


class User(NamedTuple):
    """The person, unless it names an agent. What is not known is empty."""

    agent: str = ""  # such as "claude"
    conversation: str = ""
    session: str = ""  # the id that was given, as by --session
    person: str = ""  # as git names them

    def is_same_as(self, other: "User") -> bool:
        def agree(one: str, another: str) -> bool:
            return one == another or "" in (one, another)

        if self.session and self.session == other.session:
            return True
        if self.agent != other.agent:
            return False
        if self.agent:
            return agree(self.conversation, other.conversation)
        return agree(self.person, other.person)
