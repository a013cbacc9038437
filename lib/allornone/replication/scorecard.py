"""The ledger as the book's appendices show it: one picture, and tables that link to chapters."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import plots
from ..book.text import literal
from .ledger import SECTIONS
from .verdicts import Verdict

TITLES = {
    "equations": "Bower & Theios: the model and its predictions",
    "estimation": "Estimation, and avoidance learning",
    "eyelid": "Eyelid conditioning",
    "shift": "Response shift",
    "escape": "Escape learning",
    "rivals": "Rival models",
    "tests": "Vandierendonck: the six tests",
    "study": "The Monte Carlo study",
}
_MARKS: dict[Verdict, dict[str, str | float]] = {
    Verdict.REPRODUCED: {"marker": "s", "color": plots.BLUE},
    Verdict.ROUNDING: {"marker": "s", "color": plots.BLUE, "mfc": "#CFE6F5"},
    Verdict.SIMULATION: {"marker": "o", "color": plots.ORANGE, "mfc": "white"},
    Verdict.DIFFERS: {"marker": "X", "color": "black", "mew": 0, "ms": 7.5},
    Verdict.UNCHECKABLE: {"marker": "o", "color": "0.6", "ms": 2.5},
}
_ACROSS = 40


def draw(ax: Axes, rows: pd.DataFrame) -> None:
    """One mark for each row, grouped by section and sorted by verdict."""
    verdicts, x, y, top = [], [], [], 0.0
    for name, title in TITLES.items():
        own = sorted(rows.loc[rows["section"] == name, "verdict"], key=list(Verdict).index)
        line, place = np.divmod(np.arange(len(own)), _ACROSS)
        ax.text(-0.4, top - 0.8, title, size=10, weight="bold" if ":" in title else "normal")
        verdicts, x, y = verdicts + own, [*x, *place], [*y, *(top + line)]
        top += line[-1] + 3.1
    points = pd.DataFrame({"x": x, "y": y}, verdicts)
    for verdict, mark in _MARKS.items():
        own_points = points[points.index == verdict]
        label = f"{verdict.capitalize()} ({len(own_points)})"
        ax.plot("x", "y", data=own_points, linestyle="none", label=label, **{"ms": 5.5, **mark})
    ax.set(xlim=(-0.6, _ACROSS), ylim=(top - 2.4, -2.2))
    ax.set_axis_off()
    plots.legend_above(ax)


def listing(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows as Markdown for an appendix, each linked to the chapter that computes it."""
    text = rows.map(literal)
    chapter = rows["section"].map(lambda name: SECTIONS[name][1])
    place = text["where"].str.replace(r"Text: .*", "Text", regex=True)
    columns = {
        "Quantity": "[" + place + "](../" + chapter + ".ipynb). " + text["quantity"],
        "Printed": text["printed"],
        "Ours": text["ours"],
        "Verdict": "**" + text["verdict"].str.capitalize() + ".** " + text["note"],
    }
    return pd.DataFrame(columns).reset_index(drop=True)
