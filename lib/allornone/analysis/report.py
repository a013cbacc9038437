"""What ``allornone analyze`` writes: one reading and its analyses, as text, JSON or a page."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..reading import Reading
from . import layout
from .results import Analysis


def _plain(table: pd.Series | pd.DataFrame) -> Any:
    """A Series as a dictionary or a DataFrame as a list of them, with ``None`` for NaN."""
    if isinstance(table, pd.Series):
        return json.loads(table.to_json())
    return json.loads(table.reset_index().to_json(orient="records", double_precision=15))


def _illustrations(analysis: Analysis, simulated: bool) -> dict[str, Any]:
    from matplotlib import style  # slow to import, and only the page needs it
    from matplotlib.figure import Figure

    from .. import plots
    from . import figures

    with style.context(plots.STYLE, after_reset=True):
        raster, curves = Figure(), Figure()
        words = (
            figures.draw_protocols(raster, analysis.data),
            figures.draw_curves(curves, analysis, simulated),
        )
        images = [b64encode(plots.png(figure)).decode() for figure in (raster, curves)]
    shown = figures.selection(analysis.data)
    names = [" / ".join(x) if isinstance(x, tuple) else x for x in shown.ids or ()]
    return {
        "figures": [(image, *text) for image, text in zip(images, words, strict=True)],
        "protocols": zip(names, ("".join(map(str, row)) for row in shown), strict=True),
    }


@dataclass(frozen=True)
class Report:
    """The data as read, and an analysis of each group. Without groups, the one name is empty."""

    data: Reading
    analyses: Mapping[str, Analysis]
    simulated: bool = False

    def _reading(self) -> layout.Section:
        facts = {**self.data.notes, "read": layout.size(self.data)}
        if self.simulated:
            facts["source"] = "the packaged example, which is simulated and not real data"
        return layout.Section("How the data were read", facts)

    def text(self) -> str:
        """The report for a terminal."""
        parts = [self._reading()]
        for name, analysis in self.analyses.items():
            parts += [layout.Section(f"==== {name} ====")] * bool(name) + layout.sections(analysis)
        return layout.as_text(parts)

    def json(self) -> str:
        """The report as strict JSON, in which a number that could not be computed is null."""
        analyses = [
            {
                "group": name or None,
                "data": layout.counts(analysis.data),
                **{
                    key: getattr(analysis, key) for key in ("criterion", "start", "window", "notes")
                },
                **{
                    key: _plain(getattr(analysis, key))
                    for key in ("statistics", "tests", "models", "estimates")
                },
                "verdict": analysis.verdict._asdict(),
            }
            for name, analysis in self.analyses.items()
        ]
        data = layout.counts(self.data) | {
            "simulated": self.simulated,
            "notes": self._reading().facts,
        }
        return json.dumps({"data": data, "analyses": analyses}, indent=2, allow_nan=False)

    def html(self) -> str:
        """The report as one page that needs no other file."""
        parts = [
            {
                "name": name,
                "sections": layout.sections(analysis),
                **_illustrations(analysis, self.simulated),
            }
            for name, analysis in self.analyses.items()
        ]
        reading = self._reading()
        return layout.as_html(
            "page.html", source=reading.facts["source"], reading=reading, parts=parts
        )
