"""The places at which a theory takes part in the search."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, merged, minus
from symbound.kernel.calculus import Rejected
from symbound.kernel.derivative import NoDerivative
from symbound.kernel.domain import canonical, conditions
from symbound.kernel.replay import instance
from symbound.kernel.terms import Fact, Shape, Term

from .forms import by_word, raised
from .workspace import Node, Workspace

Hook = Callable[[Workspace, Term], Node | None]
MAX_NESTING = 10  # of binders that wait for each other's values


class Hooks(NamedTuple):
    """For one kind of atom, which each hook is given as a term. A binder is in its canonical form."""

    step: Hook | None = None  # atom = something nearer to canonical; an operator's operands are reduced already
    equations: Callable[[Workspace, Term], Iterable[Node | None]] | None = None  # or signs; asked once of an atom
    sign: Hook | None = None  # atom > 0, or else atom ≥ 0
    nonzero: Hook | None = None  # atom ≠ 0
    bounds: Callable[[Workspace, Term, Poly], Iterable[Node | None]] | None = None  # for a sum whose sign is wanted
    existence: Hook | None = None  # a law that evaluates the atom, or a proof that it exists
    goal: Callable[[Workspace, Term, Fact], Node | None] | None = None  # a last resort for a goal that holds the atom
    glance: Callable[[Workspace, Term, Fact], Node | None] | None = None  # a first try, if the atom is a whole side
    expansion: Hook | None = None  # a step on a determinant or an inverse that comes before the core's
    # An equation that rewrites one letter of a word, or two neighbours. They are terms, transposed or inverted or not.
    letter: Callable[[Workspace, Term, Term], Node | None] | None = None
    pair: Callable[[Workspace, Term, Term, Term], Node | None] | None = None
    vanishes: Callable[[Workspace, Term, Poly, Shape], Node | None] | None = None  # a reduced matrix with the atom = 0
    hints: Callable[[Workspace, Term], Iterable[Node | None]] | None = None  # for a term as the problem states it
    # What follows from a hypothesis that holds the atom.
    consequences: Callable[[Workspace, Term, Node], Iterable[Node | None]] | None = None


def arguments_of(ws: Workspace, *names: str) -> list[Poly]:
    """The first operands with which these operators have come up so far."""
    found = (k for k, entry in enumerate(ws.atoms) if entry.op == "operator" and entry.data in names)
    return [ws.argument(atom)[0] for atom in found]


def solved_for(ws: Workspace, term: Term, equation: Node) -> Node | None:
    """term = ..., from an equation that is linear in that scalar atom."""
    [(own, _)] = ws.normal(term)
    holding = {key: value for key, value in equation.poly.items() if own[0] in key[0]}
    coefficient: Poly = {(merged(scalars, raised(own, -1)), word): value for (scalars, word), value in holding.items()}
    if not holding or not ws.nonzero(coefficient):
        return None
    divisor = ws.term(coefficient)
    value = t.div(ws.term(minus(holding, equation.poly)), divisor)
    return ws.equation(term, value, term.shape, [lambda holes: t.div(holes(equation), divisor)])


def by_symmetry(ws: Workspace, term: Term) -> Node | None:
    """f(−a) = ±f(a), by the rule `f_neg`, where the operand leads with a minus."""
    poly = ws.normal(term.args[0])
    return ws.derive(f"{term.data}_neg", [ws.term(minus({}, poly))]) if poly and poly[max(poly)] < 0 else None


def is_defined(ws: Workspace, *terms: Term) -> bool:
    return all(ws.establish(condition) for term in terms for condition in conditions(term))


def apply_defined(ws: Workspace, law: str, *terms: Term) -> Node | None:
    """Like `Workspace.apply`, but only if the law fits and all that the step mentions can be shown to be defined."""
    try:
        *guards, conclusion = instance(law, terms, ws)
        sides = [side for guard in guards for side in guard[1:]] + [conclusion.right] * (conclusion.relation == "=")
        fits = all(fact.fits for fact in (*guards, conclusion))
        return ws.apply(law, *terms) if fits and is_defined(ws, *sides) else None
    except (NoDerivative, Rejected, ZeroDivisionError):
        return None


def evaluated_once(hook: Hook) -> Hook:
    """For a step that also shows that its binder exists. A search that comes back to the binder finds nothing."""

    def step(ws: Workspace, binder: Term) -> Node | None:
        binder = canonical(binder)
        state = (len(ws.given), ws.has_equations)
        if ws.evaluated.get(binder) or ws.attempted.get(binder) == state or ws.nesting >= MAX_NESTING:
            return ws.evaluated.get(binder)
        ws.evaluated[binder], ws.attempted[binder] = None, state
        ws.nesting += 1
        try:
            ws.evaluated[binder] = hook(ws, binder)
        finally:
            ws.nesting -= 1
        ws.version += bool(ws.evaluated[binder])  # it may have been taken for canonical in the meantime
        return ws.evaluated[binder]

    return step


def with_equation(ws: Workspace, goal: Fact, equation: Node) -> Node | None:
    """An equation that is a constant multiple of this one, once both are reduced."""
    shape = goal.left.shape
    (wanted, parts), known = ws.reduce(ws.difference(goal), shape), ws.reduced(equation)
    if known.shape != shape:
        return None
    shared = sorted(set(filter(ws.binder, ws.atoms_in(wanted))) & set(ws.atoms_in(known.poly)))
    for atom in shared[:2]:
        above, below = ({k: v for k, v in poly.items() if atom in ws.atoms_in({k: v})} for poly in (wanted, known.poly))
        above, below = (next(iter(by_word(poly).values())) for poly in (above, below))
        if len(below) == 1 or ws.nonzero(ws.normal(ws.term(below, values={atom: t.ONE}))):
            scale = t.div(*(ws.term(poly, values={atom: t.ONE}) for poly in (above, below)))
            rest = ws.expanded(minus(wanted, ws.product(ws.normal(scale), known.poly)))
            if is_defined(ws, scale) and (more := ws.equal(rest, shape)) is not None:
                multiple = lambda holes: t.mul(scale, holes(known))  # noqa: B023, E731
                return ws.equation(goal.left, goal.right, shape, [*parts, *more, multiple])
    return None


def as_goal(ws: Workspace, goal: Fact, node: Node) -> Node | None:
    """The sign that the goal states, from that of something which reduces to the same."""
    wanted = ws.difference(goal)
    parts = ws.equal(minus(wanted, node.poly), node.shape)
    return (
        None
        if parts is None or (goal.relation in ("<", ">") and not node.strict)
        else ws.transport(node, wanted, parts)
    )
