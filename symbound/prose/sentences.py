"""The part of the prose before or after a formula that belongs to its sentence."""

import re
from functools import lru_cache

_MARKUP = re.compile(r"\]\([^()]*\)|[\[\]*_]")
_SENTENCE_END = re.compile(r"(?<!\beq)(?<!\beqs)(?<!\.[a-z])[.!?]\s|\n\s*\n")


@lru_cache(maxsize=4096)
def unmarked(prose: str) -> str:
    return _MARKUP.sub("", prose.lower())


@lru_cache(maxsize=4096)
def last_sentence(lead: str) -> str:
    return " ".join(_SENTENCE_END.split(unmarked(lead).rstrip())[-1].split())


def rest_of_sentence(tail: str) -> str:
    return " ".join(_SENTENCE_END.split(tail.lstrip())[0].split()) if tail.lstrip(" ,\n")[:1].islower() else ""
