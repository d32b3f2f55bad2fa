"""What `lambdify` was given, as terms: the arguments, the outputs and the hypotheses."""

from __future__ import annotations

import copyreg
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import sympy

from symbound.derivation import Chain, Derivation, Result
from symbound.errors import InputError
from symbound.from_sympy import Translator
from symbound.kernel import terms as t
from symbound.kernel.sizes import names as size_names
from symbound.kernel.terms import Fact, Term
from symbound.numerics.compiler.means import without_means
from symbound.numerics.compiler.theorems import right_side
from symbound.printing import fact_text, misfit_message, name_text, term_latex
from symbound.syntax.names import canonical
from symbound.verdict import Premise, Verdict

NESTS = (list, tuple, sympy.Tuple, sympy.MatrixBase)


class Argument(NamedTuple):
    name: str
    term: Term | None  # None if nothing mentions it; an `item` stands for its whole family
    is_matrix_symbol: bool = False


class Statement(NamedTuple):
    arguments: list[Argument]
    outputs: list[Term]
    premises: list[Premise]
    equations: tuple[Fact, ...] = ()  # that follow from the premises, and serve only to solve for a letter


class Formula:
    """The right side of a theorem, as a leaf of a nested list."""

    def __init__(self, stated: Result | Chain) -> None:
        self.side = right_side(stated)


# Equal terms are one object, also in the process that unpickles a function.
copyreg.pickle(Term, lambda term: (t.make, (term.op, term.args, term.data, term.shape)))


def without_derivations(expr: Any) -> Any:
    """The same formulas, with the right side of each theorem or chain."""
    if isinstance(expr, list | tuple):
        members = [without_derivations(member) for member in expr]
        return members if isinstance(expr, list) else tuple(members)
    if isinstance(expr, Derivation):
        raise InputError(f"{expr!r} is no formula: pass one of its theorems, steps or chains")
    if isinstance(expr, Verdict | sympy.Rel):
        raise InputError("a relation or a verdict is no formula: pass one side, or a theorem of a Derivation")
    return Formula(expr) if isinstance(expr, Result | Chain) else expr


def leaves(nest: Any) -> Iterator[Any]:
    """The members of nested lists and tuples, and the entries of explicit matrices."""
    if isinstance(nest, NESTS):
        for member in nest:
            yield from leaves(member)
    else:
        yield nest


def nested_like(nest: Any, values: Iterator[Any], matrix: Callable[[list[Any], tuple[int, int]], Any]) -> Any:
    if isinstance(nest, sympy.MatrixBase):
        return matrix([next(values) for _ in nest], nest.shape)
    if isinstance(nest, list | tuple | sympy.Tuple):
        members = [nested_like(member, values, matrix) for member in nest]
        return members if isinstance(nest, list) else tuple(members)
    return next(values)


def read(args: Any, expr: Any, given: Any) -> Statement:
    if isinstance(args, set | frozenset):
        raise InputError("args is a set, which has no order: pass a list")
    is_one = isinstance(given, str | Fact | sympy.Basic | Result)
    stated = [h.statement if isinstance(h, Result) else h for h in ([given] if is_one else given or ())]
    hypotheses = [h for one in stated for h in (one if type(one) is tuple else [one]) if h is not sympy.true]
    names, formulas = list(leaves(args)), list(leaves(expr))
    sides = [formula.side for formula in formulas if isinstance(formula, Formula)]
    others = [formula for formula in formulas if not isinstance(formula, Formula)]
    texts = [thing for thing in hypotheses if isinstance(thing, str)]
    written = [thing for thing in formulas if isinstance(thing, str)]
    translator = Translator(exact_floats=True)
    translator.scan(names, others, hypotheses, _sizes_in_latex(texts, written, names + others + hypotheses))
    facts = [fact for side in sides for fact in side.hypotheses]
    facts += [fact for thing in hypotheses if not isinstance(thing, str) for fact in translator.facts(thing)]
    letters = [None if isinstance(name, str | sympy.IndexedBase) else translator.term(name) for name in names]
    outputs = [
        one if isinstance(one, str) else one.side.term if isinstance(one, Formula) else translator.term(one)
        for one in formulas
    ]
    premises = [Premise(fact, fact_text(fact)) for fact in facts] + translator.implied
    if texts or written:
        from symbound.api import read_given
        from symbound.syntax.formulas import parse

        declared = [term for term in (*letters, *outputs) if isinstance(term, Term)]
        scope, premises = read_given([*facts, *texts], declared, written)
        premises += translator.implied
        outputs = [scope.term(parse(output)) if isinstance(output, str) else output for output in outputs]
    terms = [output for output in outputs if isinstance(output, Term)]
    for fact in [premise.fact for premise in premises] + [Fact("=", term, term) for term in terms]:
        if not fact.fits:
            raise InputError(f"the shapes do not fit: {misfit_message(fact)}")
    return _resolved(names, letters, terms, premises, [fact for side in sides for fact in side.equations])


def _sizes_in_latex(texts: list[str], written: list[str], things: list[Any]) -> list[Any]:
    """Identities whose sizes are the SymPy symbols that a LaTeX hypothesis uses as sizes."""
    if not texts and not written:
        return []
    from symbound.elaborate.hypotheses.together import dimension_names
    from symbound.syntax.formulas import parse

    sizes = dimension_names(list(map(parse, texts)), list(map(parse, written)))
    symbols = {s for thing in things if isinstance(thing, sympy.Basic) for s in thing.atoms(sympy.Symbol)}
    return [sympy.Identity(s) for s in symbols if canonical(s.name) in sizes and s.is_integer is not False]


def _resolved(
    names: list[Any], letters: list[Term | None], outputs: list[Term], premises: list[Premise], equations: list[Fact]
) -> Statement:
    labels = [_label(name, letter) for name, letter in zip(names, letters, strict=True)]
    for number, label in enumerate(labels):
        if label in labels[:number]:
            raise InputError(f"args holds {name_text(label)} twice")
    done = _members(labels, outputs, [premise.fact for premise in premises])
    columns = {x.data: x for x in letters if x and x.op == "symbol" and x.shape[1] == 1 != x.shape[0]}

    def plain(term: Term) -> Term:
        """A defined name is its body, unless it is an argument, as the value of an unknown function may be too."""
        if term not in done:
            if term.op == "apply" and (label := _label(None, term)) in labels:
                done[term] = t.symbol(label, term.shape)
            elif term.op == "item" and term.data in columns and term.shape == t.SCALAR and len(term.args) == 1:
                done[term] = t.operator("entry", columns[term.data], *term.args)  # a formula shows x only as xᵢ
            elif term.op == "named":
                is_argument = term.data in labels and len(term.args) == 1
                done[term] = t.symbol(term.data, term.shape) if is_argument else plain(term.args[0])
            else:
                done[term] = t.with_args(term, *map(plain, term.args)) if term.args else term
        return done[term]

    outputs = [plain(without_means(output, premises, labels)) for output in outputs]
    stated = {}
    for premise in premises:
        fact = Fact(premise.fact.relation, plain(premise.fact.left), plain(premise.fact.right))
        if fact.relation == "integer" or fact.left is not fact.right or fact.relation in ("<", ">", "!="):
            stated[fact] = premise._replace(fact=fact)
    roots = outputs + [side for fact in stated for side in fact[1:]] + [plain(letter) for letter in letters if letter]
    named = {part.data: part for part in t.subterms(*roots) if part.op in ("symbol", "item")}
    named |= {size: t.dimension(size) for size in sizes_in(*roots)}
    for part in t.subterms(*roots):
        if part.op == "symbol" and part.data in labels and named[part.data].shape != part.shape:
            raise InputError(f"{name_text(part.data)} has one shape in args, and another in the formula")
    families = {name for name, part in named.items() if part.op == "item" and name not in labels}
    for number, label in enumerate(labels):
        family, _, subscript = label.rpartition("_{")
        if label not in named and family in families and subscript[0].isalpha():
            labels[number] = family  # xᵢ names them all, as x does
            families.remove(family)
    arguments = [
        Argument(label, named.get(label), isinstance(name, sympy.MatrixSymbol))
        for name, label in zip(names, labels, strict=True)
    ]
    solvable = tuple(Fact("=", plain(left), plain(right)) for _, left, right in equations)
    return Statement(arguments, outputs, list(stated.values()), solvable)


def _members(labels: list[str], outputs: list[Term], facts: list[Fact]) -> dict[Term, Term]:
    """Where no sum runs over x, x₁ is read as a letter. If x or xᵢ is an argument, it is an entry of that array."""
    roots = outputs + [side for fact in facts for side in fact[1:]]
    letters = [part for part in t.subterms(*roots) if part.op == "symbol"]
    solved = {letter for fact in facts if fact.relation == "=" for letter in fact.free}
    spare = set(labels) - {letter.data for letter in letters} - set(sizes_in(*roots))
    families = {re.sub(r"_\{[a-z]\}$", "", label) for label in spare} - {letter.data for letter in letters}
    members = {}
    for letter in letters:
        found = re.fullmatch(r"(.+)_\{([0-9]{1,9})\}", letter.data)
        if found and found[1] in families and letter.data not in labels and letter not in solved:
            members[letter] = t.item(found[1], (t.number(int(found[2])),), letter.shape)
    return members


def _label(name: Any, letter: Term | None) -> str:
    if letter is None:
        return canonical(name if isinstance(name, str) else name.name)
    if letter.op == "apply":
        return canonical(term_latex(letter))
    if letter.op not in ("symbol", "dimension", "named"):
        raise InputError(f"args holds symbols and their names, and {name} is neither")
    return str(letter.data)


def sizes_in(*roots: Term) -> list[str]:
    found = [size for part in t.subterms(*roots) for size in (part.shape if part.op != "dimension" else [part.data])]
    return size_names(*found)
