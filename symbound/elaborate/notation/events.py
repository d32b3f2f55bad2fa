"""Events, their indicators and their probabilities. An event that is only a letter A is read as A ≥ 1."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, known, letters_in, product
from symbound.elaborate.factors import BRACKETS, Run
from symbound.elaborate.notation import means
from symbound.elaborate.notation.binders import Binder
from symbound.elaborate.notation.sums import SUM
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Term
from symbound.operators.events import indicator
from symbound.syntax.alphabet import is_capital
from symbound.syntax.lexemes import Lexeme, spell, split, unread
from symbound.syntax.operators import HOLE
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.usage import COMPLEMENTS, plain_name, usage_in
from symbound.syntax.vocabulary import FACTS

_PROBABILITIES = (r"\Pr", r"\mathrm{Pr}", r"\mathbb{P}", r"\mathrm{P}", r"\mathsf{P}", r"\mathrm{Prob}", "P")
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathsf{1}", r"\mathrm{1}", "1")
_LETTERS = ("I", r"\mathrm{I}", r"\mathbf{I}", r"\mathcal{I}", r"\mathsf{I}", r"\chi")  # only before a relation
_BRACKETED_INDICATORS = (*_INDICATORS, *_LETTERS)
_ONLY_INDICATORS = (r"\mathbb{1}", r"\mathbb{I}")  # before braces
_FIELDS = (r"\mathcal{F}", r"\mathcal{G}")  # σ-algebras, and no events
_ONE = known(t.ONE)


class NoEvent(Exception):
    """It is read in another way."""


class Event(NamedTuple):
    indicator: Draft
    latex: str  # with a hole for each of the shown
    shown: tuple[Draft, ...]
    is_compound: bool = False


def _minus(left: Draft, right: Draft) -> Draft:
    return Draft("add", left, Draft("neg", right))


def _compared(left: Draft, sign: str, right: Draft) -> Draft:
    return Draft(_INDICATOR, left, right, data=FACTS[sign])


def _at_least(left: Draft, right: Draft) -> Draft:
    return _compared(left, r"\geq", right)


def _joined(events: Sequence[Event], sign: str) -> Event:
    first, *rest = (event.indicator for event in events)
    for other in rest:
        both = product(first, other)
        first = _minus(Draft("add", first, other), both) if sign == r"\cup" else both
        first = _minus(events[0].indicator, both) if sign == r"\setminus" else first
    texts = [rf"\left({event.latex}\right)" if event.is_compound and sign != "," else event.latex for event in events]
    return Event(first, f" {sign} ".join(texts), sum((event.shown for event in events), ()), bool(rest))


def event(r: Resolver, node: Node) -> Event:
    if node.kind == "list":
        if any(mark.text != "," and mark.kind != "AND" for mark in node.marks):
            raise NoEvent
        return _joined([event(r, member) for member in node.children], ",")
    if node.kind == "chain":
        return _relation(r, node)
    if node.kind == "run":
        return _of_sets(r, node.factors)
    if (mark := node.script("SUP") or node.script("LABEL")) and spell(mark.inner) in COMPLEMENTS:
        inner = event(r, node.without(mark))
        text = rf"\left({inner.latex}\right)" if inner.is_compound else inner.latex
        return Event(_minus(_ONE, inner.indicator), f"{{{text}}}^{{c}}", inner.shown)
    if node.is_group("(", r"\{", "[", "{") and not node.scripts:
        inner = event(r, node.children[0])
        return inner._replace(latex=rf"\left\{{{inner.latex}\right\}}") if node.children[0].kind == "chain" else inner
    return _letter(r, node)


def _letter(r: Resolver, node: Node) -> Event:
    if written(node) in (r"\emptyset", r"\Omega") and not r.is_taken(written(node)):
        return Event(known(t.ZERO if written(node) == r"\emptyset" else t.ONE), written(node), ())
    name, term = plain_name(node), r.context.term(plain_name(node) or "")
    if name is None or not is_capital(name) or name in r.context.drawn or name in r.context.defined:
        raise NoEvent
    is_a_number = name in r.context.reals or (node.text in r.usage.compared and name not in r.context.events)
    if (term and (term.op != "symbol" or term.shape != SCALAR)) or is_a_number:
        raise NoEvent
    for accent in (r"\bar", r"\overline"):
        inner = node.text[len(accent) + 1 : -1]
        if node.text.startswith(accent + "{") and name.replace(node.text, inner, 1) in r.usage.mentioned:
            plain = _letter(r, node._replace(lexeme=node.lexeme._replace(text=inner)))
            return Event(_minus(_ONE, plain.indicator), rf"\overline{{{HOLE}}}", plain.shown)
    letter = r.expression(node)
    return Event(_at_least(letter, _ONE), HOLE, (letter,))


def _relation(r: Resolver, chain: Node) -> Event:
    signs, last = [mark.text for mark in chain.marks], chain.children[-1]
    if signs == [r"\notin"] and last.is_group("(", "["):
        inside = _relation(r, chain._replace(marks=(chain.marks[0]._replace(text=r"\in"),)))
        return Event(_minus(_ONE, inside.indicator), rf"\left\{{{inside.latex}\right\}}^{{c}}", inside.shown)
    if signs == [r"\in"] and last.is_group("(", "[") and len(last.children[0].members) == 2 and not last.scripts:
        low, high = map(r.expression, last.children[0].members)
        sides = [low, r.expression(chain.children[0]), high]
        signs = ["<" if last.text == "(" else r"\leq", "<" if last.marks[0].text == ")" else r"\leq"]
    elif all(sign in (r"\geq", r"\leq", ">", "<", "=", r"\neq") for sign in signs):
        sides = [r.expression(side) for side in chain.children]
    else:
        raise NoEvent
    links = [_compared(sides[k], sign, sides[k + 1]) for k, sign in enumerate(signs)]
    return Event(product(*links), HOLE + "".join(f" {sign} {HOLE}" for sign in signs), tuple(sides))


def _of_sets(r: Resolver, factors: Sequence[Node]) -> Event:
    if factors[0].text in (r"\bigcup", r"\bigcap") and len(factors) == 2:
        return _of_family(r, *factors)
    if factors[3:] and factors[-2].text in (r"\bigcup", r"\bigcap"):  # the last one is a family
        factors = (*factors[:-2], Node("run", factors[-2].lexeme, tuple(factors[-2:])))
    signs = {node.text for node in factors[1::2]}
    is_difference = signs == {r"\setminus"} and len(factors) == 3
    if len(factors) % 2 == 0 or not (signs in ({r"\cup"}, {r"\cap"}) or is_difference):
        raise NoEvent
    return _joined([event(r, node) for node in factors[::2]], signs.pop())


def _of_family(r: Resolver, sign: Node, member: Node) -> Event:
    """A union holds where at least one of its events does."""
    below, above = sign.script("SUB"), sign.script("SUP")
    start = tree_of(below.inner) if below and above else None
    name = plain_name(start.children[0]) if start and [mark.text for mark in start.marks] == ["="] else None
    if not (start and above and name) or r"\infty" in spell(above.inner):
        return _over_a_set(r, sign, member)
    index, low, high = known(t.index(name)), r.expression(start.children[1]), r.script(above)
    with r.binding({name: index}):
        inner = event(r, member)
    is_union = sign.text == r"\bigcup"
    count = Draft(SUM, inner.indicator if is_union else _minus(_ONE, inner.indicator), index, low, high)
    return Event(_compared(count, r"\geq" if is_union else "<", _ONE), "", ())


def _over_a_set(r: Resolver, sign: Node, member: Node) -> Event:
    """Its indicator is a sum's sign if the formula sums over that set too, and otherwise a supremum or an infimum."""
    below, is_union = sign.script("SUB"), sign.text == r"\bigcup"
    if below is None or not _shows_event(member):
        raise NoEvent
    space = split(below.inner, "RELATION", r"\in")[1:]
    is_summed = len(space) == 1 and f"|{spell(space[0])}|" in r.usage.summed_sets
    own = sign.lexeme.like
    operator = own("OPERATOR", r"\sum" if is_summed else r"\sup" if is_union else r"\inf")
    body = [own("NAME", r"\mathbb{1}"), *lexemes_of(member)]
    if is_summed and not is_union:
        body = [own("OPEN", "("), own("NUMBER", "1"), own("SIGN", "-"), *body, own("CLOSE", ")")]
    value = r.expression(tree_of((operator, *sign.scripts, *body)))
    return Event(_compared(value, "<" if is_summed and not is_union else r"\geq", _ONE), "", ())


def _named(meaning: Draft, latex: str, *events: Event) -> Draft:
    shown = [draft for one in events for draft in one.shown]
    return Draft(_SHOWN, meaning, *shown, data=latex) if shown and all(one.latex for one in events) else meaning


def probability_or_indicator(r: Resolver, node: Node, run: Run) -> Draft | None:
    if (
        node.text not in (*_PROBABILITIES, *_BRACKETED_INDICATORS)
        or r.is_taken(node.text)
        or r.is_taken(plain_name(node) or "")
    ):
        return None
    subscript, group = node.script("SUB"), run.peek()
    is_braced = node.text == "1" and group is not None and group.is_group(r"\{")
    if is_braced and group and is_capital(plain_name(group.children[0]) or "a") and not _names_events(r, group):
        raise unread(node.lexeme, r"it is an indicator or a factor: write `\mathbb{1}_G` for an event G")
    with suppress(NoEvent, Unread):
        if node.text in _BRACKETED_INDICATORS and subscript and len(node.scripts) == 1:
            below = tree_of(subscript.inner)
            below = below.factors[-1] if subscript.inner[0].text == "[" and len(below.factors) == 2 else below
            if _shows_event(below) or (node.text in _INDICATORS and _names_events(r, below)):
                inner = event(r, below)
                return _named(inner.indicator, rf"\mathbb{{1}}\left[{inner.latex}\right]", inner)
        if group is None or not group.is_group(*BRACKETS) or node.without(subscript).scripts:
            return None
        if node.text in _BRACKETED_INDICATORS:
            is_named = group.is_group(r"\{") and node.text in _INDICATORS  # as in 𝟙{Gᶜ}
            is_named = is_named and (node.text in _ONLY_INDICATORS or _names_events(r, group))
            if subscript or not (is_named or _shows_event(group.children[0])):
                return None
            inner = event(r, group.children[0])
            draft = _named(inner.indicator, rf"\mathbb{{1}}\left[{inner.latex}\right]", inner)
        elif node.text == "P" and (subscript or "P" in r.usage.bare):
            return None
        else:
            draft = _probability(r, subscript, group.children[0])
        return r.raised(draft, run.take().scripts)
    return None


def mean_given_event(r: Resolver, node: Node, run: Run) -> Draft | None:
    """𝔼[X | A] is a number, where 𝔼[X | Y] is a function of Y."""
    events = r.context.events | r.usage.complemented
    group = run.peek() if events and node.text == r"\mathbb{E}" and not node.scripts else None
    found = means.condition_of(group) if group and group.is_group(*BRACKETS) else None
    if not group or not found:
        return None
    with suppress(NoEvent):
        condition = _joined([event(r, member) for member in found[1:]], ",")
        if all(member.kind != "chain" for member in found[1:]) and letters_in(condition.indicator) <= events:
            body, chance = r.expression(found[0]), Draft(means.GIVEN, condition.indicator)
            chance = _named(chance, rf"\Pr\left({condition.latex}\right)", condition)
            draft = Draft("div", Draft(means.GIVEN, product(condition.indicator, body)), chance)
            latex = rf"\mathbb{{E}}\left[{HOLE} \mid {condition.latex}\right]"
            return r.raised(_named(draft, latex, Event(body, HOLE, (body,)), condition), run.take().scripts)
    return None


def _shows_event(node: Node) -> bool:
    inside = node.children[0] if node.is_group(*BRACKETS) else node
    return any(map(_is_no_value, inside.members))


def _is_no_value(node: Node) -> bool:
    is_a_union = any(factor.text == r"\cup" for factor in node.factors)
    return node.kind == "chain" or node.text in (r"\bigcup", r"\bigcap") or (is_a_union and node.text == r"\{")


def _names_events(r: Resolver, node: Node) -> bool:
    """The N of 1_N is mostly a size, so the letters must be random already."""
    capitals = [name for name in usage_in(node).mentioned if is_capital(name) and name not in COMPLEMENTS]
    return bool(capitals) and all(
        r.context.dependence.is_random(name) or name in r.usage.complemented for name in capitals
    )


def _probability(r: Resolver, subscript: Lexeme | None, inside: Node) -> Draft:
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    count = marks.index(r"\mid") + 1 if r"\mid" in marks else 0
    binder = Binder(r, [subscript] if subscript else [])
    law = [means.named_law(r, binder, subscript)] if subscript else []

    def chance(indicator: Draft, *given: Draft) -> Draft:
        return Draft(means.GIVEN, binder.over(indicator) if subscript else indicator, *law, *given)

    def shown(meaning: Draft, *events: Event) -> Draft:
        inner = r" \mid ".join(one.latex for one in events)
        return meaning if subscript else _named(meaning, rf"\Pr\left({inner}\right)", *events)

    with r.binding(binder.variables):
        if not count:
            whole = event(r, inside)
            return shown(chance(whole.indicator), whole)
        whole = event(r, inside._replace(children=inside.children[:count], marks=inside.marks[: count - 1]))
        after = inside._replace(children=inside.children[count:], marks=inside.marks[count:])
        if not subscript and all(written(member).startswith(_FIELDS) for member in after.members):
            return chance(whole.indicator, *map(r.expression, after.members))
        condition = event(r, after)
    both = chance(product(whole.indicator, condition.indicator))
    return shown(Draft("div", both, shown(chance(condition.indicator), condition)), whole, condition)


def between_events(r: Resolver, left: Node, sign: Lexeme, right: Node) -> Draft | None:
    """The hypotheses A ⊆ B and A ∩ B = ∅."""
    with suppress(NoEvent):
        if sign.text in (r"\subseteq", r"\subset") or (sign.text == "=" and written(right) == r"\emptyset"):
            part, whole = event(r, left).indicator, event(r, right).indicator
            return Draft("relation", part, product(part, whole), data="=", place=sign)
    return None


def _shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms:
        sizes.same(form, SCALAR)
    return SCALAR


def _indicator(builder: Builder, draft: Draft, left: Term, right: Term) -> Term:
    if not {left.shape, right.shape} <= {SCALAR, MISFIT}:
        raise draft.unread("an event compares scalars")
    return indicator(draft.data, left, right)


_INDICATOR = Construct(_indicator, _shape)
_SHOWN = Construct(lambda _, draft, meaning, *shown: t.named(draft.data, meaning, *shown))
