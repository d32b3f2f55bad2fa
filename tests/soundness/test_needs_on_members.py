"""A certificate may assume that a mean is finite for every index only where the index is in subscripts alone."""

import pytest

from symbound.kernel import terms as t
from symbound.kernel.domain import for_each_member
from symbound.kernel.theories.probability import mean

i, n, X = t.index("i"), t.dimension("n"), t.symbol("X")
NEXT = t.add(i, t.ONE)


def assumable_means(operand):
    claim = t.sign(">=", t.total(mean(operand), i, t.ONE, n))
    return [need for need in for_each_member(claim) if need.relation == "exists"]


@pytest.mark.parametrize("subscript", [i, NEXT, t.sub(i, t.ONE)])
def test_a_subscript_may_be_shifted(subscript):
    assert len(assumable_means(t.item("x", (subscript,)))) == 1


@pytest.mark.parametrize("operand", [t.power(X, NEXT), t.mul(NEXT, t.item("x", (NEXT,))), t.add(X, i)])
def test_an_index_outside_a_subscript_is_not_covered(operand):
    assert assumable_means(operand) == []
