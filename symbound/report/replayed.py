"""The statements that the kernel has replayed, each with all that its proof takes for granted."""

from collections.abc import Iterator, Sequence

from symbound.certificates import Replayed
from symbound.kernel.terms import subterms
from symbound.printing import fact_text, term_text

from .notes import Note
from .terminal import STYLES, Line, Report
from .words import MARKS, counted, harmless

_TITLES = {"step": "from", "cited": "cites", "definition": "defines"}


def replayed(proofs: Sequence[Replayed], report: Report) -> Iterator[Line]:
    meanings: dict[str, str] = {}
    for proof in proofs:
        kind = "conditional" if proof.needs else "proved"
        head = [(f"{MARKS[kind]} {kind} ", STYLES[kind]), (harmless(proof.name, 200), "bold")]
        yield [*head, (f"  {harmless(proof.file, 200)}", "dim")]
        yield from report.wrapped([("    ", "")], harmless(fact_text(proof.statement)), indent=6)
        for title, text in (*_new_names(proof, meanings), *_basis(proof)):
            yield from report.note(Note(title, [harmless(text)]), 4)
    yield []
    yield [(f"The kernel replayed {counted(len(proofs), 'proof')}, each from the hypotheses listed with it.", "bold")]


def _new_names(proof: Replayed, meanings: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The kernel sees through a defined name, so the reader is told its meaning, and told again when it changes."""
    facts = [proof.statement, *proof.needs, *(premise.fact for premise in proof.hypotheses)]
    for term in subterms(*[side for fact in facts for side in fact[1:]]):
        if term.op == "named" and meanings.get(name := term_text(term)) != (meaning := term_text(term.args[0])):
            meanings[name] = meaning
            yield "where", f"{name} := {meaning}"


def _basis(proof: Replayed) -> Iterator[tuple[str, str]]:
    for premise in proof.hypotheses:
        statement = fact_text(premise.fact)
        is_spelled_out = premise.name == statement or "\\" in premise.name
        yield _TITLES.get(premise.kind, "given"), statement if is_spelled_out else f"{statement}  [{premise.name}]"
    yield from (("needs", fact_text(need)) for need in proof.needs)
    yield from (("cites", name) for name in proof.cited)
