"""What an agent's hook reports, in the same terms for every vendor."""

from __future__ import annotations

TYPE_CHECKING = False  # Importing typing would cost the hook most of its time.
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["start", "edit", "command", "pause", "compaction", "end"]

AGENTS = ("claude", "codex", "gemini", "cursor")


class AgentEvent:
    """A `pause` records nothing: it is a moment at which the agent can be told something."""

    agent = ""
    conversation = ""  # the vendor's own id
    folder = ""  # where the agent is working
    in_subagent = False

    def __init__(
        self,
        kind: Kind,
        *,
        paths: tuple[str, ...] = (),
        command: str = "",
        exit_code: int | None = None,
        output: str = "",
        can_answer: bool = True,
    ) -> None:
        self.kind = kind
        self.paths = paths  # as the agent names them
        self.command = command
        self.exit_code = exit_code  # None: the agent did not say
        self.output = output
        self.can_answer = can_answer  # whether the agent reads what the hook prints
