"""Equations that by convention say less than they seem to: with rounded decimals, or up to a constant."""

import re
from fractions import Fraction

from symbound.checking.goals import prove
from symbound.goal import SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Statement
from symbound.printing import fact_text
from symbound.prose.remarks import is_constant_term
from symbound.review.document.case import Case
from symbound.review.verdicts import warn
from symbound.syntax.lexemes import split
from symbound.verdict import Status, Verdict

_DECIMAL = re.compile(r"-?\d*(?:\.(\d+))?(?:\\(?:times|cdot)10\^\{(-?\d{1,3})\})?")


def within_last_digit(fact: Fact, statement: Statement) -> Fact | None:
    """What an equation says whose right side may be rounded."""
    decimal = _DECIMAL.fullmatch(statement.link.right.spelling)
    if decimal is None or fact.relation != "=" or fact.left.shape != t.SCALAR:
        return None
    is_irrational = not fact.free and any(part.op in ("exp", "log", "pi") for part in t.subterms(fact.left))
    unit = t.number(Fraction(10) ** (int(decimal[2] or 0) - len(decimal[1] or "")))
    return Fact("<", t.absolute(t.sub(fact.left, fact.right)), unit) if decimal[1] or is_irrational else None


def to_the_digits_shown(verdict: Verdict, case: Case) -> Verdict:
    """Two digits or more after the point are taken to be rounded. The verdict shows that reading."""
    close = None if verdict.certificate or case.fact.free else within_last_digit(case.fact, case.statement)
    if close is None or close.right.data > Fraction(1, 100):
        return verdict
    gap = close.left.args[0]
    below, above = (prove(Goal(Fact("<", side, close.right), (), SECOND_EFFORT)) for side in (gap, t.neg(gap)))
    if below.status is above.status is Status.PROVED:
        return warn(
            below,
            f"it is read as holding to the digits that are shown, and {fact_text(above.claim or close)} is proved too",
        )
    return verdict


def has_constant_term(statement: Statement) -> bool:
    return any(map(is_constant_term, statement.formula.mentions))


def up_to_a_constant(fact: Fact, statement: Statement) -> Fact | None:
    """With "+ const", the sides differ by as much at any other value of the arguments that the chain starts with."""
    first = statement.chain.links[0].left if statement.chain else statement.link.left
    opener = next((k for k, lexeme in enumerate(first.lexemes) if lexeme.text == "("), None)
    if opener is None or fact.relation != "=" or not has_constant_term(statement) or first.lexemes[-1].text != ")":
        return None
    inside = first.lexemes[opener + 1 : -1]
    end = next((k for k, lexeme in enumerate(inside) if lexeme.text in ("|", r"\mid", ";")), len(inside))
    names = {head.name for piece in split(inside[:end], "SEPARATOR") if (head := first.part(piece).head)}
    others: dict[Term, Term] = {
        v: t.symbol(f"{v.data}''", v.shape) for v in fact.free if v.op == "symbol" and v.data in names
    }
    gap = t.sub(fact.left, fact.right)
    return Fact("=", gap, t.substitute(gap, others)) if others else None
