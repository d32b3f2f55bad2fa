"""What the bound is about: draws from Q, its empirical risk, and how δ is spent."""

import csv
import io
import json
import re
import sys
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.stats
from scipy.sparse.linalg import LinearOperator

from symbound import BlockDiagonal, Diagonal, InputError, Kronecker, LowRank, bound
from symbound.bounds import posterior
from symbound.bounds.monte_carlo import upper_limit

RUN = {"lr": 0.1, "batch_size": 4, "samples": 5000, "delta": 0.05}


def definite(size, seed):
    root = np.random.default_rng(seed).normal(size=(size, size))
    return root @ root.T / size + 0.1 * np.eye(size)


A, C, THETA = definite(6, 0), definite(6, 1), np.linspace(0.1, 0.6, 6)


def covariance(A, C, lr=0.1, batch_size=4, discrete=False):
    if discrete:
        return scipy.linalg.solve_discrete_lyapunov(np.eye(len(A)) - lr * A, C * lr**2 / batch_size)
    return scipy.linalg.solve_continuous_lyapunov(A, C * lr / batch_size)


class UnitVectors:
    """In place of normal numbers. A draw is linear in those, so the outer products of these draws add up to Σ."""

    used = 0

    def standard_normal(self, shape):
        self.used += shape[1]
        assert self.used <= shape[0]
        return np.eye(*shape, k=shape[1] - self.used)


FORMS = {
    "dense": lambda seed: definite(6, seed),
    "diagonal": lambda seed: Diagonal(np.geomspace(1e-6, 2, 6) + seed),
    "Kronecker": lambda seed: Kronecker(definite(2, seed), definite(3, seed + 2)),
    "damped": lambda seed: Kronecker(definite(3, seed), definite(2, seed + 2)).damped(0.1),
    "blocks": lambda seed: BlockDiagonal(Kronecker(definite(2, seed), definite(2, seed + 2)), definite(2, seed + 4)),
    "low rank": lambda seed: LowRank(definite(6, seed)[:, :1], 0.3),
}


@pytest.mark.parametrize("first", FORMS)
@pytest.mark.parametrize("discrete", [False, True])
def test_draws_have_the_covariance_of_q_to_rounding(first, discrete, monkeypatch):
    monkeypatch.setattr(posterior, "_WRITTEN_OUT", 0)
    for second in FORMS:
        hessian, noise = FORMS[first](0), FORMS[second](1)
        lr = 1.9 / np.linalg.eigvalsh(np.asarray(hessian))[-1]
        [draws] = posterior.Posterior(hessian, noise, lr * discrete).batches(600, UnitVectors())
        expected = covariance(np.asarray(hessian), np.asarray(noise), lr, lr, discrete)
        assert scipy.linalg.eigvalsh(draws.T @ draws, expected) == pytest.approx(np.ones(6), 1e-7), second


@pytest.mark.parametrize("digits", [None, 10])
@pytest.mark.parametrize("discrete", [False, True])
def test_sample_is_centred_and_takes_the_damping_and_the_ratio(digits, discrete):
    result = bound(A, C, **RUN | {"lr": 0.5}, damping=0.2, damping_on="hessian", minimum=THETA, digits=digits)
    draws, expected = result.sample(40_000, discrete=discrete), covariance(A + 0.2 * np.eye(6), C, 0.5, 4, discrete)
    assert scipy.linalg.eigvalsh(draws.T @ draws / 40_000, expected) == pytest.approx(np.ones(6), 0.04)
    assert np.array_equal(result.sample(3, seed=1), result.sample(3, seed=1))
    assert not np.allclose(result.sample(3, seed=1), result.sample(3, seed=2))


def test_a_model_too_large_to_write_out_is_sampled():
    result = bound(*(Kronecker(definite(70, seed), definite(70, seed + 2)) for seed in (0, 1)), **RUN)
    draws = result.sample(20)
    assert draws.shape == (20, 4900) and np.sum(draws**2) / 20 == pytest.approx(result.trace["continuous"], 0.05)


def error_of(theta):
    return float(theta[0] < 0)


def true_error(Sigma):
    return scipy.stats.norm.cdf(-THETA[0] / Sigma[0, 0] ** 0.5)


def kl(q, p):
    return scipy.stats.entropy([q, 1 - q], [p, 1 - p])


def test_a_function_is_averaged_over_q_and_half_of_delta_pays_for_that():
    seen = []
    options = {**RUN, "lr": 0.5, "minimum": THETA, "discrete": True}
    result = bound(A, C, **options, empirical_risk=error_of, draws=4000, progress=lambda *step: seen.append(step))
    assert error_of(THETA) == 0 and seen == sorted(seen) and seen[-1] == (8000, 8000)
    for suffix, name in (("", "theorem1_prior"), ("_discrete", "discrete_prior")):
        mean, upper = (result.monte_carlo[key + suffix] for key in ("mean", "upper"))
        assert mean == pytest.approx(true_error(covariance(A, C, 0.5, 4, bool(suffix))), abs=0.025)
        assert upper > mean and kl(mean, upper) == pytest.approx(np.log(2 / 0.025) / 4000)
        given = bound(A, C, **options | {"delta": 0.025}, empirical_risk=upper)
        assert (result.kl[name], result.risk[name]) == pytest.approx((given.kl[name], given.risk[name]), 1e-12)


@pytest.mark.parametrize("risk", [0.003, 0.1, 0.5, 0.97])
def test_the_upper_limit_fails_no_more_often_than_it_may(risk):
    failing = [count for count in range(101) if upper_limit(count / 100, 100, Fraction(1, 20)) < risk]
    assert scipy.stats.binom.pmf(failing, 100, risk).sum() <= 0.05


def floats(table):
    return {name: float(value) for name, value in table.items() if value is not None}


@pytest.mark.parametrize("digits", [None, 12])
def test_a_sweep_is_its_settings_and_only_the_priors_share_delta(digits):
    dampings, widths, rates = [0, 3], [0.5, 1, 2], [0.1, 0.5]
    fixed = {"minimum": THETA, "empirical_risk": 0.1, "discrete": True, "digits": digits}
    swept = bound(A, C, **RUN | {"lr": rates}, damping=dampings, prior_std=widths, **fixed)
    assert swept.gap["discrete"].mask.sum() == 3 and "share δ among 3" in str(swept)
    for i, j, k in [(0, 0, 1), (1, 1, 0), (1, 2, 1)]:
        picked, setting = swept.at(i, j, k), {"lr": rates[k], "damping": dampings[i], "prior_std": widths[j]}
        whole, third = (bound(A, C, **RUN | setting | {"delta": delta}, **fixed) for delta in ("1/20", "1/60"))
        for table in ("gap", "risk", "kl"):
            expected = {name: getattr(third if "prior" in name else whole, table)[name] for name in whole.gap}
            assert floats(getattr(picked, table)) == pytest.approx(floats(expected), 1e-11)
        assert (picked.damping, picked.stable) == (whole.damping, whole.stable)
        assert picked.lr_limit == pytest.approx(whole.lr_limit)
        assert np.array_equal(picked.sample(2), whole.sample(2))
    rows = list(csv.DictReader(io.StringIO(swept.to_csv())))
    assert [(float(row["damping_noise"]), float(row["prior_std"])) for row in rows[4:7]] == [(0, 2), (0, 2), (3, 0.5)]
    assert len(json.loads(json.dumps(swept.to_json()))["damping"]["hessian"]) == 12


def test_every_posterior_of_a_sweep_has_its_own_estimate():
    options = RUN | {"batch_size": [1, 100], "lr": [0.1, 0.5], "damping": [0, 3], "prior_std": [0.3, 1]}
    swept = bound(A, C, **options, minimum=THETA, empirical_risk=error_of, draws=500, discrete=True)
    for i, j, k, l in np.ndindex(2, 2, 2, 2):
        one, shift = swept.at(i, j, k, l), 3 * i * np.eye(6)
        mean, upper = one.monte_carlo["mean"], one.empirical_risk
        assert mean == pytest.approx(true_error(covariance(A + shift, C + shift, one.lr, one.batch_size)), abs=0.07)
        assert kl(mean, upper) == pytest.approx(np.log(16 / 0.025) / 500)
        budget = (one.divergence["theorem1_prior"] + np.log(2 * 5000**0.5 * 2 / 0.025)) / 5000
        assert kl(upper, one.kl["theorem1_prior"]) == pytest.approx(budget)
    assert min(swept.best().tightest().values()) == min(swept.kl[name].min() for name in swept.kl if "prior" in name)
    assert "Best setting" in str(swept) and len(swept.plot().axes) == 3


def test_the_function_gets_parameters_in_the_order_of_the_minimum():
    hessian = pd.Series([1e6, 1e6, 1], index=list("abc"))
    minimum, seen = pd.Series([10.0, 20, 30], index=list("cab")), []
    result = bound(hessian, np.ones(3), **RUN, minimum=minimum, empirical_risk=lambda x: seen.append(x) or 0, draws=50)
    assert minimum.to_numpy() + result.sample(50) == pytest.approx(np.array(seen))
    assert np.mean(seen, axis=0) == pytest.approx([10, 20, 30], abs=0.1) and np.std(seen, axis=0).argmax() == 0


def test_a_risk_is_said_to_be_that_of_q():
    given = bound(A, C, **RUN, empirical_risk=0.004)
    assert "Q's risk ≤" in str(given) and any("must be Q's" in notice for notice in given.to_json()["notices"])
    assert "Q changes" not in str(given) and "Q changes" in str(bound(A, C, **RUN, damping=[0, 1], empirical_risk=0))


def test_damping_is_shown_and_a_heavy_one_is_warned_of():
    light, heavy = (bound([1, 1, 4], [9, 9, 9], **RUN, damping=amount) for amount in (1e-3, 2))
    assert "damping of A = 0.001, damping of C = 0.001" in str(light) and "outweighs" not in str(light)
    assert heavy.damping_weight == pytest.approx({"hessian": (2 / 3 + 2 / 3 + 1 / 3) / 3, "noise": 2 / 11})
    assert "outweighs the Hessian" in str(heavy) and "noise covariance" not in " ".join(heavy.notices)
    one = bound(A, C, **RUN, damping=0.5, damping_on="noise")
    assert one.to_json()["damping"] == {"hessian": "0.0", "noise": "0.5"} and one.columns()["damping_noise"] == [0.5]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"minimum": None}, r"centre of Q \(minimum=\)"),
        ({"empirical_risk": lambda theta: 1.5}, r"returned 1.5 at draw 1.*\[0, 1\]"),
        ({"empirical_risk": lambda theta: np.nan}, "returned nan"),
        ({"empirical_risk": lambda theta: theta}, r"one number, and returned the shape \(6,\)"),
        ({"empirical_risk": lambda theta: None}, "one number, and returned a NoneType"),
        ({"draws": 0}, "number of draws"),
        ({"draws": 10**9}, "limit"),
        ({"seed": -1}, "seed"),
        ({"damping": [0.1, -1]}, "damping"),
        ({"prior_std": []}, "no values"),
        ({"noise": np.ones((6, 6))}, "try damping=1e-6"),
        ({"hessian": LinearOperator((10**6, 10**6), lambda x: x, dtype=float)}, "LinearOperator.*too large"),
        ({"hessian": LinearOperator((6, 6), lambda x: 1j * x)}, "complex"),
    ],
)
def test_bad_input_gets_its_cause_in_pythons_spelling(change, cause):
    with pytest.raises(InputError, match=cause) as raised:
        bound(**{"hessian": A, "noise": C, **RUN, "minimum": THETA, "empirical_risk": error_of, **change})
    assert "--" not in str(raised.value)


def test_what_cannot_be_sampled():
    swept = bound(A, C, **RUN | {"lr": [0.1, 50]})
    for attempt, cause in [
        (lambda: swept.sample(1), "its own Q"),
        (lambda: swept.at(2), "no setting"),
        (lambda: swept.at(1).sample(1, discrete=True), "unstable"),
        (lambda: swept.at(0).sample(10**15), "memory"),
    ]:
        with pytest.raises(InputError, match=cause):
            attempt()


def test_the_draws_show_a_bar_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setenv("TERM", "xterm")
    bound(A, C, **RUN, minimum=THETA, empirical_risk=error_of, draws=10)
    assert "Drawing from Q" in sys.stderr.getvalue() and "100%" in sys.stderr.getvalue()


def test_the_draws_show_a_bar_in_jupyter_and_clear_it(monkeypatch):
    shown = []
    handle = SimpleNamespace(update=lambda data, raw: shown.append(data["text/plain"]))
    monkeypatch.setattr("IPython.display.display", lambda *_, **__: handle)
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(kernel=None))
    bound(A, C, **RUN, minimum=THETA, empirical_risk=error_of, draws=2)
    assert shown == ["Drawing from Q: 50%", "Drawing from Q: 100%", ""]


def test_a_linear_operator_is_its_matrix():
    hessian = LinearOperator((6, 6), lambda x: A @ x)
    noise = BlockDiagonal(LinearOperator((3, 3), lambda x: np.arange(1, 4) * x), np.eye(3))
    assert bound(hessian, noise, **RUN).gap == pytest.approx(bound(A, [1, 2, 3, 1, 1, 1], **RUN).gap, 1e-13)


def test_tensors_are_taken_as_they_come():
    torch = pytest.importorskip("torch")

    def tensor(value, **more):
        return torch.tensor(value, requires_grad=True, **more)

    G = np.random.default_rng(0).normal(size=(30, 6))
    plain = bound(A, gradients=G, **RUN, damping=[0.1, 1], minimum=THETA, empirical_risk=error_of, draws=20)
    for gradients in (tensor(G), map(tensor, G), list(map(tensor, G))):
        result = bound(
            tensor(A).to_sparse(),
            gradients=gradients,
            lr=tensor(0.1),
            batch_size=torch.tensor(4),
            samples=torch.tensor(5000),
            delta=tensor(0.05),
            damping=tensor([0.1, 1]),
            minimum=torch.nn.Parameter(torch.tensor(THETA)),
            empirical_risk=lambda theta: tensor(error_of(theta)),
            draws=20,
        )
        assert result.kl["theorem1_prior"] == pytest.approx(plain.kl["theorem1_prior"], 1e-12)
    factors = Kronecker(tensor([[2.0, 1], [1, 2]], dtype=torch.bfloat16), tensor(definite(3, 0))).damped(tensor(0.5))
    assert bound(factors, C, **RUN).gap == bound(Kronecker([[2, 1], [1, 2]], definite(3, 0)).damped(0.5), C, **RUN).gap
    with pytest.raises(InputError, match="Hessian A: the entries of this tensor cannot be read"):
        bound(torch.empty(6, 6, device="meta"), C, **RUN)


def test_the_manuals_lines_for_pytorch():
    torch = pytest.importorskip("torch")
    page, names = Path(__file__).parents[2] / "docs" / "classifier.md", {}
    exec(re.search(r"^```py\n(.*?)^```$", page.read_text(encoding="utf-8"), re.M | re.S)[1], names)
    best, theta, test = names["best"], names["theta"].detach(), names["test"]
    held_out = [
        names["error_of"](theta.numpy() + x, names["inputs"][test], names["labels"][test]) for x in best.sample(50)
    ]
    assert np.mean(held_out) < best.kl["theorem1_prior"] < 0.5

    # The Gauss–Newton matrix is the Hessian of the loss with the logits linearised.
    start, J = names["net"](names["X"]).detach().double(), names["J"].detach()
    direction = torch.randn(len(theta), dtype=torch.float64)
    _, product = torch.autograd.functional.hvp(
        lambda step: torch.nn.functional.cross_entropy(start + J @ step, names["y"]), 0 * direction, direction
    )
    assert torch.allclose(names["gauss_newton"] @ direction, product)
