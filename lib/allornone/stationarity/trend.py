"""Tests of the correlation between the backward curve and its place: by *t*, or by bootstrap.

Gradual learning makes errors commoner further back from the last error, so it predicts a positive
correlation. A resample of the sequences is a row of weights, saying how often each was drawn, and
one matrix product turns all the rows into curves.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse, special

from .._checks import Array, Rng, one_of, whole_number
from ..protocols import Protocols
from .blocks import Blocks, backward_blocks
from .correlations import CORRELATIONS, FEWEST_POINTS
from .result import TestResult

_CELLS = 2**18  # the most numbers to hold in one array of weights, scores or curves
_FEWEST_SEQUENCES = 5
_MOST_DEGENERATE = 0.05
_TIE = 1e-12


def observed_correlation(blocks: Blocks, correlation: str) -> float:
    """The backward curve's correlation with its place."""
    curve = blocks.curve()
    return float(CORRELATIONS[correlation](curve[None], np.array([curve.size]))[0])


def resampled_curves(blocks: Blocks, resamples: int, rng: Rng) -> Iterator[tuple[Array, Array]]:
    """The backward curves of resamples of whole sequences, and their lengths, in batches."""
    generator = np.random.default_rng(rng)
    n, width = len(blocks.counts), blocks.counts.max()
    cells = (blocks.sequence, blocks.place)
    if n * width <= _CELLS:
        rates, present = np.zeros((2, n, width))
        rates[cells], present[cells] = blocks.errors / blocks.trials, 1
    else:
        rates = sparse.csr_array((blocks.errors / blocks.trials, cells), (n, width))
        present = sparse.csr_array((np.ones(blocks.place.size), cells), (n, width))
    batch = max(1, _CELLS // max(n, width))
    for done in range(0, resamples, batch):
        rows = min(batch, resamples - done)
        drawn = generator.integers(n, size=(rows, n))
        lengths = blocks.counts[drawn].max(axis=1)
        drawn += n * np.arange(rows)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=rows * n).reshape(rows, n).astype(float)
        yield np.ascontiguousarray((weights @ rates) / np.maximum(weights @ present, 1)), lengths


def bootstrap_test(
    data: Protocols,
    *,
    correlation: str = "pearson",
    window: str = "presolution",
    block: int = 1,
    resamples: int = 500,
    rng: Rng = None,
) -> TestResult:
    """Test for a positive correlation, by resampling whole sequences."""
    method = f"bootstrap-{one_of('correlation', correlation, CORRELATIONS)}"
    whole_number("resamples", resamples)
    blocks = backward_blocks(data, window, block)
    if reason := blocks.fault(FEWEST_POINTS):
        return TestResult.undefined(method, reason)
    r = observed_correlation(blocks, correlation)
    if np.isnan(r):
        return TestResult.undefined(method, "the backward curve is constant")
    batches = resampled_curves(blocks, resamples, rng)
    sample = np.concatenate([CORRELATIONS[correlation](*batch) for batch in batches])
    return TestResult(method, r, float(np.sum(~(sample > _TIE)) + 1) / (resamples + 1))


def t_test(
    data: Protocols, *, window: str = "presolution", block: int = 1, two_sided: bool = False
) -> TestResult:
    """Student's test for a positive product-moment correlation."""
    blocks = backward_blocks(data, window, block)
    if reason := blocks.fault(FEWEST_POINTS):
        return TestResult.undefined("t-pearson", reason)
    r, df = observed_correlation(blocks, "pearson"), int(blocks.counts.max()) - 2
    if np.isnan(r):
        return TestResult.undefined("t-pearson", "the backward curve is constant")
    tail = special.betainc(df / 2, 0.5, max(1 - r**2, 0))
    pvalue = tail if two_sided else tail / 2 if r > 0 else 1 - tail / 2
    return TestResult("t-pearson", r, float(pvalue), df=df)
