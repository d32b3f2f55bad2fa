"""What the sentence before a formula says of it.

These are guesses. They may find a definition or withhold an alarm, and never make a hypothesis.
"""

import re
from collections.abc import Iterator, Sequence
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
    Cue.DEFINE: r"\b((re)?define|defining|denote|denoting|abbreviate)\b[^,]*$|\bdefined (as|by)\W*$",
    Cue.ASSUME: r"\b(assume|assuming|suppose|require|impose|if|whenever|subject to|constraints?|assumptions?)"
    r"( (now|also|further|that|the|following|to|contrary|for|a|contradiction|towards?|by way of))*[\s:,]*$"
    r"|\b(assume|suppose)\b[^,]*\b(satisf\w+|obeys?|solves?)\W*$"
    r"|\b(updates?|update rule( is)?|iterates?)\W*$"
    r"|\b(loss of generality|wlog|w\.l\.o\.g|otherwise|(condition|constraint)s?( is| are| reads| becomes)?|needs?"
    r"|requires?|choose|pick|choosing|suffices to take|provided|as long as|when|in the case)( that)?\W*$",
    Cue.LET: r"\b(let|letting|put|set|instead (use|take|consider))\W*$",
    Cue.WHERE: r"\b(where|with)\W*$|\bwhere\b[^,]*\b(is|are|denotes)\b[^,]*$",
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
_NOT_FOR_ALL = re.compile(
    r"\b(not (true|hold|have|follow|the case|generally|always|necessarily|imply|conclude)|cannot|false|wrong(ly)?"
    r"|fails?|incorrect(ly)?|mistaken(ly)?|tempting|contradiction|for some|there (exists?|is an?|is some|are)|unless"
    r"|(?<!makes a )mistake(?! bound)|naive(ly)?(?! bayes)|might (expect|think|guess|hope)|is it true"
    r"|modulo|in expectation|with (high )?probability|(seek|(want|wish|need) to find|look for)(?= \$)"
    r"|consider the( \w+)? equation|(problem|boundary|hyperplane|constraint set) (is|reads)(?=\W*$)"
    r"|such that(?=\W*$)|only (if|when|for)|if and only if|iff|whether|equality holds|system(?=\W*$))\b"
)
_ONE_DIMENSION = re.compile(r"\b(one|scalar|univariate)[ -](dimension(al)?|case)\b")
_CONDITIONAL = re.compile(
    r"\b(if|when|whenever|for|provided|assum\w+|suppos\w+|let|case|where)\b.{0,60}?\b(?P<word>(anti|skew)?symmetr(ic|y)"
    r"|commut\w+|ortho\w+|diagonal|(semi)?definite|psd|spd|(non)?(positive|negative)|small|large|idempotent|projection"
    r"|unit|cent(e?red)|normali[sz]ed|integers?|even|odd|eigen\w+|parallel|equal|triangular|rotation)\b"
)
_OF_MATRICES = r"symmetr(ic|y)|commute|diagonal|idempotent|(semi)?definite|eigenvector"
_OF_ARRAYS = r"orthogonal(ity)?|orthonormal|projection|unit (vector|norm|length)"
_OF_ANY = (
    r"whitened|cent(e?red)|binary(?! (classif|cross|entropy|logistic))|nonnegative|probabilities|sums? to (one|1)"
    r"|minimi[sz]er|solution|sample mean"
)
_PROPERTY = rf"\b(?P<word>(?P<of_matrices>{_OF_MATRICES})|(?P<of_arrays>{_OF_ARRAYS})|{_OF_ANY})\b"
_LAID_DOWN = re.compile(rf"\b(let|assume|suppose)\b[^.]{{0,60}}?{_PROPERTY}")
_REASONS = (
    re.compile(rf"\b(since|because|as|by|using)\b(?=[^.,]{{0,40}}\$)[^.,]{{0,40}}?{_PROPERTY}"),
    re.compile(rf"(\$|\b(is|are)) (\w+ )?{_PROPERTY}[^.]{{0,20}}\b(so|hence|thus|therefore)\b"),
    re.compile(r"\bby [^.,]{0,20}\b(?P<word>assumption|hypothesis|smoothness|lipschitz\w*)"),
)
_ONE_CASE = re.compile(
    r"[\s,]*((if|for|when|whenever)\b((?!\b(unless|as|since|because)( \w+ed)? otherwise)[^.]){0,60}\b(otherwise|else)\b"
    r"|with probability\b|or \$|initially\b)"
)
_ROUGHLY = re.compile(
    r"\b((dropp|ignor|neglect|omitt|discard)(ing|ed)|we (drop|ignore|neglect|omit|discard))\b"
    r"[^.,]{0,40}\b(term|constant|factor)s?"
    r"|\bup to (an? )?(\w+ )?(constant|factor|term|sign|scal|normali)\w*"
    r"|\b(to|a) (first|second|leading)[ -]order\b(?! (method|algorithm|optimi|oracle|stationary))"
    r"|\b(we|can) approximate|\bapproximat(ing|ely)(?! (distribution|famil|posterior))|\blineari[sz](e|ing)"
    r"|\bin the limit|\basymptotically(?! (normal|unbiased|efficient|optimal))"
    r"|\babsorb(ing|ed)?\b(?! the (bias|intercept))|\babus(e of|ing) notation"
)
_GOES_ON = re.compile(
    r"[\s,]*((but|[Hh]owever,) )?(\(?(which|that|this) )?((is|holds|are|hold) )?"
    r"(only\b|unless|except|is (false|wrong|not)|fails|cannot"
    r"|for (some|small|large|suitable|sufficiently|almost|at least|a suitable)|(does|do|need) not|up to|in the limit"
    r"|(for|where \$ is) (an?|some) ((absolute|universal|numerical|suitable) constant|constant (independent|that))"
    r"|(a )?contradict|absurd|impossible"
    r"|approximately|to (first|second|leading) order|with (high )?probability|has (\w+ ){1,3}(solution|root))"
)
_RANDOM_BEFORE = re.compile(r"\b(random (variable|vector|matri)\w*|noise( term| vector)?)\s*(\$,?\s*(and\s*)?)*$")
_RANDOM_AFTER = re.compile(
    r"\s+(is|be|are|denotes?)\s+([\w.,-]+\s+){0,4}(random|Gaussian|normal(ly)?|i\.i\.d|drawn|sampled|distributed)\b"
)
_DEPENDS = re.compile(
    r",? (which )?((also|itself|both|may|can|\w+ly) ){0,2}((is|be|are|as) (?!not? )(\w+ ){0,3}functions? of"
    r"|depends? (\w+ly )?(up)?on|var(y|ies) with|(is|are) computed from)"
    r"( (?!(not|but|while|whereas|when|if|dimension)\b)\w+){0,3} ?$"
)
_WITH_RESPECT = re.compile(r"(respect to|w\.r\.t\.?)\W*$")
_LISTED = r"\s*(\$,?\s*(and\s*)?)+$"
_SPACES = {
    r"complex(-valued)?( (numbers?|scalars?|vectors?|matri(x|ces)))?": r"\mathbb{C}",
    r"matri(x|ces)": r"\mathbb{R}^{d \times d}",
    r"vectors?": r"\mathbb{R}^{d}",
    r"scalars?|real numbers?": r"\mathbb{R}",
}
_JOINS = r"(of|in|into|on|with|for|to|that|which|whose|such|and|or|from|by|as|at|over|where|when|given|so|then|not)\b"
_BEFORE_KIND = rf" (each )?(is|be|are|denotes?) (an? |the )?((?!{_JOINS}|an? |the )[\w-]+,? ){{0,4}}?"
_AFTER_KIND = rf"(?= ?[^\w -]| ?$| ({_JOINS}|\w+(ing|ed)\b))"  # and no noun, as in "the matrix rank"
_MEASURE = re.compile(r"\b(number|dimension|size|rank|length|norm)s? of [^.,$]*[$, and]*$")
_QUANTIFIED = re.compile(r"\bfor( all| any| every| each)?\s*$", re.IGNORECASE)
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


def is_quantified(lead: str) -> bool:
    return _QUANTIFIED.search(lead) is not None


def qualifier(lead: str, tail: str, rank: int) -> str:
    """The words by which the sentence round a display may deny it, or claim it of some values only.

    The rank is 2 for a formula with a matrix, 1 for one with a vector or a size, and otherwise 0.
    """
    sentence = _last_sentence(lead)
    before = _NOT_FOR_ALL.search(sentence) or (_ONE_DIMENSION.search(sentence) if rank else None)
    before = None if sentence.endswith(".") else before
    match = before or _GOES_ON.match(tail)
    return " ".join(match[0].strip(" ,\n").split()) if match else ""


def condition_in_words(lead: str, tail: str, reason: str, rank: int) -> str:
    """The "symmetric" of "If A is symmetric, then", of "since A is symmetric", or of a reason in the row."""
    sentence, paragraph = _last_sentence(lead), " ".join(_MARKUP.sub("", lead.lower()).split())
    conditions = map(_CONDITIONAL.search, (sentence, _rest_of_sentence(tail), f"if {reason.lower()}"))
    matches = filter(None, (*conditions, _LAID_DOWN.search(paragraph), *(p.search(sentence) for p in _REASONS)))
    idle = ("of_arrays", "of_matrices")[rank:]
    return next((match["word"] for match in matches if not any(map(match.groupdict().get, idle))), "")


def is_one_case(tail: str) -> bool:
    """Whether the words after a formula are like "if $x > 0$, and 0 otherwise"."""
    return _ONE_CASE.match(tail) is not None


def approximation(lead: str, tail: str) -> str:
    """The words by which the sentence round an equation says that it leaves something out."""
    match = _ROUGHLY.search(_last_sentence(lead)) or _ROUGHLY.search(_rest_of_sentence(tail))
    return match[0] if match else ""


def _rest_of_sentence(tail: str) -> str:
    return " ".join(_SENTENCE_END.split(tail)[0].split()) if tail.lstrip(" ,\n")[:1].islower() else ""


def calls_random(before: str, after: str) -> bool:
    """Whether the words round a letter are like "the random vector $y$" or "let $y$ be Gaussian"."""
    return bool(_RANDOM_AFTER.match(after) or _RANDOM_BEFORE.search(before[-60:]))


def calls_dependent(before: str, after: str) -> bool:
    """Whether the words after a letter are like "is a function of", and so tie it to the next one."""
    return bool(_DEPENDS.match(_on_one_line(after))) and not _WITH_RESPECT.search(before[-40:])


def spaces_in_words(names: Sequence[str], before: str, after: str) -> Iterator[tuple[Sequence[str], str]]:
    """The sets that words put letters in, as "for matrices" before them and "be a complex number" after them do."""
    before, after = _on_one_line(before[-80:]), _on_one_line(after)
    for kind, space in _SPACES.items():
        if (match := re.search(rf"\b({kind}){_LISTED}", before)) and not _MEASURE.search(before):
            listed = names[:-1] if re.match(r" (is|denotes) ", after) and names[1:] else names
            yield listed if match[1].endswith("s") else names[:1], space
        if match := re.match(rf"{_BEFORE_KIND}({kind}){_AFTER_KIND}", after):
            yield names[-1:] if re.match(r" (is|\w+ an?) ", after) else names, space


def space_of_size(between: str, size: str, after: str) -> str:
    """The set that "be an $m \\times n$ matrix" names."""
    match = re.match(r" ([\w-]+ ){0,3}(matri|identity)", _on_one_line(after))
    if not (match and r"\times" in size and re.fullmatch(_BEFORE_KIND, _on_one_line(between))):
        return ""
    return r"\mathbb{C}" if "complex" in between + match[0] else rf"\mathbb{{R}}^{{{size}}}"


def _on_one_line(words: str) -> str:
    return re.sub(r"[\s~]+", " ", words[:200])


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
