"""PyTorch's tensors and SciPy's linear operators as arrays. Neither library is imported for that."""

from typing import Any

import numpy as np

from symbound.bounds.limits import require_room
from symbound.errors import InputError
from symbound.numerics import BlockDiagonal, Damped, Diagonal, Kronecker, LowRank


def plain(value: Any, name: str) -> Any:
    """The value with arrays in their place, also within lists and structured matrices."""
    if hasattr(value, "detach"):
        return _of_tensor(value, name)
    if hasattr(value, "matvec"):
        return _of_operator(value, name)
    if isinstance(value, list | tuple):
        return [plain(part, name) for part in value]
    if type(value) in (BlockDiagonal, Damped, Diagonal, Kronecker, LowRank):
        return type(value)(*(plain(part, name) for part in value.parts))
    return value


def _of_tensor(tensor: Any, name: str) -> np.ndarray:
    try:
        tensor = tensor.detach().cpu()
        if "sparse" in str(getattr(tensor, "layout", "")):
            require_room(name, tensor.shape[0], tensor.numel() // tensor.shape[0])
            tensor = tensor.to_dense()
        if "bfloat" in str(getattr(tensor, "dtype", "")):  # which NumPy lacks
            tensor = tensor.float()
        return np.asarray(tensor.numpy())
    except (RuntimeError, TypeError) as error:
        raise InputError(f"{name}: the entries of this tensor cannot be read ({error})") from None


def _of_operator(operator: Any, name: str) -> np.ndarray:
    """A determinant needs every entry, so the operator is applied to each unit vector."""
    rows, columns = operator.shape
    require_room(f"{name}, a LinearOperator that must be written out for its determinant", rows, columns)
    entries = np.empty((columns, rows))
    for place in range(columns):
        column = np.ravel(operator.matvec(np.eye(1, columns, place)[0]))
        if np.iscomplexobj(column):
            raise InputError(f"{name}: the entries of this LinearOperator are complex, and must be real numbers")
        entries[place] = column
    return entries.T
