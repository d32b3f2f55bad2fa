"""Theorems, proofs and examples, whether an environment, a heading or a run-in head sets them off.

Each proof is put inside the theorem that it proves, wherever it stands, so that a scope is a matter of nesting.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import takewhile

from symbound.source.blocks import ITEM, Block, Boundary, Heading, Math, Words


class Role(Enum):
    THEOREM = (
        r"(my)?(th(eo|m)|lem|prop(o|osition)?$|cor(o|ollary)?$|claim|fact$|conjecture|observation|restatable|result)"
    )
    PROOF = r"(ieee|my)?proof|pf$|sol(ution|n)?s?$|answer"
    EXAMPLE = r"(counter)?example|exercise|problem$|exmp|exa?$|question"
    SETTING = r"assum|asm|ass$|condition|hypothes|axiom|postulat|constraint|def|notation"
    LAYOUT = (
        r"document|center|flush|minipage|frame$|block$|column|multicol|subequations|appendi|small|footnotesize"
        r"|sloppy|spacing|adjustwidth|widetext|strip|div$|(tcolor|empheq|colou?r)?box|mdframed|framed|shaded"
    )
    OTHER = ""  # a remark, a list, a figure or the like, which speaks for itself alone


_KINDS = (
    "Theorem|Lemma|Proposition|Corollary|Claim|Proof|Example|Exercise|Problem|Solution|Assumption|Definition|Remark"
)
_NAME = (
    rf"(?P<kind>{_KINDS})(?P<of> of [^.:\n]{{0,40}}?)?(?P<number> [A-Z]?[\d.]*\d)?(?: \((?P<title>[^)\n]{{0,80}})\))?"
)
_RUN_IN = re.compile(rf"(?:\A|\n[ \t]*\n)[\s>*_]*{_NAME}(?:[*_ ]*[.:](?!\d)|(?<=\d)\*\*)[*_]*")
_TITLE = re.compile(rf"\W*{_NAME}\s*(?:[.:].*)?")
_NEW_PARAGRAPH = re.compile(r"\n[ \t]*\n\s*(?!Then\b)(?=[A-Z])")
_END_OF_PROOF = re.compile(r"[∎□]|\\(?:black)?square\b|\\qed\b|\bQ\.?E\.?D\b")
_REFERENCE = re.compile(r"\\(?:eq|[cC]|auto)?ref ?\{([^{}]{1,200})\}|(?:@|\{eq\}`|\\@ref\()((?:eq|thm|lem)[-:][\w:-]+)")
_NAMES_A_THEOREM = re.compile(r"\s*\[\s*(?:proof of|of|theorem|lemma|proposition|corollary)\b", re.IGNORECASE)
_OPTION = re.compile(r"\s*\[([^]]{1,80})\]")
_NAMES_A_PART = re.compile(
    r"(?i)\s*\[\s*(?:proof )?of (?:the )?(?:(?:part |item |statement )?\(?(?:\d|[a-e]|i{1,3}|iv)\)?"
    r"|(?:first|second|third|last) (?:part|item|statement|claim|inequality))\.?\s*\]"
)
_A_PART = re.compile(rf"{ITEM}|\((?:2|b|ii)\)|\b[Pp]art (?:2|b|ii|II)\b")
_FIRST_PART = re.compile(r"(?i)\b(1|i|a|first)\b")
_PROVES_ANOTHER = re.compile(r"\b(prove|proof of) (Theorem|Lemma|Proposition|Corollary)\b[^.]{0,40}[.:]?\s*$")


@lru_cache(maxsize=256)
def role(kind: str) -> Role:
    return next(one for one in Role if re.match(one.value, kind))


def structured(blocks: Sequence[Block]) -> list[Block]:
    return _with_proofs_inside(list(_with_run_in_blocks(list(_cut(blocks)))))


class _Head(Boundary):
    """The start of a block whose end is not marked."""


def _head(match: re.Match[str], references: tuple[str, ...] = ()) -> _Head:
    name = f"{(match['of'] or match['kind']).removeprefix(' of ')}{match['number'] or ''}".lower().strip()
    names = (*references, name) if match["of"] or match["number"] else references
    return _Head(match["kind"].lower(), True, 0, names, match["title"] or "")


def _cut(blocks: Sequence[Block]) -> Iterator[Block]:
    for before, block in zip((None, *blocks), blocks, strict=False):
        if not isinstance(block, Words):
            yield block
            if isinstance(block, Heading) and (title := _TITLE.fullmatch(block.title)):
                yield _head(title, block.references)
            continue
        start = 0
        for match in _RUN_IN.finditer(block.text):
            if match.start() or match[0].count("\n") > 1 or not (isinstance(before, Math) and before.is_inline):
                yield from (_words(block.text[start : match.start()]), _head(match))
                start = match.end()
        rest = _words(block.text[start:])
        yield block._replace(text=rest.text, references=block.references + rest.references)


def _words(text: str) -> Words:
    found = (match[1] or match[2] for match in _REFERENCE.finditer(text))
    return Words(text, tuple(label.strip() for labels in found for label in labels.split(",")))


def _with_run_in_blocks(blocks: list[Block]) -> Iterator[Block]:
    """A proof ends with its sign, and a statement with its paragraph unless its proof comes next."""
    kind, ending, depth = "", None, 0
    for at, block in enumerate(blocks):
        is_marked = type(block) is Boundary and role(block.kind) not in (Role.LAYOUT, Role.OTHER)
        is_outside = type(block) is Boundary and not block.opens and not depth
        if kind and not depth and (is_marked or is_outside or isinstance(block, _Head | Heading)):
            yield Boundary(kind, False)
            kind = ""
        if isinstance(block, _Head):
            if not kind:
                kind, depth, ending = block.kind, 0, _ending(blocks, at)
                yield Boundary(*block)
        elif kind and not depth and isinstance(block, Words) and ending and (end := ending.search(block.text, 1)):
            yield from (block._replace(text=block.text[: end.start()]), Boundary(kind, False))
            yield _words(block.text[end.start() :])
            kind = ""
        else:
            depth += (1 if block.opens else -1) if kind and isinstance(block, Boundary) else 0
            yield block


def _ending(blocks: list[Block], at: int) -> re.Pattern[str] | None:
    own = role(blocks[at].kind)  # type: ignore[union-attr]
    if own is Role.PROOF:
        return _END_OF_PROOF
    following = next((block for block in blocks[at + 1 : at + 400] if isinstance(block, _Head)), None)
    has_proof = own is Role.THEOREM and following and role(following.kind) is Role.PROOF
    return None if has_proof or own is Role.EXAMPLE or (at and isinstance(blocks[at - 1], Heading)) else _NEW_PARAGRAPH


def _with_proofs_inside(blocks: list[Block]) -> list[Block]:
    named: dict[str, Boundary] = {}
    stack: list[Boundary] = []
    for at, block in enumerate(blocks):
        if isinstance(block, Boundary) and block.opens:
            title = next((_OPTION.match(one.text) for one in blocks[at + 1 : at + 2] if isinstance(one, Words)), None)
            blocks[at] = opened = block._replace(number=at + 1, title=title[1] if title else block.title)
            stack.append(opened)
            named |= dict.fromkeys(block.names if role(block.kind) is not Role.PROOF else (), opened)
        elif isinstance(block, Boundary):
            del stack[-1:]
        elif isinstance(block, Words) and stack:
            named |= dict.fromkeys(block.labels, stack[-1])
    result, last, opened_with = list[Block](), None, list[tuple[Boundary, Boundary | None]]()
    latest: Boundary | None = None
    parted: Boundary | None = None  # the theorem whose first part has had its proof
    unproved = list[Boundary]()  # the theorems since the last proof or heading
    for block, following in zip(blocks, (*blocks[1:], None), strict=False):
        unproved = [] if isinstance(block, Heading) else unproved
        latest = last or (None if isinstance(block, Heading) else latest)
        if isinstance(block, Boundary) and block.opens:
            theorem = _theorem(block, following, last, latest, named) if role(block.kind) is Role.PROOF else None
            if isinstance(following, Words) and role(block.kind) is Role.PROOF and _proves_a_part(following):
                if unproved[1:] and theorem is unproved[-1] and not _has_parts(blocks, theorem):
                    theorem = latest = last = None  # a lemma stands between the proof and its theorem
                parted = theorem if _FIRST_PART.search(following.text.partition("]")[0]) else parted
                theorem = theorem if parted is None or parted is theorem else None
            is_whole = role(block.kind) is Role.PROOF and not _proves_a_part(following)
            last, latest = (None, None) if is_whole else (last, latest)
            unproved = [] if role(block.kind) is Role.PROOF else unproved + [block] * (role(block.kind) is Role.THEOREM)
            opened_with.append((block, theorem))
            result += [theorem, block] if theorem else [block]
        elif isinstance(block, Boundary) and opened_with:
            closed, theorem = opened_with.pop()
            result += [block, block] if theorem else [block]
            last = (
                closed
                if role(closed.kind) in (Role.THEOREM, Role.EXAMPLE)
                else None
                if role(closed.kind) is Role.PROOF
                else last
            )
        else:
            result.append(block)
            if last and isinstance(block, Words) and _PROVES_ANOTHER.search(block.text):
                last = next((named[name] for name in block.references[-1:] if name in named), None)
            last = None if isinstance(block, Heading) and not isinstance(following, Boundary) else last
    return result


def _has_parts(blocks: list[Block], theorem: Boundary) -> bool:
    inside = takewhile(lambda one: type(one) is not Boundary or one.kind != theorem.kind, blocks[theorem.number :])
    return any(isinstance(one, Words) and _A_PART.search(one.text) for one in inside)


def _proves_a_part(first: Block | None) -> bool:
    return isinstance(first, Words) and _NAMES_A_PART.match(first.text) is not None and not first.references


def _theorem(
    proof: Boundary, first: Block | None, last: Boundary | None, latest: Boundary | None, named: dict[str, Boundary]
) -> Boundary | None:
    """The one that its title names, or else the one just before it. Each part of the `latest` may have a proof."""
    names = proof.names
    if _proves_a_part(first):
        return latest
    if isinstance(first, Words) and _NAMES_A_THEOREM.match(first.text):
        names = (*first.references[:1], "")
    return next((named[name] for name in names if name in named), None) if names else last
