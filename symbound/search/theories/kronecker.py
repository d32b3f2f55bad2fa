"""A Kronecker product is canonical at two words, and neighbouring ones are multiplied into one."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT
from symbound.kernel.terms import SCALAR, Term
from symbound.search.hooks import Hooks, apply_defined
from symbound.search.workspace import Node, Part, Workspace, itself

from .entries import is_listed
from .linear_maps import bare, flipped, learn, spread


def _kron(ws: Workspace, term: Term) -> Node | None:
    A, B = term.args
    if SCALAR in (A.shape, B.shape):
        return ws.derive("scalar_kron" if A.shape == SCALAR else "kron_scalar", [A, B])
    if A.shape[1] == B.shape[0] == 1 or A.shape[0] == B.shape[1] == 1:
        return ws.derive("kron_column_row" if A.shape[1] == 1 else "kron_row_column", [A, B])
    if _is_written_out(ws, A):
        return ws.derive("kron_by_blocks", [term])
    if node := spread(ws, term):
        return node
    polys = [ws.normal(A), ws.normal(B)]
    if polys == [UNIT, UNIT]:
        return ws.derive("kron_one", [t.zero((part.shape[0], 1)) for part in term.args])
    if t.kind(A) == "kron":
        return ws.derive("kron_assoc", [*A.args, B])
    if [min(ws.transposed(poly)) for poly in polys] < [min(poly) for poly in polys]:
        return flipped(ws, ws.derive("kron_transpose", [A, B]))
    return None


def _is_written_out(ws: Workspace, A: Term) -> bool:
    return all(size == 1 or is_listed(ws, size) for size in A.shape)


def _symmetry(ws: Workspace, term: Term) -> Iterator[Node]:
    if all(ws.transposed(ws.normal(part)) == ws.normal(part) for part in term.args):
        yield ws.derive("kron_transpose", term.args)


def _as_product(ws: Workspace, letter: Term) -> Node | None:
    """letter = A ⊗ B, though it is transposed or inverted."""
    if t.kind(letter) == "kron":
        return ws.equation(letter, letter, letter.shape, [])
    if letter.op not in ("transpose", "inv") or not (inner := _as_product(ws, letter.args[0])):
        return None
    if letter.op == "inv":
        if any(part.shape[0] != part.shape[1] for part in inner.right.args):
            return None
        if known := ws.invertible(letter.args[0]):
            learn(ws, ws.reduced(known))
        if not all(map(ws.invertible, inner.right.args)):
            return None
    law = ws.derive(f"kron_{letter.op}", inner.right.args)
    return ws.equation(letter, law.right, letter.shape, [lambda holes: t.with_args(letter, holes(inner)), itself(law)])


def _inverse(ws: Workspace, _: Term, letter: Term) -> Node | None:
    return _as_product(ws, letter) if bare(letter).op == "inv" else None


def _pair(ws: Workspace, _: Term, left: Term, right: Term) -> Node | None:
    if t.kind(right) == "vec" and t.kind(bare(left)) == "vec" and bare(left).args[0].shape == right.args[0].shape:
        return ws.derive("vec_inner", [*bare(left).args, *right.args])
    if not (first := _as_product(ws, left)):
        return None
    A, B = first.right.args
    if t.kind(right) == "vec" and right.args[0].shape == (B.shape[1], A.shape[1]):
        law, second = ws.derive("kron_mul_vec", [A, B, *right.args]), ws.equation(right, right, right.shape, [])
    elif (other := _as_product(ws, right)) and [part.shape[0] for part in other.right.args] == [A.shape[1], B.shape[1]]:
        law, second = ws.derive("kron_mul", [A, B, *other.right.args]), other
    else:
        return None
    parts: list[Part] = [lambda holes: t.mul(holes(first), holes(second)), itself(law)]
    return ws.equation(t.mul(left, right), law.right, law.shape, parts)


def _of_product(ws: Workspace, term: Term) -> Node | None:
    """A trace or a determinant."""
    operand = bare(term.args[0])
    if t.kind(operand) != "kron" or any(part.shape[0] != part.shape[1] for part in operand.args):
        return None
    return ws.derive(f"{term.op}_kron", operand.args)


def _vec(ws: Workspace, term: Term) -> Node | None:
    [A] = term.args
    if is_listed(ws, A.shape[1]):
        return ws.derive("vec_by_columns", [term])
    if node := spread(ws, term):
        return node
    if 1 in A.shape:
        return ws.derive("vec_outer", [A, t.ONE] if A.shape[1] == 1 else [t.ONE, A])
    word = min(ws.normal(A))[1]
    cut = next((k for k in range(1, len(word)) if ws.letter_shape(word[k])[0] == 1), None)
    return ws.derive("vec_outer", [ws.word_term(word[:cut]), ws.word_term(word[cut:])]) if cut else None


def _sign(ws: Workspace, term: Term) -> Node | None:
    is_square = all(part.shape[0] == part.shape[1] for part in term.args)
    return (ws.apply("kron_pos", *term.args) or ws.apply("kron_nonneg", *term.args)) if is_square else None


def _power(ws: Workspace, term: Term) -> Node | None:
    base, k = term.args[0], t.HALF if term.op == "sqrt" else term.args[1]
    if t.kind(base) != "kron" or any(part.shape[0] != part.shape[1] for part in base.args):
        return None
    return apply_defined(ws, "kron_pow", *base.args, k)


HOOKS = {
    "pow": Hooks(step=_power),
    "sqrt": Hooks(step=_power),
    "kron": Hooks(step=_kron, equations=_symmetry, letter=_inverse, pair=_pair, sign=_sign),
    "vec": Hooks(step=_vec, pair=_pair),
    "trace": Hooks(step=_of_product),
    "det": Hooks(step=_of_product),
}
