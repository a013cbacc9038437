"""The ledger's rows for the Monte Carlo study: Eqs 6 to 8, and every entry of Tables 1 to 3."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from ... import study
from ...models import Linear, OneElement
from .. import verdicts
from ..printed import entry, value
from ..verdicts import Row
from . import conclusions, design, reading
from .fit import printed_counts

#: The keys of Table 3's marginal rows, in the order of ``design.marginals``.
MARGINALS = ("n5", "n20", "HE", "HO", "fast", "slow", "block1", "block5")
_TRIALS = 2000  # long enough for both models' errors to have died away


def _equations() -> Iterator[Row]:
    q, c, j = design.ERROR_RATE, design.LEARNING_RATES["F"], np.arange(1, _TRIALS + 1)
    eq6, jumper = q * c * (1 - q * c) ** (j - 1), OneElement(c, guess=1 - q)
    ratio = float(np.mean(eq6 / jumper.error_curve(_TRIALS)))
    last_error = np.abs(eq6 - jumper.distribution("n'", _TRIALS).iloc[1:]).max()
    yield verdicts.claim(
        "design.eq6",
        np.allclose(ratio, 1),
        "q(1 − qc)^(j − 1)",
        cause=f"With learning after errors, the printed value is {ratio:g} times the model's. "
        "The factor c looks like a slip.",
        note="As printed, it is the probability that the last error falls on trial j."
        if last_error < 1e-12
        else "",
    )

    alphas = {"F": value("design.alpha_fast"), "S": value("design.alpha_slow")}
    curves = {s: design.Training().model(design.GRADUAL, s).error_curve(_TRIALS) for s in alphas}
    holds = all(np.allclose(curves[s], q * alpha ** (j - 1)) for s, alpha in alphas.items())
    yield verdicts.claim("design.eq7", holds, "the linear model's curve", note="At both speeds.")

    gradual = Linear(alphas["F"], q1=q).error_curve(_TRIALS).sum()
    totals = [OneElement(c, guess=1 - q, after=x).predict()["E(T)"] for x in ("error", "trial")]
    yield verdicts.claim(
        "design.equal_errors",
        np.isclose(totals[0], gradual) or np.isclose(eq6.sum(), gradual),
        f"{totals[0]:.0f} against {gradual:.0f}",
        cause="The totals are equal only if learning can follow any trial, which gives "
        f"{totals[1]:.0f} errors but not Eq. 6's rate of decline.",
        note=f"Fast learning, after errors. Eq. 6 as printed gives {eq6.sum():.0f}.",
    )

    detect, alarm = (pd.DataFrame(x) for x in np.meshgrid(*[np.arange(20) / 20] * 2))
    holds = np.allclose(study.sensitivity(detect + (1 - detect) * alarm, alarm), detect)
    note = "If a test detects with probability d and otherwise rejects at its false-alarm rate."
    yield verdicts.claim("design.eq8", holds, "recovers d", note=note)


def _counts() -> Iterator[Row]:
    """Fisher's exact test of each printed count against ours, which is a sample too."""
    printed, rates = printed_counts().stack(), reading.reference_rates().stack()
    ours = (rates * reading.REFERENCE_DATASETS).round()
    null = hypergeom(design.DATASETS + reading.REFERENCE_DATASETS, printed + ours, design.DATASETS)
    pvalues = np.minimum(2 * np.minimum(null.cdf(printed), null.sf(printed - 1)), 1)
    for (key, rate), pvalue in zip(rates.items(), pvalues, strict=True):
        yield verdicts.compared(
            "counts." + ".".join(map(str, key)),
            rate * design.DATASETS,
            pvalue,
            cause="The paper omits its stopping rule and its treatment of impossible rates, and "
            "our reading of them is probably not exact.",
            note=f"Ours is the mean count, from {reading.REFERENCE_DATASETS} data sets under a "
            "reading chosen for its fit.",
        )


def _half_up(numbers: pd.DataFrame, places: int) -> pd.DataFrame:
    return np.floor(numbers * 10**places + 0.5 + 1e-9) / 10**places


def _table_3() -> Iterator[Row]:
    """Table 3 and the text's averages, by arithmetic on the printed counts."""
    cells = design.sensitivities(printed_counts() / design.DATASETS)
    twice = _half_up(_half_up(cells, 3), 2)
    for (n, cell, test), d in cells.stack().items():
        key = f"sensitivity.{n}.{cell}.{test}"
        explained = np.isclose(twice.loc[(n, cell), test], value(key))
        cause = "Rounding to three places and then to two gives the printed value."
        yield verdicts.number(key, d, cause=cause if explained else "A slip.")

    labels, names = entry("sensitivity.labels").text, " ".join(cells.loc[design.SMALL].index)
    cause = "The homogeneous rows' values follow the order of Tables 1 and 2, not their labels."
    yield verdicts.claim("sensitivity.labels", labels == names, names, cause=cause)

    # A marginal may have been averaged from exact cells or from rounded ones.
    exact, rounded = design.marginals(cells), design.marginals(_half_up(cells, 2))
    for level, name in zip(exact.index, MARGINALS, strict=True):
        for test, d in exact.loc[level].items():
            span = sorted([d, rounded.loc[level, test]])
            cause = "It is not the mean of its own column: a slip."
            yield verdicts.number(f"sensitivity.{name}.{test}", d, span=span, cause=cause)
        routes = [x.loc[level].mean() for x in (exact, rounded, _half_up(exact, 2))]
        from_printed = np.mean([value(f"sensitivity.{name}.{test}") for test in exact])
        low, high = entry(f"sensitivity.{name}.mean").interval
        yield verdicts.number(
            f"sensitivity.{name}.mean",
            routes[0],
            span=(min(routes), max(routes)),
            cause="It is the mean of the printed marginals, and inherits their error."
            if low <= from_printed <= high
            else f"The printed marginals give {from_printed:.3f}: a slip.",
        )


def rows() -> Iterator[Row]:
    """The section's rows."""
    for part in (_equations, _counts, _table_3, conclusions.rows):
        yield from part()
