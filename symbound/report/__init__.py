"""Verdicts for people: in a terminal, in a notebook, and as parts of a page."""
