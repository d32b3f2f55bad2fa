"""A running total as a recurrence, and a recurrence as a running total or product."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbound.elaborate.document.identities.common import joined, signed_terms
from symbound.syntax.alphabet import is_bold, is_capital
from symbound.syntax.families import Member, as_a_member, letters_of, with_indices
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.indices import STARTS, Time, time_in
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written

_REPEATED = "at each time"
_RATES = (r"\alpha", r"\beta", r"\gamma", r"\rho", r"\mu", r"\lambda")
_SIGNS = {1: "+", -1: "-"}


def _limits(sign: Node) -> tuple[str, str, str] | None:
    """Its index, and where that starts and ends."""
    below, above = sign.script("SUB"), sign.script("SUP")
    if sign.text not in (r"\sum", r"\prod") or not (below and above) or spell(below.inner[1:2]) != "=":
        return None
    if any(one.kind not in ("NAME", "NUMBER", "SIGN", "SUB") for one in below.inner[2:]):  # it has a condition
        return None
    low = below.inner[2:]
    is_plain = all(one.kind != "NAME" or before.kind == "SIGN" for before, one in pairwise(low))  # and no second line
    return (below.inner[0].text, spell(low), spell(above.inner)) if is_plain else None


def _commutes(factors: str) -> bool:
    return not any(is_capital(letter) or is_bold(letter) for letter in letters_of(factors))


def one_term_more(formula: Formula, head: Member) -> tuple[int, str, str] | None:
    """Sₜ = c + Σ_{s ≤ t} aₛ as the recurrence Sₜ = Sₜ₋₁ + aₜ, and likewise for an average and a product.

    It gives which of the head's indices is the time, the letter of that time, and the recurrence.
    """
    assert formula.sides
    left, terms = formula.sides[0].spelling, list(signed_terms(formula.sides[2].tree, 1))
    for sign, term in terms:
        cut = next((k for k, factor in enumerate(term.factors[:-1]) if _limits(factor)), None)
        if cut is None or not (limits := _limits(term.factors[cut])) or not (end := time_in(limits[2])):
            continue
        before, body = term.factors[:cut], joined(term.factors[cut + 1 :])
        places = [k for k, index in enumerate(head.indices) if end.letter in letters_of(index)]
        others = {letter for _, other in terms if other is not term for letter in letters_of(written(other))}
        if len(places) != 1 or end.letter in letters_of(f"{body} + {limits[1]}") or others & {end.letter, limits[0]}:
            continue
        if any(one.kind in ("OPERATOR", "JOIN") and one.text != r"\cdot" for one in before) or not _is_factor(before):
            continue
        back = {end.letter: str(Time(end.letter, -1))}
        earlier, last, weight = with_indices(left, back), with_indices(body, {limits[0]: limits[2]}), joined(before)
        is_alone, is_a_sum = len(terms) == 1, term.factors[cut].text == r"\sum"
        if end.letter in letters_of(weight):
            if is_a_sum and is_alone and sign > 0 and [one.kind for one in before] == ["fraction"]:
                total = rf"\frac{{{earlier}}}{{{with_indices(weight, back)}}}"
                return places[0], end.letter, rf"{left} = {weight} \cdot [{total} + {last}]"
        elif is_a_sum:
            return places[0], end.letter, f"{left} = {earlier} {_SIGNS[sign]} {weight} {last}"
        elif is_alone and _commutes(last):
            return places[0], end.letter, rf"{left} = {earlier} \cdot {last}"
    return None


def _is_factor(before: Sequence[Node]) -> bool:
    """What stands before a sum may also be a function of it, as a mean or a logarithm is."""
    return all(one.kind != "NAME" or not is_capital(one.text) for one in before)


def accumulated(formula: Formula, place: int, start: str, end: str, step: Formula) -> Iterator[tuple[str, str]]:
    """xₜ₊₁ = ρxₜ + bₜ and xₜ₊₁ = xₜ rₜ from one time to another, with words for that. For ρ = 1, also with ≤ and ≥."""
    head = as_a_member(formula.sides[0].lexemes) if formula.sides and not formula.fault else None
    time, last = head and time_in(head.indices[place]), time_in(end)
    ranges = list(filter(None, map(_limits, nodes_in(step.tree))))
    is_a_start = time_in(start) in STARTS or any(start == low for _, low, _ in ranges)
    is_a_start = is_a_start and not start.startswith(f"{end}+")
    if not (formula.sides and head and time and last and last.letter and is_a_start):
        return
    taken = letters_of(f"{formula.sides[2].spelling} + {start} + {end}") - {time.letter} | letters_of(f"{start}+{end}")
    if (index := next((index for index, *_ in ranges if index not in taken), None)) is None:
        return
    first, lag = time_in(start), 1 - time.shift
    low = str(Time(first.letter, first.shift + lag)) if first else start + f"{lag:+}" * bool(lag)
    high = Time(last.letter, last.shift - time.shift)
    limits, earlier = f"_{{{index}={low}}}^{{{high}}}", head.with_index(place, str(Time(time.letter, -lag)))
    relation, terms = formula.sides[1].text, list(signed_terms(formula.sides[2].tree, 1))
    goal, begin = f"{head.at(place, end)} {relation}", head.at(place, start)
    for sign, term in terms:
        rate = _without(earlier, term.factors) if sign > 0 else None
        rest = " ".join(f"{_SIGNS[own]} {written(other)}" for own, other in terms if other is not term)
        rest = rest and f"[{with_indices(rest, {time.letter: index})}]"
        if rate == "" and rest:
            yield _REPEATED, rf"{goal} {begin} + \sum{limits} {rest}"
        elif rate and not rest and time.letter in letters_of(rate):
            yield from _multiplied(f"{goal} {begin}", limits, with_indices(rate, {time.letter: index}), relation, step)
        elif rate and rest and relation == "=" and first and first in STARTS and time.letter not in letters_of(rate):
            decay = rf"({rate})^{{{Time(last.letter, last.shift - first.shift)}}} \cdot {begin}"
            text = rf"{goal} {decay} + \sum{limits} ({rate})^{{{high} - {index}}} \cdot {rest}"
            yield from [(_REPEATED, text)] * _commutes(rate)


def _without(member: Member, factors: Sequence[Node]) -> str | None:
    """The other factors, if it is the first or the last."""
    for count in (1, 2):
        for own, others in ((factors[:count], factors[count:]), (factors[-count:], factors[:-count])):
            found = as_a_member([lexeme for one in own for lexeme in lexemes_of(one)])
            is_plain = own[0] is factors[0] or all(
                one.kind in ("group", "fraction") or one.text in _RATES for one in others
            )
            if found and found[:2] == member[:2] and is_plain:
                return joined([one for one in others if one.text != r"\cdot"])
    return None


def _multiplied(begin: str, limits: str, rate: str, relation: str, step: Formula) -> Iterator[tuple[str, str]]:
    factors = () if parse(rate).fault else parse(rate).tree.factors
    raised = factors[0].script("SUP") if len(factors) == 1 and factors[0].text == "e" else None
    is_exp = len(factors) == 2 and written(factors[0]) == r"\exp" and not factors[1].scripts
    exponent = spell(raised.inner) if raised else written(factors[1]) if is_exp else ""
    if not _commutes(rate):
        return
    if exponent and r"\prod" not in step.spelling:
        yield _REPEATED, rf"{begin} \cdot \exp(\sum{limits} [{exponent}])"
    elif exponent or (factors and factors[0].kind == "group"):
        words = _REPEATED + " with a rate that is not negative" * (relation != "=" and not exponent)
        yield words, rf"{begin} \cdot \prod{limits} [{rate}]"
