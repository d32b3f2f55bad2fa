"""What a label under a brace says of the part that it holds. A step may follow from that."""

import re
from collections.abc import Iterator
from itertools import takewhile

from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import is_word, spell
from symbound.syntax.rows import Row
from symbound.syntax.vocabulary import DEFINED_BY, DEFINES, FACTS

_NO_NAMES = ("O", "o", r"\mathcal{O}", "n", "d", "i")  # orders of growth, counts and the number of a remark
_A_REASON = re.compile(r"\\\w+\{[ ,(]*(by|since|as|because|from)\b")


def under_braces(row: Row) -> Iterator[Formula]:
    """A label such as ≤ 1 is a relation. One such as =: A, or with no relation, is a name."""
    for brace in (one for one in row.braces if one.inner and one.note):
        first, *others = brace.inner
        rest = list(takewhile(lambda one: one.kind not in ("PROSE", "AND"), others))
        if others[len(rest) :] and not _A_REASON.match(others[len(rest)].words):  # such as "in expectation"
            continue
        held, sign = row.formula(brace.note), first.text if first.kind == "RELATION" else ""
        label = row.formula(rest if sign else [first, *rest])
        if held.fault or label.fault or {held.tree.kind, label.tree.kind} & {"list", "chain"}:
            continue
        if sign in (DEFINES, DEFINED_BY) or (not sign and _is_a_name(label, held)):
            yield from [related(label, first.like("RELATION", "="), held)] * _shows_its_indices(label, held, row)
        elif sign in FACTS and sign != r"\neq" and not (sign == "=" and _is_mere_algebra(label, held)):
            yield related(held, first, label)


def _is_mere_algebra(label: Formula, held: Formula) -> bool:
    """With the same letters and no function, it is either proved along with the step or a slip."""
    return set(label.mentions) == set(held.mentions) and not held.usage.called


def _is_a_name(label: Formula, held: Formula) -> bool:
    """No count, as under a + ... + a, and no caption such as "noise"."""
    is_listed = any(one.text == r"\dots" or one.kind == "ARRAY" for one in held.lexemes)
    name = label.head.name if label.head else label.mentions[0] if label.tree.kind == "NAME" else ""
    is_a_caption = len(label.lexemes) == 1 and is_word(name)
    return bool(name) and name not in (*held.mentions, *_NO_NAMES) and not is_listed and not is_a_caption


def _shows_its_indices(label: Formula, held: Formula, row: Row) -> bool:
    """Under Σᵢ, a plain A for aᵢbᵢ would seem to be the same in each term."""
    summed = set(re.findall(r"\\(?:sum|prod)_\{(\w)", spell(row.lexemes))) - held.usage.indices
    own, shown = ({letter for _, letter in one.usage.subscripted} | one.usage.bare for one in (held, label))
    return own & summed <= shown
