"""The operators of which the kernel knows nothing, and what the reader needs to know of each.

The table is not trusted: to the kernel each is an unknown function, named by a `Template`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

HOLE = "□"  # in a template, the place of an argument
_SCRIPT = re.compile(r"[_^]\{(.*?)\} ?(?=\\left|□|$)")
_LETTER = re.compile(r"\\[A-Za-z]+|[A-Za-z]")


@dataclass(frozen=True)
class Operator:
    name: str
    commands: tuple[str, ...] = ()  # they take an operand with or without brackets, as \sin does
    letters: tuple[str, ...] = ()  # names that mean it before a bracket, as \Gamma does
    binds: bool = False  # the variable in its subscript
    is_scalar: bool = False  # whatever its operand is
    is_partial: bool = False  # it has no value for some operands
    is_statistic: bool = False  # to speak of it makes its operand random
    is_standard: bool = False  # a row with it on the left is a claim, and no definition
    hides_letters: bool = False  # it holds letters that it does not show, as dots do


def _spelled(spellings: str) -> tuple[str, ...]:
    return tuple(spellings.split())


def _upright(words: str) -> tuple[str, ...]:
    return tuple(rf"\mathrm{{{word}}}" for word in words.split())


FUNCTION = Operator("function")  # of which nothing at all is known
ELEMENTARY = Operator("elementary function", _spelled(r"\sin \cos \sinh \cosh \tanh \arctan \arg \Re \Im"))
WITH_POLES = Operator(
    "function with poles", _spelled(r"\tan \cot \sec \csc \coth \arcsin \arccos \lg"), (r"\zeta",), is_partial=True
)
GAMMA = Operator("Gamma function", letters=(r"\Gamma",), is_scalar=True, is_partial=True)
FACTORIAL = Operator("factorial", is_scalar=True, is_partial=True)
COUNT = Operator("count", _spelled(r"\dim \deg \gcd"), (r"\mathbb{1}", r"\mathrm{KL}"), is_scalar=True)
RANK = Operator("rank", letters=_upright("rank"), is_scalar=True, is_standard=True)
EXTREME_EIGENVALUE = Operator(
    "extreme eigenvalue",
    letters=tuple(rf"\{sign}_{{{end}}}" for sign in ("lambda", "sigma") for end in _spelled(r"\max \min max min")),
    is_standard=True,
)
PRODUCT = Operator("product", (r"\prod",), binds=True)
UNION = Operator("union or intersection", _spelled(r"\bigcup \bigcap"), binds=True)
SUM = Operator("sum over a set", binds=True)
SERIES = Operator("infinite sum or product", binds=True, is_partial=True)
LIMIT = Operator("limit", _spelled(r"\lim \limsup \liminf"), binds=True, is_partial=True)
EXTREMUM = Operator("extremum", _spelled(r"\max \min \sup \inf"), binds=True, is_partial=True)
EXTREME_MEMBER = Operator("largest or smallest of a list")
EXTREME_POINT = Operator("extreme point", _spelled(r"\argmax \argmin"), binds=True, is_partial=True)
INTEGRAL = Operator("integral", binds=True, is_partial=True)
DERIVATIVE = Operator("derivative", binds=True, is_partial=True)
EVALUATION = Operator("difference between two limits", binds=True, is_partial=True)
DOTS = Operator("dots", hides_letters=True)
ENDLESS_DOTS = Operator("dots without end", is_partial=True, hides_letters=True)
MEAN = Operator("mean", letters=(r"\mathbb{E}",), binds=True, is_partial=True, is_statistic=True, is_standard=True)
VARIANCE = Operator(
    "variance or covariance",
    letters=(r"\mathbb{V}", *_upright("Var var Cov cov")),
    is_partial=True,
    is_statistic=True,
    is_standard=True,
)
STATISTIC = Operator(
    "statistic", letters=_upright("Corr corr Std std sd SD Mean mean Median median Law law"), is_statistic=True
)
PROBABILITY = Operator(
    "probability or density",
    (r"\Pr",),
    ("p", "q", "P", r"\mathbb{P}", *_upright("P p")),
    False,
    True,
    is_statistic=True,
)

OPERATORS = tuple(value for value in tuple(globals().values()) if isinstance(value, Operator))
COMMANDS = {command: operator for operator in OPERATORS for command in operator.commands}
_BY_SPELLING = COMMANDS | {letter: operator for operator in OPERATORS for letter in operator.letters}


class Template(str):
    """The name of an opaque term: LaTeX with a `HOLE` for each argument that is shown, and the operator that it is.

    It equals no plain string, so a term that is built from one, as in a stored certificate, never stands in for it.
    """

    operator: Operator
    letter: str  # the letter that it stands for, where one is taken for an unknown function

    def __new__(cls, latex: str, operator: Operator = FUNCTION, letter: str = "") -> Template:
        template = super().__new__(cls, latex)
        template.operator, template.letter = operator, letter
        return template

    def __getnewargs__(self) -> Any:
        return str(self), self.operator, self.letter

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and self.operator == other.operator and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def operator_named(name: str) -> Operator:
    r"""The operator of a template, or the one that a name such as `\Gamma` or `\Gamma_{p}` spells."""
    if isinstance(name, Template):
        return name.operator
    return _BY_SPELLING.get(name) or _BY_SPELLING.get(name.partition("_")[0], FUNCTION)


def letters_in_scripts(template: str) -> set[str]:
    r"""Those that are part of its name, as the s of `\max_{a \in A(s)} \left[□\right]` is."""
    return {letter for script in _SCRIPT.findall(template) for letter in _LETTER.findall(script)}


def is_deterministic(name: str) -> bool:
    """Whether an opaque term is a known function of its arguments, and so is random only through them."""
    operator = operator_named(name)
    return name == HOLE or not (operator is FUNCTION or operator.is_statistic or operator.hides_letters)
