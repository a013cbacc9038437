import numpy as np
import pytest

from allornone.replication import verdicts
from allornone.replication.printed import Printed
from allornone.replication.verdicts import Verdict


@pytest.fixture(autouse=True)
def key_is_the_printed_text(monkeypatch):
    monkeypatch.setattr(verdicts, "entry", lambda text: Printed(text, "", "", "", text, "result"))


@pytest.mark.parametrize(
    ("printed", "ours", "span", "verdict"),
    [
        ("2.40", 2.404, None, Verdict.REPRODUCED),
        ("2.40", 2.406, None, Verdict.DIFFERS),
        ("2.4", 2.44, None, Verdict.REPRODUCED),
        (".03", 0.025, None, Verdict.REPRODUCED),
        ("2.40", 2.41, (2.404, 2.42), Verdict.ROUNDING),
        ("2.40", 2.41, (2.406, 2.42), Verdict.DIFFERS),
        ("2.40", np.nan, None, Verdict.DIFFERS),
    ],
)
def test_numbers(printed, ours, span, verdict):
    row = verdicts.number(printed, ours, span=span, cause="A slip.")
    assert row.verdict == verdict
    assert ("A slip." in row.note) == (verdict == Verdict.DIFFERS)


@pytest.mark.parametrize(
    ("printed", "ours", "holds"),
    [
        ("P > .50", 0.6, True),
        ("P > .58", 0.562, False),
        ("P < .001", 0.002, False),
        (".70 > P > .50", 0.6, True),
        (".70 > P > .50", 0.728, False),
    ],
)
def test_bounds(printed, ours, holds):
    assert verdicts.bound(printed, ours).verdict == (
        Verdict.REPRODUCED if holds else Verdict.DIFFERS
    )


def test_more_comparisons_need_stronger_evidence():
    unusual, ordinary = verdicts.compared("1", 2.0, 0.02), verdicts.compared("1", 1.0, 0.9)
    assert verdicts.settle([unusual, ordinary])[0].verdict == Verdict.DIFFERS
    assert verdicts.settle([unusual, ordinary, ordinary])[0].verdict == Verdict.SIMULATION


def test_simulation_looks_at_both_tails():
    rows = verdicts.settle(
        verdicts.simulated(x, np.arange(100, 1100)) for x in ("5", "600", "2000")
    )
    assert [row.verdict for row in rows] == [Verdict.DIFFERS, Verdict.SIMULATION, Verdict.DIFFERS]


def test_a_comparison_that_could_not_fail_is_refused():
    with pytest.raises(ValueError, match="too few reruns"):
        verdicts.settle([verdicts.simulated("5", np.arange(20))])
