"""From protocols to a verdict and a report, by composing the rest of the library."""

from .results import Analysis, analyze
from .verdict import Verdict

__all__ = ["Analysis", "Verdict", "analyze"]
