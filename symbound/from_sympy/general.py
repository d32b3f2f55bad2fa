"""Statements for all values, and that a function is in a class."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from symbound.elaborate.for_all_values import for_all_values
from symbound.errors import Unread
from symbound.from_sympy.assumptions import implied_by
from symbound.function_classes import POINTS, FunctionClass, defining_facts
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.printing import name_latex
from symbound.syntax.derivative_names import derivative_of


class ForAll(Boolean):
    """Its arguments are a relation and then the symbols."""

    def _sympystr(self, printer: Any) -> str:
        relation, *symbols = map(printer.doprint, self.args)
        return f"{relation}, ∀{', '.join(symbols)}"

    def _latex(self, printer: Any) -> str:
        relation, *symbols = map(printer._print, self.args)
        return rf"{relation} \quad \forall {', '.join(symbols)}"


class InClass(Boolean):
    """Its arguments are the name of the class, a call of the function, and the constant."""

    def _sympystr(self, printer: Any) -> str:
        kind, call, constant = self.args
        return f"{call.args[0]} is {'' if constant == 0 else f'{printer.doprint(constant)}-'}{kind}"

    def _latex(self, printer: Any) -> str:
        kind, call, constant = self.args
        measure = "" if constant == 0 else rf"{printer.parenthesize(constant, 50)}\text{{-}}"
        return rf"{name_latex(call.args[0].name)} \text{{ is }} {measure}\text{{{kind}}}"


def general_facts(
    statement: Any, part: Callable[[Any], Term], stated: Callable[[Any], Iterable[Fact]]
) -> Iterator[Fact]:
    if isinstance(statement, ForAll):
        relation, *symbols = statement.args
        variables = [part(symbol) for symbol in symbols]
        for symbol, variable in zip(symbols, variables, strict=True):
            if variable.op != "symbol" or any(
                implied_by(one, variable) for one in symbol.atoms(sympy.Symbol) if variable.shape == t.SCALAR
            ):
                raise Unread(f"`for_all` takes symbols that range over a whole space, and got {symbol}")
        for fact in stated(relation):
            yield from for_all_values(fact, {variable: variable.data for variable in variables})
        return
    name, call, constant = statement.args
    kind, value, bound = FunctionClass(name.name), part(call), part(constant)
    u = t.generic(POINTS[0], value.args[-1].shape)
    value = t.with_args(value, *value.args[:-1], u)
    if bound.shape != t.SCALAR:
        raise Unread(f"the constant of a function that is {kind.value} is a scalar")
    yield from defining_facts(kind, u, value, derivative_of(value), bound)
