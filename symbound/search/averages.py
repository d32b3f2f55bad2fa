"""Inequalities between sums, or between expectations, over one range."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, minus
from symbound.kernel.domain import closed, length, opened
from symbound.kernel.terms import SCALAR, Shape, Term

from . import lemmas
from .evident import Evident
from .forms import MAX_ALIKE, Key, raised, ratio, single
from .multiples import cancelling
from .workspace import Node, Workspace

MAX_TERMWISE = 12


def suggested(evident: Evident, poly: Poly, shape: Shape, bad: list[Key]) -> Iterator[Node | None]:
    ws = evident.ws
    binders = {atom: binder for atom in ws.atoms_in(poly) if (binder := ws.binder(atom))}
    for op in ("sum", "expect"):
        first = next((binder for binder in binders.values() if binder.op == op), None)
        if first and opened(first)[0] not in ws.term(poly, shape).free:
            alike = {atom: binder for atom, binder in binders.items() if binder.args[1:] == first.args[1:]}
            bodies = {atom: opened(binder)[1] for atom, binder in alike.items()}
            yield from _termwise(evident, poly, shape, first, bodies)
            yield from _spreads(ws, first, list(bodies.values())) if bad else ()


def _mean(first: Term, total: Term) -> Term:
    return t.div(total, length(first)) if first.op == "sum" else total


def _termwise(
    evident: Evident, poly: Poly, shape: Shape, first: Term, bodies: dict[int, Term]
) -> Iterator[Node | None]:
    """Sums compare as their terms do, and a tangent to each term gives Jensen's inequality."""
    ws = evident.ws
    if any(sum(k for atom, k in scalars if atom in bodies) not in (0, 1) for scalars, _ in poly):
        return
    inner = {key: value for key, value in poly.items() if not bodies.keys().isdisjoint(ws.atoms_in({key: value}))}
    body = t.add(ws.term(inner, shape, dict(bodies.items())), _mean(first, ws.term(minus(poly, inner), shape)))
    yield ws.attempt("binder_nonneg", closed(first, body))
    term = ws.reduce(ws.normal(body), shape).poly
    facts = lemmas.suggested(evident, term, shape, *evident.sorted_terms(term, shape))
    for node in list(cancelling(evident, [ws.reduced(fact) for fact in facts if fact], term, shape))[:MAX_TERMWISE]:
        yield ws.attempt("binder_nonneg", closed(first, ws.term(ws.remember(node).poly, shape)))


def _spreads(ws: Workspace, first: Term, bodies: list[Term]) -> Iterator[Node | None]:
    """The Cauchy–Schwarz inequality, and that a variance is not negative."""
    halves = [half for body in bodies if (half := _square_root(ws, body))][:MAX_ALIKE]
    for a, b in combinations(halves + [t.ONE] * (first.op == "sum"), 2):
        yield ws.derive("binder_cauchy_schwarz", [first, a, b])
    for body in [body for body in bodies if body.shape == SCALAR and body not in halves][:MAX_ALIKE]:
        yield ws.derive("binder_cauchy_schwarz", [first, body, t.ONE]) if first.op == "sum" else None
    for body in (halves + [body for body in bodies if body.shape[1] == 1 != body.shape[0]])[:MAX_ALIKE]:
        deviation = t.sub(body, _mean(first, closed(first, body)))
        square = t.mul(deviation, t.transpose(deviation))
        ws.remember(ws.derive("form_nonneg", [t.transpose(deviation), t.ONE], ws.of_constant(single())))
        yield ws.attempt("binder_nonneg", closed(first, square))


def _square_root(ws: Workspace, body: Term) -> Term | None:
    poly = ws.normal(body)
    if len(poly) != 1 or body.shape != SCALAR:
        return None
    [(scalars, _)] = poly
    if all(k % 2 == 0 or ws.nonneg(ws.of_atom(atom)) for atom, k in scalars):
        return ws.term(single(raised(scalars, ratio(1, 2))))
    return None
