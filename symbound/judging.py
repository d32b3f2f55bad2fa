"""The verdict on a formula that was read, with what can be said where it holds undeclared or unknown terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound import witness
from symbound.checking import decision
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex import dependence
from symbound.latex.reading import Reading, declaration, qualify
from symbound.printing import name_text, term_latex, term_text
from symbound.verdict import ALARMS, CERTIFIED, Premise, Status, Verdict

_WORST_FIRST = (Status.MALFORMED, Status.REFUTED, Status.OPEN, Status.CONDITIONAL, Status.PROVED)
_SIZE_LETTERS = ("d", "n", "p")
_MAX_SIZES = 3
_LONG_SHOT = 0.15  # of the work budget


def judge(fact: Fact, reading: Reading, premises: Sequence[Premise], *, own_layout: bool = False) -> Verdict:
    """The verdict on one fact of a reading. A document may follow another layout of derivatives than our own."""
    left, right = ([part for part in t.subterms(side) if part.op == "apply" and part.args] for side in fact[1:])
    lone = [part for part in left if part not in right] + [part for part in right if part not in left]
    is_hopeless = lone and not any(part in lone for premise in premises for part in t.subterms(*premise.fact[1:]))
    if not fact.fits and _fits_with_row_gradients(fact):
        message = (
            "by convention a derivative has the shape of its variable (denominator layout), "
            "and these shapes fit only in the numerator layout: transpose the derivative"
        )
        if own_layout:
            return qualify(Verdict(Status.MALFORMED, fact, message=message), reading)
        return Verdict(Status.OPEN, fact, message=message, inferred=reading.inferred)
    verdict = qualify(_decide(fact, premises, _LONG_SHOT if is_hopeless else 1.0), reading)
    if verdict.status == Status.REFUTED and (member := _unconstrained_member(fact, premises)):
        return soften(verdict, f"a hypothesis on the same sequence may be meant for {name_text(member)}")
    if verdict.suspicion:
        return _with_what_is_unsaid(verdict, fact, reading, premises)
    if verdict.status != Status.OPEN or verdict.suggested_givens or not (left or right) or not fact.fits:
        return verdict
    return _naming_the_unknown(verdict, lone) if lone else _with_free_unknowns(verdict, fact, premises, left)


def soften(verdict: Verdict, why: str, givens: Sequence[str] = ()) -> Verdict:
    """An alarm as a suspicion."""
    if verdict.status not in ALARMS:
        return verdict
    return replace(
        verdict,
        status=Status.OPEN,
        counterexample=None,
        suspicion=verdict.counterexample,
        message=f"{verdict.message or 'it is false in general'}, but {why}",
        suggested_givens=tuple(dict.fromkeys((*verdict.suggested_givens, *givens))),
    )


def _unconstrained_member(fact: Fact, premises: Sequence[Premise]) -> str:
    """The β_{t−1} of a claim, where the hypotheses bound only β_t."""
    bounded = {v.data for p in premises if p.fact.relation != "=" for v in p.fact.free if v.op == "symbol"}
    stems = {name[:-4] for name in bounded if name.endswith(("_{t}", "_{k}"))}
    members = sorted(v.data for v in fact.free if v.op == "symbol" and "_" in v.data and v.data not in bounded)
    return next((name for name in members if name.partition("_")[0] in stems), "")


def _decide(fact: Fact, premises: Sequence[Premise], effort: float) -> Verdict:
    """A definition is no premise: that b := 1/a was written does not make a ≠ 0."""
    definitions = [p for p in premises if p.kind == "definition" and p.fact.left.op == "named"]
    others = [premise for premise in premises if premise not in definitions]
    verdict = decision.decide(fact, others, world=[premise.fact for premise in premises], effort=effort)
    if verdict.certificate is None:
        return verdict
    sides = [side for known in (fact, *(premise.fact for premise in verdict.premises)) for side in known[1:]]
    names = {part.data for part in t.subterms(*sides) if part.op == "named"}
    used = {*verdict.uses, *(premise.name for premise in definitions if premise.fact.left.data in names)}
    uses = dict.fromkeys([*(premise.name for premise in premises if premise.name in used), *verdict.uses])
    return replace(verdict, uses=tuple(uses))


def _fits_with_row_gradients(fact: Fact) -> bool:
    """Many authors use the other layout, in which a gradient has the shape of its variable's transpose."""
    relation, *sides = fact
    gradients = [part for part in t.subterms(*sides) if part.op == "diff" and part.args[1].shape != t.SCALAR]
    for gradient in _outermost(gradients):
        sides = [dependence.replace(side, gradient, t.transpose(gradient)) for side in sides]
    return Fact(relation, *sides).fits


def worst_of(verdicts: list[Verdict]) -> Verdict:
    """One verdict for several facts."""
    worst = min(verdicts, key=lambda verdict: (_WORST_FIRST.index(verdict.status), verdict.suspicion is None))
    if len(verdicts) == 1 or worst.status not in CERTIFIED:
        return worst
    uses = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.uses))
    needs = tuple(dict.fromkeys(need for verdict in verdicts for need in verdict.needs))
    warnings = tuple(dict.fromkeys(warning for verdict in verdicts for warning in verdict.warnings))
    return replace(worst, uses=uses, needs=needs, warnings=warnings)


def _outermost(parts: list[Term]) -> list[Term]:
    inner = set(t.subterms(*(arg for part in parts for arg in part.args)))
    return [part for part in parts if part not in inner]


def _naming_the_unknown(verdict: Verdict, lone: list[Term]) -> Verdict:
    """No smaller step helps where the two sides differ in terms of which nothing is known."""
    shown = "; ".join([text for text in map(term_text, _outermost(lone)[:3]) if len(text) <= 60]) or "some of its terms"
    return replace(verdict, message=f"it does not follow by algebra, and too little is known of {shown}")


def _with_free_unknowns(verdict: Verdict, fact: Fact, premises: Sequence[Premise], unknowns: list[Term]) -> Verdict:
    """Where both sides have the same unknown terms, values for those show a slip in the algebra round them."""
    world = [premise.fact for premise in premises]
    is_bound = any(part.op in t.BINDERS for part in t.subterms(*fact[1:]))
    if is_bound or any(part.op == "apply" for known in world for part in t.subterms(*known[1:])):
        return verdict
    relation, *sides = fact
    for part in _outermost(unknowns):
        sides = [dependence.replace(side, part, t.symbol(term_latex(part), part.shape)) for side in sides]
    found = witness.find_counterexample(Fact(relation, *sides), world, effort=_LONG_SHOT)
    message = "it is false if its unknown terms can take any value"
    return replace(verdict, suspicion=found, message=message) if found else verdict


def _with_what_is_unsaid(verdict: Verdict, fact: Fact, reading: Reading, premises: Sequence[Premise]) -> Verdict:
    """Authors leave out that a matrix is symmetric, and that n is its size."""
    guessed = sorted((v for v in fact.free if v.op == "symbol" and v.data in reading.undeclared), key=lambda v: v.data)
    squares = [letter for letter in guessed if letter.shape[0] == letter.shape[1] != 1]
    symmetric = [Premise(Fact("=", a, t.transpose(a)), rf"{a.data} = {a.data}^\top") for a in squares]
    for letter, size in [*[(None, "")] * bool(squares), *_namings(guessed)]:
        values = {letter: t.dimension(size)} if letter else {}
        claim = Fact(fact.relation, t.substitute(fact.left, values), t.substitute(fact.right, values))
        found = decision.prove(claim, [*premises, *symmetric], effort=_LONG_SHOT)
        if found.certificate:
            return _with_remedy(verdict, [p for p in symmetric if p in found.premises], letter, size)
    return verdict


def _namings(guessed: list[Term]) -> Iterator[tuple[Term, str]]:
    """Each undeclared d, n or p, with each size that it may stand for."""
    sizes = list(dict.fromkeys(size for letter in guessed for size in letter.shape if isinstance(size, str)))
    for letter in guessed:
        if letter.data in _SIZE_LETTERS and letter.shape == t.SCALAR:
            yield from ((letter, size) for size in sizes[:_MAX_SIZES])


def _with_remedy(verdict: Verdict, symmetric: list[Premise], letter: Term | None, size: str) -> Verdict:
    conditions = [f"{term_text(premise.fact.left)} is symmetric" for premise in symmetric]
    lines = [*verdict.suggested_givens, *(premise.name for premise in symmetric)]
    if letter:
        conditions.append(f"{letter.data} is a size")
        lines = [line.replace(size, letter.data) for line in lines if line != declaration(letter.data, t.SCALAR)]
    message = f"{verdict.message}; it holds if {' and '.join(conditions)}" if conditions else verdict.message
    return replace(verdict, message=message, suggested_givens=tuple(lines))
