"""The rules that turn a printed entry and our result into a verdict. No verdict is typed.

Each rule takes the key of a printed entry and returns a :class:`Row`. A ``cause`` is our
explanation of a difference, and appears only if the rule finds one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .printed import Printed, entry

#: The chance that any simulated comparison in a section is wrongly called a difference.
FAMILY_LEVEL = 0.05
_FLOAT_ERROR = 1e-9


class Verdict(StrEnum):
    """The five outcomes, from the strongest support to none."""

    REPRODUCED = "reproduced"
    ROUNDING = "within rounding"
    SIMULATION = "consistent with simulation"
    DIFFERS = "differs"
    UNCHECKABLE = "not checkable"


@dataclass(frozen=True)
class Row:
    """One line of the ledger.

    The last three fields belong to a simulated comparison until :func:`settle` has judged it.
    ``floor`` is the smallest *P* that its number of reruns could give.
    """

    printed: Printed
    ours: str
    verdict: Verdict
    note: str = ""
    cause: str = ""
    pvalue: float | None = None
    floor: float = 0.0


def _sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def _digits(printed: Printed, number: float) -> str:
    """A number with one more decimal place than the paper gives."""
    tiny = 0 < abs(number) < 10.0 ** -(printed.decimals + 1) and abs(number) > _FLOAT_ERROR
    return f"{number:.2g}" if tiny else f"{number:z.{max(printed.decimals + 1, 2)}f}"


def _overlap(first: Sequence[float], second: Sequence[float]) -> bool:
    return first[0] - _FLOAT_ERROR <= second[1] and second[0] <= first[1] + _FLOAT_ERROR


def propagate(
    formula: Callable[..., ArrayLike], *inputs: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """The least and greatest values of ``formula`` as each input ranges over its interval.

    It tries the corners of the box, which is exact for a formula that is monotonic across it.

    >>> [float(x) for x in propagate(lambda a, b: a - b, (1.0, 2.0), (0.0, 0.5))]
    [0.5, 2.0]
    """
    corners = np.array([formula(*corner) for corner in product(*map(set, inputs))])
    return corners.min(axis=0), corners.max(axis=0)


def number(
    key: str, ours: float, *, span: Sequence[float] | None = None, cause: str = "", note: str = ""
) -> Row:
    """Reproduced if ours rounds to the printed digits; within rounding if any of ``span`` does.

    ``span`` is the range of ours that the rounding of the printed inputs allows.
    """
    printed = entry(key)
    whole = isinstance(ours, int | np.integer)
    shown = str(ours) if whole else _digits(printed, ours)
    if _overlap(printed.interval, (ours, ours)):
        return Row(printed, shown, Verdict.REPRODUCED, note)
    allowed = ""
    if span is not None:
        allowed = (
            f"Rounded inputs allow {_digits(printed, span[0])} to {_digits(printed, span[1])}."
        )
        if _overlap(printed.interval, span):
            return Row(printed, shown, Verdict.ROUNDING, _sentences(allowed, note))
    size = f"Ours minus printed is {ours - printed.value:+.2g}."
    return Row(printed, shown, Verdict.DIFFERS, _sentences(size, allowed, cause, note))


def bound(
    key: str, ours: float, *, span: Sequence[float] | None = None, cause: str = "", note: str = ""
) -> Row:
    """Reproduced if our *P* meets the printed bound; within rounding if any of ``span`` does."""
    printed = entry(key)
    low, high = printed.bounds
    shown = f"P = {ours:.3g}"
    if low <= ours <= high:
        return Row(printed, shown, Verdict.REPRODUCED, note)
    if span is not None and _overlap((low, high), span):
        allowed = f"Rounded inputs allow {span[0]:.3g} to {span[1]:.3g}."
        return Row(printed, shown, Verdict.ROUNDING, _sentences(allowed, note))
    size = f"Ours is {max(low - ours, ours - high):.2g} outside the bound."
    return Row(printed, shown, Verdict.DIFFERS, _sentences(size, cause, note))


def claim(
    key: str,
    holds: bool,
    ours: str,
    *,
    by_simulation: bool = False,
    cause: str = "",
    note: str = "",
) -> Row:
    """An equation or a verbal claim, judged by a computed condition that ``note`` states."""
    if not holds:
        return Row(entry(key), ours, Verdict.DIFFERS, _sentences(cause, note))
    return Row(entry(key), ours, Verdict.SIMULATION if by_simulation else Verdict.REPRODUCED, note)


def compared(key: str, ours: float, pvalue: float, *, cause: str = "", note: str = "") -> Row:
    """A random outcome, with its expected value and the two-sided *P* of the printed one."""
    printed = entry(key)
    size = f"Ours minus printed is {ours - printed.value:+.3g}."
    return Row(
        printed, _digits(printed, ours), Verdict.SIMULATION, note, _sentences(size, cause), pvalue
    )


def two_sided(tail: Any, reruns: int) -> Any:
    """The Monte Carlo *P* of a value that only ``tail`` of the reruns reach."""
    return np.minimum(2 * (tail + 1) / (reruns + 1), 1)


def simulated(key: str, sample: ArrayLike, *, cause: str = "", note: str = "") -> Row:
    """A random outcome against a sample of reruns. Ours is their median."""
    printed, reruns = entry(key), np.asarray(sample, dtype=float)
    if not np.isfinite(reruns).all():
        raise ValueError(f"some reruns of {key} have no value; leave them out and say so")
    low, high = printed.interval
    tail = min((reruns <= high).sum(), (reruns >= low).sum())
    middle = " to ".join(_digits(printed, x) for x in np.quantile(reruns, [0.025, 0.975]))
    spread = f"95% of {reruns.size} reruns gave {middle}."
    pvalue = two_sided(tail, reruns.size)
    row = compared(key, np.median(reruns), pvalue, cause=cause, note=_sentences(spread, note))
    return replace(row, floor=two_sided(0, reruns.size))


def unavailable(key: str, note: str = "It needs the unpublished trial-by-trial data.") -> Row:
    """A number that nothing printed can confirm or contradict."""
    return Row(entry(key), "", Verdict.UNCHECKABLE, note)


def settle(rows: Iterable[Row]) -> list[Row]:
    """Judge a section's *m* simulated comparisons together: one differs if *P* < .05 / *m*."""
    rows = list(rows)
    family = sum(row.pvalue is not None for row in rows)
    limit = FAMILY_LEVEL / max(family, 1)

    def judge(row: Row) -> Row:
        if row.pvalue is None:
            return row
        if row.floor >= limit:
            raise ValueError(f"too few reruns of {row.printed.key} to ever reach P < {limit:.2g}")
        evidence = f"P = {row.pvalue:.2g}, against a limit of {limit:.2g} for a family of {family}."
        differs = row.pvalue < limit
        note = _sentences(row.cause if differs else "", evidence, row.note)
        return Row(row.printed, row.ours, Verdict.DIFFERS if differs else row.verdict, note)

    return [judge(row) for row in rows]
