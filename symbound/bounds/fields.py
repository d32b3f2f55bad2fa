"""The fields of a result that are bounds."""

BOUNDS = {
    "theorem1": "Theorem 1",
    "theorem2": "Theorem 2",
    "discrete": "discrete time",
    "theorem1_prior": "Theorem 1, fixed prior",
    "theorem2_prior": "Theorem 2, fixed prior",
    "discrete_prior": "discrete time, fixed prior",
}
