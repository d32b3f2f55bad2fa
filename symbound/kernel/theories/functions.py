"""Smooth, Lipschitz and convex functions (Nesterov, Lectures on Convex Optimization, sections 1.2 and 2.1).

Each law takes the derivative of a scalar f. Its guards speak of fresh points u and v, and so hold on the whole space.
A supplied gradient g or Hessian H is written in u.
"""

from ..algebra import Algebra
from ..calculus import Law, constant_in, require
from ..domain import opened
from ..rules import eq, ge
from ..terms import (
    HALF,
    SCALAR,
    TWO,
    Fact,
    Term,
    absolute,
    diff,
    fresh,
    identity,
    mul,
    norm,
    power,
    sign,
    sub,
    substitute,
    trace,
    transpose,
)
from ..theory import Theory


def half_square(x: Term) -> Term:
    return mul(HALF, power(norm(x), TWO))


class _Points:
    """The function of a derivative, and two fresh points."""

    def __init__(self, binder: Term, *constants: Term, g: Term | None = None) -> None:
        self.u, self.f = opened(binder)
        self.g = g or self.u
        require(self.f.shape == SCALAR and self.g.shape == self.u.shape, "f is no scalar, or g does not fit it")
        require(all(constant.shape == SCALAR for constant in constants), "a constant is no scalar")
        constant_in(self.u, *constants)
        self.v = fresh(self.u, binder, self.u, self.g, *constants)
        self.step = sub(self.v, self.u)

    def change(self, term: Term) -> Term:
        return sub(substitute(term, {self.u: self.v}), term)

    def above_tangent(self) -> Term:
        return sub(self.change(self.f), trace(mul(transpose(self.g), self.step)))


def fermat(_: Algebra, binder: Term) -> list[Fact]:
    p = _Points(binder)
    return [ge(p.f, substitute(p.f, {p.u: binder.args[2]})), sign("=", binder)]


def norm_gradient_le(_: Algebra, binder: Term, G: Term) -> list[Fact]:
    p = _Points(binder, G)
    return [ge(mul(G, norm(p.step)), absolute(p.change(p.f))), ge(G, norm(binder))]


def mean_value_inequality(_: Algebra, binder: Term, G: Term) -> list[Fact]:
    p = _Points(binder, G)
    return [ge(G, norm(diff(p.f, p.u))), ge(mul(G, norm(p.step)), absolute(p.change(p.f)))]


def descent_lemma(_: Algebra, binder: Term, g: Term, L: Term) -> list[Fact]:
    p = _Points(binder, L, g=g)
    lipschitz = ge(mul(L, norm(p.step)), norm(p.change(g)))
    return [eq(diff(p.f, p.u), g), lipschitz, ge(mul(L, half_square(p.step)), absolute(p.above_tangent()))]


def _between_quadratics(p: _Points, mu: Term, L: Term) -> list[Fact]:
    return [ge(p.above_tangent(), mul(mu, half_square(p.step))), ge(mul(L, half_square(p.step)), p.above_tangent())]


def convexity_le_smoothness(_: Algebra, binder: Term, g: Term, mu: Term, L: Term) -> list[Fact]:
    return [*_between_quadratics(_Points(binder, mu, L, g=g), mu, L), ge(L, mu)]


def cocoercivity(_: Algebra, binder: Term, g: Term, mu: Term, L: Term) -> list[Fact]:
    """For f between two quadratics. With μ = 0 it is the usual inequality for a smooth convex function."""
    p = _Points(binder, mu, L, g=g)
    excess = mul(sub(L, mu), sub(p.above_tangent(), mul(mu, half_square(p.step))))
    return [*_between_quadratics(p, mu, L), ge(excess, half_square(sub(p.change(g), mul(mu, p.step))))]


def _curvature(binder: Term, g: Term, H: Term, c: Term, relation: str) -> list[Fact]:
    """That H is the Hessian; then the bound c on f's gap above its tangents, and the same bound on H."""
    p = _Points(binder, c, g=g)
    v, bound = p.v, mul(c, identity(p.u.shape[0]))
    require(p.u.shape[1] == 1 and H.shape == bound.shape and p.v not in H.free, "H does not fit a Hessian")
    second = eq(diff(g, p.u), H) if p.u.shape == SCALAR else eq(diff(mul(transpose(v), g), p.u), mul(H, v))
    gap = Fact(relation, p.above_tangent(), mul(c, half_square(p.step)))
    return [eq(diff(p.f, p.u), g), second, gap, Fact(relation, H, bound)]


def hessian_le(_: Algebra, binder: Term, g: Term, H: Term, L: Term) -> list[Fact]:
    """The first guard is spare: a supergradient that is continuous is the gradient."""
    return _curvature(binder, g, H, L, "<=")[1:]


def hessian_ge(_: Algebra, binder: Term, g: Term, H: Term, mu: Term) -> list[Fact]:
    return _curvature(binder, g, H, mu, ">=")[1:]


def taylor_le(_: Algebra, binder: Term, g: Term, H: Term, L: Term) -> list[Fact]:
    *derivatives, gap, bound = _curvature(binder, g, H, L, "<=")
    return [*derivatives, bound, gap]


def taylor_ge(_: Algebra, binder: Term, g: Term, H: Term, mu: Term) -> list[Fact]:
    *derivatives, gap, bound = _curvature(binder, g, H, mu, ">=")
    return [*derivatives, bound, gap]


THEORY = Theory(
    laws={
        law.__name__: Law(("diff",), law, cites, evaluates=False)
        for law, cites in (
            (fermat, ""),
            (norm_gradient_le, ""),
            (mean_value_inequality, "the mean value theorem"),
            (descent_lemma, "the descent lemma"),
            (convexity_le_smoothness, ""),
            (cocoercivity, "co-coercivity of the gradient"),
        )
    }
    | {
        law.__name__: Law(("diff",), law, "Taylor's theorem", evaluates=False)
        for law in (hessian_le, hessian_ge, taylor_le, taylor_ge)
    }
)
