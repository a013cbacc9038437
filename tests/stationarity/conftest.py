import numpy as np
import pytest


@pytest.fixture
def every_protocol():
    """Yield each protocol that a Markov model can give under a stopping rule, with its chance."""

    def walk(operators, cap, criterion, row, states):
        if len(row) == cap or (criterion and row[-criterion:] == [0] * criterion):
            yield row, states.sum()
            return
        for response, operator in enumerate(operators):
            if (after := states @ operator).any():
                yield from walk(operators, cap, criterion, [*row, response], after)

    def protocols(model, cap, criterion):
        return walk(model.operators, cap, criterion, [], np.eye(model.operators.shape[-1])[0])

    return protocols
