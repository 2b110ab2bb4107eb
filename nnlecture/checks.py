"""Every argument is checked here, so that the rest of the package can read like the equations.

Arrays come back as read-only float64. The compiled loops therefore meet one type only, never
compile twice, and cannot write to a caller's data.
"""

import math
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Seed = int | np.random.Generator | None

MOST_NUMBERS = 200_000_000  # in one array that the package makes: 1.6 GB
LARGEST = 1e100  # and 1/LARGEST the smallest scale: squares and their sums then fit in a float


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A view of the array that cannot be written to."""
    view = array.view()
    view.setflags(write=False)
    return view


def numbers(value: ArrayLike, name: str) -> Array:
    """Real numbers of any shape, by position. A missing one becomes NaN, for `finite` to find."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length.") from None
    if array.dtype.kind == "c":
        raise TypeError(f"{name} holds complex numbers. Pass real ones, such as its real part.")
    if array.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or times. Turn them into numbers first.")
    if array.dtype.kind not in "biuf":
        array = _unbox(np.asarray(value, dtype=object), name)
    if array.dtype != np.float64 or not array.flags.aligned:
        fits(array.size, f"A float copy of {name}")
        array = array.astype(np.float64)
    if isinstance(value, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(value), np.nan, array)
    return frozen(array)


def _unbox(array: NDArray[np.object_], name: str) -> Array:
    for index, item in np.ndenumerate(array):
        if not isinstance(item, Real | Decimal | np.bool_):
            found = "a missing value" if _is_missing(item) else f"{item!r:.40}"
            where = f" in row {index[0]}" if index else ""
            kind = ValueError if _is_missing(item) else TypeError
            raise kind(f"{name} must hold numbers, not text or other objects: {found}{where}.")
    return array.astype(np.float64)


def _is_missing(item: object) -> bool:
    return item is None or (repr(item) if isinstance(item, str) else str(item)) in _MISSING


_MISSING = {"nan", "NaN", "<NA>", "NaT", "''", "np.str_('')"}


def finite(array: Array, name: str) -> float:
    """Refuse NaN, inf and sizes whose squares would not fit a float. Return the largest size."""
    size = max(float(array.max()), -float(array.min())) if array.size else 0.0
    if not size <= LARGEST:
        rows = np.atleast_1d(array).reshape(max(array.shape[:1], default=1), -1)
        row = np.argmin((rows.max(axis=1) <= LARGEST) & (rows.min(axis=1) >= -LARGEST))
        bad = rows[row][~(np.abs(rows[row]) <= LARGEST)][0]
        found = "NaN (a missing value)" if np.isnan(bad) else f"{bad:g}"
        advice = f"Rescale it to below {LARGEST:g}" if np.isfinite(bad) else "Drop or fill that row"
        raise ValueError(f"{name} holds {found} in row {row}. {advice}.")
    return size


def squarable(array: Array, name: str) -> None:
    """As `finite`, and also refuse data so small that their squares would round to zero."""
    if 0 < finite(array, name) < 1 / LARGEST:
        raise ValueError(f"All of {name} is smaller than {1 / LARGEST:g}. Rescale it.")


def flat(array: NDArray[Any], name: str) -> NDArray[Any]:
    """One value per row: a column counts as flat."""
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}.")
    if array.ndim == 0 or array.size != max(array.shape):
        advice = f" If the columns are channels, pick a channel: {name}[:, 0]." * (array.ndim == 2)
        raise ValueError(f"{name} must have one value per row, not shape {array.shape}.{advice}")
    return array.reshape(-1)


def vector(value: ArrayLike, name: str, length: int | None = None, per: str = "weight") -> Array:
    """A flat run of finite numbers, of the given length if there is one."""
    array = flat(np.atleast_1d(numbers(value, name)), name)
    if length is not None and len(array) != length:
        raise ValueError(f"{name} needs {length} values, one per {per}, but has {len(array)}.")
    finite(array, name)
    return frozen(np.ascontiguousarray(array))


def examples(X: ArrayLike, targets: NDArray[Any] | None = None, name: str = "d") -> Array:
    """X with a row per example, and as many rows as there are targets.

    The caller still owes `finite(X)`. The fast rules pay only when an output goes wrong, since
    a NaN or inf anywhere in a row always reaches that row's output.
    """
    X = numbers(X, "X")
    shapes = f"X has shape {X.shape}"
    if targets is not None:
        shapes += f" and {name} has shape {targets.shape}"
    if X.size == 0:
        raise ValueError(f"There are no examples: {shapes}. X is empty.")
    if X.ndim != 2:
        raise ValueError(
            f"X needs a row per example and a column per input, but {shapes}. "
            "For a signal use nn.delay_line(signal, taps); for one input, X.reshape(-1, 1)."
        )
    if targets is not None and len(X) != len(np.atleast_1d(targets.squeeze())):
        advice = " Is X transposed? Try X.T." * (X.shape[1] == targets.size)
        raise ValueError(f"X and {name} need one row each per example, but {shapes}.{advice}")
    return X


def packed(X: Array) -> Array:
    """X with its rows end to end in memory, as the compiled loops need. Copied only if need be."""
    if not X.flags.c_contiguous:
        fits(X.size, "A copy of X")
    return frozen(np.ascontiguousarray(X))


def queries(X: ArrayLike, inputs: int) -> Array:
    """One input or a row per input, for a neuron that has been trained on so many inputs."""
    X = examples(np.atleast_2d(numbers(X, "X")))
    if X.shape[1] != inputs:
        raise ValueError(f"This neuron has {inputs} inputs, but X has shape {X.shape}.")
    finite(X, "X")
    return packed(X)


def signals(X: ArrayLike, d: ArrayLike) -> tuple[Array, Array]:
    """Inputs and desired responses of equal length. The caller owes `finite` for both."""
    d = numbers(d, "d")
    return examples(X, d), frozen(np.ascontiguousarray(flat(d, "d")))


def two_classes(X: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, NDArray[Any]]:
    """X, the labels as d = ±1, and the caller's own names for (C2, C1). C1 sorts last."""
    given = label_array(labels)
    X = examples(X, given, "labels")
    given = flat(given, "labels")
    classes = _classes(given)
    signs = np.int8(2) * (given == classes[1]) - 1  # in single bytes, which is quicker
    return X, frozen(signs.astype(float)), frozen(classes)


def label_array(labels: ArrayLike) -> NDArray[Any]:
    """Labels as they are. NumPy alone would turn a NaN among strings into the word "nan"."""
    given = np.asarray(labels)
    if np.ma.is_masked(labels):
        return np.where(np.ma.getmaskarray(labels), None, given.astype(object))  # type: ignore
    return given if given.dtype.kind in "biuf" else np.asarray(labels, dtype=object)


def _classes(given: NDArray[Any]) -> NDArray[Any]:
    if given.dtype != object:
        low, high = given.min(), given.max()
        if low != high and np.count_nonzero((given == low) | (given == high)) == len(given):
            return np.array([low, high])
    items = given.tolist()
    found = list({repr(item): item for item in dict.fromkeys(items)}.values())
    listed = ", ".join(map(repr, found[:8])) + ", …" * (len(found) > 8)
    if any(map(_is_missing, found)):
        row = next(row for row, item in enumerate(items) if _is_missing(item))
        raise ValueError(f"labels has a missing label in row {row}. Labels found: {listed}.")
    if len(found) == 1 and found[0] in (-1, 0, 1):  # one class only, but we know its partner
        only = np.array(found) if given.dtype == object else given[:1]
        signed = found[0] != 0 and only.dtype.kind in "if"
        return np.array([-1, 1] if signed else [0, 1], dtype=only.dtype)
    if len(found) != 2:
        raise ValueError(f"labels must name two classes, not {len(found)}. Labels found: {listed}.")
    try:
        return np.array(sorted(found))
    except TypeError:
        raise TypeError(f"labels cannot be put in order. Labels found: {listed}.") from None


def number(value: Any, name: str, low: float = -LARGEST, high: float = LARGEST) -> float:
    """One real number from low to high."""
    if not isinstance(value, float | int):
        array = numbers(value, name)
        if array.size != 1:
            raise ValueError(f"{name} must be one number, not shape {array.shape}.")
        value = array.item()
    if not low <= value <= high:
        wanted = "finite" if low == -LARGEST else f"finite and at least {low:g}"
        wanted = wanted if high == LARGEST else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {wanted}, not {value}.")
    return float(value)


def count(value: Any, name: str, least: int = 1) -> int:
    """A whole number."""
    whole = number(value, name, least)
    if whole != math.floor(whole):
        raise ValueError(f"{name} must be a whole number, not {value}.")
    return int(whole)


def rates(eta: Any, length: int, per: str) -> Array:
    """η as an array: one value, or a schedule of the given length."""
    if isinstance(eta, float | int) or np.size(eta) == 1:
        return frozen(np.array([number(eta, "eta (η)", 0)]))
    schedule = vector(eta, "eta (η)", length, per)
    if schedule.min() < 0:
        raise ValueError(f"eta (η) is negative at {per} {np.argmax(schedule < 0)}.")
    return schedule


def start(w0: ArrayLike | None, length: int, per: str = "column of X") -> Array:
    """Weights to train: zeros, or a private copy of w0."""
    return np.zeros(length) if w0 is None else vector(w0, "w0", length, per).copy()


def generator(seed: Seed) -> np.random.Generator:
    """A generator from a seed, or the generator itself."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"A seed is a whole number from 0 up, or a Generator: {seed!r}.") from None


def fits(size: int, what: str) -> None:
    """Refuse a request that would fill the memory, before it starts."""
    if size > MOST_NUMBERS:
        raise ValueError(
            f"{what} would take {size:,} numbers, too much memory: the limit is {MOST_NUMBERS:,}."
        )
