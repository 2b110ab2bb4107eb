"""What keeps a long run polite: it can be stopped, shows progress and has bounded memory."""

import time
from collections.abc import Iterator

from tqdm import tqdm

BLOCK = 20_000_000  # multiplications between two looks at the stop button: some milliseconds
KEPT = 1_050_000  # numbers in a trajectory, past which it is thinned to an even sample


def blocks(total: int, cost: int, unit: str = "steps") -> Iterator[tuple[int, int]]:
    """Cut `total` items, each of `cost` multiplications, into ranges (start, stop).

    Compiled code ignores Jupyter's stop button, but Python hears it between two ranges. A
    progress bar appears after a second.
    """
    size = max(1, BLOCK // (cost + 30))  # 30: what an item costs beyond its multiplications
    yield 0, min(size, total)  # before the clock starts: this one may include the compilation
    done, patience = size, time.monotonic() + 1
    while done < total and time.monotonic() < patience:
        yield done, min(done + size, total)
        done += size
    if done < total:
        with tqdm(total=total, initial=done, unit=f" {unit}", leave=False) as bar:
            for start in range(done, total, size):
                yield start, min(start + size, total)
                bar.update(size)


def stride(steps: int, width: int) -> int:
    """Keep one row in this many, of a trajectory of `steps` rows of `width` weights."""
    return -(-steps // max(1, KEPT // width))
