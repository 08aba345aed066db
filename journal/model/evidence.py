"""How far a statement can be trusted."""

from enum import StrEnum


class Evidence(StrEnum):
    VERIFIED = "verified"
    OBSERVED = "observed"
    CLAIMED = "claimed"
    INFERRED = "inferred"
    STALE = "stale"
    CONTRADICTED = "contradicted"
    RETRACTED = "retracted"

    @property
    def glyph(self) -> str:
        return _GLYPHS[self]

    @property
    def label(self) -> str:
        return f"{self.glyph} {self.value}"


_GLYPHS = {
    Evidence.VERIFIED: "✓",
    Evidence.OBSERVED: "◉",
    Evidence.CLAIMED: "○",
    Evidence.INFERRED: "≈",
    Evidence.STALE: "◌",
    Evidence.CONTRADICTED: "≠",
    Evidence.RETRACTED: "⊘",
}
