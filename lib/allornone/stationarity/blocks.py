"""A window's trials in blocks, counted back from the last error."""

from typing import NamedTuple

import numpy as np

from .._checks import Array, whole_number
from ..protocols import Protocols, require_protocols


class Blocks(NamedTuple):
    """The blocks of every sequence, end to end. A sequence's earliest block may be short.

    ``counts`` says how many blocks each sequence has. The other fields have one entry for each
    block: its sequence, its place (0 for the block next to the last error), and its contents.
    """

    counts: Array
    sequence: Array
    place: Array
    errors: Array
    trials: Array

    def curve(self) -> Array:
        """The backward curve of Eq. 2: at each place, the mean of the sequences' error rates."""
        return np.bincount(self.place, self.errors / self.trials) / np.bincount(self.place)

    def fault(self, places: int) -> str | None:
        """Why a test that compares at least this many places cannot be computed, if it cannot."""
        longest, errors = self.counts.max(), self.errors.sum()
        if longest == 0:
            return "there are too few errors: no sequence has a trial in the window"
        if longest < places:
            return f"the longest window has {longest} of the {places} trials or blocks needed"
        if errors == 0:
            return "there are too few errors: the window holds only successes"
        if errors == self.trials.sum():
            return "the curve is constant: the window holds only errors"
        return None


def backward_blocks(data: Protocols, window: str = "presolution", block: int = 1) -> Blocks:
    """Cut the window from each sequence, and divide it into blocks from its end.

    >>> backward_blocks(Protocols.from_errors([[1, 1, 0, 1, 0, 1]]), block=2).curve().tolist()
    [0.5, 0.5, 1.0]
    """
    cut = require_protocols(data).window(window)
    counts = -(-cut.lengths // whole_number("block", block))
    sequence = np.arange(len(cut)).repeat(counts)
    place = np.arange(sequence.size) - (counts.cumsum() - counts)[sequence]
    stop = cut.lengths.cumsum()[sequence] - block * place
    trials = np.minimum(cut.lengths[sequence] - block * place, block)
    running = np.concatenate([[0], cut.errors.cumsum()])
    return Blocks(counts, sequence, place, running[stop] - running[stop - trials], trials)
