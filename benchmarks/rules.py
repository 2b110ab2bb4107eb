"""The learning rules against their peers, and the rest of the maths against plain NumPy."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import adaptfilt
import numpy as np
import padasip
from pyroomacoustics.adaptive import NLMS, BlockLMS
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import Perceptron

import nnlecture as nn

from .report import against, seconds, table, times_faster

rng = np.random.default_rng(0)
Rows = Iterator[tuple[Any, ...]]


def feed(peer: Any, u: np.ndarray, d: np.ndarray) -> None:
    """pyroomacoustics takes one sample at a time."""
    for sample, desired in zip(u, d):
        peer.update(sample, desired)


def filter_row(n: int, m: int, target: int) -> tuple[Any, ...]:
    """LMS and NLMS on one signal. Each peer gets its input ready made, in the form it likes."""
    u, d = rng.normal(size=(2, n))
    X, eta = np.array(nn.delay_line(u, m)), 0.1 / m
    lms = {
        "padasip": lambda: padasip.filters.FilterLMS(m, mu=eta, w="zeros").run(d, X),
        "adaptfilt": lambda: adaptfilt.lms(u, d, m, eta),
        "pyroomacoustics": lambda: feed(BlockLMS(m, mu=eta, L=1), u, d),
    }
    nlms = {
        "padasip": lambda: padasip.filters.FilterNLMS(m, mu=0.1, w="zeros").run(d, X),
        "adaptfilt": lambda: adaptfilt.nlms(u, d, m, 0.1),
        "pyroomacoustics": lambda: feed(NLMS(m, mu=0.1), u, d),
    }
    cells = []
    for ours, peers in ((partial(nn.lms, eta=eta), lms), (partial(nn.nlms, eta=0.1), nlms)):
        name = min(peers, key=lambda name: seconds(peers[name], 0.1))
        inputs = (nn.delay_line(u, m), X)
        ratios = [against(times_faster(partial(ours, x, d), peers[name]), target) for x in inputs]
        cells += [", ".join(ratios), name]
    return f"{n:,} × {m}", f"{target}×", *cells


def ensemble_row() -> tuple[Any, ...]:
    """200 trials of the equaliser."""
    trials = nn.data.trials(nn.data.equaliser, 200, n=1500)
    tables = [(np.array(X), d) for X, d in trials]

    def peer() -> Any:
        runs = (padasip.filters.FilterLMS(11, mu=0.025, w="zeros").run(d, X) for X, d in tables)
        return np.mean([e**2 for _, e, _ in runs], axis=0)

    ratio = times_faster(lambda: nn.ensemble(trials, 0.025), peer)
    return "ensemble, 200 × 1,500 × 11", "50×", against(ratio, 50), "padasip", "", ""


def perceptron_rows() -> Rows:
    """The same epochs of the same rule, on clean labels and with a tenth of them flipped."""
    others = [(3000, 57, 2), (50_000, 7, 2), (40_000, 100, 2), (400_000, 30, 2), (8000, 2000, 2)]
    for n, m, target in [(200, 2, 10), (100_000, 20, 3), (20_000, 784, 2), *others]:
        X, cells = rng.normal(size=(n, m)), []
        clean = np.where(X @ rng.normal(size=m) > 0, 1, -1)
        for labels in (clean, np.where(rng.random(n) < 0.1, -clean, clean)):
            ours = partial(nn.perceptron, X, labels, max_epochs=10, at_zero="mistake")
            peer = Perceptron(shuffle=False, tol=None, max_iter=ours().epochs)
            cells.append(against(times_faster(ours, partial(peer.fit, X, labels)), target))
        yield f"{n:,} × {m}", f"{target}×", *cells


def plain_calls(n: int) -> dict[str, tuple[Callable[[], Any], Callable[[], Any]]]:
    """Each of ours, with the plain call that does its work unchecked."""
    X, d, w = rng.normal(size=(n, 16)), rng.normal(size=n), rng.normal(size=16)
    labels, noisy = np.sign(X @ w), np.sign(X @ w + d)

    def program(labels: np.ndarray) -> Any:
        Z = labels[:, None] * np.c_[np.ones(n), X]
        return linprog(np.zeros(17), -Z, -np.ones(n), bounds=(None, None))

    return {
        "`wiener`, `lstsq`": (lambda: nn.wiener(X, d), lambda: np.linalg.lstsq(X, d)),
        "`separability`, `linprog`": (lambda: nn.separability(X, labels), lambda: program(labels)),
        "the same, not separable": (lambda: nn.separability(X, noisy), lambda: program(noisy)),
        "`sigmoid`, `expit`": (lambda: nn.neurons.sigmoid(X, w), lambda: expit(X @ w)),
        "`linear`, `X @ w + b`": (lambda: nn.neurons.linear(X, w), lambda: X @ w + 1),
        "`unknown_system`, its draws": (
            lambda: nn.data.unknown_system(n, w),
            lambda: np.random.default_rng(0).normal(size=(n, 17)),
        ),
    }


def plain_rows() -> Rows:
    """Our time over the plain call's at two sizes, and how ours grows between them."""
    small, large = plain_calls(2000), plain_calls(20_000)
    for name in small:
        (ours, plain), (more, more_plain) = ([seconds(c) for c in s[name]] for s in (small, large))
        yield name, f"{ours / plain:.2f}", f"{more / more_plain:.2f}", f"{more / ours:.1f}×"


def main() -> None:
    """Print the three tables."""
    warnings.simplefilter("ignore")
    sizes = [(1000, 4, 30), (1000, 64, 30), (7000, 13, 50), (15_000, 64, 50), (50_000, 32, 50)]
    table(
        "Filters",
        "Samples × taps | Target | `lms` (delay line, table) | Against | `nlms` | Against",
        [*(filter_row(*size) for size in [*sizes, (20_000, 256, 15)]), ensemble_row()],
    )
    table("Perceptron", "Examples × inputs | Target | Clean | Noisy", perceptron_rows())
    table(
        "The rest of the maths",
        "Ours, and the plain call | Time ratio, 2,000 × 16 | 20,000 × 16 | Growth of ours",
        plain_rows(),
    )
