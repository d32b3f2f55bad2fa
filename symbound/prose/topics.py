"""The words by which a text comes to a topic that has notation of its own."""

import re
from enum import Enum


class Topic(Enum):
    MARKOV = r"\bMDPs?\b|\bMarkov (decision|chain|reward)|\bBellman\b|\btransition (matri|kernel|probabilit)"
    BAYESIAN = r"\bBayes(ian)? (regret|bandit)|\b(drawn|sampled) from (an?|the) (known )?prior"
    RADEMACHER = r"\bRademacher\b|\brandom signs?\b"


_ORTHOGONAL = re.compile(r"\b(martingale|uncorrelated|cross[ -]terms? (vanish|are zero|cancel))")
_DENIED = re.compile(r"\b(not?|non|without|lack|nor|super|sub)\b|n't")


def topics_in(words: str) -> list[Topic]:
    return [topic for topic in Topic if re.search(topic.value, words)]


def names_orthogonal_terms(reason: str) -> bool:
    return bool(_ORTHOGONAL.search(reason)) and not _DENIED.search(reason)
