import pytest

import allornone as aon
from allornone.derivations import EQUATIONS, value
from allornone.replication import ledger
from allornone.replication.bower_theios import estimation


def test_the_footnotes_formula_and_the_avoidance_proportion_differ():
    rows = ledger.section("estimation")
    differing = rows.index[rows["verdict"] == "differs"].tolist()
    assert differing == ["estimation.footnote", "estimation.mean"]


@pytest.mark.parametrize("experiment", estimation.ESTIMATED.values(), ids=estimation.ESTIMATED)
def test_the_corrected_fit_matches_the_proportion_and_keeps_the_means(experiment):
    old, new = experiment.chain, estimation.without_bias(experiment.chain).model
    assert value(EQUATIONS["footnote_corrected"], new) == pytest.approx(old.p)
    kept = ["E(T)", "E(J0)"] + ["d1"] * (old.eps > 0)
    assert new.predict()[kept].tolist() == pytest.approx(old.predict()[kept].tolist())


def test_equal_rates_need_no_correction():
    model = aon.ThreeState(0.62, 0.4, 0.2, 0.2)
    assert estimation.without_bias(model).model.parameters == pytest.approx(model.parameters)


def test_counting_last_errors_gives_one_half_for_avoidance():
    window = estimation.AVOIDANCE.reruns.data.intermediate(last_error=True)
    assert 1 - window.errors.mean() == pytest.approx(0.5, abs=0.005)
