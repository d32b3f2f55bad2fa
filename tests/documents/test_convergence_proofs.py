"""The steps of a convergence proof: take the mean, rearrange, sum and telescope. Each has a slip that must not pass."""

import pytest
from confirming import is_confirmed

from symbound import check
from symbound.documents import check_text

E = r"\mathbb{E}"
SGD = rf"Let $\eta > 0$ and $L > 0$. Assume ${E}_t[g_t] = \nabla f(x_t)$ and ${E}_t\|g_t - \nabla f(x_t)\|^2 \le s^2$. "
ONE_STEP = r"Let $\eta > 0$. We get $$\|x_{t+1} - y\|^2 \le \|x_t - y\|^2 - 2\eta (f(x_t) - f(y)) + \eta^2 G^2$$ So "
DESCENT = rf"Let $\eta > 0$. We get $${E}_t[f(x_{{t+1}})] \le f(x_t) - \eta \|\nabla f(x_t)\|^2 + \eta^2 s^2$$ So "

# The text before the row, the row, a piece of it, and the slip in place of that piece.
STEPS = {
    "bias and variance": (SGD, rf"{E}_t\|g_t\|^2 \le \|\nabla f(x_t)\|^2 + s^2", "+ s", "- s"),
    "a conditional mean": (
        SGD + r"We get $$f(x_{t+1}) \le f(x_t) - \eta \langle \nabla f(x_t), g_t \rangle$$ So ",
        rf"{E}_t[f(x_{{t+1}})] \le f(x_t) - \eta \|\nabla f(x_t)\|^2",
        r"- \eta",
        r"- 2 \eta",
    ),
    "a total mean": (
        rf"Let $\eta > 0$. We get $${E}_t\|x_{{t+1}}\|^2 \le (1 - \eta m)\|x_t\|^2 + \eta^2 s^2$$ So ",
        rf"{E}\|x_{{t+1}}\|^2 \le (1 - \eta m) {E}\|x_t\|^2 + \eta^2 s^2",
        "1 - ",
        "1 + ",
    ),
    "a sum that telescopes": (
        ONE_STEP,
        r"\sum_{t=1}^T (f(x_t) - f(y)) \le \frac{\|x_1 - y\|^2 - \|x_{T+1} - y\|^2}{2\eta} + \frac{\eta G^2 T}{2}",
        "x_{T+1}",
        "x_{T}",
    ),
    "a sum without its last term": (
        ONE_STEP,
        r"\sum_{t=1}^T (f(x_t) - f(y)) \le \frac{\|x_1 - y\|^2}{2\eta} + \frac{\eta G^2 T}{2}",
        " T}",
        "}",
    ),
    "a factor of unknown sign": (
        r"Let $a > 0$. We get $$u_{t+1} \le u_t - a \|g_t\|^2 - b \|h_t\|^2$$ So ",
        r"\sum_{t=1}^T \|g_t\|^2 + \frac{b}{a} \sum_{t=1}^T \|h_t\|^2 \le \frac{u_1 - u_{T+1}}{a}",
        r"\sum_{t=1}^T \|g_t\|^2 + \frac{b}{a} \sum_{t=1}^T \|h_t\|^2 \le \frac{u_1 - u_{T+1}}{a}",
        r"\frac{a}{b} \sum_{t=1}^T \|g_t\|^2 + \sum_{t=1}^T \|h_t\|^2 \le \frac{u_1 - u_{T+1}}{b}",
    ),
    "means that are summed": (
        DESCENT,
        rf"\frac1T \sum_{{t=0}}^{{T-1}} {E}\|\nabla f(x_t)\|^2 \le \frac{{f(x_0) - {E} f(x_T)}}{{\eta T}} + \eta s^2",
        r"+ \eta s",
        r"+ \eta^2 s",
    ),
    "losses that telescope": ("", r"\sum_{t=1}^T (f_t(x) - f_{t+1}(x)) = f_1(x) - f_{T+1}(x)", "f_{T+1}", "f_T"),
    "a gradient without its operand": (
        "",
        r"\|x - \eta \nabla_t\|^2 = \|x\|^2 - 2 \eta \nabla_t^\top x + \eta^2 \|\nabla_t\|^2",
        "- 2",
        "+ 2",
    ),
    "a bar after a blank bracket": (
        "",
        rf"{E}\left[\left. 2 X \right| Y\right] = 2 {E}[X \mid Y]",
        r"\mid Y",
        r"\mid Z",
    ),
    "a projected step": (
        r"The update is $$w_{t+1} = \Pi_{W}(w_t - \eta v_t)$$ So ",
        r"\|w_{t+1} - u\|^2 \le \|w_t - u\|^2 - 2\eta \langle v_t, w_t - u \rangle + \eta^2 \|v_t\|^2",
        r"\le",
        r"\ge",
    ),
    "iterates as superscripts": (
        r"Let $c > 0$. We get $$f(x^{k+1}) \le f(x^k) - c \|\nabla f(x^k)\|^2$$ So ",
        r"\sum_{k=0}^{K-1} \|\nabla f(x^k)\|^2 \le \frac{f(x^0) - f(x^K)}{c}",
        "x^K",
        "x^{K-1}",
    ),
}

FALSE = [
    r"\frac{\partial}{\partial z_k} (z_k - \log \sum_{j=1}^K e^{z_j}) = 1",
    r"\frac{\partial}{\partial x_1} (x_1 + \|x\|^2) = 1",
    r"\int_0^1 \sum_{i=1}^n x_i \, dx_1 = \sum_{i=1}^n x_i",
    rf"{E}[X_t \sum_{{s=1}}^t X_s] = {E}[X_t] \sum_{{s=1}}^t X_s",
    r"\sum_{i=1}^k X_{(i)} = \sum_{i=1}^k X_i",
    r"|\langle \nabla f(x), \nabla f(y) \rangle| = \|\nabla f(x)\| \|\nabla f(y)\|",
    r"\nabla^2 f(x) \nabla^2 f(y) = \nabla^2 f(y) \nabla^2 f(x)",
]


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


@pytest.mark.parametrize(("text", "row", "piece", "slip"), STEPS.values(), ids=STEPS)
def test_a_step_is_confirmed_and_its_slip_is_not(text, row, piece, slip):
    assert (is_confirmed(f"{text}$${row}$$"), is_confirmed(f"{text}$${row.replace(piece, slip)}$$")) == (True, False)


@pytest.mark.parametrize(
    "words", [r"For all $t \ge 2$,", r"For $t \ge t_0$,", r"For $t < \tau$,", "As long as it moves,", "For even $t$,"]
)
def test_a_bound_for_some_times_is_not_summed_over_all(words):
    text = r"Let $c > 0$. %s $$u_{t+1} \le u_t - c \|g_t\|^2$$ So $$c \sum_{t=1}^T \|g_t\|^2 \le u_1 - u_{T+1}$$"
    assert (is_confirmed(text % r"For all $t \ge 1$,"), is_confirmed(text % words)) == (True, False)


@pytest.mark.parametrize(("before", "after"), [("Under the event $G$,", ""), ("", "This holds with probability $p$.")])
def test_a_likely_bound_is_not_averaged(before, after):
    text = rf"%s $$\|x_{{t+1}}\|^2 \le 2 \|x_t\|^2$$ %s So $${E}\|x_{{t+1}}\|^2 \le 2 {E}\|x_t\|^2$$"
    assert (is_confirmed(text % ("", "")), is_confirmed(text % (before, after))) == (True, False)


def test_an_unbiased_gradient_is_no_constant():
    text = (
        rf"Let ${E}[g_t \mid x_t] = \nabla f(x_t)$. So $${E}\langle g_t, \nabla f(x_t) \rangle = \|\nabla f(x_t)\|^2$$"
    )
    assert check_text(text).steps[-1].verdict.certificate is None


@pytest.mark.parametrize("claim", [r"\nabla_s \|s - y\|^2 = 2 (s - y)", r"\nabla_k \left\|k\right\|^2 = 2 k"])
def test_a_gradient_takes_a_norm_for_its_operand(claim):
    assert check(claim).status == "proved"


def test_a_linear_rate_needs_a_base_that_is_not_negative():
    row = r"Then $$(1 - \frac{m}{L})^k \|x_0 - y\|^2 \le \exp(-\frac{m k}{L}) \|x_0 - y\|^2$$"
    assert is_confirmed(r"Let $k \ge 0$ and $0 < m < L$. " + row)
    assert check_text(r"Let $k \ge 0$, $m > 0$ and $L > 0$. " + row).steps[-1].verdict.needs == ("1 − m/L > 0",)


def test_a_projection_moves_its_point():
    assert not is_confirmed(r"$$\|y - \Pi_W(y)\|^2 + c \le c$$")


def test_a_random_step_size_does_not_leave_the_mean():
    row = rf"$${E}[f(x_{{t+1}})] \le {E}[f(x_t)] - \eta {E}\|\nabla f(x_t)\|^2 + \eta^2 s^2$$"
    assert is_confirmed(DESCENT + row)
    assert not is_confirmed(r"Let $\eta$ be a random variable. " + DESCENT + row)


@pytest.mark.parametrize("claim", FALSE)
def test_a_part_is_not_read_apart_from_its_whole(claim):
    assert check(claim).certificate is None
    assert not is_confirmed(rf"Let $f$ be differentiable. Then $${claim}$$")


def test_a_defined_sum_moves_with_its_member():
    assert not is_confirmed(r"$$Z = \sum_{j=1}^K e^{z_j}$$ So $$\frac{\partial}{\partial z_k} (z_k - \log Z) = 1$$")


def test_a_variant_ends_a_definition():
    text = r"$$u = x - a g$$ With momentum it is $$u = x - a m$$ Hence $$\|u - x\|^2 = a^2 \|g\|^2$$"
    assert check_text(text).steps[-1].verdict.certificate is None
