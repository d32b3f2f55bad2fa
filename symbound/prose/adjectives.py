"""What the adjectives round a letter say of it."""

import re
from collections.abc import Iterator

from symbound.prose.sentences import unmarked

# What an adjective says of a letter, as the hypothesis that a user would write.
_ADJECTIVES = {
    r"positive[ -]definite|spd|pd": r"{} \text{{ is positive definite}}",
    r"positive[ -]semi-?definite|psd|(sample )?covariance|precision": r"{} \text{{ is positive semidefinite}}",
    r"symmetric|hessian|correlation": r"{} \text{{ is symmetric}}",
    r"invertible|non-?singular": r"{} \text{{ is invertible}}",
    r"singular(?! (value|vector|point))|non-?invertible": r"\det {} = 0",
    r"orthogonal(?= matri)": r"{0}^\top {0} = I",
    r"positive(?![ -](semi|def))|standard deviation|learning rate|step[ -]?size": "{} > 0",
    r"non-?negative(?! def)": r"{} \geq 0",
    r"radius|diameter|regulari[sz]ation (parameter|strength)": r"{} \geq 0",
    r"negative(?![ -](semi|def))": "{} < 0",
    r"convex(?! (set|comb|hull|sub|cone|body|domain))": r"{} \text{{ is convex}}",
    r"concave": r"{} \text{{ is concave}}",
    r"differentiable": r"{} \text{{ is differentiable}}",
    r"constants?|deterministic": r"{} \text{{ is constant}}",
}
_ANY = re.compile("|".join(rf"(?<![\w-])(?P<a{k}>{words})(?![\w-])" for k, words in enumerate(_ADJECTIVES)))
_PREDICATE = re.compile(
    r" (?:each |both )?(?:is|be|are|denotes?) ((?:(?!(?:of|in|on|for|to|if|when|with|that|which)\b)[\w.-]+,? ?){1,8})"
)
_APPOSITION = re.compile(
    r"\b(?:an?|the|and|any|every|all|for|with|has|have) "
    r"((?:(?!(?:of|in|on|for|to|if|is|are|that|and)\b)[\w-]+,? ){1,4})(?:\$,? ?(?:and )?)+$"
)
_STARTS_ANEW = re.compile(
    r", ?$|\b(where|with|when|then|let|since|so|while|but|which|as|by|at)\b|(matri\w+|function|vector),"
)
_HARMLESS = re.compile(
    r"an?|the|its|their|our|some|any|two|both|also|all|strictly|real(-valued|s)?|square|fixed|given|known|unknown"
    r"|arbitrary"
    r"|random|small|finite|twice|continuous(ly)?|smooth|bounded|proper|closed|diagonal|full-rank|measurable|initial"
    r"|prior|posterior|noise|empirical|population|error|data|matri(x|ces)|numbers?|scalars?|integers?|functions?"
    r"|losse?s?"
    r"|objective|(hyper-?)?parameters?|variables?|vectors?|weights?|coefficients?|sequence|i\.?i\.?d\.?|independent|quantity|values?|\$|0"
)
_OWNED = re.compile(r"\b(of|in|on|for|between|to|at|by) (\$,? ?(and )?)+$")  # the mean of $a$ is positive
_OWNED_NOUN = re.compile(
    r"\bof (the|each|every|all|an?|our|this|these|its)( (?!(that|which|and|where|if|let|assume)\b)[\w-]+){0,3} \$$"
)
_VERB = re.compile(r" (is|are|has|have) ")
_QUALIFIED = re.compile(r"(on|in|if|when|for (some|small|large))\b")
_OF_A_PAIR = re.compile(r"\b(covariance|correlation)\b[^.]{0,20}\b(of|between) \$ (and|with) \$")


def properties(before: str, after: str, count: int = 1) -> Iterator[str]:
    """Patterns for the hypotheses that "a positive definite matrix $" and "$ is positive definite" state."""
    before, after = unmarked(before), unmarked(after)
    if "respectively" in after.partition(". ")[0]:
        return
    if (apposition := _APPOSITION.search(before)) and not _STARTS_ANEW.search(apposition[1]):
        yield from _stated(apposition[1], count)
    if (predicate := _PREDICATE.match(after)) and not is_owned(before, after):
        phrase, stop, _ = predicate[1].partition(". ")
        if stop or not _QUALIFIED.match(after, predicate.end()):
            yield from _stated(phrase, count)


def _stated(phrase: str, count: int) -> Iterator[str]:
    """A word that is not known may change what its neighbours mean, as in "weakly convex" and "positive sample"."""
    parts = re.split(r",| and(?: |$)", phrase.strip(" ."))
    known = [part for part in parts if all(map(_HARMLESS.fullmatch, _ANY.sub(" ", part).split()))]
    if re.search(r"\b(not|or|nor)\b", phrase) or (count > 1 and len(known) < len(parts)):
        return
    hypotheses = list(_ADJECTIVES.values())
    yield from (hypotheses[int(str(match.lastgroup)[1:])] for part in known for match in _ANY.finditer(part))


def is_owned(before: str, after: str = "") -> bool:
    """In "the gradient of the loss f is", what follows is not said of f. After "f, which is" it is."""
    return bool(_OWNED.search(unmarked(before)) or (_OWNED_NOUN.search(unmarked(before)) and _VERB.match(after)))


def relates_two(words: str) -> bool:
    """The covariance of two variables has neither a sign nor symmetry."""
    return _OF_A_PAIR.search(" ".join(unmarked(words).split())) is not None
