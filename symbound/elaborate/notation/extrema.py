"""max, min, sup and inf over a range of integers, a set, an interval, or all values of a variable."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import letters, sets
from symbound.elaborate.notation.entries import last_place
from symbound.elaborate.notation.limits import real_variable
from symbound.elaborate.notation.product_scope import operand
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import indexed_by
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Term
from symbound.syntax.lexemes import Lexeme, spell
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import plain_name

_FINITE = {r"\max": "maximum", r"\min": "minimum", r"\sup": "maximum", r"\inf": "minimum"}
_GENERAL = {"maximum": "supremum", "minimum": "infimum"}
_ORDERS = ("<", r"\leq")
Domain = tuple[str, list[Draft], t.Size | None]  # the variable, the parameters, and the size of its space


def extremum(r: Resolver, node: Node, run: Run) -> Draft | None:
    below = node.script("SUB")
    if node.kind != "OPERATOR" or node.text not in _FINITE or below is None or len(node.scripts) > 2:
        return None
    try:
        subscript = tree_of(below.inner)
    except Unread:
        return None
    kind, name = _FINITE[node.text], plain_name(subscript.children[0] if subscript.kind == "chain" else subscript)
    marks = [mark.text for mark in subscript.marks]
    if name and name not in r.context.defined and node.text in (r"\max", r"\min"):
        if above := node.script("SUP"):
            return _over_range(r, node, run, name, subscript.children[1], above) if marks == ["="] else None
        if name in ("i", "j", "k") and not marks:
            return _over_range(r, node, run, name, None, None)
        is_summed = (
            f"|{plain_name(subscript.children[1])}|" in r.usage.sizes if marks == [r"\in"] else name in r.usage.indices
        )
        if is_summed and marks in ([], [r"\in"]):  # the set is finite, as that of the sum beside it is
            return sets.over_sets(r, node, run, partial(t.binding, kind))
    if len(node.scripts) > 1 or not (domain := _domain(r, subscript)):
        return None
    name, parameters, size = domain
    if name in r.context.defined or name in r.usage.sizes or r.is_index(name) or _is_subscript(r, name):
        return None
    if len(parameters) == 3 and node.text in (r"\max", r"\min"):  # over any other domain, no proof tells it from sup
        parameters[2] = known(t.number(parameters[2].data.data + 4))
    variable = real_variable(r, name)
    with r.binding({name: variable}):
        body = operand(r, run, [name])
    if not marks and (r.context.term(name) in r.context.unsigned or name in r.context.dependence.ties):
        parameters = [known(t.symbol(sets.implied_set(r, name)))]  # what is given of the letter may be its domain
        r.doubts[f"the domain of {name}"] = ""
    return Draft(GENERAL, body, variable, *parameters, data=(_GENERAL[kind], size), place=node.lexeme)


def _is_subscript(r: Resolver, name: str) -> bool:
    term = r.context.term(name)
    return any(letter == name for _, letter in r.usage.subscripted) or (term is not None and term.op != "symbol")


def _over_range(r: Resolver, node: Node, run: Run, name: str, low: Node | None, above: Lexeme | None) -> Draft | None:
    if above and r"\infty" in spell(above.inner):
        return None
    sizes = sorted(r.usage.sizes | {last for _, last in r.context.extents if not last.isdigit()})
    last = spell(above.inner) if above else sizes[0] if len(sizes) == 1 else ""
    limits = (
        r.expression(low) if low else known(t.ONE),
        r.script(above) if above else known(t.dimension(last or f"n_{{{name}}}")),
    )
    r.doubts.update({} if above else {f"the range of {name}": ""})
    index, outer = known(t.index(name)), r.limits
    r.limits = outer | {name: (written(low) if low else "1", last)}
    with r.binding({name: index}):
        body = operand(r, run, [name])
    r.limits = outer
    return Draft(FINITE, body, index, *limits, data=_FINITE[node.text], place=node.lexeme)


def _end(r: Resolver, node: Node) -> Draft:
    text = written(node).replace(" ", "").removeprefix("+")
    return known(t.INFINITY if text == r"\infty" else t.neg(t.INFINITY)) if r"\infty" in text else r.expression(node)


def _interval(name: str, low: Draft, high: Draft, has_low: bool, has_high: bool) -> Domain:
    flags = (has_low and low.data is not t.neg(t.INFINITY)) + 2 * (has_high and high.data is not t.INFINITY)
    return name, [low, high, known(t.number(flags))], 1


def _domain(r: Resolver, node: Node) -> Domain | None:
    if node.kind != "chain":
        return (name, [], None) if (name := plain_name(node)) else None
    marks, sides = [mark.text for mark in node.marks], node.children
    if len(marks) == 2 and set(marks) <= set(_ORDERS) and (name := plain_name(sides[1])):
        return _interval(name, _end(r, sides[0]), _end(r, sides[2]), marks[0] != "<", marks[1] != "<")
    if len(marks) != 1 or not (name := plain_name(sides[0])):
        return None
    if marks[0] in (">", r"\geq") and sides[1].kind == "NUMBER" and (r.context.term(name) or t.ONE).shape == SCALAR:
        return _interval(name, r.expression(sides[1]), known(t.INFINITY), marks[0] != ">", False)
    space = sides[1]
    if marks[0] != r"\in":
        return None
    if space.is_group("[", "(") and [mark.text for mark in space.children[0].marks] == [","] and not space.scripts:
        low, high = (_end(r, end) for end in space.children[0].members)
        return _interval(name, low, high, space.text == "[", space.marks[0].text == "]")
    if space.text == r"\mathbb{R}" and [script.kind for script in space.scripts] in ([], ["SUP"]):
        with suppress(Unread):
            return name, [], letters.size(r, tree_of(space.scripts[0].inner)) if space.scripts else 1
    return (name, [known(t.symbol(label))], None) if (label := sets.named_set(r, space)) else None


def _shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in (forms[0], *forms[2:]):
        sizes.same(form, SCALAR)
    if draft.op is GENERAL and draft.data[1]:
        sizes.same(forms[1], (draft.data[1], 1))
    return SCALAR


def _built(draft: Draft, kind: str, body: Term, *rest: Term) -> Term:
    result = t.binding(kind, body, *rest)
    if result.shape == MISFIT != body.shape:
        raise draft.unread("an extremum is read of a scalar, over an interval or between integers")
    return result


def _general(builder: Builder, draft: Draft, body: Term, variable: Term, *domain: Term) -> Term:
    if draft.data[1] and variable.shape != (draft.data[1], 1):
        raise draft.unread(f"{variable.data} is declared with another shape: rename the bound variable")
    return _built(draft, draft.data[0], body, variable, *domain)


def _finite(_: Builder, draft: Draft, body: Term, i: Term, low: Term, high: Term) -> Term:
    return _built(draft, draft.data, indexed_by(body, i), i, low, last_place(body, i, high))


FINITE = Construct(_finite, _shape)
GENERAL = Construct(_general, _shape)  # (body, variable, *domain); `data` is the operator and the size of the space
