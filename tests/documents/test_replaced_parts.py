"""A step follows if the parts that it replaces are stated or hold by themselves, however its others are read."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

ODD = r"T[u \circ v, u^{\odot 2}]"  # which is not read
TAIL = r"\Pr(|\hat r_i - r_i| > s_i)"
BOUND = rf"We have $${TAIL} \le 4 e^{{-Z_i}}.$$ So "
RISK = r"Define $$R_S(F) := \mathbb{E}_\sigma \sup_{f \in F} \sum_i \sigma_i f(z_i)^{\odot 2}.$$ Then "


@pytest.mark.parametrize(
    "text",
    [
        rf"Let $r = x - u$. $$A(x - u) - {ODD} = A r - {ODD}$$",
        rf"Let $r = x - u$. $$r^2 {ODD} = (x - u)^2 \cdot {ODD}$$",
        rf"Let $r = x - u$. $$c + r + {ODD} = c + x - u + {ODD}$$",
        rf"Let $p = g(x)$. $$p (1 - p) {ODD} = g(x) (1 - g(x)) {ODD}$$",
        rf"Let $p = g(x)$ and $q = h(y)$. $$e^{{p}} + \frac{{{ODD}}}{{q}} = e^{{g(x)}} + \frac{{{ODD}}}{{h(y)}}$$",
        r"Define $b_\eta := w^\top (\eta^2 B - \eta C) w$. "
        r"$$\arg\min_\eta b_\eta = \arg\min_\eta w^\top (\eta^2 B - \eta C) w$$",
        r"Define $v^*(s) := \sup_{\pi \in M} v^\pi(s)$. $$\sup_{\pi' \in M} v^{\pi'}(s) = v^*(s)$$",
        BOUND + rf"$$\sum_{{i \in A}} \sum_{{t=1}}^T {TAIL} \le \sum_{{i \in A}} \sum_{{t=1}}^T 4 e^{{-Z_i}}$$",
        BOUND + rf"$$1 - {TAIL} + {ODD} \ge 1 - 4 e^{{-Z_i}} + {ODD}$$",
        r"We have $$\Pr[D > t] \le n \Pr[d > t].$$ "
        r"So $$\int_0^\infty \Pr[D > t] dt \le \int_0^\infty n \Pr[d > t] dt$$",
        rf"We have $$a \le b.$$ So $$\|{ODD}\| a \le \|{ODD}\| b$$",
        rf"Let $c > 0$. We have $$a \le b.$$ So $$\sqrt{{{ODD} + c a}} \le \sqrt{{{ODD} + c b}}$$",
        rf"$$\sup_x [(x + 1)^2 + {ODD}] = \sup_x [x^2 + 2x + 1 + {ODD}]$$",
        rf"$${ODD} + \mathbb{{E}}_{{i \sim w}}[2 a_i b_i] \le {ODD} + \mathbb{{E}}_{{i \sim w}}[a_i^2 + b_i^2]$$",
        rf"Let $r = x - u$. $$\|r\| + {ODD} (a + a) = \|x - u\| + {ODD} (2 a)$$",
        r"$$\sup_{S \in Z} \phi(R(h_S), S) \le \sup_{S \in Z} \sup_{h \in H} \phi(R(h), S)$$",
    ],
)
def test_it_follows(text):
    assert is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        rf"Let $r = x - u$. $$A r + {ODD} = A x - u + {ODD}$$",
        rf"Let $r = x - u$. $$c - r + {ODD} = c - x - u + {ODD}$$",
        rf"Let $r = x u$. $$r^2 {ODD} = x u^2 {ODD}$$",
        rf"Let $r = x u$. $$\log r + {ODD} = \log(x) u + {ODD}$$",
        rf"Let $r = \sum_i a_i$. $$r b_i + {ODD} = \sum_i a_i b_i + {ODD}$$",
        rf"Let $r = \log a$. $$r b + {ODD} = \log a b + {ODD}$$",
        rf"We have $$f(a) = 0.$$ So $$\nabla f(a) + {ODD} = \nabla 0 + {ODD}$$",
        rf"We have $$f(x) = c.$$ So $$f(y) + {ODD} = c + {ODD}$$",
        rf"Let $c = a_i$. $$\sum_{{i=1}}^n c + {ODD} = \sum_{{i=1}}^n a_i + {ODD}$$",
        rf"Let $x = x_0$. $$\min_x f(x) + {ODD} = \min_x f(x_0) + {ODD}$$",
        rf"Let $f(x) = \sum_i a_i x$. $$f(b_i) + {ODD} = \sum_i a_i b_i + {ODD}$$",
        rf"Let $f(x) = x + x_0$. $$f(y) + {ODD} = y + y_0 + {ODD}$$",
        rf"Let $y = Wx$ and $L(x) = y + x$. $$L(z) + {ODD} = y + z + {ODD}$$",
        rf"Let $z$ be such that $f(z) = z$. $$f(w) + {ODD} = w + {ODD}$$",
        rf"We have $$a_T = b_T.$$ So $$a_t + {ODD} = b_t + {ODD}$$",
        RISK + r"$$R_S(H) = \mathbb{E}_\sigma \sup_{f \in F} \sum_i \sigma_i f(z_i)^{\odot 2}$$",
        RISK + r"$$R_S(F) = \mathbb{E}_\sigma \sup_{f \in F} \sum_i \sigma_j f(z_i)^{\odot 2}$$",
        BOUND + rf"$$1 - {TAIL} + {ODD} \le 1 - 4 e^{{-Z_i}} + {ODD}$$",
        BOUND + rf"$${TAIL} + {ODD} = 4 e^{{-Z_i}} + {ODD}$$",
        *(
            rf"We have $$a \le b.$$ So $${frame.replace('#', 'a')} + {ODD} \le {frame.replace('#', 'b')} + {ODD}$$"
            for frame in (
                "c #",
                "# c",
                "#^2",
                "|#|",
                "f(#)",
                r"\frac{1}{#}",
                r"\frac{#}{c}",
                "1 / #",
                "e^{-#}",
                "c^{#}",
                r"\sin #",
                r"\log_c #",
                r"\int_p^q # dt",
                r"\prod_i #",
                r"\mathbb{E}[c] #",
                r"\log(c) #",
                r"c \sum_i #",
                r"-\sum_i c_i + # c_i",
                r"\langle #, c \rangle",
                r"\arg\max_x #",
                r"x_{#}",
            )
        ),
        rf"We have $$f(x) \le 1.$$ So $$\sup_x f(x) + {ODD} \le \sup_x 1 + {ODD}$$",
        rf"With probability $1 - \delta$, $$X \le c.$$ So $$\mathbb{{E}}[X] + {ODD} \le \mathbb{{E}}[c] + {ODD}$$",
        r"For any $h$, $$\Pr[L(h) > c] \le p(h).$$ So $$\Pr[L(\hat h) > c]" + rf" + {ODD} \le p(\hat h) + {ODD}$$",
        rf"Let $A \preceq B$. $$\exp(A) + {ODD} \le \exp(B) + {ODD}$$",
        rf"$$A_{{ij}} + {ODD} = A_{{ji}} + {ODD}$$",
        rf"$$f(AB) + {ODD} = f(BA) + {ODD}$$",
        rf"We have $$x^2 = y^2.$$ So $$f(x)^2 + {ODD} = f(y)^2 + {ODD}$$",
        rf"We have $$X^2 \le Y.$$ So $$\mathbb{{E}} Y + {ODD} \ge \mathbb{{E}}[X]^2 c + {ODD}$$",
        rf"Let $x > 0$. $$\min_x |x| + {ODD} = \min_x x + {ODD}$$",
        rf"Suppose $\|x\| \le 1$. $$\sup_x \|x\| + {ODD} \le \sup_x 1 + {ODD}$$",
        rf"Let $x$ be such that $f(x) = g(x)$. $$\sup_x 2 f(x) + {ODD} = \sup_x (g(x) + g(x)) + {ODD}$$",
        r"$$\arg\min_x 2 f(x) + g(x) = \arg\min_x f(x) + g(x)$$",
    ],
)
def test_it_does_not_follow(text):
    assert not is_confirmed(text)


def test_it_names_what_was_put_in_and_is_not_proved():
    verdict = check_text(f"We have\n$$a \\le b. \\tag{{3}}$$\nSo\n$$a + {ODD} \\le b + {ODD}$$").steps[-1].verdict
    assert (verdict.status, verdict.follows_from, verdict.certificate) == ("open", ("(3)",), None)


def test_a_part_that_the_kernel_cannot_read_confirms_nothing():
    assert not is_confirmed(
        RISK + r"$$2 R_S(H) = 2 \mathbb{E}_\sigma \sup_{h \in H} \sum_j \sigma_j h(z_j)^{\odot 2}$$"
    )


@pytest.mark.parametrize(("index", "follows"), [("3", True), ("-1", False)])
def test_a_root_keeps_the_order_unless_its_index_is_negative(index, follows):
    text = rf"We have $$a \le b.$$ So $$\sqrt[{index}]{{a + {ODD}}} \le \sqrt[{index}]{{b + {ODD}}}$$"
    assert is_confirmed(text) == follows
