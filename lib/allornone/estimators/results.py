"""What a fit returns, and the comparison of several fits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from html import escape
from itertools import cycle, islice
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._checks import Array, one_of, probabilities
from ..models import Model
from ..models.likelihood import IMPOSSIBLE
from ..protocols import Protocols
from .search import EDGE, Point, Surface, rough_curvature, to_angle, to_probability, top

_NUDGE = 0.03  # an angle that can move this far ...
_FLAT = 1e-6  # ... and lose less log-likelihood than this is not identified
_RIDGES = 5  # the most that are followed towards one limit
_CHECKS = 200  # fresh starts for each limit, times the square root of the number of trials


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of :func:`~allornone.fit`.

    Attributes
    ----------
    model
        The model at the estimates, ready to predict or simulate.
    data
        The protocols that were fitted.
    loglik
        The greatest log-likelihood.
    converged
        Whether a fresh climb from the estimates came back to the same height. Other values may be
        as high: see :attr:`unidentified`.
    fixed
        The parameters that the caller held.

    Examples
    --------
    >>> import allornone as aon
    >>> result = aon.fit(aon.OneElement, aon.Protocols.from_errors([[1, 1, 0], [1, 1, 0]]))
    >>> result.intervals().round(2)
               estimate  low  high
    parameter
    c               0.5  0.0  0.89
    guess           0.0  0.0  0.60
    """

    model: Model
    data: Protocols
    loglik: float
    converged: bool
    fixed: tuple[str, ...]
    _surface: Surface = field(kw_only=True)
    _starts: Array = field(kw_only=True)
    _peaks: tuple[Point, ...] = field(kw_only=True)

    @property
    def params(self) -> pd.Series:
        """The estimated and the fixed parameters."""
        shown = {*self._surface.columns, *self.fixed}
        values = {name: value for name, value in self.model.parameters.items() if name in shown}
        return pd.Series(values, name="estimate").rename_axis("parameter")

    @property
    def n_params(self) -> int:
        """How many parameters were estimated. Equal rates count as one."""
        return len(self._peaks[0].angles)

    @property
    def restarts(self) -> int:
        """How many starting points were tried."""
        return len(self._starts)

    @property
    def aic(self) -> float:
        """Akaike's information criterion, ``2 * n_params - 2 * loglik``. Smaller is better."""
        return 2 * self.n_params - 2 * self.loglik

    @property
    def name(self) -> str:
        """The model's class, and what was estimated and fixed."""
        numbered: dict[int, list[str]] = {}
        for name, i in self._surface.columns.items():
            numbered.setdefault(i, []).append(name)
        parts = ["=".join(names) for names in numbered.values()]
        parts += [f"{name}={getattr(self.model, name):g}" for name in self.fixed]
        parts += [f"after {value}" for value in vars(self.model).values() if isinstance(value, str)]
        return f"{type(self.model).__name__}({', '.join(parts)})"

    @cached_property
    def _curvature(self) -> Array:
        return self._surface.curvature(self._peaks[0].angles)

    @cached_property
    def unidentified(self) -> tuple[str, ...]:
        """The parameters whose estimates are arbitrary, because other values fit just as well."""
        best = self._peaks[0].angles
        ties = [peak.angles for peak in self._peaks if peak.loglik > self.loglik - _FLAT]

        def loose(i: int) -> bool:
            if any(abs(tie[i] - best[i]) > _NUDGE for tie in ties):
                return True
            return np.linalg.inv(self._curvature)[i, i] > _NUDGE**2 and any(
                self._surface.climb(best, self._curvature, hold=(i, angle)).loglik
                > self.loglik - _FLAT
                for angle in (best[i] - _NUDGE, best[i] + _NUDGE)
                if 0 <= angle <= EDGE
            )

        return tuple(name for name, i in self._surface.columns.items() if loose(i))

    def profile(self, name: str, values: ArrayLike) -> pd.Series:
        """The greatest log-likelihood with parameter ``name`` held at each of ``values``."""
        i = self._surface.columns[one_of("name", name, self._surface.columns)]
        grid = np.ravel(probabilities(name, values))
        starts = [*(peak.angles for peak in self._peaks[:4]), *self._starts[1:5]]
        climb = partial(self._surface.climb, curvature=rough_curvature(self.data, self.n_params))
        logliks = np.array(
            [top(climb(start, hold=(i, x)) for start in starts).loglik for x in to_angle(grid)]
        )
        logliks[logliks < IMPOSSIBLE] = -np.inf
        return pd.Series(logliks, pd.Index(grid, name=name), name="loglik")

    def intervals(self, level: float = 0.95) -> pd.DataFrame:
        """Profile-likelihood confidence intervals for the estimated parameters.

        An interval spans the values that a likelihood-ratio test would not reject. It stays
        within 0 and 1, and keeps its width when the estimate is on one of those boundaries. When
        the true value is on a boundary it covers more often than ``level`` says.
        """
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}")
        floor = self.loglik - NormalDist().inv_cdf((1 + level) / 2) ** 2 / 2
        inside = [peak for peak in self._peaks if peak.loglik > floor]
        # A profile follows one ridge, and another may reach further. Fresh starts look for one at
        # each limit, as far as the size of the data leaves time for them.
        checks = min(
            self.restarts // 3, self.n_params, round(_CHECKS / np.sqrt(self.data.errors.size))
        )
        starts = cycle([*(peak.angles for peak in self._peaks[1:3]), *self._starts])
        rough = rough_curvature(self.data, self.n_params)
        climb = partial(self._surface.climb, curvature=rough, tolerance=1e-4)

        def limit(i: int, edge: float) -> float:
            held = np.arange(self.n_params) == i
            if any(self._surface.height(np.where(held, edge, x)) > floor for _, x in inside):
                return edge
            point = min(inside, key=lambda peak: abs(peak.angles[i] - edge))
            for _ in range(_RIDGES):
                end = self._surface.limit(point, i, edge, floor, self._curvature)
                if end.angles[i] == edge:
                    inside.append(end)
                    return edge
                others, hold = islice(starts, checks), (i, end.angles[i])
                point = top([end, *(climb(x, hold=hold, until=end.overlooks) for x in others)])
                if point.loglik < floor + 0.02:
                    break
                inside.append(point)
            return point.angles[i]

        limits = to_probability([[limit(i, 0), limit(i, EDGE)] for i in range(self.n_params)])
        table = self.params[list(self._surface.columns)].to_frame()
        table[["low", "high"]] = limits.reshape(-1, 2)[list(self._surface.columns.values())]
        return table

    def to_frame(self) -> pd.DataFrame:
        """The parameters, with a note on any that is fixed, on a boundary or not identified."""
        notes = {name: "on a boundary" for name, value in self.params.items() if value in (0, 1)}
        notes |= dict.fromkeys(self.unidentified, "not identified")
        notes |= dict.fromkeys(self.fixed, "fixed")
        return self.params.to_frame().assign(note=[notes.get(x, "") for x in self.params.index])

    def _headline(self) -> str:
        return (
            f"{type(self.model).__name__} fitted to {len(self.data)} "
            f"sequence{'s' * (len(self.data) != 1)}: "
            f"log-likelihood {self.loglik:z.3f}, AIC {self.aic:z.1f}"
            + ("" if self.converged else ". The search did not converge")
        )

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self.to_frame().to_string(float_format='{:.3f}'.format)}"

    def _repr_html_(self) -> str:
        table = self.to_frame().to_html(float_format="{:.3f}".format)
        return f"<p>{escape(self._headline())}</p>{table}"


def compare(fits: Iterable[Fit] | Mapping[str, Fit]) -> pd.DataFrame:
    """Rank fits to the same data by AIC, best first. Pass a dictionary to choose their names.

    ``delta_aic`` is the distance from the best, and ``weight`` is Akaike's weight: each model's
    share of the support *among these models*. The best of them may still fit badly.

    Examples
    --------
    >>> import allornone as aon
    >>> data = aon.Linear(alpha=0.8).simulate(40, criterion=10, rng=0)
    >>> fits = {"jump": aon.fit(aon.OneElement, data), "gradual": aon.fit(aon.Linear, data)}
    >>> compare(fits).index.tolist()
    ['gradual', 'jump']
    """
    results = list(fits.values() if isinstance(fits, Mapping) else fits)
    if not results or not all(isinstance(result, Fit) for result in results):
        raise ValueError("compare needs a list or dictionary of one or more results of fit")
    first = results[0].data
    for other in (result.data for result in results):
        if not all(np.array_equal(vars(first)[x], vars(other)[x]) for x in ("lengths", "errors")):
            raise ValueError("these fits are to different data, so their AICs cannot be compared")
    names = list(fits) if isinstance(fits, Mapping) else [result.name for result in results]
    table = pd.DataFrame(
        [(result.n_params, result.loglik, result.aic) for result in results],
        index=pd.Index(names, name="model"),
        columns=["parameters", "loglik", "aic"],
    )
    table["delta_aic"] = table["aic"] - table["aic"].min()
    support = np.exp(-table["delta_aic"] / 2)
    table["weight"] = support / support.sum()
    table["converged"] = [result.converged for result in results]
    return table.sort_values("aic", kind="stable")
