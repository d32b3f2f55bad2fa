"""Linear algebra in `symbound.notation` and in plain SymPy, and the ways back."""

import pytest
import sympy

import symbound
from symbound import notation as s
from symbound.errors import InputError
from symbound.printing import fact_latex

n, m = sympy.symbols("n m", integer=True, positive=True)
i, j = sympy.symbols("i j", integer=True)
A, B, X = s.matrix("A", n, n), s.matrix("B", m, m), s.matrix("X", n, m)
x, y, c = s.vector("x", n), s.vector("y", n), s.scalar("c")
P, Q, u = sympy.MatrixSymbol("P", n, n), sympy.MatrixSymbol("Q", m, m), sympy.MatrixSymbol("u", n, 1)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (s.Eq(x.T * y, sympy.Sum(s.entry(x, i) * s.entry(y, i), (i, 1, n))), [], "proved"),
        (s.Eq(x.T * y, sympy.Sum(x[i] * y[i], (i, 0, n - 1))), [], "proved"),
        (s.Eq(x.T * y, sympy.Sum(x[i] * y[i], (i, 1, n - 1))), [], "refuted"),
        (s.Eq(s.entry(A * x, i), sympy.Sum(s.entry(A, i, j) * s.entry(x, j), (j, 1, n))), [], "proved"),
        (s.Eq(x[-1], s.unit(n, n).T * x), [], "proved"),
        (s.Eq(s.diag(x) * y, s.hadamard(x, y)), [], "proved"),
        (s.Eq(s.ones(n).T * s.diag(A), s.tr(A)), [], "proved"),
        (s.Eq(s.det(s.block([[A, X], [0, B]])), s.det(A) * s.det(B)), [], "proved"),
        (s.Eq(s.vec(A * X * B), s.kron(B.T, A) * s.vec(X)), [], "proved"),
        (s.Eq(s.vec(A * X * B), s.kron(B, A) * s.vec(X)), [], "refuted"),
        (s.Eq(s.tr(s.identity(n + m)), n + m), [], "proved"),
        (s.norm(A * x) <= s.norm(A, 2) * s.norm(x), [], "proved"),
        (x.T * y <= s.norm(x, 1) * s.norm(y, s.oo), [], "proved"),
        (x.T * A * x <= s.max_eigenvalue(A) * x.T * x, [A > 0], "proved"),
        (s.ones(n).T * x >= 0, [s.entry(x, i) >= 0], "proved"),
        (s.Eq(sympy.Trace(P), sympy.Sum(P[i, i], (i, 0, n - 1))), [], "proved"),
        (s.Eq(sympy.Trace(sympy.KroneckerProduct(P, Q)), sympy.Trace(P) * sympy.Trace(Q)), [], "proved"),
        (s.Eq(s.det(sympy.BlockDiagMatrix(P, Q)), s.det(P) * s.det(Q)), [], "proved"),
        (s.Eq(s.written(sympy.DiagMatrix(u)) * u, sympy.HadamardProduct(u, u)), [], "proved"),
        (s.Eq(s.det(sympy.Matrix([[n, 1], [2, 3]])), 3 * n - 2), [], "proved"),
    ],
    ids=str,
)
def test_a_claim_has_its_verdict_and_prints_as_what_it_is(claim, given, status):
    verdict = symbound.check(claim, given)
    assert verdict.status == status
    assert symbound.check(s.written(verdict.claim), given).claim == verdict.claim


@pytest.mark.parametrize(
    ("latex", "printed"),
    [
        (r"(A \otimes A)^\top = A^\top \otimes (2A)", r"(A \otimes A)^{\top} = A^{\top} \otimes (2 A)"),
        (r"(Ax)_i = A_{ij} + A_{1,d} + x_i^2", r"(A x)_{i} = A_{i j} + A_{1, d} + x_{i}^{2}"),
        (r"A(x \odot x) = \operatorname{diag}(x) \mathbf{1}", r"A (x \odot x) = \operatorname{diag}(x) \mathbf{1}_{d}"),
        (
            r"\|A\| \le \|x\|_1^2 + \|A\|_\infty",
            r"\lVert A \rVert_{2} \leq \lVert x \rVert_{1}^{2} + \lVert A \rVert_{\infty}",
        ),
        (
            r"\begin{pmatrix} A & x \\ x^T & 1 \end{pmatrix}^{-1} = I_{d+1}",
            r"\begin{bmatrix} A & x \\ x^{\top} & 1 \end{bmatrix}^{-1} = I_{d + 1}",
        ),
    ],
)
def test_what_is_printed_is_read_back(latex, printed):
    given = [r"A \in \mathbb{R}^{d \times d}", r"x \in \mathbb{R}^d"]
    claim = symbound.check(latex, given).claim
    assert fact_latex(claim) == printed
    assert symbound.check(printed, given).claim == claim


def test_ordinary_gives_sympys_own_nodes():
    assert s.ordinary(s.entry(s.written(P), 1, 2)) == P[0, 1]
    assert s.ordinary(s.kron(P, Q)) == sympy.KroneckerProduct(P, Q)
    assert s.ordinary(s.block([[P, 0], [0, Q]])).blocks[0, 1] == sympy.ZeroMatrix(n, m)
    assert s.ordinary(symbound.parse(r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}")) == sympy.Matrix([[1, 2], [3, 4]])
    assert s.kron(A, B).shape == (m * n, m * n)
    with pytest.raises(InputError, match="no ordinary form"):
        s.ordinary(s.max_eigenvalue(A))


def test_bad_input_is_named():
    for make, cause in (
        (lambda: s.block([[A, X], [B]]), "equally long"),
        (lambda: s.norm(A, 3), "1, 2 or oo"),
        (lambda: A[0:2, 1], "slices"),
    ):
        with pytest.raises(InputError, match=cause):
            make()
    assert "counts from 0" in symbound.check(x[i] >= 0).message
    assert symbound.check(s.Eq(s.block([[A, B]]), A)).status == "malformed"
