"""The nodes of an expression that stays as it is written, each with its translation into a term."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar

import sympy
from sympy.core.symbol import Str
from sympy.multipledispatch import dispatch

from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator, Verbatim, matrices
from symbound.from_sympy.relations import shown
from symbound.from_sympy.translator import MAX_DERIVATIVE_ORDER, decimal_text
from symbound.kernel import terms as t
from symbound.kernel.sizes import summands
from symbound.kernel.terms import Term
from symbound.notation.derivable import Derivable, Origin, equation_in, has_equation, origin_of, stated, substitutions
from symbound.syntax.derivative_names import derivative_of
from symbound.syntax.names import canonical


class Expression(Derivable, Verbatim):
    """An expression as written. `<`, `<=`, `>` and `>=` give relations; between matrices, the semidefinite order."""

    __slots__ = ("_origin",)
    _op_priority = 100.0  # above SymPy's matrices, so that these operators serve a mixed product
    is_commutative = None  # SymPy then keeps the order of factors, and does not conclude that it is not real
    on_both_sides: ClassVar[Callable[..., Any]]  # supplied by equations.py

    def __add__(self, other: Any) -> Expression:
        return _joined(SumNode, self, other)

    def __radd__(self, other: Any) -> Expression:
        is_start = type(other) is int and other == 0  # of Python's `sum`
        return self if is_start else _joined(SumNode, other, self)

    def __sub__(self, other: Any) -> Expression:
        return _joined(SumNode, self, build(NegativeNode, other))

    def __rsub__(self, other: Any) -> Expression:
        return _joined(SumNode, other, -self)

    def __mul__(self, other: Any) -> Expression:
        if has_equation(other):
            return Expression.on_both_sides(operator.mul, self, other)
        if type(self) is NegativeNode:  # Python reads -a*b as (-a)*b, and a reader as -(ab)
            return _instead_of(self, NegativeNode(_joined(ProductNode, self.args[0], other)))
        return _joined(ProductNode, self, other)

    def __rmul__(self, other: Any) -> Expression:
        return _joined(ProductNode, other, self)

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Expression:
        if type(self) is NegativeNode and not has_equation(other):
            return _instead_of(self, NegativeNode(build(QuotientNode, self.args[0], other)))
        return build(QuotientNode, self, other)

    def __rtruediv__(self, other: Any) -> Expression:
        return build(QuotientNode, other, self)

    def __pow__(self, other: Any, mod: None = None) -> Expression:
        return self.I if as_operand(other) is sympy.S.NegativeOne else build(PowerNode, self, other)

    def __rpow__(self, other: Any) -> Expression:
        return ExpNode(self) if other is sympy.E else build(PowerNode, other, self)

    def __neg__(self) -> Expression:
        return NegativeNode(self)

    def __abs__(self) -> Expression:
        return AbsoluteNode(self)

    def __getitem__(self, key: Any) -> Expression:
        """An entry, counted from 0."""
        places = key if isinstance(key, tuple) else (key,)
        if not 0 < len(places) <= 2 or any(isinstance(place, slice) for place in places):
            raise InputError(f"an entry of {self} has one or two integer subscripts; slices are not read")
        return build(MatrixNode, Str("element"), self, *map(as_size, places))

    __iter__ = None

    def __lt__(self, other: Any) -> sympy.Rel:
        return _ordered(self, "<", other)

    def __le__(self, other: Any) -> sympy.Rel:
        return _ordered(self, "<=", other)

    def __gt__(self, other: Any) -> sympy.Rel:
        return _ordered(self, ">", other)

    def __ge__(self, other: Any) -> sympy.Rel:
        return _ordered(self, ">=", other)

    @property
    def T(self) -> Expression:
        return TransposeNode(self)

    @property
    def I(self) -> Expression:  # noqa: E743
        return InverseNode(self)

    def transpose(self) -> Expression:
        return self.T

    def inv(self) -> Expression:
        return self.I

    def trace(self) -> Expression:
        return TraceNode(self)

    def det(self) -> Expression:
        return DeterminantNode(self)

    def diff(self, *variables: Any, **_: Any) -> Expression:
        """The derivative, worked out. That of a column by a column is the Jacobian."""
        result, last = self, None
        for variable in variables:  # as in SymPy, a number is the order for the variable before it
            is_order = (
                last is not None and isinstance(variable, int | sympy.Integer) and 0 < variable <= MAX_DERIVATIVE_ORDER
            )
            for _times in range(int(variable) - 1 if is_order else 1):
                result = build(DerivativeNode, result, last if is_order else variable)
            last = None if is_order else variable
        if not variables:
            raise InputError(f"name the variable by which {self} is differentiated")
        return result.doit(origin_of(self).given)

    def subs(self, *arguments: Any, **options: Any) -> Any:
        """As SymPy's. An equation, or a step that states one, puts its right side for its left."""
        if equations := substitutions(arguments):
            arguments = ([equation_in(one).args for one in equations],)
        result = super().subs(*arguments, **options)
        if result == self:  # SymPy's cache may give an equal tree that was derived under other hypotheses
            return self
        return result.func(*result.args) if isinstance(result, Operation) else result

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
        return tuple(sympy_size(size, symbols.__getitem__) for size in sizes)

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

    def _printed(self, style: str, printer: Any) -> str:
        from symbound import printing

        try:
            return getattr(printing, style)(_Display().term(self))
        except Unread:
            return f"{type(self).__name__.removesuffix('Node')}({', '.join(map(printer._print, self.args))})"

    def _latex(self, printer: Any) -> str:
        return self._printed("term_latex", printer)

    def _sympystr(self, printer: Any) -> str:
        return self._printed("term_text", printer)


@dispatch(sympy.MatrixExpr, Expression)
def _eval_is_eq(left: Any, right: Any) -> None:
    """SymPy's hook for Eq. Without it, a matrix is unequal to whatever is no MatrixExpr."""


class Operation(Expression):
    __slots__ = ()
    op: ClassVar[str]

    def translated(self, translator: Translator) -> Term:
        return t.make(self.op, tuple(map(translator.part, self.args)))


class _Run(Operation):
    """A sum or a product, in which `subs` also finds some neighbouring operands."""

    __slots__ = ()

    def _eval_subs(self, old: Any, new: Any) -> Any:
        count = len(old.args)
        for start in range(len(self.args) - count + 1) if type(old) is type(self) else ():
            if self.args[start : start + count] == old.args:
                before, after = self.args[:start], self.args[start + count :]
                if after:
                    after = ((self.func(*after) if len(after) > 1 else after[0])._subs(old, new),)
                    after = after[0].args if type(after[0]) is type(self) else after
                return self.func(*(arg._subs(old, new) for arg in before), new, *after)
        return None


def _operation(name: str, op: str) -> Any:
    base = _Run if op in ("add", "mul") else Operation
    OPERATIONS[op] = type(name, (base,), {"__slots__": (), "__module__": __name__, "op": op})
    return OPERATIONS[op]


OPERATIONS: dict[str, Any] = {}
SumNode, ProductNode = _operation("SumNode", "add"), _operation("ProductNode", "mul")
NegativeNode, QuotientNode = _operation("NegativeNode", "neg"), _operation("QuotientNode", "div")
PowerNode, RootNode = _operation("PowerNode", "pow"), _operation("RootNode", "sqrt")
TransposeNode, InverseNode = _operation("TransposeNode", "transpose"), _operation("InverseNode", "inv")
TraceNode, DeterminantNode = _operation("TraceNode", "trace"), _operation("DeterminantNode", "det")
LogNode, ExpNode = _operation("LogNode", "log"), _operation("ExpNode", "exp")
AbsoluteNode, NormNode = _operation("AbsoluteNode", "abs"), _operation("NormNode", "norm")


class Leaf(Expression):
    """A letter that came from LaTeX `is_shared`: it is whichever SymPy symbol has its name."""

    __slots__ = ("is_shared",)
    is_shared: bool

    def translated(self, translator: Translator) -> Term:
        return translator.shared(self.args[0]) if getattr(self, "is_shared", False) else translator.part(self.args[0])

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if isinstance(old, Leaf) and any(getattr(leaf, "is_shared", False) for leaf in (self, old)):
            names = [getattr(leaf.args[0], "name", None) for leaf in (self, old)]
            return new if names[0] and names[1] and canonical(names[0]) == canonical(names[1]) else None
        return None


class NumberLeaf(Leaf):
    """A result that is a number, and so equals that number."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return self.args[0] == (other.args[0] if isinstance(other, NumberLeaf) else other)

    def __hash__(self) -> int:
        return hash(self.args[0])

    def __float__(self) -> float:
        return float(self.args[0])


class DimensionNode(Leaf):
    __slots__ = ()

    def sizes(self) -> tuple[sympy.Basic, ...]:
        return self.args


class FunctionNode(Expression):
    """Its arguments are the name, the two sizes of its value, and what it depends on."""

    __slots__ = ()

    def sizes(self) -> tuple[sympy.Basic, ...]:
        return self.args[1:3]

    def translated(self, translator: Translator) -> Term:
        name, rows, columns, *operands = self.args
        shape = translator.size(rows), translator.size(columns)
        return t.apply(canonical(name.name), tuple(map(translator.part, operands)), shape)


class GradientNode(Expression):
    """Its argument is a call of an unknown function."""

    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        return derivative_of(translator.part(self.args[0]))


class Named(Expression):
    """A name that `Derivation.define` gave to an expression. Its arguments are the name, the body and parameters."""

    __slots__ = ()

    @property
    def body(self) -> Any:
        return self.args[1]

    def __call__(self, *values: Any) -> Expression:
        if len(values) != len(self.args) - 2:
            raise InputError(f"{self} takes {len(self.args) - 2} argument(s), and got {len(values)}")
        return build(CallNode, self, *values)

    def translated(self, translator: Translator) -> Term:
        return t.named(translator.name(self.args[0].name, "a definition"), *map(translator.part, self.args[1:]))


class CallNode(Expression):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        term, values = translator.part(self.args[0]), {}
        for parameter, value in zip(self.args[0].args[2:], map(translator.part, self.args[1:]), strict=True):
            term, variable = _as_function_of(term, parameter, translator)
            if value.shape != variable.shape:
                raise Unread(f"the argument for {parameter} in {self.args[0]} has another shape than {parameter}")
            values[variable] = value
        return t.substitute(term, values)


class _Binder(Expression):
    """Its arguments are the body, the variable and parameters."""

    __slots__ = ()

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, variable, *rest = self.args
        if variable._subs(old, new) != new or not isinstance(variable, Leaf | sympy.Symbol | sympy.MatrixSymbol):
            return None
        if isinstance(self, DerivativeNode):
            return self.func(body, variable, (rest or [variable])[0]._subs(old, new))
        return self.func(body, variable, *(parameter._subs(old, new) for parameter in rest))


class DerivativeNode(_Binder):
    """A third argument is the point at which it is taken."""

    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, variable = _as_function_of(translator.part(self.args[0]), self.args[1], translator)
        return t.diff(body, variable, translator.part(self.args[-1]))


class IntegralNode(_Binder):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, variable, *limits = self.args
        return t.integral(translator.part(body), translator.variable(variable), *map(translator.limit, limits))


class VolumeNode(_Binder):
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


class ExpectationNode(_Binder):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        body, _, mean, covariance = map(translator.part, self.args)
        variable = translator.variable(self.args[1])
        return t.expect(body, variable, t.zero(variable.shape) if mean is t.ZERO else mean, covariance)


class TermNode(Expression):
    """Any other term, such as a sum over a family of vectors: its operation, name and two sizes, then its operands."""

    __slots__ = ()

    def sizes(self) -> tuple[sympy.Basic, ...]:
        return self.args[2:4]

    def translated(self, translator: Translator) -> Term:
        op, name, rows, columns, *operands = self.args
        shape = translator.size(rows, shared=True), translator.size(columns, shared=True)
        return t.make(op.name, tuple(map(translator.part, operands)), name.name or None, shape)


class MatrixNode(Expression):
    """An operation of linear algebra whose term depends on the shapes: its name, then its operands."""

    __slots__ = ()

    def subscripts(self) -> tuple[sympy.Basic, ...]:
        return self.args[2:] if self.args[0].name in ("entry", "unit") else ()

    def translated(self, translator: Translator) -> Term:
        name, (first, *rest) = self.args[0].name, self.args[1:]
        if name == "block":
            cells = list(map(translator.part, rest))
            return matrices.of_blocks([cells[k : k + first] for k in range(0, len(cells), int(first))])
        whole = translator.part(first)
        if name == "diag":
            return matrices.diag(whole)
        if whole.shape[0] == 1 != whole.shape[1] and (
            name.endswith("norm") or (name in ("entry", "element") and len(rest) == 1)
        ):
            whole = t.transpose(whole)  # a row has the norms and the entries of a column
        if name == "element":
            return translator.from_zero(whole, rest)
        if name == "spectral_norm" and whole.shape[1] == 1:
            return t.norm(whole)
        return t.operator(
            name, whole, *(translator.subscripts(rest) if self.subscripts() else map(translator.part, rest))
        )


class _Display(Translator):
    """Shows a float as the decimal that it is, so that it does not pass for an exact fraction."""

    def decimal(self, value: Any) -> Term:
        size = t.symbol(decimal_text(abs(value)))
        return t.neg(size) if value < 0 else size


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


def as_operand(value: Any) -> sympy.Basic:
    if isinstance(value, sympy.Basic):
        return value
    try:
        return sympy.sympify(value, strict=True)  # strict: numbers only, never text
    except sympy.SympifyError:
        raise InputError(f"the {type(value).__name__} {shown(repr(value))} cannot stand in an expression") from None


def build(kind: Any, *operands: Any) -> Any:
    """With an equation among the operands, the equation whose sides are the results for its sides."""
    if has_equation(*operands):
        return Expression.on_both_sides(lambda *sides: build(kind, *sides), *operands)
    if relations := [operand for operand in map(stated, operands) if isinstance(operand, sympy.Rel)]:
        raise InputError(f"only an equation can be operated on, and {shown(relations[0])} is none: continue a chain")
    return kind(*map(as_operand, operands))


def _ordered(left: Any, sign: str, right: Any) -> sympy.Rel:
    return sympy.Rel(as_operand(left), as_operand(right), sign, evaluate=False)


def _joined(kind: Any, left: Any, right: Any) -> Any:
    if has_equation(left, right):
        return Expression.on_both_sides(lambda *sides: _joined(kind, *sides), left, right)
    return _instead_of(left, build(kind, *left.args, right)) if type(left) is kind else build(kind, left, right)


def _instead_of(node: Expression, result: Expression) -> Expression:
    """The result holds the node's operands and not the node, so it takes over the node's conditions."""
    if (origin := origin_of(node)).needs:
        result._origin = Origin(needs=origin.needs, conditions=origin.conditions)
    return result


def sympy_size(size: t.Size, symbol: Callable[[str], Any]) -> sympy.Basic:
    return sympy.Add(*(sympy.Mul(count, *map(symbol, names)) for count, names in summands(size)))


def as_size(size: Any) -> sympy.Basic:
    if type(size) in (SumNode, ProductNode, NegativeNode):
        parts = list(map(as_size, size.args))
        return -parts[0] if type(size) is NegativeNode else (sympy.Add if type(size) is SumNode else sympy.Mul)(*parts)
    return size.args[0] if isinstance(size, Leaf) else as_operand(size)


def without_zero(side: Any) -> Any:
    """What a side that was 0 has become: 0 again after a linear operation, and b after adding b."""

    def is_zero(operand: Any) -> bool:
        return isinstance(operand, Leaf) and (
            operand.args[0] is sympy.S.Zero or isinstance(operand.args[0], sympy.ZeroMatrix)
        )

    if type(side) is SumNode and len(side.args) == 2 and any(map(is_zero, side.args)):
        return side.args[is_zero(side.args[0])]
    is_linear = type(side) in (QuotientNode, NegativeNode, TransposeNode, TraceNode, DerivativeNode)
    is_still_zero = (is_linear and is_zero(side.args[0])) or (
        type(side) is ProductNode and any(map(is_zero, side.args))
    )
    return sympy.S.Zero if is_still_zero and 0 not in side.shape else side


def is_binder(thing: Any) -> bool:
    return isinstance(thing, _Binder) or (isinstance(thing, TermNode) and thing.args[0].name in t.BINDERS)
