from soundness.forgeries import DOES_NOT_FOLLOW, NOT_DEFINED, Forgery, by_algebra, forged, identity, step
from witness.shorthand import term

from symbound.kernel import terms as t
from symbound.kernel.replay import Certificate
from symbound.kernel.terms import Fact

APART, SAMPLE = "independent(a, b)", "members_independent(every(a))"
ALIKE, TOTAL = "members_identical(every(a))", "sum(a[i], i, 1, n)"
WAITING, COUNT = "exponential_law(a, b)", "poisson_law(a, b)"
ANY = t.make("generic", (), "u")
FRESH = t.fresh(t.index("i"))


def misapplied(complaint, *arguments):
    """The goal is true and proved, so that only this step can be at fault."""
    return forged(complaint, "", "1 == 1", step(*arguments), by_algebra("1 == 1"))


def averaged(value):
    return Fact("=", t.operator("mean", t.mul(value, term("a"))), t.ZERO)


FORGERIES = [
    identity(NOT_DEFINED, "", "Ex(a) == Ex(a)"),
    identity(NOT_DEFINED, "", "known(a) == known(a)"),
    # That a sum has a mean gives none to its parts, and 𝔼[𝔼[a | b]] may exist where 𝔼[a] does not.
    forged(
        NOT_DEFINED,
        "exists(Ex(a + b))",
        "1 == 1",
        by_algebra("a + b == a + b"),
        step("mean_linear", "Ex(a + b)", "Ex(a) + Ex(b)", by=[1]),
    ),
    forged(NOT_DEFINED, "exists(Ex(Ex(a, b)))", "1 == 1", step("mean_tower", "Ex(Ex(a, b))")),
    forged(NOT_DEFINED, "", "1 == 1", by_algebra("1 == 1"), step("mean_refined", "Ex(a, b)", "Ex(a)", by=[0])),
    forged(NOT_DEFINED, "b*b >= a*a", "1 == 1", by_algebra("1 == 1"), step("mean_dominated", "Ex(a)", "b", by=[0, 1])),
    forged(DOES_NOT_FOLLOW, "b >= a; Ex(b) == Ex(b)", "1 == 1", step("mean_dominated", "Ex(a)", "b", by=[0, 1])),
    # 𝔼[ua] = 0 for every number u, and not for u = a.
    forged(NOT_DEFINED, [averaged(ANY)], averaged(term("a")), step("instantiate", ANY, "a", by=[0])),
    forged("more than its own domain", "", "Ex(a) == Ex(a)", by_algebra("Ex(a) == Ex(a)"), needs="exists(Ex(a*a))"),
    forged("a free index", "", "Ex(a/(i - 1)) == 0", needs="exists(Ex(a/(i - 1)))"),
    misapplied("no member of a family", "known_member", "known(a + b)"),
    misapplied("different terms", "known_trans", "known(a)", "known(b)"),
    misapplied("no mean of the same kind", "mean_congr", "Ex(a)", "Ex(a, b)"),
    misapplied("no mean of the same kind", "mean_congr", "Ex(a, b)", "Ex(a, law(b))"),
    misapplied("another condition", "mean_linear", "Ex(a)", "Ex(a, b)"),
    misapplied("not linear", "mean_linear", "Ex(a*b)", "Ex(a)*Ex(b)"),
    misapplied("not the mean of a sum", "mean_sum", "Ex(product(a[i], i, 1, n))"),
    misapplied("no conditional mean", "mean_tower", "Ex(Ex(a, law(b)))"),
    misapplied("not the mean of a mean", "mean_tower", "Ex(exp(a))"),
    misapplied("not means of one term", "mean_refined", "Ex(a, b)", "Ex(c)"),
    misapplied("does not state independence", "mean_independent", "Ex(a, b)", "random(a, b)"),
    misapplied("a law is no random variable", "mean_independent", "Ex(a, law(b))", APART),
    misapplied("a condition may make", "mean_mul", "Ex(a*b, c)", APART, "a", "b"),
    misapplied("not about families", "mean_identical", "Ex(a[1])", "members_identical(a[1])", "1", "2"),
    misapplied("not an integer", "mean_identical", "Ex(a[1])", ALIKE, "1", "b"),
    misapplied("does not state identical laws", "mean_identical", "Ex(a[1], b)", ALIKE, "1", "2"),
    misapplied("a binder may hide", "mean_identical", f"Ex({TOTAL})", ALIKE, "i", "1"),
    misapplied("does not state independence", "independent_members", "independent(joint(a[1]), joint(a[2]))", ALIKE),
    misapplied("not its members", "independent_members", "independent(joint(a[1]), joint(b[2]))", SAMPLE),
    misapplied("does not state independence", "mean_sum_mul", f"Ex({TOTAL}**2)", ALIKE, TOTAL, TOTAL, FRESH),
    misapplied("not a product", "mean_product", f"Ex({TOTAL})", SAMPLE, TOTAL, FRESH),
    misapplied("differ in their ranges", "mean_sum_mul", "Ex(a)", SAMPLE, TOTAL, "sum(a[i], i, 2, n)", FRESH),
    misapplied(
        "free in the other", "mean_sum_mul", "Ex(a)", SAMPLE, TOTAL, t.total(FRESH, *term(TOTAL).args[1:]), FRESH
    ),
    misapplied("a condition changes the law", "mean_by_law", "Ex(a, c)", WAITING),
    misapplied("does not state a named law", "mean_by_law", "Ex(a)", APART),
    misapplied("does not hold for every count", "mass_at_most", "Ex(step(2 - a))", "bernoulli_law(a, b)", "2"),
    misapplied("the count is not an integer", "mass_at_most", "Ex(step(c - a))", COUNT, "c"),
    forged(
        NOT_DEFINED, f"exists({COUNT}); exists(known(b))", "1 == 1", step("mean_by_law", "Ex(a)", WAITING, by=[0, 1])
    ),
    # The integral of a changing sign may converge where the mean does not exist.
    forged("has 4 guards", f"exists({WAITING})", "1 == 1", step("mean_by_law_exists", "Ex(a)", WAITING, by=[0])),
]
GAPS = "sum(Ex(1/(a[i] - a[n])), i, 1, n - 1)"
EACH_GAP = t.substitute(term(GAPS).args[0], {t.index("i"): FRESH})
# For every i, that mean would be taken at i = n too, and then anything would follow.
FORGERIES.append(
    Forgery(
        "more than its own domain",
        Certificate(Fact("=", term(GAPS), t.ZERO), (), (Fact("exists", EACH_GAP, EACH_GAP),), ()),
    )
)
