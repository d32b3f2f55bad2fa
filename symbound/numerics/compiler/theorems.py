"""A theorem, a step or a chain as a formula: its right side, with the hypotheses under which it was stated."""

from __future__ import annotations

from typing import NamedTuple
from warnings import warn

from symbound.derivation import Chain, Result
from symbound.errors import InputError
from symbound.kernel.terms import Fact, Term
from symbound.verdict import Status


class RightSide(NamedTuple):
    term: Term
    hypotheses: tuple[Fact, ...]
    equations: tuple[Fact, ...]  # proved or cited on the way, which may determine a letter that is no argument


def right_side(stated: Result | Chain) -> RightSide:
    if isinstance(stated, Chain) and not stated.rows:
        raise InputError(f"{stated!r} has no row yet")
    results = stated.rows if isinstance(stated, Chain) else [stated]
    ledger, entries = results[0]._ledger, [result._entry for result in results]
    run = ledger.run()
    own = [step for entry in entries for step in run.steps(entry)]
    if not own or (claim := own[-1].verdict.claim) is None:
        why = own[-1].verdict.message if own and own[-1].verdict.status is Status.UNREAD else "it is said in words"
        raise InputError(f"{stated!r} has no right side: {why}")

    for step in own:
        if step.verdict.status not in (Status.PROVED, Status.CONDITIONAL, Status.ASSUMED):
            warn(f"{step.name} is {step.verdict.status}, so its right side is not known to hold", stacklevel=5)
            break

    steps = {step.name: step for step in ledger.checked("", entries).steps}
    beneath = dict.fromkeys(name for step in own for name in step.verdict.uses)
    for name in (waiting := list(beneath)):
        found = [used for used in steps[name].verdict.uses if used not in beneath] if name in steps else []
        beneath |= dict.fromkeys(found)
        waiting += found
    in_force = [step for entry in entries[-1].in_force for step in run.steps(entry)]
    known = in_force + [steps[name] for name in beneath if name in steps]
    facts = [(step, step.verdict.claim) for step in known if step.verdict.claim and step.kind != "definition"]
    hypotheses = dict.fromkeys(fact for step, fact in facts if step.kind == "hypothesis")
    holding = [fact for step, fact in facts if step.verdict.status in (Status.PROVED, Status.ASSUMED)]
    equations = dict.fromkeys(fact for fact in holding if fact.relation == "=" and fact not in hypotheses)
    return RightSide(claim.right, tuple(hypotheses), tuple(equations))
