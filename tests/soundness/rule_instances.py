"""Instances of the rule table, made from its own rows so that no rule can be left out."""

from fractions import Fraction
from functools import cache
from inspect import signature
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.theories import RULES

# A power is defined by the form of its exponent, so each form is a case of its own.
EXPONENTS = [*map(t.number, (2, 0, -1, 3, Fraction(1, 2), Fraction(-3, 2))), t.dimension("m")]


@cache
def instances(name):
    """Pairs of the terms and the statement: for symbolic sizes, for each size written as 1, and for each exponent."""
    rule = RULES[name]
    patterns, parameters = rule.shapes.split(), list(signature(rule.statement).parameters)
    size_names = sorted(set(rule.shapes) - set("1 "))
    found = []
    for choice in product(*[(size, 1) for size in size_names]):
        sizes = dict(zip(size_names, choice, strict=True)) | {"1": 1}
        letters = [
            t.symbol(p, (sizes[shape[0]], sizes[shape[1]])) for p, shape in zip(parameters, patterns, strict=True)
        ]
        nodes = t.subterms(*[side for fact in rule.statement(*letters) for side in fact[1:]])
        exponents = {letter for node in nodes if node.op == "pow" for letter in node.args[1].free}
        for terms in product(*[[letter, *EXPONENTS] if letter in exponents else [letter] for letter in letters]):
            found.append((terms, rule.statement(*terms)))
    return found
