"""Printing a term and reading it back gives the same term."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from symbound.elaborate.scope import Scope
from symbound.kernel import terms as t
from symbound.printing import fact_latex, term_latex
from symbound.syntax.formulas import parse

SCALAR, COLUMN, ROW, SQUARE, WIDE, TALL = (1, 1), ("d", 1), (1, "d"), ("d", "d"), ("d", "n"), ("n", "d")
NAMES = {
    SCALAR: ["a", "t", "t'", r"\eta", r"\sigma_{1}", "|S|", "N", r"\mathrm{lr}", "f"],
    COLUMN: ["x", r"\hat{\beta}", r"\mathbf{w}", r"\theta^{*}"],
    SQUARE: ["A", r"\Sigma_{2}", "E"],
    WIDE: ["X"],
}
SYMBOLS = {shape: [t.symbol(name, shape) for name in names] for shape, names in NAMES.items()}
TIME, POINT, INDEX = t.symbol("t"), t.symbol("x", COLUMN), t.index("i")
SCOPE = Scope().declaring(*(symbol for symbols in SYMBOLS.values() for symbol in symbols), t.item("y", (INDEX,)))


def leaves(shape, in_sum):
    if shape == SCALAR:
        numbers = [t.number(n) for n in (0, 1, 2, 10, Fraction(2, 3))] + [t.neg(t.number(3))]
        return SYMBOLS[shape] + numbers + [t.PI, t.dimension("d")] + [t.item("y", (INDEX,)), INDEX] * in_sum
    if shape in SYMBOLS:
        return SYMBOLS[shape] + [t.identity("d")] * (shape == SQUARE)
    return [t.transpose(symbol) for symbol in SYMBOLS[shape[::-1]]]


def build(rng, shape, depth, in_sum=False):
    def part(shape=shape, in_sum=in_sum):
        return build(rng, shape, depth - rng.randint(1, 2), in_sum)

    def moving():  # a lone symbol under a derivative is read as an unknown function
        body = part()
        return t.mul(TIME, body) if body.op in ("symbol", "item") else body

    if depth <= 0:
        return rng.choice(leaves(shape, in_sum))
    rows, columns = shape
    inner = "n" if shape == SQUARE and rng.random() < 0.3 else "d"
    makers = [
        lambda: t.add(part(), part()),
        lambda: t.add(part(), t.neg(part()), part()),
        lambda: t.neg(part()),
        lambda: t.mul(part(SCALAR), part()),
        lambda: t.mul(part(SCALAR), part(), part(SCALAR)),
        lambda: t.mul(part((rows, inner)), part((inner, columns))),
        lambda: t.div(part(), part(SCALAR)),
        lambda: t.transpose(t.ONE if (operand := part((columns, rows))) is t.PI else operand),  # πᵀ is a vector
        lambda: t.diff(moving(), TIME),
        lambda: t.integral(part(), TIME, t.ZERO, rng.choice([t.INFINITY, part(SCALAR)])),
        lambda: t.volume(part(), POINT),
        lambda: t.expect(part(), POINT, part(COLUMN), part(SQUARE)),
        lambda: t.total(part(in_sum=True), INDEX, t.ONE, t.dimension("n")),
    ]
    if rows == columns:
        makers += [lambda op=op: op(part()) for op in (t.inv, t.exp, t.sqrt)]
        makers += [lambda: t.power(part(), t.TWO), lambda: t.power(part(), part(SCALAR))]
    if shape == SCALAR:
        makers += [lambda op=op: op(part()) for op in (t.log, t.absolute)]
        makers += [lambda op=op: op(part(SQUARE)) for op in (t.trace, t.det, t.norm)]
        makers += [lambda: t.norm(part(COLUMN))]
    return rng.choice(makers)()


def as_printed(term):
    """The few terms that print alike: 2/3 and 2 ÷ 3, a power -1 and an inverse."""
    if term.op == "number":
        above, below = t.number(term.data.numerator), t.number(term.data.denominator)
        return above if below is t.ONE else t.div(above, below)
    args = [as_printed(arg) for arg in term.args]
    if term.op == "pow" and args[1] is t.neg(t.ONE):
        return t.inv(args[0])
    return t.with_args(term, *args)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=False), st.sampled_from([SCALAR, SCALAR, COLUMN, SQUARE, WIDE]), st.integers(1, 4))
def test_a_term_reads_back(rng, shape, depth):
    term = build(rng, shape, depth)
    text = term_latex(term)
    assert as_printed(SCOPE.term(parse(text))) is as_printed(term), text


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=False), st.sampled_from([SCALAR, SQUARE]), st.sampled_from(["=", "!=", "<", ">="]))
def test_a_fact_reads_back(rng, shape, relation):
    left, right = build(rng, shape, 2), rng.choice([t.zero(shape), build(rng, shape, 2)])
    text = fact_latex(t.Fact(relation, left, right))
    (fact,) = SCOPE.read(parse(text)).facts
    assert (fact.relation, as_printed(fact.left), as_printed(fact.right)) == (
        relation,
        as_printed(left),
        as_printed(right),
    ), text
