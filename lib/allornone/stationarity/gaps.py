"""The gaps between errors, and the result of a test on them.

A *gap* is the number of successes before an error. While a learner's error rate is constant, the
probability of their protocol depends on the gaps only through their sum. So every order of the
gaps is equally likely, whatever that learner's rates are. A run criterion bars long gaps from every
place alike, and a trial cap limits only the sum, so neither changes this.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._checks import Array
from ..protocols import Protocols, require_protocols
from .result import TestResult

_LEVEL = 0.05
_FROM_ZERO = 0.75  # with this share of first trials wrong, learners may have started from zero


class Gaps(NamedTuple):
    """The gaps of every sequence, end to end.

    Each has a size, a sequence, and a place in that sequence counted from 1. A gap is ``barred`` if
    it could not have come first. That happens only in the intermediate window, whose first gap
    follows the first success and so meets a criterion one trial sooner than the others.
    """

    size: Array
    sequence: Array
    place: Array
    barred: Array

    def running_total(self, values: Array) -> Array:
        """For each gap, the sum of ``values`` over its sequence, up to and including that gap."""
        totals = np.cumsum(values)
        return totals - (totals - values)[np.arange(len(values)) - self.place + 1]


def find_gaps(data: Protocols, window: str = "presolution") -> Gaps:
    """The gaps in a window. The last one ends at the last error.

    >>> find_gaps(Protocols.from_errors([[1, 0, 1, 0, 0, 0, 1, 0, 0]])).size.tolist()
    [0, 1, 3]
    """
    cut = require_protocols(data).window(window, last_error=True)
    at = np.flatnonzero(cut.errors)
    counts = cut.total_errors
    sequence = np.repeat(np.arange(len(cut)), counts)
    place = np.arange(at.size) - (counts.cumsum() - counts)[sequence] + 1
    size = np.diff(at, prepend=-1) - 1  # each window ends in an error, so no gap spans two
    criterion = (data.lengths - data.last_error).max()  # if there was one
    barred = (size == criterion - 1) & (size == size.max(initial=0)) & (window == "intermediate")
    return Gaps(size, sequence, place, barred)


@dataclass(frozen=True)
class GapResult(TestResult):
    """The outcome of a test on gaps, which also says in words what it shows.

    Attributes
    ----------
    conclusion
        What the result means at the .05 level. It is empty if there is no result.
    """

    conclusion: str = ""

    def __str__(self) -> str:
        return f"{super().__str__()}\n{self.conclusion}".strip()

    def _repr_markdown_(self) -> str:
        return f"{super()._repr_markdown_()}\n\n{self.conclusion}".strip()


def conclude(pvalue: float, data: Protocols, window: str, lapse: float) -> str:
    """A result in words that claim no more than it shows, for a test that allows for ``lapse``."""
    if pvalue > _LEVEL:
        return f"No fall in the {window} error rate was detected. That does not prove it is flat."
    often = f"on more than {100 * lapse:g}% of trials" if lapse else "at all"
    words = f"This suggests that the {window} error rate falls, unless learners lapse {often}."
    if window == "presolution" and np.mean(data.leading_errors > 0) >= _FROM_ZERO:
        words += (
            " Most sequences begin with an error, so the fall could be a jump from zero to an"
            " intermediate level. Test the intermediate window before calling it gradual."
        )
    return words
