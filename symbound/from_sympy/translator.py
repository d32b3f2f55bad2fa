"""The whitelist of expressions."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from numbers import Integral, Real
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from symbound.errors import Unread
from symbound.from_sympy import matrices
from symbound.from_sympy.assumptions import implied_by, require_plain_index, require_real
from symbound.from_sympy.entries import entry
from symbound.from_sympy.relations import shown, stated_by
from symbound.kernel import sizes
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.products import product as finite_product
from symbound.kernel.theories.series import series
from symbound.operators import RECORDS, formulas
from symbound.syntax.names import canonical
from symbound.verdict import Premise

MAX_DERIVATIVE_ORDER = 32
MAX_FLOAT_EXPONENT = 100_000  # of two

_UNARY = {
    sympy.Transpose: t.transpose,
    sympy.transpose: t.transpose,
    sympy.Adjoint: t.transpose,  # all values are real
    sympy.Trace: t.trace,
    sympy.Determinant: t.det,
    sympy.exp: t.exp,
}
_OPERATORS = {
    getattr(sympy, one.sympy): name for name, one in RECORDS.items() if one.sympy and not t.SIGNATURES[name].binds
}
_FORMULAS = {getattr(sympy, name): "\\" + name for name in ("sinh", "cosh", "tanh", "coth", "tan", "cot", "sec", "csc")}
_FORMULAS |= {sympy.acos: r"\arccos", sympy.erfc: r"\mathrm{erfc}"}


class Verbatim(sympy.Expr):
    """A SymPy node that knows its own translation. `symbound.notation` is built from these."""

    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        raise NotImplementedError

    def sizes(self) -> tuple[sympy.Basic, ...]:
        """The arguments that are dimensions."""
        return ()

    def subscripts(self) -> tuple[sympy.Basic, ...]:
        return ()


class Translator:
    """Translates the expressions of one problem, so that a name means one thing throughout.

    A symbol that is a matrix's size or a sum's limit anywhere is a dimension everywhere: `scan` all expressions first.
    """

    def __init__(self, *, exact_floats: bool = False) -> None:
        self.exact_floats = exact_floats  # read 0.1 as 1/10, where the default refuses it
        self.implied: list[Premise] = []  # what the assumptions of the symbols say
        self.symbols: dict[sympy.Basic, Term] = {}  # each Symbol and MatrixSymbol met so far
        self._names: dict[str, Any] = {}
        self._terms: dict[str, Term] = {}  # by name
        self._dimensions: set[sympy.Basic] = set()
        self._indices: set[sympy.Basic] = set()  # the subscripts that no sum binds
        self._scanned: set[tuple[sympy.Basic, frozenset[sympy.Basic]]] = set()
        self._bound: dict[sympy.Basic, bool] = {}  # the variables of enclosing sums: does each stay at 1 or more?
        self._done: dict[sympy.Basic, Term] = {}

    def scan(self, *objects: Any) -> None:
        """Note which symbols are dimensions and indices. Whatever is no SymPy object is passed over."""
        stack: list[tuple[Any, frozenset[sympy.Basic]]] = [(objects, frozenset())]
        while stack:
            node, bound = stack.pop()
            if isinstance(node, list | tuple):
                stack.extend((member, bound) for member in node)
            if not isinstance(node, sympy.Basic) or not node.args or (node, bound) in self._scanned:
                continue
            self._scanned.add((node, bound))
            if isinstance(node, sympy.Sum | sympy.Product):
                bound |= {_label(limit[0]) for limit in node.limits}
                self._mark(self._dimensions, [end for limit in node.limits for end in limit[1:]], bound)
            elif isinstance(node, sympy.MatrixSymbol | sympy.Identity | sympy.ZeroMatrix | sympy.OneMatrix):
                self._mark(self._dimensions, node.shape, bound)
            elif isinstance(node, Verbatim):
                self._mark(self._dimensions, node.sizes(), bound)
                self._mark(self._indices, node.subscripts(), bound)
            elif isinstance(node, sympy.Indexed):
                self._mark(self._indices, node.indices, bound)
            stack.extend((arg, bound) for arg in node.args)

    def _mark(self, role: set[sympy.Basic], places: Any, bound: frozenset[sympy.Basic]) -> None:
        role.update(symbol for place in places for symbol in place.atoms(sympy.Symbol) - bound)

    @property
    def is_stale(self) -> bool:
        """Whether a symbol that was translated as a plain number has since turned out to be a size or an index."""
        return any(self.symbols[s].op == "symbol" for s in self._dimensions | self._indices if s in self.symbols)

    def term(self, expr: Any) -> Term:
        """The term for a SymPy or `symbound.notation` expression, a Python integer or fraction, or a term."""
        self._prepare(expr)
        try:
            return self.part(expr)
        except RecursionError:
            raise Unread("the expression is nested too deeply") from None

    def facts(self, relation: Any) -> list[Fact]:
        """The facts that a relation, a predicate or a conjunction of them states."""
        self._prepare(relation)
        try:
            return list(stated_by(relation, self))
        except RecursionError:
            raise Unread("the relation is nested too deeply") from None

    def _prepare(self, expr: Any) -> None:
        self.scan(expr)
        if self.is_stale:
            late = sorted(str(s) for s in self._dimensions | self._indices if s in self.symbols)
            raise Unread(f"one of {', '.join(late)} was read as a real number, and is now a size or an index")

    def part(self, expr: Any) -> Term:
        """Translate a part of an expression that has been scanned."""
        if isinstance(expr, Term):
            return expr
        if not isinstance(expr, sympy.Basic):
            return self._python_number(expr)
        if self._bound:
            return self._translate(expr)
        if expr not in self._done:
            self._done[expr] = self._translate(expr)
        return self._done[expr]

    def _translate(self, expr: Any) -> Term:
        if isinstance(expr, Verbatim):
            return expr.translated(self)
        if type(expr) in _UNARY:
            return _UNARY[type(expr)](self.part(expr.args[0]))
        if type(expr) in _OPERATORS:
            return t.operator(_OPERATORS[type(expr)], *map(self.part, expr.args))
        if type(expr) in _FORMULAS:
            return formulas.call(_FORMULAS[type(expr)], self.scalar(expr.args[0], expr))
        match expr:
            case sympy.polygamma() if expr.args[0] == 0:
                return t.operator("digamma", self.part(expr.args[1]))
            case sympy.loggamma():
                return t.log(t.operator("gamma", self.part(expr.args[0])))
            case sympy.Max() | sympy.Min() if len(expr.args) <= formulas.MAX_MEMBERS:
                members = (self.scalar(member, expr) for member in expr.args)
                return formulas.extreme(rf"\{type(expr).__name__.lower()}", *members)
            case sympy.Limit():
                return self._limit(*expr.args)
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self._symbol(expr)
            case sympy.Rational():
                return _number(Fraction(expr.p, expr.q))
            case sympy.Float():
                return self.decimal(expr)
            case sympy.NumberSymbol() if expr in (sympy.pi, sympy.E):
                return t.PI if expr is sympy.pi else t.exp(t.ONE)
            case sympy.Identity():
                return t.identity(self.size(expr.rows))
            case sympy.ZeroMatrix():
                return t.zero((self.size(expr.rows), self.size(expr.cols)))
            case sympy.Add() if expr.args:
                return t.add(*_in_reading_order(list(map(self.part, expr.args))))
            case sympy.Mul() if expr.args:
                return self._product(list(expr.args))
            case sympy.Pow() | sympy.MatPow():
                return self._power(expr.base, expr.exp)
            case sympy.log():
                logarithms = [t.log(self.scalar(arg, expr)) for arg in expr.args]
                return t.div(*logarithms) if len(logarithms) == 2 else logarithms[0]
            case sympy.Abs():
                return t.absolute(self.scalar(expr.args[0], expr))
            case sympy.DotProduct():
                left, right = (term if term.shape[1] == 1 else t.transpose(term) for term in map(self.part, expr.args))
                return t.mul(t.transpose(left), right)
            case sympy.UnevaluatedExpr():
                return self.part(expr.args[0])
            case _ if isinstance(expr, matrices.KINDS):
                return matrices.matrix(expr, self.part, self.size)
            case MatrixElement():
                return self._element(expr)
            case sympy.Sum() if all(isinstance(limit[0], sympy.Dummy) for limit in expr.limits) and expr.has(
                MatrixElement
            ):
                with suppress(Unread):
                    return entry(expr, self.part)
                return self._sum(expr.function, list(expr.limits))
            case sympy.Idx():
                if len(expr.args) > 1 and expr.label in self._indices:
                    raise Unread(f"the range of {expr} is not read: a free subscript stands for each of 1, 2, 3, ...")
                return self.part(expr.label)
            case sympy.Derivative():
                return self._derivative(expr)
            case sympy.Integral():
                return self._integral(expr)
            case sympy.Sum():
                return self._sum(expr.function, list(expr.limits))
            case sympy.Product():
                return self._sum(expr.function, list(expr.limits), finite_product)
            case sympy.Indexed():
                return self._item(expr)
            case AppliedUndef():
                require_real(expr, dict(expr.func._kwargs))
                return t.apply(self.name(expr.func.__name__, expr.func), tuple(map(self.part, expr.args)))
        if expr is sympy.zoo or expr is sympy.nan:
            raise Unread(f"SymPy had turned a part into {expr} ({type(expr).__name__}), as it does on division by zero")
        raise Unread(f"the SymPy node {type(expr).__name__} is not read, in {shown(expr)}")

    def name(self, text: str, owner: Any) -> str:
        """The canonical spelling of a name, which no other object may have."""
        if not text.strip():
            raise Unread("a symbol has no name")
        name = canonical(text)
        first = self._names.setdefault(name, owner)
        if first != owner:
            raise Unread(f"two symbols have the name {name}: {_described(first)} and {_described(owner)}")
        return name

    def shared(self, expr: Any) -> Term:
        """A letter or an identity that came from LaTeX. It is whichever symbol has its name."""
        if isinstance(expr, sympy.Identity | sympy.ZeroMatrix):
            shape = self.size(expr.rows, shared=True), self.size(expr.cols, shared=True)
            return t.identity(shape[0]) if isinstance(expr, sympy.Identity) else t.zero(shape)
        return self._symbol(expr, shared=True)

    def size(self, size: Any, shared: bool = False) -> t.Size:
        if isinstance(size, sympy.Integer) and size.p >= 1:
            return int(size)
        if isinstance(size, sympy.Symbol) and size not in self._bound:
            return self._symbol(size, shared).data
        if isinstance(size, sympy.Add | sympy.Mul | sympy.Pow):
            is_power = isinstance(size, sympy.Pow)
            parts = (
                ([size.base] * int(size.exp) if size.exp in (2, 3, 4) else [sympy.S.Zero]) if is_power else size.args
            )
            if not any(part.is_Number and part < 1 for part in parts):
                join: Any = sizes.plus if size.is_Add else sizes.times
                if found := reduce(join, (self.size(part, shared) for part in parts)):
                    return found
        raise Unread(f"the size {shown(size)} is not read: write positive integers and symbols, and sums and products")

    def subscripts(self, places: Any) -> tuple[Term, ...]:
        """Integers that count from 1. A symbol that no sum binds stands for each place."""
        for symbol in sorted(sympy.Tuple(*places).atoms(sympy.Symbol) & self._indices - self._dimensions, key=str):
            require_plain_index(symbol)
        outer = self._bound
        self._bound = dict.fromkeys(self._indices - self._dimensions, True) | outer
        try:
            found = tuple(map(self.part, places))
        finally:
            self._bound = outer
        if not all(map(t.is_integer, found)):
            raise Unread(f"the subscripts {', '.join(map(shown, places))} must be integers")
        return found

    def from_zero(self, whole: Term, places: Any) -> Term:
        """An entry whose places count from 0. A negative number counts from the end."""
        if any(s not in self._bound and s not in self._dimensions for s in sympy.Tuple(*places).atoms(sympy.Symbol)):
            raise Unread("a subscript that counts from 0 must be a number or lie under a sum: write entry(A, i, j)")
        found = [
            t.add(t.dimension(size), *[self.part(place + 1)] * (place != -1))
            if place.is_Integer and place < 0
            else self.subscripts([place + 1])[0]
            for place, size in zip(places, whole.shape, strict=False)
        ]
        return t.operator("entry", whole, *found[: 1 if whole.shape[1] == 1 and found[1:] == [t.ONE] else 2])

    def _element(self, expr: Any) -> Term:
        if expr.parent.shape == (1, 1):
            return entry(expr, self.part)
        return self.from_zero(self.part(expr.parent), expr.args[1:])

    def _symbol(self, symbol: Any, shared: bool = False) -> Term:
        if symbol in self._bound:
            return t.index(self.name(symbol.name, symbol))
        if symbol in self._indices and symbol not in self._dimensions:
            raise Unread(f"{symbol} is a subscript, so it stands for each of 1, 2, 3, ... and cannot also be a number")
        if symbol not in self.symbols:
            name = canonical(symbol.name) if shared else self.name(symbol.name, symbol)
            if isinstance(symbol, sympy.MatrixSymbol):
                term = t.symbol(name, (self.size(symbol.rows, shared), self.size(symbol.cols, shared)))
            else:
                term = t.dimension(name) if symbol in self._dimensions else t.symbol(name)
                self._imply(symbol, term)
            if self._terms.setdefault(name, term) is not term:
                raise Unread(f"two symbols have the name {name}, and they differ in shape or in being a size")
            self.symbols[symbol] = term
        return self.symbols[symbol]

    def _imply(self, symbol: Any, term: Term) -> None:
        self.implied += [premise for premise in implied_by(symbol, term) if premise not in self.implied]

    def scalar(self, operand: Any, whole: Any) -> Term:
        term = self.part(operand)
        if term.shape not in (t.SCALAR, t.MISFIT):
            raise Unread(f"{shown(whole)} is read for a scalar only, and {shown(operand)} is a matrix")
        return term

    def _python_number(self, value: Any) -> Term:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise Unread(f"{shown(value)} is a {type(value).__name__}, not a SymPy expression")
        if isinstance(value, Integral):
            return _number(Fraction(int(value)))
        return _number(value) if isinstance(value, Fraction) else self.part(sympy.Float(float(value)))

    def decimal(self, value: Any) -> Term:
        _, mantissa, exponent, bits = value._mpf_
        if mantissa and abs(exponent + bits) > MAX_FLOAT_EXPONENT:
            raise Unread("a float is too large or too small to be taken exactly")
        decimal = decimal_text(value)
        if not self.exact_floats:
            raise Unread(
                f"the float {decimal} may have been rounded: write sympy.Rational('{decimal}'), or x / 4 for 1 / 4 * x"
            )
        return _number(Fraction(decimal))

    def _product(self, factors: list[Any]) -> Term:
        """SymPy stores -a/(2b) as (-1/2)·a·b⁻¹. This gives the sign and the fraction bar back."""
        above: list[Term] = []
        below: list[Term] = []
        negative = False
        if type(factors[0]) is sympy.Mul:  # the scalar in front of a matrix product
            factors[:1] = factors[0].args
        if isinstance(factors[0], sympy.Rational):
            coefficient = factors.pop(0)
            negative = coefficient.p < 0
            above += [t.number(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
            below += [t.number(coefficient.q)] if coefficient.q != 1 else []
        for factor in factors:
            term = self.part(factor)
            if term.op == "div" and term.args[0] is t.ONE:
                below.append(term.args[1])
            else:
                above.append(term)
        if below:
            scalars = [term for term in above if term.shape == t.SCALAR]
            matrices = [term for term in above if term.shape != t.SCALAR]
            above = [t.div(t.mul(*scalars or [t.ONE]), t.mul(*below)), *matrices]
        result = t.mul(*above or [t.ONE])
        return t.neg(result) if negative else result

    def _power(self, base: Any, exponent: Any) -> Term:
        if base is sympy.E:
            return t.exp(self.part(exponent))
        term = self.part(base)
        if exponent is sympy.S.Half:
            return t.sqrt(term)
        if isinstance(exponent, sympy.Rational) and exponent.p < 0:
            if term.shape == t.SCALAR:
                return t.div(t.ONE, term if exponent == -1 else self._power(base, -exponent))
            if exponent == -1:
                return t.inv(term)
        return t.power(term, self.part(exponent))

    def variable(self, symbol: Any) -> Term:
        """What a derivative, an integral or an expectation runs over."""
        term = self.part(symbol)
        if term.op != "symbol":
            raise Unread(f"{shown(symbol)} is no free real symbol, so nothing is differentiated or integrated by it")
        return term

    def limit(self, end: Any) -> Term:
        """A limit of an integral, the one place where infinity has a meaning."""
        if end is sympy.oo or end is sympy.S.NegativeInfinity:
            return t.INFINITY if end is sympy.oo else t.neg(t.INFINITY)
        return self.part(end)

    def _limit(self, body: Any, symbol: Any, point: Any, direction: Any) -> Term:
        side = {"+": "limit_above", "-": "limit_below"}.get(str(direction), "limit")
        return t.binding(
            "limit" if point.is_infinite else side, self.part(body), self.variable(symbol), self.limit(point)
        )

    def _derivative(self, expr: Any) -> Term:
        term = self.part(expr.expr)
        for symbol, order in expr.variable_count:
            if not isinstance(order, sympy.Integer) or order > MAX_DERIVATIVE_ORDER:
                raise Unread(f"a derivative of order {order} is not read: the limit is {MAX_DERIVATIVE_ORDER}")
            for _ in range(int(order)):
                variable = self.variable(symbol)
                if term.shape != t.MISFIT and t.SCALAR not in (term.shape, variable.shape):
                    raise Unread(f"{shown(expr)} is not read: the function or its variable must be a scalar")
                term = t.diff(term, variable)
        return term

    def _under_limits(self, body: Any) -> Term:
        """Without the factor 1 that Sum and Integral put before a body that stays as written."""
        term = self.part(body)
        return t.mul(*term.args[1:]) if term.op == "mul" and term.args[0] is t.ONE else term

    def _integral(self, expr: Any) -> Term:
        term = self._under_limits(expr.function)
        for symbol, *ends in expr.limits:
            if len(ends) != 2:
                raise Unread(f"the integral {shown(expr)} needs both its limits")
            if ends == [sympy.S.NegativeInfinity, sympy.oo]:
                term = t.volume(term, self.variable(symbol))
            else:
                term = t.integral(term, self.variable(symbol), *map(self.limit, ends))
        return term

    def _sum(self, body: Any, limits: list[Any], build: Any = t.total) -> Term:
        if not limits:
            return self._under_limits(body)
        symbol, ends = _label(limits[-1][0]), limits[-1][1:]
        is_series = ends[1] is sympy.oo and build is t.total
        low, high = self.part(ends[0]), t.ONE if is_series else self.part(ends[1])
        if not (t.is_integer(low) and t.is_integer(high)):
            raise Unread(f"the limits of a sum must be integers, and are {ends[0]} and {ends[1]}")
        outer = self._bound
        self._bound = {**outer, symbol: self._counts_from_one(low, ends[0])}
        try:
            parts = self._sum(body, limits[:-1], build), self._symbol(symbol), low
            return series(*parts) if is_series else build(*parts, high)
        finally:
            self._bound = outer

    def _counts_from_one(self, term: Term, expr: Any) -> bool:
        return t.is_integer(term, positive=True) and all(self._bound.get(s, True) for s in expr.atoms(sympy.Symbol))

    def _item(self, expr: Any) -> Term:
        name = self.name(expr.base.name, expr.base)
        for symbol in sorted(expr.atoms(sympy.Symbol) & self._indices - self._dimensions, key=str):
            require_plain_index(symbol)
        outer = self._bound
        self._bound = dict.fromkeys(self._indices - self._dimensions, True) | outer
        try:
            subscripts = tuple(map(self.part, expr.indices))
            from_one = all(map(self._counts_from_one, subscripts, expr.indices))
        finally:
            self._bound = outer
        if not all(map(t.is_integer, subscripts)):
            raise Unread(f"the subscripts of {shown(expr)} must be integers")
        # A free index covers 1, 2, 3, ..., and one minus it covers the other integers.
        generic = [t.index("ijkl"[n] if n < 4 else f"i_{{{n}}}") for n in range(len(subscripts))]
        for each in product(*[[i] if from_one else [i, t.sub(t.ONE, i)] for i in generic]):
            self._imply(expr.base, t.item(name, each))
        return t.item(name, subscripts)


def decimal_text(value: Any) -> str:
    """A SymPy float as it was typed."""
    _, _, exponent, bits = value._mpf_
    return repr(float(value)) if value._prec == 53 and abs(exponent + bits) < 1000 else str(value)


def _number(value: Fraction) -> Term:
    return t.neg(t.number(-value)) if value < 0 else t.number(value)


def _in_reading_order(summands: list[Term]) -> list[Term]:
    """SymPy has sorted y - x into -x + y, and x + 1 into 1 + x."""
    if t.literal(summands[0]) is not None:
        summands = [*summands[1:], summands[0]]
    first = next((n for n, term in enumerate(summands) if term.op != "neg"), 0)
    return [summands[first], *summands[:first], *summands[first + 1 :]]


def _label(index: Any) -> Any:
    return index.label if isinstance(index, sympy.Idx) else index


def _described(owner: Any) -> str:
    if isinstance(owner, sympy.MatrixSymbol):
        return f"MatrixSymbol({owner.name!r}, {owner.rows}, {owner.cols})"
    if isinstance(owner, sympy.Basic):
        return sympy.srepr(owner)
    return owner if isinstance(owner, str) else f"the function {owner}"
