r"""Bower and Theios's estimators for the three-state model (their Eqs 24-27).

*p* is the proportion of successes between the first success and the last error. The means of
*T*, *J0* and *d1* then give the other parameters, one after another:

.. math:: p + q\varepsilon = \frac{d_1}{T - J_0}, \qquad
   \frac{1}{c} = J_0 - \frac{q}{p + q\varepsilon}, \qquad
   s = \frac{q}{p} \left[ \frac{1}{T - 1/c} - \varepsilon \right].

Nothing keeps the solutions between 0 and 1. That proportion is also a biased estimate of *p*
unless *s* = ε, however large the sample. They are here to reproduce the paper; ``fit`` is the
better way to estimate the model.
"""

from dataclasses import dataclass, replace
from math import inf, isnan, nan
from numbers import Real

import pandas as pd

from .._checks import probabilities
from ..models import ThreeState
from ..protocols import Protocols, require_protocols
from ..statistics import scores

_FLOAT_ERROR = 1e-12


@dataclass(frozen=True)
class MomentEstimates:
    """The solutions of Eqs 25-27 as they come out: never clipped, and NaN where there is none.

    Attributes
    ----------
    p, c, s, eps
        The four estimates.
    problems
        One sentence for each reason not to trust them.
    """

    p: float
    c: float
    s: float
    eps: float
    problems: tuple[str, ...] = ()

    @property
    def params(self) -> pd.Series:
        """The four estimates by name."""
        return pd.Series({"p": self.p, "c": self.c, "s": self.s, "eps": self.eps}, name="estimate")

    @property
    def valid(self) -> bool:
        """Whether all four estimates are probabilities."""
        return all(0 <= value <= 1 for value in (self.p, self.c, self.s, self.eps))

    @property
    def model(self) -> ThreeState:
        """The model with these parameters. Asking for it is an error unless they are valid."""
        if not self.valid:
            raise ValueError(f"the estimates are not a model. {' '.join(self.problems)}")
        return ThreeState(self.p, self.c, self.s, self.eps)

    def __repr__(self) -> str:
        values = ", ".join(f"{name} = {value:z.3f}" for name, value in self.params.items())
        return "\n".join([values, *self.problems])


def solve_moments(
    *, p: float, T: float, J0: float, d1: float, eps: float | None = None
) -> MomentEstimates:
    """Solve Eqs 25-27 for ε, *c* and *s*.

    Parameters
    ----------
    p
        The estimate of the probability of a success in the intermediate state.
    T, J0, d1
        The mean total errors, errors before the first success, and success-error pairs.
    eps
        Hold ε at this value in place of Eq. 25, so that ``d1`` plays no part. The paper's eyelid
        estimates hold it at 0.

    Examples
    --------
    >>> solve_moments(p=0.70, T=6.43, J0=3.20, d1=2.21)
    p = 0.700, c = 0.362, s = 0.139, eps = -0.053
    eps = -0.0526 is outside [0, 1].
    >>> solve_moments(p=0.70, T=6.43, J0=3.20, d1=2.21, eps=0)
    p = 0.700, c = 0.361, s = 0.117, eps = 0.000
    """
    for name, mean in {"T": T, "J0": J0, "d1": d1}.items():
        if not (isinstance(mean, Real) and 0 <= mean < inf):
            raise ValueError(f"{name} must be a mean count, finite and not negative, not {mean!r}")
    if J0 > T:
        raise ValueError(f"J0 ({J0}) counts some of the errors in T ({T}), so cannot be larger")
    p = float(probabilities("p", p))
    q, problems = 1 - p, []

    def divide(top: float, bottom: float, name: str, why: str) -> float:
        if abs(bottom) < _FLOAT_ERROR:
            problems.append(f"{name} cannot be computed, because {why}.")
            return nan
        return top / bottom

    if eps is None:
        success_after_error = divide(d1, T - J0, "eps", "no error follows a success (T = J0)")
        eps = divide(success_after_error - p, q, "eps", "p is 1")
    else:
        eps = float(probabilities("eps", eps))
    trials_unlearned = J0 - divide(q, p + q * eps, "c", "p + q eps is 0")
    c = divide(1, trials_unlearned, "c", "Eq. 26 leaves no errors for state 0")
    why = "p is 1" if q == 0 else "Eq. 27 leaves no errors for state E"
    theta = divide(q, T - trials_unlearned if q else 0, "s", why)
    s = divide(theta - q * eps, p, "s", "p is 0")

    values = {"p": p, "c": c, "s": s, "eps": eps}
    for name, value in values.items():
        nearest = min(max(value, 0.0), 1.0)
        if abs(value - nearest) < _FLOAT_ERROR:
            values[name] = float(nearest)
        elif not isnan(value):
            problems.append(f"{name} = {value:.{3 if value < 0 else 5}g} is outside [0, 1].")
    return MomentEstimates(**values, problems=tuple(problems))


def moment_estimates(data: Protocols, *, eps: float | None = None) -> MomentEstimates:
    """Estimate the three-state model as the paper does. ``eps`` is as in :func:`solve_moments`.

    The equations assume that every sequence starts with an error and runs until learning is
    complete. Sequences that plainly do not are used as they are, and counted in ``problems``.

    >>> moment_estimates(Protocols.from_errors([[1, 1, 0, 0, 1, 1, 0, 1, 0], [1, 1, 0, 0]]))
    p = 0.500, c = 0.800, s = 0.111, eps = 0.333
    """
    between = require_protocols(data).intermediate().errors
    if between.size:
        means = scores(data).mean()
        found = solve_moments(
            p=1 - between.mean(), T=means["T"], J0=means["J0"], d1=means["d1"], eps=eps
        )
    else:
        why = "Nothing can be estimated: no trial lies between a first success and a last error."
        found = MomentEstimates(nan, nan, nan, nan, (why,))
    unfit = {
        "do not start with an error, which the model cannot produce": data.leading_errors == 0,
        "end in an error, so their totals are incomplete": data.last_error == data.lengths,
    }
    counted = [f"{x.sum()} of {len(data)} sequences {why}." for why, x in unfit.items() if x.any()]
    return replace(found, problems=(*found.problems, *counted))
