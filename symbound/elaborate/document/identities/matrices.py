"""What the usual notation for eigenvalues and decompositions says of its letters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from symbound.elaborate.document.identities.common import Identity, equation, joined, subscript
from symbound.printing import name_text
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import is_transpose, name_of, plain_name

_OVER_EIGENVALUES = re.compile(r"\\(sum|prod)(_\{([a-z])(?:=1\}\^\{[dnNpD])?\})\\lambda_\{\3\}(?![\^_])")
_OF_A_DIAGONAL = re.compile(r"(?:\\|\\operatorname\{|\\mathrm\{)(tr|det)\}?\(?((?:\\mathbf\{)?\\Lambda\}?)(?![\^_])\)?")
_EIGENVALUES = (r"\lambda", r"\mu", r"\theta")
_SUBSCRIPT = re.compile(r"_\{\w\}")
_INVARIANT = ("", "2", "F", "op", r"\mathrm{op}")
_MIDDLES = (r"\Lambda", r"\Sigma", "D")


def of_spectra(step: Formula) -> Iterator[Identity]:
    """Λ is the diagonal matrix of the λᵢ."""
    totals = {found[1]: found[0] for found in _OVER_EIGENVALUES.finditer(step.spelling)}
    for sign, name in dict.fromkeys(_OF_A_DIAGONAL.findall(step.spelling)):
        if total := totals.get("sum" if sign == "tr" else "prod"):
            call = r"\operatorname{tr}" if sign == "tr" else r"\det"
            yield f"the use of {name_text(name)} for the matrix of eigenvalues", equation(f"{call}({name})", total)


def eigenvectors(step: Formula, named: Mapping[str, Sequence[str]]) -> Iterator[Identity]:
    """A uᵢ = λᵢ uᵢ, for the one matrix that stands before uᵢ on one side only, unless the text has others."""
    values = [name for name in step.mentions if name.partition("_")[0] in _EIGENVALUES]
    left, right = (set(_applied(side)) for side in step.sides[::2]) if step.sides and named else (set(), set())
    for own in (left - right, right - left):
        for matrix, vector in sorted(pair for pair in own if pair[1] in named and len({one for one, _ in own}) == 1):
            fitting = [one for one in values if one.partition("_")[2] in ("", vector.partition("_")[2])]
            its_matrix, its_value = named[vector]
            is_its_own = fitting and (not its_value or _SUBSCRIPT.sub("", its_value) == fitting[0].partition("_")[0])
            if len(fitting) == 1 and is_its_own and its_matrix in ("", matrix):
                words = f"the use of {name_text(vector)} for an eigenvector of {name_text(matrix)}"
                yield words, equation(f"{matrix} {vector}", f"{fitting[0]} {vector}")


def _applied(side: Formula) -> Iterator[tuple[str, str]]:
    for first, second in (pair for node in nodes_in(side.tree) for pair in pairwise(node.factors)):
        matrix, vector = plain_name(first) or "", plain_name(second) or ""
        if matrix and vector and is_capital(matrix):
            yield matrix, vector


def rotated_norms(step: Formula, given: Sequence[Formula]) -> Iterator[Identity]:
    """‖V M Vᵀ‖ is ‖M‖ where VᵀV = I, in the spectral norm and in that of Frobenius."""
    for norm in (node for node in nodes_in(step.tree) if node.is_group(r"\|") and subscript(node) in _INVARIANT):
        first, *rest = norm.children[0].factors
        name, below = written(first), spell(filter(None, [norm.script("SUB")]))
        is_enclosed = rest[1:] and plain_name(first) and _transposed(rest[-1]) == plain_name(first)
        if is_enclosed and any(one.spelling == parse(rf"{name}^\top {name} = I").spelling for one in given):
            whole, inner = (rf"\|{joined(nodes)}\|{below}" for nodes in ([first, *rest], rest[:-1]))
            yield f"the use of {name_text(name)} for an orthogonal matrix", equation(whole, inner)


def _transposed(node: Node) -> str:
    """The V of Vᵀ."""
    rest = name_of(node).rest if node.kind == "NAME" else ()
    return name_of(node).text if len(rest) == 1 and is_transpose(rest[0]) and "-" not in spell(rest) else ""


def orthogonal_factors(formula: Formula) -> Iterator[str]:
    """The V of A = VΛVᵀ, and the U and V of A = UΣVᵀ. In X Σ Xᵀ and L D Lᵀ there is none."""
    for whole, parts in (formula.sides[::2], formula.sides[::-2]) if formula.sides else ():
        factors = parts.tree.factors
        if plain_name(whole.tree) and len(factors) == 3 and all(node.kind == "NAME" for node in factors):
            first, middle, last = factors
            names = dict.fromkeys(name_of(node).text for node in (first, last))
            is_usual = all(core(name) in "UVQ" for name in names) and core(middle.text) in _MIDDLES
            if _transposed(last) and is_usual and plain_name(first) and _is_diagonal(middle, len(names)):
                yield from (rf"{name}^\top {name} = I" for name in names)


def _is_diagonal(middle: Node, count: int) -> bool:
    """Between V and Vᵀ a Σ is a covariance."""
    return (core(middle.text) == r"\Sigma") == (count == 2) and "^" not in written(middle)
