"""The statements of a derivation as facts. SymPy and LaTeX share one set of names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from symbound.derivation.entries import Entry, Link
from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator, relate
from symbound.kernel.terms import Fact, Term, dimension, substitute, subterms, symbol
from symbound.printing import fact_text, misfit_message, name_text, term_latex

if TYPE_CHECKING:
    from symbound.latex import Reading, Scope

_LATEX_RELATIONS = {"=": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}


class Claim(NamedTuple):
    """One row of the report."""

    name: str
    fact: Fact | None  # None: said in words, or unread
    reading: Reading | None = None  # if it was LaTeX
    unread: str = ""
    defines: bool = False


def _is_latex(statement: Any) -> bool:
    return any(isinstance(part, str) for part in (statement[::2] if isinstance(statement, Link) else [statement]))


def _subjects(*facts: Fact) -> list[str]:
    sides = [side for fact in facts for side in fact[1:]]
    return [term.data for term in subterms(*sides) if term.op in ("symbol", "dimension", "item")]


class Reader:
    """Reads the entries of one derivation in order, each once."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.translator = Translator()
        self.implied: dict[str, list[Entry]] = {}  # by a symbol's name, its SymPy assumptions as hypotheses
        self._scanned = 0
        self._read = 0
        self._implied_so_far = 0
        self._claims: dict[Entry, list[Claim]] = {}
        self._scopes: dict[tuple[Entry, ...], Scope] = {}
        self._names: dict[str, int] = {}

    def catch_up(self) -> bool:
        """Scan what was written since. False if that changes the meaning of a symbol that was read before."""
        self.translator.scan([entry.statements for entry in self.entries[self._scanned :]])
        self._scanned = len(self.entries)
        return not self.translator.is_stale

    def claims(self, entry: Entry) -> list[Claim]:
        while entry not in self._claims:
            following = self.entries[self._read]
            self._claims[following] = self._named(following, self._read_entry(following))
            self._read += 1
            self._note_implied(following)
        return self._claims[entry]

    def facts(self, entry: Entry) -> list[Fact]:
        return [claim.fact for claim in self.claims(entry) if claim.fact]

    def implied_for(self, facts: list[Fact]) -> list[Entry]:
        return [entry for name in _subjects(*facts) for entry in self.implied.get(name, ())] if self.implied else []

    def _note_implied(self, first_use: Entry) -> None:
        for premise in self.translator.implied[self._implied_so_far :]:
            entry = Entry("hypothesis", premise.name, (), first_use.section, first_use.place, first_use.order - 0.25)
            entry.scoped = False
            self._claims[entry] = [Claim(self._unique(premise.name), premise.fact)]
            self.implied.setdefault(_subjects(premise.fact)[0], []).append(entry)
        self._implied_so_far = len(self.translator.implied)

    def _unique(self, name: str) -> str:
        self._names[name] = self._names.get(name, 0) + 1
        return name if self._names[name] == 1 else self._unique(f"{name} #{self._names[name]}")

    def _named(self, entry: Entry, claims: list[Claim]) -> list[Claim]:
        part = "row" if entry.kind in ("step", "theorem", "slip") else "part"
        names = [f"{entry.name} {part} {n}" if len(claims) > 1 else entry.name for n in range(1, len(claims) + 1)]
        if not entry.name:
            names = [_own_name(claim) for claim in claims]
        return [claim._replace(name=self._unique(name)) for name, claim in zip(names, claims, strict=True)]

    def _read_entry(self, entry: Entry) -> list[Claim]:
        if not entry.statements:
            return [Claim("", None)]
        is_assumed = entry.kind in ("hypothesis", "definition", "cited")
        try:
            claims = self._read_statements(entry)
        except Unread as error:
            if is_assumed:  # to go on without a hypothesis would let a witness refute a true step
                raise InputError(f"{entry.place}: {error}") from None
            return [Claim("", None, unread=str(error))]
        for claim in claims:
            if is_assumed and claim.fact and not claim.fact.fits:
                raise InputError(f"{entry.place}: the shapes do not fit: {misfit_message(claim.fact)}")
        return claims

    def _read_statements(self, entry: Entry) -> list[Claim]:
        texts = [statement for statement in entry.statements if _is_latex(statement)]
        facts = [fact for one in entry.statements if not _is_latex(one) for fact in self._sympy_facts(one)]
        claims = [Claim("", self._shared(fact, entry), defines=entry.kind == "definition") for fact in facts]
        is_given = entry.kind in ("hypothesis", "definition")
        if texts:
            written = [self._text(text) for text in texts]
            scope = self._scope(entry.in_force).copy()
            scope.adopt(list(self.translator.symbols.values()))
            if is_given:
                claims += [Claim("", p.fact, defines=p.kind == "definition") for p in scope.give_all(written)]
                self._scopes[(*entry.in_force, entry)] = scope
            else:
                readings = [scope.read(text) for text in written]
                claims += [Claim("", fact, reading) for reading in readings for fact in reading.facts]
        return claims

    def _sympy_facts(self, statement: Any) -> list[Fact]:
        if isinstance(statement, Link):
            return [relate(statement.relation, *map(self.translator.term, statement[::2]))]
        return self.translator.facts(statement)

    def _text(self, statement: Any) -> str:
        if isinstance(statement, str):
            return statement
        left, right = (
            side if isinstance(side, str) else term_latex(self.translator.term(side)) for side in statement[::2]
        )
        return f"{left} {_LATEX_RELATIONS.get(statement.relation, statement.relation)} {right}"

    def _scope(self, in_force: tuple[Entry, ...]) -> Scope:
        from symbound.latex import Scope  # Lark is loaded only for a derivation that holds LaTeX

        known = next(n for n in range(len(in_force), -1, -1) if not n or in_force[:n] in self._scopes)
        scope = self._scopes[in_force[:known]] if known else Scope()
        for n, entry in enumerate(in_force[known:], known + 1):
            scope = self._scopes[in_force[:n]] = scope.copy()
            texts = [self._text(statement) for statement in entry.statements if _is_latex(statement)]
            if texts and entry.kind != "cited":
                scope.give_all(texts)
            else:
                scope.adopt([claim.fact for claim in self.claims(entry) if claim.fact and not claim.reading])
        return scope

    def _shared(self, fact: Fact, entry: Entry) -> Fact:
        """The fact from SymPy, with each name that LaTeX made a size or a definition given that meaning."""
        in_latex = [other for other in entry.in_force if any(map(_is_latex, other.statements))]
        if not in_latex:
            return fact
        meanings: dict[str, Term] = {}
        for name, shape in self._scope(entry.in_force).declared.items():
            meanings |= {size: dimension(size) for size in shape if isinstance(size, str)}
            meanings.setdefault(name, symbol(name, shape))
        for claim in (claim for other in in_latex for claim in self.claims(other)):
            if claim.fact is None:
                continue
            meanings |= {term.data: term for term in subterms(*claim.fact[1:]) if term.op == "dimension"}
            if claim.defines and len(claim.fact.left.args) == 1:
                meanings[claim.fact.left.data] = claim.fact.left
        values = {}
        for term in subterms(fact.left, fact.right):
            if term.op == "symbol" and term in fact.free and (meant := meanings.get(term.data, term)) is not term:
                if meant.shape != term.shape:
                    raise Unread(f"two symbols have the name {term.data}: its shapes in SymPy and in LaTeX differ")
                values[term] = meant
        return Fact(fact.relation, substitute(fact.left, values), substitute(fact.right, values))


def _own_name(claim: Claim) -> str:
    if claim.fact is None:
        return "a statement"
    return name_text(claim.fact.left.data) if claim.defines and claim.fact.left.data else fact_text(claim.fact)
