from soundness.forgeries import one_law

CHOOSE = "binomial(n, i)*a**i"
RIGHT = {
    "sum_antidifference": [
        ("", "sum(1/(i*(i + 1)), i, 1, n)", "-1/i", "n + 1"),
        ("", "sum(A[i + 1] - A[i], i, 1, n)", "A[i]", "n + 1"),
    ],
    "sum_split": [("", "sum(i*a[i], i, 0, n + p)", "p")],
    "sum_reverse": [("", "sum(i*x[i], i, 2, n)")],
    "binomial_theorem": [
        ("a > 0", f"sum((b + c*i + i*(i - 1))*{CHOOSE}, i, 0, n)", "n", "0", "a", "b", "c", "1"),
        ("a != -1", f"sum((b + c*i)*{CHOOSE}, i, 1, n)", "n", "1", "a", "b", "c", "0"),
    ],
}
WRONG = {
    "sum_antidifference": [("", "sum(i, i, 1, n)", "i*i/2", "n + 1"), ("", "sum(1, i, 1, n)", "i", "n")],
    "binomial_theorem": [
        ("", f"sum(i*{CHOOSE}, i, 1, n)", "n", "1", "a", "1", "0", "0"),
        ("", f"sum({CHOOSE}, i, 1, p)", "n", "1", "a", "1", "0", "0"),
    ],
}
FORGERIES = [
    one_law("depends on the bound variable", "", "sum_split", "sum(a[i], i, 1, n)", "i"),
    one_law("neither 0 nor 1", "", "binomial_theorem", f"sum({CHOOSE}, i, 1, n)", "n", "2", "a", "1", "0", "0"),
    one_law(
        "depends on the bound variable",
        "",
        "binomial_theorem",
        f"sum(i*{CHOOSE}, i, 1, n)",
        "n",
        "1",
        "a",
        "i",
        "0",
        "0",
    ),
]
