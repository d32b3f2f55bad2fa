"""Maxima and minima, suprema and infima."""

from symbound.kernel.terms import Term
from symbound.kernel.theories.extrema import closed_ends, must_be_attained

from .record import Record
from .sets import ranging


def _latex(term: Term) -> tuple[str, tuple[Term, ...]]:
    sign, (body, variable, *domain) = rf"\{term.data[:3]}", term.args
    if len(domain) < 2:
        return sign + (r"_{□ \in □} □" if domain else "_{□} □"), (variable, *domain, body)
    sign = {r"\sup": r"\max", r"\inf": r"\min"}[sign] if must_be_attained(term) else sign
    left, right = (r"\leq" if is_closed else "<" for is_closed in closed_ends(term))
    return sign + f"_{{□ {left} □ {right} □}} □", (domain[0], variable, domain[1], body)


RECORDS = {"maximum": ranging(r"\max"), "minimum": ranging(r"\min")}
RECORDS |= dict.fromkeys(("supremum", "infimum"), Record(_latex, runs_on=True))
