"""Is learning gradual, or all-or-none? Models, estimators and tests for sequences of errors."""

from .models import Linear, OneElement, ThreeState, TwoOperator
from .protocols import Protocols
from .stationarity import TestResult, stationarity_test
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
    "TestResult",
    "ThreeState",
    "TwoOperator",
    "backward_curve",
    "describe",
    "forward_curve",
    "learning_curve",
    "scores",
    "stationarity_test",
    "vincent_curve",
]
