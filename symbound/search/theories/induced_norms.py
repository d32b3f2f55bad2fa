"""The spectral norm and the 1-norm. The ∞-norm of A is the 1-norm of Aᵀ, so Hölder's inequality is ‖xᵀy‖ ≤ ‖xᵀ‖ ‖y‖."""

from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, frozen, plus, scaled
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.entries import diag, picked
from symbound.kernel.theories.spectra import spectral
from symbound.search.hooks import Hooks
from symbound.search.order import added
from symbound.search.workspace import Node, Part, Workspace, itself

from .eigenvalues import bound_in
from .entries import is_in_play, is_listed
from .linear_maps import bare, common_factor, learn, restated

MAX_OPERANDS = 6


def _common_step(ws: Workspace, term: Term) -> Node | None:
    name, [A] = term.data, term.args
    if not (poly := ws.normal(A)):
        return ws.derive(f"{name}_smul", [t.ZERO, A])
    scalar, rest = common_factor(ws, poly)
    if rest[min(rest)] < 0:
        scalar, rest = scaled(scalar, -1), scaled(rest, -1)
    if scalar != UNIT:
        return restated(ws, term, ws.derive(f"{name}_smul", [ws.term(scalar), ws.term(rest, A.shape)]))
    if poly == UNIT:
        return ws.derive(f"{name}_one", [A])
    if t.kind(A) in ("kron", "diag"):
        return ws.derive(f"{name}_{A.data}", A.args)
    word = min(poly)[1] if len(poly) == 1 else ()
    cut = next((k for k in range(1, len(word)) if ws.letter_shape(word[k])[0] == 1), None)
    return ws.derive(f"{name}_outer", [ws.word_term(word[:cut]), ws.word_term(word[cut:])]) if cut else None


def _spectral(ws: Workspace, term: Term) -> Node | None:
    [A] = term.args
    poly = ws.normal(A)
    if A.shape[1] == 1:
        return ws.derive("spectral_norm_of_column", [A])
    if A.shape[0] == 1 or (poly and sorted(ws.transposed(poly)) < sorted(poly)):
        return ws.derive("spectral_norm_transpose", [t.transpose(A)])
    if node := _common_step(ws, term):
        return node
    if A.shape[0] == A.shape[1] and ws.transposed(poly) == poly and (node := ws.apply("spectral_norm_of_nonneg", A)):
        return node
    for X in (A, t.transpose(A)) if ws.has_equations or is_listed(ws, 2) else ():
        gram = ws.normal(t.mul(t.transpose(X), X))
        simpler = ws.reduce(gram, (X.shape[1],) * 2).poly
        if _letters(simpler) < _letters(gram) or (X.shape[1] == 2 and is_listed(ws, 2)):
            return _as_root(ws, A, X)
    return None


def _as_root(ws: Workspace, A: Term, X: Term) -> Node:
    """‖A‖ = √λmax(XᵀX), where X is A or its transpose."""
    law, size = ws.derive("spectral_norm_sq", [X]), ws.derive("spectral_norm_nonneg", [X])
    learn(ws, square := ws.times(size, size), ws.transport(square, ws.normal(law.right), [itself(law)]))
    parts: list[Part] = [lambda holes: t.sqrt(holes(law)), ws.derive("sqrt_mul_self", [spectral(X)], size).times(-1)]
    parts += [] if X is A else [ws.derive("spectral_norm_transpose", [A]).times(-1)]
    return ws.equation(spectral(A), t.sqrt(law.right), SCALAR, parts)


def _letters(poly: Poly) -> int:
    return sum(len(word) for _, word in poly)


def _one_norm(ws: Workspace, term: Term) -> Node | None:
    [A] = term.args
    if A.shape == SCALAR:
        return ws.derive("one_norm_eq_sum", [A])
    if t.kind(A) == "unit":
        return ws.derive("one_norm_unit", [A, A.args[1]])
    if node := _common_step(ws, term):
        return node
    if A.shape[1] != 1 and ws.stated_parts("maximum") and is_in_play(ws):
        return ws.derive("one_norm_eq_maximum", [A])
    if A.shape[1] == 1 and (is_in_play(ws) or is_listed(ws, A.shape[0])):
        return ws.derive("one_norm_eq_sum", [A])
    if t.kind(bare(A)) in ("unit", "ones") and A.shape[0] == 1:
        return ws.derive(f"max_norm_{bare(A).data}", [bare(A), *bare(A).args[1:]])
    return ws.derive("one_norm_by_columns", [term]) if is_listed(ws, A.shape[1]) else None


def _spectral_facts(ws: Workspace, term: Term) -> list[Node]:
    [A] = term.args
    turn = ws.derive("spectral_norm_transpose", [A])
    other = ws.derive("spectral_norm_bound", [t.transpose(A)])
    one, square = t.identity(A.shape[0]), t.power(term, t.TWO)
    mirrored = ws.normal(t.sub(t.mul(square, one), t.mul(A, t.transpose(A))))
    learn(ws, ws.derive("spectral_norm_bound", [A]))
    learn(ws, mirror := ws.transport(other, mirrored, [lambda holes: t.mul(t.power(holes(turn), t.TWO), one)]))
    if A.shape[0] == A.shape[1]:
        scale, below = ws.derive("spectral_norm_smul", [t.number(-1), A]), ws.derive("le_spectral_norm", [t.neg(A)])
        lower = ws.normal(t.add(t.mul(t.TWO, term, one), A, t.transpose(A)))
        learn(ws, ws.derive("le_spectral_norm", [A]))
        learn(ws, ws.transport(below, lower, [lambda holes: t.mul(t.TWO, holes(scale), one)]))
    for larger, gap in _given_bounds(ws, term):  # ‖A‖ ≤ c says that AᵀA ⪯ c²I
        squares = ws.derive("pow_le_pow", [larger, term, t.TWO], gap, ws.derive("spectral_norm_nonneg", [A]), _two(ws))
        for fact in (ws.derive("spectral_norm_bound", [A]), mirror):
            learn(ws, added(ws, fact, ws.times(squares, ws.of_constant(UNIT, fact.shape))))
    return []


def _two(ws: Workspace) -> Node:
    return ws.of_constant(scaled(UNIT, 2))


def _given_bounds(ws: Workspace, term: Term) -> list[tuple[Term, Node]]:
    """Each c with a hypothesis term ≤ c."""
    [own] = ws.normal(term)
    facts = [fact for fact in ws.known if fact.shape == SCALAR and fact.relation != "!=" and fact.poly.get(own) == -1]
    return [(ws.term(plus(fact.poly, {own: 1})), fact) for fact in facts]


def _spectral_bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node | None]:
    [A] = term.args
    for weight, bound in bound_in(ws, term, poly):
        is_symmetric = A.shape[0] == A.shape[1] and ws.transposed(ws.normal(A)) == ws.normal(A)
        node = (is_symmetric and ws.apply("spectral_norm_le", A, bound)) or ws.apply("spectral_norm_best", A, bound)
        yield node and ws.times(weight, node)


def _one_norm_bounds(ws: Workspace, term: Term, poly: Poly) -> Iterator[Node | None]:
    for weight, bound in bound_in(ws, term, poly) if is_in_play(ws) else ():
        yield (node := ws.apply("one_norm_le", term, bound)) and ws.times(weight, node)


def _operands(ws: Workspace, name: str) -> list[Term]:
    """What the claim and the hypotheses take this norm of."""
    found = [part.args[0] for part in ws.stated_parts(name)]
    if name == "one_norm":
        found += [t.transpose(part.args[0]) for part in ws.stated_parts("max_norm")]
        for total in ws.stated_parts("sum"):
            entry = total.args[0].args[0] if total.args[0].op == "abs" else total
            found += entry.args[:1] if t.kind(entry) == "entry" and entry.args[1:] == total.args[1:2] else ()
    return [A for A in dict.fromkeys(found) if all(v.op != "index" or ws.is_written_free(v) for v in A.free)][
        :MAX_OPERANDS
    ]


def _splits(ws: Workspace, A: Term, op: str) -> Iterator[tuple[Term, Term]]:
    """A as a sum or a product of two, as it is written."""
    if A.op == "transpose":
        halves = _splits(ws, A.args[0], op)
        yield from ((t.transpose(a), t.transpose(b))[:: -1 if op == "mul" else 1] for a, b in halves)  # type: ignore[misc]
    elif A.op in ("named", "neg"):
        yield from _splits(ws, A.args[0], op)
    elif A.op == op:
        for cut in range(1, min(len(A.args), 5)):
            a, b = (t.add(*part) if op == "add" else t.mul(*part) for part in (A.args[:cut], A.args[cut:]))
            if t.make(op, (a, b)).shape == A.shape and t.MISFIT not in (a.shape, b.shape):
                yield a, b
    elif t.kind(A) == "hadamard" and A.shape[1] == 1 and op == "mul":
        yield from ((diag(x), y) for x, y in permutations(A.args))
    elif A.op == "pow" and op == "mul" and t.literal(A.args[1]) in (2, 3, 4):
        yield A.args[0], t.power(A.args[0], t.number(A.args[1].data - 1))
    elif op == "add" and len(poly := ws.normal(A)) == 2:
        first, second = (ws.term({key: value}, A.shape) for key, value in poly.items())
        yield first, second


def _structural(ws: Workspace, name: str, A: Term, seen: set[Term]) -> Iterator[Node | None]:
    """The norm of a sum or a product is at most that of its parts, and so on down."""
    if A in seen or len(seen) > 3 * MAX_OPERANDS:
        return
    seen.add(A)
    if A.op == "pow" and name == "spectral_norm":
        yield ws.apply("spectral_norm_pow_le", *A.args)
        size = spectral(A.args[0])
        yield from (ws.apply("pow_le_pow", larger, size, A.args[1]) for larger, _ in _given_bounds(ws, size))
    for op in ("add", "mul"):
        for a, b in _splits(ws, A, op):
            if op == "add" or (a.shape[1] == b.shape[0] and SCALAR not in (a.shape, b.shape)):
                yield ws.derive(f"{name}_{op}_le", [a, b])
            yield from (node for part in (a, b) if part.shape != SCALAR for node in _structural(ws, name, part, seen))


def _inequalities(ws: Workspace, name: str, operands: list[Term]) -> Iterator[Node | None]:
    seen: set[Term] = set()
    for A in operands:
        yield from _structural(ws, name, A, seen)
    present = {(frozen(scaled(ws.normal(A), sign)), A.shape) for A in operands for sign in (1, -1)}
    for A, B in combinations(operands, 2):
        for other in (B, t.neg(B)) if A.shape == B.shape else ():
            if (frozen(ws.normal(t.add(A, other))), A.shape) in present:
                yield ws.derive(f"{name}_add_le", [A, other])
    for factors in (*permutations(operands, 2), *permutations(operands[:4], 3)):
        product = t.mul(*factors)
        if all(a.shape[1] == b.shape[0] != 1 for a, b in pairwise(factors)):
            poly = ws.normal(product)
            if poly == UNIT or (frozen(poly), product.shape) in present:
                yield from _structural(ws, name, product, seen)


def _inner_products(ws: Workspace) -> Iterator[tuple[Term, Term]]:
    """Each row and column whose product the claim holds."""
    for part in ws.stated_parts("mul", among=ws.written):
        factors = [factor for factor in part.args if factor.shape != SCALAR]
        if len(factors) > 1 and t.mul(*factors).shape == SCALAR and ws.is_written_free(part):
            yield from _splits(ws, t.mul(*factors), "mul")
    for part in ws.stated_parts("entry", among=ws.written):
        yield from _splits(ws, picked(*part.args), "mul") if ws.is_written_free(part) else ()
    for total in ws.stated_parts("sum", among=ws.written) if is_in_play(ws) else ():
        for atom in ws.atoms_in(ws.reduce(ws.normal(total), total.shape).poly) if ws.is_written_free(total) else ():
            turns = ws.turns(ws.atoms[atom].data) if ws.atoms[atom].op == "trace" else ()
            yield from ((ws.letter_term(w[0]), ws.word_term(w[1:])) for w in turns if ws.letter_shape(w[0])[0] == 1)


def _with_both_signs(ws: Workspace, value: Term) -> Iterator[Node | None]:
    return (ws.apply("le_of_mul_self_le", t.absolute(value), side) for side in (value, t.neg(value)))


def _one_norm_hints(ws: Workspace) -> Iterator[Node | None]:
    operands = _operands(ws, "one_norm")
    yield from _inequalities(ws, "one_norm", operands)
    for row, column in dict.fromkeys(_inner_products(ws)) if operands else ():
        if row.shape[0] == 1 == column.shape[1]:
            yield ws.derive("one_norm_mul_le", [row, column])
            yield ws.derive("one_norm_mul_le", [t.transpose(column), t.transpose(row)])
            yield from _with_both_signs(ws, t.mul(row, column))
            yield from (node for part in (row, column) for node in _structural(ws, "one_norm", part, set()))
    for A in _operands(ws, "norm") if operands else ():
        yield from _structural(ws, "spectral_norm", A, set()) if t.kind(A) == "hadamard" else ()
    for A in operands:
        for rule in ("one_norm_le_spectral", "spectral_le_one_norm", "spectral_sq_le"):
            yield ws.derive(rule, [A])
        yield from (ws.derive("one_norm_transpose_le", [X]) for X in (A, t.transpose(A)))


def _spectral_hints(ws: Workspace) -> Iterator[Node | None]:
    operands = _operands(ws, "spectral_norm")
    yield from _inequalities(ws, "spectral_norm", [*operands, *(A for A in _operands(ws, "norm") if 1 in A.shape)])
    for A in operands:
        yield ws.derive("spectral_norm_le_norm", [A])
    for A in _operands(ws, "max_eigenvalue") if any(1 not in X.shape for X in _operands(ws, "norm")) else ():
        ws.reduce(ws.normal(spectral(A)), SCALAR)  # which makes its facts known
        yield from (ws.apply("max_eigenvalue_best", A, spectral(A)), ws.derive("spectral_norm_le_norm", [A]))
    for A in _operands(ws, "norm"):
        for a, b in _splits(ws, A, "mul") if 1 not in A.shape else ():
            if a.shape[1] == b.shape[0]:
                yield ws.derive("norm_mul_le", [a, b])
                yield ws.derive("norm_mul_le", [t.transpose(b), t.transpose(a)])
    for row, column in dict.fromkeys(_inner_products(ws)):
        if row.shape[0] == 1 == column.shape[1]:
            yield from _structural(ws, "spectral_norm", t.mul(row, column), set())
            yield from _with_both_signs(ws, t.mul(row, column))


def _hints(ws: Workspace, term: Term) -> Iterator[Node | None]:
    """Once for each norm, at the first term of its kind."""
    kinds = ("one_norm", "max_norm", "sum") if t.kind(term) in ("one_norm", "max_norm", "sum") else _SPECTRAL
    if term is not ws.stated_parts(*kinds)[0] or (term.op == "sum" and not _operands(ws, "one_norm")):
        return
    has_squares = any(t.kind(part.args[0]) in kinds for part in ws.stated_parts("pow", among=ws.written))
    for node in filter(None, _spectral_hints(ws) if kinds is _SPECTRAL else _one_norm_hints(ws)):
        yield node
        _, larger, smaller = node.spelled.fact
        if has_squares and (sign := ws.nonneg(ws.normal(smaller))):
            yield ws.derive("pow_le_pow", [larger, smaller, t.TWO], node, sign, _two(ws))


_SPECTRAL = ("spectral_norm", "max_eigenvalue")
HOOKS = {
    "spectral_norm": Hooks(
        step=_spectral,
        equations=_spectral_facts,
        sign=lambda ws, term: ws.derive("spectral_norm_nonneg", term.args),
        bounds=_spectral_bounds,
        hints=_hints,
    ),
    "one_norm": Hooks(
        step=_one_norm,
        sign=lambda ws, term: ws.derive("one_norm_nonneg", term.args),
        bounds=_one_norm_bounds,
        hints=_hints,
    ),
    "max_norm": Hooks(step=lambda ws, term: ws.derive("max_norm_eq", term.args), hints=_hints),
    "max_eigenvalue": Hooks(hints=_hints),
    "sum": Hooks(hints=_hints),
}
