"""Functions of scalars that the kernel does not have, written in terms of those that it has."""

from collections.abc import Callable
from math import factorial

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.syntax.operators import COMMANDS, EXTREME_MEMBER, FACTORIAL, HOLE, Template

MAX_FACTORIAL = 100


def _odd(x: Term) -> Term:
    return t.sub(t.exp(x), t.exp(t.neg(x)))


def _even(x: Term) -> Term:
    return t.add(t.exp(x), t.exp(t.neg(x)))


_FORMULAS: dict[tuple[str, int], Callable[..., Term]] = {
    (r"\sinh", 1): lambda x: t.div(_odd(x), t.TWO),
    (r"\cosh", 1): lambda x: t.div(_even(x), t.TWO),
    (r"\tanh", 1): lambda x: t.div(_odd(x), _even(x)),
    (r"\max", 2): lambda a, b: t.div(t.add(a, b, t.absolute(t.sub(a, b))), t.TWO),
    (r"\min", 2): lambda a, b: t.div(t.add(a, b, t.neg(t.absolute(t.sub(a, b)))), t.TWO),
}
_BY_TEMPLATE: dict[str, tuple[str, int]] = {
    Template(rf"{name}\left({', '.join(HOLE * count)}\right)", EXTREME_MEMBER if count > 1 else COMMANDS[name]): (
        name,
        count,
    )
    for name, count in _FORMULAS
}


def written_out(name: str, arguments: tuple[Term, ...]) -> Term | None:
    if any(argument.shape != SCALAR for argument in arguments):
        return None
    if name == r"\Gamma" and len(arguments) == 1:
        return t.operator("gamma", *arguments)
    if (key := _BY_TEMPLATE.get(name)) and key[1] == len(arguments):
        return t.named(key[0], _FORMULAS[key](*arguments), *arguments)
    if name == Template(rf"\left({HOLE}\right)!", FACTORIAL) and t.literal(arguments[0]) in range(MAX_FACTORIAL):
        return t.number(factorial(int(t.literal(arguments[0]) or 0)))
    return None
