"""Adaptive filters: a linear neuron that learns from one example at a time."""

import warnings
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike

from . import checks, rules
from .cache import aligned
from .checks import Array, frozen
from .longruns import BLOCK, blocks, stride
from .rules import Rule, lms_rule
from .runs import DivergenceWarning, Ensemble, FilterRun

BLOWN_UP = 1e4  # an error this many times the size of the signals counts as divergence
OUR_RULES = (lms_rule, rules.logistic_rule, rules.hebb_rule, rules.oja_rule)


def delay_line(signal: ArrayLike, taps: int) -> Array:
    """The inputs of a temporal filter: row n is u(n), u(n−1), …, with zeros before the start.

    The rows are overlapping, read-only views of one copy of the signal, so the memory needed
    grows with N and not with N × taps.

    >>> nn.delay_line([1, 2, 3], taps=2)
    array([[1., 0.],
           [2., 1.],
           [3., 2.]])
    """
    u, taps = checks.vector(signal, "signal"), checks.count(taps, "taps")
    checks.fits(len(u) + taps, "This delay line")
    newest_first = np.concatenate([u[::-1], np.zeros(taps - 1)])
    return as_strided(newest_first, (len(u), taps), (8, 8), writeable=False)[::-1]


def lms(
    X: ArrayLike,
    d: ArrayLike,
    eta: ArrayLike = 0.05,
    w0: ArrayLike | None = None,
    epochs: int = 1,
    *,
    rule: Rule = lms_rule,
) -> FilterRun:
    """The least-mean-square algorithm: e = d − wᵀx, then w ← w + η e x, for each row of X.

    `eta` is a number, or one per step. The weights start at zero, and there is no bias unless X
    has a column of ones. To run another rule, pass `rule(w, x, d, v, eta)`, a function that
    returns the new weights.

    >>> nn.lms([[1, 2], [0, 1]], [1, 0], eta=0.1).weights
    array([[0.  , 0.  ],
           [0.1 , 0.2 ],
           [0.1 , 0.18]])
    """
    X, d = checks.signals(X, d)
    steps = len(d) * checks.count(epochs, "epochs")
    run = _adapt(X, d, checks.rates(eta, steps, "step"), w0, steps, rule)
    if run.diverged_at is not None:
        advice = f" {_safe_eta(_energies(X).max())}" if rule is lms_rule else ""
        _warn(f"The weights diverged at step {run.diverged_at}.{advice}")
    return run


def nlms(
    X: ArrayLike,
    d: ArrayLike,
    eta: ArrayLike = 0.5,
    w0: ArrayLike | None = None,
    epochs: int = 1,
    *,
    eps: float | None = None,
) -> FilterRun:
    """Normalised LMS: LMS with the learning rate η / (ε + ‖x(n)‖²). Stable for 0 < η < 2.

    ε keeps the step bounded when the input falls silent. Unless `eps` is given, it is a
    thousandth of the mean of ‖x‖², so the weights do not depend on the signals' units.

    >>> nn.nlms([[3, 4]], [5], eta=1, eps=0).w
    array([0.6, 0.8])
    """
    X, d = checks.signals(X, d)
    epochs = checks.count(epochs, "epochs")
    checks.fits(len(d) * epochs, "The record of this run")
    eta = checks.rates(eta, len(d) * epochs, "step")
    energy = _energies(X)
    mean = energy.sum() / len(energy)
    if not 1 / checks.LARGEST < mean < checks.LARGEST:
        checks.squarable(X, "X")
    eps = 1e-3 * mean if eps is None else checks.number(eps, "eps", 0)
    energy = energy + eps if eps else np.where(energy > 0, energy, np.inf)  # silence: no step
    normalised = eta / (energy if epochs == 1 else np.tile(energy, epochs))
    run = _adapt(X, d, frozen(normalised), w0, len(d) * epochs, lms_rule)
    if run.diverged_at is not None:
        advice = "η = 1 is stable, as is any η below 2." if eta.max() >= 2 else "Raise eps."
        _warn(f"The weights diverged at step {run.diverged_at}. {advice}")
    return run


def ensemble(
    trials: Iterable[tuple[ArrayLike, ArrayLike]],
    eta: ArrayLike = 0.05,
    w0: ArrayLike | None = None,
    *,
    rule: Rule = lms_rule,
) -> Ensemble:
    """Run LMS on each (X, d) in `trials`, and average e²(n) over them: the learning curve.

    >>> nn.ensemble([([[1], [1]], [2, 2]), ([[1], [1]], [4, 4])], eta=0.5).mse
    array([10. ,  2.5])
    """
    finals: list[Array] = []
    blown: list[float] = []
    for trial in trials:
        if not isinstance(trial, tuple | list) or len(trial) != 2:
            raise TypeError("trials must be a list of pairs (X, d), such as nn.data.trials gives.")
        X, d = checks.signals(*trial)
        if not finals:
            shape, total, rates = X.shape, np.zeros(len(d)), checks.rates(eta, len(d), "step")
        if X.shape != shape:
            raise ValueError(f"X has shape {shape} in trial 0 but {X.shape} in {len(finals)}.")
        run = _adapt(X, d, rates, w0, len(d), rule, keep_every=len(d))
        total += run.e * run.e
        finals.append(run.w)
        if run.diverged_at is not None:
            blown.append(_energies(X).max())
    if not finals:
        raise ValueError("trials is empty.")
    if blown:
        advice = f" {_safe_eta(max(blown))}" if rule is lms_rule else ""
        _warn(f"{len(blown)} of {len(finals)} trials diverged.{advice}")
    return Ensemble(frozen(total / len(finals)), frozen(np.array(finals)), len(blown))


def _adapt(
    X: Array, d: Array, eta: Array, w0: ArrayLike | None, steps: int, rule: Rule,
    keep_every: int = 0,
) -> FilterRun:  # fmt: skip
    """Run a rule for so many steps, and keep the record."""
    m = X.shape[1]
    w = aligned(checks.start(w0, m))
    checks.fits(steps, "The record of this run")
    layout = _layout(X)
    # What counts as a huge error: compare with d, and with the output of the starting weights.
    # Other rules need not aim v at d, so give them room for weights of size 1 as well.
    size = checks.finite(d, "d")
    reach = (0 if w0 is None else np.abs(w).sum()) + (0 if rule is lms_rule else 1)
    if reach:
        size += reach * max(layout[0].max(), -layout[0].min())
    limit = 1e150 if rule is rules.logistic_rule else min(1e150, BLOWN_UP * float(size))
    every = keep_every or stride(steps, m)
    y, e, kept = np.empty(steps), np.empty(steps), np.empty((steps // every + 2, m))
    kept[0] = w
    if rule in OUR_RULES:
        loop, cost = rules.compiled_loop(rules.filter_loop, rule), m
    else:
        loop, cost = rules.filter_loop(rules.checked(rule)), BLOCK // 10_000
    for start, stop in blocks(steps, cost):
        taken = loop(*layout, d, eta, w, y, e, kept, every, limit, start, stop)
        if taken < stop:
            checks.finite(X, "X")
            y[taken + 1 :] = e[taken + 1 :] = np.nan
            break
    at = np.arange(0, taken + every, every)
    at[-1], kept[len(at) - 1] = taken, w
    diverged = taken < steps or not abs(np.vdot(w, X[-1])) <= limit  # the last update too
    return FilterRun(
        frozen(w), frozen(y), frozen(e), frozen(kept[: len(at)]), frozen(at),
        min(taken, steps - 1) if diverged else None,
    )  # fmt: skip


def _layout(X: Array) -> tuple[Array, int, int]:
    """X as (samples, first, hop): row i starts at samples[first + i·hop].

    In this form one compiled loop reads both a table and a delay line, and copies neither.
    """
    rows, m = X.shape
    if X.strides == (-8, 8):
        return as_strided(X[-1], (rows + m - 1,), (8,), writeable=False), rows - 1, -1
    return checks.packed(X).reshape(-1), 0, m


def _energies(X: Array) -> Array:
    """‖x(n)‖² for every row."""
    return rules.energies(*_layout(X), *X.shape)


def _safe_eta(largest_energy: float) -> str:
    """With η‖x‖² ≤ 1 on every row, no step overshoots, whatever the inputs' statistics."""
    safe = 0.95 / largest_energy  # 0.95: room to round up
    return f"η = {safe:.2g} is stable for these data."


def _warn(message: str) -> None:
    warnings.warn(message, DivergenceWarning, stacklevel=3)
