"""A theory: some operators, and the rules and laws that give them their meaning."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .calculus import Law
from .rules import Rule
from .terms import MISFIT, SCALAR, Shape, Signature, Term


class Theory(NamedTuple):
    signatures: Mapping[str, Signature] = {}
    rules: Mapping[str, Rule] = {}
    laws: Mapping[str, Law] = {}


def scalars(count: int) -> Callable[..., Shape]:
    """The shape of an operator that takes so many scalars and gives one. A bound variable counts as an argument."""

    def shape(*args: Term) -> Shape:
        return SCALAR if [arg.shape for arg in args] == [SCALAR] * count else MISFIT

    return shape
