"""All-or-none models: a learner jumps between a few hidden states.

A model is defined once, by its *operators*: ``operators[x, i, j]`` is the probability that a
learner in state ``i`` gives response ``x`` (1 for an error) and then moves to state ``j``.
Everyone starts in the first state. Predictions and simulations both come from the operators.
"""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._checks import Array, one_of
from ..protocols import Protocols
from . import predictions
from .base import Model, Trial
from .likelihood import Blocks, Counts, Likelihood


def _assemble(error_rates: Sequence[Any], moves: Sequence[Sequence[Sequence[Any]]]) -> Array:
    """Operators from each state's error rate and the transition matrix after each response."""
    entries = [
        (rate if response else 1 - rate) * move
        for response, matrix in enumerate(moves)
        for rate, row in zip(error_rates, matrix, strict=True)
        for move in row
    ]
    flat = np.stack(np.broadcast_arrays(*entries), axis=-1)
    return flat.reshape(*flat.shape[:-1], 2, len(error_rates), len(error_rates))


@dataclass(frozen=True)
class MarkovModel(Model):
    """What the all-or-none models share: exact predictions from the chain's matrices."""

    @abstractmethod
    def _operators(self, values: Mapping[str, Any]) -> Array:
        """Operators at any parameter values. Arrays of values add leading axes."""

    @property
    def operators(self) -> Array:
        """``[x, i, j]``: P(response ``x``, then state ``j`` | state ``i``), with 1 for an error."""
        return self._operators(self.parameters)

    def predict(self) -> pd.Series:
        """Expected statistics under unlimited training, on the index of ``describe(data)``."""
        return predictions.summary(self.operators)

    def distribution(self, variable: str, upto: int) -> pd.Series:
        """P(variable = 0, 1, ..., ``upto``) for ``"T"``, ``"n'"``, ``"J0"``, ``"J1"`` and so on."""
        return predictions.distribution(self.operators, variable, upto)

    def state_curve(self, trials: int) -> Array:
        """The probability of each state (columns) at the start of each trial (rows)."""
        moves = self.operators.sum(axis=0)
        return predictions.walk(np.eye(len(moves))[0], moves, trials)

    def _error_curve(self, trials: int) -> Array:
        return self.state_curve(trials) @ self.operators[1].sum(axis=1)

    def _blocks(self, data: Protocols) -> Blocks:
        return Blocks(data, self._operators, states=self.operators.shape[-1])

    def _logliks(self, data: Protocols) -> Array:
        return self._blocks(data).by_sequence(self.operators)

    def _likelihood(self, data: Protocols, free: Collection[str]) -> Likelihood:
        return self._blocks(data)

    def _learners(self, subjects: int, values: dict[str, Array]) -> Trial:
        operators = self._operators(values)
        states = operators.shape[-1]
        # One row for each (subject and) state, one column for each (response, next state).
        outcomes = np.swapaxes(operators, -3, -2).reshape(-1, 2 * states)
        thresholds = outcomes.cumsum(axis=1)[:, :-1].T.copy()
        first_row = np.arange(subjects) * (states if operators.ndim == 4 else 0)
        row = first_row.copy()

        def run_trial(who: Array, rng: np.random.Generator) -> Array:
            outcome = (rng.random(who.size) >= thresholds.take(row[who], axis=1)).sum(axis=0)
            error = outcome >= states
            row[who] = first_row[who] + outcome - states * error
            return error

        return run_trial


@dataclass(frozen=True)
class ThreeState(MarkovModel):
    """Bower and Theios's model: unlearned, then intermediate, then learned.

    It is their Fig. 2 as it stands, Fig. 1 when ``s == eps``, and Fig. 20 when ``d < 1``.

    Parameters
    ----------
    p
        The probability of a success in the intermediate state.
    c
        The probability of leaving the unlearned state after a trial.
    s, eps
        The probability of leaving the intermediate state after a success, and after an error.
    d
        The share of those leaving the unlearned state who enter the intermediate one.
    guess
        The probability of a success in the unlearned state.
    lapse
        The probability of an error in the learned state.

    Examples
    --------
    >>> eyelid = ThreeState(p=0.70, c=0.361, s=0.117, eps=0)
    >>> eyelid.predict()[["E(T)", "sd(T)"]].round(2).tolist()
    [6.43, 4.69]
    >>> len(eyelid.simulate(114, criterion=10, max_trials=70, rng=0))
    114
    """

    p: float
    c: float
    s: float
    eps: float
    d: float = 1.0
    guess: float = 0.0
    lapse: float = 0.0

    @property
    def theta(self) -> float:
        """The probability of leaving the intermediate state on a trial, ps + qε."""
        return self.p * self.s + (1 - self.p) * self.eps

    def _likelihood(self, data: Protocols, free: Collection[str]) -> Likelihood:
        noisy = self.guess or self.lapse or "guess" in free or "lapse" in free
        return self._blocks(data) if noisy else Counts(data)

    def _operators(self, values: Mapping[str, Any]) -> Array:
        c, d = values["c"], values["d"]
        moves = [
            [[1 - c, c * d, c * (1 - d)], [0, 1 - learn, learn], [0, 0, 1]]
            for learn in (values["s"], values["eps"])
        ]
        return _assemble([1 - values["guess"], 1 - values["p"], values["lapse"]], moves)


@dataclass(frozen=True)
class OneElement(MarkovModel):
    """The one-element model: guess until a single jump to the learned state.

    Parameters
    ----------
    c
        The probability of the jump, at each opportunity.
    guess
        The probability of a success before the jump.
    lapse
        The probability of an error after it.
    after
        Whether the opportunity comes after each ``"error"`` or after each ``"trial"``.

    Examples
    --------
    >>> OneElement(c=0.5, guess=0.5).error_curve(3).tolist()
    [0.5, 0.375, 0.28125]
    """

    c: float
    guess: float = 0.0
    lapse: float = 0.0
    after: Literal["error", "trial"] = "error"

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("after", self.after, ("error", "trial"))

    def _operators(self, values: Mapping[str, Any]) -> Array:
        c = values["c"]
        moves = [[[1 - learn, learn], [0, 1]] for learn in (c * (self.after == "trial"), c)]
        return _assemble([1 - values["guess"], values["lapse"]], moves)
