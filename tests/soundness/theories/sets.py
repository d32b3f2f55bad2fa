RIGHT = {
    "set_congruence": [("c > 0", "set_integral((s + 1)**2, s, c)", "s*s + 2*s + 1")],
    "set_linearity": [("c > 0", "set_integral(a*s*s - b*exp(s) + a, s, c)")],
    "set_nonneg": [("c > 0", "set_integral((s - a)**2, s, c)")],
}
WRONG = {
    "set_congruence": [("c > 0", "set_integral(s, s, c)", "1")],
    "set_nonneg": [("c > 0", "set_integral(s - a, s, c)")],
}
