"""The paper's data figures, redrawn without its data.

Each shows the exact curve, the first rerun, the central 95% of all reruns, and what the text
prints. Each function starts a new figure.
"""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike

from ... import plots
from ..._checks import Array
from ...stationarity.counts import SPEARMAN_FROM
from ..printed import entry
from .experiments import Experiment


def _series(ax: Axes, at: Array, exact: Array, reruns: Array) -> None:
    ax.plot(at, exact, **plots.COMPUTED, label="Exact, with no criterion")
    ax.plot(at, reruns[0], **plots.SIMULATED, label="One simulated run", clip_on=False, zorder=3)
    band = np.nanquantile(reruns, [0.025, 0.975], axis=0)
    ax.fill_between(at, *band, **plots.BAND, label="95% of simulated runs")
    ax.locator_params(axis="x", integer=True)


def _histogram(ax: Axes, key: str, name: str, sample: Array) -> None:
    printed, distinct = entry(key), np.unique(sample)
    edges = np.histogram_bin_edges(sample, 24)
    if (distinct % 1 == 0).all():
        step = np.ceil((np.ptp(sample) + 1) / 30)
        edges = np.arange(sample.min() - 0.5, sample.max() + 0.5 + step, step)
    elif len(distinct) < len(sample) / 4:  # Kendall's τ takes few values
        edges = np.histogram_bin_edges(sample, 9)
    ax.stairs(*np.histogram(sample, edges), fill=True, color=plots.ORANGE, alpha=0.4)
    ax.axvline(printed.value, **plots.PRINTED)
    ax.set_title(f"Printed: {printed.text.replace('-', '−')}", size=10)
    ax.set_xlabel(f"{name}, simulated", size=10)
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)


def _histograms(figure: FigureBase, panels: Mapping[str, tuple[str, Array]]) -> None:
    columns = min(len(panels), 2)
    for place, (key, (name, sample)) in enumerate(panels.items(), start=1):
        _histogram(figure.add_subplot(-(-len(panels) // 2), columns, place), key, name, sample)


def placed(panels: Mapping[str, tuple[str, Array]]) -> None:
    """Printed numbers among their reruns. Each key has the statistic's name and its sample."""
    _histograms(plt.figure(figsize=(plots.WIDTH, 1.9 * -(-len(panels) // 2))), panels)


def stationarity(
    x: Experiment, exact: ArrayLike, mean: float, samples: Mapping[str, Array]
) -> None:
    """The intermediate curve with its printed mean, above the printed χ² and rank correlation."""
    figure = plt.figure(figsize=(plots.WIDTH, 5.2))
    grid = figure.add_gridspec(2, height_ratios=[2, 1])
    top, bottom = map(figure.add_subfigure, (grid[0], grid[1]))
    ax, at = top.subplots(), np.arange(1, x.points + 1)
    errors, trials = (table[:, : x.points] for table in x.curve)
    rates = 1 - errors / np.where(trials, trials, np.nan)
    _series(ax, at, np.broadcast_to(exact, x.points), rates)
    ax.axhline(mean, **plots.PRINTED, label="Printed mean")
    place = "Intermediate trial" if x.block == 1 else f"Block of {x.block} intermediate trials"
    ax.set(xlabel=place, ylabel="Proportion of successes", ylim=(0, 1))
    plots.legend_above(ax)
    rank = "ρ" if x.points >= SPEARMAN_FROM else "τ"
    names = {"chi2": "Stationarity χ²", "rank": f"Trend {rank}"}
    _histograms(bottom, {x.prefix + key: (name, samples[key]) for key, name in names.items()})


def _cumulative_shares(values: Array, at: Array) -> Array:
    return np.transpose([(values <= k).mean(axis=1) for k in at])


def learning(x: Experiment, trials: int, *, successes: bool = False) -> Axes:
    """The mean learning curve. A subject who has met the criterion counts as correct."""
    ax = plt.figure().subplots()
    errors, _ = x.reruns.curve(x.reruns.data.between(0, trials))
    curves = [x.model.error_curve(trials).to_numpy(), errors[:, :trials] / x.subjects]
    exact, reruns = (1 - curve if successes else curve for curve in curves)
    _series(ax, np.arange(1, trials + 1), exact, reruns)
    outcome = "a success" if successes else "an error"
    ax.set(xlabel="Trial", ylabel=f"Probability of {outcome}", ylim=(0, 1))
    plots.legend_above(ax)
    return ax


def distribution(x: Experiment, variable: str, upto: int, *, cumulative: bool = False) -> Axes:
    """The distribution of ``"T"``, ``"n'"`` or a ``"Jk"``, with its observed mean if printed."""
    ax = plt.figure().subplots()
    exact = x.chain.distribution(variable, upto).to_numpy()
    at = np.arange(int(exact[0] < 1e-12), upto + 1)
    below = _cumulative_shares(x.reruns.values(variable), np.r_[at[0] - 1, at])
    curves = (exact.cumsum()[at], below[:, 1:]) if cumulative else (exact[at], np.diff(below))
    _series(ax, at, *curves)
    if (mean := x.statistics("observed").get(f"E({variable})")) is not None:
        ax.axvline(mean, **plots.PRINTED, label="Printed observed mean")
    ax.set(ylabel="Cumulative probability" if cumulative else "Probability", ylim=(0, None))
    plots.legend_above(ax)
    return ax


def venn() -> None:
    """Fig. 8: the stimulus elements in each of the three states, shaded once conditioned."""
    ax = plt.figure(figsize=(plots.WIDTH, 2.3)).subplots()
    for state, name in enumerate(["0", "p", "1"]):
        left = 3 * state
        for shaded_from, shift, size in ((2, 0, (2.2, 2.3)), (1, -0.2, (1.7, 1.6))):
            fill = plots.SKY if state >= shaded_from else "white"
            ax.add_patch(Ellipse((left, shift), *size, fc=fill, ec="black"))
        for height, text in ((0.85, "$S_1$"), (-0.2, "$S_2$"), (-1.55, f"State ${name}$")):
            ax.text(left, height, text, ha="center", va="center")
        if state < 2:
            ax.annotate("", (left + 1.85, 0), (left + 1.15, 0), arrowprops={"arrowstyle": "-|>"})
            ax.text(left + 1.5, 0.2, ("$c$", "$ps$")[state], ha="center")
    ax.set(xlim=(-1.2, 7.2), ylim=(-1.9, 1.3), aspect=1)
    ax.set_axis_off()
