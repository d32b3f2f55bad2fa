"""The trigonometric functions."""

from .record import Record

RECORDS = {
    name: Record(rf"\{name}\left(□\right)", sympy=name.replace("arc", "a"))
    for name in ("sin", "cos", "arctan", "arcsin")
}
