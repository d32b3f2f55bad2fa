"""A letter is random once something is said of its mean, its variance or its law."""

from __future__ import annotations

from collections.abc import Iterable

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft, letters_in, parts
from symbound.elaborate.hypotheses.chance import STATEMENT
from symbound.elaborate.notation.defined_functions import CALL
from symbound.elaborate.notation.means import COVARIANCE, GIVEN, MEAN
from symbound.syntax.operators import operator_named


def note(context: Context, statements: Iterable[Draft]) -> None:
    """Mark what these statements put under an expectation or the like, or compare with something random."""
    found = set[str]()
    statements = list(statements)
    said = [one for one in statements if one.op is STATEMENT and one.data != "orthogonal or independent"]
    said = [one for one in said if one.data != "known" or one.args[1:]]  # what is known only given ℱₜ is random
    names = {name for one in said for name in letters_in(one) if not context.dependence.is_random(name)}
    context.dependence = context.dependence.with_laws(dict.fromkeys(sorted(names)))
    for statement in statements:
        is_definition = statement.op in ("named", CALL)
        own = {parameter.data for parameter in statement.args[1:]} if statement.op is CALL else set()
        is_bound = statement.op == "relation" and statement.data != "="
        if is_bound and not any(
            isinstance(part.op, Construct) and part.op.averages for part in parts(statement)
        ):  # y ≥ x holds for no constant y
            letters = letters_in(statement)
            found |= letters - _parameters(context) if any(map(context.dependence.is_random, letters)) else set()
        for part in parts(statement):
            is_opaque = part.op == "apply" and not is_definition and operator_named(part.data.name).is_statistic
            for operand in part.args if part.op in (MEAN, GIVEN, COVARIANCE) or is_opaque else ():
                letters = letters_in(operand)
                if not any(map(context.dependence.is_random, letters)) and not letters & own:
                    found |= letters
                elif not is_definition:  # in E[xy] = 0, y may be random too
                    found |= letters - _parameters(context)
    new = sorted(name for name in found if not context.dependence.is_random(name))
    context.dependence = context.dependence.with_laws(dict.fromkeys(new))


def _parameters(context: Context) -> set[str]:
    """The letters in the means and covariances of the Gaussians."""
    return {
        variable.data for law in context.dependence.laws.values() if law for part in law[1:] for variable in part.free
    }
