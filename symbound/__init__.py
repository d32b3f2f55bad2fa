"""A proof checker for the mathematics in machine-learning papers."""

from importlib import import_module
from typing import Any

from symbound.display import renderers
from symbound.solver import methods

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

# Verdicts and steps lie below the reports that show them, so the two are joined here.
renderers.update(
    {
        "text": lambda shown: import_module("symbound.report.terminal").plain_text(shown),
        "outline": lambda shown: import_module("symbound.report.terminal").outline(shown),
        "markdown": lambda shown: import_module("symbound.report.notebook").markdown(shown),
    }
)
# So are expressions and the search that works them out.
methods.update(
    {
        "work out": lambda *arguments: import_module("symbound.solving.api").work_out(*arguments),
        "simplify": lambda *arguments: import_module("symbound.solving.api").simplify(*arguments),
        "expand": lambda *arguments: import_module("symbound.solving.api").expand(*arguments),
        "follows": lambda *arguments: import_module("symbound.solving.api").follows(*arguments),
    }
)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbound' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(ipython: Any) -> None:
    """`%load_ext symbound` adds the cell magic `%%symbound`."""
    ipython.register_magic_function(import_module("symbound.jupyter.magic").symbound, "cell", "symbound")
