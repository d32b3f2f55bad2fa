"""Which terms are constant or known given others, and which are independent."""

from collections.abc import Iterator, Sequence

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.kernel.theories.probability import family, holds, known, members, sources, subscripts
from symbound.search.workspace import Node, Workspace


def stated(ws: Workspace, kind: str) -> list[Term]:
    """The terms of one kind that the hypotheses say exist."""
    return [term for relation, term in ws.granted if relation == "exists" and t.kind(term) == kind]


def knowing(ws: Workspace, term: Term) -> Node | None:
    """A proof of `known(value, *given)`."""
    if node := ws.granted.get(("exists", term)):
        return node
    found = ws.memory.setdefault("known", {})
    if term not in found or (found[term][0] is None and found[term][1] != len(ws.granted)):
        found[term] = None, len(ws.granted)  # also stops a search that comes back here
        found[term] = _knowing(ws, term), len(ws.granted)
    return found[term][0]


def _knowing(ws: Workspace, term: Term) -> Node | None:
    value, *given = term.args
    ws.spend(1)
    if sources(value, given) != [value]:
        return ws.apply("known_parts", term)
    for other in stated(ws, "known"):
        if other.args[0] is value and (node := ws.apply("known_trans", term, other)):
            return node
    return ws.apply("known_member", term) if value.op in ("item", "apply") and value.args else None


def is_known(ws: Workspace, value: Term, given: Sequence[Term]) -> bool:
    return bool(ws.establish(holds(known(value, *given))))


def is_kept(ws: Workspace, atom: int) -> bool:
    """Whether a letter is said to be constant or independent. That would be lost if an equation were solved for it."""
    entry = ws.atoms[atom]
    if not ws.granted or entry.op != "term":
        return False
    is_apart = any(entry.data in statement.free for statement in stated(ws, "independent"))
    return is_apart or any(entry.data is statement.args[0] for statement in stated(ws, "known"))


def keep_probabilities_as_given(ws: Workspace) -> None:
    """For the certificate. An event that is rebuilt from its normal form has another domain to be proved."""
    for term in (term for term in stated(ws, "mean") if t.kind(term.args[0]) == "step"):
        ws.spellings.setdefault(ws.atoms_in(ws.normal(term))[0], term)


def independences(ws: Workspace, *terms: Term) -> Iterator[Term]:
    """The statements of independence that may bear on these terms."""
    yield from stated(ws, "independent")
    for statement in stated(ws, "members_independent"):
        places = [place for place in subscripts(statement, *terms) if t.is_integer(place)]
        if len(places) > 1:
            yield t.operator("independent", *(t.operator("joint", *members(statement, k)) for k in places))


def of_members(ws: Workspace, term: Term) -> Node | None:
    """A proof of a statement that `independences` made up."""
    families = tuple(map(family, term.args[0].args))
    statement = next((one for one in stated(ws, "members_independent") if one.args == families), None)
    return ws.apply("independent_members", term, statement) if statement else None
