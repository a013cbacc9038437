"""The ledger's rows for Eqs 24-27, footnote 1 and the avoidance experiment."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import scipy
from sympy import Matrix

from ...derivations import notation as x
from ...derivations.chain import TRANSITIONS, exact
from ...estimators.moments import MomentEstimates, moment_estimates, solve_moments
from ...models import ThreeState
from ...protocols import Protocols
from ...statistics import VARIABLES
from ..printed import entry, value
from ..verdicts import Row, claim, compared, number, two_sided, unavailable
from .equations import proof
from .experiments import ESCAPE, EYELID, SHIFT, Experiment, intermediate_rate

#: Neither its size nor its criterion is printed. The paper says that no experiment was smaller.
AVOIDANCE = Experiment(
    "estimation.",
    ThreeState(*(value(f"estimation.{name}") for name in "pcsc")),
    subjects=int(entry("rivals.at_least_100").text.split()[-1]),
    criterion=ESCAPE.criterion,
    points=1,
)
#: The experiments in which *p* was estimated from the intermediate trials.
ESTIMATED = {"Eyelid": EYELID, "Response shift": SHIFT, "Escape": ESCAPE}
#: How far apart two proportions may be for us to call the difference small, or slight.
SMALL = 0.05


def without_bias(model: ThreeState) -> MomentEstimates:
    """Redo a published fit with the *p* whose intermediate proportion is the published *p*.

    The means that the fit matched are kept, and so is an ε that was published as 0.
    """
    T, J0, d1 = model.predict()[["E(T)", "E(J0)", "d1"]]

    def solve(p: float) -> MomentEstimates:
        return solve_moments(p=p, T=T, J0=J0, d1=d1, eps=None if model.eps else 0)

    def excess(p: float) -> float:
        return intermediate_rate(solve(p).model) - model.p

    nearby = [p for p in np.linspace(0.05, 0.95, 19) if solve(p).valid]
    return solve(scipy.optimize.brentq(excess, nearby[0], nearby[-1]))


@cache
def bias_table() -> pd.DataFrame:
    """For each published fit: the bias in *p*, and what removing it does.

    ``moved`` is the largest change in a predicted mean, in standard errors of the observed mean.
    """
    table = {}
    for name, experiment in ESTIMATED.items():
        old, new = experiment.chain, without_bias(experiment.chain).model
        before, after = old.predict(), new.predict()
        moves = [(after - before)[f"E({v})"] / before[f"sd({v})"] for v in VARIABLES]
        table[name] = {
            "published p": old.p,
            "bias": intermediate_rate(old) - old.p,
            "corrected p": new.p,
            "moved": np.abs(moves).max() * np.sqrt(experiment.subjects),
        }
    return pd.DataFrame(table).T


def two_patterns(c: float) -> ThreeState:
    """The two-element pattern model's parameters, worked out from its own assumptions."""
    success, error = np.zeros((2, 3, 3))  # from and to how many patterns are conditioned
    for known, sampled in product(range(3), range(2)):
        if sampled < known:
            success[known, known] += 1 / 2
        else:
            error[known, known : known + 2] += [(1 - c) / 2, c / 2]
    p = success[1].sum()
    return ThreeState(p, error[0, 1], success[1, 2] / p, error[1, 2] / (1 - p))


def _estimators() -> Iterator[Row]:
    yield from (proof(f"estimation.eq_{printed}", printed) for printed in range(24, 28))
    note = "With the paper's estimate of p, Eq. 25 tends to θ and not ε, however large the sample."
    yield proof("estimation.biased", "eps_limit", note=note)
    no_relapse = Protocols.from_errors([[1] + [0] * EYELID.criterion] * EYELID.subjects)
    chance = np.exp(EYELID.chain.loglik(no_relapse[:1]))
    holds = chance > 0 and moment_estimates(no_relapse).params.isna().all()
    note = "If nobody errs after a success, which the model allows, they have no value at all."
    yield claim("estimation.zero_divisor", holds, "0/0 has positive probability", note=note)


def _footnote() -> Iterator[Row]:
    corrected = proof("estimation.footnote", "footnote_corrected")
    cause = "A division sign is missing, in the paper or in its transcription."
    note = f"p(1 − s)/(1 − θ) is {corrected.ours}."
    yield proof("estimation.footnote", "footnote", cause=cause, note=note)
    yield proof(
        "estimation.bias", "bias", note="The corrected formula less p is pq(ε − s)/(1 − θ)."
    )

    table = bias_table()
    rules = {
        "bias_small": (table["bias"], SMALL, "+.3f", f"the bias is below {SMALL}"),
        "bias_harmless": (table["moved"], 2, ".1f", "no predicted mean moves 2 standard errors"),
    }
    for key, (sizes, limit, form, rule) in rules.items():
        ours = ", ".join(f"{name.lower()} {size:{form}}" for name, size in sizes.items())
        met = int((sizes.abs() < limit).sum())
        note = (
            f"It holds if {rule} in most of the fits that estimate p: so in {met} of {len(sizes)}."
            " The paper sets no limit; ours was chosen knowing the sizes."
        )
        yield claim(f"estimation.{key}", met > len(sizes) / 2, ours, note=note)


def _avoidance() -> Iterator[Row]:
    holds = exact(TRANSITIONS[1:3, 1:3]) == exact(
        Matrix([1 - x.s, 1 - x.eps]) * Matrix([[x.p, x.q]])
    )
    note = "Checked exactly: moves within S and E factor into staying, and a fresh response."
    yield claim("estimation.bernoulli", holds, "each response is a new draw", note=note)

    implied = two_patterns(AVOIDANCE.chain.c)
    note = "From the pattern model's assumptions."
    yield number("estimation.p", implied.p, note=note)
    yield number("estimation.s", implied.s, note=note)
    yield claim("estimation.equal", implied.eps == implied.c, f"ε = {implied.eps}", note=note)

    rates, most = AVOIDANCE.reruns.success_rate(), value("estimation.mean") + SMALL
    yield compared(
        "estimation.mean",
        intermediate_rate(AVOIDANCE.chain),
        two_sided(np.sum(rates <= most), rates.size),
        cause="This is the bias of footnote 1. If last errors were counted, the model gives .50.",
        note=f"We allow up to {most}, and rerun with {AVOIDANCE.subjects} rats.",
    )
    for key in ("stationary", "independent", "binomial", "c", "account"):
        yield unavailable(f"estimation.{key}", "The paper gives no numbers that would check it.")


def rows() -> Iterator[Row]:
    """Every row of this section."""
    for part in (_estimators, _footnote, _avoidance):
        yield from part()
