from soundness.forgeries import NOT_DEFINED, one_law
from soundness.theories import Diverges

KINDS = (
    ("limit({}, s, oo)", "2", "(1/s)"),
    ("limit_above({}, s, 0)", "1/2", "s"),
    ("limit_below({}, s, 0)", "1/2", "(-s)"),
)


def each_kind(body, *terms):
    """An example of each kind of limit, with `{0}` for a part that vanishes there and stays positive."""
    return [
        ("a > 0", limit.format(body.format(small)), r, *(x.format(small) for x in terms)) for limit, r, small in KINDS
    ]


def above(body, *terms, r="1/2", given=""):
    return given, f"limit_above({body}, s, 0)", r, *terms


RIGHT = {
    "limit_continuous": each_kind("exp(a + {0})*(1 + {0})**{0}", "exp(a + name({0}))*(1 + name({0}))**name({0})"),
    "limit_two_sided": [("", "limit(a + sin(s)/s, s, 0)")],
    "limit_one_sided": [("", "limit_above(a + sin(s)/s, s, 0)"), ("", "limit_below(s*s, s, a)")],
    "limit_sequence": [("", "limit((a*i + 1)/(i + 1), i, oo)")],
    "limit_geometric": [("-1 < a < 1; a != 0", "limit(a**i, i, oo)")],
    "limit_reciprocal": [("", "limit(1/s, s, oo)")],
    "limit_log": each_kind("a/log({0})", "a", "{0}"),
    "limit_exp": each_kind("exp(-a/{0})", "-a", "1/{0}"),
    "limit_bounded": each_kind("{0}*sin(1/{0})", "{0}", "sin(1/{0})"),
    "limit_saturating": each_kind("arctan(a/{0})", "1") + each_kind("erf(-1/{0})", "-1"),
    "lhopital_zero": each_kind("sin(a*{0})/{0}", "sin(a*{0})", "{0}"),
    "lhopital_infinity": each_kind("(1 + a/{0})/(1/{0})", "1 + a/{0}", "1/{0}"),
    "limit_nonneg": each_kind("a + {0}"),
}
# A negative radius looks at the other side.
WRONG = {
    "limit_continuous": [above("abs(s)/s", "-1", r="-1"), above("s", "s + 1")],
    "limit_two_sided": [Diverges(("", "limit(abs(s)/s, s, 0)"))],
    "limit_geometric": [("", "limit(a**i, i, oo)")],
    "limit_log": [
        above("1/log(abs(s)) + (abs(s) + s)/s", "1", "abs(s)", r="-1/2"),
        above("1 + s", "1", "s"),
        above("1/log(2 + s)", "1", "2 + s"),
    ],
    "limit_exp": [
        above("exp(-(abs(s) - s)/(2*s*s))", "-1", "1/abs(s)", r="-1"),
        above("1", "-1", "1/s"),
        Diverges(above("exp(1/s)", "-1", "-1/s")),
        above("exp(-1 - s)", "-1", "1 + s"),
        above("exp(-s/s)", "-s", "1/s"),
    ],
    "limit_bounded": [
        above("s + (abs(s) + s)/s", "s", "1", r="-1"),
        above("1", "s", "1"),
        above("s*(1/s)", "s", "1/s"),
        above("1 + s", "1 + s", "1"),
    ],
    "limit_saturating": [above("arctan(1/s)", "-1", r="-1"), above("arctan(1/s)", "-1"), above("arctan(1 + s)", "1")],
    "lhopital_zero": [
        above("abs(s)/s", "-s", "s", r="-1"),
        above("2", "s", "s"),
        Diverges(above("s/s", "s", "0*s")),
        Diverges(above("(1 + s)/s", "1 + s", "s")),
        above("s/(1 + s)", "s", "1 + s"),
    ],
    "lhopital_infinity": [
        above("abs(s)/s", "-1/s", "1/s", r="-1"),
        above("2", "1/s", "1/s"),
        Diverges(above("s/s", "s", "0*s")),
        above("s/(1 + s)", "s", "1 + s"),
    ],
    "limit_nonneg": [above("-abs(s)/s", r="-1"), above("s - 1")],
}
FORGERIES = [
    one_law("depends on the bound variable", "", "limit_continuous", "limit(1/s, s, oo)", "s", "0"),
    one_law("shifted by an integer", "", "limit_continuous", "limit(1/i, i, oo)", "1/2", "0"),
    one_law("from both sides", "", "limit_continuous", "limit(abs(s)/s, s, 0)", "1", "1"),
    one_law("not known to be continuous", "", "limit_continuous", "limit_above(f(s), s, 0)", "1", "f(s)"),
    one_law("no sequence of powers", "", "limit_geometric", "limit(a**2, i, oo)"),
    one_law("depends on the bound variable", "", "limit_geometric", "limit((i/(i + 1))**i, i, oo)"),
    one_law("not the limit of 1/x", "", "limit_reciprocal", "limit(1/s, s, 1)"),
    one_law("depends on the bound variable", "", "limit_log", "limit_above(1, s, 0)", "1/2", "log(s)", "s"),
    one_law("the sign is not", "", "limit_saturating", "limit(arctan(s), s, oo)", "1", "2"),
    one_law("has no derivative", "", "lhopital_zero", "limit(i/i, i, oo)", "1", "i", "i"),
    one_law(NOT_DEFINED, "", "limit_one_sided", "limit_above(1/s, s, 0)"),
]
