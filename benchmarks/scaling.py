"""Time the everyday calls as the data grow tenfold, and tenfold again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import allornone as aon

from .harness import timed

LEARNERS = aon.OneElement(c=0.08, guess=0.5, lapse=0.02)
SIZES = (100, 1_000, 10_000)


def write_csv(data: aon.Protocols, folder: Path) -> Path:
    """Save protocols as a long table."""
    table = {"subject": data.sequence + 1, "trial": data.trial + 1, "correct": 1 - data.errors}
    pd.DataFrame(table).to_csv(folder / "trials.csv", index=False)
    return folder / "trials.csv"


def _seconds(subjects: int, folder: Path) -> dict[str, float]:
    simulate = partial(LEARNERS.simulate, subjects, max_trials=70, rng=0)
    data = simulate()
    # Slicing makes new protocols, so that no call profits from what an earlier one cached.
    calls: dict[str, Callable[[], Any]] = {
        "`simulate`": simulate,
        "`describe`": lambda: aon.describe(data[:]),
        "`read`, CSV": partial(aon.read, write_csv(data, folder)),
        "`stationarity_test`": lambda: aon.stationarity_test(data[:], rng=0),
    }
    return {name: timed(call)[0] for name, call in calls.items()}


def growth() -> pd.DataFrame:
    """Seconds for each call (rows) at each number of subjects (columns)."""
    with TemporaryDirectory() as folder:
        return pd.DataFrame({size: _seconds(size, Path(folder)) for size in SIZES})
