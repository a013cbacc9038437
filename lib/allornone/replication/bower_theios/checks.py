"""Ledger rows that recur from one experiment to the next."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd
import scipy

from ..._checks import Array
from ...estimators.moments import solve_moments
from ...models import ThreeState
from ...stationarity import counts
from ..printed import entry, value
from ..verdicts import Row, bound, claim, number, propagate, simulated, two_sided, unavailable
from .experiments import PARAMETERS, Experiment
from .reruns import Reruns

SLIP = "Probably a slip in hand calculation or transcription."
#: Tables 4 and 6 have the printed degrees of freedom if only cells expecting under 1 are pooled.
THIN_CELL = 1


def raw(x: Experiment, keys: Iterable[str]) -> Iterator[Row]:
    """Rows for counts and results that only the unpublished data could confirm."""
    return (unavailable(x.prefix + key) for key in keys)


def parameter_ranges(x: Experiment) -> list[tuple[float, float]]:
    """What each printed estimate could have been. A printed 0 is the boundary, not a rounding."""
    printed = [entry(x.prefix + name) for name in PARAMETERS]
    return [each.interval if each.value else (0.0, 0.0) for each in printed]


def solved(x: Experiment, eps: float | None = None) -> dict[str, tuple[float, list[float]]]:
    """Each solution of Eqs 25-27 from the printed means, with the span that rounding allows."""
    inputs = [entry(x.prefix + k) for k in ("p", "observed_E(T)", "observed_E(J0)", "observed_d1")]

    def solve(p: float, T: float, J0: float, d1: float) -> pd.Series:
        return solve_moments(p=p, T=T, J0=J0, d1=d1, eps=eps).params

    ours = solve(*(each.value for each in inputs))
    spans = np.transpose(propagate(solve, *(each.interval for each in inputs))).tolist()
    return {name: (ours[name], span) for name, span in zip(ours.index, spans, strict=True)}


def theta_row(x: Experiment) -> Row:
    """The printed θ."""
    span = propagate(lambda *values: ThreeState(*values).theta, *parameter_ranges(x))
    return number(f"{x.prefix}theta", x.chain.theta, span=np.array(span).tolist())


def table_rows(x: Experiment, causes: Mapping[str, str], derived: Iterable[Row]) -> Iterator[Row]:
    """Table 2 or 5. ``derived`` has the observed values that other printed numbers determine."""
    ours, known = x.chain.predict(), {row.printed.key: row for row in derived}
    ranges = propagate(lambda *values: ThreeState(*values).predict(), *parameter_ranges(x))
    spans = pd.DataFrame(ranges, columns=ours.index)
    for name in x.statistics("predicted").index:
        observed, span = f"{x.prefix}observed_{name}", spans[name].tolist()
        yield known.get(observed) or unavailable(observed)
        cause = causes.get(name, SLIP)
        yield number(f"{x.prefix}predicted_{name}", ours[name], span=span, cause=cause)


def combination(key: str, terms: Mapping[str, int], plus: float = 0, **words: str) -> Row:
    """A printed number against a weighted sum of others."""

    def total(*values: float) -> float:
        return float(np.dot(values, list(terms.values())) + plus)

    span = propagate(total, *(entry(term).interval for term in terms))
    return number(key, total(*map(value, terms)), span=np.array(span).tolist(), **words)


def c1_row(x: Experiment) -> Row:
    """The observed c1, which in any protocol is total errors minus runs."""
    terms = {f"{x.prefix}observed_E(T)": 1, f"{x.prefix}observed_R": -1}
    return combination(f"{x.prefix}observed_c1", terms, note="From the observed T − R.")


def runs_gap_row(x: Experiment) -> Row:
    """Every run of errors but the first follows a success, if trial 1 is an error."""
    starters = (x.printed("observed_d1") - x.printed("observed_R") + 1) * x.subjects
    cause = (
        f"As if about {starters:.0f} of the {x.subjects} sequences had a success before their "
        "first error, which the model forbids."
    )
    return combination(f"{x.prefix}runs_gap", {f"{x.prefix}observed_R": 1}, -1, cause=cause)


def predictive(x: Experiment) -> pd.DataFrame:
    """Each observed statistic of Table 2 or 5 among the reruns: range, *z* and two-sided *P*."""
    observed = x.statistics("observed")
    reruns = x.described[observed.index]
    tail = np.minimum((reruns <= observed).sum(), (reruns >= observed).sum())
    columns = {"observed": observed, "low": reruns.quantile(0.025), "high": reruns.quantile(0.975)}
    columns["z"] = (observed - reruns.mean()) / reruns.std()
    return pd.DataFrame(columns | {"P": two_sided(tail, len(reruns))})


def fit_row(key: str, checked: pd.DataFrame) -> Row:
    """A claim of good fit holds unless one of the statistics is too rare among the reruns."""
    worst, limit = checked["P"].idxmin(), 0.05 / len(checked)
    least = checked["P"].min()
    note = f"It holds if none of {len(checked)} observed values has P < {limit:.2g} in the reruns."
    cause = f"The observed {worst} lies outside what the fitted model produces."
    ours = f"least P = {least:.2g}, for {worst}"
    return claim(key, least >= limit, ours, by_simulation=True, cause=cause, note=note)


def chi2_bound(key: str, statistic: str, df: str, cause: str = "") -> Row:
    """A printed bound on *P*, from the printed χ² and degrees of freedom."""
    low, high = entry(statistic).interval
    ours, *span = scipy.special.chdtrc(value(df), [value(statistic), high, low])
    return bound(key, ours, span=span, cause=cause, note="From the printed χ².")


def rank_pvalue(correlation: float, points: int) -> float:
    """The two-sided *P* of a printed ρ or τ, by the paper's rule."""
    if points >= counts.SPEARMAN_FROM:
        return float(counts.correlation_t(correlation, points).pvalue)
    return counts.kendall_pvalue(round(correlation * comb(points, 2)), points)


def rank_bound(x: Experiment) -> Row:
    """The printed bound on the *P* of the rank correlation."""
    span = sorted(rank_pvalue(end, x.points) for end in entry(f"{x.prefix}rank").interval)
    ours, note = rank_pvalue(x.printed("rank"), x.points), "Two-sided, from the printed value."
    return bound(f"{x.prefix}rank_P", ours, span=span, cause=SLIP, note=note)


def t_rows(x: Experiment, cause: str = SLIP) -> Iterator[Row]:
    """Student's *t* for the printed ρ, and its degrees of freedom."""
    rho = entry(f"{x.prefix}rank")
    (ours, *span), df, _ = counts.correlation_t(np.array([rho.value, *rho.interval]), x.points)
    yield number(f"{x.prefix}rank_t", ours, span=span, cause=cause)
    yield number(f"{x.prefix}rank_df", int(df))


def curve_rows(x: Experiment, note: str = "") -> Iterator[Row]:
    """The stationarity χ² and rank correlation among the reruns, and the *P* of the χ²."""
    note = f"Reruns of the fitted model, on the first {x.points} points. {note}".strip()
    yield simulated(f"{x.prefix}chi2", x.samples["chi2"], note=note)
    yield chi2_bound(*(x.prefix + key for key in ("chi2_P", "chi2", "df")))
    yield simulated(f"{x.prefix}rank", x.samples["rank"], note=note)


def independence(pairs: Array) -> counts.Outcomes:
    """The χ² test on each of a stack of tables like Table 1."""
    return counts.homogeneity(pairs[..., 1], pairs.sum(axis=2))


def expected_pairs(x: Experiment) -> Array:
    """The counts that independence predicts for Table 1 or 3."""
    return scipy.stats.contingency.expected_freq(x.pairs())


def pairs_rows(x: Experiment) -> Iterator[Row]:
    """Table 1 or 3, and its test."""
    yield from raw(x, ["pairs_00", "pairs_01", "pairs_10", "pairs_11"])
    statistic, df, pvalue = (part.item() for part in independence(x.pairs()[None]))
    rounded = expected_pairs(x).round()
    by_hand = ((x.pairs() - rounded) ** 2 / rounded).sum()
    cause = f"Rounding the expected counts to whole numbers gives {by_hand:.3f}."
    yield number(f"{x.prefix}pairs_chi2", statistic, cause=cause)
    yield number(f"{x.prefix}pairs_df", df)
    yield bound(f"{x.prefix}pairs_P", pvalue, note="From the printed counts.")


def binomial(blocks: Array, rate: float | None = None) -> counts.Outcomes:
    """The binomial test on each of a stack of tables like Table 4, pooled as the paper did."""
    return counts.binomial_fit(blocks, counts.binomial_expected(blocks, rate), THIN_CELL)


def blocks_rows(x: Experiment, rate: str | None, note: str, cause: str = "") -> Iterator[Row]:
    """Table 4 or 6, with predictions from the printed ``rate``, or else from the table's own."""
    blocks = x.blocks()[None]
    chance, *ends = [None] * 3 if rate is None else [value(rate), *entry(rate).interval]
    ours = counts.binomial_expected(blocks, chance)[0]
    spans = np.sort([counts.binomial_expected(blocks, end)[0] for end in ends], axis=0).T.tolist()
    for k in range(len(ours)):
        yield unavailable(f"{x.prefix}blocks_observed_{k}")
        span = spans[k] if rate else None
        yield number(f"{x.prefix}blocks_predicted_{k}", ours[k], span=span, cause=SLIP, note=note)
    yield number(f"{x.prefix}blocks_observed_total", int(blocks.sum()), note="The column's sum.")
    yield number(f"{x.prefix}blocks_predicted_total", ours.sum())
    statistic, df, pvalue = (part.item() for part in binomial(blocks, chance))
    span = sorted(binomial(blocks, end).statistic.item() for end in ends) if rate else None
    pooled = "The one cell that expects less than a block is pooled with its neighbour."
    yield number(f"{x.prefix}blocks_chi2", statistic, span=span, cause=SLIP, note=pooled)
    yield number(f"{x.prefix}blocks_df", df, note=pooled)
    yield bound(f"{x.prefix}blocks_P", pvalue, note="From the printed counts.")
    yield simulated(f"{x.prefix}blocks", x.reruns.blocks().sum(axis=1), cause=cause)


def eps_estimates(reruns: Reruns) -> Array:
    """Eq. 25's estimate of ε in each rerun, with *p* estimated as the paper does."""
    means = (reruns.values(name).mean(axis=1) for name in ("T", "J0", "d1"))
    each = zip(reruns.success_rate(), *means, strict=True)
    return np.array([solve_moments(p=p, T=T, J0=J0, d1=d1).eps for p, T, J0, d1 in each])


def opposite(x: Experiment) -> Experiment:
    """The experiment with the same θ, but with intermediate learning only after errors."""
    model = replace(x.chain, s=0, eps=x.chain.theta / (1 - x.chain.p))
    return replace(x, model=model, count=500)


def only_successes_row(x: Experiment) -> Row:
    """An estimate of 0 is evidence for ε = 0 only if the estimate responds to the true ε."""
    other = opposite(x)
    low, high = (np.median(eps_estimates(each.reruns)) for each in (x, other))
    return claim(
        f"{x.prefix}only_successes",
        high - low > other.chain.eps / 2,
        f"median estimate {low:.2f} if ε = 0, and {high:.2f} if ε = {other.chain.eps:.2f}",
        by_simulation=True,
        cause="With the biased p of footnote 1, Eq. 25 tends to θ, whatever s and ε are.",
        note="It holds if the estimate follows at least half of a change in the true ε at fixed θ.",
    )
