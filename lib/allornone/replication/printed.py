"""The papers' printed numbers and statements, read from ``data/printed``."""

import re
from dataclasses import dataclass
from functools import cache

import pandas as pd

from .._files import DATA

PAPERS = {"bower_theios": "Bower & Theios", "vandierendonck": "Vandierendonck"}


@dataclass(frozen=True)
class Printed:
    """One thing that a paper prints, and its place.

    ``text`` keeps the printed digits. ``kind`` is ``"result"`` for anything that has a row in the
    ledger, and ``"setting"`` for a choice that the authors made, such as a criterion.
    """

    key: str
    paper: str
    where: str
    quantity: str
    text: str
    kind: str

    @property
    def value(self) -> float:
        """The printed number."""
        return float(self.text)

    @property
    def decimals(self) -> int:
        """How many decimal places are printed."""
        return len(self.text.partition(".")[2])

    @property
    def interval(self) -> tuple[float, float]:
        """The range of numbers that round to the printed one."""
        half = 0.5 * 10.0**-self.decimals
        return self.value - half, self.value + half

    @property
    def bounds(self) -> tuple[float, float]:
        """The range that a statement such as ``P > .20`` or ``.70 > P > .50`` allows."""
        found = re.fullmatch(r"(?:([\d.]+) > )?P ([<>]) ([\d.]+)", self.text)
        if not found:
            raise ValueError(f"{self.key} is {self.text!r}, not a bound on P")
        upper, sign, limit = found.groups()
        return (0.0, float(limit)) if sign == "<" else (float(limit), float(upper or 1))


@cache
def entries() -> dict[str, Printed]:
    """Every printed entry, by key."""
    found: dict[str, Printed] = {}
    for folder, paper in PAPERS.items():
        for path in sorted((DATA / "printed" / folder).glob("*.csv")):
            for row in pd.read_csv(path, dtype=str, keep_default_na=False).itertuples(index=False):
                key = f"{path.stem}.{row.key}"
                if key in found:
                    raise ValueError(f"{key} is listed twice")
                found[key] = Printed(key, paper, row.where, row.quantity, row.printed, row.kind)
    return found


def entry(key: str) -> Printed:
    """The entry with this key: the file's name, a dot, and the key within that file."""
    return entries()[key]


def value(key: str) -> float:
    """The printed number with this key."""
    return entry(key).value
