"""A claim with a new letter for each part that its sides merely share. The claim is an instance of that one."""

from typing import NamedTuple

from symbound.checking.premises import counterexamples
from symbound.checking.probe import Probe, is_mean
from symbound.kernel import terms as t
from symbound.kernel.domain import assumable, conditions
from symbound.kernel.terms import SCALAR, Fact, Term

_MAX_PARTS = 14  # that are tried
_LARGE = 6  # nodes: a smaller part that always has a value costs the search nothing


class Generalised(NamedTuple):
    claim: Fact
    parts: dict[Term, Term]  # what each new letter stands for

    def restored(self, term: Term) -> Term:
        for letter, part in self.parts.items():
            if (term.op, term.data) == (letter.op, letter.data):
                return t.substitute(part, dict(zip(letter.args, term.args, strict=True)))
        return t.with_args(term, *map(self.restored, term.args)) if term.args else term


def generalised(claim: Fact, probe: Probe) -> Generalised | None:
    """Only a part whose value does not matter to the claim is replaced, as far as the probe can tell."""
    found = Generalised(claim, {})
    bound = {part.args[1] for part in t.subterms(*claim[1:]) if part.op in t.BINDERS}
    for part in _shared(claim)[:_MAX_PARTS] if claim.fits else ():
        if part not in _visible(found.claim.left, found.claim.right):
            continue
        name, variables = rf"\square_{{{len(found.parts) + 1}}}", tuple(sorted(part.free & bound, key=repr))
        letter = t.apply(name, variables, part.shape) if variables else t.symbol(name, part.shape)
        new = Fact(claim.relation, *(_replaced(side, part, letter) for side in found.claim[1:]))
        if new.fits and (_says_the_same(claim, new, probe) or _holds_for_any(part, new)):
            found = Generalised(new, found.parts | {letter: part})
    return found if found.parts else None


def at_one_index(claim: Fact) -> Generalised | None:
    """With a letter for the Lᵢ of a/Lᵢ. The kernel could only assume Lᵢ ≠ 0 for every i, which is too much."""
    bound = {part.args[1] for part in t.subterms(*claim[1:]) if part.op in t.BINDERS and part.op != "diff"}
    needs = [c for c in assumable(claim) if any(variable.op == "index" for variable in c.free)] if claim.fits else []
    inside = (part for c in needs for part in ([c.left] if c.relation == "exists" else _visible(c.left)))
    found, hidden = Generalised(claim, {}), _hidden(claim)
    for part in dict.fromkeys(inside):
        is_a_member = part.op in ("item", "apply", "diff") and any(variable.op == "index" for variable in part.free)
        if is_a_member and bound.isdisjoint(part.free) and part not in hidden and part in _visible(*found.claim[1:]):
            letter = t.symbol(rf"\square_{{{len(found.parts) + 1}}}", part.shape)
            new = Fact(claim.relation, *(_replaced(side, part, letter) for side in found.claim[1:]))
            found = Generalised(new, found.parts | {letter: part})
    return found if found.parts and found.claim.fits else None


def _hidden(claim: Fact) -> set[Term]:
    """Under a mean a new letter might be taken for a constant, and under a derivative for smooth."""
    closed = [part for part in _visible(*claim[1:]) if is_mean(part) or part.op in ("diff", "expect")]
    return set(t.subterms(*(arg for part in closed for arg in part.args)))


def _visible(*terms: Term) -> dict[Term, None]:
    seen, waiting = dict[Term, None](), list(terms)
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen[term] = None
            waiting += term.args[:1] if term.op == "named" or term.op in t.BINDERS else term.args
    return seen


def _shared(claim: Fact) -> list[Term]:
    """The largest first."""
    left, right = (_visible(side) for side in claim[1:])
    hidden = _hidden(claim)
    sizes = {part: len(list(t.subterms(part))) for part in left if part in right and part.free and part not in hidden}
    worthy = [
        part for part, size in sizes.items() if part.args and (size >= _LARGE or conditions(part) or _is_summed(part))
    ]
    return sorted((part for part in worthy if not t.is_integer(part)), key=lambda part: -sizes[part])


def _is_summed(part: Term) -> bool:
    """As aᵢ − bᵢ is, whose square would fall into three sums."""
    return part.op == "add" and part.shape != SCALAR and any(variable.op == "index" for variable in part.free)


def _replaced(whole: Term, part: Term, letter: Term) -> Term:
    done = {part: letter}

    def visit(term: Term) -> Term:
        if term not in done:
            count = 1 if term.op == "named" or term.op in t.BINDERS else len(term.args)
            done[term] = t.with_args(term, *map(visit, term.args[:count]), *term.args[count:]) if term.args else term
        return done[term]

    return visit(whole)


def _holds_for_any(part: Term, new: Fact) -> bool:
    """As (1 − a)ᵗ ≤ exp(−ta) does for the quotient a = μ/L, which the search would take apart."""
    is_of_letters = any(variable.op != "dimension" for variable in part.free)
    return part.op in ("div", "add") and is_of_letters and new.relation != "=" and not counterexamples(new)


def _says_the_same(old: Fact, new: Fact, probe: Probe) -> bool:
    """The sides have the same difference as before, or the same ratio."""
    if probe.agrees(Fact("=", t.add(old.left, new.right), t.add(old.right, new.left))):
        return True
    is_scalar_equation = old.relation == "=" and old.left.shape == SCALAR
    return is_scalar_equation and bool(probe.agrees(Fact("=", t.mul(old.left, new.right), t.mul(old.right, new.left))))
