"""Rosenblatt's perceptron: a linear combiner and a hard limiter that learn from mistakes."""

import warnings
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import checks, rules
from .cache import aligned
from .checks import Array, Seed, frozen
from .longruns import BLOCK, KEPT, blocks
from .rules import Rule
from .runs import Y_AT_ZERO, ConvergenceWarning, PerceptronRun


def perceptron(
    X: ArrayLike,
    labels: ArrayLike,
    eta: ArrayLike = 1.0,
    w0: ArrayLike | None = None,
    bias: bool = True,
    max_epochs: int = 1000,
    at_zero: str = "negative",
    *,
    shuffle: bool = False,
    seed: Seed = 0,
    rule: Rule | None = None,
) -> PerceptronRun:
    """Train until an epoch has no mistake. On a mistake, w ← w + η d x, with d = ±1.

    C1 (d = +1) is the label that sorts last. `eta` is a number, or one per epoch. `at_zero` says
    what v = 0 means: C2 ("negative", Haykin), C1 ("positive", Hinton and Hagan) or always a
    "mistake" (scikit-learn). `shuffle` draws a new order for each epoch from `seed`.

    To run another rule, pass `rule(w, x, d, v, eta)`, a function that returns the new weights.
    It sees every example, with the leading +1, and a step that changes w counts as an update.

    >>> nn.perceptron([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])
    Perceptron run: converged after 10 updates in 6 epochs, w = (-2, 2, 1)
    """
    X, d, classes = checks.two_classes(X, labels)
    X, (N, m), bias = checks.packed(X), X.shape, bool(bias)
    max_epochs = checks.count(max_epochs, "max_epochs")
    eta = checks.rates(eta, max_epochs, "epoch")
    if eta.min() < 1 / checks.LARGEST:
        raise ValueError("eta (η) must be above 0, or the perceptron corrects no mistake.")
    if at_zero not in Y_AT_ZERO:
        raise ValueError(f"at_zero must be one of {list(Y_AT_ZERO)}, not {at_zero!r}.")
    w = aligned(np.zeros(m + 1), first=1)  # without a bias, w[0] stays at zero
    w[1 - bias :] = checks.start(w0, m + bias, "input" + " after one for the bias" * bias)

    # From w = 0 a constant η only rescales w. Scaling afterwards keeps that exact: with
    # η = 0.1 in the loop, rounding would move a v of 0 to one side and change the path.
    scale = 1.0
    if rule is None and len(eta) == 1 and (w0 is None or not w.any()):
        scale, eta = eta[0], checks.rates(1.0, 1, "epoch")
    if rule is None:
        loop, cost = rules.compiled_loop(rules.perceptron_loop, rules.perceptron_rule), m
    else:
        loop, cost = rules.perceptron_loop(_as_ours(rule, bias)), BLOCK // 10_000

    rng = checks.generator(seed) if shuffle else None
    order, per_epoch = np.arange(N if rng else 0, dtype=np.int64), np.zeros(0, np.int64)
    room = min(N * max_epochs, KEPT // (m + 1)) + 3
    kept, (causes, slots) = np.empty((room, m + 1)), np.empty((2, room), np.int64)
    kept[0], slots[0] = w, 0
    step, updates, stride, status = 0, 0, 1, 0
    for _, stop in blocks(N * max_epochs, cost):
        if stop // N >= len(per_epoch):
            checks.fits(stop // N, "The record of this run")
            per_epoch = np.concatenate([per_epoch, np.zeros(stop // N + 1, np.int64)])
        while step < stop and not status:
            if rng and step % N == 0:
                rng.shuffle(order)
            pause = min(stop, (step // N + 1) * N) if rng else stop
            step, updates, stride, status = loop(
                X, float(bias), d, order, eta, Y_AT_ZERO[at_zero], w,
                per_epoch, kept, causes, slots, stride, updates, step, pause,
            )  # fmt: skip
        if status:
            break

    if status < 0 or not 1 / checks.LARGEST < np.abs(w[1:]).max() < checks.LARGEST:
        checks.squarable(X, "X")
    if status < 0:
        raise ValueError(f"The weights are no longer finite numbers after update {updates}.")
    epochs = step // N
    if not status:
        message = (
            f"The perceptron still made mistakes in epoch {epochs:,}, its last. Either no line "
            "separates the classes or it needs more epochs: nn.separability tells which."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    steps = np.arange(0, updates + stride, stride)
    slots = slots[: len(steps)]
    if updates % stride:
        steps[-1], kept[slots[-1]], causes[slots[-1]] = updates, w, causes[0]
    weights = np.ascontiguousarray(kept.take(slots, axis=0)[:, 1 - bias :])
    if scale != 1:
        weights *= scale
    weights = frozen(weights)
    return PerceptronRun(
        weights[-1], weights, frozen(steps), frozen(causes[slots[1:]]), bool(status),
        updates, epochs, frozen(per_epoch[:epochs].copy()), classes, bias, at_zero, frozen(w),
    )  # fmt: skip


def _as_ours(rule: Rule, bias: bool) -> Callable[..., bool]:
    """Fit a student's rule, which sees x with its leading +1, to the perceptron's loop."""
    update = rules.checked(rule)

    def fitted(w: Array, x0: float, x: Array, d: float, v: float, eta: float, _: float) -> bool:
        before = w.tolist()
        update(w[1 - bias :], np.concatenate(([x0], x)) if bias else x, d, v, eta)
        return w.tolist() != before

    return fitted
