"""The paper's tables, with our values from the ledger beside the printed ones."""

from collections.abc import Iterable

import pandas as pd

from .. import ledger
from ..printed import entry
from ..verdicts import Verdict
from . import checks
from .experiments import Experiment

_SCORES = ("success", "error")


def _ours(key: str) -> str:
    """Our value, with a dagger if it differs by more than rounding or chance allows."""
    row = ledger.section(key.partition(".")[0]).loc[key]
    return row["ours"].replace("-", "−") + "†" * (row["verdict"] == Verdict.DIFFERS)


def _side_by_side(stem: str, names: Iterable[str], heading: str) -> pd.DataFrame:
    rows = {
        name: {
            "Printed observation": entry(f"{stem}observed_{name}").text,
            "Printed prediction": entry(f"{stem}predicted_{name}").text,
            "Our prediction": _ours(f"{stem}predicted_{name}"),
        }
        for name in names
    }
    return pd.DataFrame(rows).T.rename_axis(heading)


def statistics(x: Experiment) -> pd.DataFrame:
    """Table 2 or 5, with the central 95% of the reruns."""
    checked = checks.predictive(x)
    ranges = [f"{low:.2f} to {high:.2f}" for low, high in checked[["low", "high"]].to_numpy()]
    return _side_by_side(x.prefix, checked.index, "Statistic").assign(**{"95% of reruns": ranges})


def blocks(x: Experiment, heading: str) -> pd.DataFrame:
    """Table 4 or 6."""
    return _side_by_side(f"{x.prefix}blocks_", [*"01234", "total"], heading)


def pairs(x: Experiment) -> pd.DataFrame:
    """Table 1 or 3, with the counts that independence predicts."""
    index = pd.Index([f"{a}, then {b}" for a in _SCORES for b in _SCORES], name="Pair of trials")
    counts = {"Printed count": x.pairs(), "Our prediction": checks.expected_pairs(x)}
    return pd.DataFrame({name: table.ravel() for name, table in counts.items()}, index)


def verdicts(prefix: str, names: dict[str, str]) -> pd.DataFrame:
    """Some rows of the ledger. ``names`` gives a short heading for each key."""
    rows = ledger.section(prefix.partition(".")[0]).loc[[prefix + key for key in names]]
    rows.index = pd.Index(names.values(), name="Quantity")
    shown = rows[["printed", "ours", "verdict"]].replace(r"-(?=[\d.])", "−", regex=True)
    return shown.rename(columns=str.capitalize)
