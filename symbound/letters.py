"""The letters that a statement shows, with their shapes and what the author says they stand for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from symbound.kernel.sizes import names
from symbound.kernel.terms import Fact, Term, dimension


class Letter(NamedTuple):
    term: Term  # a symbol, a size, a member of a family, a call or a defined name
    meaning: str

    def to_json(self) -> dict[str, Any]:
        kind = {"named": "defined", "apply": "function", "item": "family"}.get(self.term.op, self.term.op)
        return {"name": self.term.data, "kind": kind, "shape": list(self.term.shape), "meaning": self.meaning}


def letters_of(facts: Iterable[Fact], meanings: Mapping[str, str]) -> list[Letter]:
    """In the order in which they are printed, and then the sizes that only their shapes name."""
    shown: dict[str, Term] = {}
    for term in (term for fact in facts for term in _shown(fact)):
        shown.setdefault(term.data, term)
    for size in names(*(size for term in shown.values() for size in term.shape)):
        shown.setdefault(size, dimension(size))
    return [Letter(term, meanings.get(name, "")) for name, term in shown.items()]


def _shown(fact: Fact) -> Iterator[Term]:
    seen, stack, free = set(), [fact.right, fact.left], fact.free
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            if term.op in ("named", "item", "apply", "dimension") or (term.op == "symbol" and term in free):
                yield term
            stack += reversed(term.args[1:] if term.op == "named" else term.args)  # a name hides its body
