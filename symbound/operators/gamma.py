"""The Gamma function."""

from .record import Record

RECORDS = {"gamma": Record(r"\Gamma\left(□\right)", sympy="gamma")}
