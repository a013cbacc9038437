"""Predictions against a trial-by-trial recursion that uses no matrices."""

from collections import defaultdict

import numpy as np
import pytest

import allornone as aon

POINTS = {
    "eyelid": (0.7, 0.361, 0.117, 0.0),
    "theta = c": (0.6, 0.3, 0.3, 0.3),
    "alpha = 1 - c": (0.5, 0.6, 0.4, 0.2),
    "b = c": (0.5, 0.427, 0.0, 0.427),
    "s = 1": (0.6, 0.4, 1.0, 0.2),
    "c = 1": (0.6, 1.0, 0.3, 0.2),
    "p = 0": (0.0, 0.5, 0.3, 0.4),
    "p = 1": (1.0, 0.5, 0.5, 0.0),
}


def follow(point, memory, update, trials=420):
    """The distribution of a running summary, by following every learner until they learn."""
    p, c, s, eps = point
    alive, finished = {("start", memory): 1.0}, defaultdict(float)
    for trial in range(1, trials):
        following = defaultdict(float)
        for (state, memory), mass in alive.items():
            if state == "start":
                following["start", update(memory, 1, trial)] += mass * (1 - c)
                following["middle", update(memory, 1, trial)] += mass * c
                continue
            for error, chance, learn in ((0, p, s), (1, 1 - p, eps)):
                finished[update(memory, error, trial)] += mass * chance * learn
                following["middle", update(memory, error, trial)] += mass * chance * (1 - learn)
        alive = {key: mass for key, mass in following.items() if mass > 1e-19}
    return finished


def between_successes(k):
    return (0, 0), lambda m, x, n: (min(m[0] + 1 - x, k + 1), m[1] + (x and m[0] == k))


VARIABLES = {
    "T": ((0,), lambda m, x, n: (m[0] + x,)),
    "n'": ((0,), lambda m, x, n: (n if x else m[0],)),
    **{f"J{k}": between_successes(k) for k in (0, 1, 3)},
}


@pytest.mark.parametrize("name", VARIABLES)
@pytest.mark.parametrize("point", POINTS.values(), ids=POINTS)
def test_distributions_and_moments(point, name):
    exact = np.zeros(420)
    for memory, mass in follow(point, *VARIABLES[name]).items():
        exact[memory[-1]] += mass
    model, k = aon.ThreeState(*point), np.arange(420)
    mean, predicted = exact @ k, model.predict()
    assert model.distribution(name, 30).to_numpy() == pytest.approx(exact[:31], abs=1e-9)
    assert predicted[f"E({name})"] == pytest.approx(mean, abs=1e-9)
    assert predicted[f"sd({name})"] == pytest.approx(np.sqrt(exact @ (k - mean) ** 2), abs=1e-9)


def occurrences(point, pattern, trials=500):
    """The expected count of a pattern of 1, 0 and ? in a protocol that begins with a virtual 0."""
    p, c, s, eps = point

    def step(mass, symbol):
        start, middle, learned = mass
        error, success = symbol != "0", symbol != "1"
        stay = error * (1 - p) * (1 - eps) + success * p * (1 - s)
        leave = error * (1 - p) * eps + success * p * s
        new = error * start
        return new * (1 - c), new * c + middle * stay, middle * leave + success * learned

    def chance(mass, symbols):
        for symbol in symbols:
            mass = step(mass, symbol)
        return sum(mass)

    mass = (1.0, 0.0, 0.0)
    total = chance(mass, pattern[1:]) if pattern[0] == "^" else 0
    for _ in range(trials):
        total, mass = total + chance(mass, pattern.replace("^", "0")), step(mass, "?")
    return total


@pytest.mark.parametrize("point", POINTS.values(), ids=POINTS)
def test_sequential_statistics(point):
    patterns = {"R": "^1", "r1": "^10", "r3": "^1110", "r5": "^111110"}
    patterns |= {"c1": "11", "c4": "1???1", "d1": "01", "d3": "0??1"}
    expected = {name: occurrences(point, pattern) for name, pattern in patterns.items()}
    expected["alternations"] = occurrences(point, "10") + occurrences(point, "01")
    predicted = aon.ThreeState(*point).predict()
    assert predicted[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "model", [aon.ThreeState(0.5, 0.3, 0, 0), aon.OneElement(c=0), aon.OneElement(0.3, lapse=0.01)]
)
def test_endless_errors_are_refused(model):
    with pytest.raises(ValueError, match="errors never stop"):
        model.predict()


def test_a_state_that_never_errs_need_not_be_left():
    assert aon.ThreeState(p=1, c=0.25, s=0, eps=0).predict()["E(T)"] == pytest.approx(4)
