"""The bounds on a term that an author uses without a word. They are only suggestions, which the kernel has to prove."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term

_MAX_TERMS = 4
_AVERAGES = ("mean", "expect")


def standard_bounds(term: Term, is_upper: bool) -> Iterator[Term]:
    if product := _as_an_inner_product(term):  # Cauchy–Schwarz
        yield product if is_upper else t.neg(product)
    elif is_upper and term.op in ("abs", "norm"):
        yield from _by_the_triangle(term)
    elif is_upper:
        yield from _by_curvature(term)


def _size(term: Term) -> Term:
    return t.absolute(term) if term.shape == SCALAR else t.norm(term)


def _as_an_inner_product(term: Term) -> Term | None:
    """The product of the two norms."""
    if term.op == "mul" and len(term.args) == 2 and term.args[0].op == "transpose" and term.args[1].shape != SCALAR:
        return t.mul(t.norm(term.args[0].args[0]), t.norm(term.args[1]))
    return None


def _by_the_triangle(size: Term) -> Iterator[Term]:
    inside = size.args[0]
    if inside.op == "add" and len(inside.args) <= _MAX_TERMS:
        yield t.add(*(_size(arg.args[0] if arg.op == "neg" else arg) for arg in inside.args))
    elif t.kind(inside) in ("sum", "integral", *_AVERAGES):
        yield t.with_args(inside, _size(inside.args[0]), *inside.args[1:])
    elif product := _as_an_inner_product(inside):
        yield product
    elif inside.op == "div":
        yield t.div(_size(inside.args[0]), inside.args[1])
    elif inside.op == "mul" and 1 in inside.args[-1].shape:
        *factors, last = inside.args
        if all(one.shape == SCALAR or 1 not in one.shape for one in factors):
            yield t.mul(*(x if x.shape == SCALAR else t.operator("spectral_norm", x) for x in factors), _size(last))


def _by_curvature(term: Term) -> Iterator[Term]:
    """Jensen's inequality, and the tangents of the logarithm and the root."""
    inside = term.args[0] if term.args else term
    if term.op == "pow" and term.args[1] is t.TWO and t.kind(inside) in _AVERAGES:
        yield t.with_args(inside, t.power(inside.args[0], t.TWO), *inside.args[1:])
    elif t.kind(term) in _AVERAGES and inside.op in ("log", "sqrt"):
        yield t.with_args(inside, t.with_args(term, inside.args[0], *term.args[1:]))
    elif term.op == "log" and inside.op == "add" and inside.args[0] is t.ONE:
        yield t.add(*inside.args[1:])
    elif term.op == "sqrt" and inside.op == "add" and len(inside.args) <= _MAX_TERMS:
        yield t.add(*map(t.sqrt, inside.args))
    elif term.op == "apply" and len(term.args) == 1:
        yield from _by_convexity(term)


def _by_convexity(call: Term) -> Iterator[Term]:
    """f of an average is at most the average of f."""
    point = call.args[0]
    total = point.args[0] if point.op == "div" else point.args[-1] if point.op == "mul" else point
    if total.op == "sum" and total is not point:
        *weights, member = total.args[0].args if total.args[0].op == "mul" else total.args[:1]
        if all(weight.shape == SCALAR for weight in weights) and member.shape == point.shape:
            values = t.with_args(total, t.mul(*weights, t.with_args(call, member)), *total.args[1:])
            yield t.with_args(point, *(values if arg is total else arg for arg in point.args))
