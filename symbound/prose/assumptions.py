"""The words by which a document assumes something, and those by which it concludes."""

import re
from functools import lru_cache
from operator import add
from typing import NamedTuple

from symbound.prose.sentences import last_sentence, rest_of_sentence, unmarked
from symbound.source.blocks import ITEM, TOPIC

_CONCLUDES = re.compile(r"(^|[.,;:] ?|\$ )then\b|\b(it holds|we have|there holds|the following holds?)\b")
_ASSUMES = re.compile(
    r"\b(let|assum\w+|suppose|if|consider|define|given)\b(?!.*, [^,]*\b(is|satisf|ha[sv]))|^(and|with|where)\b"
)
_ANNOUNCES = re.compile(r"\b(show|prove|verify|claim|derive|demonstrate)( that| the following( \w+)?)?[^.]{0,80}$")
_SHOWN = re.compile(r"\b(can|easy to|to|this|which|one|simple|readily|may) (\w+ )?(show|prove|verify|derive)")
_AIMS = re.compile(r"\b(want|need|wish|remains|suffices|going|goal is|have) to (show|prove|verify)")
_DENIED = re.compile(
    r"\b(unless|except|not|no|never|nor|or|either|neither|some|exists?|only|whether|iff|cannot|without|might|would"
    r"|were|drop\w*|relax\w*|remove\w*|often|usually|sometimes|many|others?|prior work|e\.g|avoid\w*|tempting"
    r"|instead of|rather than|one of|resp|event|probability that|test|called|said to|false|previous|earlier work)\b"
    r"|\bimpossible\b|n't\b"
    r"|\b(set|number|fraction) of\b.*\b(where|with|which|that)\b|\bif\b.*\bthen\b"
    r"|\b(those|(first|last|earliest) (time|round|step|iteration|index)( \$)?|^(arms|rounds|states|points))"
    r" (with|where|when|that|such that|(at|in|for) which)$"
)
# At the start of a sentence these name a constant for all that follows, or the case that the text is in.
_NO_DENIAL = re.compile(
    r"^(?P<start>((?!\b(for|if|when|each|every|any)\b)[^$])*?)there exists?\b|^on th(e|is)( [\w-]+)? event\b"
)
_DENIED_AFTER = re.compile(
    r"[\s,)]*(or\b|((is|are|does|do|need|may|can) ?not|is (false|wrong|violated|impossible|too)|fails?|breaks|never"
    r"|for some|up to|asymptotically|to (first|second|leading) order"
    r"|with (high )?probability|only|except|unless|if|when|whenever|resp|on average"
    r"|in expectation)\b|\(resp\b|[^.?]*\?)"
)
# A hypothesis is taken at its word only in a sentence of a known form. Any other may mean something else by it.
_OPENS = re.compile(
    r"(.*[$,(] ?(?=where|with)|\W*(\(?\w{1,3}\) )?((now|next|first|further|furthermore|moreover|also|here|then|and"
    r"|finally|in addition|additionally|again|so|thus|hence|we|will|shall|always|throughout( the| this)?( \w+)?"
    r"|for simplicity"
    r"|in (this \w+|what follows|the following|particular)|to this end|as before|formally|specifically|valid|holds"
    r"|which|case \w+):?,? )*)"
    r"(let|assum(e|ing)|suppose|fix|consider|given|where|with|if|for(?! (example|instance))|when|whenever|define|denote"
    r"|take|taking|choose|choosing|set|setting|put|provided|as long as|subject to|at|\$|$)(?!\w)"
)
_CLOSES = re.compile(
    r"\s*([.,;:)(•$]|$|(and|be|is|are|denotes?|with|such that|where|holds?[.,]|then|we|it|the|this|to be|satisf\w+|so"
    r"|has|have|gives|yields|for( all| any| each| every)? \$)(?!\w))"
)
_AFTER_A_NOUN = re.compile(r"\b(of|the( [\w-]+){1,2})\s*$")
_BEFORE_A_VERB = re.compile(r"\s*(is|has|satisfies|follows)\b")
_A_PREDICATE = re.compile(
    r"\s*((is|are) (also )?(an? ([\w-]+ )?(eigen\w+|solution|m(in|ax)imi[sz]er|estimator|norm|kernel|\w*martingale"
    r"|function|matrix|vector|basis|projection|contraction|density|distribution|(sub)?gradient|fixed point)"
    r"|orthogonal|orthonormal|unbiased|convex|concave|invertible|symmetric|positive|independent|distributed)\b"
    r"|follows an? (?!(similar|standard|direct|simple)))"
)
_A_REASON = re.compile(
    r"\b(us(e[sd]?|ing)|since|because|the fact|follows|due to|thanks to|comes|consequence|holds (as|by)|by|impl\w+"
    r"|appl(y|ies|ied|ying)|not(e|ice|ing)|observ(e|ing)|recall(ing)?|i\.e\.|clearly|obviously|trivially|inequality"
    r"|we (?!((also|further|now|will|shall|have|always|can|may) )*"
    r"(assum|suppos|set|let|defin|denot|t(ake|ook)|cho+se|pick|fix|put|requir|writ|wrote|consider|\$|$))\w+)(?!\w)"
    r"((?!\b(let|assum\w+|suppose|where|for|if|when\w*|with)\b).)*$"
)
_AN_ASIDE = re.compile(
    r"\b(typically|commonly|initially|in practice|default|(common|typical|standard|popular) (choice|value)s?"
    r"|(equality|tight|attained|achieved|m(in|ax)imi[sz]ed)( holds)? (at|if|iff|when|for))\b[^.,$]{0,12}$"
)
_AN_ASIDE_AFTER = re.compile(
    r"\s*(recover(s|ing)|correspond(s|ing) to|reduc(es|ing) to|for the [\w-]+ (arm|action|case|state)\b"
    r"|at ((every|each|all) )?(?!(every|each|all|any|the|most|least|time|step|iteration|round|an?)\b)[a-z]+ [a-z]+s?\b)"
)
_GIVES_A_CASE = re.compile(r"\s*(gives|yields) (?!(the|us|that|an?)\b)[a-z]")
_LOOKS_BACK = re.compile(
    r"(^\W*|\b(here|above|steps?|lines?|(in)?equality|equation|this|that|where|addition|moreover),? )"
    r"we (also |have )*(used|substituted|wrote|written|defined)\b"
    r"|\b((here|moreover),? we (also )?(use|set|write|define)"
    r"|(in(equality)?|equality|step|line)\b[^.]*\b(uses?|is due to))\b"
    r"|(\b(in(equality)?|equality|step|line|above)\b[^.]*|(^|that |where )(\$|\(\w{1,3}\))? ?)"
    r"\b((holds|follows|comes) (from|by|since|because|due to)|is (obtained|because)|relies on)\b"
)
_GOAL = re.compile(r"\b(false that|whether|not (true|hold)|goal is|aim is|claim that|conjecture)\b")
_ALTERNATIVES = re.compile(r"\b(one of|either|at least one)\b")
_WITHDRAWS = re.compile(
    r"\b(drop\w*|relax\w*|remov\w+|without|no longer)\b( [\w-]+){0,3} (assum|condition|hypothes|restrict)|\bwe do not\."
    r"|\b(assume|suppose) instead\b|\binstead,? (we )?(assume|suppose)\b"
)
_TURNS = re.compile(
    rf"\b(in general|general case|conversely|otherwise|complement|remaining|induct\w+ step)\b|{TOPIC}|~~|^\$\)"
    r"|</(del|s|details|div|aside|blockquote)>"
)
_ITEM = re.compile(rf"{ITEM}|(?<![\w$])\((i{{1,3}}|iv|[a-e])\)|\n *(\d+\.|[-*+]) ")
_LABEL = r"\(?(\d{1,2}|[a-e]|i{1,3}|iv)"
_FIRST_CASE, _FURTHER_CASE = (
    re.compile(rf"(^|[.:\n]) *[*_]*case \(?({number})\)?[*_]* ?[:.(]") for number in ("1|i|a", "[2-9]|ii+|iv|[b-d]")
)
_NEXT_PART = re.compile(
    rf"\n\s*\n[\s*_]*({_LABEL}[.):]\s|[a-z]+ {_LABEL}\)?[.:]|([\w-]+ )?(bound|direction|implication)[.:])"
    r"|\b(converse|necessity|sufficiency|(turn|move|move on) to|(next|now),? we (treat|handle|address|deal)"
    r"|(second|third|last|next|other|reverse|opposite)"
    r" (part|claim|statement|assertion|direction|implication|setting)"
    r"|remains to|(prove[sd]?|as for|turning to|for)(?= \((ii|iii|iv|[b-e])\)))\b"
)
_LAYS_DOWN = re.compile(r"\b(let|assum\w+|suppose|where|given|consider|fix|throughout|here|denotes?)\b")
_IN_A_CASE = re.compile(r"\b(if|for|when|whenever|provided|at|case|as long as|setting|taking|choosing)\b[^.,]*$")
_SUPPOSES = re.compile(r"\b(if|when|suppos(e|ing)|case|contradiction|contrary|first|for now|moment|event)\b")
_TO_OTHERS = re.compile(
    r"(\w \w+,? and(?= for (any|all|every|each)| in general| if| when)|\b(but|while|whereas|yet|however)|;)"
    r"(?P<words>,? (for|with|in general|if|when)\b.{0,12})"
)
_TRAILS = re.compile(
    r"[\s,(]*((which )?holds |valid )?(if|for|when|whenever|provided|as long as)\b((?!\b(if|while|but|then)\b)[^.;])*"
)


def concludes_in_words(lead: str, tail: str) -> bool:
    """As "then $A$ is symmetric" does."""
    return bool(re.search(r"\b[Tt]hen,?\s*$", lead) and re.match(r"\s*(is|are|has|have)\b", tail))


def concludes(lead: str) -> bool:
    """Whether the hypotheses of a theorem end in these words."""
    return _CONCLUDES.search(" ".join(unmarked(lead).split())) is not None


def opens_hypotheses(lead: str) -> bool:
    """Whether a display in a theorem is part of a sentence that only assumes, or that goes on from one."""
    sentence = last_sentence(lead)
    return not concludes(sentence) and _ASSUMES.search(sentence) is not None


def announces(lead: str) -> bool:
    """Whether the formula after these words is still to be proved."""
    sentence = last_sentence(lead)
    return bool(_ANNOUNCES.search(sentence) and (_AIMS.search(sentence) or not _SHOWN.search(sentence)))


@lru_cache(maxsize=4096)
def is_asserted(lead: str, tail: str) -> bool:
    """Whether nothing in its sentence denies a formula, or makes it one of several alternatives."""
    sentence = _NO_DENIAL.sub(r"\g<start>", last_sentence(lead))
    return not ((_DENIED.search(sentence) and not sentence.endswith(".")) or _DENIED_AFTER.match(unmarked(tail)))


@lru_cache(maxsize=4096)
def names_a_constant(lead: str) -> bool:
    """After "there exists C such that", a later C may be another."""
    return "there exist" in last_sentence(lead)


@lru_cache(maxsize=4096)
def is_plain(lead: str, tail: str) -> bool:
    """Whether its sentence has a form that is known to assume it."""
    sentence = last_sentence(lead)
    return bool((sentence.endswith(".") or _OPENS.match(sentence)) and _CLOSES.match(unmarked(tail)))


def gives_a_reason(lead: str) -> bool:
    """What "we used" is a claim of its own, and no hypothesis."""
    return _A_REASON.search(last_sentence(lead)) is not None


def is_an_aside(lead: str, tail: str) -> bool:
    """As in "typically κ ≥ 100" and "where β = 0 recovers SGD", which hold in some cases only."""
    sentence, after = last_sentence(lead), unmarked(tail)
    is_a_case = _GIVES_A_CASE.match(after) and not is_in_a_case(lead)
    return bool(_AN_ASIDE.search(sentence) or _AN_ASIDE_AFTER.match(after) or is_a_case)


def ends_a_claim(lead: str, tail: str) -> bool:
    """Whether a formula is all that its sentence comes to, as in "under Assumption 1, the iterates satisfy $."."""
    is_supposed = re.match(
        r"\W*(let|assume|suppose|fix|consider|define|here|set)\b|.*\b(where|with)\b", last_sentence(lead)
    )
    return not is_supposed and re.match(r"\s*([.]|$|for (all|any|every|each)\b|holds\b)", tail) is not None


def is_the_subject(lead: str, tail: str) -> bool:
    """As Y = g(X) is in "the density of Y = g(X) is given by", where it only names what the claim is about."""
    return bool(_AFTER_A_NOUN.search(last_sentence(lead)) and _BEFORE_A_VERB.match(unmarked(tail)))


def names_a_subject(tail: str) -> bool:
    """As in "u = a + b is an eigenvector", where the equation only says what u is."""
    return _A_PREDICATE.match(unmarked(tail)) is not None


def sets_the_terms(lead: str, tail: str) -> bool:
    """Whether an equation within "show that" is given, and is no part of what is to be shown."""
    return names_a_subject(tail) or re.search(r"\b(with|where)$", last_sentence(lead)) is not None


def goes_on_assuming(lead: str, later: str) -> bool:
    """As "which are linked by" does, in a theorem whose "then" is still to come."""
    return last_sentence(lead).startswith(("which ", "that ")) and re.search(r"(^|\n|\. )\s*Then\b", later) is not None


def looks_back(lead: str) -> bool:
    """Whether a sentence says what the display before it used. One in lower case goes on past a stray full stop."""
    sentence = last_sentence(lead)
    if re.search(r"\b(next|following) (in(equality)?|equality|step|line)\b", sentence):
        return False
    return bool(_LOOKS_BACK.search(sentence) or re.match(r"\s*(since|because)\b[^.]*$", lead))


def is_doubted(lead: str) -> bool:
    """Whether a display is only aimed at, asked about or denied."""
    return _GOAL.search(last_sentence(lead)) is not None


def offers_alternatives(lead: str) -> bool:
    return _ALTERNATIVES.search(unmarked(lead)) is not None


def lasts(lead: str) -> bool:
    return re.search(r"\bthroughout\b(?! th\w+ (\w*section|proof|example|chapter))", last_sentence(lead)) is not None


class Turns(NamedTuple):
    """How often the text has so far done something after which an assumption may no longer hold."""

    withdrawals: int = 0  # "we now drop this assumption"
    changes: int = 0  # "in general", "conversely"
    items: int = 0
    parts: int = 0  # "Part 2.", "the other direction"
    first_cases: int = 0  # "Case 1:"
    further_cases: int = 0

    def is_in_another_case(self, later: "Turns") -> bool:
        return self.first_cases == later.first_cases > 0 and self.further_cases < later.further_cases

    def after(self, words: str) -> "Turns":
        return Turns(*map(add, self, _turns_in(words)))


@lru_cache(maxsize=4096)
def _turns_in(words: str) -> tuple[bool, ...]:
    patterns = _WITHDRAWS, _TURNS, _ITEM, _NEXT_PART, _FIRST_CASE, _FURTHER_CASE
    return tuple(pattern.search(words.lower()) is not None for pattern in patterns)


def is_in_an_item(lead: str) -> bool:
    return _ITEM.search("\n" + lead.rpartition("\n\n")[2]) is not None


def is_in_a_part(lead: str) -> bool:
    return re.match(r"\W*part \(?\w{1,3}\)?:", last_sentence(lead)) is not None


def turns_away(tail: str, later: str) -> bool:
    """Whether a sentence goes on from its case to others, before the formula that the words `later` lead to."""
    turn = _TO_OTHERS.search(rest_of_sentence(tail))
    return turn is not None and turn["words"].partition("$")[0] in unmarked(later)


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
