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
_BOUNDS = [(-15.0, 15.0), (-15, 15), (-20, 20)]  # two error rates as logits, and a log speed
_TINY = 1e-9
_EM_STEPS = 100


def _mixed(logliks: Array, shares: Array) -> tuple[Array, Array]:
    """Each row's log-likelihood over a mixture of kinds, and its chance of being each kind."""
    peak = logliks.max(axis=1, keepdims=True)
    joint = np.exp(logliks - peak) * shares
    total = joint.sum(axis=1, keepdims=True)
    return (peak + np.log(total))[:, 0], joint / total


def _climb(loss: Callable[[Array], tuple[float, Array]], starts: list, bounds: list) -> Any:
    found = [scipy.optimize.minimize(loss, x, jac=True, bounds=bounds) for x in starts]
    return min(found, key=lambda result: result.fun)


def _choose(side: str, plain: Any, richer: list, data: Protocols) -> Account:
    """The best of fits with four and with five parameters. If errors rise it takes no side."""
    accounts = [
        Account(side if x.x[1] <= x.x[0] else NEITHER, 4 + (x is not plain), -x.fun * len(data))
        for x in [plain, *richer]
    ]
    return min(accounts, key=lambda account: account.aic)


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
    r"""Each learner improves gradually, at their own speed.

    After *S* successes and *E* errors, the error rate is :math:`f + (q_1 - f) e^{-x}`, where
    :math:`x = [r (w S + E)]^k` and :math:`\log r` takes 15 values in the shape of a normal curve.
    Four parameters give the start :math:`q_1`, the floor *f*, and the mean and spread of
    :math:`\log r`. AIC may choose a fifth: an S-shaped curve (*k* above 1), successes that teach
    more or less than errors (*w* away from 1), or a share of learners who never improve.
    """
    # Large counts within 5% of each other are pooled, so that long sequences stay cheap.
    errors = data.so_far(data.errors)
    past = np.array([data.trial - errors, errors])
    past = np.where(past > 20, np.exp((np.log(past + 0.01) * 20).round() / 20).round(), past)
    pairs, column = np.unique(past[0] + 1j * past[1], return_inverse=True)
    cells = (data.sequence, column + pairs.size * data.errors.astype(int))
    counts = scipy.sparse.csr_array((np.ones(column.size), cells), (len(data), 2 * pairs.size))

    def loss(point: Array) -> tuple[float, Array]:
        start, floor, never = scipy.special.expit(point[[0, 1, 6]])
        k, w = point[4], np.exp(point[5])
        clock = w * pairs.real + pairs.imag + 1e-100
        log_rt = np.log(clock)[:, None] + np.append(point[2] + point[3] * _DEVIATES, -100)
        x = np.exp(k * log_rt)
        left = np.exp(-x)
        q = np.clip(floor + (start - floor) * left, _TINY, 1 - _TINY)
        shares = np.append((1 - never) * _SHARES, never)
        total, posterior = _mixed(counts @ np.log(np.vstack([1 - q, q])), shares)
        right, wrong = np.split(counts.T @ posterior, 2)
        by_q = wrong / q - right / (1 - q)
        by_log_x = by_q * (floor - start) * left * x
        gradient = [
            (by_q * left).sum() * start * (1 - start),
            (by_q * (1 - left)).sum() * floor * (1 - floor),
            k * by_log_x.sum(),
            k * by_log_x.sum(axis=0)[:-1] @ _DEVIATES,
            (by_log_x * log_rt).sum(),
            k * by_log_x.sum(axis=1) @ (w * pairs.real / clock),
            (posterior[:, -1] - never).sum(),
        ]
        return -total.mean(), -np.array(gradient) / len(data)

    def bounds(extra: int | None = None) -> list[tuple[float, float]]:
        """The ranges stop short of curves so steep that they are jumps."""
        held, free = [(1, 1), (0, 0), (-40, -40)], [(1, 3), (-1.6, 1.6), (-15, 5)]
        return [*_BOUNDS, (0, 3), *(free[i] if i == extra else held[i] for i in range(3))]

    typical = -np.log(np.median(data.total_errors) + 1)
    starts = [[_opening(data), *x, 1, 0, -40] for x in ([-4, typical, 0.7], [-2, 0, 1])]
    best = _climb(loss, starts, bounds())
    richer = [_climb(loss, [[*best.x[:4], 1.5, 0, -1.5]], bounds(extra)) for extra in range(3)]
    return _choose(GRADUAL, best, richer, data)


def varied_jump(data: Protocols) -> Account:
    """Each learner jumps once, after a number of trials that need not be geometric.

    The four parameters are the error rates before and after the jump, and the location and spread
    of a log-logistic distribution of the time to it. AIC may add a share who never jump.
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
        never = scipy.special.expit(timing[2])
        chances = np.concatenate([-np.diff(waiting), waiting[:-1]]) * (1 - never)
        return np.log(chances + np.repeat([1e-300, never], longest))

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
    starts = [[_opening(data), -3, typical + later, 0.7, -40] for later in (0, 1.5)]
    best = _climb(loss, starts, [*_BOUNDS, (0.05, 5), (-40, -40)])
    richer = _climb(loss, [[*best.x[:4], -1.5]], [*_BOUNDS, (0.05, 5), (-15, 5)])
    return _choose(ALL_OR_NONE, best, [richer], data)
