"""A random function that is called at one point only, as a random letter. Witnesses rest on this.

The function has that value everywhere. Where it is a gradient, it is that of a linear function.
"""

from collections.abc import Callable, Sequence

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .spaces import is_statement


def _declared(fact: Fact) -> Term | None:
    """The call in f(u) = f(u), which says only that f is a function."""
    is_declaration = fact.relation == "=" and fact.left is fact.right and fact.left.op == "apply"
    return fact.left if is_declaration and any(v.op == "generic" for v in fact.free) else None


def as_letters(
    claim: Fact, hypotheses: Sequence[Fact], function_of: Callable[[str], str], name_of: Callable[[Term], str]
) -> tuple[Fact, list[Fact]]:
    """`function_of` gives the function that a name is a derivative of, or else that name."""
    facts = [claim, *(fact for fact in hypotheses if not _declared(fact))]
    calls: dict[str, set[Term]] = {call.data: set() for fact in hypotheses if (call := _declared(fact))}
    for fact in facts:
        for part in t.subterms(*fact[1:]):
            if part.op == "apply" and function_of(part.data) in calls:
                is_at_one_point = part.free <= fact.free and all(v.op not in t.EVERY for v in part.free)
                is_plain = is_at_one_point and part.args and not is_statement(fact) and "^" not in part.data
                calls[function_of(part.data)].update([part] if is_plain else [part, t.ZERO])
    moving = {name: call for name, own in calls.items() if len(own) == 1 for call in own}
    # Its value must show that its argument is defined, and a letter shows nothing.
    moving = {name: call for name, call in moving.items() if all(arg.op == "symbol" for arg in call.args)}
    done = {call: t.symbol(name_of(call), call.shape) for call in moving.values()}

    def visit(term: Term) -> Term:
        if term not in done:
            done[term] = t.with_args(term, *map(visit, term.args)) if term.args else term
        return done[term]

    kept = [fact for fact in hypotheses if not ((call := _declared(fact)) and call.data in moving)]
    first, *others = (Fact(fact.relation, visit(fact.left), visit(fact.right)) for fact in (claim, *kept))
    return first, others
