"""The two χ² tests: across the backward curve, and between the halves of each sequence."""

import numpy as np

from .._checks import Array, whole_number
from ..protocols import Protocols
from .blocks import Blocks, backward_blocks
from .counts import homogeneity
from .result import TestResult


def _equal_rates(method: str, errors: Array, trials: Array) -> TestResult:
    """Pearson's χ² for a table of errors and successes, with no continuity correction."""
    statistic, df, pvalue = (x.item() for x in homogeneity(errors[None], trials[None]))
    if not df:
        return TestResult.undefined(method, "the trials compared all have the same score")
    return TestResult(method, statistic, pvalue, df=df)


def backward_test(blocks: Blocks) -> TestResult:
    """Compare the error rates at all *K* places of the backward curve, in a 2 × *K* table."""
    if reason := blocks.fault(2):
        return TestResult.undefined("chi2-backward", reason)
    errors, trials = (np.bincount(blocks.place, x) for x in (blocks.errors, blocks.trials))
    return _equal_rates("chi2-backward", errors, trials)


def partition_test(data: Protocols, *, window: str = "presolution", block: int = 1) -> TestResult:
    """Compare the error rates in the early and late halves of the windows, in a 2 × 2 table.

    A sequence gives both halves the same whole number of blocks, so differences between learners
    cannot pass for a trend. The trials left over are taken from its middle.
    """
    trials = backward_blocks(data, window)
    if reason := trials.fault(2 * whole_number("block", block)):
        return TestResult.undefined("chi2-partition", reason)
    length = trials.counts[trials.sequence]
    half = length // (2 * block) * block
    halves = np.array([trials.place < half, trials.place >= length - half])
    return _equal_rates("chi2-partition", halves @ trials.errors, halves.sum(axis=1))
