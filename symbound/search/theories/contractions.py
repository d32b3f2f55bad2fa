"""‖M‖ ≤ c from −cI ⪯ M ⪯ cI, and so ‖Mᵏx‖ ≤ cᵏ‖x‖: the step of gradient descent on a quadratic."""

from symbound.kernel import terms as t
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.spectra import spectral
from symbound.search.hooks import as_goal, is_defined
from symbound.search.order import added
from symbound.search.workspace import Node, Workspace


def _bounded(ws: Workspace, M: Term, c: Term) -> Node | None:
    """c ≥ ‖M‖, with the normal form of just that."""
    if M.op == c.op == "pow" and M.args[1] is c.args[1]:
        (base, k), size = M.args, spectral(M.args[0])
        inner, power = _bounded(ws, base, c.args[0]), ws.apply("spectral_norm_pow_le", base, k)
        if not (inner and power and (count := ws.positive(ws.normal(k)))):
            return None
        rises = ws.derive("pow_le_pow", [c.args[0], size, k], inner, ws.derive("spectral_norm_nonneg", [base]), count)
        return added(ws, rises, power)
    if M.shape[0] != M.shape[1] or ws.transposed(poly := ws.normal(M)) != poly or not is_defined(ws, M, c):
        return None
    multiple, proofs = t.mul(c, t.identity(M.shape[0])), []
    for gap in (t.sub(multiple, M), t.add(multiple, M)):
        if not (node := ws.pursue(t.sign(">=", gap))):
            return None
        proofs.append(ws.transport(node, ws.normal(gap)))
    return ws.derive("spectral_norm_le", [M, c], *proofs)


def by_spectrum(ws: Workspace, goal: Fact) -> Node | None:
    _, large, small = oriented(goal)
    return _bounded(ws, small.args[0], large) if t.kind(small) == "spectral_norm" else None


def by_contraction(ws: Workspace, goal: Fact) -> Node | None:
    _, large, small = oriented(goal)
    product = small.args[0] if small.op == "norm" else small
    if product is small or product.op != "mul" or len(product.args) != 2 or large.op != "mul":
        return None
    M, x = product.args
    if M.shape == SCALAR or large.args[-1] is not t.norm(x) or not (size := ws.nonneg(ws.normal(t.norm(x)))):
        return None
    bound = _bounded(ws, M, t.mul(*large.args[:-1]))
    return bound and as_goal(ws, goal, added(ws, ws.times(size, bound), ws.derive("norm_mul_le", [M, x])))
