from dataclasses import replace
from functools import reduce
from itertools import product

import numpy as np
import pytest

import allornone as aon
from allornone.derivations import identifiability as ident
from allornone.derivations.typeset import Equation

EYELID = aon.ThreeState(p=0.70, c=0.361, s=0.117, eps=0)
MODELS = [
    EYELID,
    aon.ThreeState(0.5, 0.427, 0, 0.427),
    aon.ThreeState(0, 0.4, 0.3, 0.2, d=0.5),
    aon.ThreeState(1, 0.4, 0.3, 0.2),
    aon.ThreeState(0.6, 0.4, 1, 1, d=0.7),
    aon.ThreeState(0.6, 0.4, 0.3, 0.2, d=0),
    *(aon.ThreeState(*row) for row in np.random.default_rng(0).random((4, 6))),
]


def every_protocol(model, trials=6):
    operators = model.operators
    protocols = product((0, 1), repeat=trials)
    return [reduce(np.matmul, operators[list(one)])[0].sum() for one in protocols]


def test_the_twin_is_proved():
    assert ident.proved()


@pytest.mark.parametrize("wrong", range(3))
def test_a_wrong_twin_is_not(wrong):
    lines = list(ident.TWIN.lines)
    lines[wrong] = replace(lines[wrong], right=lines[wrong].right * ident.d)
    assert not ident.proved(Equation(*lines))


@pytest.mark.parametrize("model", MODELS)
def test_twins_give_every_protocol_the_same_probability(model):
    for d in np.linspace(*ident.d_range(model), 3):
        other = ident.twin(model, d)
        assert other.d == d
        assert every_protocol(other) == pytest.approx(every_protocol(model), abs=1e-12)


def test_the_range_ends_where_a_parameter_reaches_its_bound():
    model = aon.ThreeState(0.6, 0.4, 0.3, 0.2, d=0.5)
    low, high = ident.d_range(model)
    assert [ident.twin(model, low).s, ident.twin(model, high).eps] == pytest.approx([0, 0])


def test_equal_rates_with_a_skip_are_fig_2_renamed():
    other = ident.twin(EYELID, (1 - EYELID.theta) / (1 - EYELID.eps))
    assert [other.s, other.eps] == pytest.approx([EYELID.theta] * 2)


def test_what_has_no_twin_is_refused():
    with pytest.raises(ValueError, match=r"from 0\.785"):
        ident.twin(EYELID, 0.5)
    with pytest.raises(ValueError, match="no lapses"):
        ident.twin(replace(EYELID, lapse=0.1), 0.9)
