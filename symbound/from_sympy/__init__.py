"""SymPy objects as kernel terms, through a whitelist. Nothing is simplified and SymPy is asked for no judgement."""

from symbound.from_sympy.relations import Converges, relate
from symbound.from_sympy.translator import Translator, Verbatim

__all__ = ["Converges", "Translator", "Verbatim", "relate"]
