"""The values of one call, matched with the arguments: shapes are checked, and the dimensions are read off them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

import numpy as np
import sympy

from symbound.errors import InputError
from symbound.kernel.sizes import is_name, names, summands
from symbound.kernel.terms import SCALAR, Size, Term, dimension
from symbound.numerics import inputs
from symbound.numerics.compiler.program import Program
from symbound.numerics.compiler.statement import Argument
from symbound.numerics.compiler.subscripts import Axis
from symbound.numerics.failures import Failure, require_room
from symbound.numerics.matrices.basic import Arithmetic, Matrix
from symbound.numerics.runtime.families import Family
from symbound.numerics.structured import Structured, read_matrix
from symbound.printing import name_text, term_text


def flattened(args: Sequence[Any], values: Sequence[Any]) -> Iterator[Any]:
    """The values of nested arguments, which are unpacked as SymPy's are."""
    for arg, value in zip(args, values, strict=True):
        if isinstance(arg, list | tuple | sympy.Tuple | sympy.MatrixBase):
            if not hasattr(value, "__len__") or len(value) != len(arg):
                raise InputError(f"the argument {arg} takes a sequence of {len(arg)} values")
            yield from flattened(list(arg), value)
        else:
            yield value


class Binding:
    def __init__(
        self, arguments: Sequence[Argument], program: Program, arithmetic: Arithmetic, values: Sequence[Any]
    ) -> None:
        self.parameters: list[Any] = []
        self.sweep: tuple[int, ...] = ()  # the shape to which the scalars broadcast
        self.has_structure = self.has_flat_vector = False
        self._arithmetic, self._axes = arithmetic, program.axes
        self._sizes: dict[str, tuple[int, str]] = {}  # each with the argument that gave it
        self._swept: list[str] = []
        self._families: list[tuple[int, list[Axis]]] = []  # by their places among the parameters
        pairs = [
            (argument, argument.term, value) for argument, value in zip(arguments, values, strict=True) if argument.term
        ]
        # A dimension that is passed comes first, so that a sum may stop short of the end of an array.
        for argument, term, value in sorted(pairs, key=lambda pair: pair[1].op != "dimension"):
            self._name = argument.name
            try:
                self._bind(term, value, argument.is_matrix_symbol)
            except Failure as failure:
                involved = (*failure.others, argument.name)
                raise failure.at(f"the argument {name_text(argument.name)}", involved) from None
        sizes = self._solved_sizes()
        for place, axes in self._families:
            entries = self.parameters[place]
            firsts = [axis.first(length, sizes) for axis, length in zip(axes, entries.shape, strict=False)]
            self.parameters[place] = Family(entries, firsts)
        self.parameters += [sizes[size] for size in program.sizes]

    def _solved_sizes(self) -> dict[str, int]:
        """A length of n + m must agree with n and m, and gives one of them if the other is known."""
        sizes = {size: length for size, (length, _) in self._sizes.items()}
        waiting = [size for size in sizes if not is_name(size)]
        while waiting:
            size = min(waiting, key=lambda size: len(set(names(size)) - set(sizes)))
            waiting.remove(size)
            (length, source), unknown = self._sizes[size], [name for name in names(size) if name not in sizes]

            def value(guess: int, size: str = size) -> int:
                return sum(
                    count * prod(sizes.get(name, guess) for name in factors) for count, factors in summands(size)
                )

            guess = bisect_left(range(length + 1), length, lo=1, key=value)
            if len(unknown) > 1 or value(guess) != length:
                cause = "its parts are not the sizes of other arguments" if unknown[1:] else f"it has {length} there"
                known = "".join(f", {name_text(name)} = {sizes[name]}" for name in names(size) if name in sizes)
                failure = Failure("shape", f"it must have the size {term_text(dimension(size))}{known}, but {cause}")
                raise failure.at(f"the argument {name_text(source)}", (source,))
            sizes.update(dict.fromkeys(unknown, guess))
        return sizes

    def _bind(self, term: Term, value: Any, is_matrix_symbol: bool) -> None:
        if term.op == "dimension":
            self._match([term.data], [inputs.dimension(value)])
        elif term.op == "item":
            self.parameters.append(self._family(term, value))
        elif term.shape != SCALAR:
            self.parameters.append(self._matrix(term, value))
        else:
            numbers = inputs.array(value, self._arithmetic)
            if is_matrix_symbol and numbers.size != 1:
                raise Failure("shape", f"it is 1×1, and got the shape {numbers.shape}")
            numbers = numbers.reshape(()) if is_matrix_symbol else numbers
            self._broadcast(numbers.shape)
            self.parameters.append(numbers[()])

    def _broadcast(self, shape: tuple[int, ...]) -> None:
        if 0 in shape:
            raise Failure("shape", "it is empty")
        if shape:
            try:
                self.sweep = np.broadcast_shapes(self.sweep, shape)
            except ValueError:
                others = " and ".join(map(name_text, self._swept))
                raise Failure(
                    "shape", f"its shape {shape} does not broadcast with {self.sweep}, that of {others}"
                ) from None
            require_room(self.sweep, self._arithmetic.ENTRY_BYTES)
            self._swept.append(self._name)

    def _match(self, sizes: Sequence[Size], shape: Sequence[int]) -> None:
        for size, length in zip(sizes, shape, strict=True):
            expected, source = (
                (size, "") if isinstance(size, int) else self._sizes.setdefault(size, (length, self._name))
            )
            if length != expected:
                stated = "×".join(term_text(dimension(size)) for size in sizes)
                origin = f", with {term_text(dimension(size))} = {expected} from {name_text(source)}" * (
                    source not in ("", self._name)
                )
                failure = Failure("shape", f"it is {'×'.join(map(str, shape))}, and must be {stated}{origin}")
                failure.others = (source,) if origin else ()
                raise failure

    def _matrix(self, term: Term, value: Any) -> Matrix:
        if isinstance(value, Structured):
            self.has_structure = True
            self._match(term.shape, value.shape)
            return read_matrix(value, self._arithmetic)
        entries = inputs.as_array(value)
        if entries.ndim == 1 and 1 in term.shape:
            self.has_flat_vector = True
            entries = entries[:, None] if term.shape[1] == 1 else entries[None, :]
        if entries.ndim != 2 or not entries.size:
            hint = "; pass Diagonal(values) for a diagonal one" if entries.ndim == 1 and entries.size else ""
            raise Failure("shape", f"it is a matrix, and got the shape {entries.shape}{hint}")
        self._match(term.shape, entries.shape)
        return inputs.dense(entries, self._arithmetic)

    def _family(self, term: Term, value: Any) -> np.ndarray:
        entries, axes = inputs.array(value, self._arithmetic), self._axes[term.data]
        if term.shape != SCALAR and 1 in term.shape and entries.ndim == len(axes) + 1:
            self.has_flat_vector = True
            entries = np.expand_dims(entries, -1 if term.shape[1] == 1 else -2)
        ndim = len(axes) + 2 * (term.shape != SCALAR)
        if entries.ndim != ndim or not entries.size:
            raise Failure("shape", f"it needs an array with {ndim} axes, and got the shape {entries.shape}")
        if term.shape != SCALAR:
            self._match(term.shape, entries.shape[-2:])
        for axis, length in zip(axes, entries.shape, strict=False):
            if axis.size and self._sizes.get(axis.size, (0, ""))[1] != axis.size:
                self._match([axis.size], [length - axis.excess])
        self._families.append((len(self.parameters), axes))
        return entries
