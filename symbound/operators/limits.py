"""Limits."""

from .record import Record

RECORDS = {
    "limit": Record(r"\lim_{□ \to □} □", (1, 2, 0), runs_on=True),
    "limit_above": Record(r"\lim_{□ \to □^{+}} □", (1, 2, 0), runs_on=True),
    "limit_below": Record(r"\lim_{□ \to □^{-}} □", (1, 2, 0), runs_on=True),
}
