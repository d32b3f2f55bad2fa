"""Small finite spaces on which to look for a witness to a claim about random terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import holds, is_conditioning, known
from symbound.operators.sets import set_of
from symbound.syntax.operators import FUNCTION, operator_named
from symbound.verdict import Counterexample

from .evaluator.distributions import without_laws
from .evaluator.joints import from_one_table, joint_total
from .evaluator.matrices import Unknown
from .evaluator.members import Members
from .evaluator.spaces import Space, Writer, is_about_chance, is_statement, side_name
from .evaluator.subscripts import without_variables
from .evaluator.tables import in_steps, tabulated
from .survey import connected, unique

_FAIR = (t.HALF, t.HALF)
_THREE = (t.number(Fraction(1, 3)),) * 3
MAX_PROBLEMS = 7
# Chance seldom gives many masses that add up to 1. In the last table the variables are independent.
_TABLES = ((1, 2, 3, 4, 4, 1, 2, 3), (6, 1, 1, 2, 1, 3, 5, 1), (1, 2, 3, 6, 4, 8, 12, 24))
Reach = dict[Term, tuple[int, ...]]


class Problem(NamedTuple):
    """A claim and hypotheses with nothing random in them."""

    claim: Fact
    hypotheses: list[Fact]
    space: Space
    numbers: dict[Term, Term]

    def shown(self, found: Counterexample) -> Counterexample:
        """With the sizes first, then the probabilities, and then each letter at all its outcomes."""
        values = {str(variable.data): str(value.data) for variable, value in self.numbers.items()}
        rest = {name: value for name, value in found.values.items() if name not in values}
        for coin, weights in enumerate(self.space.coins):
            names = [side_name(coin, side) for side in range(len(weights))]
            if any(names[0] in name or names[-1] in name for name in rest):
                odds = [Fraction(rest.pop(w.data, 0)) if w.op == "symbol" else t.literal(w) for w in weights]
                odds[-1] = 1 - sum(filter(None, odds[:-1]), Fraction())
                values |= {rf"\Pr({name})": str(odd) for name, odd in zip(names, odds, strict=True)}
        order = list(dict.fromkeys(name.partition(r"(\omega")[0] for name in rest))
        names = sorted(rest, key=lambda name: (order.index(name.partition(r"(\omega")[0]), name))
        return replace(found, values=values | {name: rest[name] for name in names})


def problems(claim: Fact, hypotheses: Sequence[Fact]) -> Iterator[Problem]:
    """A witness to any of them is one to the claim, if the hypotheses that share no letter with it can be met."""
    if is_statement(claim):
        return iter(())
    found = (
        problem for numbers in _numberings(claim, hypotheses) for problem in _on_spaces(claim, hypotheses, numbers)
    )
    return islice(found, MAX_PROBLEMS)


def _numberings(claim: Fact, hypotheses: Sequence[Fact]) -> Iterator[dict[Term, Term]]:
    parts = list(t.subterms(*(side for fact in (claim, *hypotheses) for side in fact[1:])))
    limits = {v for part in parts if t.counts(part) for limit in part.args[2:] for v in limit.free}
    below = {v for part in parts if part.op == "item" for v in part.free} - limits
    counts = [v for v in limits if v.op == "dimension"]
    places = sorted({v for v in below if v.op == "dimension"} | {v for v in claim.free if v.op == "index"}, key=repr)
    for count, apart in unique((n if counts else 0, a and len(places) > 1) for n in (2, 1, 3) for a in (True, False)):
        numbers = dict.fromkeys(sorted(counts, key=repr), t.number(count))
        yield numbers | {v: t.number(1 + k * apart) for k, v in enumerate(places)}


def _on_spaces(claim: Fact, hypotheses: Sequence[Fact], numbers: dict[Term, Term]) -> Iterator[Problem]:
    members = Members(numbers)
    try:
        claim, facts = without_variables(*without_laws(*members.written(claim, hypotheses)))
    except (Unknown, RecursionError):
        return
    if in_time := _in_time(claim, facts, members):
        yield from islice(_on_coins(claim, facts, numbers, *in_time), 1)
        return
    if fixed := _with_fixed_condition(claim, facts):
        yield from islice(_on_coins(claim, facts, numbers, *_arranged(claim, [*facts, *fixed], False)), 1)
    arrangements = [_arranged(claim, facts, conditions_apart) for conditions_apart in (True, False)]
    for arrangement in arrangements[: 1 + (arrangements[0] != arrangements[1])]:
        yield from _on_coins(claim, facts, numbers, *arrangement)


def _with_fixed_condition(claim: Fact, facts: list[Fact]) -> list[Fact]:
    """Where all the claim's means have one condition, a witness is shortest if that is constant."""
    conditions = {part.args[1:] for part in t.subterms(*claim[1:]) if t.kind(part) == "mean"}
    given = conditions.pop() if len(conditions) == 1 else ()
    told = [fact.left.args[0] for fact in facts if t.kind(fact.left) == "known" and fact.left.args[1:] == given]
    return [holds(known(one)) for one in (*given, *told)] if given and is_conditioning(given) else []


def _on_coins(
    claim: Fact, facts: list[Fact], numbers: dict[Term, Term], reach: Reach, copies: dict[Term, Term], count: int
) -> Iterator[Problem]:
    sources = {reach[letter][0]: reach[source][0] for letter, source in copies.items()}
    odds = [t.symbol(rf"\Pr({side_name(sources.get(k, k), 0)})") for k in range(count)]
    choices = [(_FAIR,) * count, tuple((p, t.sub(t.ONE, p)) for p in odds), *[(_THREE,)] * (count == 1)]
    for coins in choices if count else [()]:
        writer = Writer(Space(coins, reach, copies))
        with suppress(Unknown, RecursionError):
            first, *others = writer.everywhere(claim)
            defined = [Fact("=", side, side) for other in others for side in other[1:] if side.args]
            written = [case for fact in facts for case in writer.everywhere(fact)]
            stated = unique([*written, *defined, *writer.provisos, *_tie(first, *writer.provisos)])
            yield Problem(first, list(stated), writer.space, numbers)
            edges = [part.args[0] for part in t.subterms(*first[1:]) if t.kind(part) == "step"]
            if edges and coins is choices[0]:  # a bound on a tail is tightest where an event only just holds
                yield Problem(first, [*stated, t.sign("=", edges[0])], writer.space, numbers)


def _tie(claim: Fact, *provisos: Fact) -> list[Fact]:
    """A true fact that joins the conditions to the claim, so that a witness shows their values too."""
    letters = _symbols(*(side for fact in provisos if fact.relation == "!=" for side in fact[1:]))
    squares = [t.power(t.norm(letter), t.TWO) for letter in (*letters, *_symbols(*claim[1:])[:1])]
    return [t.sign(">=", t.add(*squares))] if letters else []


def _symbols(*terms: Term) -> tuple[Term, ...]:
    free = frozenset[Term]().union(*(term.free for term in terms))
    return tuple(part for part in t.subterms(*terms) if part.op == "symbol" and part in free)


def _arranged(claim: Fact, facts: list[Fact], conditions_apart: bool) -> tuple[Reach, dict[Term, Term], int]:
    """The coins of each letter: one for each independent variable and each condition, and all for any other."""
    stated = [fact.left for fact in facts if is_statement(fact)]
    fixed = (term for term in stated if term.data == "known" and all(t.kind(one) == "law" for one in term.args[1:]))
    constant = set(_symbols(*(term.args[0] for term in fixed)))
    sides = [side for fact in (claim, *facts) for side in fact[1:]]
    letters = [letter for letter in _symbols(*sides) if letter not in constant]
    groups = [group for term in stated if term.data in ("independent", "members_identical") for group in term.args]
    given = [one for part in t.subterms(*sides) if t.kind(part) in ("mean", "known") for one in part.args[1:]]
    given = [one for one in given if conditions_apart and t.kind(one) != "law"]
    marked = [(own, own) for group in (*groups, *given) if (own := tuple(x for x in _symbols(group) if x in letters))]
    coins = [unique(x for own in group for x in own) for group in connected(marked)]
    reach: Reach = {letter: (k,) for k, own in enumerate(coins) for letter in own}
    rest = [letter for letter in letters if letter not in reach]
    count = len(coins) + (bool(rest) and (bool(given) or not coins))
    reach |= dict.fromkeys(rest, tuple(range(count)))
    for term in [term for term in stated if term.data == "known" and term.args[1:]] * 2:
        for letter in (x for x in _symbols(term.args[0]) if x in reach):
            told = {k for x in _symbols(*term.args[1:]) for k in reach.get(x, ())}
            if letter in rest:
                reach[letter] = tuple(sorted(told.intersection(reach[letter])))
            else:
                reach |= {
                    x: tuple(sorted({*reach[x], *reach[letter]})) for x in _symbols(*term.args[1:2]) if x in reach
                }
    copies: dict[Term, Term] = {}
    for first, *others in (term.args for term in stated if term.data == "members_identical"):
        pairs = [pair for other in others for pair in zip(other.args, first.args, strict=True)]
        copies |= {a: b for a, b in pairs if len(reach.get(a, ())) == len(reach.get(b, ())) == 1}
    return reach, copies, count


def _in_time(claim: Fact, facts: list[Fact], members: Members) -> tuple[Reach, dict[Term, Term], int] | None:
    """For a sequence whose conditional means are given: a coin for each step, on which all that follows depends."""
    centred = [fact for fact in facts if fact.relation == "=" and t.kind(fact.left) == "mean" and fact.left.args[1:]]
    noises = {members.letters[x][0] for fact in centred if (x := fact.left.args[0]) in members.letters}
    plain = [fact for fact in facts if not is_about_chance(fact)]
    used = _symbols(*(side for fact in (claim, *plain) for side in fact[1:]))
    steps = sorted({place for x, (family, place) in members.letters.items() if family in noises and x in used})
    constant = {
        fact.left.args[0]
        for fact in facts
        if is_statement(fact) and fact.left.data == "known" and not fact.left.args[1:]
    }
    reach = {
        x: tuple(coin for coin, step in enumerate(steps) if step < place + (family in noises))
        for x, (family, place) in members.letters.items()
        if x not in constant
    }
    return (reach, {}, len(steps)) if steps else None


def without_statements(hypotheses: Sequence[Fact]) -> list[Fact]:
    """Each of these statements is true of constants, but for identical laws."""
    return [fact for fact in hypotheses if not is_statement(fact) or fact.left.data == "members_identical"]


def on_small_sets(claim: Fact, hypotheses: Sequence[Fact]) -> Iterator[Problem]:
    """For a claim on mass functions or densities, each of which a hypothesis says adds up to 1."""
    ones = [fact for fact in hypotheses if fact.relation == "=" and fact.right is t.ONE and fact.left.op in t.BINDERS]
    totals = [fact.left for fact in ones if set_of(fact.left) or t.kind(fact.left) == "set_integral"]
    masses = {total.args[0].data for total in totals if total.args[0].op == "apply"}
    calls = {part.data for part in t.subterms(*claim[1:]) if part.op == "apply" and part.args} if totals else set()
    if calls and any(map(joint_total, ones)):
        with suppress(Unknown, RecursionError):
            plain, facts, cells = from_one_table(claim, hypotheses)
            for counts in (own[: len(cells)] for own in _TABLES):
                values = [Fact("=", x, t.number(Fraction(n, sum(counts)))) for x, n in zip(cells, counts, strict=True)]
                yield Problem(plain, [*values, *facts], Space((), {}), {})
    if not calls & masses or any(operator_named(name) is not FUNCTION for name in calls - masses):
        return
    for numbers in _numberings(claim, hypotheses):
        with suppress(Unknown, RecursionError):
            yield Problem(*tabulated(*in_steps(*Members(numbers).written(claim, hypotheses))), Space((), {}), numbers)
