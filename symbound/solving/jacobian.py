"""The derivative of a column by a column. The kernel has gradients only, so it proves that ∇(vᵀg) = Mᵀv for every v."""

from collections.abc import Sequence
from contextlib import suppress

from symbound.elaborate.substitution import unused_symbol
from symbound.errors import NotProved
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Fact, Term
from symbound.printing import term_text
from symbound.search.binders import gradient_of
from symbound.solving.length import length
from symbound.solving.proof import Derived, as_meant, hypotheses_of, verdict_on
from symbound.solving.reduction import FAULTS, Reducer, without_equations
from symbound.solving.simplification import Simplifier, worked_out
from symbound.verdict import CERTIFIED, Premise


def is_jacobian(term: Term) -> bool:
    return term.op == "diff" and all(arg.shape not in (SCALAR, MISFIT) and arg.shape[1] == 1 for arg in term.args)


def jacobian(term: Term, premises: Sequence[Premise]) -> Derived:
    """It has a row for each entry of what is differentiated. That of a gradient is the Hessian."""
    body, variable, point = term.args
    direction = unused_symbol("v", body.shape, *term.args, *(side for one in premises for side in one.fact[1:]))
    gradient = t.diff(t.mul(t.transpose(direction), body), variable, point)
    gradient = as_meant(Fact("=", gradient, gradient), premises).left
    along = worked_out(gradient, premises).term
    plain = without_equations(hypotheses_of(premises))
    with suppress(*FAULTS):
        ws = Reducer(plain, along)
        slope = gradient_of(ws, ws.term(ws.defined(along), along.shape), direction)
        shape, writer = (body.shape[0], variable.shape[0]), Simplifier(along, plain).writer
        rough = [ws.term(ws.transposed(slope or {}), shape)]
        if shape[0] == shape[1]:  # a Hessian is symmetric, and may read better transposed
            rough.append(ws.term(slope or {}, shape))
        for value in (*sorted(map(writer.shortest, rough), key=length), rough[0]):
            verdict = verdict_on(Fact("=", gradient, t.mul(t.transpose(value), direction)), premises)
            if verdict.status in CERTIFIED and direction not in value.free:
                return Derived(value, verdict)
    raise NotProved(f"no closed form was found for the Jacobian of {term_text(body)} by {term_text(variable)}")
