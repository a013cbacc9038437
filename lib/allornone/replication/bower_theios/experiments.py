"""The paper's experiments: each one's fitted model and design, ready to be rerun."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._checks import Array, Rng, whole_number
from ...models import Linear, Model, ThreeState
from ...stationarity import counts
from ..printed import entries, value
from .reruns import Reruns

#: The seed of every rerun in the book: the paper's year.
SEED = 1964
PARAMETERS = ("p", "c", "s", "eps")


@dataclass(frozen=True)
class Experiment:
    """A model and a design.

    Attributes
    ----------
    prefix
        What the keys of its printed entries start with.
    points, block
        The points on its stationarity curve, and the trials in each.
    max_trials
        The trial cap. Subjects who miss the criterion within it are replaced, as in the paper.
    vary
        Draws parameters for a given number of subjects, if they differ.
    count
        How many times it is rerun.

    Examples
    --------
    >>> EYELID.model.p, len(EYELID.rerun(3, rng=0)[0])
    (0.7, 114)
    """

    prefix: str
    model: Model
    subjects: int
    criterion: int
    points: int
    block: int = 1
    max_trials: int | None = None
    vary: Callable[[int, np.random.Generator], Mapping[str, Array]] | None = None
    count: int = 2000

    @property
    def chain(self) -> ThreeState:
        """The model, for an experiment that the three-state model was fitted to."""
        if not isinstance(self.model, ThreeState):
            raise TypeError(f"{self.model} is not the three-state model")
        return self.model

    def printed(self, key: str) -> float:
        """One of this experiment's printed numbers."""
        return value(self.prefix + key)

    def rerun(self, count: int, *, rng: Rng = None) -> Reruns:
        """Simulate the whole experiment ``count`` times."""
        generator = np.random.default_rng(rng)
        wanted = whole_number("count", count) * self.subjects
        run = wanted if self.max_trials is None else round(1.25 * wanted) + 50
        while True:
            data = self.model.simulate(
                run,
                criterion=self.criterion,
                max_trials=self.max_trials,
                vary=self.vary(run, generator) if self.vary else None,
                rng=generator,
            )
            met = np.flatnonzero(data.lengths - data.last_error >= self.criterion)
            if len(met) >= wanted:
                chosen = data if run == wanted else data[met[:wanted]]
                return Reruns(chosen, self.subjects, missed=1 - len(met) / run)
            if len(met) < run / 20:
                raise ValueError(f"only {len(met)} of {run} subjects met the criterion in time")
            run = round(1.1 * run * wanted / len(met))

    @cached_property
    def reruns(self) -> Reruns:
        """The book's reruns. The first of them is the one that its figures show."""
        return self.rerun(self.count, rng=SEED)

    @cached_property
    def curve(self) -> tuple[Array, Array]:
        """Errors and trials at every point of each rerun's intermediate curve."""
        return self.reruns.curve(self.reruns.intermediate, self.block)

    @cached_property
    def samples(self) -> dict[str, Array]:
        """The mean, χ² and rank correlation of that curve in the reruns.

        The last two use as many points as the paper did, in the reruns whose curves are that long.
        """
        errors, trials = self.curve
        shown = [x[trials[:, self.points - 1] > 0, : self.points] for x in (errors, trials)]
        return {
            "mean": self.reruns.success_rate(),
            "chi2": counts.homogeneity(*shown).statistic,
            "rank": counts.trend(*shown).statistic,
        }

    @cached_property
    def described(self) -> pd.DataFrame:
        """What ``describe`` gives for each rerun."""
        return self.reruns.describe()

    def statistics(self, column: str) -> pd.Series:
        """The ``"observed"`` or ``"predicted"`` column of Table 2 or Table 5."""
        start = f"{self.prefix}{column}_"
        found = {
            k.removeprefix(start): e.value for k, e in entries().items() if k.startswith(start)
        }
        return pd.Series(found, name=column)

    def pairs(self) -> Array:
        """Table 1 or Table 3: ``[x, y]`` counts score ``x`` followed by ``y``."""
        return np.array([[self.printed(f"pairs_{x}{y}") for y in "01"] for x in "01"], dtype=int)

    def blocks(self, column: str = "observed") -> Array:
        """A column of Table 4 or Table 6."""
        return np.array([self.printed(f"blocks_{column}_{k}") for k in range(5)])


def _fitted(stem: str, **design: Any) -> Experiment:
    model = ThreeState(*(value(f"{stem}.{name}") for name in PARAMETERS))
    subjects, criterion, df = (int(value(f"{stem}.{key}")) for key in ("N", "criterion", "df"))
    return Experiment(f"{stem}.", model, subjects, criterion, df + 1, **design)


def _reversal(name: str) -> Experiment:
    """No size or rates are printed. We borrow the main experiment's, with s = ε to unbias p."""
    prefix, theta = f"shift.{name}_", SHIFT.chain.theta
    model = replace(SHIFT.chain, p=value(f"{prefix}mean"), s=theta, eps=theta)
    points = int(value(f"{prefix}df")) + 1
    return replace(SHIFT, prefix=prefix, model=model, points=points, count=1000)


def _printed_rates(subjects: int, _: np.random.Generator) -> dict[str, Array]:
    return {"alpha": np.resize(RATES, subjects)}


EYELID = _fitted("eyelid", **{key: int(value(f"eyelid.{key}")) for key in ("block", "max_trials")})
SHIFT = _fitted("shift")
#: The three further reversal experiments of Figs 12 to 14, by their number of responses.
REVERSALS = {name: _reversal(name) for name in ("two", "three", "four")}
ESCAPE = _fitted("escape", count=1000)

#: The learning rate of each of the linear stat-subjects of Fig. 21.
RATES = np.concatenate(
    [np.full(int(value(f"rivals.group_{i}")), value(f"rivals.rate_{i}")) for i in range(1, 6)]
)
STAT_SUBJECTS = Experiment(
    "rivals.",
    Linear(alpha=value("rivals.alpha")),
    len(RATES),
    int(value("rivals.criterion")),
    int(value("rivals.points")),
    vary=_printed_rates,
    count=20_000,
)


def intermediate_rate(model: ThreeState) -> float:
    """The expected proportion of successes between first success and last error (footnote 1)."""
    return model.p * (1 - model.s) / (1 - model.theta)
