from soundness.forgeries import NOT_DEFINED, identity, one_law

RIGHT = {
    "product_congruence": [("", "product(i*a[i], i, 0, n)", "(i - 1)*a[i - 1]")],
    "product_length": [("n == p + 1", "product(i*a[i], i, 2, n)", "p"), ("n == 1", "product(a[i], i, 2, n)", "0")],
    "product_last": [("", "product(i + a[i], i, 0, n)")],
    "product_first": [("", "product(i + a[i], i, 0, n)")],
    "product_pow": [
        ("a[i] > 0", "product(a[i]**b, i, 1, n)", "a[i]", "b"),
        ("", "product(a[i]**p, i, 1, n)", "a[i]", "p"),
    ],
    "product_le": [("", "product(a[i]**2, i, 1, n)", "1 + a[i]**2")],
    "product_constant": [("", "product(a + b, i, 0, n)")],
    "product_mul": [("", "product(a[i]*b[i], i, 1, n)", "a[i]", "b[i]")],
    "product_eq_exp": [("a[i] > 0", "product(a[i], i, 2, n)")],
    "product_nonneg": [("", "product(a[i]**2, i, 2, n)")],
    "product_ne": [("", "product(-1 - a[i]**2, i, 1, n)")],
}
WRONG = {
    "product_pow": [("", "product(a[i], i, 1, n)", "a[i]", "2")],
    "product_le": [("", "product(-2, i, 1, n)", "1"), ("", "product(a[i]**2, i, 1, n)", "1")],
    "product_congruence": [("", "product(a[i], i, 0, n)", "a[i]")],
    "product_length": [("", "product(a[i], i, 2, n)", "n")],
    "product_mul": [("", "product(a[i] + b[i], i, 1, n)", "a[i]", "b[i]")],
    "product_nonneg": [("", "product(a[i], i, 1, n)")],
    "product_ne": [("", "product(a[i], i, 1, n)")],
}
FORGERIES = [
    one_law("depends on the bound variable", "", "product_pow", "product(2**i, i, 1, n)", "2", "i"),
    one_law("depends on the bound variable", "", "product_constant", "product(a[i], i, 1, n)"),
    one_law(NOT_DEFINED, "", "product_eq_exp", "product(a[i], i, 1, n)"),
    identity(NOT_DEFINED, "", "product(a, i, n, 1) == product(a, i, n, 1)"),
]
