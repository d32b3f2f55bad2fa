"""Words such as "with probability at least 1 − δ", without which a cited result, and all that rests on it, is false."""

import re
from collections.abc import Iterable

from symbound.derivation.entries import ASSUMED, Entry
from symbound.verdict import Qualifier

_START = r"with (?:\w+ )?probability\b|almost surely\b|w\.h\.p\.|w\.p\."
# To the end of its sentence. The stop in 0.95 or in a formula does not end one.
_PHRASE = re.compile(rf"\b(?:{_START})(?:\$[^$]*\$|[^.;:]|\.(?=\S))*", re.IGNORECASE)


def qualifiers(entries: Iterable[Entry | None]) -> tuple[Qualifier, ...]:
    """One for each entry that has one. Two with the same words stay two, since each may fail on its own."""
    found = [(_words(entry), entry.name) for entry in dict.fromkeys(entries) if entry and entry.kind in ASSUMED]
    return tuple(Qualifier(words, name) for words, name in found if words)


def _words(entry: Entry) -> str:
    """What the author gave as `qualifier`. Without it, such a phrase in the reason must not get lost."""
    if entry.qualifier is not None:
        return entry.qualifier.strip().rstrip(".")
    is_proviso = entry.kind == "hypothesis" and not entry.statements
    found = _PHRASE.search(entry.name if is_proviso else entry.reason) if entry.kind != "definition" else None
    return found[0][0].lower() + found[0][1:].rstrip(" ,") if found else ""
