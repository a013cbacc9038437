"""The ledger's rows for the discussion of rival models: Figs 20-21."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd

from ..._checks import Array
from ...derivations.identifiability import twin
from ...models import ThreeState
from ...stationarity import counts
from ..verdicts import Row, claim, number, simulated, unavailable
from . import checks
from .experiments import ESCAPE, EYELID, RATES, REVERSALS, SHIFT, STAT_SUBJECTS
from .variation import combined_power, gradual_shift, grouped_chi2, rejections

_SKIP_EXAMPLE, _TRIALS = 0.8, 14


def protocol_probabilities(model: ThreeState, trials: int) -> Array:
    """The probability of each of the 2 ** ``trials`` protocols, in binary order.

    >>> protocol_probabilities(ThreeState(p=0.5, c=0.5, s=0, eps=0), 2).tolist()
    [0.0, 0.0, 0.25, 0.75]
    """
    paths = np.eye(3)[:1]
    for _ in range(trials):
        paths = np.einsum("ai,xij->axj", paths, model.operators).reshape(-1, 3)
    return paths.sum(axis=1)


def linear_curve(rates: Array, points: int, horizon: int = 200) -> Array:
    """The exact intermediate curve of linear learners with these rates, under unlimited training.

    A trial counts if the first success came the right number of trials before, and an error is
    still to come. Trials are independent, so the two probabilities multiply.

    >>> linear_curve(np.array([0.8]), 2).round(2).tolist()
    [0.53, 0.62]
    """
    error = rates[:, None] ** np.arange(horizon)
    first_success = -np.diff(error.cumprod(axis=1), prepend=1)
    no_more = np.cumprod(1 - error[:, ::-1], axis=1)[:, ::-1]  # from each trial on
    curve = np.empty(points)
    for k in range(1, points + 1):
        counted = first_success[:, : -k - 1] * (1 - no_more[:, k + 1 :])
        curve[k - 1] = 1 - np.average(error[:, k:-1], weights=counted)
    return curve


@cache
def samples() -> dict[str, Array]:
    """Each statistic that the paper prints for Fig. 21, in every rerun."""
    chi2, df, _ = grouped_chi2(STAT_SUBJECTS)
    halves = {str(name): column.to_numpy() for name, column in STAT_SUBJECTS.reruns.halves.items()}
    return STAT_SUBJECTS.samples | {"chi2": chi2, "df": df} | halves


@cache
def power() -> pd.DataFrame:
    """Rejection rates of the paper's tests against linear learners."""
    cases = {"paper": STAT_SUBJECTS} | {name: gradual_shift(name) for name in ("beta", "gamma")}
    return pd.DataFrame({name: rejections(x) for name, x in cases.items()}).T


def _skipping() -> Iterator[Row]:
    for key in ("d_avoidance", "d_shift", "theta_eyelid", "d_eyelid"):
        yield unavailable(f"rivals.{key}", "The estimator is not given.")
    model = EYELID.chain
    both = [protocol_probabilities(m, _TRIALS) for m in (model, twin(model, _SKIP_EXAMPLE))]
    gap = np.abs(both[0] - both[1]).max()
    yield claim(
        "rivals.all_pass",
        gap > 1e-12,
        f"with d = {_SKIP_EXAMPLE}, no probability changes by more than {max(gap, 1e-12):.0e}",
        cause="With s and ε both free, as in the paper's fits, they and p absorb any change in d.",
        note=f"The eyelid model and its twin, compared on every protocol of {_TRIALS} trials.",
    )
    success, error = model.operators
    leaks = success[0].sum() + error[2].sum() + np.tril(success + error, -1).sum()
    note = "State 0 gives no success, state 1 gives no error, and no move leads back."
    yield claim("rivals.identified", leaks == 0, f"P(another state) = {leaks:g}", note=note)
    yield unavailable("rivals.other_experiments", "They are not reported.")


def _stat_subjects() -> Iterator[Row]:
    x = STAT_SUBJECTS
    yield number("rivals.N", len(RATES), note="The sum of the five groups.")
    yield number("rivals.alpha", RATES.mean())
    errors = 1 / (1 - RATES.mean())
    low, high = (each.printed("observed_E(T)") for each in (SHIFT, EYELID))
    note = f"The experiments' means run from {low:.2f} to {high:.2f}."
    yield claim("rivals.appropriate", low < errors < high, f"{errors:.1f} errors", note=note)
    trials = x.curve[1].sum(axis=0)
    late = trials[9:].sum() / trials.sum()
    note = "It holds if they are under a third of the intermediate trials."
    yield claim("rivals.thin", late < 1 / 3, f"{late:.0%}", by_simulation=True, note=note)

    rare = "The printed run is an unusually clear one, or was scored in a way that is not stated."
    grouping = "The paper does not say how it grouped the points."
    for name, sample in samples().items():
        yield simulated(f"rivals.{name}", sample, cause=grouping if name == "df" else rare)
    yield checks.chi2_bound("rivals.chi2_P", "rivals.chi2", "rivals.df")
    yield from checks.t_rows(x)
    yield checks.rank_bound(x)
    up, down = (np.array([x.printed(key)], dtype=int) for key in ("up", "down"))
    cause = "Probably the smallest P in the table used; it understates the evidence."
    yield number("rivals.sign_P", counts.signs(up, down).pvalue.item(), cause=cause)


def _conclusions() -> Iterator[Row]:
    experiments = [EYELID, SHIFT, *REVERSALS.values(), ESCAPE]
    least = min(checks.rank_pvalue(x.printed("rank"), x.points) for x in experiments)
    yield claim("rivals.no_trend", least > 0.05, f"least P = {least:.2f}", note="Two-sided.")
    yield unavailable("rivals.seventh_trend", "No correlation is printed for avoidance learning.")
    yield unavailable("rivals.at_least_100", "Four of the seven sample sizes are not printed.")

    for key, x in (("monotonic", STAT_SUBJECTS), ("selection", gradual_shift("beta"))):
        errors, trials = (table.sum(axis=0)[: SHIFT.points] for table in x.curve)
        rates = 1 - errors / trials
        tau = counts.trend(errors[None], trials[None]).statistic.item()
        ours = f"success rises from {rates[0]:.2f} to {rates[-1]:.2f}, τ = {tau:.2f}"
        who = "the paper's" if key == "monotonic" else "response-shift-like"
        note = f"It holds if τ > .8 over {len(rates)} trials, pooling all {who} linear learners."
        yield claim(f"rivals.{key}", tau > 0.8, ours, by_simulation=True, note=note)

    def words(case: str) -> str:
        return ", ".join(f"{test} {share:.2f}" for test, share in power().loc[case].items())

    note = "It holds if each test rejects in most reruns."
    holds = power().loc["paper"].min() > 0.5
    yield claim("rivals.power_50", holds, words("paper"), by_simulation=True, note=note)
    summed = combined_power(gradual_shift("beta"))
    note = "It holds at power .90, for four shift experiments with beta-distributed linear rates."
    ours = f"power {summed:.2f}"
    yield claim("rivals.power_combined", summed >= 0.9, ours, by_simulation=True, note=note)
    yield claim(
        "rivals.power_experiments",
        power().loc["beta", ["χ²", "Rank trend"]].max() >= 0.9,
        words("beta"),
        by_simulation=True,
        cause="Fast and varied learners leave few intermediate trials, and a flatter curve.",
        note=(
            f"It holds if χ² or the rank trend has power .90 against {SHIFT.subjects} linear "
            "learners with beta-distributed rates, matched to the response shift's mean and SD of "
            f"errors. Gamma-distributed errors give {words('gamma')}."
        ),
    )


def rows() -> Iterator[Row]:
    """Every row of this section."""
    for part in (_skipping, _stat_subjects, _conclusions):
        yield from part()
