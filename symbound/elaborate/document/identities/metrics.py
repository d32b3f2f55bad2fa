"""What holds of any norm or distance: it is even, it scales, and it obeys the triangle inequality."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, permutations, product

from symbound.elaborate.document.identities.common import (
    Identity,
    equation,
    joined,
    norms_in,
    pairs_called,
    signed_terms,
    subscript,
)
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, written

_MAX_NORMS = 6
KNOWN_NORMS = ("1", "2", "F", r"\infty")  # to the kernel
_NO_NORMS = re.compile(r".*((?<![1-9])0|/|\\frac|\+).*")  # they count, have a low exponent, or are one-sided
_DISTANCES = re.compile(r"(W|\\mathcal\{W\})_\{\w\}|\\mathrm\{(TV|dist)\}|[dD]_\{(\\mathrm\{TV\}|TV)\}")
_AT_MOST_THE_ONE_NORM = ("2", "F", "op", r"\mathrm{op}")
_POWER_SUM = re.compile(
    r"\\sum_\{(?P<i>[a-z])(=1\}\^\{\w)?\}\|(?P<name>[a-z]|\\mathbf\{[a-z]\}|\\[a-z]+)_\{(?P=i)\}\|\^\{(?P<power>[pqr])\}"
)
_SCALARS = re.compile(r"\d+|\\(alpha|beta|eta|gamma|lambda)(_\{[^{}]+\})?|\\frac\{1\}\{\w\}")


def of_any_norm(step: Formula) -> Iterator[Identity]:
    kinds = defaultdict[str, dict[str, Node]](dict)
    for norm in norms_in(step):
        kind = subscript(norm)
        if kind and kind not in KNOWN_NORMS and not _NO_NORMS.fullmatch(kind):
            kinds[kind][written(norm.children[0])] = norm.children[0]
    for kind, found in kinds.items():
        bodies = list(found.values())[:_MAX_NORMS]
        words = f"the use of ‖·‖ with the subscript {name_text(kind)} for a norm"
        yield from ((words, fact) for fact in (*_multiples(bodies, kind), *_triangles(bodies, kind)))


def reversed_differences(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """‖a − b‖ is ‖b − a‖, where a hypothesis has that."""
    for norm in norms_in(step):
        body, kind = norm.children[0], subscript(norm)
        if body.kind == "sum" and spell(body.marks) == "-" and kind and not _NO_NORMS.fullmatch(kind):
            turned = _norm("-".join(map(written, body.children[::-1])), kind)
            if any(parse(turned).spelling in one.spelling for one in given):
                yield "the meaning of ‖·‖", equation(_norm(written(body), kind), turned)


def ordered_norms(step: Formula, reason: str) -> Iterator[Identity]:
    """‖x‖₂ ≤ ‖x‖₁ holds of a matrix too if the latter adds up all its entries, but not if it is induced."""
    norms = {(written(norm.children[0]), subscript(norm)): norm.children[0] for norm in norms_in(step)}
    for (text, kind), body in norms.items():
        are_calls = all(term.factors[-1].is_group("(") and len(term.factors) == 2 for _, term in signed_terms(body, 1))
        is_of_entries = not re.search(r"[(,][XYZ][,)]", text) and "induced" not in reason  # and no mean
        if (
            kind in _AT_MOST_THE_ONE_NORM
            and (text, "1") in norms
            and is_of_entries
            and (are_calls or re.search(r"\bnorms\b", reason))
        ):
            fact = with_sides(parse(rf"{_norm(text, kind)} \leq {_norm(text, '1')}"))
            yield "the use of ‖·‖₁ for a sum over all entries", fact


def of_p_norms(step: Formula) -> Iterator[Identity]:
    """‖x‖ₚ as the sum of the |xᵢ|ᵖ that stands beside it."""
    for total in _POWER_SUM.finditer(step.spelling):
        name, power = total["name"], total["power"]
        for norm in norms_in(step):
            if (written(norm.children[0]), subscript(norm)) == (name, power):
                words, own = f"the meaning of ‖·‖ with the subscript {power}", _norm(name, power)
                if spell(norm.scripts).count(power) == 2:
                    yield words, equation(f"{own}^{{{power}}}", total[0])
                else:
                    yield words, equation(own, rf"\left({total[0]}\right)^{{1/{power}}}")


def _norm(body: str, kind: str) -> str:
    return rf"\|{body}\|_{{{kind}}}"


def _combination(bodies: Sequence[Node], signs: Sequence[int]) -> dict[str, int]:
    counts = Counter[str]()
    for body, outer in zip(bodies, signs, strict=True):
        for sign, term in signed_terms(body, outer):
            counts[written(term)] += sign
    return {term: count for term, count in counts.items() if count}


def _multiples(bodies: Sequence[Node], kind: str) -> Iterator[Formula]:
    for one, other in combinations(bodies, 2):
        if not _combination((one, other), (1, 1)):
            yield equation(_norm(written(one), kind), _norm(written(other), kind))
    for body in bodies:
        first, *rest = (body.children[0] if body.kind == "signed" else body).factors
        inner = (
            rest[0].children[0].factors if len(rest) == 1 and rest[0].is_group("(") and not rest[0].scripts else rest
        )
        if rest and _SCALARS.fullmatch(written(first)) and joined(inner) in map(written, bodies):
            yield equation(_norm(written(body), kind), rf"|{written(first)}| \cdot {_norm(joined(inner), kind)}")


def _triangles(bodies: Sequence[Node], kind: str) -> Iterator[Formula]:
    """For each operand that is a sum of two or three others, up to their signs."""
    for whole, count in product(bodies, (2, 3)):
        for parts in combinations([body for body in bodies if body is not whole], count):
            if any(not _combination((whole, *parts), (1, *signs)) for signs in product((1, -1), repeat=count)):
                bound = " + ".join(_norm(written(part), kind) for part in parts)
                yield with_sides(parse(rf"{_norm(written(whole), kind)} \leq {bound}"))


def of_distances(step: Formula, reason: str) -> Iterator[Identity]:
    """Of a Wasserstein or a total variation distance, and of any function for which the step names the inequality."""
    calls = {(written(head), *points): whole for head, points, whole in pairs_called(step)}
    for one, second, third in permutations(islice(calls, _MAX_NORMS), 3):
        ends = set(second[1:]) ^ set(third[1:])
        is_a_triangle = one[0] == second[0] == third[0] and second < third and len(ends) == 2 and ends == set(one[1:])
        is_named = "triangle" in reason and one[0] in ("d", r"\rho", r"\Delta", r"\delta")
        if is_a_triangle and (is_named or _DISTANCES.fullmatch(one[0])):
            text = rf"{calls[one]} \leq {calls[second]} + {calls[third]}"
            yield f"the use of {name_text(one[0])} for a distance", with_sides(parse(text))
