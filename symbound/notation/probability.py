"""Means, variances and probabilities of any random terms, and the hypotheses that say what is random."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.core.symbol import Str

from symbound.errors import InputError
from symbound.from_sympy import Translator
from symbound.from_sympy.relations import Converges
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories import probability as theory
from symbound.notation.expressions import Expression, build
from symbound.notation.unknowns import Function, Sequence
from symbound.operators.distributions import SPELLINGS, parameter_count
from symbound.operators.events import SIGNS, indicator
from symbound.operators.probability import spread
from symbound.printing import fact_latex, fact_text


class ChanceNode(Expression):
    """The name of what it is, and then the operands."""

    __slots__ = ()

    def translated(self, translator: Translator) -> Term:
        name, terms = self.args[0].name, list(map(translator.part, self.args[1:]))
        if name in SIGNS:
            return t.named(rf"\Pr\left(□ {SIGNS[name]} □\right)", theory.mean(indicator(name, *terms)), *terms)
        if name in ("Var", "Cov"):
            return spread(rf"\mathrm{{{name}}}", *terms)
        return theory.family(terms[0]) if name == "family" else t.operator(name, *terms)


class Statement(Converges):
    """That its argument, such as "X is random", holds."""

    def _sympystr(self, printer: Any) -> str:
        return fact_text(self._fact())

    def _latex(self, printer: Any) -> str:
        return fact_latex(self._fact())

    def _fact(self) -> Fact:
        translator = Translator()
        translator.scan([], self.args)
        return theory.holds(translator.term(self.args[0]))


def _listed(given: Any) -> Iterable[Any]:
    return given if isinstance(given, tuple | list) else [given]


def mean(body: Any, given: Any = ()) -> Expression:
    """𝔼[body | given], over all that is random."""
    return build(ChanceNode, Str("mean"), body, *_listed(given))


def variance(body: Any, given: Any = ()) -> Expression:
    """Of a column, its covariance matrix."""
    return build(ChanceNode, Str("Var"), body, body, *_listed(given))


def covariance(first: Any, second: Any, given: Any = ()) -> Expression:
    return build(ChanceNode, Str("Cov"), first, second, *_listed(given))


def probability(event: Any) -> Expression:
    """Of a relation between scalars, such as `x >= t`."""
    if not isinstance(event, sympy.Rel):
        raise InputError(f"`probability` takes a relation such as x >= t, and got {event!r}")
    return build(ChanceNode, Str("=" if event.rel_op == "==" else event.rel_op), *event.args)


def _whole(letter: Any) -> Any:
    """All the values of a function or a sequence."""
    if isinstance(letter, Function | Sequence):
        return build(ChanceNode, Str("family"), letter(0) if isinstance(letter, Function) else letter[1])
    return letter


def random(first: Any, *others: Any) -> Statement:
    """These letters, sequences or functions are random. Any other is constant."""
    return Statement(build(ChanceNode, Str("random"), *map(_whole, (first, *others))))


def constant(letter: Any) -> Statement:
    """It is not random. That holds of any letter that nothing makes random, and this says so by name."""
    return Statement(build(ChanceNode, Str("known"), _whole(letter)))


def independent(*variables: Any) -> Statement:
    """Two or more variables are mutually independent, or all the members of one sequence."""
    is_family = len(variables) == 1 and isinstance(variables[0], Sequence)
    if not is_family and (len(variables) < 2 or any(isinstance(one, Function | Sequence) for one in variables)):
        raise InputError("`independent` takes two or more variables, or one `sequence`")
    return Statement(build(ChanceNode, Str("members_" * is_family + "independent"), *map(_whole, variables)))


def iid(sequence: Sequence) -> sympy.And:
    """Its members are independent and have one law."""
    if not isinstance(sequence, Sequence):
        raise InputError(f"`iid` takes a `sequence`, and got {sequence!r}")
    return sympy.And(independent(sequence), Statement(build(ChanceNode, Str("members_identical"), _whole(sequence))))


def distributed(variable: Any, law: str, *parameters: Any) -> Statement:
    """A scalar has a named law, such as `distributed(X, "gamma", a, b)`. The exponential and gamma laws take a rate."""
    if (name := f"{law}_law") not in SPELLINGS:
        names = ", ".join(known.removesuffix("_law") for known in SPELLINGS)
        raise InputError(f"{law!r} is not a named law. They are: {names}")
    if len(parameters) != parameter_count(name):
        raise InputError(f"the {law} law takes {parameter_count(name)} parameters, and got {len(parameters)}")
    return Statement(build(ChanceNode, Str(name), variable, *parameters))
