"""A divergence or an entropy as the sum or the integral that stands beside it in a step."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from symbound.elaborate.document.identities.chance import parts
from symbound.elaborate.document.identities.common import Identity, equation, joined, operands, pairs_called, subscript
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.syntax.entropies import ENTROPIES, logarithm_in
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import UPRIGHT_D, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import plain_name

_OVER_A_SET = re.compile(r"_\{(\w)(\\in[^^]*)?\}")
_OVER_MEMBERS = re.compile(r"\\sum_\{([a-z])(=1\}\^\{[A-Za-z])?\}")
_PROBABILITY = re.compile(r"\\frac\{(\d{1,6})\}\{([1-9]\d{0,5})\}|(\d{1,6}(?:\.\d{1,6})?)(?:/([1-9]\d{0,5}))?")
_MAX_ENTROPIES = 6
_DENSITIES = ("p", "q", "f", "g", "u", "P", "Q", r"\pi", r"\rho")


def written_out(step: Formula) -> Iterator[Identity]:
    logarithm = logarithm_in(step)
    ranges = _ranges(step) if logarithm else {}
    yield from _over_members(step, logarithm) if logarithm else ()
    for head, (group, *_) in operands(step) if ranges else ():
        inside = group.children[0] if group.is_group("(", "[") and not group.scripts else None
        if inside and plain_name(head) in DIVERGENCES and [mark.text for mark in inside.marks] in ([r"\|"], [","]):
            (one, values), (other, theirs) = (_at_its_values(law, step, ranges) for law in inside.members)
            if values and sorted(values) == sorted(theirs):
                total = _over(values, ranges, rf"({one}) \cdot {logarithm} \frac{{{one}}}{{{other}}}")
                yield "the meaning of the Kullback–Leibler divergence", equation(joined([head, group]), total)
        elif inside and plain_name(head) in ENTROPIES:
            one, values = _law_of(group, step, ranges)
            if values:
                total = _over(values, ranges, rf"{one} \cdot {logarithm}({one})")
                yield "the meaning of entropy", equation(joined([head, group]), f"- {total}")


def of_numbers(step: Formula, has_nats: bool) -> Iterator[Identity]:
    """H(½, ¼, ¼), in bits unless the step has a logarithm of its own or the text has nats."""
    logarithm = logarithm_in(step) or (r"\ln" if has_nats else r"\log_2")
    calls = (pair for pair in operands(step) if pair[0].text in ENTROPIES)
    for head, (group, *_) in islice(calls, _MAX_ENTROPIES):
        members = group.children[0].members if plain_name(head) in ENTROPIES and group.is_group("(") else ()
        found = [_PROBABILITY.fullmatch(written(member)) for member in members]
        weights = [Fraction(one[1] or one[3]) / int(one[2] or one[4] or 1) for one in found if one]
        if len(weights) == len(members) > 1 and sum(weights) == 1 and not group.scripts:
            terms = (rf"- \frac{{{p.numerator}}}{{{p.denominator}}} \cdot {logarithm}({p})" for p in weights if p)
            yield "the meaning of entropy", equation(joined([head, group]), " ".join(terms))


def _over_members(step: Formula, logarithm: str) -> Iterator[Identity]:
    """KL(q, π) beside one sum over the qₖ and πₖ."""
    sums = {
        written(node): found[1] for node in nodes_in(step.tree) if (found := _OVER_MEMBERS.fullmatch(written(node)))
    }
    for sign, index in sums.items() if len(sums) == 1 else ():
        named = (node for node in nodes_in(step.tree) if node.kind == "NAME" and subscript(node) == index)
        members = {written(node.without(node.script("SUB"))): written(node) for node in named}
        for head, laws, whole in pairs_called(step):
            is_a_divergence = plain_name(head) in DIVERGENCES or (written(head) == "D" and r"\|" in whole)
            if is_a_divergence and set(laws) <= members.keys():
                one, other = (members[law] for law in laws)
                total = rf"{sign} {one} \cdot {logarithm} \frac{{{one}}}{{{other}}}"
                yield "the meaning of the Kullback–Leibler divergence", equation(whole, total)


def _ranges(step: Formula) -> dict[str, str]:
    """The sign of the sum or the integral over each letter that has only one."""
    found: dict[str, set[str]] = {}
    for node in nodes_in(step.tree):
        if node.kind == "integral":
            found.setdefault(spell(node.marks[-1].inner), set()).add(rf"\int{spell(node.marks[:-1])}")
        elif node.text == r"\sum" and (below := _OVER_A_SET.fullmatch(spell(node.scripts))):
            found.setdefault(below[1], set()).add(written(node))
    return {name: signs.pop() for name, signs in found.items() if len(signs) == 1}


def _over(values: Sequence[str], ranges: dict[str, str], body: str) -> str:
    for value in reversed(values):
        body = f"{ranges[value]} {body}" + rf" \, {UPRIGHT_D} {value}" * ranges[value].startswith(r"\int")
    return body


def _at_its_values(law: Node, step: Formula, ranges: dict[str, str]) -> tuple[str, list[str]]:
    """p(x | y) as it is, and λp + (1 − λ)q at the step's one variable. With the values that are run over."""
    formula = parse(written(law))
    groups = [group for head, (group, *_) in operands(formula) if head.text in _DENSITIES and group.is_group("(")]
    if groups:
        values = [written(value) for group in groups for value in parts(group)[0]]
        return written(law), values * (len(set(values)) == len(values) and set(values) <= ranges.keys())
    at_point = f"({next(iter(ranges))})"
    factors = [node for node in nodes_in(law) if node.kind == "NAME" and f"{written(node)}{at_point}" in step.mentions]
    ends = {[*lexemes_of(node)][-1] for node in factors}
    text = " ".join(spell([one]) + at_point * (one in ends) for one in lexemes_of(law))
    return (text, list(ranges)) if factors and len(ranges) == 1 else ("", [])


def _law_of(group: Node, step: Formula, ranges: dict[str, str]) -> tuple[str, list[str]]:
    """Of H(Y), H(Y | X = x) or h[f(x)]: the one density of the step that has these arguments."""
    first, given = parts(group)
    if len(first) == 1 and not given and first[0].text in _DENSITIES and not first[0].text.isupper():
        return _at_its_values(first[0], step, ranges)
    if not all(node.kind == "chain" and [mark.text for mark in node.marks] == ["="] for node in given):
        return "", []
    wanted = [written(node).lower() for node in first], [written(node.children[1]) for node in given]
    laws = {
        joined([head, own])
        for head, (own, *_) in operands(step)
        if head.text in _DENSITIES and own.is_group("(") and tuple(list(map(written, x)) for x in parts(own)) == wanted
    }
    are_variables = all(written(node).isupper() for node in first) and set(wanted[0]) <= ranges.keys()
    return (laws.pop(), wanted[0]) if len(laws) == 1 and are_variables else ("", [])
