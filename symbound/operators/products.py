"""Finite products."""

from .record import Record

RECORDS = {"product": Record(r"\prod_{□=□}^{□} □", (1, 2, 3, 0), runs_on=True, sympy="Product")}
