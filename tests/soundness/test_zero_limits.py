"""A limit that is said to be at least 0 may be 0."""

import pytest
from sympy import Eq, Gt, Identity, Sum, Symbol, Trace

import symbound

i, m = Symbol("i", integer=True), Symbol("m", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"\sum_{i=0}^n i > 0", [], "proved"),
        (r"\sum_{i=0}^n i > 0", [r"n \ge 0"], "refuted"),
        (r"\sum_{i=0}^n i > 0", [r"n \ge 0", r"n \ge 2"], "proved"),
        (r"\sum_{i=1}^n 1 + \sum_{i=1}^p 1 > 0", [r"n \ge 0"], "proved"),
        (r"\sum_{i=1}^n 1 + \sum_{i=1}^p 1 > 0", [r"n \ge 0", r"0 \le p"], "refuted"),
        (r"\frac{1}{n} \sum_{i=1}^n 1 = 1", [r"n \ge 0"], "open"),
        (r"\sum_{i=1}^n i = \frac{n (n + 1)}{2}", [r"n \ge 0"], "proved"),
        (Gt(Sum(1, (i, 1, m)), 0, evaluate=False), [], "refuted"),
        (Eq(Sum(2, (i, 1, m)), 2 * m, evaluate=False), [], "proved"),
        (Gt(Trace(Identity(m)), 0, evaluate=False), [], "proved"),  # a size is 1 or more
    ],
)
def test_the_case_of_zero_is_checked(claim, given, status):
    verdict = symbound.check(claim, given)
    assert verdict.status == status
    assert status != "refuted" or set(verdict.counterexample.values.values()) == {"0"}
