"""Many simulated reruns of one experiment, and the paper's statistics in each of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..._checks import Array
from ...protocols import Protocols
from ...stationarity import classic
from ...statistics import VARIABLES, scores


@dataclass(frozen=True)
class Reruns:
    """The protocols of every rerun, end to end, with ``subjects`` sequences in each.

    Arrays and tables that the methods return have one row for each rerun. ``missed`` is the share
    of subjects who were replaced for missing the criterion.
    """

    data: Protocols
    subjects: int
    missed: float = 0.0

    def __len__(self) -> int:
        return len(self.data) // self.subjects

    def __getitem__(self, rerun: int) -> Protocols:
        start = range(len(self))[rerun] * self.subjects
        return self.data[start : start + self.subjects]

    def split(self, values: Array) -> Array:
        """Give each rerun its own row of values that come one for each sequence."""
        return values.reshape(len(self), self.subjects, *values.shape[1:])

    @cached_property
    def intermediate(self) -> Protocols:
        """The trials between each first success and last error."""
        return self.data.intermediate()

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The statistics of each sequence, one row for each sequence."""
        return scores(self.data)

    def values(self, variable: str) -> Array:
        """Each subject's value of a column of ``scores``."""
        return self.split(self.scores[variable].to_numpy())

    def describe(self) -> pd.DataFrame:
        """What ``describe`` gives for each rerun."""
        groups = self.scores.groupby(np.arange(len(self.data)) // self.subjects)
        means = groups.mean().rename(columns={name: f"E({name})" for name in VARIABLES})
        return means.join(groups[list(VARIABLES)].std().rename(columns="sd({})".format))

    def curve(self, cut: Protocols, block: int = 1) -> tuple[Array, Array]:
        """Errors and trials at each point of the forward curve of ``cut``, a window of the data."""
        width = cut.lengths.max() // block + 1
        cells = cut.sequence // self.subjects * width + cut.trial // block
        errors, trials = (
            np.bincount(counted, minlength=len(self) * width).reshape(-1, width)
            for counted in (cells[cut.errors == 1], cells)
        )
        return errors, trials

    def success_rate(self) -> Array:
        """The proportion of successes on intermediate trials."""
        cut = self.intermediate
        return 1 - self.split(cut.total_errors).sum(axis=1) / self.split(cut.lengths).sum(axis=1)

    def relapsed(self) -> Array:
        """How many subjects erred after their first success."""
        return self.split(self.data.last_error > self.data.leading_errors).sum(axis=1)

    def pairs(self, *, last_error: bool) -> Array:
        """The table of neighbouring intermediate trials, starting from the first success."""
        cut = self.data.intermediate(first_success=True, last_error=last_error)
        return self.split(classic.transitions(cut)).sum(axis=1)

    def blocks(self) -> Array:
        """How many blocks of four intermediate trials hold 0 to 4 errors."""
        return self.split(classic.block_frequencies(self.intermediate)).sum(axis=1)

    @cached_property
    def halves(self) -> pd.DataFrame:
        """Sequences with two halves to compare, and how many went up, went down or tied."""
        change = self.split(classic.half_changes(self.intermediate))
        compared = self.split(self.intermediate.lengths >= 2).sum(axis=1)
        up, down = (change > 0).sum(axis=1), (change < 0).sum(axis=1)
        return pd.DataFrame(
            {"halves": compared, "up": up, "down": down, "tied": compared - up - down}
        )
