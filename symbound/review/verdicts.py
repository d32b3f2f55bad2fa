"""The changes that rules make to verdicts."""

from collections.abc import Sequence
from dataclasses import replace

from symbound.verdict import ALARMS, CERTIFIED, Status, Verdict

_WORST_FIRST = (Status.MALFORMED, Status.REFUTED, Status.OPEN, Status.CONDITIONAL, Status.PROVED)


def soften(verdict: Verdict, why: str, givens: Sequence[str] = ()) -> Verdict:
    """An alarm as a suspicion."""
    if verdict.status not in ALARMS:
        return verdict
    message = f"{verdict.message or 'it is false in general'}, but {why}"
    softened = replace(verdict, status=Status.OPEN, counterexample=None, suspicion=verdict.counterexample)
    return explain(softened, message, givens)


def explain(verdict: Verdict, message: str, givens: Sequence[str] = ()) -> Verdict:
    suggested = tuple(dict.fromkeys((*verdict.suggested_givens, *givens)))
    return replace(verdict, message=message, suggested_givens=suggested)


def withhold(verdict: Verdict, why: str, givens: Sequence[str] = ()) -> Verdict:
    """Open, with neither its proof nor its witness."""
    return Verdict(Status.OPEN, verdict.claim, message=why, inferred=verdict.inferred, suggested_givens=tuple(givens))


def warn(verdict: Verdict, *warnings: str) -> Verdict:
    return replace(verdict, warnings=(*verdict.warnings, *warnings))


def worst_of(verdicts: list[Verdict]) -> Verdict:
    """One verdict for several facts."""
    worst = min(verdicts, key=lambda verdict: (_WORST_FIRST.index(verdict.status), verdict.suspicion is None))
    if len(verdicts) == 1 or worst.status not in CERTIFIED:
        return worst
    uses = tuple(dict.fromkeys(name for verdict in verdicts for name in verdict.uses))
    needs = tuple(dict.fromkeys(need for verdict in verdicts for need in verdict.needs))
    warnings = tuple(dict.fromkeys(warning for verdict in verdicts for warning in verdict.warnings))
    return replace(worst, uses=uses, needs=needs, warnings=warnings)
