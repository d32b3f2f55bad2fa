"""The checker takes f_θ for a name. So it does not see that y = f_θ(x) moves with θ, or with what θ moves with."""

from collections.abc import Iterator
from contextlib import suppress

from symbound.dependence.graph import By
from symbound.elaborate.document.ties import spellings
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.outline.statements import Placed, Statement
from symbound.review.document.case import Case
from symbound.syntax.alphabet import subscript_letters
from symbound.syntax.lexemes import descendants
from symbound.syntax.operators import FUNCTION, operator_named
from symbound.syntax.trees import nodes_in
from symbound.syntax.usage import script_usage

_MAX_LETTERS = 60  # that are followed


def moved_by_a_label(body: Term, variable: Term, case: Case) -> Iterator[tuple[str, Placed]]:
    """The letters of an operand that lead to the variable by way of a label, each with the last formula on the way."""
    still = [part for part in t.subterms(body) if variable not in part.free]
    calls = (part.data for part in still if part.op == "apply" and operator_named(part.data) is FUNCTION)
    waiting = [(letter, letter, True) for name in calls for letter in subscript_letters(name.partition(r"\left")[0])]
    names = (part.data for part in still if part.op == "named" or (part.op == "symbol" and part in case.fact.free))
    waiting += [(name, name, False) for name in names]
    seen = {(letter, is_hidden) for _, letter, is_hidden in waiting}
    for first, letter, is_hidden in waiting:
        for tie, is_firm in case.background.ties.ties(letter, case.statement):
            if not is_firm or tie.by is not By.FORMULA or tie.statement is case.statement or len(seen) > _MAX_LETTERS:
                continue
            labels = _labels(tie.statement, case)
            for source in sorted((tie.sources | labels) - {letter}):
                way = (source, is_hidden or source in labels)
                if way == (variable.data.strip(), True):
                    yield first, tie.statement
                elif way not in seen:
                    seen.add(way)
                    waiting.append((first, *way))


def _labels(place: Placed, case: Case) -> frozenset[str]:
    """The names in the scripts of a formula, but for those in a power or under an operator."""
    if not isinstance(place, Statement) or place.formula.fault:
        return frozenset()
    found = {"SUB": set[str](), "SUP": set[str]()}
    left, right = place.link.left, place.link.right
    value = left if left.head and left.head.is_call and right.head and not right.head.is_call else right
    nodes = nodes_in(value.tree) if not value.fault else ()
    labelled = (node for node in nodes if node.kind != "OPERATOR" or node.text == r"\Pr")
    for script in (script for node in labelled for script in node.scripts):
        if script.kind in found:
            found[script.kind].update(one.text for one in descendants(script.inner) if one.kind == "NAME")
            found[script.kind].update(script_usage(script).mentioned)
    if found["SUP"]:
        with suppress(Unread):  # a letter that the checker sees is in a power
            found["SUP"] -= {letter.data for letter in case.env.read(place.formula).facts[0].free}
    return spellings(found["SUB"] | found["SUP"])
