"""A replayed statement in words, with nothing left out: each letter's kind and shape, and each name's meaning.

The printer is made for one's own formulas, and takes their names on trust. So each term is first rewritten as one
that it cannot show wrongly: with the names of `labels`, and with a long part replaced by ⟨1⟩, ⟨2⟩, ...
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.budget import spend
from symbound.kernel.sizes import is_name, names, of_summands, summands
from symbound.kernel.terms import SCALAR, Fact, Shape, Size, Term
from symbound.printing import fact_text, name_text, term_text
from symbound.printing.layout import DEEPEST, MOST_DIGITS, MOST_NODES
from symbound.printing.markup import HOLE
from symbound.verdict import Premise

from .labels import Labels

LONGEST = 400  # nodes on a line, unless they are the operands of one function
_SMALL = 8  # nodes that are not worth a line of their own
_WORK_PER_NODE = 20
_SOURCES = {"cited": "cited: ", "definition": "definition: "}


class Statement(NamedTuple):
    goal: str
    notes: tuple[tuple[str, str], ...]  # a title and a text


class TooWide(Exception):
    """A function has more operands than the printer shows."""


class _Shown(NamedTuple):
    term: Term
    nodes: int = 1
    depth: int = 1


def stated(goal: Fact, premises: Sequence[Premise], inherited: Sequence[Premise], needs: Sequence[Fact]) -> Statement:
    writer = _Writer([goal, *needs, *(premise.fact for premise in (*premises, *inherited))])
    text = writer.fact(goal)
    basis = [("from" if premise.kind == "step" else "given", writer.premise(premise)) for premise in premises]
    basis += [("given", writer.premise(premise, "for an earlier step")) for premise in inherited]
    basis += [("needs", writer.fact(need)) for need in needs]
    letters = [("for all", "; ".join(writer.declarations()))]
    meanings = [("where", meaning) for meaning in reversed(writer.meanings)]
    return Statement(text, tuple(note for note in (*letters, *meanings, *basis) if note[1]))


class _Writer:
    def __init__(self, facts: Sequence[Fact]) -> None:
        sides = [side for fact in facts for side in fact[1:]]
        self.parts = list(t.subterms(*sides))
        self.free = frozenset().union(*(side.free for side in set(sides)))
        bound = [part.args[1] for part in self.parts if part.op in t.BINDERS]
        moving = dict.fromkeys([*bound, *(part for part in self.parts if part.op == "index")])
        self.moving = {variable: position for position, variable in enumerate(moving)}
        self.labels = Labels(part.data for part in self.parts if part in moving or part.op == "item")
        self.meanings: dict[str, None] = {}
        self.shown: dict[Term, _Shown] = {}
        self.abbreviations: dict[Term, _Shown] = {}
        self.bodies: dict[tuple[str, str], dict[Term, int]] = {}
        for part in sorted(self.parts, key=lambda part: part not in self.free):  # which keep their plain names
            if part.op in t.VARIABLES:
                self.shown[part] = self._rewritten(part)
        for part in _operands_first(sides):
            if part not in self.shown:
                self.shown[part] = self._rewritten(part)

    def fact(self, fact: Fact) -> str:
        # A whole side that is zero has the shape of the other.
        sides = [_Shown(t.zero(self._shape(x.shape))) if x.op == "zero" else self.shown[x] for x in fact[1:]]
        spend(_WORK_PER_NODE * sum(side.nodes for side in sides) + len(fact.free))
        text = fact_text(Fact(fact.relation, sides[0].term, sides[1].term))
        indices = [term_text(self.shown[part].term) for part in self._moving_in(fact.free) if part.op == "index"]
        return f"{text}, for each {', '.join(indices)} ∈ {{1, 2, …}}" if indices else text

    def premise(self, premise: Premise, remark: str = "") -> str:
        """The file's name for a premise is a label, and comes last."""
        text, name = self.fact(premise.fact), " ".join(premise.name[:200].split())
        repeats = premise.kind == "hypothesis" and ("\\" in name or name == text.replace("“", "").replace("”", ""))
        remarks = "; ".join(filter(None, [remark, "" if repeats else _SOURCES.get(premise.kind, "") + name]))
        return f"{text}  [{remarks}]" if remarks else text

    def declarations(self) -> Iterator[str]:
        groups: dict[str, dict[str, None]] = {}
        for part in self.parts:
            if part.op in ("apply", "item") or (part.op == "symbol" and part in self.free):
                dots = "" if not part.args else "(⋅)" if part.op == "apply" else "_(⋅)"
                groups.setdefault(self._space(part.shape), {})[name_text(self._name(part)) + dots] = None
        sizes = [size for part in self.parts for size in (*part.shape, *[part.data] * (part.op == "dimension"))]
        if counts := [name_text(str(self._size(size))) for size in names(*sizes)]:
            groups["{1, 2, …}"] = dict.fromkeys(counts)
        return (f"{', '.join(letters)} ∈ {space}" for space, letters in groups.items())

    def _name(self, part: Term) -> str:
        if part.op == "dimension":
            return self.labels.label(part.data, part.data)  # the same thing as the size of that name
        thing = (part.op, part.data, part.shape, bool(part.args))
        return self.labels.label(thing, part.data, takes_subscript=part.op == "item")

    def _size(self, size: Size) -> Size:
        if is_name(size):
            return self._name(t.dimension(size))
        return (
            of_summands((n, tuple(self._name(t.dimension(x)) for x in factors)) for n, factors in summands(size))
            or size
        )

    def _shape(self, shape: Shape) -> Shape:
        return self._size(shape[0]), self._size(shape[1])

    def _sizes(self, shape: Shape) -> str:
        return "×".join(
            term_text(count) if count.op != "add" else f"({term_text(count)})"
            for count in map(t.dimension, self._shape(shape))
        )

    def _space(self, shape: Shape) -> str:
        return "ℝ" if shape == SCALAR else f"ℝ^({self._sizes(shape)})"

    def _moving_in(self, variables: frozenset[Term]) -> list[Term]:
        return sorted((variable for variable in variables if variable in self.moving), key=self.moving.__getitem__)

    def _rewritten(self, part: Term) -> _Shown:
        shape, operands = self._shape(part.shape), [self.shown[arg] for arg in part.args]
        spend(_WORK_PER_NODE)
        if part.op == "named":
            return self._named(part, shape)
        if part.op == "zero":
            return _Shown(t.apply(rf"0_{{{HOLE}\times{HOLE}}}", tuple(map(t.dimension, shape)), shape), 3, 2)
        if part.op == "number" and t.bits(part.data) > 3 * MOST_DIGITS:  # Python writes no long decimals
            spend(t.bits(part.data))
            return self._abbreviated(part, f"{part.data.numerator:#x}/{part.data.denominator:#x}")
        while part.op in ("add", "mul") and len(operands) > LONGEST // 2:  # both are taken from left to right
            spend(len(operands) // 8)
            operands[: LONGEST // 2] = [self._short(self._joined(part.op, operands[: LONGEST // 2], None, shape))]
        is_label = isinstance(part.data, str) and part.op not in t.THEORY_OPS
        return self._joined(part.op, operands, self._name(part) if is_label else part.data, shape)

    def _named(self, part: Term, shape: Shape) -> _Shown:
        """The kernel sees through a name. A bound variable that it would hide becomes one more argument."""
        body, *arguments = part.args
        spend(sum(len(arg.free) for arg in part.args))
        arguments += self._moving_in(body.free.difference(*(argument.free for argument in arguments)))
        operands = [self.shown[argument] for argument in arguments]
        call = self._text(self._joined("apply", operands, "f", shape))
        bodies = self.bodies.setdefault((part.data, call), {})
        label = self.labels.label((part.data, bodies.setdefault(body, len(bodies))), part.data)
        shown = self._joined("apply", operands, label, shape)
        self.meanings[f"{self._text(shown)} := {self._text(self.shown[body])}"] = None
        return shown

    def _joined(self, op: str, operands: list[_Shown], data: object, shape: Shape) -> _Shown:
        is_long = sum(operand.nodes for operand in operands) > LONGEST
        if is_long or any(operand.depth > DEEPEST // 2 for operand in operands):
            operands = [self._short(operand) for operand in operands]
        nodes = 1 + sum(operand.nodes for operand in operands)
        if 2 * nodes > MOST_NODES:
            raise TooWide
        term = t.make(op, tuple(operand.term for operand in operands), data, shape)
        return _Shown(term, nodes, 1 + max((operand.depth for operand in operands), default=0))

    def _short(self, shown: _Shown) -> _Shown:
        if shown.nodes <= _SMALL:
            return shown
        return self.abbreviations.get(shown.term) or self._abbreviated(shown.term, self._text(shown))

    def _abbreviated(self, term: Term, text: str) -> _Shown:
        label = f"⟨{len(self.abbreviations) + 1}⟩"
        self.meanings[f"{label} stands for {text}"] = None
        letter = t.dimension(label) if t.is_integer(term) else t.symbol(label, term.shape)  # a sum's limit must fit
        self.abbreviations[term] = _Shown(letter)
        return _Shown(letter)

    def _text(self, shown: _Shown) -> str:
        spend(_WORK_PER_NODE * shown.nodes)
        return term_text(shown.term)


def _operands_first(roots: Sequence[Term]) -> Iterator[Term]:
    """Each distinct node once, with no recursion."""
    seen, stack = set[Term](), [(root, False) for root in reversed(roots)]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack += [(term, True), *((arg, False) for arg in reversed(term.args))]
