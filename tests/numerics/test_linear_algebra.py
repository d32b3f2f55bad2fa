"""The operators of linear algebra, lowered, against NumPy."""

import numpy as np
import pytest
import scipy.linalg
import sympy

import symbound
from symbound import notation as s
from symbound.errors import InputError

n, m, i = s.dimension("n"), s.dimension("m"), sympy.Symbol("i", integer=True)
A, S, B, X = s.matrix("A", n, n), s.matrix("S", n, n), s.matrix("B", m, m), s.matrix("X", n, m)
x, y, c = s.vector("x", n), s.vector("y", m), s.scalar("c")
RNG = np.random.default_rng(0)
a, b, w, u, v = (RNG.normal(size=shape) for shape in ((3, 3), (2, 2), (3, 2), (3, 1), (2, 1)))
ARGS, VALUES = [A, S, B, X, x, y, c], (a, a + a.T, b, w, u, v, 0.5)
CASES = {
    "entry": (s.entry(A * X, 3, 1) + x[0] + A[-1, 1], (a @ w)[2, 0] + u[0, 0] + a[2, 1]),
    "entries in a sum": (
        sympy.Sum(s.entry(x, i) ** 3 * s.entry(A, i, i), (i, 1, n.args[0])),
        u[:, 0] ** 3 @ a.diagonal(),
    ),
    "entries of a product": (sympy.Sum(abs((A * x)[i]), (i, 0, n.args[0] - 1)), np.abs(a @ u).sum()),
    "ones and unit": (A * s.ones(n) + c * s.unit(n, 2), a.sum(1, keepdims=True) + [[0], [0.5], [0]]),
    "diag": (s.diag(x) * A + s.diag(s.diag(A)), u * a + np.diag(a.diagonal())),
    "hadamard": (s.hadamard(A, S + c * s.identity(n)), a * (a + a.T + 0.5 * np.eye(3))),
    "kron": (s.kron(A, B) * s.vec(X.T), np.kron(a, b) @ w.reshape(-1, 1)),
    "kron, not square": (s.kron(X, y.T), np.kron(w, v.T)),
    "det of kron": (s.det(s.kron(A, B)), np.linalg.det(np.kron(a, b))),
    "blocks": (
        s.block([[A, X], [0, B]]).I * s.block([x, y]),
        np.linalg.solve(np.block([[a, w], [0 * w.T, b]]), np.r_[u, v]),
    ),
    "explicit": (s.det(s.block([[c, 1], [2, c * c]])), 0.125 - 2),
    "1-norm": (s.norm(X, 1) + s.norm(x, 1), np.linalg.norm(w, 1) + np.abs(u).sum()),
    "∞-norm": (s.norm(X, s.oo) + s.norm(x.T, s.oo), np.linalg.norm(w, np.inf) + np.abs(u).max()),
    "spectral norm": (s.norm(X, 2) + s.norm(-S, 2), np.linalg.norm(w, 2) + np.linalg.norm(a + a.T, 2)),
    "eigenvalues": (
        s.max_eigenvalue(S) - s.min_eigenvalue(X.T * X),
        scipy.linalg.eigvalsh(a + a.T)[-1] - scipy.linalg.eigvalsh(w.T @ w)[0],
    ),
    "power": (A**m, a @ a),
}


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
@pytest.mark.parametrize("name", CASES)
def test_an_operator_has_its_value(name, backend):
    expr, expected = CASES[name]
    found = symbound.lambdify(ARGS, expr, backend=backend)(*VALUES)
    found = np.array(found.tolist() if hasattr(found, "tolist") else found, dtype=float)
    np.testing.assert_allclose(found, expected, rtol=1e-11)


def test_a_sweep_passes_through_entries_and_blocks():
    function = symbound.lambdify([A, c], (c * A).I[0, 1] + s.norm(s.block([[c, 1], [0, 2]]), 1) + c * A[1, 1])
    sweep = np.array([1.0, 5.0])
    np.testing.assert_allclose(function(a, sweep), np.linalg.inv(a)[0, 1] / sweep + [3, 5] + sweep * a[1, 1])


def test_a_size_that_is_a_sum_is_checked_and_gives_its_missing_part():
    z = s.vector("z", n + m)
    function = symbound.lambdify([z, x], m * s.norm(z, 1))
    assert function(np.ones(5), np.ones(3)) == 10
    with pytest.raises(InputError, match=r"size m \+ n, n = 3"):
        function(np.ones(3), np.ones(3))
    with pytest.raises(InputError, match="not the sizes of other arguments"):
        symbound.lambdify([z], m * s.norm(z))(np.ones(3))


def test_an_entry_outside_its_range_and_an_eigenvalue_of_an_asymmetric_matrix_are_errors():
    for expr in (s.entry(A, 4, 1), s.entry(A * A, 1, 4)):
        with pytest.raises(InputError, match="subscript 4"):
            symbound.lambdify([A], expr)(a)
    with pytest.raises(InputError, match="not symmetric"):
        symbound.lambdify([A], s.max_eigenvalue(A))(a)
