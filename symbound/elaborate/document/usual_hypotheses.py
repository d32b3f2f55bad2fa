"""Hypotheses that the use of a letter implies. They may settle its shape, so they are read before the step."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from symbound.elaborate.document.context import Context
from symbound.elaborate.document.identities.divergences import bregman_signs
from symbound.elaborate.document.named_properties import named_properties
from symbound.elaborate.document.record import Source, custom
from symbound.outline.statements import Statement
from symbound.printing import name_text
from symbound.prose.descriptions import in_a_remark
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.formulas import parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import nodes_in, written
from symbound.syntax.usage import is_transpose, name_of

_NORMALISER = re.compile(r"(\\sigma(?:_\{\w+\})?)\\sqrt\{2\\pi\}|\\sqrt\{2\\pi\}(\\sigma(?:_\{\w+\})?)(?!\^)")
_RATE = re.compile(r"\\mathbb\{E\}[^=<>]{0,40}?(?:\\exp ?(?:\\?[({\[])?|e\^\{)-?(\\lambda|\\eta)(?![_^a-z])")
_RATIO = re.compile(r"\\l(?:og|n) ?\(?\\frac\{(\\?\w+)_\{[tk](?:[+-]1)?\}\}\{\1_\{[tk](?:[+-]1)?\}\}")
_COVARIANCES = ("S", "C", "K")
_IS_CONSTANT = r" \text{ is constant}"


def usual_hypotheses(at: Statement, stated: Sequence[Source], context: Context) -> list[Source]:
    found = [*_weights_of_norms(at, stated), *_deviations(at), *_rates(at, context), *_ratios(at)]
    found += [Source(custom(at, f"the reason given for {at.name}"), parse(one)) for one in in_a_remark(at.link.reason)]
    found += _forms(at)
    return [*found, *_properties_of_functions(at, stated, context), *_covariances(at, [*stated, *found])]


def _properties_of_functions(at: Statement, hypotheses: Sequence[Source], context: Context) -> Iterator[Source]:
    """Those that an inequality gives as its reason, or that the name of a function implies."""
    if at.link.relation == "=" or at.formula.fault:
        return
    given = [source.formula for source in hypotheses]
    for formula in named_properties(at, given) if not context.with_formulas(at) else ():
        yield Source(custom(at, f"the reason given for {at.name}"), formula)
    yield from (Source(custom(at, f"{words} in {at.name}"), formula) for words, formula in bregman_signs(at.formula))


def _deviations(at: Statement) -> Iterator[Source]:
    """The σ of the factor σ√(2π) is positive."""
    for name in dict.fromkeys(filter(None, chain(*_NORMALISER.findall(at.formula.spelling)))):
        place = custom(at, f"the use of {name_text(name)} as a standard deviation in {at.name}")
        yield Source(place, with_sides(parse(f"{name} > 0")))


def _rates(at: Statement, context: Context) -> Iterator[Source]:
    """The λ of 𝔼[exp(λX)] is no random variable."""
    for name in dict.fromkeys(_RATE.findall(at.formula.spelling)):
        if not context.has_formula(name, at):
            yield Source(custom(at, f"the use of {name_text(name)} as a rate in {at.name}"), parse(name + _IS_CONSTANT))


def _ratios(at: Statement) -> Iterator[Source]:
    """The Wₜ of log(Wₜ₊₁/Wₜ) are positive."""
    for letter in dict.fromkeys(_RATIO.findall(at.formula.spelling)):
        place = custom(at, f"the use of {name_text(letter)} under a logarithm in {at.name}")
        yield Source(place, with_sides(parse(f"{letter}_i > 0")))


def _forms(at: Statement) -> Iterator[Source]:
    """The S of xᵀS⁻¹x is a covariance."""
    runs = (node.children for node in nodes_in(at.formula.tree) if node.kind == "run") if not at.formula.fault else ()
    triples = (triple for run in runs for triple in zip(run, run[1:], run[2:], strict=False))
    names = (
        name_of(matrix).text
        for row, matrix, column in triples
        if core(matrix.text) in _COVARIANCES and spell(name_of(matrix).rest) == "^{-1}"
        if row.scripts and is_transpose(row.scripts[-1]) and written(row.without(row.scripts[-1])) == written(column)
    )
    for name in dict.fromkeys(names):
        place = custom(at, f"the use of {name_text(name)} as a covariance in {at.name}")
        yield Source(place, parse(rf"{name} \succ 0"))


def _covariances(at: Statement, hypotheses: Sequence[Source]) -> Iterator[Source]:
    """A Σ that is inverted is positive definite, and so is a matrix in the place of a Gaussian's covariance."""
    said = {source.formula.spelling for source in hypotheses}
    nodes = list(nodes_in(at.formula.tree)) if not at.formula.fault else []
    names = [name_of(node).text for node in nodes if core(node.text) == r"\Sigma" and "^{-1}" in spell(node.scripts)]
    for head, group in (pair for node in nodes for pair in pairwise(node.factors)):
        is_gaussian = head.text == r"\mathcal{N}" and group.is_group("(") and len(group.children[0].members) == 3
        last = group.children[0].members[-1] if is_gaussian else head
        names += [name_of(last).text] * (is_gaussian and last.kind == "NAME" and is_capital(last.text))
    for name in dict.fromkeys(name for name in names if core(name) != "I"):
        if (formula := parse(rf"{name} \succ 0")).spelling not in said:
            yield Source(custom(at, f"the use of {name_text(name)} as a covariance in {at.name}"), formula)


def _weights_of_norms(at: Statement, hypotheses: Sequence[Source]) -> Iterator[Source]:
    """The V of a norm with the subscript V⁻¹ is positive definite."""
    said = {source.formula.spelling for source in hypotheses}
    for node in nodes_in(at.formula.tree) if not at.formula.fault else ():
        below = node.script("SUB") if node.is_group(r"\|") else None
        weight = spell(below.inner).removesuffix("^{-1}") if below and spell(below.inner).endswith("^{-1}") else ""
        if (
            weight
            and is_capital(weight)
            and parse(weight).head
            and (formula := parse(rf"{weight} \succ 0")).spelling not in said
        ):
            said.add(formula.spelling)
            yield Source(custom(at, f"the use of {name_text(weight)} in a norm in {at.name}"), formula)
