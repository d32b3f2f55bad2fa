"""A proof checker for the mathematics in machine-learning papers."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that a command pays only for what it runs.
_HOMES = {
    "check": "symbound.api",
    "Derivation": "symbound.derivation",
    "InputError": "symbound.errors",
    "NotProved": "symbound.errors",
    "Status": "symbound.verdict",
    "Verdict": "symbound.verdict",
    **dict.fromkeys(("parse", "simplify", "solve"), "symbound.solving.api"),
    "bound": "symbound.bounds.api",
    **dict.fromkeys(("lambdify", "Diagonal", "Kronecker", "BlockDiagonal", "LowRank"), "symbound.numerics"),
}
__all__ = sorted(_HOMES)


def _on_first_use(module: str, name: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(import_module(module), name)(*arguments)


# Verdicts and steps lie below the reports that show them, so the two are joined here.
_renderers = {
    "text": _on_first_use("symbound.report.terminal", "plain_text"),
    "outline": _on_first_use("symbound.report.terminal", "outline"),
    "markdown": _on_first_use("symbound.report.notebook", "markdown"),
}
# So are expressions and the search that works them out.
_methods = {name: _on_first_use("symbound.solving.api", name) for name in ("work_out", "simplify", "expand", "follows")}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbound' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext symbound` adds the cell magic `%%symbound`."""
    ipython.register_magic_function(import_module("symbound.jupyter.magic").symbound, "cell", "symbound")
