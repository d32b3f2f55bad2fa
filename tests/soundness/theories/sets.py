from soundness.forgeries import by_algebra, forged
from witness.shorthand import fact

from symbound.kernel.domain import fact_conditions


def assuming_its_domain(text):
    goal = f"{text} == {text}"
    forgery = forged("more than its own domain", "", goal, by_algebra(goal))
    return forgery._replace(certificate=forgery.certificate._replace(needs=fact_conditions(fact(goal))))


# Each of these conditions fails for some value of the bound variable, and would then prove anything.
FORGERIES = [
    assuming_its_domain("sum(log(n + 1 - i), i, 1, n)"),
    assuming_its_domain("sum(1/(a[i] - a[n + 1]), i, 1, n)"),
    assuming_its_domain("sum(sum(1/(a[i] - b[j]), i, 1, n), j, 1, n)"),
]
RIGHT = {
    "set_congruence": [("c > 0", "set_integral((s + 1)**2, s, c)", "s*s + 2*s + 1")],
    "set_linearity": [("c > 0", "set_integral(a*s*s - b*exp(s) + a, s, c)")],
    "set_nonneg": [("c > 0", "set_integral((s - a)**2, s, c)")],
}
WRONG = {
    "set_congruence": [("c > 0", "set_integral(s, s, c)", "1")],
    "set_nonneg": [("c > 0", "set_integral(s - a, s, c)")],
}
