import pytest
from witness.examples import COMMUTING, FALSE
from witness.shorthand import fact, facts

from symbound.checking.edits import likely_repairs, small_edits
from symbound.kernel import terms as t


@pytest.mark.parametrize(
    ("given", "claim", "description"),
    [
        ("", "tr(A + B/2) == tr(A) + tr(B)", "holds with ½ before the second trace on the right"),
        ("", "tr(A - B) == tr(A) + tr(B)", "holds with a minus sign before the second trace on the right"),
        ("", "(a + b)**2 == a**2 - 2*a*b + b**2", "holds with + in place of − before 2 a b"),
        ("", "(A*B).T == A.T*B.T", "holds with Aᵀ and Bᵀ swapped in Aᵀ Bᵀ"),
        ("", "diff(det(A), A) == det(A)*inv(A)", "holds with A⁻¹ transposed"),
        ("", "tr(A.T*B*C) == tr(C*A*B)", "holds with A transposed on the right"),
        ("", "tr(A - I) == tr(A) - 1", "holds with d in place of the 1"),
        ("", "det(c*A) == c*det(A)", "holds with c raised to the power d on the right"),
        ("", "x.T*x > 0", "holds with ≥ in place of >"),
        ("", "exp(a) <= 1 + a", "holds with ≥ in place of ≤"),
        ("A*x == y", "x == A*y", "holds with A inverted"),
        ("A*x == B*y", "inv(A)*B*y == inv(B)*x", "holds without the factor B⁻¹ in B⁻¹ x"),
        ("", "inv(A)*(B + A*C) == B + C", None),
        ("", "inv(A)*(B*x + A*y) == B*x + y", "holds with A⁻¹ before B on the right"),
        (COMMUTING, "S == eta/b*C*inv(A)", "holds with ½ before (eta/b) C A⁻¹"),
        ("", "det(A + B) == det(A) + det(B) + 5", None),
        ("", "d <= 1000", None),
        ("A > 0; B > 0", "A*B >= 0", "holds with B before A"),
        ("", "det(2*pi*A) == 2*pi*det(A)", "holds with 2 π raised to the power d in 2 π det(A)"),
        ("", "(a + 2)*(b + 3) == a*b + 2*a + 2*b + 6", "holds with 3 in place of the 2 in 2 a"),
        ("", "tr(A*B) == tr(B*A)", None),
    ],
)
def test_the_first_likely_repair(given, claim, description):
    first = next(likely_repairs(fact(claim), facts(given)), None)
    assert (first and first.description) == description


def test_edits_are_distinct_well_shaped_and_described():
    for _, claim in FALSE:
        edits = list(small_edits(fact(claim)))
        assert len({edit.fact for edit in edits} - {fact(claim)}) == len(edits)
        assert all(edit.fact.fits and edit.description.startswith("holds with") for edit in edits)


def test_every_kind_of_slip_is_made():
    made = {edit.fact.right for edit in small_edits(fact("C == 2*A.T*inv(B) + D"))}
    slips = ["2*A.T*inv(B) - D", "4*A.T*inv(B) + D", "2*inv(B)*A.T + D", "2*A*inv(B) + D", "2*A.T*B + D", "2*A.T + D"]
    assert {fact(f"C == {slip}").right for slip in slips} <= made


def test_braces_in_a_name_are_kept():
    hat, A = t.symbol("{x}_{}", ("d", "d")), t.symbol("A", ("d", "d"))
    assert all(edit.description for edit in small_edits(t.Fact("=", t.mul(hat, A), A)))


def test_a_large_formula_is_not_edited():
    large = t.add(*map(t.symbol, map(str, range(1000))))
    assert not list(small_edits(t.Fact("=", large, t.ZERO)))
