"""The ledger's rows for the model and its mathematics: Figs 1-2 and Eqs 1-23."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from sympy import Matrix, Symbol

from ...derivations import EQUATIONS, proved, value
from ...derivations import notation as x
from ...derivations.chain import EVER, START, TRANSITIONS, exact, number
from ...derivations.formulas import IN_PASSING
from ...models import OneElement, ThreeState
from ..verdicts import Row, claim
from .experiments import ESCAPE, EYELID, SHIFT

FITTED = [experiment.chain for experiment in (EYELID, SHIFT, ESCAPE)]
_EXACT = "Checked exactly, for all parameters."


def proof(key: str, name: int | str, *, cause: str = "", note: str = "") -> Row:
    """The row for an equation: it holds if it is proved from the transition matrix."""
    free = {symbol for line in EQUATIONS[name].lines for symbol in line.left.free_symbols}
    indices = [index.name for index in x.INDICES if index in free]
    holds = proved(EQUATIONS[name])
    scope = f"for every {' and '.join(indices)}" if indices else "in general"
    how = f"{'By induction from' if indices else 'From'} the transition matrix, for all parameters."
    ours = f"proved {scope}" if holds else "not what the chain gives"
    return claim(key, holds, ours, cause=cause, note=note or how)


def _relapses(model: ThreeState) -> float:
    """The probability of an error after the first success."""
    return value(EQUATIONS[7], model) * (1 - value(EQUATIONS[12], model))


def stopped_early(model: ThreeState, criterion: int) -> float:
    """The share of learners who meet the criterion although another error was still to come."""
    relapses, lasts = _relapses(model), (model.p * (1 - model.s)) ** (criterion - 1)
    return relapses * lasts / (1 - relapses * (1 - lasts) * (1 - model.eps))


def _agreement(key: str, gaps: list[float], note: str) -> Row:
    worst = np.abs(gaps).max()
    return claim(key, worst < 1e-9, f"largest difference {worst:.9f}", note=note)


def _structure() -> Iterator[Row]:
    relapses = max(OneElement(c=model.c).predict()["d1"] for model in FITTED)
    note = "The mean number of errors that follow a success, at each fitted c."
    yield claim("equations.one_stage", relapses == 0, f"{relapses:.3f}", note=note)
    reached = number(START, EVER, exact([0, 0, 0, 1]))
    note = "Checked exactly, for any c and θ above 0."
    yield claim("equations.absorbed", reached == 1, f"probability {reached}", note=note)
    holds = exact([TRANSITIONS[2, 2]]) == exact([x.alpha])
    yield claim("equations.alpha", holds, "the move from E to E", note=_EXACT)

    merge = Matrix([[1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]])
    fig_1 = Matrix([[1 - x.c, x.c, 0], [0, 1 - x.s, x.s], [0, 0, 1]])
    holds = exact(TRANSITIONS.subs(x.eps, x.s) * merge) == exact(merge * fig_1)
    yield claim("equations.equal_rates", holds, "states S and E merge", note=_EXACT)

    gaps = []
    for model in FITTED:
        fig_1 = replace(model, s=model.theta, eps=model.theta)
        single = OneElement(c=model.theta, guess=model.p, after="trial").distribution("T", 5)
        gaps.append(value(EQUATIONS[16], fig_1, line=1) - single[0])
        gaps += [value(EQUATIONS[16], fig_1, line=2, j=j) - single[j] for j in range(1, 6)]
    note = "Checked numerically, for 0 to 5 errors at each fitted p and θ."
    yield _agreement("equations.one_element", gaps, note)

    gaps = []
    for model, variable in product(FITTED, ["T", "J0", "J1", "n'"]):
        models = (replace(model, d=0.6), model, OneElement(c=model.c))
        mixed, two, one = (each.distribution(variable, 30) for each in models)
        gaps += list(mixed - 0.6 * two - 0.4 * one)
    note = "Checked numerically on T, J0, J1 and n', at the fitted parameters with d = .6."
    yield _agreement("equations.mixture", gaps, note)


def _shares() -> Iterator[Row]:
    final = [1 - _relapses(model) for model in FITTED]
    ours = f"{min(final):.0%} to {max(final):.0%}"
    note = "It holds if the share is at least a fifth under each fitted model."
    yield claim("equations.first_success_final", min(final) >= 0.2, ours, note=note)
    early = max(stopped_early(model, EYELID.criterion) for model in FITTED)
    ours = f"at most {early:.1%} are stopped early"
    note = "It holds if, under each fitted model, 95% make their last error before the criterion."
    yield claim("equations.criterion", early <= 0.05, ours, note=note)


def _spreads() -> Iterator[Row]:
    odds = Symbol("odds", nonnegative=True)
    signs = {x.c: 1 / (1 + odds), x.theta: Symbol("t", positive=True)}
    signs |= {letter: Symbol(letter.name, nonnegative=True) for letter in (x.q, x.eps)}
    margin = EQUATIONS["spread_T"].lines[0].right.doit().expand().subs(signs)
    holds = proved(EQUATIONS["spread_T"]) and margin.expand().is_positive is True
    note = "The squared mean less the variance is a sum of positive terms, for all parameters."
    yield claim("equations.spread_T", holds, "proved in general", note=note)

    def ratio(model: ThreeState) -> float:
        predicted = model.predict()
        return predicted["sd(n')"] / predicted["E(n')"]

    worst = max((replace(EYELID.chain, c=tenths / 10) for tenths in range(1, 10)), key=ratio)
    yield claim(
        "equations.spread_last",
        ratio(worst) < 1,
        f"SD / mean = {ratio(worst):.2f} at c = {worst.c}",
        cause="It is true of T, and the paper's argument needs no more than that.",
        note="Tried with the eyelid p, s and ε, and c from .1 to .9.",
    )


def rows() -> Iterator[Row]:
    """Every row of this section."""
    yield from (proof(f"equations.eq_{printed}", printed) for printed in range(1, 24))
    yield from (proof(f"equations.{name}", name) for name in IN_PASSING)
    for part in (_structure, _shares, _spreads):
        yield from part()
