"""The words by which a sentence says for which values a formula holds, and in what sense."""

import re
from functools import lru_cache

from symbound.prose.sentences import last_sentence, rest_of_sentence, unmarked

_FOR_ALL = re.compile(r"\b(for|at) (all|any|every|each)\b|\barbitrary\b|\$ and all \$")
_FOR_EACH = re.compile(rf"{_FOR_ALL.pattern}|\bfor (a )?fixed\b")
_FOR_SOME = re.compile(
    r"\b(there (exists?|is an?|is some|are)|for some|such that(?=\W*$)|solves|(a|the) (solution|root|zero) of"
    r"|let \$ (satisfy|be (an?|the) ([\w-]+ )?(point|root|m(in|ax)imi[sz]er|optimum|arm|action|state))"
    r"|let \$ (be|denote) (the|an?) ([\w-]+ ){0,2}(round|time|step|iteration|epoch|episode)(?= (wh|in|at|for|such))"
    r"|as soon as|at th[ei]s? point|^at(?= \$)|at the (optimum|m(in|ax)imi[sz]er|equilibrium|(last|final) iterate)"
    r"|fixed point|eigen(vector|function)|(large|small) enough|sufficiently (large|small))\b"
)
_SOME_MEMBERS = re.compile(
    r"\b(for (all|any|an?)|every|each) (sub-?optimal|non-?\s?(?!neg|pos|zero|empty)[a-z]+|(in)?active|surviving"
    r"|remaining|eliminated|good|bad|other) (arm|action|state|expert|ind(ex|ice)|coordinate|round|point)"
    r"|\bfor (all but|at least|most)\b"
)
_INDUCTION = re.compile(r"\binduct(ion|ive|ively)\b")
_INEXACT = re.compile(
    r"\b(in (expectation|distribution|law)|on average|mean[- ]square sense|near (the|a|\$)|in a neighbou?rhood"
    r"|almost every(where)?|up to an? (additive|multiplicative) constant)(?!\w)"
)
_LIKELY = re.compile(
    r"\b(with (high )?(probability|confidence)(?! (one|1)\b)|w\.h\.p"
    r"|(on|under|if|given) th(e|is)( [\w-]+)? event|conditioned on(\W*$| th(e|is)( [\w-]+)? event))"
)
_ON_AN_EVENT = re.compile(
    r"\b(with prob\.|w\. ?p\.(?!\W*(1(?! ?[-/])|one)\b)|except (on|with)|conditione?d? on \$|(on|under) \$[ ,]"
    r"|is (played|pulled|chosen|selected))|(\$|event) (holds|occurs)\b(?! for)"
)
_LIKELY_AFTER = re.compile(r"\W*(this|it|which) (\w+ )?holds with (high )?probability(?! (one|1)\b)")
_AT_SOME_TIMES = re.compile(
    r"\b(as long as|whenever|until|case \w+:|(after|during|in) the( [\w-]+)? (phase|epoch)|(even|odd) \$"
    r"|(during|after) (the )?(exploration|warm-?up|burn-in)|in the (first|last) \$ (round|step|iteration)"
    r"|suppose (that )?at (time|round|step) \$"
    r"|(stops?|terminates?) (when|if)|is (played|pulled) at"
    r"|((un)?successful|accepted|rejected|mistake|be the (last|final)) (iteration|step|round))"
)


def _sentence(lead: str, tail: str) -> tuple[str, str]:
    before = last_sentence(lead)
    return "" if before.endswith(".") else before, rest_of_sentence(tail)


@lru_cache(maxsize=4096)
def quantifies(lead: str, tail: str) -> bool:
    return any(map(_FOR_ALL.search, _sentence(lead, tail)))


@lru_cache(maxsize=4096)
def picks_out(lead: str, tail: str) -> bool:
    """As "there exists z such that" does, unless the sentence goes on to quantify."""
    before, after = _sentence(lead, tail)
    found = _FOR_SOME.search(before) or _FOR_SOME.match(after.lstrip(" ,"))
    return bool(found) and not (_FOR_ALL.search(before, found.end() if found else 0) or _FOR_ALL.search(after))


@lru_cache(maxsize=4096)
def selects_in_words(lead: str) -> bool:
    """As "for every suboptimal arm" does."""
    return _SOME_MEMBERS.search(_sentence(lead, "")[0]) is not None


@lru_cache(maxsize=4096)
def is_inductive(lead: str) -> bool:
    return _INDUCTION.search(unmarked(lead)) is not None


@lru_cache(maxsize=4096)
def is_inexact(lead: str, tail: str) -> bool:
    return any(map(_INEXACT.search, _sentence(lead, tail)))


@lru_cache(maxsize=4096)
def is_likely_only(lead: str, tail: str) -> bool:
    return any(map(_LIKELY.search, _sentence(lead, tail))) or _LIKELY_AFTER.match(unmarked(tail)) is not None


def turns_to_an_event(words: str) -> bool:
    """Whether what comes next may hold for some outcomes only."""
    words = unmarked(words)
    return bool(_LIKELY.search(words) or _ON_AN_EVENT.search(words))


@lru_cache(maxsize=4096)
def is_for_some_times(lead: str) -> bool:
    """As after "at each successful iteration" and "as long as"."""
    return _AT_SOME_TIMES.search(_sentence(lead, "")[0]) is not None


@lru_cache(maxsize=4096)
def is_likely_for_each(lead: str, tail: str) -> bool:
    """As in "for all t, with probability 1 − δ", which says less than the same words in the other order."""
    sentence = " $ ".join(_sentence(lead, tail))
    likely = _LIKELY.search(sentence)
    return likely is not None and _FOR_EACH.search(sentence, 0, likely.start()) is not None
