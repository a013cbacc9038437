r"""The gap test: do a learner's gaps grow?

For gaps :math:`g_1, \dots, g_E`, the trend :math:`U = \sum_a (a - (E + 1)/2)\, g_a` has mean 0 and
variance :math:`V = \mathrm{var}(g)\, E^2 (E + 1)/12` over all orders of those gaps. Each learner
scores :math:`U/\sqrt{V}`, so slow learners count no more than fast ones.
"""

from itertools import permutations
from math import factorial

import numpy as np
import scipy

from .._checks import Array
from ..protocols import Protocols
from .gaps import GapResult, conclude, find_gaps

_MOST_ORDERS = factorial(7)  # up to this many are counted; beyond it the normal curve serves
_TIE = 1e-9


def _share_of_orders(sizes: Array, weights: Array, sequence: Array) -> float:
    """The share of all orders within sequences whose score is at least the observed one."""
    scores = np.zeros(1)
    for one in np.unique(sequence):
        own = sequence == one
        scores = np.add.outer(scores, np.array([*permutations(sizes[own])]) @ weights[own]).ravel()
    return float(np.mean(scores >= sizes @ weights - _TIE))


def gap_test(data: Protocols, *, window: str = "presolution") -> GapResult:
    """Test whether the gaps between errors grow, assuming that nobody errs after learning.

    Learners may differ in any way, and training may end at a run of successes, a trial cap or both.
    Lapses after learning cause false alarms, which :func:`tolerant_test` avoids.

    Parameters
    ----------
    data
        Whole protocols.
    window
        ``"presolution"`` or ``"intermediate"``.

    Returns
    -------
    GapResult
        A *z* score, positive when gaps grow, and its one-sided *P*.

    Examples
    --------
    >>> print(gap_test(Protocols.from_errors([[0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1]])))
    gap: statistic = 1.44, P = 0.125
    No fall in the presolution error rate was detected. That does not prove it is flat.
    """
    size, sequence, place, barred = find_gaps(data, window)
    # Where some gap could not have come first, only the gaps after the first are exchangeable.
    place = place - (np.bincount(sequence, barred) > 0)[sequence]
    size, sequence, place = size[place > 0], sequence[place > 0], place[place > 0]

    count = np.bincount(sequence).astype(float)
    mean = np.bincount(sequence, size) / np.maximum(count, 1)
    variance = np.bincount(sequence, (size - mean[sequence]) ** 2) * count * (count + 1) / 12
    varies = variance > 0
    if count.max(initial=0) < 2:
        reason = f"there are too few errors: no sequence has two gaps in the {window} window"
        return GapResult.undefined("gap", reason)
    if not varies.any():
        return GapResult.undefined("gap", "within each sequence, all the gaps are the same size")

    size, sequence, place = (field[varies[sequence]] for field in (size, sequence, place))
    weights = (place - (count[sequence] + 1) / 2) / np.sqrt(variance[sequence] * varies.sum())
    z = float(size @ weights)
    few = scipy.special.gammaln(count[varies] + 1).sum() <= np.log(_MOST_ORDERS) + _TIE
    pvalue = _share_of_orders(size, weights, sequence) if few else float(scipy.special.ndtr(-z))
    return GapResult("gap", z, pvalue, conclusion=conclude(pvalue, data, window, lapse=0))
