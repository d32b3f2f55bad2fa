"""A Jacobian or a Hessian, with a row for each entry of what is differentiated."""

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import unused_symbol
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Fact, Term
from symbound.syntax.vocabulary import FACTS


def _shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    sizes.same_size(forms[0][1], 1)
    return forms[0][0], forms[1][0]


def _of_a_scalar(builder: Builder, draft: Draft, body: Term, column: Term) -> Term:
    if body.shape != SCALAR:
        raise draft.unread("a Hessian or a Jacobian is read only as one whole side of an equation")
    return t.transpose(builder.derivative(draft, body, column))


def _along_a_direction(builder: Builder, relation: Draft, jacobian: Draft) -> Fact | None:
    """The kernel has gradients only. A Jacobian of g is M if the gradient of vᵀg is Mᵀv for every v."""
    other = relation.args[jacobian is relation.args[0]]
    if builder.term(jacobian.args[0]).shape in (SCALAR, MISFIT):
        return None
    body, variable, value = map(builder.term, (*jacobian.args, other))
    if value.shape != (body.shape[0], variable.shape[0]) or body.shape[1] != 1:
        raise jacobian.unread("it is read as a Hessian or a Jacobian, and the other side has not that shape")
    direction = unused_symbol("v", body.shape, body, value)
    gradient = t.diff(t.mul(t.transpose(direction), body), variable)
    if relation.data == "=":
        return Fact("=", gradient, t.mul(t.transpose(value), direction))
    is_hessian = jacobian.data == "hessian"  # so it is symmetric
    if is_hessian and other.op == "zero" and relation.data in (r"\succeq", r"\preceq"):
        form = t.mul(t.transpose(direction), gradient)
        return Fact(FACTS[relation.data], *((form, t.ZERO) if other is relation.args[1] else (t.ZERO, form)))
    return None


JACOBIAN = Construct(_of_a_scalar, _shape, _along_a_direction)  # (body, column)
