"""All that a rule may look at."""

from typing import NamedTuple

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.spaces import Spaces
from symbound.elaborate.document.suppositions import Supposed
from symbound.elaborate.document.survey import Survey
from symbound.elaborate.document.ties import StatedTies
from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel.terms import Fact
from symbound.outline.statements import Statement
from symbound.prose.conventions import Signs
from symbound.review.document.history import History
from symbound.verdict import Premise


class Background(NamedTuple):
    """What the document as a whole says, which is worked out once."""

    survey: Survey
    signs: Signs
    spaces: Spaces
    ties: StatedTies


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

    @property
    def supposed(self) -> tuple[Premise, ...]:
        return self.row.usable(self.fact, self.known)

    @property
    def goal(self) -> Goal:
        return Goal(self.fact, self.known + self.supposed)
