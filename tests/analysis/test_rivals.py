"""The rivals' maxima against plain, slow likelihoods written from their definitions."""

import numpy as np
import pytest
from scipy import optimize, special, stats

import allornone as aon
from allornone.analysis import rivals


def bernoulli(row, q):
    return np.where(row, q, 1 - q).prod(axis=-1)


def maximum(likelihood, data, start):
    def loss(point):
        return -sum(np.log(likelihood(row, *point)) for row in data)

    return -optimize.minimize(loss, start, method="Nelder-Mead").fun


def test_constant_rates():
    same = aon.Protocols.from_errors([[1, 0, 0, 0]] * 5)
    assert rivals.no_learning(same) == ("no learning", 1, pytest.approx(5 * np.log(27 / 256)))
    apart = aon.Protocols.from_errors([[1] * 30, [0] * 30, [0] * 30])
    assert rivals.no_learning(apart) == ("no learning", 3, pytest.approx(np.log(4 / 27), abs=1e-5))


def test_varied_speeds():
    alphas = np.random.default_rng(0).uniform(0.6, 0.95, 25)
    data = aon.Linear(0.8, 0.8).simulate(25, max_trials=15, vary={"alpha": alphas}, rng=0)
    z = np.linspace(-2.5, 2.5, 15)

    def likelihood(row, start, floor, mean, spread):
        start, floor = special.expit([start, floor])
        q = floor + (start - floor) * np.exp(-np.outer(np.exp(mean + spread * z), range(len(row))))
        return np.average(bernoulli(row, q), weights=stats.norm.pdf(z))

    expected = pytest.approx(maximum(likelihood, data, [1, -3, -1.5, 0.5]), abs=0.01)
    assert rivals.varied_gradual(data) == ("gradual", 4, expected)


def test_varied_jumps():
    data = aon.OneElement(0.3, 0.3, 0.05, "trial").simulate(25, criterion=6, max_trials=15, rng=0)

    def likelihood(row, before, after, location, spread):
        times = np.arange(1, len(row) + 1)
        q = special.expit(np.where(times <= times[:, None], before, after))
        jumped = 1 / (1 + (times[:-1] / np.exp(location)) ** (-1 / spread))
        return bernoulli(row, q) @ np.diff([0, *jumped, 1])

    expected = pytest.approx(maximum(likelihood, data, [1, -3, 1, 0.5]), abs=0.01)
    assert rivals.varied_jump(data) == ("all-or-none", 4, expected)


def test_rising_errors_support_no_kind_of_learning():
    data = aon.OneElement(0.2, guess=0.95, lapse=0.6, after="trial").simulate(
        30, max_trials=20, rng=0
    )
    result = aon.analyze(data)
    assert result.models["side"].iloc[0] == "neither"
    assert result.verdict.answer == "undecided"
