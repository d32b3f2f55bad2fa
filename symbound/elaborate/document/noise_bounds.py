"""A bound on the mean over one draw, as 𝔼_ξ‖∇f(x; ξ) − ∇F(x)‖² ≤ σ² is, at the iterates and means of a step."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set

from symbound.elaborate.document.generality import is_for_all_points
from symbound.elaborate.document.identities import draws
from symbound.elaborate.document.identities.draws import Draw, Mean
from symbound.elaborate.document.record import Source, custom
from symbound.outline.statements import Statement
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import SCRIPTS, Lexeme, spell, split
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written

_VALUE = r"(?:[^(),;]|(?<=\{)\([^()]*\)|,(?=[^{}]*\}))+?"  # one argument, whose scripts may hold more
_PAST = re.compile(r"\\mathcal\{[FH]\}_\{[tk](-1)?\}")
_INDICES = ("i", "j", "m")


def at_the_iterates(at: Statement, stated: Sequence[Source]) -> Iterator[Source]:
    step = at.formula
    for source in stated:
        formula = with_sides(source.formula)
        if not formula.sides or formula.fault or formula.sides[1].text not in (r"\leq", "<"):
            continue
        left, _, bound = formula.sides
        own = next(draws.means_in(left), None)
        norm = own.operand.factors[0] if own and len(own.operand.factors) == 1 else None
        if not (own and norm and norm.is_group(r"\|") and left.tree.factors[0] is own.sign and _is_all(left)):
            continue
        if is_for_all_points(source.place) and not own.given:
            found = _instances(own, norm, bound, step)
        else:
            found = _in_total(own, norm, bound, step)
        place = custom(at, f"{source.place.name} at an iterate")
        yield from (Source(place, with_sides(parse(text))) for text in dict.fromkeys(found))


def _is_all(side: Formula) -> bool:
    return side.tree.kind == "run" and len(side.tree.factors) == 2


def _in_total(own: Mean, norm: Node, bound: Formula, step: Formula) -> Iterator[str]:
    """A constant that bounds a conditional mean bounds the total one."""
    is_of_the_past = all(one.kind == "NAME" for one in own.given) and not own.sign.scripts
    if own.given and is_of_the_past and not any(map(draws.times_of, bound.mentions)):
        totals = (one for one in draws.means_in(step) if one.is_total and written(norm) in written(one.operand))
        yield from (rf"{one.of(written(norm))} \leq {bound.spelling}" for one in totals)


def _instances(own: Mean, norm: Node, bound: Formula, step: Formula) -> Iterator[str]:
    variables, below = _variables(norm), own.sign.script("SUB")
    drawn = spell(split(below.inner, "RELATION")[0]) if below else ""
    if not variables or (below and drawn not in variables):
        return
    pattern = re.compile(_pattern(list(lexemes_of(norm)), variables, []))
    for mean in (mean for mean in draws.means_in(step) if _law(mean) in ("", _law(own) or _law(mean))):
        for node in (node for node in nodes_in(mean.operand) if node.is_group(r"\|")):
            if not (match := pattern.fullmatch(written(node))):
                continue
            values = {one: match[f"v{k}"] for k, one in enumerate(variables)}
            taken, limit = _draws_in(node, step, values, drawn), _put_in(bound.lexemes, values)
            if not all(draws.is_settled(one.point, taken) for one in taken):
                continue
            if all(draws.is_over_the_draw_alone(mean, one) for one in taken):
                yield rf"{mean.of(written(node))} \leq {limit}"
            elif _is_given_the_past_at_most(mean) and all(map(draws.is_fresh, taken)):
                is_random = any(draws.times_of(value) and value in limit for value in values.values())
                yield rf"{mean.of(written(node))} \leq {mean.of(limit) if is_random else limit}"


def _law(mean: Mean) -> str:
    return spell(mean.sign.scripts).partition(r"\sim")[2]


def _draws_in(node: Node, step: Formula, values: Mapping[str, str], drawn: str) -> list[Draw]:
    """Where no call shows one, as in g(xₜ), it is some noise."""
    own = [one for one in draws.at_samples(node, step, set()) if one.drawn == values.get(drawn, one.drawn)]
    own = [one for one in own if drawn or one.drawn not in _INDICES]
    points = [value for letter, value in values.items() if letter not in (drawn, *_INDICES)]
    return own or [Draw("", "", point, values.get(drawn, r"\xi"), "") for point in points or ["0"]]


def _is_given_the_past_at_most(mean: Mean) -> bool:
    return not mean.sign.scripts and all(_PAST.fullmatch(written(one)) for one in mean.given)


def _variables(norm: Node) -> list[str]:
    """The plain letters that are arguments or indices of functions, in the order of their first use."""
    lexemes, found = list(lexemes_of(norm)), dict[str, None]()
    for before, one, after in zip(lexemes, lexemes[1:], lexemes[2:], strict=False):
        if one.kind == "SUB" and after.text == "(":
            found |= dict.fromkeys(x.text for x in one.inner if x.text in _INDICES)
        elif one.kind == "NAME" and before.text in ("(", ",", ";") and after.text in (")", ",", ";"):
            found |= {one.text: None} if one.text.removeprefix(r"\mathbf").strip("{}") == core(one.text) else {}
    return list(found)


def _is_a_variable(lexemes: Sequence[Lexeme], k: int, variables: Set[str] | Sequence[str]) -> bool:
    return lexemes[k].text in variables and not any(one.kind in SCRIPTS for one in lexemes[k + 1 : k + 2])


def _pattern(lexemes: Sequence[Lexeme], variables: Sequence[str], seen: list[str]) -> str:
    """For its spelling with any values."""
    pieces = []
    for k, one in enumerate(lexemes):
        if _is_a_variable(lexemes, k, variables):
            group = f"v{variables.index(one.text)}"
            pieces.append(f"(?P={group})" if one.text in seen else f"(?P<{group}>{_VALUE})")
            seen.append(one.text)
        elif one.kind == "SUB":
            pieces.append(rf"_\{{{_pattern(one.inner, variables, seen)}\}}")
        else:
            pieces.append(re.escape(spell([one])))
    return " ?".join(pieces)


def _put_in(lexemes: Sequence[Lexeme], values: Mapping[str, str]) -> str:
    def changed(own: Sequence[Lexeme]) -> Iterator[Lexeme]:
        for k, one in enumerate(own):
            if _is_a_variable(own, k, values.keys()) and values[one.text] != one.text:
                value = parse(values[one.text])
                yield from value.lexemes if value.head else parse(f"({values[one.text]})").lexemes
            else:
                yield one._replace(inner=tuple(changed(one.inner)))

    return spell(changed(lexemes))
