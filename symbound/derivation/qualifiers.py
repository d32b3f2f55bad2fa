"""Words such as "with probability at least 1 − δ", without which a cited result, and all that rests on it, is false."""

import re
from collections.abc import Collection, Iterable

from symbound.derivation.entries import ASSUMED, Entry
from symbound.kernel import terms as t
from symbound.kernel.replay import Certificate, ProofStep
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories import LAWS
from symbound.kernel.theories.probability import is_conditioning, sources
from symbound.verdict import Qualifier

_START = r"with (?:\w+ )?probability\b|almost surely\b|w\.h\.p\.|w\.p\."
# To the end of its sentence. The stop in 0.95 or in a formula does not end one.
_PHRASE = re.compile(rf"\b(?:{_START})(?:\$[^$]*\$|[^.;:]|\.(?=\S))*", re.IGNORECASE)
_SURE = re.compile(
    r"almost surely\b|a\.s\b|(?:with probability|w\.p\.) \$?(?:1|one)\$?(?:$|,| [a-z]{2})", re.IGNORECASE
)


def qualifiers(entries: Iterable[Entry | None]) -> tuple[Qualifier, ...]:
    """One for each entry that has one. Two with the same words stay two, since each may fail on its own."""
    found = [(_words(entry), entry.name) for entry in dict.fromkeys(entries) if entry and entry.kind in ASSUMED]
    return tuple(Qualifier(words, name) for words, name in found if words)


def may_fail(entries: Iterable[Entry | None]) -> bool:
    return any(not _SURE.match(one.words) for one in qualifiers(entries))


def is_averaged(certificate: Certificate, likely: Collection[Fact]) -> bool:
    """Whether a proof takes under a mean what holds on an event only. To the kernel every fact holds almost surely."""
    facts = certificate.hypotheses + certificate.needs
    fixed = {fact.left.args[0] for fact in facts if t.kind(fact.left) == "known" and len(fact.left.args) == 1}

    def varies(fact: Fact) -> bool:
        parts = (part for side in fact[1:] for part in sources(side))
        return any(part not in fixed for part in parts)

    is_likely = [fact in likely and varies(fact) for fact in facts]
    for step in certificate.steps:
        is_likely.append(any(is_likely[k] for k in step.premises))
        if is_likely[-1] and _enters_a_mean(step, [is_likely[k] for k in step.premises]):
            return True
    return False


def _is_mean(term: Term) -> bool:
    """One under a named law is over a variable of its own, as the θ of a posterior is."""
    return t.kind(term) in ("mean", "known") and is_conditioning(term.args[1:])


def _enters_a_mean(step: ProofStep, is_likely: list[bool]) -> bool:
    if step.rule != "algebra":
        return step.rule in LAWS and _is_mean(step.terms[0])
    holes = {variable.data for part in t.subterms(step.terms[2]) if _is_mean(part) for variable in part.free}
    return any(likely and f"@{k}" in holes for k, likely in enumerate(is_likely))


def _words(entry: Entry) -> str:
    """What the author gave as `qualifier`. Without it, such a phrase in the reason must not get lost."""
    if entry.qualifier is not None:
        return entry.qualifier.strip().rstrip(".")
    is_proviso = entry.kind == "hypothesis" and not entry.statements
    found = _PHRASE.search(entry.name if is_proviso else entry.reason) if entry.kind != "definition" else None
    return found[0][0].lower() + found[0][1:].rstrip(" ,") if found else ""
