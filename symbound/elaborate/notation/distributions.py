"""The names of laws, as in `X ∼ Gam(a, b)`, and their mass functions and densities, as in `Gam(x; a, b)`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.kernel.terms import SCALAR
from symbound.operators.distributions import SPELLINGS, density, parameter_count
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import call_name

_BY_NAME = {word: name for name, spelling in SPELLINGS.items() for word in spelling.names.split()}
_RATES = (r"\lambda", "1", r"\beta", "b")


def _word(head: Node) -> str:
    return re.sub(r"\\math(?:rm|cal|sf)\{(\w+)\}", r"\1", head.text)


def law_named(r: Resolver, head: Node, parameters: Sequence[Node]) -> str | None:
    name = _BY_NAME.get(_word(head))
    if name is None or head.scripts or r.is_taken(head.text) or len(parameters) != parameter_count(name):
        return None
    if any(one.kind == "chain" for one in parameters):
        return None
    last = parameters[-1].children[0] if parameters[-1].kind == "sum" else parameters[-1]
    is_rate = re.sub(r"_(\w|\{\w+\})$", "", written(last)) in _RATES[: 2 * len(parameters)]
    return name if is_rate or not SPELLINGS[name].has_rate else None


def named_density(r: Resolver, node: Node, run: Run) -> Draft | None:
    group = run.peek()
    if node.kind != "NAME" or not node.text.startswith(r"\math") or group is None or not group.is_group("("):
        return None
    inside = group.children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    if marks[:1] not in ([";"], [r"\mid"]) or set(marks[1:]) - {","} or inside.members[0].kind == "chain":
        return None
    if not (name := law_named(r, node, inside.members[1:])) or r.context.knows(call_name(node, group)):
        return None
    draft = Draft(_DENSITY, *map(r.expression, inside.members), data=name, place=node.lexeme)
    return r.raised(draft, run.take().scripts)


def _scalars(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms:
        sizes.same(form, SCALAR)
    return SCALAR


_DENSITY = Construct(lambda _, draft, *operands: density(draft.data, *operands), _scalars)
