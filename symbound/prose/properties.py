"""A hypothesis that is said in words, such as "A is symmetric"."""

import re
from enum import Enum
from typing import NamedTuple

from symbound.prose.remarks import plain
from symbound.syntax.formulas import Formula

_LONGEST = 120  # lexemes


class Property(Enum):
    SYMMETRIC = "symmetric"
    INVERTIBLE = "invertible|nonsingular"
    DEFINITE = "(symmetric)?positivedefinite"
    SEMIDEFINITE = "(symmetric)?positivesemidefinite"
    RANDOM = "a?random(variable|vector|matrix|matrice)?s?"
    EVENT = "anevent|events"
    CONSTANT = "a?(constants?|deterministic|fixed|no[nt]random)"
    INDEPENDENT = "(mutually|jointly)?independent(random(variable|vector)s)?"
    INDEPENDENT_EVENTS = "(mutually)?independentevents"
    MEASURABLE = "(?!)"  # its words stand round a formula: see `measurable`
    IDENTICAL = "identicallydistributed"
    IID = r"(i\.?i\.?d\.?|independent(and|,)?identicallydistributed)(random(variable|vector)s|samples)?"


class Said(NamedTuple):
    subject: Formula
    property: Property


def property_in_words(hypothesis: Formula) -> Said | None:
    lexemes = hypothesis.lexemes
    for start in range(1, len(lexemes) if len(lexemes) <= _LONGEST else 0):
        if lexemes[start].words or (lexemes[start].gap and lexemes[start].kind == "NAME"):
            words = re.sub(r"^(is|are)\b|[ -]", "", plain(hypothesis.part(lexemes[start:]).written))
            said = next((kind for kind in Property if re.fullmatch(kind.value, words)), None)
            if said and not (subject := hypothesis.part(lexemes[:start])).fault:
                return Said(subject, said)
    return None


def measurable(hypothesis: Formula) -> tuple[Formula, Formula] | None:
    """The x and the ℱ of "x is ℱ-measurable"."""
    lexemes = hypothesis.lexemes
    if not 3 < len(lexemes) <= _LONGEST or lexemes[-1].text.strip("- ") != "measurable":
        return None
    verb = next((k for k, lexeme in enumerate(lexemes) if lexeme.is_("PROSE", "is", "are")), 0)
    end = -2 if lexemes[-2].text == "-" else -1
    subject, field = hypothesis.part(lexemes[:verb]), hypothesis.part(lexemes[verb + 1 : end])
    return None if not verb or subject.fault or field.fault else (subject, field)
