from dataclasses import replace

import numpy as np
import pytest

import allornone as aon
from allornone.derivations import identifiability
from allornone.estimators.moments import solve_moments
from allornone.replication import ledger
from allornone.replication.bower_theios import checks, rivals, tables, variation
from allornone.replication.bower_theios.experiments import (
    ESCAPE,
    EYELID,
    RATES,
    SHIFT,
    STAT_SUBJECTS,
    intermediate_rate,
)
from allornone.replication.printed import value
from allornone.stationarity import classic, counts


@pytest.mark.parametrize("x", [EYELID, SHIFT, ESCAPE, STAT_SUBJECTS], ids=lambda x: x.prefix)
def test_a_batch_of_reruns_agrees_with_one_at_a_time(x):
    x = replace(x, count=4)
    reruns, grouped = x.reruns, variation.grouped_chi2(x)
    binomial, pairs = checks.binomial(reruns.blocks()), reruns.pairs(last_error=True)
    for i in range(x.count):
        one = reruns[i]
        assert len(one) == x.subjects and one.reached(x.criterion).all()
        assert one.lengths.max() <= (x.max_trials or np.inf)
        described = aon.describe(one)
        assert x.described.loc[i, described.index].tolist() == pytest.approx(described.tolist())
        assert grouped.pvalue[i] == pytest.approx(classic.forward_chi2(one, block=x.block).pvalue)
        assert binomial.pvalue[i] == pytest.approx(
            classic.binomial_blocks(one, min_expected=1).pvalue
        )
        assert reruns.halves.at[i, "up"] == classic.half_split(one).statistic
        assert reruns.success_rate()[i] == pytest.approx(1 - one.intermediate().errors.mean())
        assert reruns.relapsed()[i] == pairs[i, 0, 1] - pairs[i, 1, 0]


def test_subjects_who_miss_the_criterion_are_replaced():
    never = replace(EYELID, model=replace(EYELID.chain, s=0))
    reruns = never.rerun(20, rng=0)
    met = never.model.simulate(5000, criterion=10, max_trials=70, rng=1).reached(10).mean()
    assert len(reruns) == 20 and reruns.data.reached(10).all()
    assert reruns.missed == pytest.approx(1 - met, abs=0.03)
    with pytest.raises(ValueError, match="met the criterion"):
        replace(never, max_trials=11, model=replace(never.chain, p=0.1)).rerun(1, rng=0)


def test_entries_that_are_implied_agree_with_those_that_are_printed():
    pairs = EYELID.pairs()
    assert value("eyelid.relapsed") == pairs[0, 1] - pairs[1, 0]
    assert value("shift.N") == value("shift.students") * value("shift.items")
    for x in (EYELID, SHIFT):
        assert x.printed("runs_gap") == x.printed("observed_d1")
    for x in (SHIFT, ESCAPE):
        assert x.printed("blocks") == x.blocks().sum()
    for stem in ("shift", "rivals"):
        assert value(f"{stem}.halves") == sum(value(f"{stem}.{k}") for k in ("up", "down", "tied"))


def test_the_intermediate_rate_is_what_long_training_gives():
    window = ESCAPE.model.simulate(40_000, max_trials=60, rng=0).intermediate()
    assert intermediate_rate(ESCAPE.chain) == pytest.approx(1 - window.errors.mean(), abs=0.006)


def test_equation_25_with_the_biased_p_gives_theta():
    for values in np.random.default_rng(0).uniform(0.05, 0.95, (20, 4)):
        model = aon.ThreeState(*values)
        T, J0, d1 = model.predict()[["E(T)", "E(J0)", "d1"]]
        found = solve_moments(p=intermediate_rate(model), T=T, J0=J0, d1=d1)
        assert found.eps == pytest.approx(model.theta)


def test_the_linear_curve_is_what_long_training_gives():
    vary = {"alpha": np.resize(RATES, 40_000)}
    data = aon.Linear(alpha=0.8).simulate(40_000, max_trials=90, vary=vary, rng=0)
    simulated = 1 - aon.forward_curve(data.intermediate())["rate"].head(12)
    assert rivals.linear_curve(RATES, 12) == pytest.approx(simulated.to_numpy(), abs=0.01)


@pytest.mark.parametrize(("x", "d"), [(EYELID, 0.79), (SHIFT, 0.7), (ESCAPE, 0.9)])
def test_a_twin_gives_every_protocol_the_same_probability(x, d):
    twin = identifiability.twin(x.chain, d)
    exact = rivals.protocol_probabilities(x.chain, 8)
    assert twin.d == d and exact.sum() == pytest.approx(1)
    assert rivals.protocol_probabilities(twin, 8) == pytest.approx(exact, abs=1e-14)
    assert rivals.protocol_probabilities(replace(x.chain, d=d), 8) != pytest.approx(exact, abs=1e-3)
    one = aon.Protocols.from_errors([[1, 1, 0, 1, 0, 0, 1, 0]])
    assert np.log(exact[0b11010010]) == pytest.approx(twin.loglik(one))


def test_tuning_reaches_its_targets():
    eyelid = (EYELID.statistics("observed"), value("eyelid.percent") / 100)
    for x, (means, rate) in [
        (variation.varied_eyelid(), eyelid),
        (variation.varied_eyelid(p=1, c=1, s=1), eyelid),
        (variation.retuned_escape(), (ESCAPE.chain.predict(), value("escape.mean"))),
    ]:
        for name in ("E(T)", "E(J0)"):
            assert x.described[name].mean() == pytest.approx(means[name], rel=0.02)
        assert x.reruns.success_rate().mean() == pytest.approx(rate, abs=0.005)


@pytest.mark.parametrize("family", variation.FAMILIES)
def test_the_gradual_rivals_match_the_observed_errors(family):
    alpha = variation.gradual_shift(family).vary(400_000, np.random.default_rng(0))["alpha"]
    means, variances = 1 / (1 - alpha), alpha / (1 - alpha**2)
    assert means.mean() == pytest.approx(value("shift.observed_E(T)"), rel=0.01)
    spread = np.sqrt(means.var() + variances.mean())
    assert spread == pytest.approx(value("shift.observed_sd(T)"), rel=0.05)


def test_the_printed_tables_give_the_known_statistics():
    assert checks.independence(EYELID.pairs()[None]).statistic == pytest.approx(1.572, abs=1e-3)
    assert checks.binomial(ESCAPE.blocks()[None]).statistic == pytest.approx(0.648, abs=1e-3)
    assert (
        checks.rank_pvalue(-0.24, 7)
        == counts.kendall_pvalue(5, 7)
        == pytest.approx(0.562, abs=1e-3)
    )


def test_tables_mark_exactly_the_predictions_that_differ():
    ours = tables.statistics(EYELID)["Our prediction"]
    verdicts = ledger.section("eyelid").loc["eyelid.predicted_" + ours.index, "verdict"]
    assert ours.str.endswith("†").tolist() == (verdicts == "differs").tolist()
    assert ours["sd(T)"] == "4.689†" and ours["E(T)"] == "6.433"
