"""Plan an experiment: how many subjects does it take to tell gradual from all-or-none learning?"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ._checks import Rng, whole_number
from .models import Model
from .protocols import Protocols
from .stationarity import DEFAULT, stationarity_test


@dataclass(frozen=True, eq=False)
class PowerCurve:
    """How often a test rejects stationarity, at each number of subjects.

    Attributes
    ----------
    table
        The share of gradual data sets rejected (``power``) and of all-or-none ones
        (``false alarms``), each with the ``low`` and ``high`` ends of a 95% Monte Carlo interval.
        ``not computed`` is the share of all data sets that had too little in them to test. Those
        count as not rejected.
    level, target
        The significance level, and the power wanted.
    """

    table: pd.DataFrame
    level: float
    target: float

    @property
    def needed(self) -> int | None:
        """The fewest subjects tried whose whole interval reaches the target, or ``None``."""
        enough = self.table.index[self.table["power low"] >= self.target]
        return int(enough[0]) if len(enough) else None

    @property
    def conclusion(self) -> str:
        """The answer in words, with the false alarms that come with it."""
        size = self.needed or self.table.index[-1]
        row = self.table.loc[size]
        goal = f"clearly reaches a power of {self.target:g}"
        words = f"The smallest size tried that {goal} is {size}."
        if self.needed is None:
            words = f"No size tried {goal}, not even {size}."
        words += f" There, power is {row['power']:.2f} and false alarms {row['false alarms']:.2f}."
        if row["false alarms low"] > self.level:
            words += f" That exceeds the level of {self.level:g}, so a rejection could mislead."
        return words

    def __str__(self) -> str:
        return f"{self.table.round(3).to_string()}\n{self.conclusion}"

    def _repr_markdown_(self) -> str:
        lines = [
            "| subjects | power (95% interval) | false alarms (95% interval) |",
            "|--:|--:|--:|",
        ]
        for size, row in self.table.iterrows():
            cells = [
                f"{row[name]:.2f} ({row[f'{name} low']:.2f} to {row[f'{name} high']:.2f})"
                for name in ("power", "false alarms")
            ]
            lines.append(f"| {size} | {' | '.join(cells)} |")
        return "\n".join([*lines, "", self.conclusion])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def power(
    gradual: Model | Callable[..., Protocols],
    all_or_none: Model | Callable[..., Protocols],
    *,
    subjects: int | Iterable[int] = (5, 10, 15, 20, 30, 50, 100),
    criterion: int | None = None,
    max_trials: int | None = None,
    method: str = DEFAULT,
    window: str = "presolution",
    level: float = 0.05,
    target: float = 0.8,
    datasets: int = 400,
    rng: Rng = None,
    n_jobs: int | None = None,
) -> PowerCurve:
    """Simulate an experiment at several sizes, and count how often stationarity is rejected.

    Parameters
    ----------
    gradual, all_or_none
        The learning to be detected, and the learning that it must not be confused with. Each is a
        model, or a function called as ``simulate(count, criterion=..., max_trials=..., rng=...)``,
        which can give every subject their own parameters.
    subjects
        The numbers of subjects to try.
    criterion, max_trials
        When training stops. Give either or both.
    method, window
        The test, as for :func:`allornone.stationarity_test`.
    level, target
        The significance level, and the power wanted.
    datasets
        How many experiments to simulate for each model and size.
    rng
        A seed or a NumPy generator.
    n_jobs
        The number of joblib workers. It does not change the result.

    Examples
    --------
    >>> from allornone import Linear, OneElement
    >>> models = Linear(alpha=0.95, q1=0.5), OneElement(c=0.05, guess=0.5, lapse=0.02)
    >>> power(*models, subjects=[5, 40], criterion=10, datasets=100, rng=0).needed
    40
    """
    from . import study  # here, so that importing the package does not load joblib

    for name, value in {"level": level, "target": target}.items():
        if not 0 < value < 1:
            raise ValueError(f"{name} must be above 0 and below 1, not {value!r}")
    asked = subjects if isinstance(subjects, Iterable) else [subjects]
    sizes = sorted({whole_number("subjects", size) for size in asked})
    if not sizes:
        raise ValueError("subjects is empty: give at least one number of subjects to try")

    learners = {"power": gradual, "false alarms": all_or_none}
    scenarios: dict[tuple[str, int], study.Scenario] = {}
    for name, learner in learners.items():
        simulate = learner.simulate if isinstance(learner, Model) else learner
        if isinstance(simulate, type) or not callable(simulate):
            raise TypeError(f"expected a model such as Linear(0.9) or a function, not {learner!r}")
        train = partial(simulate, criterion=criterion, max_trials=max_trials)
        scenarios |= {(name, size): study.Scenario(train, size) for size in sizes}
    tests = {method: partial(stationarity_test, method=method, window=window)}
    pvalues = study.run(scenarios, tests, datasets=datasets, rng=rng, n_jobs=n_jobs)

    rates = study.rejection_rates(pvalues, level)[method]
    columns: dict[str, Any] = {}
    for name in learners:
        counts = [round(rate * datasets) for rate in rates[name]]
        low, high = np.transpose(
            [scipy.stats.binomtest(k, datasets).proportion_ci() for k in counts]
        )
        columns |= {name: rates[name], f"{name} low": low, f"{name} high": high}
    columns["not computed"] = pvalues[method].isna().groupby(level=1).mean()
    return PowerCurve(pd.DataFrame(columns).rename_axis("subjects"), level, target)
