from soundness.forgeries import NOT_DEFINED, forged, identity, one_law, step

PAIR, SQUARE = "stack(a, b)", "stack(beside(a, b), beside(c, a*b))"
SYMMETRIC = "stack(beside(a, b), beside(b, c))"

RIGHT = {
    "entry_eq": [("", "entry(A*B, 1, d)"), ("d >= 2", "entry(A*x, 2)")],
    "multilinearity": [
        ("", "diag(a*x - A*y + z)"),
        ("", "diagonal(-(a*b*A*B + C))"),
        ("", "hadamard(A, x.T*y*B - C)"),
        ("", "kron(X - 2*Y.T, A + B)"),
        ("", "vec(X + a*q*w.T)"),
    ],
    "unit_orthogonal": [("d >= 2", "unit(I, 1)", "d")],
    "unit_picks_term": [
        ("", "sum(unit(I, i)*(unit(I, i).T*x)**3*y.T, i, 1, d)", "(U.T*x)**3*y.T", "U", "d"),
        ("", "sum(unit(I, i + 1)*exp(x.T*unit(I, i + 1)), i, 0, d - 1)", "exp(x.T*U)", "U", "1"),
    ],
    "units_complete": [("", "identity3")],
    "det_expansion": [("", f"det({SQUARE})"), ("", f"det(kron({SQUARE}, {SYMMETRIC}) + kron({SYMMETRIC}, {SQUARE}))")],
    "stack_by_rows": [("", f"stack({SQUARE}, {PAIR}.T)"), ("", "stack(x.T, y.T)")],
    "kron_by_blocks": [("", f"kron({SQUARE}, X)"), ("", f"kron({PAIR}.T, x)")],
    "vec_by_columns": [("", "vec(beside(x, y))")],
    "one_norm_le": [("", "one_norm(X)", "n*norm(X)")],
    "one_norm_by_columns": [("", f"one_norm({SQUARE})"), ("", "one_norm(beside(x, beside(y, z)))")],
    "eigenvalue_of_two": [("", f"max_eigenvalue({SYMMETRIC})"), ("", f"min_eigenvalue({SYMMETRIC})")],
}
WRONG = {
    "unit_picks_term": [
        ("", "sum(unit(I, i)*(unit(I, i).T*x), i, 1, d - 1)", "U.T*x", "U", "d"),
        ("", "sum(unit(I, i)*(unit(I, i).T*x), i, 1, d)", "U.T*y", "U", "d"),
    ],
    "unit_orthogonal": [("", "unit(I, 1)", "d")],
    "one_norm_le": [("", "one_norm(X)", "max_norm(X)")],
}
FORGERIES = [
    # Past the size d, the hypothesis would make the first entry equal to a[i].
    forged("within their size", "entry(x, i) == a[i]", "entry(x, j) == a[j]", step("rename", "i", "j", by=[0])),
    one_law("do not fit the sum", "", "unit_picks_term", "sum(unit(I, i), i, 1, d)", "1", "x", "1"),
    one_law("depends on the bound variable", "", "unit_picks_term", "sum(i*unit(I, i), i, 1, d)", "i", "U", "1"),
    identity(NOT_DEFINED, "", "entry(x, 2) == entry(x, 2)"),
    identity(NOT_DEFINED, "", "entry(A, 1, d - 1) == entry(A, 1, d - 1)"),
    identity(NOT_DEFINED, "", "unit(I, d + 1) == unit(I, d + 1)"),
    identity(NOT_DEFINED, "", "max_eigenvalue(A) == max_eigenvalue(A)"),
    forged("no such condition", "min_eigenvalue(A) > 0", "A == A.T", step("domain", "0", by=[0])),  # [1 1; 0 1] has one
    one_law("may be out of range", "", "unit_orthogonal", "unit(I, i)", "i + 1"),
    one_law("may be out of range", "", "unit_orthogonal", "unit(I, 1)", "3/2"),
    one_law("not a small number", "", "units_complete", "I"),
    one_law("not a small number", "", "det_expansion", "det(kron(identity3, identity3))"),
    one_law("not 2×2", "", "eigenvalue_of_two", "max_eigenvalue(identity3)"),
]
