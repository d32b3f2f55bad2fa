"""An inequality between means, from the same given the past."""

from symbound.kernel import terms as t
from symbound.kernel.algebra import minus
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.probability import is_conditioning, known, mean
from symbound.search.forms import raised, single
from symbound.search.workspace import Node, Workspace

from .knowledge import is_known, stated
from .means import means_of


def _past(ws: Workspace, terms: list[Term]) -> tuple[Term, ...] | None:
    """The condition of a hypothesis, at the earliest step that these terms name."""
    conditions = dict.fromkeys(one.args[1:] for one in stated(ws, "mean") if one.args[1:])
    places = {part.args for part in t.subterms(*terms) if part.op == "item" and len(part.args) == 1}

    def is_earliest(place: tuple[Term, ...]) -> bool:
        return place in places and all(ws.nonneg(ws.normal(t.sub(other, *place))) for (other,) in places)

    usable = (given for given in conditions if is_conditioning(given))
    return next((given for given in usable if given[0].op != "item" or is_earliest(given[0].args)), None)


def from_conditional(ws: Workspace, term: Term, fact: Fact) -> Node | None:
    if fact.relation not in ("<=", ">=") or fact.left.shape != SCALAR or ws.memory.get("total expectation") == fact:
        return None
    written = [part for part in t.subterms(*fact[1:]) if t.kind(part) == "mean"]
    if any(one.args[1:] for one in written) or not (given := _past(ws, written)):
        return None
    ws.memory["total expectation"] = fact
    means, poly = means_of(ws), ws.difference(fact)
    own = {means.atom(one): one for one in written if one.shape == SCALAR}
    pairs: list[tuple[Term, Term]] = []  # each mean with its coefficient
    rest = poly
    for key, value in poly.items():
        if len(found := [part for part in key[0] if part[0] in own]) == 1 and found[0][1] == 1:
            scale = ws.product({key: value}, single(raised((found[0],), -1)))
            pairs.append((ws.term(scale), own[found[0][0]]))
            rest = minus(rest, {key: value})
    inner = [mean(one.args[0], *given) for _, one in pairs]
    if not all(is_known(ws, part, ()) for part in (ws.term(rest), *(scale for scale, _ in pairs))):
        return None
    if not pairs or not all(map(means.exists, inner)):
        return None
    body = t.add(ws.term(rest), *(t.mul(scale, one) for (scale, _), one in zip(pairs, inner, strict=True)))
    ws.written.append(body)
    try:
        each = ws.prove(t.sign(">=", body))
    finally:
        ws.written.pop()
    towers = [means.note(mean(one), means.law("mean_tower", mean(one))) for one in inner] if each else []
    if not each or not all(towers):
        return None
    parts = [t.mul(known(scale), mean(one)) for (scale, _), one in zip(pairs, inner, strict=True)]
    if not (split := means.note(mean(body), means.law("mean_linear", mean(body), t.add(known(ws.term(rest)), *parts)))):
        return None
    undone = [
        lambda holes, scale=scale, tower=tower: t.mul(scale, holes(tower))
        for (scale, _), tower in zip(pairs, towers, strict=True)
    ]
    return ws.transport(ws.derive("mean_nonneg", [mean(body)], each), poly, [split.times(1), *undone])


def for_a_function(ws: Workspace, term: Term, fact: Fact) -> Node | None:
    """Where a function is described for all points, other ways would use up the budget first."""
    return from_conditional(ws, term, fact) if ws.general else None
