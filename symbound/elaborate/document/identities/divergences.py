"""Standard facts on the divergences that a step names. A step may follow from them, and is never proved by them."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from symbound.elaborate.document.identities.common import Identity, equation, joined, pairs_called
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import at_member
from symbound.syntax.lexemes import spell, split
from symbound.syntax.operators import letters_in_scripts
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

BREGMAN = re.compile(r"(?:[DBV]|\\mathcal\{[DB]\})_\{(\\(?:psi|Psi|phi|Phi|omega)|[hRFf])\}")
_PRIORS = (r"\pi", "P", r"\pi_{0}", "P_{0}", "Q_{0}")
_POSTERIORS = (r"\rho", "Q", r"\mathcal{Q}", r"\rho^{2}", "Q^{2}")
_EXAMPLE = re.compile(r"\((x|X|\\mathbf\{x\})('?),[yY]\2\)")
_BINARY = (r"\mathrm{kl}", r"\mathsf{kl}")
_LOG_2 = re.compile(r"\\l(og|n)\(?2")
_SAMPLES = ("S", r"\mathcal{S}", r"\mathbb{S}")


class _Mean(NamedTuple):
    sign: str
    variable: str
    law: str
    operand: Sequence[Node]


def _means(step: Formula) -> Iterator[_Mean]:
    for run in (node.children for node in nodes_in(step.tree) if node.kind == "run"):
        for k, sign in enumerate(run[:-1]):
            if sign.text == r"\mathbb{E}" and [script.kind for script in sign.scripts] == ["SUB"]:
                variable, *laws = map(spell, split(sign.scripts[0].inner, "RELATION", r"\sim"))
                variable, laws = (variable, laws) if laws or variable.rstrip("'") in _SAMPLES else ("", [variable])
                is_bracketed = run[k + 1].is_group("[") and not run[k + 1].scripts
                yield _Mean(
                    written(sign), variable, "".join(laws), run[k + 1 : k + 2] if is_bracketed else run[k + 1 :]
                )


def changes_of_measure(step: Formula) -> Iterator[Identity]:
    """𝔼_ρ[log G] ≤ KL(ρ ‖ π) + log 𝔼_π[G], for each G of which the step takes a mean under π."""
    means = list(_means(step))
    for head, (first, second), divergence in pairs_called(step):
        own = next((one for one in means if one.law == first), None) if plain_name(head) in DIVERGENCES else None
        if own is None:
            continue
        for other in (one for one in means if one.law == second):
            body = equation(joined(other.operand), "0")
            is_captured = other.variable != own.variable and (own.variable in body.mentions or not own.variable)
            if is_captured or (own.variable and not other.variable):
                continue
            renamed = (
                body if other.variable == own.variable else at_member(body, other.variable, parse(own.variable).lexemes)
            )
            if renamed and renamed.sides and "exp" in body.spelling.replace("e^", "exp"):
                bound = rf"{divergence} + \log({other.sign}[{joined(other.operand)}])"
                text = rf"{own.sign}[\log({renamed.sides[0].spelling})] \leq {bound}"
                yield "the Donsker–Varadhan inequality", with_sides(parse(text))


def exchanged_means(step: Formula) -> Iterator[Identity]:
    """A prior ignores the sample, and a posterior a new example, so the means over them change places."""
    for outer in (
        one for one in _means(step) if one.variable.rstrip("'") in _SAMPLES or _EXAMPLE.fullmatch(one.variable)
    ):
        whole = parse(joined(outer.operand[0].children[0].factors if outer.operand[0].is_group("[") else outer.operand))
        inner = next(_means(whole), None) if not whole.fault else None
        laws = (
            _PRIORS if outer.variable[0] != "(" else (*_PRIORS, *_POSTERIORS) if inner and "h" in inner.variable else ()
        )
        is_apart = inner and inner.variable not in letters_in_scripts(outer.law)
        if inner and is_apart and inner.law in laws and whole.spelling == inner.sign + joined(inner.operand):
            body = joined(inner.operand)
            sides = (f"{a.sign}[{b.sign}[{body}]]" for a, b in ((outer, inner), (inner, outer)))
            noun = "prior" if outer.variable[0] != "(" else "law"
            yield (
                f"the use of {name_text(inner.law)} for a {noun} that ignores {name_text(outer.variable)}",
                equation(*sides),
            )


def of_divergences(step: Formula, reason: str) -> Iterator[Identity]:
    """Pinsker's inequality, where the step names it, and the bounds on the divergence of two Bernoulli laws."""
    for head, (first, second), whole in pairs_called(step):
        if plain_name(head) in _BINARY or ("pinsker" in reason and plain_name(head) == "d"):
            yield from _bounds_on_kl(whole, f"({first})", f"({second})", step)
        elif "pinsker" in reason and plain_name(head) in (*DIVERGENCES, "D"):
            for norm in (node for node in nodes_in(step.tree) if node.is_group(r"\|") and node.script("SUB")):
                plain = written(norm._replace(scripts=norm.scripts[:1]))
                if plain in (rf"\|{first}-{second}\|_{{1}}", rf"\|{second}-{first}\|_{{1}}"):
                    yield "Pinsker's inequality", with_sides(parse(rf"{plain} \leq \sqrt{{2 {whole}}}"))
    for mean in _means(step):
        body = parse(joined(mean.operand))
        for head, members, whole in pairs_called(body) if not body.fault else ():
            if plain_name(head) in _BINARY:
                inside = r" \| ".join(f"{mean.sign}[{member}]" for member in members)
                text = rf"{written(head)}({inside}) \leq {mean.sign}[{whole}]"
                yield f"the convexity of {name_text(written(head))}", with_sides(parse(text))


def _bounds_on_kl(whole: str, q: str, p: str, step: Formula) -> Iterator[Identity]:
    """Each where the step has its form."""
    has_a_square, text = "^{2}" in step.spelling or r"\sqrt" in step.spelling, step.spelling
    bounds = {
        ("Pinsker's inequality", rf"\geq 2 ({q} - {p})^2"): has_a_square,
        ("the χ² bound on kl", rf"\leq \frac{{({q} - {p})^2}}{{{p} (1 - {p})}}"): has_a_square and f"1-{p[1:]}" in text,
        ("the bound on the entropy of a coin", rf"\geq {q} \ln \frac{{1}}{{{p}}} - \ln 2"): _LOG_2.search(text),
    }
    return ((words, with_sides(parse(whole + bound))) for (words, bound), fits in bounds.items() if fits)


def binary_divergences(step: Formula, given: Set[str]) -> Iterator[Identity]:
    """kl(q ‖ p) may be written out, where the step has a 1 − q or a 1 − p."""
    for head, (q, p), whole in pairs_called(step):
        is_written_out = f"1-{q}" in step.spelling or f"1-{p}" in step.spelling
        if plain_name(head) in _BINARY and written(head) not in given and is_written_out:
            value = rf"({q}) \cdot \ln \frac{{{q}}}{{{p}}} + (1 - ({q})) \cdot \ln \frac{{1 - ({q})}}{{1 - ({p})}}"
            yield f"the meaning of {name_text(written(head))}", equation(whole, value)


def bregman_signs(step: Formula) -> Iterator[Identity]:
    for name in dict.fromkeys(written(head) for head, _, _ in pairs_called(step) if BREGMAN.fullmatch(written(head))):
        yield f"the use of {name_text(name)} for a Bregman divergence", parse(rf"\forall a, b: {name}(a, b) \geq 0")


def bregman(step: Formula, given: Set[str], results: Sequence[Formula]) -> Iterator[Identity]:
    """Where the text has no formula for D_ψ(x, y) and the step or an equation has ∇ψ, it has the usual one."""
    for head, (x, y), whole in pairs_called(step):
        if match := BREGMAN.fullmatch(written(head)):
            words, psi = f"the use of {name_text(written(head))} for a Bregman divergence", match[1]
            equations = (one for one in results if one.sides and one.sides[1].text == "=")
            gradient = parse(rf"\nabla {psi}").spelling
            if written(head) not in given and any(gradient in one.spelling for one in (step, *equations)):
                yield (
                    words,
                    equation(whole, rf"{psi}({x}) - {psi}({y}) - \langle \nabla {psi}({y}), {x} - ({y}) \rangle"),
                )
