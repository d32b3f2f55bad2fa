"""To the kernel an index or a size is never random. A hypothesis may say that one is, as of the N of a random sum."""

from collections.abc import Iterable, Iterator

from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import is_conditioning, sources
from symbound.printing import name_text
from symbound.review.verdicts import withhold
from symbound.syntax.alphabet import subscript_letters
from symbound.verdict import Verdict

PLACES = {*"ijklmnNt", r"\tau"}  # X_τ is picked by τ, where σ_X only describes X
_STATEMENTS = ("random", "independent")


def _parts(facts: Iterable[Fact]) -> list[Term]:
    return list(t.subterms(*(side for fact in facts for side in fact[1:])))


def _said_to_be_random(parts: Iterable[Term]) -> Iterator[Term]:
    for part in parts:
        if t.kind(part) in _STATEMENTS:
            yield from (one for group in part.args for one in (group.args if t.kind(group) == "joint" else [group]))
        elif t.kind(part) == "mean" and is_conditioning(part.args[1:]):
            yield from part.args[1:]


def _random_names(claim: Fact, given: list[Fact]) -> set[str]:
    parts = _parts(given)
    said = list(_said_to_be_random([*parts, *_parts([claim])]))
    alone = [*said, *(part.args[0] for part in parts if t.kind(part) == "mean" and not part.args[1:])]
    letters = {one.data for term in said for one in sources(term)}
    alone += [f.left for f in given if f.relation == "=" and any(one.data in letters for one in sources(f.right))]
    names = {variable.data for term in alone if not sources(term) for variable in term.free if variable.op != "generic"}
    # The subscript of f_{i_t} is read as an index i.
    return names | letters & PLACES | {name.partition("_")[0] for name in letters if name.startswith(("i_", "j_"))}


def held_fixed_by_a_proof(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """A witness stands, since a constant is random too."""
    if (certificate := verdict.certificate) is None:
        return verdict
    used = [certificate.goal, *certificate.hypotheses]
    if not any(t.kind(part) in ("mean", "expect") for part in _parts(used)):
        return verdict
    names = _random_names(goal.claim, [*goal.constraints, *(p.fact for p in (*goal.premises, *goal.reserve))])
    counts = {v.data for fact in used for v in fact.free if v.op in ("index", "dimension") and v.data in names}
    held = (v for part in _parts(used) if part.op == "expect" for v in part.free if v.op == "symbol")
    counts |= names & {letter for v in held for letter in subscript_letters(v.data)}
    if not counts:
        return verdict
    listed = ", ".join(map(name_text, sorted(counts)))
    return withhold(verdict, f"it holds if {listed} is not random, and a random index or count is not supported")
