"""What the sentence before a formula says of it.

These are guesses. They may find a definition or withhold an alarm, and never make a hypothesis.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from symbound.prose.assumptions import turns_away
from symbound.prose.sentences import last_sentence, rest_of_sentence, unmarked
from symbound.syntax.sentences import FORMULA, REACH, Display


class Cue(Enum):
    NONE = auto()
    DEFINE = auto()  # "we define"
    LET = auto()
    WHERE = auto()
    MODEL = auto()  # "consider the linear model"
    ASSUME = auto()  # "suppose that"
    SOLVE = auto()  # "setting the gradient to zero"
    CASE = auto()  # before a formula in a sentence, any words that do not conclude it


_CONCLUDES = re.compile(
    r"\b(?:then|thus|hence|therefore|so|have|has|gets?|obtain\w*|gives?|yields?|follows|impl\w+|becomes?|find|see"
    r"|shows?|prove|claim|leads?|compute|expand\w*|note|recall|verify|check|such that)\b"
)
_CUES = {
    Cue.DEFINE: r"\b((re)?define|defining|denote|denoting|abbreviate)\b[^,]*$|\bdefined (as|by)[^\w$]*$",
    Cue.ASSUME: r"\b(assume|assuming|suppose|require|impose|if|whenever|subject to|constraints?|(?<!by )assumptions?)"
    r"( (now|also|further|that|the|following|to|contrary|for|a|contradiction|towards?|by way of))*[\s:,]*$"
    r"|\b(assume|suppose)\b[^,]*\b(satisf\w+|obeys?|solves?)[^\w$]*$"
    r"|\b(satisf(y|ies|ying)|obey(s|ing)?|fulfill?s?|governed by|solutions? (of|to)) (the|an?|this)( [\w'-]+){0,4}"
    r" (equation|condition|constraint|recursion|recurrence|system)s?[^\w$]*$"
    r"|\b(updates?|update rule( is)?|iterates?)[^\w$]*$"
    r"|\b(loss of generality|wlog|w\.l\.o\.g|otherwise|(condition|constraint)s?( is| are| reads| becomes)?|needs?"
    r"|requires?|choose|pick|choosing|suffices to take|provided|as long as|when|in the case)( that)?[^\w$]*$",
    Cue.LET: r"\b(let|letting|put|set|instead (use|take|consider))[^\w$]*$",
    Cue.WHERE: r"\b(where( we (have )?introduced?)?|with)[^\w$]*$|\bwhere\b[^,]*\b(is|are|denotes)\b[^,]*$",
    Cue.MODEL: r"\bmodel( with [\w\s-]{0,40}| is| be| given by| is given by)?[\s:,]*$",
}
_SOLVE = re.compile(
    r"\b(set|sets|setting|equat(e|ing)|put|putting)\b.*\b(zero|0)\b|\bfirst.order (optimality )?conditions?\b"
    r"|\b(stationary|critical|fixed) points?\b|\b(we|to|must) solve\W*$|\bsolv(e|es|ing) the (\w+ )?equations?\W*$"
    r"|\b(gradient|derivative)s? (must )?vanish"
    r"|\bat (the )?(minimum|maximum|optimum|optimality|convergence|equilibrium)\b"
    r"|\b(m(in|ax)imi[sz]er|optimum|solution)\W{0,9}(satisfies|solves)\b|\bnormal equations?\W*$"
)
_INLINE = re.compile(r"\b(define|defining|denote|let|where|assume|assuming|suppose)( that)?\s*(\$,?\s*(and\s*)?)*$")
_CASE = re.compile(
    r"\b(if|for|when|whenever|provided|choos\w+|pick\w*|set|setting|tak(e|ing)|with|at|since|because|as|us(e|ing)"
    r"|given|by|recall\w*|substitut\w+|plugging in|case|fact)\b[^.]{0,40}$"
)
_TURNS = re.compile(
    r"\b(unless|except|not|no|never|nor|or|either|outside|otherwise|some|exists?|only (if|when|for))\b[^.$]{0,30}$"
)
_QUANTIFIED = re.compile(r"\bfor( all| any| every| each)?\s*$", re.IGNORECASE)
_QUANTIFIED_LIST = re.compile(r"\bfor( all| any| every| each)?\s*(\$,?\s*(and\s+)?(all\s+)?)*$", re.IGNORECASE)
_FOR_SOME = re.compile(r"\bfor\s+some\s+([\w-]+\s+){0,2}$")
_UNRESTRICTED = re.compile(r"\s*($|[.,;:)$]|(and|we|it|then|there|the|where|holds?|almost surely|a\.s)\b)")
_OTHER_SUBJECT = re.compile(
    r"\$\W*$|\b(derivative|divid|multiply|subtract|adding|similarly|squaring|taking|other|side|term)"
)
_LAYS_DOWN = re.compile(r"assum|asm|ass$|condition|hypothes|axiom|postulat|constraint")
_PROOF = re.compile(r"\W*(proof|derivation|solution)\W*$", re.IGNORECASE)
_SIDE_OF_A_CLAIM = re.compile(r"\b[LR]\.?H\.?S\b", re.IGNORECASE)
_UNDER = re.compile(
    r"\b(if|for|when|whenever|provided|assum(e|ing)|suppos(e|ing)|case|on|as long as|unless)\b"
    r"(?P<rest>((?!\b(then|where|let|define)\b).)*)"
)
_SOME = (
    r"(even|odd|(non-?)?(positive|negative|zero)|small|large|integer|prime|symmetric|diagonal|orthogonal|unit|"
    r"invertible|definite|some|certain)"
)
_OF_SOME = re.compile(rf"\b{_SOME}( [\w-]+){{0,2}} \$|\$ (is |are )?(\w+ )?{_SOME}\b")
_SUPPOSES = re.compile(
    r"\b(if|when|suppos(e|ing)|case|contradiction|contrary|for (instance|example)|our experiments)\b"
    r"|^(on th(e|is)( [\w-]+)? event|initially|at (initiali|the start)|for the [\w-]+ (loss|kernel|model|prior),)"
)
_LEAVES = re.compile(
    r"\b(general(ly)?|otherwise|else|impossible|absurd|contradict\w*|cases?|conversely|other hand|instead|now"
    r"|bad event|event fails|complement|after training|for the [\w-]+ (loss|kernel|model|prior)|for the theory)\b"
)
_NEXT_CASE = re.compile(
    r"\b(always|arbitrary|if|when(ever)?|suppose|assume|for( all| any| every)?( \w+){0,2} \$)(?!\w)"
)
_SETS_THE_SCENE = re.compile(r"suppose\b(?!.*\b(if|when|case|first|contradiction|contrary)\b).{30}")
_ADDS = re.compile(r"\b((also|further) (suppose|assume)|(suppose|assume) (also|further))\b")
_FOR_ALL = re.compile(r"\bfor (all|any|every|each) \$")
_OWN_PROVISO = re.compile(r"^[\s,]*(if|for|when|whenever|provided)\b[^.]*\.")
_OTHER_BRANCH = re.compile(r"[\s,]*and\s+(it is\s+)?\S+\s+(otherwise|else)\b")
_LOOSELY = re.compile(
    r"(?i)up to|exponent|approximat|(first|second|leading).order|lineari[sz]|Taylor|Stirling|asymptotic"
    r"|modulo|proportional"
)
_EXPLAINS_A_SIGN = re.compile(r"(?i)\b(writ(e|ten|ing)|denot|mean|stand|notation|symbol|sign|indicat)")
_A_PARAMETER = re.compile(r"\b(step[ -]?(size|length)s?|rates?|parameters?|constants?|factors?|coefficients?)\s*$")
_REWRITES = re.compile(r"\b(rewrit\w+|re-?param\w+|in terms of|chang\w+ (of )?variables?|as a function of)\b")
_INLINE_CUES = {"de": Cue.DEFINE, "le": Cue.LET, "wh": Cue.WHERE, "as": Cue.ASSUME, "su": Cue.ASSUME}


def cue(display: Display) -> Cue:
    sentence = last_sentence(display.lead)
    if _SOLVE.search(sentence):
        return Cue.SOLVE
    clause = "" if sentence.endswith(".") else _CONCLUDES.split(sentence)[-1]
    default = Cue.ASSUME if _is_laid_down(display) else Cue.NONE
    return next((kind for kind, pattern in _CUES.items() if re.search(pattern, clause)), default)


def _is_laid_down(display: Display) -> bool:
    return any(_LAYS_DOWN.match(kind) for kind, _ in display.setting.blocks)


def inline_cue(display: Display) -> Cue:
    """A formula inside a sentence defines only straight after the word, or after another such formula and "and"."""
    lead, words = display.lead, unmarked(display.lead)
    if match := _INLINE.search(words):
        return _INLINE_CUES[match[1][:2]]
    if _is_laid_down(display):
        return Cue.ASSUME
    is_concluded = _CONCLUDES.search(last_sentence(lead).removesuffix("such that"))
    return Cue.NONE if is_concluded and not (_CASE.search(words) or is_turned(lead)) else Cue.CASE


def is_turned(lead: str) -> bool:
    """After "unless" or "or", a formula in a sentence is a condition, but not the one that it states."""
    return _TURNS.search(lead.lower()) is not None


def is_one_branch(display: Display) -> bool:
    """As the i = j of "it is 1 if i = j and 0 otherwise" is."""
    return display.lead.rstrip().endswith(" if") and _OTHER_BRANCH.match(display.tail) is not None


def loosens_equality(lead: str, tail: str) -> bool:
    return _LOOSELY.search(f"{last_sentence(lead)} {rest_of_sentence(tail)}") is not None


def explains_a_sign(lead: str, tail: str) -> bool:
    return _EXPLAINS_A_SIGN.search(f"{last_sentence(lead)} {rest_of_sentence(tail)}") is not None


def names_a_parameter(lead: str) -> bool:
    return _A_PARAMETER.search(lead) is not None


def is_quantified(lead: str) -> bool:
    return _QUANTIFIED.search(lead) is not None


def is_for_some(lead: str) -> bool:
    return _FOR_SOME.search(lead) is not None


def is_among_the_quantified(lead: str) -> bool:
    """As the y of "for all x and y" is."""
    return _QUANTIFIED_LIST.search(lead) is not None


def is_unrestricted(tail: str) -> bool:
    """Whether "for all t" ends here, and goes on with no "such that" or the like."""
    return _UNRESTRICTED.match(tail) is not None


def changes_the_subject(words: str) -> bool:
    """Whether a display that starts with = after these words may have another left side than the last."""
    return _OTHER_SUBJECT.search(unmarked(words)) is not None


def is_proof(heading: str) -> bool:
    """Such a heading starts no new subject."""
    return _PROOF.match(heading) is not None


def is_side_of_a_claim(name: str) -> bool:
    return _SIDE_OF_A_CLAIM.search(name) is not None


class Proviso(NamedTuple):
    """Where the sentence round a formula may limit it. A formula there is counted from it: -1 is the one before."""

    formulas: dict[int, bool]  # each with whether words limit it, as in "for even $i$"
    is_supposed: bool  # it is one case, or is supposed for the sake of argument


def proviso(display: Display) -> Proviso:
    before, after = last_sentence(display.lead), rest_of_sentence(display.tail)
    before = "" if before.endswith(".") else before
    formulas = {}
    for sentence, first in ((before, -before.count(FORMULA)), (after, 1)):
        for clause in _UNDER.finditer(sentence):
            worded = {match.start() + match[0].index(FORMULA) for match in _OF_SOME.finditer(sentence, *clause.span())}
            for at in (at for at in range(*clause.span()) if sentence[at] == FORMULA):
                formulas[first + sentence.count(FORMULA, 0, at)] = at in worded
    return Proviso(formulas, _SUPPOSES.search(before) is not None)


def has_left_the_case(case: Display, last: Display, display: Display) -> bool:
    """Whether the words between two formulas may turn from a case to another, or to all."""
    own, stop, rest = _OWN_PROVISO.sub("", last.tail).partition(".")
    own = _FOR_ALL.sub("", own) if last is case else own  # as in "suppose A, and B for all x"
    words = unmarked(own + stop + rest + " " + display.lead * (len(last.tail) == REACH))
    words = _ADDS.sub("", words) if last_sentence(case.lead).startswith("suppose") else words
    is_scene = _SETS_THE_SCENE.match(last_sentence(case.lead))
    has_turned = last is case and turns_away(case.tail, display.lead)
    return bool(has_turned or _LEAVES.search(words) or (_NEXT_CASE.search(words) and not is_scene))


def rewrites(lead: str) -> bool:
    return _REWRITES.search(last_sentence(lead)) is not None
