"""Aᵏ commutes with all that A commutes with, has its eigenvectors, and passes through transposes and similarity."""

from collections.abc import Iterator
from itertools import permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT
from symbound.kernel.terms import SCALAR, Term
from symbound.search.forms import by_word
from symbound.search.hooks import Hooks
from symbound.search.matrices import scalar_part
from symbound.search.workspace import Node, Workspace, itself

from .linear_maps import flipped


def _step(ws: Workspace, term: Term) -> Node | None:
    A, k = term.args
    if A.shape == SCALAR or not (poly := ws.normal(A)):
        return None
    if node := ws.apply("pow_idempotent", A, k):
        return node
    scalar, rest = scalar_part(ws, poly)
    if scalar != UNIT and t.is_integer(k):
        return ws.derive("mul_pow", [ws.term(scalar), ws.term(rest, A.shape), k])
    if sorted(ws.transposed(poly)) < sorted(poly):
        return flipped(ws, ws.derive("pow_transpose", [A, k]))
    if A.op == "pow" and t.is_integer(k) and t.is_integer(A.args[1]):
        law = ws.derive("pow_mul", [*A.args, k])
        return ws.equation(term, law.spelled.fact.left, A.shape, [itself(law)])
    if A.op == "inv" and t.is_integer(k):
        inside, outside = (ws.derive("pow_mul", [*A.args, *pair]) for pair in permutations([t.number(-1), k]))
        return ws.equation(term, outside.right, A.shape, [itself(outside), inside.times(-1)])
    word = min(poly)[1]
    if len(poly) > 1 or len(word) < 2 or not t.is_integer(k):
        return None
    outer, last = ws.letter_term(word[0]), ws.letter_term(word[-1])
    if (
        len(word) > 2
        and outer.shape == A.shape
        and (unit := ws.establish(t.Fact("=", t.mul(outer, last), t.identity(A.shape[0]))))
    ):
        inner = ws.word_term(word[1:-1])
        if moved := ws.apply("pow_commute", outer, inner, A, k):
            parts = [lambda holes: t.mul(holes(moved), last), lambda holes: t.mul(term, holes(unit))]
            return ws.equation(term, t.mul(outer, t.power(inner, k), last), A.shape, parts)
    return ws.apply("mul_pow_of_commute", outer, ws.word_term(word[1:]), k) if outer.shape == A.shape else None


def _equations(ws: Workspace, term: Term) -> Iterator[Node | None]:
    A, k = term.args
    if A.shape == SCALAR:
        return
    if ws.transposed(ws.normal(A)) == ws.normal(A):
        yield ws.derive("pow_transpose", [A, k])
    yield ws.apply("pow_commute", A, A, A, k)
    for atom in [atom for atom, entry in enumerate(ws.atoms) if entry.shape[0] == A.shape[0]]:
        letter = ws.atom_term(atom)
        if letter is term or any(v.op == "generic" for v in letter.free - term.free):
            continue
        if letter.shape == A.shape:
            is_sibling = letter.op == "pow" and letter.args[0] is A
            yield _commuting_powers(ws, letter, term) if is_sibling else ws.apply("pow_commute", letter, A, A, k)
        elif letter.shape[1] == 1:
            image = by_word(ws.reduce(ws.normal(t.mul(A, letter)), letter.shape).poly)
            if list(image) == [(4 * atom,)]:
                yield ws.apply("pow_commute", letter, ws.term(image[4 * atom,]), A, k)


def _commuting_powers(ws: Workspace, first: Term, second: Term) -> Node | None:
    A = first.args[0]
    own = ws.apply("pow_commute", A, A, A, first.args[1])
    return own and ws.derive("pow_commute", [first, A, A, second.args[1]], own)


HOOKS = {"pow": Hooks(step=_step, equations=_equations)}
