"""The printed counts of Tables 1 and 2, and how well simulated rejection rates fit them."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..._checks import Rng
from ..printed import value
from . import design
from .reading import LEVELS


def printed_counts() -> pd.DataFrame:
    """Hits and false alarms by model, ``n`` and cell, with a column for each test."""
    cells = [f"{group}{block}" for group, block in product(design.GROUPS, design.BLOCKS)]
    index = pd.MultiIndex.from_product([design.MODELS, design.SIZES, cells], names=design.INDEX)
    counts = [[value(f"counts.{m}.{n}.{c}.{test}") for test in LEVELS.index] for m, n, c in index]
    return pd.DataFrame(counts, index, LEVELS.index, dtype=int).sort_index()


def _smoothed(rates: Any, datasets: int) -> Any:
    """Add half a rejection, so that a rate never seen in a finite rerun is not impossible."""
    return (rates * datasets + 0.5) / (datasets + 1)


def _deviance(counts: Any, rates: Any, datasets: int) -> Any:
    expected, total = design.DATASETS * _smoothed(rates, datasets), design.DATASETS
    others = total - counts
    return 2 * (xlogy(counts, counts / expected) + xlogy(others, others / (total - expected)))


def deviance(rates: pd.DataFrame, datasets: int) -> pd.DataFrame:
    """Each printed count's binomial deviance from rates estimated on ``datasets`` data sets."""
    return _deviance(printed_counts(), rates, datasets)


def chance_deviances(rates: pd.DataFrame, datasets: int, *, rng: Rng = None) -> np.ndarray:
    """Total deviances that chance gives, if the paper and the rerun both sampled these rates.

    The counts are drawn independently, although a cell's tests share their data sets, so the true
    spread is somewhat wider.
    """
    generator, shape = np.random.default_rng(rng), (2000, rates.size)
    truth = rates.to_numpy().ravel()
    paper, rerun = (generator.binomial(n, truth, shape) for n in (design.DATASETS, datasets))
    return _deviance(paper, rerun / datasets, datasets).sum(axis=1)
