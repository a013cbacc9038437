r"""The default test: a gap test that lapses after learning do not fool.

Each error adds one term to a sum, the product of two things.

- *Growth*: how far the gap that it ends exceeds the mean of that learner's gaps so far.
- *Credit*: 1 if another error follows, less :math:`\lambda` for every trial until that error or the
  end of training, where :math:`\lambda` is the highest lapse rate allowed for.

If the learner was still guessing at the error, the gaps so far are exchangeable, and growth has
mean 0 whatever follows. If they had learned and lapse at rate :math:`\lambda`, credit has mean 0
whatever came before, and however training stops. So the term has mean 0 either way, and nobody
need know which. Rarer lapses give negative credit to gaps that tend to be long, which only makes
the test cautious. At rate :math:`\lambda` the terms are also uncorrelated, so the sum of their
squares estimates the variance of their sum.

A criterion that guessing can meet, such as 8 correct out of 10, leaves the gaps not quite
exchangeable. The bias is slight, but many learners would add it up. So the variance includes an
allowance for a bias that all the learners share.
"""

import numpy as np
import scipy

from .._checks import probabilities
from ..protocols import Protocols, require_protocols
from .gaps import GapResult, conclude, find_gaps

_METHOD = "lapse-tolerant"
_RUN = 10  # trials after this many successes in a row would add more lapses than evidence
_PEAK = 10  # the gap that weighs most; later ones fade, so that non-learners cannot swamp the rest
_BIAS = 0.05  # the shared bias allowed for, in standard deviations of one learner's sum
_FEWEST_TERMS = 5  # with fewer, even a unanimous vote is no rarer than .05


def tolerant_test(
    data: Protocols, *, window: str = "presolution", lapse: float = 0.05
) -> GapResult:
    """Test whether the gaps between errors grow by more than lapses can explain.

    Each sequence is read as far as its first run of ten successes. Nothing is fitted or resampled.

    Parameters
    ----------
    data
        Whole protocols, including the successes after the last error.
    window
        ``"presolution"`` or ``"intermediate"``.
    lapse
        The highest error rate after learning to allow for. A higher one costs power.

    Returns
    -------
    GapResult
        A *z* score, positive when gaps grow, and its one-sided *P*.

    Examples
    --------
    >>> from allornone import Linear
    >>> gradual = Linear(alpha=0.95, q1=0.5).simulate(100, criterion=10, rng=0)
    >>> print(tolerant_test(gradual).conclusion)
    This suggests that the presolution error rate falls, unless learners lapse on more than 5% of
    trials.
    """
    probabilities("lapse", lapse)
    data = require_protocols(data).to_criterion(_RUN)
    gaps = find_gaps(data, window)
    size, sequence, place, barred = gaps

    root = np.sqrt(size)  # roots keep one long gap from dominating
    growth = root - gaps.running_total(root) / place
    again = np.diff(sequence, append=-1) == 0
    wait = np.where(again, np.roll(size, -1) + 1, (data.lengths - data.last_error)[sequence])
    terms = growth * (again - lapse * wait) * place / (place + _PEAK) ** 2

    counts = (np.abs(growth) > 1e-6) & (terms != 0) & (gaps.running_total(barred) == 0)
    terms, learners = terms[counts], np.count_nonzero(np.bincount(sequence[counts]))
    if terms.size < _FEWEST_TERMS:
        return GapResult.undefined(
            _METHOD,
            f"there are too few errors: the test needs {_FEWEST_TERMS} gaps that differ from a "
            f"learner's earlier ones, and the {window} window has {terms.size} before a run of "
            f"{_RUN} successes",
        )
    z = float(terms.sum() / np.sqrt(terms @ terms * (1 + learners * _BIAS**2)))
    pvalue = float(scipy.special.ndtr(-z))
    return GapResult(_METHOD, z, pvalue, conclusion=conclude(pvalue, data, window, lapse))
