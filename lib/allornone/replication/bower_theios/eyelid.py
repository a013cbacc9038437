"""The ledger's rows for eyelid conditioning: Figs 3-8 and Tables 1-2."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import scipy

from ..._checks import Array
from ...models import ThreeState
from ...stationarity import classic, counts
from ..printed import entry, value
from ..verdicts import Row, bound, claim, number, simulated
from . import checks
from .experiments import EYELID, SEED
from .variation import varied_eyelid

SPREADS = ["sd(T)", "sd(n')"]
_CLIPPED = "Eq. 25 gives a negative ε, which was set to 0 without comment."


def j0_gaps() -> Array:
    """The Kolmogorov-Smirnov statistic for *J0* in each rerun."""
    return classic.largest_gap(EYELID.reruns.values("J0"), EYELID.chain, "J0")


def _intermediate_trials() -> Iterator[Row]:
    yield from checks.curve_rows(EYELID)
    slip = counts.correlation_t(value("eyelid.rank"), EYELID.points + 2).statistic
    yield from checks.t_rows(EYELID, f"Using N in place of N − 2 gives {slip:.3f}.")
    yield checks.rank_bound(EYELID)
    yield from checks.raw(EYELID, ["deviant_block", "deviant_share"])
    reach = EYELID.reruns.intermediate.lengths > (value("eyelid.deviant_block") - 1) * EYELID.block
    yield simulated("eyelid.deviant_subjects", EYELID.reruns.split(reach).sum(axis=1))
    ranks = np.random.default_rng(SEED).permutation(EYELID.points)
    rho, pvalue = scipy.stats.spearmanr(np.arange(EYELID.points), ranks)
    agrees = np.isclose(counts.correlation_t(rho, EYELID.points).pvalue, pvalue)
    note = "It is the usual large-sample approximation; we compare its P with SciPy's."
    yield claim("eyelid.t_formula", agrees, f"P = {pvalue:.3f} on an example", note=note)

    pairs = EYELID.pairs()
    yield from checks.pairs_rows(EYELID)
    yield number("eyelid.pairs_total", int(pairs.sum()), note="The sum of Table 1.")
    rate = pairs[:, 0].sum() / (pairs.sum() - value("eyelid.relapsed"))
    note = "From Table 1, without the last errors."
    yield number("eyelid.percent", 100 * rate, cause="It looks cut off, not rounded.", note=note)
    yield number("eyelid.p", rate, note=note)
    cause = "Fewer students relapsed than one set of parameters allows; the paper does not say so."
    yield simulated("eyelid.relapsed", EYELID.reruns.relapsed(), cause=cause)

    error = np.sqrt(rate * (1 - rate) * (1 / pairs.sum(axis=1)).sum())
    power = scipy.special.ndtr(0.1 / error - scipy.special.ndtri(0.975))
    note = "It holds if a difference of .10 between the rows is found at least 80% of the time."
    yield claim("eyelid.pairs_power", power >= 0.8, f"power {power:.2f}", note=note)
    alike, unlike = (
        np.mean(checks.independence(x.reruns.pairs(last_error=True)).pvalue < 0.05)
        for x in (varied_eyelid(), varied_eyelid(p=1, c=1, s=1))
    )
    ours = f"rejects in {unlike:.0%} of reruns, against {alike:.0%} with identical students"
    note = "It holds if varying the parameters at least doubles the rejections."
    yield claim("eyelid.pairs_pooling", unlike > 2 * alike, ours, by_simulation=True, note=note)


def _estimates() -> Iterator[Row]:
    clipped = checks.solved(EYELID, eps=0)
    for name in ("c", "s"):
        estimate, span = clipped[name]
        yield number(f"eyelid.{name}", estimate, span=span, note="With ε set to 0.")
    eps, (low, high) = checks.solved(EYELID)["eps"]
    note = f"Rounded inputs allow {low:.3f} to {high:.3f}."
    yield claim("eyelid.eps", low <= 0 <= high, f"{eps:.3f}", cause=_CLIPPED, note=note)
    yield checks.theta_row(EYELID)
    yield checks.only_successes_row(EYELID)

    # Fig. 8: first the subset is conditioned; then the rest, but only on a conditioned response.
    model = EYELID.chain
    p, c, s = model.p, model.c, model.s
    responds = [[0, 0, 0], [0, p * (1 - s), p * s], [0, 0, 1]]
    fails = [[1 - c, c, 0], [0, 1 - p, 0], [0, 0, 0]]
    gap = np.abs(model.operators - [responds, fails]).max()
    note = "The account's transition probabilities are compared with the chain's."
    yield claim("eyelid.sampling", gap < 1e-12, f"largest difference {gap:.3f}", note=note)


def _predictions() -> Iterator[Row]:
    steps = -np.diff(EYELID.model.error_curve(20))
    ours = f"it gains {steps[0]:.2f} after trial 1 and {steps[9]:.3f} after trial 10"
    note = "It holds if the curve always rises, and at least 5 times as fast at first."
    yield claim("eyelid.curve_shape", steps.min() > 0 and steps[0] > 5 * steps[9], ours, note=note)
    yield simulated("eyelid.ks", j0_gaps(), note="The parameters are not re-estimated in a rerun.")
    gap = entry("eyelid.ks")
    pvalue, *span = scipy.stats.kstwo.sf([gap.value, *gap.interval[::-1]], EYELID.subjects)
    yield bound("eyelid.ks_P", pvalue, span=span, note="From the printed gap.")
    yield from checks.raw(EYELID, ["ks_trial", "ks_J1", "ks_J2"])

    d1 = number("eyelid.observed_d1", EYELID.pairs()[0, 1] / EYELID.subjects, note="From Table 1.")
    causes = {"d1": f"{_CLIPPED} So the fit is no longer forced, despite the asterisk."}
    yield from checks.table_rows(EYELID, causes, [d1, checks.c1_row(EYELID)])
    yield checks.runs_gap_row(EYELID)


def _variance() -> Iterator[Row]:
    checked, observed = checks.predictive(EYELID), EYELID.statistics("observed")
    yield checks.fit_row("eyelid.sequential_fit", checked.loc["R":])
    worst = checked["z"].abs().nlargest(2).index
    holds = set(worst) == set(SPREADS) and (checked.loc[worst, "z"] > 0).all()
    ours = " and ".join(f"{name} (z = {checked.at[name, 'z']:+.1f})" for name in worst)
    note = "The two observed values furthest from the reruns' mean, in standard deviations."
    yield claim("eyelid.poorest", holds, ours, by_simulation=True, note=note)
    ratios = observed[SPREADS] / observed[["E(T)", "E(n')"]].to_numpy()
    ours = "SD / mean = " + " and ".join(f"{ratio:.2f}" for ratio in ratios)
    yield claim("eyelid.sd_above_mean", (ratios > 1).all(), ours, note="From Table 2.")

    grid = [ThreeState(*values).predict() for values in product([0.01, 0.5, 0.99], repeat=4)]
    most = max(each["sd(T)"] / each["E(T)"] for each in grid)
    ours = f"sd(T) / E(T) is at most {most:.3f}, against {ratios['sd(T)']:.3f} observed"
    note = f"Checked at {len(grid)} sets of parameters, from .01 to .99."
    yield claim("eyelid.no_readjusting", most < ratios["sd(T)"], ours, note=note)

    varied = checks.predictive(varied_eyelid(p=1, c=1, s=1)).loc[SPREADS]
    ours = " and ".join(f"{k} {row.low:.1f} to {row.high:.1f}" for k, row in varied.iterrows())
    note = (
        "It holds if both observed SDs are in the central 95% of reruns in which the log odds of "
        "p, c and s each have an SD of 1. That shows a possible explanation, not the only one."
    )
    holds = (varied["P"] > 0.05).all()
    yield claim("eyelid.heterogeneity", holds, ours, by_simulation=True, note=note)

    never = replace(EYELID, model=replace(EYELID.chain, s=0), count=100)
    chance, fitted = (x.reruns.data.lengths.mean() for x in (never, EYELID))
    ours = f"{chance:.1f} trials, against {fitted:.1f}"
    note = "It holds if students who never leave the intermediate state take half as long again."
    yield claim("eyelid.by_chance", chance > 1.5 * fitted, ours, by_simulation=True, note=note)


def rows() -> Iterator[Row]:
    """Every row of this section."""
    for part in (_intermediate_trials, _estimates, _predictions, _variance):
        yield from part()
