r"""Likelihoods that read the data once, and are then quick to evaluate again and again.

Each is called with a dictionary that holds, for every parameter, an array of nearby values. It
returns the log-likelihood at each: exact at the first, and right to first order at the rest, which
is all that a gradient needs. Everything is kept in logarithms, so no sequence is too long.

The likelihood of a protocol does not depend on why training stopped, provided that the rule looked
only at the responses so far. Criteria and trial caps therefore need no special treatment.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np
import pandas as pd

from .._checks import Array
from ..protocols import Protocols

Values: TypeAlias = Mapping[str, Array]

# Stands for log 0. It is finite so that "no such events" times "impossible" is 0 and not NaN.
_NEVER = -1e100
#: A log-likelihood below this means a probability of zero.
IMPOSSIBLE = -1e50


def _log(x: Array) -> Array:
    logs = np.empty(x.shape)
    logs.fill(_NEVER)
    return np.log(x, out=logs, where=x > 0)


def _linearised(loglik: float, slopes: Array, factors: Array) -> Array:
    """Extend ``loglik`` to each row of ``factors``, given its slopes in the first row's logs."""
    return loglik + (factors - factors[0]) @ (slopes / np.maximum(factors[0], 1e-200))


class Likelihood(ABC):
    """A model's log-likelihood for one data set."""

    #: Whether the cost of an evaluation grows with the number of distinct sequences.
    costly = False

    @abstractmethod
    def __call__(self, values: Values) -> Array: ...

    @abstractmethod
    def restarts(self, parameters: int) -> int:
        """How many starting points a search over this many parameters needs."""


class Products(Likelihood):
    """For gradual models, whose error probability is a product of powers of the parameters.

    ``powers`` gives each parameter's power on each trial. Trials with the same powers are pooled.
    The log-likelihood is concave in the logarithms of the parameters.
    """

    def __init__(self, data: Protocols, powers: Values) -> None:
        self.data, self.names = data, list(powers)
        self.powers = np.array(list(powers.values()))
        self.error_powers = self.powers @ data.errors
        successes = self.powers[:, data.errors == 0]
        cells = np.ravel_multi_index(tuple(successes), self.powers.max(axis=1, initial=0) + 1)
        _, first, self.counts = np.unique(cells, return_index=True, return_counts=True)
        self.success_powers = successes[:, first].astype(float)

    def __call__(self, values: Values) -> Array:
        factors = np.stack([values[name] for name in self.names], axis=1)
        logs = _log(factors[0])
        success = -np.expm1(logs @ self.success_powers)
        loglik = logs @ self.error_powers + self.counts @ _log(success)
        odds = (1 - success) / np.maximum(success, 1e-50)
        slopes = self.error_powers - self.success_powers @ (self.counts * odds)
        return _linearised(loglik, slopes, factors)

    def restarts(self, parameters: int) -> int:
        return 1  # a concave function has one peak

    def by_sequence(self, parameters: Mapping[str, float]) -> Array:
        """The log-likelihood of each sequence."""
        log_error = _log(np.array([parameters[name] for name in self.names])) @ self.powers
        terms = np.where(self.data.errors, log_error, _log(-np.expm1(log_error)))
        return np.bincount(self.data.sequence, terms, len(self.data))


def _log_h(n: Array, log_x: Array, log_y: Array | float) -> Array:
    """The log of the sum of x^i y^(n-1-i) over i < n, with no 0/0 at x = y."""
    gap = -1e-200 - np.abs(log_x - log_y)
    largest = np.maximum(n - 1, 0) * np.maximum(log_x, log_y)
    return largest + _log(np.expm1(n * gap) / np.expm1(gap))


class Counts(Likelihood):
    r"""For the three-state model with neither guesses nor lapses.

    From the first success to the last error the learner must be in the intermediate state, so
    those trials matter only through their totals. The state is hidden only during the *k* opening
    errors and the *r* closing successes, and the data reduce to a tally of each.

    With :math:`\alpha = q(1 - \varepsilon)` and :math:`\beta = p(1 - s)`, a protocol that has
    :math:`e > 0` errors after its first success, and *m* successes before its last error, has
    probability :math:`cdq \, H_k(\alpha, 1 - c) \, \beta^m \alpha^{e-1}` times that of *r*
    successes after an intermediate error. One with :math:`e = 0` may have made its last error in
    either state.
    """

    def __init__(self, data: Protocols) -> None:
        k, last, total = data.leading_errors, data.last_error, data.total_errors
        r, relapsed = data.lengths - last, total > k
        self.ruled_out = _NEVER * np.any((k == 0) & (data.lengths > 0))
        self.alphas, self.betas = (total - k - 1)[relapsed].sum(), (last - total)[relapsed].sum()
        self.r, which_r = np.unique(r, return_inverse=True)
        self.k, which_k = np.unique(np.maximum(k - 1 + relapsed, 0), return_inverse=True)
        self.r_counts = np.bincount(which_r, relapsed)
        self.k_counts = np.bincount(which_k, relapsed)
        pairs = (which_k * self.r.size + which_r)[~relapsed & (k > 0)]
        pairs, self.pair_counts = np.unique(pairs, return_counts=True)
        self.pair_k, self.pair_r = np.divmod(pairs, self.r.size)
        self.waits, self.succeeded = self.k[self.pair_k], self.r[self.pair_r] > 0

    def __call__(self, values: Values) -> Array:
        p, c, s, eps, d = (values[name] for name in ("p", "c", "s", "eps", "d"))
        q, cd = 1 - p, c * d
        factors = [q * (1 - eps), p * (1 - s), 1 - c, cd, c - cd, cd * q, p * s, eps, 1 - eps]
        logs = _log(np.array(factors))[..., None]
        alpha, beta, wait, enter, skip, enter_and_err, succeed_and_learn, learn, stay = logs

        opening = enter_and_err + _log_h(self.k, alpha, wait)
        run = np.logaddexp(self.r * beta, succeed_and_learn + _log_h(self.r, beta, 0))
        closing = np.logaddexp(learn, stay + run)
        from_unlearned = np.logaddexp(skip, enter + run[:, self.pair_r]) * self.succeeded
        never_relapsed = np.logaddexp(
            self.waits * wait + from_unlearned,
            opening[:, self.pair_k] + closing[:, self.pair_r],
        )
        middle = (self.alphas * alpha + self.betas * beta)[:, 0] + self.ruled_out
        ends = opening @ self.k_counts + closing @ self.r_counts
        return middle + ends + never_relapsed @ self.pair_counts

    def restarts(self, parameters: int) -> int:
        # A second peak puts the opening errors in the intermediate state. Many intermediate
        # trials, most of them successes, leave no room for it.
        first_successes = self.k_counts.sum()  # these come before the intermediate trials
        if self.betas - first_successes > self.alphas + 100:
            return 1
        return 2 if parameters < 4 else 4


class Blocks(Likelihood):
    """For any Markov model whose learners never move back a state.

    A protocol's probability is a product of operators, one for each trial. Neighbouring trials
    are multiplied in pairs, the pairs in pairs, and so on, and a block that occurs many times is
    multiplied once. A closing mark that leads from every state to the last makes the probability
    the top right entry of the product. It also pads odd lengths, since it is its own square.

    Walking back down the blocks gives the expected number of uses of each operator entry, which
    is the slope of the log-likelihood in that entry's logarithm.
    """

    costly = True

    def __init__(self, data: Protocols, operators: Callable[[Values], Array], states: int) -> None:
        self.operators, self.sequences = operators, len(data)
        self.entries = np.triu_indices(states)
        self.corner = states - 1
        place = np.zeros((states, states), dtype=np.intp)
        place[self.entries] = np.arange(len(self.entries[0]))
        # Entry (i, j) of a product has one term for each state k between them.
        i, k, j = np.array(list(combinations_with_replacement(range(states), 3))).T
        self.entry = place[i, j]
        self.adds = np.equal.outer(place[self.entries], self.entry).astype(float)
        self.terms = np.array([np.resize(np.flatnonzero(row), states) for row in self.adds]).T

        # On every level, block 0 is the closing mark.
        blocks = np.insert(data.errors.astype(np.intp) + 1, data.starts + data.lengths, 0)
        who, lengths, kinds = np.arange(len(data)), data.lengths + 1, 3
        self.levels = []
        while who.size:
            blocks = np.insert(blocks, np.cumsum(lengths)[lengths % 2 == 1], 0)
            blocks, pairs = pd.factorize(np.append(0, blocks[::2] * kinds + blocks[1::2]))
            left = place[i, k][:, None] * kinds + pairs // kinds
            right = place[k, j][:, None] * kinds + pairs % kinds
            blocks, lengths, kinds = blocks[1:], (lengths + 1) // 2, pairs.size
            done = np.repeat(lengths == 1, lengths)
            whole = blocks[done]
            self.levels.append(
                (left, right, np.bincount(whole, minlength=kinds), who[lengths == 1], whole)
            )
            blocks, who, lengths = blocks[~done], who[lengths > 1], lengths[lengths > 1]

    def _upwards(self, operators: Array) -> tuple[list[Array], list[Array]]:
        """For each level, the log-products of its blocks and each term's share of its entry."""
        closing = self.entries[1] == self.corner
        products, shares = [_log(np.vstack([closing, operators]).T)], []
        for left, right, *_ in self.levels:
            terms = products[-1].take(left)
            terms += products[-1].take(right)
            largest = terms[self.terms].max(axis=0)
            terms -= largest[self.entry]
            np.exp(np.maximum(terms, -300, out=terms), out=terms)
            total = self.adds @ terms
            terms /= total[self.entry]
            products.append(largest + np.log(total))
            shares.append(terms)
        return products, shares

    def __call__(self, values: Values) -> Array:
        operators = self.operators(values)[..., *self.entries]
        products, shares = self._upwards(operators[0])
        loglik = 0.0
        uses: Array = np.zeros(products[-1].shape)
        for level, (left, right, whole, *_) in reversed(list(enumerate(self.levels))):
            loglik += products[level + 1][self.corner] @ whole
            uses[self.corner] += whole
            flow, below = (uses[self.entry] * shares[level]).ravel(), products[level]
            uses = np.bincount(left.ravel(), flow, below.size)
            uses = (uses + np.bincount(right.ravel(), flow, below.size)).reshape(below.shape)
        return _linearised(loglik, uses[:, 1:].T.ravel(), operators.reshape(len(operators), -1))

    def restarts(self, parameters: int) -> int:
        return max(3 * parameters, 6)

    def by_sequence(self, operators: Array) -> Array:
        """The log-likelihood of each sequence."""
        logliks = np.empty(self.sequences)
        products, _ = self._upwards(operators[..., *self.entries])
        for product, (*_, who, whole) in zip(products[1:], self.levels, strict=True):
            logliks[who] = product[self.corner, whole]
        return logliks
