"""Infinite series."""

from .record import Record

RECORDS = {"series": Record(r"\sum_{□=□}^{\infty} □", (1, 2, 0), runs_on=True, sympy="Sum")}
