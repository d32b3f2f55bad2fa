"""The named laws: how each is written, and what goes with the statement that a variable has one."""

from collections.abc import Callable
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.domain import INFINITE
from symbound.kernel.rules import eq, ge, gt
from symbound.kernel.terms import ONE, TWO, ZERO, Fact, Term, mul, sub
from symbound.kernel.theories.distributions import DISTRIBUTIONS
from symbound.kernel.theories.probability import holds, mean

from .probability import spread
from .record import Record


class Spelling(NamedTuple):
    names: str  # the first is printed
    ranges: Callable[..., list[Fact]]  # of the parameters
    has_rate: bool = False  # its last parameter is a rate, which other authors write as a scale


def _positive(*parameters: Term) -> list[Fact]:
    return [gt(parameter) for parameter in parameters]


def _chance(*parameters: Term) -> list[Fact]:
    return [ge(parameters[-1]), ge(ONE, parameters[-1])]


SPELLINGS = {
    "bernoulli_law": Spelling("Bern Ber Bernoulli", _chance),
    "binomial_law": Spelling("Bin Binom Binomial", _chance),
    "poisson_law": Spelling("Poisson Poi Pois Poiss", _positive),
    "exponential_law": Spelling("Exp Expon Exponential", _positive, has_rate=True),
    "gamma_law": Spelling("Gam Ga Gamma", _positive, has_rate=True),
    "beta_law": Spelling("Beta Bet", _positive),
    "laplace_law": Spelling("Laplace Lap", lambda _, b: [gt(b)]),
    "uniform_law": Spelling("Unif U Uniform", lambda a, b: [gt(b, a)]),
}


def parameter_count(name: str) -> int:
    return DISTRIBUTIONS[name].weight.__code__.co_argcount - 1


def support(name: str, x: Term, *parameters: Term) -> list[Fact]:
    law = DISTRIBUTIONS[name]
    (low, high), above = law.ends(*parameters), ge if law.is_discrete else gt
    return [above(*pair) for pair in ((x, low), (high, x)) if not any(end in INFINITE for end in pair)]


def is_definable(name: str, *parameters: Term) -> bool:
    """A binomial law is a sum up to n."""
    return name != "binomial_law" or t.is_integer(parameters[0])


def hypotheses(name: str, x: Term, *parameters: Term) -> list[Fact]:
    """The statement, and what the search should know at once: the ranges, the support, and that there is a mean.

    The binomial mass function has no value at p = 0 or 1, so the first two moments are stated too.
    """
    if name == "bernoulli_law":
        moments = [eq(t.power(x, TWO), x), eq(mean(x), parameters[0])]
    elif name == "binomial_law":
        n, p = parameters
        moments = [eq(mean(x), mul(n, p)), eq(spread(r"\mathrm{Var}", x, x), mul(n, p, sub(ONE, p)))]
        moments += [ge(n, ONE)] * (n.op == "dimension")
    else:
        moments = [holds(mean(x))]
    statement = [holds(t.operator(name, x, *parameters))] * is_definable(name, *parameters)
    return [*statement, *SPELLINGS[name].ranges(*parameters), *support(name, x, *parameters), *moments]


def density(name: str, x: Term, *parameters: Term) -> Term:
    """Its formula, which is left undefined outside the support and the ranges."""
    law, shown = DISTRIBUTIONS[name], SPELLINGS[name].names.split()[0]
    if name == "bernoulli_law":
        formula = mul(t.power(parameters[0], x), t.power(sub(ONE, parameters[0]), sub(ONE, x)))
    else:
        formula = law.weight(x, *parameters)
    inside = [fact._replace(relation=">=") for fact in support(name, x, *parameters)]
    needed = [*SPELLINGS[name].ranges(*parameters), *inside * (name in ("exponential_law", "uniform_law"))]
    gaps = [(relation, left if right is ZERO else sub(left, right)) for relation, left, right in needed]
    ones = [t.power((t.log if relation == ">" else t.sqrt)(gap), ZERO) for relation, gap in gaps]
    latex = rf"\mathrm{{{shown}}}\left(□; {', '.join('□' * len(parameters))}\right)"
    return t.named(latex, mul(*ones, formula), x, *parameters)


def _record(name: str) -> Record:
    latex = (
        rf"□ \sim \mathrm{{{SPELLINGS[name].names.split()[0]}}}\left({', '.join('□' * parameter_count(name))}\right)"
    )
    return Record(rf"\left[{latex}\right]", statement=lambda term: (latex, term.args))


RECORDS = {name: _record(name) for name in SPELLINGS}
