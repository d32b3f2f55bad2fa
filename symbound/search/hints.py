"""Inequalities that the goal as written suggests, and that expanding it would hide."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import constant, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Term

from . import theories
from .evident import Evident
from .factoring import tidy
from .forms import MAX_ALIKE
from .norms import summed_inner_products, triangles
from .order import sandwiched, traced
from .size_bounds import squares_of_sums
from .workspace import Node, Workspace


def as_written(evident: Evident) -> Iterator[Node | None]:
    ws = evident.ws
    parts = [term for term in t.subterms(*ws.written) if ws.is_written_free(term)]
    yield from _inner_products(evident, parts)
    yield from triangles(ws, parts)
    yield from summed_inner_products(ws, parts)
    yield from squares_of_sums(ws, list(ws.known))
    yield from _definite_forms(ws)
    for term in t.subterms(*ws.written, *ws.given):
        yield from theories.nodes("hints", ws, term)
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
    if constant(poly) is None and (signed := ws.nonneg(poly) or ws.nonneg(scaled(poly, -1))):
        for sign, pair in ((-1, (operand, t.ONE)), (1, (t.ONE, operand))):
            if tangent := ws.apply("log_det_le", *pair):
                node = ws.times(signed, tangent)
                logs = ws.product(scaled(signed.poly, sign), ws.normal(t.log(operand)))
                yield ws.transport(node, plus(logs, tidy(ws, minus(node.poly, logs))))


def _definite_forms(ws: Workspace) -> Iterator[Node | None]:
    """vᵀWv > 0 for each v ≠ 0, which gives the sign of an eigenvalue."""
    for vector in (fact for fact in list(ws.known) if fact.relation == "!=" and fact.shape != SCALAR):
        square = (vector.shape[0], vector.shape[0])
        for weight in (fact for fact in list(ws.known) if fact.shape == square and fact.relation != "!="):
            v = ws.term(vector.poly, vector.shape)
            strict = weight.strict and ws.derive("gram_pos", [v, ws.term(weight.poly, square)], vector, weight)
            yield strict or traced(ws, sandwiched(ws, vector.poly, vector.shape, weight))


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
        one, other = ws.normal(a), ws.normal(b)
        if max(len(one), len(other)) < 2 or weight.shape != (b.shape[0],) * 2:
            continue
        if proof := ws.nonneg(ws.normal(weight), weight.shape):
            if one != other:
                yield ws.derive("cauchy_schwarz", [a, weight, b], proof)
            else:
                square = sandwiched(ws, one, a.shape, proof)
                yield from (square, traced(ws, square))
                yield ws.apply("gram_pos", a, weight) if any(k.relation == "!=" for k in ws.known) else None
