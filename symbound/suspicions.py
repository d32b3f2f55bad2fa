"""What an author most often leaves unsaid, tried on a step that is false as it was guessed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound import checker
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex.reading import Reading, declaration, qualify
from symbound.verdict import Premise, Verdict

_SIZE_LETTERS = ("d", "n", "p")
_MAX_SIZES = 3
_EFFORT = 0.1


def judge(fact: Fact, reading: Reading, premises: Sequence[Premise], effort: float = 1.0) -> Verdict:
    """The verdict on one fact of a reading. A suspicion names the hypotheses that would make the step true."""
    verdict = qualify(checker.decide(fact, premises, effort=effort), reading)
    if verdict.suspicion is None:
        return verdict
    guessed = sorted((v for v in fact.free if v.op == "symbol" and v.data in reading.undeclared), key=lambda v: v.data)
    squares = [letter for letter in guessed if letter.shape[0] == letter.shape[1] != 1]
    symmetric = [Premise(Fact("=", a, t.transpose(a)), rf"{a.data} = {a.data}^\top") for a in squares]
    for letter, size in [*[(None, "")] * bool(squares), *_namings(guessed)]:
        values = {letter: t.dimension(size)} if letter else {}
        claim = Fact(fact.relation, t.substitute(fact.left, values), t.substitute(fact.right, values))
        found = checker.prove(claim, [*premises, *symmetric], effort=_EFFORT)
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
    conditions = [f"{premise.fact.left.data} is symmetric" for premise in symmetric]
    lines = [*verdict.suggested_givens, *(premise.name for premise in symmetric)]
    if letter:
        conditions.append(f"{letter.data} is a size")
        lines = [line.replace(size, letter.data) for line in lines if line != declaration(letter.data, t.SCALAR)]
    message = f"{verdict.message}; it holds if {' and '.join(conditions)}" if conditions else verdict.message
    return replace(verdict, message=message, suggested_givens=tuple(lines))
