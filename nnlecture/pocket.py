"""Gallant's pocket: of all the weights that a perceptron passed through, keep the best."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Array, frozen
from .longruns import blocks
from .rules import Indices, compiled, dot
from .runs import PerceptronRun, brief


@dataclass(frozen=True, eq=False)
class Pocket:
    """What the pocket held during a run. Each row is better than the one before."""

    w: Array  # the best weights, and the earliest of them if several are as good
    weights: Array  # row k went into the pocket after steps[k] updates: first w0, last w
    steps: Indices
    error_rates: Array  # the share of the given examples that each row gets wrong
    _neuron: PerceptronRun = field(repr=False)  # the run, with w in place of its last weights

    def predict(self, X: ArrayLike) -> Any:
        """The label that w gives each row of X, or one input, as in the perceptron's `predict`.

        >>> X, labels = [[-1], [1]], ["no", "yes"]
        >>> nn.pocket(nn.perceptron(X, labels), X, labels).predict([[3], [-2]]).tolist()
        ['yes', 'no']
        """
        return self._neuron.predict(X)

    def error_rate(self, X: ArrayLike, labels: ArrayLike) -> float:
        """The share of the examples that w gets wrong.

        >>> X, labels = [[-1], [1]], [0, 1]
        >>> nn.pocket(nn.perceptron(X, labels), X, labels).error_rate([[2], [3]], [0, 1])
        0.5
        """
        return self._neuron.error_rate(X, labels)

    def __repr__(self) -> str:
        return (
            f"Pocket: {self.error_rates[-1]:.1%} wrong with w = {brief(self.w)}, "
            f"from update {self.steps[-1]:,} of {self._neuron.updates:,}"
        )


def pocket(run: PerceptronRun, X: ArrayLike, labels: ArrayLike) -> Pocket:
    """Of the run's weights w(0), w(1), …, the first with the fewest mistakes on these examples.

    Pass the examples that it was trained on, and judge the result on others.

    >>> X, labels = nn.data.gate("AND")
    >>> nn.pocket(nn.perceptron(X, labels), X, labels)
    Pocket: 0.0% wrong with w = (-2, 2, 1), from update 10 of 10
    """
    if not isinstance(run, PerceptronRun):
        raise TypeError(f"run must be what nn.perceptron returns, not {type(run).__name__}.")
    if len(run.weights) <= run.updates:
        raise ValueError(
            f"This run kept only {len(run.weights):,} of its {run.updates + 1:,} weight vectors, "
            "so the best may be missing. Train with a smaller max_epochs or fewer examples."
        )
    run.error_rate(X, labels)  # refuses examples or labels that do not belong with this run
    X = checks.packed(checks.examples(X))
    in_c1 = checks.flat(checks.label_array(labels), "labels") == run.classes[1]

    candidates = np.zeros((len(run.weights), X.shape[1] + 1))
    candidates[:, 1 - run.bias :] = run.weights
    candidates[-1] = run._unscaled  # so that a point on the last line falls as it did in training
    fewest = np.full(len(candidates) + 1, len(X) + 1)  # fewest[k]: the record before row k
    for start, stop in blocks(len(candidates), X.size, "weight vectors"):
        _keep_score(frozen(candidates), X, in_c1, run.at_zero == "positive", fewest, start, stop)

    steps = np.flatnonzero(np.diff(fewest))
    weights = frozen(run.weights[steps])
    neuron = replace(run, w=weights[-1], _unscaled=frozen(candidates[steps[-1]].copy()))
    return Pocket(weights[-1], weights, frozen(steps), frozen(fewest[steps + 1] / len(X)), neuron)


@compiled
def _keep_score(
    candidates: Array, X: Array, in_c1: Any, zero_is_c1: bool, fewest: Indices,
    start: int, stop: int,
) -> None:  # fmt: skip
    for k in range(start, stop):
        b, weights, record, mistakes = candidates[k, 0], candidates[k, 1:], fewest[k], 0
        for i in range(len(X)):
            v = dot(weights, X[i], b)
            mistakes += (v >= 0 if zero_is_c1 else v > 0) != in_c1[i]
            if mistakes == record:  # it can no longer beat the pocket
                break
        fewest[k + 1] = mistakes
