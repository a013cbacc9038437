"""Equations as SymPy expressions that are typeset in the order they were written.

SymPy's own printer sorts terms and gathers fractions. Expressions built under
``sympy.evaluate(False)`` and printed here keep the shape that they have in the paper.
"""

from dataclasses import dataclass

from sympy import Add, Expr, Mul, Pow, Sum, oo

_GAP = "\0"  # marks a place where a line may break


def _is_reciprocal(x: Expr) -> bool:
    return x.is_Pow and x.exp == -1


def _bracket(x: Expr) -> str:
    if x.has(Sum):
        return rf"\Bigl[{latex(x, _GAP)}\Bigr]"
    inside = latex(x)
    return rf"\left[{inside}\right]" if "(" in inside or r"\frac" in inside else f"({inside})"


def _terms(x: Expr) -> list[Expr]:
    return [*_terms(x.args[0]), *x.args[1:]] if x.is_Add else [x]


def _product(factors: tuple[Expr, ...], gap: str = "") -> str:
    if factors[0] == -1:
        return "-" + _product(factors[1:], gap)
    if len(factors) > 1 and _is_reciprocal(factors[-1]):
        top = latex(factors[0]) if len(factors) == 2 else _product(factors[:-1])
        return rf"\frac{{{top}}}{{{latex(factors[-1].base)}}}"
    parts = (_bracket(x) if x.is_Add else latex(x) for x in factors if x != 1)
    return " ".join(gap + part if part.startswith(r"\left[") else part for part in parts)


def latex(x: Expr, gap: str = "") -> str:
    """LaTeX for an expression, with ``gap`` at each place where a line could break."""
    match x:
        case Add():
            first, *rest = (latex(term, gap) for term in _terms(x))
            signed = (f"- {term[1:]}" if term[0] == "-" else f"+ {term}" for term in rest)
            return f" {gap}".join([first, *signed])
        case Mul():
            return _product(x.args, gap)
        case Pow() if _is_reciprocal(x):
            return rf"\frac{{1}}{{{latex(x.base)}}}"
        case Pow():
            return f"{latex(x.base) if x.base.is_Atom else _bracket(x.base)}^{{{latex(x.exp)}}}"
        case Sum():
            index, first, last = map(latex, x.limits[0])
            return rf"\sum_{{{index} = {first}}}^{{{last}}} {latex(x.function)}"
    text = r"\infty" if x == oo else str(x.func if x.args else x)
    for index in x.args:
        text = text.replace("@", latex(index), 1)
    return text


@dataclass(frozen=True)
class Line:
    """``left = right``, for the indices that ``when`` describes.

    ``also`` is a second form of ``right``. The line may break before any term or square bracket,
    and ``breaks`` says before which, counting from 0, so that it fits a narrow screen.
    """

    left: Expr
    right: Expr
    also: Expr | None = None
    when: str = ""
    breaks: tuple[int, ...] = ()

    @property
    def forms(self) -> tuple[Expr, ...]:
        """Everything that ``left`` is said to equal."""
        return (self.right,) if self.also is None else (self.right, self.also)

    def rows(self) -> list[str]:
        """LaTeX for each row of the line."""
        text = f" {_GAP}".join(f"= {latex(form, _GAP)}" for form in self.forms)
        rows = [f"{latex(self.left)} "]
        for place, term in enumerate(text.split(_GAP)):
            if place in self.breaks:
                rows.append(r"\quad {}" + (r"\times " if term.startswith(r"\left[") else ""))
            rows[-1] += term
        rows[0] += rf"\ \text{{ for }} {self.when}" if self.when else ""
        return [row.strip() for row in rows]


class Equation:
    """One display, with the paper's number if it has one. ``str`` gives it as Markdown."""

    def __init__(self, *lines: Line, number: int | None = None) -> None:
        self.lines, self.number = lines, number

    def __str__(self) -> str:
        rows = [row for line in self.lines for row in line.rows()]
        body = rows[0]
        if len(rows) > 1:
            rows = [row + r" \vphantom{\Bigg|}" * (r"\frac" in row) for row in rows]  # more room
            # Sphinx puts any display that has a double backslash where a tag is not allowed.
            body = r"\begin{aligned} &" + r" \cr &".join(rows) + r" \end{aligned}"
        tag = "" if self.number is None else rf" \tag{{{self.number}}}"
        return f"$$\n{body}{tag}\n$$"

    def _repr_markdown_(self) -> str:
        return str(self)
