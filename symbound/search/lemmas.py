"""Classical inequalities, at the arguments that a sum suggests."""

from collections.abc import Iterator
from itertools import permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, content, merged, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Shape, Term

from .evident import Evident, counting
from .factoring import factor, multiplied
from .forms import MAX_ALIKE, Key, by_word, magnitude, raised, ratio, single
from .order import added, scaled_by
from .squares import cauchy_schwarz, inverse_letters, minimum
from .workspace import Node, Workspace

MAX_POWER = 6


def constants(ws: Workspace, poly: Poly) -> Iterator[Node]:
    """Sizes are at least 1, π lies between two fractions, and a sum over itself is 1."""
    for atom in sorted({atom for scalars, _ in poly for atom, k in scalars if k == -1 and atom in ws.wholes}):
        yield ws.equation(ws.product(ws.wholes[atom], single(((atom, -1),))), single(), SCALAR, [])
    for term in (ws.atoms[atom].data for atom in ws.atoms_in(poly) if ws.atoms[atom].op == "term"):
        if term.op in ("dimension", "index"):
            yield counting(ws, term)
        elif term is t.PI:
            yield from (ws.derive("pi_gt", []), ws.derive("pi_lt", []))


def cancelled(evident: Evident, facts: list[Node]) -> list[Node]:
    """The facts without their factors of known sign: a − b ≥ 0 from a² − b² ≥ 0, where a + b > 0."""
    ws, found = evident.ws, []
    for fact in facts:
        factors = factor(ws, fact.poly).factors if fact.shape == SCALAR and fact.relation != "=" else []
        node = fact
        sums = sum(len(base) > 1 and exponent > 0 for base, exponent in factors)
        for base, exponent in factors if sums > 1 or len(factors) > len(fact.poly) == 1 else ():
            signed = (evident.of_sum(scaled(base, sign), SCALAR) for sign in (1, -1))
            if positive := next((proof for proof in signed if proof and proof.strict), None):
                node = ws.times(ws.derive("pow_pos", [ws.term(positive.poly), t.number(-exponent)], positive), node)
                node = ws.transport(node, multiplied(ws, *factor(ws, node.poly)))
        found += [node] if node is not fact else []
    return found


def suggested(evident: Evident, poly: Poly, shape: Shape, good: list[Key], bad: list[Key]) -> Iterator[Node | None]:
    ws = evident.ws
    atoms: dict[str, list[int]] = {}
    for atom in ws.atoms_in(poly):
        entry = ws.atoms[atom]
        atoms.setdefault(entry.data.op if entry.op == "term" else entry.op, []).append(atom)
    yield from gathered_logarithms(ws, poly)
    yield from _logarithms(ws, poly, atoms.get("log", [])[:MAX_ALIKE])
    yield from _exponentials(ws, poly)
    yield from _roots(ws, poly)
    yield from _determinants(ws, atoms.get("det", [])[:MAX_ALIKE])
    yield from _monotone_letters(ws, poly, atoms.get("sqrt", []))
    yield from cauchy_schwarz(evident, good, bad)
    yield from _traces(evident, bad)
    yield from minimum(evident, poly) if shape == SCALAR else ()


def means(evident: Evident, poly: Poly, shape: Shape, good: list[Key], bad: list[Key]) -> Iterator[Node | None]:
    """log x ≤ x − 1 at the ratios of positive terms, whose weighted sums are the inequalities between means."""
    ws = evident.ws
    if shape != SCALAR or len(poly) > 2 * MAX_ALIKE:
        return
    for below, _ in bad:
        base = tuple(factor for factor in below if ws.atoms[factor[0]].op != "log")
        if (weight := evident.of_term(base, (), 1, SCALAR)) and weight.strict:
            for above, _ in good:
                if above != base and all(ws.atoms[atom].op != "log" for atom, _ in above):
                    tangent = ws.apply("log_det_le", ws.term(single(above)), ws.term(weight.poly))
                    yield tangent and ws.times(weight, tangent)


def gathered_logarithms(ws: Workspace, poly: Poly) -> Iterator[Node | None]:
    """log x ≥ 1 − 1/x, for the logarithms that share a coefficient, gathered into one."""
    groups: dict[Monomial, Poly] = {}
    for (scalars, _), value in poly.items():
        for atom, exponent in scalars:
            if exponent == 1 and ws.atoms[atom].op == "log":
                groups.setdefault(merged(scalars, ((atom, -1),)), {})[((atom, 1),), ()] = value
    for logs in groups.values():
        powers = scaled(logs, ratio(1, content(logs)))
        if len(powers) > 1 and max(map(magnitude, powers.values())) <= MAX_POWER:
            product = t.exp(ws.term(powers))
            if node := ws.apply("log_det_le", t.ONE, ws.term(ws.normal(product))):
                yield from (node, ws.apply("log_pos", ws.term(ws.normal(product))))


def _logarithms(ws: Workspace, poly: Poly, logs: list[int]) -> Iterator[Node | None]:
    """Tangents of log and log det."""
    if not logs:
        return
    operands = [ws.atom_term(atom).args[0] for atom in logs]
    written = [term.args[0] for term in t.subterms(*ws.written) if term.op == "log" and ws.is_written_free(term)]
    scalars = list(dict.fromkeys(operands + written))[: 2 * MAX_ALIKE]
    for a in scalars:
        yield from (ws.apply("log_det_le", a, t.ONE), ws.apply("log_det_le", t.ONE, a))
        yield ws.apply("add_one_lt_exp", t.log(a)) if ws.nonzero(ws.normal(t.sub(a, t.ONE))) else None
    for a, b in permutations(operands, 2):
        yield ws.apply("log_det_le", a, b)
    matrices = list(dict.fromkeys(s.args[0] for s in t.subterms(*scalars) if s.op == "det"))[:MAX_ALIKE]
    for A in matrices:
        one = t.identity(A.shape[0])
        yield from (ws.apply("log_det_le", A, one), ws.apply("log_det_le", one, A))
        for bound in _scalar_bounds(ws, A):
            yield from (ws.apply("log_det_le", A, bound), ws.apply("log_det_le", bound, A))
        if ws.atoms_in(ws.normal(t.trace(A)))[0] in ws.all_inside(poly):  # AM–GM for the eigenvalues
            yield ws.apply("log_det_le", A, t.mul(t.div(t.trace(A), t.dimension(A.shape[0])), one))
    for A, B in permutations(matrices, 2):
        if A.shape == B.shape:
            yield from (ws.apply("log_det_le", A, B), ws.apply("log_det_le", A, t.inv(B)))


def _exponentials(ws: Workspace, poly: Poly) -> Iterator[Node | None]:
    """e^u ≥ 1 + u, at the exponents and their differences."""
    exponents: list[Poly] = []
    for scalars, _ in poly:
        exponent: Poly = {(ws.atoms[atom].data, ()): k for atom, k in scalars if ws.atoms[atom].op == "exp"}
        if exponent not in exponents:
            exponents.append(exponent)
    for u, v in permutations(exponents[:MAX_ALIKE] + [{}] * ({} not in exponents), 2):
        yield ws.apply("add_one_lt_exp", ws.term(minus(u, v))) or ws.derive("add_one_le_exp", [ws.term(minus(u, v))])


def between_exponentials(ws: Workspace, poly: Poly) -> Node | None:
    """c eᵘ − c eᵛ > 0 where u > v."""
    if (
        len(poly) != 2
        or min(poly.values()) != -max(poly.values())
        or any(ws.atoms[a].op != "exp" for scalars, _ in poly for a, _ in scalars)
    ):
        return None
    v, u = ({(ws.atoms[atom].data, ()): k for atom, k in key[0]} for key in sorted(poly, key=poly.__getitem__))
    gap = ws.positive(minus(u, v))  # type: ignore[arg-type]
    if not gap or not (tangent := ws.apply("add_one_lt_exp", ws.term(gap.poly))):
        return None
    scale = scaled_by(ws, max(poly.values()), ws.derive("exp_pos", [ws.term(v)]))  # type: ignore[arg-type]
    return ws.times(scale, added(ws, tangent, gap))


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
    found += [
        term.args[0] for term in t.subterms(*ws.written) if dets and term.op == "det" and ws.is_written_free(term)
    ]
    found += [bound for A in found[:MAX_ALIKE] for bound in _scalar_bounds(ws, A)]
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
        summands = [ws.term({key: value}, A.shape) for key, value in terms.items() if 1 < len(terms) <= MAX_ALIKE]
        pairs = [(A, B) for B in dict.fromkeys(matrices + others + summands)] + [(B, A) for B in others]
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
