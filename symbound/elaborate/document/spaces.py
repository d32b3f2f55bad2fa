"""Where a document says that its letters lie. That declares nothing, but a proof must not rest on another guess."""

import re
from bisect import bisect
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from symbound.elaborate.hypotheses.statements import space_of
from symbound.elaborate.reading import Reading, declaration
from symbound.errors import Unread
from symbound.kernel.terms import SCALAR, Fact, Shape, Term, subterms
from symbound.outline.document import Outline
from symbound.outline.scopes import scoping
from symbound.outline.statements import Note, Placed, Statement
from symbound.prose.letters import Said
from symbound.prose.structure import Role
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula
from symbound.syntax.lexemes import split

_RECENT = 20  # statements on one letter
_ANY_MEMBER = re.compile(r"_\{([i-nt]|\\ell)\}$")
_SHAPES: dict[Said, Shape] = {Said.MATRIX: ("d", "d"), Said.VECTOR: ("d", 1), Said.SCALAR: SCALAR}
_LOSSES = ("f", "F", "L", "J", "R", r"\ell")
_MATRIX_GROUPS = ("O", "SO", "GL", "SL", "Sym")


class _Stated(NamedTuple):
    where: Placed
    shape: Shape | None = None
    is_complex: bool = False
    is_square: bool = False


class Spaces:
    def __init__(self, outline: Outline) -> None:
        self._stated: dict[str, list[_Stated]] = {}  # by the name, which is `x_` for each x_i
        for item in outline.items:
            if isinstance(item, Statement) and (stated := _in_a_formula(item)):
                names = _listed_names((item.chain.links[0] if item.chain and item.link.continues else item.link).left)
            elif isinstance(item, Note) and (stated := _in_words(item)):
                names = [item.annotation.name]
            else:
                continue
            for name in names:
                rows = self._stated.setdefault(_ANY_MEMBER.sub("_", name), [])
                rows += [stated] * (not rows or not _is_more_exact(rows[-1], stated))

    def scalars(self, statement: Statement, names: Iterable[str]) -> list[str]:
        """Those that the text last called numbers."""
        rows = ((name, self._stated.get(name, [])) for name in names)
        said = ((name, [one for one in own if one.where.position <= statement.position][-1:]) for name, own in rows)
        return [name for name, last in said if last and last[0].shape == SCALAR]

    def wider(self, statement: Statement, fact: Fact, reading: Reading) -> dict[str, Placed]:
        """A hypothesis for each undeclared letter that was taken for less than the text says, with the place."""
        found, parts = {}, list(subterms(*fact[1:]))
        guesses = {v.data: v.shape for v in fact.free if v.data in reading.undeclared}
        members = {f"{part.data}_{{i}}": part.shape for part in parts if part.op == "item" and len(part.args) == 1}
        guesses |= {name: shape for name, shape in members.items() if name in reading.undeclared}
        for part in parts:
            if part.op == "identity" and declaration("I", part.shape) in reading.inferred:
                guesses["I"] = part.shape
        for name, guess in sorted(guesses.items()):
            keys = (name, "".join(name.partition("_")[:2]), name.removesuffix("'"))  # v′ is a transpose or another v
            rows = next(filter(None, map(self._stated.get, keys)), [])
            end = bisect(rows, statement.display_number, key=lambda row: row.where.display_number)
            if not (
                rows := [row for row in rows[max(0, end - _RECENT) : end] if not _is_private(row.where, statement)]
            ):
                continue
            last = rows[-1]
            shape = last.shape or (("d", "d") if last.is_square and guess == SCALAR else guess)
            # To call a complex z a scalar or a vector does not make it real.
            if unreal := [row for row in rows if row.where.part == last.where.part and row.is_complex]:
                found[rf"{name} \in \mathbb{{C}}"] = unreal[-1].where
            elif shape[1] == 1 and _is_only_passed(name, fact):
                continue
            elif shape != guess and (
                name == "I" or shape.count(1) < guess.count(1) or _is_cut(shape, guess, statement)
            ):
                found[declaration(name, shape)] = last.where
        return found


def _is_private(where: Placed, step: Statement) -> bool:
    """As the letters of a proof in another section are."""
    ended = (kind for kind, number in scoping(where) if (kind, number) not in scoping(step))
    return where.part != step.part and Role.PROOF in ended


def _is_more_exact(first: _Stated, second: _Stated) -> bool:
    """In "μ ∈ ℝⁿ, and Σ, Ψ are matrices", the words are not about μ."""
    is_one_sentence = first.where.display.sentence == second.where.display.sentence
    return (
        is_one_sentence and bool(first.shape) and isinstance(first.where, Statement) and isinstance(second.where, Note)
    )


def _is_only_passed(name: str, fact: Fact) -> bool:
    """Whether a letter stands only as the point of functions with scalar values, so that any vector would do."""
    parts = list(subterms(*fact[1:]))
    own = {part for part in parts if (part.op, part.data) in (("symbol", name), ("item", name.removesuffix("_{i}")))}
    holders = (part for part in parts if not own.isdisjoint(part.args))
    return own.isdisjoint(fact[1:]) and all(map(_is_a_loss, holders))


def _is_a_loss(term: Term) -> bool:
    return term.op == "apply" and term.shape == SCALAR and core(term.data.partition("_")[0]) in _LOSSES


def _is_cut(shape: Shape, guess: Shape, step: Statement) -> bool:
    """Whether a vector of ℝᵈ was taken for one of ℝᵏ, since the step sums its entries up to k."""
    return shape[1] == guess[1] == 1 and isinstance(shape[0], str) and guess[0] in step.formula.usage.sizes


def _in_a_formula(statement: Statement) -> _Stated | None:
    relation, right = statement.link.relation, statement.link.right
    if relation in (r"\succ", r"\succeq") and right.spelling == "0":
        return _Stated(statement, is_square=True)
    if relation == "=" and re.match(
        r"\\(mathrm|operatorname)\{[Dd]iag\} ?\((\\?[a-z]|\\mathbf\{[a-z])", right.spelling
    ):
        return _Stated(statement, is_square=True)
    if relation != r"\in" or not right:
        return None
    first, *rest = right.lexemes
    if first.text == r"\mathbb{C}" or right.tokens[first.span.first].text in (r"\C", r"\CC"):
        return _Stated(statement, is_complex=True)
    is_symmetric = first.text == r"\mathbb{S}" and rest and "-" not in right.spelling
    if is_symmetric or _is_group(right):
        return _Stated(statement, is_square=True)
    with suppress(Unread):
        if space := space_of(right.tree, is_membership=True):
            return _Stated(statement, space.shape)
    return _Stated(statement)


def _is_group(space: Formula) -> bool:
    """As O(d) and GL_n are."""
    end = next((k for k, lexeme in enumerate(space.lexemes) if lexeme.kind != "NAME"), 0)
    word = "".join(core(lexeme.text) for lexeme in space.lexemes[:end])
    return word in _MATRIX_GROUPS and space.lexemes[end].text in ("(", "_")


def _in_words(note: Note) -> _Stated | None:
    said, others = note.annotation.said, note.annotation.others
    sizes = [lexeme.text for size in others for lexeme in size.lexemes[::2] if len(size.lexemes) == 3]
    if said is Said.MATRIX and sizes:
        rows, columns = (int(size) if size.isdigit() and len(size) < 9 else size for size in sizes)
        return _Stated(note, (rows, columns))
    return _Stated(note, _SHAPES.get(said), said is Said.COMPLEX) if said in (*_SHAPES, Said.COMPLEX) else None


def _listed_names(listed: Formula) -> list[str]:
    """The names of `x, y` or `x_1, ..., x_n`. Of a pair (a, b) or a formula, the set says nothing of any letter."""
    pieces = [piece for piece in split(listed.lexemes, "SEPARATOR", ",") if piece and piece[0].text != r"\dots"]
    heads = [listed.part(piece).head for piece in pieces]
    names = [head.name for head in heads if head and not head.parameters]
    return names if len(names) == len(heads) else []
