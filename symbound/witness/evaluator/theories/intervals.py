"""The points of an open interval."""

from flint import arb

from ..meaning import Meaning, of_numbers

MEANINGS = {
    "between": Meaning(of_numbers(lambda v, a, b: a if a == b else (a + b * arb(v).exp()) / (1 + arb(v).exp()))),
    "beyond": Meaning(of_numbers(lambda v, a: a + arb(v).exp())),
}
