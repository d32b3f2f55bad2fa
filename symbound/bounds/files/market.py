"""Matrix Market files. SciPy's reader would round the decimals, and name no line for a NaN."""

from collections.abc import Iterator

import numpy as np

from symbound.bounds.files.cells import SPACE, Layout
from symbound.bounds.files.source import Line
from symbound.bounds.limits import require_room
from symbound.errors import InputError


def is_banner(line: Line) -> bool:
    return line.text.lstrip(" %").lower().startswith("matrixmarket")


def read_market(name: str, banner: Line, lines: Iterator[Line], exact: bool, diagonal: bool) -> np.ndarray:
    """The matrix, or with `diagonal` just that, where a sparse file has nothing else."""
    match banner.text.lower().split()[1:]:
        case ["matrix", ("array" | "coordinate") as form, "real" | "double" | "integer" | "unsigned-integer", symmetry]:
            if symmetry not in ("general", "symmetric"):
                raise InputError(f"{name}:{banner.number}: the matrix is {symmetry}, and must be general or symmetric")
        case _:
            raise InputError(
                f"{name}:{banner.number}: expected '%%MatrixMarket matrix', array or coordinate, real or integer, "
                f"and general or symmetric; found {banner.text[:80]!r}"
            )
    sparse, symmetric = form == "coordinate", symmetry == "symmetric"
    body = (line for line in lines if not line.text.lstrip().startswith("%"))
    size_line = next(body, banner)
    sizes = size_line.text.split()
    if len(sizes) != 2 + sparse or not all(size.isdecimal() and len(size) < 19 for size in sizes):
        raise InputError(f"{name}:{size_line.number}: expected the numbers of rows, columns{' and entries' * sparse}")
    rows, columns = int(sizes[0]), int(sizes[1])
    if symmetric and rows != columns:
        raise InputError(f"{name}:{size_line.number}: a symmetric matrix cannot be {rows} × {columns}")
    if not sparse:
        require_room(name, rows, columns)

    entries = list(body)
    expected = int(sizes[2]) if sparse else rows * (rows + 1) // 2 if symmetric else rows * columns
    if len(entries) != expected:
        raise InputError(f"{name}: line {size_line.number} announces {expected} entries, and there are {len(entries)}")
    numbers = Layout(name, SPACE, ".", 0, 3 if sparse else 1).numbers(entries, exact)
    if not sparse and not symmetric:
        return numbers.reshape(columns, rows).T
    if not sparse:
        j, i = np.triu_indices(rows)  # the lower triangle, column by column
        return assemble(name, (rows, columns), i, j, numbers[:, 0], mirror=True, diagonal=False)

    places = numbers[:, :2]
    outside = ((places < 1) | (places > np.array([rows, columns])) | (places % 1 != 0)).any(axis=1)
    if outside.any():
        raise InputError(f"{name}:{entries[outside.argmax()].number}: no such place in a {rows} × {columns} matrix")
    i, j = places.astype(np.int64).T - 1
    if symmetric and (i < j).any() and (i > j).any():
        raise InputError(f"{name}: a symmetric file lists one triangle, and this has entries in both")
    return assemble(name, (rows, columns), i, j, numbers[:, 2], mirror=symmetric, diagonal=diagonal)


def assemble(
    name: str, shape: tuple[int, int], i: np.ndarray, j: np.ndarray, values: np.ndarray, mirror: bool, diagonal: bool
) -> np.ndarray:
    """A matrix from its entries. Those in one place add up, as in SciPy."""
    off = (i != j) & (values != 0)
    if diagonal and shape[0] == shape[1] and not off.any():
        require_room(name, shape[0], 1)
        result = np.zeros(shape[0], values.dtype)
        np.add.at(result, i, values)
        return result
    require_room(name, *shape)
    result = np.zeros(shape, values.dtype)
    np.add.at(result, (i, j), values)
    if mirror:
        np.add.at(result, (j[off], i[off]), values[off])
    return result
