"""Climbing a likelihood: from many starts to its highest point, and along its profiles.

Every parameter is a probability, and is searched for as an angle, with probability sin²(angle).
Angles need no bounds, 0 and 1 become ordinary smooth points, and a rare event is about as easy to
place as a common one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._checks import Array
from ..models.likelihood import IMPOSSIBLE, Likelihood

EDGE = np.pi / 2  # the angle of probability 1
_STEP = 1e-6  # for derivatives
_LEAST_CURVATURE = 4.0  # stands in where the likelihood is flat, to keep steps to half a radian
_ITERATIONS = 300
_ROUNDS = 8


def to_angle(probability: ArrayLike) -> Array:
    """The angle of a probability."""
    return np.arcsin(np.sqrt(probability))


def to_probability(angle: ArrayLike) -> Array:
    """The probability of an angle."""
    return np.sin(angle) ** 2


class Point(NamedTuple):
    """A place on the likelihood, and its height."""

    loglik: float
    angles: Array


def highest(points: Sequence[Point]) -> list[Point]:
    """The points from highest to lowest, with near-duplicates left out."""
    kept: list[Point] = []
    for point in sorted(points, key=lambda point: -point.loglik):
        if all(np.abs(point.angles - other.angles).max(initial=0) > 0.02 for other in kept):
            kept.append(point)
    return kept


@dataclass(frozen=True)
class Surface:
    """A likelihood as a function of angles.

    ``columns`` says which angle sets each estimated parameter, and ``held`` gives the others.
    """

    likelihood: Likelihood
    columns: Mapping[str, int]
    held: Mapping[str, float]

    def _at(self, angles: Array) -> Array:
        estimates = to_probability(angles.T)
        values = {name: np.full(len(angles), value) for name, value in self.held.items()}
        return self.likelihood(values | {name: estimates[i] for name, i in self.columns.items()})

    def height(self, angles: Array) -> float:
        """The log-likelihood."""
        return float(self._at(angles[None])[0])

    def slope(self, angles: Array) -> tuple[float, Array]:
        """The log-likelihood and its gradient."""
        heights = self._at(angles + _stencil(len(angles)))
        return heights[0], (heights[1::2] - heights[2::2]) / (2 * _STEP)

    def curvature(self, angles: Array) -> Array:
        """Minus the Hessian, made positive definite: roughly the inverse of the covariance."""
        centre, step = self.slope(angles)[1], 10 * _STEP
        hessian = np.array([self.slope(x)[1] - centre for x in angles + step * np.eye(len(angles))])
        sizes, axes = np.linalg.eigh((hessian + hessian.T) / (2 * step))
        return axes * np.clip(np.abs(sizes), _LEAST_CURVATURE, 1e14) @ axes.T

    def climb(
        self, start: Array, curvature: Array, *, hold: int | None = None, tolerance: float = 1e-9
    ) -> Point:
        """Go uphill to the nearest peak, in steps scaled by ``curvature``.

        The angle numbered ``hold`` stays where it starts.
        """
        moves = np.arange(len(start)) != hold
        basis = np.zeros((len(start), moves.sum()))
        basis[moves] = np.linalg.inv(np.linalg.cholesky(curvature[np.ix_(moves, moves)])).T
        # Every slope is level at an edge, so a climb that began on one would never leave it.
        margin = 0.1 / np.sqrt(np.diag(curvature))
        start = np.where(moves, np.clip(_fold(start), margin, EDGE - margin), start)
        if not moves.any():
            return Point(self.height(start), start)
        seen = []

        def depth(steps: Array) -> tuple[float, Array]:
            angles = start + basis @ steps
            loglik, gradient = self.slope(angles)
            seen.append(Point(loglik, angles))
            return -loglik, -gradient @ basis * (loglik > IMPOSSIBLE)

        options = {"ftol": tolerance, "maxiter": _ITERATIONS}
        origin = np.zeros(moves.sum())
        scipy.optimize.minimize(depth, origin, jac=True, method="SLSQP", options=options)
        loglik, angles = max(seen, key=lambda point: point.loglik)
        return Point(float(loglik), _fold(angles))

    def summit(self, point: Point) -> tuple[Point, bool]:
        """Climb afresh until a climb gains nothing, and say whether that happened."""
        for _ in range(_ROUNDS):
            before, again = point, self.climb(point.angles, self.curvature(point.angles))
            point = max(before, again, key=lambda point: point.loglik)
            if abs(again.loglik - before.loglik) < 1e-4:
                return point, True
        return point, False

    def to_edges(self, point: Point) -> Point:
        """Move estimates that are all but 0 or 1 exactly there, if it costs no likelihood."""
        for i in np.flatnonzero(np.minimum(point.angles, EDGE - point.angles) < 0.02):
            angles = point.angles.copy()
            angles[i] = EDGE * round(angles[i] / EDGE)
            if (loglik := self.height(angles)) > point.loglik - 1e-8:
                point = Point(loglik, angles)
        return point

    def limit(self, inside: Point, i: int, edge: float, floor: float, curvature: Array) -> float:
        """Move angle ``i`` towards ``edge`` until its profile likelihood falls to ``floor``."""
        origin, drop = inside.angles[i], inside.loglik - floor
        covariance = np.linalg.inv(curvature)[i]
        drift = covariance / covariance[i]  # how the other angles follow this one

        @cache
        def excess(angle: float) -> float:
            nonlocal drift
            if angle == origin:
                return -np.sqrt(drop)
            start = inside.angles + drift * (angle - origin)
            start[i] = angle
            point = self.climb(start, curvature, hold=i, tolerance=1e-5)
            if point.loglik > floor - 3 * drop:
                drift = (point.angles - inside.angles) / (angle - origin)
            # The root of the fall is nearly a straight line, so few steps are needed.
            return np.sqrt(np.clip(inside.loglik - point.loglik, 0, drop + 50)) - np.sqrt(drop)

        near, step = origin, min(1.05 * np.sqrt(2 * drop * covariance[i]), 0.2)
        while near != edge:
            far = edge if abs(edge - near) < step else near + np.copysign(step, edge - near)
            if excess(far) > 0:
                return scipy.optimize.brentq(excess, near, far, xtol=abs(far - near) / 2000)
            near, step = far, min(1.5 * step, 0.3)
        return edge


@cache
def _stencil(size: int) -> Array:
    """No step, and then one forwards and one backwards along each axis."""
    return np.vstack([np.zeros(size), np.kron(np.eye(size), [[_STEP], [-_STEP]])])


def _fold(angles: Array) -> Array:
    """The angles between 0 and ``EDGE`` that give the same probabilities."""
    return np.abs((angles + EDGE) % np.pi - EDGE)
