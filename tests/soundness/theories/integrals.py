from soundness.forgeries import NOT_DEFINED, identity, one_law
from soundness.theories import Diverges

GAMMA = "integral((c + k*log(s))*s**(a - 1)*exp(-b*s**2), s, 0, oo)"
BETA = "integral((c + k*log(s) + log(1 - s))*s**(a - 1)*(1 - s)**(b - 1), s, 0, 1)"
RIGHT = {
    "interval_congruence": [("a > 0", "integral(abs(s)/s + s, s, 0, a)", "1 + s")],
    "interval_converges": [("a > 0", "integral(exp(s)/s, s, 1, a)")],
    "fundamental_theorem": [
        ("a > 0", "integral(1/s, s, 1, a)", "log(s)", "log(1)", "log(a)"),
        ("a > 0", "integral(log(s), s, 0, a)", "s*log(s) - s", "limit_above(s*log(s) - s, s, 0)", "a*log(a) - a"),
        ("a > 0", "integral(1/s**2, s, a, oo)", "-1/s", "-1/a", "limit(-1/s, s, oo)"),
    ],
    "integral_split": [("", "integral(abs(s), s, a, b)", "c")],
    "integral_limits": [("a == 2*c; b == k", "integral(s*s, s, a, b)", "2*c", "k")],
    "integral_swap": [("", "integral(s*A, s, a, b)"), ("c > 0", "integral(exp(-c*s), s, oo, a)")],
    "integral_empty": [("a == b", "integral(s*s, s, a, b)")],
    "integral_substitution": [
        ("a > 0", "integral(s + 1, s, 0, a*a)", "s*s", "0", "a"),
        ("a > 0", "integral(exp(-s), s, a, oo)", "a*s", "1", "oo"),
    ],
    "leibniz": [("", "diff(integral(exp(a*s), s, t, t*t), t)")],
    "volume_line": [("c > 0", "volume(s*s*exp(-c*s*s), s)")],
    "interval_nonneg": [("a >= 0", "integral(s, s, 0, a)")],
    "interval_pos": [("a > 1", "integral(log(s), s, 1, a)")],
    "gamma_integral": [
        ("1 < a < 5; 1/2 < b < 4", GAMMA, "a", "b", "2", "c", "k"),
        ("1 < a < 5; 1/2 < b < 4", "integral((s - c)**(-a - 1)*exp(-b/(s - c)), s, c, oo)", "-a", "b", "-1", "1", "0"),
    ],
    "beta_integral": [("1 < a < 5; 1 < b < 5", BETA, "a", "b", "c", "k", "1")],
}
WRONG = {
    "interval_congruence": [("", "integral(abs(s), s, -1, 1)", "s")],
    "interval_converges": [Diverges(("", f"integral(1/s, s, {ends})")) for ends in ("-1, 1", "0, 1", "-1, 0")],
    "fundamental_theorem": [
        Diverges(("", "integral(1/s, s, -2, 1)", "log(s)", "log(-2)", "log(1)")),
        ("", "integral(s, s, a, b)", "s*s", "a*a", "b*b"),
        ("", "integral(0, s, 0, -1)", "abs(s)/s", "limit_above(abs(s)/s, s, 0)", "abs(-1)/(-1)"),
    ],
    "integral_split": [Diverges(("", "integral(1/sqrt(abs(s)), s, -1, 1)", "0"))],
    "integral_limits": [("", "integral(s, s, a, b)", "c", "b"), ("b == k + 1", "integral(s, s, a, b)", "a + 0", "k")],
    "integral_empty": [("", "integral(s, s, a, b)")],
    "integral_substitution": [
        Diverges(("", "integral(1, s, -1, 1)", "1/s", "-1", "1")),
        Diverges(("", "integral(1/sqrt(abs(s)), s, 1, 1)", "s*s", "-1", "1")),
        ("", "integral(1, s, 0, 2)", "s", "1", "2"),
        ("", "integral(1, s, 0, 2)", "s", "0", "1"),
        Diverges(("", "integral(exp(-s), s, 0, oo)", "-s", "0", "oo")),
    ],
    "leibniz": [
        Diverges(("t == 0", "diff(integral(1/s, s, -1, t), t)")),
        Diverges(("t < 0", "diff(integral(1, s, 0, log(t)), t)")),
    ],
    "volume_line": [Diverges(("", "volume(sin(s*s), s)"))],
    "interval_nonneg": [("", "integral(s, s, -1, 0)"), ("", "integral(1, s, a, b)")],
    "interval_pos": [("", "integral(c*c, s, 0, 1)"), ("a <= b", "integral(1, s, a, b)")],
    "gamma_integral": [("", "integral(s*s*exp(-s), s, 0, oo)", "2", "1", "1", "1", "0")],
    "beta_integral": [("", "integral(s, s, 0, 1)", "1", "1", "1", "0", "0")],
}
VARIES = "depends on the bound variable"
FORGERIES = [
    identity(NOT_DEFINED, "", "integral(log(s), s, -1, 1) == integral(log(s), s, -1, 1)"),
    one_law("limits are reversed", "", "interval_congruence", "integral(s, s, oo, 0)", "s"),
    one_law("may not be continuous", "", "interval_converges", "integral(diff(abs(s), s), s, 1, 2)"),
    one_law("a limit is infinite", "", "interval_converges", "integral(1, s, 1, oo)"),
    one_law("not the primitive at that end", "", "fundamental_theorem", "integral(1, s, 0, 1)", "s", "0", "2"),
    one_law(VARIES, "", "integral_substitution", "integral(1, s, 0, 1)", "s", "0", "s"),
    one_law("φ is not a scalar", "", "integral_substitution", "integral(1, s, -oo, oo)", "s*I", "-oo", "oo"),
    one_law("an infinite limit changes", "", "integral_substitution", "integral(1, s, 0, 1)", "s", "0", "oo"),
    one_law("not the derivative of an integral", "", "leibniz", "diff(sum(t, i, 1, n), t)"),
    one_law(VARIES, "", "leibniz", "diff(integral(t, s, 0, t), t)"),
    one_law("upper limit is not", "", "gamma_integral", "integral(exp(-s), s, 0, 1)", "1", "1", "1", "1", "0"),
    one_law(VARIES, "", "gamma_integral", "integral(s*exp(-s), s, 0, oo)", "1", "1", "1", "s", "0"),
    one_law("not 0 and 1", "", "beta_integral", "integral(1, s, 0, 1/2)", "1", "1", "1", "0", "0"),
    one_law(VARIES, "", "beta_integral", "integral(s, s, 0, 1)", "1", "1", "s", "0", "0"),
]
