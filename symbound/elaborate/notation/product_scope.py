"""How far a product or a maximum reaches. It does not distribute over a further factor as a sum does."""

from collections.abc import Collection

from symbound.elaborate.draft import Draft
from symbound.elaborate.factors import Run
from symbound.elaborate.resolver import Resolver
from symbound.syntax.binding import free_in
from symbound.syntax.trees import Node, nodes_in

_SIGNS = (r"\prod", r"\max", r"\min")


def _starts_a_factor(node: Node, before: Node) -> bool:
    return node.kind != "JOIN" and (not node.is_group("(", "[") or before.kind != "NAME")


def operand(r: Resolver, run: Run, indices: Collection[str]) -> Draft:
    """The rest of the run, up to another such operator that has no use for the indices: ∏ᵢ aᵢ ∏ⱼ bⱼ is two products."""
    rest = run.rest()
    for k, node in enumerate(rest[1:], 1):
        follows_a_factor = rest[k - 1].kind not in ("OPERATOR", "JOIN")
        is_dot = node.text in (r"\cdot", r"\times") and k + 1 < len(rest)
        starts = node.text in _SIGNS or (is_dot and any(part.text in _SIGNS for part in nodes_in(rest[k + 1])))
        is_short = r"\prod" in r.usage.short_products and (is_dot or _starts_a_factor(node, rest[k - 1]))
        if follows_a_factor and (starts or is_short) and free_in(rest[k:]).isdisjoint(indices):
            run.position += k
            return r.product(Run(rest[:k]))
    return r.product(run)
