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
    CASE = auto()  # before a formula in a sentence, any words that do not conclude it


_MARKUP = re.compile(r"\]\([^()]*\)|[\[\]*_]")
_SENTENCE_END = re.compile(r"(?<!\beq)(?<!\beqs)(?<!\.[a-z])[.!?]\s|\n\s*\n")
_CONCLUDES = re.compile(
    r"\b(?:then|thus|hence|therefore|so|have|has|gets?|obtain\w*|gives?|yields?|follows|impl\w+|becomes?|find|see"
    r"|shows?|prove|claim|leads?|compute|expand\w*|note|recall|verify|check|such that)\b"
)
_CUES = {
    Cue.DEFINE: r"\b(define|defining|denote|denoting|abbreviate)\b[^,]*$|\bdefined (as|by)\W*$",
    Cue.ASSUME: r"\b(assume|assuming|suppose|require|impose|if|whenever|subject to|constraints?|assumptions?)"
    r"( (now|also|further|that|the|following|to|contrary|for|a|contradiction|towards?|by way of))*[\s:,]*$"
    r"|\b(assume|suppose)\b[^,]*\b(satisf\w+|obeys?|solves?)\W*$"
    r"|\b(updates?|update rule( is)?|iterates?)\W*$"
    r"|\b(loss of generality|wlog|w\.l\.o\.g|otherwise|(condition|constraint)s?( is| are| reads| becomes)?|needs?"
    r"|requires?|choose|pick|choosing|suffices to take|provided|as long as|when|in the case)( that)?\W*$",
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
_TURNS = re.compile(
    r"\b(unless|except|not|no|never|nor|or|either|outside|otherwise|some|exists?|only (if|when|for))\b[^.$]{0,30}$"
)
_NOT_FOR_ALL = re.compile(
    r"\b(not (true|hold|have|follow|the case|generally|always|necessarily|imply|conclude)|cannot|false|wrong(ly)?"
    r"|fails?|incorrect(ly)?|mistaken(ly)?|tempting|contradiction|for some|there (exists?|is an?|is some|are)|unless"
    r"|such that(?=\W*$)|only (if|when|for)|if and only if|iff|whether|equality holds|system(?=\W*$))\b"
)
_CONDITIONAL = re.compile(
    r"\b(if|when|whenever|for|provided|assum\w+|suppos\w+|let|case|where)\b.{0,60}?\b(?P<word>(anti|skew)?symmetr(ic|y)"
    r"|commut\w+|ortho\w+|diagonal|(semi)?definite|psd|spd|(non)?(positive|negative)|small|large|idempotent|projection"
    r"|unit|cent(e?red)|normali[sz]ed|integers?|even|odd|eigen\w+|parallel|equal|triangular|rotation)\b"
)
_GOES_ON = re.compile(
    r"[\s,]*(\(?(which|that|this) )?((is|holds|are|hold) )?(only\b|unless|except|is (false|wrong|not)|fails|cannot"
    r"|for (some|small|large|suitable|sufficiently|almost|at least|a suitable)|(does|do|need) not|up to|in the limit"
    r"|(a )?contradict|absurd|impossible"
    r"|approximately|to (first|second|leading) order|with (high )?probability|has (\w+ ){1,3}(solution|root))"
)
_RANDOM_BEFORE = re.compile(r"\b(random (variable|vector|matri)\w*|noise( term| vector)?)\s*(\$,?\s*(and)?\s*)*$")
_RANDOM_AFTER = re.compile(
    r"\s+(is|be|are|denotes?)\s+([\w.,-]+\s+){0,4}(random|Gaussian|normal(ly)?|i\.i\.d|drawn|sampled|distributed)\b"
)
_LISTED = r"\s*(\$,?\s*(and)?\s*)+$"
_EVERY = re.compile(rf"\b(for (all|any|every|each)|(an|any) arbitrary|take any|given any)( [\w-]+){{0,4}}{_LISTED}")
_LET = re.compile(rf"\blet{_LISTED}")
_ANY = re.compile(r"\s+be (an?|any|some|arbitrary|two|real)\b")
_IN_GENERAL = re.compile(r"\b(in general|generally|necessarily|typically|usually)\b[^.]*$", re.IGNORECASE)
_INLINE_CUES = {"de": Cue.DEFINE, "le": Cue.LET, "wh": Cue.WHERE, "as": Cue.ASSUME, "su": Cue.ASSUME}


def _last_sentence(lead: str) -> str:
    return " ".join(_SENTENCE_END.split(_MARKUP.sub("", lead.lower()).rstrip())[-1].split())


def cue(lead: str) -> Cue:
    sentence = _last_sentence(lead)
    if _SOLVE.search(sentence):
        return Cue.SOLVE
    clause = "" if sentence.endswith(".") else _CONCLUDES.split(sentence)[-1]
    return next((kind for kind, pattern in _CUES.items() if re.search(pattern, clause)), Cue.NONE)


def inline_cue(lead: str) -> Cue:
    """A formula inside a sentence defines only straight after the word, or after another such formula and "and"."""
    words = _MARKUP.sub("", lead.lower())
    if match := _INLINE.search(words):
        return _INLINE_CUES[match[1][:2]]
    is_concluded = _CONCLUDES.search(_last_sentence(lead).removesuffix("such that"))
    return Cue.NONE if is_concluded and not (_CASE.search(words) or is_turned(lead)) else Cue.CASE


def is_turned(lead: str) -> bool:
    """After "unless" or "or", a formula in a sentence is a condition, but not the one that it states."""
    return _TURNS.search(lead.lower()) is not None


def qualifier(lead: str, tail: str) -> str:
    """The words by which the sentence round a display may deny it, or claim it of some values only."""
    sentence = _last_sentence(lead)
    before = None if sentence.endswith(".") else _NOT_FOR_ALL.search(sentence)
    match = before or _GOES_ON.match(tail)
    return " ".join(match[0].strip(" ,\n").split()) if match else ""


def condition_in_words(lead: str, tail: str, reason: str) -> str:
    """The "symmetric" of "If A is symmetric, then", or of a reason in the row."""
    after = _SENTENCE_END.split(tail)[0] if tail.lstrip(" ,\n")[:1].islower() else ""
    texts = (_last_sentence(lead), " ".join(after.split()), f"if {reason.lower()}")
    return next((match["word"] for text in texts if (match := _CONDITIONAL.search(text))), "")


def calls_random(before: str, after: str) -> bool:
    """Whether the words round a letter are like "the random vector $y$" or "let $y$ be Gaussian"."""
    return bool(_RANDOM_AFTER.match(after) or _RANDOM_BEFORE.search(before[-60:]))


def calls_arbitrary(before: str, after: str) -> bool:
    """Whether the words round a letter are like "for every real number $z$" or "let $M$ be any"."""
    before = before[-80:].lower()
    return bool(_EVERY.search(before) or (_LET.search(before) and _ANY.match(after)))


def explains(after: str) -> bool:
    """Whether the words after a letter are like "be the policy", and do not speak of a mathematical constant."""
    is_constant = re.match(r"[^.]{0,60}\b(constant|base|Euler|circle|number)", after)
    return bool(re.match(r"\s+(is|be|denotes?)\s+(the|an?)\b", after)) and not is_constant


def is_loose(lead: str) -> bool:
    """After "in general", ≠ says only that two things can differ."""
    return _IN_GENERAL.search(lead) is not None
