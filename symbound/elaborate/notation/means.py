"""Means, variances and covariances: over a given Gaussian, over whatever is random, or under a named law."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import calls, derivatives, letters
from symbound.elaborate.notation.binders import Binder, Binding, bound_symbol, closed
from symbound.elaborate.notation.gaussians import density_at, law_of, law_shape
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Term
from symbound.kernel.theories.probability import mean
from symbound.operators.probability import spread
from symbound.syntax import operators
from symbound.syntax.bracketing import either_side_of_a_power, unclear
from symbound.syntax.formulas import parse
from symbound.syntax.lexemes import Lexeme, spell
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.usage import (
    DENSITIES,
    call_name,
    has_lone_argument,
    has_several_arguments,
    is_transpose,
    plain_name,
    usage_in,
)

_EXPECTATIONS = (r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", r"\mathsf{E}", "E")
_VARIANCES = (r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}", r"\mathrm{V}")
_LAW_LETTERS = (*DENSITIES, "D", r"\mathcal{D}", r"\mathbb{Q}", r"\rho", r"\mu", r"\nu")
_COVARIANCES = (r"\mathrm{Cov}", r"\mathrm{cov}")


def statistic(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The mean or the covariance that starts at this node, if one does."""
    following = run.peek()
    if node.is_group(r"\langle") and node.children[0].kind not in ("list", "chain"):
        return _between_angles(r, node)
    if node.kind != "NAME" or following is None:
        return None
    is_bracketed = following.is_group("(", "[", r"\{")
    if node.text in _EXPECTATIONS and not r.is_taken(node.text) and node.text not in r.usage.functions:
        is_sign = node.text in _EXPECTATIONS[:2] or r"\sim" in spell(node.scripts)
        is_sign |= node.text != "E" and following.text in (r"\|", r"\langle")
        return _expectation(r, node, run) if is_bracketed or is_sign else None
    if node.text in _VARIANCES and is_bracketed and len(node.scripts) == 1 and not has_several_arguments(following):
        return _variance_under(r, node, run)
    if node.text in (*_VARIANCES, *_COVARIANCES) and is_bracketed and not node.scripts:
        inside = following.children[0]
        marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
        count = marks.index(r"\mid") + 1 if r"\mid" in marks else 0
        are_values = all(member.kind != "chain" and member.text != r"\dots" for member in inside.members)
        if count in (1, 2) and are_values and set(marks[: count - 1] + marks[count:]) <= {","}:
            operands = [r.expression(member) for member in run.take().children[0].members]
            draft = Draft(COVARIANCE, operands[0], operands[count - 1], *operands[count:], data=node.text)
            return r.raised(draft, following.scripts)
        if inside.kind != "chain" and (inside.kind != "list" or [mark.text for mark in inside.marks] == [","]):
            operands = [r.expression(member) for member in run.take().children[0].members]
            return r.raised(Draft(COVARIANCE, operands[0], operands[-1], data=node.text), following.scripts)
    return None


def _variance_under(r: Resolver, node: Node, run: Run) -> Draft | None:
    """Var_Q(X) and Varₜ(X), by the mean with that subscript."""
    subscript = node.script("SUB")
    past = _past(r, subscript)
    if subscript is None or _law(r, subscript) or not (past or _is_free(r, subscript)):
        return None
    group, binder = run.take(), Binder(r, [] if past else [subscript])
    with r.binding(binder.variables):
        body = r.expression(group.children[0])
    operands = (body, past) if past else (binder.over(body), named_law(r, binder, subscript))
    return r.raised(Draft(_VARIANCE_GIVEN, *operands, data=node.text + spell([subscript])), group.scripts)


def _expectation(r: Resolver, node: Node, run: Run) -> Draft:
    subscript, group = node.script("SUB"), run.peek()
    outer = node.without(subscript).scripts
    law, past = _law(r, subscript), _past(r, subscript)
    is_listed = group is not None and not group.is_group(r"\langle") and has_several_arguments(group)
    subscript = None if past and not law and not is_listed else subscript
    binder = Binder(r, [subscript] if subscript else [], is_a_mean=True)
    with r.binding({law[0]: law[1]} if law else binder.variables):
        if group and group.is_group("(", "[", r"\{") and not law and (found := condition_of(group)):
            body, given = r.expression(found[0]), _given(r, binder, subscript, run.take().children[0])
            return r.raised(Draft(GIVEN, binder.over(body) if subscript else body, *given), outer + group.scripts)
        if group and group.is_group("(", "[", r"\{") and has_several_arguments(group):
            inside, arguments = calls.hollowed(r, run.take().children[0])
            return r.raised(_unknown_mean(binder, arguments, subscript, inside), outer + group.scripts)
        if group and group.is_group("[") and _is_squared_difference(group):
            cause = "it squares the difference or its mean: write `E[(..)^2]` or `(E[..])^2`"
            raise unclear(group.scripts[0], cause, *either_side_of_a_power(node, group))
        is_last_transposed = group and group.scripts and all(map(is_transpose, group.scripts)) and not run.peek(1)
        if group and (
            group.is_group("[", r"\{") or (group.is_group("(") and (has_lone_argument(group) or is_last_transposed))
        ):
            body, outer = r.expression(run.take().children[0]), outer + group.scripts
        elif group and group.is_group("(") and group.scripts and not run.peek(1):
            cause = "it belongs to the bracket or to the expectation: write `E[..]`"
            count = 1 if group.children[0].kind == "sum" else 2  # 𝔼(X − μ)² is a variance
            raise unclear(group.scripts[0], cause, *either_side_of_a_power(node, group)[:count])
        elif end := _next_expectation(run):  # E X E Y: the later one is a constant
            body = r.product(Run(run.rest()[:end]))
            run.position += end
        else:
            body = derivatives.operand(r, node, run, [law[1]] if law else None)
    return r.raised(
        Draft(GIVEN, body, past) if past and not subscript else _mean(r, binder, body, subscript, law), outer
    )


def _past(r: Resolver, subscript: Lexeme | None) -> Draft | None:
    """ℱₜ, for the subscript of 𝔼ₜ."""
    if subscript is None or not re.fullmatch(r"[tk]([+-]\d)?", spell(subscript.inner)):
        return None
    if r.is_index(subscript.inner[0].text) and (places := letters.subscripts(r, subscript)):
        return Draft("item", *places, data=Value(r"\mathcal{F}", r"\mathcal{F}", SCALAR))
    return Draft(FIELD, r.expression(parse(rf"\mathcal{{F}}{spell([subscript])}").tree))


def _field(builder: Builder, draft: Draft, field: Term) -> Term:
    """The notation itself declares it."""
    builder.undeclared = {key: term for key, term in builder.undeclared.items() if term.data != field.data}
    return field


def scalar_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    sizes.same(forms[0], SCALAR)
    return SCALAR


def condition_of(group: Node) -> tuple[Node, ...] | None:
    """What stands before a bar, and then each condition after it."""
    inside = group.children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    is_conditional = marks[:1] == [r"\mid"] and set(marks[1:]) <= {",", ";"}
    return inside.children if is_conditional and inside.children[0].kind != "chain" else None


def _given(r: Resolver, binder: Binder, subscript: Lexeme | None, inside: Node) -> list[Draft]:
    """Variables are conditioned on. An event, or a subscript, makes it another law."""
    after = inside._replace(children=inside.children[1:], marks=inside.marks[1:])
    text, values = calls.hollowed(r, after)
    if not subscript and text == ", ".join([HOLE] * len(values)) and all(n.text != r"\dots" for n in after.children):
        return values
    return [named_law(r, binder, subscript, rf"\mid {text}", [*map(binder.over, values)])]


def _is_free(r: Resolver, subscript: Lexeme | None) -> bool:
    """Whether it is `Q`, `q(z)` or `z ∼ Q`, with a letter that has no other meaning. A witness may choose that law."""
    if subscript is None or any(lexeme.kind in ("PROSE", "LOGIC") for lexeme in subscript.inner):
        return False
    law, points = tree_of(subscript.inner), list[Node]()
    if law.kind == "chain" and [mark.text for mark in law.marks] == [r"\sim"]:
        law, points = law.children[1], [law.children[0]]
    head, *groups = law.factors
    if not all(group.is_group("(") and not group.scripts for group in groups):
        return False
    names = {plain_name(point) for point in (*points, *(group.children[0] for group in groups))}
    is_letter = plain_name(head) in _LAW_LETTERS and not r.is_taken(head.text) and head.text not in r.context.masses
    return is_letter and len(names) < 2 and None not in names and head.text not in r.context.distributions


def named_law(
    r: Resolver, binder: Binder, subscript: Lexeme | None, condition: str = "", values: Sequence[Draft] = ()
) -> Draft:
    below, arguments, parameters = _law_arguments(r, subscript) or (spell([subscript] if subscript else []), [], None)
    text = rf"\mathbb{{E}}{below}\left[{HOLE} {condition}\right]"
    name = Template(text, operators.PROBABILITY if not condition and _is_free(r, subscript) else operators.MEAN)
    operands = (*arguments, *values, *(binder.parameters if parameters is None else parameters))
    return Draft(NAMED_LAW, Draft("apply", *operands, data=Value(name, text, SCALAR)))


def _law_arguments(r: Resolver, subscript: Lexeme | None) -> tuple[str, list[Draft], list[Draft]] | None:
    """`s' ∼ P(s, a)` with a hole for each argument, those arguments, and the law's other letters."""
    with suppress(Unread):
        node = tree_of(subscript.inner) if subscript else None
        if subscript and node and node.kind == "chain" and [mark.text for mark in node.marks] == [r"\sim"]:
            point, (head, *groups) = plain_name(node.children[0]), node.children[1].factors
            is_call = head.kind == "NAME" and len(groups) == 1 and groups[0].is_group("(") and not groups[0].scripts
            if point and is_call and point not in usage_in(groups[0]).mentioned:
                inside, arguments = calls.hollowed(r, groups[0].children[0])
                own = subscript._replace(kind="SUP", inner=tuple(lexemes_of(head)))
                return rf"_{{{point} \sim {written(head)}({inside})}}", arguments, Binder(r, [own]).parameters
    return None


def _is_squared_difference(group: Node) -> bool:
    inside = group.children[0]
    is_squared = [spell(script.inner) for script in group.scripts] == ["2"]
    return is_squared and inside.kind == "sum" and "-" in written(inside)


def _next_expectation(run: Run) -> int:
    """How many factors stand before the next expectation, or 0 if that does not follow the first one."""
    rest = run.rest()
    following = rest[2:3] if rest[1:] and rest[1].kind == "JOIN" else rest[1:2]
    signs = (*_EXPECTATIONS, *_VARIANCES, *_COVARIANCES)
    return int(
        bool(following) and following[0].text in signs and rest[0].text not in signs and rest[0].kind != "OPERATOR"
    )


def _law(r: Resolver, subscript: Lexeme | None) -> tuple[str, Draft, Draft, Draft] | None:
    """The name of the variable, the variable, its mean and its covariance, if the subscript gives a Gaussian."""
    if subscript is None or any(lexeme.kind in ("PROSE", "LOGIC") for lexeme in subscript.inner):
        return None
    node = tree_of(subscript.inner)
    if node.kind == "chain" and [mark.text for mark in node.marks] == [r"\sim"]:
        point, parameters = node.children[0], law_of(r.context, *node.children)
    elif len(node.factors) == 2 and (density := density_at(*node.factors)):
        point, parameters = density[0], density[1:]
    else:
        is_own_density = len(node.factors) == 2 and plain_name(node.factors[0]) == "p" and node.factors[1].is_group("(")
        if is_own_density and call_name(*node.factors) not in r.context.values:
            node = node.factors[1].children[0]
        name = plain_name(node) or ""
        given = r.context.dependence.laws.get(name)
        return (name, known(given[0]), known(given[1]), known(given[2])) if given else None
    if parameters is None or plain_name(point) is None:
        return None
    return *bound_symbol(r, point), r.side(parameters[0]), r.expression(parameters[1])


def _mean(
    r: Resolver, binder: Binder, body: Draft, subscript: Lexeme | None, law: tuple[str, Draft, Draft, Draft] | None
) -> Draft:
    if law:
        return Draft(MEAN_UNDER_LAW, body, *law[1:], data=subscript, place=subscript)
    return Draft(GIVEN, binder.over(body), named_law(r, binder, subscript)) if subscript else Draft(MEAN, body)


def _unknown_mean(binder: Binder, arguments: list[Draft], subscript: Lexeme | None, inside: str) -> Draft:
    text = rf"\mathbb{{E}}{spell([subscript]) if subscript else ''}\left[{inside}\right]"
    operands = (*map(binder.over, arguments), *binder.parameters)
    return Draft("apply", *operands, data=Value(Template(text, operators.MEAN), text, "operand"), place=subscript)


def _between_angles(r: Resolver, node: Node) -> Draft:
    subscript = node.script("SUB")
    law, binder = _law(r, subscript), Binder(r, [subscript] if subscript else [])
    with r.binding({law[0]: law[1]} if law else binder.variables):
        body = r.expression(node.children[0])
    return r.raised(_mean(r, binder, body, subscript, law), node.without(subscript).scripts)


def _under_law(builder: Builder, draft: Draft, body: Term, variable: Term, *parameters: Term) -> Term:
    """E_x leaves it open what becomes of another random letter, and E_{x ∼ N(..)} holds it fixed."""
    states_law = any(lexeme.text == r"\sim" for lexeme in draft.data.inner)
    if states_law or not set(builder.context.dependence.random_in(body)) - {variable.data}:
        return t.expect(body, variable, *parameters)
    name = Template(rf"\mathbb{{E}}{spell([draft.data])}\left[{HOLE}\right]", operators.MEAN)
    return t.apply(name, (closed(body, [variable], Binding()), *parameters), body.shape)


def _over_gaussians(builder: Builder, body: Term, *beside: Term) -> Term:
    """Over the Gaussians that the body has. Two are not known to be independent, so no term may hold both."""
    graph = builder.context.dependence
    body = builder.with_random_arguments(body)
    names = sorted({name for term in (body, *beside) for name in graph.random_in(term)})
    names = names or [name for name, law in graph.laws.items() if law][:1]
    laws = [law for name in names if (law := graph.laws[name])]
    is_known = len(laws) == len(names) > 0 and not any(graph.random_in(part) for law in laws for part in law[1:])
    is_known = is_known and not any(graph.has_random_sibling(term) for term in (body, *beside))
    if not is_known or not (len(laws) == 1 or _separates(builder, body)):
        return mean(body)
    for law in laws:
        body = t.expect(body, *law)
    return body


def _separates(builder: Builder, term: Term) -> bool:
    """Whether a term is a sum of parts that each hold one random variable at most."""
    if term.op in ("add", "neg"):
        return all(_separates(builder, arg) for arg in term.args)
    return len(builder.context.dependence.random_in(term)) <= 1


def _require_variables(builder: Builder, given: Sequence[Term]) -> None:
    if any(one.op in ("symbol", "item") and one.data in builder.context.events for one in given):
        raise Unread(r"an event is read as a condition only in `\Pr(B \mid A)` and `\mathbb{E}[X \mid A]`")


def _conditional(builder: Builder, body: Term, *given: Term) -> Term:
    if body.op == "apply" and body.data == Template(HOLE):  # its variables are hidden already
        # An inner mean over the same letter draws it anew, so the two can share one name.
        hidden = {v: t.symbol(v.data.rstrip() + " ", v.shape) for v in body.args[1:] if v.data.endswith("  ")}
        body = t.substitute(body.args[0], {v: w for v, w in hidden.items() if v.op == "symbol"})
    _require_variables(builder, given)
    return mean(builder.with_random_arguments(body), *map(builder.with_random_arguments, given))


def _covariance(builder: Builder, draft: Draft, *operands: Term) -> Term:
    first, second, *given = map(builder.with_random_arguments, operands)
    _require_variables(builder, given)
    left, right = (t.sub(operand, _over_gaussians(builder, operand, first, second)) for operand in (first, second))
    average = _over_gaussians(builder, t.mul(left, right if right.shape == SCALAR else t.transpose(right)))
    if average.op == "expect" and not given:
        return t.named(draft.data, average, *((first,) if first is second else (first, second)))
    return spread(draft.data, first, second, *given) if average.shape != MISFIT else average


def _variance_given(builder: Builder, draft: Draft, *operands: Term) -> Term:
    body, given = _conditional(builder, *operands).args
    return t.named(draft.data, spread(draft.data, body, body, given).args[0], body)


def _covariance_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    sizes.same((forms[0][1], forms[1][1]), SCALAR)
    return forms[0][0], forms[1][0]


MEAN = Construct(lambda builder, _, body: _over_gaussians(builder, body), is_linear=True, averages=True)
GIVEN = Construct(lambda builder, _, *args: _conditional(builder, *args), is_linear=True, averages=True)
FIELD = Construct(_field, scalar_shape)
NAMED_LAW = Construct(lambda _, __, name: t.operator("law", name))
MEAN_UNDER_LAW = Construct(_under_law, law_shape, averages=True)  # (body, variable, mean, covariance)
COVARIANCE = Construct(_covariance, _covariance_shape, averages=True)
_VARIANCE_GIVEN = Construct(
    _variance_given, lambda sizes, draft, forms: _covariance_shape(sizes, draft, forms[:1] * 2), averages=True
)
