"""The logic of a display: which of its chains are claimed, and what is supposed for them.

A supposition is a premise, so only a few plain forms make one. Any other supposes nothing and allows no alarm.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbound.outline.chains import Chain, Link
from symbound.prose.remarks import is_program
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import Lexeme, letters_in
from symbound.syntax.ranges import Range, index_range, range_of_times
from symbound.syntax.rows import Row
from symbound.syntax.vocabulary import DEFINES

_EQUALS = ("=", DEFINES)
_TANGLED = "it is not clear which part of the row is a condition for which"


@dataclass
class Passage:
    """Chains, and what the same row supposes for them: the left of an arrow, or what follows "if"."""

    chains: list[Chain] = field(default_factory=list)
    suppositions: list[Link] = field(default_factory=list)


def find_passages(chains: Sequence[Chain], rows: Sequence[Row]) -> list[Passage]:
    has_constraints = any(is_program(row.source) for row in rows)
    sentences: list[list[Chain]] = []
    for chain in chains:
        chain.is_condition = chain.is_titled or has_constraints
        if not sentences or not chain.joint:
            sentences.append([])
        sentences[-1].append(chain)
    passages = [passage for sentence in sentences if (passage := _passage(sentence)).chains]
    _mark_pieces(passages)
    return passages


def _mark_pieces(passages: list[Passage]) -> None:
    """`h(t) = t, t > 0` does not define h(-1), and nor does one of several formulas for a name, each with a bound."""
    bounded = [
        (passage.chains[0].links[0], chain.links[0])
        for passage in passages
        for chain in passage.chains[1:]
        if chain.is_condition and not _is_equation(chain) and chain.links[0].relation != r"\sim"
    ]
    formulas = Counter(left for left, _ in {(link.left.spelling, link.right.spelling) for link, _ in bounded})
    for link, bound in bounded:
        is_on_argument = not arguments_of(link.left).isdisjoint(
            letters_in(bound.left.lexemes) or letters_in(bound.right.lexemes)
        )
        is_on_a_segment = bound.right.spelling == "[0,1]" and len(link.right.mentions) > 2
        if is_on_argument and formulas[link.left.spelling] == 1 and is_on_a_segment:
            link.doubt = link.doubt or f"the row is for `{bound.formula}` only"  # as h(t) = f(x + t(y − x)) is
        elif (is_on_argument or formulas[link.left.spelling] > 1) and not bound.right.is_whole_space:
            link.is_piece = True


def arguments_of(side: Formula) -> set[str]:
    """The x of h(x), and the i of u_i."""
    return set(letters_in(side.lexemes)[1:])


def is_over_times(found: Range, formula: Formula) -> bool:
    usage = formula.usage
    subscripts = {letter for _, letter in usage.subscripted | usage.counted}
    arguments = {name[name.index("(") + 1 : -1] for name in formula.mentions if name.endswith(")")}
    is_from_the_start = found.is_plain and found.start in ("0", "1")
    return is_from_the_start and all(index.text in subscripts - arguments for index in found.indices)


def is_in_a_named_set(lexemes: Sequence[Lexeme]) -> bool:
    """As x, y ∈ 𝒳 are. A set of indices is most often only some of them."""
    if len(lexemes) < 3 or lexemes[-2].text != r"\in" or lexemes[-1].text.startswith(r"\mathbb"):
        return False
    is_of_indices = any(one.text in ("i", "j", "k", "t", "n") for one in lexemes[:-2])
    return not is_of_indices and all(one.kind in ("NAME", "SEPARATOR", "PRIME") for one in (*lexemes[:-2], lexemes[-1]))


def _passage(sentence: list[Chain]) -> Passage:
    doubt = _take_ranges(sentence) or next((chain.doubt for chain in sentence if chain.doubt), "")
    passage = None if doubt else _understood(sentence)
    if passage is not None:
        _mark_side_conditions(passage.chains)
        return passage
    for link in (link for chain in sentence for link in chain.links):
        link.doubt = link.doubt or doubt or _TANGLED
    return Passage([chain for chain in sentence if chain.links])


def _take_ranges(sentence: list[Chain]) -> str:
    """Note each `i = 1, ..., n` on the other links. One that starts elsewhere is a doubt."""
    ranges, doubt = list[Range](), ""
    for chain in sentence:
        found = index_range(chain.links[0].formula.lexemes) if len(chain.links) == 1 else None
        if not found and 0 < len(chain.links) <= 2 and chain is sentence[-1] is not sentence[0] and sentence[0].links:
            further = (one for link in chain.links[1:] if link.sign for one in (link.sign, *link.right.lexemes))
            times = range_of_times((*chain.links[0].formula.lexemes, *further))
            formula = sentence[0].links[0].formula
            is_only_an_index = times and is_over_times(times, formula) and times.indices[0].text not in formula.mentions
            found = times if is_only_an_index else None
        if found:
            if found.start not in ("0", "1"):
                doubt = f"the row is for `{chain.links[0].formula}` only"
            ranges.append(found)
            chain.links, chain.is_range = [], True
    for link in (link for chain in sentence for link in chain.links):
        link.ranges = tuple(ranges)
    return doubt


def _understood(sentence: list[Chain]) -> Passage | None:
    """The forms "A if B", "A where B", "if B then A" and "B ⟹ A", each part of them a list."""
    passage, supposing, arrows, is_list = Passage(), False, 0, False
    if sum(chain.joint == "if" and not chain.is_range for chain in sentence) > 1:
        return None
    for number, chain in enumerate(sentence):
        is_arrow = chain.joint in ("implies", "iff")
        if chain.joint == "if":
            supposing = True
            if passage.chains and chain.starts_row and any(map(_is_equation, sentence[number + 1 : number + 2])):
                return None  # it may open a new sentence
        elif chain.joint == "where":
            supposing = bool(passage.chains) and not _is_equation(chain)
        elif chain.joint != "and":
            if supposing and passage.chains and passage.suppositions:
                return None
            supposing = False
        if is_arrow and number and not (sentence[number - 1].links or sentence[number - 1].is_range):
            return None
        if is_arrow and passage.suppositions and is_list and arrows:
            return None  # A ⟹ B, C ⟹ D
        if is_arrow and not passage.suppositions:
            _suppose_the_left(passage, surely=chain.joint == "implies" and not chain.starts_row and not arrows)
        arrows, is_list = arrows + is_arrow, not is_arrow
        if not supposing:
            passage.chains += [chain] if chain.links else []
        elif chain.links or chain.is_range:
            passage.suppositions += chain.links
        else:
            return None
    is_plain = not any(link.doubt or link.aside or link.fault or link.has_words for link in passage.suppositions)
    return passage if is_plain and (passage.chains or not passage.suppositions) else None


def _is_equation(chain: Chain) -> bool:
    return bool(chain.links) and chain.links[0].relation in _EQUALS


def _is_name(side: Formula) -> bool:
    return [lexeme.kind for lexeme in side.lexemes] in (["NAME"], ["NAME", "SUB"])


def _is_short(side: Formula) -> bool:
    return _is_name(side) or [lexeme.kind for lexeme in side.lexemes] in (["NUMBER"], ["SIGN", "NUMBER"])


def is_calculation(chain: Chain) -> bool:
    is_plain = all(_is_short(link.left) and _is_short(link.right) for link in chain.links)
    return len(chain.links) > 1 and not is_plain and any(link.relation in _EQUALS for link in chain.links)


def _suppose_the_left(passage: Passage, surely: bool) -> None:
    """An arrow at the start of a row may only mean "therefore", so what stands before it is not taken as true."""
    if any(link.is_condition for chain in passage.chains[:1] for link in chain.links) or not passage.chains:
        return
    is_plain = not any(chain.is_condition or chain.explains or is_calculation(chain) for chain in passage.chains)
    if surely and is_plain:
        passage.suppositions, passage.chains = [link for chain in passage.chains for link in chain.links], []
    for chain in passage.chains:
        for link in chain.links[-1:] if is_calculation(chain) else chain.links:
            link.is_condition = True


def _mark_side_conditions(chains: list[Chain]) -> None:
    """As in "f(x) = 1 - x, 0 < x < 1", which may as well be two claims."""
    for before, chain in zip(chains, chains[1:], strict=False):
        if chain.explains:
            chain.is_condition = True
        elif chain.joint == "and" and not chain.starts_row:
            link, first = chain.links[0], before.links[0]
            is_value = _is_name(link.left) and link.left.spelling != first.left.spelling
            is_value = is_value and link.left.spelling in first.formula.spelling
            chain.is_condition |= not _is_equation(chain) or is_value
            before.is_condition |= not _is_equation(before) and _is_short(first.left) and _is_short(first.right)
