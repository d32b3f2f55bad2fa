"""Indicators."""

from .record import Record

RECORDS = {"step": Record(r"\mathbb{1}\left[□ \geq 0\right]")}
