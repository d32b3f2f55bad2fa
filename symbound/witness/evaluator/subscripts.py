"""Means under a law that is only a letter, as in 𝔼_{h ∼ Q}, written out over two points. Witnesses rest on this."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.syntax.operators import PROBABILITY, operator_named

from .matrices import Unknown

_SUBSCRIPT = re.compile(r"\\mathbb\{E\}_\{(?:(.*)\\sim)? *([^(]*)(?:\((.*)\))?\}\\left\[□ *\\right\]")


class FreeLaw(NamedTuple):
    letter: str
    variable: str  # empty if the subscript names none

    @property
    def weights(self) -> tuple[Term, Term]:
        first = t.symbol(rf"{self.letter}(\omega_{{1}})")
        return first, t.sub(t.ONE, first)


def free_law(given: Sequence[Term]) -> FreeLaw | None:
    """The reader marks such a law as a density. Any other subscript may have a meaning that we miss."""
    if not given or t.kind(given[0]) != "law":
        return None
    name = given[0].args[0].data if given[0].args[0].op == "apply" else ""
    if operator_named(name) is not PROBABILITY or not (match := _SUBSCRIPT.fullmatch(name)):
        raise Unknown
    return FreeLaw(match[2].strip(), (match[1] or match[3] or "").strip())


def _laws(*facts: Fact) -> set[FreeLaw]:
    parts = t.subterms(*(side for fact in facts for side in fact[1:]))
    return {law for part in parts if (law := free_law([part]))}


def without_variables(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
    """Each mean over a named variable becomes a sum. All the laws are on the same points, and all else is constant."""
    laws, parts = _laws(claim, *hypotheses), list(t.subterms(*(s for f in (claim, *hypotheses) for s in f[1:])))
    if not laws:
        return claim, list(hypotheses)
    heads = {re.split(r"\\left|_", part.data)[0] for part in parts if part.op == "apply" and part.args}
    if not _laws(claim) or any(law.letter.partition("_")[0] in heads for law in laws):
        raise Unknown  # more is said of the law
    if any(t.kind(part) == "mean" and not free_law(part.args[1:]) for part in parts):
        raise Unknown  # the law of a plain mean may be one of them
    if not any(law.variable for law in laws):
        return claim, list(hypotheses)
    names: dict[t.Shape, str] = {}

    def visit(term: Term) -> Term:
        law = free_law(term.args[1:]) if t.kind(term) in ("mean", "known") else None
        if law is None:
            return t.with_args(term, *map(visit, term.args)) if term.args else term
        body = visit(term.args[0])
        if term.data == "known":
            return t.operator("known", body)
        own = [v for v in body.free if v.op == "symbol" and v.data.endswith(" ") and v.data.strip() == law.variable]
        if not law.variable or len(own) > 1:
            raise Unknown
        points = [
            {v: t.symbol(rf"{names.setdefault(v.shape, law.variable)}(\omega_{{{k}}})", v.shape) for v in own}
            for k in (1, 2)
        ]
        return t.add(*(t.mul(w, t.substitute(body, at)) for w, at in zip(law.weights, points, strict=True)))

    def written(fact: Fact) -> Fact:
        is_mean = fact.relation == "exists" and t.kind(fact.left) == "mean"
        return Fact("=" if is_mean else fact.relation, visit(fact.left), visit(fact.right))

    claim, *facts = map(written, (claim, *hypotheses))
    variables = {law.variable for law in laws}
    stated = [fact for fact in facts if t.kind(fact.left) not in ("known", "random")]
    if any(v.data.endswith(" ") or v.data in variables for fact in (claim, *stated) for v in fact.free):
        raise Unknown  # a hypothesis on the variable may describe the support
    facts = [fact for fact in facts if not any(v.data.endswith(" ") for v in fact.free)]
    facts += [t.sign(">", weight) for law in sorted(laws) for weight in law.weights]
    letters = sorted({v for fact in (claim, *facts) for v in fact.free if v.op == "symbol"}, key=repr)
    return claim, facts + [Fact("exists", *[t.operator("known", letter)] * 2) for letter in letters]
