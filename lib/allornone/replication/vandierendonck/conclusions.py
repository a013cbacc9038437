"""The ledger's rows for what Vandierendonck says about his results.

A description of Table 3 is judged on his printed counts, and the note says whether our rerun shows
the same. A general conclusion or a recommendation is judged on our rerun.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from ... import study
from ..verdicts import Row, claim
from . import design, reading
from .fit import printed_counts
from .recommendations import ADVICE, by_option, leads

R, TUKEY, SPEARMAN, T, BACKWARD, PARTITION = reading.LEVELS.index
CHI2 = [BACKWARD, PARTITION]
# Our meanings for the paper's words, in units of d. It calls .60 moderate and .84 the exception.
_NEGLIGIBLE, _POOR, _GOOD = 0.03, 0.5, 0.7
_FAR_LARGER, _FAR_LARGER_DATASETS = 80, 20

#: The rule for a claim, whether it is met, and the figures behind that.
Finding = tuple[str, bool, str]


def _descriptions(cells: pd.DataFrame) -> dict[str, Finding]:
    means = design.marginals(cells).to_numpy()
    effects = pd.DataFrame(means[1::2] - means[::2], columns=cells.columns)
    size, homogeneity, speed, blocking = (row for _, row in effects.iterrows())
    smallest, chi2_speed = effects.mean(axis=1).abs().min(), speed[CHI2].abs().max()

    def gain(effect: pd.Series) -> Finding:
        return "The mean gain in d is positive.", effect.mean() > 0, f"gain {effect.mean():.3f}"

    def exception(effect: pd.Series, test: str) -> Finding:
        against = list(effect.index[effect < 0])
        shown = f"reversed for {', '.join(against) or 'no test'}"
        return "The effect is reversed for this test alone.", against == [test], shown

    return {
        "every_factor": (
            f"Each factor moves the mean d by more than {_NEGLIGIBLE}.",
            smallest > _NEGLIGIBLE,
            f"smallest effect {smallest:.3f}",
        ),
        "size": gain(size),
        "size_partition": ("Its gain is the largest.", size.idxmax() == PARTITION, size.idxmax()),
        "homogeneity": gain(homogeneity),
        "homogeneity_t": exception(homogeneity, T),
        "speed": gain(speed),
        "speed_chi2": (
            f"Speed moves neither test's d by more than {_NEGLIGIBLE}.",
            chi2_speed <= _NEGLIGIBLE,
            f"largest effect {chi2_speed:.3f}",
        ),
        "blocking": gain(blocking),
        "blocking_r": exception(blocking, R),
    }


def _conclusions(rates: pd.DataFrame, datasets: int) -> dict[str, Finding]:
    cells = design.sensitivities(rates)
    options, margins = by_option(cells), leads(rates, datasets)
    small, large = (cells.loc[n].mean() for n in design.SIZES)
    others = max(small.max(), large.drop(PARTITION).max())
    alarms = rates.loc[design.ALL_OR_NONE].mean()
    misses = 1 - rates.loc[design.GRADUAL, design.SMALL].mean()
    small_alarms = rates.loc[design.ALL_OR_NONE, design.SMALL].mean()
    edge = [d.drop(CHI2).max() - d[CHI2].max() for d in (small, large)]
    overall, advised = cells.mean(), options.loc[(design.LARGE, 5), PARTITION]

    def recommended(number: int) -> Finding:
        n, test, block = ADVICE[number]
        margin, own = margins.loc[number], options.loc[n, test]
        mixed = by_option(cells[cells.index.get_level_values("cell").str.startswith("HE")]).loc[n]
        return (
            "Over the four groups no other test is clearly better, and this block size is best.",
            margin["verdict"] != "fails" and own.idxmax() == block,
            f"d {own[block]:.2f}; lead over {margin['rival']} {margin['lead']:z.2f} "
            f"({margin['low']:z.2f} to {margin['high']:z.2f}); in heterogeneous groups d "
            f"{mixed.loc[block, test]:.2f} against {mixed.drop(columns=test).max(axis=None):.2f}",
        )

    return {
        "moderate": (
            f"Only partitioning at n = 20 has a mean d above {_GOOD}.",
            others <= _GOOD < large[PARTITION],
            f"d {large[PARTITION]:.2f}, others at most {others:.2f}",
        ),
        "backward": (
            f"Its d is below {_POOR} in every cell.",
            cells[BACKWARD].max() < _POOR,
            f"d at most {cells[BACKWARD].max():.2f}",
        ),
        "chi2_bias": (
            "As we read them, both give false alarms less than half as often as .05.",
            alarms[CHI2].max() < 0.05 / 2,
            f"false alarms {alarms[BACKWARD]:.3f} and {alarms[PARTITION]:.3f}",
        ),
        "correlation_better": (
            "The best correlation test beats both χ² tests at both sample sizes.",
            min(edge) > 0,
            f"lead in d {edge[0]:.2f} at n = 5 and {edge[1]:.2f} at n = 20",
        ),
        "ranks_better": (
            "One of them has a higher mean d than bootstrap r.",
            overall[[TUKEY, SPEARMAN]].max() > overall[R],
            f"d {overall[SPEARMAN]:.2f} and {overall[TUKEY]:.2f} against {overall[R]:.2f}",
        ),
        "recommendation1": (
            f"Mean d is clearly higher at n = 20, and still at most {_GOOD}.",
            margins.loc[1, "verdict"] == "holds" and large.mean() <= _GOOD,
            f"mean d {small.mean():.2f} at n = 5 and {large.mean():.2f} at n = 20",
        ),
        "recommendation2": recommended(2),
        "recommendation3": recommended(3),
        "good_choice": (f"Its mean d is above {_GOOD}.", advised > _GOOD, f"d {advised:.2f}"),
        "small_bias": (
            "At n = 5 every test has more misses than false alarms.",
            (misses > small_alarms).all(),
            f"misses at least {misses.min():.2f}, false alarms at most {small_alarms.max():.2f}",
        ),
        "under_half": (
            "At n = 5 every test's mean d is below one half.",
            small.max() < 1 / 2,
            f"d at most {small.max():.2f}",
        ),
        "chi2_worse": (
            "At n = 5 both have a lower mean d than all four other tests.",
            small[CHI2].max() < small.drop(CHI2).min(),
            f"d at most {small[CHI2].max():.2f} against at least {small.drop(CHI2).min():.2f}",
        ),
    }


def _other_sizes() -> Row:
    scenarios = {
        (model, _FAR_LARGER, group): replace(scenario, subjects=_FAR_LARGER)
        for (model, _, group), scenario in design.Training().scenarios().items()
    }
    tests = {"six": partial(reading.six_tests, resamples=99)}
    pvalues = design.run(
        tests, scenarios=scenarios, datasets=_FAR_LARGER_DATASETS, rng=reading.SEED
    )
    d = design.sensitivities(study.rejection_rates(pvalues, reading.LEVELS)).mean()
    return claim(
        "conclusions.other_sizes",
        d.idxmax() == PARTITION,
        f"{d.idxmax()} is best at n = {_FAR_LARGER}, with d {d.max():.2f}",
        by_simulation=True,
        note=f"We tried one more size, n = {_FAR_LARGER}, asking whether partitioning stays best.",
    )


def rows() -> Iterator[Row]:
    """A row for each statement."""
    printed, rerun = printed_counts() / design.DATASETS, reading.reference_rates()

    again = _descriptions(design.sensitivities(rerun))
    for key, (rule, holds, shown) in _descriptions(design.sensitivities(printed)).items():
        _, repeats, ours = again[key]
        note = f"{rule} Our rerun {'agrees' if repeats == holds else 'disagrees'}: {ours}."
        yield claim(f"conclusions.{key}", holds, shown, note=note)

    theirs = _conclusions(printed, design.DATASETS)
    for key, (rule, holds, shown) in _conclusions(rerun, reading.REFERENCE_DATASETS).items():
        _, in_paper, figures = theirs[key]
        yield claim(
            f"conclusions.{key}",
            holds,
            shown,
            by_simulation=True,
            cause="It may depend on a choice that the paper does not state."
            if in_paper
            else "This was an expectation, which the paper's own results do not bear out.",
            note=f"Rule: {rule} The printed counts give {figures}.",
        )
    yield _other_sizes()
