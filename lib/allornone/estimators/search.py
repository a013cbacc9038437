"""Climbing a likelihood: from many starts to its highest point, and along its profiles.

Every parameter is a probability, and is searched for as an angle, with probability sin²(angle).
Angles need no bounds, 0 and 1 become ordinary smooth points, and a rare event is about as easy to
place as a common one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import dist
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from .._checks import Array
from ..models.likelihood import IMPOSSIBLE, Likelihood
from ..protocols import Protocols

EDGE = np.pi / 2  # the angle of probability 1
_CLOSE = 0.04  # nearer than this, two points share a peak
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


def rough_curvature(data: Protocols, size: int) -> Array:
    """A scale for climbs from afar: each sequence and each error adds a few units of curvature."""
    return np.eye(size) * 3 * (len(data) + np.count_nonzero(data.errors))


class Point(NamedTuple):
    """A place on the likelihood, and its height."""

    loglik: float
    angles: Array

    def overlooks(self, other: "Point") -> bool:
        """Whether ``other`` is close by and no higher, and so part of the same peak."""
        return other.loglik <= self.loglik and dist(self.angles, other.angles) < _CLOSE


def top(points: Iterable[Point]) -> Point:
    """The highest of the points."""
    return max(points, key=lambda point: point.loglik)


def distinct(points: Sequence[Point]) -> list[Point]:
    """The points from highest to lowest, with near-duplicates left out."""
    kept: list[Point] = []
    for point in sorted(points, key=lambda point: -point.loglik):
        if not any(other.overlooks(point) for other in kept):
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
        zeros = np.zeros(len(angles))
        values = {name: zeros + value for name, value in self.held.items()}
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
        self,
        start: Array,
        curvature: Array,
        *,
        hold: tuple[int, float] | None = None,
        tolerance: float = 1e-9,
        until: Callable[[Point], bool] = lambda point: False,
    ) -> Point:
        """Go uphill to a peak, or ``until`` a point will do, in steps scaled by ``curvature``.

        ``hold`` gives the number of an angle that must not move, and its value.
        """
        # Every slope is level at an edge, so a climb that began on one would never leave it.
        margin = 0.1 / np.sqrt(curvature.diagonal())
        start = np.minimum(np.maximum(_fold(start), margin), EDGE - margin)
        axes = np.eye(len(start))
        if hold is not None:
            start[hold[0]], axes = hold[1], np.delete(axes, hold[0], axis=1)
        if not axes.size:
            return Point(self.height(start), start)
        basis = axes @ np.linalg.inv(np.linalg.cholesky(axes.T @ curvature @ axes)).T
        seen = []

        def depth(steps: Array) -> tuple[float, Array]:
            angles = start + basis @ steps
            loglik, gradient = self.slope(angles)
            seen.append(Point(float(loglik), _fold(angles)))
            return -loglik, 0 * steps if loglik < IMPOSSIBLE or until(
                seen[-1]
            ) else -gradient @ basis

        options = {"ftol": tolerance, "maxiter": _ITERATIONS}
        origin = np.zeros(basis.shape[1])
        scipy.optimize.minimize(depth, origin, jac=True, method="SLSQP", options=options)
        return top(seen)

    def peaks(self, starts: Array, curvature: Array, tolerance: float) -> list[Point]:
        """The distinct peaks that climbs from ``starts`` reach, highest first."""
        found = [self.climb(starts[0], curvature, tolerance=tolerance)]
        for start in starts[1:]:
            point = self.climb(start, curvature, tolerance=tolerance, until=found[0].overlooks)
            found = distinct([*found, point])
        return found

    def summit(self, point: Point) -> tuple[Point, bool]:
        """Climb afresh until a climb gains nothing, and say whether that happened."""
        for _ in range(_ROUNDS):
            before, again = point, self.climb(point.angles, self.curvature(point.angles))
            point = top([before, again])
            if abs(again.loglik - before.loglik) < 1e-4:
                return point, True
        return point, False

    def to_edges(self, point: Point) -> Point:
        """Move estimates that are all but 0 or 1 exactly there, if it costs no likelihood."""
        for i in np.flatnonzero(np.minimum(point.angles, EDGE - point.angles) < _CLOSE):
            angles = point.angles.copy()
            angles[i] = EDGE * round(angles[i] / EDGE)
            if (loglik := self.height(angles)) > point.loglik - 1e-8:
                point = Point(loglik, angles)
        return point

    def limit(self, inside: Point, i: int, edge: float, floor: float, curvature: Array) -> Point:
        """Move angle ``i`` towards ``edge`` until its profile likelihood falls to ``floor``."""
        origin, drop = inside.angles[i], max(inside.loglik - floor, 1e-6)
        covariance = np.linalg.inv(curvature)[i]
        drift = covariance / covariance[i]  # how the other angles follow this one
        tried = {origin: inside}

        def well_inside(point: Point) -> bool:
            return point.loglik > floor + 0.5

        def excess(angle: float) -> float:
            nonlocal drift
            if angle not in tried:
                start = inside.angles + drift * (angle - origin)
                tried[angle] = self.climb(
                    start, curvature, hold=(i, angle), tolerance=1e-4, until=well_inside
                )
                if tried[angle].loglik > floor - 6:
                    drift = (tried[angle].angles - inside.angles) / (angle - origin)
            # The square root of the fall is nearly a straight line, so few steps are needed.
            fall = np.clip(inside.loglik - tried[angle].loglik, 0, drop + 50)
            beyond = np.sqrt(fall) - np.sqrt(drop)
            return beyond * (abs(beyond) > 5e-4)

        near, step = origin, min(1.05 * np.sqrt(2 * drop * covariance[i]), 0.2)
        while near != edge:
            far = edge if abs(edge - near) < step else near + np.copysign(step, edge - near)
            if excess(far) > 0:
                return tried[scipy.optimize.brentq(excess, near, far, xtol=abs(far - near) / 1000)]
            near, step = far, min(3 * step, 0.4)
        return tried[edge]


@cache
def _stencil(size: int) -> Array:
    """No step, and then one forwards and one backwards along each axis."""
    return np.vstack([np.zeros(size), np.kron(np.eye(size), [[_STEP], [-_STEP]])])


def _fold(angles: Array) -> Array:
    """The angles between 0 and ``EDGE`` that give the same probabilities."""
    return np.abs(angles - np.pi * np.rint(angles / np.pi))
