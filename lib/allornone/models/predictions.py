r"""Exact predictions from a Markov model's operators.

Keep only the states from which an error can still come. Let *S* and *E* be the success and error
operators among them, :math:`Q = S + E`, and *e* their error rates. Each of Bower and Theios's
variables then has a tail of the form :math:`\Pr\{X > k\} = a K^k v`, so

.. math:: E(X) = a (I - K)^{-1} v, \qquad E(X^2) = a (I + K) (I - K)^{-2} v.

Nothing here divides by a difference of rates, so the printed formulas' 0/0 points are ordinary.
"""

import re

import numpy as np
import pandas as pd
from numpy.linalg import inv, matrix_power

from .._checks import Array, whole_number
from ..statistics import LAGS, RUN_LENGTHS, VARIABLES


def walk(start: Array, matrix: Array, steps: int) -> Array:
    """The rows ``start``, ``start @ matrix``, ``start @ matrix @ matrix`` and so on."""
    rows = np.empty((whole_number("trials", steps), len(start)))
    for row in rows:
        row[:] = start
        start = start @ matrix
    return rows


def _unfinished(operators: Array) -> tuple[Array, Array, Array, Array]:
    """The start vector, *S*, *E* and *e* over the reachable states that can still lead to error."""
    success, error = operators
    start, rates = np.eye(len(error))[0], error.sum(axis=1)
    leads_to = matrix_power(np.eye(len(error), dtype=bool) | (success + error > 0), len(error))
    keep = leads_to[0] & (leads_to @ (rates > 0))
    if (keep & (leads_to.sum(axis=1) == 1)).any():
        raise ValueError(
            "errors never stop under these parameters (a lapse rate above 0, or a state that "
            "cannot be left), so totals over unlimited training are infinite; "
            "use error_curve, or describe(model.simulate(...)) for training that ends"
        )
    among = np.ix_(keep, keep)
    return start[keep], success[among], error[among], rates[keep]


def _tail(operators: Array, variable: str) -> tuple[Array, Array, Array]:
    """The *a*, *K* and *v* of a variable's tail."""
    start, success, error, rates = _unfinished(operators)
    identity = np.eye(len(start))
    skip_successes = inv(identity - success)
    if variable == "T":
        return start, skip_successes @ error, skip_successes @ rates
    if variable == "n'":
        return start, success + error, skip_successes @ rates
    if re.fullmatch(r"J\d+", variable):
        past_next_success = inv(identity - error) @ success
        return start @ matrix_power(past_next_success, int(variable[1:])), error, rates
    raise ValueError(f'variable must be "T", "n\'", "J0", "J1", ..., not {variable!r}')


def distribution(operators: Array, variable: str, upto: int) -> pd.Series:
    """The probability that the variable is 0, 1, ..., ``upto``."""
    start, step, finish = _tail(operators, variable)
    above = walk(start, step, whole_number("upto", upto, 0) + 1) @ finish
    mass = np.maximum(np.append(1, above[:-1]) - above, 0)
    return pd.Series(mass, pd.RangeIndex(upto + 1, name=variable), name="probability")


def summary(operators: Array) -> pd.Series:
    """Means, standard deviations and sequential statistics."""
    start, success, error, rates = _unfinished(operators)
    identity, moves = np.eye(len(start)), success + error
    values: dict[str, float] = {}
    for name in VARIABLES:
        first, step, finish = _tail(operators, name)
        total = inv(identity - step)
        mean = first @ total @ finish
        square = first @ (identity + step) @ total @ total @ finish
        values |= {f"E({name})": mean, f"sd({name})": np.sqrt(max(square - mean**2, 0))}

    visits = start @ inv(identity - moves)
    tuples = walk(visits, error, len(RUN_LENGTHS) + 2) @ rates  # u_1, u_2, ... of Eq. 21
    values["R"] = tuples[0] - tuples[1]
    values |= {f"r{j}": runs for j, runs in zip(RUN_LENGTHS, np.diff(tuples, 2), strict=True)}
    values["alternations"] = values["R"] + visits @ success @ rates
    for letter, first in (("c", error), ("d", success)):
        pairs = walk(visits @ first, moves, len(LAGS)) @ rates
        values |= {f"{letter}{k}": pair for k, pair in zip(LAGS, pairs, strict=True)}
    return pd.Series(values, name="model")
