"""Every theory, and the tables that hold their rules and laws together with those of the core."""

from importlib import import_module

from .. import calculus, rules
from ..terms import SIGNATURES
from ..theory import Theory

NAMES = (
    "blocks",
    "distributions",
    "entries",
    "error_function",
    "events",
    "functions",
    "extrema",
    "gamma",
    "integrals",
    "intervals",
    "kronecker",
    "limits",
    "probability",
    "products",
    "series",
    "sums",
    "sets",
    "spectra",
    "trigonometry",
)
THEORIES: dict[str, Theory] = {name: import_module(f"{__name__}.{name}").THEORY for name in NAMES}

RULES = rules.RULES | {name: rule for theory in THEORIES.values() for name, rule in theory.rules.items()}
LAWS = calculus.LAWS | {name: law for theory in THEORIES.values() for name, law in theory.laws.items()}
SIGNATURES |= {name: one for theory in THEORIES.values() for name, one in theory.signatures.items()} | SIGNATURES
