"""The statements of a derivation as facts. SymPy and LaTeX share one set of names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import sympy

from symbound.derivation.entries import ASSUMED, Entry, Link
from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator, relate
from symbound.kernel.terms import Fact, substitute, subterms
from symbound.notation import dimension
from symbound.printing import fact_text, misfit_message, name_text, term_latex
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.names import canonical

if TYPE_CHECKING:
    from symbound.elaborate.context import Sequences
    from symbound.elaborate.reading import Reading
    from symbound.elaborate.scope import Scope

_LATEX = {"<=": r"\le", ">=": r"\ge"}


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
        self._ahead: list[Formula] = []
        self._sequences: Sequences | None = None
        self._scanned = 0
        self._read = 0
        self._implied_so_far = 0
        self._claims: dict[Entry, list[Claim]] = {}
        self._scopes: dict[tuple[Entry, ...], Scope] = {}
        self._names: dict[str, int] = {}

    def catch_up(self) -> bool:
        """Scan what was written since. False if that changes the meaning of a symbol that was read before."""
        new = [statement for entry in self.entries[self._scanned :] for statement in entry.statements]
        self._scanned = len(self.entries)
        self.translator.scan(new)
        before = self._sequences
        if new and any(_is_latex(statement) for entry in self.entries for statement in entry.statements):
            self._scan_latex()
        return not self.translator.is_stale and not (self._scopes and before != self._sequences)

    def _scan_latex(self) -> None:
        """Collect the formulas that settle the sizes of hypotheses, and make SymPy's symbols of those names sizes."""
        from symbound.elaborate.hypotheses.together import dimension_names, sequences_among

        given, self._ahead, symbols = list[Formula](), [], set[sympy.Symbol]()
        for entry in self.entries:
            for statement in entry.statements:
                parts = statement[::2] if isinstance(statement, Link) else [statement]
                symbols.update(s for part in parts if isinstance(part, sympy.Basic) for s in part.atoms(sympy.Symbol))
                if texts := [part for part in parts if isinstance(part, str)]:
                    (given if entry.kind == "hypothesis" else self._ahead).append(parse(" = ".join(texts)))
        self._sequences = found if (found := sequences_among(given, self._ahead)).indices else None
        sizes = dimension_names(given, self._ahead) if symbols else ()
        self.translator.scan([dimension(symbol) for symbol in symbols if canonical(symbol.name) in sizes])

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
            entry = Entry("hypothesis", "", (), first_use.section, first_use.place, first_use.order - 0.25)
            entry.scoped = False
            self._claims[entry] = [Claim(self._unique(fact_text(premise.fact)), premise.fact)]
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
        is_assumed = entry.kind in ASSUMED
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
        relations = [one for one in entry.statements if not _is_latex(one)]
        if entry.kind == "hypothesis":  # SymPy turns a > 0 into True if `a` is positive, and the symbol says the same
            relations = [one for one in relations if one is not sympy.true]
        facts = [fact for one in relations for fact in self._sympy_facts(one)]
        claims = [Claim("", self._shared(fact, entry), defines=entry.kind == "definition") for fact in facts]
        if not (texts := self._texts(entry)):
            return claims
        scope = self._with_sympy(self._scope(entry.in_force))
        if entry.kind not in ASSUMED:
            return claims + [Claim("", fact, reading) for reading in map(scope.read, texts) for fact in reading.facts]
        scope, premises = scope.given(texts, self._ahead)
        self._scopes[(*entry.in_force, entry)] = scope
        return claims + [Claim("", premise.fact, defines=premise.kind == "definition") for premise in premises]

    def _sympy_facts(self, statement: Any) -> list[Fact]:
        if isinstance(statement, Link):
            return [relate(statement.relation, *map(self.translator.term, statement[::2]))]
        return self.translator.facts(statement)

    def _texts(self, entry: Entry) -> list[Formula]:
        def side(written: Any) -> str:
            return written if isinstance(written, str) else term_latex(self.translator.term(written))

        def text(one: Any) -> str:
            if isinstance(one, str):
                return one
            return f"{side(one.left)} {_LATEX.get(one.relation, one.relation)} {side(one.right)}"

        return [parse(text(one)) for one in entry.statements if _is_latex(one)]

    def _with_sympy(self, scope: Scope) -> Scope:
        """Each SymPy symbol that has been met counts as declared."""
        terms = self.translator.symbols.values()
        return scope.declaring(*[x for x in terms if not (scope.is_declared(x.data) or scope.is_defined(x.data))])

    def _scope(self, in_force: tuple[Entry, ...]) -> Scope:
        from symbound.elaborate.scope import Scope  # loaded only for a derivation that holds LaTeX

        known = next(n for n in range(len(in_force), -1, -1) if not n or in_force[:n] in self._scopes)
        first = Scope.with_sequences(self._sequences) if self._sequences else Scope()
        scope = self._scopes[in_force[:known]] if known else first
        for n, entry in enumerate(in_force[known:], known + 1):
            if texts := self._texts(entry):
                scope = self._with_sympy(scope).given(texts, self._ahead)[0]
            else:
                scope = scope.declaring(facts=self.facts(entry))
            self._scopes[in_force[:n]] = scope
        return scope

    def _shared(self, fact: Fact, entry: Entry) -> Fact:
        """A fact from SymPy, with each name that LaTeX has declared or defined given that meaning."""
        if not any(_is_latex(statement) for other in entry.in_force for statement in other.statements):
            return fact
        scope, values = self._scope(entry.in_force), {}
        for term in subterms(fact.left, fact.right):
            if (
                term.op == "symbol"
                and term in fact.free
                and (scope.is_declared(term.data) or scope.is_defined(term.data))
            ):
                meant = scope.term(parse(term.data))
                has_assumptions = any(term in premise.fact.free for premise in self.translator.implied)
                if meant is not term and (meant.shape != term.shape or has_assumptions):
                    raise Unread(f"two symbols have the name {term.data}: one from SymPy, and another from LaTeX")
                values[term] = meant
        return Fact(fact.relation, substitute(fact.left, values), substitute(fact.right, values))


def _own_name(claim: Claim) -> str:
    if claim.fact is None:
        return "a statement"
    return name_text(claim.fact.left.data) if claim.defines and claim.fact.left.data else fact_text(claim.fact)
