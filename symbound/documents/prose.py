"""What the sentence before a formula says of it.

These are guesses. They may find a definition or withhold an alarm, and never make a hypothesis.
"""

import re
from enum import Enum, auto


class Cue(Enum):
    NONE = auto()
    DEFINE = auto()  # "we define"
    LET = auto()
    WHERE = auto()
    MODEL = auto()  # "consider the linear model"
    ASSUME = auto()  # "suppose that"
    SOLVE = auto()  # "setting the gradient to zero"
    CASE = auto()  # "choosing", "since" or "if", before a formula in a sentence


_MARKUP = re.compile(r"\]\([^()]*\)|[\[\]*_]")
_SENTENCE_END = re.compile(r"(?<!\beq)(?<!\beqs)(?<!\.[a-z])[.!?]\s|\n\s*\n")
_CONCLUDES = re.compile(
    r"\b(?:then|thus|hence|therefore|so|have|has|gets?|obtain\w*|gives?|yields?|follows|impl\w+|becomes?|find|see"
    r"|shows?|prove|claim|leads?|compute|expand\w*|note|recall|verify|check|such that)\b"
)
_CUES = {
    Cue.DEFINE: r"\b(define|defining|denote|denoting|abbreviate)\b[^,]*$|\bdefined (as|by)\W*$",
    Cue.ASSUME: r"\b(assume|assuming|suppose|require|impose|if|whenever|subject to|constraints?|assumptions?)"
    r"( (now|also|further|that|the|following))*[\s:,]*$|\b(assume|suppose)\b[^,]*\b(satisf\w+|obeys?|solves?)\W*$"
    r"|\b(updates?|update rule( is)?|iterates?)\W*$",
    Cue.LET: r"\b(let|letting|put|set)\W*$",
    Cue.WHERE: r"\b(where|with)\W*$|\bwhere\b[^,]*\b(is|are|denotes)\b[^,]*$",
    Cue.MODEL: r"\bmodel( with [\w\s-]{0,40}| is| be| given by| is given by)?[\s:,]*$",
}
_SOLVE = re.compile(
    r"\b(set|sets|setting|equat(e|ing)|put|putting)\b.*\b(zero|0)\b|\bfirst.order (optimality )?conditions?\b"
    r"|\b(stationary|critical|fixed) points?\b|\b(we|to|must) solve\W*$|\bsolv(e|es|ing) the (\w+ )?equations?\W*$"
    r"|\b(gradient|derivative)s? (must )?vanish|\bat the (minimum|maximum|optimum)\b"
    r"|\b(m(in|ax)imi[sz]er|optimum|solution)\W{0,9}(satisfies|solves)\b|\bnormal equations?\W*$"
)
_INLINE = re.compile(r"\b(define|defining|denote|let|where|assume|assuming|suppose)( that)?\s*(\$,?\s*(and)?\s*)*$")
_CASE = re.compile(
    r"\b(if|for|when|whenever|provided|choos\w+|pick\w*|set|setting|tak(e|ing)|with|at|since|because|as|us(e|ing)"
    r"|given|by|recall\w*|substitut\w+|plugging in|case|fact)\b[^.]{0,40}$"
)
_IN_GENERAL = re.compile(r"\b(in general|generally|necessarily|typically|usually)\b[^.]*$", re.IGNORECASE)
_INLINE_CUES = {"de": Cue.DEFINE, "le": Cue.LET, "wh": Cue.WHERE, "as": Cue.ASSUME, "su": Cue.ASSUME}


def cue(lead: str) -> Cue:
    sentence = " ".join(_SENTENCE_END.split(_MARKUP.sub("", lead.lower()).rstrip())[-1].split())
    if _SOLVE.search(sentence):
        return Cue.SOLVE
    clause = "" if sentence.endswith(".") else _CONCLUDES.split(sentence)[-1]
    return next((kind for kind, pattern in _CUES.items() if re.search(pattern, clause)), Cue.NONE)


def inline_cue(lead: str) -> Cue:
    """A formula inside a sentence defines only straight after the word, or after another such formula and "and"."""
    words = _MARKUP.sub("", lead.lower())
    if match := _INLINE.search(words):
        return _INLINE_CUES[match[1][:2]]
    return Cue.CASE if _CASE.search(words) else Cue.NONE


def is_loose(lead: str) -> bool:
    """After "in general", ≠ says only that two things can differ."""
    return _IN_GENERAL.search(lead) is not None
