"""Gaussian laws, their densities, and the divergence between two."""

from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.logarithms import in_given_base
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import unused_symbol
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.trees import Node
from symbound.syntax.usage import IDENTITIES, SIZE_LETTERS, call_name, plain_name

_NORMALS = (r"\mathcal{N}", r"\mathrm{N}", "N", r"\mathrm{Normal}", r"\mathscr{N}", r"\mathsf{N}")
DIVERGENCES = (r"\mathrm{KL}", r"D_{KL}", r"D_{\mathrm{KL}}", r"\mathrm{D}_{\mathrm{KL}}", r"\mathbb{D}_{\mathrm{KL}}")


def density_or_divergence(r: Resolver, node: Node, run: Run) -> Draft | None:
    group = run.peek()
    if node.kind != "NAME" or group is None or not group.is_group("(", "[", r"\{"):
        return None
    if plain_name(node) in DIVERGENCES and (divergence := _divergence(r, node, group)):
        return r.raised(divergence, run.take().scripts)
    if found := density_at(node, group):
        point, mean, covariance = found
        draft = Draft(DENSITY, r.expression(point), r.side(mean), r.expression(covariance), place=node.lexeme)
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
    return in_given_base(r, Draft(DIVERGENCE, *parameters, place=node.lexeme))


def density_at(function: Node, group: Node) -> tuple[Node, ...] | None:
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


def _is_a_size(script: Lexeme) -> bool:
    first, *others = script.inner
    return not others and (first.kind == "NUMBER" or first.text in SIZE_LETTERS)


def law_of(context: Context, variable: Node, node: Node) -> tuple[Node, ...] | None:
    """The same, for what follows `x ~`, which may be a density such as `N(x; mean, covariance)`."""
    density = density_at(*node.factors) if len(node.factors) == 2 and not node.factors[1].scripts else None
    return density[1:] if density and plain_name(density[0]) == plain_name(variable) else gaussian(context, node)


def law_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    """The last three arguments are a variable, its mean and its covariance."""
    variable, mean, covariance = forms[-3:]
    sizes.same_size(variable[1], 1)
    sizes.same(mean, variable)
    sizes.same(covariance, (variable[0], variable[0]))
    return forms[0] if len(forms) > 3 else SCALAR


def _divergence_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    law_shape(sizes, draft, [forms[2], *forms[:2]])
    return law_shape(sizes, draft, [forms[0], *forms[2:]])


def _density(point: Term, mean: Term, covariance: Term) -> Term:
    offset = t.sub(point, mean)
    if point.shape == SCALAR:
        square, volume = t.div(t.power(offset, t.TWO), covariance), t.mul(t.TWO, t.PI, covariance)
    else:
        square = t.mul(t.transpose(offset), t.inv(covariance), offset)
        volume = t.mul(t.power(t.mul(t.TWO, t.PI), t.dimension(point.shape[0])), t.det(covariance))
    body = t.mul(t.div(t.ONE, t.sqrt(volume)), t.exp(t.neg(t.mul(t.div(t.ONE, t.TWO), square))))
    return t.named(r"\mathcal{N}", body, point, mean, covariance)


def _mean_log_ratio(mean: Term, covariance: Term, other_mean: Term, other_covariance: Term) -> Term:
    """The mean of log p - log q under p, for Gaussians p and q."""
    point = unused_symbol("z", mean.shape, mean, covariance, other_mean, other_covariance)
    body = t.sub(t.log(_density(point, mean, covariance)), t.log(_density(point, other_mean, other_covariance)))
    return t.expect(body, point, mean, covariance)


DENSITY = Construct(lambda _, __, *args: _density(*args), law_shape)  # (point, mean, covariance)
DIVERGENCE = Construct(lambda _, __, *args: _mean_log_ratio(*args), _divergence_shape)  # of two laws
LAW = Construct(lambda _, __, variable, *rest: variable, law_shape)  # the hypothesis (variable, mean, covariance)
