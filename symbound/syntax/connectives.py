"""And, or and not within a probability or an indicator, written as the operations on events."""

from collections.abc import Sequence
from itertools import takewhile

from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.lexemes import SCRIPTS, Lexeme, enclosed, spell, split, with_depths

Lexemes = Sequence[Lexeme]
_HEADS = (
    r"\Pr",
    r"\mathrm{Pr}",
    r"\mathbf{Pr}",
    r"\mathbb{P}",
    r"\mathrm{P}",
    "P",
    r"\mathbb{1}",
    r"\mathbf{1}",
    r"\mathbb{I}",
)
_FAMILIES = {r"\cup": r"\bigcup", r"\cap": r"\bigcap"}
_QUANTIFIERS = {r"\exists": r"\exists", "for some": r"\exists", r"\forall": r"\forall", "for all": r"\forall"}
_OPERATIONS = {**dict.fromkeys(("or", r"\vee", r"\lor"), r"\cup"), **dict.fromkeys(("and", r"\wedge", r"\land"), ",")}


def has_connectives(lexemes: Lexemes) -> bool:
    signs = (*_FAMILIES, *_FAMILIES.values(), *_OPERATIONS, *_QUANTIFIERS, r"\neg")
    return any(one.text in signs for one in lexemes)


def with_operations(lexemes: Lexemes) -> list[Lexeme]:
    result = [_as_a_family(lexemes, k) for k in range(len(lexemes))]
    for k in reversed([k for k, one in enumerate(result) if one.text in _HEADS]):
        start = k + 1 + sum(1 for _ in takewhile(lambda one: one.kind in SCRIPTS, result[k + 1 :]))
        if start < len(result) and result[start].kind == "OPEN":
            inside = enclosed(result, start)
            result[start + 1 : start + 1 + len(inside)] = _each_side_of_the_bar(inside)
    return result


def _as_a_family(lexemes: Lexemes, k: int) -> Lexeme:
    """A small ∪ with a range, and with nothing before it to join, is the large one."""
    sign, is_first = lexemes[k], k == 0 or lexemes[k - 1].kind in ("OPEN", "JOIN", "SEPARATOR", "RELATION")
    has_a_range = [one.kind for one in lexemes[k + 1 : k + 2]] == ["SUB"]
    return (
        sign._replace(kind="OPERATOR", text=_FAMILIES[sign.text])
        if sign.text in _FAMILIES and is_first and has_a_range
        else sign
    )


def _outermost(lexemes: Lexemes) -> list[Lexeme]:
    return [one for one, depth in with_depths(lexemes) if not depth]


def _each_side_of_the_bar(inside: Lexemes) -> list[Lexeme]:
    first, *rest = split(inside, "SEPARATOR", r"\mid")
    if sum(one.is_("BAR", "|") for one in _outermost(inside)) % 2 or rest[1:]:
        return list(inside)
    return [*_event(first), *(x for given in rest for x in (inside[len(first)], *_event(given)))]


def _event(lexemes: Lexemes) -> list[Lexeme]:
    """It is left as it is wherever the reach of a connective is in doubt."""
    own = _outermost(lexemes := _with_leading_quantifier(lexemes))
    signs = [one for one in own if one.text in _OPERATIONS and one.kind in ("AND", "LOGIC", "PROSE")]
    if not signs:
        return _without_a_negation(lexemes)
    sign, operands = signs[0], split(lexemes, signs[0].kind, signs[0].text)
    is_mixed = len(operands) <= len(signs) or any(one.text in (r"\exists", r"\forall") for one in own)
    is_listed = _OPERATIONS[sign.text] != "," and any(one.kind == "SEPARATOR" for one in own)
    is_listed |= any(spell(one) in tuple("UVWXYZ") for one in operands)  # as in "X and Y > 0"
    if is_mixed or is_listed or not all(operands) or (sign.text[0] == "\\" and _may_be_an_extremum(operands)):
        return list(lexemes)
    if _OPERATIONS[sign.text] == ",":
        joint, parts = sign.like("SEPARATOR", ","), list(map(_without_a_negation, operands))
    else:
        joint, parts = sign.like("JOIN", r"\cup"), [_braced(_without_a_negation(one)) for one in operands]
    return [x for part in parts for x in (joint, *part)][1:]


def _with_leading_quantifier(lexemes: Lexemes) -> Lexemes:
    """Xₜ > a for some t ≤ n, as ∃t ≤ n: Xₜ > a. Only after one relation, so that its reach is plain."""
    places = [k for k, (one, depth) in enumerate(with_depths(lexemes)) if not depth and one.text in _QUANTIFIERS]
    if len(places) != 1 or not places[0]:
        return lexemes
    sign, event, members = lexemes[places[0]], lexemes[: places[0]], lexemes[places[0] + 1 :]
    event = event[:-1] if event[-1].text == "," else event
    kinds = [one.kind for one in _outermost(event) if one.kind in ("RELATION", "SEPARATOR", "LOGIC", "AND", "PROSE")]
    if kinds != ["RELATION"] or not members or any(one.kind == "SEPARATOR" for one in _outermost(members)):
        return lexemes
    return [sign.like("LOGIC", _QUANTIFIERS[sign.text]), *members, sign.like("SEPARATOR", ":"), *event]


def _may_be_an_extremum(operands: Sequence[Lexemes]) -> bool:
    """As in X ∨ Y > a and a < X ∧ Y < b. In X > a ∨ Y > b each operand starts with what is random."""
    sides = [split(operand, "RELATION") for operand in operands]
    if all(len(one) == 1 for one in sides):
        return not all(any(x.kind == "RELATION" for x in one) or is_capital(one[0].text) for one in operands)
    if all([x.text for x in _outermost(one) if x.kind == "RELATION"] in (["="], [r"\neq"]) for one in operands):
        return False
    is_in_order = all(one[1:] and _is_random(one[0]) for one in sides)
    return not is_in_order or any(_is_random(one[-1]) for one in sides[:-1])


def _is_random(side: Lexemes) -> bool:
    names = (one.text for one in side if one.kind == "NAME")
    return any(is_capital(name) or core(name) == r"\tau" or name.startswith(r"\hat") for name in names)


def _braced(lexemes: Lexemes) -> list[Lexeme]:
    return [lexemes[0].like("OPEN", r"\{"), *lexemes, lexemes[0].like("CLOSE", r"\}")]


def _without_a_negation(lexemes: Lexemes) -> list[Lexeme]:
    """¬E is Eᶜ. A union over a range takes in the relation that follows it."""
    if not lexemes:
        return []
    first, *rest = lexemes
    kinds = [one.kind for one in _outermost(rest) if one.kind not in SCRIPTS]
    if first.is_("LOGIC", r"\neg") and kinds in (["NAME"], ["OPEN", "CLOSE"]):
        return [*_braced(rest), first.like("SUP", "^", first.like("NAME", "c"))]
    if first.text in _FAMILIES.values() and "RELATION" in kinds and not {"SEPARATOR", "JOIN"} & set(kinds):
        scripts = list(takewhile(lambda one: one.kind in SCRIPTS, rest))
        operand = rest[len(scripts) :]
        return [first, *scripts, *_braced(operand)] if operand[0].text != r"\{" else list(lexemes)
    return list(lexemes)
