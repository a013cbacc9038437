"""What every model shares: checked parameters, and training to a criterion."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from itertools import count
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._checks import Array, Rng, one_of, probabilities, whole_number
from ..protocols import Protocols, require_protocols
from .likelihood import IMPOSSIBLE, Likelihood

#: Runs one trial for the subjects with the given indices, and says which of them erred.
Trial: TypeAlias = Callable[[Array, np.random.Generator], Array]

# Without a trial cap, training that lasts this long is taken to be endless.
_ENDLESS = 20_000


@dataclass(frozen=True)
class Model(ABC):
    """A learning model. Every ``float`` field is a parameter, and a probability."""

    def __post_init__(self) -> None:
        for name in self.parameter_names():
            value = probabilities(name, getattr(self, name))
            if value.ndim:
                raise ValueError(
                    f"{name} must be one number; to give each subject their own, "
                    f"use simulate(..., vary={{{name!r}: values}})"
                )
            object.__setattr__(self, name, float(value))

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        """The names of the model's parameters."""
        return tuple(field.name for field in fields(cls) if field.type is float)

    @property
    def parameters(self) -> dict[str, float]:
        """The parameters by name."""
        return {name: getattr(self, name) for name in self.parameter_names()}

    def error_curve(self, trials: int) -> pd.Series:
        """The exact probability of an error on trials 1 to ``trials``."""
        index = pd.RangeIndex(1, whole_number("trials", trials) + 1, name="trial")
        return pd.Series(self._error_curve(trials), index, name="P(error)")

    def loglik(self, data: Protocols) -> float:
        """The natural logarithm of the probability of ``data``; ``-inf`` if it is impossible.

        Sequences may differ in length, and may end before learning is complete.

        >>> from allornone import OneElement
        >>> data = Protocols.from_errors([[1, 1, 0]])
        >>> round(float(np.exp(OneElement(c=0.2).loglik(data))), 6)
        0.16
        """
        total = float(self._logliks(require_protocols(data)).sum())
        return total if total > IMPOSSIBLE else -np.inf

    def simulate(
        self,
        subjects: int,
        *,
        criterion: int | None = None,
        max_trials: int | None = None,
        vary: Mapping[str, ArrayLike] | None = None,
        rng: Rng = None,
    ) -> Protocols:
        """Train simulated subjects until they meet the criterion or run out of trials.

        Parameters
        ----------
        subjects
            How many sequences to return. Those that miss the criterion are among them.
        criterion
            Stop a subject after this many successes in a row. The run is part of the protocol.
        max_trials
            Stop a subject after this many trials. Give this, a criterion, or both.
        vary
            Parameters that differ between subjects, each with one value for each subject.
        rng
            A seed or a NumPy generator.
        """
        whole_number("subjects", subjects)
        if criterion is None and max_trials is None:
            raise ValueError("give a criterion, max_trials or both, or training never stops")
        goal = np.inf if criterion is None else whole_number("criterion", criterion)
        cap = None if max_trials is None else whole_number("max_trials", max_trials)
        run_trial = self._learners(subjects, self._by_subject(subjects, vary or {}))
        generator = np.random.default_rng(rng)

        training = np.arange(subjects)
        run = np.zeros(subjects, dtype=np.intp)
        lengths = np.zeros(subjects, dtype=np.intp)
        erred = []
        for trial in count(1):
            error = run_trial(training, generator)
            erred.append(training[error])
            run = np.where(error, 0, run + 1)
            done = (run >= goal) | (trial == cap)
            if done.any():
                lengths[training[done]] = trial
                training, run = training[~done], run[~done]
                if not training.size:
                    break
            if cap is None and trial == _ENDLESS:
                raise ValueError(
                    f"{training.size} subjects had not met the criterion after {trial} trials; "
                    "give max_trials"
                )

        errors = np.zeros(lengths.sum(), dtype=bool)
        starts = np.cumsum(lengths) - lengths
        for offset, who in enumerate(erred):
            errors[starts[who] + offset] = True
        return Protocols(errors, lengths)

    def _by_subject(self, subjects: int, vary: Mapping[str, ArrayLike]) -> dict[str, Array]:
        values = {name: np.asarray(value) for name, value in self.parameters.items()}
        for name, given in vary.items():
            one_of("a parameter in vary", name, self.parameter_names())
            values[name] = probabilities(name, given)
            if values[name].shape != (subjects,):
                raise ValueError(f"vary[{name!r}] needs one value for each of {subjects} subjects")
        return values

    @abstractmethod
    def _error_curve(self, trials: int) -> Array: ...

    @abstractmethod
    def _logliks(self, data: Protocols) -> Array:
        """The log-likelihood of each sequence."""

    @abstractmethod
    def _likelihood(self, data: Protocols, free: Collection[str]) -> Likelihood:
        """The log-likelihood as a function, in which only the ``free`` parameters will change."""

    @abstractmethod
    def _learners(self, subjects: int, values: dict[str, Array]) -> Trial:
        """Untrained subjects, with each parameter either shared (0-D) or one a subject (1-D)."""
