"""The words by which the sentence round a formula may deny it, or claim less than it says."""

import re

from symbound.prose.sentences import last_sentence, rest_of_sentence, unmarked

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
    r"|unit|binary(?= label)|cent(e?red)|normali[sz]ed|integers?|even|odd|eigen\w+|parallel|equal|triangular"
    r"|rotation)\b"
)
_OF_MATRICES = r"symmetr(ic|y)|commute|diagonal|idempotent|(semi)?definite|eigenvector"
_OF_ARRAYS = r"orthogonal(ity)?|orthonormal|projection|unit (vector|norm|length)"
_OF_ANY = (
    r"whitened|cent(e?red)|binary(?! (classif|cross|entropy|logistic))|nonnegative|probabilities|sums? to (one|1)"
    r"|minimi[sz]er|solution|sample mean|(greater|less|larger|smaller) than|at (least|most)|same sign"
    r"|unit interval|a probability"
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
    r"|with probability\b|or \$|initially\b|(plus|minus|times)\b|(if|when|whenever|on) the [a-z]"
    r"|for (non-?)?(positive|negative|even|odd|small|large)\b|and extend)"
)
_ROUGHLY = re.compile(
    r"\b((dropp|ignor|neglect|omitt|discard)(ing|ed)|we (drop|ignore|neglect|omit|discard))\b"
    r"[^.,]{0,40}\b(term|constant|factor)s?"
    r"|\bup to (an? )?(\w+ )?(constant|factor|term|sign|scal|normali)\w*"
    r"|\b(to|a) (first|second|leading)[ -]order\b(?! (method|algorithm|optimi|oracle|stationary))"
    r"|\b(we|can) approximate|\bapproximat(ing|ely)(?! (distribution|famil|posterior))|\blineari[sz](e|ing)"
    r"|\bin the limit|^in expectation|\basymptotically(?! (normal|unbiased|efficient|optimal))"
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
_TOTAL_MEAN = re.compile(
    r"(?<!law of )\b(total|full|unconditional) (expectation|mean)s?\b|expectations? over (all|the (whole|entire))\b"
)
_IN_GENERAL = re.compile(r"\b(in general|generally|necessarily|typically|usually)\b[^.]*$", re.IGNORECASE)


def qualifier(lead: str, tail: str, rank: int) -> str:
    """The words by which the sentence round a display may deny it, or claim it of some values only.

    The rank is 2 for a formula with a matrix, 1 for one with a vector or a size, and otherwise 0.
    """
    sentence = last_sentence(lead)
    before = _NOT_FOR_ALL.search(sentence) or (_ONE_DIMENSION.search(sentence) if rank else None)
    before = None if sentence.endswith(".") else before
    match = before or _GOES_ON.match(tail)
    return " ".join(match[0].strip(" ,\n").split()) if match else ""


def condition_in_words(lead: str, tail: str, reason: str, rank: int) -> str:
    """The "symmetric" of "If A is symmetric, then", of "since A is symmetric", or of a reason in the row."""
    sentence, paragraph = last_sentence(lead), " ".join(unmarked(lead).split())
    conditions = map(_CONDITIONAL.search, (sentence, rest_of_sentence(tail), f"if {reason.lower()}"))
    matches = filter(None, (*conditions, _LAID_DOWN.search(paragraph), *(p.search(sentence) for p in _REASONS)))
    idle = ("of_arrays", "of_matrices")[rank:]
    return next((match["word"] for match in matches if not any(map(match.groupdict().get, idle))), "")


def is_one_case(tail: str) -> bool:
    """Whether the words after a formula are like "if $x > 0$, and 0 otherwise"."""
    return _ONE_CASE.match(tail) is not None


def approximation(lead: str, tail: str) -> str:
    """The words by which the sentence round an equation says that it leaves something out."""
    match = _ROUGHLY.search(last_sentence(lead)) or _ROUGHLY.search(rest_of_sentence(tail))
    return match[0] if match else ""


def is_loose(lead: str) -> bool:
    """After "in general", ≠ says only that two things can differ."""
    return _IN_GENERAL.search(lead) is not None


def total_mean(lead: str, reason: str) -> str:
    """The words by which a step says that its means are not conditional."""
    match = _TOTAL_MEAN.search(f"{last_sentence(lead)} {reason.lower()}")
    return match[0] if match else ""
