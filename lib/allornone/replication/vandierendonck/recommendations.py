"""Sensitivities with their Monte Carlo error, and the margins of the three recommendations."""

import numpy as np
import pandas as pd

from . import design

_DRAWS = 2000
_INTERVAL = (0.025, 0.975)
#: Recommendations 2 and 3: the sample size, the test and the block size.
ADVICE = {2: (design.LARGE, "chi2-partition", 5), 3: (design.SMALL, "bootstrap-pearson", 1)}


def _draws(rates: pd.DataFrame, datasets: int) -> pd.DataFrame:
    """Plausible values of each cell's *d*, with columns by test and draw.

    Each rate is drawn from its Jeffreys posterior, which has some width even at a rate of 0 or 1.
    """
    counts = np.repeat(rates.to_numpy() * datasets, _DRAWS, axis=1)
    drawn = np.random.default_rng(0).beta(counts + 0.5, datasets - counts + 0.5)
    columns = pd.MultiIndex.from_product([rates.columns, range(_DRAWS)])
    return design.sensitivities(pd.DataFrame(drawn, rates.index, columns))


def intervals(rates: pd.DataFrame, datasets: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The lower and upper ends of a 95% interval for each cell's *d*."""
    by_test = _draws(rates, datasets).T.groupby(level=0, sort=False)
    low, high = (by_test.quantile(end).T for end in _INTERVAL)
    return low, high


def by_option(cells: pd.DataFrame) -> pd.DataFrame:
    """Means over the four groups, for each sample size and block size."""
    blocks = cells.index.get_level_values("cell").str[3].astype(int).rename("block")
    return cells.groupby(["n", blocks]).mean()


def leads(rates: pd.DataFrame, datasets: int) -> pd.DataFrame:
    """By how much *d* favours each recommendation, with a 95% interval and a verdict.

    The first is led by 20 subjects over 5, averaged over the tests. The others are led by the
    recommended test over the best other test, at whichever block size suits that ``rival``.
    """
    d, drawn = by_option(design.sensitivities(rates)), by_option(_draws(rates, datasets))
    gains = (drawn.loc[design.LARGE] - drawn.loc[design.SMALL]).mean().unstack()
    # The tests share their data sets, so average their draws as if their errors moved together.
    gain = pd.Series(np.sort(gains).mean(axis=0))
    found = {1: ("", (d.loc[design.LARGE] - d.loc[design.SMALL]).mean(axis=None), gain)}
    for number, (n, test, block) in ADVICE.items():
        rival_block, rival = d.loc[n].drop(columns=test).stack().idxmax()
        lead, spread = (x.loc[n, block][test] - x.loc[n, rival_block][rival] for x in (d, drawn))
        found[number] = (rival, lead, spread)
    rows = [(rival, lead, *spread.quantile(_INTERVAL)) for rival, lead, spread in found.values()]
    table = pd.DataFrame(rows, list(found), ["rival", "lead", "low", "high"])
    verdict = np.select([table["low"] > 0, table["high"] < 0], ["holds", "fails"], "tie")
    return table.assign(verdict=verdict).rename_axis("recommendation")
