"""`symbound.lambdify` on the proved bounds, each time as a ratio beside a peer whose result must agree.

    python benchmarks/numerics.py [small] [dense] [lyapunov] [sweep] [digits] [structured] [--cpu]

Exits 1 if a target is missed. On a busy machine, use `--cpu` with OPENBLAS_NUM_THREADS=1.
"""

import argparse
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import mpmath
import numpy as np
import scipy.linalg
from scipy.linalg import blas, lapack

import symbound
from symbound.derivations import formulas as F
from symbound.numerics.float64.strided_blas import solve_lower

RATE, BATCH, SAMPLES, DELTA = Fraction(1, 10), 128, 50_000, Fraction(1, 20)
SETTINGS = (RATE, BATCH, SAMPLES, DELTA)
SPREAD = float(RATE / BATCH)
NO_TARGET = 0
clock = time.perf_counter


class Row(NamedTuple):
    work: str
    beside: str
    figures: str
    ratio: float
    target: float
    at_least: bool = False

    @property
    def is_met(self) -> bool:
        return self.ratio >= self.target if self.at_least else self.ratio <= self.target


def compiled(*formulas: Any, backend: str = "numpy") -> Callable[..., list[Any]]:
    given = list(dict.fromkeys(hypothesis for formula in formulas for hypothesis in formula.given))
    return symbound.lambdify((F.A, F.C, F.eta, F.S, F.N, F.delta), [f.expr for f in formulas], given, backend)


def race(rounds: int, *runners: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """The median time of each runner, and its result. They take turns, so that all meet the same load.

    The least time would favour a short run, which can fit into a quiet moment.
    """
    times, results = np.empty((rounds, len(runners))), [None] * len(runners)
    for turn in times:
        for number, runner in enumerate(runners):
            time.sleep(0.15)  # the BLAS threads of NumPy and of SciPy spin for a while, and would slow each other
            start = clock()
            results[number] = runner()
            turn[number] = clock() - start
    return np.median(times, axis=0).tolist(), results


def agree(ours: Any, theirs: Any, tolerance: Any = 1e-10) -> None:
    if not abs(ours - theirs) <= tolerance * abs(theirs):
        raise SystemExit(f"the results differ: {ours} and {theirs}")


def faster(work: str, beside: str, ours: float, theirs: float, target: float) -> Row:
    return Row(work, beside, f"{ours:.3f} s, {theirs:.3f} s", theirs / ours, target, at_least=True)


def within(work: str, beside: str, ours: float, theirs: float, target: float) -> Row:
    return Row(work, beside, f"{ours:.3f} s, {theirs:.3f} s", ours / theirs, target)


def definite(size: int, seed: int) -> np.ndarray:
    factor = np.random.default_rng(seed).standard_normal((size, size))
    return factor @ factor.T / size + np.eye(size)


def theorem1(size: int, trace: Any, log_det_sigma: Any) -> Any:
    constants = 4 * np.log(float(SAMPLES / DELTA)) + 8
    return np.sqrt((SPREAD * trace - 2 * log_det_sigma - 2 * size + constants) / (8 * SAMPLES - 4))


def theorem2(size: int, trace: Any, log_det: Any, spread: Any = SPREAD, log: Any = np.log) -> Any:
    """From tr(CA⁻¹) and log det(CA⁻¹)."""
    total = spread * trace / 2 + size * log(2 / spread) - log_det - size + 2 * log(int(SAMPLES / DELTA)) + 4
    return (total / (4 * SAMPLES - 2)) ** 0.5


def with_numpy(A: np.ndarray, C: np.ndarray) -> float:
    product = C @ np.linalg.inv(A)
    return theorem2(len(A), np.trace(product), np.linalg.slogdet(product)[1])


def with_lapack(A: np.ndarray, C: np.ndarray, trace: Callable[..., float]) -> float:
    """Two Cholesky factors, with no check of the input."""
    first, second = (lapack.dpotrf(matrix.T, lower=True, clean=trace is trace_by_inverse)[0] for matrix in (A, C))
    log_det = 2 * np.log(second.diagonal() / first.diagonal()).sum()
    return theorem2(len(A), trace(first, second, C), log_det)


def trace_by_inverse(first: np.ndarray, second: np.ndarray, C: np.ndarray) -> float:
    half = lapack.dpotri(first, lower=True, overwrite_c=True)[0]
    return 2 * blas.ddot(half.ravel("K"), C.ravel("K")) - blas.ddot(half.diagonal(), C.diagonal())


def trace_by_blocks(first: np.ndarray, second: np.ndarray, C: np.ndarray, width: int = 192) -> float:
    """‖L_A⁻¹ L_C‖², skipping the zeros of both triangles. No single LAPACK routine does that."""
    total, solved = 0.0, list[np.ndarray]()
    for start in range(0, len(C), width):
        rows = slice(start, start + width)
        right = np.array(second[rows, : start + width], order="F")
        right[:, start:] = np.tril(right[:, start:])
        for done in solved:
            end = done.shape[1]
            blas.dgemm(-1.0, first[rows, end - width : end], done, 1.0, right[:, :end], overwrite_c=True)
        solved.append(blas.dtrsm(1.0, first[rows, rows], right, lower=True, overwrite_b=True))
        total += blas.ddot(solved[-1].ravel("K"), solved[-1].ravel("K"))
    return total


def trace_by_columns(first: np.ndarray, second: np.ndarray, C: np.ndarray, width: int = 200) -> float:
    """The same in block columns, by a triangular solve that takes a corner of L_A without a copy."""
    total, above = 0.0, np.tri(width, k=-1, dtype=bool).T
    for start in range(0, len(C), width):
        columns = np.array(second[start:, start : start + width], order="F")
        np.copyto(columns[:width], 0.0, where=above[: len(columns), : len(columns)])
        solve_lower(first[start:, start:], columns)
        total += blas.ddot(columns.ravel("K"), columns.ravel("K"))
    return total


def per_call(*runners: Callable[[], Any], calls: int = 300) -> list[float]:
    """The least time of a call for each runner, over short runs in turn."""
    rounds = [[timeit.Timer(runner, timer=clock).timeit(calls) / calls for runner in runners] for _ in range(40)]
    return np.min(rounds, axis=0).tolist()


def small() -> Iterator[Row]:
    A, C, X = definite(5, 1), definite(5, 2), np.random.default_rng(3).standard_normal((20, 5))
    x, y, settings = X[0], X[:, 0] + 1, tuple(map(float, SETTINGS))
    given = [r"A, C \in \mathbb{R}^{d \times d}", r"A \succ 0", r"C \succ 0", r"x \in \mathbb{R}^d"]
    data = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", "c > 0"]
    inv, slogdet, solve = np.linalg.inv, np.linalg.slogdet, np.linalg.solve

    def latex(args: str, formula: str, hypotheses: list[str], *values: Any) -> Callable[[], Any]:
        return partial(symbound.lambdify(args, formula, hypotheses), *values)

    def proved(formula: Any) -> Callable[[], Any]:
        return partial(symbound.lambdify((F.A, F.C, F.eta, F.S, F.N, F.delta), *formula[:2]), A, C, *settings)

    def density(z: float, m: float, s: float) -> float:
        return np.exp(-((z - m) ** 2) / (2 * s**2)) / np.sqrt(2 * np.pi * s**2)

    cases = [
        (
            "log det(CA⁻¹), 5×5",
            "two slogdet",
            latex("A, C", r"\log\det(C A^{-1})", given, A, C),
            lambda: slogdet(C)[1] - slogdet(A)[1],
        ),
        ("Theorem 2, 5×5", "inv, @, slogdet", proved(F.theorem2_gap), lambda: with_numpy(A, C)),
        ("Theorem 1, 5×5", "eigh, @, slogdet", proved(F.theorem1_gap), lambda: with_eigh(A, C)),
        ("xᵀA⁻¹x, 5×5", "solve, @", latex("A, x", r"x^T A^{-1} x", given, A, x), lambda: x @ solve(A, x)),
        (
            "Ridge regression, 20×5",
            "inv, @",
            latex("X, y, c", r"(X^T X + c I)^{-1} X^T y", data, X, y, 0.1),
            lambda: inv(X.T @ X + 0.1 * np.eye(5)) @ (X.T @ y),
        ),
        (
            "A Gaussian density, one number",
            "exp, sqrt",
            latex("z, m, s", r"e^{-(z - m)^2 / (2 s^2)} / \sqrt{2 \pi s^2}", ["s > 0"], 0.3, 1.0, 2.0),
            partial(density, 0.3, 1.0, 2.0),
        ),
        (
            "The same, 20 numbers",
            "exp, sqrt",
            latex("z, m, s", r"e^{-(z - m)^2 / (2 s^2)} / \sqrt{2 \pi s^2}", ["s > 0"], y, 1.0, 2.0),
            partial(density, y, 1.0, 2.0),
        ),
        (
            "Σᵢ (yᵢ − c)², 20 terms",
            "sum",
            latex("y, c", r"\sum_{i=1}^n (y_i - c)^2", [], y, 0.1),
            lambda: np.sum((y - 0.1) ** 2),
        ),
        (
            "Σᵢ log(1 + exp(−yᵢwᵀxᵢ)), 20×5",
            "@, exp, log1p, sum",
            latex("x, y, w", r"\sum_{i=1}^n \log(1 + e^{-y_i w^T x_i})", [r"w, x_i \in \mathbb{R}^d"], X, y, x),
            lambda: np.sum(np.log1p(np.exp(-y * (X @ x)))),
        ),
    ]
    for work, beside, ours, theirs in cases:
        for mine, other in zip(np.ravel(ours()), np.ravel(theirs()), strict=True):
            agree(mine, other)
        seconds, peer = per_call(ours, theirs)
        yield Row(work, beside, f"{seconds * 1e6:.1f} µs, {peer * 1e6:.1f} µs", seconds / peer, 3)


def dense() -> Iterator[Row]:
    A, C, ours = definite(2000, 1), definite(2000, 2), compiled(F.theorem2_gap)
    times, results = race(
        25,
        lambda: ours(A, C, *SETTINGS)[0],
        lambda: with_numpy(A, C),
        lambda: with_lapack(A, C, trace_by_inverse),
        lambda: with_lapack(A, C, trace_by_blocks),
        lambda: with_lapack(A, C, trace_by_columns),
    )
    for result in results[1:]:
        agree(results[0], result)
    yield faster("Theorem 2, dense, d = 2000", "inv, @, slogdet", times[0], times[1], 2)
    yield within("the same", "hand-written LAPACK", times[0], min(times[2:]), 1.1)


def with_eigh(A: np.ndarray, C: np.ndarray) -> float:
    values, basis = np.linalg.eigh(A)
    Sigma = SPREAD * (basis.T @ C @ basis) / (values[:, None] + values)
    return theorem1(len(A), 2 * np.trace(Sigma) / SPREAD, np.linalg.slogdet(Sigma)[1])


def lyapunov() -> Iterator[Row]:
    A, C, ours = definite(1000, 1), definite(1000, 2), compiled(F.theorem1_gap)
    steep = A - (1 - 4e-6) * np.eye(len(A))  # the eigenvalues of A run from 1 to 5
    for work, M, target in (
        ("Theorem 1, dense, d = 1000", A, 15),
        ("the same, at condition number 1e6", steep, NO_TARGET),
    ):
        [seconds, by_hand, peer], [[gap], same, Sigma] = race(
            11,
            partial(ours, M, C, *SETTINGS),
            partial(with_eigh, M, C),
            partial(scipy.linalg.solve_continuous_lyapunov, M, SPREAD * C),
        )
        agree(gap, same, 1e-9)
        agree(gap, theorem1(len(M), 2 * np.trace(Sigma) / SPREAD, np.linalg.slogdet(Sigma)[1]), 1e-9)
        yield faster(work, "solve_continuous_lyapunov", seconds, peer, target)
        yield faster("the same", "eigh, @, slogdet", seconds, by_hand, NO_TARGET)


def sweep() -> Iterator[Row]:
    A, C, ours = definite(2000, 1), definite(2000, 2), compiled(F.theorem1_gap, F.theorem2_gap)
    rates = np.geomspace(float(RATE), 1e-4, 10**6)
    times, (many, one) = race(7, lambda: ours(A, C, rates, *SETTINGS[1:]), lambda: ours(A, C, *SETTINGS))
    for values, value in zip(many, one, strict=True):
        agree(values[0], value)
    product = scipy.linalg.solve(A, C)
    agree(many[1][-1], theorem2(len(A), np.trace(product), np.linalg.slogdet(product)[1], rates[-1] / BATCH))
    yield within("10⁶ ratios, d = 2000, both theorems", "one ratio", times[0], times[1], 1.2)


def digits() -> Iterator[Row]:
    with mpmath.workdps(50):  # a third, so that each entry has all 50 digits
        A, C = (mpmath.matrix(definite(60, seed)) / 3 for seed in (1, 2))
    ours, enclosure = (compiled(F.theorem2_gap, backend=backend) for backend in ("mpmath", "arb"))

    def with_mpmath() -> Any:
        product = C * A**-1
        trace = mpmath.fsum(product[i, i] for i in range(A.rows))
        spread = mpmath.mpf(RATE.numerator) / (RATE.denominator * BATCH)
        return theorem2(A.rows, trace, mpmath.log(mpmath.det(product)), spread, mpmath.log)

    with mpmath.workdps(50):
        [*times, peer], [[gap], [ball], theirs] = race(
            11, partial(ours, A, C, *SETTINGS), partial(enclosure, A, C, *SETTINGS), with_mpmath
        )
        agree(gap, theirs, 1e-47)
    with mpmath.workdps(120):
        middle, radius = (mpmath.mpf(tuple(map(int, part.man_exp()))) for part in (ball.mid(), ball.rad()))
        agree(gap, middle, 1e-50)
        agree(with_mpmath(), middle, min(radius / middle, 1e-50))
    yield faster("50 digits, d = 60, mpmath", "mpmath.matrix", times[0], peer, 50)
    yield faster("50 digits, d = 60, arb", "mpmath.matrix", times[1], peer, 50)


def diagonal_model(size: int) -> list[Any]:
    return [symbound.Diagonal(np.random.default_rng(seed).uniform(1, 2, size)) for seed in (1, 2)]


def kronecker_model(size: int, factors: int = 2) -> list[Any]:
    """Equal factors. The determinants of two take d^1.5 operations, and those of three take d."""
    side = round(size ** (1 / factors))
    return [symbound.Kronecker(*(definite(side, seed + k) for k in range(factors))) for seed in (1, 1 + factors)]


def layered_model(size: int, layer: int = 10**5) -> list[Any]:
    """One Kronecker product for each layer of a network, which grows by its layers."""
    layers = [kronecker_model(min(size, layer)) for _ in range(max(size // layer, 1))]
    return [symbound.BlockDiagonal(*blocks) for blocks in zip(*layers, strict=True)]


def by_parts(A: Any, C: Any) -> Any:
    """tr(CA⁻¹) and log det(CA⁻¹)."""
    if isinstance(A, symbound.Diagonal):
        return np.sum(C.values / A.values), np.log(C.values / A.values).sum()
    if isinstance(A, symbound.BlockDiagonal):
        return np.sum([by_parts(*pair) for pair in zip(A.parts, C.parts, strict=True)], axis=0)
    products = [np.linalg.solve(a, c) for a, c in zip(A.factors, C.factors, strict=True)]
    log_det = sum(A.shape[0] // len(product) * np.linalg.slogdet(product)[1] for product in products)
    return np.prod([np.trace(product) for product in products]), log_det


def stored_bytes(matrix: Any) -> int:
    return matrix.nbytes if isinstance(matrix, np.ndarray) else sum(map(stored_bytes, matrix.parts))


# Each with a size d, and the power of d that its work grows by.
MODELS: dict[str, tuple[Callable[[int], list[Any]], int, float]] = {
    "diagonal": (diagonal_model, 10**7, 1),
    "two Kronecker factors": (kronecker_model, 10**6, 1.5),
    "three Kronecker factors": (partial(kronecker_model, factors=3), 10**6, 1),
    "ten Kronecker layers": (layered_model, 10**6, 1),
}


def resident_bytes(field: str) -> int:
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith(field))


def print_memory(name: str) -> None:
    """In a new interpreter: the input's bytes, and the peak above what was resident before the input was made."""
    model, size, _ = MODELS[name]
    ours = compiled(F.theorem2_gap)
    ours(*model(10**4), *SETTINGS)
    before = resident_bytes("VmRSS")
    A, C = model(size)
    with open("/proc/self/clear_refs", "w") as peak:
        peak.write("5")  # forget the peak of making the input
    ours(A, C, *SETTINGS)
    print(stored_bytes(A) + stored_bytes(C), resident_bytes("VmHWM") - before)


def structured() -> Iterator[Row]:
    ours = compiled(F.theorem2_gap)

    def gaps(pairs: list[Any]) -> list[Any]:
        return [ours(*pair, *SETTINGS)[0] for pair in pairs]

    for name, (model, size, power) in MODELS.items():
        # Ten small models take turns, so that they too come from memory and not from the cache.
        groups = [model(size)], [model(size // 10) for _ in range(10)]
        times, results = race(25, *[partial(gaps, pairs) for pairs in groups])
        for pairs, values in zip(groups, results, strict=True):
            agree(values[0], theorem2(pairs[0][0].shape[0], *by_parts(*pairs[0])))
        work = f"Theorem 2, {name}, d = {size:,}"
        yield within(work, "a tenth of the size", times[0], times[1] / 10, round(10**power, 1))
        if sys.platform == "linux":
            given, peak = map(int, subprocess.check_output([sys.executable, __file__, "--memory", name]).split())
            yield Row(
                "the same, peak memory", "the input", f"{peak / 1e6:.3g} MB, {given / 1e6:.3g} MB", peak / given, 3
            )


def main() -> int:
    global clock
    groups = {group.__name__: group for group in (small, dense, lyapunov, sweep, digits, structured)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(groups)}; all by default")
    parser.add_argument("--cpu", action="store_true", help="measure CPU time in place of the wall clock")
    parser.add_argument("--memory", choices=MODELS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(groups):
        parser.error(f"there is no group {min(unknown)}")
    if options.memory:
        print_memory(options.memory)
        return 0
    clock = time.process_time if options.cpu else time.perf_counter
    print("| Work | Beside | Ours, theirs | Ratio | Target |\n|---|---|---|---|---|")
    missed = False
    for row in (row for name in options.groups or groups for row in groups[name]()):
        ratio = f"{row.ratio:.2f}×" + " faster" * row.at_least
        target = f"{'≥' if row.at_least else '≤'} {row.target}×" + " MISSED" * (not row.is_met)
        print(
            f"| {row.work} | {row.beside} | {row.figures} | {ratio} | {target * (row.target != NO_TARGET)} |",
            flush=True,
        )
        missed |= not row.is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
