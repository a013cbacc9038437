import re

import pytest
from sympy import Function, Rational, Sum, Symbol, evaluate, oo
from sympy.parsing.sympy_parser import parse_expr

from allornone.derivations import EQUATIONS
from allornone.derivations.identifiability import TWIN
from allornone.derivations.notation import c, k, p, q, s, theta
from allornone.derivations.typeset import Equation, Line, latex

GROUP = r"\{([^{}]*)\}"


def read_back(text, atoms):
    """Read LaTeX as a reader would, with a plain name for each of the paper's quantities."""
    for at, atom in enumerate(atoms):
        text = re.sub(rf"(?<![\\A-Za-z]){re.escape(latex(atom))}(?![A-Za-z'])", f"X{at}X", text)
    text = re.sub(r"\\(left|right|Bigl|Bigr)|\0", "", text).replace("[", "(").replace("]", ")")
    while "{" in text:
        before = text
        text = re.sub(rf"\\frac{GROUP}{GROUP}", r"((\1)/(\2))", text)
        text = re.sub(rf"\^{GROUP}", r"**(\1)", text)
        assert text != before
    return parse_expr(re.sub(r"([\w)]) (?=[\w(])", r"\1*", text))


@pytest.mark.parametrize(
    "equation", [*EQUATIONS.values(), TWIN], ids=[*map(str, EQUATIONS), "twin"]
)
def test_what_is_shown_is_what_is_proved(equation):
    for line in equation.lines:
        whole = [line.left, *line.forms]
        for form in whole + [total.function for one in whole for total in one.atoms(Sum)]:
            atoms = sorted(form.atoms(Sum, Function, Symbol), key=lambda x: -len(latex(x)))
            numbers = [Rational(2 * at + 3, 17) for at in range(len(atoms))]
            shown = read_back(latex(form), atoms)
            shown = shown.subs({f"X{at}X": number for at, number in enumerate(numbers)})
            meant = form.xreplace(dict(zip(atoms, numbers, strict=True)))
            assert complex(shown) == pytest.approx(complex(meant))


def test_terms_keep_their_order_and_fractions_their_place():
    with evaluate(False):
        formula = q * c / (theta - c) * (1 - s) - Sum((p * (1 - s)) ** k, (k, 0, oo))
    assert latex(formula) == (
        r"\frac{q c}{\theta - c} (1 - s) - \sum_{k = 0}^{\infty} \left[p (1 - s)\right]^{k}"
    )


def test_a_display_breaks_where_asked_and_carries_its_number():
    with evaluate(False):
        line = Line(q, p + c - s, also=theta, when="k > 1", breaks=(2,))
    assert line.rows() == [r"q = p + c \ \text{ for } k > 1", r"\quad {}- s = \theta"]
    assert EQUATIONS[3].lines[0].rows()[1].startswith(r"\quad {}\times \left[")
    assert str(Equation(Line(q, p), number=7)) == "$$\nq = p \\tag{7}\n$$"
