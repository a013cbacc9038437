"""The verdict's rule, and its answers for simulated learners whose kind is known."""

import numpy as np
import pytest

import allornone as aon
from allornone.analysis.verdict import Account, decide


@pytest.mark.parametrize(
    ("lead", "pvalue", "answer"),
    [
        (30, 0.5, "all-or-none"),
        (30, np.nan, "all-or-none"),
        (30, 0.01, "undecided"),
        (9, 0.99, "undecided"),  # a test that finds nothing is no support
        (0, 0.99, "undecided"),
        (0, 0.001, "undecided"),
        (-5, 0.5, "undecided"),
        (-5, 0.01, "gradual"),
        (-30, 0.5, "gradual"),
    ],
)
def test_rule(lead, pvalue, answer):
    logliks = {"all-or-none": -100 + lead / 2, "gradual": -100, "no learning": -200, "neither": 0}
    accounts = [Account(side, 2, loglik) for side, loglik in logliks.items()]
    assert decide(accounts, aon.TestResult("test", 0, pvalue), 2000).answer == answer


RNG = np.random.default_rng(0)
TRIAL = np.arange(40)


def spread(low, high):
    return RNG.uniform(low, high, (60, 1))


def drawn(q):
    return aon.Protocols.from_errors(RNG.random((60, 40)) < q)


def trained(model, **vary):
    return model.simulate(60, max_trials=40, vary={k: v[:, 0] for k, v in vary.items()}, rng=RNG)


LEARNERS = {
    "recall": ("all-or-none", trained(aon.OneElement(0.2))),
    "guesses and lapses": (
        "all-or-none",
        trained(aon.OneElement(0.2, 0.5, 0.03), c=spread(0.05, 0.4), guess=spread(0.3, 0.6)),
    ),
    "two jumps": ("all-or-none", trained(aon.ThreeState(0.6, 0.3, 0.1, 0.1))),
    "jumps at similar times": ("all-or-none", drawn(np.where(spread(8, 16) > TRIAL, 0.5, 0.02))),
    "linear": ("gradual", trained(aon.Linear(0.85))),
    "speeds differ": ("gradual", trained(aon.Linear(0.9), alpha=spread(0.7, 0.98))),
    "floor": ("gradual", drawn(0.1 + 0.8 * spread(0.8, 0.95) ** TRIAL)),
    "constant rates": ("no learning", drawn(spread(0.05, 0.7))),
    "some know and some never learn": ("no learning", drawn(spread(0, 1).round() * 0.47 + 0.03)),
}


@pytest.mark.parametrize("criterion", [None, 10])
@pytest.mark.parametrize("name", LEARNERS)
def test_known_learners(name, criterion):
    truth, data = LEARNERS[name]
    assert aon.analyze(data, criterion=criterion).verdict.answer == truth


@pytest.mark.parametrize("errors", [[[1]], [[0, 0, 0]] * 3, [[1, 1, 1]] * 3, [[1, 0, 1, 0, 0]] * 2])
def test_tiny_samples_are_not_enough(errors):
    verdict = aon.analyze(aon.Protocols.from_errors(errors)).verdict
    assert verdict.answer == "undecided"
    assert verdict.reason.startswith("Not enough data to tell.")


def test_scores_coded_backwards_are_not_called_flat():
    data = aon.OneElement(c=0.15, guess=0.5).simulate(40, max_trials=30, rng=0)
    verdict = aon.analyze(aon.Protocols(1 - data.errors, data.lengths)).verdict
    assert verdict.answer == "undecided"
    assert "rise" in verdict.reason
