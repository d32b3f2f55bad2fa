"""Entropies, divergences and means under a mass function or a density that a hypothesis says adds up to 1."""

from __future__ import annotations

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.factors import BRACKETS, Run
from symbound.elaborate.notation import calls
from symbound.elaborate.notation.binders import bound_symbol
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.elaborate.notation.logarithms import in_given_base
from symbound.elaborate.notation.means import scalar_shape
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.syntax.alphabet import is_capital
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import call_name, has_lone_argument, has_several_arguments, plain_name

_ENTROPIES = ("H", r"\mathrm{H}", r"\mathbb{H}", r"\mathcal{H}")
_MEANS = (r"\mathbb{E}", r"\mathrm{E}")


def _mass(r: Resolver, node: Node) -> str | None:
    """The p of `p` or `p(x)`."""
    head, *rest = node.factors
    is_plain = not rest or (len(rest) == 1 and rest[0].is_group("(") and has_lone_argument(rest[0]))
    name = plain_name(head) if is_plain else None
    return name if name in r.context.masses else None


def _variable(total: Node) -> Node:
    factors = total.children[0].factors if total.kind == "integral" else total.factors
    return factors[-1].children[0]


def under_masses(r: Resolver, node: Node, run: Run) -> Draft | None:
    group = run.peek()
    if not r.context.masses or node.kind != "NAME" or group is None or not group.is_group(*BRACKETS):
        return None
    if plain_name(node) in r.context.masses and has_lone_argument(group) and not is_capital(written(group.children[0])):
        return (value := calls.call(r, node, run)) and Draft(_SCALAR, value)
    if node.text in _MEANS:
        return _mean(r, node, run)
    name, inside = plain_name(node) or "", group.children[0]
    if name not in (*DIVERGENCES, *_ENTROPIES) or r.context.knows(name) or r.context.knows(call_name(node, group)):
        return None
    masses = [_mass(r, member) for member in inside.members]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    if None in masses or marks not in ([[], [","]] if name in _ENTROPIES else [[r"\|"], [","]]):
        return None
    latex = rf"{name}\left({(' ' + ''.join(marks) + ' ').join(filter(None, masses))}\right)"
    totals = [r.expression(r.context.masses[mass]) for mass in masses if mass]
    draft = Draft(_ENTROPY if name in _ENTROPIES else _DIVERGENCE, *totals, data=latex, place=node.lexeme)
    return r.raised(in_given_base(r, draft), run.take().scripts)


def _mean(r: Resolver, node: Node, run: Run) -> Draft | None:
    subscript, group = node.script("SUB"), run.peek()
    if subscript is None or group is None or len(node.scripts) > 1 or not group.is_group("["):
        return None
    if has_several_arguments(group) or any(lexeme.kind in ("PROSE", "LOGIC") for lexeme in subscript.inner):
        return None
    law, point = tree_of(subscript.inner), None
    if law.kind == "chain" and [mark.text for mark in law.marks] == [r"\sim"]:
        point, law = law.children
    if not (mass := _mass(r, law)):
        return None
    total = r.context.masses[mass]
    point = point or (law.factors[1].children[0] if law.factors[1:] else _variable(total))
    if plain_name(point) != plain_name(_variable(total)):  # p(x) and p(y) are two functions
        return None
    name, variable = bound_symbol(r, point)
    with r.binding({name: variable}):
        body = r.expression(run.take().children[0])
    return r.raised(Draft(_MEAN, body, variable, r.expression(total), place=node.lexeme), group.scripts)


def _bodies(draft: Draft, first: Term, *others: Term) -> list[Term]:
    if first.op not in t.BINDERS or any(
        t.with_args(other, *first.args[:1], *other.args[1:]) is not first for other in others
    ):
        raise draft.unread("this is read for laws that add up to 1 over one variable and one set")
    return [total.args[0] for total in (first, *others)]


def _with_body(total: Term, body: Term) -> Term:
    return t.with_args(total, body, *total.args[1:])


def _divergence(_: Builder, draft: Draft, *totals: Term) -> Term:
    p, q = _bodies(draft, *totals)
    return t.named(draft.data, _with_body(totals[0], t.mul(p, t.log(t.div(p, q)))))


def _entropy(_: Builder, draft: Draft, *totals: Term) -> Term:
    bodies = _bodies(draft, *totals)
    return t.named(draft.data, t.neg(_with_body(totals[0], t.mul(bodies[0], t.log(bodies[-1])))))


def _weighted(_: Builder, draft: Draft, body: Term, variable: Term, total: Term) -> Term:
    [p] = _bodies(draft, total)
    if p.op != "apply" or p.args[0].shape != variable.shape:
        raise draft.unread("the variable of this mean does not fit its law")
    return _with_body(total, t.mul(p, t.substitute(body, {variable: p.args[0]})))


_DIVERGENCE, _ENTROPY = (Construct(build, lambda *_: SCALAR) for build in (_divergence, _entropy))
_MEAN = Construct(_weighted)
_SCALAR = Construct(lambda _, __, value: value, scalar_shape)  # a capital P(h) is no matrix
