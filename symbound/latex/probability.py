"""Expectations, covariances and Gaussian densities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.kernel import terms as t
from symbound.latex import calculus, calls, derivatives, letters
from symbound.latex.binders import Binder
from symbound.latex.context import Context
from symbound.latex.draft import HOLE, Draft, Value, known, product, scalar_function
from symbound.latex.logarithms import in_given_base
from symbound.latex.run import Run
from symbound.latex.syntax import Node, parse_tokens, written
from symbound.latex.tokens import Token, spell, unread
from symbound.latex.usage import (
    IDENTITIES,
    SIZE_LETTERS,
    call_name,
    has_lone_argument,
    has_several_arguments,
    is_transpose,
    plain_name,
)
from symbound.latex.vocabulary import FROBENIUS

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

_EXPECTATIONS = (r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}", r"\mathsf{E}", "E")
_VARIANCES = (r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}", r"\mathrm{V}")
_COVARIANCES = (r"\mathrm{Cov}", r"\mathrm{cov}")
_NORMALS = (r"\mathcal{N}", r"\mathrm{N}", "N", r"\mathrm{Normal}", r"\mathscr{N}", r"\mathsf{N}")
_DIVERGENCES = (r"\mathrm{KL}", r"D_{KL}", r"D_{\mathrm{KL}}", r"\mathrm{D}_{\mathrm{KL}}", r"\mathbb{D}_{\mathrm{KL}}")


def operator(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The expectation, covariance or density that starts at this node, if one does."""
    following = run.peek()
    if node.kind != "NAME" or following is None:
        return None
    is_bracketed = following.is_group("(", "[", r"\{")
    if node.text in _EXPECTATIONS and not letters.is_taken(r, node.text):
        is_sign = node.text in _EXPECTATIONS[:2] or r"\sim" in spell(node.scripts)
        return _expectation(r, node, run) if is_bracketed or is_sign else None
    if node.text in (*_VARIANCES, *_COVARIANCES) and is_bracketed and not node.scripts:
        inside = following.children[0]
        if inside.kind != "chain" and (inside.kind != "list" or [mark.text for mark in inside.marks] == [","]):
            operands = [r.expression(member) for member in run.take().children[0].members]
            return r.raised(Draft("covariance", operands[0], operands[-1], data=node.text), following.scripts)
    if is_bracketed and plain_name(node) in _DIVERGENCES and (divergence := _divergence(r, node, following)):
        return r.raised(divergence, run.take().scripts)
    if density := _density(node, following):
        point, mean, covariance = density
        draft = Draft("density", r.expression(point), r.side(mean), r.expression(covariance), place=node.token)
        return r.raised(draft, run.take().scripts)
    return None


def _divergence(r: Resolver, node: Node, group: Node) -> Draft | None:
    """Kullback and Leibler's, between two Gaussians, unless the text gives it a meaning of its own."""
    inside = group.children[0]
    if inside.kind != "list" or [mark.text for mark in inside.marks] not in ([r"\|"], [","]):
        return None
    first, second = (gaussian(r.context, member) for member in inside.children)
    if not (first and second) or r.context.knows(call_name(node, group)) or r.context.knows(str(plain_name(node))):
        return None
    parameters = (r.side(first[0]), r.expression(first[1]), r.side(second[0]), r.expression(second[1]))
    return in_given_base(r, Draft("divergence", *parameters, place=node.token))


def _density(function: Node, group: Node) -> tuple[Node, ...] | None:
    inside = group.children[0] if group.is_group("(") else group
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    is_density = function.text in _NORMALS and not function.scripts and marks in ([";", ","], [r"\mid", ","])
    return inside.children if is_density else None


def gaussian(context: Context, node: Node) -> tuple[Node, ...] | None:
    """The mean and the covariance of `N(mean, covariance)`, or of a name that was given as one."""
    node = context.distributions.get(plain_name(node) or "", node)
    if len(node.factors) != 2 or node.factors[0].text not in _NORMALS:
        return None
    function, group = node.factors
    if function.without(size := function.script("SUB")).scripts or (size and not _is_a_size(size)):
        return None  # such as a truncated one
    if not group.is_group("(", "[") or group.scripts or group.children[0].kind != "list":
        return None
    inside = group.children[0]
    if [mark.text for mark in inside.marks] not in ([","], [";"]):
        return None
    mean, covariance = inside.children
    if size and covariance.text in IDENTITIES and not covariance.scripts:
        covariance = covariance._replace(scripts=(size,)) if covariance.kind == "NAME" else covariance
    return mean, covariance


def _is_a_size(script: Token) -> bool:
    first, *others = script.inner
    return not others and (first.kind == "NUMBER" or first.text in SIZE_LETTERS)


def law_of(context: Context, variable: Node, node: Node) -> tuple[Node, ...] | None:
    """The same, for what follows `x ~`, which may be a density such as `N(x; mean, covariance)`."""
    density = _density(*node.factors) if len(node.factors) == 2 and not node.factors[1].scripts else None
    return density[1:] if density and plain_name(density[0]) == plain_name(variable) else gaussian(context, node)


def _expectation(r: Resolver, node: Node, run: Run) -> Draft:
    subscript, group = node.script("SUB"), run.peek()
    outer = node.without(subscript).scripts
    law, binder = _law(r, subscript), Binder(r, [subscript] if subscript else [])
    with r.binding({law[0]: law[1]} if law else binder.variables):
        if group and group.is_group("(", "[", r"\{") and has_several_arguments(group):
            inside, arguments = calls.hollowed(r, run.take().children[0])
            return r.raised(_unknown_mean(binder, arguments, subscript, inside), outer + group.scripts)
        if group and group.is_group("[") and _is_squared_difference(group):
            raise unread(group.scripts[0], "it squares the difference or its mean: write `E[(..)^2]` or `(E[..])^2`")
        is_last_transposed = group and group.scripts and all(map(is_transpose, group.scripts)) and not run.peek(1)
        if group and (
            group.is_group("[", r"\{") or (group.is_group("(") and (has_lone_argument(group) or is_last_transposed))
        ):
            body, outer = r.expression(run.take().children[0]), outer + group.scripts
        elif group and group.is_group("(") and group.scripts and not run.peek(1):
            raise unread(group.scripts[0], "it belongs to the bracket or to the expectation: write `E[..]`")
        elif end := _next_expectation(run):  # E X E Y: the later one is a constant
            body = r.product(Run(run.rest()[:end]))
            run.position += end
        else:
            body = derivatives.operand(r, node, run, [law[1]] if law else None)
    return r.raised(_mean(binder, body, subscript, law), outer)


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


def _law(r: Resolver, subscript: Token | None) -> tuple[str, Draft, Draft, Draft] | None:
    """The name of the variable, the variable, its mean and its covariance, if the subscript gives a Gaussian."""
    if subscript is None or any(token.kind in ("PROSE", "LOGIC") for token in subscript.inner):
        return None
    node = parse_tokens(subscript.inner)
    if node.kind == "chain" and [mark.text for mark in node.marks] == [r"\sim"]:
        point, parameters = node.children[0], law_of(r.context, *node.children)
    elif len(node.factors) == 2 and (density := _density(*node.factors)):
        point, parameters = density[0], density[1:]
    else:
        is_own_density = len(node.factors) == 2 and plain_name(node.factors[0]) == "p" and node.factors[1].is_group("(")
        if is_own_density and call_name(*node.factors) not in r.context.values:
            node = node.factors[1].children[0]
        name = plain_name(node) or ""
        given = r.context.laws.get(name)
        return (name, known(given[0]), known(given[1]), known(given[2])) if given else None
    if parameters is None or plain_name(point) is None:
        return None
    return *calculus.bound_symbol(r, point), r.side(parameters[0]), r.expression(parameters[1])


def _mean(binder: Binder, body: Draft, subscript: Token | None, law: tuple[str, Draft, Draft, Draft] | None) -> Draft:
    if law:
        return Draft("expect", body, *law[1:], data=spell(subscript.inner if subscript else ()), place=subscript)
    return _unknown_mean(binder, [body], subscript, HOLE) if subscript else Draft("mean", body)


def _unknown_mean(binder: Binder, arguments: list[Draft], subscript: Token | None, inside: str) -> Draft:
    text = rf"\mathbb{{E}}{spell([subscript]) if subscript else ''}\left[{inside}\right]"
    operands = (*map(binder.over, arguments), *binder.parameters)
    return Draft("apply", *operands, data=Value(text, text, "operand"), place=subscript)


def angle_brackets(r: Resolver, node: Node) -> Draft:
    """An inner product if a comma stands between them, and otherwise an expectation."""
    inside, subscript = node.children[0], node.script("SUB")
    scripts = node.without(subscript).scripts
    if inside.kind not in ("list", "chain"):
        law, binder = _law(r, subscript), Binder(r, [subscript] if subscript else [])
        with r.binding({law[0]: law[1]} if law else binder.variables):
            body = r.expression(inside)
        return r.raised(_mean(binder, body, subscript, law), scripts)
    if [mark.text for mark in inside.marks] != [","]:
        raise unread(node.token, "an inner product has two members, with a comma between them")
    left, right = map(r.expression, inside.children)
    kind = spell(subscript.inner) if subscript else ""
    weight = letters.lookup(r, subscript) if subscript else None
    if subscript and weight and weight.op == "term" and weight.data.shape != t.SCALAR:
        return r.raised(product(Draft("transpose", left), r.script(subscript), right), scripts)
    if kind in ("", "2", *FROBENIUS):
        return r.raised(Draft("inner", left, right, data="F" if kind in FROBENIUS else None, place=node.token), scripts)
    below, varying = letters.template(r, subscript)
    return r.raised(scalar_function(rf"\langle {HOLE}, {HOLE} \rangle{below}", left, right, *varying), scripts)
