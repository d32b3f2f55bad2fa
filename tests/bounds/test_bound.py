"""`symbound.bound` against the hand-computed case, and against SciPy and mpmath on formulas typed again here."""

import json
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from sklearn.datasets import load_digits

from symbound import InputError
from symbound.bounds import quantities
from symbound.bounds.api import bound
from symbound.bounds.curvature import sharpness
from symbound.derivations import formulas
from symbound.numerics import BlockDiagonal, Damped, Diagonal, Kronecker, LowRank
from symbound.numerics.matrices import lyapunov_det

A2, C2 = [[1, 0], [0, 2]], [[2, 1], [1, 2]]
HAND = {"lr": 0.1, "batch_size": 128, "samples": 50000, "delta": 0.05}
THEOREM1 = "0.014981043718135678459832831056553843835361946444193593"
THEOREM2 = "0.014987111493678401276896727800085814163636297358448708"


def definite(size, seed):
    root = np.random.default_rng(seed).normal(size=(size, size))
    return root @ root.T / size + 0.1 * np.eye(size)


A, C = definite(6, 0), definite(6, 1)


def divergence(Sigma, sigma=1.0, distance=0.0):
    scaled = Sigma / sigma**2
    return (np.trace(scaled) + (distance / sigma) ** 2 - len(Sigma) - np.linalg.slogdet(scaled)[1]) / 2


def gap(D, N=50000, delta=0.05):
    return np.sqrt((D + np.log(N / delta) + 2) / (2 * N - 1))


def test_every_formula_is_cut_from_a_statement_that_is_proved_or_cited():
    used = [f for part in ("continuous", "discrete") for f in quantities.formulas(part, True).values()]
    statuses = {formula.result: str(formula.result.verdict.status) for formula in [*used, formulas.kl_budget]}
    assumed = {f.result for f in (formulas.assumption1_left, formulas.assumption2_left)}
    cited = {formulas.mcallester_gap.result, formulas.kl_budget.result}
    assert statuses == {result: "assumed" if result in assumed | cited else "proved" for result in statuses}


def test_the_case_computed_by_hand():
    assert bound(A2, C2, **HAND).gap == pytest.approx({"theorem1": float(THEOREM1), "theorem2": float(THEOREM2)}, 1e-14)
    assert bound(A2, C2, **HAND, digits=53).gap == {"theorem1": Decimal(THEOREM1), "theorem2": Decimal(THEOREM2)}


def test_every_number_against_scipy():
    theta, theta0 = np.arange(6.0), np.ones(6)
    result = bound(A, C, **HAND, discrete=True, minimum=theta, prior_mean=theta0, prior_std=0.5, empirical_risk=0.1)
    Sigma, r = scipy.linalg.solve_continuous_lyapunov(A, C / 1280), np.linalg.norm(theta - theta0)
    steps = scipy.linalg.solve_discrete_lyapunov(np.eye(6) - 0.1 * A, C * 0.01 / 128)
    covariances = {"theorem1": Sigma, "theorem2": C @ np.linalg.inv(A) / 2560, "discrete": steps}
    expected = {name: divergence(S) for name, S in covariances.items()}
    expected |= {f"{name}_prior": divergence(S, 0.5, r) for name, S in covariances.items()}
    assert result.divergence == pytest.approx(expected, 1e-11)
    assert result.gap == pytest.approx({name: gap(D) for name, D in expected.items()}, 1e-11)
    assert result.risk == pytest.approx({name: 0.1 + gap(D) for name, D in expected.items()}, 1e-11)
    for name, p in result.kl.items():
        kl = 0.1 * np.log(0.1 / p) + 0.9 * np.log(0.9 / (1 - p))
        assert kl == pytest.approx((expected[name] + np.log(2 * 50000**0.5 / 0.05)) / 50000, 1e-9)
    assert result.trace == pytest.approx({"continuous": np.trace(Sigma), "discrete": np.trace(steps)})
    defect = np.linalg.norm(A @ Sigma - Sigma @ A) / np.linalg.norm(A @ Sigma)
    assert result.assumption1 == {"holds": False, "defect": pytest.approx(defect)}
    assert result.assumption2 == {"holds": True, "margin": pytest.approx(6 - np.trace(Sigma))}
    assert result.lr_limit == pytest.approx(2 / np.linalg.eigvalsh(A)[-1])


def test_balls_agree_with_floats_on_every_number():
    options = {**HAND, "lr": [0.1, 50], "discrete": True, "minimum": np.arange(6.0), "empirical_risk": 0.1}
    floats, balls = (bound(A, C, **options, digits=digits).columns() for digits in (None, 25))
    for name, column in floats.items():
        np.testing.assert_allclose(np.array(balls[name], float), np.array(column, float), rtol=1e-10)


def test_all_digits_are_right_where_floats_have_none():
    hilbert = [[Fraction(1, i + j + 1) for j in range(15)] for i in range(15)]  # its condition number is 6e20
    result = bound(hilbert, [1] * 15, **HAND, digits=40)
    with mpmath.workdps(150):
        inverse, k = mpmath.hilbert(15) ** -1, mpmath.mpf(1280)
        trace = sum(inverse[i, i] for i in range(15))
        top = trace / (2 * k) + 15 * mpmath.log(2 * k) - mpmath.log(mpmath.det(inverse)) - 11 + 2 * mpmath.log(10**6)
        assert result.gap["theorem2"] == Decimal(mpmath.nstr(mpmath.sqrt(top / 199998), 40))


@pytest.mark.parametrize("digits", [None, 30])
def test_exact_ties(digits):
    """Here Σ = I, so the divergence and the margin of Assumption 2 are 0, and η is at its limit."""
    result = bound([[2, 1], [1, 2]], [[6, 3], [3, 6]], lr="2/3", batch_size=1, samples=100, delta=0.1, digits=digits)
    assert float(result.divergence["theorem1"]) == pytest.approx(0, abs=1e-14)
    assert result.assumption1["holds"]
    if digits:
        assert result.divergence["theorem2"] == result.assumption2["margin"] == result.assumption1["defect"] == 0
        assert not result.assumption2["holds"] and not result.stable


def test_commuting_matrices_meet_assumption_1_however_conditioned():
    basis = np.linalg.eigh(A)[1]
    hessian, noise = (basis * values @ basis.T for values in (np.logspace(-8, 0, 6), np.arange(1.0, 7)))
    assert bound(hessian, noise, **HAND).assumption1["holds"]
    assert not bound(A, A + 1e-9 * C, **HAND).assumption1["holds"]


def test_an_ill_conditioned_hessian_does_not_excuse_a_large_defect():
    assert not bound([1, 1e-17, 1, 1, 1, 1], C, **HAND).assumption1["holds"]


@pytest.mark.parametrize("seed", range(3))
def test_kronecker_products_that_commute_meet_assumption_1(seed):
    a, b = definite(30, seed), definite(30, seed + 3)
    assert bound(Kronecker(a, b), Kronecker(a @ a, b @ b), **HAND).assumption1["holds"]
    assert not bound(Kronecker(a, b), Kronecker(a @ a, b @ b + a / 1000), **HAND).assumption1["holds"]


def test_matrices_that_commute_exactly_need_no_entries_of_sigma(monkeypatch):
    parts, compiled = [], quantities.compiled
    monkeypatch.setattr(quantities, "compiled", lambda part, *rest: parts.append(part) or compiled(part, *rest))
    result = bound(A, A, **HAND, digits=30)
    assert result.assumption1 == {"holds": True, "defect": 0} and parts == ["solved"]
    assert result.gap["theorem1"] == result.gap["theorem2"]


@pytest.mark.parametrize("scale", [1, 1e-30])
@pytest.mark.parametrize("crowding", [1, 8])
def test_the_largest_eigenvalue_of_a_large_matrix(scale, crowding):
    values = scale * (2 - np.linspace(0, 1, 1000) ** crowding) * np.r_[1 + 0.1 * (crowding == 1), np.ones(999)]
    mirror = np.eye(1000) - 2 * np.ones((1000, 1000)) / 1000
    found = sharpness(Damped(mirror * values @ mirror, scale), "numpy")
    assert found / (values[0] + scale) == pytest.approx(1, 1e-13)


@pytest.mark.parametrize("digits", [None, 10])
def test_the_kl_bounds_of_a_sweep_report_their_progress(digits):
    seen, options = [], HAND | {"lr": [0.1, 0.2, 5], "batch_size": [4, 8]}
    bound(A2, C2, **options, empirical_risk=0.1, discrete=True, digits=digits, progress=lambda *step: seen.append(step))
    assert seen == sorted(seen) and seen[0][0] < 16 and seen[-1] == (16, 16)  # 6 for each theorem, and 4 are stable


def test_a_singular_covariance_in_float32_is_given_its_rank():
    with pytest.raises(InputError, match="singular, of rank 5 of 10"):
        bound(np.ones(10), np.cov(np.random.default_rng(0).normal(size=(10, 6))).astype(np.float32), **HAND)


def test_the_best_ratio_is_the_least_of_a_sweep():
    best = bound(A, C, **HAND)
    swept = bound(A, C, **HAND | {"lr": 128 / best.best_ratio * np.geomspace(0.1, 10, 41)})
    for name, gaps in swept.gap.items():
        assert gaps.argmin() == 20 and gaps.min() == pytest.approx(best.best_gap[name], 1e-12)
    assert swept.assumption2["holds"][:20].all() and not swept.assumption2["holds"][21:].any()


def test_a_sweep_is_its_single_settings_and_masks_the_unstable():
    rates, sizes = [0.1, 5, 0.5], [4, 8]
    swept = bound(A2, C2, **HAND | {"lr": rates, "batch_size": sizes}, discrete=True)
    for name, gaps in swept.gap.items():
        singles = [[bound(A2, C2, **HAND | {"lr": x, "batch_size": n}, discrete=True) for x in rates] for n in sizes]
        assert sum(gaps.tolist(), []) == pytest.approx([one.gap[name] for row in singles for one in row])
    assert swept.gap["discrete"].mask.tolist() == [[False, True, False]] * 2
    assert json.loads(json.dumps(swept.to_json()))["gap"]["discrete"][1] is None
    assert "Unstable in 2 of 6 settings" in str(swept)


def test_vacuous_and_unstable_are_said_only_where_true():
    assert not any(word in str(bound(A2, C2, **HAND)).lower() for word in ("vacuous", "unstable"))
    assert "Vacuous" in str(bound(A2, C2, **HAND | {"samples": 5}))
    assert bound(A2, C2, **HAND, empirical_risk=0.99).vacuous == {"theorem1": True, "theorem2": True}
    assert "Unstable" in str(bound(A2, C2, **HAND | {"lr": 1}))


def test_kl_needs_its_premise():
    result = bound(A2, C2, **HAND | {"samples": 7}, empirical_risk=0)
    assert not result.kl and "needs 8 samples" in str(result)


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: Diagonal(np.arange(1.0, 7) + seed),
        lambda seed: Kronecker(definite(2, seed), definite(3, seed + 2)),
        lambda seed: BlockDiagonal(Kronecker(definite(2, seed), definite(2, seed + 2)), definite(2, seed + 4)),
        lambda seed: LowRank(definite(6, seed)[:, :2], 0.3),
    ],
)
@pytest.mark.parametrize("damping", [0, 0.01])
def test_structured_matrices_give_what_dense_ones_do(make, damping):
    options = {**HAND, "damping": damping, "discrete": True}
    structured, dense = bound(make(0), make(1), **options), bound(make(0).toarray(), make(1).toarray(), **options)
    assert structured.gap == pytest.approx(dense.gap, 1e-11)
    assert structured.assumption1 == pytest.approx(dense.assumption1, abs=1e-7)


def test_a_large_kronecker_model_gets_theorem_2_and_a_notice():
    a, b, c, e = (definite(300, seed) for seed in range(4))
    result = bound(Kronecker(a, b), Kronecker(c, e), **HAND)
    trace = np.trace(np.linalg.solve(a, c)) * np.trace(np.linalg.solve(b, e))
    volume = 300 * sum(np.linalg.slogdet(x)[1] - np.linalg.slogdet(y)[1] for x, y in ((c, a), (e, b)))
    assert result.gap["theorem2"] == pytest.approx(gap((trace / 2560 + 90000 * (np.log(2560) - 1) - volume) / 2))
    assert result.gap["theorem1"] is None and "Theorem 1 is left out" in str(result)
    square = np.sum((a @ c) ** 2) * np.sum((b @ e) ** 2)
    commutator = np.sqrt(2 - 2 * np.trace(a @ c @ a @ c) * np.trace(b @ e @ b @ e) / square)
    assert result.assumption1 == {"holds": False, "defect": None} and f"‖AC‖ = {commutator:.6g}" in str(result)


def test_a_large_diagonal_beside_low_rank_gets_theorem_1_from_one_determinant(monkeypatch):
    size, calls, det = 5000, [], lyapunov_det.det
    monkeypatch.setattr(lyapunov_det, "det", lambda *matrices: calls.append(1) or det(*matrices))
    values, column = np.repeat([1.0, 3.0], size // 2), np.full(size, size**-0.5)
    result = bound(values, LowRank(column[:, None], 0.5), **HAND)
    # Σ is diagonal but on the span of the two halves of the column.
    plane = (0.5 * np.eye(2) + 0.5) / np.array([[2, 4], [4, 6]]) / 1280
    rest = np.array([0.25, 0.25 / 3]) / 1280
    trace = np.trace(plane) + (size // 2 - 1) * rest.sum()
    volume = np.linalg.slogdet(plane)[1] + (size // 2 - 1) * np.log(rest).sum()
    assert result.gap["theorem1"] == pytest.approx(gap((trace - size - volume) / 2), 1e-12)
    assert len(calls) == 1


def test_damping_goes_where_it_is_asked():
    shift = 0.25 * np.eye(6)
    for on, matrices in {"both": (A + shift, C + shift), "hessian": (A + shift, C), "noise": (A, C + shift)}.items():
        assert bound(A, C, **HAND, damping=0.25, damping_on=on).gap == pytest.approx(bound(*matrices, **HAND).gap)


def test_digits_has_a_singular_covariance_that_damping_mends():
    pixels, options = load_digits().data, {"lr": 0.1, "batch_size": 16, "delta": 0.05}
    for source in ({"gradients": pixels}, {"noise": np.cov(pixels.T), "samples": 1797}):
        with pytest.raises(InputError, match="covariance C.*rank 61 of 64.*damping"):
            bound(np.ones(64), **source, **options)
    damped = bound(np.ones(64), gradients=pixels, **options, damping=1e-3, damping_on="noise")
    Sigma = (np.cov(pixels.T, bias=True) + 1e-3 * np.eye(64)) / 320
    assert damped.gap["theorem1"] == pytest.approx(gap(divergence(Sigma), N=1797))


def test_asymmetry_from_float32_rounding_is_accepted():
    rough = A.astype(np.float32)
    rough[0, 1] = np.nextafter(rough[0, 1], np.float32(1))
    assert bound(rough, C, **HAND).gap == pytest.approx(bound(A, C, **HAND).gap, 1e-6)


BAD = [
    ({"hessian": [[1, 0], [0, np.nan]]}, "Hessian A: .*NaN"),
    ({"noise": [[1, 0], [0, np.inf]]}, "covariance C: .*inf"),
    ({"noise": np.eye(3)}, "sizes differ.* 2, .* 3"),
    ({"noise": np.ones((2, 3))}, "must be a square matrix"),
    ({"noise": [[1, 2], [3]]}, "differ in length"),
    ({"hessian": [[2, 1], [0, 2]]}, "Hessian A: .*symmetric"),
    ({"hessian": [[1, 2], [2, 1]]}, "Hessian A: .*definite"),
    ({"noise": [1, -1]}, "covariance C: .*definite"),
    ({"noise": [[1, 1], [1, 1]]}, "covariance C: .*singular.*damping"),
    ({"hessian": [1, 0]}, "Hessian A: .*singular.*damping"),
    *(({"delta": value}, "delta") for value in (0, 1, -0.1, 5, np.nan, "five")),
    *(({"lr": value}, "learning rate") for value in (0, -1, np.inf, [0.1, -1], np.array([0.1, np.nan]), [], None)),
    *(({"batch_size": value}, "batch size") for value in (0, 2.5, np.array([1.0, 2.5]), True)),
    *(({"samples": value}, "number of samples") for value in (0, 1.5, None)),
    ({"hessian": None}, "Hessian is missing"),
    ({"damping": -1}, "damping"),
    ({"empirical_risk": 1.5}, "empirical risk"),
    ({"prior_std": 1}, "needs its distance"),
    ({"prior_std": 0, "distance": 1}, "standard deviation"),
    ({"minimum": [1, 2, 3]}, "sizes differ"),
    ({"minimum": [1, np.nan]}, "minimum θ.*NaN"),
    ({"gradients": np.eye(2)}, "not both"),
    ({"lr": np.ones(10**4), "batch_size": np.ones(10**4)}, "100,000,000 settings"),
]


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize(("change", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_bad_input_gets_its_cause(change, cause, digits):
    with pytest.raises(InputError, match=cause):
        bound(**{"hessian": A2, "noise": C2, **HAND, "digits": digits, **change})


def test_what_floats_cannot_hold_is_refused_and_digits_takes_it():
    with pytest.raises(InputError, match="float.*digits="):
        bound([1e-300, 1], [1e300, 1], **HAND)
    assert bound([1e-300, 1], [1e300, 1], **HAND, digits=5).gap["theorem2"].adjusted() == 295


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"delta": "1e-400"}, "delta"),
        ({"delta": "0.99999999999999999999"}, "delta"),
        ({"samples": 10**400}, "number of samples"),
        ({"damping": "1e400"}, "damping"),
        ({"distance": 1e200}, "distance"),
        ({"distance": 1, "prior_std": 1e-200}, "standard deviation"),
    ],
)
def test_a_setting_that_floats_cannot_hold_is_named(change, name):
    with pytest.raises(InputError, match=f"{name}.* too extreme for floats; digits="):
        bound(A2, C2, **HAND | change)
    assert bound(A2, C2, **HAND | change, digits=5).gap["theorem2"] > 0


@pytest.mark.parametrize("seed", range(8))
def test_a_rate_at_the_limit_is_unstable_however_the_eigenvalue_rounds(seed):
    basis = np.linalg.eigh(definite(6, seed))[1]
    hessian = basis * [1, 2, 3, 4, 5, 10] @ basis.T
    result = bound(hessian, np.ones(6), **HAND | {"lr": [0.1, 0.2 - 1e-12, 0.2]}, discrete=True)
    assert result.stable.tolist() == [True, True, False] and result.gap["discrete"].count() == 2


def test_a_best_ratio_that_only_unstable_runs_have_is_said_to_be_out_of_reach():
    assert "no stable run" in str(bound(A2, C2, **HAND))  # k* = 3/4 needs η ≥ 4/3, and the limit is 1
    assert "no stable run" not in str(bound(A2, 2 * np.array(C2), **HAND))


def test_theorem_1_is_kept_where_only_assumption_1_needs_the_entries_of_sigma():
    both = Kronecker(definite(300, 0), definite(300, 1))
    result = bound(both, both, **HAND)
    assert result.gap["theorem1"] == pytest.approx(result.gap["theorem2"]) and not result.remarks


def test_a_sparse_diagonal_stays_a_diagonal():
    a, c = np.linspace(1, 2, 200_000), np.linspace(3, 1, 200_000)
    assert bound(scipy.sparse.diags(a), scipy.sparse.diags(c), **HAND).gap == bound(a, c, **HAND).gap
    assert bound(A2, scipy.sparse.csr_array(C2), **HAND).gap == bound(A2, C2, **HAND).gap
