"""An entry is eᵢᵀ A eⱼ, so a sum over an index that stands twice is a product of matrices.

diag and ⊙ give way beside a unit vector. A scalar that holds them becomes a sum of entries, and two matrices that
hold them are compared entry by entry. Once entries of a size such as 2 or 3 are named, all of that size is written out.
"""

from collections.abc import Iterator
from functools import cache, partial

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, Rational, minus, plus, scaled
from symbound.kernel.domain import canonical, closed, length, opened
from symbound.kernel.terms import SCALAR, Fact, Shape, Size, Term
from symbound.kernel.theories.entries import MAX_EXPANDED, MAX_LISTED, diag, minor, ones, unit, units
from symbound.search.forms import Key
from symbound.search.functions import congruent
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Part, Workspace, itself, within

from .linear_maps import bare, flipped, inverted_by, learn, spread

MAX_INVERTED = 4
_ENTRYWISE = ("diag", "diagonal", "hadamard")
_BY_PLACE = ("entry", "unit", "stack", "beside")


def is_listed(ws: Workspace, size: Size) -> bool:
    """Whether products over this size are written out."""
    if not isinstance(size, int) or not 1 < size <= MAX_LISTED:
        return False
    return size in ws.listed_sizes or any(size in (*p.shape, *p.args[0].shape) for p in ws.stated_parts(*_BY_PLACE))


def is_in_play(ws: Workspace) -> bool:
    return bool(ws.stated_parts("entry", "unit", "ones", *_ENTRYWISE))


def _beside_unit(ws: Workspace, _: Term, left: Term, e: Term) -> Node | None:
    if e.op == "sum" and left.op == "transpose" and t.kind(bare(left)) == "unit":
        return _picked_term(ws, bare(left), e)
    if t.kind(e) != "unit":
        return None
    inner, place, is_turned = bare(left), e.args[1], left.op == "transpose"
    match t.kind(inner):
        case "unit" if inner is e:
            return ws.derive("unit_norm", [e, place])
        case "unit":
            return ws.apply("unit_orthogonal", inner, place)
        case "ones":
            return flipped(ws, ws.derive("ones_unit", [e, place]))
        case "diagonal":
            return flipped(ws, ws.derive("diagonal_unit", [*inner.args, place]))
        case "diag" if not is_turned:
            return ws.derive("diag_unit", [*inner.args, place])
        case "diag" | "hadamard" if is_turned:
            turn = ws.derive(f"{inner.data}_transpose", inner.args)
            law = ws.derive("diag_unit" if inner.data == "diag" else "hadamard_column", [*turn.right.args, place])
            return ws.equation(t.mul(left, e), law.right, law.shape, [lambda holes: t.mul(holes(turn), e), itself(law)])
        case "hadamard":
            return ws.derive("hadamard_column", [*inner.args, place])
        case "inv":
            return _inverse_beside_unit(ws, left, e)
    return None


def _row_of_term(ws: Workspace, total: Term) -> tuple[Term, Term] | None:
    """f and u, where the sum is that of eᵢ f(eᵢ)."""
    i, body = opened(total)
    e, u = unit(total.shape[0], i), t.fresh(t.zero((total.shape[0], 1)), total, i)
    poly = ws.normal(body)
    if total.shape[0] == 1 or any(not (s and word) or ws.letter_term(word[0]) is not e for s, word in poly):
        return None
    row = ws.term({(scalars, word[1:]): value for (scalars, word), value in poly.items()}, (1, total.shape[1]))

    @cache
    def general(part: Term) -> Term:
        return u if part is e else t.with_args(part, *map(general, part.args)) if part.args and i in part.free else part

    return (f, u) if i not in (f := general(row)).free and u not in t.subterms(row) else None


def _picked_term(ws: Workspace, e: Term, total: Term) -> Node | None:
    found = _row_of_term(ws, total)
    return ws.apply("unit_picks_term", total, *found, e.args[1]) if found else None


def _inverse_beside_unit(ws: Workspace, left: Term, e: Term) -> Node | None:
    [matrix] = bare(left).args
    if t.kind(matrix) == "diag" and left.op == "inv":
        value, law = t.mul(t.transpose(e), *matrix.args), ws.derive("diag_unit", [*matrix.args, e.args[1]])
        if ws.nonzero(ws.normal(value)):
            parts: list[Part] = [lambda holes: t.div(t.mul(left, holes(law)), value)]
            return ws.equation(t.mul(left, e), t.div(e, value), e.shape, parts)
    elif matrix.op in ("symbol", "item") and left.op == "inv" and (same := _by_cofactors(ws, matrix)):
        return ws.equation(t.mul(left, e), t.mul(same.right, e), e.shape, [lambda holes: t.mul(holes(same), e)])
    return None


def _diag_beside_ones(ws: Workspace, _: Term, left: Term, right: Term) -> Node | None:
    return ws.derive("diag_mul_ones", left.args) if (t.kind(left), t.kind(right)) == ("diag", "ones") else None


def _diag(ws: Workspace, term: Term) -> Node | None:
    [x] = term.args
    if x.shape == SCALAR:
        return ws.derive("diag_mul_ones", [x])
    if x is ones(x.shape[0]):
        return ws.derive("diag_ones", [x])
    return spread(ws, term) or (ws.derive("diag_eq_sum", [x]) if is_listed(ws, x.shape[0]) else None)


def _hadamard(ws: Workspace, term: Term) -> Node | None:
    A, B = term.args
    if term.shape[1] == 1:
        return ws.derive("hadamard_column", [A, B, t.ONE])
    if term.shape[0] == 1:
        return flipped(ws, ws.derive("hadamard_transpose", [A, B]))
    return spread(ws, term) or (ws.derive("hadamard_comm", [A, B]) if min(ws.normal(A)) > min(ws.normal(B)) else None)


def _diagonal(ws: Workspace, term: Term) -> Node | None:
    return ws.derive("diagonal_unit", [*term.args, t.ONE]) if term.shape == SCALAR else spread(ws, term)


def _hadamard_symmetry(ws: Workspace, term: Term) -> Iterator[Node]:
    if all(ws.transposed(poly) == poly for poly in map(ws.normal, term.args)) and term.shape[0] == term.shape[1]:
        yield ws.derive("hadamard_transpose", term.args)


def _diag_sign(ws: Workspace, term: Term) -> Node | None:
    law = ws.derive("diag_eq_sum", term.args)
    proof = ws.attempt("binder_nonneg", law.right)
    return proof and ws.transport(proof, ws.normal(term), [itself(law)])


def _sum(ws: Workspace, binder: Term) -> Node | None:
    """Σ eᵢ = 1, Σ eᵢeᵢᵀ = I and Σ xᵢeᵢeᵢᵀ = diag(x)."""
    i, body = opened(binder)
    size, poly = body.shape[0], ws.normal(body)
    if size == 1 or len(poly) != 1 or not any(t.kind(part) == "unit" for part in t.subterms(body)):
        return None
    laws = [ws.derive(name, [t.zero((size, 1))]) for name in ("sum_units", "sum_unit_outer")]
    turns = (turn for atom, _ in min(poly)[0] if ws.atoms[atom].op == "trace" for turn in ws.turns(ws.atoms[atom].data))
    for turn in turns:
        if ws.letter_term(turn[0]) is t.transpose(unit(size, i)) and i not in (x := ws.word_term(turn[1:])).free:
            law = ws.derive("diag_eq_sum", [x])
            laws.append(ws.equation(law.right, diag(x), law.shape, [itself(law)]))
    for law in laws:
        total = law.spelled.fact.left
        other, count = opened(total)[1], length(total)
        if other.shape == body.shape and ws.normal(other) == poly and ws.normal(count) == ws.normal(length(binder)):
            steps = [
                ws.derive("congruence", [binder, other], ws.equation(body, other, body.shape, [])),
                ws.derive("sum_length", [closed(binder, other), count], ws.equation(length(binder), count, SCALAR, [])),
            ]
            return ws.equation(binder, law.right, law.shape, [*map(itself, steps), itself(law)])
    return None


def _trace(ws: Workspace, term: Term) -> Node | None:
    [atom] = ws.atoms_in(ws.normal(term))[-1:]
    for turn in ws.turns(ws.atoms[atom].data):
        first, last = ws.letter_term(turn[0]), ws.letter_term(turn[-1])
        size = first.shape[0]
        is_picked = any(t.kind(bare(end)) == "unit" and bare(end).args[1].op == "number" for end in (first, last))
        if size == 1 or is_picked:
            continue
        word = t.mul(*map(ws.letter_term, turn))
        if is_listed(ws, size) and not any(t.kind(bare(end)) == "unit" for end in (first, last)):
            law = ws.derive("units_complete", [t.identity(size)])
            parts: list[Part] = [lambda holes: t.trace(t.mul(word, holes(law)))]  # noqa: B023
            return ws.equation(term, t.trace(t.mul(word, law.right)), SCALAR, parts)
        is_inverse = bare(last).op == "inv" and t.kind(bare(last).args[0]) == "diag" and _has_no_zero(ws, bare(last))
        is_count = len(turn) == 2 and t.kind(first) == t.kind(bare(last)) == "ones"
        is_gradient = any(v.op == "generic" for v in term.free)  # its direction has just been taken out of the sum
        is_sum = last.op == "transpose" and bare(last).op == "sum" and not is_gradient and _row_of_term(ws, bare(last))
        if (t.kind(bare(last)) in _ENTRYWISE or is_inverse or is_count or is_sum) and t.kind(first) != "unit":
            return ws.derive("trace_eq_sum", [word])
    return None


def _has_no_zero(ws: Workspace, inverse: Term) -> bool:
    [x] = inverse.args[0].args
    return bool(ws.nonzero(ws.normal(t.mul(t.transpose(unit(x.shape[0], t.fresh(t.index(""), x))), x))))


def _trace_sign(ws: Workspace, term: Term) -> Node | None:
    """eᵢᵀWeᵢ > 0, and xᵀy ≥ 0 from the signs of the entries."""
    [atom] = ws.atoms_in(ws.normal(term))[-1:]
    for turn in ws.turns(ws.atoms[atom].data):
        e = ws.letter_term(turn[-1])
        if t.kind(e) == "unit" and turn[:1] == ws.flipped(turn[-1:]):
            return ws.apply("form_pos", e, ws.word_term(turn[1:-1], e.shape[0]), t.transpose(e))
    return _termwise(ws, ws.normal(term)) if _has_entry_hypothesis(ws) else None


def _has_entry_hypothesis(ws: Workspace) -> bool:
    return any(map(_indices, ws.given)) and bool(ws.stated_parts("entry", among=ws.given))


def _indices(term: Term) -> frozenset[Term]:
    return frozenset(variable for variable in term.free if variable.op == "index")


def _termwise(ws: Workspace, poly: Poly) -> Node | None:
    """Write the whole as one sum over the entries, and find the sign of its term."""
    shapes = (ws.atoms[atom].shape for atom in sorted(ws.all_inside(poly)))
    for size in dict.fromkeys(rows for rows, _ in shapes if rows != 1):
        whole = ws.term(poly)
        if _indices(whole):
            return None
        i, count = t.fresh(t.index(""), whole), t.dimension(size)
        shares = [_share(ws, key, value, unit(size, i), count) for key, value in poly.items()]
        body = ws.reduce(plus(*(share for share, _ in shares)), SCALAR).poly
        if weak := ws.attempt("binder_nonneg", total := canonical(t.total(ws.term(body), i, t.ONE, count))):
            node, laws = ws.attempt("binder_pos", total) or weak, [law for _, law in shares if law]
            if (parts := ws.equal(minus(poly, plus(node.poly, *(law.poly for law in laws))), SCALAR)) is not None:
                return ws.transport(node, poly, [*parts, *map(itself, laws)])
    return None


def _share(ws: Workspace, key: Key, value: Rational, e: Term, count: Term) -> tuple[Poly, Node | None]:
    """What a monomial gives to each entry, and for a trace the equation that makes it a sum."""
    for atom in (atom for atom, exponent in key[0] if exponent == 1):
        factor = ws.product({key: value}, {(((atom, -1),), ()): 1})
        if (binder := ws.binder(atom)) and binder.op == "sum" and length(binder) is count:
            return ws.product(factor, ws.normal(opened(binder)[1])), None
        for turn in ws.turns(ws.atoms[atom].data) if ws.atoms[atom].op == "trace" else ():
            if ws.letter_shape(turn[0])[0] == e.shape[0]:
                word = ws.word_term(turn)
                law = ws.mapped(ws.derive("trace_eq_sum", [word]), partial(t.mul, ws.term(factor)))
                return ws.product(factor, ws.normal(t.mul(t.transpose(e), word, e))), law
    return ws.product({key: value}, ws.normal(t.inv(count))), None


def _goal(ws: Workspace, _: Term, fact: Fact) -> Node | None:
    """An equation, with its small sizes written out, or from the signs of its terms."""
    poly, shape = ws.difference(fact), fact.left.shape
    if fact.relation != "=":
        return None
    sizes = {size for atom in ws.all_inside(poly) for size in ws.atoms[atom].shape}
    if small := {size for size in sizes if isinstance(size, int) and 1 < size <= 3} - ws.listed_sizes:
        ws.listed_sizes |= small
        ws.version += 1
        if (parts := ws.equal(poly, shape)) is not None:
            return ws.equation(fact.left, fact.right, shape, parts)
    if shape != SCALAR or not _has_entry_hypothesis(ws):
        return None
    rest, parts = ws.reduce(poly, shape)
    if (above := _termwise(ws, rest)) and (below := _termwise(ws, scaled(rest, -1))):
        zero = ws.derive("le_antisymm", [ws.term(rest)], above, below)
        return ws.equation(fact.left, fact.right, shape, [*parts, itself(zero)])
    return None


def _bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node | None]:
    """Once for each sum whose sign is wanted."""
    if is_in_play(ws) and not any(word for _, word in poly):
        kinds = [a for a in ws.atoms_in(poly) if ws.atoms[a].op == "trace" or ((b := ws.binder(a)) and b.op == "sum")]
        if ws.normal(term) == ws.of_atom(kinds[0]) and (_has_entry_hypothesis(ws) or any(map(ws.binder, kinds))):
            yield _termwise(ws, poly)


def _vanishes(ws: Workspace, _: Term, poly: Poly, shape: Shape) -> Node | None:
    """A matrix is 0 if each of its columns is, and a column if each of its entries is."""
    G = ws.term(poly, shape)
    if shape[1] == 1:
        row = _vanishes(ws, _, ws.transposed(poly), shape[::-1])
        return row and ws.equation(G, t.zero(shape), shape, [lambda holes: t.transpose(holes(row))])
    if isinstance(shape[1], int) and shape[1] <= MAX_LISTED:
        law = ws.derive("units_complete", [t.identity(shape[1])])
        found: list[Part] = [lambda holes: t.mul(G, holes(law))]
        for e in units(shape[1]):
            if (parts := _column_parts(ws, t.mul(G, e))) is None:
                return None
            found += within(lambda x, e=e: t.mul(x, t.transpose(e)), parts)  # type: ignore[misc]
        return ws.equation(G, t.zero(shape), shape, found)
    j = t.fresh(t.index(""), G)
    e = unit(shape[1], j)
    if (parts := _column_parts(ws, t.mul(G, e))) is None:
        return None
    body = t.mul(G, t.mul(e, t.transpose(e)))
    total = t.total(body, j, t.ONE, t.dimension(shape[1]))
    each = ws.equation(body, t.zero(shape), shape, within(lambda x: t.mul(x, t.transpose(e)), parts))
    empty = ws.derive("congruence", [total, t.zero(shape)], each)
    outward, complete = ws.derive("linearity", [total]), ws.derive("sum_unit_outer", [t.zero(e.shape)])
    found = [itself(empty), itself(ws.derive("linearity", [empty.right])), outward.times(-1)]
    return ws.equation(G, t.zero(shape), shape, [*found, lambda holes: t.neg(t.mul(G, holes(complete)))])


def _column_parts(ws: Workspace, column: Term) -> list[Part] | None:
    rest, parts = ws.reduce(ws.normal(column), column.shape)
    if not rest:
        return parts
    node = None if column.shape == SCALAR else _vanishes(ws, column, rest, column.shape)
    return [*parts, itself(node)] if node else None


def _determinant(ws: Workspace, term: Term) -> Node | None:
    [matrix] = term.args
    poly = ws.normal(matrix)
    letters = {ws.atoms[letter >> 2].data if letter % 4 == 0 else None for _, word in poly for letter in word}
    if letters == {"diag"} and not is_listed(ws, matrix.shape[0]):
        x = matrix.args[0] if t.kind(matrix) == "diag" else t.mul(matrix, ones(matrix.shape[0]))
        law, same = ws.derive("det_diag", [x]), ws.establish(Fact("=", matrix, diag(x)))
        return same and ws.equation(term, law.right, SCALAR, [lambda holes: t.det(holes(same)), itself(law)])
    if is_listed(ws, matrix.shape[0]) and int(matrix.shape[0]) <= MAX_EXPANDED:
        return congruent(ws, t.det, ws.normal(matrix), matrix.shape) or ws.derive("det_expansion", [term])
    return None


def _by_cofactors(ws: Workspace, matrix: Term) -> Node | None:
    if not is_listed(ws, matrix.shape[0]) or int(matrix.shape[0]) > MAX_INVERTED:
        return None
    if known := ws.invertible(matrix):
        learn(ws, ws.reduced(known))
    places = units(matrix.shape[0])
    cofactors = (
        t.mul(
            t.number((-1) ** (i + j)), minor(matrix, _without(places, j), _without(places, i)), row, t.transpose(column)
        )
        for i, row in enumerate(places)
        for j, column in enumerate(places)
    )
    return inverted_by(ws, matrix, t.div(t.add(*cofactors), t.det(matrix)))


def _without(places: list[Term], k: int) -> list[Term]:
    return places[:k] + places[k + 1 :]


def _inverse(ws: Workspace, term: Term) -> Node | None:
    [matrix] = term.args
    if not is_listed(ws, matrix.shape[0]):
        return None
    return congruent(ws, t.inv, ws.normal(matrix), matrix.shape) or _by_cofactors(ws, matrix)


def _ones(ws: Workspace, term: Term) -> Node | None:
    if not is_listed(ws, term.shape[0]):
        return None
    law = ws.derive("units_complete", [t.identity(term.shape[0])])
    each = [(e, ws.derive("ones_unit", [e, e.args[1]])) for e in units(term.shape[0])]
    parts: list[Part] = [lambda holes: t.mul(holes(law), term)]
    parts += [partial(lambda e, node, holes: t.mul(e, holes(node)), *pair) for pair in each]
    return ws.equation(term, t.add(*(e for e, _ in each)), term.shape, parts)


HOOKS = {
    "entry": Hooks(step=lambda ws, term: ws.derive("entry_eq", [term])),
    "unit": Hooks(pair=_beside_unit, vanishes=_vanishes),
    "ones": Hooks(step=_ones, pair=_diag_beside_ones, vanishes=_vanishes),
    "diag": Hooks(
        step=_diag,
        equations=lambda ws, term: [ws.derive("diag_transpose", term.args)],
        sign=_diag_sign,
        vanishes=_vanishes,
    ),
    "diagonal": Hooks(step=_diagonal, vanishes=_vanishes),
    "hadamard": Hooks(
        step=_hadamard,
        equations=_hadamard_symmetry,
        sign=lambda ws, term: ws.apply("hadamard_pos", *term.args) or ws.apply("hadamard_nonneg", *term.args),
        vanishes=_vanishes,
    ),
    "sum": Hooks(step=_sum, bounds=_bounds, goal=_goal),
    "trace": Hooks(step=_trace, sign=_trace_sign, bounds=_bounds, goal=_goal),
    "det": Hooks(expansion=_determinant, goal=_goal),
    "inv": Hooks(expansion=_inverse),
    "symbol": Hooks(goal=_goal),
}
