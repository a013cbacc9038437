"""Put numbers into a printed formula, even at the points where it is 0/0.

The formula is evaluated an immeasurably small step away from the point, with so many digits that
nothing is lost when its large terms cancel. Steps in two directions must give the same answer.
"""

from decimal import Decimal, localcontext
from math import isclose, isfinite, prod

from .._checks import whole_number
from ..models import ThreeState
from .chain import Ratio
from .notation import INDICES
from .series import Series, series
from .typeset import Equation

_DIGITS = 1500
_STEP = Decimal("1e-350")  # less than any float
_DIRECTIONS = [(2, 3, 5, 7), (17, 13, 19, 11)]


def _at(terms: Series, point: list[Decimal], powers: list[int]) -> float:
    def number(ratio: Ratio) -> Decimal:
        top, bottom = (
            sum(int(weight) * prod(map(pow, point, each)) for each, weight in part.terms())
            for part in (ratio.numer, ratio.denom)
        )
        return Decimal(top) / bottom

    return float(sum(number(w) * prod(map(pow, map(number, x), powers)) for x, w in terms.items()))


def value(equation: Equation, model: ThreeState, *, line: int = 0, **indices: int) -> float:
    """The right-hand side of one line of an equation. Where it is 0/0, this is its limit.

    >>> from allornone.derivations import EQUATIONS
    >>> value(EQUATIONS[3], ThreeState(p=0.5, c=0.25, s=0.25, eps=0.25), n=3)
    0.1875
    """
    given = (model.p, model.c, model.s, model.eps)
    if model != ThreeState(*given):
        raise ValueError("the equations are for Fig. 2's model: d = 1, no guessing and no lapses")
    chosen = equation.lines[line]
    needed = [index.name for index in INDICES if index in chosen.left.free_symbols]
    if set(indices) != set(needed):
        raise ValueError(f"this line needs a value for each index in {needed}, and no others")
    powers = [whole_number(index.name, indices.get(index.name, 1)) for index in INDICES]
    with localcontext(prec=_DIGITS):
        points = [
            [Decimal(str(x)) + _STEP * step for x, step in zip(given, direction, strict=True)]
            for direction in _DIRECTIONS
        ]
        first, second = (_at(series(chosen.right), point, powers) for point in points)
    if not (isfinite(first) and isclose(first, second)):
        raise ValueError("the formula has no value here: it is infinite, or has no single limit")
    return first + 0.0  # not -0.0
