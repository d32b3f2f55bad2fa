"""The running text of a document: each formula with the words on both sides of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from symbound.source.blocks import Block, Boundary, Fault, Given, Heading, Math, Words
from symbound.source.lexer import join
from symbound.syntax.rows import Row, rows_of

REACH = 300  # letters of prose on each side of a formula
FORMULA = "$"  # in prose, the place of a formula
_MAX_REFERENCES = 6
_FULL_STOP = re.compile(r"(?<!\beq)(?<!\bEq)(?<!\.[a-z])[.!?](\s|$)")
_MARKUP = re.compile(r"\\(?:text|math|operatorname|emph)[a-z]*|\\[,;! ]|[${}*~]")


class Setting(NamedTuple):
    """Where in the document's structure something stands."""

    headings: int = 0  # so far
    section: str = ""
    blocks: tuple[tuple[str, int], ...] = ()  # those round it, such as a theorem, each with its kind and a number


@dataclass(frozen=True, eq=False)
class Display:
    """A display, or a formula in a sentence."""

    math: Math | Fault
    setting: Setting
    lead: str  # the prose before it, back to the last display or heading
    tail: str  # the prose after it
    until_next: int  # how much of the tail comes before the next formula
    sentence: int = 0  # the same for all the formulas of one sentence
    references: tuple[str, ...] = ()  # the labels that are cited in the words before it
    has_defining_dots: bool = True  # its document gives ≐ no other meaning
    gap: str = ""  # all the prose since the formula before it

    @property
    def is_inline(self) -> bool:
        return isinstance(self.math, Math) and self.math.is_inline

    @cached_property
    def rows(self) -> list[Row]:
        if isinstance(self.math, Fault):
            return [Row(self.math.place, self.math.written, fault=self.math.cause)]
        return rows_of(self.math)


class Text(NamedTuple):
    items: list[Display | Given]
    headings: list[str]
    stretches: list[tuple[Setting, str]]  # all the prose with the formulas in it, and without markup
    labels: dict[str, int]  # the number of the block that each labels
    titles: dict[int, str]  # of the blocks that have one, by their numbers

    @property
    def wording(self) -> str:
        return " ".join(words for _, words in self.stretches)


def running_text(blocks: Sequence[Block]) -> Text:
    prose, length, start, setting = list[str](), 0, 0, Setting()
    found: list[tuple[Math | Fault | Given, Setting, int, int]] = []  # with where its lead starts, and where it stands
    headings, breaks = list[str](), list[int]()
    labels, cited, sentence, places = dict[str, int](), tuple[str, ...](), 0, list[tuple[int, tuple[str, ...]]]()
    last_display: int | None = None
    settings: list[Setting] = []  # of each block
    for number, block in enumerate(blocks):
        text = block.text if isinstance(block, Words) else ". " if isinstance(block, Boundary) else ""
        if isinstance(block, Boundary):
            inner = (
                (*setting.blocks[-20:], (block.kind, block.number or -number)) if block.opens else setting.blocks[:-1]
            )
            setting = setting._replace(blocks=inner)
        elif isinstance(block, Heading):
            headings.append(block.title)
            setting = Setting(len(headings), block.title, setting.blocks)
        elif isinstance(block, Words):
            labels |= dict.fromkeys(
                block.labels if setting.blocks else (), setting.blocks[-1][1] if setting.blocks else 0
            )
            cited = (*cited, *block.references)[-_MAX_REFERENCES:]
            if last_display is not None and places[last_display][0] == sentence:  # "where A is given by (3)"
                places[last_display] = (sentence, (*places[last_display][1], *block.references[:2]))
        else:
            found.append((block, setting, start, length))
            places.append((sentence, cited))
        settings.append(setting)
        sentence += _ends_a_sentence(block, blocks[number - 1])
        if isinstance(block, Math) and block.is_inline:
            text = "0" if [token.text for token in block.tokens] == ["0"] else FORMULA
        elif isinstance(block, Math | Heading):
            breaks.append(start := length)
            cited, last_display = (), len(places) - 1 if isinstance(block, Math) else None
        prose.append(text)
        length += len(text)
    items, whole, start = list[Display | Given](), "".join(prose), 0
    for item, (*_, at), (sentence, cited) in zip(_placed(found, whole, breaks), found, places, strict=True):
        if isinstance(item, Display):
            item, start = replace(item, sentence=sentence, references=cited, gap=whole[start:at]), at
        items.append(item)
    alike = groupby(zip(settings, blocks, strict=True), itemgetter(0))
    stretches = [(setting, words) for setting, own in alike if (words := _wording(block for _, block in own))]
    titles = {block.number: block.title for block in blocks if isinstance(block, Boundary) and block.title}
    return Text(items, headings, stretches, labels, titles)


def _ends_a_sentence(block: Block, before: Block) -> bool:
    if isinstance(block, Words):
        follows_a_display = isinstance(before, Math) and not before.is_inline
        return bool(_FULL_STOP.search(block.text)) or (follows_a_display and block.text.lstrip(" \n*_")[:1].isupper())
    if isinstance(block, Math):
        return "." in [token.text for token in block.tokens if token.text.strip()][-1:]
    return isinstance(block, Boundary | Heading)


def _placed(
    found: list[tuple[Math | Fault | Given, Setting, int, int]], prose: str, breaks: list[int]
) -> list[Display | Given]:
    items: list[Display | Given] = []
    following = stop = len(prose)
    for block, setting, start, at in reversed(found):
        if isinstance(block, Given):
            items.append(block)
            continue
        is_inline = isinstance(block, Math) and block.is_inline
        while breaks and breaks[-1] > at:
            stop = breaks.pop()
        after = at + is_inline
        tail = prose[after : min(stop, after + REACH)]
        items.append(Display(block, setting, prose[max(start, at - REACH) : at], tail, following - after))
        following, stop = at, stop if is_inline else at
    return items[::-1]


def _wording(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Math):
            formula = join(token.text for token in block.tokens if token.text != "&").replace(r"\\", ". ")
            parts.append(f" {formula} ".replace("*", "∗") if block.is_inline else f" . {formula}. ")
        else:
            parts.append(block.text if isinstance(block, Words) else ". " if isinstance(block, Boundary) else " ")
    return " ".join(_MARKUP.sub(" ", "".join(parts)).split())
