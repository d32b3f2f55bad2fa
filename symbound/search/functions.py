"""One step towards a canonical form for logarithms, powers, roots and unknown functions.

Each function returns an equation whose left side is the atom (or that power of it), or None where it is canonical.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, Rational, constant, minus, scaled
from symbound.kernel.terms import SCALAR, Shape, Term

from .factoring import factor, multiplied, tidy
from .forms import magnitude, ratio, single
from .workspace import Node, Part, Workspace, itself

Context = Callable[[Term], Term]


def simplified(ws: Workspace, poly: Poly, shape: Shape) -> Node | None:
    """poly = its reduced form, unless it is reduced. What is known of its sign goes along."""
    result, parts = ws.reduce(poly, shape)
    if shape == SCALAR:
        result = tidy(ws, result)
    if result == poly:
        return None
    if known := ws.sign_of(poly, shape):
        ws.remember(ws.transport(known, result, parts))
    return ws.equation(poly, result, shape, parts)


def congruent(ws: Workspace, context: Context, poly: Poly, shape: Shape) -> Node | None:
    """context(poly) = context(its reduced form)."""
    if not (same := simplified(ws, poly, shape)):
        return None
    left = context(ws.term(poly, shape))
    return ws.equation(left, context(same.right), left.shape, [lambda holes: context(holes(same))])


def regrouped(ws: Workspace, context: Context, poly: Poly, shape: Shape, grouped: Term, law: Node) -> Node:
    """context(poly) = the right side of `law`, whose left side is context(grouped)."""
    parts: list[Part] = [itself(law)]
    if ws.normal(grouped) != poly:
        same = ws.equation(poly, grouped, shape, [])
        parts.append(lambda holes: context(holes(same)))
    return ws.equation(context(ws.term(poly, shape)), law.right, law.shape, parts)


def arguments(ws: Workspace, atom: int) -> Node | None:
    whole = ws.atom_term(atom)
    for k in range(len(whole.args)):

        def context(value: Term, k: int = k) -> Term:
            return t.with_args(whole, *whole.args[:k], value, *whole.args[k + 1 :])

        if node := congruent(ws, context, *ws.argument(atom, k)):
            return node
    return None


def exponential(ws: Workspace, atom: int, exponent: Rational) -> Node | None:
    return congruent(ws, t.exp, single(ws.atoms[atom].data, (), exponent), SCALAR)


def _smallest_divisor(value: Rational) -> Rational:
    """A prime of the numerator, or the reciprocal of one of the denominator."""
    number = abs(value.numerator) if abs(value.numerator) > 1 else value.denominator
    prime = next((k for k in range(2, min(number, 200)) if number % k == 0), number)
    return prime if abs(value.numerator) > 1 else Fraction(1, prime)


def _splits(ws: Workspace, poly: Poly, accept: Callable[[Poly], object]) -> Iterator[tuple[Poly, Rational, Poly]]:
    """Ways to write `poly` as piece^exponent · rest, with an acceptable piece."""
    value, factors = factor(ws, poly)
    if abs(value) not in (0, 1):
        divisor = _smallest_divisor(value)
        yield single(value=max(divisor, ratio(1, divisor))), 1 if divisor > 1 else -1, scaled(poly, ratio(1, divisor))
    for k, (base, exponent) in enumerate(factors):
        others = factors[:k] + factors[k + 1 :]
        if accept(base):
            yield base, exponent, multiplied(ws, value, others)
        elif exponent.denominator == 1 and accept(scaled(base, -1)):
            yield scaled(base, -1), exponent, multiplied(ws, -value if exponent % 2 else value, others)
        elif exponent % 2 == 0:
            yield ws.expanded(ws.product(base, base)), exponent // 2, multiplied(ws, value, others)


def _share_sign(ws: Workspace, whole: Node | None, piece: Poly, exponent: Rational, rest: Poly) -> None:
    """Note that the rest has the sign of the whole, for the domain of what is split off."""
    if whole and ws.positive(piece) and (inverse := ws.apply("pow_pos", ws.term(piece), t.number(-exponent))):
        ws.remember(ws.transport(ws.times(inverse, whole), rest))


def logarithm(ws: Workspace, atom: int) -> Node | None:
    poly, _ = ws.argument(atom)
    if node := congruent(ws, t.log, poly, SCALAR):
        return node
    if len(poly) == 1 and min(poly.values()) == 1:
        [(scalars, _)] = poly
        if all(ws.atoms[inner].op == "exp" for inner, _ in scalars):
            return ws.derive("log_exp", [ws.term({(ws.atoms[inner].data, ()): k for inner, k in scalars})])
        if len(scalars) == 1 and scalars[0][1].denominator > 1:
            return ws.derive("log_pow", [ws.atom_term(scalars[0][0]), t.number(scalars[0][1])])
    for piece, exponent, rest in _splits(ws, poly, ws.positive):
        if rest == UNIT and exponent == 1:
            continue
        base = ws.term(piece)
        raised = t.power(base, t.number(exponent))
        if rest == UNIT:
            return regrouped(ws, t.log, poly, SCALAR, raised, ws.derive("log_pow", [base, t.number(exponent)]))
        _share_sign(ws, ws.positive(poly), piece, exponent, rest)
        law = ws.derive("log_mul", [raised, ws.term(rest)])
        return regrouped(ws, t.log, poly, SCALAR, t.mul(raised, ws.term(rest)), law)
    return None


def _split_power(ws: Workspace, poly: Poly, exponent: Term, piece: Poly, times_in: Rational) -> Node | None:
    """Take one copy of the piece out of poly^exponent."""

    def context(base: Term) -> Term:
        return t.power(base, exponent)

    if times_in.denominator > 1:
        piece, times_in = ws.power(piece, magnitude(times_in), SCALAR), 1 if times_in > 0 else -1
    step = ws.inverse(piece, SCALAR) if times_in > 0 else piece
    rest = tidy(ws, ws.expanded(ws.product(poly, step)))
    if rest == UNIT and times_in > 0:
        return None
    _share_sign(ws, ws.sign_of(poly), piece, 1 if times_in > 0 else -1, rest)
    if not t.is_integer(exponent) and not ws.nonneg(rest):
        return None
    if times_in > 0:
        law = ws.derive("mul_pow", [ws.term(piece), ws.term(rest), exponent])
        return regrouped(ws, context, poly, SCALAR, t.mul(ws.term(piece), ws.term(rest)), law)
    law = ws.derive("mul_pow", [ws.term(piece), ws.term(poly), exponent])
    joined = regrouped(ws, context, rest, SCALAR, t.mul(ws.term(piece), ws.term(poly)), law)
    below = context(ws.term(piece))
    result = t.div(context(ws.term(rest)), below)
    return ws.equation(context(ws.term(poly)), result, SCALAR, [lambda holes: t.div(holes(joined), below)])


def power_of_sum(ws: Workspace, atom: int, exponent: Rational) -> Node | None:
    """A denominator or a root."""
    poly, written = ws.wholes[atom], ws.term(single(((atom, exponent),)))
    if constant(poly) is not None:
        return None
    if exponent.denominator == 1 and not ws.is_plain_denominator(atom):
        return ws.equation(written, t.power(ws.term(poly), t.number(exponent)), SCALAR, [])
    if node := congruent(ws, lambda base: t.power(base, t.number(exponent)), poly, SCALAR):
        return node
    if exponent.denominator == 1:
        tidied = tidy(ws, ws.normal(written))
        return None if tidied == ws.normal(written) else ws.equation(written, tidied, SCALAR, [])
    for piece, count, _ in _splits(ws, poly, ws.nonneg):
        if node := _split_power(ws, poly, t.number(exponent), piece, count):
            return node
    return None


def power(ws: Workspace, atom: int) -> Node | None:
    """A power whose exponent is not a number."""
    (poly, shape), (exponent, _) = ws.argument(atom), ws.argument(atom, 1)
    base, k = ws.atom_term(atom).args
    if shape == SCALAR and ws.positive(poly):
        return ws.derive("pow_eq_exp", [base, k])
    if node := arguments(ws, atom):
        return node
    if not poly:
        return ws.apply("zero_pow", k) if shape == SCALAR else None
    if not t.is_integer(k):
        return None
    (scalars, _), value = max(exponent.items())
    first = single(scalars, (), 1 if value > 0 else -1)
    if exponent != first and (t.is_integer(k, positive=True) or ws.invertible(base)):
        return ws.derive("pow_add", [base, ws.term(first), ws.term(minus(exponent, first))])
    if value == -1 and len(exponent) == 1:
        return ws.derive("pow_mul", [base, t.number(-1), ws.term(single(scalars))])
    if shape != SCALAR:
        return None
    if constant(poly) != -1 and factor(ws, poly).value < 0:
        return ws.derive("mul_pow", [t.number(-1), ws.term(scaled(poly, -1)), k])
    for piece, count, _ in _splits(ws, poly, lambda _: True):
        if node := _split_power(ws, poly, k, piece, count):
            return node
    return None


def sign_squared(ws: Workspace, atom: int) -> Node | None:
    """((−1)^k)² = 1."""
    base, k = ws.atom_term(atom).args
    return ws.derive("mul_pow", [base, base, k]) if constant(ws.normal(base)) == -1 else None
