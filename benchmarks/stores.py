"""The measures of reading the agents' own stores."""

import shutil
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks import programs, repositories, texts
from benchmarks.commands import MEMORY_AND_CPU
from benchmarks.programs import ENVIRONMENT, SCRATCH, expect, run
from benchmarks.table import Row
from benchmarks.turns import Sampler, medians, timed, timing
from tests.stores.examples import WRITERS

_HOME = Path(ENVIRONMENT["HOME"])
_STORES = (".claude", ".codex", ".gemini", ".local/share/opencode")
_DIGESTS = _HOME / ".local/state/session-journal/digests"
_REPOSITORIES, _CONVERSATIONS, _EDITS = 20, 28, 12
_SOURCE = "".join(f"value_{number} = {texts.sentence(number)!r}\n" for number in range(130))
_FAILURE = "E   assert 1 == 2\n\ntest_cart.py:4: AssertionError\n1 failed, 7 passed in 0.31s\n"


def _converse(agent: str, root: Path, number: int) -> Path:
    """Write one of about 900 KB, most of it the contents of files, as in a real transcript."""
    id = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{root}/{number}"))
    commands = [(f"cat {texts.module(step)}", 0, _SOURCE) for step in range(_EDITS)]
    commands += [("pytest -q", 1, _FAILURE), ("make build", 0, "ok"), ("pytest -q", 0, "8 passed")]
    return WRITERS[agent](
        _HOME,
        root,
        id,
        datetime.now().astimezone() - timedelta(hours=3 + 15 * number, seconds=len(root.name)),
        f"Conversation {number}: {texts.sentence(number)}",
        edits=[(texts.module(step), _SOURCE[:4000], _SOURCE[4000:]) for step in range(_EDITS)],
        commands=commands * 2,
        last_words=f"{texts.sentence(number + 1)}. All tests pass.",
        todos=[(texts.sentence(step), "completed") for step in range(3)],
    )


def _remove_stores() -> None:
    for folder in (*(_HOME / name for name in _STORES), _DIGESTS):
        shutil.rmtree(folder, ignore_errors=True)


def _fill_stores(root: Path) -> int:
    """Give their size in megabytes."""
    agents = ("claude", "codex", "claude", "gemini", "claude", "codex", "claude", "opencode")
    for folder in (root, *(SCRATCH / f"other-{number}" for number in range(1, _REPOSITORIES))):
        folder.mkdir(exist_ok=True)
        for number in range(_CONVERSATIONS):
            _converse(agents[number % len(agents)], folder, number)
    files = (file for name in _STORES for file in (_HOME / name).rglob("*") if file.is_file())
    return sum(file.stat().st_size for file in files) // 10**6


def _cold(command: programs.Command, root: Path, *kept_in: Path) -> Sampler:
    def sample(_: int) -> float:
        for folder in kept_in:
            shutil.rmtree(folder, ignore_errors=True)
        return timed(command, root, "Conversation 2:")

    return sample


def reading() -> Iterator[Row]:
    journal, peer = programs.journal(), programs.fast_resume()
    root = repositories.copy_of_ours("with-stores")
    size = _fill_stores(root)
    listing = [peer, "--list", "--all", "--directory", root.name]
    ours, theirs = medians(
        3,
        _cold([journal, "log"], root, _DIGESTS),
        peer and _cold(listing, root, _HOME / ".cache/fast-resume"),
    )
    yield Row(f"First `journal log`, with {size} MB of stores", ours, "`fr --list`", theirs, 0.5)
    (SCRATCH / "no-stores").mkdir()
    shutil.copy(_HOME / ".gitconfig", SCRATCH / "no-stores")
    for name, word in (("log", "Conversation 1:"), ("brief", texts.NEXT_ACTION)):
        # Each has a copy of its own, so that neither spoils the other's caches.
        bare = repositories.copy_of_ours(f"without-stores-{name}")
        ours, without = medians(
            15,
            timing(["env", f"HOME={_HOME}", journal, name], root, word),
            timing(["env", f"HOME={SCRATCH / 'no-stores'}", journal, name], bare),
        )
        yield Row(f"Later `journal {name}`, with those stores", ours, "with none", without, 1.25)
    _remove_stores()


def huge_transcript() -> Iterator[Row]:
    root = repositories.copy_of_ours("huge-transcript")
    path = _converse("codex", root, 1)
    rows = path.read_bytes().partition(b"\n")[2]
    with open(path, "ab") as file:
        while file.tell() < 2 * 10**9:
            file.write(rows)
    measured = run([programs.python(), "-c", MEMORY_AND_CPU, programs.journal(), "log"], root)
    megabytes = float(measured.split()[0])
    expect(run([programs.journal(), "log"], root), "Conversation 1:")
    _remove_stores()
    yield Row("Memory for a transcript of 2 GB", megabytes, "the limit", 100, 1, "MB")
