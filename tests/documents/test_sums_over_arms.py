"""Sums over the arms with a large or a small gap, and over the rounds in which an arm is pulled."""

import pytest
from confirming import is_confirmed

LARGE, SMALL = r"\sum_{i:\Delta_i\ge\Delta}", r"\sum_{i:\Delta_i<\Delta}"
REGRET = r"\Delta_i\mathbb{E}[T_i(n)]"
PULLED = r"\mathbb{1}[A_t=i]"

STEPS = [
    (rf"$$\sum_{{i=1}}^K{REGRET} = {SMALL}{REGRET} + {LARGE}{REGRET}$$", r"\ge\Delta", r"\ge2\Delta"),
    (rf"$${SMALL}{REGRET} \le n\Delta$$", r"\le n", r"\le \frac n2"),
    (
        rf"$${LARGE}\Delta_i(3 + \frac{{16}}{{\Delta_i^2}}) = 3{LARGE}\Delta_i + {LARGE}\frac{{16}}{{\Delta_i}}$$",
        "= 3",
        "= ",
    ),
    (
        r"There are $K$ arms. Let $\Delta>0$, $n\ge1$. "
        rf"$${LARGE}\frac{{\log n}}{{\Delta_i}} \le \frac{{K\log n}}{{\Delta}}$$",
        r"\ge\Delta",
        r"\le\Delta",
    ),
    (r"$$\sum_{j\notin P_t}|a_j+b_j| \le \sum_{j\notin P_t}|a_j| + \sum_{j\notin P_t}|b_j|$$", "P_t}|b", "Q_t}|b"),
    (
        r"Let $\Delta_a = \mu^* - \mu_a$. $$\sum_{t=1}^T\Delta_{A_t} = \sum_{t=1}^T\mu^* - \sum_{t=1}^T\mu_{A_t}$$",
        r"T\mu^* -",
        r"T\mu^* +",
    ),
]


@pytest.mark.parametrize(("text", "piece", "other"), STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))


@pytest.mark.parametrize(
    "row",
    [
        r"\mathbb{E}\sum_{t:A_t=i}X_t = \sum_{t:A_t=i}\mathbb{E}[X_t]",
        rf"\mathbb{{E}}[{PULLED}X_t] = {PULLED}\mathbb{{E}}[X_t]",
        rf"\mathbb{{E}}\sum_t{PULLED}X_t = \sum_t{PULLED}\mathbb{{E}}[X_t]",
    ],
)
def test_the_arm_that_is_pulled_does_not_leave_a_mean(row):
    assert not is_confirmed(f"$${row}$$")
