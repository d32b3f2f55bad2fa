"""Inequalities that the goal as written suggests, and that expanding it would hide."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import scaled
from symbound.kernel.terms import SCALAR, Term

from .evident import Evident
from .lemmas import MAX_ALIKE
from .order import sandwiched, traced
from .workspace import Node


def as_written(evident: Evident) -> Iterator[Node | None]:
    ws = evident.ws
    parts = [term for term in t.subterms(*ws.written) if ws.is_written_free(term)]
    yield from _inner_products(evident, parts)
    for term in parts:
        if term.op in ("sum", "expect") and term.shape[0] == term.shape[1]:
            yield ws.attempt("binder_nonneg", term)
        elif term.op == "abs" and len(ws.normal(term.args[0])) > 1:
            yield from (ws.apply("le_of_mul_self_le", term, side) for side in (term.args[0], t.neg(term.args[0])))
        elif term.op == "mul" and term.shape == SCALAR and term.args[-1].op == "log":
            yield from _weighted_tangents(evident, t.mul(*term.args[:-1]), term.args[-1].args[0])


def _weighted_tangents(evident: Evident, weight: Term, operand: Term) -> Iterator[Node]:
    """For w log u, as in an entropy."""
    ws = evident.ws
    poly = ws.normal(weight)
    if len(poly) > 1 and (signed := ws.nonneg(poly) or ws.nonneg(scaled(poly, -1))):
        for pair in ((operand, t.ONE), (t.ONE, operand)):
            if tangent := ws.apply("log_det_le", *pair):
                yield ws.times(signed, tangent)


def _inner_products(evident: Evident, parts: list[Term]) -> Iterator[Node | None]:
    ws = evident.ws
    pairs: list[tuple[Term, Term, Term]] = []
    sizes: list[Term] = []
    for term in parts:
        if term.op in ("norm", "abs") or (term.op == "pow" and t.literal(term.args[1]) == 2 and term.shape == SCALAR):
            sizes.append(term.args[0])
        if term.op == "mul":
            factors = term.args[next((k for k, f in enumerate(term.args) if f.shape != SCALAR), 0) :]
            left, right = factors[0], factors[-1]
            inner = factors[1:-1] or (t.identity(right.shape[0]),)
            if len(factors) > 1 and t.mul(left, *inner, right).shape != t.MISFIT and left.shape == right.shape[::-1]:
                pairs.append((t.transpose(left), t.mul(*inner), right))
    pairs += [(a, t.identity(a.shape[0]), a) for a in sizes]
    pairs += [
        (a, t.identity(a.shape[0]), b) for a, b in combinations(sizes[:MAX_ALIKE], 2) if a.shape == b.shape != SCALAR
    ]
    for a, weight, b in dict.fromkeys(pairs):
        left, right = ws.normal(a), ws.normal(b)
        if max(len(left), len(right)) < 2 or weight.shape != (b.shape[0],) * 2:
            continue
        if proof := ws.nonneg(ws.normal(weight), weight.shape):
            if left != right:
                yield ws.derive("cauchy_schwarz", [a, weight, b], proof)
            else:
                square = sandwiched(ws, left, a.shape, proof)
                yield from (square, traced(ws, square))
                yield ws.apply("gram_pos", a, weight) if any(k.relation == "!=" for k in ws.known) else None
