r"""Gradual models: every trial multiplies the probability of an error by a constant.

After *S* successes and *E* errors the two-operator model errs with probability
:math:`q_1 a^S b^E`. The linear model is the case :math:`a = b = \alpha`.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from .._checks import Array
from ..protocols import Protocols
from .base import Model, Trial
from .likelihood import Products


def _shrinking(subjects: int, q1: Array, after_success: Array, after_error: Array) -> Trial:
    q = np.full(subjects, q1)
    a, b = np.broadcast_to(after_success, subjects), np.broadcast_to(after_error, subjects)

    def run_trial(who: Array, rng: np.random.Generator) -> Array:
        error = rng.random(who.size) < q[who]
        q[who] *= np.where(error, b[who], a[who])
        return error

    return run_trial


@dataclass(frozen=True)
class Linear(Model):
    """The single-operator linear model: P(error on trial *n*) = ``q1 * alpha ** (n - 1)``.

    Parameters
    ----------
    alpha
        The share of the error probability that survives each trial. Smaller is faster.
    q1
        The probability of an error on the first trial.

    Examples
    --------
    >>> Linear(alpha=0.5).error_curve(3).tolist()
    [1.0, 0.5, 0.25]
    """

    alpha: float
    q1: float = 1.0

    def _error_curve(self, trials: int) -> Array:
        return self.q1 * self.alpha ** np.arange(trials)

    def _logliks(self, data: Protocols) -> Array:
        return self._likelihood(data, ()).by_sequence(self.parameters)

    def _likelihood(self, data: Protocols, free: Collection[str]) -> Products:
        return Products(data, {"q1": np.ones_like(data.trial), "alpha": data.trial})

    def _learners(self, subjects: int, values: dict[str, Array]) -> Trial:
        return _shrinking(subjects, values["q1"], values["alpha"], values["alpha"])


@dataclass(frozen=True)
class TwoOperator(Model):
    """Bush and Mosteller's model, in which successes and errors teach different amounts.

    Parameters
    ----------
    a, b
        The share of the error probability that survives a success, and an error.
    q1
        The probability of an error on the first trial.

    Examples
    --------
    >>> TwoOperator(a=0.25, b=0.5).error_curve(3).tolist()
    [1.0, 0.5, 0.1875]
    """

    a: float
    b: float
    q1: float = 1.0

    def _error_curve(self, trials: int) -> Array:
        curve = np.empty(trials)
        share, q = np.ones(1), np.array([self.q1])  # both indexed by the errors made so far
        for n in range(trials):
            curve[n] = share @ q
            share = np.append(share * (1 - q), 0) + np.append(0, share * q)
            q = np.append(q * self.a, q[-1] * self.b)
        return curve

    def _logliks(self, data: Protocols) -> Array:
        return self._likelihood(data, ()).by_sequence(self.parameters)

    def _likelihood(self, data: Protocols, free: Collection[str]) -> Products:
        errors = data.so_far(data.errors)
        return Products(data, {"q1": np.ones_like(errors), "a": data.trial - errors, "b": errors})

    def _learners(self, subjects: int, values: dict[str, Array]) -> Trial:
        return _shrinking(subjects, values["q1"], values["a"], values["b"])
