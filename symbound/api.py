"""`symbound.check`: one claim, in SymPy or LaTeX, under hypotheses in either."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from symbound.elaborate.hypotheses.together import dimension_names
from symbound.elaborate.reading import IllShaped, Reading, Senses
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.goal import Goal
from symbound.kernel.terms import Fact
from symbound.syntax.formulas import parse
from symbound.syntax.names import canonical
from symbound.verdict import Premise, Status, Verdict


def check(claim: Any, given: Any = ()) -> Verdict:
    r"""Decide a claim for every dimension and all real values that satisfy the hypotheses.

    The claim and each hypothesis is a SymPy relation or a LaTeX string. A chain gets the verdict of its worst link.
    Input that cannot be read gives the status `unread`, and shapes that do not fit give `malformed`.

    >>> str(check(r"\operatorname{tr}(AB) = \operatorname{tr}(BA)", [r"A, B \in \mathbb{R}^{d \times d}"]).status)
    'proved'
    """
    from symbound.review.formula import judge
    from symbound.review.senses import in_each_sense
    from symbound.review.verdicts import worst_of

    try:
        hypotheses = _listed(given)
        if isinstance(claim, str) and _is_definition(claim):
            premise = _read([*hypotheses, claim], [], [])[1]
            fact = next((p.fact for p in reversed(premise) if p.kind == "definition" or p.name == claim.strip()), None)
            return Verdict(Status.ASSUMED, fact, message="a definition")
        if isinstance(claim, str):
            scope, premises, _ = _read(hypotheses, [], [claim])
            senses = scope.senses(parse(claim))
        else:
            _, premises, facts = _read(hypotheses, [], [], [claim])
            senses = Senses({"": Reading(tuple(facts))})
    except IllShaped as error:
        return Verdict(Status.MALFORMED, error.fact, message=str(error))
    except Unread as error:
        return Verdict(Status.UNREAD, message=str(error))
    return in_each_sense(
        senses, lambda reading: worst_of([judge(Goal(fact, tuple(premises)), reading) for fact in reading.facts])
    )


def read_given(given: Any, also: Iterable[Any] = (), ahead: Sequence[str] = ()) -> tuple[Scope, list[Premise]]:
    """Hypotheses in SymPy and LaTeX. The symbols of the SymPy objects `also` count as declared."""
    return _read(_listed(given), list(also), ahead)[:2]


def _listed(given: Any) -> list[Any]:
    is_one = isinstance(given, str | Fact) or not isinstance(given, Iterable)
    if given is None:
        return []
    return [given] if is_one else sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)


def _is_definition(claim: str) -> bool:
    if (formula := parse(claim)).fault:  # which reading it will report, unless a quantifier opens it
        return False
    tree = formula.tree
    return tree.kind == "chain" and [mark.text for mark in tree.marks] in ([":="], ["=:"])


def _read(
    given: list[Any], also: list[Any], ahead: Sequence[str], claims: Sequence[Any] = ()
) -> tuple[Scope, list[Premise], list[Fact]]:
    formulas, following = [parse(one) for one in given if isinstance(one, str)], list(map(parse, ahead))
    relations = [hypothesis for hypothesis in given if not isinstance(hypothesis, str)]
    scope, premises, facts = Scope(), list[Premise](), list[Fact]()
    if relations or also or claims:
        scope, premises, facts = _translate(relations, also, claims, dimension_names(formulas, following))
    scope, written = scope.given(formulas, following)
    return scope, premises + written, facts


def _translate(
    relations: list[Any], also: list[Any], claims: Sequence[Any], sizes: set[str]
) -> tuple[Scope, list[Premise], list[Fact]]:
    """Translate the SymPy objects, and declare their symbols to the LaTeX reader."""
    import sympy

    from symbound.from_sympy import Translator
    from symbound.printing import fact_latex, misfit_message

    objects = [thing for thing in (*relations, *also, *claims) if isinstance(thing, sympy.Basic)]
    symbols = {symbol for thing in objects for symbol in thing.atoms(sympy.Symbol)} if sizes else set()
    translator = Translator()
    translator.scan(
        relations, also, claims, [sympy.Identity(s) for s in symbols if canonical(s.name) in sizes and _can_count(s)]
    )
    hypotheses = [fact for relation in relations if not _is_true(relation) for fact in translator.facts(relation)]
    for fact in hypotheses:
        if not fact.fits:
            raise IllShaped(f"in a hypothesis: {misfit_message(fact)}", fact)
    facts = [fact for claim in claims for fact in translator.facts(claim)]
    if claims and not facts:
        raise Unread("the claim states no relation")
    terms = [translator.term(thing) for thing in also]
    scope = Scope().declaring(*terms, *(side for fact in facts for side in fact[1:]), facts=hypotheses)
    return (
        scope.declaring(*translator.symbols.values()),
        [Premise(fact, fact_latex(fact)) for fact in hypotheses] + translator.implied,
        facts,
    )


def _can_count(symbol: Any) -> bool:
    return symbol.is_integer is not False and symbol.is_negative is not True


def _is_true(relation: Any) -> bool:
    """SymPy turns `a > 0` into its own True if `a` was made positive, and the symbol then says the same."""
    import sympy

    return relation is sympy.true
