"""Finite products."""

from .sets import ranging

RECORDS = {"product": ranging(r"\prod", "Product")}
