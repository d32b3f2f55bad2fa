"""The matrices and vectors of a model, from files or from Python."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from symbound.bounds import files
from symbound.bounds.decimals import as_text
from symbound.bounds.foreign import plain
from symbound.bounds.gradients import covariance
from symbound.bounds.labels import Order, of_frame
from symbound.bounds.spelling import option
from symbound.errors import InputError
from symbound.numerics import ArgumentError, BlockDiagonal, Damped, Diagonal, Structured, damped
from symbound.numerics.structured import shape_of

_TITLES = {
    "hessian": "the Hessian A",
    "noise": "the noise covariance C",
    "gradients": "the gradients",
    "minimum": "the minimum θ*",
    "prior_mean": "the prior's mean θ₀",
}
_ROLES = {"A": "hessian", "C": "noise", r"\theta^{*}": "minimum", r"\theta_{0}": "prior_mean"}
_ADVICE = {
    "singular": ". Damping makes it regular: try {amount}, and see how far the bound depends on the amount",
    "indefinite": ". The bounds need a strict minimum and a covariance; {damping} shifts the eigenvalues up",
}


@dataclass
class Model:
    """`values` and `names` are by role: hessian, noise, minimum and prior_mean."""

    exact: bool
    decimal: str | None
    size: int = 0
    examples: int | None = None  # the number of gradients, if C came from them
    values: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    shifts: dict[str, Any] = field(default_factory=dict)  # the damping of hessian and noise
    undamped: tuple[Any, ...] = ()
    callers_order: Any = field(default_factory=lambda: slice(None))  # puts parameters as they stand in the minimum

    def load(self, sources: dict[str, Any], is_damped: dict[str, bool], progress: files.Progress | None) -> None:
        sources = {role: source for role, source in sources.items() if source is not None}
        self.names = {
            role: f"{os.fspath(source)} ({_TITLES[role]})" if _is_path(source) else _TITLES[role]
            for role, source in sources.items()
        }
        sources = {role: plain(source, self.names[role]) for role, source in sources.items()}
        gradients = sources.pop("gradients", None)
        contents = {
            role: files.read(source, role, self.exact, self.decimal)
            for role, source in sources.items()
            if _is_path(source)
        }
        self.values = {role: self._shaped(role, source) for role, source in sources.items() if role not in contents}
        labels = {role: of_frame(sources[role]) for role in self.values}
        sizes = [shape_of(value)[0] for value in self.values.values()] + [one.size for one in contents.values()]
        for role, one in contents.items():
            reading = one.choose(next(filter(None, sizes), None), zeros=is_damped.get(role, True))
            sizes.append(len(reading.values))
            self.values[role] = self._shaped(role, reading.values)
            labels[role] = reading.rows, reading.columns
            self.notices += one.notices
            if reading.meaning:
                self.notices.append(f"{one.name} was read on the view that {reading.meaning}.")

        self.size = shape_of(self.values["hessian"])[0]
        for role, value in self.values.items():
            if (size := shape_of(value)[0]) != self.size:
                raise InputError(
                    f"the sizes differ: {self.names['hessian']} has dimension {self.size}, "
                    f"and {self.names[role]} has {size}"
                )
        order = Order(self.notices)
        for role in ("hessian", "noise", "minimum", "prior_mean"):  # a vector must not set the order of the gradients
            if role == "noise" and gradients is not None:
                self._from_gradients(gradients, progress, order)
            if role not in sources:
                continue
            value, name = self.values[role], self.names[role]
            if isinstance(value, Diagonal):
                self.values[role] = Diagonal(order.arranged(name, value.values, labels[role][0], None))
            else:
                self.values[role] = order.arranged(name, value, *labels[role])
            if role == "minimum" and (places := order.places(name, labels[role][0])) is not None:
                self.callers_order = np.argsort(places)

    def damped(self, shifts: dict[str, Any]) -> "Model":
        values = {role: damped(self.values[role], shift) for role, shift in shifts.items() if shift}
        names = {role: f"{self.names[role]}, after damping by {as_text(shifts[role])}" for role in values}
        undamped = self.values["hessian"], self.values["noise"]
        return replace(self, values=self.values | values, names=self.names | names, shifts=shifts, undamped=undamped)

    @property
    def is_diagonal(self) -> bool:
        return all(isinstance(piece, Diagonal) for piece in self._pieces())

    @property
    def is_factored(self) -> bool:
        """Whether part of A or C is a Kronecker product or of low rank."""
        return any(isinstance(piece, Structured) and not isinstance(piece, Diagonal) for piece in self._pieces())

    def _pieces(self) -> Iterator[Any]:
        waiting = [self.values["hessian"], self.values["noise"]]
        while waiting:
            piece = waiting.pop()
            if isinstance(piece, Damped | BlockDiagonal):
                waiting += [piece.matrix] if isinstance(piece, Damped) else piece.blocks
            else:
                yield piece

    def explain(self, error: ArgumentError) -> InputError:
        """An error of the numerics, in the names that the caller knows."""
        roles = [_ROLES[letter] for letter in error.arguments if letter in _ROLES]
        cause = str(error)
        if len(roles) == 1:
            advice = _ADVICE.get(error.kind, "").format(amount=option("damping", "1e-6"), damping=option("damping"))
            cause = error.cause.partition("; damping")[0] + advice + cause.split(error.cause)[-1]
        cause = cause.replace('backend="mpmath"', option("digits"))
        return InputError(f"{' and '.join(self.names[role] for role in roles)}: {cause}" if roles else cause)

    def _shaped(self, role: str, value: Any) -> Any:
        """A vector stays one, and as a matrix it stands for a diagonal."""
        try:
            shape = shape_of(value)
        except ArgumentError as error:
            raise InputError(f"{self.names[role]}: {error}") from None
        is_matrix, is_column = role in ("hessian", "noise"), len(shape) == 1 or shape[1:] == (1,)
        if 0 in shape or not (is_column or (is_matrix and len(shape) == 2 and shape[0] == shape[1])):
            wanted = "a square matrix or its diagonal" if is_matrix else "a vector"
            raise InputError(f"{self.names[role]} must be {wanted}, and has the shape {shape}")
        if not is_column and _is_sparse_diagonal(value):
            return Diagonal(value.diagonal())
        return Diagonal(value) if is_matrix and is_column and not isinstance(value, Structured) else value

    def _from_gradients(self, source: Any, progress: files.Progress | None, order: Order) -> None:
        name = self.names["gradients"]
        chunks: Iterable[Any]
        if _is_path(source):
            chunks = files.read_rows(source, self.size, self.exact, self.decimal, progress, order)
        elif hasattr(source, "shape"):
            chunks = [np.asarray(source).reshape(-1, 1) if len(source.shape) == self.size == 1 else source]
        elif isinstance(source, Iterable):
            chunks = source
        else:
            raise InputError(f"{name} must be a path, an array with a row for each example, or chunks of such rows")
        self.values["noise"], self.examples = covariance(_in_order(chunks, name, order), self.size, name, self.exact)
        self.names["noise"] = name.replace(_TITLES["gradients"], f"the covariance C of {self.examples} gradients")


def _in_order(chunks: Iterable[Any], name: str, order: Order) -> Iterator[Any]:
    for chunk in (plain(chunk, name) for chunk in chunks):
        rows, columns = of_frame(chunk)
        places = order.places(name, rows if columns is None else columns)  # a series is one gradient
        yield chunk if places is None else np.asarray(chunk)[..., places]


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_sparse_diagonal(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr") and matrix.count_nonzero() == np.count_nonzero(matrix.diagonal())
