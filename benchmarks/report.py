"""Timing and tables, shared by the benchmarks."""

import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import Any


def seconds(call: Callable[[], Any], budget: float = 0.4) -> float:
    """The median time of a call, after one to warm up: at least three, and more if they fit."""
    call()
    times: list[float] = []
    while len(times) < 3 or sum(times) < budget and len(times) < 500:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return median(times)


def times_faster(ours: Callable[[], Any], peer: Callable[[], Any]) -> float:
    """The median ratio of seven rounds, taken in turns, since a machine's speed drifts."""
    return median(seconds(peer, 0.05) / seconds(ours, 0.05) for _ in range(7))


def against(ratio: float, target: float) -> str:
    """A ratio, marked if it falls short of its target."""
    decimals = 2 if ratio < 4 else 1 if ratio < 20 else 0
    return f"{ratio:.{decimals}f}×" + (" **miss**" if ratio < target else "")


def table(title: str, header: str, rows: Iterable[Iterable[Any]]) -> None:
    """Print a Markdown table, row by row as they are measured."""
    print(f"\n### {title}\n\n| {header} |\n|{'---|' * (header.count('|') + 1)}")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
