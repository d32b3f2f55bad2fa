"""Seeded random terms over a few letters, with every shape that two dimensions allow."""

from fractions import Fraction

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact

SIZES = (1, "n", "n", "p")
SQUARE = ("n", "n")
a, b = t.symbol("a"), t.symbol("b")
A, B, S = (t.symbol(name, SQUARE) for name in "ABS")
x, y, w = t.symbol("x", ("n", 1)), t.symbol("y", ("n", 1)), t.symbol("w", ("p", 1))
X, P = t.symbol("X", ("n", "p")), t.symbol("P", ("p", "p"))
LETTERS = (a, b, A, B, S, x, y, w, X, P)
NUMBERS = [*map(t.number, (0, 1, 1, 2, 3, 4, -1, -2, Fraction(1, 2), Fraction(9, 4))), t.dimension("n")]
EXPONENTS = [*map(t.number, (2, 2, 3, 0, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(3, 2), Fraction(2, 3)))]


def leaf(rng, shape):
    options = [letter for letter in LETTERS if letter.shape == shape] * 3
    if shape == SCALAR:
        return rng.choice(NUMBERS if rng.random() < 0.35 else options)
    options += [t.transpose(letter) for letter in LETTERS if letter.shape == shape[::-1]]
    return rng.choice(options + [t.identity(shape[0])] * (shape[0] == shape[1]))


def random_term(rng, shape, depth):
    def part(of=shape):
        return random_term(rng, of, depth - rng.choice((1, 1, 2)))

    if depth <= 0:
        return leaf(rng, shape)
    inner, other = rng.choice(SIZES), rng.choice(SIZES)
    makers = [
        lambda: t.add(part(), part()),
        lambda: t.sub(part(), part()),
        lambda: t.mul(part((shape[0], inner)), part((inner, shape[1]))),
        lambda: t.mul(part((shape[0], inner)), part((inner, other)), part((other, shape[1]))),
        lambda: t.mul(*rng.sample([part(SCALAR), part()], 2)),
        lambda: t.div(part(), part(SCALAR)),
        lambda: t.transpose(part(shape[::-1])),
    ]
    if shape[0] == shape[1]:
        makers += [
            lambda: t.inv(part()),
            lambda: t.power(part(), rng.choice(EXPONENTS)),
            lambda: rng.choice((t.exp, t.sqrt, t.neg))(part()),
        ]
    if shape == SCALAR:
        makers += [
            lambda: t.trace(part((inner, inner))),
            lambda: t.det(part((inner, inner))),
            lambda: rng.choice((t.log, t.absolute, t.sqrt, t.exp))(part()),
            lambda: t.norm(part((inner, other))),
            lambda: t.power(part(), rng.choice((t.dimension("n"), a, *EXPONENTS))),
        ]
    return rng.choice(makers)()


def random_shape(rng):
    return rng.choice((SCALAR, SCALAR, SCALAR, SQUARE, SQUARE, ("n", 1), ("p", "n")))


def rewritten(rng, term):
    """The term after one rewriting of the kind that people do. Some kinds are right, and some only look it."""
    nodes = [node for node in t.subterms(term) if node.args]
    rng.shuffle(nodes)
    for node in nodes:
        options = [other for other in _lookalikes(node) if other.shape == node.shape and other is not node]
        if options:
            return _with(term, node, rng.choice(options))
    return term


def _with(term, old, new):
    if term is old:
        return new
    return t.with_args(term, *[_with(arg, old, new) for arg in term.args]) if term.args else term


def _lookalikes(node):
    first, *rest = node.args
    if node.op in ("add", "mul"):
        yield t.with_args(node, *node.args[::-1])
    if first.op in ("add", "mul", "div"):  # distribute, in either order, or turn a product into a sum
        parts = [t.with_args(node, arg, *rest) for arg in first.args]
        yield t.with_args(first, *parts)
        yield t.with_args(first, *parts[::-1])
        yield (t.mul if first.op == "add" else t.add)(*parts)
    elif first.args:  # swap two operations, or cancel them
        yield t.with_args(first, t.with_args(node, first.args[0], *rest), *first.args[1:])
        yield first.args[0]
        if node.op == first.op == "pow":
            yield t.power(first.args[0], t.mul(first.args[1], rest[0]))
    if node.op in ("transpose", "abs"):
        yield first
    if node.op in ("trace", "det", "norm"):
        yield t.with_args(node, t.transpose(first))
    if node.op in ("pow", "sqrt", "norm", "abs"):
        yield t.sqrt(t.mul(node, node))
        yield t.exp(t.log(node))


SCALAR_VARIABLES = (a, b, t.make("generic", (), "#0"), t.make("generic", (), "#1"))
INDICES = (t.index("i"), t.index("#0"), t.index("#1"))


def random_binder(rng, depth):
    """A sum, integral, mean or derivative of a polynomial in a few variables that are bound again and again."""

    def polynomial(depth):
        if depth <= 0:
            return rng.choice((*SCALAR_VARIABLES, *INDICES, t.TWO))
        if rng.random() < 0.4:
            return random_binder(rng, depth)
        return rng.choice((t.add, t.sub, t.mul, t.mul))(polynomial(depth - 1), polynomial(depth - 1))

    body, variable = polynomial(depth - 1), rng.choice(SCALAR_VARIABLES)
    limit = rng.choice((t.dimension("n"), *INDICES))
    return rng.choice(
        (
            t.total(body, rng.choice(INDICES), rng.choice((t.ZERO, t.ONE, t.TWO)), limit),
            t.total(body, rng.choice(INDICES), t.ONE, limit),
            t.integral(body, variable, polynomial(0), polynomial(0)),
            t.expect(body, variable, polynomial(0), limit),
            t.diff(body, variable, polynomial(0)),
        )
    )


def random_claim(rng):
    """A term beside a rewriting of itself, a sign, or an operation on a polynomial beside another."""
    relation = rng.choice(("=", "=", "=", ">=", ">", "<=", "!="))
    shape = random_shape(rng) if relation in ("=", "!=") else rng.choice((SCALAR, SCALAR, SQUARE))
    left = random_term(rng, shape, rng.choice((2, 2, 3)))
    if relation != "=" and rng.random() < 0.6:
        return t.sign(relation, left)
    right = rewritten(rng, left)
    if rng.random() < 0.25:
        mean, covariance = rng.choice((y, t.zero(y.shape))), rng.choice((S, t.identity("n")))
        binder = rng.choice(
            (
                lambda body: t.diff(body, rng.choice((a, x, A)) if shape == SCALAR else a),
                lambda body: t.expect(body, x, mean, covariance),
                lambda body: t.integral(body, a, t.ZERO, b),
                lambda body: t.total(t.substitute(body, {a: INDICES[0]}), INDICES[0], t.ONE, t.dimension("p")),
            )
        )
        left, right = binder(left), rng.choice((binder(right), binder(right), right))
    claim = Fact(relation, left, right)
    return claim if claim.fits else random_claim(rng)


HYPOTHESES = [
    *(t.sign(relation, letter) for letter in (a, b, A, B, S, P) for relation in (">", ">", ">=", "<", "!=")),
    *(t.invertible(letter) for letter in (A, B, t.mul(t.transpose(X), X))),
    *(Fact("=", t.transpose(letter), letter) for letter in (A, B, S)),
    *(Fact(">=", big, small) for big, small in ((A, B), (a, b), (a, t.ONE), (S, t.identity("n")))),
    Fact("=", t.mul(A, B), t.mul(B, A)),
    Fact("=", t.mul(A, A), A),
    Fact("=", t.mul(t.transpose(B), B), t.identity("n")),
    Fact("=", t.add(t.mul(A, S), t.mul(S, A)), t.mul(a, B)),
    Fact("=", t.mul(A, x), t.mul(a, x)),
    Fact("=", t.mul(X, w), y),
]


def random_hypotheses(rng):
    """At most one for each left side, so that few of them contradict each other."""
    return list({fact.left: fact for fact in rng.sample(HYPOTHESES, rng.randint(0, 10))}.values())
