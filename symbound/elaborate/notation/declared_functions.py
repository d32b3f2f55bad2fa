"""Calls of an unknown function that a hypothesis declares, and its gradient. They depend on their arguments alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import letters
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.kernel import terms as t
from symbound.kernel.terms import Shape, Term
from symbound.syntax.derivative_names import derivative_of, member_name
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import name_of, plain_name

_T = TypeVar("_T")


class Callee(NamedTuple):
    name: str
    shape: Shape
    places: tuple[Draft, ...] = ()  # the subscript of a member of a family f_t
    order: int = 0  # of the derivative


def callee(r: Resolver, node: Node) -> Callee | None:
    """The declared function that a name stands for, with any primes as its order."""
    context, name = r.context, name_of(node)
    if node.kind != "NAME" or name.text in r.bound or name.text in context.values or name.text in context.functions:
        return None
    family = member_name(name.base)
    places = letters.subscripts(r, name.subscript) if name.subscript and family in context.domains else None
    if places and len(places) == 1:
        return Callee(family, context.signatures[family], tuple(places))
    plain = name.text if name.text in context.signatures else name.text.rstrip("'")
    if plain in context.domains and plain not in context.functions:
        return Callee(plain, context.signatures[plain], order=len(name.text) - len(plain))
    return None


def called(r: Resolver, function: Callee, arguments: list[Draft]) -> Draft:
    construct = GRADIENT if function.order == 1 else CALL
    return Draft(construct, *arguments, *r.context.domains[function.name], *function.places, data=function)


def call(r: Resolver, node: Node, run: Run) -> Draft | None:
    if not r.context.domains:
        return None
    is_gradient = node.kind == "OPERATOR" and node.text == r"\nabla"
    head, group = (run.peek(), run.peek(1)) if is_gradient else (node, run.peek())
    if not (head and group and group.is_group("(") and not name_of(head).rest and (function := callee(r, head))):
        return None
    inside, order = group.children[0], function.order + (_order(node, group) if is_gradient else 0)
    is_list = inside.kind != "chain" and (inside.kind != "list" or all(mark.text == "," for mark in inside.marks))
    if not is_list or len(inside.members) != len(r.context.domains[function.name]) or group.script("SUB"):
        return None
    if (order or is_gradient) and (len(inside.members) > 1 or order not in (1, 2) or (is_gradient and function.order)):
        return None
    run.position += 2 if is_gradient else 1
    draft = called(r, function._replace(order=order), [r.side(member) for member in inside.members])
    draft.place = head.lexeme if function.order else None
    return r.raised(draft, group.scripts)


def _order(sign: Node, group: Node) -> int:
    """That of ∇ or ∇². In ∇_x f(x) and ∇_θ L(θ_t) the subscript only names the argument. Any other sign has none."""
    power, below, point = sign.script("SUP"), sign.script("SUB"), group.children[0]
    if below and not (plain_name(point) and plain_name(tree_of(below.inner)) in (plain_name(point), point.text)):
        return 0
    is_plain = len(sign.scripts) == bool(power) + bool(below)
    return {"": 1, "2": 2}.get(spell(power.inner) if power else "", 0) * is_plain


def _split(draft: Draft, args: Sequence[_T]) -> tuple[Sequence[_T], Sequence[_T], Sequence[_T]]:
    """The arguments, the stand-ins for the domain, and the subscripts."""
    count = (len(args) - len(draft.data.places)) // 2
    return args[:count], args[count : 2 * count], args[2 * count :]


def _shape(unifier: Unifier, draft: Draft, forms: list[Form]) -> Form:
    function, (arguments, domain, _) = draft.data, _split(draft, forms)
    for pair in zip(arguments, domain, strict=True):
        unifier.same(*pair)
    if not function.order or function.shape != t.SCALAR:
        return function.shape
    return arguments[0] if function.order == 1 else (arguments[0][0],) * 2


def _build(builder: Builder, draft: Draft, *args: Term) -> Term:
    function, (arguments, domain, places) = draft.data, _split(draft, args)
    # A function of a scalar may be meant for each entry of a vector.
    builder.is_guesswork |= [arg.shape for arg in arguments] != [arg.shape for arg in domain]
    if function.order and t.SCALAR not in (function.shape, arguments[0].shape):
        raise draft.unread("a derivative of a vector or a matrix by another is a Jacobian or its transpose")
    if draft.place and domain[0].shape != t.SCALAR:
        raise draft.unread(r"for a function of a vector this is the gradient or its transpose: write `\nabla`")
    return derivative_of(t.apply(function.name, (*places, *arguments), function.shape), function.order)


CALL, GRADIENT = Construct(_build, _shape), Construct(_build, _shape, is_linear=True)
