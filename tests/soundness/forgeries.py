"""Certificates that the kernel must reject, each with the complaint that it must give."""

from functools import reduce
from typing import NamedTuple

from witness.shorthand import fact, facts, term

from symbound.kernel import terms as t
from symbound.kernel.domain import opened
from symbound.kernel.replay import Certificate, ProofStep, hole
from symbound.kernel.terms import SCALAR, Fact

A, a, x = term("A"), term("a"), term("x")
MISFIT = t.add(A, x)
HOLE = hole(0, SCALAR)


class Forgery(NamedTuple):
    complaint: str
    certificate: Certificate


def step(rule, *terms, by=()):
    return ProofStep(rule, tuple(term(one) if isinstance(one, str) else one for one in terms), tuple(by))


def law_terms(name, binder, *supplied):
    """What is supplied is written in the binder's own variable. A gradient is a value at the point, and stays so."""
    binder = term(binder)
    renaming = {} if name == "gradient" or binder.op not in t.BINDERS else {binder.args[1]: opened(binder)[0]}
    return binder, *(t.substitute(term(text), renaming) for text in supplied)


def law(name, binder, *supplied, by=()):
    return ProofStep(name, law_terms(name, binder, *supplied), tuple(by))


def by_algebra(goal):
    _, left, right = fact(goal)
    return step("algebra", left, right, t.zero(left.shape))


def forged(complaint, given, goal, *steps, needs=""):
    hypotheses = tuple(facts(given) if isinstance(given, str) else given)
    goal = fact(goal) if isinstance(goal, str) else goal
    return Forgery(complaint, Certificate(goal, hypotheses, tuple(facts(needs)), steps))


def identity(complaint, given, goal):
    return forged(complaint, given, goal, by_algebra(goal))


def one_law(complaint, given, *arguments):
    """The goal is true and proved, so that only the law's step can be at fault."""
    return forged(complaint, given, "1 == 1", law(*arguments), by_algebra("1 == 1"))


NOT_DEFINED, DOES_NOT_FOLLOW = "not shown to be defined", "not the statement that is needed"
TOO_MUCH, NO_DERIVATIVE = "more work than a replay may", "cannot be differentiated"
FRESH_SCALAR, FRESH_INDEX = t.fresh(a), t.fresh(t.index("i"))

STATEMENTS = [
    forged("the goal is ill-shaped", "", Fact("=", A, x)),
    forged("the goal is ill-shaped", "", Fact(">=", x, x)),
    forged("the goal is ill-shaped", "", Fact("exists", a, t.ONE)),
    forged("the goal is ill-shaped", "", Fact("≈", a, a)),
    forged("a hypothesis is ill-shaped", [Fact("=", t.identity("d"), t.ZERO), fact("a == 1")], "a == 1"),
    # A condition on the variable of a binder would pass for one on the hypothesis's own.
    forged("a fresh variable", [t.sign(">", FRESH_SCALAR)], t.sign(">", FRESH_SCALAR)),
    forged("a fresh variable", [Fact("=", FRESH_INDEX, t.ONE)], Fact("=", FRESH_INDEX, t.ONE)),
    forged("more than its own domain", "", "a > 0", needs="a > 0"),
    forged("more than its own domain", "", "sqrt(a) > 0", needs="a > 0"),
    # It would count for i = 1 too, and so prove anything.
    forged("a need has a free index", "", "1/(i - 1) == 5", needs="i - 1 != 0"),
    forged("there is no proof", "", "a == b"),
    forged("it was not established", "", "integer(a)"),
    forged("it was not established", "integer(b)", "integer(a)"),
    forged(NOT_DEFINED, "", "exists(integral(1, s, 0, oo))"),
]

STEPS = [
    forged("does not come before it", "", "a > 0", step("pos_congr", "a", "a", by=[0, 0])),
    forged("does not come before it", "a > 0", "a >= 0", by_algebra("a == a"), step("pos_congr", a, a, by=[0, -1])),
    forged("a term is ill-shaped", "a == 1", "a == 1", step("constant", MISFIT)),
    forged("a term is ill-shaped", "a == 1", "a == 1", step("det_one", MISFIT)),
    forged("a term is ill-shaped", "n == k", "n == k", law("sum_length", "sum(a, i, 1, n)", "k", by=[0])),
    forged("its conclusion is ill-shaped", "", "a == a", step("constant", "x - x"), by_algebra("a == a")),
    forged("a statement is ill-shaped", "", "a == a", step("algebra", t.identity("d"), t.ONE, t.zero(A.shape))),
    forged("there is no such rule", "", "a == b", step("trust_me", "a", "b")),
    forged("it takes 2 terms", "", "a == b", step("det_mul", "A")),
    forged("expected the shape", "", "det(X*Y) == det(X*Y)", step("det_mul", "X", "Y")),
    forged("expected the shape", "", "det(A*B) == det(A)*det(B)", step("det_mul", "c", "A")),
    forged("expected the shape", "", "exp(A) > 0", step("exp_pos", "A")),
    forged("it has 1 guards", "", "det(A) > 0", step("det_pos", "A")),
    forged("expected >, found >=", "A >= 0", "det(A) > 0", step("det_pos", "A", by=[0])),
    forged("expected =, found >=", "a >= b", "a == b"),
    forged("expected >, found !=", "a != 0", "a > 0"),
    forged("expected !=, found >=", "a >= 0", "a != 0"),
    forged("expected shape", "a > 0", "a*I > 0"),
    forged(DOES_NOT_FOLLOW, "a > 0", "0 > a"),
    forged(DOES_NOT_FOLLOW, "a >= 0", "a <= 0"),
    forged("a premise is not an equation", "a > b", "a == b", step("algebra", "a", "b", HOLE, by=[0])),
    forged(NOT_DEFINED, "a == 0", "1 == 0", step("algebra", "1", "0", t.div(HOLE, a), by=[0])),
    forged("it is not a constant", "", "a >= 0", step("constant", "a")),
    forged("expected >, found !=", "", "-1 > 0", step("constant", "-1")),
    forged("expected >, found >=", "", "a - a > 0", step("constant", "a - a")),
    forged(NOT_DEFINED, "", "a/a > 0", step("constant", "a/a")),
    forged(NOT_DEFINED, "", "1/(a - a) > 0", step("constant", "1/(a - a)")),
    # The guard a·(1/a) ≠ 0 would cancel to 1 ≠ 0.
    forged(NOT_DEFINED, "", "a != 0", step("constant", "1"), step("ne_of_mul_ne", "a", "1/a", by=[0])),
    forged("it is not a positive integer", "", "d - 1 >= 1", step("counting", "d - 1")),
    forged("it is not a positive integer", "", "0*d >= 1", step("counting", "0*d")),
    forged("it is not an integer", "", "integer(d/2)", step("integer", "d/2")),
    forged("no such condition", "a**k == 1", "a > 0", step("domain", "0", by=[0])),
    forged("no such condition", "sum(log(a), i, 2, n) == 0", "a > 0", step("domain", "1", by=[0])),
    forged("only an index", "a > 1", "1 > 1", step("rename", "a", "1", by=[0])),
    forged("only an index", "d > 1", "1 > 1", step("rename", "d", "1", by=[0])),
    forged("only an index", "", "0 >= 1", step("counting", "i"), step("rename", "i", "0", by=[0])),
]

LAWS = [
    one_law("it applies to", "", "linearity", "diff(a, a)"),
    one_law("it applies to", "", "binder_nonneg", "diff(a*a, a)"),
    one_law("the number of terms is wrong", "", "congruence", "sum(i, i, 1, n)"),
    one_law("the variable is not a scalar", "", "differentiate", "diff(x.T*x, x)"),
    one_law("a gradient is taken of a scalar", "", "gradient", "diff(a*x, a)", "x"),
    one_law("it does not decay", "", "converges", "integral(s, s, 0, oo)"),
    one_law("it does not decay", "", "converges", "integral(exp(-s) + 1, s, 0, oo)"),
    one_law("it does not decay", "", "converges", "integral(inv(exp(-s)), s, 0, oo)"),
    one_law("it does not decay", "", "antiderivative", "integral(1, s, 0, oo)", "s"),
    one_law("depends on the bound variable", "", "converges", "integral(exp(exp(-s)), s, 0, oo)"),
    one_law("depends on the bound variable", "", "tilt", "mean(exp(s*s), s, 0, 1)", "1", "s"),
    one_law("depends on the bound variable", "", "gaussian_integral", "volume(1, s)", "1", "s", "1"),
    one_law("depends on the bound variable", "", "sum_comm", "sum(sum(a[j], j, 1, i), i, 1, n)"),
    one_law("not those of the whole line", "", "whole_line", "integral(exp(-s*s), s, 0, oo)"),
    one_law("g is no column", "", "stein", "mean(x*x.T, x, u, S)", "x", "1"),
    one_law("g is not a polynomial", "", "stein", "mean(s*exp(s*s), s, 0, 1)", "exp(s*s)", "2*s*exp(s*s)"),
    one_law("g is not a polynomial", "", "stein", "mean(s*s**-1, s, 0, 1)", "s**-1", "-s**-2"),
    one_law("a does not have the shape", "", "tilt", "mean(exp(x.T*v), x, u, S)", "1", "c"),
    one_law("the limits are reversed", "", "binder_pos", "integral(exp(-s), s, oo, 0)"),
    one_law("the limits are reversed", "", "binder_pos", "integral(exp(s), s, 0, -oo)"),
    one_law("differ in shape", "", "binder_cauchy_schwarz", "sum(a[i], i, 1, n)", "A[i]", "a[i]"),
    one_law("it is not a sum of sums", "", "sum_comm", "sum(mean(s, s, 0, 1), i, 1, n)"),
    one_law(NOT_DEFINED, "", "sum_last", "sum(a[i], i, 2, n)"),
    one_law(NOT_DEFINED, "", "linearity", "integral(s - s, s, 0, oo)"),
    one_law(NOT_DEFINED, "", "linearity", "mean(a, s, 0, c)"),
    one_law(NOT_DEFINED, "", "differentiate", "diff(abs(a), a)"),
    one_law(NOT_DEFINED, "a >= 0", "differentiate", "diff(sqrt(a), a)"),
    one_law(NOT_DEFINED, "a != 0", "differentiate", "diff(log(a), a)"),
    one_law(NO_DERIVATIVE, "", "differentiate", "diff(f(a, a), a)"),
    one_law(NO_DERIVATIVE, "", "differentiate", "diff(exp(A + t*B), t)"),
    one_law(NO_DERIVATIVE, "A + t*B > 0", "differentiate", "diff((A + t*B)**c, t)"),
]

# True wherever they are defined, and the hypotheses do not make them so.
UNDEFINED = [
    identity(NOT_DEFINED, given, goal)
    for given, goal in [
        ("", "a/a == 1"),
        ("a >= 0", "a*inv(a) == 1"),
        ("A != 0", "A*inv(A) == I"),
        ("", "0*inv(A) == 0"),
        ("", "A*A**-1 == I"),
        ("", "A**(-d) == A**(-d)"),
        ("", "a**(d - 1) == a**(d - 1)"),
        ("a != 0", "exp(log(a)) == a"),
        ("a >= 0", "exp(log(a)) == a"),
        ("", "sqrt(a)**2 == a"),
        ("A == A.T", "sqrt(A).T == sqrt(A)"),
        ("a != 0", "(a**(1/3))**3 == a"),
        ("a >= 0", "a**(-1/2)*sqrt(a) == 1"),
        ("a >= 0", "a**k == a**k"),
        ("", "oo - oo == 0"),
        ("", "sum(a, i, 3, n) == sum(a, i, 3, n)"),
        ("a[1] != 0", "sum(1/a[i], i, 1, n) == sum(1/a[i], i, 1, n)"),
        ("s != 0; exists(integral(1, s, 0, 1))", "integral(1/s, s, 0, 1) == integral(1/s, s, 0, 1)"),
        ("", "0*integral(1, s, 0, oo) == 0"),
        ("", "0*volume(1, x) == 0"),
        ("", "0*diff(abs(a), a) == 0"),
        ("S >= 0", "0*mean(exp(exp(x.T*x)), x, u, S) == 0"),
        ("", "0*name(1/a) == 0"),
        ("", "0*f(1/a) == 0"),
    ]
]

# False, and each would pass a normaliser that left out one of its own side conditions.
FALSE = [
    identity(DOES_NOT_FOLLOW, given, goal)
    for given, goal in [
        ("", "A*B == B*A"),
        ("", "A.T == A"),
        ("A == B.T", "A.T == A"),
        ("A != 0", "A.T == A"),
        ("A > 0; B > 0", "(A*B).T == A*B"),
        ("", "tr(A*B*C) == tr(B*A*C)"),
        ("", "tr(A.T*B) == tr(A*B)"),
        ("", "tr(I) == 1"),
        ("", "tr(In) == tr(Ip)"),
        ("", "x*y.T == y.T*x*I"),
        ("", "det(-A) == det(A)"),
        ("", "det(-A) == -det(A)"),
        ("", "det(X*Y) == det(Y*X)"),
        ("", "exp(A).T == exp(A)"),
        ("", "exp(A + B) == exp(A)*exp(B)"),
        ("", "abs(a) == a"),
        ("a**2 >= 0", "sqrt(a**2) == a"),
        ("a**6 >= 0", "(a**6)**(1/2) == a**3"),
        ("A*A >= 0", "sqrt(A*A) == A"),
        ("det(A) != 0", "inv(A)*A.T == I"),
        ("det(A + B) != 0", "inv(A + B).T == inv(A + B)"),
        ("det(A*B) != 0; det(A) != 0; det(B) != 0", "inv(A*B) == inv(A)*inv(B)"),
        ("det(X.T*X) != 0", "X*inv(X.T*X)*X.T == In"),
        ("", "sum(a[i]*a[j], i, 1, n) == sum(a[j]*a[j], j, 1, n)"),
        ("n + 1 >= 0", "sum(a[i], i, 0, n) == sum(a[i], i, 1, n + 1)"),
    ]
]

# Only the difference is symmetric. The sampler draws such matrices symmetric, as their writer most likely means.
ORDERED = [identity(DOES_NOT_FOLLOW, given, "A.T == A") for given in ("A >= B", "A >= c*B", "A >= I*B")]

# Run with small budgets, so that they also end where the guard is taken out.
SMALL_BUDGET, SMALL_WORK = 2000, 20_000
DOUBLED = reduce(lambda part, _: t.div(part, part), range(11), t.ONE)
EXCESSIVE = [
    identity(TOO_MUCH, "", "(A + B)**12 == (B + A)**12"),
    identity(TOO_MUCH, "", "3**70000 == 3**70000*1"),
    forged(TOO_MUCH, "", Fact("=", t.power(a, DOUBLED), a), step("algebra", t.power(a, DOUBLED), a, t.ZERO)),
    forged("divides by zero", "1/(a - a) > 1", "a == a", by_algebra("a == a")),
]

FORGERIES = STATEMENTS + STEPS + LAWS + UNDEFINED + FALSE + ORDERED + EXCESSIVE
