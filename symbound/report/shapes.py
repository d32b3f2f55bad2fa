"""The shapes of the vectors and matrices in some steps, which the formulas themselves do not show."""

from collections.abc import Sequence

from symbound.kernel.terms import SCALAR, Shape, subterms
from symbound.printing import name_latex
from symbound.steps import Step

from .glossary import space
from .notes import Note, formula

MOST_NAMES = 60


def shapes(steps: Sequence[Step]) -> list[Note]:
    """One note, or none. A name is left out if it has several shapes, or stands only where shapes were inferred."""
    found: dict[str, set[Shape]] = {}
    for step in steps:
        claim = step.verdict.claim
        may_be_guessed = step.verdict.inferred or (step.verdict.status == "assumed" and not step.authored)
        if claim and claim.fits and not may_be_guessed:
            for term in subterms(claim.left, claim.right):
                if term.op == "symbol" and term in claim.free:
                    found.setdefault(term.data, set()).add(term.shape)
    groups: dict[Shape, list[str]] = {}
    for name, (shape, *others) in list(found.items())[:MOST_NAMES]:
        if shape != SCALAR and not others:
            groups.setdefault(shape, []).append(name_latex(name))
    lines = [rf"{', '.join(names)} \in {space(shape)}" for shape, names in groups.items()]
    return [Note("shapes", list(map(formula, lines)))] if lines else []
