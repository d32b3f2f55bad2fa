"""A step follows if the kernel proves the relation between each part that it replaces and what takes its place.

The parts are found by the form of its sides and of the stated relations. So the rest of it need not even be read.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, starmap, takewhile
from typing import NamedTuple

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.implied import may_order_matrices
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.templates import template
from symbound.kernel.terms import subterms
from symbound.outline.statements import Statement
from symbound.review.document.case import Background
from symbound.review.document.following import as_following
from symbound.review.document.history import History
from symbound.review.document.instances import Instances
from symbound.review.document.parts import Parts, Shown
from symbound.review.verdicts import warn
from symbound.syntax.binding import bound_in, names_in
from symbound.syntax.lexemes import Lexeme, descendants, letters_in, spell
from symbound.syntax.matching import Matcher, Sum, Summand
from symbound.syntax.replacements import Factors, Replacements, Site
from symbound.syntax.trees import Node, lexemes_of
from symbound.verdict import Status, Verdict

Claim = tuple[str, str, str]  # its left side, its relation and its right side

_BY_PARTS = "only the parts that change were read"
_GROWTH = {"=": 0, r"\leq": 1, "<": 1, r"\geq": -1, ">": -1}  # from the left side to the right
_RELATIONS = {0: "=", 1: r"\leq", -1: r"\geq"}
_AN_ORDER = re.compile(r"(?<![A-Za-z])([Oo]|\\Omega|\\Theta)\}*\(")
_LARGEST_SHARE = 0.85  # of a step, for a part that is judged by itself
_MAX_PARTS, _MAX_TRIES, _MAX_CLAIMS = 8, 2, 4


class _Change(NamedTuple):
    """A part of the left side and what takes its place, with the relation that says so, if one does."""

    old: Sum
    new: Sum
    site: Site
    source: Source | None = None

    @property
    def size(self) -> int:
        return sum(len(list(descendants(_lexemes(part)))) for part in (self.old, self.new))


def by_replaced_parts(
    statement: Statement, parts: Parts, background: Background, env: Environment, history: History
) -> Verdict | None:
    link = statement.link
    is_unfit = link.ambiguity or statement.is_supposed or statement.within or statement.formula.fault
    has_an_array = any(one.kind == "ARRAY" for one in statement.formula.lexemes)
    if is_unfit or has_an_array or statement.is_premise or link.relation not in _RELATIONS.values():
        return None
    sources = background.context.with_the_same_marks(statement, env)
    step = _Step(statement, [one for one in sources if not history.rests_on(one.place, statement)], background)
    for changes in islice(step.accounts(), _MAX_TRIES):
        if not all(one.source or _may_stand_alone(one, statement, env) for one in changes):
            continue
        weights = [weight for one in changes for weight in one.site.weights if one.site.trend]
        claims = [*_signs(weights), *dict.fromkeys(map(_as_a_claim, changes))]  # the signs are soon decided
        if len(claims) > _MAX_CLAIMS:
            continue
        shown = [one for one in takewhile(bool, starmap(parts.shown, claims)) if one]
        if len(shown) == len(claims) and not any(_has_a_function_for_a_factor(one, statement) for one in shown):
            return _following(changes, shown, statement)
    return None


class _Step:
    def __init__(self, at: Statement, sources: Sequence[Source], background: Background) -> None:
        self._at, self._sources, self._instances = at, sources, Instances(at, background)
        self._unstated: list[_Change] = []

    def accounts(self) -> Iterator[list[_Change]]:
        """The changes between its sides. Stated relations give all of them, or else all but one, the smallest first."""
        if changes := self._changes():
            yield changes
            return
        whole = len(list(descendants(self._at.formula.lexemes)))
        small = (one for one in dict.fromkeys(self._unstated) if one.size <= _LARGEST_SHARE * whole)
        yield from filter(None, map(self._changes, sorted(small, key=lambda one: one.size)[:_MAX_PARTS]))

    def _changes(self, granted: _Change | None = None) -> list[_Change] | None:
        def justify(old: Sum, new: Sum, site: Site) -> _Change | None:
            change = _Change(old, new, site)
            if _AN_ORDER.search(spell(_lexemes((*old, *new)))):  # a = O(n) is no equation
                return None
            if (found := change if change == granted else self._stated(old, new, site)) is None:
                self._unstated += [change] * (granted is None)
            return found

        link = self._at.link
        return Replacements(justify).between(link.left.tree, link.right.tree, Site(_GROWTH[link.relation]))

    def _stated(self, old: Sum, new: Sum, site: Site) -> _Change | None:
        for source in self._sources:
            assert source.formula.sides and isinstance(source.place, Statement)
            growth, pattern = _GROWTH.get(source.formula.sides[1].text), template(source.formula)
            if pattern is None or growth is None or (growth and (not site.trend or may_order_matrices(source.place))):
                continue
            for way, (left, right) in ((1, (old, new)), (-1, (new, old))):
                matcher = Matcher(pattern.variables)
                fits = growth in (0, way * site.trend) and matcher.sums(pattern.left, left)
                fits = fits and matcher.sums(pattern.right, right)
                if fits and self._instances.holds_at(source, pattern, matcher.values):
                    return _Change(old, new, site if growth else Site(0), source)
        return None


def _lexemes(value: Sum) -> Iterator[Lexeme]:
    for k, (is_taken_away, factors) in enumerate(value):
        yield from [factors[0].lexeme.like("SIGN", "-" if is_taken_away else "+")] * bool(k or is_taken_away)
        for factor in factors:
            yield from lexemes_of(factor)


def _as_a_claim(change: _Change) -> Claim:
    return spell(_lexemes(change.old)), _RELATIONS[change.site.trend], spell(_lexemes(change.new))


def _may_stand_alone(change: _Change, at: Statement, env: Environment) -> bool:
    """What is given of a letter is not given of the variable that a sum or a supremum round the part names so."""
    letters = set(letters_in([*_lexemes(change.old), *_lexemes(change.new)]))
    if any(name in env.meanings or env.knowledge.about(name) for name in bound_in(at.formula) & letters):
        return False
    formulas = (meaning.statement.link.right for name in letters if (meaning := env.meanings.get(name)))
    hidden = (names_in(one).free for one in formulas)  # as the i of c = aᵢ is
    is_of_sets = all(name.startswith(r"\mathcal") for name in letters) and bool(letters)
    return not (change.site.is_opaque or is_of_sets) and all(map(at.formula.usage.indices.isdisjoint, hidden))


def _has_a_function_for_a_factor(part: Shown, at: Statement) -> bool:
    """Only the rest of the step may show that a letter is called."""
    products = (term for term in subterms(*part.claim[1:]) if term.op == "mul") if part.claim else ()
    return any(one.op == "symbol" and one.data in at.formula.usage.called for term in products for one in term.args)


def _is_never_negative(node: Node) -> bool:
    if node.kind in ("fraction", "run") or (node.is_group("{", "(") and not node.scripts):
        return all(map(_is_never_negative, node.children))
    return node.kind == "NUMBER" or (node.kind == "root" and not node.lexeme.inner) or node.is_group(r"\|")


def _signs(weights: Sequence[Factors]) -> list[Claim]:
    """That each factor beside a bounded part is not negative."""
    unsure = (weight for weight in weights if not all(map(_is_never_negative, weight)))
    return list(dict.fromkeys((spell(_lexemes((Summand(False, weight),))), r"\geq", "0") for weight in unsure))


def _following(changes: Sequence[_Change], shown: Sequence[Shown], at: Statement) -> Verdict:
    reasons = [one.source.place.name for one in changes if one.source]
    reasons += [name for one in shown for name in one.follows_from]
    verdict = Verdict(
        Status.OPEN,
        needs=tuple(dict.fromkeys(need for one in shown for need in one.needs)),
        warnings=tuple(dict.fromkeys(words for one in shown for words in one.warnings)),
        follows_from=tuple(dict.fromkeys(reasons or [f"the one part that changes in {at.name}"])),
    )
    return as_following(warn(verdict, _BY_PARTS), shown[-1].claim)
