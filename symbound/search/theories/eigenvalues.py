"""λmin(A) I ⪯ A ⪯ λmax(A) I is known from the start, and to bound either is to compare A with a multiple of I."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, merged, minus, scaled
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.spectra import spectral
from symbound.search.forms import by_word, magnitude, single
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Workspace, itself

from .entries import is_listed
from .linear_maps import common_factor, learn, restated


def _step(ws: Workspace, term: Term) -> Node | None:
    name, [A] = term.data, term.args
    poly, one = ws.normal(A), t.identity(A.shape[0])
    if not poly:
        return ws.apply(f"{name}_smul", t.ZERO, one)
    if shift := by_word(poly).get(()):
        return ws.derive(f"{name}_shift", [ws.term(minus(poly, shift), A.shape), ws.term(shift)])
    scalar, rest = common_factor(ws, poly)
    if scalar != UNIT and (node := ws.apply(f"{name}_smul", ws.term(scalar), ws.term(rest, A.shape))):
        return restated(ws, term, node)
    if (scalar != UNIT and ws.nonneg(scaled(scalar, -1))) or (scalar == UNIT and poly[min(poly)] < 0):
        return ws.derive(f"{name}_neg", [t.neg(A)])
    if scalar == UNIT and len(poly) == 1 and (node := _of_word(ws, term, min(poly)[1])):
        return node
    are_related = bool(ws.stated_parts("det", "trace")) and len(ws.stated_parts("max_eigenvalue", "min_eigenvalue")) > 1
    if A.shape != (2, 2) or not (is_listed(ws, 2) or are_related):
        return None
    ws.listed_sizes.add(2)
    return ws.derive("eigenvalue_of_two", [term])


def _of_word(ws: Workspace, term: Term, word: tuple[int, ...]) -> Node | None:
    name, first = term.data, ws.letter_term(word[0])
    if len(word) == 1 and first.op == "inv":
        return ws.apply(f"{name}_inv", *first.args)
    if len(word) == 1 and first.op in ("sqrt", "pow"):
        return ws.apply(f"{name}_pow", first.args[0], t.HALF if first.op == "sqrt" else first.args[1])
    if len(word) == 1 and t.kind(first) == "kron":
        return ws.apply(f"{name}_kron", *first.args)
    if len(word) > 1 and len(set(word)) == 1 and (node := ws.apply(f"{name}_pow", first, t.number(len(word)))):
        return node
    half = len(word) // 2
    is_conjugate = len(word) > 2 and word[:1] == ws.flipped(word[-1:]) and first.shape[0] == first.shape[1]
    if is_conjugate and (node := ws.apply(f"{name}_conj", ws.letter_term(word[-1]), ws.word_term(word[1:-1]))):
        return node
    if name == "max_eigenvalue" and half and word[:half] == ws.flipped(word[half:]):
        X = ws.word_term(word[half:])
        law = ws.derive("spectral_norm_sq", [X])
        return ws.equation(term, t.power(spectral(X), t.TWO), SCALAR, [itself(law)])
    return None


def _facts(ws: Workspace, term: Term) -> list[Node]:
    learn(ws, ws.derive(f"{term.data}_bound", term.args))
    if term.data == "max_eigenvalue" and (below_trace := ws.apply("le_trace", *term.args)):
        learn(ws, ws.derive("max_eigenvalue_best", [*term.args, t.trace(*term.args)], below_trace))
    return []


def _sign(ws: Workspace, term: Term) -> Node | None:
    if term.data == "min_eigenvalue":
        return ws.apply("min_eigenvalue_best_strict", *term.args, t.ZERO) or ws.apply(
            "min_eigenvalue_best", *term.args, t.ZERO
        )
    return None


def bound_in(ws: Workspace, term: Term, poly: Poly) -> Iterator[tuple[Node, Term]]:
    """For poly = w (c − term) or w (term − c) with w > 0, the sign of w and the bound c."""
    [(own, _)] = ws.normal(term)
    holding = {key: value for key, value in poly.items() if own[0] in key[0]}
    if len(holding) == 1:
        [((scalars, word), value)] = holding.items()
        weight = single(merged(scalars, ((own[0][0], -1),)), (), magnitude(value))
        if not word and all(not key[1] for key in poly) and (sign := ws.positive(weight)):
            factor = ws.inverse(scaled(weight, -1 if value > 0 else 1), SCALAR)
            yield sign, ws.term(ws.expanded(ws.product(factor, minus(poly, holding))))


def _bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node]:
    for weight, bound in bound_in(ws, term, poly):
        weak = ws.apply(f"{term.data}_best", *term.args, bound)
        if node := weak and (ws.apply(f"{term.data}_best_strict", *term.args, bound) or weak):
            yield ws.times(weight, node)


_HOOKS = Hooks(step=_step, equations=_facts, sign=_sign, bounds=_bounds)
HOOKS = {"max_eigenvalue": _HOOKS, "min_eigenvalue": _HOOKS}
