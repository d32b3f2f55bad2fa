"""A few samples, to tell a search for a proof that it would be in vain. They refute nothing."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.precision import working_precision

from .evaluator.matrices import Unknown
from .evaluator.spaces import is_about_chance
from .evaluator.truth import PRECISIONS, refutes
from .recall import RecallingMeter
from .search import Search
from .unknowns import cases
from .worlds import ATTEMPT_WORK, world_of

SAMPLES, WORK = 5, 400


@lru_cache(maxsize=64)
def looks_false(claim: Fact, hypotheses: tuple[Fact, ...]) -> bool:
    """Whether it fails at one of the first samples, with some choice of its unknown functions."""
    if not claim.fits or is_about_chance(claim, *hypotheses):
        return False
    with suppress(RecursionError, Unknown), working_precision(PRECISIONS[0]):
        for case in islice(cases(claim, hypotheses), 1):
            claim, hypotheses = case.claim, tuple(case.hypotheses)
        claim, *given = _with_affine_functions([claim, *hypotheses])
        search = Search(claim, world_of(tuple(given)), 2 * WORK)
        for sizes in islice(search.schedule(0), SAMPLES) if search.is_possible else ():
            if (model := search.sample(sizes)) and search.truth(model.point) is False:
                whole = search.world.complete(model.point, search.rest, RecallingMeter(ATTEMPT_WORK), rounds=2)
                return whole is not None and refutes(whole, claim, search.world.facts)
            if search.work > WORK:
                break
    return False


def _with_affine_functions(facts: Sequence[Fact]) -> list[Fact]:
    """With a + b (c₁·x + c₂·y) for each f(x, y), where a, b and the c are new letters."""
    functions: dict[object, int] = {}
    done: dict[Term, Term] = {}

    def affine(call: Term, args: list[Term]) -> Term:
        n = functions.setdefault((call.data, call.shape, *(arg.shape for arg in args)), len(functions))
        constant, slope = (t.symbol(f"{{{n}{part}}}", call.shape) for part in "ab")
        parts = [t.inner(t.symbol(f"{{{n}c{k}}}", arg.shape), arg) for k, arg in enumerate(args)]
        if len(args) == 1 and args[0].shape == SCALAR:
            parts = args
        return t.add(constant, t.mul(t.add(*parts), slope)) if args else constant

    def visit(term: Term) -> Term:
        if term not in done:
            args = list(map(visit, term.args))
            done[term] = affine(term, args) if term.op == "apply" else t.with_args(term, *args) if args else term
        return done[term]

    return [Fact(relation, visit(left), visit(right)) for relation, left, right in facts]
