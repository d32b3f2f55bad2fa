"""Chains and definitions as drafts."""

from __future__ import annotations

from symbound.elaborate.builder import Builder
from symbound.elaborate.context import Context, Family, Function
from symbound.elaborate.draft import Draft, known, parts
from symbound.elaborate.notation import differentials, letters
from symbound.elaborate.notation.defined_functions import CALL, PARAMETER
from symbound.elaborate.notation.gaussians import gaussian
from symbound.elaborate.reading import NoClaim
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.syntax.formulas import FOR_ALL
from symbound.syntax.lexemes import unread
from symbound.syntax.trees import Node
from symbound.syntax.usage import IDENTITIES, head_of, name_of, plain_name, usage_in
from symbound.syntax.vocabulary import FACTS


def links(resolver: Resolver, tree: Node) -> list[Draft]:
    """One relation for each sign of each chain. In `a, b > 0` both letters are compared."""
    relations: list[Draft] = []
    waiting: list[Draft] = []
    for mark in tree.marks if tree.kind == "list" else ():
        if mark.text not in (",", ";"):
            logic = "a formula is a chain of relations, with no logic in it"
            raise unread(mark, logic if mark.text == FOR_ALL else "it cannot stand here")
    for chain in tree.members:
        if chain.kind != "chain":
            waiting.append(resolver.side(chain))
            continue
        if laws := _between_gaussians(resolver, chain):
            relations += laws
            continue
        for sign in chain.marks:
            if sign.text not in FACTS:
                raise NoClaim(f"`{sign.text}` states no equation or inequality to check")
        sides = [resolver.side(side) for side in chain.children]
        differentials.require_none(resolver)
        if _is_declared_identity(resolver.context, chain.children[0]):
            resolver.doubts["that I is the identity here"] = ""
        if waiting and chain.marks[0].text == "=":
            raise unread(chain.marks[0], "a list is compared with one value")
        pairs = [(left, chain.marks[0], sides[1]) for left in waiting]
        pairs += zip(sides, chain.marks, sides[1:], strict=False)
        relations += [Draft("relation", left, right, data=sign.text, place=sign) for left, sign, right in pairs]
        waiting = []
    if waiting:
        raise unread(tree.members[-1].lexeme, "a relation such as = or < is missing")
    return relations


def _between_gaussians(resolver: Resolver, chain: Node) -> list[Draft]:
    """N(a, B) = N(c, D), also written with ∼, says that a = c and B = D."""
    laws = [law for side in chain.children if (law := gaussian(resolver.context, side))]
    if len(laws) < len(chain.children) or any(sign.text not in ("=", r"\sim") for sign in chain.marks):
        return []
    return [
        Draft("relation", resolver.side(one), resolver.side(other), data="=", place=sign)
        for first, sign, second in zip(laws, chain.marks, laws[1:], strict=False)
        for one, other in zip(first, second, strict=True)
    ]


def _is_declared_identity(context: Context, node: Node) -> bool:
    """Whether a side is an I whose shape was given, which is done for the identity and for Fisher's matrix alike."""
    return context.identity_size is not None and plain_name(node) in IDENTITIES and node.text not in context.values


def premise(named: t.Term, left: Node) -> t.Fact:
    """What a definition states. That f(x) := log x is defined says nothing of the symbol x, so x is renamed."""
    usage = usage_in(*left.factors[1:])
    own = {
        v: t.symbol("{" + v.data + "}", v.shape) for v in named.free if v.op == "symbol" and v.data in usage.mentioned
    }
    named = t.substitute(named, own)
    return t.Fact("=", named, named.args[0])


def enter(resolver: Resolver, left: Node, right: Node) -> Draft:
    """Put a definition into the context, and give the draft of its left side."""
    context, head = resolver.context, head_of(left)
    if head is None:
        raise unread(left.lexeme, "only a name or a call such as `h(x)` can be defined")
    usage = usage_in(right)
    if head.name in usage.mentioned:
        raise Unread(f"{head.name} is defined in terms of itself")
    context.link_families(usage_in(left, right))
    if head.parameters:
        arguments = [resolver.named_value(name, left.lexeme) for name in head.parameters]
        parameters = {
            name: Draft(PARAMETER, value, data=name) for name, value in zip(head.parameters, arguments, strict=True)
        }
        with resolver.binding(parameters):
            draft = Draft(CALL, resolver.expression(right), *parameters.values(), data=head.name, place=left.lexeme)
        forget(context, head.name)
        context.functions[head.name] = Function(head.parameters, right, usage)
    else:
        subscript = left.script("SUB") if left.kind == "NAME" else None
        places = (letters.subscripts(resolver, subscript) if subscript else None) or []
        draft = Draft("named", resolver.expression(right), data=head.name, place=left.lexeme)
        forget(context, head.name)
        if places and all(place.op == "term" and place.data.op == "index" for place in places):
            family = Family(tuple(place.data for place in places), draft.args[0])
            context.defined_families[name_of(left).base, len(places)] = family
        context.values[head.name] = draft
    context.defined.add(head.name)
    context.draws = resolver.draws
    if resolver.doubts.keys() - context.doubts.keys():
        context.guessed.add(head.name)
    return draft


def settle(builder: Builder, draft: Draft) -> None:
    """Keep the finished term of a definition whose shapes are all known. Others are inferred anew with each use."""
    context = builder.context
    is_open = any(_is_loose(context, part) or part in builder.presumed for part in parts(draft))
    if draft.op == "named" and not is_open and context.values.get(draft.data) is draft:
        finished = known(builder.term(draft))
        finished.depth = draft.depth
        context.values[draft.data] = finished


def _is_loose(context: Context, part: Draft) -> bool:
    if part.op == "unknown":
        return context.term(part.data.name) is None
    if part.op == "item":
        return (part.data.name, len(part.args)) not in context.families
    return part.op == "apply"


def keep_for_functions(context: Context, name: str) -> None:
    """Before a name changes its meaning, let the functions that use it keep the one that it has."""
    letter, earlier = name.partition("_")[0], None
    for key, function in context.functions.items():
        used = function.usage.mentioned.keys() - set(function.parameters)
        if function.context is None and any(other.partition("_")[0].rstrip("'") == letter for other in used):
            earlier = earlier or context.copy()
            context.functions[key] = function._replace(context=earlier)


def forget(context: Context, name: str) -> None:
    if name in context.defined:
        keep_for_functions(context, name)
    for table in (context.values, context.functions, context.signatures, context.domains):
        table.pop(name, None)
    context.dependence = context.dependence.without(name)
    for names in (context.defined, context.guessed, context.inferred):
        names.discard(name)
    base, _, subscript = name.partition("_")
    if subscript and set(subscript) <= {"{", "}", ",", *context.indices}:
        for count in (1, 2, 3):
            context.defined_families.pop((base, count), None)
