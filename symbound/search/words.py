"""The theories' rewrites of one letter or of two neighbours, in words and in traces."""

from collections.abc import Callable, Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, Word, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Shape

from . import theories
from .forms import ratio, single
from .workspace import Node, Part, Reduction, Workspace

Multiple = Callable[[Poly, Word, Node, Word, Shape], Part]


class Words:
    def __init__(self, ws: Workspace, multiple: Multiple) -> None:
        self.ws, self.multiple = ws, multiple
        self._found: dict[Word, tuple[int, Node | None]] = {}

    def _is_hooked(self, word: Word) -> bool:
        return any(self.ws.atoms[letter >> 2].op == "operator" for letter in word)

    def _equation(self, stretch: Word, flip: bool = True) -> Node | None:
        """One in which the stretch has the coefficient 1."""
        ws = self.ws
        version, node = self._found.get(stretch, (-1, None))
        if not node and version != ws.version:
            self._found[stretch] = (ws.version, None)
            hook, letters = "letter" if len(stretch) == 1 else "pair", [ws.letter_term(k) for k in stretch]
            found = (node for letter in stretch for node in theories.of_atom(hook, ws, letter >> 2, *letters))
            [key] = ws.of_word(stretch)
            if (node := next((node for node in found if key in node.poly), None)) and node.poly[key] != 1:
                value = ratio(1, node.poly[key])
                node = ws.equation(scaled(node.poly, value), {}, node.shape, [node.times(value)])
            self._found[stretch] = (ws.version, node)
        if not node and flip and (other := self._equation(ws.flipped(stretch), False)):
            return ws.mapped(other, t.transpose)
        return node

    def _stretches(self, word: Word) -> Iterator[tuple[int, Word]]:
        found = ((k, word[k : k + size]) for size in (1, 2) for k in range(len(word) - size + 1))
        return ((k, stretch) for k, stretch in found if self._is_hooked(stretch))

    def step(self, poly: Poly, shape: Shape) -> Reduction | None:
        ws, changes, parts = self.ws, [], []
        for (scalars, word), value in poly.items() if shape != SCALAR else ():
            for start, stretch in self._stretches(word) if self._is_hooked(word) else ():
                if node := self._equation(stretch):
                    factor, before, after = single(scalars, (), value), word[:start], word[start + len(stretch) :]
                    changes.append(ws.product(factor, single((), before), node.poly, single((), after)))
                    parts.append(self.multiple(factor, before, node, after, shape))
                    break
        return Reduction(ws.expanded(minus(poly, plus(*changes))), parts) if parts else None

    def in_trace(self, atom: int) -> Node | None:
        """Where there is a choice, as for eᵢᵀ diag(x) eⱼ, the older letter on the right is taken."""
        ws, word = self.ws, self.ws.atoms[atom].data
        turns = sorted(ws.turns(word), key=lambda turn: turn[1:2]) if self._is_hooked(word) else []
        for size in (1, 2)[: len(word)]:
            for turn in turns:
                if self._is_hooked(turn[:size]) and (node := self._equation(turn[:size], False)):
                    square = (node.shape[0], node.shape[0])
                    relation = ws.trace(ws.product(node.poly, ws.of_word(turn[size:])), square[0])
                    part = self.multiple(single(), (), node, turn[size:], square)
                    result = ws.expanded(minus(ws.of_atom(atom), relation))
                    return ws.equation(ws.of_atom(atom), result, SCALAR, [lambda holes: t.trace(part(holes))])  # noqa: B023
        return None

    def of_trace(self, atom: int) -> Node | None:
        """A step on the whole trace. Most hold no operator and no size that is a number, and then there is none."""
        word = self.ws.atoms[atom].data
        is_small = any(size != 1 and isinstance(size, int) for k in word for size in self.ws.letter_shape(k))
        return next(theories.of_atom("step", self.ws, atom), None) if is_small or self._is_hooked(word) else None
