"""Finite products of scalars. An empty product is 1."""

from collections.abc import Callable

from ..algebra import Algebra
from ..calculus import Law, congruence, constant_in
from ..domain import closed, length, opened
from ..rules import eq, ge, ne
from ..terms import (
    ONE,
    ZERO,
    Fact,
    Signature,
    Term,
    add,
    binding,
    div,
    exp,
    is_integer,
    log,
    mul,
    power,
    sub,
    substitute,
    total,
)
from ..theory import Theory, scalars


def product(body: Term, variable: Term, low: Term, high: Term) -> Term:
    return binding("product", body, variable, low, high)


def _conditions(term: Term) -> list[Fact]:
    return [] if is_integer(length(term), positive=True) else [ge(length(term))]


def _derivative(term: Term, rate: Callable[[Term], Term]) -> Term:
    i, body = opened(term)
    return mul(term, total(div(rate(body), body), i, ONE, length(term)))


def product_length(_: Algebra, binder: Term, count: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(length(binder), count), eq(binder, ONE if count is ZERO else product(body, i, ONE, count))]


def product_last(_: Algebra, binder: Term) -> list[Fact]:
    (i, body), count = opened(binder), length(binder)
    return [eq(binder, mul(product(body, i, ONE, sub(count, ONE)), substitute(body, {i: count})))]


def product_first(_: Algebra, binder: Term) -> list[Fact]:
    i, body = opened(binder)
    rest = product(substitute(body, {i: add(i, ONE)}), i, ONE, sub(length(binder), ONE))
    return [eq(binder, mul(substitute(body, {i: ONE}), rest))]


def product_pow(_: Algebra, binder: Term, base: Term, k: Term) -> list[Fact]:
    i, body = opened(binder)
    constant_in(i, k)
    return [eq(body, power(base, k)), eq(binder, power(closed(binder, base), k))]


def product_le(_: Algebra, binder: Term, larger: Term) -> list[Fact]:
    body = opened(binder)[1]
    return [ge(body), ge(larger, body), ge(closed(binder, larger), binder)]


def product_constant(_: Algebra, binder: Term) -> list[Fact]:
    i, body = opened(binder)
    constant_in(i, body)
    return [eq(binder, power(body, length(binder)))]


def product_mul(_: Algebra, binder: Term, a: Term, b: Term) -> list[Fact]:
    return [eq(opened(binder)[1], mul(a, b)), eq(binder, mul(closed(binder, a), closed(binder, b)))]


def product_eq_exp(_: Algebra, binder: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(binder, exp(total(log(body), i, ONE, length(binder))))]


def product_nonneg(_: Algebra, binder: Term) -> list[Fact]:
    return [ge(opened(binder)[1]), ge(binder)]


def product_ne(_: Algebra, binder: Term) -> list[Fact]:
    return [ne(opened(binder)[1]), ne(binder)]


_LAWS = (
    product_length,
    product_last,
    product_first,
    product_pow,
    product_le,
    product_constant,
    product_mul,
    product_eq_exp,
    product_nonneg,
    product_ne,
)
THEORY = Theory(
    {"product": Signature(scalars(4), _conditions, _derivative, binds=True, counts=True)},
    laws={"product_congruence": Law(("product",), congruence)}
    | {law.__name__: Law(("product",), law) for law in _LAWS},
)
