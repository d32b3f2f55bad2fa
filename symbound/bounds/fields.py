"""The fields of a result that are bounds."""

BOUNDS = {
