"""The design of Vandierendonck's study, which can be run with any tests.

A cell is named as in his tables: ``HEF1`` is HEterogeneous, Fast, in blocks of 1, and ``HOS5`` is
HOmogeneous, Slow, in blocks of 5. Each is run with 5 and with 20 subjects, under both models.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd

from ... import study
from ..._checks import Rng, one_of
from ...models import Linear, Model, OneElement
from ...protocols import Protocols
from ..printed import value

GRADUAL, ALL_OR_NONE = MODELS = ("gradual", "all-or-none")
SMALL, LARGE = SIZES = (int(value("design.n_small")), int(value("design.n_large")))
GROUPS = ("HEF", "HES", "HOF", "HOS")
BLOCKS = (int(value("design.block_small")), int(value("design.block_large")))
INDEX = ["model", "n", "cell"]

ERROR_RATE = value("design.q")
LEARNING_RATES = {"F": value("design.c_fast"), "S": value("design.c_slow")}
SPREAD = value("design.spread")
DATASETS = int(value("design.datasets"))
RESAMPLES = int(value("design.resamples"))


@dataclass(frozen=True)
class Training:
    """What the paper leaves open about its simulated subjects. The defaults are our reading.

    Attributes
    ----------
    after
        Whether an all-or-none subject may learn after each ``"error"`` or each ``"trial"``.
    criterion, max_trials
        When training stops.
    sd
        The standard deviation of heterogeneous subjects' learning rates.
    impossible
        Whether to ``"clip"`` a learning rate below 0 to 0, or to ``"redraw"`` it.
    """

    after: Literal["error", "trial"] = "error"
    criterion: int | None = 10
    max_trials: int = 200
    sd: float = SPREAD**0.5
    impossible: Literal["clip", "redraw"] = "clip"

    def model(self, name: str, speed: str) -> Model:
        """The gradual model of Eq. 7 or the all-or-none model, for speed ``"F"`` or ``"S"``."""
        c = LEARNING_RATES[one_of("speed", speed, LEARNING_RATES)]
        if one_of("model", name, MODELS) == GRADUAL:
            return Linear(alpha=1 - c, q1=ERROR_RATE)
        return OneElement(c=c, guess=1 - ERROR_RATE, after=self.after)

    def simulate(self, model: str, group: str, subjects: int, *, rng: Rng = None) -> Protocols:
        """Protocols from one model and one group, such as ``"HEF"``.

        >>> len(Training().simulate("gradual", "HEF", 20, rng=0))
        20
        """
        generator, vary = np.random.default_rng(rng), {}
        if one_of("group", group, GROUPS).startswith("HE"):
            mean = LEARNING_RATES[group[2]]
            c = generator.normal(mean, self.sd, subjects)
            redraw = one_of("impossible", self.impossible, ("clip", "redraw")) == "redraw"
            while redraw and (outside := (c < 0) | (c > 1)).any():
                c[outside] = generator.normal(mean, self.sd, outside.sum())
            c = c.clip(0, 1)
            vary = {"alpha": 1 - c} if model == GRADUAL else {"c": c}
        return self.model(model, group[2]).simulate(
            subjects, criterion=self.criterion, max_trials=self.max_trials, vary=vary, rng=generator
        )

    def scenarios(self) -> dict[tuple[str, int, str], study.Scenario]:
        """The sixteen kinds of data set, by model, sample size and group."""
        return {
            (model, n, group): study.Scenario(partial(self.simulate, model, group), n)
            for model, n, group in product(MODELS, SIZES, GROUPS)
        }


def run(
    tests: Mapping[str, study.Test],
    *,
    scenarios: Mapping[tuple[str, int, str], study.Scenario] | None = None,
    datasets: int = DATASETS,
    rng: Rng = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """The *P* value of each test (columns) by model, ``n``, cell and data set.

    Each test is called as ``test(data, block=..., rng=...)``. The default ``scenarios`` are
    ``Training().scenarios()``. Tests that take no blocks need only half the cells: pass those
    scenarios to :func:`allornone.study.run`.
    """
    chosen = Training().scenarios() if scenarios is None else scenarios
    generator = np.random.default_rng(rng)
    parts = [
        study.run(
            {(model, n, f"{group}{block}"): item for (model, n, group), item in chosen.items()},
            {name: partial(test, block=block) for name, test in tests.items()},
            datasets=datasets,
            rng=generator,
            n_jobs=n_jobs,
        )
        for block in BLOCKS
    ]
    return pd.concat(parts).rename_axis([*INDEX, "dataset"]).sort_index()


def sensitivities(rates: pd.DataFrame) -> pd.DataFrame:
    """Eq. 8 in each cell, from rejection rates whose first index level is the model."""
    return study.sensitivity(rates.loc[GRADUAL], rates.loc[ALL_OR_NONE])


def marginals(cells: pd.DataFrame) -> pd.DataFrame:
    """Means over the cells at each level of each factor, as at the foot of Table 3."""
    n, name = cells.index.get_level_values("n"), cells.index.get_level_values("cell")
    levels = {f"n = {size}": n == size for size in SIZES}
    levels |= {group: name.str[:2] == group for group in ("HE", "HO")}
    levels |= {speed: name.str[2] == speed[0] for speed in ("Fast", "Slow")}
    levels |= {f"Block {block}": name.str[3] == str(block) for block in BLOCKS}
    means = {level: cells[chosen].mean() for level, chosen in levels.items()}
    return pd.DataFrame(means).T.rename_axis("level")
