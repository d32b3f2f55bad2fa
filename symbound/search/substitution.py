"""Using equations as they are written: putting one side for the other, or adding them up."""

from collections.abc import Callable, Iterator, Sequence

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, Rational, frozen, minus, scaled
from symbound.kernel.replay import oriented
from symbound.kernel.terms import Fact, Term

from .forms import Key, ratio
from .linear import summing_to
from .workspace import Node, Part, Reduction, Workspace, within


def _replaced(ws: Workspace, term: Term, side: Term, value: Callable[[], Term]) -> Term:
    """Put the value for each part outside the binders that is algebraically the same as `side`."""
    wanted, done = frozen(ws.normal(side)), dict[Term, Term]()

    def visit(node: Term) -> Term:
        if node not in done:
            if node.shape == side.shape and node.free >= side.free and frozen(ws.normal(node)) == wanted:
                done[node] = value()
            elif node.op == "named":
                done[node] = visit(node.args[0])
            elif node.args and node.op not in (*t.BINDERS, "item") and node.free >= side.free:
                kept = node.args[1:] if node.op == "pow" else ()
                done[node] = t.with_args(node, *map(visit, node.args[: len(node.args) - len(kept)]), *kept)
            else:
                done[node] = node
        return done[node]

    return visit(term)


def substitutions(ws: Workspace, term: Term, equations: Sequence[Node]) -> Iterator[Reduction]:
    """The term with the equations applied from left to right, and then from right to left."""
    for source, target in ((1, 2), (2, 1)):
        current, parts, unused = term, list[Part](), list(equations)
        for _ in range(2):
            for node in list(unused):
                old, new = node.spelled.fact[source], node.spelled.fact[target]
                if not isinstance(old, Term) or not old.free:
                    continue
                result = _replaced(ws, current, old, lambda new=new: new)  # type: ignore[misc]
                if ws.normal(result) != ws.normal(current):

                    def part(
                        holes: Callable[[Node], Term], at: Term = current, old: Term = old, node: Node = node
                    ) -> Term:
                        return _replaced(ws, at, old, lambda: holes(node))

                    parts += [part] if source == 1 else within(t.neg, [part])
                    current = result
                    unused.remove(node)
                    yield Reduction(ws.normal(current), list(parts))


def combination(ws: Workspace, poly: Poly, facts: Sequence[Node]) -> list[tuple[Rational, Node]] | None:
    """Rational multiples of the facts that add up to `poly`."""
    basis: dict[Key, tuple[Poly, Poly]] = {}  # a row, and its mix of facts as a sum whose "words" are positions

    def eliminated(row: Poly, mix: Poly) -> tuple[Poly, Poly]:
        for key, (pivot, pivot_mix) in basis.items():
            if key in row:
                ws.spend(len(pivot))
                factor = ratio(row[key], pivot[key])
                row, mix = minus(row, scaled(pivot, factor)), minus(mix, scaled(pivot_mix, factor))
        return row, mix

    for position, node in enumerate(facts):
        row, mix = eliminated(node.poly, {((), (position,)): 1})
        if row:
            basis[max(row)] = row, mix
    rest, mix = eliminated(poly, {})
    return None if rest else [(-value, facts[word[0]]) for (_, word), value in mix.items()]


def by_adding_up(ws: Workspace, fact: Fact, equations: Sequence[Node]) -> Node | None:
    """The goal as a sum of multiples of what is given, as the conclusion of a chain is."""
    relation, left, right = oriented(fact)
    poly, shape = ws.difference(fact), left.shape
    if relation != "=":
        return None if relation == "!=" else summing_to(ws, poly, shape, relation == ">", [*equations, *ws.known])
    found = combination(ws, poly, [node for node in equations if node.shape == shape])
    return None if found is None else ws.equation(left, right, shape, [node.times(value) for value, node in found])
