"""The ledger's rows for escape learning: Figs 15-19 and Table 6."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ..._checks import Array
from ...stationarity import classic
from ..printed import value
from ..verdicts import Row, claim, number, simulated, unavailable
from . import checks
from .experiments import ESCAPE
from .variation import retuned_escape


@cache
def vincent_statistics() -> Array:
    """The χ² of the Vincent curve in each rerun."""
    reruns = ESCAPE.reruns
    return np.array([classic.vincent_chi2(reruns[i]).statistic for i in range(len(reruns))])


def rows() -> Iterator[Row]:
    """Every row of this section."""
    yield from checks.raw(ESCAPE, ["mean", "vincent_halves", "fit_J0", "fit_T", "fit_last"])
    yield from checks.curve_rows(ESCAPE)
    yield checks.rank_bound(ESCAPE)
    yield number("escape.points", ESCAPE.points, note="One more than the degrees of freedom.")
    yield simulated("escape.vincent_chi2", vincent_statistics())
    yield number("escape.vincent_df", classic.vincent_chi2(ESCAPE.reruns[0]).df or 0)
    yield checks.chi2_bound("escape.vincent_P", "escape.vincent_chi2", "escape.vincent_df")

    corrected = retuned_escape().reruns.blocks().sum(axis=1).mean()
    yield from checks.blocks_rows(
        ESCAPE,
        None,
        note="With the table's own success rate, not the rounded p.",
        cause=f"Without the biases of p and of the criterion, the model expects {corrected:.0f}.",
    )

    yield number("escape.p", value("escape.mean"), note="The printed intermediate success rate.")
    for name in ("c", "s", "eps"):
        yield unavailable(f"escape.{name}", "The means that Eqs 25-27 need are not printed.")
    yield checks.theta_row(ESCAPE)
    yield checks.only_successes_row(ESCAPE)
    curve = ESCAPE.model.error_curve(5)
    early, late = curve[1] - curve[3], curve[3] - curve[5]
    ours = f"it falls {early:.2f} from trial 1 to 3, and {late:.2f} from trial 3 to 5"
    note = "It holds if the first fall is at least twice the second."
    yield claim("escape.curve_shape", early > 2 * late, ours, note=note)
