"""The rule that turns fitted models and a test of stationarity into a verdict."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from ..stationarity import TestResult

ALL_OR_NONE, GRADUAL, NO_LEARNING = "all-or-none", "gradual", "no learning"
NEITHER, UNDECIDED = "neither", "undecided"

CLEAR = 10  # a lead in AIC that decides by itself
SOME = 4  # a lead that decides only with the test's support
LEVEL = 0.05
ENOUGH = 1000  # with fewer trials, a flat curve is no evidence that nobody learns


class Account(NamedTuple):
    """A fitted model, as the verdict sees it. ``side`` is the verdict that it supports."""

    side: str
    parameters: int
    loglik: float

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        return 2 * self.parameters - 2 * self.loglik


class Verdict(NamedTuple):
    """What the data say about how learning went.

    Attributes
    ----------
    answer
        ``"all-or-none"``, ``"gradual"``, ``"no learning"`` or ``"undecided"``.
    reason
        The answer and its grounds, in plain words.
    """

    answer: str
    reason: str


def decide(accounts: Iterable[Account], test: TestResult, trials: int) -> Verdict:
    """Weigh the best model on each side. The test can only count against all-or-none learning."""
    best = dict.fromkeys([ALL_OR_NONE, GRADUAL, NO_LEARNING, NEITHER], inf)
    for account in accounts:
        best[account.side] = min(best[account.side], account.aic)
    learning = best[NO_LEARNING] - min(best[ALL_OR_NONE], best[GRADUAL])
    if learning < CLEAR <= best[NO_LEARNING] - best[NEITHER]:
        reason = "Errors seem to rise with practice. Check whether 1 means correct or an error."
        return Verdict(UNDECIDED, reason)
    if learning < SOME and trials >= ENOUGH:
        reason = "No sign of learning. Constant error rates fit about as well as falling ones."
        return Verdict(NO_LEARNING, reason)
    if learning < CLEAR:
        reason = "Not enough data to tell. It is not yet clear that error rates fall at all."
        return Verdict(UNDECIDED, reason)

    # Constant rates are a special case on both sides, so neither is ever without a model.
    lead = min(best[GRADUAL], best[NO_LEARNING]) - min(best[ALL_OR_NONE], best[NO_LEARNING])
    falls = test.pvalue < LEVEL
    ahead, behind = (ALL_OR_NONE, GRADUAL) if lead > 0 else (GRADUAL, ALL_OR_NONE)
    models = f"The best {ahead} model leads the best {behind} one by {abs(lead):.1f} in AIC."
    if test.reason is not None:
        tested = "The stationarity test could not be computed."
    else:
        p = "P < .001" if test.pvalue < 0.001 else f"P = {test.pvalue:.3f}".replace(" 0.", " .")
        tested = f"The stationarity test finds {'a' if falls else 'no'} fall in errors ({p})"
        tested += "." if falls else ", which by itself proves nothing."
    if lead <= -(SOME if falls else CLEAR):
        answer, headline = GRADUAL, "The evidence favours gradual learning."
    elif falls and lead > 0:
        answer, headline = UNDECIDED, "The evidence conflicts."
        tested += " Several jumps, frequent lapses or a mixture of learners could explain both."
    elif lead < CLEAR:
        answer, headline = UNDECIDED, "Not enough data to tell."
    else:
        answer, headline = ALL_OR_NONE, "The evidence favours all-or-none learning."
    return Verdict(answer, f"{headline} {models} {tested}")
