"""The Gamma function and its relatives."""

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from .record import Record


def _factorial(term: Term) -> tuple[str, tuple[Term, ...]]:
    is_plain = term.args[0].op in ("symbol", "dimension", "index", "item")
    return "□!" if is_plain else r"\left(□\right)!", term.args


RECORDS = {
    "gamma": Record(r"\Gamma\left(□\right)", sympy="gamma"),
    "digamma": Record(r"\psi\left(□\right)", sympy="digamma"),
    "reciprocal_gamma": Record(r"\frac{1}{\Gamma\left(□\right)}"),
    "beta": Record(r"\mathrm{B}\left(□, □\right)", sympy="beta"),
    "factorial": Record(_factorial, sympy="factorial", formula=lambda n: t.operator("gamma", t.add(n, t.ONE))),
    "binomial": Record(r"\mathrm{binom}\left(□, □\right)", sympy="binomial"),
}
