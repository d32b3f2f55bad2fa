"""Bounds between sums of means, which hold at each outcome. Each has a false twin."""

import pytest
from confirming import is_confirmed

E = r"\mathbb{E}"
DRIFT, LOCAL = r"\nabla f_i(\bar x_t) - \nabla f_i(x_t^i)", r"\nabla f_i(x_{i,k}) - \nabla f_i(x)"
AVERAGE, BOTH = r"\frac1n\sum_{i=1}^n", r"\frac1{nK}\sum_{i=1}^n\sum_{k=0}^{K-1}"
SMOOTH = (
    rf"Each $f_i$ is $L$-smooth. $$a + 3\eta{AVERAGE}{E}\|{DRIFT}\|^2"
    rf" \le a + 3\eta L^2{AVERAGE}{E}\|\bar x_t - x_t^i\|^2$$"
)
SPREAD = r"\|\nabla f_i(x)-\nabla f(x)\|^2"

STEPS = [
    (rf"$${E}\|{AVERAGE}({DRIFT})\|^2 \le {AVERAGE}{E}\|{DRIFT}\|^2$$", r"\le ", r"\le \frac1n"),
    (rf"$${E}\|{BOTH}({LOCAL})\|^2 \le {BOTH}{E}\|{LOCAL}\|^2$$", r"\le ", r"\le \frac1K"),
    (rf"$$\|{AVERAGE}f_i(x) - {AVERAGE}f_i(y_i)\|^2 \le {AVERAGE}\|f_i(x) - f_i(y_i)\|^2$$", "- ", "+ "),
    (rf"$$\|{AVERAGE}X_i\|_2^2 \le {AVERAGE}\|X_i\|_2^2$$", r"\le ", r"\le \frac1n"),
    (rf"$${E}\|\sum_{{i=1}}^np_i({DRIFT})\|^2 \le \sum_{{i=1}}^np_i{E}\|{DRIFT}\|^2$$", "p_i", "q_i"),
    (SMOOTH, "L^2", "L"),
    (
        rf"Assume ${AVERAGE}{SPREAD}\le\zeta^2$ for all $x$. "
        rf"$$3{AVERAGE}{E}{SPREAD.replace('x', 'x_t')} \le 3\zeta^2$$",
        r"\le 3",
        r"\le 2",
    ),
]


@pytest.mark.parametrize(("text", "piece", "other"), STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))


def test_a_regret_that_lacks_its_mean_is_not_taken_for_a_constant():
    assert not is_confirmed(rf"We have $$R_T \le \sum_{{t=1}}^T a_t$$ So $$R_T \le \sum_{{t=1}}^T {E}[a_t]$$")
