"""Count how often ``analyze`` is right, undecided or wrong about simulated learners.

Run ``python -m benchmarks.verdicts [REPEATS]``. Each repeat takes about half a minute.
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from tqdm import tqdm

import allornone as aon
from allornone._checks import Array

SIZES = (3, 10, 30, 100)
TRIALS = 100


def learners(n: int, rng: np.random.Generator) -> Iterator[tuple[str, str, aon.Protocols]]:
    """The true answer, a name and ``n`` simulated protocols, for each kind of learner."""
    t = np.arange(TRIALS)

    def between(low: float, high: float) -> Array:
        return rng.uniform(low, high, (n, 1))

    def around(rate: float) -> Array:
        return np.minimum(rng.lognormal(np.log(rate), 0.7, (n, 1)), 0.9)

    def trained(model: aon.models.Model, **vary: Array) -> aon.Protocols:
        values = {name: value[:, 0] for name, value in vary.items()}
        return model.simulate(n, max_trials=TRIALS, vary=values, rng=rng)

    def drawn(q: Array | float) -> aon.Protocols:
        return aon.Protocols.from_errors(rng.random((n, TRIALS)) < q)

    one, three = aon.OneElement(0.15, 0.5, 0.03), aon.ThreeState(0.6, 0.3, 0.1, 0.1, lapse=0.02)
    never = between(0, 1) < 0.3
    kinds = {
        "all-or-none": {
            "one jump from zero": trained(aon.OneElement(0.2)),
            "one jump from chance": trained(aon.OneElement(0.15, 0.5)),
            "one jump, learners differ": trained(one, c=around(0.15), guess=between(0.2, 0.7)),
            "frequent lapses": trained(one, lapse=between(0, 0.15)),
            "jumps at similar times": drawn(np.where(t < between(8, 20), 0.5, 0.02)),
            "some never jump": trained(one, c=0.2 * ~never),
            "two jumps from zero": trained(aon.ThreeState(0.7, 0.36, 0.117, 0)),
            "two jumps, learners differ": trained(three, p=between(0.3, 0.8), s=around(0.1)),
            "two jumps from chance": trained(aon.ThreeState(0.7, 0.15, 0.08, 0.08, guess=0.3)),
        },
        "gradual": {
            "linear from zero": trained(aon.Linear(0.85)),
            "linear from chance": trained(aon.Linear(0.93, 0.5)),
            "speeds and starts differ": drawn(between(0.2, 0.9) * (1 - around(0.08)) ** t),
            "floors differ": drawn(between(0, 0.2) + 0.75 * (1 - around(0.12)) ** t),
            "power law": drawn(0.75 * (1 + t / 3) ** -between(0.5, 1.5)),
            "S-shaped": drawn(0.02 + 0.7 / (1 + np.exp((t - between(5, 30)) / 4))),
            "some never improve": drawn(0.5 * np.where(never, 1, 0.9) ** t),
            "two operators": trained(aon.TwoOperator(0.8, 0.95), a=1 - around(0.2)),
        },
        "no learning": {
            "guessing": drawn(0.5),
            "rates differ": drawn(between(0.05, 0.7)),
            "some know already": drawn(np.where(never, 0.5, 0.03)),
        },
    }
    return ((truth, name, data) for truth in kinds for name, data in kinds[truth].items())


def main(repeats: int = 5) -> None:
    """Train every kind for 40 trials, and again to ten successes in a row."""
    rows = []
    for seed, n in tqdm(list(product(range(repeats), SIZES)), disable=None):
        for truth, name, data in learners(n, np.random.default_rng([seed, n])):
            for trials in (data.between(0, 40), data.to_criterion(10)):
                answer = aon.analyze(trials).verdict.answer
                outcome = {truth: "right", "undecided": "undecided"}.get(answer, "wrong")
                rows.append((truth, name, n, outcome))
    table = pd.DataFrame(rows, columns=["truth", "kind", "learners", "outcome"])
    for by in ("learners", "kind"):
        print(pd.crosstab([table["truth"], table[by]], table["outcome"], margins=True), end="\n\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
