"""What the notation of PAC-Bayes bounds says by itself: the risk of a posterior, and divergences between named laws."""

import re
from collections.abc import Iterator, Sequence, Set

from symbound.elaborate.document.identities.common import Identity, equation, operands, pairs_called, signed_terms
from symbound.elaborate.document.identities.draws import means_in
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.printing import name_text
from symbound.syntax.formulas import Formula
from symbound.syntax.trees import written
from symbound.syntax.usage import plain_name

_OVER_A_POSTERIOR = re.compile(r"\\mathbb\{E\}_\{(?P<point>\\?[a-z]+)\\sim ?(?P<law>Q|\\rho|\\hat\{\\rho\})\}")
_RISK = re.compile(r"(\\(hat|tilde)\{)?(\\mathcal\{)?[RLr]\}*(_\{[^{}]*(\{\w\})?\})?")
_GAUSSIAN = re.compile(r"\\mathcal\{N\}\(")
_COPIES = re.compile(r"(\\?[A-Za-z]+)\^\{([2nm])\}")
_OVER_A_GHOST_SAMPLE = re.compile(r"\\mathbb\{E\}_\{S'(\\sim.*)?\}")
_ON_A_GHOST_SAMPLE = re.compile(r"(?:\\hat\{(?P<hat>[RL])\}|(?P<plain>[RL]))_\{S'\}\((?P<point>[hfw])\)")


def of_risks(step: Formula, defined: Set[str]) -> Iterator[Identity]:
    """R(Q) is the mean of R(h) under Q, and R(h) that of the risk on a second sample. `defined` are no such means."""
    calls = [(written(head), written(group)) for head, (group, *_) in operands(step) if group.is_group("(")]
    for over in _OVER_A_POSTERIOR.finditer(step.spelling):
        for name, argument in dict.fromkeys(calls):
            is_meant = argument == f"({over['law']})" and (name, f"({over['point']})") in calls
            if is_meant and _RISK.fullmatch(name) and name not in defined:
                words = f"the use of {name_text(name)} at a law for its mean under that law"
                yield words, equation(name + argument, f"{over[0]}[{name}({over['point']})]")
    for mean in (one for one in means_in(step) if _OVER_A_GHOST_SAMPLE.fullmatch(written(one.sign)) and not one.given):
        terms = [(sign, written(term)) for sign, term in signed_terms(mean.operand, 1)]
        ghosts = [_ON_A_GHOST_SAMPLE.fullmatch(text) for _, text in terms if "S'" in text]
        if len(ghosts) != 1 or not (found := ghosts[0]):
            continue
        letter, point = found["hat"] or found["plain"], f"({found['point']})"
        for name in (letter, f"{letter}_{{D}}", rf"{letter}_{{\mathcal{{D}}}}"):
            value = " ".join("+-"[sign < 0] + text.replace(found[0], name + point) for sign, text in terms)
            words = f"the use of {name_text(name)} for the mean of the risk on a second sample"
            yield from [(words, equation(mean.of(written(mean.operand)), value))] * ((name, point) in calls)


def of_named_laws(step: Formula, results: Sequence[Formula]) -> Iterator[Identity]:
    """KL(Q ‖ P) with the Gaussians that the text gives for Q and P, and that of two products."""
    given = (one.sides for one in reversed(results) if one.sides and one.sides[1].text == "=")
    laws = {left.spelling: right.spelling for left, _, right in given if _GAUSSIAN.match(right.spelling)}
    for head, pair, whole in pairs_called(step):
        if plain_name(head) not in DIVERGENCES:
            continue
        name, values = written(head), [laws.get(one, one) for one in pair]
        factors, copies = [one.split(r"\otimes") for one in pair], [_COPIES.fullmatch(one) for one in pair]
        if values != pair and all(map(_GAUSSIAN.match, values)):
            yield "the laws that the text gives", equation(whole, rf"{name}({values[0]} \| {values[1]})")
        elif len(factors[0]) == len(factors[1]) > 1:
            total = " + ".join(rf"{name}({q} \| {p})" for q, p in zip(*factors, strict=True))
            yield "the divergence of two products", equation(whole, total)
        elif copies[0] and copies[1] and copies[0][2] == copies[1][2]:
            single = rf"{name}({copies[0][1]} \| {copies[1][1]})"
            yield "the use of a power for independent copies", equation(whole, rf"{copies[0][2]} \cdot {single}")
