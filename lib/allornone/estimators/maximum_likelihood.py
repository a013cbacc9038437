"""One maximum-likelihood fit for every model."""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, fields, replace
from typing import Any

import numpy as np

from .._checks import Array, one_of, whole_number
from ..models import Model, OneElement, ThreeState
from ..models.likelihood import IMPOSSIBLE
from ..protocols import Protocols, require_protocols
from .results import Fit
from .search import Point, Surface, distinct, rough_curvature, to_angle, to_probability

_PILOT_TRIALS = 30_000  # with many more than this, the starts are tried on a sample
_FINALISTS = 3  # how many of its peaks are then climbed on the whole data
_RUGGED_STARTS = 20  # for each parameter, once a likelihood has shown itself to be rugged
_RUGGED_TRIALS = 15_000  # on more trials than this, so many starts would take seconds
_TWINS = (("s", "eps"), ("eps", "s"))


def fit(
    model: type[Model],
    data: Protocols,
    *,
    fixed: Mapping[str, Any] | None = None,
    free: Collection[str] = (),
    equal_rates: bool = False,
    restarts: int | None = None,
) -> Fit:
    """Find the parameters under which ``data`` are most probable.

    Where the likelihood may have several peaks, the search climbs from several starting points.
    They are always the same, and so is the answer.

    Parameters
    ----------
    model
        The class to fit. These parameters are estimated unless they are fixed: ``p``, ``c``,
        ``s`` and ``eps`` of ``ThreeState``; ``c`` and ``guess`` of ``OneElement``; ``alpha`` and
        ``q1`` of ``Linear``; ``a``, ``b`` and ``q1`` of ``TwoOperator``.
    data
        The protocols. They may differ in length, and may end before learning is complete.
    fixed
        Values to hold, such as ``{"guess": 0.5}``, or ``{"after": "trial"}`` for ``OneElement``.
    free
        Further parameters to estimate: ``"guess"``, ``"lapse"`` or ``"d"``.
    equal_rates
        Make ``s`` equal to ``eps`` in ``ThreeState``, as in Bower and Theios's Fig. 1.
    restarts
        How many starting points to try. The default depends on how much the model hides: from
        one, where there is no room for a second peak, to three for each parameter. With five or
        more parameters, rival peaks in under 15,000 trials raise that to twenty for each.

    Raises
    ------
    ValueError
        If some sequences are impossible whatever the estimates. The message names the remedy.

    Examples
    --------
    >>> data = Protocols.from_errors([[1, 1, 1, 0], [1, 0, 0], [1, 1, 0], [1, 1, 0]])
    >>> fit(OneElement, data).params.round(3).to_dict()
    {'c': 0.5, 'guess': 0.0}
    """
    if not (isinstance(model, type) and issubclass(model, Model)):
        raise TypeError(f"model must be a model class, such as ThreeState, not {model!r}")
    if require_protocols(data).errors.size == 0:
        raise ValueError("there are no trials")
    fixed = dict(fixed or {})
    columns = _estimated(model, fixed, [free] if isinstance(free, str) else free, equal_rates)
    if equal_rates:
        fixed |= {name: fixed[other] for name, other in _TWINS if other in fixed}
    template = model(**fixed, **dict.fromkeys(columns, 0.5))
    held = {name: value for name, value in template.parameters.items() if name not in columns}
    surface = Surface(template._likelihood(data, columns), columns, held)
    size = len(set(columns.values()))
    if surface.height(np.full(size, to_angle(0.5))) < IMPOSSIBLE:
        raise ValueError(_why_impossible(template, data, held, fixed))

    count = surface.likelihood.restarts(size) if restarts is None else restarts
    starts = _starts(columns, whole_number("restarts", count), data)
    peaks = _peaks(surface, starts, template, data)
    if restarts is None and _rugged(peaks, data):
        starts = _starts(columns, _RUGGED_STARTS * size, data)
        peaks = distinct(peaks + _peaks(surface, starts[count:], template, data))
    best, converged = surface.summit(peaks[0]) if size else (peaks[0], True)
    best = surface.to_edges(best)
    estimates = {name: float(to_probability(best.angles[i])) for name, i in columns.items()}
    return Fit(
        model=replace(template, **estimates),
        data=data,
        loglik=min(best.loglik, 0.0),
        converged=converged,
        fixed=tuple(name for name in fixed if name in held),
        _surface=surface,
        _starts=starts,
        _peaks=(best, *distinct([best, *peaks])[1:]),
    )


def _estimated(
    model: type[Model], fixed: Mapping[str, Any], free: Collection[str], equal_rates: bool
) -> dict[str, int]:
    """The parameters to estimate, numbered so that equal ones share a number."""
    for name in fixed:
        one_of("a name in fixed", name, [field.name for field in fields(model)])
    for name in free:
        if one_of("a name in free", name, model.parameter_names()) in fixed:
            raise ValueError(f"{name} cannot be both fixed and free")
    wanted = {*free, "q1", *(field.name for field in fields(model) if field.default is MISSING)}
    if issubclass(model, OneElement):
        wanted.add("guess")
    if equal_rates:
        if not issubclass(model, ThreeState):
            raise ValueError(f"equal_rates is for ThreeState; {model.__name__} has no s and eps")
        if len({fixed[name] for name in ("s", "eps") if name in fixed}) > 1:
            raise ValueError("equal_rates makes s equal to eps, but they are fixed apart")
        wanted -= {name for name, other in _TWINS if other in fixed}
    numbers: dict[str, int] = {}
    return {
        name: numbers.setdefault("s" if equal_rates and name == "eps" else name, len(numbers))
        for name in model.parameter_names()
        if name in wanted and name not in fixed
    }


def _why_impossible(
    template: Model, data: Protocols, held: Mapping[str, float], fixed: Collection[str]
) -> str:
    """Count the impossible sequences, and find the held parameters that rule them out."""
    which = np.flatnonzero(template._logliks(data) < IMPOSSIBLE)
    culprits = data[which]
    needed = [name for name, value in held.items() if value in (0, 1)]
    for name in sorted(needed, key=lambda name: name in ("guess", *fixed)):
        others: dict[str, Any] = {other: 0.5 for other in needed if other != name}
        if replace(template, **others).loglik(culprits) > -np.inf:
            needed.remove(name)
    remedies = [f"stop fixing {name} at {held[name]:g}" for name in needed if name in fixed]
    if optional := [name for name in needed if name not in fixed]:
        remedies.append(f"pass free={optional!r}")
    first = f"number {which[0] + 1}" if data.ids is None else repr(data.ids[which[0]])
    opening = np.count_nonzero(culprits.leading_errors == 0)
    return (
        f"{which.size} of {len(data)} sequences {'has' if which.size == 1 else 'have'} probability "
        f"zero under {type(template).__name__} (the first is {first}"
        + (f"; {opening} with a success on the first trial" if opening else "")
        + f"): {' and '.join(remedies)}"
    )


def _starts(columns: Mapping[str, int], count: int, data: Protocols) -> Array:
    """Angles spread over the plausible values: the centre, and then a low-discrepancy sequence."""
    strides = np.sqrt([2, 3, 5, 7, 11, 13, 17])[: len(set(columns.values()))]
    spread = 0.02 + 0.96 * ((0.5 + np.outer(np.arange(count), strides)) % 1)
    slowest = 1 / (2 + np.average(data.lengths, weights=data.lengths) / 2)
    starts = np.empty_like(spread)
    for name, i in columns.items():
        if name in ("c", "s", "eps"):
            starts[:, i] = slowest ** spread[:, i]
        elif name in ("alpha", "a", "b"):
            starts[:, i] = 1 - slowest ** (2 * spread[:, i])
        else:
            starts[:, i] = spread[:, i] ** (3 if name == "lapse" else 1)
    # A long run of opening errors has a second explanation, and often a second peak: the learner
    # left the first state at once, for one that is hardly better.
    for name, value in (("c", 0.9), ("p", 0.1)):
        if name in columns:
            starts[1:2, columns[name]] = value
    return to_angle(starts)


def _rugged(peaks: list[Point], data: Protocols) -> bool:
    """Whether five or more parameters gave rival peaks on modest data, so a higher one may hide."""
    rivals = len(peaks) > 1 and peaks[1].loglik > peaks[0].loglik - 5
    return rivals and len(peaks[0].angles) >= 5 and data.errors.size < _RUGGED_TRIALS


def _pilot(data: Protocols) -> Protocols:
    """The data with each group of similar lengths replaced by copies of one member.

    Copies cost nothing to score, and a very long sequence is a group of its own.
    """
    groups = max(_PILOT_TRIALS / data.lengths.mean(), 20)
    order = np.argsort(data.lengths, kind="stable")
    group = np.cumsum(data.lengths[order]) // (data.errors.size / groups)
    return data[order[np.searchsorted(group, group)]]


def _peaks(surface: Surface, starts: Array, template: Model, data: Protocols) -> list[Point]:
    """Climb from every start; on a large data set, first on a sample of it."""
    rough = rough_curvature(data, starts.shape[1])
    if not surface.likelihood.costly or data.errors.size < 3 * _PILOT_TRIALS or not starts.size:
        return surface.peaks(starts, rough, tolerance=1e-6)
    pilot = replace(surface, likelihood=template._likelihood(_pilot(data), surface.columns))
    found = pilot.peaks(starts, rough, tolerance=1e-4)
    ranked = distinct([Point(surface.height(angles), angles) for _, angles in found])
    climbed = [
        surface.climb(angles, pilot.curvature(angles), tolerance=1e-6)
        for _, angles in ranked[:_FINALISTS]
    ]
    return distinct(climbed + ranked[_FINALISTS:])
