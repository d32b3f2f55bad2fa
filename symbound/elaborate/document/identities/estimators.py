"""What the notation of stochastic gradients says by itself. A step may follow from it, and is never proved by it."""

import re
from collections.abc import Iterator, Sequence, Set

from symbound.elaborate.document.identities import draws
from symbound.elaborate.document.identities.common import Identity, equation, joined, operands, signed_terms
from symbound.elaborate.document.identities.draws import Draw, Mean, is_settled
from symbound.elaborate.document.identities.independence import sum_of_squares
from symbound.syntax.alphabet import core, subscript_letters
from symbound.syntax.families import letters_of
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import is_transpose

_AVERAGE = re.compile(r"\\frac\{1\}\{([nNmM])\}\\sum_\{([ij])=1\}\^\{\1\}")
_MEAN_OF = re.compile(
    r"\\mathbb\{E\}(?:_\{[^{}]+\})?[\[(]?(\\\w+\{(?:[gGv]|\\nabla)\}|[gGv])"
    r"(?:_\{\w\}|[fF]?\([^()]+\))(?:\\mid.*)?[\])]?"
)
_LAW = re.compile(r"\\sim[^}]*")
_LOSSES = (*"fFghrRL", r"\ell", r"\psi", r"\phi")
_SCALES = (r"\eta", r"\gamma", r"\alpha", r"\beta")


def unbiased_letter(formula: Formula) -> str:
    """The g of 𝔼[gₜ | ℱₜ] = ∇f(xₜ)."""
    left, right = (side.spelling for side in formula.sides[::2]) if formula.sides else ("", "")
    return match[1] if (match := _MEAN_OF.fullmatch(left)) and draws.GRADIENT.fullmatch(right) else ""


def unbiased(step: Formula, defined: Set[str], named: Set[str]) -> Iterator[Identity]:
    """`defined` are the functions with a formula of their own, and `named` the letters of unbiased gradients."""
    found: dict[str, Identity] = {}
    for mean in draws.means_in(step) if len(set(_LAW.findall(step.spelling))) < 2 else ():
        own = [*draws.at_samples(mean.operand, step, defined), *draws.by_name(mean.operand, step, named)]
        for drawn in dict.fromkeys(one.drawn for one in own):
            alike = list(dict.fromkeys(one for one in own if one.drawn == drawn))
            if all(one.whole and is_settled(one.point, alike) for one in alike):
                found |= {left: (alike[0].words, equation(left, right)) for left, right in _means_of(mean, alike)}
    return iter(found.values())


def _means_of(mean: Mean, own: Sequence[Draw]) -> Iterator[tuple[str, str]]:
    """A mean over the draw alone puts the whole in its place. A mean over everything does so under that mean."""
    is_alone = all(draws.is_over_the_draw_alone(mean, one) for one in own)
    if not (is_alone or (mean.is_total and all(map(draws.is_fresh, own)))):
        return

    def averaged(node: Node) -> str:
        text = written(node)
        for one in own:
            text = text.replace(one.sampled, f"({one.whole})")
        return text

    def outcome(text: str) -> str:
        return text if is_alone else mean.of(text)

    yield from ((mean.of(one.sampled), one.whole) for one in own if is_alone)
    for node in nodes_in(mean.operand):
        if not _holds_a_draw(written(node), own):
            continue
        if (node.is_group(r"\langle") or (node is mean.operand and not is_alone)) and _is_affine(node, own):
            yield mean.of(written(node)), outcome(averaged(node))
        elif _is_a_square(node) and _is_affine(inside := node.children[0], own):
            power = spell(node.scripts)
            if not _is_centred(inside, own):
                noise = rf"\|{written(inside)} - ({averaged(inside)})\|{power}"
                yield mean.of(written(node)), mean.of(noise) + " + " + outcome(rf"\|{averaged(inside)}\|{power}")
            elif _is_over_the_draws(inside, own) and (total := sum_of_squares(node, mean.of)):
                yield mean.of(written(node)), total


def _holds_a_draw(text: str, own: Sequence[Draw]) -> bool:
    return any(one.sampled in text for one in own)


def _is_a_square(node: Node) -> bool:
    return node.is_group(r"\|") and spell(node.scripts).replace("_{2}", "") == "^{2}"


def _is_centred(node: Node, own: Sequence[Draw]) -> bool:
    """Whether it is a multiple or a sum of the differences between a draw and its mean."""
    inside = node.factors[-1].children[0] if node.factors[-1].is_group("(", "[") else node
    differences = (f"{a}-{b}" for one in own for a, b in ((one.sampled, one.whole), (one.whole, one.sampled)))
    return not {written(node), written(inside)}.isdisjoint(differences)


def _is_over_the_draws(node: Node, own: Sequence[Draw]) -> bool:
    """Whether each term of its one sum has a draw of its own."""
    below = [one.script("SUB") for one in node.factors if one.text == r"\sum"]
    index = below[0].inner[0].text if len(below) == 1 and below[0] else ""
    return all(index in subscript_letters(one.drawn) for one in own)


def _is_affine(node: Node, own: Sequence[Draw]) -> bool:
    """In the draws, with coefficients that are settled before them."""
    if not _holds_a_draw(written(node), own):
        return is_settled(written(node), own)
    if node.kind in ("sum", "signed"):
        return all(_is_affine(term, own) for term in node.children)
    if node.is_group(r"\langle"):
        pair = node.children[0].members
        has_one = sum(_holds_a_draw(written(one), own) for one in pair) == 1
        return len(pair) == 2 and has_one and not node.scripts and all(_is_affine(one, own) for one in pair)
    if node.is_group("(", "[", "{"):
        return all(map(is_transpose, node.scripts)) and _is_affine(node.children[0], own)
    factors = [one for one in node.factors if one.text != r"\cdot"]
    for start in range(len(factors)):
        for end in range(start + 1, min(start + 3, len(factors)) + 1):
            *first, last = window = factors[start:end]
            is_the_draw = joined([*first, last.without(*filter(is_transpose, last.scripts))]) in (
                x.sampled for x in own
            )
            is_a_bracket = not first and last.kind == "group" and last is not node and _holds_a_draw(written(last), own)
            if is_the_draw or (is_a_bracket and _is_affine(last, own)):
                return _are_coefficients(factors[:start], window, factors[end:], own)
    return False


def _are_coefficients(
    before: Sequence[Node], middle: Sequence[Node], after: Sequence[Node], own: Sequence[Draw]
) -> bool:
    """They only scale or sum what stands between them, and none is a function of it."""
    sums = [one for one in before if one.text == r"\sum"]
    others = [one for one in (*before, *after) if one not in sums]
    last = before[-1] if before else None
    may_call = last and last.kind == "NAME" and last.text not in _SCALES and not any(map(is_transpose, last.scripts))
    if (may_call and middle[0].kind == "group") or (last and last.kind == "OPERATOR" and last not in sums):
        return False
    if any(one.kind in ("OPERATOR", "JOIN") and one.text != r"\nabla" for one in others):
        return False
    return not others or (not _holds_a_draw(joined(others), own) and is_settled(joined(others), own))


def finite_sums(step: Formula, defined: Set[str]) -> Iterator[Identity]:
    """Beside (1/n) Σ fᵢ(x), f(x) is that average, and likewise for its gradient."""
    if average := _AVERAGE.search(step.spelling):
        for one in dict.fromkeys(draws.at_samples(step.tree, step, defined)):
            if one.drawn == average[2] and one.whole:
                yield one.words, equation(one.whole, f"{average[0]} {one.sampled}")


def gradients_of_a_sum(step: Formula, given: Formula) -> Iterator[Formula]:
    """After f(x) = Σ pᵢ fᵢ(x), ∇f is that sum of the ∇fᵢ at each point of the step."""
    left, sign, right = given.sides or (given, None, given)
    if not (sign and sign.text == "=" and left.head and len(left.head.parameters) == 1 and not right.fault):
        return
    (variable,), terms = left.head.parameters, list(signed_terms(right.tree, 1))
    parts = [(own, term.factors[:-2], term.factors[-2:]) for own, term in terms]
    for _, weights, call in parts:
        is_a_call = call[1:] and call[0].kind == "NAME" and written(call[1]) == f"({variable})"
        are_weights = all(_is_a_weight(one) and variable not in letters_of(written(one) + " 1") for one in weights)
        if not (is_a_call and are_weights and core(call[0].text) in _LOSSES):
            return
    for sign_node, operand in operands(step):
        if written(sign_node) == r"\nabla" and written(operand[0]) == left.head.name and operand[1:]:
            point = written(operand[1]._replace(scripts=())) if operand[1].is_group("(") else ""
            total = (
                rf"{'+' if own > 0 else '-'} {joined(w)} \nabla {written(call[0])}{point}" for own, w, call in parts
            )
            yield from [equation(rf"\nabla {left.head.name}{point}", " ".join(total))] if point else ()


def _is_a_weight(node: Node) -> bool:
    return node.kind in ("NUMBER", "fraction") or node.text == r"\sum" or (node.kind == "NAME" and node.text.islower())
