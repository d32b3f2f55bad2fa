"""The hypotheses and proved steps so far, indexed so that a step meets only those that bear on it."""

from collections import defaultdict, deque
from collections.abc import Iterable

from symbound.kernel.terms import Fact, Term, subterms, transpose
from symbound.syntax.names import core
from symbound.verdict import Premise

MAX_LEMMAS = 4


def letters(*terms: Term) -> set[str]:
    """The names of the free symbols, sizes, families and unknown functions."""
    names = {variable.data for term in terms for variable in term.free if variable.op != "index"}
    return names | {part.data for part in subterms(*terms) if part.op in ("item", "apply")}


def is_opaque(*terms: Term) -> bool:
    return any(part.op == "apply" for part in subterms(*terms))


class Knowledge:
    def __init__(self) -> None:
        self._order: dict[Premise, int] = {}
        self._by_letter: defaultdict[str, list[Premise]] = defaultdict(list)  # "" for those without any
        self._lemmas_by_side: dict[Term, Premise] = {}
        self._recent: deque[Premise] = deque(maxlen=MAX_LEMMAS)
        self._recurring: set[str] = set()
        self._count = 0

    def assume(self, premises: Iterable[Premise]) -> None:
        for premise in premises:
            if premise not in self._order:
                self._order[premise] = self._count
                self._count += 1
                if premise.fact.relation == "=":
                    left, right = ({core(x) for x in letters(side) if "_" in x} for side in premise.fact[1:])
                    self._recurring |= left & right
                for letter in letters(*premise.fact[1:]) or {""}:
                    self._by_letter[letter].append(premise)

    def about(self, letter: str) -> list[Premise]:
        return [premise for premise in self._by_letter.get(letter, ()) if premise in self._order]

    def is_free(self, letter: str) -> bool:
        """Whether no equation ties the letter to another."""
        facts = (premise.fact for premise in self.about(letter) if premise.kind != "definition")
        return all(relation != "=" or right is transpose(left) for relation, left, right in facts)

    def has_recurrence(self, letter: str) -> bool:
        """Whether an equation such as w_{t+1} = w_t − ηg_t is given, so that w_{t+2} is no new name."""
        return "_" in letter and core(letter) in self._recurring

    def retire(self, letter: str) -> None:
        """Drop what was known of a symbol whose name gets another meaning."""
        for premise in self._by_letter.pop(letter, ()):
            self._order.pop(premise, None)
        self._lemmas_by_side.clear()
        self._recent.clear()

    def hypotheses(self, *facts: Fact) -> list[Premise]:
        """Those that a chain of shared letters links to the facts, in the order given."""
        sides = [side for fact in facts for side in fact[1:]]
        sizes = {size for term in subterms(*sides) for size in term.shape if isinstance(size, str)}
        reached = letters(*sides) | sizes | {""}
        reached |= {f"{x.partition('_')[0]}_{{{step}}}" for x in reached if "_" in x for step in "tk"}  # β_t, for β_1
        waiting, found = list(reached), set[Premise]()
        while waiting:
            for premise in self.about(waiting.pop()):
                if premise not in found:
                    found.add(premise)
                    new = letters(*premise.fact[1:]) - reached
                    reached |= new
                    waiting += new
        return sorted(found, key=self._order.__getitem__)

    def learn(self, lemma: Premise, is_identity: bool) -> None:
        """A step that follows from the hypotheses. An identity is offered only where one of its sides recurs."""
        for side in lemma.fact[1:]:
            if side.args or not is_identity:
                self._lemmas_by_side[side] = lemma
        if not is_identity:
            self._recent.append(lemma)

    def lemmas(self, claim: Fact) -> list[Premise]:
        by_side = [self._lemmas_by_side[part] for part in subterms(*claim[1:]) if part in self._lemmas_by_side]
        recent = [lemma for lemma in reversed(self._recent) if not lemma.fact.free.isdisjoint(claim.free)]
        return list(dict.fromkeys(by_side[:MAX_LEMMAS] + recent))
