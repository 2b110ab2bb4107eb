"""The perceptron and its geometry, against reference values, scikit-learn and the theorem."""

import itertools
import math
import os
import signal
import threading
import time
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

import nnlecture as nn
from nnlecture import perceptrons

AND, XOR = nn.data.gate("AND"), nn.data.gate("XOR")
CONVENTIONS = ["negative", "positive", "mistake"]
quiet = pytest.mark.filterwarnings("ignore::nnlecture.ConvergenceWarning")


@pytest.mark.parametrize(
    ("at_zero", "w", "updates"),
    [("negative", [-2, 2, 1], 10), ("positive", [-3, 2, 1], 11), ("mistake", [-4, 3, 2], 18)],
)
def test_and(at_zero, w, updates):
    run = nn.perceptron(*AND, at_zero=at_zero)
    assert (run.w.tolist(), run.updates, run.converged) == (w, updates, True)
    assert len(run.weights) == updates + 1 and run.updates_per_epoch.sum() == updates
    assert_array_equal(run.predict(AND[0]), AND[1])


def test_geometry_of_and():
    s = nn.separability(*AND)
    assert_allclose([s.margin, s.radius, s.mistake_bound], [17**-0.5, 3**0.5, 51])
    assert nn.perceptron(*AND).epochs == 6


def test_hagan():
    X = [[1, 2], [-1, 2], [0, -1]]
    run = nn.perceptron(X, [1, 0, 0], w0=[1, -0.8], bias=False, at_zero="positive")
    assert_allclose(run.weights, [[1, -0.8], [2, 1.2], [3, -0.8], [3, 0.2]])
    assert run.causes.tolist() == [0, 1, 2]


def test_iris():
    X, species = (column[:100] for column in nn.data.iris())
    run, s = nn.perceptron(X, species), nn.separability(X, species)
    assert_allclose(run.w, [-1, -1.1, -3.6, 5.2, 2.2])
    assert run.updates == 5 and run.predict(X[0]) == "setosa"
    assert_allclose([s.margin, s.radius], [0.749117, 9.191300], atol=1e-6)


def test_sonar():
    run, s = nn.perceptron(*nn.data.sonar(), max_epochs=10**6), nn.separability(*nn.data.sonar())
    assert (run.epochs, run.updates, run.converged) == (276_347, 2_728_780, True)
    assert run.weights.size < 1.1e6 and run.error_rate(*nn.data.sonar()) == 0
    assert s.margin == pytest.approx(0.00107931, abs=5e-9)
    assert s.radius == pytest.approx(4.053470, abs=5e-7)


@pytest.mark.parametrize(("inputs", "count"), [(1, 4), (2, 14), (3, 104)])
def test_separable_boolean_functions(inputs, count):
    X = list(itertools.product([0, 1], repeat=inputs))
    functions = itertools.product([0, 1], repeat=len(X))
    assert sum(nn.separability(X, labels).separable for labels in functions) == count


@quiet
@pytest.mark.parametrize(("distance", "low", "high"), [(1, 0, 0.002), (-4, 0.09, 0.15)])
def test_double_moon(distance, low, high):
    errors = []
    for seed in range(20):
        X, labels = nn.data.double_moon(3000, distance, seed=seed)
        run = nn.perceptron(X[:1000], labels[:1000], np.linspace(0.1, 1e-5, 50), max_epochs=50)
        errors.append(run.error_rate(X[1000:], labels[1000:]))
    slack = 3 * np.std(errors, ddof=1) / math.sqrt(20)
    assert low - slack <= np.mean(errors) <= high + slack


@quiet
@pytest.mark.parametrize(("m", "bias", "eta"), [(2, True, 1), (20, False, 0.5), (70, True, 0.25)])
def test_scikit_learn_agrees(m, bias, eta):
    from sklearn.linear_model import Perceptron

    rng = np.random.default_rng(m)
    X, labels = rng.integers(-3, 4, (300, m)), rng.choice(["a", "b"], 300)
    peer = Perceptron(shuffle=False, tol=None, max_iter=7, fit_intercept=bias, eta0=eta)
    peer.fit(X, labels)
    run = nn.perceptron(X, labels, eta, bias=bias, max_epochs=7, at_zero="mistake")
    assert_array_equal(run.w, np.r_[peer.intercept_[:bias], peer.coef_[0]])
    assert_array_equal(run.predict(X), peer.predict(X))


@given(st.integers(1, 60), st.floats(0.02, 0.7), st.sampled_from(CONVENTIONS), st.integers(0, 999))
def test_updates_never_pass_the_bound(n, margin, at_zero, seed):
    X, d = nn.data.separable(n, margin, seed)
    run = nn.perceptron(X, d, at_zero=at_zero, max_epochs=10**5, shuffle=seed % 2, seed=seed)
    assert run.converged and run.updates <= nn.separability(X, d).mistake_bound
    assert run.error_rate(X, d) == 0
    assert_allclose(np.diff(run.weights, axis=0), (d * np.c_[np.ones(n), X].T).T[run.causes])


@given(st.floats(1e-6, 1e6), st.sampled_from(CONVENTIONS), st.sampled_from(["AND", "OR", "NAND"]))
def test_from_zero_eta_only_rescales(eta, at_zero, gate):
    X, d = nn.data.gate(gate)
    run = nn.perceptron(X, d, eta, at_zero=at_zero)
    assert_array_equal(run.weights, eta * nn.perceptron(X, d, at_zero=at_zero).weights)
    assert_array_equal(run.predict(X), d)


def test_xor_and_too_few_epochs_warn_and_can_be_told_apart():
    for data, separable in [(XOR, False), (nn.data.sonar(), True)]:
        with pytest.warns(nn.ConvergenceWarning, match="nn.separability"):
            run = nn.perceptron(*data)
        assert (run.converged, run.epochs) == (False, 1000)
        assert nn.separability(*data).separable == separable


@quiet
def test_updates_per_epoch_are_not_the_error_rate():
    run = nn.perceptron(*XOR)
    assert (run.updates_per_epoch[-1], run.error_rate(*XOR)) == (4, 0.5)


@quiet
@pytest.mark.parametrize("options", [{}, {"shuffle": True}, {"bias": False, "w0": [1, -1]}])
@pytest.mark.parametrize("kept", [30, 33])
def test_thinning_and_a_students_copy_of_the_rule_change_no_number(monkeypatch, options, kept):
    X, d = nn.data.two_gaussians(50)
    options = {"max_epochs": 30, "at_zero": "mistake", "eta": np.linspace(1, 0.1, 30)} | options
    whole = nn.perceptron(X, d, **options)
    monkeypatch.setattr(perceptrons, "KEPT", kept)
    monkeypatch.setattr(nn.longruns, "BLOCK", 1000)
    for rule in (None, lambda w, x, d, v, eta: w + eta * d * x if d * v <= 0 else w):
        run = nn.perceptron(X, d, rule=rule, **options)
        assert len(run.weights) < 16 and run.steps[-1] == whole.updates
        assert_allclose(run.weights, whole.weights[run.steps], atol=1e-12)
        assert_array_equal(run.causes, whole.causes[run.steps[1:] - 1])
        assert_array_equal(run.updates_per_epoch, whole.updates_per_epoch)


def test_a_rule_that_overflows_is_stopped_at_that_update():
    with pytest.raises(ValueError, match="no longer finite numbers after update 1"):
        nn.perceptron([[1], [2]], [0, 1], rule=lambda w, x, d, v, eta: w + np.inf)


@quiet
@pytest.mark.parametrize("inputs", [1, 7, 15, 16, 20, 32, 33, 150])
def test_any_width_of_table_gives_the_weights_of_plain_numpy(inputs):
    rng = np.random.default_rng(inputs)  # whole numbers: no sum is rounded, in any order
    X, d, w = rng.integers(-9, 10, (60, inputs)), rng.choice([-1, 1], 60), np.zeros(inputs + 1)
    for x, target in [*zip(np.c_[np.ones(60), X], d)] * 3:
        w += target * x * (target * (w @ x) <= 0)
    assert_array_equal(nn.perceptron(X, d, max_epochs=3, at_zero="mistake").w, w)


def test_shuffling_follows_its_seed():
    X, d = nn.data.separable(50, 0.05)
    first, again, other = (nn.perceptron(X, d, shuffle=True, seed=s).w for s in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.skipif(os.name == "nt", reason="sends itself a POSIX signal")
def test_the_stop_button_is_heard_and_progress_is_shown(capsys):
    X, d = nn.data.two_gaussians(100_000)  # 10⁹ epochs would take days
    nn.perceptron(*AND)

    def press_stop_once_the_bar_shows():
        for _ in range(600):
            time.sleep(0.1)
            shown.append(capsys.readouterr().err)
            if "steps" in shown[-1]:
                break
        os.kill(os.getpid(), signal.SIGINT)

    shown = []
    threading.Thread(target=press_stop_once_the_bar_shows).start()
    with pytest.raises(KeyboardInterrupt):
        nn.perceptron(X, d, max_epochs=10**9)
    assert "steps" in shown[-1]


@given(st.integers(1, 14), st.integers(1, 4), st.booleans(), st.integers(0, 999))
def test_separability_agrees_with_linear_programming(n, m, bias, seed):
    rng = np.random.default_rng(seed)  # a coarse grid: duplicates, and points in a line
    X, d = rng.integers(-2, 3, (n, m)), rng.choice([-1, 1], n)
    Z = d[:, None] * (np.c_[np.ones(n), X] if bias else X)
    program = linprog(np.zeros(Z.shape[1]), -Z, -np.ones(n), bounds=(None, None))
    assert nn.separability(X, d, bias).separable == program.success


def test_an_example_at_the_origin_is_on_every_plane_without_a_bias():
    for seed in range(50):
        X = np.r_[[[0, 0]], np.random.default_rng(seed).random((3, 2))]
        assert not nn.separability(X, [1, 1, 1, 1], bias=False).separable


def exact_margin(X, d):
    """The distance from the origin to the hull of the d·x, by trying each face in fractions."""
    Z = np.array([[Fraction(v) * int(s) for v in (1, *x)] for x, s in zip(X.tolist(), d)])
    for size in range(1, 4):
        for face in map(list, itertools.combinations(range(len(Z)), size)):
            A = np.c_[Z[face] @ Z[face].T, [Fraction(1)] * size]
            for i in range(size):
                if A[i, i] == 0:
                    break
                A[i] /= A[i, i]
                A[np.arange(size) != i] -= np.outer(np.delete(A[:, i], i), A[i])
            else:
                w = A[:, -1] @ Z[face]
                if min(A[:, -1]) >= 0 and min(Z @ w) >= 1:
                    return 1 / math.sqrt(w @ w)
    return 0


@pytest.mark.parametrize("units", [1, 1e-12, 1e-5, 1e6, 1e15, (1e-8, 1e8)])
@pytest.mark.parametrize("offset", [0, 1e3, 1e7])
def test_the_margin_in_any_units_and_far_from_the_origin(units, offset):
    for seed in range(12):
        X, d = nn.data.separable(7, 0.05, seed)
        X = (X + offset) * units
        assert nn.separability(X, d).margin == pytest.approx(exact_margin(X, d), rel=1e-3, abs=0)
    assert not nn.separability((XOR[0] + offset) * units, XOR[1]).separable


def test_the_margin_of_many_points_is_that_of_its_nearest():
    X, d = nn.data.separable(30_000, 0.01)
    s = nn.separability(X, d)
    room = d * (X @ s.w[1:] + s.w[0])
    nearest = np.argsort(room)[:5]
    assert room.min() == pytest.approx(s.margin)
    assert exact_margin(X[nearest], d[nearest]) == pytest.approx(s.margin)
    d[-1] *= -1
    assert not nn.separability(X, d).separable
