"""The signs that a reader gives to constants from their use: a divisor is positive, and a weight lies in [0, 1]."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from symbound.elaborate.document.identities.common import factors_above
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula, with_sides
from symbound.syntax.lexemes import Lexeme, enclosed, spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import name_of, plain_name

_GREEK = "alpha beta gamma delta epsilon varepsilon eta kappa lambda mu nu rho sigma tau Delta"
_SIZES = tuple("BCDGHKLMNRTmn")
_CONSTANTS = (*(f"\\{name}" for name in _GREEK.split()), *_SIZES)
_COUNTS = tuple("ADHKNST")
_NUMBERS = tuple("GHKLNRST")  # sums of gains, of losses and of rewards, and counts
_OF_MATRICES = re.compile(r"\\(tr|det|succ|prec|lambda_|\||langle)|\{tr\}|\bI\b")
_EXTREME = re.compile(r"[A-Z]_\{\\(max|min|mathrm\{m(ax|in)\})\}")
_FRACTIONAL = re.compile(r"\^.*(/|\\frac)")
_BOUNDS = tuple("BCDGKLMR")
_SCALES = (r"\eta", r"\gamma", r"\beta", r"\sigma")
_WEIGHTS = (r"\alpha", r"\beta", r"\gamma", r"\eta", r"\theta", r"\lambda", r"\rho", r"\tau")
_MIRRORED = {"<": ">", r"\leq": r"\geq", ">": "<", r"\geq": r"\leq"}
_UPPER_TAIL = re.compile(r"(\\mathbb\{P\}|Pr\}?|P)[(\[].*(\\geq|>)")
_RATE = re.compile(r"(?:e\^\{|\\exp\()(\\lambda|\\theta|\\eta|s)(?![_^])")
_COUNTED = re.compile(r"\(1-[^()]+\)\^\{([mn])\}|\\l(?:og|n)(?: ([nTK])(?![_^(])|\(([nTK])\))")
_ONE_PLUS = re.compile(r"\(1\+([a-z])\)")
_WITHIN_ONE = re.compile(r"[\[(\]]0,(1|1/\d+|\\frac\{1\}.*)[\])\[]")
_WHOLE = re.compile(r"\\mathbb\{[NZ]\}|(\\geq|>)[1-9]")
_POSITIVE = re.compile(r"[\[(\]]\d|\\mathbb\{N\}|\\mathbb\{[RZ]\}.*[+>]|\\\{\d[^-]*$")


class Use(NamedTuple):
    name: str
    words: str
    bounds: tuple[str, ...]  # each without the name


@lru_cache(maxsize=4096)
def uses(formula: Formula) -> list[Use]:
    return list(_uses(formula))


def _uses(formula: Formula) -> Iterator[Use]:
    if formula.fault:
        return
    is_given = formula.sides and formula.sides[0].head and formula.sides[1].text in ("=", "<", r"\leq")
    if formula.sides and formula.lexemes[0].text == r"\eta" and is_given:
        parts = list(nodes_in(formula.sides[2].tree))
        names = (name_of(one).text for one in parts if one.kind == "NAME" and one.text in _SIZES)
        is_a_product = all(one.kind not in ("sum", "signed", "OPERATOR") or one.text == r"\min" for one in parts)
        if is_a_product and any(one.kind == "fraction" or one.text == "/" for one in parts):
            yield Use(formula.sides[0].spelling, "in a step size", ("> 0",))
        yield from (Use(name, "in a step size", ("> 0",)) for name in names if is_a_product)
    for node in nodes_in(formula.tree):
        yield from _in_a_divisor(node)
        if node.kind == "sum" and [mark.text for mark in node.marks] == ["+"]:
            yield from _as_a_weight(*node.children)


@lru_cache(maxsize=16)
def own_uses(step: Formula) -> list[Use]:
    """Those that count for their own step only."""
    return [
        *_taken_out_of_roots(step),
        *_factors_of_a_bound(step),
        *_of_tails(step),
        *_under_roots(step),
        *_of_young(step),
    ]


def _of_young(step: Formula) -> Iterator[Use]:
    """As c is in (1 + c)‖x‖² + (1 + 1/c)‖y‖²."""
    for name in dict.fromkeys(_ONE_PLUS.findall(step.spelling)):
        if any(
            f"(1+{inverse})" in step.spelling for inverse in (f"1/{name}", rf"\frac{{1}}{{{name}}}", name + "^{-1}")
        ):
            yield Use(name, "in Young's inequality", ("> 0",))


def _taken_out_of_roots(step: Formula) -> Iterator[Use]:
    """As σ is in √(σ²/n) = σ/√n."""
    roots = [node for node in nodes_in(step.tree) if node.kind == "root"]
    inside = [node for root in roots for node in nodes_in(root) if node.kind == "NAME"]
    outside = {plain_name(node) for node in nodes_in(step.tree) if node.kind == "NAME" and node not in inside}
    for name in (name_of(node) for node in inside if node.text in (*_CONSTANTS, "c")):
        if spell(name.rest) == "^{2}" and name.text in outside:
            yield Use(name.text, "outside a root", (r"\geq 0",))


def _under_roots(step: Formula) -> Iterator[Use]:
    """As a and b are in 2√(ab)."""
    roots = (node.children[0] for node in nodes_in(step.tree) if node.kind == "root" and len(node.children) == 1)
    factors = [one.children[0].factors if one.is_group("{") else one.factors for one in roots]
    for own in (own for own in factors if all(one.kind in ("NAME", "NUMBER") for one in own)):
        words = "under a root" if own[1:] else "alone under a root"  # which then has no other sign
        yield from (Use(name, words, ("> 0",)) for one in own if (name := plain_name(one)))


def _factors_of_a_bound(step: Formula) -> Iterator[Use]:
    """As C and η are in C‖x‖ ≤ η Σ aₜ, if they stand nowhere but beside such a factor or in a term of letters."""
    if not step.sides or step.sides[1].text not in _MIRRORED or step.usage.transposed:
        return
    sums = (side.tree.children if side.tree.kind == "sum" else [side.tree] for side in step.sides[::2])
    terms = [list(factors_above(term)) for total in sums for term in total]
    outer = [node for factors in terms for node in factors if node.kind == "NAME"]
    inner = {node.text for node in nodes_in(step.tree) if node.kind == "NAME" and node not in outer}
    beside = [node for factors in terms if any(one.is_group(r"\|") for one in factors) for node in factors]
    scaling = [node for factors in terms if any(map(_is_a_total, factors)) for node in factors]
    factors = [*(node for node in beside if node.text in _BOUNDS), *(x for x in beside + scaling if x.text in _SCALES)]
    for name in dict.fromkeys(name_of(node).text for node in factors if node in outer):
        if name not in step.usage.called and name.partition("_")[0] not in inner:
            yield Use(name, "as a factor of a bound", (r"\geq 0",))


def _is_a_total(node: Node) -> bool:
    return node.kind == "root" or node.text == r"\sum"


def likely_numbers(step: Formula) -> list[str]:
    """A Greek letter that always has a factor after it, and a capital such as C beside a norm or under a root."""
    if step.fault:
        return []
    nodes = list(nodes_in(step.tree))
    runs = [node.children for node in nodes if node.kind == "run"]
    leading = {node for run in runs for node in run[:-1]}
    beside_norms = {x for run in runs if any(one.is_group(r"\|") for one in run) for x in run if x.text in _SIZES}
    if not step.usage.transposed and not any(node.text in (r"\tr", r"\det") for node in nodes):
        beside_norms.update(
            one for node in nodes if node.kind == "root" for one in nodes_in(node) if one.text in _COUNTS
        )
        beside_norms.update(node for node in nodes if node.text in _COUNTS and _FRACTIONAL.search(spell(node.scripts)))
    beside_norms.update(node for node in nodes if _EXTREME.fullmatch(written(node)))
    enclosed = {one for node in nodes if node.is_group(r"\|", r"\langle") for one in nodes_in(node)}
    places: dict[str, list[Node]] = {}
    for node in (node for node in nodes if node.kind == "NAME" and node.text in (*_CONSTANTS, r"\theta", *"ASVQ")):
        places.setdefault(name_of(node).text, []).append(node)
    return [
        name
        for name, own in places.items()
        if name not in step.usage.transposed | step.usage.called
        if (enclosed.isdisjoint(own) and beside_norms & set(own) if is_capital(name) else leading >= set(own))
    ]


def in_scalar_functions(step: Formula) -> set[str]:
    """The capitals in an exponent, a maximum or a minimum, in a step with no sign of a matrix."""
    if step.usage.transposed or _OF_MATRICES.search(step.spelling):
        return set()
    lexemes, inside = step.lexemes, list[Lexeme]()
    for k, one in enumerate(lexemes[:-1]):
        if one.text == "e" and lexemes[k + 1].kind == "SUP":
            inside += lexemes[k + 1].inner
        elif one.text in (r"\exp", r"\max", r"\min") and lexemes[k + 1].kind == "OPEN":
            inside += enclosed(lexemes, k + 1)
    return {one.text for one in inside if one.kind == "NAME" and core(one.text) in _NUMBERS and not is_bold(one.text)}


def rates_in(step: Formula) -> list[str]:
    """The λ of exp(λX), in a step on an upper tail."""
    return list(dict.fromkeys(_RATE.findall(step.spelling))) if _UPPER_TAIL.search(step.spelling) else []


def _of_tails(step: Formula) -> Iterator[Use]:
    """A rate is positive. In a bound, the m of (1 − ε)ᵐ and the T of log T are at least 1."""
    yield from (Use(name, "as a positive rate", ("> 0",)) for name in rates_in(step))
    if step.sides and step.sides[1].text in _MIRRORED:
        counts = dict.fromkeys(filter(None, chain(*_COUNTED.findall(step.spelling))))
        yield from (Use(name, "as a count", (r"\geq 1",)) for name in counts)


def _in_a_divisor(node: Node) -> Iterator[Use]:
    """As L and γ are in 1/(2L(1 − γ))."""
    parts = list(node.children[1].children[0].factors) if node.kind == "fraction" else []
    parts += [after for sign, after in pairwise(node.factors) if sign.text == "/"]
    parts += [node._replace(scripts=())] if spell(node.scripts) == "^{-1}" and not is_capital(node.text) else []
    while parts:
        part = parts.pop()
        if part.kind == "root" or part.is_group("(", "{"):
            parts += part.children[0].factors
        elif part.kind == "NAME" and part.text in _CONSTANTS and not name_of(part).labels:
            yield Use(name_of(part).text, "in a divisor", ("> 0",))
        elif name := _taken_from_one(part):
            yield Use(name, "in a divisor", (r"\geq 0", "< 1"))


def _as_a_weight(first: Node, second: Node) -> Iterator[Use]:
    """As τ is in τx + (1 − τ)y."""
    for one, other in ((first.factors, second.factors), (second.factors, first.factors)):
        name = _taken_from_one(one[0].children[0]) if one[0].is_group("(") and not one[0].scripts else ""
        if name and one[1:] and other[1:] and plain_name(other[0]) == name:
            yield Use(name, "as a weight", (r"\geq 0", r"\leq 1"))


def _taken_from_one(node: Node) -> str:
    is_a_weight = _is_taken_from_one(node) and node.children[1].text in _WEIGHTS
    return (is_a_weight and plain_name(node.children[1])) or ""


def _is_taken_from_one(node: Node) -> bool:
    return node.kind == "sum" and [mark.text for mark in node.marks] == ["-"] and written(node.children[0]) == "1"


def allows(hypothesis: Formula, name: str, bounds: Sequence[str]) -> bool:
    """Whether what the text says of a letter leaves its usual bounds in force. μ ∈ ℝ, λ ≠ 0 and θ ∈ [0, 2] do not."""
    if hypothesis.spelling.startswith(f"|{name}|"):
        return False
    listed, _, space = hypothesis.spelling.partition(r"\in")
    if space == r"\mathbb{R}" and name in listed.split(","):
        return False
    if (sides := with_sides(hypothesis).sides) is None or hypothesis.mentions[:1] != (name,):
        return True
    left, sign, right = (sides[0].spelling, sides[1].text, sides[2].spelling)
    if right == name and sign in _MIRRORED:
        left, sign, right = right, _MIRRORED[sign], left
    if left != name:
        return len(hypothesis.mentions) > 1
    if sign in ("<", r"\leq"):
        return right != "0" and not right.startswith("-")
    is_at_most_one = bounds[-1].endswith("1") and bounds[-1] != r"\geq 1"
    if bounds[-1] == r"\geq 1" and not _WHOLE.search(sign + right):
        return False
    if sign in (">", r"\geq"):
        return right == "0" if is_at_most_one else not right.startswith("-")
    return sign == r"\in" and bool((_WITHIN_ONE if is_at_most_one else _POSITIVE).match(right))
