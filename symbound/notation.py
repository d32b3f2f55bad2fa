"""SymPy expressions that stay as they are written.

SymPy turns `A * A.I` into the identity and `x / x` into 1 before anyone can ask whether they are defined. The
expressions here only record their operands, in order, even where the shapes do not fit. They mix with ordinary SymPy
objects, but whatever is combined before it meets one of these has already been through SymPy's own arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg, truediv
from typing import Any, ClassVar, NoReturn

import sympy
from sympy.core.symbol import Str
from sympy.multipledispatch import dispatch

from symbound.errors import InputError, Unread
from symbound.from_sympy import Converges, Translator, Verbatim
from symbound.from_sympy.relations import shown
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.syntax.names import canonical

__all__ = [
    *("dimension", "scalar", "vector", "matrix", "identity", "function", "written", "ordinary"),
    *("tr", "det", "log", "exp", "sqrt", "norm", "derivative", "integral", "expectation"),
    *("Eq", "Ne", "converges", "half", "pi", "oo"),
]


class Expression(Verbatim):
    """An expression as written. `<`, `<=`, `>` and `>=` give relations; between matrices, the semidefinite order."""

    __slots__ = ()
    _op_priority = 100.0  # above SymPy's matrices, so that these operators serve a mixed product
    is_commutative = None  # SymPy then keeps the order of factors, and does not conclude that it is not real

    def __add__(self, other: Any) -> Expression:
        return _joined(_Sum, self, other)

    def __radd__(self, other: Any) -> Expression:
        is_start = type(other) is int and other == 0  # of Python's `sum`
        return self if is_start else _joined(_Sum, other, self)

    def __sub__(self, other: Any) -> Expression:
        return _joined(_Sum, self, _node(_Negative, other))

    def __rsub__(self, other: Any) -> Expression:
        return _joined(_Sum, other, -self)

    def __mul__(self, other: Any) -> Expression:
        if type(self) is _Negative:  # Python reads -a*b as (-a)*b, and a reader as -(ab)
            return _Negative(_joined(_Product, self.args[0], other))
        return _joined(_Product, self, other)

    def __rmul__(self, other: Any) -> Expression:
        return _joined(_Product, other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Expression:
        if type(self) is _Negative:
            return _Negative(_node(_Quotient, self.args[0], other))
        return _node(_Quotient, self, other)

    def __rtruediv__(self, other: Any) -> Expression:
        return _node(_Quotient, other, self)

    def __pow__(self, other: Any, mod: None = None) -> Expression:
        return self.I if _operand(other) is sympy.S.NegativeOne else _node(_Power, self, other)

    def __rpow__(self, other: Any) -> Expression:
        return exp(self) if other is sympy.E else _node(_Power, other, self)

    def __neg__(self) -> Expression:
        return _Negative(self)

    def __abs__(self) -> Expression:
        return _Absolute(self)

    def __getitem__(self, key: Any) -> NoReturn:
        raise InputError(f"single entries of {self} are not read; a 1×1 matrix is a scalar as it stands")

    __iter__ = None

    def __lt__(self, other: Any) -> sympy.Rel:
        return relation(self, "<", other)

    def __le__(self, other: Any) -> sympy.Rel:
        return relation(self, "<=", other)

    def __gt__(self, other: Any) -> sympy.Rel:
        return relation(self, ">", other)

    def __ge__(self, other: Any) -> sympy.Rel:
        return relation(self, ">=", other)

    @property
    def T(self) -> Expression:
        return _Transpose(self)

    @property
    def I(self) -> Expression:  # noqa: E743
        return _Inverse(self)

    def transpose(self) -> Expression:
        return self.T

    def inv(self) -> Expression:
        return self.I

    def trace(self) -> Expression:
        return tr(self)

    def det(self) -> Expression:
        return det(self)

    # What SymPy's own Trace, Determinant, Inverse and Transpose ask of their operand.

    inverse, _eval_transpose, _eval_trace, _eval_determinant = inv, transpose, trace, det

    @property
    def shape(self) -> tuple[Any, ...]:
        translator = Translator(exact_floats=True)
        try:
            sizes = translator.term(self).shape
        except Unread:  # the check will say why
            sizes = t.MISFIT
        symbols = {term.data: symbol for symbol, term in translator.symbols.items()}
        return tuple(symbols[size] if isinstance(size, str) else sympy.Integer(size) for size in sizes)

    @property
    def rows(self) -> Any:
        return self.shape[0]

    @property
    def cols(self) -> Any:
        return self.shape[1]

    @property
    def is_Matrix(self) -> bool:
        return self.shape != t.SCALAR

    is_square = is_ZeroMatrix = is_Identity = None  # left to the checker

    def _ordinary(self, *operands: Any) -> Any:
        raise InputError(f"SymPy has no ordinary form for {self}")

    def _printed(self, style: str, printer: Any) -> str:
        from symbound import printing

        try:
            return getattr(printing, style)(Translator(exact_floats=True).term(self))
        except Unread:
            return f"{type(self).__name__.strip('_')}({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return self._printed("term_latex", printer)

    def _sympystr(self, printer: Any) -> str:
        return self._printed("term_text", printer)


@dispatch(sympy.MatrixExpr, Expression)
def _eval_is_eq(left: Any, right: Any) -> None:
    """SymPy's hook for Eq. Without it, a matrix is unequal to whatever is no MatrixExpr."""


class _Operation(Expression):
    __slots__ = ()
    op: ClassVar[str]

    def translated(self, translator: Translator) -> Term:
        return t.make(self.op, tuple(map(translator.part, self.args)))


def _operation(name: str, op: str, in_sympy: Callable[..., Any]) -> Any:
    members = {"__slots__": (), "__module__": __name__, "op": op, "_ordinary": staticmethod(in_sympy)}
    return type(name, (_Operation,), members)


def _on_matrices(on_matrix: Callable[[Any], Any], on_scalar: Callable[[Any], Any] = lambda x: x) -> Any:
    return lambda x: on_matrix(x) if x.is_Matrix else on_scalar(x)


_Sum = _operation("_Sum", "add", lambda *terms: reduce(add, terms))
_Product = _operation("_Product", "mul", lambda *factors: reduce(mul, factors))
_Negative = _operation("_Negative", "neg", neg)
_Quotient = _operation("_Quotient", "div", truediv)
_Power = _operation("_Power", "pow", pow)
_Transpose = _operation("_Transpose", "transpose", _on_matrices(sympy.Transpose))
_Inverse = _operation("_Inverse", "inv", _on_matrices(sympy.Inverse, lambda x: 1 / x))
_Trace = _operation("_Trace", "trace", _on_matrices(sympy.Trace))
_Determinant = _operation("_Determinant", "det", _on_matrices(sympy.Determinant))
_Log = _operation("_Log", "log", sympy.log)
_Exp = _operation("_Exp", "exp", sympy.exp)
_Root = _operation("_Root", "sqrt", lambda x: x**sympy.S.Half)
_Absolute = _operation("_Absolute", "abs", sympy.Abs)
_Norm = _operation("_Norm", "norm", _on_matrices(lambda x: sympy.sqrt(sympy.Trace(x.T * x)), sympy.Abs))


class _Leaf(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        return translator.part(self.args[0])

    def _ordinary(self, *operands: Any) -> Any:
        return operands[0]


class _Dimension(_Leaf):
    __slots__ = ()

    def sizes(self) -> tuple[sympy.Basic, ...]:
        return self.args


class _Function(Expression):
    """Its arguments are the name, the two sizes of its value, and what it depends on."""

    __slots__ = ()

    def sizes(self) -> tuple[sympy.Basic, ...]:
        return self.args[1:3]

    def translated(self, translator: Translator) -> Term:
        name, rows, columns, *operands = self.args
        shape = translator.size(rows), translator.size(columns)
        return t.apply(canonical(name.name), tuple(map(translator.part, operands)), shape)


class Named(Expression):
    """A name that `Derivation.define` gave to an expression. Its arguments are the name, the body and parameters."""

    __slots__ = ()

    @property
    def body(self) -> Any:
        return self.args[1]

    def __call__(self, *values: Any) -> Expression:
        if len(values) != len(self.args) - 2:
            raise InputError(f"{self} takes {len(self.args) - 2} argument(s), and got {len(values)}")
        return _node(_Call, self, *values)

    def translated(self, translator: Translator) -> Term:
        return t.named(translator.name(self.args[0].name, "a definition"), *map(translator.part, self.args[1:]))

    def _ordinary(self, *operands: Any) -> Any:
        return operands[1]


class _Call(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        term, values = translator.part(self.args[0]), {}
        for parameter, value in zip(self.args[0].args[2:], map(translator.part, self.args[1:]), strict=True):
            term, variable = _as_function_of(term, parameter, translator)
            if value.shape != variable.shape:
                raise Unread(f"the argument for {parameter} in {self.args[0]} has another shape than {parameter}")
            values[variable] = value
        return t.substitute(term, values)

    def _ordinary(self, *operands: Any) -> Any:
        definition = self.args[0]
        return ordinary(
            definition.args[1].subs(zip(definition.args[2:], self.args[1:], strict=True), simultaneous=True)
        )


class _Derivative(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, variable = _as_function_of(translator.part(self.args[0]), self.args[1], translator)
        return t.diff(body, variable, translator.part(self.args[1]))

    def _ordinary(self, *operands: Any) -> Any:
        return super()._ordinary() if isinstance(self.args[1], Named) else sympy.Derivative(*operands)


class _Integral(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, variable, *limits = self.args
        return t.integral(translator.part(body), translator.variable(variable), *map(translator.limit, limits))

    def _ordinary(self, *operands: Any) -> Any:
        return sympy.Integral(operands[0], operands[1:])


class _Volume(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, variable = translator.part(self.args[0]), translator.variable(self.args[1])
        if len(self.args) == 3:
            size = translator.part(self.args[2])
            if size.op not in ("symbol", "dimension") and not (size.op == "number" and t.is_integer(size, True)):
                raise Unread(f"the size {self.args[2]} is not read: a size is a positive integer or one symbol")
            stated = t.symbol(variable.data, (int(size.data) if size.op == "number" else size.data, 1))
            body, variable = t.substitute(body, {variable: stated}), stated
        return t.volume(body, variable)


class _Expectation(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, _, mean, covariance = map(translator.part, self.args)
        variable = translator.variable(self.args[1])
        return t.expect(body, variable, t.zero(variable.shape) if mean is t.ZERO else mean, covariance)


def _as_function_of(term: Term, parameter: Any, translator: Translator) -> tuple[Term, Term]:
    """The term and its variable. A defined name, such as a ratio, becomes a variable of its own."""
    if not isinstance(parameter, Named):
        return term, translator.variable(parameter)
    name = translator.part(parameter)
    variable = t.symbol(name.data, name.shape)
    done = {name: variable}

    def visit(node: Term) -> Term:
        if node not in done:
            if node in name.free:
                raise Unread(f"{parameter} cannot vary while {node.data} stays fixed: write it all in {parameter}")
            done[node] = t.with_args(node, *map(visit, node.args))
        return done[node]

    return visit(term), variable


def _operand(value: Any) -> sympy.Basic:
    if isinstance(value, sympy.Basic):
        return value
    try:
        return sympy.sympify(value, strict=True)  # strict: numbers only, never text
    except sympy.SympifyError:
        raise InputError(f"the {type(value).__name__} {shown(repr(value))} cannot stand in an expression") from None


def _node(kind: Any, *operands: Any) -> Expression:
    return kind(*map(_operand, operands))


def _joined(kind: Any, left: Any, right: Any) -> Expression:
    return _node(kind, *(left.args if type(left) is kind else (left,)), right)


def _size(size: Any) -> sympy.Basic:
    return size.args[0] if isinstance(size, _Leaf) else _operand(size)


def written(expr: Any) -> Expression:
    """An ordinary SymPy expression or a number, as an operand that keeps what is built on it as written."""
    return expr if isinstance(expr, Expression) else _node(_Leaf, expr)


def ordinary(expr: Any) -> Any:
    """The ordinary SymPy expression or relation, which SymPy will simplify in its usual way."""
    expr = _operand(expr)
    if not expr.has(Expression):
        return expr
    operands = [ordinary(arg) for arg in expr.args]
    if isinstance(expr, Expression):
        return expr._ordinary(*operands)
    return expr.func(*operands, evaluate=False) if isinstance(expr, sympy.Rel) else expr.func(*operands)


def dimension(name: str | sympy.Symbol) -> Expression:
    """An integer of 1 or more."""
    return _Dimension(sympy.Symbol(name) if isinstance(name, str) else name)


def scalar(name: str) -> Expression:
    return _Leaf(sympy.Symbol(name))


def matrix(name: str, rows: Any, columns: Any) -> Expression:
    return _Leaf(sympy.MatrixSymbol(name, _size(rows), _size(columns)))


def vector(name: str, rows: Any) -> Expression:
    return matrix(name, rows, 1)


def identity(size: Any) -> Expression:
    return _Leaf(sympy.Identity(_size(size)))


def function(name: str, rows: Any = 1, columns: Any = 1) -> Callable[..., Expression]:
    """A function of which nothing is known but the shape of its value."""
    return lambda *arguments: _node(_Function, Str(name), _size(rows), _size(columns), *arguments)


def named(name: str, body: Any, *parameters: Any) -> Named:
    return Named(Str(name), *map(_operand, (body, *parameters)))


def tr(square: Any) -> Expression:
    return _node(_Trace, square)


def det(square: Any) -> Expression:
    return _node(_Determinant, square)


def log(positive: Any) -> Expression:
    return _node(_Log, positive)


def exp(exponent: Any) -> Expression:
    """Of a square matrix, the matrix exponential."""
    return _node(_Exp, exponent)


def sqrt(radicand: Any) -> Expression:
    """Of a semidefinite matrix, the semidefinite root."""
    return _node(_Root, radicand)


def norm(operand: Any) -> Expression:
    """Euclid's norm of a vector, Frobenius's of a matrix."""
    return _node(_Norm, operand)


def derivative(body: Any, variable: Any) -> Expression:
    """The partial derivative by a symbol, or by a defined name in which `body` is written."""
    return _node(_Derivative, body, variable)


def integral(body: Any, variable: Any, *limits: Any, size: Any = None) -> Expression:
    """The integral between two limits or, without them, over all values of a scalar or of a column of `size` rows."""
    if len(limits) not in (0, 2) or (limits and size is not None):
        raise InputError("an integral takes two limits, or none and at most a size")
    return _node(_Integral if limits else _Volume, body, variable, *(limits if size is None else [size]))


def expectation(body: Any, variable: Any, mean: Any, covariance: Any) -> Expression:
    """The mean of `body` where `variable` is Gaussian."""
    return _node(_Expectation, body, variable, mean, covariance)


def relation(left: Any, sign: str, right: Any) -> sympy.Rel:
    return sympy.Rel(_operand(left), _operand(right), "==" if sign == "=" else sign, evaluate=False)


def Eq(left: Any, right: Any) -> sympy.Rel:
    """The equation, kept even where both sides are alike. Python's `==` compares trees."""
    return relation(left, "=", right)


def Ne(left: Any, right: Any) -> sympy.Rel:
    return relation(left, "!=", right)


def converges(an_integral: Any) -> Converges:
    return Converges(_operand(an_integral))


half, pi, oo = written(sympy.S.Half), written(sympy.pi), sympy.oo
