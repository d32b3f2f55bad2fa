"""A block matrix is a sum of its blocks between selectors, the column blocks of an identity, which multiply simply.

Where all sizes are numbers the selectors are the unit vectors.
"""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, minus
from symbound.kernel.terms import Size, Term
from symbound.kernel.theories.blocks import block, selectors
from symbound.kernel.theories.entries import MAX_LISTED, units
from symbound.search.functions import congruent
from symbound.search.hooks import Hooks
from symbound.search.order import added, sandwiched
from symbound.search.workspace import Node, Workspace, itself

from .entries import is_listed
from .linear_maps import bare, inverted_by, learn

Blocks = tuple[Term, Term, Term, Term]


def _family(term: Term) -> tuple[Term, Term] | None:
    """The two selectors of which this is one."""
    if t.kind(term) != "stack":
        return None
    pair = selectors(term.args[0].shape[0], term.args[1].shape[0])
    return pair if term in pair else None


def _stack(ws: Workspace, term: Term) -> Node | None:
    if isinstance(term.shape[0], int) and term.shape[0] <= MAX_LISTED:
        return ws.derive("stack_by_rows", [term])
    return None if _family(term) else ws.derive("stack_split", term.args)


def _pair(ws: Workspace, _: Term, left: Term, right: Term) -> Node | None:
    if left.op == "transpose" and (family := _family(bare(left))):
        if right in family:
            return ws.derive("stack_mul", [*bare(left).args, *right.args])
        if t.kind(right) == "ones":
            law = ws.derive("stack_ones", [t.zero((E.shape[1], 1)) for E in family])
            return ws.equation(
                t.mul(left, right), t.mul(left, law.right), (left.shape[0], 1), [lambda holes: t.mul(left, holes(law))]
            )
    if (family := _family(left)) and right is t.transpose(left) and left is family[family[1].shape[1] != 1]:
        return ws.derive("selectors_complete", [t.zero((E.shape[1], 1)) for E in family])
    return None


def _cut(ws: Workspace, poly: Poly, size: Size) -> tuple[Term, Term] | None:
    """The selectors that a normal form holds for this size."""
    letters = (ws.atom_term(atom) for atom in ws.atoms_in(poly) if ws.atoms[atom].data == "stack")
    return next((family for letter in letters if letter.shape[0] == size and (family := _family(letter))), None)


def _reduced(ws: Workspace, term: Term) -> Term:
    return ws.term(ws.reduce(ws.normal(term), term.shape).poly, term.shape)


def _blocks(ws: Workspace, matrix: Term, family: tuple[Term, Term]) -> Blocks:
    A, B, C, D = (_reduced(ws, t.mul(t.transpose(E), matrix, F)) for E in family for F in family)
    return A, B, C, D


def _determinant(ws: Workspace, term: Term) -> Node | None:
    [matrix], poly = term.args, ws.normal(term.args[0])
    if not any(ws.atoms[atom].data in ("stack", "beside") for atom in ws.atoms_in(poly)):
        return None
    if (node := congruent(ws, t.det, poly, matrix.shape)) or not (family := _cut(ws, poly, matrix.shape[0])):
        return node
    A, B, C, D = _blocks(ws, matrix, family)
    if not (same := ws.establish(t.Fact("=", matrix, block([A, B], [C, D])))):
        return None
    swap = [itself(ws.derive("det_block_swap", [A, B, C, D]))]
    if not ws.normal(C):
        law, parts = ws.derive("det_block_triangular", [A, B, D]), []
    elif not ws.normal(B):
        law, parts = ws.derive("det_block_triangular", [D, C, A]), swap
    elif ws.invertible(A):
        law, parts = ws.derive("det_block", [A, B, C, D]), []
    elif ws.invertible(D):
        law, parts = ws.derive("det_block", [D, C, B, A]), swap
    else:
        return None
    return ws.equation(term, law.right, t.SCALAR, [lambda holes: t.det(holes(same)), *parts, itself(law)])


def _inverse(ws: Workspace, term: Term) -> Node | None:
    [matrix], poly = term.args, ws.normal(term.args[0])
    if not any(ws.atoms[atom].data in ("stack", "beside") for atom in ws.atoms_in(poly)):
        return None
    if (node := congruent(ws, t.inv, poly, matrix.shape)) or not (family := _cut(ws, poly, matrix.shape[0])):
        return node
    if known := ws.invertible(matrix):
        learn(ws, ws.reduced(known))
    for E, F in (family, family[::-1]):
        A, B, C, D = _blocks(ws, matrix, (E, F))
        if ws.invertible(A) and ws.invertible(schur := _reduced(ws, t.sub(D, t.mul(C, t.inv(A), B)))):
            column, row = t.sub(F, t.mul(E, t.inv(A), B)), t.sub(t.transpose(F), t.mul(C, t.inv(A), t.transpose(E)))
            result = t.add(t.mul(E, t.inv(A), t.transpose(E)), t.mul(column, t.inv(schur), row))
            return inverted_by(ws, matrix, result)
    return None


def _pickers(ws: Workspace, poly: Poly, size: Size) -> list[Term]:
    if not any(ws.atoms[atom].data in ("stack", "unit") for atom in ws.atoms_in(poly)):
        return []
    return units(size) if is_listed(ws, size) else list(_cut(ws, poly, size) or ())


def _by_elimination(ws: Workspace, _: Term, poly: Poly) -> Iterator[Node]:
    """M = M E (EᵀME)⁻¹ EᵀM + its Schur complement, one diagonal block after another."""
    shapes = [ws.word_shape(word) for _, word in poly if word]
    pickers = _pickers(ws, poly, shapes[0][0]) if shapes and shapes[0][0] == shapes[0][1] else []
    for order in (pickers, pickers[::-1]) if pickers else ():
        rest, squares = ws.term(poly, shapes[0]), []
        for E in order:
            pivot, row = _reduced(ws, t.mul(t.transpose(E), rest, E)), t.mul(t.transpose(E), rest)
            if ws.equal(ws.normal(t.sub(row, t.mul(pivot, t.transpose(E)))), row.shape) is not None:
                sign, outer = ws.nonneg(ws.normal(pivot), pivot.shape), t.transpose(E)
            else:
                sign, outer = ws.positive(ws.normal(pivot), pivot.shape) and ws.apply("inv_pos", pivot), row
            if not sign:
                break
            squares.append(sandwiched(ws, ws.normal(_reduced(ws, outer)), outer.shape, sign))
            rest = _reduced(ws, t.sub(rest, ws.term(squares[-1].poly, rest.shape)))
        else:
            total = added(ws, *squares)
            if (parts := ws.equal(minus(poly, total.poly), total.shape)) is not None:
                weak, matrix = ws.transport(total, poly, parts), ws.term(poly, total.shape)
                invertible = ws.invertible(matrix)
                yield ws.derive("pos_of_invertible", [matrix], weak, invertible) if invertible else weak
                return


def _consequences(ws: Workspace, _: Term, node: Node) -> Iterator[Node | None]:
    """An equation holds block by block. A definite matrix has definite diagonal blocks and Schur complements."""
    rows, columns = node.shape
    if node.shape == t.SCALAR or node.relation == "!=":
        return
    fact = ws.reduced(node)
    lefts = _pickers(ws, fact.poly, rows)
    if node.relation == "=":
        if any(len(word) == 1 and ws.atoms[word[0] >> 2].op == "term" for _, word in fact.poly):
            return  # it defines that letter
        rights = _pickers(ws, fact.poly, columns) or [t.identity(columns)]
        for E, F in ((E, F) for E in lefts or [t.identity(rows)] for F in rights):
            if (E.shape[1], F.shape[1]) != node.shape:
                yield ws.reduced(ws.mapped(fact, lambda x, E=E, F=F: t.mul(t.transpose(E), x, F)))  # type: ignore[misc]
        return
    matrix = ws.term(fact.poly, fact.shape)

    def within_block(outer: Term, picker: Term) -> Node | None:
        if not fact.strict:
            return ws.reduced(sandwiched(ws, ws.normal(outer), outer.shape, fact))
        invertible = ws.invertible(t.mul(t.transpose(picker), outer))
        return invertible and ws.reduced(ws.derive("form_pos", [outer, matrix, t.transpose(picker)], fact, invertible))

    yield from (within_block(E, E) for E in lefts)
    if lefts:
        yield ws.reduced(ws.derive("det_pos" if fact.strict else "det_nonneg", [matrix], fact))
    for E, F in (lefts, lefts[::-1]) if len(lefts) == 2 else ():
        A, B, _, _ = _blocks(ws, matrix, (E, F))
        if ws.positive(ws.normal(A), A.shape):
            yield within_block(t.sub(F, t.mul(E, t.inv(A), B)), F)


HOOKS = {
    "stack": Hooks(step=_stack, pair=_pair, bounds=_by_elimination, consequences=_consequences),
    "beside": Hooks(step=lambda ws, term: ws.derive("beside_eq", term.args), consequences=_consequences),
    "unit": Hooks(bounds=_by_elimination),
    "det": Hooks(expansion=_determinant),
    "inv": Hooks(expansion=_inverse),
}
