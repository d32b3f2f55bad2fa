from soundness.forgeries import DOES_NOT_FOLLOW, NO_DERIVATIVE, NOT_DEFINED, Forgery, by_algebra, forged, one_law, step
from witness.shorthand import fact

from symbound.kernel import terms as t
from symbound.kernel.replay import COUNTER, Certificate
from symbound.kernel.terms import Fact

SOFT = "sqrt(1 + norm(x)**2)"  # convex, 1-Lipschitz and 1-smooth
RIGHT = {
    "fermat": [("", "diff(norm(x - y)**2 + a, x, y)")],
    "norm_gradient_le": [("c >= norm(v)", "diff(v.T*x + a, x)", "c"), ("", f"diff({SOFT}, x)", "2")],
    "mean_value_inequality": [("c >= norm(v)", "diff(v.T*x + a, x)", "c"), ("", f"diff({SOFT}, x)", "1")],
    "descent_lemma": [
        ("c >= abs(a)", "diff(a*x.T*x/2 + v.T*x, x)", "a*x + v", "c"),
        ("", f"diff({SOFT}, x)", f"x/{SOFT}", "2"),
    ],
    "cocoercivity": [
        ("b <= a <= c", "diff(a*x.T*x/2 + v.T*x, x)", "a*x + v", "b", "c"),
        ("", f"diff({SOFT}, x)", f"x/{SOFT}", "-1", "2"),
    ],
}
WRONG = {
    "fermat": [("", "diff(s*s, s, a)")],
    "norm_gradient_le": [("", "diff(2*s, s)", "1")],
    "mean_value_inequality": [("", "diff(2*s, s)", "1")],
    "descent_lemma": [("", "diff(s, s)", "0", "1"), ("", "diff(s*s, s)", "2*s", "1")],
    "cocoercivity": [("", "diff(s*s, s)", "2*s", "3", "4"), ("", "diff(s*s, s)", "2*s", "0", "1")],
}
RIGHT["convexity_le_smoothness"] = RIGHT["cocoercivity"]
WRONG["convexity_le_smoothness"] = [("", "diff(s*s, s)", "2*s", "4", "3"), ("", "diff(s*s, s)", "2*s", "1", "0")]
for law, inside in (("le", "c >= a"), ("ge", "c <= a")):
    for name in (f"hessian_{law}", f"taylor_{law}"):
        RIGHT[name] = [
            (inside, "diff(a*x.T*x/2 + v.T*x, x)", "a*x + v", "a*I", "c"),
            ("", "diff(sin(s), s)", "cos(s)", "-sin(s)", "2" if law == "le" else "-2"),
        ]
SQUARE = "diff(s*s, s)"
WRONG["taylor_le"] = [("", SQUARE, "0", "0", "1"), ("", SQUARE, "2*s", "0", "1"), ("", SQUARE, "2*s", "2", "1")]
WRONG["taylor_ge"] = [("", SQUARE, "4*s", "4", "3"), ("", SQUARE, "2*s", "4", "3"), ("", SQUARE, "2*s", "2", "3")]
WRONG["hessian_le"] = [("", SQUARE, "2*s", "4", "3"), ("", SQUARE, "2*s", "2", "1")]
WRONG["hessian_ge"] = [("", SQUARE, "2*s", "0", "1"), ("", SQUARE, "2*s", "2", "3")]

U = t.generic("u")
ALL_POSITIVE = t.sign(">", t.apply("f", (U,)))
AT_COUNTER = t.item("a", (COUNTER,))
START = step("suppose >", "i", "a[i]", "0", by=[0])
FROM_ONE = [fact("a[1] > 0"), fact("a[i + 1] > 0")]
SUCCESSOR = step("rename", "i", COUNTER, by=[1])
INDUCTION = (START, SUCCESSOR, step("induction", by=[3]))

FORGERIES = [
    one_law("f is no scalar", "", "mean_value_inequality", "diff(s*x, s)", "c"),
    one_law("g does not fit", "", "descent_lemma", "diff(x.T*x, x)", "a", "c"),
    one_law("does not fit a Hessian", "", "hessian_le", "diff(x.T*x, x)", "2*x", "2", "c"),
    one_law("a constant is no scalar", "", "mean_value_inequality", "diff(s*s, s)", "x"),
    one_law("depends on the bound variable", "", "mean_value_inequality", "diff(s*s, s)", "2*abs(s)"),
    # That f has a value says nothing of its derivative, and two partial derivatives give no total one.
    one_law(NOT_DEFINED, "", "differentiate", "diff(f(2*s), s)"),
    one_law(NO_DERIVATIVE, "", "differentiate", "diff(f(s, s), s)"),
    # A derivative need not be integrable.
    one_law(NO_DERIVATIVE, "", "antiderivative", "integral(diff(f(s), s), s, a, b)", "f(s)"),
    forged("only a generic variable", "a > 1", "1 > 1", step("instantiate", "a", "1", by=[0])),
    forged("only a generic", "", "0 >= 1", step("counting", "i"), step("instantiate", "i", "0", by=[0])),
    forged("only a generic", [ALL_POSITIVE], "f(x) > 0", step("instantiate", U, "x", by=[0])),
    forged(NOT_DEFINED, [ALL_POSITIVE], "1 == 1", step("instantiate", U, "log(a)", by=[0]), by_algebra("1 == 1")),
    Forgery("a need has a free index or generic", Certificate(t.sign("=", t.inv(U)), (), (t.sign("!=", U),), ())),
    forged("a whole value", "a[i] > 0; b >= 1", "1 == 1", step("rename", "i", "b", by=[0, 1]), by_algebra("1 == 1")),
    forged(DOES_NOT_FOLLOW, "a[i] > 0; n >= 1", "a[n - 1] > 0", step("rename", "i", "n - 1", by=[0, 1])),
    # Induction.
    forged(DOES_NOT_FOLLOW, [fact("a[2] > 0"), FROM_ONE[1]], "a[i] > 0", *INDUCTION),
    forged(DOES_NOT_FOLLOW, "a[1] > 0", "a[i] > 0", START, step("induction", by=[1])),
    forged("no induction is under way", "a[1] > 0", "a[1] > 0", step("induction", by=[0])),
    forged("was not finished", "a[1] > 0", "a[1] > 0", START, step("rename", "i", "1", by=[0])),
    forged("on an index", "a[1] > 0", "a[1] > 0", step("suppose >", "b", "a[1]", "0", by=[0])),
    forged("none inside it", "a[1] > 0", "a[1] > 0", START, START),
    forged("counter of an induction is in use", "a[1] > 0", "1 == 1", step("suppose >", "i", AT_COUNTER, "0", by=[0])),
    forged(
        "counter of an induction is in use",
        [fact("a[1] > 0"), Fact("=", t.trace(t.identity(COUNTER.data)), t.ONE)],
        "a[i] > 0",
        START,
    ),
    # What was supposed is gone afterwards.
    forged("expected >, found =", FROM_ONE, "a[i] > 0", *INDUCTION, step("pos_congr", AT_COUNTER, "b", by=[2, 2])),
    forged(NOT_DEFINED, FROM_ONE, "1 == 1", *INDUCTION, step("log_exp", t.log(AT_COUNTER)), by_algebra("1 == 1")),
]
