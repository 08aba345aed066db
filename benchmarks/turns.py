"""Takes samples in turns, so that a busy moment costs every contender alike."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.programs import Command, expect, run

# Takes the number of the turn and gives milliseconds.
Sampler = Callable[[int], float]

_WARM_UPS = 2


def medians(turns: int, *samplers: Sampler | None) -> list[float | None]:
    """None stands for a peer that could not be installed."""
    samples: dict[Sampler, list[float]] = {sampler: [] for sampler in samplers if sampler}
    for turn in range(_WARM_UPS + turns):
        for sampler in reversed(samples) if turn % 2 else samples:
            samples[sampler].append(sampler(turn))
    return [sampler and median(samples[sampler][_WARM_UPS:]) for sampler in samplers]


def timed(command: Command, folder: Path, *words: str, stdin: str = "") -> float:
    """The whole process, which must succeed and print these words."""
    started = time.perf_counter()
    output = run(command, folder, stdin)
    elapsed = time.perf_counter() - started
    expect(output, *words)
    return elapsed * 1000


def timing(command: Command, folder: Path, *words: str) -> Sampler:
    return lambda _: timed(command, folder, *words)
