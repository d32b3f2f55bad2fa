"""Time and memory for a document of 100 steps and one of 1,000.

    python benchmarks/documents.py

No two steps are alike, so no cache serves one from another. Each section defines a name, declares a symbol of its
own and has one wrong step in ten. Each run is a new interpreter, measured after a small warm-up document.
Exits 1 if a step of the long document costs more than 1.25 times what one of the short costs, or a verdict is wrong.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from symbound.documents import check_document, check_text

SIZES = (100, 1000)
RUNS = 5
MAX_GROWTH = 1.25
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
PROSE = {
    "sentences with a formula": (lambda count: "".join(f"We see that $a_{{{k}}} > 0$. " for k in range(count)), 2000),
    "letters in one list": (lambda count: "for all " + "$a$ " * count + "and so $b$ is.", 300),
}
PROSE_ALLOWANCE = 1.6  # these runs are short, and so less steady
VERDICTS = ["assumed", "proved", "proved", "proved", "refuted", *["proved"] * 5]


def check(first: int, count: int) -> None:
    sections = range(first, first + count // len(VERDICTS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.tex")
        path.write_text(PREAMBLE + "".join(SECTION.replace("@", str(number)) for number in sections))
        steps = check_document(path).steps
    if [step.verdict.status for step in steps] != VERDICTS * len(sections):
        sys.exit("a verdict is wrong")


def run(measure: str, count: int) -> float:
    check(9000, len(VERDICTS))
    if measure == "memory":
        tracemalloc.start()
    start = time.process_time()
    check(1, count)
    return tracemalloc.get_traced_memory()[1] / 1e6 if measure == "memory" else time.process_time() - start


def prose_time(text: str) -> float:
    start = time.process_time()
    check_text(text + " $$a = a$$")
    return time.process_time() - start


def main() -> int:
    worst = 0.0
    for measure, unit, runs in (("time", "s", RUNS), ("memory", "MB", 1)):
        commands = [[sys.executable, __file__, measure, str(count)] for count in SIZES]
        rounds = [[json.loads(subprocess.check_output(command)) for command in commands] for _ in range(runs)]
        short, long = map(statistics.median, zip(*rounds, strict=True))
        growth = (long / SIZES[1]) / (short / SIZES[0])
        print(
            f"{measure}: {short:.2f} {unit} for {SIZES[0]:,} steps, {long:.2f} {unit} for {SIZES[1]:,}; "
            f"for each step, {growth:.2f} times as much"
        )
        worst = max(worst, growth)
    for name, (text, small) in PROSE.items():
        short, long = (prose_time(text(count)) / count for count in (small, 10 * small))
        print(f"{name}: for each of {10 * small:,}, {long / short:.2f} times as long as for each of {small:,}")
        worst = max(worst, long / short / PROSE_ALLOWANCE)
    return int(worst > MAX_GROWTH)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(run(sys.argv[1], int(sys.argv[2])))
    else:
        sys.exit(main())
