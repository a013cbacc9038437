"""Is learning gradual, or all-or-none? Models, estimators and tests for sequences of errors."""

from .models import Linear, OneElement, ThreeState, TwoOperator
from .protocols import Protocols
from .statistics import (
    backward_curve,
    describe,
    forward_curve,
    learning_curve,
    scores,
    vincent_curve,
)

__all__ = [
    "Linear",
    "OneElement",
    "Protocols",
    "ThreeState",
    "TwoOperator",
    "backward_curve",
    "describe",
    "forward_curve",
    "learning_curve",
    "scores",
    "vincent_curve",
]
