"""Running totals, recurrences over a span of time, and formulas with several indices. Each has a false twin."""

import pytest
from confirming import is_confirmed

TOTAL = r"Let $S_t = \sum_{s=1}^t a_s$. "
LOSSES = r"Let $L_{t,i} = \sum_{s=1}^t \ell_{s,i}$. "
GRAM = r"Let $V_t = \lambda I + \sum_{s=1}^t x_sx_s^\top$. "
DESCENT = r"Let $x_{t+1} = x_t - \eta g_t$. "
WEIGHTED = r"Let $\hat\ell_{i,t} = \frac{\ell_{i,t}}{p_{i,t}}\mathbb{1}\{I_t=i\}$. "
POTENTIAL = r"\|x_t\|^2_{V_{t-1}^{-1}}"

# The text, a piece of it, and what takes the place of that piece in the twin.
STEPS = {
    "one more term": (TOTAL + "$$S_t - S_{t-1} = a_t$$", "= a_t", "= a_{t-1}"),
    "a total that lags": (r"Let $S_t = \sum_{s=1}^{t-1} a_s$. $$S_{t+1} - S_t = a_t$$", "{t-1}", "t"),
    "a summand with the time": (TOTAL + "$$S_t - S_{t-1} = a_t$$", "a_s$", "a_s b_t$"),
    "a start with the time": (GRAM + r"$$V_t - V_{t-1} = x_tx_t^\top$$", r"\lambda", r"\lambda_t"),
    "a mean before the sum": (TOTAL + "$$S_t - S_{t-1} = a_t$$", r"= \sum", r"= \log\sum"),
    "a running average": (
        r"Let $m_t = \frac1t\sum_{s=1}^t x_s$. $$t m_t - (t-1) m_{t-1} = x_t$$",
        "(t-1) m",
        "t m",
    ),
    "a running product": (
        r"Let $w_t = \prod_{s=1}^t (1+a_s)$. $$w_t - w_{t-1} = a_t w_{t-1}$$",
        "a_t w_{t-1}",
        "a_t w_t",
    ),
    "cumulative losses": (
        LOSSES + r"$$\sum_i e^{-\eta L_{t,i}} = \sum_i e^{-\eta L_{t-1,i}}e^{-\eta\ell_{t,i}}$$",
        r"\ell_{t,i}",
        r"\ell_{t-1,i}",
    ),
    "two other indices": (LOSSES + r"$$2L_{n,k} = 2\sum_{t=1}^n\ell_{t,k}$$", "t,k", "k,t"),
    "an index that the formula sums over": (LOSSES + r"$$2L_{s,k} = 2\sum_{t=1}^s\ell_{t,k}$$", "t,k", "s,k"),
    "a formula that hides its index": (
        r"Let $p_{t,i} = w_{t,i}/W$. $$p_{t+1,i} W = w_{t+1,i}$$",
        "w_{t,i}/W",
        "w_i/W",
    ),
    "a formula behind another": (
        r"Let $e_{t+1} = e_t + g_t - d_t$, $x_{t+1} = x_t - d_t$ and $y_t = x_t - e_t$. $$y_{t+1} - y_t = -g_t$$",
        "= -g_t",
        "= g_t",
    ),
    "from the start": (DESCENT + r"$$\|x_t - x_0\| = \|\eta\sum_{s=0}^{t-1} g_s\|$$", "s=0", "s=1"),
    "over a delay": (DESCENT + r"$$x_t - x_{t-\tau} = -\eta\sum_{s=t-\tau}^{t-1} g_s$$", "^{t-1}", "^t"),
    "local steps": (
        r"Let $x_{i,k+1} = x_{i,k} - \eta g_{i,k}$. $$x_{i,K} - x_{i,0} = -\eta\sum_{k=0}^{K-1}g_{i,k}$$",
        "x_{i,0}",
        "x_{j,0}",
    ),
    "momentum from zero": (
        r"Let $m_t = \beta m_{t-1} + g_t$, $m_0=0$. $$2m_t = 2\sum_{s=1}^t\beta^{t-s}g_s$$",
        "m_0=0",
        "m_0=1",
    ),
    "multiplicative weights": (
        r"Let $w_{t+1,i} = w_{t,i}e^{-\eta\ell_{t,i}}$. $$2w_{T+1,i} = 2w_{1,i}e^{-\eta\sum_{t=1}^T\ell_{t,i}}$$",
        "T+1",
        "T",
    ),
    "one weight of the total": (
        r"Let $W_t = \sum_{i=1}^K\exp(-\eta L_{t,i})$. $$\log W_T \ge -\eta L_{T,k}$$",
        "L_{T,k}",
        "L_{T+1,k}",
    ),
    "a leader at the horizon": (
        r"Let $x_{t+1} = \arg\min_x F_{t+1}(x)$. $$F_{T+1}(x_{T+1}) - F_{T+1}(u) \le 0$$",
        "(x_{T+1})",
        "(x_T)",
    ),
    "the gradient of a weighted sum": (
        r"Let $f(x) = \sum_{i=1}^n p_if_i(x)$. $$v^\top\nabla f(y) = \sum_{i=1}^n p_i v^\top\nabla f_i(y)$$",
        "p_if_i(x)",
        "p_i(x)f_i(x)",
    ),
    "a mirror step": (
        r"Let $\nabla\psi(y) = \nabla\psi(x) - g$. $$\langle g,x-u\rangle = D_\psi(u,x) + D_\psi(x,y) - D_\psi(u,y)$$",
        "(x,y)",
        "(y,x)",
    ),
    "a norm by its entries": (r"$$\sum_{i=1}^d g_{t,i}^2 = \|g_t\|^2$$", "i=1", "i=2"),
    "the arm that is drawn": (
        WEIGHTED + r"$$\sum_{k=1}^K p_{k,t}\hat\ell_{k,t} = \ell_{I_t,t}$$",
        "p_{k,t}",
        "q_{k,t}",
    ),
    "an unbiased loss": (WEIGHTED + r"$$\mathbb{E}_t[\hat\ell_{i,t}] = \ell_{i,t}$$", "{p_{i,t}}", r"{p_{i,t}+\gamma}"),
    "its second moment": (
        WEIGHTED + r"$$\mathbb{E}_t[\sum_{i=1}^K p_{i,t}\hat\ell_{i,t}^2] = \sum_{i=1}^K\ell_{i,t}^2$$",
        "E}_t",
        "E}_{t+1}",
    ),
    "the elliptical potential": (
        GRAM + rf"$$\sum_{{t=1}}^T\log(1+{POTENTIAL}) = \log\frac{{\det V_T}}{{\det V_0}}$$",
        "V_{t-1}",
        "V_t",
    ),
    "and its bound": (
        GRAM + rf"$$\sum_{{t=1}}^T\min(1,{POTENTIAL}) \le 2\log\frac{{\det V_T}}{{\det(\lambda I)}}$$",
        r"\le 2",
        r"\le ",
    ),
}


@pytest.mark.parametrize(("text", "piece", "other"), STEPS.values(), ids=STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))


def test_a_subscript_that_is_a_label_takes_no_other_value():
    text = r"We have $$a_n^{(2)} = \frac{n}{2}$$ So $$a_0^{(2)} + b = b$$"
    assert not is_confirmed(text)
