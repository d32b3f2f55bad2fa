"""Lebesgue's integral over a measurable set of scalars or of columns. A scalar parameter labels the set."""

from ..calculus import Law, binder_nonneg, congruence, linearity
from ..terms import MISFIT, SCALAR, Fact, Shape, Signature, Term
from ..theory import Theory

_KINDS = ("set_integral",)


def _shape(body: Term, variable: Term, *label: Term) -> Shape:
    fits = variable.op != "index" and variable.shape[1] == 1 and [part.shape for part in label] == [SCALAR]
    return body.shape if fits else MISFIT


THEORY = Theory(
    {"set_integral": Signature(_shape, lambda term: [Fact("exists", term, term)], binds=True)},
    laws={
        "set_congruence": Law(_KINDS, congruence),
        "set_linearity": Law(_KINDS, linearity),
        "set_nonneg": Law(_KINDS, binder_nonneg, evaluates=False),
    },
)
