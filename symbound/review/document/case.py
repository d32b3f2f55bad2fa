"""All that a rule may look at."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from symbound.elaborate.document.context import Context
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.glossary import Glossary
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.spaces import Spaces
from symbound.elaborate.document.suppositions import Supposed
from symbound.elaborate.document.survey import Survey
from symbound.elaborate.document.ties import StatedTies
from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Shape
from symbound.outline.statements import Statement
from symbound.prose.caveats import approximation, condition_in_words, qualifier
from symbound.prose.conventions import Signs
from symbound.review.document.history import History
from symbound.syntax.vocabulary import SCALAR_ORDERS
from symbound.verdict import Premise


class Background(NamedTuple):
    """What the document as a whole says, which is worked out once."""

    survey: Survey
    signs: Signs
    spaces: Spaces
    ties: StatedTies
    context: Context
    glossary: Glossary


class Case(NamedTuple):
    """One fact of one reading of a statement."""

    statement: Statement
    fact: Fact
    reading: Reading
    known: tuple[Premise, ...]  # the hypotheses that bear on it
    row: Supposed
    env: Environment
    history: History
    background: Background
    is_folded: bool = False  # the document's definitions are not written out in the fact, but for those in `used`
    used: tuple[Source, ...] = ()
    shapes: Mapping[str, Shape] = MappingProxyType({})  # of the undeclared letters, along its chain
    part: int = 0  # which of the reading's facts it is

    @property
    def is_doubted(self) -> bool:
        """Whether the row or the words round it leave it open that it claims what it was read to."""
        link, display = self.statement.link, self.statement.display
        is_alone = self.statement.chain is None or len(self.statement.chain.links) == 1  # and so no calculation
        lead, tail = display.lead, display.tail
        words = is_alone and (qualifier(lead, tail, 0) or condition_in_words(lead, tail, link.reason, 2))
        words = words or approximation(lead, tail)
        is_signed = any(part.op in ("abs", "sqrt", "norm", "operator") for part in t.subterms(*self.fact[1:]))
        are_bounds = all(one.link.relation in SCALAR_ORDERS for one in self.statement.suppositions)
        is_unconditional = are_bounds and self.fact.relation == "=" and not is_signed  # no bound mends an identity
        return bool(
            (self.row.doubt and not is_unconditional)
            or (link.doubt and not link.continues)
            or words
            or self.statement.is_assignment
        )

    @property
    def conclusion(self) -> Statement | None:
        """The equation of the theorem whose left side is that of the chain which this step ends."""
        chain, link = self.statement.chain, self.statement.link
        if not chain or chain.links[-1] is not link or any(other.relation != "=" for other in chain.links):
            return None
        goals = (goal for goal in self.background.context.conclusions(self.statement) if goal.link.relation == "=")
        found = [goal for goal in goals if goal.link.left.spelling == chain.links[0].left.spelling]
        return found[0] if len(found) == 1 else None

    @property
    def supposed(self) -> tuple[Premise, ...]:
        return self.row.usable(self.fact, self.known)

    @property
    def goal(self) -> Goal:
        return Goal(self.fact, self.known + self.supposed)
