"""Examples for each theory's laws, in a file of its name: `RIGHT` and `WRONG` as in test_laws.py, and `FORGERIES`."""

from importlib import import_module
from pkgutil import iter_modules


class Diverges(tuple):
    """An example in `WRONG` at which the law would give a value to what has none."""


def gathered(table):
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return [getattr(module, table) for module in modules if hasattr(module, table)]
