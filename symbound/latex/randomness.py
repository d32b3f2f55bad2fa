"""A letter is random once something is said of its mean, its variance or its law."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symbound.latex.context import Context
from symbound.latex.draft import Draft, letters_in, parts

_AVERAGES = ("mean", "covariance", "expect", "integral", "volume", "binding")
_STATISTIC = re.compile(
    r"\\mathbb\{[EPV]\}|\\Pr|[pqP]\\left|[pP]_|\\mathrm\{(?:[pP]|[Vv]ar|[Cc]ov|[Cc]orr|[Ss]td|sd|SD|[Mm]ean|[Ll]aw)\}"
)


def note(context: Context, statements: Iterable[Draft]) -> None:
    """Mark what these statements put under an expectation or the like, or compare with something random."""
    found = set[str]()
    for statement in statements:
        is_definition = statement.op in ("named", "call")
        own = {parameter.data for parameter in statement.args[1:]} if statement.op == "call" else set()
        is_bound = statement.op == "relation" and statement.data != "="
        if is_bound and not any(part.op in _AVERAGES for part in parts(statement)):  # y ≥ x holds for no constant y
            letters = letters_in(statement)
            found |= letters - _parameters(context) if any(map(context.is_random, letters)) else set()
        for part in parts(statement):
            is_opaque = part.op == "apply" and not is_definition and _STATISTIC.match(part.data.name)
            for operand in part.args if part.op in ("mean", "covariance") or is_opaque else ():
                letters = letters_in(operand)
                if not any(map(context.is_random, letters)) and not letters & own:
                    found |= letters
                elif not is_definition:  # in E[xy] = 0, y may be random too
                    found |= letters - _parameters(context)
    context.laws.update(dict.fromkeys(sorted(name for name in found if not context.is_random(name))))


def _parameters(context: Context) -> set[str]:
    """The letters in the means and covariances of the Gaussians."""
    return {variable.data for law in context.laws.values() if law for part in law[1:] for variable in part.free}
