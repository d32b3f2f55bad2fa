"""One record for each operator of the kernel's theories: its layout, its SymPy twin and its numerical value."""

from importlib import import_module

from .record import Record

NAMES = (
    "distributions",
    "error_function",
    "extrema",
    "events",
    "gamma",
    "intervals",
    "limits",
    "linear_algebra",
    "probability",
    "products",
    "series",
    "sets",
    "trigonometry",
)
RECORDS: dict[str, Record] = {
    operator: record for name in NAMES for operator, record in import_module(f"{__name__}.{name}").RECORDS.items()
}
