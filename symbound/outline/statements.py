"""A link of a document, with the part that it seems to play."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbound.outline.chains import Chain, Link
from symbound.outline.passages import Passage, is_calculation, is_in_a_named_set
from symbound.prose.assumptions import Turns, is_asserted, is_in_a_case, lays_down
from symbound.prose.caveats import is_loose
from symbound.prose.cues import Cue, cue, inline_cue, is_turned, loosens_equality
from symbound.prose.letters import Annotation, Said
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme
from symbound.syntax.ranges import Range
from symbound.syntax.sentences import Display
from symbound.syntax.usage import Head, plain_name
from symbound.syntax.vocabulary import ASSIGNS, DEFINED_BY, DEFINES, DEMANDS

EQUALS = ("=", r"\equiv")
_LAYING_DOWN = (Cue.DEFINE, Cue.LET, Cue.WHERE, Cue.MODEL, Cue.ASSUME)
_REFERENCE = re.compile(r"ref ?\{([^{}]*)\}|(?:overset|stackrel) ?\{[^{}(]*\{?\((\d[\d.]*)\)")
_NUMBER = re.compile(r"(?<![\w$])\((\d[\d.]*[a-z]?)\)")
_EXPONENTIAL = re.compile(r"\\exp|(?<![A-Za-z])[e2]\}?\^")
_ZEROS = ("0", r"\mathbf{0}", r"\vec{0}")


@dataclass(eq=False)
class Placed:
    """What has a place in the reading order of a document."""

    display: Display
    name: str = field(default="", kw_only=True)
    position: int = field(default=0, kw_only=True)  # among the statements
    display_number: int = field(default=0, kw_only=True)  # of the latest display that is not in a sentence
    part: int = field(default=0, kw_only=True)  # counts the headings so far, but for those of proofs
    turns: Turns = field(default=Turns(), kw_only=True)
    is_on_a_domain: bool = field(default=False, kw_only=True)  # it is for the points of a set of which little is known
    is_partial: bool = field(default=False, kw_only=True)  # a hypothesis of only one part of a theorem
    ranges: tuple[Range, ...] = field(default=(), kw_only=True)  # each `i = 1, ..., n` of its sentence
    spoken_of: frozenset[str] = field(default=frozenset(), kw_only=True)  # the letters that stand alone in its sentence


@dataclass(eq=False)
class Note(Placed):
    annotation: Annotation

    @property
    def introduces(self) -> bool:
        """As "let $u$ denote the velocity" does."""
        return self.annotation.said is Said.EXPLAINED and inline_cue(self.display) is Cue.LET


@dataclass(eq=False)
class Statement(Placed):
    link: Link  # its relation is `=` also where `:=` was written
    written: str
    cue: Cue = Cue.NONE  # of the first link of a chain
    chain: Chain | None = None
    suppositions: list[Statement] = field(default_factory=list)  # what its own row supposes
    is_supposed: bool = False
    is_condition: bool = False
    is_one_case: bool = False  # its sentence states it under a condition
    is_one_value: bool = False  # that condition is on its argument
    names_a_constant: bool = False  # its sentence says "for some" of a constant of its bound
    is_assumed: bool = False  # it stands among the hypotheses of a theorem
    within: Formula | None = None  # the step that it is a part of, or a condition in
    is_conclusion: bool = False  # it is what a proof is to show, and so no premise of that proof

    @property
    def formula(self) -> Formula:
        return self.link.formula

    @property
    def is_inline(self) -> bool:
        return self.display.is_inline

    @property
    def is_passing(self) -> bool:
        """Whether it stands in a sentence that does not introduce it."""
        return self.is_inline and self.cue in (Cue.ASSUME, Cue.CASE, Cue.NONE)

    @property
    def introduces(self) -> bool:
        """Whether the words before it say that it gives a name its meaning."""
        return self.cue in (Cue.DEFINE, Cue.LET, Cue.WHERE)

    @cached_property
    def is_premise(self) -> bool:
        """Whether the document plainly lays it down: as an assumption, a model, a constraint or a definition."""
        link, display = self.link, self.display
        is_worked_out = link.continues and link.relation in EQUALS
        is_listed = (
            self.is_inline and self.cue is Cue.CASE and lays_down(display.lead) and not is_in_a_case(display.lead)
        )
        is_bound = (
            link.continues
            and self.is_condition
            and not (self.is_inline or self.chain is None or is_calculation(self.chain))
            and link.row is self.chain.links[0].row
        )
        is_laid_down = (cue(display) if is_bound else self.cue) in _LAYING_DOWN or self.is_assumed or is_listed
        is_unsure = (
            link.doubt or link.ambiguity or link.is_piece or self.suppositions or self.is_conclusion or is_worked_out
        )
        return is_laid_down and not (is_unsure or self.is_assignment) and self.is_asserted

    @property
    def is_asserted(self) -> bool:
        lead, tail = self.display.lead, self.display.tail
        if self.names_a_constant:
            lead, tail = (words.replace("for some", "with") for words in (lead, tail))
        return is_asserted(lead, tail)

    @cached_property
    def references(self) -> tuple[str, ...]:
        """The labels and numbers that its row cites, or else the words before its display."""
        row = self.link.row
        own = [label.strip() for found in _REFERENCE.findall(row.source) for label in "".join(found).split(",")]
        return (*own, *self.display.references, *_NUMBER.findall(self.display.lead))

    @property
    def next_link(self) -> Link | None:
        """The equation after it in its chain."""
        links = self.chain.links if self.chain else []
        following = links[links.index(self.link) + 1 :][:1] if self.link in links else []
        return next((link for link in following if link.relation == "=" and link.right), None)

    @property
    def earlier_links(self) -> list[Link]:
        """Those before it in its chain."""
        links = self.chain.links if self.chain else []
        return links[: links.index(self.link)] if self.link in links else []

    @property
    def is_assignment(self) -> bool:
        """As `w ← v`, `w := 2w` and `w = w − ηg` are."""
        link, head = self.link, self.link.left.head
        if head is None or link.continues or link.relation not in (ASSIGNS, "="):
            return False
        may_be_unprinted = bool(getattr(self.display.math, "doubt", ""))  # so the name has one of two meanings
        is_anew = self.cue in (Cue.DEFINE, Cue.LET) and (head.name in link.right.mentions or may_be_unprinted)
        if link.relation == ASSIGNS or is_anew:
            return True
        is_sum = bool(link.right.mentions) and link.right.tree.kind == "sum"
        return is_sum and plain_name(link.right.tree.children[0]) == head.name

    @property
    def updated(self) -> Head | None:
        """The w of `w −= ηg`."""
        left = self.link.left
        is_compound = self.link.relation == "=" and left.lexemes[1:] and left.lexemes[-1].kind in ("SIGN", "JOIN")
        return left.part(left.lexemes[:-1]).head if is_compound else None

    @property
    def defined(self) -> Head | None:
        """What would get a meaning from it beyond its own row, if that were new."""
        link = self.link
        is_local = self.suppositions or self.is_supposed or (self.chain and self.chain.is_titled)
        is_first = not link.continues or self.cue is Cue.DEFINE
        is_barred = is_local or self.is_passing or link.fault or link.doubt or link.ambiguity or link.is_piece
        is_barred = is_barred or self.is_conclusion
        return link.left.head if link.relation in EQUALS and is_first and not is_barred else None


def statements_of(display: Display, passages: list[Passage]) -> list[Statement]:
    return _in_a_sentence(display, passages) if display.is_inline else _displayed(display, passages)


def equated(link: Link, left: Formula, right: Formula) -> Link:
    """The link as an equation between other sides."""
    assert link.sign
    return replace(link, left=left, sign=Lexeme("RELATION", "=", link.sign.span._replace(end=0)), right=right)


def _statement(link: Link, display: Display, hint: Cue) -> Statement:
    statement = Statement(display, link, link.formula.written, Cue.NONE if link.continues else hint)
    if link.relation == DEFINED_BY or (link.relation == DEFINES and _names_on_the_right(link)):
        statement.link, statement.cue = equated(link, link.right, link.left), Cue.DEFINE
    elif link.relation == DEFINES or _defines_by_a_dot(link, display):
        statement.link, statement.cue = equated(link, link.left, link.right), Cue.DEFINE
    elif link.relation == DEMANDS:
        statement.link, statement.cue, statement.is_condition = equated(link, link.left, link.right), Cue.SOLVE, True
    elif link.relation == r"\neq" and is_loose(f"{display.lead} {link.reason}"):
        link.doubt = "the text says only that the two sides can differ"
    return statement


def _defines_by_a_dot(link: Link, display: Display) -> bool:
    """Before a number ≐ rounds, and before a power it compares the exponents."""
    is_a_name = link.relation == r"\doteq" and link.left.head is not None and not link.continues
    if not (is_a_name and display.has_defining_dots) or loosens_equality(display.lead, display.tail):
        return False
    return bool(link.right.mentions) and not _EXPONENTIAL.search(link.right.spelling)


def _names_on_the_right(link: Link) -> bool:
    """As I + AAᵀ ≜ B does. A⁰ := I gives a value to its left side."""
    name = link.right.head
    is_new = name is not None and not name.is_call and core(name.name) not in ("I", "e", r"\pi", "0", "1")
    return is_new and link.left.head is None and not link.continues


def _displayed(display: Display, passages: list[Passage]) -> list[Statement]:
    hint, found = cue(display), []
    for passage in passages:
        supposed = [_statement(link, display, Cue.NONE) for link in passage.suppositions]
        for statement in supposed:
            statement.is_supposed = True
        found += supposed
        for chain in passage.chains:
            calculates = is_calculation(chain)
            for link in chain.links:
                statement = _statement(link, display, Cue.WHERE if chain.explains else hint)
                statement.chain, statement.suppositions = chain, supposed
                sets = [is_in_a_named_set(one.formula.lexemes) for one in supposed]
                statement.is_on_a_domain = bool(sets) and all(sets)
                is_worked_out = calculates and link.relation == "="
                statement.is_condition |= link.is_condition or (hint is Cue.ASSUME and not is_worked_out)
                statement.is_condition |= chain.is_condition and not (link.continues and is_worked_out)
                found.append(statement)
            last = found[-1]
            if len(chain.links) > 1 and _is_derivative(chain.links[0].left) and _is_zero(last.link.right):
                last.is_condition |= last.link.relation == "="
                last.cue = Cue.SOLVE if last.link.relation == "=" else last.cue
            hint = hint if hint in (Cue.ASSUME, Cue.SOLVE) else Cue.NONE
    if hint is Cue.SOLVE and found:
        condition = next((one for one in found if _is_zero(one.link.left) or _is_zero(one.link.right)), found[0])
        condition.is_condition, condition.cue = True, Cue.SOLVE
    return found


def _is_zero(side: Formula) -> bool:
    return (
        bool(side) and side.lexemes[0].text in _ZEROS and all(part.kind in ("SUB", "SUP") for part in side.lexemes[1:])
    )


def _is_derivative(side: Formula) -> bool:
    start = [lexeme.text for lexeme in side.lexemes[:3]]
    return start[:1] == [r"\nabla"] or (start[:1] == [r"\frac"] and start[-1] in ("d", UPRIGHT_D, r"\partial"))


def _in_a_sentence(display: Display, passages: list[Passage]) -> list[Statement]:
    """Such a formula is no step: it defines, or bears on the displays beside it."""
    chains = [chain for passage in passages if not passage.suppositions for chain in passage.chains]
    links = [link for chain in chains for link in chain.links if link.left]
    hint = inline_cue(display) if links else Cue.NONE
    found = [_statement(link, display, hint) for link in links if not link.continues or link.relation != "="]
    for statement in found:
        statement.is_condition = True
        if statement.link.continues and hint is not Cue.NONE:  # the second half of 0 < η < 1
            statement.cue = Cue.CASE
        if statement.cue is Cue.CASE and is_turned(display.lead):
            statement.link.doubt = "the words before it may turn it round"
    return found
