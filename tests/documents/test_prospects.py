"""An inequality is given up before the search only where no proof from its premises can exist."""

import pytest

from symbound.checking.prospects import is_hopeless
from symbound.elaborate.scope import Scope
from symbound.syntax.formulas import parse


@pytest.mark.parametrize(
    ("claim", "given", "expected"),
    [
        (r"a \le b", [], True),
        (r"a \le b", [r"a \le 2 b"], True),
        (r"a \le b", [r"2 a \le b", "a > 0"], False),
        (r"a + c \le b", ["a = b"], True),
        (r"a + c \le b + c", ["a = b"], False),
        (r"c^2 (64 a - b) \le 0", [r"65 a = b", "a > 0"], False),
        (r"\sum_{t=1}^T a_t \le T G", [r"a_t \le G, t = 1, \dots, T"], False),
        (r"f(x) \le f(y) + \nabla f(x)^\top (x - y)", [r"f \text{ is convex}"], False),
    ],
)
def test_prospects(claim, given, expected):
    scope, premises = Scope().given(list(map(parse, given)), [parse(claim)])
    assert is_hopeless(scope.read(parse(claim)).facts[0], [premise.fact for premise in premises]) == expected
