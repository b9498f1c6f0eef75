"""Timing several kinds of work in turns, so that a slow spell of the machine falls on all alike."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from statistics import median
from typing import Any

Job = Callable[[], float]
"""Does some work, and says how many seconds it took."""

_TURNS = 5


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def jobs(work: Callable[[Any], object], inputs: Iterable[object]) -> list[Job]:
    return [partial(seconds, work, one) for one in inputs]


def in_turns[K: Hashable](work: Mapping[K, Sequence[Job]]) -> dict[K, float]:
    """The median of each. A turn begins with one job that is not counted, to warm the caches."""
    times: dict[K, list[float]] = defaultdict(list)
    for turn in range(_TURNS):
        for key, own in work.items():
            if share := own[turn::_TURNS]:
                own[turn - 1]()
                times[key] += [job() for job in share]
    return medians(times)


def medians[K: Hashable](times: Mapping[K, Sequence[float]]) -> dict[K, float]:
    return {key: median(own) for key, own in times.items()}
