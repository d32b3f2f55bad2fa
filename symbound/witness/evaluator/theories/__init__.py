"""The values of the theories' operators. Nothing here reads the kernel's theories."""

from importlib import import_module

from ..meaning import Meaning

NAMES = (
    "error_function",
    "extrema",
    "events",
    "gamma",
    "intervals",
    "limits",
    "linear_algebra",
    "products",
    "series",
    "sets",
    "trigonometry",
)
MEANINGS: dict[str, Meaning] = {
    operator: meaning for name in NAMES for operator, meaning in import_module(f"{__name__}.{name}").MEANINGS.items()
}
