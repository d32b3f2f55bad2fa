"""Equations that by convention say less than they seem to: with rounded decimals, or up to a constant."""

import re
from collections.abc import Iterator
from fractions import Fraction

from symbound.checking.goals import prove
from symbound.checking.probe import Probe, is_mean
from symbound.goal import SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Statement
from symbound.printing import fact_text, term_text
from symbound.prose.remarks import is_constant_term
from symbound.prose.sentences import last_sentence, rest_of_sentence
from symbound.review.document.case import Case
from symbound.review.verdicts import warn
from symbound.syntax.lexemes import descendants, split
from symbound.verdict import Status, Verdict

_NAMES_THE_VARIABLE = re.compile(
    r"(depend\w* on|independent of|function of|respect to|w\.r\.t\.?|constant in)"
    r"( both| n?either| any of| the (variable|parameter)s?)? \$"
)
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


def looser_claims(fact: Fact, statement: Statement, probe: Probe) -> Iterator[tuple[Fact, str]]:
    """What an equation with "+ const" comes to, if the probe agrees, with words for that."""
    for variables in _variables(fact, statement) if has_constant_term(statement) else ():
        gap = t.sub(fact.left, fact.right)
        loose = Fact("=", gap, _elsewhere(gap, variables))
        if probe.agrees(loose) or (any(map(is_mean, t.subterms(gap))) and Probe(loose).agrees(loose)):
            yield loose, f"it is read as holding up to terms without {', '.join(map(term_text, variables))}"
            return


def _elsewhere(term: Term, variables: list[Term]) -> Term:
    return t.substitute(term, {v: t.symbol(f"{v.data.strip()}''", v.shape) for v in variables})


def _variables(fact: Fact, statement: Statement) -> list[list[Term]]:
    """Those that its sentence names, or the arguments that the chain starts with, or one in each term that is kept."""
    first = statement.chain.links[0].left if statement.chain else statement.link.left
    opener = next((k for k, lexeme in enumerate(first.lexemes) if lexeme.text == "("), None)
    symbols = sorted((v for v in fact.free if v.op == "symbol" and not is_constant_term(v.data)), key=repr)
    sentence = f"{last_sentence(statement.display.lead)} {rest_of_sentence(statement.display.tail)}"
    names = set(statement.spoken_of if _NAMES_THE_VARIABLE.search(sentence) else ())
    if not names and opener is not None and first.lexemes[-1].text == ")":
        inside = first.lexemes[opener + 1 : -1]
        end = next((k for k, lexeme in enumerate(inside) if lexeme.text in ("|", r"\mid", ";")), len(inside))
        names = {head.name for piece in split(inside[:end], "SEPARATOR") if (head := first.part(piece).head)}
    arguments = [v for v in symbols if v.data in names]
    in_labels = names & {one.text for one in descendants(statement.formula.lexemes)} - {v.data for v in arguments}
    if arguments or in_labels:  # the θ of p_θ(x) cannot be moved
        return [] if in_labels and not arguments else [arguments]
    terms = fact.right.args if fact.right.op == "add" else ()
    kept = [term for term in terms if not any(v.op == "symbol" and is_constant_term(v.data) for v in term.free)]
    return [[v] for v in symbols if 0 < len(kept) < len(terms) and all(v in term.free for term in kept)]
