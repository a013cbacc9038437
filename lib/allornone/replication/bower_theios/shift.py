"""The ledger's rows for the response-shift experiments: Figs 9-14 and Tables 3-5."""

from collections.abc import Iterator

import numpy as np
import scipy

from ...stationarity import counts
from ..printed import entry, value
from ..verdicts import Row, claim, number, simulated
from . import checks
from .experiments import REVERSALS, SHIFT


def _intermediate_trials() -> Iterator[Row]:
    pairs = SHIFT.pairs()
    note = f"Table 3 has {pairs[:, 0].sum()} successes in {pairs.sum()} trials."
    cause = "The table may not count exactly the same trials."
    yield number("shift.mean", pairs[:, 0].sum() / pairs.sum(), cause=cause, note=note)
    yield from checks.curve_rows(SHIFT)
    yield checks.rank_bound(SHIFT)
    yield from checks.raw(SHIFT, ["deviant_trials", "first_half", "second_half"])

    trials = np.full((1, 2), pairs.sum() / 2)
    errors = trials * (1 - np.array([value("shift.first_half"), value("shift.second_half")]))
    least = counts.homogeneity(errors, trials).pvalue.item()
    note = "The least P possible, with every trial of Table 3 in one half or the other."
    yield claim("shift.halves_P", least > 0.05, f"P > {least:.2f}", note=note)
    for name, sample in SHIFT.reruns.halves.items():
        yield simulated(f"shift.{name}", sample)
    up, down = (np.array([value(f"shift.{key}")], dtype=int) for key in ("up", "down"))
    pvalue = counts.signs(up, down).pvalue.item()
    yield claim("shift.signs", pvalue > 0.05, f"P = {pvalue:.2f}", note="One-sided sign test.")

    yield from checks.pairs_rows(SHIFT)
    yield from checks.blocks_rows(SHIFT, "shift.p", note="")


def _predictions() -> Iterator[Row]:
    yield number("shift.p", value("shift.mean"), note="The printed intermediate success rate.")
    solutions = checks.solved(SHIFT)
    for name in ("c", "eps", "s"):
        ours, span = solutions[name]
        yield number(f"shift.{name}", ours, span=span, cause=checks.SLIP)
    yield from checks.raw(SHIFT, ["ks_J0", "ks_last"])

    alternations = checks.combination(
        "shift.observed_alternations",
        {"shift.observed_R": 1, "shift.observed_d1": 1},
        cause="The printed value agrees with 2R − 1, so the observed d1 may be too large.",
        note="From the observed R + d1, which it equals in any protocol that ends in a success.",
    )
    causes = dict.fromkeys(["sd(J0)", "r2", "c4"], "Probably rounding along the way.")
    yield from checks.table_rows(SHIFT, causes, [checks.c1_row(SHIFT), alternations])
    yield checks.runs_gap_row(SHIFT)

    checked = checks.predictive(SHIFT)
    spreads = checked.index.str.startswith("sd")
    yield checks.fit_row("shift.fit", checked[~spreads])
    ratios = (checked["observed"] / SHIFT.chain.predict())[checked.index[spreads]]
    found = "observed / predicted SD = " + ", ".join(f"{ratio:.2f}" for ratio in ratios)
    yield claim("shift.less_variable", (ratios > 1).all(), found, note="With our predictions.")


def _reversals() -> Iterator[Row]:
    for x in REVERSALS.values():
        yield from checks.raw(x, ["mean"])
        yield from checks.curve_rows(x, "Its size and rates are assumed, not printed.")
    three, four = REVERSALS["three"], REVERSALS["four"]
    yield from map(checks.rank_bound, (three, four))
    n, tau = three.points, entry("shift.three_rank")
    error = np.sqrt(2 * (2 * n + 5) / (9 * n * (n - 1)))
    yield number("shift.three_rank_z", tau.value / error, span=[t / error for t in tau.interval])
    yield number("shift.four_points", four.points, note="One more than the degrees of freedom.")

    experiments = [SHIFT, *REVERSALS.values()]
    yield checks.combination("shift.sum_chi2", {f"{x.prefix}chi2": 1 for x in experiments})
    yield number("shift.sum_df", sum(x.points - 1 for x in experiments))
    from_table = scipy.special.chdtrc(30, value("shift.sum_chi2"))
    cause = f"A table that stops at 30 degrees of freedom would give {from_table:.2f}."
    yield checks.chi2_bound("shift.sum_P", "shift.sum_chi2", "shift.sum_df", cause)


def rows() -> Iterator[Row]:
    """Every row of this section."""
    for part in (_intermediate_trials, _predictions, _reversals):
        yield from part()
