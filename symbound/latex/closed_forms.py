"""Functions that the kernel does not have, written in terms of those that it has."""

from math import factorial

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term

MAX_FACTORIAL = 100


def known_function(template: str, arguments: tuple[Term, ...]) -> Term | None:
    """The meaning of a function of scalars that would otherwise be opaque."""
    if any(argument.shape != SCALAR for argument in arguments):
        return None
    name = template.partition(r"\left(")[0]
    match template.removeprefix(name), name, arguments:
        case r"\left(□\right)", r"\sinh" | r"\cosh" | r"\tanh", [x]:
            odd, even = t.sub(t.exp(x), t.exp(t.neg(x))), t.add(t.exp(x), t.exp(t.neg(x)))
            return t.named(name, t.div(even if name == r"\cosh" else odd, even if name == r"\tanh" else t.TWO), x)
        case r"\left(□, □\right)", r"\max" | r"\min", [a, b]:
            gap = t.absolute(t.sub(a, b))
            return t.named(name, t.div(t.add(a, b, gap if name == r"\max" else t.neg(gap)), t.TWO), a, b)
        case r"\left(□\right)!", "", [n] if n.op == "number" and n.data in range(MAX_FACTORIAL):
            return t.number(factorial(int(n.data)))
    return None


def density(point: Term, mean: Term, covariance: Term) -> Term:
    offset = t.sub(point, mean)
    if point.shape == SCALAR:
        square, volume = t.div(t.power(offset, t.TWO), covariance), t.mul(t.TWO, t.PI, covariance)
    else:
        square = t.mul(t.transpose(offset), t.inv(covariance), offset)
        volume = t.mul(t.power(t.mul(t.TWO, t.PI), t.dimension(point.shape[0])), t.det(covariance))
    body = t.mul(t.div(t.ONE, t.sqrt(volume)), t.exp(t.neg(t.mul(t.div(t.ONE, t.TWO), square))))
    return t.named(r"\mathcal{N}", body, point, mean, covariance)


def divergence(mean: Term, covariance: Term, other_mean: Term, other_covariance: Term) -> Term:
    """The mean of log p - log q under p, for Gaussians p and q."""
    point = unused_symbol("z", mean.shape, mean, covariance, other_mean, other_covariance)
    body = t.sub(t.log(density(point, mean, covariance)), t.log(density(point, other_mean, other_covariance)))
    return t.expect(body, point, mean, covariance)


def unused_symbol(letter: str, shape: t.Shape, *beside: Term) -> Term:
    """A symbol that no text can name, since the reader drops braces round a name."""
    taken = {part.data for part in t.subterms(*beside)}
    while letter in taken:
        letter += "'"
    return t.symbol("{" + letter + "}", shape)
