"""The claim set through `symbound.check`, beside SymPy's `simplify` on the same claims.

    python benchmarks/claims.py

symbound starts from the LaTeX and ends with a verdict. SymPy is handed each difference of two sides as a ready
object, with the signs of its scalars, and is stopped after LIMIT seconds on one claim. Claims that SymPy cannot state
are left out of both. Each run is a new interpreter, timed after its imports and one warm-up claim.
Exits 1 if symbound is not 5 times faster over the whole set.
"""

import json
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import reduce
from operator import add, mul
from pathlib import Path
from typing import Any

import sympy

import symbound
from symbound.api import read_given
from symbound.kernel.terms import SCALAR, Fact, Size, Term
from symbound.syntax.formulas import parse

CLAIMS = Path(__file__).parents[1] / "tests" / "data" / "claims.jsonl"
RIGHT = {"true": "proved", "false": "refuted", "true where defined": "conditional"}
RUNS = 3
LIMIT = 10
MIN_RATIO = 5


def size(value: Size) -> Any:
    return sympy.Symbol(value, integer=True, positive=True) if isinstance(value, str) else value


def to_sympy(term: Term, positive: set[Term]) -> Any:
    args = [to_sympy(arg, positive) for arg in term.args]
    rows, columns = map(size, term.shape)
    is_scalar = term.shape == SCALAR
    match term.op:
        case "number":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        case "symbol" if is_scalar:
            return sympy.Symbol(term.data, real=True, positive=term in positive or None)
        case "symbol":
            return sympy.MatrixSymbol(term.data, rows, columns)
        case "dimension" | "index":
            return size(term.data)
        case "identity":
            return sympy.Identity(rows)
        case "zero":
            return sympy.ZeroMatrix(rows, columns)
        case "item" if is_scalar:
            return sympy.IndexedBase(term.data, real=True)[tuple(args)]
        case "mul":
            return reduce(lambda a, b: as_scalar(mul(a, b)), args)
        case "transpose" | "trace" | "det" if term.args[0].shape == SCALAR:
            return args[0]
        case "exp" if not is_scalar:
            raise NotImplementedError  # exp(A) of a MatrixSymbol can stand in no product
    return OPERATIONS[term.op](*args)


def as_scalar(value: Any) -> Any:
    return sympy.Trace(value) if getattr(value, "shape", None) == (1, 1) else value


OPERATIONS: dict[str, Callable[..., Any]] = {
    "pi": lambda: sympy.pi,
    "infinity": lambda: sympy.oo,
    "add": lambda *summands: reduce(add, summands),
    "neg": lambda a: -a,
    "div": lambda a, b: a / b,
    "inv": lambda a: a**-1,
    "pow": lambda a, k: a**k,
    "sqrt": lambda a: a**sympy.S.Half,
    "named": lambda body, *_: body,
    "transpose": sympy.Transpose,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "log": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "norm": lambda a: sympy.sqrt(sympy.Trace(a.T * a)),
    "diff": lambda body, variable, _: sympy.Derivative(body, variable),
    "integral": lambda body, *limits: sympy.Integral(body, limits),
    "sum": lambda body, *limits: sympy.Sum(body, limits),
}


def difference(claim: dict[str, Any]) -> Any:
    """The claim for SymPy, or None if SymPy has no way to say it."""
    scope, premises = read_given(claim["given"], ahead=[claim["claim"]])
    facts: list[Fact] = [premise.fact for premise in premises]
    positive = {f.left for f in facts if f.relation == ">" and f.right.op == "number" and f.right.data >= 0}
    _, left, right = scope.read(parse(claim["claim"])).facts[0]
    try:
        return to_sympy(left, positive) - to_sympy(right, positive)
    except (KeyError, TypeError, ValueError, NotImplementedError):
        return None


class Stopped(BaseException):
    """No `except Exception` inside SymPy may swallow it."""


def stop(*_: object) -> None:
    raise Stopped


def simplifies_to_zero(expression: Any) -> bool:
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(LIMIT)
    try:
        result = sympy.simplify(expression)
    except (Stopped, AttributeError, TypeError, ValueError, NotImplementedError):
        return False
    finally:
        signal.alarm(0)
    return result == 0 or isinstance(result, sympy.ZeroMatrix)


def run(side: str, chosen: set[str]) -> list[tuple[float, bool]]:
    """For each claim, the seconds and whether it was settled rightly."""
    claims = [claim for claim in map(json.loads, CLAIMS.read_text().splitlines()) if claim["id"] in chosen]
    expressions = list(map(difference, claims)) if side == "simplify" else claims
    if side == "simplify":
        z = sympy.Symbol("z", positive=True)
        sympy.simplify(sympy.log(2 * z) - sympy.log(z))
    else:
        symbound.check(r"\log(2z) = \log z", ["z > 0"])
    results = []
    for claim, expression in zip(claims, expressions, strict=True):
        start = time.perf_counter()
        if side == "simplify":
            is_right = simplifies_to_zero(expression) and claim["truth"] == "true"
        else:
            is_right = symbound.check(claim["claim"], claim["given"]).status == RIGHT[claim["truth"]]
        results.append((time.perf_counter() - start, is_right))
    return results


def measured(side: str, chosen: list[str]) -> tuple[list[float], int]:
    runs = [json.loads(subprocess.check_output([sys.executable, __file__, side, *chosen])) for _ in range(RUNS)]
    seconds = [statistics.median(elapsed for elapsed, _ in claim) for claim in zip(*runs, strict=True)]
    return seconds, sum(is_right for _, is_right in runs[0])


def main() -> int:
    claims = list(map(json.loads, CLAIMS.read_text().splitlines()))
    chosen = [claim["id"] for claim in claims if difference(claim) is not None]
    (ours, we_settle), (theirs, they_settle) = measured("symbound", chosen), measured("simplify", chosen)
    print(
        f"SymPy can state {len(chosen)} of {len(claims)} claims; symbound settles {we_settle}, simplify {they_settle}"
    )
    finished = [k for k, seconds in enumerate(theirs) if seconds < LIMIT]
    for title, which in (("all of them", range(len(chosen))), ("those that simplify finishes", finished)):
        mine, peer = (sum(seconds[k] for k in which) for seconds in (ours, theirs))
        print(f"{title} ({len(which)}): symbound {mine:.2f} s, simplify {peer:.2f} s, {peer / mine:.1f} times faster")
    return int(sum(theirs) < MIN_RATIO * sum(ours))


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(run(sys.argv[1], set(sys.argv[2:]))))
    else:
        sys.exit(main())
