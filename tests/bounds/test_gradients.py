from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse

from symbound import InputError
from symbound.bounds.gradients import covariance

G = np.random.default_rng(0).normal(size=(1000, 5))


@pytest.mark.parametrize(
    "chunks", [[G], np.array_split(G, 7), list(G), [G[:1], G[:0], G[1:]], [scipy.sparse.coo_array(G)]], ids=range(5)
)
def test_the_chunks_do_not_matter(chunks):
    before = G.copy()
    found, count = covariance(chunks, 5, "g")
    assert count == 1000 and np.allclose(found, np.cov(G.T, bias=True), rtol=0, atol=1e-14)
    assert np.array_equal(G, before)


def test_a_large_mean_costs_no_digits_and_a_constant_has_no_variance():
    shifted = G + 1e9
    shifted[:, 0] = 0.1
    found, _ = covariance(np.array_split(shifted, 7), 5, "g")
    assert np.allclose(found[1:, 1:], np.cov((shifted[:, 1:] - 1e9).T, bias=True), rtol=0, atol=1e-13)
    assert not found[0].any()


def test_exactly():
    rows = np.array([[Fraction(1, 10), 1], [Fraction(3, 10), 0.5], [Fraction(2, 10), 0]], object)
    found, _ = covariance([rows[:2], rows[2:]], 2, "g", exact=True)
    assert [str(entry) for entry in found.entries()] == ["1/150", "-1/60", "-1/60", "1/6"]


def test_few_examples_of_a_large_model_stay_a_factor():
    wide = np.random.default_rng(1).normal(size=(6, 5000))
    found, _ = covariance([wide[:2], wide[2:]], 5000, "g")
    assert found.factor.shape == (5000, 6)
    assert np.allclose(found.factor[:50] @ found.factor[:50].T, np.cov(wide[:, :50].T, bias=True))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("chunks", "cause"),
    [
        ([G, np.full((1, 5), np.nan)], "example 1001 is NaN in entry 1"),
        ([G.T], "1000 entries, and the Hessian is 5 × 5.*transpose"),
        ([np.ma.masked_greater(G, 2)], "masked"),
        ([G.reshape(1000, 5, 1)], "flatten each gradient"),
        ([G[:1]], "two examples or more"),
        ([], "two examples or more"),
        ([G.astype(complex)], "real numbers"),
        ([[[1] * 5, [1]]], "differ in length"),
    ],
)
def test_bad_gradients(chunks, cause, exact):
    with pytest.raises(InputError, match=cause):
        covariance(chunks, 5, "g", exact)
