"""The relative error of the `numpy` back end against the `arb` one, by condition number, for docs/numerics.md.

    python benchmarks/accuracy.py [--size 50] [--seeds 5]

Exits 1 if an error is above 10·κ·ε, for the condition number κ and the machine epsilon ε.
"""

import argparse
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import flint
import numpy as np
from sympy import Determinant, Q, Trace, log

import symbound
from symbound.derivations import formulas as F

BITS = 100
EXPONENTS = range(0, 13, 2)
ARGS = (F.A, F.C, F.eta, F.S, F.N, F.delta)
RATE, BATCH, SAMPLES, DELTA = SETTINGS = (0.1, 128, 50_000, 0.05)
DEFINITE = (Q.positive_definite(F.A), Q.positive_definite(F.C))
COLUMNS = {
    "log det A": (log(Determinant(F.A)), DEFINITE),
    "tr(CA⁻¹)": (Trace(F.C * F.A.I), DEFINITE),
    "Theorem 1": F.theorem1_gap[:2],
    "Theorem 2": F.theorem2_gap[:2],
}


def conditioned(size: int, condition: float, rng: np.random.Generator) -> np.ndarray:
    """Eigenvalues in geometric steps from 2 down to 2/condition, in a random orthogonal basis."""
    basis = np.linalg.qr(rng.standard_normal((size, size)))[0]
    half = basis * np.geomspace(1, 1 / condition, size) @ basis.T
    return half + half.T


def with_numpy(A: np.ndarray, C: np.ndarray, *_: Any) -> float:
    """Theorem 2 by `inv`, `@` and `slogdet`."""
    product = RATE / (2 * BATCH) * C @ np.linalg.inv(A)
    total = np.trace(product) - np.linalg.slogdet(product)[1] - len(A) + 2 * np.log(SAMPLES / DELTA) + 4
    return np.sqrt(total / (4 * SAMPLES - 2))


@cache
def compiled(backend: str) -> list[Callable[..., Any]]:
    return [symbound.lambdify(ARGS, *formula, backend) for formula in COLUMNS.values()]


def errors_of(size: int, condition: float, seed: int) -> list[float]:
    rng = np.random.default_rng(seed)
    values = (conditioned(size, condition, rng), conditioned(size, condition, rng), *SETTINGS)
    with flint.ctx.workprec(BITS):
        balls = [enclosure(*values) for enclosure in compiled("arb")]
        pairs = zip([*compiled("numpy"), with_numpy], [*balls, balls[-1]], strict=True)
        return [float(abs(float(function(*values)) / ball - 1).upper()) for function, ball in pairs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    print(f"| κ | {' | '.join(COLUMNS)} | Theorem 2 in plain NumPy |\n|{'---|' * (len(COLUMNS) + 2)}")
    is_stable = True
    for exponent in EXPONENTS:
        errors = np.max([errors_of(options.size, 10.0**exponent, seed) for seed in range(options.seeds)], axis=0)
        print(f"| {f'1e{exponent}' if exponent else 1} | {' | '.join(f'{e:.0e}' for e in errors)} |", flush=True)
        is_stable &= max(errors[:-1]) <= 10 * 10.0**exponent * sys.float_info.epsilon
    return int(not is_stable)


if __name__ == "__main__":
    sys.exit(main())
