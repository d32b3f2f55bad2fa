"""How an expression is worked out without knowing the search. The package's `__init__` supplies the methods."""

from collections.abc import Callable
from typing import Any, Literal

methods: dict[Literal["work out", "simplify", "expand", "follows"], Callable[..., Any]] = {}
