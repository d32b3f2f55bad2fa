"""Matrices, vectors and rows of gradients from files. The content decides the format, never the suffix."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from symbound.bounds.files.binary import Array, array_in
from symbound.bounds.files.market import is_banner, read_market
from symbound.bounds.files.rows import drop_numeric_labels
from symbound.bounds.files.source import Line, Source, lines, opened
from symbound.bounds.files.square import ROW, Reading, readings
from symbound.bounds.files.table import Table, open_table
from symbound.bounds.labels import Order
from symbound.bounds.spelling import option
from symbound.errors import InputError

Progress = Callable[[int, int], None]  # the work done, and all of it

# What an archive of several arrays is likely to call each input.
_KEYS = {
    "hessian": ("hessian", "a", "h"),
    "noise": ("noise", "c", "covariance", "cov"),
    "gradients": ("gradients", "grads", "g"),
    "minimum": ("minimum", "theta", "theta_star"),
    "prior_mean": ("prior_mean", "theta0", "theta_0"),
}


@dataclass(frozen=True)
class Contents:
    """What a file may mean. There is one reading, unless its labels are numbers."""

    name: str
    options: list[Reading]
    notices: list[str]

    @property
    def size(self) -> int | None:
        """The dimension, if the file leaves no doubt of it."""
        sizes = {len(option.values) for option in self.options}
        return sizes.pop() if len(sizes) == 1 and not all(option.doubtful for option in self.options) else None

    def choose(self, size: int | None = None, zeros: bool = True) -> Reading:
        """The one reading that has this size and, without `zeros`, does not start with 0."""
        options = [option for option in self.options if len(option.values) == size]
        if not options:
            options = self.options
            if not zeros:
                options = [option for option in options if option.values.flat[0] != 0 or option.doubtful] or options
            if len(options) == 1 and options[0].doubtful:
                raise InputError(
                    f"{self.name}: two columns of {len(options[0].values)} rows are no square matrix. "
                    f"If this is a single column with decimal commas, add {option('decimal', 'comma')}"
                )
        if len(options) > 1:
            meanings = ", or ".join(option.meaning for option in options)
            raise InputError(
                f"{self.name}: cannot tell whether {meanings}. Put a line of names above the columns and leave out "
                f"any index, or give the decimal mark with {option('decimal')}"
            )
        return options[0]


def read(path: str | os.PathLike[str], role: str, exact: bool = False, decimal: str | None = None) -> Contents:
    """A square matrix or a column. With `exact`, text gives an array of Fractions."""
    column = role in ("minimum", "prior_mean")
    with _content(path, role, exact, decimal) as (source, content):
        if isinstance(content, Table):
            options, shape = readings(content, exact, column)
            if decimal:
                options = [option for option in options if not option.doubtful]
        else:
            values = content.load() if isinstance(content, Array) else content
            shape = values.shape
            if values.ndim < 2 or shape[1:] == (1,) or (column and shape[:-1] == (1,)):
                options = [Reading(values.ravel())]
            elif shape[:-1] == (1,):
                options = [Reading(values.ravel(), ROW)]
            else:
                options = [Reading(values)] if shape == (len(values),) * 2 and not column else []
    if not options:
        wanted = "a single column" if column else "a square matrix, or its diagonal as a single column"
        hint = f". Per-example gradients go to {option('gradients')}" if role == "noise" else ""
        raise InputError(f"{source.name}: it is {' × '.join(map(str, shape))}, and must be {wanted}{hint}")
    return Contents(source.name, options, content.notices if isinstance(content, Table) else [])


def read_rows(
    path: str | os.PathLike[str],
    size: int,
    exact: bool = False,
    decimal: str | None = None,
    progress: Progress | None = None,
    order: Order | None = None,
) -> Iterator[np.ndarray]:
    """The rows of a table that should have `size` columns, a few megabytes at a time, with the columns in `order`."""
    order = order or Order()
    with _content(path, "gradients", exact, decimal) as (source, content):
        if isinstance(content, np.ndarray):
            yield content
        elif isinstance(content, Array):
            if len(content.shape) != 2 and (size, len(content.shape)) != (1, 1):
                raise InputError(f"{content.name}: its shape is {content.shape}, and must be examples × {size}")
            done = 0
            for chunk in content.chunks(source):
                yield chunk
                done += len(chunk)
                if progress:
                    progress(done, content.shape[0])
        else:
            drop_numeric_labels(content, size)
            places = order.places(source.name, content.columns)
            for chunk in content.chunks(exact):
                yield chunk if places is None else chunk[:, places]
                if progress and source.raw.seekable():
                    progress(source.raw.tell(), os.fstat(source.raw.fileno()).st_size)
            order.notices += content.notices


@contextmanager
def _content(
    path: str | os.PathLike[str], role: str, exact: bool, decimal: str | None
) -> Iterator[tuple[Source, Table | Array | np.ndarray]]:
    name, key = os.fspath(path), None
    if not os.path.exists(name) and (match := re.fullmatch(r"(.+\.npz):(.+)", name, re.IGNORECASE)):
        name, key = match.groups()
    with opened(name) as source:
        if source.format != "text":
            with array_in(source, key, _KEYS[role]) as array:
                yield source, array
            return
        text = lines(source)
        first = list(islice(text, 1))
        if first and is_banner(first[0]):
            yield source, read_market(name, first[0], text, exact, diagonal=role in ("hessian", "noise"))
        elif first and first[0].text.startswith("# Created by Octave"):
            yield source, open_table(name, _one_octave_matrix(name, text), decimal)
        else:
            yield source, open_table(name, chain(first, text), decimal)


def _one_octave_matrix(name: str, text: Iterator[Line]) -> Iterator[Line]:
    """Only its comments tell where a second variable starts, or that three numbers stand for a range."""
    variables = 0
    for line in text:
        if line.text.startswith("# type: "):
            variables += 1
            if variables > 1 or not re.fullmatch(r"# type: (float |u?int\d+ )?((diagonal )?matrix|scalar)", line.text):
                found = "a second variable" if variables > 1 else f"a {line.text[8:48]}"
                raise InputError(f"{name}:{line.number}: here starts {found}. Save one full matrix in each file")
        yield line
