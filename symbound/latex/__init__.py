"""The formula reader: LaTeX text to kernel terms.

text → tokens → pairing → syntax (the grammar) → resolver (drafts) → inference (shapes) → builder (terms) → reading
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbound.latex.reading import IllShaped, NoClaim, Reading
    from symbound.latex.scope import Scope
    from symbound.latex.usage import Head

__all__ = ["Head", "IllShaped", "NoClaim", "Reading", "Scope"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `latex.names` costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'symbound.latex' has no attribute {name!r}")
    home = {"Scope": "scope", "Head": "usage"}.get(name, "reading")
    return getattr(import_module(f"symbound.latex.{home}"), name)
