"""The words which say whether a set, a count or a point depends on the data, and under which law a chance is taken."""

import re

from symbound.prose.sentences import last_sentence

_OF_THE_DATA = re.compile(
    r"(?<!non-)(?<!not )\brandom\b|stopping time|data-dependent|posterior|version space"
    r"|\b(empirical|surviv\w+|active|eliminated|remaining|consistent with|mini-?batch|estimat(e|or)|drawn|sampled"
    r"|pulled|played|visited|misclassified|recommend\w+|returned|selected by|chosen by)\b"
)
_A_COUNT = re.compile(r"\b(number|size|length|dimension|horizon)\b")
_COUNT_OF_THE_DATA = re.compile(
    r"\brandom\)? (number|size|length|horizon)|\b(pulls|plays|visits|mistakes|successes|active|surviv\w+|remaining)\b"
    r"|\btimes\b|\brounds (in|at|on|where|when|with|until)\b"
)
_FIXED = re.compile(r"\b(finite|countable|fixed|deterministic|non-?random|index set|in advance)\b")
_SELECTS = re.compile(r"\bof\b.*\b(which|whose|that|where|with)\b")  # some members, by a test that may be on the data
_LAW = re.compile(
    r"\b((?P<conditional>condition(al|ally|ed|ing) on)|given the event|under the (null|alternative)"
    r"|on the( [\w-]+)? (event|complement)|unconditional|(remov|dropp)\w+ the conditioning)"
)


def is_of_the_data(words: str) -> bool:
    return (_COUNT_OF_THE_DATA if _A_COUNT.search(words) else _OF_THE_DATA).search(words) is not None


def is_fixed_in_advance(words: str) -> bool:
    return _FIXED.search(words) is not None and not _SELECTS.search(words)


def law_in_words(lead: str) -> str:
    """As "under the null" and "conditionally on" are, in the sentence of a formula."""
    if not (found := _LAW.search(last_sentence(lead))):
        return ""
    return "conditional" if found["conditional"] else found[0]
