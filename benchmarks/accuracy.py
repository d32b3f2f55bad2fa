"""The relative error of the `numpy` back end against the `arb` one, by condition number, for docs/numerics.md.

    python benchmarks/accuracy.py

Exits 1 if an error is above 10·κ·ε, for the condition number κ and the machine epsilon ε.
"""

import sys
from collections.abc import Callable
from typing import Any

import flint
import numpy as np
from sympy import Determinant, Q, Trace, log

import symbound
from symbound.derivations import formulas as F

SIZE, SEEDS, BITS = 50, 5, 100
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


def conditioned(condition: float, rng: np.random.Generator) -> np.ndarray:
    """Eigenvalues in geometric steps from 2 down to 2/condition, in a random orthogonal basis."""
    basis = np.linalg.qr(rng.standard_normal((SIZE, SIZE)))[0]
    half = basis * np.geomspace(1, 1 / condition, SIZE) @ basis.T
    return half + half.T


def with_numpy(A: np.ndarray, C: np.ndarray, *_: Any) -> float:
    """Theorem 2 by `inv`, `@` and `slogdet`."""
    product = RATE / (2 * BATCH) * C @ np.linalg.inv(A)
    total = np.trace(product) - np.linalg.slogdet(product)[1] - SIZE + 2 * np.log(SAMPLES / DELTA) + 4
    return np.sqrt(total / (4 * SAMPLES - 2))


def error(function: Callable[..., Any], enclosure: Callable[..., Any], condition: float, seed: int) -> float:
    rng = np.random.default_rng(seed)
    values = (conditioned(condition, rng), conditioned(condition, rng), *SETTINGS)
    with flint.ctx.workprec(BITS):
        return float(abs(float(function(*values)) / enclosure(*values) - 1).upper())


def main() -> int:
    pairs = [
        [symbound.lambdify(ARGS, *formula, backend) for backend in ("numpy", "arb")] for formula in COLUMNS.values()
    ]
    pairs.append([with_numpy, pairs[-1][1]])
    print(f"| κ | {' | '.join(COLUMNS)} | Theorem 2 in plain NumPy |\n|{'---|' * (len(pairs) + 1)}")
    is_stable = True
    for exponent in EXPONENTS:
        errors = [max(error(f, ball, 10.0**exponent, seed) for seed in range(SEEDS)) for f, ball in pairs]
        print(f"| {f'1e{exponent}' if exponent else 1} | {' | '.join(f'{e:.0e}' for e in errors)} |", flush=True)
        is_stable &= max(errors[:-1]) <= 10 * 10.0**exponent * sys.float_info.epsilon
    return int(not is_stable)


if __name__ == "__main__":
    sys.exit(main())
