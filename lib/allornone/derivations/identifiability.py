r"""Fig. 20's *d* cannot be estimated: another *d* gives every protocol the same probability.

Call the second model the *twin* of the first. The twin's intermediate state behaves exactly like a
mixture: the first model's intermediate state with weight *d*/*d'*, and the learned state otherwise.
Write that as a matrix *B*, and the operators for response *x* as :math:`M_x` and :math:`M'_x`. Then

.. math:: M'_x B = B M_x,

*B* leaves the starting state alone, and its rows sum to 1. A protocol's probability is the start
vector, times one operator for each trial, times a column of ones. Put *B* in front of the ones,
which changes nothing, and pass it to the left: each of the twin's operators becomes the first
model's. This holds for protocols of any length, and with guessing.
"""

from dataclasses import replace

import numpy as np
from sympy import Matrix, cancel, evaluate, eye, lambdify, ones, symbols

from ..models import ThreeState
from .notation import ABBREVIATIONS, alpha, beta, c, eps, p, q, s
from .typeset import Equation, Line

d, guess, d2, q2, s2, eps2 = symbols(r"d g d' q' s' \varepsilon'")

with evaluate(False):
    #: The twin's parameters, for any chosen *d'*. It keeps the same *c*.
    TWIN = Equation(Line(q2, d * q / d2), Line(eps2, 1 - alpha / q2), Line(s2, 1 - beta / (1 - q2)))
#: Row *i* is the twin's state *i*, as a mixture of the first model's states.
MIXTURE = Matrix([[1, 0, 0], [0, d / d2, 1 - d / d2], [0, 0, 1]])


def _parameters(change: Equation) -> dict[str, object]:
    """The twin's parameters in terms of the first model's and *d'*."""
    new = {line.left: line.right.doit() for line in change.lines}
    named = {"p": 1 - q2, "s": s2, "eps": eps2}
    return {name: x.subs(new).subs(new).subs(ABBREVIATIONS) for name, x in named.items()}


def proved(change: Equation = TWIN) -> bool:
    """Whether this change of parameters leaves the probability of every protocol as it was.

    The operators are the ones that the library simulates and fits, with symbols for numbers.

    >>> proved()
    True
    """
    operators = ThreeState(0, 0, 0, 0)._operators
    first = {"p": p, "c": c, "s": s, "eps": eps, "d": d, "guess": guess, "lapse": 0}
    pairs = zip(operators(first), operators(first | _parameters(change) | {"d": d2}), strict=True)
    start = eye(3)[0, :]
    differences = [Matrix(new) * MIXTURE - MIXTURE * Matrix(old) for old, new in pairs]
    differences += [start * MIXTURE - start, MIXTURE * ones(3, 1) - ones(3, 1)]
    return all(cancel(entry) == 0 for matrix in differences for entry in matrix)


def d_range(model: ThreeState) -> tuple[float, float]:
    """The least and greatest *d* for which the twin's parameters are all probabilities.

    >>> [round(x, 3) for x in d_range(ThreeState(p=0.70, c=0.361, s=0.117, eps=0))]
    [0.786, 1.0]
    """
    if model.lapse:
        raise ValueError("the twin is worked out only for a model with no lapses")
    enters_erring = model.d * (1 - model.p)
    if enters_erring == 0:
        return 0.0, 1.0
    low = enters_erring / (1 - model.p * (1 - model.s))
    return min(low, model.d), model.d / max(1 - model.eps, model.d)


def twin(model: ThreeState, new_d: float) -> ThreeState:
    """The model with this *d* that gives every protocol the same probability as ``model``.

    >>> other = twin(ThreeState(p=0.70, c=0.361, s=0.117, eps=0), 0.8)
    >>> [round(x, 3) for x in (other.p, other.s, other.eps)]
    [0.625, 0.011, 0.2]
    """
    low, high = d_range(model)
    if not low <= new_d <= high:
        raise ValueError(f"this model has twins for d from {low:.6g} to {high:.6g}, not {new_d}")
    new = _parameters(TWIN)
    given = np.array([model.p, model.s, model.eps, model.d, new_d])
    with np.errstate(all="ignore"):
        values = np.array(lambdify([p, s, eps, d, d2], list(new.values()))(*given))
    # In range, only rounding passes a bound, or a rate for a response that never happens.
    return replace(
        model, d=new_d, **dict(zip(new, np.nan_to_num(values, nan=1).clip(0, 1), strict=True))
    )
