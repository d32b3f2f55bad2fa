"""One step towards a canonical form for determinants, inverses and exponentials, and the equations of such letters."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, UNIT, Poly, Word, content, frozen, minus, scaled
from symbound.kernel.terms import SCALAR, Shape, Size, Term

from .forms import by_word, common_scalars, raised, ratio, single
from .functions import congruent, regrouped
from .workspace import Node, Part, Workspace, itself

MAX_VARIANTS = 24
MAX_FACTORS = 8


def is_invertible(ws: Workspace, letter: int) -> bool:
    rows, columns = ws.letter_shape(letter)
    if rows != columns or ws.atoms[letter >> 2].op == "inv":
        return False
    return ws.atoms[letter >> 2].op == "exp" or bool(letter & INVERTED or ws.invertible(ws.atom_term(letter >> 2)))


def scalar_part(ws: Workspace, poly: Poly) -> tuple[Poly, Poly]:
    """poly = scalar · rest."""
    common = tuple(factor for factor in common_scalars(poly) if factor[0] not in ws.wholes or factor[1] < 0)
    size = content(poly) * (-1 if max(poly.values()) < 0 else 1)
    return single(common, (), size), ws.expanded(ws.product(single(raised(common, -1), (), ratio(1, size)), poly))


def _outer_factors(ws: Workspace, poly: Poly) -> tuple[Poly, Poly, Poly] | None:
    """poly = left · core · right, for the simplest core that multiplying by invertible letters reaches."""
    if all(len(word) <= 1 and not (word and word[0] & INVERTED) for _, word in poly):
        return None

    def weight(core: Poly) -> tuple[object, ...]:
        words = sorted(word for _, word in core)
        turned = sorted(ws.flipped(word) for word in words)
        inverted = sum(bool(letter & INVERTED) for word in words for letter in word)
        return sum(map(len, words)), ws.transposed(core) != core, inverted, min(words, turned)

    variants, seen = [(UNIT, poly, UNIT)], {frozen(poly)}
    limit = sum(len(word) for _, word in poly) + len(poly) - 2
    for left, core, right in variants:
        for end in (0, -1):
            for letter in sorted({word[end] for _, word in core if word}):
                if len(variants) < MAX_VARIANTS and is_invertible(ws, letter):
                    there, back = single((), (letter,)), single((), (letter ^ INVERTED,))
                    moved = ws.product(core, back) if end else ws.product(back, core)
                    if frozen(moved) not in seen and sum(len(word) for _, word in moved) <= limit:
                        seen.add(frozen(moved))
                        outer = (left, ws.product(there, right)) if end else (ws.product(left, there), right)
                        variants.append((outer[0], moved, outer[1]))
    best = min(variants, key=lambda variant: weight(variant[1]))
    return best if best[1] is not poly else None


def _rank(size: Size) -> tuple[bool, Size]:
    return isinstance(size, str), size


def _updates(ws: Workspace, poly: Poly, shape: Shape) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to write poly = M + U V with M invertible and an inner size that comes earlier in a fixed order."""
    inner = {ws.letter_shape(letter)[1] for _, word in poly for letter in word[:-1]}
    for size in sorted((size for size in inner if _rank(size) < _rank(shape[0])), key=_rank):
        cuts: dict[Word, Poly] = {}
        for (scalars, word), value in sorted(poly.items()):
            if cut := next((k for k in range(1, len(word)) if ws.letter_shape(word[k])[0] == size), None):
                cuts.setdefault(word[:cut], {})[scalars, word[cut:]] = value
        rows = cuts[max(cuts)]
        key, pivot = max(rows.items())
        alike = {prefix: row for prefix, row in cuts.items() if key in row}
        column: Poly = {((), word): ratio(row[key], pivot) for word, row in alike.items()}
        column = {entry: value for entry, value in column.items() if alike[entry[1]] == scaled(rows, value)}
        rest = minus(poly, ws.product(column, rows))
        if rest and ws.invertible(ws.term(rest, shape)):
            yield ws.term(rest, shape), ws.term(column, (shape[0], size)), ws.term(rows, (size, shape[0]))


def _det_of_word(ws: Workspace, word: Word, shape: Shape) -> Node | None:
    for cut in range(1, len(word)):
        if ws.letter_shape(word[cut])[0] == shape[0]:
            return ws.derive("det_mul", [ws.word_term(word[:cut]), ws.word_term(word[cut:])])
    if not word:
        return ws.derive("det_one", [t.identity(shape[0])])
    if len(word) > 1:
        return None
    letter = ws.letter_term(word[0] & ~1)
    if letter.op in ("inv", "exp"):
        return ws.derive(f"det_{letter.op}", letter.args)
    if letter.op in ("sqrt", "pow"):
        return ws.derive("det_pow", [letter.args[0], t.HALF if letter.op == "sqrt" else letter.args[1]])
    return None


def determinant(ws: Workspace, atom: int) -> Node | None:
    poly, shape = ws.argument(atom)

    def split(rule: str, first: Term, second: Term) -> Node:
        return regrouped(ws, t.det, poly, shape, t.mul(first, second), ws.derive(rule, [first, second]))

    if not poly:
        return split("det_smul", t.ZERO, t.identity(shape[0]))
    groups = by_word(poly)
    if len(groups) == 1:
        [(word, coefficient)] = groups.items()
        if coefficient != UNIT:
            return split("det_smul", ws.term(coefficient), ws.word_term(word, shape[0]))
        if node := _det_of_word(ws, word, shape):
            return node
    if node := congruent(ws, t.det, poly, shape):
        return node
    scalar, rest = scalar_part(ws, poly)
    opposite = ((frozen(scaled(poly, -1)), shape),)
    if scalar == UNIT and min(poly.values()) < 0 and any(e.op == "det" and e.args == opposite for e in ws.atoms[:atom]):
        scalar, rest = single(value=-1), scaled(poly, -1)
    if scalar != UNIT:
        return split("det_smul", ws.term(scalar), ws.term(rest, shape))
    if len(groups) == 1:
        return None
    for end in (0, -1):
        letters = {word[end] if word else None for word in groups}
        if len(letters) == 1 and (letter := letters.pop()) is not None and ws.letter_shape(letter) == shape:
            inner = ws.term({(s, word[:-1] if end else word[1:]): v for (s, word), v in poly.items()}, shape)
            return split("det_mul", *(inner, ws.letter_term(letter))[:: 1 if end else -1])
    if factors := _outer_factors(ws, poly):
        left, core, right = (ws.term(part, shape) for part in factors)
        if factors[0] == UNIT:
            return split("det_mul", core, right)
        return split("det_mul", left, t.mul(core, right))
    for update in _updates(ws, poly, shape):
        return ws.derive("det_add_mul", update)
    if len(groups) == 2 and () in groups:  # Sylvester's identity turns I + AB round
        word = max(groups)
        cuts = [k for k in range(len(word)) if ws.letter_shape(word[k])[0] == shape[0]]
        if cut := min(cuts, key=lambda k: min(word[k:] + word[:k], ws.flipped(word[k:] + word[:k]))):
            head = t.mul(ws.term(groups[word]), ws.word_term(word[:cut]))
            return ws.derive("det_add_mul_comm", [ws.term(groups[()]), head, ws.word_term(word[cut:])])
    return None


def inverse(ws: Workspace, atom: int) -> Node | None:
    poly, shape = ws.argument(atom)
    if node := congruent(ws, t.inv, poly, shape):
        return node
    if not ws.thorough:
        return None
    letter, matrix = ws.atom_term(atom), ws.term(poly, shape)

    def replaced(result: Term, product_minus_one: Part) -> Node:
        """letter = result, from matrix · result = I."""
        cancel = ws.derive("inv_mul", [matrix])
        parts: list[Part] = [
            lambda holes: t.mul(letter, product_minus_one(holes)),
            lambda holes: t.neg(t.mul(holes(cancel), result)),
        ]
        return ws.equation(letter, result, shape, parts)

    if known := ws.invertible(matrix):
        ws.known.append(known)  # its factors are the determinants that the new inverses need
    scalar, rest = scalar_part(ws, poly)
    factors = (ws.product(scalar, UNIT), rest, UNIT) if scalar != UNIT else _outer_factors(ws, poly)
    if factors:
        left, core, right = (ws.term(part, shape) for part in factors)
        unit = ws.derive("mul_inv", [core])
        result = t.mul(t.inv(right), t.inv(core), t.inv(left))
        return replaced(result, lambda holes: t.mul(left, holes(unit), t.inv(left)))
    for M, U, V in _updates(ws, poly, shape):  # Woodbury's identity
        capacity = t.add(t.identity(V.shape[0]), t.mul(V, t.inv(M), U))
        outer, inner = ws.derive("mul_inv", [M]), ws.derive("mul_inv", [capacity])
        remaining = t.sub(t.identity(shape[0]), t.mul(U, t.inv(capacity), V, t.inv(M)))
        return replaced(
            t.mul(t.inv(M), remaining),
            lambda holes: t.sub(t.mul(holes(outer), remaining), t.mul(U, holes(inner), V, t.inv(M))),  # noqa: B023
        )
    return None


def exponential(ws: Workspace, atom: int) -> Node | None:
    poly, shape = ws.argument(atom)
    if node := congruent(ws, t.exp, poly, shape):
        return node
    if all(not word for _, word in poly):
        return ws.derive("exp_smul_one", [ws.term(poly), t.identity(shape[0])])
    for key, value in poly.items():
        piece = {key: value}
        if len(poly) == 1:  # e^{2tA} is the square of e^{tA}, where that occurs too
            others = (dict(entry.args[0][0]) for entry in ws.atoms if entry.op == "exp" and entry.args)
            unit = content({((), (k,)): other[key] for k, other in enumerate(others) if key in other})
            count = abs(Fraction(value) / unit)
            piece = {key: ratio(value * (count // 2), count)} if 1 < count <= 64 else {}
        if piece and (node := ws.apply("exp_add", ws.term(piece, shape), ws.term(minus(poly, piece), shape))):
            return node
    word = min(poly)[1]
    if len(word) > 1 and all(len(w) > 1 and w[0] == word[0] == w[-1] ^ INVERTED for _, w in poly):
        outer = ws.letter_term(word[0])
        inner = ws.term({(scalars, w[1:-1]): value for (scalars, w), value in poly.items()}, shape)
        if moved := ws.apply("exp_commute", outer, inner, ws.term(poly, shape)):
            result = t.mul(outer, t.exp(inner), t.inv(outer))
            return ws.equation(ws.atom_term(atom), result, shape, [lambda holes: t.mul(holes(moved), t.inv(outer))])
    return None


def root(ws: Workspace, atom: int) -> Node | None:
    """√I = I, √(A⁻¹) = (√A)⁻¹ and √(cA) = √c √A."""
    poly, shape = ws.argument(atom)
    if node := congruent(ws, t.sqrt, poly, shape):
        return node
    if poly in ({}, UNIT):
        return ws.apply("sqrt_mul_self", ws.term(poly, shape))
    if (matrix := ws.term(poly, shape)).op == "inv" and ws.positive(ws.normal(matrix.args[0]), shape):
        law = ws.derive("pow_mul", [matrix.args[0], t.number(-1), t.HALF])
        return ws.equation(ws.atom_term(atom), t.inv(t.sqrt(matrix.args[0])), shape, [itself(law)])
    scalar, rest = scalar_part(ws, poly)
    if scalar == UNIT or not (ws.nonneg(scalar) and ws.nonneg(rest, shape)):
        return None
    return ws.derive("mul_pow", [ws.term(scalar), ws.term(rest, shape), t.HALF])


def letter_equations(ws: Workspace, atom: int) -> Iterator[Node]:
    """The equations that an inverse, a root or an exponential brings with it."""
    op = ws.atoms[atom].op
    poly, shape = ws.argument(atom)
    matrix = ws.term(poly, shape)
    if op == "inv":
        yield ws.derive("mul_inv", [matrix])
        yield ws.derive("inv_mul", [matrix])
    elif op == "sqrt":
        root = ws.atom_term(atom)
        square = ws.derive("mul_self_sqrt", [matrix])
        yield square
        yield ws.mapped(square, lambda x: t.sub(t.mul(root, x), t.mul(x, root)))
        yield from _passing(ws, atom, "sqrt_commute", [matrix]) if ws.has_equations else ()
    elif op == "exp":
        yield from _passing(ws, atom, "exp_commute", [matrix, t.neg(matrix)])
        if ws.transposed(poly) == scaled(poly, -1):
            yield from filter(None, (ws.apply("exp_add", M, t.neg(M)) for M in (matrix, t.neg(matrix))))


def _passing(ws: Workspace, atom: int, rule: str, operands: list[Term]) -> Iterator[Node]:
    """A function of a matrix commutes with what the matrix commutes with, and has its eigenvectors."""
    matrix = operands[0]
    for other, entry in enumerate(list(ws.atoms)):
        generic = entry.op == "term" and entry.data.op != "symbol"
        if entry.shape[0] != matrix.shape[0] or other == atom or generic or (entry.op == "exp" and other > atom):
            continue
        letter = ws.atom_term(other)
        if ws.reduce(ws.of_atom(other), entry.shape).poly != ws.of_atom(other):
            continue
        if entry.shape[1] == 1:
            image = by_word(ws.reduce(ws.normal(t.mul(matrix, letter)), entry.shape).poly)
            if list(image) == [(4 * other,)] and (node := ws.apply(rule, letter, ws.term(image[4 * other,]), matrix)):
                yield node
        elif entry.shape == matrix.shape:
            if ws.reduce(ws.normal(t.sub(t.mul(letter, matrix), t.mul(matrix, letter))), entry.shape).poly:
                continue
            for moving in [letter, ws.letter_term(4 * other + INVERTED)] if entry.op == "exp" else [letter]:
                yield from filter(None, (ws.apply(rule, moving, operand, operand) for operand in operands))


def determinant_products(ws: Workspace, goal: Poly) -> Iterator[Node]:
    """det A · det B = det(AB), for sums whose product has been multiplied out elsewhere."""
    operands = [ws.atom_term(atom).args[0] for atom in sorted(ws.all_inside(goal)) if ws.atoms[atom].op == "det"]
    words = {frozenset(by_word(ws.normal(operand))) for operand in operands}
    sums = [M for operand in operands if len(ws.normal(operand)) > 1 for M in (operand, t.transpose(operand))]
    for A, B in product(sums[:MAX_FACTORS], repeat=2):
        if A.shape == B.shape and frozenset(by_word(ws.reduce(ws.normal(t.mul(A, B)), A.shape).poly)) in words:
            yield ws.derive("det_mul", [A, B])


def determinant_equation(ws: Workspace, node: Node) -> Node | None:
    """det of both sides of an equation between two products."""
    if len(node.poly) != 2 or node.shape == SCALAR or node.shape[0] != node.shape[1]:
        return None
    (one, a), (other, b) = node.poly.items()
    same = ws.equation({one: a}, {other: -b}, node.shape, [lambda holes: holes(node)])
    left, right = (t.det(side) for side in same.spelled.fact[1:])
    return ws.equation(left, right, SCALAR, [lambda holes: t.det(holes(same))])
