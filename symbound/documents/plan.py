"""Every link of a document in reading order, with its name and the part that it seems to play."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbound.documents.blocks import Display, Document, Given
from symbound.documents.chains import Chain, Link
from symbound.documents.clauses import DEFINED_BY, DEFINES, SOLVE
from symbound.documents.limits import MAX_STEPS
from symbound.documents.passages import Passage, find_passages
from symbound.documents.prose import Cue, cue, inline_cue, is_loose, is_one_case, is_turned
from symbound.errors import InputError

_ZERO = re.compile(r"(\\[a-z]+ ?)?\{?0\}?(_.*|\^.*)?")
_DERIVATIVE = re.compile(r"\\nabla|\\[dt]?frac ?\{(d|\\partial|\\mathrm\{d\})")


@dataclass(eq=False)
class Entry:
    link: Link  # its relation is `=` also where `:=` was written
    written: str
    display: Display
    cue: Cue = Cue.NONE  # of the first link of a chain
    chain: Chain | None = None
    suppositions: list["Entry"] = field(default_factory=list)  # what its own row supposes
    is_supposed: bool = False
    is_condition: bool = False
    name: str = ""
    position: int = 0
    display_number: int = 0

    @property
    def is_inline(self) -> bool:
        return self.display.environment == "inline"

    @property
    def is_passing(self) -> bool:
        """Whether it stands in a sentence that does not introduce it."""
        return self.is_inline and self.cue in (Cue.ASSUME, Cue.CASE, Cue.NONE)

    @property
    def may_define(self) -> bool:
        """Whether a new name on its left would get a meaning for the rest of the document."""
        is_local = self.suppositions or self.is_supposed or (self.chain and self.chain.is_titled) or self.link.doubt
        is_first = not self.link.continues or self.cue is Cue.DEFINE
        is_barred = is_local or self.is_passing or self.link.fault or self.link.is_piece
        return self.link.relation in ("=", r"\equiv") and is_first and not is_barred


def make_plan(document: Document) -> list[Entry | Given]:
    plan: list[Entry | Given] = []
    entries: list[Entry] = []
    last_side, displays = "", 0
    for block in document.blocks:
        if isinstance(block, Given):
            plan.append(block)
            continue
        passages = find_passages(block, last_side)
        found = _inline_entries(block, passages) if block.environment == "inline" else _entries(block, passages)
        if block.environment != "inline":
            displays += 1
            last_side = passages[-1].chains[-1].links[-1].right if passages and passages[-1].chains else ""
        for entry in found:
            entry.position, entry.display_number = len(entries), displays
            entry.link.is_piece |= len(found) == 1 and is_one_case(block.tail)
            entries.append(entry)
        plan += found
        if len(entries) > MAX_STEPS:
            raise InputError(f"{found[-1].link.row.place}: the document has more than the limit of {MAX_STEPS:,} steps")
    _mark_cases(entries)
    _name(entries)
    # Hypotheses after the last formula can only be meant for the whole document.
    end = max((position + 1 for position, item in enumerate(plan) if isinstance(item, Entry)), default=0)
    return plan[end:] + plan[:end]


def _entry(link: Link, display: Display, hint: Cue) -> Entry:
    entry = Entry(link, link.text, display, Cue.NONE if link.continues else hint)
    if link.relation == DEFINES:
        entry.link, entry.cue = replace(link, relation="="), Cue.DEFINE
    elif link.relation == DEFINED_BY:
        entry.link, entry.cue = replace(link, left=link.right, relation="=", right=link.left), Cue.DEFINE
    elif link.relation in (r"\neq", r"\ne", "≠") and is_loose(f"{display.lead} {link.reason}"):
        entry.link = replace(link, doubt="the text says only that the two sides can differ")
    elif link.relation == SOLVE:
        entry.link, entry.is_condition, entry.cue = replace(link, relation="="), True, Cue.SOLVE
    return entry


def _entries(display: Display, passages: list[Passage]) -> list[Entry]:
    hint, entries = cue(display.lead), []
    for passage in passages:
        supposed = [_entry(link, display, Cue.NONE) for link in passage.suppositions]
        for entry in supposed:
            entry.is_supposed = True
        entries += supposed
        for chain in passage.chains:
            for link in chain.links:
                entry = _entry(link, display, Cue.WHERE if chain.explains else hint)
                entry.chain, entry.suppositions = chain, supposed
                is_assumed = hint is Cue.ASSUME and (len(chain.links) == 1 or link.relation != "=")
                entry.is_condition |= (
                    is_assumed
                    or link.is_condition
                    or (chain.is_condition and (not link.continues or link.relation != "="))
                )
                entries.append(entry)
            if len(chain.links) > 1 and _DERIVATIVE.match(chain.links[0].left) and _is_zero(entries[-1].link):
                entries[-1].is_condition, entries[-1].cue = True, Cue.SOLVE
            hint = hint if hint in (Cue.ASSUME, Cue.SOLVE) else Cue.NONE
    if hint is Cue.SOLVE and entries:
        zeros = (entry for entry in entries if _ZERO.fullmatch(entry.link.left) or _ZERO.fullmatch(entry.link.right))
        condition = next(zeros, entries[0])
        condition.is_condition, condition.cue = True, Cue.SOLVE
    return entries


def _is_zero(link: Link) -> bool:
    return link.relation == "=" and _ZERO.fullmatch(link.right) is not None


def _inline_entries(display: Display, passages: list[Passage]) -> list[Entry]:
    """Inside a sentence, a formula is no step: it defines, or bears on the displays beside it."""
    hint = inline_cue(display.lead)
    chains = [chain for passage in passages if not passage.suppositions for chain in passage.chains]
    links = [link for chain in chains for link in chain.links if link.left]
    entries = [_entry(link, display, hint) for link in links if not link.continues or link.relation != "="]
    for entry in entries:
        entry.is_condition = True
        if entry.link.continues and hint is not Cue.NONE:  # the second half of 0 < η < 1
            entry.cue = Cue.CASE
        if entry.cue is Cue.CASE and is_turned(display.lead):
            entry.link = replace(entry.link, doubt="the words before it may turn it round")
    return entries


def _mark_cases(entries: list[Entry]) -> None:
    """A formula for h(t) after "for t > 0" and another after "for t ≤ 0" are pieces, and neither defines h."""
    first: dict[tuple[int, str, str], tuple[Link, Link]] = {}
    for before, entry in pairwise(entry for entry in entries if not entry.is_inline or entry.cue is not Cue.NONE):
        case, link = before.link, entry.link
        if before.is_passing and before.cue is not Cue.NONE and not entry.is_inline and entry.may_define:
            other_case, other = first.setdefault((entry.display.part, link.left, case.left), (case, link))
            if other_case.text != case.text and other.right != link.right:
                link.is_piece = other.is_piece = True


def _name(entries: list[Entry]) -> None:
    several_files = len({entry.link.row.place.file for entry in entries}) > 1
    for entry in entries:
        place = entry.link.row.place
        line = f"{os.path.basename(place.file)}:{place.line}" if several_files else place.cell or f"line {place.line}"
        entry.name = f"({entry.link.equation})" if entry.link.equation else line
    entries = [entry for entry in entries if not entry.is_inline or entry.may_define]
    totals, seen = Counter(entry.name for entry in entries), Counter[str]()
    for entry in entries:
        if totals[entry.name] > 1:
            seen[entry.name] += 1
            entry.name += f" step {seen[entry.name]}"
