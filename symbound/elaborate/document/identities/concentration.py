"""The usual steps on the tails of a law, and the inequalities for them that a step names as its reason."""

import re
from collections.abc import Iterator, Sequence, Set

from symbound.elaborate.document.identities.chance import MEANS, PROBABILITIES, holds, parts
from symbound.elaborate.document.identities.common import Identity, equation, joined, operands, signed_terms
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import descendants, spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name
from symbound.syntax.vocabulary import SCALAR_ORDERS

_ABOVE, _BELOW = (r"\geq", ">"), (r"\leq", "<")
_SAMPLE_SIZES = tuple("mnsuN")  # by the time t, fewer than t may have been drawn
_AVERAGE = re.compile(r"\\frac\{1\}\{(\w)\}\\sum_\{\w=1\}\^\{\1\}")
_RATES = (r"\lambda", r"\theta", r"\eta", "s", "t")
_WIDTH = re.compile(r"\(b(_\{\w\})?-a\1?\)\^\{2\}")
_ESTIMATE = re.compile(r"\\(hat|bar)\{")
_MEAN = re.compile(r"\\mu(_\{[^{}]+\})?|p|\\mathbb\{E\}.+|(R|L|\\mathcal\{[RL]\})(_\{.+\})?\(.+\)")


def markov(step: Formula, reason: str) -> Iterator[Identity]:
    """Pr(X ≥ a) ≤ 𝔼[X]/a. That X is not negative is left to the author, unless it shows a minus sign."""
    if not re.search(r"\bmarkov('s|’s)? (in)?eq|\b(by|using|\()\s*markov(?![ -](prop|chain|assum|blank))", reason):
        return
    for head, event in _events(step):
        value, level = event.children
        if event.marks[0].text in _ABOVE and not _may_be_negative(value) and level.kind != "signed":
            mean = _mean_sign(step) + head[head.find("_") :] * ("_" in head)
            bound = rf"\frac{{{mean}[{written(value)}]}}{{{written(level)}}}"
            yield "Markov's inequality", with_sides(parse(rf"{head}({written(event)}) \leq {bound}"))


def _may_be_negative(value: Node) -> bool:
    has_a_minus = value.kind == "signed" or any(mark.text == "-" for mark in value.marks if value.kind == "sum")
    return has_a_minus or any(node.text in (r"\log", r"\ln", r"\sum") for node in value.factors[:2])


def _events(step: Formula) -> Iterator[tuple[str, Node]]:
    """For each probability of one comparison, its sign, such as Pr, and that comparison."""
    for head, (group, *_) in operands(step):
        event = (
            group.children[0] if head.text in PROBABILITIES and group.kind == "group" and not group.scripts else group
        )
        if event.kind == "chain" and len(event.marks) == 1 and event.marks[0].text in (*_ABOVE, *_BELOW):
            yield written(head), event


def _mean_sign(step: Formula) -> str:
    return next((node.text for node in nodes_in(step.tree) if node.kind == "NAME" and node.text in MEANS), MEANS[0])


def _sample_size(term: Node, step: Formula) -> str:
    """The n of (1/n) Σ, of μ̂ₙ, or of the step beside an empirical risk. It is empty for any other term."""
    text = written(term)
    if average := _AVERAGE.match(text):
        return average[1]
    if not _ESTIMATE.match(text) or len(term.factors) > 2 or any(not x.is_group("(") for x in term.factors[1:]):
        return ""
    own = [x.text for script in term.factors[0].scripts if script.kind == "SUB" for x in script.inner]
    sizes = [x for x in own if x in _SAMPLE_SIZES and x in step.usage.bare] or sorted(step.usage.bare & {"m", "n"})
    is_at_a_time = term.factors[1:] and written(term.factors[1].children[0])[0] in "nst"  # when fewer have been drawn
    return sizes[0] if len(sizes) == 1 and not is_at_a_time else ""


def _is_its_mean(mean: Node, average: Node) -> bool:
    """μᵢ goes with μ̂ᵢ and R(h) with R̂(h). That of (1/n) Σ Xᵢ is 𝔼[X], or a letter."""
    head, *rest = average.factors
    if _AVERAGE.match(written(average)):
        operand = rest[1:]
        is_plain = operand and operand[0].kind == "NAME" and all(node.kind == "group" for node in operand[1:])
        return bool(is_plain) and (mean.text not in MEANS or holds(mean.factors[1:], operand[0].text))
    arms = ({x.text for x in descendants(node.scripts) if not x.inner} - {",", *_SAMPLE_SIZES} for node in (head, mean))
    is_a_risk = core(mean.text) == core(head.text) and joined(rest) == joined(mean.factors[1:])
    return is_a_risk if rest else not set.symmetric_difference(*arms)


def hoeffding(step: Formula, reason: str) -> Iterator[Identity]:
    """An average of n independent values in [0, 1] lies ε above its mean with a probability of at most exp(−2nε²)."""
    if not re.search(r"(?<!azuma.)(?<!azuma--)hoeffding(?!\S* lemma|.{1,2}azuma)", reason):
        return
    for head, event in _events(step):
        high, low = event.children if event.marks[0].text in _ABOVE else event.children[::-1]
        has_two_sides = high.is_group("|") and not high.scripts
        terms = [*signed_terms(high.children[0] if has_two_sides else high, 1), *signed_terms(low, -1)]
        averages = [(sign, term) for sign, term in terms if _sample_size(term, step)]
        means = [(sign, term) for sign, term in terms if _MEAN.fullmatch(written(term))]
        rest = [one for one in terms if one not in (*averages, *means)]
        if len(averages) != 1 or [-sign for sign, _ in means] != [averages[0][0]] or {x for x, _ in rest} != {-1}:
            continue
        if not _is_its_mean(means[0][1], averages[0][1]):
            continue
        if has_two_sides and [term for _, term in rest] != [term for _, term in signed_terms(low, -1)]:
            continue
        gap, count = " + ".join(written(term) for _, term in rest), _sample_size(averages[0][1], step)
        bound = rf"{'2' * has_two_sides} \exp(-2 \cdot {count} \cdot ({gap})^2)"
        yield (
            "Hoeffding's inequality for values in [0, 1]",
            with_sides(parse(rf"{head}({written(event)}) \leq {bound}")),
        )


def _generating_functions(step: Formula) -> Iterator[tuple[str, str, Node]]:
    """For each 𝔼[exp(λX)], the whole, the λ and the X. The mean may have a condition."""
    for head, (first, *rest) in operands(step):
        if head.text in MEANS and first.is_group("(", "[") and not first.scripts:
            whole, factors = joined([head, first]), _exponent(first.children[0].members[0])
        else:
            is_bare = head.text in MEANS and first.kind != "group"
            operand = [first, *rest[: written(first) == r"\exp"]]
            whole, factors = (
                joined([head, *operand]),
                _exponent(Node("run", first.lexeme, tuple(operand))) if is_bare else (),
            )
        has_a_law = any(is_capital(one.text) for one in descendants(head.scripts) if one.kind == "NAME")
        if len(factors) == 2 and written(factors[0]) in _RATES and not has_a_law:
            yield whole, written(factors[0]), factors[1]


def _uncentred(value: Node) -> Node:
    """The X of (X − 𝔼[X]) and of (X − μ), or else the value itself."""
    inside = value.children[0] if value.is_group("(") and not value.scripts else value
    if inside.kind != "sum" or spell(inside.marks) != "-":
        return value
    variable, centre = inside.children
    is_its_mean = centre.text == r"\mu" or (centre.text in MEANS and written(variable) in written(centre))
    return variable if is_its_mean else value


def hoeffdings_lemma(step: Formula, reason: str) -> Iterator[Identity]:
    """For values in the [a, b] of the step, or else in [0, 1]."""
    for whole, rate, value in _generating_functions(step) if re.search(r"hoeffding\S* lemma", reason) else ():
        width, variable = _WIDTH.search(step.spelling), _uncentred(value)
        shift = f"+ {rate} {_mean_sign(step)}[{written(value)}]" * (variable is value)
        if plain_name(variable) and r"\mid" not in whole:
            bound = rf"{whole} \leq \exp(\frac{{{rate}^2 {width[0] if width else ''}}}{{8}} {shift})"
            yield (
                "Hoeffding's lemma" + " for values in [0, 1]" * (not width),
                with_sides(parse(bound)),
            )


def sub_gaussian(step: Formula, letter: str, scale: str) -> Iterator[Identity]:
    """A scale that is written as a square is the variance proxy."""
    proxy = scale if scale.endswith("^{2}") else f"({scale})^2"
    for whole, rate, value in _generating_functions(step):
        if (plain_name(_uncentred(value)) or "") == letter and r"\mid" not in whole:
            bound = rf"{whole} \leq \exp(\frac{{{rate}^2 \cdot {proxy}}}{{2}})"
            yield f"the sub-Gaussian tails of {name_text(letter)}", with_sides(parse(bound))


def of_events(step: Formula, rates: Set[str]) -> Iterator[Identity]:
    """`rates` are the letters that may be taken to be positive."""
    for head, event in _events(step):
        yield from _under_exponentials(head, event, rates)
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral" and node.children):
        yield from _of_a_tail(integral, _mean_sign(step))


def conditional_means(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """A mean of X keeps the bound that its condition gives X, and the sign that a hypothesis does."""
    for head, (group, *_) in operands(step):
        values, events = parts(group) if head.text in MEANS and group.is_group("(", "[") else ([], [])
        if len(values) == len(events) == 1 and events[0].kind == "chain" and len(events[0].marks) == 1:
            mean, (value, level), sign = joined([head, group]), events[0].children, events[0].marks[0].text
            is_fixed = not any(is_capital(name) for name in parse(written(level)).mentions)
            bounds = [f"{sign} {written(level)}"] * (written(value) == written(values[0]) and sign in SCALAR_ORDERS)
            signs = [r"\geq 0"] * any(one.spelling == parse(rf"{written(values[0])} \geq 0").spelling for one in given)
            for bound in signs if "<" in sign or "leq" in sign else (*bounds * is_fixed, *signs):
                yield "the meaning of a conditional mean", with_sides(parse(f"{mean} {bound}"))


def _under_exponentials(head: str, event: Node, rates: Set[str]) -> Iterator[Identity]:
    """exp(λX) ≥ exp(λt) is the event X ≥ t."""
    first, second = map(_exponent, event.children)
    if first[1:] and second[1:] and written(first[0]) == written(second[0]) and written(first[0]) in rates:
        plain = f"{head}({joined(first[1:])} {event.marks[0].text} {joined(second[1:])})"
        yield (
            f"the use of {name_text(written(first[0]))} as a positive rate",
            equation(f"{head}({written(event)})", plain),
        )


def _exponent(side: Node) -> Sequence[Node]:
    """The factors in the exponent of eˣ or exp(x)."""
    sign, *groups = side.factors
    if written(sign) == r"\exp" and len(groups) == 1 and groups[0].kind == "group" and not groups[0].scripts:
        return groups[0].children[0].factors
    is_a_power = not groups and sign.text in ("e", r"\mathrm{e}") and [x.kind for x in sign.scripts] == ["SUP"]
    power = parse(spell(sign.scripts[0].inner)) if is_a_power else None
    return power.tree.factors if power and not power.fault else ()


def _of_a_tail(integral: Node, mean: str) -> Iterator[Identity]:
    """∫₀^∞ Pr(X > t) dt is 𝔼[X]."""
    *limits, differential = integral.marks
    body, variable = parse(written(integral.children[0])), spell(differential.inner)
    is_whole = spell(limits).replace("+", "") == r"_{0}^{\infty}" and len(integral.children[0].factors) == 2
    for head, event in _events(body) if is_whole and not body.fault and not integral.scripts else ():
        value, level = event.children
        is_plain = head in PROBABILITIES and event.marks[0].text in _ABOVE and written(level) == variable
        if is_plain and not _may_be_negative(value) and not holds([value], variable):
            words = f"the use of {name_text(written(value))} for a variable that is not negative"
            yield words, equation(written(integral), f"{mean}[{written(value)}]")
