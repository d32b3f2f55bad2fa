"""What sentences say of the letters in them, as in "let $y$ be a random vector"."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from typing import Any, NamedTuple

from symbound.prose.adjectives import is_owned, properties, relates_two
from symbound.prose.assumptions import is_asserted
from symbound.prose.descriptions import after_subject, before_subject, holds_on_a_range, is_denoted
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import split
from symbound.syntax.sentences import FORMULA, Display
from symbound.syntax.usage import IDENTITIES


class Said(Enum):
    RANDOM = auto()
    DEPENDS = auto()  # on the letters of `others`
    OPTIMISES = auto()  # the objective in `others`, so it depends on all but the variable of that
    NORMALISES = auto()  # a density, so it depends on the parameters
    ARBITRARY = auto()  # so any earlier definition ends
    EXPLAINED = auto()  # as something other than a mathematical constant
    COMPLEX = auto()
    MATRIX = auto()  # of the size in `others`, if there is one
    VECTOR = auto()
    SCALAR = auto()
    AVERAGE = auto()  # x̄ is the mean of the xᵢ
    SUB_GAUSSIAN = auto()  # with the scale in `others`
    EIGENVECTOR = auto()  # `others` are its matrix and its eigenvalue, each empty if it is not named
    MONOTONE = auto()  # a sequence, with the order of an earlier and a later member in `others`
    OPTIMUM = auto()  # of some kind, as in "with a global minimum x*"
    PROPERTY = auto()  # those in `hypotheses`


class Annotation(NamedTuple):
    display: Display  # the last formula of the list that it is about
    said: Said
    name: str
    others: tuple[Formula, ...] = ()
    hypotheses: tuple[str, ...] = ()  # what it says, as a user would write that
    is_loose: bool = False  # they leave out a condition


class _Mention(NamedTuple):
    """A list of names in a sentence, with the words on each side."""

    display: Display
    listed: list[Formula]
    placed: set[str]  # those whose set or sign a formula gives, which is more exact than words
    before: str
    after: str

    @property
    def names(self) -> list[str]:
        return [head.name for member in self.listed if (head := member.head)]


_MAX_AROUND = 8  # formulas in the description of one
_MAX_LEXEMES = 60  # in a list of names
_BARS = (r"\bar", r"\overline")
_BETWEEN_NAMES = ("", ",", "and", ", and")
_RANDOM_BEFORE = re.compile(
    r"\b(random (variable|vector|matri)\w*|noise( term| vector)?|[Dd]raw|randomly \w+"
    r"|empirical( \w+)? m(in|ax)imi[sz]er|ERM)\s*(\$,?\s*(and\s*)?)*$"
)
_RANDOM_AFTER = re.compile(
    r"\s+(is|be|are|denotes?)\s+([\w.,-]+\s+){0,4}\(?(random|Gaussian|normal(ly)?|i\.i\.d|drawn|sampled|distributed"
    r"|(Bernoulli|Rademacher|Poisson|binomial|uniform|exponential)( [\w$()-]+)? (variable|vector|sign|draw)s?"
    r"|(first|last) (round|time)(?= (in|at|wh|that|such))|stopping time|empirical( \w+)? m(in|ax)imi[sz]er|ERM"
    r"|(stochastic|adaptive|AdaGrad)( [\w-]+)? (gradient|step|learning))\b"
    r"|\s+(\w+ )?(at random|randomly|uniformly)\b"
)
_DEPENDS = re.compile(
    r",? ((is|be) (an?|the)( [\w-]+){1,3},? (that|which) )?(which )?((also|itself|both|may|can|\w+ly) ){0,2}"
    r"((is|be|are|as) (?!not? )(\w+ ){0,3}functions? of"
    r"|depends? (\w+ly )?(up)?on|(is|be) (an?|the)( [\w-]+){1,3},? depending on"
    r"|(var(y|ies)|changes?) with|(is|are) computed from)"
    r"( (?!(not|but|while|whereas|when|if|dimension)\b)\w+){0,3} ?$"
)
_STANDS_FOR = re.compile(r" (denotes?|stands? for|solves?|(is|be|denotes?) the (output|solution) of) ")
_GRADIENT_OF = re.compile(r"(?<!stochastic )\bgradients? of ((the|each|every|all)( [\w-]+){0,2} )?\$$")
_NORMALISER = r"(normali[sz](ing|ation) (constant|factor|term)|normali[sz]er|(log-)?partition function)"
_VARIES = re.compile(
    r" ((is|be|denotes?) (the|an?)( [\w-]+){1,5} ((at|on|in|of|for) (iteration|time|step|round|epoch|episode"
    r"|client|worker|node|layer|arm|state|action)|before|after( action)?"
    r"|(learn(ed|t)|trained|fitted|computed) (from|on))"
    rf"|(is|be|denotes?) the {_NORMALISER} (of|for)"
    r"|(decays|decreases|grows|increases|shrinks) (\w+ly )?(with|in)) ?$"
)
_OPTIMISES = re.compile(
    r" (m(in|ax)imi[sz]es?|(is|be|denotes?) (the|an?)( [\w-]+){0,2} (m(in|ax)imi[sz]er|optimum|solution) (of|to))"
    r"( the( [\w-]+){1,3})? ?$"
)
_NORMALISES = re.compile(rf" (is|be|denotes?) (called )?(the|an?)( [\w-]+)? {_NORMALISER}(?! (of|for) ?$)")
_NORMALISER_BEFORE = re.compile(rf"\b{_NORMALISER},? \$$")
_BEFORE_TAILS = re.compile(r" (each )?(is|be|are)( an?| all)?( (independent|zero-mean|centere?d|i\.i\.d\.),?( and)?)* ")
_SUB_GAUSSIAN = re.compile(r"[- ]sub-?gaussian(?![^.]*\b(mean|expectation|under|given|conditional)\b)", re.IGNORECASE)
_KINDS_OF_EIGENVECTORS = r"((an?|the|any|each|for|unit|orthonormal|normali[sz]ed|corresponding|top|leading) )"
_AN_EIGENVECTOR = re.compile(rf" (is|be|are|denotes?) (called )?{_KINDS_OF_EIGENVECTORS}*eigenvectors?")
_EIGENVECTOR = re.compile(rf"(?<!not )\b{_KINDS_OF_EIGENVECTORS}eigenvectors? [$, ]*\$$")
_OF_A_MATRIX = re.compile(
    r"(?P<matrix> of (the )?(matrix )?\$)?(?! of)(?P<value>,? (with|and|for) (the )?(corresponding )?eigenvalues? \$)?"
)
_MONOTONE = (
    r"((positive|non-?negative|strictly|monotonically|monotone),? (and )?)*(?P<not>non-? ?)?(?P<way>in|de)creasing"
)
_MONOTONE_BEFORE = re.compile(
    rf"\b(an?|any|the|with) {_MONOTONE}( \w+)? (sequence( of [\w -]{{1,25}})?|step[ -]?sizes?) \$$"
)
_MONOTONE_AFTER = re.compile(
    rf" (is|be|are) (an? )?{_MONOTONE}\b"
    r"(?! (function|in|on|for|if|when|until|after|only|or|during|within|at|and then)\b)"
)
_SEQUENCE = re.compile(r"(?:\\\{|\()?((?:\\[a-z]+|[A-Za-z])_\{[tkn]\})(?:(?:\\\}|\)).*)?")
_WITH_ARGUMENTS = re.compile(r"([^()]+)\(((?:[^,;()|]+[,;])?[^,;()|]+)\)")
_OPTIMUM = re.compile(r"\b(m(in|ax)im(i[sz]er|um)|optimum|(critical|stationary|saddle) point) \$$")
_AVERAGE = re.compile(r"\b(sample (mean|average)|(arithmetic|empirical) mean|average)s?\b")
_WITH_RESPECT = re.compile(r"(respect to|w\.r\.t\.?)\W*$")
_LISTED = r"\s*(\$,?\s*(and\s*)?)+$"
_KINDS = {
    r"complex(-valued)?( (numbers?|scalars?|vectors?|matri(x|ces)))?": Said.COMPLEX,
    r"matri(x|ces)|Hessians?|Jacobians?|preconditioners?": Said.MATRIX,
    r"vectors?|(sub)?gradients?": Said.VECTOR,
    r"scalars?|real numbers?": Said.SCALAR,
}
_JOINS = r"(of|in|into|on|with|for|to|that|which|whose|such|and|or|from|by|as|at|over|where|when|given|so|then|not)\b"
_BEFORE_KIND = rf" (each )?(is|be|are|denotes?) (an? |the )?((?!{_JOINS}|an? |the )[\w-]+,? ){{0,4}}?"
_AFTER_KIND = rf"(?= ?[^\w -]| ?$| ({_JOINS}|\w+(ing|ed)\b))"  # and no noun, as in "the matrix rank"
_MEASURE = re.compile(r"\b(number|dimension|size|rank|length|norm)s? of [^.,$]*[$, and]*$")
_EVERY = re.compile(
    rf"\b(for (all|any|every|each)|(an|any) arbitrary|take any|given any|replace|redefine"
    rf"|rescale)( [\w-]+){{0,4}}{_LISTED}"
)
_LET = re.compile(rf"\blet{_LISTED}")
_ANY = re.compile(r"\s+be (an?|any|some|arbitrary|two|real)\b")
_EXPLAINS = re.compile(r"\s+(is|be|denotes?)\s+(the|an?)\b")
_CONSTANT = re.compile(r"[^.]{0,60}\b(constant|base|Euler|circle|number)")
_ANY_WORD = re.compile(
    r"\b(random|noise|depends?|functions?|var(y|ies)|computed|complex|matri|vector|scalar|real|let"
    r"|minimi|maximi|ERM|normali|partition|is|be|are|denotes?|mean|average"
    r"|all|any|every|each|arbitrary|identity|re(place|define|scale))",
    re.IGNORECASE,
)


def annotate(displays: Sequence[Display], call: Callable[..., Any] = operator.call) -> Iterator[Annotation]:
    """Each stretch between two displayed formulas is annotated through `call`."""
    for is_inline, own in groupby(range(len(displays)), lambda k: displays[k].is_inline):
        if is_inline:
            first, *others = own
            start, end = max(0, first - _MAX_AROUND), first + len(others) + 1
            yield from call(_annotations, tuple(displays[start : end + _MAX_AROUND]), range(first - start, end - start))


def _annotations(displays: Sequence[Display], stretch: range) -> list[Annotation]:
    return list(_in_a_stretch(displays, stretch))


def _in_a_stretch(displays: Sequence[Display], stretch: range) -> Iterator[Annotation]:
    earlier: _Mention | None = None
    listed, placed = list[Formula](), set[str]()
    for k in stretch:
        display = displays[k]
        before, after = _on_one_line(display.lead[-80:]) + FORMULA, _on_one_line(display.tail[: display.until_next])
        yield from _along_a_chain(display)
        members, sign = _subjects(display)
        names = [head.name for member in members if (head := member.head)]
        listed, placed = [*listed, *members][-_MAX_LEXEMES:], placed | set(names if sign in (r"\in", "<", ">") else ())
        if sign == r"\in" and _is_arbitrary(before, " be any"):
            yield from (Annotation(display, Said.ARBITRARY, name) for name in names)
        if k + 1 in stretch and after.strip() in _BETWEEN_NAMES:
            continue
        mention = _Mention(display, listed, placed, before, after)
        if _ANY_WORD.search(before + after):
            yield from _about(mention)
        yield from _properties(mention, displays[max(0, k - _MAX_AROUND) : k], displays[k + 1 : k + _MAX_AROUND])
        if _OPTIMUM.search(before) and not after.startswith(" of "):
            yield from (Annotation(display, Said.OPTIMUM, name) for name in mention.names if "*" in name)
        yield from _eigenvectors(mention, displays[k + 1 : k + 3])
        yield from _monotone(mention) if "creasing" in before + after else ()
        yield from _between(earlier, mention) if earlier else ()
        earlier, listed, placed = mention, [], set()


def _subjects(display: Display) -> tuple[list[Formula], str]:
    """What a formula lists before its first relation, and that relation."""
    if not display.rows:
        return [], ""
    row = display.rows[0]
    sign = next((lexeme.text for lexeme in row.lexemes if lexeme.kind == "RELATION"), "")
    left = split(row.lexemes, "RELATION")[0]
    left = split(left, "SEPARATOR", ":")[0] if sign == r"\to" else left
    return list(map(row.formula, split(left, "SEPARATOR", ","))) if len(left) <= _MAX_LEXEMES else [], sign


def _along_a_chain(display: Display) -> Iterator[Annotation]:
    """Of z = y = f(w) in a sentence only the first link is a statement, but each name moves with the sides after it."""
    for row in display.rows[:1]:
        signs = [lexeme.text for lexeme in row.lexemes if lexeme.kind == "RELATION"]
        is_a_chain = signs[1:] and set(signs[1:]) == {"="} and signs[0] in ("=", ":=")
        if is_a_chain and len(row.lexemes) <= _MAX_LEXEMES and len(split(row.lexemes, "SEPARATOR")) == 1:
            sides = list(map(row.formula, split(row.lexemes, "RELATION")))
            for k, side in enumerate(sides[:-1]):
                if (head := side.head) and not head.is_call:
                    yield Annotation(display, Said.DEPENDS, head.name, tuple(sides[max(k, 1) + 1 :]))


def _about(mention: _Mention) -> Iterator[Annotation]:
    display, listed, placed, before, after = mention
    names = mention.names
    is_explained = _EXPLAINS.match(after) and not _CONSTANT.match(after)
    for said, holds in (
        (Said.RANDOM, _RANDOM_AFTER.match(after) or _RANDOM_BEFORE.search(before)),
        (Said.ARBITRARY, _is_arbitrary(before, after)),
        (Said.EXPLAINED, is_explained),
        (Said.NORMALISES, _NORMALISES.match(after) or _NORMALISER_BEFORE.search(before)),
    ):
        yield from (Annotation(display, said, name) for name in names if holds)
    if _AVERAGE.search(before[-40:] + after[:80]) and "weighted" not in before[-40:] + after[:80]:
        yield from (Annotation(display, Said.AVERAGE, name) for name in names if name.startswith(_BARS))
    calls = [member for member in listed if member.head and member.head.is_call]
    if is_explained and len(listed) == len(calls) == 1:  # "let $b(a)$ be the bias"
        yield Annotation(display, Said.DEPENDS, calls[0].mentions[0], (calls[0],))
    for some, said in _kinds(names, before, after) if not calls else ():
        yield from (Annotation(display, said, name) for name in some if name not in (*placed, *IDENTITIES))


def _properties(mention: _Mention, preceding: Sequence[Display], following: Sequence[Display]) -> Iterator[Annotation]:
    """As in "$A$ is symmetric" and "$f$ is $L$-smooth"."""
    display, names = mention.display, mention.names
    if not is_asserted(display.lead, "") or relates_two(mention.before[-25:] + display.tail[:70]):
        return
    is_singular = re.match(r" (is|has|denotes|be an?) ", mention.after) is not None
    if is_singular and not (mention.listed and (mention.listed[-1].head or _described(mention.listed[-1:]))):
        return  # "for all x, H(x, 1) is invertible" says nothing of x
    after = "" if holds_on_a_range(mention.after, following) else mention.after
    patterns, subjects = list(properties(mention.before, after, len(names))), _described(mention.listed)
    plain = {
        name: tuple(pattern.format(name) for pattern in patterns) for name in (names[-1:] if is_singular else names)
    }
    yield from (Annotation(display, Said.PROPERTY, name, (), stated) for name, stated in plain.items() if stated)
    if subjects := subjects[-1:] if is_singular else subjects:
        if _GRADIENT_OF.search(mention.before) and not subjects[0].startswith(r"\nabla"):
            said = after_subject([rf"\nabla {one}" for one in subjects], display, following)
        elif is_owned(mention.before, mention.after) and not is_denoted(display):
            said = iter(())
        else:
            said = after_subject(subjects, display, following)
        for hypotheses, is_loose in (*before_subject(subjects[:1], display, preceding), *said):
            new = tuple(one for one in hypotheses if one not in plain.get(subjects[0], ()))
            is_loose |= any(_function_in(one) and re.search("[,;]", one.spelling) for one in mention.listed)
            yield from [Annotation(display, Said.PROPERTY, subjects[0], (), new, is_loose)] * bool(new)


def _eigenvectors(mention: _Mention, following: Sequence[Display]) -> Iterator[Annotation]:
    words = _on_one_line(mention.display.tail)
    called = _AN_EIGENVECTOR.match(words) or (re.match("", words) if _EIGENVECTOR.search(mention.before) else None)
    if called and (named := _OF_A_MATRIX.match(words, called.end())):
        formulas = (one.rows[0].formula(one.rows[0].lexemes) for one in following if one.rows)
        others = tuple(next(formulas, parse("?")) if named[part] else parse("") for part in ("matrix", "value"))
        yield from (Annotation(mention.display, Said.EIGENVECTOR, name, others) for name in mention.names)


def _monotone(mention: _Mention) -> Iterator[Annotation]:
    """As in "$η_t$ is non-increasing" and "a decreasing sequence ${η_t}$"."""
    display, listed, _, before, after = mention
    said = _MONOTONE_BEFORE.search(before) or (not is_owned(before, after) and _MONOTONE_AFTER.match(after))
    if said and is_asserted(display.lead, ""):
        order = parse(r"\leq" if (said["way"] == "in") != bool(said["not"]) else r"\geq")
        names = (_SEQUENCE.fullmatch(member.spelling) for member in listed)
        yield from (Annotation(display, Said.MONOTONE, name[1], (order,)) for name in names if name)


def _described(listed: Sequence[Formula]) -> list[str]:
    """The names in a list, with X_i for X_1, ..., X_n."""
    if len(listed) > 2 and listed[-2].spelling == r"\dots" and listed[0].head and listed[0].spelling.endswith("_{1}"):
        return [listed[0].spelling.removesuffix("_{1}") + "_{i}"]
    is_gradient = len(listed) == 1 and len(listed[0].lexemes) == 2 and listed[0].lexemes[0].text == r"\nabla"
    names = [_function_in(member) or (member.head.name if member.head else "") for member in listed]
    return [listed[0].spelling] if is_gradient else names if all(names) else []


def _function_in(subject: Formula) -> str:
    """The f of f(·), f(·, z) and f(x; ξ)."""
    found = _WITH_ARGUMENTS.fullmatch(subject.spelling)
    return found[1] if found and parse(found[1]).head and (";" in found[2] or found[2].count(r"\cdot") == 1) else ""


def _kinds(names: Sequence[str], before: str, after: str) -> Iterator[tuple[Sequence[str], Said]]:
    """As in "for matrices" before the letters, and "be a complex number" after them."""
    for kind, said in _KINDS.items():
        if (match := re.search(rf"\b({kind}){_LISTED}", before)) and not _MEASURE.search(before):
            listed = names[:-1] if re.match(r" (is|denotes) ", after) and names[1:] else names
            yield listed if match[1].endswith("s") else names[:1], said
        if re.match(rf"{_BEFORE_KIND}({kind}){_AFTER_KIND}", after):
            yield names[-1:] if re.match(r" (is|\w+ an?) ", after) else names, said


def _between(first: _Mention, second: _Mention) -> Iterator[Annotation]:
    r"""As in "$z$ depends on $w$" and "let $A$ be an $m \times n$ matrix"."""
    others = tuple(second.listed)
    is_short_for = re.search(r"\b[Ww]rite \$$", first.before) and first.after == " for "
    if re.search(r"\b([Dd]enote|[Aa]bbreviate|[Ww]rite) \$$", first.before) and first.after in (" by ", " as "):
        yield from (Annotation(second.display, Said.DEPENDS, name, tuple(first.listed)) for name in second.names)
    depends = (
        _DEPENDS.match(first.after) or _VARIES.match(first.after) or _STANDS_FOR.fullmatch(first.after) or is_short_for
    )
    if depends and not _WITH_RESPECT.search(first.before[:-1]):
        yield from (Annotation(first.display, Said.DEPENDS, name, others) for name in first.names)
    if _OPTIMISES.match(first.after):
        yield from (Annotation(first.display, Said.OPTIMISES, name, others) for name in first.names)
    is_plain = is_asserted(first.display.lead, "") and not is_owned(first.before, first.after) and len(others) == 1
    if is_plain and _BEFORE_TAILS.fullmatch(first.after) and _SUB_GAUSSIAN.match(second.after):
        yield from (Annotation(first.display, Said.SUB_GAUSSIAN, name, others) for name in first.names)
    match = re.match(r" ([\w-]+ ){0,3}(matri|identity)", second.after)
    if match and len(others) == 1 and r"\times" in others[0].spelling and re.fullmatch(_BEFORE_KIND, first.after):
        said = Said.COMPLEX if "complex" in first.after + match[0] else Said.MATRIX
        yield from (Annotation(first.display, said, name, others) for name in first.names)


def _is_arbitrary(before: str, after: str) -> bool:
    """As in "for every real number $z$" and "let $M$ be any"."""
    return bool(_EVERY.search(before.lower()) or (_LET.search(before.lower()) and _ANY.match(after)))


def _on_one_line(words: str) -> str:
    return re.sub(r"[\s~]+", " ", words[:200])
