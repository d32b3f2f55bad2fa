"""SymPy objects as kernel terms, through a whitelist. Nothing is simplified and SymPy is asked for no judgement."""

from symbound.from_sympy.relations import relate
from symbound.from_sympy.translator import Translator, Verbatim

__all__ = ["Translator", "Verbatim", "relate"]
