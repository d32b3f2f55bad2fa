"""The words by which a document assumes something, and those by which it concludes."""

import re
from collections.abc import Iterator

from symbound.prose.sentences import last_sentence, unmarked

_CONCLUDES = re.compile(r"(^|[.,;:] ?|\$ )then\b|\b(it holds|we have|there holds|the following holds?)\b")
_ANNOUNCES = re.compile(r"\b(show|prove|verify|claim|derive|demonstrate)( that| the following( \w+)?)?[^.]{0,80}$")
_SHOWN = re.compile(r"\b(can|easy to|to|this|which|one|simple|readily|may) (\w+ )?(show|prove|verify|derive)")
_AIMS = re.compile(r"\b(want|need|wish|remains|suffices|going|goal is|have) to (show|prove|verify)")
_DENIED = re.compile(
    r"\b(unless|except|not|no|never|nor|or|either|neither|some|exists?|only|whether|iff|cannot|without|might|would"
    r"|were|drop\w*|relax\w*|remove\w*|often|usually|sometimes|many|others?|prior work|e\.g)\b|n't\b"
)
_DENIED_AFTER = re.compile(
    r"[\s,)]*(or\b|((is|are|does|do|need|may|can) ?not|is (false|wrong|violated|impossible|too)|fails?|never|for some"
    r"|with (high )?probability|only|except|unless)\b)"
)
_LAYS_DOWN = re.compile(r"\b(let|assum\w+|suppose|where|given|consider|fix|throughout|here|denotes?)\b")
_IN_A_CASE = re.compile(r"\b(if|for|when|whenever|provided|at|case|as long as|setting|taking|choosing)\b[^.,]*$")
_SUPPOSES = re.compile(r"\b(if|when|suppos(e|ing)|case|contradiction|contrary|first|for now|moment)\b")
_TRAILS = re.compile(
    r"[\s,(]*((which )?holds |valid )?(if|for|when|whenever|provided|as long as)\b((?!\b(if|while|but|then)\b)[^.;])*"
)

# What an adjective says of a letter, as the hypothesis that a user would write.
_ADJECTIVES = {
    r"positive[ -]definite|spd|pd": r"{} \text{{ is positive definite}}",
    r"positive[ -]semi-?definite|psd|covariance|precision": r"{} \text{{ is positive semidefinite}}",
    r"symmetric|hessian|correlation": r"{} \text{{ is symmetric}}",
    r"invertible|non-?singular": r"{} \text{{ is invertible}}",
    r"orthogonal(?= matri)": r"{0}^\top {0} = I",
    r"positive(?![ -](semi|def))|standard deviation|learning rate|step[ -]?size": "{} > 0",
    r"non-?negative(?! def)": r"{} \geq 0",
    r"negative(?![ -](semi|def))": "{} < 0",
    r"(?<!strongly )(?<!strongly-)convex(?! (set|comb|hull|sub|cone|body|domain))": r"{} \text{{ is convex}}",
    r"(?<!strongly )(?<!strongly-)concave": r"{} \text{{ is concave}}",
    r"differentiable": r"{} \text{{ is differentiable}}",
    r"constants?|deterministic": r"{} \text{{ is constant}}",
    r"i\.?i\.?d\.?|independent and identically distributed": r"{} \text{{ are i.i.d.}}",
}
_ANY = re.compile("|".join(rf"(?<![\w-])(?P<a{k}>{words})(?![\w-])" for k, words in enumerate(_ADJECTIVES)))
_PREDICATE = re.compile(
    r" (?:each |both )?(?:is|be|are|denotes?) ((?:(?!(?:of|in|on|for|to|if|when|with|that|which)\b)[\w.-]+,? ?){1,8})"
)
_APPOSITION = re.compile(
    r"\b(?:an?|the|and|any|every|all|for|with) "
    r"((?:(?!(?:of|in|on|for|to|if|is|are|that|and)\b)[\w-]+,? ){1,4})(?:\$,? ?(?:and )?)+$"
)
_MEASURES = {"smooth": "smooth", "strongly convex": "strongly convex", "lipschitz": "Lipschitz"}
_MEASURED = re.compile(rf" ?-({'|'.join(_MEASURES)})(?! (grad|hess))")


def concludes(lead: str) -> bool:
    """Whether the hypotheses of a theorem end in these words."""
    return _CONCLUDES.search(" ".join(unmarked(lead).split())) is not None


def announces(lead: str) -> bool:
    """Whether the formula after these words is still to be proved."""
    sentence = last_sentence(lead)
    return bool(_ANNOUNCES.search(sentence) and (_AIMS.search(sentence) or not _SHOWN.search(sentence)))


def is_asserted(lead: str, tail: str) -> bool:
    """Whether nothing in its sentence denies a formula, or makes it one of several alternatives."""
    sentence = last_sentence(lead)
    return not ((_DENIED.search(sentence) and not sentence.endswith(".")) or _DENIED_AFTER.match(unmarked(tail)))


def lays_down(lead: str) -> bool:
    sentence = last_sentence(lead)
    return bool(_LAYS_DOWN.search(sentence)) and not concludes(sentence) and not sentence.endswith(".")


def is_in_a_case(lead: str) -> bool:
    return _IN_A_CASE.search(last_sentence(lead)) is not None


def supposes(lead: str) -> bool:
    """Whether its sentence takes something up for a while."""
    return _SUPPOSES.search(last_sentence(lead)) is not None


def trails(lead: str) -> bool:
    """Whether the words between a display and a formula make that a condition of the display."""
    return _TRAILS.fullmatch(unmarked(lead)) is not None


def properties(before: str, after: str) -> Iterator[str]:
    """Patterns for the hypotheses that "a positive definite matrix $" and "$ is positive definite" state."""
    phrases = (_APPOSITION.search(unmarked(before)), _PREDICATE.match(unmarked(after)))
    for phrase in (match[1].partition(". ")[0] for match in phrases if match):
        if not _DENIED.search(phrase) and not re.search(
            r"\b(non|skew|anti|locally|almost|quasi|log)\b(?!-(neg|sing))", phrase
        ):
            hypotheses = list(_ADJECTIVES.values())
            yield from (hypotheses[int(str(match.lastgroup)[1:])] for match in _ANY.finditer(phrase))


def measured_property(after: str) -> str:
    """The "smooth" of "$L$-smooth"."""
    match = _MEASURED.match(unmarked(after).replace("strongly-", "strongly "))
    return _MEASURES[match[1]] if match else ""
