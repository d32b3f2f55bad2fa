"""One index in place of another gets a warning. An index that the text accounts for gets none."""

import pytest

from symbound.documents import check_text


def last(text):
    return check_text(text if "$$" in text else f"$${text}$$").steps[-1].verdict


@pytest.mark.parametrize(
    ("row", "repair"),
    [
        (r"\sum_{i=1}^n (a_i + b_i) = \sum_{i=1}^n a_i + \sum_{i=1}^n b_j", "i in place of the index j"),
        (r"\log \prod_{i=1}^n p(x_i) = \sum_{j=1}^n \log p(x_i)", "j in place of the index i"),
        (r"\sum_{k=0}^{K-1} (f(w_k) - f(w_{k+1})) = f(w_0) - f(w_{k+1})", "K−1 in place of the index k"),
        (
            r"\sum_{t=1}^T \|x_t - y_t\|^2 \leq 2\sum_{t=1}^T \|x_t\|^2 + 2\sum_{s=1}^T \|y_t\|^2",
            "s in place of the index t",
        ),
    ],
)
def test_the_repair_is_shown(row, repair):
    verdict = last(row)
    assert (verdict.status, verdict.code, verdict.repair) == ("open", "likely-slip", f"holds with {repair}")


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{s=1}^t g(M_s) = \sum_{\tau=1}^{t} h(M_s) + c",
        r"R(u) \leq \frac{B^2}{2\eta} + \eta \sum_{i=1}^T \|z_t\|^2",
        r"The model is $$p(x) = \sum_{i=1}^K \pi_k q(x; \mu_k)$$",
    ],
)
def test_a_sum_without_its_index_is_warned_of_where_the_step_is_beyond_the_checker(text):
    verdict = last(text)
    assert verdict.code == "miscopied-part" and "but its terms have" in verdict.message


@pytest.mark.parametrize(
    "text",
    [
        r"Let $j = \arg\max_i x_i$. $$\sum_{i=1}^n g(x_i) \leq \sum_{i=1}^n g(x_j)$$",
        r"\sum_{s=1}^t f(x_t) \leq \sum_{s=1}^t f(x_s)",
        r"\frac{\partial}{\partial x_i}\sum_{i=1}^n g(x_i) = h(x_i)",
        r"\sum_{t=1}^T g(A_t) \le \sum_{t=1}^T \Delta_i",
        r"\sum_{i=1}^n \mathrm{Var}(X_i) = n \mathrm{Var}(X_i)",
        r"\sum_{i=1}^n f(x_j) = n f(x_j)",
        r"\sum_{t=1}^T \mu_{i^*} - \sum_{t=1}^T \mu_{I_t} = \sum_{i=1}^K \Delta_i N_i",
        r"D \leq \prod_{k=1}^K (1 - \mu \eta_t) D_0",
        r"p_i = \frac{e^{x_i}}{\sum_{i=1}^n e^{x_i}}",
    ],
)
def test_no_warning(text):
    assert last(text).code is None
