from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from symbound.search.simplex import weights

ROWS = 3
vectors = st.lists(st.integers(-3, 3), min_size=ROWS, max_size=ROWS)


def sparse(vector):
    return {row: value for row, value in enumerate(vector) if value}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(vectors, st.lists(vectors, min_size=1, max_size=6))
def test_weights_exist_exactly_when_scipy_finds_some(target, columns):
    found = weights(sparse(target), [sparse(column) for column in columns], lambda work: None)
    peer = linprog([0] * len(columns), A_eq=list(zip(*columns, strict=True)), b_eq=target)
    assert (found is not None) == peer.success
    if found is not None:
        assert all(weight > 0 for weight in found.values())
        assert [sum(weight * columns[k][row] for k, weight in found.items()) for row in range(ROWS)] == target
