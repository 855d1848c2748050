"""Time a peer at the best of its settings."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from typing import TypedDict, TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0))
THREAD_COUNTS = sorted({1, max(CORES // 2, 1), CORES})


class Figure(TypedDict):
    seconds: float
    setting: str


def time_each(work: Callable[[T], object], items: Iterable[T]) -> list[float]:
    times = []
    for item in items:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return times


def fastest(settings: Mapping[str, Callable[[T], object]], trial: T, rounds: int = 3) -> str:
    """Name the setting with the best time on a trial. They take turns, so that a slow moment hits them alike."""
    times = [(time_each(work, [trial])[0], name) for _ in range(rounds) for name, work in settings.items()]
    return min(times)[1]
