"""The six tests as Vandierendonck seems to have run them.

The paper gives neither its significance levels nor the form of its χ² statistics. These were chosen
because they fit his Tables 1 and 2, so they are inferred and not printed.
"""

import numpy as np
import pandas as pd
import scipy

from ..._checks import Array, Rng
from ...protocols import Protocols
from ...stationarity import TestResult
from ...stationarity.blocks import Blocks, backward_blocks
from ...stationarity.chi_square import backward_test
from ...stationarity.correlations import CORRELATIONS, FEWEST_POINTS
from ...stationarity.trend import percentile_p, resample, t_test
from . import design

#: The level at which each test rejects, in the order of the paper's columns.
LEVELS = pd.Series(
    {
        "bootstrap-pearson": 0.05,
        "bootstrap-tukey": 0.05,
        "bootstrap-spearman": 0.05,
        "t-pearson": 0.10,
        "chi2-backward": 0.01,
        "chi2-partition": 0.05,
    }
)
#: Short headings for those columns.
HEADINGS = dict(zip(LEVELS.index, ["r", "Tukey", "Spearman", "t", "χ² bl", "χ² tp"], strict=True))


def error_counts_test(blocks: Blocks) -> TestResult:
    """Test whether the halves' error counts (Eq. 1) are uniform, ignoring the successes.

    A short block counts as a whole one at its own error rate, and a middle block is left out.
    """
    side = 1 + np.sign(2 * blocks.place + 1 - blocks.counts[blocks.sequence])
    scores = blocks.errors / blocks.trials * blocks.trials.max(initial=1)
    late, _, early = np.bincount(side, scores, minlength=3)
    if early + late == 0:
        return TestResult.undefined("chi2-partition", "neither half has an error")
    statistic = (early - late) ** 2 / (early + late)
    return TestResult("chi2-partition", statistic, scipy.special.chdtrc(1, statistic), df=1)


def bootstrap_run(blocks: Blocks, resamples: int, rng: Rng) -> dict[str, Array]:
    """The three correlations in one shared set of resamples, with 0 for a degenerate resample."""
    if blocks.fault(FEWEST_POINTS):
        samples = np.zeros((len(CORRELATIONS), resamples))
    else:
        samples = resample(blocks, list(CORRELATIONS.values()), resamples, rng)
    return dict(zip(CORRELATIONS, np.where(np.isnan(samples), 0, samples), strict=True))


def percentile_test(correlation: str, sample: Array) -> TestResult:
    """Judge a bootstrap distribution by its percentiles. The statistic is its mean."""
    return TestResult(f"bootstrap-{correlation}", sample.mean(), percentile_p(sample))


def six_tests(
    data: Protocols, *, block: int = 1, resamples: int = design.RESAMPLES, rng: Rng = None
) -> dict[str, TestResult]:
    """All six tests on one data set, by name. Compare their *P* values with :data:`LEVELS`."""
    blocks = backward_blocks(data, "presolution", block)
    results = [percentile_test(*run) for run in bootstrap_run(blocks, resamples, rng).items()]
    results += [t_test(blocks, two_sided=True), backward_test(blocks), error_counts_test(blocks)]
    return {result.method: result for result in results}
