"""Signs that the form of a term shows: squares, products, congruences, traces and functions of what has a sign."""

from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.algebra import INVERTED, TRANSPOSED, UNIT, Monomial, Poly, Rational, Word, scaled
from symbound.kernel.terms import SCALAR, Shape, Term

from . import binders, theories
from .forms import Key, single
from .order import added, nonzero_product, sandwiched, scaled_by, traced
from .workspace import Node, Spelled, Workspace


class Evident:
    """Each method gives the strongest sign that it finds: > before ≥."""

    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self._atoms: dict[int, tuple[int, tuple[int, Node] | None]] = {}
        self._words: dict[Word, tuple[int, Node | None]] = {}

    def best(self, poly: Poly, shape: Shape = SCALAR) -> Node | None:
        weak = self.ws.nonneg(poly, shape)
        return weak and (weak if weak.strict else self.ws.positive(poly, shape) or weak)

    def of_sum(self, poly: Poly, shape: Shape) -> Node | None:
        if not poly:
            return self.ws.of_constant(poly, shape)
        nodes = []
        for (scalars, word), value in poly.items():
            if not (node := self.of_term(scalars, word, value, shape)):
                return None
            nodes.append(node)
        return self.ws.transport(added(self.ws, *nodes), poly)

    def sorted_terms(self, poly: Poly, shape: Shape) -> tuple[list[Key], list[Key]]:
        """The terms that are evidently not negative, and the others."""
        good: list[Key] = []
        bad: list[Key] = []
        for key, value in sorted(poly.items()):
            (good if self.of_term(*key, value, shape) else bad).append(key)
        return good, bad

    def congruent(self, outer: Word, middle: Node) -> Node:
        """outerᵀ · middle · outer, which is definite where it evidently can be."""
        strict = self._full_rank(outer, middle) if middle.strict else None
        return strict or sandwiched(self.ws, single((), outer), self.ws.word_shape(outer), middle)

    def of_term(self, scalars: Monomial, word: Word, value: Rational, shape: Shape) -> Node | None:
        ws, factors = self.ws, []
        for atom, exponent in scalars:
            if not (found := self._of_power(atom, exponent)):
                return None
            value *= found[0]
            factors.append(found[1])
        node = self.of_word(word) if word else ws.of_constant(UNIT, shape)
        if word and not node:
            node, value = ws.sign_of(single((), word, -1), shape), -value
        if not node or value < 0:
            return None
        for factor in factors:
            node = ws.times(factor, node)
        return scaled_by(ws, value, node)

    def _of_power(self, atom: int, exponent: Rational) -> tuple[int, Node] | None:
        """A direction, 1 or −1, and a proof that the power times it is not negative."""
        ws, poly = self.ws, single(((atom, exponent),))
        if ws.atoms[atom].op == "exp":
            return 1, ws.signed("exp_pos", poly, SCALAR, lambda: [ws.term(poly).args[0]])
        is_root = ws.literal and atom in ws.wholes and exponent > 0  # whether it is also positive is costly to ask
        found = (1, given) if is_root and (given := ws.sign_of(ws.wholes[atom])) else self.of_atom(atom)
        if found and exponent == 1:
            return found
        if found and (exponent.denominator == 1 or found[0] == 1) and (found[1].strict or exponent > 0):
            direction, node = found[0] ** int(exponent % 2), found[1]
            rule = "pow_pos" if node.strict else "pow_nonneg"
            power = ws.signed(
                rule, scaled(poly, direction), SCALAR, lambda: [ws.term(node.poly), t.number(exponent)], node
            )
            if node.strict or exponent % 2:
                return direction, power
        if exponent % 2:
            return None
        square = sandwiched(ws, single(((atom, exponent // 2),)), SCALAR, ws.of_constant(UNIT))
        if nonzero := ws.nonzero(poly):
            return 1, ws.derive("pos_of_invertible", [ws.term(poly)], square, nonzero)
        return 1, square

    def of_atom(self, atom: int) -> tuple[int, Node] | None:
        ws = self.ws
        version, found = self._atoms.get(atom, (-1, None))
        if found and (version == ws.version or found[1].strict):
            return found
        poly = ws.wholes.get(atom) or ws.of_atom(atom)
        node = ws.sign_of(poly)
        if version == ws.version and not node:  # a sign may have turned up since, from the very search that asked
            return None
        found = (1, node) if node else found
        self._atoms[atom] = (ws.version, found)  # also stops a search that comes back to this atom
        if not (node and node.strict) and (own := self._of_function(atom)):
            node = ws.remember(ws.transport(own, poly))
        if node and not node.strict:
            self._atoms[atom] = (ws.version, (1, node))
        if node := (node if node and node.strict else self.best(poly)):
            found = 1, node
        elif node := self._of_negated(atom) or self.best(scaled(poly, -1)):
            found = -1, node
        self._atoms[atom] = (ws.version, found)
        return found

    def _of_negated(self, atom: int) -> Node | None:
        """−log a > 0 for a < 1."""
        ws = self.ws
        if (
            ws.literal
            or ws.atoms[atom].op != "log"
            or not (node := ws.apply("log_pos", t.inv(ws.atom_term(atom).args[0])))
        ):
            return None
        law = ws.derive("log_pow", [ws.atom_term(atom).args[0], t.number(-1)])
        return ws.transport(node, scaled(ws.of_atom(atom), -1), [lambda holes: holes(law)])

    def _of_function(self, atom: int) -> Node | None:
        ws, entry = self.ws, self.ws.atoms[atom]
        if entry.op == "trace":
            weak = self._of_trace(entry.data)
            if (weak and weak.strict) or ws.literal or not ws.stated_parts("entry", "unit"):
                return weak
            return theories.first("sign", ws, ws.atom_term(atom)) or weak
        if entry.op == "whole":
            return None
        term = ws.atom_term(atom)
        if term.op in ("dimension", "index"):
            return added(ws, ws.of_constant(UNIT), counting(ws, term))
        if term is t.PI:
            lower = ws.derive("pi_gt", [])
            return added(ws, lower, ws.of_constant(ws.normal(lower.right)))
        return self._of_operation(term)

    def _of_operation(self, term: Term) -> Node | None:
        ws = self.ws
        match t.kind(term):
            case "set_integral":
                return None if ws.literal else ws.attempt("set_nonneg", term)
            case "det":
                return ws.apply("det_pos", *term.args) or ws.apply("det_nonneg", *term.args)
            case "log":
                return None if ws.literal else ws.apply("log_pos", *term.args) or self._of_logarithm(term)
            case "pow" | "sqrt":
                operands = (term.args[0], term.args[1] if term.op == "pow" else t.HALF)
                return ws.apply("pow_pos", *operands) or ws.apply("pow_nonneg", *operands)
            case "inv":
                return ws.apply("inv_pos", *term.args)
            case "exp":
                return ws.apply("exp_posdef", *term.args)
            case "integral" | "volume" | "expect" | "sum":
                weak = (
                    None
                    if ws.literal or (term.op == "integral" and not binders.is_core(term))
                    else ws.attempt("binder_nonneg", term)
                )
                if weak:
                    return ws.attempt("binder_pos", term) or weak
        return theories.first("sign", ws, term)

    def _of_logarithm(self, term: Term) -> Node | None:
        """log a ≥ 1 − 1/a ≥ 0, where a ≥ 1 has turned up in the search for a > 1."""
        ws, [a] = self.ws, term.args
        if not (above := ws.sign_of(ws.normal(t.sub(a, t.ONE)))) or not (inverse := ws.positive(ws.normal(t.inv(a)))):
            return None
        tangent = ws.derive("add_one_le_exp", [t.neg(term)])
        return ws.transport(added(ws, tangent, ws.times(inverse, above)), ws.normal(term))

    def _of_trace(self, word: Word) -> Node | None:
        ws, weak = self.ws, None
        for turn in ws.turns(word):
            size = ws.letter_shape(turn[0])[0]
            for cut in range(len(turn), 0, -1) if size != 1 else ():
                if ws.letter_shape(turn[cut - 1])[1] != size or not (first := self.of_word(turn[:cut])):
                    continue
                second = self.of_word(turn[cut:]) if turn[cut:] else None
                if second or not turn[cut:]:
                    weak = traced(ws, first, second)
                    if weak.strict:
                        return weak
        for fact in ws.known if weak else ():
            if fact.relation == "!=" and fact.shape != SCALAR and (strict := self._of_gram(word, fact)):
                return strict
            if weak and fact.relation != ">=" and fact.shape == SCALAR and (strict := self._of_pairing(weak, fact)):
                return strict
        return weak

    def _of_gram(self, word: Word, nonzero: Node) -> Node | None:
        """tr(XᵀWX) > 0 for X ≠ 0."""
        ws = self.ws
        for (scalars, outer), _ in nonzero.poly.items() if len(nonzero.poly) == 1 else ():
            for turn in ws.turns(word) if outer and not scalars else ():
                k = len(outer)
                if len(turn) >= 2 * k and turn[:k] == ws.flipped(outer) and turn[-k:] == outer:
                    weight = ws.word_term(turn[k:-k], nonzero.shape[0])
                    return ws.apply("gram_pos", ws.word_term(outer), weight)
        return None

    def _of_pairing(self, form: Node, nonzero: Node) -> Node | None:
        """xᵀWx > 0 where W ≻ 0 and some vᵀx ≠ 0, since (xᵀWx)(vᵀW⁻¹v) ≥ (vᵀx)²."""
        ws = self.ws
        words = [ws.atoms[atom].data for atom in ws.atoms_of(form) if ws.atoms[atom].op == "trace"]
        pairings = [atom for atom in ws.atoms_of(nonzero) if ws.atoms[atom].op == "trace"]
        if len(words) != 1 or len(pairings) != 1 or nonzero.poly != ws.of_atom(pairings[0]):
            return None
        for turn, other in product(ws.turns(words[0]), ws.turns(ws.atoms[pairings[0]].data)):
            size, columns = ws.letter_shape(turn[-1])
            if columns != 1 or other[-1] != turn[-1] or turn[:1] != ws.flipped(turn[-1:]):
                continue
            W = ws.word_term(turn[1:-1], size)
            if definite := ws.positive(ws.normal(W), W.shape):
                x, v = ws.letter_term(turn[-1]), t.mul(t.inv(W), ws.word_term(ws.flipped(other[:-1])))
                square = sandwiched(ws, nonzero.poly, SCALAR, ws.of_constant(UNIT))
                square = ws.derive(
                    "pos_of_invertible", [ws.term(square.poly)], square, nonzero_product(ws, nonzero, nonzero)
                )
                both = added(ws, square, ws.derive("cauchy_schwarz", [x, W, v], definite))
                own = ws.derive("ne_of_mul_ne", [ws.term(form.poly), t.mul(t.transpose(v), W, v)], both)
                return ws.derive("pos_of_invertible", [ws.term(form.poly)], form, own)
        return None

    def of_word(self, word: Word) -> Node | None:
        ws = self.ws
        version, node = self._words.get(word, (-1, None))
        if version == ws.version or (node and node.strict):
            return node
        self._words[word] = (ws.version, node)
        poly, shape = single((), word), ws.word_shape(word)
        node = ws.sign_of(poly, shape)
        if not (node and node.strict):
            found = self._of_letter(word[0]) if len(word) == 1 else self._of_product(word)
            node = ws.remember(ws.transport(found, poly)) if found and found.poly == poly else node
        if node and not node.strict and (invertible := ws.invertible(ws.word_term(word))):
            node = ws.remember(ws.derive("pos_of_invertible", [ws.word_term(word)], node, invertible))
        self._words[word] = (ws.version, node)
        return node

    def _of_letter(self, letter: int) -> Node | None:
        ws = self.ws
        term = ws.letter_term(letter)
        if letter & TRANSPOSED:
            return None
        if letter & INVERTED:
            inner = self.of_word((letter ^ INVERTED,))
            return ws.derive("inv_pos", [ws.atom_term(letter >> 2)], inner) if inner and inner.strict else None
        own = self._of_operation(term)
        return own if own and own.strict else self.best(single((), (letter,)), term.shape) or own

    def _of_product(self, word: Word) -> Node | None:
        ws, weak = self.ws, None
        for k in range(1, len(word) // 2 + 1):
            outer, inner = word[-k:], word[k:-k]
            if word[:k] != ws.flipped(outer):
                break
            shape = ws.word_shape(outer)
            if middle := self.of_word(inner) if inner else ws.of_constant(UNIT, (shape[0], shape[0])):
                if (node := self.congruent(outer, middle)).strict:
                    return node
                weak = weak or node
        return weak

    def _full_rank(self, outer: Word, middle: Node) -> Node | None:
        ws, shape = self.ws, self.ws.word_shape(outer)
        lefts: list[Word] = [()] if shape[0] == shape[1] else []
        for fact in ws.known:
            dets = [ws.argument(a)[0] for a in ws.atoms_in(fact.poly) if ws.atoms[a].op == "det"]
            for poly in [fact.poly, *dets]:
                words = [word for _, word in poly if len(poly) == 1 and word[-len(outer) :] == outer]
                lefts += [word[: -len(outer)] for word in words if ws.word_shape(word) == (shape[1], shape[1])]
        for left in dict.fromkeys(lefts):
            terms = ws.word_term(outer), ws.term(middle.poly, middle.shape), ws.word_term(left, shape[0])
            if invertible := ws.invertible(t.mul(terms[2], terms[0])):
                return ws.derive("form_pos", terms, middle, invertible)
        return None


def counting(ws: Workspace, term: Term) -> Node:
    return ws.stated(Spelled("counting", (term,), (), t.Fact(">=", term, t.ONE)))
