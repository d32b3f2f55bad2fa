"""Spellings that editors and fields have of their own. Each true row has a false twin in the same spelling."""

import pytest
from confirming import is_confirmed

SPLIT = r"@(a_t + b_t) = \sum_{t=1}^T a_t + \sum_{t=1}^T b_t"
SQUARE = r"\|a+b\|^2 = \|a\|^2 + 2@ + \|b\|^2"
SUMS = [
    r"{\sum_{t=1}^T}",
    r"{\displaystyle\sum_{t=1}^T}",
    r"\underset{t=1}{\overset{T}{\sum}}",
    r"\overset{T}{\underset{t=1}{\sum}}",
    r"\stackrel[t=1]{T}{\sum}",
]
INDICATORS = [
    r"\chi_{\{X>a\}}",
    r"\mathbf{I}\{X>a\}",
    r"\mathbb{I}_{[X>a]}",
    r"\llbracket X>a\rrbracket",
    r"\mathcal{I}(X>a)",
    r"\mathsf{1}(X>a)",
    r"1\!\!1\{X>a\}",
]

# The row, a piece of it, and what takes the place of that piece in the twin.
ROWS = [
    *((SPLIT.replace("@", sign), "^T b_t", "^{T-1} b_t") for sign in SUMS),
    *((SQUARE.replace("@", product), "+ 2", "- 2") for product in ("<a,b>", "(a,b)", r"\langle a\mid b\rangle")),
    *((rf"\mathbb{{E}}[{one}] = \mathbb{{P}}(X>a)", "P}(X>a)", "P}(X<a)") for one in INDICATORS),
    *((rf"{E}\|a+b\|^2 \le 2{E}\|a\|^2 + 2{E}\|b\|^2", r"\le 2", r"\le ") for E in (r"\mathbf{E}", r"\mathsf{E}", "E")),
    *((rf"{K} \ge 0", "0", "1") for K in (r"\mathcal{K}(\rho,\pi)", r"\mathbf{KL}(\rho\|\pi)", r"\mathsf{KL}(q\|p)")),
    (r"\underset{P}{\underbrace{(a+b)^2}} \le 2a^2+2b^2", "2a", "a"),
    (r"w^{t\top}Bw^{t} + w^{t\top} c = w^{t\top}(Bw^t + c)", "+ c)", "- c)"),
    (r"x^{k+1\top}(a+b) = x^{k+1\top}a + x^{k+1\top}b", r"k+1\top}b", r"k\top}b"),
    (r"\sum_{s\in\{\pm1\}^n} 2f(s) = 2\sum_{s\in\{\pm1\}^n} f(s)", "= 2", "= 4"),
    (r"{\rm I\!E}[X+Y] = {\rm I\!E}[X] + {\rm I\!E}[Y]", "] +", "] -"),
    (r"\mathbf{Var}[X] = \mathbf{E}[X^2] - \mathbf{E}[X]^2", "] -", "] +"),
    (r"\mathbb{V}\mathrm{ar}(X) = \mathbb{E}[X^2] - \mathbb{E}[X]^2", "] -", "] +"),
    (r"\mathbb{E}'[X+Y] = \mathbb{E}'[X] + \mathbb{E}'[Y]", "'[Y]", "[Y]"),
    (r"\mathbb{E}_{i\sim p}[\ell_i] = \mathbb{E}_{k\sim p}[\ell_k]", r"k\sim p", r"k\sim q"),
    (r"\mathbb{E}\nabla f(x_t)^\top g_t = \mathbb{E}[g_t^\top\nabla f(x_t)]", "[g_t", "[g_s"),
    (r"\mathbb{E}\sum_{t=1}^n a_t\cdot b_t = \sum_{t=1}^n\mathbb{E}[a_tb_t]", "b_t]", "c_t]"),
    (r"\mathbf{P}(X>a) + \mathbf{P}(X\le a) = 1", r"\le a", r"\le b"),
    (r"\Pr(X_t > a \text{ for some } t\in[n]) \le \sum_{t=1}^n\Pr(X_t>a)", r"\le", r"\ge"),
    (r"1 - \mathbb{P}(Y_j\le-G,\exists j\in[K]) \ge 1-\sum_{j=1}^K\mathbb{P}(Y_j\le -G)", r"\ge", r"\le"),
    (r"(x+y)'(x+y) = x'x + 2x'y + y'y", "+ 2", "- 2"),
    (r"(x+y)^{t}(x+y) = x^t x + 2x^t y + y^t y", "+ 2", "- 2"),
    (r"\parallel a+b\parallel^2 \le 2\parallel a\parallel^2 + 2\parallel b\parallel^2", r"\le 2", r"\le "),
    (r"\mid a+b\mid \le \mid a\mid + \mid b\mid", r"\le", r"\ge"),
    (r"\triangledown f(x)^\top(a+b) = \nabla f(x)^\top a + \bigtriangledown f(x)^\top b", "a + ", "a - "),
    (r"\sum_{i\in\llbracket 1,n\rrbracket} a_i = \sum_{i=1}^n a_i", "i=1", "i=0"),
    (r"\ell^2(x) - 1 = (\ell(x)-1)(\ell(x)+1)", "^2", "^3"),
    (r"\inf_u\{f(u) - \langle\lambda, u\rangle\} = -f^*(\lambda)", r"(\lambda)", r"(-\lambda)"),
]


@pytest.mark.parametrize(("row", "piece", "other"), ROWS)
def test_a_row_is_confirmed_and_its_twin_is_not(row, piece, other):
    assert piece in row
    assert is_confirmed(f"$${row}$$")
    assert not is_confirmed(f"$${row.replace(piece, other, 1)}$$")


@pytest.mark.parametrize(
    "row",
    [
        r"\mathbf{E}\|a\|^2 \cdot \|b\|^2 = \|a\|^2\mathbf{E}\|b\|^2",
        r"(\mathbf{E}\|a\|)^2 = \mathbf{E}\mathbf{E}\|a\|^2",
        r"\mathbf{E}\|a\|\,\mathbf{E}\|a\| = \mathbf{E}^2\|a\|^2",
        r"\mathbb{E}_{i\sim p}\mathbb{E}_{k\sim p}[\ell_i\ell_k] = \mathbb{E}_{i\sim p}[\ell_i^2]",
    ],
)
def test_the_sign_of_a_mean_is_no_factor(row):
    assert not is_confirmed(f"$${row}$$")
