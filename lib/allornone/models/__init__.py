"""Learning models: frozen dataclasses that predict, simulate and score protocols."""

from .base import Model
from .gradual import Linear, TwoOperator
from .markov import MarkovModel, OneElement, ThreeState

__all__ = ["Linear", "MarkovModel", "Model", "OneElement", "ThreeState", "TwoOperator"]
