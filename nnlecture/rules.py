"""The learning rules, and the loops that feed them examples.

A rule is one step of learning: `rule(w, x, d, v, eta)` takes the weights, one input, its desired
response, the induced local field v = wᵀx and the learning rate, and returns the new weights.
Numba compiles these plain loops to machine code. Set NUMBA_DISABLE_JIT=1 to step through them.

The rules share a file with the loops because Numba renews its cache only when the loop's own
file changes: edit a rule here, restart the kernel, and your edit is what runs.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .cache import prefetch
from .checks import Array

Rule = Callable[[Array, Array, float, float, float], Array]
Indices = NDArray[np.int64]
F = TypeVar("F", bound=Callable[..., Any])

# Sums may be taken in any order, which lets the processor add several terms at once.
# Full `fastmath` would also assume that nothing is NaN or inf, and hide divergence.
ANY_ORDER = {"reassoc", "contract"}


def compiled(function: F, **options: bool) -> F:
    """Compile on first use, and keep the result on disk."""
    try:
        return numba.njit(cache=True, fastmath=ANY_ORDER, **options)(function)  # type: ignore
    except RuntimeError:  # neither the package nor the home folder can be written to
        return numba.njit(fastmath=ANY_ORDER, **options)(function)  # type: ignore


# Still plain Python when called by hand, but compiled into any compiled loop that calls it.
inlined = register_jitable(fastmath=ANY_ORDER, forceinline=True)


# Without "contract": a fused multiply-add would make each term wait longer for the one before.
@register_jitable(fastmath={"reassoc"}, forceinline=True)
def dot(w: Array, x: Array, b: float = 0.0) -> float:
    """wᵀx + b"""
    # The processor adds terms 16 at a time. In a sum of their own, the rest need not wait.
    split = len(x) - len(x) % 16
    bulk, rest = b, -0.0  # −0 changes no number that it is added to, so it costs no addition
    for k in range(split):
        bulk += w[k] * x[k]
    for k in range(len(w) - split):  # written as len(x) % 16, this compiles to slower code
        i = np.uint64(split + k)  # unsigned: no test of i < 0
        rest += w[i] * x[i]
    return bulk + rest


@inlined
def lms_rule(w: Array, x: Array, d: float, v: float, eta: float) -> Array:
    """w(n+1) = w(n) + η e(n) x(n)"""
    e = d - v  # a linear neuron's output y is v itself
    for k in range(len(w)):
        w[k] += eta * e * x[k]
    return w


@inlined
def logistic_rule(w: Array, x: Array, d: float, v: float, eta: float) -> Array:
    """w(n+1) = w(n) + η (d − y) x with y = σ(v): a step down the cross-entropy."""
    y = 0.5 + 0.5 * math.tanh(v / 2)  # σ(v), in a form that cannot overflow
    lms_rule(w, x, d, y, eta)  # the same step, with y in the place of v
    return w


@inlined
def hebb_rule(w: Array, x: Array, d: float, v: float, eta: float) -> Array:
    """w(n+1) = w(n) + η y x with y = v. There is no teacher, so d is not used."""
    for k in range(len(w)):
        w[k] += eta * v * x[k]
    return w


@inlined
def oja_rule(w: Array, x: Array, d: float, v: float, eta: float) -> Array:
    """w(n+1) = w(n) + η y (x − y w) with y = v. There is no teacher, so d is not used."""
    for k in range(len(w)):
        w[k] += eta * v * (x[k] - v * w[k])
    return w


@inlined
def descent_rule(w: Array, R: Array, p: Array, eta: float) -> Array:
    """w(n+1) = w(n) − η g(n), where the gradient is g = Rw − p."""
    g = np.empty(len(w))
    for k in range(len(w)):
        g[k] = dot(R[k], w) - p[k]
    return w - eta * g


@inlined
def perceptron_rule(
    w: Array, x0: float, x: Array, d: float, v: float, eta: float, y_at_zero: float
) -> bool:
    """On a mistake, w(n+1) = w(n) + η d(n) x(n), where d is +1 for C1 and −1 for C2."""
    if d * v > 0 or (v == 0 and d == y_at_zero):
        return False  # the hard limiter gives y = d: no correction
    w[0] += eta * d * x0  # the bias is the weight on the fixed input x0 = +1
    for k in range(len(x)):
        w[k + 1] += eta * d * x[k]
    return True


@inlined
def _copy(target: Array, source: Array) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inlined
def _thin(slots: Indices) -> int:
    """Bring every fourth slot to the front, which frees the others. Say how many are in use."""
    used = (len(slots) + 3) // 4
    for k in range(used):
        slots[k], slots[4 * k] = slots[4 * k], slots[k]
    return used


def filter_loop(rule: Rule) -> Callable[..., int]:
    """The loop that gives `rule` one example a step. It returns the number of steps taken."""

    def loop(
        samples: Array, first: int, hop: int, d: Array, eta: Array, w: Array, y: Array, e: Array,
        kept: Array, stride: int, limit: float, start: int, stop: int,
    ) -> int:  # fmt: skip
        i, row, wait = start % len(d), start // stride + 1, stride - start % stride
        for n in range(start, stop):
            x = samples[first + i * hop :][: len(w)]  # row i of X
            if hop > 0:  # a table. The rows of a delay line overlap, and are at hand.
                prefetch(x)
            y[n] = v = dot(w, x)  # the filtering process
            e[n] = error = d[i] - v
            if not abs(error) <= limit:  # true of NaN as well
                return n
            rule(w, x, d[i], v, eta[min(n, len(eta) - 1)])  # the adaptive process
            i = i + 1 if i + 1 < len(d) else 0
            wait -= 1
            if wait == 0:
                _copy(kept[row], w)
                row, wait = row + 1, stride
        return stop

    return loop


def perceptron_loop(rule: Callable[..., bool]) -> Callable[..., tuple[int, int, int, int]]:
    """The loop that presents the examples, epoch after epoch, until one has no mistake.

    An empty `order` means row by row. After k·stride updates, w goes into row slots[k] of `kept`,
    so that a full record is thinned without moving it. The loop hands back (step, updates,
    stride, status) at `stop`, after a clean epoch (status 1), or when v is not finite (−1).
    """

    def loop(
        X: Array, x0: float, d: Array, order: Indices, eta: Array, y_at_zero: float, w: Array,
        per_epoch: Indices, kept: Array, causes: Indices, slots: Indices, stride: int,
        updates: int, start: int, stop: int,
    ) -> tuple[int, int, int, int]:  # fmt: skip
        weights, used, N = w[1:], updates // stride + 1, len(d)
        for epoch in range(start // N, (stop - 1) // N + 1):
            rate, before, end = eta[min(epoch, len(eta) - 1)], updates, min(stop - epoch * N, N)
            for place in range(max(start - epoch * N, 0), end):
                i = np.uint64(order[np.uint64(place)] if len(order) else place)
                prefetch(X[i])
                v = dot(weights, X[i], w[0])
                if not abs(v) < math.inf:
                    return epoch * N + place, updates, stride, -1
                if rule(w, x0, X[i], d[i], v, rate, y_at_zero):
                    updates += 1
                    causes[0] = i  # of the latest update, in case its row is not kept
                    if updates & (stride - 1) == 0:  # stride is a power of two
                        slots[used] = slot = used if stride == 1 else slots[used]
                        _copy(kept[slot], w)
                        causes[slot], used = i, used + 1
                        if used == len(slots):
                            used, stride = _thin(slots), 4 * stride
            per_epoch[epoch] += updates - before
            if end == N and per_epoch[epoch] == 0:
                return (epoch + 1) * N, updates, stride, 1
        return stop, updates, stride, 0

    return loop


@compiled
def descent_loop(w: Array, R: Array, p: Array, eta: float, kept: Array, stride: int,
                 limit: float, start: int, stop: int) -> int:  # fmt: skip
    """Take steps of steepest descent, and return the number taken."""
    for n in range(start, stop):
        if not dot(w, w) <= limit * limit:
            return n
        for k, weight in enumerate(descent_rule(w, R, p, eta)):
            w[k] = kept[n // stride + 1, k] = weight
    return stop


@compiled
def fields(X: Array, w: Array) -> Array:
    """v for every row, rounded as in training, so that a point on the line stays on it."""
    v, weights = np.empty(len(X)), w[1:]
    for i in range(len(X)):
        v[i] = dot(weights, X[i], w[0])
    return v


@compiled
def energies(samples: Array, first: int, hop: int, rows: int, taps: int) -> Array:
    """‖x(n)‖² for every row."""
    energy = np.empty(rows)
    for i in range(rows):
        x = samples[first + i * hop :][:taps]
        if hop > 0:
            prefetch(x)
        energy[i] = dot(x, x)
    return energy


@cache
def compiled_loop(loop: Callable[[Any], F], rule: Callable[..., Any]) -> F:
    """The loop with one of this file's rules built into it.

    These loops and rules make no arrays, so Numba can skip counting references to each row,
    which takes longer than a short row's arithmetic.
    """
    return compiled(loop(rule), _nrt=False)


def checked(rule: Rule) -> Rule:
    """A student's rule, made to work in place as ours do. It runs as plain Python."""
    if not callable(rule):
        raise TypeError(f"rule must be a function rule(w, x, d, v, eta), not {rule!r}.")

    def in_place(w: Array, x: Array, d: float, v: float, eta: float) -> Array:
        new = rule(w, x, d, v, eta)
        if np.shape(new) != w.shape:
            found = "nothing" if new is None else f"shape {np.shape(new)}"
            raise ValueError(f"Your rule must return the {len(w)} new weights, not {found}.")
        w[:] = new
        return w

    return in_place
