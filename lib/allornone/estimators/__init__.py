"""Estimating a model's parameters: by Bower and Theios's moments, and by maximum likelihood."""

from .maximum_likelihood import fit
from .moments import MomentEstimates, moment_estimates, solve_moments
from .results import Fit, compare

__all__ = ["Fit", "MomentEstimates", "compare", "fit", "moment_estimates", "solve_moments"]
