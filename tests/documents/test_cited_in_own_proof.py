"""A known result is no premise in the proof of a theorem that states it. The step may still follow in another way."""

import pytest

from symbound.documents import check_text

RESULTS = {
    "the χ² bound on kl": (r"Let $p, q \in (0,1)$.", r"\mathrm{kl}(q \| p) \leq \frac{(q-p)^2}{p(1-p)}"),
    "a standard consequence": (
        r"Let $f$ be convex and $L$-smooth with minimiser $x^*$.",
        r"\|\nabla f(x)\|^2 \leq 2L(f(x) - f(x^*))",
    ),
    "the optimality of": (
        r"Let $C$ be convex, $u \in C$ and $x_{t+1} = \Pi_C(y_t)$.",
        r"\langle y_t - x_{t+1}, u - x_{t+1} \rangle \leq 0",
    ),
}


def grounds(text):
    verdict = check_text(text).steps[-1].verdict
    return " ".join([*verdict.follows_from, *verdict.uses])


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_cited_but_not_in_its_own_proof(name):
    setting, result = RESULTS[name]
    step = f"We have $${result}$$"
    theorem = rf"\begin{{theorem}} {setting} Then $${result}$$ \end{{theorem}}"
    assert name in grounds(f"{setting} {step}")
    assert name not in grounds(rf"{theorem} \begin{{proof}} {step} \end{{proof}}")
