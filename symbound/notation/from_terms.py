"""Terms as expressions: the way back from the LaTeX reader and from the kernel."""

import operator
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbound.from_sympy import Converges
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Size, Term
from symbound.notation import expressions as nodes
from symbound.notation.equations import Equality
from symbound.notation.expressions import Leaf, Named
from symbound.syntax.names import GREEK, canonical

_BINDERS = {
    "diff": nodes.DerivativeNode,
    "integral": nodes.IntegralNode,
    "volume": nodes.VolumeNode,
    "expect": nodes.ExpectationNode,
}


class Builder:
    """`known` has the user's own SymPy objects for some terms, with the assumptions and spellings that they chose."""

    def __init__(self, known: Mapping[Term, Any] | None = None) -> None:
        self._known = dict(known or {})
        self._done: dict[Term, Any] = {}

    def build(self, thing: Term | Fact) -> Any:
        if isinstance(thing, Fact):
            return self._relation(thing)
        if (value := t.literal(thing)) is not None and thing.op != "div" and len(list(t.subterms(thing))) <= 2:
            return nodes.NumberLeaf(sympy.Rational(value.numerator, value.denominator))
        result = self._part(thing)
        return result if isinstance(result, nodes.Expression) else Leaf(result)

    def _relation(self, fact: Fact) -> Any:
        relation, left, right = fact
        if relation in ("exists", "integer"):
            return (Converges if relation == "exists" else sympy.Q.integer)(self.build(left))
        sides = self.build(left), sympy.S.Zero if right is t.zero(left.shape) else self.build(right)
        return Equality(*sides) if relation == "=" else sympy.Rel(*sides, relation, evaluate=False)

    def _part(self, term: Term) -> Any:
        if term not in self._done:
            self._done[term] = self._new(term)
        return self._done[term]

    def _new(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in ("symbol", "dimension"):
            return self._letter(term)
        if term in self._known:
            return self._known[term]
        if op in nodes.OPERATIONS:
            return nodes.OPERATIONS[op](*map(self._part, args))
        if op == "number" and term.data >= 0:
            number = sympy.Rational(term.data.numerator, term.data.denominator)
            return number if term.data.denominator == 1 else Leaf(number)
        if op == "number":
            return nodes.NegativeNode(self._part(t.number(-term.data)))
        if op == "pi":
            return Leaf(sympy.pi)
        if op in ("identity", "zero"):
            rows, columns = map(self._size, term.shape)
            return _shared(Leaf(sympy.Identity(rows) if op == "identity" else sympy.ZeroMatrix(rows, columns)))
        if op == "sum" and self._is_plain(*args[1:]):
            return sympy.Sum(self._part(args[0]), (self._known[args[1]], *map(self._plain, args[2:])))
        if op == "item" and (family := self._known.get(t.item(term.data, ()))) is not None and self._is_plain(*args):
            return family[tuple(map(self._plain, args))]
        if op in _BINDERS and args[1].op == "symbol":
            operands = args[:2] if op == "diff" and args[1] is args[2] else args
            return _BINDERS[op](*(_INFINITE.get(arg) or self._part(arg) for arg in operands))
        if op == "named" and len(args) == 1 and canonical(term.data) == term.data:
            return Named(Str(term.data), self._part(args[0]))
        shape = term.shape if op in ("apply", "item") or not args else SCALAR
        return nodes.TermNode(Str(op), Str(term.data or ""), *map(self._size, shape), *map(self._part, args))

    def _is_plain(self, *integers: Term) -> bool:
        return all(t.is_integer(integer) and integer.free <= self._known.keys() for integer in integers)

    def _plain(self, integer: Term) -> Any:
        """A subscript or a limit, for SymPy's own Indexed and Sum."""
        if not integer.args:
            return sympy.Integer(int(integer.data)) if integer.op == "number" else self._known[integer]
        join = {"add": sympy.Add, "mul": sympy.Mul, "neg": operator.neg}[integer.op]
        return join(*map(self._plain, integer.args))

    def _letter(self, term: Term) -> Any:
        kind = nodes.DimensionNode if term.op == "dimension" else Leaf
        if term in self._known:
            return kind(self._known[term])
        name = sympy_name(term.data)
        is_scalar = term.shape == SCALAR
        return _shared(
            kind(sympy.Symbol(name) if is_scalar else sympy.MatrixSymbol(name, *map(self._size, term.shape)))
        )

    def _size(self, size: Size) -> Any:
        return nodes.sympy_size(size, lambda name: self._letter(t.dimension(name)).args[0])


_INFINITE = {t.INFINITY: sympy.oo, t.neg(t.INFINITY): -sympy.oo}


def sympy_name(name: str) -> str:
    r"""As SymPy's users spell it, `mu_1` for `\mu_{1}`, wherever that is the same name."""
    stem, _, subscript = name.partition("_")
    stem = stem[1:] if stem[1:] in GREEK else stem
    plain = f"{stem}_{subscript.strip('{}')}" if subscript else stem
    return plain if plain.isidentifier() and canonical(plain) == name else name


def _shared(leaf: Leaf) -> Leaf:
    leaf.is_shared = True
    return leaf
