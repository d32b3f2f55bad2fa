"""Unknown functions and their classes, sequences, and statements for all values."""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator
from symbound.from_sympy.general import ForAll, InClass
from symbound.function_classes import FunctionClass
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.notation.expressions import Expression, FunctionNode, GradientNode, TermNode, as_operand, as_size, build
from symbound.syntax.names import canonical


@dataclass(frozen=True)
class Function:
    name: str
    rows: Any
    columns: Any
    domain: Any

    def __call__(self, *arguments: Any) -> Expression:
        return build(FunctionNode, Str(self.name), as_size(self.rows), as_size(self.columns), *arguments)


@dataclass(frozen=True)
class Sequence:
    name: str
    rows: Any
    columns: Any

    def __getitem__(self, subscript: Any) -> Expression:
        sizes = as_size(self.rows), as_size(self.columns)
        return build(MemberNode, Str("item"), Str(canonical(self.name)), *sizes, subscript)


class MemberNode(TermNode):
    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        member = super().translated(translator)
        if not t.is_integer(member.args[0]):
            raise Unread(f"a subscript of {member.data} is made of whole numbers, indices and dimensions")
        return member


def function(name: str, rows: Any = 1, columns: Any = 1, *, domain: Any = None) -> Function:
    """An unknown function with values of this shape. `domain` is the length of its argument, and 1 for a scalar."""
    return Function(name, rows, columns, domain)


def sequence(name: str, rows: Any = 1, columns: Any = 1) -> Sequence:
    """A family x with members `x[t]` of this shape."""
    return Sequence(name, rows, columns)


def index(name: str) -> Expression:
    """A subscript. A statement in which it stands holds for each of 1, 2, 3, ..."""
    return build(TermNode, Str("index"), Str(canonical(name)), 1, 1)


def gradient(f: Function, point: Any) -> Expression:
    """∇f at a point, or f′ at a scalar."""
    return build(GradientNode, _scalar(f)(point))


def for_all(symbols: Any, statement: Any) -> ForAll:
    """The statement for all real values of a symbol, or of each in a tuple."""
    if not isinstance(statement, sympy.Basic):
        raise InputError(f"`for_all` takes a relation such as Eq(a, b) or a < b, and got {statement!r}")
    return ForAll(statement, *map(as_operand, symbols if isinstance(symbols, tuple | list) else [symbols]))


def differentiable(f: Function) -> InClass:
    return _in_class(FunctionClass.DIFFERENTIABLE, _scalar(f))


def convex(f: Function) -> InClass:
    return _in_class(FunctionClass.CONVEX, _scalar(f))


def strongly_convex(f: Function, mu: Any) -> InClass:
    """f − μ‖x‖²/2 is convex, and μ > 0."""
    return _in_class(FunctionClass.STRONGLY_CONVEX, _scalar(f), mu)


def smooth(f: Function, L: Any) -> InClass:
    """Its gradient is L-Lipschitz."""
    return _in_class(FunctionClass.SMOOTH, _scalar(f), L)


def lipschitz(f: Function, G: Any) -> InClass:
    return _in_class(FunctionClass.LIPSCHITZ, f, G)


def _scalar(f: Function) -> Function:
    if not isinstance(f, Function) or (f.rows, f.columns) != (1, 1):
        raise InputError(f"expected a `function` with scalar values, and got {f}")
    return f


def _in_class(kind: FunctionClass, f: Function, constant: Any = 0) -> InClass:
    if not isinstance(f, Function) or f.domain is None:
        raise InputError(f'only a function with a domain is {kind.value}: write function("f", domain=d)')
    return InClass(Str(kind.value), f(sympy.ZeroMatrix(as_size(f.domain), 1)), as_operand(constant))
