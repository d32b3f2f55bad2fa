"""Formulas and hypotheses in SymPy or LaTeX, as terms. This is the package's one way to the LaTeX reader."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import sympy
from sympy.logic.boolalg import Boolean

from symbound.api import read_given
from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator
from symbound.from_sympy.relations import shown
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.notation.derivable import Origin, conditions_within, origin_of, stated, steps_under
from symbound.notation.expressions import Named, as_operand
from symbound.notation.from_terms import Builder
from symbound.syntax.formulas import parse
from symbound.syntax.names import canonical
from symbound.verdict import Premise

# Only chooses which of two errors to show.
_RELATION = re.compile(r"[=<>≤≥≠≺≻⪯⪰]|\\(?:[lg]eq?|neq?|succ(?:eq)?|prec(?:eq)?|approx|sim|propto|in)(?![a-zA-Z])")


class Problem(NamedTuple):
    formulas: list[Term | list[Fact]]  # an expression, or the links of a relation
    premises: list[Premise]
    builder: Builder  # gives results back in the user's own symbols
    origin: Origin  # what a result inherits


def listed(given: Any) -> list[Any]:
    """A derivation stands for its hypotheses, and a step for its statement."""
    given = stated(given)
    given = getattr(given, "given", given)
    if isinstance(given, str | Fact | sympy.Basic) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    members = sorted(given, key=str) if isinstance(given, set | frozenset) else given
    return [one for member in members for one in listed(member)]


def read(formulas: Sequence[Any], given: Any) -> Problem:
    """A formula brings with it the hypotheses that it was parsed or derived under."""
    typed, origins = formulas, list(map(origin_of, formulas))
    formulas = [_formula(stated(formula)) for formula in formulas]
    sources = [one for origin in origins for one in origin.sources]
    hypotheses = [*(one for origin in origins for one in origin.given), *listed(given)]
    hypotheses = [one for k, one in enumerate(hypotheses) if one not in (*hypotheses[:k], *sources)]
    objects = [one for one in (*formulas, *hypotheses) if isinstance(one, sympy.Basic) and one is not sympy.true]
    translator = Translator()
    translator.scan(objects)
    operands = [part for one in formulas if isinstance(one, sympy.Basic) for part in _operands(one)]
    texts = [formula for formula in formulas if isinstance(formula, str)]
    scope, premises = read_given(hypotheses, operands, texts)
    translated = {one: translator.facts(one) if _is_relation(one) else translator.term(one) for one in objects}
    meant = {}  # LaTeX may have made a size of a plain symbol
    for term in translator.symbols.values() if any(isinstance(one, str) for one in (*hypotheses, *texts)) else ():
        with suppress(Unread):
            if term.op == "symbol" and term.shape == t.SCALAR and scope.term(parse(term.data)).op == "dimension":
                meant[term] = t.dimension(term.data)

    def from_latex(text: str) -> Term | list[Fact]:
        try:
            return scope.term(parse(text))
        except Unread as as_expression:
            try:
                return list(scope.read(parse(text)).facts)
            except Unread as as_relation:
                raise (as_relation if _RELATION.search(text) else as_expression) from None

    def terms_of(formula: Any) -> Term | list[Fact]:
        if isinstance(formula, str):
            return from_latex(formula)
        found = translated[formula]
        if isinstance(found, Term):
            return t.substitute(found, meant)
        return [Fact(fact.relation, *(t.substitute(side, meant) for side in fact[1:])) for fact in found]

    known = {meant.get(term, term): symbol for symbol, term in reversed(translator.symbols.items())}
    known |= _own_objects(objects, translator)
    origin = conditions_within(*typed)._replace(
        given=tuple(hypotheses), sources=tuple(sources), steps=steps_under(origins)
    )
    return Problem(list(map(terms_of, formulas)), premises, Builder(known), origin)


def _formula(thing: Any) -> Any:
    if isinstance(thing, str):
        return thing
    if isinstance(thing, Term | Fact):
        return Builder().build(thing)
    if isinstance(thing, bool) or thing is sympy.true or thing is sympy.false:
        raise InputError(
            f"the relation had been turned into {thing}: write Eq(a, b) from symbound.notation, not a == b"
        )
    if isinstance(thing, list | tuple):
        raise InputError(f"one formula is expected, and {shown(thing)} holds several")
    return as_operand(thing)


def _is_relation(thing: Any) -> bool:
    return isinstance(thing, Boolean) and not isinstance(thing, sympy.Expr)


def _operands(thing: Any) -> list[Any]:
    if not _is_relation(thing):
        return [thing] if isinstance(thing, sympy.Expr) else []
    return [part for arg in thing.args for part in _operands(arg)]


def _own_objects(objects: Sequence[Any], translator: Translator) -> dict[Term, Any]:
    """Defined names, indices and families, so that one in a result has its assumptions and compares as before."""
    found = {}
    for node in (node for thing in objects for node in thing.atoms(sympy.Sum, sympy.Indexed)):
        if isinstance(node, sympy.Indexed):
            found[t.item(canonical(node.base.name), ())] = node.base
        for index in node.variables if isinstance(node, sympy.Sum) else node.atoms(sympy.Symbol) - {node.base.label}:
            found[t.index(canonical(index.name))] = index
    for name in {name for thing in objects for name in thing.atoms(Named)}:
        with suppress(Unread):
            found[translator.part(name)] = name
    return found
