"""What the user may say about a table, checked and put in one form."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

_INVISIBLE = dict.fromkeys([*range(32), *range(127, 160), 0x200B, 0xFEFF], " ")


def text(value: Any) -> str:
    """A cell as tidy text. Text stays text, so ``007`` is not ``7`` and ``NA`` is a name."""
    if isinstance(value, str):
        return normalize("NFC", " ".join(value.translate(_INVISIBLE).split()))
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None or value is pd.NA else str(value)


def loose(word: str) -> str:
    """One spelling for values that mean the same: ``Easy`` and ``easy``, or ``2.0`` and ``2``."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", word).casefold()


def texts(values: Any) -> list[str]:
    """``None``, one value or several, as a list of :func:`text`."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [text(value) for value in values]
    return [] if values is None else [text(values)]


@dataclass(frozen=True)
class Options:
    """The keywords of :func:`~allornone.read`."""

    subject: list[str]
    trial: list[str]
    score: list[str]
    group: list[str]
    where: Mapping[str, list[str]]
    recode: Mapping[str, str]
    one_means: str | None
    missing: str | None
    file_order: bool
    sheet: str | None
    encoding: str | None
