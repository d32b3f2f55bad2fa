"""Optimality conditions, and what follows from smoothness and strong convexity. Each step has a false twin."""

import pytest
from confirming import is_confirmed

SMOOTH, STRONG = r"Let $f$ be $L$-smooth. ", r"Let $f$ be $\mu$-strongly convex. "
GAP = r"$$\|\nabla f(x)\|^2 \le 2L(f(x)-f^*)$$"
MIRROR = r"Let $x_{k+1} = \arg\min_{x\in X}\{\eta\langle g_k,x\rangle + D_\psi(x,x_k)\}$. "
THREE_POINTS = r"$$\eta\langle g_k,x_{k+1}-u\rangle \le D_\psi(u,x_k)-D_\psi(u,x_{k+1})-D_\psi(x_{k+1},x_k)$$"
PROXIMAL = (
    r"Let $x_{k+1} = \operatorname{prox}_{\eta h}(x_k-\eta g_k)$, where $h$ is convex. "
    r"$$h(x_{k+1}) - h(u) \le \langle g_k+\frac1\eta(x_{k+1}-x_k),u-x_{k+1}\rangle$$"
)

# The text, a piece of it, and what takes the place of that piece in the twin.
STEPS = {
    "a gradient by the gap": (SMOOTH + GAP, "2L", "L"),
    "but not within a set": (SMOOTH + GAP, "smooth. ", "smooth, and minimised subject to $x\\in X$. "),
    "the gap by the gradient": (STRONG + r"$$\|\nabla f(x)\|^2 \ge 2\mu(f(x)-f^*)$$", r"2\mu", r"4\mu"),
    "coercivity": (
        SMOOTH + STRONG + r"$$(\mu+L)\langle\nabla f(x)-\nabla f(y),x-y\rangle \ge "
        r"\mu L\|x-y\|^2 + \|\nabla f(x)-\nabla f(y)\|^2$$",
        r"(\mu+L)",
        "L",
    ),
    "a divergence from below": (STRONG + r"$$D_f(x,y) \ge \frac\mu2\|x-y\|^2$$", r"\ge", r"\le"),
    "a Lipschitz gradient written out": (
        r"Assume $\|\nabla f(x)-\nabla f(y)\|\le L\|x-y\|$ for all $x,y$. "
        r"$$f(y) \le f(x)+\langle\nabla f(x),y-x\rangle+\frac L2\|y-x\|^2$$",
        " for all $x,y$",
        "",
    ),
    "a projection": (
        r"Let $x_{k+1} = \Pi_X(x_k-\eta g_k)$. $$\langle x_k-\eta g_k-x_{k+1},u-x_{k+1}\rangle \le 0$$",
        r"\le",
        r"\ge",
    ),
    "a proximal step": (PROXIMAL, r"_{\eta h}", "_h"),
    "of a convex function": (PROXIMAL, "is convex", "is nonconvex"),
    "a mirror step": (MIRROR + THREE_POINTS, "(x_{k+1},x_k)", "(x_k,x_{k+1})"),
    "with the variable first": (MIRROR + THREE_POINTS, "(x,x_k)", "(x_k,x)"),
    "a minimum": (MIRROR + THREE_POINTS, "min", "max"),
    "a quadratic model": (
        r"Let $x_{k+1} = \arg\min_{x\in X}\{\langle g_k,x\rangle + \frac1{2\eta}\|x-x_k\|^2\}$. "
        r"$$\langle g_k+\frac1\eta(x_{k+1}-x_k),u-x_{k+1}\rangle \ge 0$$",
        r"{2\eta}",
        r"\eta",
    ),
    "a linear oracle": (
        r"Let $s_k = \arg\min_{s\in X}\langle g,s\rangle$. $$\langle g,s_k-x_k\rangle \le \langle g,x^*-x_k\rangle$$",
        r"\le",
        r"\ge",
    ),
    "a weighted average": (
        r"Let $f$ be convex. $$f(\frac2{T(T+1)}\sum_{t=1}^Ttx_t) \le \frac2{T(T+1)}\sum_{t=1}^Ttf(x_t)$$",
        "convex",
        "smooth",
    ),
}


@pytest.mark.parametrize(("text", "piece", "other"), STEPS.values(), ids=STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))
