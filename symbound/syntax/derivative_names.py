"""The names of the derivatives of an unknown function. To the kernel, f, f′ and ∇f are three functions."""

import re

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.syntax.operators import HOLE, Template

_ARGUMENT = rf"\left({HOLE}\right)"


def member_name(base: str) -> Template:
    """The name of the functions f_t, whose first argument is the subscript."""
    return Template(f"{base}_{{{HOLE}}}{_ARGUMENT}")


def derivative_of(call: Term, order: int = 1) -> Term:
    """The derivative of a call by its last argument: with primes for a scalar, and ∇ or ∇² otherwise."""
    point, name = call.args[-1], call.data
    if not order:
        return call
    if point.shape == t.SCALAR and HOLE not in name:
        return t.apply(name + "'" * order, call.args, call.shape)
    sign = r"\nabla " if order == 1 else r"\nabla^{2} "
    shape = call.shape if point.shape == t.SCALAR else point.shape if order == 1 else (point.shape[0],) * 2
    return t.apply(Template(sign + (name if HOLE in name else name + _ARGUMENT)), call.args, shape)


def differentiated(name: str) -> tuple[str, int]:
    """The function of which a name is a derivative, and the order. That is 0 for any other name."""
    if not isinstance(name, Template):
        return name.rstrip("'"), len(name) - len(name.rstrip("'"))
    if not (match := re.fullmatch(r"\\nabla(\^\{2\})? (.*)", name)):
        return name, 0
    plain = match[2].removesuffix(_ARGUMENT)
    return Template(match[2]) if HOLE in plain else plain, 2 if match[1] else 1
