"""A sign or a square that a term loses while it is rewritten, in a step that is otherwise beyond the checker."""

import pytest

from symbound.documents import check_text

E = r"\mathbb{E}"

# A true row, a piece of it, and the slip that takes its place.
SLIPS = {
    "the sign of a rewritten term": (
        r"\sum_t f(w_t) - \min_{p \in \Delta} \sum_t \langle c_t, p \rangle = R - \min_{i \le N} \sum_t c_t[i]",
        "R -",
        "R +",
    ),
    "a sign under two means": (
        rf"\sum_t {E}[L_t - L_{{A^*}}] = \sum_t {E}_{{H_t}}[{E}[L_t - L_{{A^*}} \mid H_t]]",
        r"- L_{A^*} \mid",
        r"+ L_{A^*} \mid",
    ),
    "the square of a norm": (
        r"f(w) + \frac{L}{2} \|w' - w\|^2 = f(w) + \frac{L \eta^2}{2} \|G(w, z)\|^2",
        r"z)\|^2",
        r"z)\|",
    ),
    "the square of a factor": (
        r"\frac{F(a, b)}{1 + |r|^2} = \frac{F(b, a + b)}{1 + |r|^2}",
        r"b)}{1 + |r|^2}$",
        "b)}{1 + |r|}$",
    ),
}


def code_of(text):
    return check_text(text).steps[-1].verdict.code


@pytest.mark.parametrize(("row", "piece", "slip"), SLIPS.values(), ids=SLIPS)
def test_a_slip_gets_a_warning_and_the_true_row_none(row, piece, slip):
    text = f"$${row}$$"
    assert (code_of(text), code_of(text.replace(piece, slip))) == (None, "miscopied-part")


@pytest.mark.parametrize(
    "row",
    [
        r"x_t + \alpha_t d_t = x_t - \alpha_t g_t",
        rf"L(w) - \mathrm{{KL}}(q \| p) = L(w) + {E}_q[\log \frac{{p}}{{q}}]",
        r"f(x) - \min_y g(x, y) = f(x) + \max_y h(x, y)",
        r"a + \langle u, x - y \rangle = a - \langle v, y - x \rangle",
        rf"{E}_\sigma[\sup_f (A(f) + \sigma_n f(z_n))] = {E}_\sigma[\sup_f (A(f) - \sigma_n f(z_n))]",
        r"\arg\min_p (c(p) - H(p)) = \arg\max_p (r(p) + H(p))",
        r"\eta \|g_t\|^2 = D \|g_t\|",
        r"\|P x\|^2 = \|x\| \cos \theta",
    ],
)
def test_a_row_that_may_be_right_gets_none(row):
    assert code_of(f"$${row}$$") is None
