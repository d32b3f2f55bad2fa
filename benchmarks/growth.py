"""Documents of any length. No two steps are alike, so no cache serves one from another.

    python benchmarks/growth.py

Each section defines a name, declares a symbol of its own and has one wrong step in ten. speed.py times those. This
script times long prose, and exits 1 if ten times as much takes more than twenty times as long.
"""

import sys
import time

SIZES = (500, 5000)
PREAMBLE = r"""
\newcommand{\T}{^\top} \DeclareMathOperator{\tr}{tr}
% symbound: given A, B \in \mathbb{R}^{d \times d}, x \in \mathbb{R}^d, A \succ 0
"""
SECTION = r"""
\section{Part @}
% symbound: given c_{@} > 0
\begin{align}
  M_{@} &= A + c_{@} I \\
  \tr(M_{@} B) &= \tr(A B) + c_{@} \tr(B) \\
               &= \tr(B M_{@}) \\
  (M_{@} + B)^2 &= M_{@}^2 + M_{@} B + B M_{@} + B^2 \\
                &= M_{@}^2 + 2 M_{@} B + B^2
\end{align}
Then
\begin{gather}
  x\T M_{@} x = x\T A x + c_{@} \|x\|^2 \geq 0 \\
  \log\det(c_{@} A) = d \log c_{@} + \log\det A \\
  \nabla_x (x\T M_{@} x) = 2 M_{@} x \\
  M_{@}^{-1} A = I - c_{@} M_{@}^{-1}
\end{gather}
"""
VERDICTS = ["assumed", "proved", "proved", "proved", "refuted", *["proved"] * 5]
PROSE = {
    "sentences with a formula": (lambda count: "".join(f"We see that $a_{{{k}}} > 0$. " for k in range(count)), 2000),
    "letters in one list": (lambda count: "for all " + "$a$ " * count + "and so $b$ is.", 300),
}
MAX_GROWTH = 2


def generated(steps: int) -> str:
    return PREAMBLE + "".join(SECTION.replace("@", str(number + 1)) for number in range(steps // len(VERDICTS)))


def prose_time(text: str) -> float:
    from symbound.documents import check_text

    start = time.process_time()
    check_text(text + " $$a = a$$")
    return time.process_time() - start


def main() -> int:
    worst = 0.0
    prose_time("")  # for the imports
    for name, (text, small) in PROSE.items():
        short, long = (prose_time(text(count)) / count for count in (small, 10 * small))
        print(f"{name}: for each of {10 * small:,}, {long / short:.2f} times as long as for each of {small:,}")
        worst = max(worst, long / short)
    return int(worst > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
