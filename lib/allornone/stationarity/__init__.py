"""Tests of stationarity: is the error rate flat before the last error?"""

from collections.abc import Callable
from functools import partial
from inspect import signature

from .._checks import Rng, one_of, whole_number
from ..protocols import Protocols
from .blocks import Blocks, backward_blocks
from .chi_square import backward_test, partition_test
from .gap import gap_test
from .gap_tolerant import tolerant_test
from .gaps import GapResult, find_gaps
from .result import TestResult
from .trend import bootstrap_test, t_test

__all__ = [
    "DEFAULT",
    "METHODS",
    "GapResult",
    "TestResult",
    "find_gaps",
    "gap_test",
    "stationarity_test",
    "tolerant_test",
]


def _on_blocks(test: Callable[[Blocks], TestResult]) -> Callable[..., TestResult]:
    return lambda data, window="presolution", block=1: test(backward_blocks(data, window, block))


#: Each method takes the data and ``window``, and any of ``block``, ``resamples`` and ``rng``.
METHODS: dict[str, Callable[..., TestResult]] = {
    "bootstrap-pearson": partial(bootstrap_test, correlation="pearson"),
    "bootstrap-tukey": partial(bootstrap_test, correlation="tukey"),
    "bootstrap-spearman": partial(bootstrap_test, correlation="spearman"),
    "t-pearson": _on_blocks(t_test),
    "chi2-backward": _on_blocks(backward_test),
    "chi2-partition": partition_test,
    "gap": gap_test,
    "lapse-tolerant": tolerant_test,
}
DEFAULT = "lapse-tolerant"


def stationarity_test(
    data: Protocols,
    *,
    method: str = DEFAULT,
    window: str = "presolution",
    block: int = 1,
    resamples: int | None = None,
    rng: Rng = None,
) -> TestResult:
    """Test whether the error rate is constant before the last error.

    A small *P* is evidence against all-or-none learning. A large one is no proof of it.

    Parameters
    ----------
    data
        Whole protocols. The window is cut from them here.
    method
        ``"lapse-tolerant"`` allows for errors on up to 5% of the trials after learning. ``"gap"``
        is more sensitive, but assumes that there are none, as do the others:
        ``"bootstrap-pearson"``, ``"bootstrap-tukey"``, ``"bootstrap-spearman"``, ``"t-pearson"``,
        ``"chi2-backward"`` or ``"chi2-partition"`` for Vandierendonck's six tests.
    window
        ``"presolution"`` for the trials before the last error, or ``"intermediate"`` for those
        of them that follow the first success. Use the second if learners start from zero, since
        their opening run of errors would count as a fall.
    block
        The number of trials in a block, counted back from the last error.
    resamples
        How many resamples to draw, for a method that draws any. The bootstrap's default is 500.
    rng
        A seed or a NumPy generator.

    Examples
    --------
    >>> data = Protocols.from_errors([[1, 1, 1, 0, 0, 0, 1], [1, 1, 0, 1, 0, 0, 1]])
    >>> print(stationarity_test(data, method="chi2-partition"))
    chi2-partition: statistic = 5.333, df = 1, P = 0.0209
    """
    test = METHODS[one_of("method", method, METHODS)]
    takes = signature(test).parameters
    if whole_number("block", block) > 1 and "block" not in takes:
        raise ValueError(f"the {method!r} test does not use blocks, so block must be 1")
    if resamples is not None:
        whole_number("resamples", resamples)
    options = {"window": window, "block": block, "resamples": resamples, "rng": rng}
    return test(data, **{k: v for k, v in options.items() if k in takes and v is not None})
