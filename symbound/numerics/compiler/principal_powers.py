"""The principal power of a product of two semidefinite matrices, such as (AB)^½ in the Fréchet distance.

The product is not symmetric, so the kernel gives that power no value. It is defined here by one that has a value:
(AB)ᵖ = A^½ (A^½ B A^½)ᵖ A^−½, which is the kernel's power wherever AB is symmetric.
"""

from __future__ import annotations

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.numerics.compiler.rewriting import Rewriter, grouped, pulled_apart, times, whole_number


def with_symmetric_roots(term: Term, rewriter: Rewriter) -> Term:
    done: dict[tuple[Term, bool], Term] = {}

    def has_sign(relation: str, matrix: Term) -> bool:
        return matrix.shape[0] == matrix.shape[1] and rewriter.proves(t.sign(relation, matrix))

    def principal(power: Term, traced: bool) -> Term:
        numbers, matrices = grouped(power.args[0])
        exponent = t.HALF if power.op == "sqrt" else power.args[1]
        if len(matrices) != 2 or t.is_integer(exponent) or whole_number(exponent) is not None:
            return power
        if rewriter.is_symmetric(power.args[0]) or not all(has_sign(">=", matrix) for matrix in matrices):
            return power
        for outer, inner in (matrices, matrices[::-1]):
            if traced or has_sign(">", outer):
                root = t.sqrt(outer)
                core = t.power(times(*numbers, root, inner, root), exponent)
                factors = [root, core, t.inv(root)]
                return core if traced else t.mul(*(factors if outer is matrices[0] else factors[::-1]))
        return power

    def visit(part: Term, traced: bool) -> Term:
        """Where only the trace counts, a similar matrix serves, and neither factor need be regular."""
        if part.args and (part, traced) not in done:
            places = _traced_places(part) if traced or part.op == "trace" else []
            whole = t.with_args(part, *[visit(arg, place in places) for place, arg in enumerate(part.args)])
            is_power = whole.op in ("sqrt", "pow") and whole.shape != SCALAR
            done[part, traced] = principal(whole, traced) if is_power else whole
        return done.get((part, traced), part)

    return visit(term, False)


def as_congruence(matrix: Term, rewriter: Rewriter) -> tuple[Term, Term] | None:
    """M and a semidefinite B with M B Mᵀ equal to the matrix, if it is written so."""
    number, factors = pulled_apart(matrix)
    half = len(factors) // 2
    if not half:
        return None
    outer = t.mul(*factors[:half])
    middle = times(number, *factors[half:-half] or [t.identity(outer.shape[1])])
    claim = Fact("=", matrix, t.mul(outer, middle, t.transpose(outer)))
    if claim.fits and middle.shape != SCALAR and rewriter.proves(t.sign(">=", middle)) and rewriter.proves(claim):
        return outer, middle
    return None


def _traced_places(part: Term) -> list[int]:
    """The operands of which only the trace counts, where only that of the whole does."""
    places = [place for place, arg in enumerate(part.args) if arg.shape != SCALAR]
    if part.op == "mul" and len(grouped(part)[1]) == 1:
        return places[-1:]  # those before it are in inner products
    return places if part.op in ("trace", "add", "neg", "div") else []
