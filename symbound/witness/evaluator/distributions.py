"""Means under named laws, written as sums and integrals. Witnesses rest on this.

Each variable that has such a law is taken to be independent of all else.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise

from symbound.kernel import terms as t
from symbound.kernel.terms import INFINITY, ONE, ZERO, Fact, Term

from .for_all import degree
from .matrices import Unknown

LAST_JUMP = 6  # an event on a count without end may change up to here
MAX_JUMPS = 3
_BELOW_ALL = t.neg(INFINITY)


def _gamma(a: Term) -> Term:
    return t.operator("gamma", a)


def _kernel(x: Term, a: Term) -> Term:
    return t.div(t.power(x, t.sub(a, ONE)), _gamma(a))


def _taylor(x: Term, k: Term) -> Term:
    return t.div(t.power(x, k), t.operator("factorial", k))


# Of a point and the parameters: the mass or the density, the two ends, and the terms that must be positive.
_LAWS: dict[str, Callable[..., tuple[Term, Term, Term, list[Term]]]] = {
    "binomial_law": lambda k, n, p: (
        t.mul(t.operator("factorial", n), _taylor(p, k), _taylor(t.sub(ONE, p), t.sub(n, k))),
        ZERO,
        n,
        [p, t.sub(ONE, p)],
    ),
    "poisson_law": lambda k, m: (t.mul(_taylor(m, k), t.exp(t.neg(m))), ZERO, INFINITY, [m]),
    "exponential_law": lambda x, b: (t.mul(b, t.exp(t.mul(t.neg(b), x))), ZERO, INFINITY, [b]),
    "gamma_law": lambda x, a, b: (t.mul(b, _kernel(t.mul(b, x), a), t.exp(t.mul(t.neg(b), x))), ZERO, INFINITY, [a, b]),
    "beta_law": lambda x, a, b: (
        t.mul(_gamma(t.add(a, b)), _kernel(x, a), _kernel(t.sub(ONE, x), b)),
        ZERO,
        ONE,
        [a, b],
    ),
    "laplace_law": lambda x, m, b: (
        t.div(t.exp(t.div(t.absolute(t.sub(m, x)), t.neg(b))), t.add(b, b)),
        _BELOW_ALL,
        INFINITY,
        [b],
    ),
    "uniform_law": lambda _, a, b: (t.inv(t.sub(b, a)), a, b, [t.sub(b, a)]),
}
_COUNTS = ("binomial_law", "poisson_law")
LAWS = ("bernoulli_law", *_LAWS)


def _holds(term: Term) -> Fact:
    return Fact("exists", term, term)


def extreme(a: Term, b: Term, sign: int) -> Term:
    """The larger of the two for the sign 1, and the smaller for −1."""
    return t.div(t.add(a, b, t.mul(t.number(sign), t.absolute(t.sub(a, b)))), t.TWO)


def _moving(term: Term, x: Term) -> list[Term]:
    """The parts in which x is free."""
    return [term, *(part for arg in term.args for part in _moving(arg, x))] if x in term.free else []


def _put(term: Term, x: Term, values: dict[Term, Term]) -> Term:
    if term not in values and term.args and x in term.free:
        values[term] = t.with_args(term, *(_put(arg, x, values) for arg in term.args))
    return values.get(term, term)


class _Writer:
    def __init__(self, statements: dict[Term, Term]) -> None:
        self.statements = statements  # by their variables
        self.provisos: list[Fact] = []

    def drawn(self, *terms: Term) -> list[Term]:
        return [x for x in self.statements if any(x in term.free for term in terms)]

    def term(self, term: Term) -> Term:
        if not term.args or not self.drawn(term):
            return term
        if term.op == "named":
            return self.term(term.args[0])
        if t.kind(term) != "mean":
            return t.with_args(term, *map(self.term, term.args))
        if self.drawn(*term.args[1:]) or any(t.kind(one) == "law" for one in term.args[1:]):
            raise Unknown
        body = self.term(term.args[0])
        for x in self.drawn(body):
            body = self._averaged(body, self.statements[x])
        return t.with_args(term, body, *term.args[1:])

    def _averaged(self, body: Term, statement: Term) -> Term:
        variable, *parameters = statement.args
        x = t.fresh(t.index("") if statement.data in _COUNTS else variable, body, statement)
        weight, low, high, _ = _LAWS[statement.data](x, *parameters)
        body = t.mul(t.substitute(body, {variable: x}), weight)
        if statement.data == "binomial_law":
            return t.total(body, x, low, high)
        jumps = [part for part in dict.fromkeys(_moving(body, x)) if t.kind(part) in ("step", "abs")]
        jumps = [part for part in jumps if degree(t.substitute(part.args[0], {x: _ANY}), frozenset([_ANY])) == 1]
        if len(jumps) > MAX_JUMPS or (jumps and any(part.op in t.BINDERS for part in _moving(body, x))):
            raise Unknown
        roots = list(dict.fromkeys(_root(jump.args[0], x) for jump in jumps))
        if statement.data == "poisson_law":
            last, first = t.number(LAST_JUMP), t.number(LAST_JUMP + 1)
            self.provisos += [Fact("<=", root, last) for root in roots]
            return t.add(t.total(body, x, low, last), t.binding("series", _as_at(body, jumps, x, first), x, first))
        for i, j in combinations(range(len(roots)), 2):
            roots[i], roots[j] = (extreme(roots[i], roots[j], sign) for sign in (-1, 1))
        roots = [root if low is _BELOW_ALL else extreme(root, low, 1) for root in roots]
        roots = [root if high is INFINITY else extreme(root, high, -1) for root in roots]
        pieces = pairwise((low, *roots, high))
        return t.add(*(t.integral(_as_at(body, jumps, x, _inside(a, b)), x, a, b) for a, b in pieces))

    def hypothesis(self, fact: Fact) -> list[Fact]:
        statement = fact.left if fact.relation == "exists" else ZERO
        if not self.drawn(*fact[1:]):
            return [fact]
        if t.kind(statement) in _LAWS:
            variable, *parameters = statement.args
            if self.drawn(*parameters) or self.statements[variable] is not statement:
                raise Unknown
            ranges = _LAWS[statement.data](variable, *parameters)[3]
            whole = [Fact("integer", n, n) for n in parameters[:1] if statement.data == "binomial_law"]
            return [
                *whole,
                *(t.sign(">", one) for one in ranges),
                *(_holds(t.operator("known", one)) for one in parameters),
            ]
        if t.kind(statement) in ("independent", "random"):
            groups = [set(self.drawn(group)) for group in statement.args]
            if statement.data == "independent" and not all(a.isdisjoint(b) for a, b in combinations(groups, 2)):
                raise Unknown
            return [_holds(t.substitute(statement, dict.fromkeys(self.statements, ONE)))]
        if t.kind(statement) == "members_identical":
            laws = [self.statements.get(group.args[0]) if len(group.args) == 1 else None for group in statement.args]
            if None in laws or len({law and (law.data, law.args[1:]) for law in laws}) > 1:
                raise Unknown
            return []
        is_mean = t.kind(statement) == "mean" and statement.args[0] in self.statements and len(statement.args) == 1
        return [] if is_mean or self._is_support(fact) else [self.fact(fact)]

    def _is_support(self, fact: Fact) -> bool:
        for x in self.drawn(*fact[1:]):
            statement = self.statements[x]
            _, low, high, _ = _LAWS[statement.data](*statement.args)
            if fact[1:] in ((x, low), (high, x)) and fact.relation in (">=", ">")[: 2 - (statement.data in _COUNTS)]:
                return True
        return False

    def fact(self, fact: Fact) -> Fact:
        written = Fact(fact.relation, self.term(fact.left), self.term(fact.right))
        if self.drawn(*written[1:]) or not written.fits:
            raise Unknown
        return written


_ANY = t.generic("#any")


def _root(line: Term, x: Term) -> Term:
    at_zero, at_one = (t.substitute(line, {x: point}) for point in (ZERO, ONE))
    return t.div(at_zero, t.sub(at_zero, at_one))


def _inside(a: Term, b: Term) -> Term:
    if a is _BELOW_ALL:
        return ZERO if b is INFINITY else t.sub(b, ONE)
    return t.add(a, ONE) if b is INFINITY else t.div(t.add(a, b), t.TWO)


def _as_at(body: Term, jumps: Sequence[Term], x: Term, point: Term) -> Term:
    """The body on a piece round this point, in which no line under a step or an absolute value changes its sign."""
    values = {}
    for jump in jumps:
        side = t.operator("step", t.substitute(jump.args[0], {x: point}))
        values[jump] = t.mul(t.sub(t.add(side, side), ONE), jump.args[0]) if jump.op == "abs" else side
    return _put(body, x, values)


def _two_valued(fact: Fact) -> list[Fact]:
    """A Bernoulli law fits a finite space."""
    if fact.relation != "exists" or t.kind(fact.left) != "bernoulli_law":
        return [fact]
    x, p = fact.left.args
    return [Fact("=", t.power(x, t.TWO), x), Fact("=", t.operator("mean", x), p)]


def without_laws(claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
    """Facts that name no law. A witness to them is one to the claim."""
    facts = list(dict.fromkeys(one for fact in hypotheses for one in _two_valued(fact)))
    stated = [fact.left for fact in facts if fact.relation == "exists" and t.kind(fact.left) in _LAWS]
    if not stated:
        return claim, facts
    if any(statement.args[0].op != "symbol" for statement in stated):
        raise Unknown
    writer = _Writer({statement.args[0]: statement for statement in stated})
    claim, facts = writer.fact(claim), [one for fact in facts for one in writer.hypothesis(fact)]
    return claim, facts + [writer.fact(proviso) for proviso in list(writer.provisos)]
