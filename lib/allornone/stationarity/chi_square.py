"""The two χ² tests: across the backward curve, and between the halves of each sequence."""

import numpy as np
from scipy import special

from .._checks import Array
from ..protocols import Protocols
from .blocks import backward_blocks
from .result import TestResult


def _homogeneity(method: str, errors: Array, trials: Array) -> TestResult:
    rate = errors.sum() / trials.sum()
    if rate in (0, 1):
        return TestResult.undefined(method, "the trials compared all have the same score")
    statistic = float(np.sum((errors - rate * trials) ** 2 / trials) / (rate * (1 - rate)))
    df = len(errors) - 1
    return TestResult(method, statistic, float(special.chdtrc(df, statistic)), df=df)


def backward_test(data: Protocols, *, window: str = "presolution", block: int = 1) -> TestResult:
    """Pearson's χ² on errors and successes at each place of the backward curve."""
    blocks = backward_blocks(data, window, block)
    if reason := blocks.fault(2):
        return TestResult.undefined("chi2-backward", reason)
    errors, trials = (np.bincount(blocks.place, x) for x in (blocks.errors, blocks.trials))
    return _homogeneity("chi2-backward", errors, trials)


def partition_test(data: Protocols, *, window: str = "presolution", block: int = 1) -> TestResult:
    """Pearson's χ² on errors and successes in the two halves of each sequence."""
    blocks = backward_blocks(data, window, block)
    if reason := blocks.fault(2):
        return TestResult.undefined("chi2-partition", reason)
    side = 1 + np.sign(2 * blocks.place + 1 - blocks.counts[blocks.sequence])
    errors, trials = (np.bincount(side, x)[::2] for x in (blocks.errors, blocks.trials))
    return _homogeneity("chi2-partition", errors, trials)
