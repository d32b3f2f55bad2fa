"""What the notation of stochastic gradients says by itself. A step may follow from it, and is never proved by it."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.identities.chance import MEANS, call, holds, parts
from symbound.elaborate.document.identities.common import Identity, equation, joined
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.indices import Time, timed
from symbound.syntax.lexemes import spell, split
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

_LOSSES = ("f", "F", r"\ell", "L", r"\mathcal{L}")
_AVERAGE = re.compile(r"\\frac\{1\}\{([nNmM])\}\\sum_\{([ij])=1\}\^\{\1\}")
_MEAN_OF = re.compile(r"\\mathbb\{E\}(?:_\{\w\})?[\[(]((?:\\\w+\{)?[gGv]\}?)_\{\w\}(?:\\mid.*)?[\])]")
_FIXED = re.compile(r"(\\mathbf\{\w\}|\\[a-z]+|\w)([_^]\{[*0]\})?")  # as u, x* and x₀ are
_LAW = re.compile(r"\\sim[^}]*")
_GRADIENT = re.compile(r"\\nabla ?([fFL]|\\mathcal\{L\})\(([^(),;]+)\)")


class _Estimate(NamedTuple):
    sampled: str  # as ∇f(w, z), ∇f_z(w) or gₜ
    whole: str  # as ∇f(w)
    point: str
    drawn: str  # z, or gₜ itself
    words: str


def _of_losses(inside: Node, defined: Set[str]) -> Iterator[_Estimate]:
    for factors in (node.children for node in nodes_in(inside) if node.kind == "run"):
        for k, (head, group) in enumerate(pairwise(factors)):
            members = list(map(written, group.children[0].members)) if group.is_group("(") else []
            members += [spell(script.inner) for script in head.scripts]
            if head.text not in _LOSSES or len(members) != 2 or head.script("SUP") or head.text in defined:
                continue
            if any(parse(member).fault for member in members):  # as the label of f₊ and a prime are
                continue
            point, drawn = members
            gradient = r"\nabla " * (k > 0 and written(factors[k - 1]) == r"\nabla")
            sampled, whole = gradient + joined([head, group._replace(scripts=())]), f"{gradient}{head.text}({point})"
            words = f"the use of {name_text(head.text)} with one argument for its mean over {name_text(drawn)}"
            if plain_name(parse(drawn).tree) and not holds([parse(point).tree], drawn.partition("_")[0]):
                yield _Estimate(sampled, whole, point, drawn, words)


def unbiased_letter(formula: Formula) -> str:
    """The g of 𝔼[gₜ | ℱₜ] = ∇f(xₜ)."""
    left, right = (side.spelling for side in formula.sides[::2]) if formula.sides else ("", "")
    return match[1] if (match := _MEAN_OF.fullmatch(left)) and _GRADIENT.fullmatch(right) else ""


def _stem(name: str) -> str:
    return name.partition("_")[0]


def _by_name(step: Formula, unbiased: Set[str]) -> Iterator[_Estimate]:
    """The gₜ that the text calls unbiased, beside the one gradient at an iterate of the same time."""
    for name in (name for name in step.mentions if _stem(name) in unbiased and _time_of(name)):
        gradients = {one[0]: one[2] for one in _GRADIENT.finditer(step.spelling) if _time_of(one[2]) == _time_of(name)}
        for gradient, point in gradients.items() if len(gradients) == 1 else ():
            yield _Estimate(name, gradient, point, name, f"the use of {name_text(name)} as an unbiased gradient")


def _time_of(name: str) -> Time | None:
    return found[1] if (found := timed(name)) and found[1].letter else None


def _is_known(text: str, estimate: _Estimate) -> bool:
    """Whether it is settled before the draw. The next iterate is not, and nor need any other sequence be."""
    now, iterates = _time_of(estimate.drawn), set(map(_stem, parse(estimate.point).mentions))
    for name in (name for name in parse(text).mentions if now and not name.endswith(")")):
        time = _time_of(name)
        is_past = now and time and _stem(name) in iterates and time.letter == now.letter and time.shift <= now.shift
        if not is_past and not _FIXED.fullmatch(name):
            return False
    return not holds([parse(text).tree], estimate.drawn.partition("_")[0])


def unbiased(step: Formula, defined: Set[str], named: Set[str]) -> Iterator[Identity]:
    """`defined` are the functions with a formula of their own, and `named` the letters of unbiased gradients."""
    runs = [node.children for node in nodes_in(step.tree) if node.kind == "run"]
    if len(set(_LAW.findall(step.spelling))) > 1:
        return
    for mean, operand in ((run[k], run[k + 1 :]) for run in runs for k in range(len(run) - 1) if run[k].text in MEANS):
        inside = Node("run", mean.lexeme, tuple(operand))
        own = (one for one in _by_name(step, named) if one.sampled in written(inside))
        for one in dict.fromkeys([*_of_losses(inside, defined), *own]):
            if parse(one.whole).spelling in step.spelling and _is_known(one.point, one):
                yield from ((one.words, identity) for identity in _means_of(one, mean, operand))


def _means_of(one: _Estimate, mean: Node, operand: Sequence[Node]) -> Iterator[Formula]:
    """A mean over the draw alone gives the whole. A mean over everything does so within an inner product."""
    below, now = mean.script("SUB"), _time_of(one.drawn)
    given = parts(operand[0])[1] if operand[0].is_group("(", "[") else []
    over = spell(split(below.inner, "RELATION", r"\sim")[0]) if below else ""
    if len(mean.scripts) != bool(below) or (below and given):
        return
    pasts = [[one.point], [rf"\mathcal{{F}}_{{{now.letter}}}"]] if now and not now.shift else []
    if over == one.drawn or (pasts and now and (over == now.letter or list(map(written, given)) in pasts)):
        yield equation(call(written(mean), parse("[0]").tree, [one.sampled], given), one.whole)
    elif now and not (below or given):
        products = (node for part in operand for node in nodes_in(part) if node.is_group(r"\langle"))
        for pair in (list(map(written, node.children[0].members)) for node in products):
            others = [text for text in pair if text != parse(one.sampled).spelling]
            if len(pair) == 2 and len(others) == 1 and _is_known(others[0], one):
                sides = (rf"{written(mean)}[\langle {x}, {others[0]} \rangle]" for x in (one.sampled, one.whole))
                yield equation(*sides)


def finite_sums(step: Formula, defined: Set[str]) -> Iterator[Identity]:
    """Beside (1/n) Σ fᵢ(x), f(x) is that average, and likewise for its gradient."""
    if average := _AVERAGE.search(step.spelling):
        for one in dict.fromkeys(_of_losses(step.tree, defined)):
            if one.drawn == average[2] and parse(one.whole).spelling in step.spelling:
                yield one.words, equation(one.whole, f"{average[0]} {one.sampled}")
