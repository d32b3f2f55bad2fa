"""Laws of probability that a step's notation brings with it. A step may follow from them, but is not proved."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbound.elaborate.document.identities.common import Identity, equation, joined
from symbound.elaborate.notation.gaussians import DIVERGENCES
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital, subscript_letters
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import at_member
from symbound.syntax.lexemes import descendants, spell, split
from symbound.syntax.respelling import is_everything
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import plain_name

PROBABILITIES = (r"\Pr", r"\mathrm{Pr}", r"\mathbb{P}", r"\mathrm{P}", "P")
MEANS = (r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", "E")


def laws_of_chance(step: Formula) -> Iterator[Identity]:
    runs = [node.children for node in nodes_in(step.tree) if node.kind == "run"]
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral"):
        yield from _of_an_integral(integral, step)
    for factors in runs:
        for k, (head, group) in enumerate(pairwise(factors)):
            if head.text == r"\sum" and (variable := _over_all_values(head)):
                yield from _of_weights(head, variable, factors[k + 1 :], step)
                yield from _total(head, variable, factors[k + 1 :], step)
                moving = _without_a_mean(factors[k + 1 :], variable)
                yield from _by_a_density(joined([head, *moving]), variable, (), moving, step)
            elif (
                re.fullmatch(r"F_\{[A-Z]\}", written(head))
                and _speaks_of_chance(step, written(head)[3])
                and group.is_group("(")
                and len(group.children[0].members) == 1
            ):
                whole, point = joined([head, group._replace(scripts=())]), written(group.children[0])
                yield (
                    f"the meaning of {name_text(written(head))}",
                    equation(whole, _cumulative(written(head)[3], point, step)),
                )
            elif group.is_group("(", "[") and _is_a_divergence(head, group):
                whole = joined([head, group._replace(scripts=())])
                yield "Gibbs' inequality", with_sides(parse(rf"{whole} \geq 0"))


def _speaks_of_chance(step: Formula, letter: str) -> bool:
    """Alone, F_S may as well be the risk on a sample."""
    return f"f_{{{letter}}}" in step.spelling or any(one.text in PROBABILITIES for one in step.lexemes)


def _is_a_divergence(head: Node, group: Node) -> bool:
    """Of two laws of the same variables. With p(x, z) beside q(z) it may be negative."""
    marks = [mark.text for mark in group.children[0].marks]
    calls = (one.factors[-1] for one in group.children[0].members if one.factors[1:] and one.factors[-1].is_group("("))
    has_densities = any(one.text in ("p", "q") for one in group.children[0].members)
    if has_densities and len({tuple(map(written, parts(one)[0])) for one in calls}) > 1:
        return False
    if marks == [r"\|"]:
        return plain_name(head) in (*DIVERGENCES, "D")
    return marks == [","] and plain_name(head) in DIVERGENCES


def _over_all_values(sign: Node) -> str:
    """The variable of a sum with no range, over the set that has its letter, or from 0. Classes count from 1."""
    below, above = sign.script("SUB"), sign.script("SUP")
    name, *bounds = map(spell, split(below.inner, "RELATION")) if below else [""]
    signs = [one.text for one in below.inner if one.kind == "RELATION"] if below else []
    if above:
        is_whole = signs == ["="] and len(above.inner) == 1
        is_whole = is_whole and (bounds == ["0"] or (bounds == ["1"] and above.inner[0].text in ("K", "k", "C")))
    else:
        is_whole = not signs or (signs == [r"\in"] and is_everything(bounds[0], name))
    return name if is_whole and name and plain_name(parse(name).tree) else ""


def parts(group: Node) -> tuple[list[Node], list[Node]]:
    """What stands before the bar, and what after it."""
    inside = group.children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    cut = marks.index(r"\mid") + 1 if r"\mid" in marks else len(marks) + 1
    is_plain = marks.count(r"\mid") < 2 and set(marks) <= {",", r"\mid"} and not group.scripts
    return (list(inside.members[:cut]), list(inside.members[cut:])) if is_plain else ([], [])


def holds(nodes: Sequence[Node], name: str) -> bool:
    return any(one.text == core(name) for node in nodes for one in descendants(lexemes_of(node)))


def call(head: str, brackets: Node, first: Sequence[str], given: Sequence[Node]) -> str:
    condition = rf" \mid {', '.join(map(written, given))}" if given else ""
    return f"{head} {brackets.text}{', '.join(first)}{condition}{brackets.marks[0].text}"


def _total(sign: Node, value: str, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """Σₓ Pr(X = x) times g(x), Pr(A | X = x) or 𝔼[Z | X = x], and Σₓ Pr(A, X = x)."""
    for k, (head, group) in enumerate(pairwise(operand)):
        events, given = parts(group) if head.text in PROBABILITIES and group.is_group("(", "[") else ([], [])
        own = [one for one in events if holds([one], value)]
        if len(own) != 1 or holds([head, *given], value) or [mark.text for mark in own[0].marks] != ["="]:
            continue
        letter, point = own[0].children
        if written(point) != value or holds([letter], value):
            continue
        rest = [node for node in (*operand[:k], *operand[k + 2 :]) if node.text != r"\cdot"]
        if others := [written(one) for one in events if one is not own[0]]:
            result = "" if rest else call(written(head), group, others, given)
        else:
            result = _averaged(rest, own[0], given, head, step) if rest else "1"
        if result:
            words = f"the use of {name_text(value)} for all the values of {name_text(written(letter))}"
            yield words, equation(joined([sign, *operand]), result)


def _of_weights(sign: Node, index: str, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """The pᵢ of Σᵢ pᵢ xᵢ are probabilities."""
    name = plain_name(operand[0]) or ""
    is_member = operand[0].text in ("p", "q") and index in subscript_letters(name) and name not in step.usage.called
    if is_member and operand[1:] and not step.usage.transposed:
        words = f"the use of {name_text(name)} for probabilities"
        yield words, equation(f"{written(sign)} {name}", "1")
        yield words, with_sides(parse(rf"{name} \geq 0"))


def _averaged(rest: Sequence[Node], event: Node, given: Sequence[Node], law: Node, step: Formula) -> str:
    letter, value = event.children[0], written(event.children[1])
    if len(rest) == 2 and rest[0].text in (*PROBABILITIES, *MEANS) and rest[1].is_group("(", "["):
        first, conditions = parts(rest[1])
        is_under_both = sorted(map(written, conditions)) == sorted(map(written, [event, *given]))
        is_free = spell(rest[0].scripts) == spell(law.scripts) and not holds(first, value)
        return call(written(rest[0]), rest[1], list(map(written, first)), given) if is_under_both and is_free else ""
    mean = next((one.text for one in step.lexemes if one.text in MEANS), MEANS[0]) + spell(law.scripts)
    return "" if holds(rest, written(letter)) else _mean_of(rest, value, letter, given, mean)


def _mean_of(rest: Sequence[Node], value: str, letter: Node, given: Sequence[Node], mean: str) -> str:
    body = equation(joined(rest), "0")
    is_a_formula = not any(is_capital(name) for name in body.usage.bare) and all(
        x.kind != "OPERATOR" or not x.scripts for x in rest
    )
    picked = at_member(body, value, tuple(lexemes_of(letter))) if is_a_formula else None
    brackets = parse("[0]").tree
    return call(mean, brackets, [picked.sides[0].spelling], given) if picked and picked.sides else ""


def _with_a_density(
    factors: Sequence[Node], value: str, step: Formula
) -> tuple[str, Sequence[Node], list[Node]] | None:
    """The X, the conditions and the other factors of a product with f_X(x) or p(x | y)."""
    for k, (head, group) in enumerate(pairwise(factors)):
        first, given = parts(group) if head.text in ("f", "p") and group.is_group("(") else ([], [])
        if list(map(written, first)) != [value] or holds(given, value) or head.script("SUP"):
            continue
        below = head.script("SUB")
        letter = spell(below.inner) if below else value.upper() if value.upper() in step.usage.bare else value
        if is_capital(letter) and len(letter) == 1 if below else head.text == "p":
            return letter, given, [node for node in (*factors[:k], *factors[k + 2 :]) if node.text != r"\cdot"]
    return None


def _by_a_density(
    total: str, value: str, ends: Sequence[str], factors: Sequence[Node], step: Formula
) -> Iterator[Identity]:
    """∫ g(x) f_X(x) dx is 𝔼[g(X)], and the integral of f_X between two `ends` is a probability."""
    if (found := _with_a_density(factors, value, step)) is None:
        return
    letter, given, rest = found
    means = [node for node in nodes_in(step.tree) if node.text in MEANS and not node.scripts]
    if ends:
        low, high = (_cumulative(letter, end, step) for end in ends)
        result = f"{high} - {low}" if is_capital(letter) and not (rest or given) else ""
    elif rest:
        result = _mean_of(rest, value, parse(letter).tree, given, means[0].text) if means else ""
    else:
        result = "1" if is_capital(letter) else ""
    if result:
        yield f"the meaning of the density of {name_text(letter)}", equation(total, result)


def _of_an_integral(integral: Node, step: Formula) -> Iterator[Identity]:
    *limits, differential = integral.marks
    value, ends = (
        spell(differential.inner),
        [spell(limit.inner).lstrip("+") for limit in sorted(limits, key=lambda x: x.kind)],
    )
    is_whole = ends == [r"-\infty", r"\infty"] or (len(ends) < 2 and is_everything("".join(ends), value))
    if integral.children and not integral.scripts and (is_whole or len(ends) == 2):
        moving = _without_a_mean(integral.children[0].factors, value)
        total = rf"\int{spell(limits)} {joined(moving)} \, {spell([differential])}"
        yield from _by_a_density(total, value, () if is_whole else ends, moving, step)


def _without_a_mean(factors: Sequence[Node], value: str) -> Sequence[Node]:
    """A last factor 𝔼[Y] is a constant, which comes out of the sum."""
    if len(factors) > 3 and factors[-2].text in MEANS and not holds(factors[-2:], value):
        return factors[: -3 if factors[-3].text == r"\cdot" else -2]
    return factors


def _cumulative(letter: str, point: str, step: Formula) -> str:
    head = next((one.text for one in step.lexemes if one.text in PROBABILITIES), PROBABILITIES[0])
    return {r"\infty": "1", r"-\infty": "0"}.get(point, rf"{head}({letter} \leq {point})")
