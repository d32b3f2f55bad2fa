"""The simulations that the notebooks show."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from symbound.experiments import pictures, study
from symbound.experiments.logistic import Logistic, breast_cancer, sgd
from symbound.experiments.process import paths, predicted

MODEL = breast_cancer()
A, C = np.diag([1.0, 2]), np.array([[2.0, 1], [1, 2]])


def test_the_minimum_is_that_of_scikit_learn():
    signs = MODEL.train[:, -1]
    peer = LogisticRegression(fit_intercept=False, tol=1e-10, solver="newton-cholesky")
    peer.fit(MODEL.train * signs[:, None], signs, sample_weight=np.full(400, 1 / (400 * MODEL.decay)))
    assert np.allclose(peer.coef_[0], MODEL.minimum, atol=1e-8)


def test_the_hessian_is_the_derivative_of_the_mean_gradient():
    def slope(step):
        return (MODEL.gradients(MODEL.minimum + step) - MODEL.gradients(MODEL.minimum - step)).mean(axis=0) / 2e-5

    assert np.allclose([slope(step) for step in 1e-5 * np.eye(31)], MODEL.A, atol=1e-8)


def test_errors_are_the_0_1_loss_over_all_iterates():
    model = Logistic(np.array([[1.0], [2], [3], [-1]]), np.array([[1.0]]), 0.1)
    assert model.errors(np.array([[1.0], [2], [3], [-1]])) == (3 / 8, 1 / 4)


def test_sgd_is_repeatable_and_does_not_amplify_rounding():
    nudged = Logistic(MODEL.train * (1 + 1e-15), MODEL.held_out, MODEL.decay)
    assert np.allclose(sgd(MODEL, 4, 16), sgd(nudged, 4, 16), rtol=0, atol=1e-9)


def test_sgd_with_little_noise_meets_the_discrete_prediction_and_not_the_continuous():
    run = study.run(MODEL, 4, 512, runs=32)
    steep = np.linalg.eigh(MODEL.A)[1][:, -1]
    measured, continuous, discrete = (steep @ Sigma @ steep for Sigma in (run.measured, run.continuous, run.discrete))
    assert measured == pytest.approx(discrete, rel=0.15) and measured > 2 * continuous
    assert study.run(MODEL, 8, 16, runs=4).discrete is None


def test_the_paths_fill_the_predicted_ellipse():
    Sigma = predicted(A, C, 1, 1)
    assert np.allclose(Sigma, [[1, 1 / 3], [1 / 3, 1 / 2]])
    ends = paths(A, C, 1, [3, 3], np.linspace(0, 6, 601), 4000)[-1]
    assert np.allclose(np.cov(ends.T), Sigma, atol=0.05)

    def radius(points):
        return np.sum(points * np.linalg.solve(Sigma, points), axis=0)

    assert np.mean(radius(ends.T) < radius(pictures.ellipse(Sigma)).mean()) == pytest.approx(0.95, abs=0.015)


def test_the_gaps_have_a_row_for_each_model():
    found = study.gaps([MODEL, breast_cancer(seed=1)], [1, 2, 4], 16, 0.05)
    assert found["measured"].shape == (2, 3) and np.array_equal(found["measured"], found["held_out"] - found["train"])
    assert (found["theorem1"] < found["theorem2"]).all() and (found["theorem1"] < found["theorem1_prior"]).all()
    assert study.gap_table([16, 8, 4], found)._repr_markdown_().splitlines()[2].startswith("| 16 | 0.0")
