"""The losses and gradients of a step that are taken at a random sample, and what is settled before it is drawn."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from symbound.elaborate.document.identities.chance import MEANS, holds, parts
from symbound.elaborate.document.identities.common import joined, operands
from symbound.printing import name_text
from symbound.syntax.alphabet import core, subscript_letters
from symbound.syntax.estimated_gradients import is_an_estimate
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import spell, split
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

_MEANS_OF = {"f": ("f", "F"), "F": ("F", "f"), r"\ell": (r"\ell", "L", r"\mathcal{L}"), "L": ("L",)}
_MEANS_OF[r"\mathcal{L}"] = (r"\mathcal{L}",)
_NOISE = (r"\xi", r"\zeta")  # which is drawn afresh, as a data point z need not be
_TIME = re.compile(r"(?<=[{(\[,])([tksnr]|\\tau)([+-]\d)?(?=[})\],])")
_FIXED = re.compile(r"(\\tilde\{)?(\\mathbf\{\w\}|\\[a-z]+|\w)(?(1)\})([_^]\{[*0ij]\})?")  # as u, x*, x₀ and fᵢ are
GRADIENT = re.compile(r"\\nabla ?([fFL]|\\mathcal\{L\})\(([^(),;]+)\)")


class Draw(NamedTuple):
    sampled: str  # as ∇f(w, z), ∇f_z(w) or gₜ
    whole: str  # its mean, as ∇f(w). Empty if the step does not show it
    point: str
    drawn: str  # z, or gₜ itself
    words: str


class Mean(NamedTuple):
    sign: Node
    operand: Node
    given: list[Node]

    def of(self, text: str) -> str:
        condition = r" \mid " + ", ".join(map(written, self.given)) if self.given else ""
        return f"{written(self.sign)}[{text}{condition}]"

    @property
    def is_total(self) -> bool:
        return not (self.sign.scripts or self.given)


def means_in(step: Formula) -> Iterator[Mean]:
    for sign, operand in operands(step):
        is_bracketed = operand[0].is_group("(", "[") and not operand[0].scripts
        values, given = parts(operand[0]) if is_bracketed else ([Node("run", sign.lexeme, tuple(operand))], [])
        if sign.text in MEANS and len(values) == 1:
            yield Mean(sign, values[0], given)


def times_of(name: str) -> dict[str, int]:
    """The shift of each letter for a time in its scripts."""
    scripts = name[len(re.split(r"[_^]", name)[0]) :]
    return {letter: int(shift or 0) for letter, shift in _TIME.findall(scripts)}


def _shown(step: Formula, candidates: Sequence[str]) -> str:
    return next((one for text in candidates if (one := parse(text).spelling) in step.spelling), "")


def at_samples(node: Node, step: Formula, defined: Set[str]) -> Iterator[Draw]:
    """f(w, z), fᵢ(w; z) and f_z(w), or their gradients. `defined` are the functions that are given as no mean."""
    for factors in (one.children for one in nodes_in(node) if one.kind == "run"):
        for k, (head, group) in enumerate(pairwise(factors)):
            arguments = list(map(written, group.children[0].members)) if group.is_group("(") else []
            members = arguments if arguments[1:] else arguments + [spell(script.inner) for script in head.scripts]
            if head.text not in _MEANS_OF or len(members) != 2 or head.script("SUP") or not arguments:
                continue
            point, drawn = members
            if any(parse(member).fault for member in members) or not plain_name(parse(drawn).tree):
                continue  # as the label of f₊ and a prime are
            sign = written(factors[k - 1]) if k and r"\nabla" in factors[k - 1].text else ""
            if sign not in ("", r"\nabla") or holds([parse(point).tree], drawn.partition("_")[0]):
                continue
            letters = _MEANS_OF[head.text] if arguments[1:] else [head.text]
            scripts = spell(head.scripts) * bool(arguments[1:])
            whole = _shown(step, [f"{sign} {one}{scripts}({point})" for one in letters if one not in defined])
            own = name_text(re.sub(r"^\\nabla ?|[_(].*", "", whole) or head.text)
            words = f"the use of {own} with one argument for its mean over {name_text(drawn)}"
            sampled = joined([*factors[k - bool(sign) : k + 1], group._replace(scripts=())])
            yield Draw(sampled, whole, point, drawn, words)


def by_name(node: Node, step: Formula, unbiased: Set[str]) -> Iterator[Draw]:
    """What the text calls unbiased: gₜ beside the one gradient at an iterate of its time, g(xₜ) and ∇̃f(xₜ)."""
    gradients = {one[0]: one[2] for one in GRADIENT.finditer(step.spelling)}
    for factors in (one.factors for one in nodes_in(node)):
        for k, head in enumerate(factors):
            if head.text not in unbiased:
                continue
            words = f"the use of {name_text(head.text)} as an unbiased gradient"
            end = k + 1 + (head.kind == "OPERATOR" and is_an_estimate(head.text))
            if factors[end:] and factors[end].is_group("(") and not any(one.kind == "SUP" for one in head.scripts):
                point, *sample = map(written, factors[end].children[0].members)
                sampled = joined([*factors[k:end], factors[end]._replace(scripts=())])
                own = [whole for whole, at in gradients.items() if at == point]
                drawn = sample[0] if sample else _NOISE[0]
                yield from [Draw(sampled, own[0], point, drawn, words)] if len(own) == 1 else ()
            elif head.kind == "NAME" and (name := plain_name(head)) and (now := times_of(name)):
                own = [whole for whole, at in gradients.items() if times_of(at) == now]
                is_one = len(own) == 1 and len(subscript_letters(name)) == 1
                yield from [Draw(written(head), own[0], gradients[own[0]], name, words)] if is_one else ()


def is_over_the_draw_alone(mean: Mean, draw: Draw) -> bool:
    """It names the draw, or is conditional on the time of the draw or on the point."""
    below, now = mean.sign.script("SUB"), times_of(draw.drawn)
    if len(mean.sign.scripts) != bool(below) or (below and mean.given):
        return False
    over = spell(split(below.inner, "RELATION", r"\sim")[0]) if below else ""
    now = now or times_of(draw.point) if core(draw.drawn) in _NOISE else now
    letters = [letter for letter, shift in now.items() if not shift]
    pasts = [[draw.point], *([rf"\mathcal{{F}}_{{{letter}}}"] for letter in letters)] if letters else []
    return over == draw.drawn or over in letters or list(map(written, mean.given)) in pasts


def is_fresh(draw: Draw) -> bool:
    """Whether by custom it is drawn after its point is settled. A data point zᵢ is not."""
    return bool(times_of(draw.drawn)) or core(draw.drawn) in _NOISE


def is_settled(text: str, draws: Sequence[Draw]) -> bool:
    """Whether it is known before the draws. The next iterate is not, and nor need any other sequence be."""
    if parse(text).fault or any(holds([parse(text).tree], one.drawn.partition("_")[0]) for one in draws):
        return False
    if not any(map(is_fresh, draws)):
        return True
    now: dict[str, int] = {}
    for letter, shift in (time for one in draws for time in times_of(one.point).items()):
        now[letter] = max(shift, now.get(letter, shift))
    if any(shift < now.get(letter, shift) for one in draws for letter, shift in times_of(one.drawn).items()):
        return False
    iterates = {core(one.point) for one in draws}

    def is_past(name: str) -> bool:
        own = times_of(name)
        is_reached = bool(own) and all(letter in now and shift <= now[letter] for letter, shift in own.items())
        is_plain = not any(letter.isupper() for letter in subscript_letters(name))
        return is_reached and is_plain and (core(name) in iterates or all(own[x] < now[x] for x in own))

    return all(_FIXED.fullmatch(name) or is_past(name) for name in parse(text).mentions if not name.endswith(")"))
