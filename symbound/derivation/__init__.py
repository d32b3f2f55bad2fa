"""Derivations written in Python: recording them, checking them, and running their files."""

from symbound.derivation.files import bundled_paper, run_file
from symbound.derivation.writing import Chain, Derivation, Result

__all__ = ["Chain", "Derivation", "Result", "bundled_paper", "run_file"]
