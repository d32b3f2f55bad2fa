"""What the checker is asked."""

from typing import NamedTuple

from symbound.kernel.terms import Fact
from symbound.verdict import Premise

SECOND_EFFORT = 0.25  # of the work budget, for each try after the first
GUESSING_EFFORT = 0.06  # where nothing shows that the claim is true


class Goal(NamedTuple):
    claim: Fact
    premises: tuple[Premise, ...] = ()
    effort: float = 1.0  # the share of the work budget
    reserve: tuple[Premise, ...] = ()  # also in force, and tried only if the premises do not suffice
    world: tuple[Fact, ...] | None = None  # what a witness must satisfy, if that is not just the premises
    wants_repair: bool = True

    @property
    def constraints(self) -> tuple[Fact, ...]:
        return tuple(premise.fact for premise in self.premises) if self.world is None else self.world
