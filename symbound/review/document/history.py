"""The verdicts so far, as later steps need them. Rules read it, and only `record` adds to it."""

from bisect import bisect, insort
from collections import deque
from collections.abc import Sequence

from symbound.elaborate.document.environment import Environment
from symbound.kernel.terms import SCALAR, TWO, Fact, Term, subterms
from symbound.outline.statements import Placed, Statement
from symbound.prose.cues import Cue
from symbound.syntax.sentences import Display
from symbound.verdict import Premise, Status, Verdict

MAX_LEMMAS = 4


class History:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.chain: list[tuple[Statement, Verdict]] = []  # the links of the latest chain
        self.unproved: tuple[Statement, Fact] | None = None  # the last whole equation that was not proved
        self.last_displayed: Statement | None = None
        self.settled: set[Statement] = set()  # proved, or made a definition
        self.conditions = list(filter(_may_be_a_condition, statements))  # in reading order
        self.settings: set[Statement] = set()  # those that turned out to be one, as η = 0.1 does
        self._solving: Display | None = None  # the last one with an equation that a row such as x = .. may solve
        self._by_side: dict[Term, Premise] = {}
        self._recent: deque[Premise] = deque(maxlen=MAX_LEMMAS)
        self._retirements = 0
        self._beneath: dict[str, tuple[str, ...]] = {}  # what each step follows from, by name

    def record(self, statement: Statement, verdict: Verdict, env: Environment) -> None:
        is_definition = (
            verdict.status is Status.ASSUMED and any(one.statement is statement for one in env.behind(verdict.claim))
            if verdict.claim
            else False
        )
        if self.chain and self.chain[0][0].chain is not statement.chain:
            self.chain = []
        self.chain.append((statement, verdict))
        self.last_displayed = self.last_displayed if statement.is_inline else statement
        if (
            verdict.status is Status.PROVED
            or is_definition
            or (statement.is_supposed and verdict.status is Status.ASSUMED)
        ):
            self.settled.add(statement)
        self._beneath[statement.name] = verdict.follows_from
        if (claim := verdict.claim) is None:
            return
        if verdict.status is Status.PROVED and not statement.suppositions and not verdict.warnings:
            self._learn(Premise(claim, statement.name, "step"), verdict.premises, env)
        if verdict.status in (Status.OPEN, Status.REFUTED) and not statement.link.continues:
            self.unproved = statement, claim
        if self.is_a_setting(statement, verdict, env):
            if not _may_be_a_condition(statement):
                self.settings.add(statement)
                insort(self.conditions, statement, key=lambda other: other.position)
        elif verdict.counterexample or verdict.suspicion or statement.is_supposed or statement.cue is Cue.SOLVE:
            self._solving = statement.display

    def _learn(self, lemma: Premise, premises: Sequence[Premise], env: Environment) -> None:
        """An identity is offered only where one of its sides recurs."""
        if self._retirements != env.knowledge.retirements:
            self._by_side, self._recent, self._retirements = {}, deque(maxlen=MAX_LEMMAS), env.knowledge.retirements
        is_identity = all(premise.fact.relation != "=" for premise in premises)
        self._by_side |= {side: lemma for side in lemma.fact[1:] if side.args or not is_identity}
        self._recent += [] if is_identity else [lemma]

    def lemmas(self, claim: Fact, env: Environment) -> tuple[Premise, ...]:
        if self._retirements != env.knowledge.retirements:
            return ()
        by_side = [self._by_side[part] for part in subterms(*claim[1:]) if part in self._by_side]
        recent = [lemma for lemma in reversed(self._recent) if not lemma.fact.free.isdisjoint(claim.free)]
        return tuple(dict.fromkeys(by_side[:MAX_LEMMAS] + recent))

    def rests_on(self, result: Placed, statement: Statement) -> bool:
        """Whether a result was found to follow from a statement, which must then not follow from it."""
        seen, waiting = {result.name}, [result.name]
        while waiting and statement.name not in seen:
            waiting += (new := set(self._beneath.get(waiting.pop(), ())) - seen)
            seen |= new
        return statement.name in seen and result.name in self._beneath

    def link_before(self, statement: Statement) -> tuple[Statement, Verdict] | None:
        return self.chain[-1] if self.chain and self.chain[-1][0].chain is statement.chain else None

    def place_among_conditions(self, statement: Statement) -> int:
        return bisect(self.conditions, statement.position, key=lambda other: other.position)

    def is_a_setting(self, statement: Statement, verdict: Verdict, env: Environment) -> bool:
        """Nothing could prove η = 0.1 or y = Xβ + ε of a symbol that no equation mentions, so neither is a claim."""
        has_witness = verdict.counterexample or verdict.suspicion
        if not has_witness or verdict.claim is None or statement.display is self._solving or statement.link.continues:
            return False
        relation, left, right = verdict.claim
        if left.op == "pow" and left.shape == SCALAR and left.args[1] is TWO:  # σ² is a name too
            left = left.args[0]
        is_name = left.op in ("symbol", "item") and right.op not in ("symbol", "item")
        return relation == "=" and is_name and left not in subterms(right) and env.knowledge.is_free(left.data)


def _may_be_a_condition(statement: Statement) -> bool:
    """A row that gives a name a formula counts too, where the name is declared and so cannot be defined."""
    link = statement.link
    is_idle = link.relation == r"\sim" or link.right.is_whole_space
    if statement.is_condition and not is_idle and not (statement.is_inline and statement.cue is Cue.NONE):
        return True
    introduces = statement.cue in (Cue.DEFINE, Cue.LET, Cue.WHERE, Cue.MODEL) and link.relation == "="
    return introduces and not statement.is_inline and link.left.head is not None
