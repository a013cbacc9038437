"""Run the library's statistics, tests and fits on one data set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._checks import one_of
from ..estimators import Fit, fit
from ..models import Linear, MarkovModel, OneElement, ThreeState, TwoOperator
from ..protocols import Protocols, require_protocols
from ..reading import Reading
from ..stationarity import DEFAULT, stationarity_test
from ..statistics import describe
from . import layout, rivals
from .verdict import ALL_OR_NONE, GRADUAL, NEITHER, Account, Verdict, decide

_WINDOWS = {"zero": "intermediate", "chance": "presolution"}
_FROM_ZERO = 0.8  # more first-trial errors than guessing among five answers would give
_JUMP = 0.25  # a success that leaves less of the error rate than this is a jump in all but name


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """The result of :func:`~allornone.analyze`. Print it, or display it in a notebook.

    Attributes
    ----------
    data
        The protocols analysed, after any criterion was applied.
    notes
        The choices made for them, by topic.
    criterion
        The run of successes that ends the sequences, whether applied or found; or ``None``.
    start, window
        Whether learners start at ``"zero"`` or at ``"chance"``, and the window that suits that.
    statistics
        The result of :func:`~allornone.describe`.
    tests
        The tests of stationarity. Only the first counts towards the verdict.
    models
        The models ranked by AIC, with the side that each supports.
    fits
        The fits of the library's own models, by name.
    verdict
        The ``answer``, and the ``reason`` for it.
    """

    data: Protocols
    notes: Mapping[str, str]
    criterion: int | None
    start: str
    window: str
    statistics: pd.Series
    tests: pd.DataFrame
    models: pd.DataFrame
    fits: Mapping[str, Fit]
    verdict: Verdict

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """Each fit's parameters with 95% intervals, best fit first."""
        tables = {
            name: self.fits[name].intervals() for name in self.models.index if name in self.fits
        }
        return pd.concat(tables, names=["model"])

    def __repr__(self) -> str:
        return layout.as_text(layout.sections(self))

    def _repr_html_(self) -> str:
        return layout.as_html("sections.html", sections=layout.sections(self))


def _evident_criterion(data: Protocols) -> int | None:
    """The run of successes at which training seems to have stopped."""
    closing = data.lengths - data.last_error
    run = int(closing.max())
    if run < 2 or np.count_nonzero(closing == run) < max(3, len(data) / 2):
        return None
    return run if data.to_criterion(run) == data else None


def _stopping(data: Protocols, run: int | None, applied: bool) -> str:
    if run is None:
        return "none applied"
    met = f"{run} successes in a row (met by {data.reached(run).sum():,} of {len(data):,})"
    cut = data.errors.size - data.to_criterion(run).errors.size
    if applied:
        return f"{met}; {cut:,} later trials left out"
    return f"none applied; training seems to have ended at {met}"


def _fits(data: Protocols, start: str) -> dict[str, Fit]:
    guesses = start == "chance" or (data.leading_errors == 0).any()
    free = ["lapse", "guess"] if guesses else ["lapse"]
    fixed: dict[str, Any] = {} if guesses else {"guess": 0}
    jumps = [
        fit(OneElement, data, free=free, fixed=fixed | {"after": x}) for x in ("error", "trial")
    ]
    return {
        "one-element": max(jumps, key=lambda result: round(result.loglik, 4)),
        "three-state": fit(ThreeState, data, free=free),
        "linear": fit(Linear, data),
        "two-operator": fit(TwoOperator, data),
    }


def _account(result: Fit) -> Account:
    """A fit takes no side if its errors rise, or if it is gradual only in name."""
    model = result.model
    if isinstance(model, MarkovModel):
        curve = model.error_curve(int(min(result.data.lengths.max(), 5000)))
        side = ALL_OR_NONE if curve.iloc[-1] <= curve.iloc[0] else NEITHER
    else:
        side = NEITHER if isinstance(model, TwoOperator) and model.a < _JUMP else GRADUAL
    return Account(side, result.n_params, result.loglik)


def analyze(
    data: Protocols,
    *,
    criterion: int | None = None,
    start: Literal["zero", "chance"] | None = None,
) -> Analysis:
    """Describe, test and fit one data set, and say whether its learning is gradual or all-or-none.

    The verdict rests on how well each kind of model fits, allowing for lapses and for differences
    between learners. A test that finds nothing is never taken as support. Nothing is random.

    Parameters
    ----------
    data
        Whole protocols, such as :func:`~allornone.read` returns.
    criterion
        End each sequence at its first run of this many successes. By default every trial is used.
    start
        Whether learners begin at ``"zero"`` or at ``"chance"``. The default is zero if more than
        four in five first trials are errors. It decides the window of the tests.

    Examples
    --------
    >>> analyze(Linear(alpha=0.85).simulate(30, criterion=10, rng=0)).verdict.answer
    'gradual'
    >>> analyze(Protocols.from_errors([[1, 0, 1, 0, 0]])).verdict.answer
    'undecided'
    """
    given = require_protocols(data)
    if isinstance(given, Reading) and given.groups:
        raise ValueError("the data have groups: analyse each of data.groups.values() by itself")
    if not given.lengths.all():
        raise ValueError("some sequences are empty: pass whole protocols, not a window of them")
    used = given if criterion is None else given.to_criterion(criterion)
    run = criterion or _evident_criterion(used)
    opening = np.count_nonzero(used.leading_errors)
    level = start or ("zero" if opening > _FROM_ZERO * len(used) else "chance")
    window = _WINDOWS[one_of("start", level, _WINDOWS)]
    notes = {"analysed": layout.size(used), "criterion": _stopping(given, run, bool(criterion))}
    notes["start"] = f"at {level}; {opening:,} of {len(used):,} first trials are errors"
    notes["window"] = f"{window}: the trials {layout.WINDOWS[window]}"

    methods = (DEFAULT, "gap", "chi2-partition")
    tests = [stationarity_test(used, method=method, window=window) for method in methods]
    fits = _fits(used, level)
    notes["one-element"] = f"may learn after each {vars(fits['one-element'].model)['after']}"
    notes["one-element"] += ", the better fitting of its two forms"
    accounts = {name: _account(result) for name, result in fits.items()} | {
        "varied jumps": rivals.varied_jump(used),
        "varied speeds": rivals.varied_gradual(used),
        "constant rates": rivals.no_learning(used),
    }
    models = pd.DataFrame(accounts.values(), pd.Index(accounts, name="model"))
    models["aic"] = [account.aic for account in accounts.values()]
    models["delta_aic"] = models["aic"] - models["aic"].min()
    if stuck := [name for name, result in fits.items() if not result.converged]:
        notes["did not converge"] = ", ".join(stuck)
    return Analysis(
        data=used,
        notes=notes,
        criterion=run,
        start=level,
        window=window,
        statistics=describe(used),
        tests=pd.DataFrame(tests).set_index("method")[["statistic", "pvalue", "reason"]],
        models=models.loc[models["aic"].round(4).sort_values(kind="stable").index],
        fits=fits,
        verdict=decide(accounts.values(), tests[0], used.errors.size),
    )
