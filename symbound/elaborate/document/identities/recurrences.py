"""A linear recurrence, applied at each time back to its start."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.elaborate.document.identities.chance import MEANS
from symbound.elaborate.document.identities.common import joined
from symbound.syntax.families import letters_of
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.indices import STARTS, Time, at_time, timed
from symbound.syntax.trees import Node, nodes_in, written

_SIGNS = ("=", r"\leq", r"\geq")


class Recurrence(NamedTuple):
    """U(t + 1) ≤ ρ U(t) + b(t), with =, ≤ or ≥."""

    formula: Formula
    letter: str
    value: Formula  # U(t), with no mean round it
    mean: str  # the sign of one, if there is one
    rate: str
    rest: str  # empty, or it starts with a sign
    shift: int  # of the time on the left side

    def at(self, time: Time) -> str:
        return _at(self.value, self.letter, time)


def _at(side: Formula, letter: str, time: Time) -> str:
    moved = at_time(related(side, side.lexemes[0].like("RELATION", "="), side), letter, time)
    return moved.sides[0].spelling if moved and moved.sides else ""


def _bare(factors: Sequence[Node]) -> tuple[str, str]:
    """The sign of a mean, if it starts with one, and what is left without that and its brackets."""
    is_a_mean = bool(factors[1:]) and factors[0].text in MEANS and not factors[0].script("SUP")
    mean, factors = (factors[0].text, factors[1:]) if is_a_mean else ("", factors)
    if len(factors) != 1 or not factors[0].is_group("(", "[") or factors[0].scripts:
        return mean, joined(factors)
    inside = factors[0].children[0]
    inner, text = _bare(inside.members[0].factors if mean else inside.factors)
    return mean or inner, text


def recurrence(formula: Formula) -> Recurrence | None:
    if formula.fault or not formula.sides or formula.sides[1].text not in _SIGNS:
        return None
    left, _, right = formula.sides
    mean, text = _bare(left.tree.factors)
    times = _times(parse(text))
    if len(times) != 1 or left.usage.indices or any(one.kind == "ARRAY" for one in formula.lexemes):
        return None
    letter, shift = times.pop()
    if (value := parse(text)).fault or (value := parse(_at(value, letter, Time(letter, -shift)))).fault:
        return None
    earlier, tree = _at(value, letter, Time(letter, shift - 1)), right.tree
    terms = (
        list(zip(("+", *(x.text for x in tree.marks)), tree.children, strict=True))
        if tree.kind == "sum"
        else [("+", tree)]
    )
    for place, (sign, term) in enumerate(terms):
        for k in range(len(term.factors)) if sign == "+" else ():
            rate = joined(term.factors[:k]).removesuffix(r"\cdot")
            if (
                _bare(term.factors[k:])[1] == earlier
                and rate
                and letter not in letters_of(rate)
                and not parse(rate).fault
            ):
                rest = " ".join(f"{sign} {written(other)}" for n, (sign, other) in enumerate(terms) if n != place)
                return Recurrence(formula, letter, value, mean, rate, rest, shift)
    return None


def unrolled(known: Recurrence, step: Formula) -> Iterator[Formula]:
    """Between the times at which the step has it. For an inequality the rate must not be negative."""
    assert known.formula.sides and step.sides
    family = {time[0] for name in known.value.mentions if (time := timed(name))}
    times = dict.fromkeys(time[1] for name in step.mentions if (time := timed(name)) and time[0] in family)
    starts, ends = [time for time in times if time in STARTS], [time for time in times if time.letter]
    mean = next((written(node) for node in nodes_in(step.tree) if node.text in MEANS and node.kind == "NAME"), "")
    mean, goes_on = mean * bool(known.mean), step.sides[0].spelling == known.formula.sides[2].spelling
    if len(starts) != 1 or not (ends or goes_on) or (known.mean and not mean):
        return
    end = Time(known.letter, known.shift) if goes_on else ends[0]
    first = known.at(starts[0])
    is_averaged = mean and any(
        _bare(run[k:]) == (known.mean, first) for run in _runs(step.sides[2]) for k in range(len(run))
    )
    left = step.sides[0].spelling if goes_on else f"{mean}[{known.at(end)}]" if mean else known.at(end)
    count = str(Time(end.letter, end.shift - starts[0].shift))
    start = rf"({known.rate})^{{{count}}} \cdot {mean * bool(is_averaged)}[{first}]"
    for rest in _accumulated(known, step, end, starts[0].shift, count):
        yield with_sides(parse(f"{left} {known.formula.sides[1].text} {start} {rest}"))


def once_more(formula: Formula, step: Formula) -> Formula | None:
    """A step that goes on from the right side of a recurrence may apply it again, if it reaches one time further."""
    assert formula.sides and step.sides
    left, before, after = (_times(side) for side in (formula.sides[0], *step.sides[::2]))
    if len(left) != 1 or not before or not after or {time.letter for time in before | after} != {min(left).letter}:
        return None
    moves = {end(after).shift - end(before).shift for end in (min, max)}
    way = 1 if min(left) < max(before) else -1  # a return looks ahead, and an iterate back
    return at_time(formula, min(left).letter, Time(min(left).letter, way)) if way in moves else None


def _times(side: Formula) -> set[Time]:
    return {time[1] for name in side.mentions if (time := timed(name)) and time[1].letter}


def _runs(side: Formula) -> Iterator[Sequence[Node]]:
    return (node.children for node in nodes_in(side.tree) if node.kind == "run")


def _accumulated(known: Recurrence, step: Formula, end: Time, start: int, count: str) -> Iterator[str]:
    """What the further terms add up to: as a sum if the step has one, and else in closed form or at its limit."""
    index = next((name for name in sorted(step.usage.indices) if name != known.letter and name != end.letter), "")
    rest, rate = parse(f"0 {known.rest}"), f"({known.rate})"
    if not known.rest:
        yield ""
    elif known.letter in letters_of(known.rest):
        last = Time(end.letter, end.shift - 1)
        term = _at(rest, known.letter, Time(index, 1 - known.shift)) if index and not rest.fault else ""
        total = rf"\sum_{{{index}={start}}}^{{{last}}} {rate}^{{{last} - {index}}} \cdot ({term})"
        yield from [f"+ {total}"] * bool(term and not known.mean)
    elif index:
        last = Time(end.letter, end.shift - start - 1)
        yield rf"+ ({rest}) \cdot \sum_{{{index}=0}}^{{{last}}} {rate}^{{{index}}}"
    else:
        yield rf"+ ({rest}) \cdot \frac{{1 - {rate}^{{{count}}}}}{{1 - {rate}}}"
        is_a_bound = known.formula.sides and known.formula.sides[1].text == r"\leq" and "-" not in known.rest
        yield from [rf"+ \frac{{{rest}}}{{1 - {rate}}}"] * bool(is_a_bound and "1-" in known.rate)
