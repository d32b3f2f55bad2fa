"""Each row of the rule table, against the evaluator."""

import pytest
from soundness.rule_instances import instances
from witness.shorthand import fact, facts

from symbound.checking.edits import small_edits
from symbound.kernel import terms as t
from symbound.kernel.domain import fact_conditions
from symbound.kernel.replay import Certificate, ProofStep, Rejected, replay
from symbound.kernel.theories import RULES
from symbound.witness import draw_models, find_counterexample, truth_at, value_at

GUARDS = [(name, k) for name in RULES for k in range(len(instances(name)[0][1]) - 1)]


def exercising(terms, statement, count):
    """Points at which the guards hold and the conclusion has a value."""
    *guards, conclusion = statement
    for point in draw_models(guards, [*terms, *conclusion[1:]], count):
        defined = all(value_at(side, point) is not None for side in conclusion[1:])
        if defined and all(truth_at(guard, point) for guard in guards):
            yield point


@pytest.mark.parametrize("name", RULES)
def test_a_rule_holds_on_exact_instances(name):
    shapes = set()
    for position, (terms, statement) in enumerate(instances(name)):
        *guards, conclusion = statement
        assert all(part.fits for part in statement)
        assert find_counterexample(conclusion, guards, effort=0.05 if position else 1) is None
        for point in exercising(terms, statement, 3 if position else 20):
            assert truth_at(conclusion, point) is not False, point
            shapes |= {point.shape(term.shape) for term in terms} or {(1, 1)}
    patterns = RULES[name].shapes.split()
    assert (1, 1) in shapes
    assert any(rows > 1 for rows, _ in shapes) == any(pattern != "11" for pattern in patterns)
    if "nk" in patterns:
        assert any(rows > columns for rows, columns in shapes)


def test_the_instances_include_singular_zero_and_negative_values():
    terms, statement = instances("det_smul")[0]
    values = [[point.values[term] for term in terms] for point in exercising(terms, statement, 80)]
    assert {(c[0, 0] > 0) - (c[0, 0] < 0) for c, _ in values} == {-1, 0, 1}
    assert any(0 < A.rank() < A.nrows() for _, A in values)
    assert any(A.rank() == 0 for _, A in values)


@pytest.mark.parametrize("name", RULES)
def test_the_evaluator_catches_a_slip_put_into_a_rule(name):
    def slips():
        for _, (*guards, conclusion) in instances(name):
            yield from ((edit.fact, guards) for edit in small_edits(conclusion))
            if conclusion.relation in ("=", "!="):
                yield conclusion._replace(relation="=" if conclusion.relation == "!=" else "!="), guards

    assert any(find_counterexample(*slip, effort=0.1) for slip in slips())


@pytest.mark.parametrize(
    ("guards", "conclusion"),
    [
        ("", "det(X*Y) == det(Y*X)"),
        ("", "det(c*A) == c*det(A)"),
        ("", "(A**2)**(1/2) == A"),
        ("", "exp(A + B) == exp(A)*exp(B)"),
        ("A == A.T; B == B.T", "A*B == (A*B).T"),
        ("A > 0; B > 0", "A*B > 0"),
        ("A > 0", "X.T*X > 0"),
        ("A >= 0", "det(A) > 0"),
        ("A >= B; B >= 0", "A*A >= B*B"),
        ("A >= B", "exp(A) + exp(A).T >= exp(B) + exp(B).T"),
        ("A != 0; B != 0", "A*B != 0"),
        ("a*a >= b*b", "a >= b"),
    ],
)
def test_the_evaluator_catches_a_plausible_wrong_rule(guards, conclusion):
    assert find_counterexample(fact(conclusion), facts(guards), effort=3)


@pytest.mark.parametrize(("name", "k"), GUARDS)
def test_without_a_guard_a_rule_is_false(name, k):
    cases = [(statement[-1], statement[:k] + statement[k + 1 : -1]) for _, statement in instances(name)]
    assert any(find_counterexample(*case, effort=effort) for effort in (0.1, 2) for case in cases)


@pytest.mark.parametrize(("name", "k"), GUARDS)
def test_without_a_guard_the_replay_rejects(name, k):
    terms, (*guards, conclusion) = instances(name)[0]
    domain = [condition for part in (*guards, conclusion) for condition in fact_conditions(part)]

    def certificate(given):
        return Certificate(conclusion, (*given, *domain), (), (ProofStep(name, terms, tuple(range(len(given)))),))

    assert replay(certificate(guards)).facts == (conclusion,)
    about_another = guards[k]._replace(left=t.symbol("other", guards[k].left.shape))
    for stand_in in ([], [about_another]):
        with pytest.raises(Rejected, match="guards|not the statement"):
            replay(certificate([*guards[:k], *stand_in, *guards[k + 1 :]]))
