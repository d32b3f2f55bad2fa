"""Two objectives have the same optimisers if one is a multiple of the other, plus a constant.

Like `congruence`, this is trusted. The probe only picks the multiple.
"""

from collections.abc import Iterator, Sequence, Set
from itertools import product

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.syntax.alphabet import core
from symbound.syntax.operators import EXTREME_POINT, HOLE, Template, operator_named

_MAX_SCALES = 24


def _objective(side: Term) -> tuple[Term, Sequence[Term]] | None:
    """With its variables."""
    is_optimiser = side.op == "apply" and side.args and operator_named(side.data) is EXTREME_POINT
    if not is_optimiser or side.args[0].data != Template(HOLE) or side.args[0].shape != SCALAR:
        return None
    body, *variables = side.args[0].args
    return (
        (body, variables) if all(v.op == "symbol" for v in variables) and not body.free.isdisjoint(variables) else None
    )


def _coefficients(term: Term, variables: Set[Term]) -> Iterator[Term]:
    """Of each of its terms that has a variable."""
    if term.op in ("add", "neg", "named"):
        for arg in term.args[:1] if term.op == "named" else term.args:
            yield from _coefficients(arg, variables) if arg.free & variables else ()
    elif term.op == "div" and not term.args[1].free & variables:
        yield from (t.div(inner, term.args[1]) for inner in _coefficients(term.args[0], variables))
    elif term.op == "mul":
        constants = [arg for arg in term.args if arg.shape == SCALAR and not arg.free & variables]
        yield t.mul(t.ONE, *(arg.args[0] if arg.op == "neg" else arg for arg in constants))
    else:
        yield t.ONE


def same_optimisers(claim: Fact) -> tuple[Fact, Fact] | None:
    """An equation between the changes of the objectives, and the sign of the multiple in it."""
    relation, left, right = claim
    one, other = _objective(left), _objective(right)
    if relation != "=" or not one or not other or one[1] != other[1] or left.args[1:] != right.args[1:]:
        return None
    if left.data.replace("argmax", "argmin", 1) != right.data.replace("argmax", "argmin", 1):
        return None
    variables = set(one[1])
    members = (part for part in t.subterms(one[0], other[0]) if part.op in ("item", "apply"))
    families = {
        core(part.data) for part in members if part.args and part.args[0].op == "index" and not part.free <= claim.free
    }
    if families & {core(v.data) for v in variables}:  # the wⱼ under a sum may be the entries of 𝐰
        return None
    elsewhere = {v: t.symbol(f"{v.data.strip()}'' ", v.shape) for v in variables}
    own, theirs = (t.sub(body, t.substitute(body, elsewhere)) for body in (one[0], other[0]))
    theirs = theirs if left.data == right.data else t.neg(theirs)
    counts = sorted((v for v in claim.free if v.op == "dimension"), key=repr)
    pairs = product(*(dict.fromkeys(_coefficients(body, variables)) for body in (one[0], other[0])))
    scales = [t.ONE, *(t.div(*pair) for pair in pairs), *counts, *(t.div(t.ONE, count) for count in counts)]
    for scale in list(dict.fromkeys(scales))[:_MAX_SCALES]:
        if Probe(equation := Fact("=", own, t.mul(scale, theirs))).agrees(equation):
            return equation, t.sign(">", scale)
    return None
