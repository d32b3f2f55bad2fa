"""Each law of means, against the evaluator on finite spaces."""

from random import Random

import pytest
from witness.shorthand import facts, term

from symbound.checking.decision import prove
from symbound.checking.edits import small_edits
from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra
from symbound.kernel.domain import opened
from symbound.kernel.replay import instance
from symbound.kernel.terms import Fact
from symbound.kernel.theories import THEORIES
from symbound.kernel.theories.probability import mean
from symbound.verdict import Premise
from symbound.witness import find_counterexample, has_model
from symbound.witness.chance import problems

APART, SAMPLE = "independent(a, b)", "members_independent(every(a))"
ALIKE = "members_identical(every(a))"
TOTAL, PRODUCT = "sum(a[i], i, 1, n)", "product(1 + a[i]**2, i, 1, n)"
# The terms of an instance, and hypotheses beside its guards.
INSTANCES = {
    "known_parts": [("known(a*b + Ex(c), a)", "")],
    "known_member": [("known(a[1])", "")],
    "known_trans": [("known(a, c), known(a, b)", "")],
    "known_value": [("known(a + b)", "")],
    "mean_congr": [("Ex(a, c), Ex(b, e)", "")],
    "mean_linear": [
        ("Ex(a), known(c)*Ex(b) + known(e)", ""),
        ("Ex(x.T*A*x, c), tr(known(A, c)*Ex(x*x.T, c).T)", ""),
    ],
    "mean_sum": [("Ex(sum(i*a[i], i, 0, n), b)", "")],
    "mean_nonneg": [("Ex(a)", ""), ("Ex(A, b)", "")],
    "mean_pos": [("Ex(a, b)", "")],
    "mean_dominated": [("Ex(a), b", "")],
    "mean_norm": [("Ex(a)", ""), ("Ex(x, b)", "")],
    "mean_cauchy_schwarz": [("Ex(c), a, b", ""), ("Ex(x*y.T, c), x, y.T", "")],
    "mean_tower": [("Ex(Ex(a, b), c)", ""), ("Ex(Ex(x, b, c), c)", "")],
    "mean_refined": [("Ex(a, b), Ex(a)", "")],
    "mean_mul": [(f"Ex(c), {APART}, a*a, e", ""), ("Ex(x*y.T), independent(x, y), x, y.T", "")],
    "mean_independent": [(f"Ex(a*c, e), {APART}", "")],
    "independent_members": [(f"independent(joint(a[1]), joint(a[2])), {SAMPLE}", "")],
    "mean_identical": [(f"Ex(b*a[2]**2), {ALIKE}, 2, 1", "")],
    "mean_product": [(f"Ex({PRODUCT}), {SAMPLE}, {PRODUCT}, i", "")],
    "mean_sum_mul": [
        (f"Ex({TOTAL}*sum(b*a[i]**2, i, 1, n)), {SAMPLE}, {TOTAL}, sum(b*a[i]**2, i, 1, n), i", "exists(known(b))")
    ],
}
ONLY_EXISTENCE = ("mean_dominated", "mean_refined")  # on a finite space every mean exists: see theories/probability.py


def stated(name, text):
    terms = term(f"joint({text})").args
    if name in ("mean_sum_mul", "mean_product"):
        terms = (*terms[:-1], opened(terms[2])[0])
    *guards, conclusion = instance(name, terms, Algebra([], 10_000))
    guards = [guard for guard in guards if guard.left is not guard.right or guard.relation == "exists"]
    guards = [guard for guard in guards if guard.relation != "=" or t.is_integer(guard.left) is False]
    named = {v: t.index("i") for fact in guards for v in fact.free if v.data == "#0"}
    return [Fact(sign, *(t.substitute(side, named) for side in sides)) for sign, *sides in guards], checkable(
        conclusion
    )


def checkable(fact):
    """A statement, by what it implies for means."""
    if t.kind(fact.left) == "known":
        return Fact("=", mean(*fact.left.args), fact.left.args[0] if fact.relation == "exists" else fact.right)
    if t.kind(fact.left) == "independent":
        a, b = (group.args[0] for group in fact.left.args)
        return Fact("=", mean(t.mul(a, b)), t.mul(mean(a), mean(b)))
    return fact


def premises(name, text, given):
    guards, conclusion = stated(name, text)
    own = [Fact("exists", term("known(a + b)"), term("known(a + b)"))] * (name == "known_value")
    return [*guards, *own, *facts(given)], conclusion


def test_each_law_has_an_instance():
    assert set(INSTANCES) == set(THEORIES["probability"].laws)


@pytest.mark.parametrize("name", [name for name in INSTANCES if name not in ONLY_EXISTENCE])
def test_a_law_holds_on_finite_spaces_and_a_slip_in_it_does_not(name):
    for example in INSTANCES[name]:
        given, conclusion = premises(name, *example)
        assert any(has_model(problem.hypotheses) for problem in problems(conclusion, given))
        assert find_counterexample(conclusion, given, effort=0.3) is None
        slips = [edit.fact for edit in small_edits(conclusion)] + [conclusion._replace(relation="<")]
        assert any(find_counterexample(slip, given, effort=0.1) for slip in slips)


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ("", "Ex(c*a) == c*Ex(a)"),
        ("exists(known(c, b))", "Ex(c*a) == c*Ex(a)"),
        ("", "Ex(a) >= 0"),
        ("a >= 0", "Ex(a) > 0"),
        ("", "Ex(Ex(a, b), c) == Ex(a, c)"),
        ("", "Ex(a*b) == Ex(a)*Ex(b)"),
        (f"exists({APART})", "Ex(a*c) == Ex(a)*Ex(c)"),
        (f"exists({APART})", "Ex(a*b*a) == Ex(a*b)*Ex(a)"),
        (f"exists({APART})", "Ex(a, c) == Ex(a)"),
        (f"exists({SAMPLE})", "Ex(a[i]*a[j]) == Ex(a[i])*Ex(a[j])"),
        (f"exists({SAMPLE})", "Ex(a[1]) == Ex(a[2])"),
        (f"exists({SAMPLE}); exists({ALIKE})", "Ex(a[1]*b) == Ex(a[2]*b)"),
        (f"exists({SAMPLE}); exists({ALIKE})", "Ex(a[1]*a[2]) == Ex(a[2]*a[2])"),
        (f"exists({SAMPLE}); exists({ALIKE})", "Ex(a[1], a[1]) == Ex(a[2], a[1])"),
    ],
)
def test_without_its_guard_a_law_is_refuted_and_not_proved(given, claim):
    given, [claim] = facts(given), facts(claim)
    assert find_counterexample(claim, given)
    assert prove(claim, [Premise(fact, "") for fact in given]).certificate is None


def random_term(rng, depth):
    if depth == 0:
        return term(rng.choice("aabbcke") if rng.random() < 0.9 else "2")
    inner = random_term(rng, depth - 1)
    match rng.randrange(7):
        case 0 | 1:
            return mean(inner)
        case 2:
            return mean(inner, term(rng.choice("ab")))
        case 3 | 4:
            return t.mul(inner, random_term(rng, rng.randrange(depth)))
    return rng.choice([t.add, t.sub])(inner, random_term(rng, rng.randrange(depth)))


def moved(rng, node):
    """With one mean pushed into its operand, dropped, or conditioned otherwise. That is right or wrong by chance."""
    if t.kind(node) == "mean" and rng.random() < 0.7:
        body, *given = node.args
        if body.op in ("add", "mul") and rng.random() < 0.8:
            return t.with_args(body, *(arg if rng.random() < 0.3 else mean(arg, *given) for arg in body.args))
        return rng.choice([body, mean(body), mean(mean(body, term("b")), *given)])
    return t.with_args(node, moved(rng, node.args[0]), *node.args[1:]) if node.args else node


@pytest.mark.parametrize("seed", range(2))
def test_no_random_claim_is_both_proved_and_refuted(seed):
    rng, proved, refuted = Random(seed), 0, 0
    for _ in range(120):
        left = mean(random_term(rng, 2), *[term("a")] * (rng.random() < 0.3))
        claim = Fact(rng.choice(["=", "=", ">="]), left, moved(rng, left))
        given = facts("exists(known(k));" + rng.choice(["", f"exists({APART})", "exists(known(c, a))", "a > 0"]))
        verdict = prove(claim, [Premise(fact, "") for fact in given], effort=0.2)
        witness = find_counterexample(claim, given, effort=0.05)
        assert "rejected" not in verdict.message and "broke off" not in verdict.message, claim
        assert not (verdict.certificate and witness), claim
        proved, refuted = proved + bool(verdict.certificate), refuted + bool(witness)
    assert proved > 25 and refuted > 15
