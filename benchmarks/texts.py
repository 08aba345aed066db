"""What the generated repositories say. The same number always gives the same text."""

from datetime import UTC, datetime, timedelta
from random import Random

from journal.evidence import CheckState
from journal.sessions.finished import write_session
from journal.sessions.model import CommandOutcome, Session
from journal.text.moments import new_id, stamp

TASK = "Fix the empty page"
HYPOTHESIS = "The cursor is None on the last page"
NEXT_ACTION = "Guard the cursor"
FIRST_STEP = "Rotate the signing key"
RARE_WORD = "thundering"
MODULES = 200

_VERBS = ("Add", "Fix", "Cache", "Validate", "Paginate", "Retry", "Document", "Simplify", "Log")
_THINGS = ("order", "invoice", "cart", "coupon", "webhook", "refund", "address", "stock", "token")
_PARTS = ("export", "lookup", "totals", "migration", "endpoint", "serializer", "queue", "index")
_ENDINGS = (
    "for the admin pages",
    "when the `currency` field is missing",
    "so that a slow supplier no longer holds up the checkout",
    "before the next release",
    "in the nightly job",
)


def module(number: int) -> str:
    return f"shop/{_THINGS[number % len(_THINGS)]}/part_{number % MODULES}.py"


def sentence(number: int) -> str:
    pick = Random(number).choice
    return f"{pick(_VERBS)} the {pick(_THINGS)} {pick(_PARTS)} {number} {pick(_ENDINGS)}"


def bullets(mark: str, start: int, size: int) -> str:
    """A list of about `size` bytes."""
    lines: list[str] = []
    while size > 0:
        number = start + len(lines)
        place = f" (`{module(number)}`)" if number % 5 == 0 else ""
        lines.append(f"{mark} {sentence(number)}{place}\n")
        size -= len(lines[-1])
    return "".join(lines)


def progress(size: int) -> str:
    """A fifth of it is open, and the rest is done."""
    return (
        "# Progress\n\n## Current state\n- The checkout works from end to end\n"
        f"\n## Next steps\n- [ ] {FIRST_STEP}\n{bullets('- [ ]', 10_000, size * 14 // 100)}"
        f"\n## In progress\n{bullets('- [ ]', 20_000, size * 3 // 100)}"
        f"\n## Known issues\n{bullets('-', 30_000, size * 3 // 100)}"
        f"\n## Done\n{bullets('- [x]', 40_000, size * 80 // 100)}"
    )


def log(size: int) -> str:
    """Sessions of about 1 KB, the newest first."""
    entries = []
    for number in range(size // 1050):
        day = datetime(2025, 1, 1, tzinfo=UTC) - timedelta(days=number)
        step = sentence(number) if number else FIRST_STEP
        done = bullets("-", 20 * number, 850)
        entries.append(f"\n## {day:%Y-%m-%d}\n\n### Done\n{done}\n### Next\n- {step}\n")
    return "# Progress\n" + "".join(entries)


def decisions(count: int) -> str:
    entries = (
        f"\n## 2025-03-{number + 1:02}: {sentence(50_000 + number)}\n"
        f"- Reason: {sentence(51_000 + number)}\n"
        f"- Rejected: {sentence(52_000 + number)}\n"
        f"- Constraint: {sentence(53_000 + number)}\n"
        for number in range(count)
    )
    return "# Decisions\n" + "".join(entries)


def old_session(number: int) -> tuple[str, str]:
    """The id and text of a session of about 2 KB. One in 500 holds the rare word."""
    started = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=8 * number)
    ended = started + timedelta(minutes=50)
    said = tuple(sentence(100_000 + 20 * number + offset) for offset in range(12))
    commit = Random(number).randbytes(20).hex()
    session = Session(
        id=new_id(ended, "demo"),
        summary=f"Calm the {RARE_WORD} herd" if number % 500 == 0 else said[0],
        actor="Demo User",
        task=said[1],
        started=stamp(started),
        ended=stamp(ended),
        branch="main",
        commits=(commit[:7],),
        files=tuple(module(number + offset) for offset in range(6)),
        checks=(CheckState("tests", result="passed", passed=40, total=40, tree=commit[:16]),),
        seconds=3000,
        head=commit,
        tree=commit[:16],
        commands=(CommandOutcome("python -m unittest", 0, 3),),
        done=said[2:7],
        blockers=said[7:8],
        next=said[8:],
        progress_diff="\n".join(f"+- [x] {words}" for words in said[2:9]),
    )
    return session.id, write_session(session)
