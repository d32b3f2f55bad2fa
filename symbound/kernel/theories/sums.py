"""More laws of finite sums."""

from ..algebra import Algebra
from ..calculus import Law, constant_in, require
from ..domain import closed, length, opened
from ..rules import eq
from ..terms import ONE, TWO, ZERO, Fact, Term, add, is_integer, mul, operator, power, sub, substitute, total
from ..theory import Theory


def sum_antidifference(_: Algebra, binder: Term, F: Term, top: Term) -> list[Fact]:
    """As `telescope`, with no use of F at 0."""
    i, body = opened(binder)
    after, first, last = (substitute(F, {i: value}) for value in (add(i, ONE), ONE, top))
    return [eq(body, sub(after, F)), eq(top, add(length(binder), ONE)), eq(binder, sub(last, first))]


def sum_split(_: Algebra, binder: Term, m: Term) -> list[Fact]:
    i, body = opened(binder)
    constant_in(i, m)
    rest = total(substitute(body, {i: add(i, m)}), i, ONE, sub(length(binder), m))
    return [eq(binder, add(total(body, i, ONE, m), rest))]


def sum_reverse(_: Algebra, binder: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(binder, closed(binder, substitute(body, {i: sub(add(length(binder), ONE), i)})))]


def binomial_theorem(_: Algebra, binder: Term, n: Term, first: Term, x: Term, a: Term, b: Term, c: Term) -> list[Fact]:
    """Σ (a + bk + ck(k − 1)) C(n, k) xᵏ, for k from `first` to n."""
    i, body = opened(binder)
    require(first in (ZERO, ONE) and is_integer(n), "it starts at neither 0 nor 1, or n is no integer")
    constant_in(i, n, x, a, b, c)
    k, base = i if first is ONE else sub(i, ONE), add(ONE, x)
    form = mul(add(a, mul(b, k), mul(c, k, sub(k, ONE))), operator("binomial", n, k), power(x, k))
    value = [mul(a, sub(power(base, n), first))]
    value += [mul(b, n, x, power(base, sub(n, ONE)))] * (b is not ZERO)
    value += [mul(c, n, sub(n, ONE), x, x, power(base, sub(n, TWO)))] * (c is not ZERO)
    return [eq(body, form), eq(add(length(binder), first), add(n, ONE)), eq(binder, add(*value))]


THEORY = Theory(
    laws={law.__name__: Law(("sum",), law) for law in (sum_antidifference, sum_split, sum_reverse, binomial_theorem)}
)
