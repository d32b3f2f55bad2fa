"""After f(x, y) := .., the x of ∂ₓ f(y, x) is the letter x or the place of the first argument."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from symbound.elaborate.draft import Draft, letters_in
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.defined_functions import PARAMETER, defined_call
from symbound.elaborate.notation.logarithms import LOGARITHMS, in_base_of
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.senses import Fork
from symbound.syntax.limits import MAX_ORDER
from symbound.syntax.trees import Node
from symbound.syntax.usage import plain_name, usage_in

_SLOT = Fork(
    "as a derivative by the letter",
    "as one by the argument that has this name in the definition",
    r"write `\partial_x [f(y, x)]` for the first, and for the second define `g(x, y) := \partial_x f(x, y)`",
)


def by_argument(r: Resolver, sign: Node, run: Run, variables: Sequence[Draft]) -> Draft | None:
    """The derivative of the call ahead by its arguments, if the sign can mean that and is now to be read so."""
    inner = list(takewhile(_is_partial_sign, run.rest()[:MAX_ORDER]))  # as in ∂ₓ ∂ᵧ f
    log = next((node for node in run.rest()[:1] if node.text in LOGARITHMS and len(variables) == 1), None)
    start = 1 if log and not log.script("SUP") else len(inner)
    head, group, after = (run.peek(start + k) for k in range(3))
    name = plain_name(head) if head else None
    if name not in r.context.functions or name in r.bound or not (group and group.is_group("(")):
        return None
    parameters, arguments = r.context.functions[name].parameters, group.children[0].members
    names = [
        name_of_variable(variable) for variable in (*(r.script(node.scripts[0]) for node in inner[::-1]), *variables)
    ]
    opening = sign.children[0].children[0] if sign.kind == "fraction" else sign
    is_total = opening.text not in (r"\partial", r"\nabla")
    if is_total or (log and group.scripts) or len(arguments) != len(parameters) or not set(names) <= set(parameters):
        return None
    by = [parameters.index(letter) for letter in names]
    holders = {k: [n for n, node in enumerate(arguments) if _moves_with(r, node, parameters[k])] for k in by}
    is_plain = all(places == [k] and plain_name(arguments[k]) == parameters[k] for k, places in holders.items())
    if is_plain and not after:
        return None
    # ∇_w L(w − ηg) and ∂/∂x f(2x, y) are how the chain rule is written.
    is_chain_rule = len(parameters) == 1 or (sign.kind == "fraction" and not sign.children[0].children[0].factors[1:])
    leans = is_plain or (is_chain_rule and all(k in places for k, places in holders.items()))
    if not r.choices.takes_second(_SLOT, sign.lexeme, leans):
        return None
    run.position += start + 2
    shown = "".join(rf"\partial_{{{k + 1}}} " for k in by) + name
    point = list(map(r.expression, arguments))
    partial = defined_call(r, sign, name, point, shown, by)
    if log:  # the score ∇ₓ log p(y)
        return in_base_of(r, log, Draft("div", partial, defined_call(r, sign, name, point), place=sign.lexeme))
    return r.raised(partial, group.scripts)


def _is_partial_sign(node: Node) -> bool:
    is_sign = node.kind == "OPERATOR" and node.text == r"\partial"
    return is_sign and [(script.kind, len(script.inner)) for script in node.scripts] == [("SUB", 1)]


def name_of_variable(variable: Draft) -> str:
    if variable.op == "term":
        return variable.data.data
    if variable.op == "unknown":
        return variable.data.name
    return variable.data if variable.op in (PARAMETER, "named") else ""


def _moves_with(r: Resolver, argument: Node, variable: str) -> bool:
    names = set(usage_in(argument).mentioned)
    names = names.union(
        *(letters_in(r.context.values[name]) for name in names & r.context.values.keys() - r.bound.keys())
    )
    return any(name == variable or variable in r.context.dependence.sources(name) for name in names)
