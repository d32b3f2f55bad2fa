"""`lambdify`, and the function that it returns."""

from __future__ import annotations

import math
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.kernel.terms import Fact, Term
from symbound.numerics.certified import balls
from symbound.numerics.compiler import statement
from symbound.numerics.compiler.codegen import Code, described
from symbound.numerics.compiler.program import Compiler
from symbound.numerics.compiler.short_arrays import ArrayTranslator
from symbound.numerics.compiler.small_calls import Translator
from symbound.numerics.compiler.statement import NESTS
from symbound.numerics.failures import Failure
from symbound.numerics.float64 import floats
from symbound.numerics.runtime import accurate, operations, recomputing, results
from symbound.numerics.runtime.binding import Binding, flattened
from symbound.numerics.structured import read_matrix, shape_of
from symbound.precision import working_precision
from symbound.printing import name_text
from symbound.verdict import Verdict

ARITHMETIC = {"numpy": floats, "mpmath": balls, "arb": balls}
MAX_DIGITS = 100_000
_compiling = threading.RLock()  # equal terms must be one object, and SymPy numbers its functions with a global


def lambdify(args: Any, expr: Any, given: Any = (), backend: str = "numpy", *, digits: int | None = None) -> Function:
    """A numerical function of `args` that evaluates `expr`, or each of a list of them.

    Formulas and hypotheses are SymPy objects or LaTeX. The function checks the hypotheses on its arguments, and solves
    for a letter that is no argument if a linear equation among them determines it. The `backend` "numpy" works in
    float64, "mpmath" gives `mpmath.mp.dps` right digits, and "arb" gives balls that hold the true value. For
    those two, `digits` takes the place of the global precision, which threads share.
    """
    _require_backend(backend)
    if digits is not None and (backend == "numpy" or type(digits) is not int or not 1 <= digits <= MAX_DIGITS):
        raise InputError(f'digits is an integer from 1 to {MAX_DIGITS:,}, and needs backend="mpmath" or "arb"')
    if isinstance(given, str) and given in ARITHMETIC:  # where SymPy has `modules`
        raise InputError(f'the third parameter holds the hypotheses: write backend="{given}"')
    if isinstance(args, str) and "," in args:
        args = [name.strip() for name in re.split(r",(?![^{]*})", args) if name.strip()]
    try:
        return Function(args, statement.without_derivations(expr), given, backend, digits)
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


class Function:
    """Call it with one value for each of the arguments. Scalars broadcast."""

    source: str  # the generated code
    rewrites: tuple[Verdict, ...]  # what the kernel proved on the way there
    unchecked: tuple[str, ...]  # the hypotheses on letters that have no value here, which nothing rests on

    def __init__(self, args: Any, expr: Any, given: Any, backend: str, digits: int | None = None) -> None:
        self.backend, self._given, self._digits = backend, given, digits
        self._args = list(args) if isinstance(args, NESTS) else [args]
        with _compiling:
            self._expr, self._statement = expr, statement.read(args, expr, given)
            self._program = Compiler(self._statement).program()
            self._code = self._compiled(ARITHMETIC[backend])
            self._small_calls = self._straight_lines() if backend == "numpy" else []
        is_flat = not any(isinstance(arg, NESTS) for arg in self._args)
        self._is_plain = is_flat and not isinstance(expr, NESTS)
        self.source, self.rewrites = self._code.source, tuple(self._program.rewrites)
        self.unchecked = tuple(map(described, self._program.unchecked))
        self.__doc__ = f"{Function.__doc__}\n\n{self.source}"

    def __reduce__(self) -> tuple[Any, ...]:
        """A process that receives this function compiles it again."""
        return Function, (self._args, self._expr, self._given, self.backend, self._digits)

    def __repr__(self) -> str:
        names = ", ".join(name_text(argument.name) for argument in self._statement.arguments)
        return f"<symbound function of ({names}) in {self.backend}>"

    def _compiled(self, arithmetic: Any) -> Code:
        program, exact = self._program, operations.namespace(balls)
        if arithmetic is balls:
            return Code(program.block, exact)
        watched = math.inf if program.has_integral else recomputing.SMALL
        return Code(program.in_floats, operations.namespace(floats, watched), exact, accurate.Region)

    def _straight_lines(self) -> list[Callable[..., Any]]:
        """The functions to try first, which serve small calls."""
        program = self._program
        translators = [Translator(program.for_one_point)]
        if program.axes or not program.has_loop:
            translators.append(ArrayTranslator(program.for_one_point, program.axes, not program.has_loop))
        functions = [one.function(self._statement.arguments, self._statement.outputs) for one in translators]
        return [function for function in functions if function]

    @cached_property
    def _code_in_balls(self) -> Code:
        with _compiling:
            return self._compiled(balls)

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        is_plain = self._is_plain and not named and len(values) == len(self._args)
        flat, outputs = values if is_plain else self._flattened(values, named), None
        for small_call in self._small_calls:
            try:
                outputs = small_call(*flat)
            except (ArithmeticError, ValueError):
                continue
            if outputs:
                if is_plain:
                    return outputs[0]
                break
        try:
            outputs = outputs or _evaluated(partial(self._evaluate, flat), flat, self.backend, self._digits)
        except Failure as failure:
            raise self._located(failure) from None
        return statement.nested_like(self._expr, iter(outputs), partial(results.explicit_matrix, backend=self.backend))

    def _flattened(self, values: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        if len(values) + len(named) != len(self._args):
            raise InputError(f"{self!r} takes {len(self._args)} arguments, and got {len(values) + len(named)}")
        if named:
            rest = [str(getattr(arg, "name", arg)) for arg in self._args[len(values) :]]
            if set(named) != set(rest):
                raise InputError(f"{self!r} needs {', '.join(rest)}, and got {', '.join(named)}")
            values += tuple(named[name] for name in rest)
        return list(flattened(self._args, values))

    def _bound(self, arithmetic: Any, values: Sequence[Any]) -> Binding:
        return Binding(self._statement.arguments, self._program, arithmetic, values)

    def _run(self, code: Code, binding: Binding) -> list[Any]:
        flat = binding.has_flat_vector and self.backend == "numpy"
        return [
            results.settled(output, binding.sweep, binding.has_structure, flat and 1 in term.shape)
            for output, term in zip(code.function(*binding.parameters), self._statement.outputs, strict=True)
        ]

    def _evaluate(self, values: Sequence[Any]) -> list[Any]:
        binding = self._bound(ARITHMETIC[self.backend], values)
        if self.backend != "numpy":
            return self._run(self._code, binding)
        return recomputing.watched(
            partial(self._run, self._code, binding),
            lambda: self._run(self._code_in_balls, self._bound(balls, values)),
            binding,
            self._program,
        )

    def _located(self, failure: Failure) -> InputError:
        node = self._code.failing_node((failure.__cause__ or failure).__traceback__)
        if node is None or node.place is None:
            return failure.at("the result", ())
        used = {leaf.place.data for leaf in node.leaves if isinstance(leaf.place, Term) and leaf.kind != "integer"}
        names = tuple(argument.name for argument in self._statement.arguments if argument.name in used)
        if failure.kind == "singular" and self.backend == "numpy":
            failure.advice = '. If it is only ill-conditioned, backend="mpmath" can tell'
        is_hypothesis = isinstance(node.place, Fact) and not node.op.startswith("solve")
        if is_hypothesis and failure.kind not in ("memory", "precision"):
            return failure.at(f"the hypothesis {described(node.place)} fails", names)
        return failure.at(f"in {described(node.place)}", names)


def largest_eigenvalue(matrix: Any, backend: str = "numpy") -> Any:
    """The largest eigenvalue of a symmetric matrix, dense or structured."""
    _require_backend(backend)

    def evaluate() -> list[Any]:
        shape = shape_of(matrix)
        if len(shape) != 2 or shape[0] != shape[1] or 0 in shape:
            raise Failure("shape", f"it has the shape {shape}, and is not square")
        return [read_matrix(matrix, ARITHMETIC[backend]).symmetrised().extremes()[1]]

    try:
        return _evaluated(evaluate, [matrix], backend)[0]
    except Failure as failure:
        raise failure.at("the matrix", ()) from None


def _require_backend(backend: str) -> None:
    if backend not in ARITHMETIC:
        raise InputError(f"there is no backend {backend!r}: it is one of {', '.join(ARITHMETIC)}")


def _evaluated(
    evaluate: Callable[[], list[Any]], arguments: Sequence[Any], backend: str, digits: int | None = None
) -> list[Any]:
    bits = results.wanted_bits(backend, digits)
    with _no_silent_errors(backend):
        if backend == "numpy":
            values = evaluate()
            results.require_finite(values)
        else:
            with working_precision(bits):  # one turn for all the rounds
                values = results.refined(evaluate, arguments, backend, bits)
        return [results.delivered(value, backend, bits) for value in values]


@contextmanager
def _no_silent_errors(backend: str) -> Iterator[None]:
    action: Any = "raise" if backend == "numpy" else "ignore"
    try:
        with np.errstate(over=action, invalid=action, divide=action, under="ignore"):
            yield
    except (FloatingPointError, OverflowError) as error:
        raise Failure("overflow", 'a value is beyond the range of float64; backend="mpmath" has no limit') from error
    except np.linalg.LinAlgError as error:
        raise Failure("precision", f"LAPACK failed: {error}") from error
    except MemoryError as error:
        raise Failure("memory", "there is not enough memory") from error
