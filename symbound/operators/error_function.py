"""The error function."""

from .record import Record

RECORDS = {"erf": Record(r"\operatorname{erf}\left(□\right)", sympy="erf")}
