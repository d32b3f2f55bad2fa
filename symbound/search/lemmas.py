"""Classical inequalities, at the arguments that a sum or the goal as written suggests."""

from collections.abc import Iterator
from itertools import combinations, permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, content, merged, minus, plus
from symbound.kernel.calculus import Rejected
from symbound.kernel.domain import closed, length, opened
from symbound.kernel.terms import SCALAR, Shape, Term

from .evident import Evident, counting
from .forms import Key, by_word, raised, ratio, single
from .order import added, sandwiched, traced
from .squares import cauchy_schwarz, inverse_letters
from .workspace import Node, Workspace

MAX_ALIKE = 4  # how many logarithms, determinants or roots of one sum are paired with each other


def constants(ws: Workspace, poly: Poly) -> Iterator[Node]:
    """Sizes are at least 1, and π lies between two fractions."""
    for term in (ws.atoms[atom].data for atom in ws.atoms_in(poly) if ws.atoms[atom].op == "term"):
        if term.op in ("dimension", "index"):
            yield counting(ws, term)
        elif term is t.PI:
            yield from (ws.derive("pi_gt", []), ws.derive("pi_lt", []))


def suggested(evident: Evident, poly: Poly, shape: Shape, good: list[Key], bad: list[Key]) -> Iterator[Node | None]:
    ws = evident.ws
    atoms: dict[str, list[int]] = {}
    for atom in ws.atoms_in(poly):
        entry = ws.atoms[atom]
        atoms.setdefault(entry.data.op if entry.op == "term" else entry.op, []).append(atom)
    yield from _logarithms(ws, poly, atoms.get("log", [])[:MAX_ALIKE])
    yield from _exponentials(ws, poly)
    yield from _roots(ws, poly)
    yield from _determinants(ws, atoms.get("det", [])[:MAX_ALIKE])
    yield from _monotone_letters(ws, poly, atoms.get("sqrt", []))
    yield from cauchy_schwarz(evident, good, bad)
    yield from _traces(evident, bad)
    for op in ("sum", "expect", "integral"):
        if op in atoms:
            yield from _averages(ws, poly, shape, atoms[op], bad)


def _logarithms(ws: Workspace, poly: Poly, logs: list[int]) -> Iterator[Node | None]:
    """Tangents of log and log det."""
    if not logs:
        return
    operands = [ws.atom_term(atom).args[0] for atom in logs]
    written = [term.args[0] for term in t.subterms(*ws.written) if term.op == "log" and _is_free(term, ws)]
    coefficients = [poly.get((((atom, 1),), ()), 0) for atom in logs]
    if sum(map(bool, coefficients)) > 1:
        unit = content({((), (k,)): value for k, value in enumerate(coefficients) if value})
        powers = [ratio(value, unit) for value in coefficients]
        if max(map(abs, powers)) <= 6:
            product = t.mul(*(t.power(a, t.number(k)) for a, k in zip(operands, powers, strict=True)))
            yield from (ws.apply("log_pos", product), ws.apply("log_det_le", t.ONE, product))
    scalars = list(dict.fromkeys(operands + written))[: 2 * MAX_ALIKE]
    for a in scalars:
        yield from (ws.apply("log_det_le", a, t.ONE), ws.apply("log_det_le", t.ONE, a))
    for a, b in permutations(operands, 2):
        yield ws.apply("log_det_le", a, b)
    matrices = list(dict.fromkeys(s.args[0] for s in t.subterms(*scalars) if s.op == "det"))[:MAX_ALIKE]
    for A in matrices:
        one = t.identity(A.shape[0])
        yield from (ws.apply("log_det_le", A, one), ws.apply("log_det_le", one, A))
        if ws.atoms_in(ws.normal(t.trace(A)))[0] in ws.all_inside(poly):  # AM–GM for the eigenvalues
            yield ws.apply("log_det_le", A, t.mul(t.div(t.trace(A), t.dimension(A.shape[0])), one))
    for A, B in permutations(matrices, 2):
        if A.shape == B.shape:
            yield from (ws.apply("log_det_le", A, B), ws.apply("log_det_le", A, t.inv(B)))


def _is_free(term: Term, ws: Workspace) -> bool:
    """Whether a part of the goal stands outside every integral and sum."""
    return all(any(variable in side.free for side in ws.written) for variable in term.free)


def _exponentials(ws: Workspace, poly: Poly) -> Iterator[Node | None]:
    """e^u ≥ 1 + u, at the exponents and their differences."""
    exponents: list[Poly] = []
    for scalars, _ in poly:
        exponent: Poly = {(ws.atoms[atom].data, ()): k for atom, k in scalars if ws.atoms[atom].op == "exp"}
        if exponent not in exponents:
            exponents.append(exponent)
    for u, v in permutations(exponents[:MAX_ALIKE] + [{}] * ({} not in exponents), 2):
        yield ws.derive("add_one_le_exp", [ws.term(minus(u, v))])


def _roots(ws: Workspace, poly: Poly) -> Iterator[Node | None]:
    """|a| ≥ ±a, and roots are monotone."""
    roots = sorted({f for scalars, _ in poly for f in scalars if f[1].denominator > 1 and ws.atoms[f[0]].op != "exp"})
    for atom, exponent in roots[:MAX_ALIKE]:
        base = ws.wholes.get(atom, {})
        if exponent.denominator == 2 and len(base) == 1 and all(k % 2 == 0 for _, k in min(base)[0]):
            inner = ws.term(single(raised(min(base)[0], ratio(1, 2))))
            yield from (ws.apply("le_of_mul_self_le", t.sqrt(ws.term(base)), a) for a in (inner, t.neg(inner)))
    for (a, j), (b, k) in permutations(roots[:MAX_ALIKE], 2):
        if j == k > 0:
            yield ws.apply("pow_le_pow", ws.atom_term(a), ws.atom_term(b), t.number(k))


def _determinants(ws: Workspace, dets: list[int]) -> Iterator[Node | None]:
    """det is superadditive on semidefinite matrices."""
    found = [ws.atom_term(atom).args[0] for atom in dets]
    found += [term.args[0] for term in t.subterms(*ws.written) if dets and term.op == "det" and _is_free(term, ws)]
    found = list(dict.fromkeys(found))[: 2 * MAX_ALIKE]
    for A in found:
        poly = ws.normal(A)
        summands = [ws.term({key: value}, A.shape) for key, value in poly.items() if 1 < len(poly) <= MAX_ALIKE]
        for B in dict.fromkeys([*found, *summands, t.identity(A.shape[0])]):
            if B.shape == A.shape and ws.normal(B) != poly and (node := ws.apply("det_add_le", B, t.sub(A, B))):
                yield node
                yield (gap := ws.apply("det_nonneg", t.sub(A, B))) and added(ws, node, gap)


def _monotone_letters(ws: Workspace, poly: Poly, roots: list[int]) -> Iterator[Node | None]:
    inverted = [ws.letter_term(letter & ~1) for letter in inverse_letters(ws, poly)[:MAX_ALIKE]]
    matrices = list(dict.fromkeys(term.args[0] for term in inverted if term.op == "inv"))
    for A in matrices:
        terms = ws.normal(A)
        scalar = [ws.term(by_word(terms)[()], A.shape)] if len(terms) > 1 and () in by_word(terms) else []
        others = [t.identity(A.shape[0]), *scalar]
        pairs = [(A, B) for B in matrices + others] + [(B, A) for B in others]
        pairs += [(known, A) for known in _scalar_bounds(ws, A)] + [(A, known) for known in _scalar_bounds(ws, A)]
        for larger, smaller in pairs:
            if larger.shape == smaller.shape and larger is not smaller:
                weak = ws.apply("inv_le_inv", larger, smaller)
                yield weak and (ws.apply("inv_lt_inv", larger, smaller) or weak)
    for A, B in permutations([ws.atom_term(atom).args[0] for atom in roots[:MAX_ALIKE]], 2):
        yield ws.apply("sqrt_le_sqrt", A, B) if A.shape == B.shape else None


def _scalar_bounds(ws: Workspace, matrix: Term) -> Iterator[Term]:
    """c·I, for each hypothesis that compares the matrix with it."""
    poly = ws.normal(matrix)
    for fact in ws.known:
        for gap in (minus(poly, fact.poly), plus(poly, fact.poly)):
            if fact.shape == matrix.shape and list(by_word(gap)) == [()]:
                yield ws.term(gap, matrix.shape)


def _traces(evident: Evident, bad: list[Key]) -> Iterator[Node | None]:
    """A ⪯ tr(A)·I, for the semidefinite stretches of the words that must be bounded."""
    ws = evident.ws
    words = [word for _, word in bad if word]
    words += [turn for s, _ in bad for a, _ in s if ws.atoms[a].op == "trace" for turn in ws.turns(ws.atoms[a].data)]
    for head in dict.fromkeys(word[:cut] for word in words for cut in range(1, min(len(word), 3) + 1)):
        rows, columns = ws.word_shape(head)
        if rows == columns != 1 and ws.of_word(head) == single((), head) and (proof := evident.of_word(head)):
            yield ws.derive("le_trace", [ws.word_term(head)], proof)


def _averages(ws: Workspace, poly: Poly, shape: Shape, atoms: list[int], bad: list[Key]) -> Iterator[Node | None]:
    """Sums over one range compare as their terms do, and obey the Cauchy–Schwarz inequality."""
    binders = [ws.atom_term(atom) for atom in atoms]
    first = binders[0]
    variable = opened(first)[0]
    alike = {a: b for a, b in zip(atoms, binders, strict=True) if b.args[1:] == first.args[1:]}
    bodies = [opened(binder)[1] for binder in alike.values()]
    if first.op == "sum":
        bodies.append(t.ONE)
    if all(sum(k for a, k in scalars if a in alike) in (0, 1) for scalars, _ in poly) and first.op != "integral":
        inner = {key: v for key, v in poly.items() if not alike.keys().isdisjoint(ws.atoms_in({key: v}))}
        outer = ws.term(minus(poly, inner), shape)
        body = ws.term(inner, shape, {atom: opened(binder)[1] for atom, binder in alike.items()})
        body = t.add(body, t.div(outer, length(first)) if first.op == "sum" else outer)
        if variable not in ws.term(poly, shape).free:
            yield _attempt(ws, "binder_nonneg", closed(first, body))
    if first.op != "integral" and any(k >= 2 and a in alike for scalars, _ in bad for a, k in scalars):
        halves = [half for body in bodies if (half := _square_root(ws, body))]
        for a, b in combinations(halves[:MAX_ALIKE], 2):
            yield ws.derive("binder_cauchy_schwarz", [first, a, b])


def _attempt(ws: Workspace, law: str, binder: Term) -> Node | None:
    try:
        return ws.apply(law, binder)
    except Rejected:
        return None


def _square_root(ws: Workspace, body: Term) -> Term | None:
    poly = ws.normal(body)
    if len(poly) != 1 or body.shape != SCALAR:
        return None
    [(scalars, _)] = poly
    if all(k % 2 == 0 or ws.nonneg(ws.of_atom(atom)) for atom, k in scalars):
        return ws.term(single(merged((), raised(scalars, ratio(1, 2)))))
    return None


def as_written(evident: Evident) -> Iterator[Node | None]:
    """Squares and inner products of sums in the goal, which expanding would hide."""
    ws = evident.ws
    pairs: list[tuple[Term, Term, Term]] = []
    sizes: list[Term] = []
    for term in t.subterms(*ws.written):
        if not _is_free(term, ws):
            continue
        if term.op in ("norm", "abs") or (term.op == "pow" and t.literal(term.args[1]) == 2 and term.shape == SCALAR):
            sizes.append(term.args[0])
        if term.op in ("sum", "expect") and term.shape[0] == term.shape[1]:
            yield _attempt(ws, "binder_nonneg", term)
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
    for a in sizes:
        if a.shape == SCALAR and len(ws.normal(a)) > 1 and t.absolute(a) in t.subterms(*ws.written):
            yield from (ws.apply("le_of_mul_self_le", t.absolute(a), b) for b in (a, t.neg(a)))
