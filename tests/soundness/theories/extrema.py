from soundness.forgeries import NOT_DEFINED, identity, one_law
from soundness.theories import Diverges

MAXIMUM, PEAK = "maximum(a[i], i, 1, n)", "supremum(c - (s - a)**2, s)"
SLOPE = "supremum(s, s, 0, 1, 3)"
RIGHT = {
    "extremum_affine": [
        ("c > 0", "maximum(c*a[i] + b, i, 1, n)", MAXIMUM, "c", "b"),
        ("c < 0", "minimum(c*a[i] + b, i, 1, n)", MAXIMUM, "c", "b"),
        ("c > 0", "supremum(c*s + b, s, 0, 1, 3)", SLOPE, "c", "b"),
        ("", "infimum((s - a)**2, s)", PEAK, "-1", "c"),
    ],
    "extremum_exp": [("", "maximum(exp(a[i]), i, 1, n)", "a[i]"), ("", "supremum(exp(a), s, 0, 1, 3)", "a")],
    "extremum_attained": [
        ("", "maximum(a - i, i, 1, n)", "1"),
        ("0 < a < 1", "supremum(c - (s - a)**2, s, 0, 1, 3)", "a"),
    ],
    "le_extremum": [("", MAXIMUM, "n"), ("b > 0", "supremum(c - (s - a)**2, s, 0, oo, 1)", "b")],
    "extremum_le": [("", "maximum(c - a[i]**2, i, 0, n)", "c"), ("", "supremum(c - (s - a)**2, s, 0, 1, 3)", "c")],
    "extremum_ge": [("", "maximum(c + a[i]**2, i, 0, n)", "c"), ("", "supremum(c + s*s, s, 0, 1, 3)", "c")],
    "extremum_add": [
        ("", "maximum(a[i] + b[i], i, 1, n)", "a[i]", "b[i]"),
        ("", "supremum(a*s + b*s*s, s, 0, 1, 3)", "a*s", "b*s*s"),
    ],
    "extremum_approached": [("a > 0", "supremum(a*s + b, s, 0, c*c + 1, 3)", "c*c + 1")],
    "maximum_last": [("", "maximum(a[i], i, 0, n)")],
    "maximum_single": [("n == 2", "maximum(a[i], i, 2, n)")],
    "maximum_length": [("", "maximum(a[i], i, 0, n)", "n + 1")],
    "maximum_lt": [("", "maximum(c - 1 - a[i]**2, i, 0, n)", "c")],
    "sum_le_maximum": [("", MAXIMUM, "b[i]**2")],
    "maximum_le_sum": [("", MAXIMUM, "abs(a[i])")],
    "maximum_attained": [("", MAXIMUM, "(fresh - b)**2"), ("", "maximum(i*a[i], i, 0, n)", "step(fresh - b)")],
}
# Between two ends a continuous body cannot fail at an end alone, so each guard there is given a body that is undefined.
HOLES = [
    Diverges(("", f"supremum({part}, s, 0, 1, 3)"))
    for part in ("0*log(abs(s - 1/2) - 1/4)", "0*log(s)", "0*log(1 - s)")
]


def with_holes(*terms):
    return [Diverges((*hole, *terms)) for hole in HOLES]


WRONG = {
    "extremum_affine": [*with_holes(SLOPE, "0", "0"), ("", "supremum(-s, s, 0, 1, 3)", SLOPE, "-1", "0")],
    "extremum_exp": with_holes("0")[:1],
    "extremum_attained": [
        ("", "supremum(-s, s, 0, 1, 3)", "-1"),
        ("", SLOPE, "2"),
        *(Diverges((*hole, "1/8")) for hole in HOLES),
    ],
    "le_extremum": [("", "maximum(-i, i, 1, n)", "0"), ("", MAXIMUM, "p")],
    "extremum_le": [("", MAXIMUM, "0"), *with_holes("0")[1:]],
    "extremum_ge": [("", MAXIMUM, "0"), *with_holes("0")[1:]],
    "extremum_add": [("", MAXIMUM, "b[i]", "0"), *with_holes("0", "0")[1:]],
    "extremum_approached": [
        Diverges(("", "supremum(1, s, 1, 0, 0)", "0")),
        *(Diverges((*hole, "0")) for hole in HOLES),
    ],
    "maximum_single": [("", MAXIMUM)],
    "maximum_length": [("", MAXIMUM, "p")],
    "maximum_lt": [("", "maximum(-a[i]**2, i, 1, n)", "0")],
    "sum_le_maximum": [("", MAXIMUM, "-1")],
    "maximum_le_sum": [("", MAXIMUM, "a[i]"), ("", MAXIMUM, "0")],
    "maximum_attained": [("", MAXIMUM, "fresh")],
}
VARIES = "depends on the bound variable"
FORGERIES = [
    identity(NOT_DEFINED, "", "maximum(a, i, 2, n) == maximum(a, i, 2, n)"),
    identity(NOT_DEFINED, "", "supremum(s, s) == supremum(s, s)"),
    one_law(VARIES, "", "le_extremum", MAXIMUM, "i"),
    one_law("the set is not known", "", "le_extremum", "supremum(s, s, c)", "a"),
    one_law("no end of an interval", "", "extremum_approached", "supremum(-s*s, s, 1, 2, 3)", "0"),
    one_law("must be attained", "", "extremum_approached", "supremum(s, s, 0, 1, 4)", "1"),
    one_law("not an integer", "", "le_extremum", "maximum(i, i, 1, 2)", "3/2"),
    one_law("is no extremum", "", "extremum_affine", MAXIMUM, "sum(a[i], i, 1, n)", "-1", "0"),
    one_law("the ranges differ", "", "extremum_affine", MAXIMUM, "maximum(a[i], i, 1, p)", "1", "0"),
    one_law(VARIES, "", "extremum_affine", MAXIMUM, MAXIMUM, "0", "a[i]"),
    *(one_law(VARIES, "", name, MAXIMUM, "a[i]") for name in ("extremum_le", "extremum_ge", "maximum_lt")),
]
