"""Subjects who differ: can that explain the excess variance, or hide gradual learning?"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ..._checks import Array, one_of
from ...models import Linear
from ...stationarity import counts
from ..printed import value
from .experiments import ESCAPE, EYELID, SEED, SHIFT, Experiment

_STEPS, _TUNING = 6, 100


def _scatter(
    centres: Array, spreads: Array, subjects: int, rng: np.random.Generator
) -> dict[str, Array]:
    drawn = scipy.special.expit(centres + spreads * rng.standard_normal((subjects, 3)))
    return dict(zip("pcs", drawn.T, strict=True))


def _tuned(x: Experiment, means: pd.Series, rate: float, spreads: Array) -> Experiment:
    """Move *p*, *c* and *s* until reruns have these means of *T* and *J0*, and this rate."""
    logit, early = scipy.special.logit, means["E(J0)"]
    centres = logit([x.printed(name) for name in "pcs"]) + spreads * [0.6, 0.4, -1]
    for _ in range(_STEPS):
        reruns = replace(x, vary=partial(_scatter, centres, spreads)).rerun(_TUNING, rng=SEED)
        first = reruns.data.leading_errors.mean()
        later = reruns.data.total_errors.mean() - first
        rate_gap = logit(rate) - logit(reruns.success_rate().mean())
        # Too many later errors are put down to s, once the change in p has been allowed for.
        late_gap = np.log(later / (means["E(T)"] - early)) - rate_gap
        centres = centres + np.array([rate_gap, np.log(first / early), late_gap]) * (
            1 + spreads / 2
        )
    return replace(x, vary=partial(_scatter, centres, spreads), count=400)


@cache
def varied_eyelid(*, p: float = 0, c: float = 0, s: float = 0) -> Experiment:
    """The eyelid experiment with each student's own *p*, *c* and *s*, and ε = 0.

    Each argument is the standard deviation of that parameter's log odds, which are normal and
    independent. Their centres are tuned, in a few simulated steps, so that the students who meet
    the criterion match three printed means: *T*, *J0* and the intermediate success rate.
    """
    rate = EYELID.printed("percent") / 100
    return _tuned(EYELID, EYELID.statistics("observed"), rate, np.array([p, c, s]))


@cache
def retuned_escape() -> Experiment:
    """The escape experiment with identical rats, tuned to give the printed success rate.

    The means of *T* and *J0* are not printed, but the printed estimates were solved from them.
    """
    return _tuned(ESCAPE, ESCAPE.chain.predict(), ESCAPE.printed("mean"), np.zeros(3))


#: Two families for a linear learner's expected errors after trial 1, α / (1 - α), by their mean
#: and one shape parameter. The first is what a beta distribution of α gives.
FAMILIES: dict[str, Callable[[float, float], Any]] = {
    "beta": lambda mean, shape: scipy.stats.betaprime(mean * (shape + 1), shape + 2),
    "gamma": lambda mean, shape: scipy.stats.gamma(shape, scale=mean / shape),
}


@cache
def gradual_shift(family: str = "beta") -> Experiment:
    """The response-shift design with linear learners, matched to the observed mean and SD of *T*.

    The match is for unlimited training. ``family`` is ``"beta"`` or ``"gamma"``.
    """
    mean, spread = SHIFT.printed("observed_E(T)") - 1, SHIFT.printed("observed_sd(T)")
    member = partial(FAMILIES[one_of("family", family, FAMILIES)], mean)

    def excess_variance(shape: float) -> float:
        odds = member(shape)
        m = odds.ppf(np.linspace(0.001, 0.999, 500))
        return odds.var() + np.mean(m * (m + 1) / (2 * m + 1)) - spread**2  # between + within

    odds = member(scipy.optimize.brentq(excess_variance, 0.1, 20, xtol=1e-6))

    def rates(subjects: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"alpha": 1 - 1 / (1 + odds.rvs(subjects, random_state=rng))}

    return replace(SHIFT, model=Linear(alpha=mean / (1 + mean)), vary=rates, count=1000)


@cache
def grouped_chi2(x: Experiment) -> counts.Outcomes:
    """The stationarity χ² over each rerun's whole curve, with thin points grouped."""
    return counts.homogeneity(*counts.pool_curve(*x.curve, value("rivals.min_expected")))


def rejections(x: Experiment) -> pd.Series:
    """The share of reruns in which each of the paper's three tests rejects stationarity at .05."""
    halves = x.reruns.halves
    outcomes = {
        "χ²": grouped_chi2(x),
        "Rank trend": counts.trend(*(table[:, : x.points] for table in x.curve)),
        "Half-split": counts.signs(halves["up"].to_numpy(), halves["down"].to_numpy()),
    }
    return pd.Series({name: np.mean(test.pvalue < 0.05) for name, test in outcomes.items()})


def combined_power(x: Experiment, experiments: int = 4) -> float:
    """The share of rejections at .05 when the χ² values of several such experiments are added."""
    chi2, df = (np.reshape(values, (-1, experiments)).sum(axis=1) for values in grouped_chi2(x)[:2])
    return float(np.mean(scipy.special.chdtrc(df, chi2) < 0.05))
