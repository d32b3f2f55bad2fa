"""erf, and the letters ψ, B and Φ where the formula suggests the digamma, Beta and normal distribution functions.

The densities of the named laws are reached from here too.
"""

from __future__ import annotations

from symbound.elaborate.draft import Construct, Draft, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.calls import is_call
from symbound.elaborate.notation.distributions import named_density
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.operators.formulas import FORMULAS, call
from symbound.syntax.trees import Node
from symbound.syntax.usage import name_of

_CERTAIN = {
    r"\mathrm{binom}": "binomial",
    r"\mathrm{erf}": "erf",
    r"\mathrm{erfc}": r"\mathrm{erfc}",
    r"\mathrm{digamma}": "digamma",
}
_LIKELY = {r"\psi": "digamma", r"\Psi": "digamma", "B": "beta", r"\mathrm{B}": "beta", r"\Phi": r"\Phi"}


def special_function(r: Resolver, node: Node, run: Run) -> Draft | None:
    group, meaning = run.peek(), (_CERTAIN | _LIKELY).get(node.text)
    if not meaning:
        return named_density(r, node, run)
    if node.kind != "NAME" or node.scripts or r.is_taken(node.text):
        return None
    if group is None or not group.is_group("(", "[") or group.script("SUB") or not is_call(r, name_of(node), group):
        return None
    inside = group.children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind in ("list", "chain") else []
    if marks != [","] * (meaning in ("beta", "binomial")) or any(member.kind == "chain" for member in inside.members):
        return None
    operands = [r.expression(member) for member in inside.members]
    if node.text in _LIKELY and not _is_suggested(r, node.text, operands):
        return None
    return r.raised(Draft(SPECIAL, *operands, data=meaning, place=node.lexeme), run.take().scripts)


def _is_suggested(r: Resolver, letter: str, operands: list[Draft]) -> bool:
    """A related function stands in the formula, or the operands are declared scalars, positive if they must be."""
    terms = [part.data for part in parts(*operands) if part.op == "term"]
    if r.in_hypotheses or letter in r.usage.transposed or any(term.shape != SCALAR for term in terms):
        return False
    if (r"\mathrm{erf}" if letter == r"\Phi" else r"\Gamma") in r.usage.mentioned or letter == r"\mathrm{B}":
        return True
    if any(part.op in ("unknown", "apply") and part not in r.bound.values() for part in parts(*operands)):
        return False
    return letter == r"\Phi" or all(term.op != "symbol" or term in r.context.unsigned for term in terms)


def scalar_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms:
        sizes.same(form, SCALAR)
    return SCALAR


def _build(_: object, draft: Draft, *operands: Term) -> Term:
    return call(draft.data, *operands) if draft.data in FORMULAS else t.operator(draft.data, *operands)


SPECIAL = Construct(_build, scalar_shape)  # `data` names the operator or the formula
