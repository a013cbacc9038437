"""Three accounts in which learners differ, fitted so that the verdict is fair to each side.

To a model whose learners are all alike, differences in speed look like jumps, and jumps that come
at much the same time look like a slope.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .._checks import Array
from ..protocols import Protocols
from .verdict import ALL_OR_NONE, GRADUAL, NEITHER, NO_LEARNING, Account

_DEVIATES = np.linspace(-2.5, 2.5, 15)
_SHARES = np.exp(-(_DEVIATES**2) / 2) / np.exp(-(_DEVIATES**2) / 2).sum()
_TINY = 1e-9
_EM_STEPS = 100


def _mixed(logliks: Array, shares: Array) -> tuple[Array, Array]:
    """Each row's log-likelihood over a mixture of kinds, and its chance of being each kind."""
    peak = logliks.max(axis=1, keepdims=True)
    joint = np.exp(logliks - peak) * shares
    total = joint.sum(axis=1, keepdims=True)
    return (peak + np.log(total))[:, 0], joint / total


def _climb(loss: Callable[[Array], tuple[float, Array]], starts: list, spread: tuple) -> Any:
    """Minimise over the logits of two error rates, and a location and a spread on a log scale."""
    bounds = [(-15, 15), (-15, 15), (-20, 20), spread]
    found = [scipy.optimize.minimize(loss, x, jac=True, bounds=bounds) for x in starts]
    return min(found, key=lambda result: result.fun)


def _opening(data: Protocols) -> float:
    """The logit of the error rate on the first trial."""
    return scipy.special.logit((np.count_nonzero(data.leading_errors) + 0.5) / (len(data) + 1))


def no_learning(data: Protocols) -> Account:
    """Each learner keeps one of a few constant error rates. AIC chooses how many, up to five."""
    totals = np.array([data.total_errors, data.lengths - data.total_errors]).T
    totals, counts = np.unique(totals, axis=0, return_counts=True)
    observed = (totals[:, 0] + 0.5) / (totals.sum(axis=1) + 1)
    accounts = []
    for kinds in range(1, 6):
        q, shares = np.linspace(observed.min(), observed.max(), kinds), np.full(kinds, 1 / kinds)
        for _ in range(_EM_STEPS):
            total, posterior = _mixed(totals @ np.log([q, 1 - q]), shares)
            tallies = (totals.T * counts) @ posterior + _TINY
            q, shares = tallies[0] / tallies.sum(axis=0), counts @ posterior / len(data) + 1e-300
            q = np.minimum(q, 1 - _TINY)
        accounts.append(Account(NO_LEARNING, 2 * kinds - 1, float(counts @ total)))
    return min(accounts, key=lambda account: account.aic)


def varied_gradual(data: Protocols) -> Account:
    r"""Each learner improves gradually at their own speed.

    A learner's error rate on trial *n* is :math:`f + (q_1 - f) e^{-r (n - 1)}`, and :math:`\log r`
    takes 15 values in the shape of a normal curve. The four parameters are the start :math:`q_1`,
    the floor *f*, and the mean and spread of :math:`\log r`.
    """
    # Late trials within 1% of each other share an error rate, so long sequences stay cheap.
    late = np.exp(np.log(np.maximum(data.trial, 1)).round(2))
    times, column = np.unique(np.where(data.trial > 100, late, data.trial), return_inverse=True)
    cells = (data.sequence, column + times.size * data.errors.astype(int))
    counts = scipy.sparse.csr_array((np.ones(column.size), cells), (len(data), 2 * times.size))

    def loss(point: Array) -> tuple[float, Array]:
        start, floor = scipy.special.expit(point[:2])
        exponent = np.outer(times, np.exp(point[2] + point[3] * _DEVIATES))
        left = np.exp(-exponent)
        q = np.clip(floor + (start - floor) * left, _TINY, 1 - _TINY)
        total, posterior = _mixed(counts @ np.log(np.vstack([1 - q, q])), _SHARES)
        successes, errors = np.split(counts.T @ posterior, 2)
        slope = errors / q - successes / (1 - q)
        speed = slope * (floor - start) * left * exponent
        gradient = [
            (slope * left).sum() * start * (1 - start),
            (slope * (1 - left)).sum() * floor * (1 - floor),
            speed.sum(),
            (speed * _DEVIATES).sum(),
        ]
        return -total.mean(), -np.array(gradient) / len(data)

    typical = -np.log(np.median(data.total_errors) + 1)
    best = _climb(loss, [[_opening(data), -4, typical, 0.7], [_opening(data), -2, 0, 1]], (0, 3))
    return Account(GRADUAL if best.x[1] < best.x[0] else NEITHER, 4, -best.fun * len(data))


def varied_jump(data: Protocols) -> Account:
    """Each learner jumps once, after a number of trials that need not be geometric.

    The four parameters are the error rates before and after the jump, and the location and spread
    of a log-logistic distribution of the time to it.
    """
    errors = data.so_far(data.errors) + data.errors
    before = np.array([errors, data.trial + 1 - errors], dtype=float)
    totals = np.array([data.total_errors, data.lengths - data.total_errors])
    # Each trial stands for a jump just after it; a sequence's last, for then or any time later.
    longest = data.lengths.max()
    kind = data.trial + longest * (data.trial + 1 == data.lengths[data.sequence])
    log_times = np.log(np.arange(1, longest + 1))

    def log_prior(timing: Array) -> Array:
        waiting = np.append(1, scipy.special.expit((timing[0] - log_times) / timing[1]))
        return np.log(np.concatenate([-np.diff(waiting), waiting[:-1]]) + 1e-300)

    def loss(point: Array) -> tuple[float, Array]:
        q = scipy.special.expit(point[:2])
        unlearned, learned = np.log([q, 1 - q]).T
        prior = log_prior(point[2:])
        logliks = (unlearned - learned) @ before + prior[kind]
        peak = np.maximum.reduceat(logliks, data.starts)
        joint = np.exp(logliks - peak[data.sequence])
        total = np.add.reduceat(joint, data.starts)
        posterior = joint / total[data.sequence]
        early = before @ posterior
        tallies = np.array([early, totals.sum(axis=1) - early])
        jumps = np.bincount(kind, posterior, prior.size)
        timing = scipy.optimize.approx_fprime(point[2:], lambda x: jumps @ (log_prior(x) - prior))
        gradient = np.append(tallies[:, 0] - q * tallies.sum(axis=1), timing)
        return -(peak + np.log(total) + learned @ totals).mean(), -gradient / len(data)

    typical = np.log(np.median(data.total_errors) + 1)
    best = _climb(loss, [[_opening(data), -3, typical + x, 0.7] for x in (0, 1.5)], (0.05, 5))
    return Account(ALL_OR_NONE if best.x[1] < best.x[0] else NEITHER, 4, -best.fun * len(data))
