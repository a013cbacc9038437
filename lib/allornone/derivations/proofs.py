r"""Prove that a formula gives what the chain gives, for all parameters and all indices.

The chain's value has the form :math:`a K^n v`. By the Cayley-Hamilton theorem, such a sequence
obeys the recurrence that is given by the characteristic polynomial of the 4 × 4 matrix *K*. A sum
of geometric terms obeys it too if each base is a root of that polynomial. Two sequences that obey
it, and agree on their first four values, agree for ever. So a few exact comparisons between ratios
of polynomials make a proof by induction. A second index gets a second induction.

The results hold wherever learning is certain to finish and no denominator is zero.
"""

from .chain import SEQUENCES, Product, Repeat, number
from .notation import INDICES
from .series import Series, flat, series, substitute
from .typeset import Equation


def _agree(terms: Series, product: Product) -> bool:
    for place, factor in enumerate(product):
        if isinstance(factor, Repeat) and factor.times.free_symbols:
            (index,) = factor.times.free_symbols
            bases = {term[INDICES.index(index)] for term in terms}
            identity = factor.step**0
            if any((factor.step - identity * base).det() for base in bases):
                return False
            for start in range(1, identity.shape[0] + 1):
                fixed = factor._replace(times=factor.times.subs(index, start))
                rest = (*product[:place], fixed, *product[place + 1 :])
                if not _agree(substitute(terms, index, start), rest):
                    return False
            return True
    return terms == flat(number(*product))


def proved(equation: Equation) -> bool:
    """Whether every line of an equation follows from the transition matrix.

    >>> from allornone.derivations import EQUATIONS
    >>> proved(EQUATIONS[5]), proved(EQUATIONS["footnote"])
    (True, False)
    """
    return all(
        _agree(series(form), SEQUENCES[line.left.func](*line.left.doit().args))
        if line.left.func in SEQUENCES
        else series(form) == series(line.left)
        for line in equation.lines
        for form in line.forms
    )
