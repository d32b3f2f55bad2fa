"""A mean under a law, or a divergence, as the sum or the integral that it stands for.

It is one reading among others, for steps that pass between 𝔼_{h∼Q} and the density Q(h).
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbound.elaborate.draft import Draft
from symbound.elaborate.factors import BRACKETS, Run
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.respelling import is_everything
from symbound.syntax.trees import Node, nodes_in, tree_of, written
from symbound.syntax.usage import has_several_arguments, plain_name, usage_in

_MEANS = (r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", "E")


class _Law(NamedTuple):
    density: Node  # as Q(h) or q(z | x)
    variables: tuple[str, ...]


def may_weigh(formula: Formula) -> bool:
    """Whether it has a mean under a law or a divergence, and more of that law than its name."""
    nodes = [] if formula.fault else list(nodes_in(formula.tree))
    laws = [law for node in nodes if _is_a_mean(node) and (law := law_of(node, formula.tree))]
    divergences = sum(plain_name(node) in DIVERGENCES for node in nodes)
    has_total = any(node.kind == "integral" or node.text == r"\sum" for node in nodes)
    is_called = any(plain_name(law.density.factors[0]) in formula.usage.called for law in laws)
    is_renamed = any(name.endswith("'") for law in laws for name in law.variables)
    return bool(laws and (has_total or divergences or is_called or is_renamed)) or bool(divergences and has_total)


def masses(formula: Formula) -> Iterator[Formula]:
    """That the law of each of its means adds up to 1."""
    nodes = [] if formula.fault else nodes_in(formula.tree)
    for law in (law_of(node, formula.tree) for node in nodes if _is_a_mean(node)):
        if law and not any(name.endswith("'") for name in law.variables):
            yield parse(f"{_total(law, formula.tree, '')} = 1")


def weighted(r: Resolver, node: Node, run: Run) -> Draft | None:
    if not r.usage.weighed or r.is_taken(node.text):
        return None
    whole = r.usage.weighed[0]
    if plain_name(node) in DIVERGENCES:
        return _divergence(r, run, whole)
    if not _is_a_mean(node) or not (law := law_of(node, whole)):
        return None
    group, rest, scripts = run.peek(), run.rest(), node.without(node.script("SUB")).scripts
    if node.kind == "group":
        body, taken = node.children[0], 0
    elif group and group.is_group(*BRACKETS) and (group.text != "(" or not (rest[1:] or group.scripts)):
        body, taken, scripts = group.children[0], 1, scripts + group.scripts
    elif (
        rest
        and group
        and not group.is_group("(")
        and not any(map(_is_a_mean, rest[1:]))
        or rest[1:]
        and _is_a_mean(rest[0])
    ):
        body, taken = Node("run", rest[0].lexeme, tuple(rest)), len(rest)
    else:
        return None
    if body.kind in ("list", "chain"):
        return None
    run.position += taken
    return r.raised(_averaged(r, law, body, whole), scripts)


def _is_a_mean(node: Node) -> bool:
    is_angled = node.is_group(r"\langle") and node.children[0].kind != "list"
    return (is_angled or (node.kind == "NAME" and node.text in _MEANS)) and node.script("SUB") is not None


def law_of(mean: Node, whole: Node) -> _Law | None:
    with suppress(Unread):
        below = tree_of(mean.script("SUB").inner)  # type: ignore[union-attr]
        if below.kind != "chain":
            return _called(below) or _by_name(below, whole)
        point, law = below.children[0], below.children[-1]
        if [mark.text for mark in below.marks] != [r"\sim"] or not (name := plain_name(point)):
            return None
        head, *groups = law.factors
        if head.kind != "NAME" or groups[1:] or (groups and not groups[0].is_group("(")):
            return None
        if (own := _called(law)) and own.variables == (name,):
            return own
        given = written(groups[0].children[0]) if groups else ""
        given = re.sub(r"^\\cdot ?(\\mid|$)", "", given)  # as in π(· | s)
        return _called(parse(rf"{written(head)}({name} \mid {given})" if given else f"{written(head)}({name})").tree)
    return None


def _called(call: Node) -> _Law | None:
    """The variables of p(x, y | z) are x and y."""
    head, *groups = call.factors
    if head.kind != "NAME" or len(groups) != 1 or not groups[0].is_group("(") or groups[0].scripts:
        return None
    inside = groups[0].children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    count = next((k + 1 for k, mark in enumerate(marks) if mark != ","), len(marks) + 1)
    names = [plain_name(member) for member in inside.members[:count]]
    is_a_family = count == len(marks) + 1 > 1 and head.text not in ("p", "q")  # as in 𝒩(μ, σ²)
    return None if None in names or is_a_family else _Law(call, tuple(map(str, names)))


def _by_name(name: Node, whole: Node) -> _Law | None:
    """The law of 𝔼_q or of KL(q ‖ p), where the formula has one density q(..) or one variable drawn from q."""
    found: dict[str, _Law] = {}
    for node in nodes_in(whole) if plain_name(name) else ():
        calls = [
            Node("run", head.lexeme, (head, group)) for head, group in zip(node.factors, node.factors[1:], strict=False)
        ]
        is_drawn = _is_a_mean(node) and r"\sim" in spell(node.scripts)
        for law in filter(None, [*map(_called, calls), *([law_of(node, whole)] if is_drawn else [])]):
            if plain_name(law.density.factors[0]) == plain_name(name):
                found.setdefault(written(law.density).replace("'", "").replace(" ", ""), law)
    return next(iter(found.values())) if len(found) == 1 else None


def _divergence(r: Resolver, run: Run, whole: Node) -> Draft | None:
    group = run.peek()
    if group is None or not group.is_group(*BRACKETS) or not has_several_arguments(group):
        return None
    first, second, *others = group.children[0].members
    law = None if others else _called(first) or _by_name(first, whole)
    if law is None or (plain_name(second) is None) != (plain_name(first) is None):
        return None
    other = second if plain_name(second) is None else Node("run", second.lexeme, (second, law.density.factors[1]))
    if _variables_of_a_product(other) != law.variables:
        return None
    body = parse(rf"\log \frac{{{written(law.density)}}}{{{written(other)}}}").tree
    return r.raised(_averaged(r, law, body, whole), run.take().scripts)


def _variables_of_a_product(densities: Node) -> tuple[str, ...]:
    """The x and y of p(x, y), or of p(x) p(y)."""
    factors = densities.factors
    laws = [_called(Node("run", factors[k].lexeme, factors[k : k + 2])) for k in range(0, len(factors), 2)]
    return tuple(name for law in laws if law for name in law.variables) if all(laws) else ()


def _averaged(r: Resolver, law: _Law, body: Node, whole: Node) -> Draft:
    """A mean over h′ is one over h, if h does not stand in it."""
    usage = usage_in(body, law.density)
    scripts = (script for one in (body, law.density) for node in nodes_in(one) for script in node.scripts)
    taken = {*usage.mentioned, *(lexeme.text for script in scripts for lexeme in descendants(script.inner))}
    for name in law.variables:
        if name.endswith("'") and (letter := name[:-1]) not in taken and f"{name}'" not in taken and "'" not in letter:
            body, density = (_without_primes(one, letter) for one in (body, law.density))
            law = _Law(density, tuple(one.rstrip("'") if one == name else one for one in law.variables))
    return r.expression(_filled(parse(_total(law, whole, "[0]")).tree, body))


def _without_primes(node: Node, letter: str) -> Node:
    scripts = tuple(x for x in node.scripts if not (node.kind == "NAME" and node.text == letter and x.kind == "PRIME"))
    return node._replace(children=tuple(_without_primes(child, letter) for child in node.children), scripts=scripts)


def _total(law: _Law, whole: Node, body: str) -> str:
    """With the sign and the range that the formula has for each variable, and otherwise an integral."""
    text = f"{written(law.density)} {body}"
    for name in law.variables:
        signs = (sign for node in nodes_in(whole) if (sign := _sign_over(node, name)))
        sign = next(signs, r"\int")
        text = f"{sign} {text}" if sign.startswith(r"\sum") else rf"{sign} {text} \, \mathrm{{d}} {name}"
    return text


def _sign_over(node: Node, name: str) -> str:
    below = node.script("SUB")
    if node.text == r"\sum" and below and len(node.scripts) == 1:
        variable, _, space = (part.strip() for part in spell(below.inner).partition(r"\in"))
        return rf"\sum{spell(node.scripts)}" if variable == name and is_everything(space, name) else ""
    if node.kind == "integral" and spell(node.marks[-1].inner) == name:
        limits = sorted(spell(limit.inner).lstrip("+") for limit in node.marks[:-1])
        is_whole = limits == [r"-\infty", r"\infty"] or (len(limits) < 2 and is_everything("".join(limits), name))
        return rf"\int{spell(node.marks[:-1])}" if is_whole else ""
    return ""


def _filled(node: Node, body: Node) -> Node:
    if node.is_group("[") and written(node.children[0]) == "0":
        return node._replace(children=(body,))
    return node._replace(children=tuple(_filled(child, body) for child in node.children))
