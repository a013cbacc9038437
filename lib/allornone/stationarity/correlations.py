r"""Three correlations between a curve's height and its place, for many curves at once.

Each takes a 2-D array with one curve in each row, and the length of each curve. A row is 0 past
its curve's end. Heights are error rates, from 0 to 1. A constant curve has no correlation, and
neither has one of fewer than three points: these give NaN.
"""

import numpy as np

from .._checks import Array

FEWEST_POINTS = 3
_ROUNDING = 1e-11  # variation below this share of a curve's size is floating-point error


def pearson(curves: Array, lengths: Array) -> Array:
    """The product-moment correlation.

    >>> pearson(np.array([[0.1, 0.3, 0.2, 0.0]]), np.array([3])).round(3).tolist()
    [0.5]
    """
    m = np.maximum(lengths, 1.0)
    total, squares = curves.sum(axis=1), np.einsum("ij,ij->i", curves, curves)
    products = curves @ np.arange(curves.shape[1], dtype=float) - total * (m - 1) / 2
    spread = squares - total**2 / m
    defined = (lengths >= FEWEST_POINTS) & (spread > _ROUNDING * squares)
    return products / np.sqrt(np.where(defined, spread * m * (m**2 - 1) / 12, np.nan))


def spearman(curves: Array, lengths: Array) -> Array:
    """The rank correlation, with tied heights sharing their mean rank.

    >>> spearman(np.array([[0.1, 0.2, 0.9]]), np.array([3])).round(3).tolist()
    [1.0]
    """
    rows, width = curves.shape
    inside = np.arange(width) < lengths[:, None]
    heights = np.where(inside, curves.round(12), 2.0)
    order = (heights.argsort(axis=1) + width * np.arange(rows)[:, None]).ravel()
    ascending = heights.take(order)
    opens_tie = np.ones(order.size, dtype=bool)
    opens_tie[1:] = ascending[1:] != ascending[:-1]
    opens_tie[::width] = True
    first = np.flatnonzero(opens_tie)
    tied = np.diff(first, append=order.size)
    ranks = np.empty(order.size)
    ranks[order] = np.repeat(first % width + (tied - 1) / 2, tied)
    return pearson(ranks.reshape(rows, width) * inside, lengths)


def tukey(curves: Array, lengths: Array) -> Array:
    """Tukey's robust correlation, Eq. 5, built on a scale that is linear in the sorted values.

    >>> tukey(np.array([[0.1, 0.2, 0.3]]), np.array([3])).round(3).tolist()
    [1.0]
    """
    place = np.arange(curves.shape[1], dtype=float)
    inside = place < lengths[:, None]
    m = np.maximum(lengths, 2.0)[:, None]
    weights = (2 * place + 1 - m) * inside * (np.sqrt(np.pi) / (m * (m - 1)))
    padding = np.where(inside, 0, 1e300)  # sorts after every real value, and has no weight

    def scale(values: Array) -> Array:
        values = values + padding
        values.sort(axis=1)
        return np.einsum("ij,ij->i", values, weights)

    spread = scale(curves)
    defined = (lengths >= FEWEST_POINTS) & (spread > _ROUNDING)
    x = place / (np.sqrt(np.pi) * (m + 1) / 6)  # the divisor is the scale of 1, 2, ..., m
    y = curves / np.where(defined, spread, 1)[:, None]
    return np.where(defined, (scale(x + y) ** 2 - scale(x - y) ** 2) / 4, np.nan)


CORRELATIONS = {"pearson": pearson, "tukey": tukey, "spearman": spearman}
