"""The report's figures. No text from the user's file is drawn in them."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import plots
from ..protocols import Protocols
from ..statistics import backward_curve, forward_curve, learning_curve, vincent_curve
from .results import Analysis

ROWS, COLUMNS = 100, 400  # the most sequences and trials shown one by one
_HORIZON = 2000
_POINTS = 20
_THIN = 10  # a point of a stationarity curve needs this many trials behind it
_LINES: dict[tuple[str, str], dict[str, Any]] = {
    ("one-element", "three-state"): {"color": plots.BLUE, "linestyle": "-"},
    ("linear", "two-operator"): {"color": plots.GREEN, "linestyle": "-."},
}


def selection(data: Protocols) -> Protocols:
    """Evenly spaced sequences, in order of their last errors, small enough to show whole."""
    order = np.argsort(data.last_error, kind="stable")
    spaced = np.linspace(0, len(data) - 1, min(len(data), ROWS)).round().astype(int)
    return data[order[spaced]].between(0, COLUMNS)


def _curves(data: Protocols, analysis: Analysis, trials: int, block: int) -> list[pd.Series]:
    """The learning curve, and the forward, backward and Vincent curves of the window."""
    step = ceil(trials / _POINTS)
    learning = learning_curve(data, trials, criterion=analysis.criterion).reset_index()
    curves = [learning.groupby(learning.index // step).mean().set_index("trial").iloc[:, 0]]
    window = data.window(analysis.window)
    for pool in (forward_curve, backward_curve):
        curve = pool(window, block=block).head(_POINTS).query(f"trials >= {_THIN}")["rate"]
        curves.append(curve.set_axis(curve.index * block - (block - 1) / 2))
    return [*curves, vincent_curve(window)["rate"]]


def draw_protocols(figure: Figure, data: Protocols) -> tuple[str, str]:
    """Draw the protocols, and return the alt text and the caption."""
    shown = selection(data)
    plots.raster(figure.subplots(), shown, sort=False)
    caption = f"{len(shown):,} of {len(data):,} sequences, in order of their last errors."
    cut = f" Only {COLUMNS} trials are shown." if data.lengths.max() > COLUMNS else ""
    alt = "A grid with a row for each sequence and a dark cell for each error."
    return alt, f"{caption} Dark cells are errors.{cut}"


def draw_curves(figure: Figure, analysis: Analysis, simulated: bool) -> tuple[str, str]:
    """Draw four curves beside two fits' predictions, and return the alt text and the caption."""
    trials = int(min(analysis.data.lengths.max(), _HORIZON))
    figure.set_figheight(5.2)
    axes = figure.subplots(2, 2, sharey=True).ravel()
    data = analysis.data.between(0, trials)
    block = ceil(np.quantile(data.window(analysis.window).lengths + 1, 0.9) / _POINTS)
    observed = _curves(data, analysis, trials, block)
    marks = plots.SIMULATED if simulated else plots.OBSERVED
    for ax, curve in zip(axes, observed, strict=True):
        ax.plot(curve, **marks, label="Simulated data" if simulated else "Data", zorder=3)
    for names, style in _LINES.items():
        name = min(names, key=lambda name: analysis.fits[name].aic)
        label = f"{name.capitalize()}, simulated"
        learners = analysis.fits[name].model.simulate(
            min(400_000 // trials, 5000), criterion=analysis.criterion, max_trials=trials, rng=0
        )
        if analysis.criterion is None:
            learners = learners.between(0, np.resize(analysis.data.lengths, len(learners)))
        for ax, curve, seen in zip(
            axes, _curves(learners, analysis, trials, block), observed, strict=True
        ):
            ax.plot(curve.reindex(seen.dropna().index), **style, label=label)
    titles = ["Learning curve", "Forward curve", "Backward curve", "Vincent curve"]
    units = [
        "Trial",
        "Trial in the window",
        "Trials before the last error",
        "Quarter of the window",
    ]
    for ax, title, unit, curve in zip(axes, titles, units, observed, strict=True):
        ax.set(title=title, xlabel=unit, ylim=(-0.04, 1.04))
        ax.locator_params(axis="x", integer=True, nbins=5, min_n_ticks=1)
        if curve.isna().all():
            ax.set_xticks([])
            ax.text(0.5, 0.5, "too few trials", ha="center", transform=ax.transAxes)
    figure.supylabel("Error rate", fontsize="medium")
    plots.legend_above(axes[0])
    stop = f"to {analysis.criterion} successes in a row," if analysis.criterion else "for as long"
    return (
        "Error rates in the data and under two fitted models: over all trials, then forwards, "
        "backwards and in quarters within the window.",
        f"The last three curves use the {analysis.window} window. Lines are simulated from the "
        f"fitted models, trained {stop} as the learners were. If training stopped by some other "
        "rule, the points may stray from the lines for that reason alone.",
    )
