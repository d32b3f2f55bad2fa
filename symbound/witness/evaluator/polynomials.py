"""Polynomials in place of unknown functions. Their coefficients are letters, to which a point gives values."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term, inner
from symbound.syntax.derivative_names import differentiated, member_name
from symbound.syntax.operators import FUNCTION, HOLE, operator_named

HIDDEN = "#"  # starts the name of a letter that no user wrote


class Degree(IntEnum):
    LINEAR = 1  # c + bᵀu
    QUADRATIC = 2  # + a‖u‖²
    CUBIC = 3  # + (kᵀu)³


def free_functions(hypotheses: Sequence[Fact]) -> dict[str, Term]:
    """A call of each function of which something is said for all points. Any other may have a meaning that we miss."""
    found: dict[str, Term] = {}
    for fact in hypotheses:
        for call in t.subterms(*fact[1:]) if any(v.op == "generic" for v in fact.free) else ():
            name, order = differentiated(call.data) if call.op == "apply" else ("", 0)
            is_plain = HOLE not in name or name == member_name(name.partition("_")[0])
            if (
                name
                and is_plain
                and call.args
                and any(v.op == "generic" and v in fact.free for v in call.args[-1].free)
            ):
                is_own = fact.left is fact.right is call  # declared, though its name has a prime
                if is_own or (not order and operator_named(name) is FUNCTION):
                    found.setdefault(call.data, call)
    return found


def owner(call: Term, functions: dict[str, Term]) -> tuple[str, int] | None:
    """The free function that a call is a value or a derivative of, and the order."""
    name, order = (call.data, 0) if call.data in functions else differentiated(call.data)
    model = functions.get(name)
    fits = model is not None and [arg.shape for arg in model.args] == [arg.shape for arg in call.args]
    return (name, order) if fits else None


def coefficient(model: Term, letter: str, shape: t.Shape, places: tuple[Term, ...]) -> Term:
    name = f"{HIDDEN}{letter} {model.data}"
    return t.item(name, places, shape) if places else t.symbol(name, shape)


def split(call: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The subscript of a member f_t, and the arguments."""
    is_member = HOLE in differentiated(call.data)[0]
    return call.args[:is_member], call.args[is_member:]


def polynomial(model: Term, call: Term, order: int, degree: Degree) -> Term | None:
    """The value of a function like `model` at the arguments of a call, or that of its derivative."""
    places, points = split(call)
    terms = [coefficient(model, "c", model.shape, places)] * (not order)
    if order > 2 or (order and len(points) > 1) or not all(map(t.is_integer, places)):
        return None
    for n, u in enumerate(points):
        a, k = coefficient(model, f"a{n}", model.shape, places), coefficient(model, f"k{n}", u.shape, places)
        if model.shape != SCALAR:  # of a column or a scalar, and affine
            if u.shape[1] != 1 or (model.shape[1] != 1 and u.shape != SCALAR):
                return None
            b = coefficient(model, f"b{n}", model.shape if u.shape == SCALAR else (model.shape[0], u.shape[0]), places)
            terms += [(t.mul(b, u), b, t.zero(b.shape))[order]]
            continue
        b, along, eye = coefficient(model, f"b{n}", u.shape, places), inner(k, u), t.identity(u.shape[0])
        derivatives = [
            (inner(b, u), b, t.zero(eye.shape)),
            (t.mul(a, inner(u, u)), t.mul(t.TWO, a, u), t.mul(t.TWO, a, eye)),
            (
                t.power(along, t.number(3)),
                t.mul(t.number(3), t.power(along, t.TWO), k),
                t.mul(t.number(6), along, k, t.transpose(k)),
            ),
        ]
        terms += [one[order] for one in derivatives[:degree]]
    if len(points) == 2 and model.shape == SCALAR and points[0].shape == points[1].shape and degree > Degree.LINEAR:
        terms.append(t.mul(coefficient(model, "m", SCALAR, places), inner(*points)))
    return found if (found := t.add(*terms)).shape == call.shape else None


def with_polynomials(fact: Fact, functions: dict[str, Term], degrees: dict[str, Degree]) -> Fact | None:
    """None if some call of one of the functions gets no polynomial."""
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            node = t.with_args(term, *map(visit, term.args)) if term.args else term
            if node.op == "apply" and (found := owner(node, functions)):
                node = polynomial(functions[found[0]], node, found[1], degrees[found[0]]) or node
            done[term] = node
        return done[term]

    result = Fact(fact.relation, visit(fact.left), visit(fact.right))
    left_over = (part.data for part in t.subterms(*result[1:]) if part.op == "apply")
    return None if any(name in functions or differentiated(name)[0] in functions for name in left_over) else result
