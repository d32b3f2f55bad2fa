"""Identities that a step's own notation brings with it. A step may follow from them, and is never proved by them."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import permutations, product

from symbound.elaborate.notation.derivatives import is_derivative_sign
from symbound.elaborate.notation.weighted_means import law_of
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.binding import variables_of_derivatives
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.index_sets import may_hold
from symbound.syntax.indices import at_member
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, descendants, spell, split
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import plain_name

Identity = tuple[str, Formula]  # with words for where it comes from
_LAWS = re.compile(
    r"\\mathcal\{(N|W|U)\}|\\mathrm\{(Normal|Gam(ma)?|Beta?|Dir(ichlet)?|Exp|NG|NW|Wishart|Lap(lace)?)\}"
)
_PROJECTIONS = re.compile(r"\\Pi|\\(mathrm|operatorname)\{[Pp]roj\}")
_CONVEX = {"f", "g", "h", "F", "R", r"\psi", r"\phi", r"\Psi", r"\Phi", r"\ell"}
_POINT = re.compile(r"([xwu]|\\theta|\\mathbf\{[xwu]\})([_^]\{(\*|\w([+-]1)?)\})?")  # no gradient, and no half step
_PROXIMAL = re.compile(r"\\(mathrm|operatorname)\{[Pp]rox\}")
_ESTIMATES = (r"\hat", r"\widehat", r"\tilde", r"\bar")  # which are random
_INDICATORS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathrm{I}", "I", "1")
_EXCHANGE = "the exchange of a derivative and an integral"
_COUNTED = re.compile(r"\\sum_\{([ijn])=1\}\^\{([mnN])\}")
_DUALS = {"": "", "_{2}": "_{2}", "_{1}": r"_{\infty}", r"_{\infty}": "_{1}"}


def identities(step: Formula) -> Iterator[Identity]:
    for node in nodes_in(step.tree) if all(one.kind != "ARRAY" for one in step.lexemes) else ():
        yield from (
            (*_of_a_density(node), *_along_a_segment(node), *_of_a_derivative(node)) if node.kind == "integral" else ()
        )
        for k, sign in enumerate(node.children if node.kind == "run" else ()):
            yield from _exchanged(sign, node.children[k + 1 :], step) if is_derivative_sign(sign) else ()
            if sign.text == r"\sum":
                yield from _sifted(sign, node.children[k + 1 :], step)
                yield from _sifted_over_times(sign, node.children[k + 1 :], step)
            yield from _dual_norm(sign, node.children[k + 1 :]) if sign.text in (r"\sup", r"\max") else ()


def usual_definitions(step: Formula, given: Set[str]) -> Iterator[Identity]:
    """Of the letters that are not `given` by a formula: xᵢ is a row of X, and the σ of 1 − σ(z) is logistic."""
    text = step.spelling
    if r"\sigma" not in given and r"1-\sigma(" in text:
        yield "the use of σ for the logistic function", equation(r"\sigma(z)", r"\frac{1}{1 + \exp(-z)}")
    for index, count in dict.fromkeys(_COUNTED.findall(text)):
        for name in sorted(name for name in step.usage.bare if is_capital(name) and "_" not in name):
            small = name.replace(core(name), core(name).lower())
            members = re.findall(rf"(?<![A-Za-z]){re.escape(small)}(?:_\{{{index}\}}|\([^()]*_\{{{index}\}}\))", text)
            if members and small not in step.usage.bare and not any(one.startswith(small + "_") for one in given):
                words = f"the use of {name_text(members[0])} for a row of {name_text(name)}"
                yield words, equation(members[0], rf"{name}^\top I_{{{count}}} e_{{{index}}}")


def _exchanged(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """A derivative passes under an integral or a mean. A law that has its variable adds the score."""
    whole, derivative = joined([sign, *operand]), written(sign)
    variables = variables_of_derivatives(parse(f"{derivative} x"))
    if len(operand) == 1 and operand[0].is_group("(", "[") and not operand[0].scripts:
        operand = operand[0].children[0].factors
    is_first = "^" not in derivative and not (sign.children and sign.children[0].children[0].factors[1:])
    has_a_jump = any(one.text in _INDICATORS[:3] for one in descendants(parse(whole).lexemes))
    if not operand or len(variables) != 1 or not is_first or has_a_jump:
        return
    # Beside π_θ, the π of a Q^π moves with θ too.
    carriers = {
        node.text for node in nodes_in(step.tree) if node.kind == "NAME" and spell(node.scripts)[2:-1] in variables
    }

    def shows(lexemes: Iterable[Lexeme]) -> bool:
        return any(one.text in variables | carriers for one in descendants(lexemes))

    head, *groups = operand
    if head.kind == "integral" and head.children and not (groups or head.scripts or shows(head.marks)):
        *limits, differential = head.marks
        inner = rf"\int{spell(limits)} {derivative} [{written(head.children[0])}] \, {spell([differential])}"
        yield from [(_EXCHANGE, equation(whole, inner))] * shows(lexemes_of(head.children[0]))
    elif head.text == r"\mathbb{E}" and len(head.scripts) == len(groups) == 1 and groups[0].is_group("["):
        body, law = groups[0].children[0], law_of(head, step.tree) if head.script("SUB") else None
        terms = [f"{derivative} [{written(body)}]"] * shows(lexemes_of(body))
        if law and shows(head.scripts) and variables.isdisjoint(law.variables):
            terms.append(rf"({written(body)}) \cdot {derivative} \log {written(law.density)}")
        elif shows(head.scripts):
            return
        if terms and body.kind not in ("list", "chain") and not groups[0].scripts:
            yield _EXCHANGE, equation(whole, f"{written(head)}[{' + '.join(terms)}]")


def dual_pairs(step: Formula) -> Iterator[Identity]:
    """Hölder's inequality for two norms of a step that are dual to each other, as those of V and V⁻¹ are."""
    groups = (node for node in nodes_in(step.tree) if node.is_group(r"\|") and node.children[0].kind != "list")
    has_array = any(one.kind == "ARRAY" for one in step.lexemes)
    norms = dict.fromkeys((written(node.children[0]), _subscript(node)) for node in groups if not has_array)
    for (one, own), (other, theirs) in permutations(norms, 2):
        is_dual = (own, theirs) in (("*", ""), (r"\star", ""), (r"\infty", "1")) or (theirs and own == theirs + "^{-1}")
        if is_dual and not (is_capital(one) or is_capital(other)):  # the norms of matrices pair otherwise
            sizes = (rf"\|{body}\|" + (f"_{{{kind}}}" if kind else "") for body, kind in ((one, own), (other, theirs)))
            inner, bound = rf"\langle {one}, {other} \rangle", r" \cdot ".join(sizes)
            for left in (inner, f"|{inner}|"):
                yield "Hölder's inequality", with_sides(parse(rf"{left} \leq {bound}"))


def projections(step: Formula, updates: Sequence[Formula]) -> Iterator[Identity]:
    """A projection on a convex set brings a point no further from any point of that set."""
    given = {one.sides[0].spelling: one.sides[2].tree for one in updates if one.sides and not one.fault}
    for inside in _differences(step):
        for own, other in permutations(inside.children, 2):
            point = _projected(given.get(written(own), own))
            if point and point != written(other):  # what is projected lies outside the set
                to = _projected(given.get(written(other), other)) or written(other)
                bound = rf"\|{written(inside)}\|^2 \leq \|({point}) - ({to})\|^2"
                yield f"the use of {name_text(to)} as a point of a convex set", with_sides(parse(bound))
                break


def proximal_points(step: Formula, updates: Sequence[Formula]) -> Iterator[Identity]:
    """A proximal map brings two points no further from each other."""
    given = {one.sides[0].spelling: one.sides[2].tree for one in updates if one.sides and not one.fault}
    for inside in _differences(step):
        calls = [given.get(written(point), point).factors for point in inside.children]
        are_calls = all(len(one) == 2 and one[1].is_group("(") and not one[1].scripts for one in calls)
        if are_calls and _PROXIMAL.fullmatch(calls[0][0].text) and written(calls[0][0]) == written(calls[1][0]):
            first, second = (written(group) for _, group in calls)
            bound = rf"\|{written(inside)}\|^2 \leq \|{first} - {second}\|^2"
            yield "the use of a proximal map of a convex function", with_sides(parse(bound))


def within_a_set(step: Formula, diameter: str) -> Iterator[Formula]:
    """Two points with one letter, as xₜ and x* are, lie in the set of which the text gives the diameter."""
    for inside in _differences(step):
        names = [plain_name(point) for point in inside.children]
        are_points = all(_POINT.fullmatch(name or "") for name in names)
        if are_points and len({core(name or "") for name in names} - {"u"}) == 1:
            yield with_sides(parse(rf"\|{written(inside)}\| \leq {diameter}"))


def _differences(step: Formula) -> Iterator[Node]:
    """Those of which the step takes the Euclidean norm."""
    norms = (node for node in nodes_in(step.tree) if node.is_group(r"\|") and _subscript(node) in ("", "2"))
    return (one.children[0] for one in norms if [mark.text for mark in one.children[0].marks] == ["-"])


def sizes_of_integrals(step: Formula) -> Iterator[Identity]:
    """|∫ g| ≤ ∫ |g| over [0, 1], for each g whose size the step integrates."""
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral" and node.children):
        *limits, differential = integral.marks
        size = integral.children[0]
        if size.is_group("|", r"\|") and not size.scripts and spell(limits) == "_{0}^{1}":
            inner = rf"\int_0^1 ({written(size.children[0])}) \, {spell([differential])}"
            bound = rf"\left{size.text} {inner} \right{size.text} \leq {written(integral)}"
            yield "the triangle inequality for integrals", with_sides(parse(bound))


def conjugates(step: Formula) -> Iterator[Identity]:
    """Beside f, f* is its convex conjugate."""
    for name in sorted(name for name in step.usage.called & _CONVEX if f"{name}^{{*}}(" in step.spelling):
        starts = (f"{name}(", f"{name}^{{*}}(")
        points, slopes = ([x[len(start) : -1] for x in step.mentions if x.startswith(start)] for start in starts)
        for x, y in product(points, slopes):
            bound = rf"\langle {y}, {x} \rangle \leq {name}({x}) + {name}^*({y})"
            yield "the Fenchel–Young inequality", with_sides(parse(bound))


def _projected(node: Node) -> str:
    head, *groups = node.factors
    is_a_call = len(groups) == 1 and groups[0].is_group("(", "[") and not groups[0].scripts and not head.script("SUP")
    is_named = _PROJECTIONS.fullmatch(head.text) and (head.text != r"\Pi" or is_capital(_subscript(head) or "a"))
    return written(groups[0].children[0]) if is_a_call and is_named else ""


def _subscript(node: Node) -> str:
    return spell(below.inner) if (below := node.script("SUB")) else ""


def equation(left: str, right: str) -> Formula:
    return with_sides(parse(f"{left} = {right}"))


def joined(nodes: Sequence[Node]) -> str:
    return spell(lexeme for node in nodes for lexeme in lexemes_of(node))


def _of_a_density(integral: Node) -> Iterator[Identity]:
    """A named density has the integral 1 over all its values."""
    factors = integral.children[0].factors if integral.children and len(integral.marks) == 1 else ()
    if len(factors) == 2 and _LAWS.fullmatch(factors[0].text) and factors[1].is_group("("):
        inside, variable = factors[1].children[0], spell(integral.marks[0].inner)
        is_conditioned = inside.kind == "list" and inside.marks[0].text in (";", r"\mid")
        is_fixed = all(variable not in parse(written(member)).mentions for member in inside.members[1:])
        if is_conditioned and is_fixed and written(inside.members[0]) == variable:
            whole = rf"\int {joined(factors)} \, {UPRIGHT_D} {variable}"
            yield f"the meaning of the density {name_text(factors[0].text)}", equation(whole, "1")


def _along_a_segment(integral: Node) -> Iterator[Identity]:
    """∫₀¹ ∇f(x + t v)ᵀ v dt is f(x + v) − f(x), and the same holds one derivative higher."""
    *limits, differential = integral.marks
    variable = spell(differential.inner)
    is_a_segment = sorted(spell([limit]) for limit in limits) == ["^{1}", "_{0}"] and integral.children
    for factors in (node.children for node in nodes_in(integral) if is_a_segment and node.kind == "run"):
        for sign, head, group in zip(factors, factors[1:], factors[2:], strict=False):
            if written(sign) not in (r"\nabla", r"\nabla^{2}") or not plain_name(head) or not group.is_group("("):
                continue
            if not (line := _line(group.children[0], variable)) or variable in spell(head.scripts):
                continue
            call, (start, direction) = f"{written(sign)} {written(head)}({written(group.children[0])})", line
            lower, turned = (r"\nabla ", "") if sign.scripts else ("", r"^\top")
            change = f"{lower}{written(head)}({start} + {direction}) - {lower}{written(head)}({start})"
            whole = rf"\left(\int_0^1 {call} \, {UPRIGHT_D} {variable}\right){turned} {direction}"
            yield "the fundamental theorem of calculus", equation(whole, change)


def _of_a_derivative(integral: Node) -> Iterator[Identity]:
    """∫ₐᵇ h′(t) dt is h(b) − h(a)."""
    *limits, differential = integral.marks
    variable, ends = spell(differential.inner), [spell(one.inner) for one in sorted(limits, key=lambda x: x.kind)]
    body = written(integral.children[0]) if integral.children else ""
    found = re.fullmatch(rf"((?:[a-zA-Z]|\\[a-z]+)'*)'\({re.escape(variable)}\)", body)
    if found and len(ends) == 2 and r"\infty" not in "".join(ends) and not integral.scripts:
        change = f"{found[1]}({ends[1]}) - {found[1]}({ends[0]})"
        yield "the fundamental theorem of calculus", equation(written(integral), change)


def _line(point: Node, variable: str) -> tuple[str, str] | None:
    """The x and the v of x + t v."""
    if point.kind != "sum" or len(point.children) != 2:
        return None
    start, (first, *rest) = written(point.children[0]), point.children[1].factors
    rest = [node for node in rest if node.text != r"\cdot"]
    direction = f"({point.marks[0].text.strip('+')}{joined(rest)})"
    is_straight = written(first) == variable and rest and all(node.kind != "JOIN" for node in rest)
    is_fixed = is_straight and all(one.text != variable for one in descendants(parse(f"{start} + {direction}").lexemes))
    return (start, direction) if is_fixed else None


def _sifted(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """Σₐ g(a) 𝟙[A = a] is g(A), if the sum runs over all the values of A."""
    below = sign.script("SUB")
    first, *bounds = split(below.inner, "RELATION") if below else [()]
    is_whole = (
        below and len(first) == 1 and {one.text for one in below.inner if one.kind == "RELATION"} <= {"=", r"\in"}
    )
    if above := sign.script("SUP"):  # a time that is picked may lie past the horizon
        low = spell(bounds[0] if bounds else ())
        is_whole = is_whole and first[0].text != "t" and (low == "0" or (low == "1" and len(above.inner) == 1))
    for k, (head, group) in enumerate(zip(operand, operand[1:], strict=False)) if is_whole else ():
        event = group.children[0] if head.text in _INDICATORS and group.kind == "group" and not group.scripts else group
        sides = event.children if event.kind == "chain" and [mark.text for mark in event.marks] == ["="] else ()
        values = [side for side in sides if plain_name(side) != first[0].text]
        if len(values) == 1 and first[0].text not in {one.text for one in lexemes_of(values[0])}:
            if not may_hold(sign, written(values[0]), step):
                continue
            others = [node for node in (*operand[:k], *operand[k + 2 :]) if node.text != r"\cdot"]
            picked = at_member(equation(joined(others) or "1", "0"), first[0].text, tuple(lexemes_of(values[0])))
            words = f"the use of {name_text(written(values[0]))} as one of the values of {name_text(first[0].text)}"
            yield from (
                [(words, equation(joined([sign, *operand]), picked.sides[0].spelling))]
                if picked and picked.sides
                else ()
            )


def _sifted_over_times(sign: Node, operand: Sequence[Node], step: Formula) -> Iterator[Identity]:
    """Σₐ g(a) 𝔼[Σₜ 𝟙[Aₜ = a]] is 𝔼[Σₜ g(Aₜ)], and likewise without the mean."""
    factors = list(operand)
    has_a_mean = bool(factors[1:]) and written(factors[-2]) == r"\mathbb{E}" and factors[-1].is_group("[")
    if has_a_mean and not factors[-1].scripts:
        factors[-2:] = factors[-1].children[0].factors
    sums = [node for node in factors if node.text == r"\sum"]
    if has_a_mean and any(node.kind == "NAME" and node.text.startswith(_ESTIMATES) for node in factors):
        return
    if len(sums) == 1 and re.fullmatch(r"\\sum_\{[ts]=[01]\}\^\{[nT]\}", written(sums[0])):
        for words, identity in _sifted(sign, [node for node in factors if node is not sums[0]], step):
            total = f"{written(sums[0])} ({identity.sides[2].spelling})" if identity.sides else ""
            yield words, equation(joined([sign, *operand]), rf"\mathbb{{E}}[{total}]" if has_a_mean else total)


def _dual_norm(sign: Node, operand: Sequence[Node]) -> Iterator[Identity]:
    """The supremum of ⟨w, v⟩ over a ball of vectors."""
    below = sign.script("SUB")
    ball = re.fullmatch(r"\\\|(\\?\w+)\\\|(_\{[^{}]*\})?\\leq ?(.+)", spell(below.inner)) if below else None
    if not ball or (kind := ball[2] or "") not in _DUALS or not operand or is_capital(ball[1]):
        return
    if len(operand) == 1 and operand[0].is_group(r"\langle") and not operand[0].scripts:
        others = [written(one) for one in operand[0].children[0].members if written(one) != ball[1]]
    else:
        others = (
            [joined(operand[1:])] if re.fullmatch(re.escape(ball[1]) + r"\^\{(\\top|T)\}", written(operand[0])) else []
        )
    if len(others) == 1 and others[0] and ball[1] not in parse(others[0]).mentions:
        value = rf"({ball[3]}) \cdot \|{others[0]}\|{_DUALS[kind]}"
        yield "the meaning of the dual norm", equation(joined([sign, *operand]), value)
