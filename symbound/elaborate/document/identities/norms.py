"""Dual norms, projections and conjugates."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from symbound.elaborate.document.identities.common import Identity, equation, joined, norms_in, operands, subscript
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

_PROJECTIONS = re.compile(r"\\Pi|\\(mathrm|operatorname)\{[Pp]roj\}")
_OVER_A_SPACE = re.compile(r"((?:\\mathbf\{)?\\?[a-z]+\}?)(?:\\in\\mathbb\{R\}(?:\^\{.+\})?)?")
_CONVEX = {"f", "g", "h", "F", "R", r"\psi", r"\phi", r"\Psi", r"\Phi", r"\ell"}
_POINT = re.compile(r"([xwu]|\\theta|\\mathbf\{[xwu]\})([_^]\{(\*|\w([+-]1)?)\})?")  # no gradient, and no half step
PROXIMAL = re.compile(r"\\(mathrm|operatorname)\{[Pp]rox\}")
_FUNCTION = r"(\\?[A-Za-z]+(?:_\{\w\})?)"
_LIPSCHITZ = re.compile(rf"{_FUNCTION} ?is ?(\\?[A-Za-z]+)-Lipschitz")
_GRADIENT = re.compile(rf"\\nabla ?{_FUNCTION}\([^,;]+\)")
_SLOPE = re.compile(rf"([^=]+?)(?:\\in\\partial|=\\nabla) ?{_FUNCTION}\([^,;()]+\)")
_DUALS = {"": "", "_{2}": "_{2}", "_{1}": r"_{\infty}", r"_{\infty}": "_{1}"}


def of_norms(step: Formula) -> Iterator[Identity]:
    for sign, operand in operands(step):
        yield from _dual_norm(sign, operand) if sign.text in (r"\sup", r"\max") else ()
    yield from _weighted_products(step)
    yield from _as_conjugates(step)


def _as_conjugates(step: Formula) -> Iterator[Identity]:
    """f*(y) is the supremum of ⟨y, x⟩ − f(x), with the variable of an extremum over all x that the step has."""
    for sign, operand in operands(step) if "^{*}(" in step.spelling else ():
        point = _OVER_A_SPACE.fullmatch(subscript(sign)) if sign.text in (r"\sup", r"\max", r"\inf", r"\min") else None
        names = (name for name in sorted(_CONVEX) if point and f"{name}({point[1]})" in joined(operand))
        for name, (head, (group, *_)) in product(names, list(operands(step))):
            if point and written(head) == f"{name}^{{*}}" and group.is_group("(") and _is_a_slope(group, point[1]):
                gain = rf"\langle {written(group.children[0])}, {point[1]} \rangle - {name}({point[1]})"
                is_largest = sign.text in (r"\sup", r"\max")
                value = rf"{written(sign)} [{gain}]" if is_largest else rf"-{written(sign)} [-({gain})]"
                yield "Fenchel's conjugate", equation(joined([head, group._replace(scripts=())]), value)


def _is_a_slope(group: Node, point: str) -> bool:
    return group.children[0].kind != "list" and all(one.text != point for one in nodes_in(group))


def _weighted_products(step: Formula) -> Iterator[Identity]:
    """⟨x, y⟩ with a matrix A for its subscript is xᵀAy, where the step multiplies by that matrix too."""
    for node in (node for node in nodes_in(step.tree) if node.is_group(r"\langle") and len(node.scripts) == 1):
        weight, members = subscript(node), node.children[0].members
        if len(members) == 2 and is_capital(weight):
            product = rf"({written(members[0])})^\top {weight} \cdot ({written(members[1])})"
            is_a_factor = any(written(factor) == weight for one in nodes_in(step.tree) for factor in one.factors[1:])
            yield from [("the meaning of a weighted inner product", equation(written(node), product))] * is_a_factor


def dual_pairs(step: Formula) -> Iterator[Identity]:
    """Hölder's inequality for two norms of a step that are dual to each other, as those of V and V⁻¹ are."""
    has_array = any(one.kind == "ARRAY" for one in step.lexemes)
    norms = dict.fromkeys((written(node.children[0]), subscript(node)) for node in norms_in(step) if not has_array)
    for (one, own), (other, theirs) in permutations(norms, 2):
        is_dual = (own, theirs) in (("*", ""), (r"\star", ""), (r"\infty", "1")) or (
            theirs and own in (f"{theirs}^{{-1}}", f"({theirs})^{{-1}}")
        )
        if is_dual and not (is_capital(one) or is_capital(other)):  # the norms of matrices pair otherwise
            sizes = (rf"\|{body}\|" + (f"_{{{kind}}}" if kind else "") for body, kind in ((one, own), (other, theirs)))
            inner, bound = rf"\langle {one}, {other} \rangle", r" \cdot ".join(sizes)
            for left in (inner, f"|{inner}|"):
                yield "Hölder's inequality", with_sides(parse(rf"{left} \leq {bound}"))


def bounded_gradients(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """The gradients and subgradients of a G-Lipschitz function are no longer than G."""
    constants = {match[1]: match[2] for one in given if (match := _LIPSCHITZ.fullmatch(one.spelling))}
    slopes = {match[1]: match[2] for one in given if (match := _SLOPE.fullmatch(one.spelling))}
    for node in (node for node in norms_in(step) if constants and subscript(node) in ("", "2")):
        inside = written(node.children[0])
        is_a_call = len(node.children[0].factors) == 3 and (gradient := _GRADIENT.fullmatch(inside))
        function = gradient[1] if is_a_call and gradient else slopes.get(inside, "")
        if function in constants:
            bound = rf"\|{inside}\| \leq {constants[function]}"
            yield f"the Lipschitz bound on the gradients of {name_text(function)}", with_sides(parse(bound))


def _dual_norm(sign: Node, operand: Sequence[Node]) -> Iterator[Identity]:
    """The supremum of ⟨w, v⟩ over a ball of vectors."""
    below = sign.script("SUB")
    ball = re.fullmatch(r"\\\|(\\?\w+)\\\|(_\{[^{}]*\})?(?:\\leq ?|=)(.+)", spell(below.inner)) if below else None
    if not ball or (kind := ball[2] or "") not in _DUALS or not operand or is_capital(ball[1]):
        return
    if len(operand) == 1 and operand[0].is_group(r"\langle") and not operand[0].scripts:
        others = [written(one) for one in operand[0].children[0].members if written(one) != ball[1]]
    elif len(operand) == 2 and written(operand[1]) == ball[1] and spell(operand[0].scripts[-1:]) == r"^{\top}":
        others = [written(operand[0].without(operand[0].scripts[-1]))]
    else:
        others = (
            [joined(operand[1:])] if re.fullmatch(re.escape(ball[1]) + r"\^\{(\\top|T)\}", written(operand[0])) else []
        )
    if len(others) == 1 and others[0] and ball[1] not in parse(others[0]).mentions:
        value = rf"({ball[3]}) \cdot \|{others[0]}\|{_DUALS[kind]}"
        yield "the meaning of the dual norm", equation(joined([sign, *operand]), value)


def projections(step: Formula, updates: Sequence[Formula]) -> Iterator[Identity]:
    """A projection on a convex set brings a point no further from any point of that set."""
    given = {one.sides[0].spelling: one.sides[2].tree for one in updates if one.sides and not one.fault}
    for inside in _differences(step):
        for own, other in permutations(inside.children, 2):
            point = projected(given.get(written(own), own))
            if point and point != written(other):  # what is projected lies outside the set
                to = projected(given.get(written(other), other)) or written(other)
                bound = rf"\|{written(inside)}\|^2 \leq \|({point}) - ({to})\|^2"
                yield f"the use of {name_text(to)} as a point of a convex set", with_sides(parse(bound))
                break


def proximal_points(step: Formula, updates: Sequence[Formula]) -> Iterator[Identity]:
    """A proximal map brings two points no further from each other."""
    given = {one.sides[0].spelling: one.sides[2].tree for one in updates if one.sides and not one.fault}
    for inside in _differences(step):
        calls = [given.get(written(point), point).factors for point in inside.children]
        are_calls = all(len(one) == 2 and one[1].is_group("(") and not one[1].scripts for one in calls)
        if are_calls and PROXIMAL.fullmatch(calls[0][0].text) and written(calls[0][0]) == written(calls[1][0]):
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


def conjugates(step: Formula) -> Iterator[Identity]:
    """Beside f, f* is its convex conjugate."""
    for name in sorted(name for name in step.usage.called & _CONVEX if f"{name}^{{*}}(" in step.spelling):
        starts = (f"{name}(", f"{name}^{{*}}(")
        points, slopes = ([x[len(start) : -1] for x in step.mentions if x.startswith(start)] for start in starts)
        for x, y in product(points, slopes):
            bound = rf"\langle {y}, {x} \rangle \leq {name}({x}) + {name}^*({y})"
            yield "the Fenchel–Young inequality", with_sides(parse(bound))


def _differences(step: Formula) -> Iterator[Node]:
    """Those of which the step takes the Euclidean norm."""
    norms = (node for node in nodes_in(step.tree) if node.is_group(r"\|") and subscript(node) in ("", "2"))
    return (one.children[0] for one in norms if [mark.text for mark in one.children[0].marks] == ["-"])


def projected(node: Node) -> str:
    head, *groups = node.factors
    is_a_call = len(groups) == 1 and groups[0].is_group("(", "[") and not groups[0].scripts and not head.script("SUP")
    is_named = _PROJECTIONS.fullmatch(head.text) and (head.text != r"\Pi" or is_capital(subscript(head) or "a"))
    return written(groups[0].children[0]) if is_a_call and is_named else ""
