"""An author's reason, fitted into the sentence round a formula.

"Take the trace" becomes "Taking the trace, we obtain" before a display, and "in (a) we take the trace" after one.
A reason whose grammar is not recognised is printed as it was written.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from .outline import NUMBERED

LONGEST = 200  # characters of a reason that is fitted in
_OWN_SENTENCE = re.compile(r"(?:^|, (?:and )?)(?:so|hence|thus|then|now|therefore|but)\b(?<!, then)", re.IGNORECASE)
_VERBS = """absorb add apply bound cancel choose collect combine compare complete compute conjugate consider cycle
differentiate distribute divide drop evaluate exchange expand exponentiate factor factorise factorize gather group halve
insert integrate interchange invert invoke isolate maximise maximize minimise minimize move multiply note observe pick
plug pull put read rearrange recall regroup reorder replace return rewrite rotate set simplify solve split square start
substitute subtract sum swap take telescope transpose unfold unroll use write"""
_DOUBLING = ("cancel", "drop", "plug", "put", "set", "split", "sum", "swap")
_GERUNDS = {verb: verb.removesuffix("e") + verb[-1] * (verb in _DOUBLING) + "ing" for verb in _VERBS.split()}
_FINITE = re.compile(
    r"\b(?:is|are|was|were|has|have|does|do|can|cannot|may|must|will|we|^it|they|(?:add|bound|come|follow|give|hold|"
    r"lie|make|need|rise|say|show|yield)s|(?:cancel|commute|decay|depend|equal|exist|vanishe?)s?|"
    r"implies|multiply|add up)\b"
)
_NOUN = (
    r"(?:[a-z]+(?:ity|tion|ness|ence)|algebra|argument|bound|expansion|formula|hypothesis|law|lemma|principle|property|"
    r"rule|step|symmetry|theorem|trick)"
)
_NAMED = re.compile(
    rf"(?:[^\s,:;]+ ){{0,4}}?{_NOUN}(?: [0-9A-Z][0-9.]*)?(?:$| (?:of|for|on|in|at|with|and) | \()", re.I
)
_SURNAMES = re.compile(
    r"(?!Clear|Done|Easy|Given|Same|\w+(?:al|ate|ed|ify|i[sz]e|ly|ous)$)[A-Z][^\W\d]+(?:[-–]+[A-Z]\w+)*"
)
_DETERMINER = r"(?:the|an?|both|each|every|all|no|neither|only|its|their|this|these)"
_COMMON = re.compile(
    rf"(?:{_DETERMINER}|{_NOUN}|it|they|we|by|from|since|because|as|at|in|for|with|chain|cyclic|product|triangle|union)"
)
# The first word, and a later one that what follows shows to be a verb: "and bound the rest", not "and bound term".
_COMMAND = re.compile(
    rf"^[a-z]+\b|(?:(?<= and )|(?<= then )|(?<=, ))[a-z]+"
    rf"(?=$|,| (?:(?:{_DETERMINER}|it|by|for|out|over|with|and)\b|[^a-z]))"
)
_RELATION = re.compile(r"[=<>≤≥≠≻⪰≺⪯∈]|\\(?:[lgn]eq?|succ(?:eq)?|prec(?:eq)?|in)\b")


class Form(Enum):
    NONE = auto()
    ACTION = auto()  # take the trace
    GERUND = auto()  # taking the trace
    GROUND = auto()  # by definition; since A is invertible
    NAME = auto()  # Jensen's inequality
    SENTENCE = auto()  # the trace is linear
    OTHER = auto()


class Reason(NamedTuple):
    """Each method takes the references that the step also rests on, and gives nothing where the form does not fit."""

    form: Form
    words: str  # as in the middle of a sentence, with no full stop

    def before(self, sources: str) -> str:
        """To open a sentence that a formula ends."""
        match self.form:
            case Form.ACTION | Form.GERUND:
                return f"{self._doing()}{f' and using {sources}' * bool(sources)}, we obtain"
            case Form.GROUND:
                return f"{self.words},{f' and by {sources},' * bool(sources)}"
            case Form.NAME:
                return f"by {self._named()}{f' and {sources}' * bool(sources)},"
        return ""

    def of(self, subject: str, sources: str) -> str:
        """A clause that says why the subject holds, which is a mark such as "(a)", or "the claim"."""
        using, by = f", using {sources}" * bool(sources), f", by {sources}" * bool(sources)
        match self.form:
            case Form.NONE:
                return f"{subject} follows from {sources}" * bool(sources)
            case Form.ACTION if subject.startswith("("):
                return f"in {subject} we {self.words}{using}"
            case Form.ACTION | Form.GERUND:
                return f"{subject} follows by {self._doing()}{using}"
            case Form.GROUND:
                return f"{subject} {'follows' if self.words.startswith('from') else 'holds'} {self.words}{using}"
            case Form.NAME:
                return f"{subject} follows from {self._named()}{f' and {sources}' * bool(sources)}"
            case Form.SENTENCE if self.words.startswith("this is "):
                return f"{subject}{self.words.removeprefix('this')}{using}"
            case Form.SENTENCE:
                return f"{subject} holds because {self.words}{by}"
        return ""

    @property
    def is_comment(self) -> bool:
        """Whether it draws a moral from the result, and so comes after it."""
        return self.words.lower().startswith("so ")

    @property
    def thing(self) -> str:
        """The words as they can follow "Define", such as "the ridge objective", if they can."""
        if (
            self.form not in (Form.NAME, Form.OTHER)
            or re.search(r"[.?!:;,]\s", self.words)
            or _FINITE.search(self.words)
        ):
            return ""
        if re.fullmatch(r"(?:the|an?)(?: \S+){1,5}", self.words):
            return self.words
        is_bare = re.fullmatch(r"[a-z-]{4,}(?<!ly)(?: [a-z-]{4,}){0,2}", self.words)
        return f"the {self.words}" if is_bare and not _COMMON.fullmatch(self.words.split()[0]) else ""

    def _doing(self) -> str:
        if self.form is Form.GERUND:
            return self.words
        return _COMMAND.sub(lambda verb: _GERUNDS.get(verb[0], verb[0]), self.words)

    def _named(self) -> str:
        """With "the", unless it is someone's, has a number, or stands alone as "linearity" does."""
        is_bare = re.match(
            rf"{_DETERMINER} |[^ ]+$|(?:\S+ ){{0,2}}\S+(?:['’]s|s['’]) |\S+ [0-9A-Z][0-9.]*\b", self.words
        )
        return self.words if is_bare else f"the {self.words}"


def read(reason: str) -> Reason:
    words = without_stop(reason)
    if not words:
        return Reason(Form.NONE, "")
    first = words.split()[0].lower()
    is_common = first in _GERUNDS or first in _GERUNDS.values() or _COMMON.fullmatch(first)
    is_symbol = first == "a" and not re.match(rf"A (?!and |or |{_FINITE.pattern})[a-z]{{2}}", words)
    if (
        is_common and not is_symbol and not NUMBERED.match(words) and not re.match(r"\w+ [0-9]", words)
    ):  # not the matrix A, nor Lemma 2
        words = first + words[len(first) :]
    return Reason(_form(words), words)


def without_stop(sentence: str) -> str:
    """The stop of an abbreviation such as "i.i.d." stays."""
    return re.sub(r"(?<!\.[a-z])\.$", "", sentence.strip())


def _form(words: str) -> Form:
    text = re.sub(r"\$[^$]*\$|`[^`]*`", "X", words)
    first, is_clause = text.split()[0], bool(_FINITE.search(text))
    if len(words) > LONGEST or re.search(r"(?<!\.[a-z])[.?!](?:\s|$)|[:;]\s", text) or _OWN_SENTENCE.search(text):
        return Form.OTHER
    if first.lower() in _GERUNDS and not re.fullmatch(r"\S+ rule", text):
        main = re.split(r" (?:that|which|since|because|where|as) ", text)[0]
        is_noun = first not in _GERUNDS or re.match(r"\S+ of ", text) or _FINITE.search(main.removeprefix(first))
        return Form.OTHER if is_noun else Form.ACTION
    if first in ("since", "because", "as"):
        return Form.OTHER if "," in text else Form.GROUND
    if first in ("by", "from"):
        return Form.GROUND if not is_clause else Form.OTHER
    if first in _GERUNDS.values():
        return Form.SENTENCE if is_clause else Form.GERUND
    if not is_clause and (_NAMED.match(text) or _SURNAMES.fullmatch(text)):
        return Form.NAME
    if first in ("this", "we") and not text.startswith("this is "):  # "because" cannot stand before these
        return Form.OTHER
    # A capital that may only open the sentence cannot stand inside another.
    is_opened = re.fullmatch(r"[A-Z][a-z]{2,}", first) and not re.match(r"\w+ [0-9]", text)
    return Form.SENTENCE if (is_clause or _RELATION.search(words)) and not is_opened else Form.OTHER
