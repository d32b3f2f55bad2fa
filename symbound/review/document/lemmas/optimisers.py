"""Lemmas on the optima of quadratics."""

import re
from collections.abc import Iterator

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.review.document.lemmas.lemma import Lemma, Words, base_of_a_square
from symbound.syntax.operators import EXTREME_POINT, HOLE, Template, operator_named

_EVERYWHERE = re.compile(r"\\operatorname\{arg(min|max)\}_\{[^\s<>:,=]*?(\\in ?\\mathbb\{R\}(\^\{\w\})?)?\} ")


def optimiser(part: Term, claim: Fact, _: Words) -> Iterator[Lemma]:
    """The other side is the optimiser of an objective with a square, if no point does better."""
    is_optimiser = part.op == "apply" and operator_named(part.data) is EXTREME_POINT and len(part.args) == 1
    found = _EVERYWHERE.match(part.data) if is_optimiser and claim.relation == "=" and part in claim[1:] else None
    if not found or re.search(r"\\(in(?! ?\\mathbb\{R\})|[lg]eq|succ|prec|sim)", found[0]):
        return
    operand, point = part.args[0], claim.right if part is claim.left else claim.left
    if operand.data != Template(HOLE) or len(operand.args) != 2 or operand.args[1] in point.free:
        return
    body, variable = operand.args
    bases = filter(None, map(base_of_a_square, t.subterms(body)))
    if variable.shape == point.shape and any(variable in base.free for base in bases):
        is_best = Fact("<=" if found[1] == "min" else ">=", t.substitute(body, {variable: point}), body)
        yield Lemma("the use of an optimiser that is unique", Fact("=", part, point), (is_best,))


def exponential_of_a_quadratic(part: Term, *_: object) -> Iterator[Lemma]:
    """inf exp(aλ² + bλ + c) over λ > 0 is taken at −b/2a, as in a Chernoff bound."""
    is_over_rates = t.kind(part) == "infimum" and part.op == "binding" and part.args[2:4] == (t.ZERO, t.INFINITY)
    if not is_over_rates or part.args[0].op != "exp" or part.args[1].shape != SCALAR:
        return
    (exponent,), rate = part.args[0].args, part.args[1]
    above, middle, below = (t.substitute(exponent, {rate: x}) for x in (t.ONE, t.ZERO, t.neg(t.ONE)))
    a, b = t.sub(t.div(t.add(above, below), t.TWO), middle), t.div(t.sub(above, below), t.TWO)
    quadratic = Fact("=", exponent, t.add(t.mul(a, rate, rate), t.mul(b, rate), middle))
    if Probe(quadratic).agrees(quadratic):
        least = t.exp(t.sub(middle, t.div(t.mul(b, b), t.mul(t.number(4), a))))
        conditions = quadratic, t.sign(">", a), t.sign("<=", b)
        yield Lemma("the least value of a quadratic", Fact("=", part, least), conditions)


RULES = (optimiser, exponential_of_a_quadratic)
