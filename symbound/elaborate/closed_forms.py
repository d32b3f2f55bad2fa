"""The meaning of a known function whose operands turn out to be scalars."""

from math import factorial

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.operators.formulas import FORMULAS, MAX_MEMBERS, call, extreme
from symbound.syntax.operators import COMMANDS, EXTREME_MEMBER, FACTORIAL, HOLE, Template

MAX_FACTORIAL = 100

_OPERATORS = {rf"\{name}": name for name in ("sin", "cos", "arctan", "arcsin")}
_COMMANDS: dict[str, str] = {
    Template(rf"{name}\left({HOLE}\right)", COMMANDS[name]): name
    for name in (*FORMULAS, *_OPERATORS)
    if name in COMMANDS
}
_EXTREMES: dict[str, str] = {
    Template(rf"{name}\left({', '.join(HOLE * count)}\right)", EXTREME_MEMBER): name
    for name in (r"\max", r"\min")
    for count in range(2, MAX_MEMBERS + 1)
}
_NAMES = {(r"\Gamma", 1): "gamma", (r"\mathrm{binom}", 2): "binomial"}


def written_out(name: str, arguments: tuple[Term, ...]) -> Term | None:
    if any(argument.shape != SCALAR for argument in arguments):
        return None
    if operator := _NAMES.get((name, len(arguments))):
        return t.operator(operator, *arguments)
    if (command := _COMMANDS.get(name)) and len(arguments) == 1:
        return t.operator(_OPERATORS[command], *arguments) if command in _OPERATORS else call(command, *arguments)
    if name in _EXTREMES and len(arguments) == name.count(HOLE):
        return extreme(_EXTREMES[name], *arguments)
    if name == Template(rf"\left({HOLE}\right)!", FACTORIAL):
        value = t.literal(arguments[0])
        return (
            t.number(factorial(int(value or 0)))
            if value in range(MAX_FACTORIAL)
            else t.operator("factorial", *arguments)
        )
    return None
