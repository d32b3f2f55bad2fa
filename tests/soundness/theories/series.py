from soundness.forgeries import NOT_DEFINED, identity, one_law
from soundness.theories import Diverges

SMALL = "-3/4 < a < 3/4; a != 0"
DISCOUNTED = "series(b[i]/2**i, i, 1)"
STANDARD = {
    "geometric": "a**i",
    "geometric_1": "i*a**i",
    "geometric_2": "i*i*a**i",
    "exponential": "a**i/factorial(i)",
    "exponential_1": "i*a**i/factorial(i)",
    "exponential_2": "i*i*a**i/factorial(i)",
    "cosh": "a**(2*i)/factorial(2*i)",
    "sinh": "a**(2*i + 1)/factorial(2*i + 1)",
    "cos": "(-1)**i*a**(2*i)/factorial(2*i)",
    "sin": "(-1)**i*a**(2*i + 1)/factorial(2*i + 1)",
    "logarithmic": "a**i/i",
    "basel": "a/i**2",
}
RIGHT = {f"series_{name}": [(SMALL, f"series({body}, i, 1)", "a")] for name, body in STANDARD.items()} | {
    "series_drop": [("", DISCOUNTED, "b[i + n]/2**(i + n)", "n")],
    "series_extend": [("", "series(b[i + 2]/2**(i + 2), i, 1)", "b[i]/2**i", "2")],
    "series_telescope": [("", "series(a/(i*(i + 1)), i, 1)", "-a/i")],
    "series_dominated": [("", "series(sin(a*i)/i**2, i, 1)", "1/i**2")],
    "series_congruence": [("", "series(b[i]/2**i, i, 0)", "2*b[i - 1]/2**i")],
    "series_linearity": [("", "series(a*(b[i]/2**i) - 1/i**3, i, 1)")],
    "series_nonneg": [("", "series(b[i]**2/2**i, i, 1)")],
}
WRONG = {
    f"series_{name}": [(SMALL, f"series(2*{body}, i, 1)", "a")]
    + [Diverges(("a < -1", f"series({body}, i, 1)", "a"))] * name.startswith(("geometric", "logarithmic"))
    for name, body in STANDARD.items()
} | {
    "series_drop": [("", DISCOUNTED, "b[i]/2**i", "1")],
    "series_extend": [("", DISCOUNTED, "b[i]/2**i", "1")],
    "series_telescope": [("", "series(1/i**2, i, 1)", "-1/i")],
    "series_dominated": [
        Diverges(("", f"series({body}, i, 1)", g)) for body, g in (("1", "1/i**2"), ("-1", "1/i**2"), ("1", "1"))
    ],
    "series_congruence": [("", DISCOUNTED, "b[i]/3**i")],
    "series_nonneg": [("", DISCOUNTED)],
}
VARIES = "depends on the bound variable"
FORGERIES = [
    identity(NOT_DEFINED, "", "series(1, i, 1) == series(1, i, 1)"),
    one_law(VARIES, "", "series_basel", "series(1/i, i, 1)", "i"),
    one_law("x is not a scalar", "", "series_basel", "series(A/i**2, i, 1)", "A"),
    one_law(VARIES, "", "series_drop", DISCOUNTED, "1", "i"),
    one_law(VARIES, "", "series_extend", DISCOUNTED, "1", "i"),
]
