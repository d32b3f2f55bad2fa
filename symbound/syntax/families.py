"""Members of a family with any indices, as L_{t,i}, wᵢ⁽ᵗ⁾ and Nₐ(t) are, and a formula at other indices."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from symbound.syntax.formulas import Formula, parse
from symbound.syntax.indices import Time, shifted, time_in
from symbound.syntax.lexemes import SCRIPTS, Lexeme, enclosed, letters_in, spell, split

Lexemes = tuple[Lexeme, ...]


class Member(NamedTuple):
    family: str  # with a hole for each index
    indices: tuple[str, ...]
    length: int  # in lexemes

    def with_index(self, place: int, index: str) -> "Member":
        return self._replace(indices=(*self.indices[:place], index, *self.indices[place + 1 :]))

    def at(self, place: int, index: str) -> str:
        """As it is spelled with that index."""
        indices = self.with_index(place, index).indices
        return "".join(part + one for part, one in zip(self.family.split("□"), [*indices, ""], strict=True))


def _listed(inside: Sequence[Lexeme]) -> tuple[str, list[str]]:
    """With a hole for each entry, and the entries."""
    if inside[0].text == "(" and len(enclosed(inside, 0)) == len(inside) - 2 > 0:
        holes, entries = _listed(inside[1:-1])
        return f"({holes})", entries
    pieces, holes, passed = split(inside, "SEPARATOR"), "□", 0
    for piece in pieces[:-1]:
        passed += len(piece) + 1
        holes += inside[passed - 1].text + " □"
    return holes, list(map(spell, pieces))


def _members_at(lexemes: Sequence[Lexeme], k: int) -> Iterator[Member]:
    """A last script may be a power and a bracket a factor, so it comes with and without each."""
    scripts = list(takewhile(lambda one: one.kind in ("SUB", "SUP", "LABEL") and one.inner, lexemes[k + 1 :]))
    family, indices = lexemes[k].text, list[str]()
    for count in range(1, len(scripts) + 1):
        parts = [(one.text, *_listed(one.inner)) for one in sorted(scripts[:count], key=lambda one: one.kind != "SUB")]
        family = lexemes[k].text + "".join(f"{sign}{{{holes}}}" for sign, holes, _ in parts)
        indices = [index for *_, entries in parts for index in entries]
        yield Member(family, tuple(indices), 1 + count)
    start = k + 1 + len(scripts)
    if spell(lexemes[start : start + 1]) == "(" and (inside := enclosed(lexemes, start)):
        holes, entries = _listed(inside)
        yield Member(f"{family}({holes})", (*indices, *entries), start - k + len(inside) + 2)


def _members(lexemes: Sequence[Lexeme]) -> Iterator[Member]:
    for k, one in enumerate(lexemes):
        yield from _members_at(lexemes, k) if one.kind == "NAME" else _members(one.inner) if one.kind in SCRIPTS else ()


@lru_cache(maxsize=2048)
def members_in(formula: Formula) -> tuple[Member, ...]:
    return tuple(dict.fromkeys(_members(formula.lexemes)))


def as_a_member(lexemes: Sequence[Lexeme]) -> Member | None:
    found = _members_at(lexemes, 0) if lexemes and lexemes[0].kind == "NAME" else ()
    return next((one for one in found if one.length == len(lexemes)), None)


def letters_of(text: str) -> set[str]:
    return set(letters_in(parse(text).lexemes))


def with_indices(text: str, values: Mapping[str, str]) -> str:
    """All are put in at once. A letter that the text binds must not be among them."""
    lexemes = parse(text).lexemes
    for k, letter in enumerate(values):
        lexemes = tuple(shifted(lexemes, letter, Time(f"#{k}", 0)))
    for k, value in enumerate(values.values()):
        is_one_name = parse(value).head is not None
        lexemes = tuple(shifted(lexemes, f"#{k}", time_in(value) or Time(value if is_one_name else f"({value})", 0)))
    return spell(lexemes)
