import pytest

from allornone.derivations import EQUATIONS
from allornone.derivations.typeset import Equation, Line
from allornone.replication import ledger
from allornone.replication.bower_theios import equations


def test_only_the_claim_about_the_last_errors_spread_differs():
    rows = ledger.section("equations")
    assert rows.index[rows["verdict"] != "reproduced"].tolist() == ["equations.spread_last"]


def test_the_ledger_says_how_general_each_proof_is():
    ours = ledger.section("equations")["ours"]
    assert ours["equations.eq_6"] == "proved in general"
    assert ours["equations.eq_10"] == "proved for every k and i"


def test_a_wrong_equation_differs_in_the_ledger(monkeypatch):
    wrong = Line(EQUATIONS[19].lines[0].left, EQUATIONS[15].lines[0].right)
    monkeypatch.setitem(EQUATIONS, 19, Equation(wrong))
    assert equations.proof("equations.eq_19", 19).verdict == "differs"


@pytest.mark.parametrize("model", equations.FITTED)
def test_the_share_stopped_early_is_what_simulation_gives(model):
    data = model.simulate(20_000, max_trials=80, rng=0)
    share = (data.to_criterion(4).total_errors < data.total_errors).mean()
    assert equations.stopped_early(model, 4) == pytest.approx(share, abs=0.01)
