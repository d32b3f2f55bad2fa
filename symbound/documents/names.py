"""Which rows give a name its meaning, and what each name means at each point of a document."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as dataclass_replace

from symbound.checking import decision
from symbound.documents.blocks import Display
from symbound.documents.knowledge import Knowledge, is_opaque, letters
from symbound.documents.plan import Entry
from symbound.documents.prose import Cue
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex import Head, Reading, Scope
from symbound.latex.dependence import replace
from symbound.verdict import Status

MAX_LOOKAHEAD_DEPTH = 20
_VARIABLE = re.compile(r"(?:\\partial|\\nabla_|\{(?:\\mathrm\{d\}|d))[{ ]*((?:\\[A-Za-z]+[{ ]*)*\w*)")
_SIDE_OF_A_CLAIM = re.compile(r"\b[LR]\.?H\.?S\b", re.IGNORECASE)
_STANDARD = re.compile(r"\\mathbb\{[EV]\}|\\mathrm\{(Var|Cov|rank)\}|.{0,3}(lambda|sigma)_\W*(mathrm\W*)?m(ax|in)")
_LONE_E = re.compile(r"(?<![A-Za-z\\])e(?![A-Za-z_])")
_NORMALISERS = ("c", "C", "K", "M", "Z")
_SPACE = re.compile(r"(\\mathbb ?\{?R\}?|ℝ)(\^.*)?")


@dataclass
class Meaning:
    entry: Entry  # where it was given
    body: Term
    is_vague: bool  # it holds undeclared symbols or opaque terms
    constant: Term | None = None  # a factor that the formula leaves to be found, as the Z of exp(..)/Z
    caveat: str = ""  # if it took the place of a vague formula, that they agree is not proved


class Names:
    def __init__(self, scope: Scope, knowledge: Knowledge, entries: Sequence[Entry]) -> None:
        self.scope, self.knowledge = scope, knowledge
        self.meanings: dict[str, Meaning] = {}
        self.retired: set[Term] = set()  # declared symbols that the document went on to define
        self._values: dict[Term, Term] = {}  # of opaque terms such as Acc(m), whose formula does not show m
        self._upcoming: dict[tuple[int, str], Entry] = {}  # by the part of the document and the name
        self._unknowns: set[Entry] = set()  # rows that solve for a name which the rows above them hold
        self._variables: set[str] = set()  # the letters that the prose has introduced
        self._survey(entries)

    def _survey(self, entries: Sequence[Entry]) -> None:
        variables = {_plain(name) for entry in entries for name in _VARIABLE.findall(entry.written)}
        claimed: set[tuple[int, str]] = set()
        for entry in entries:
            head = self.scope.head(entry.link.left) if entry.may_define else None
            if head is None:
                if not entry.link.continues and not entry.is_inline and entry.cue is Cue.SOLVE:
                    claimed.update((entry.display_number, name) for name in self.scope.mentions(entry.link.text))
            elif (entry.display_number, head.name) in claimed and entry.cue not in (Cue.DEFINE, Cue.WHERE):
                self._unknowns.add(entry)
            elif _plain(entry.link.left) not in variables:  # a derivative is claimed at every point, not at one
                self._upcoming.setdefault((entry.display.part, head.name), entry)

    def read(self, text: str, scope: Scope | None = None) -> Reading:
        return self.with_values((scope or self.scope).read(text))

    def with_values(self, reading: Reading) -> Reading:
        if not self._values:
            return reading
        facts = tuple(Fact(relation, self._known(left), self._known(right)) for relation, left, right in reading.facts)
        return reading if facts == reading.facts else dataclass_replace(reading, facts=facts)

    def _known(self, term: Term) -> Term:
        parts = list(t.subterms(term))
        bound = {part.args[1] for part in parts if part.op in t.BINDERS}
        for part in parts:
            if part in self._values and bound.isdisjoint(part.free | self._values[part].free):
                term = replace(term, part, self._values[part])
        return term

    def behind(self, fact: Fact) -> list[Meaning]:
        """The document's definitions that a fact rests on."""
        names = dict.fromkeys(part.data for part in t.subterms(*fact[1:]) if part.op == "named")
        return [self.meanings[name] for name in names if name in self.meanings]

    def has_stand_in(self, fact: Fact) -> bool:
        """Whether a formula stands for an opaque term, or a symbol for a name that has since been defined."""
        stand_ins = any(part.op == "named" and part.data[0] == "{" for part in t.subterms(*fact[1:]))
        return stand_ins or not self.retired.isdisjoint(fact.free)

    def define(self, entry: Entry) -> Fact | None:
        """Enter the definition that a row makes. None if the row is a claim."""
        link, scope = entry.link, self.scope
        head = scope.head(link.left) if entry.link.relation in ("=", r"\equiv") else None
        if head and _SPACE.fullmatch(link.right) and not scope.is_declared(head.name):
            with suppress(Unread):
                scope.give(link.text)
        if head is None or not entry.may_define or entry in self._unknowns:
            return None
        meaning = self.meanings.get(head.name)
        if meaning is None or meaning.entry is not entry:
            self.look_ahead(entry, (head.name,))
            body = self._body(entry, head, (head.name,))
            if body is None or (entry.is_inline and not body.facts[0].left.free):
                return None
            if not self._is_free_to_define(entry, head, body.facts[0].left):
                return None
            return self._enter(entry, head, body)
        return self._fact(head.name)

    def _fact(self, name: str) -> Fact:
        meaning = self.meanings[name]
        return Fact("=", t.named(name, meaning.body), meaning.body)

    def _body(self, entry: Entry, head: Head, barred: tuple[str, ...]) -> Reading | None:
        """The right side, unless it cannot be read or leads back to a name that is being defined."""
        try:
            reading = self.scope.read(f"{entry.link.right} = {entry.link.right}")
        except Unread:
            return None
        body = reading.facts[0].left
        names = letters(body) | {part.data for part in t.subterms(body) if part.op == "named"}
        is_circular = not names.isdisjoint(barred) or head.name in self.scope.mentions(entry.link.right)
        return None if is_circular or (body.shape == t.MISFIT and not head.parameters) else reading

    def _is_free_to_define(self, entry: Entry, head: Head, body: Term) -> bool:
        meaning = self.meanings.get(head.name)
        if meaning is not None:
            return self._is_reuse(entry, meaning, body)
        if self.scope.is_declared(head.name):
            return entry.cue is Cue.DEFINE and self._replaces_declared(head.name, body)
        return self._is_new(entry, head, body)

    def _left(self, entry: Entry) -> Reading | None:
        with suppress(Unread):
            return self.scope.read(f"{entry.link.left} = {entry.link.left}")
        return None

    def _is_new(self, entry: Entry, head: Head, body: Term) -> bool:
        """A left side that already means something, such as |A|, E[x] or an entry of a declared matrix, is not new."""
        if self.scope.is_defined(head.name) or self.scope.is_declared(head.name):
            return False
        reading = self._left(entry)
        if reading is None:
            return True
        left = reading.facts[0].left
        if left.op in ("symbol", "item"):
            is_named = entry.cue in (Cue.DEFINE, Cue.LET, Cue.WHERE)
            return bool(reading.undeclared) and (is_named or not self.knowledge.has_recurrence(left.data))
        if left.op == "apply" and _STANDARD.match(left.data) and not reading.undeclared:
            return False
        if left.op == "apply":
            return left not in self._values and (bool(head.parameters) or head.name[-1] in ")]")
        if left.op == "mul" and head.parameters:
            return head.name in reading.undeclared
        # I, e and π are taken over only by a formula that is clearly another thing.
        is_constant = not left.free and not is_opaque(left) and left.op != "named"
        is_other = entry.cue in (Cue.DEFINE, Cue.LET, Cue.WHERE) or (bool(body.free) and body.shape != left.shape)
        return is_constant and (is_other or (body.shape == t.SCALAR and body.op in t.BINDERS))

    def _is_reuse(self, entry: Entry, meaning: Meaning, body: Term) -> bool:
        """Whether a second formula gives the name another meaning, and is no claim about the first."""
        unrelated = body.shape != meaning.body.shape or letters(body).isdisjoint(letters(meaning.body))
        elsewhere = entry.display.part != meaning.entry.display.part and (
            entry.cue is Cue.WHERE or (unrelated and bool(body.free))
        )
        if not (elsewhere or entry.cue in (Cue.DEFINE, Cue.LET) or _SIDE_OF_A_CLAIM.search(entry.link.left)):
            return False
        return not self._follows(Fact("=", meaning.body, body))

    def _follows(self, fact: Fact, without: str = "") -> bool:
        premises = [p for p in self.knowledge.hypotheses(fact) if without not in letters(*p.fact[1:])]
        return decision.prove(fact, premises).status == Status.PROVED

    def _replaces_declared(self, name: str, body: Term) -> bool:
        """A declared symbol can be defined only so that all that the hypotheses say of it stays true."""
        symbol = self.scope.term(name) if name[-1] != ")" and self._is_readable(name) else None
        if symbol is None or symbol.op != "symbol" or symbol.shape != body.shape:
            return False
        for premise in self.knowledge.about(name):
            relation, *sides = premise.fact
            stated = Fact(relation, *(t.substitute(side, {symbol: body}) for side in sides))
            if premise.kind == "definition" or not self._follows(stated, without=name):
                return False
        self.retired.add(symbol)
        self.knowledge.retire(name)
        return True

    def _is_readable(self, text: str) -> bool:
        with suppress(Unread):
            return self.scope.term(text) is not None
        return False

    def _enter(self, entry: Entry, head: Head, reading: Reading, caveat: str = "") -> Fact | None:
        link, body = entry.link, reading.facts[0].left
        is_vague = is_opaque(body) or not set(reading.undeclared) <= set(head.parameters)
        if not set(head.parameters) <= set(self.scope.mentions(link.right)):
            return self._enter_value(entry, body)
        try:
            fact = self.scope.define(link.left, link.right).fact
        except Unread:
            return None
        constant = self._open_constant(body) if head.parameters or head.name[-1] == ")" else None
        self.meanings[head.name] = Meaning(entry, fact.right, is_vague or constant is not None, constant, caveat)
        return fact

    def _open_constant(self, body: Term) -> Term | None:
        """The M of M exp(..) or the Z of exp(..)/Z, if no equation says what it is."""
        factors = [factor.args[0] if factor.op == "inv" else factor for factor in _factors(body)]
        constants = (f for f in factors if f.op == "symbol" and f.shape == t.SCALAR and f.data in _NORMALISERS)
        is_density = any(factor.op == "exp" for factor in factors)
        return next((f for f in constants if is_density and self.knowledge.is_free(f.data)), None)

    def _enter_value(self, entry: Entry, body: Term) -> Fact | None:
        """f(a) = 3 gives one value of f, and says nothing of f(b)."""
        reading = self._left(entry)
        left = reading.facts[0].left if reading else None
        if left is None or left.op != "apply" or left.shape != body.shape or left in t.subterms(self._known(body)):
            return None
        name = f"{{{entry.link.left}}}"
        self._values[left] = t.named(name, self._known(body))
        self.meanings[name] = Meaning(entry, self._known(body), is_vague=True)
        return self._fact(name)

    def look_ahead(self, entry: Entry, barred: tuple[str, ...] = ()) -> None:
        """Define the names in a row whose definitions come later in the same section."""
        for name in self.scope.mentions(entry.link.right if barred else entry.link.text):
            later = self._upcoming.get((entry.display.part, name))
            if later is None or later.position <= entry.position or name in barred or name in self.meanings:
                continue
            if len(barred) >= MAX_LOOKAHEAD_DEPTH or (head := self.scope.head(later.link.left)) is None:
                continue
            del self._upcoming[entry.display.part, name]  # one try, which keeps the work linear
            self.look_ahead(later, (*barred, name))
            reading, left = self._body(later, head, (*barred, name)), self._left(later)
            if reading is None or left is None or not (left.undeclared or is_opaque(left.facts[0].left)):
                continue
            body = reading.facts[0].left
            # A constant or a formula in undeclared letters is more likely a special case, or a solution.
            is_closed = not is_opaque(body) and set(reading.undeclared) <= set(head.parameters)
            is_near = later.cue is Cue.WHERE and later.display_number <= entry.display_number + 1
            is_near |= bool(barred) and later.display is entry.display and not entry.is_inline
            if (is_near or (is_closed and body.free)) and self._is_new(later, head, body):
                self._enter(later, head, reading)

    def sharpen(self, first: Entry, last: Entry) -> bool:
        """After `name = ... = formula`, let a formula in declared symbols stand for a name whose own is vague."""
        head = self.scope.head(first.link.left) if first.may_define else None
        meaning = self.meanings.get(head.name) if head else None
        if head is None or meaning is None or not meaning.is_vague:
            return False
        entry = dataclass_replace(last, link=dataclass_replace(last.link, left=first.link.left))
        reading = self._body(entry, head, (head.name,))
        if reading is None or is_opaque(reading.facts[0].left) or not set(reading.undeclared) <= set(head.parameters):
            return False
        caveat = (
            f"`{first.link.left}` is taken from {last.name}, "
            f"which is not proved to agree with its definition in {meaning.entry.name}"
        )
        return self._enter(entry, head, reading, "" if self._only_fixes_constant(entry) else caveat) is not None

    def _only_fixes_constant(self, entry: Entry) -> bool:
        """Whether the row is q(x) = M exp(..) with a value for the undeclared M, and so completes that definition."""
        try:
            reading = self.scope.read(f"{entry.link.left} = {entry.link.right}")
        except Unread:
            return False
        _, name, new = reading.facts[0]
        if name.op != "named" or not reading.facts[0].fits or new.shape != t.SCALAR:
            return False
        old, arguments = name.args[0], set(self.scope.mentions(entry.link.left.partition("(")[2].rpartition(")")[0]))
        if not arguments or not (constant := self._open_constant(old)) or constant.data not in reading.undeclared:
            return False
        curves = [t.mul(*(f for f in _factors(body) if letters(f) & arguments), t.ONE) for body in (old, new)]
        return constant not in curves[0].free and self._follows(Fact("=", *curves))

    def release(self, display: Display) -> None:
        """End the earlier definitions of the letters that the sentence before a display introduces anew."""
        self._variables.update(letter.strip().replace("π", r"\pi") for letter in display.fresh)
        for letter in display.fresh:
            head = self.scope.head(letter)
            meaning = self.meanings.get(head.name) if head else None
            if head and meaning and meaning.entry.display is not display:
                self.forget(head.name)

    def misread_constant(self, entry: Entry, fact: Fact) -> str:
        """The π or e in a row, if the document has introduced that letter as a variable or set it to a value."""
        parts = set(t.subterms(*fact[1:]))
        is_taken = self.scope.is_declared("e") or self.scope.is_defined("e")
        if "e" in self._variables and not is_taken and _LONE_E.search(entry.link.text):
            return "e"
        if entry.link.relation == "=" and fact.left is t.PI and t.PI not in t.subterms(fact.right):
            self._variables.add(r"\pi")
            return ""
        return r"\pi" if r"\pi" in self._variables and t.PI in parts else ""

    def forget(self, name: str) -> None:
        self.scope.forget(name)
        self.meanings.pop(name, None)
        self.knowledge.retire(name)


def _factors(term: Term) -> list[Term]:
    """The factors of a product, with each denominator inverted."""
    if term.op == "div":
        return [*_factors(term.args[0]), *map(t.inv, _factors(term.args[1]))]
    is_product = term.op == "mul" and all(arg.shape == t.SCALAR for arg in term.args)
    return [factor for arg in term.args for factor in _factors(arg)] if is_product else [term]


def _plain(text: str) -> str:
    return re.sub(r"[{}\s]", "", text)
