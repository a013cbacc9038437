"""Bower and Theios's equations as SymPy expressions, and their proofs.

``formulas`` holds what the paper prints, and ``chain`` what each quantity means in terms of the
transition matrix. ``proofs`` compares the two. The library's predictions use neither.
"""

from .formulas import EQUATIONS
from .proofs import proved
from .values import value

__all__ = ["EQUATIONS", "proved", "value"]
