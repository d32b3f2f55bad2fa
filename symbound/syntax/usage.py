"""Names as they are written, and how a formula uses them. Nothing here needs a declaration."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from symbound.errors import Unread
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.lexemes import TRANSPOSES, UPRIGHT_D, Lexeme, is_word, join_name, spell, split
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.vocabulary import SCALAR_ORDERS

IDENTITIES = ("I", r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathsf{I}", r"\mathrm{Id}", r"\mathrm{id}")
SIZE_LETTERS = tuple("dklmnpqrsvDKLMNPQT")
COMPLEMENTS = ("c", r"\mathrm{c}", r"\mathsf{c}", "C")
_OF_EVENTS = (r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", r"\mathbb{P}")
DENSITIES = ("p", "q", "P", "Q", r"\pi", r"\mathrm{P}", r"\mathrm{p}", r"\mathbb{P}")


class Name(NamedTuple):
    text: str  # canonical, such as \mu_{1}'
    base: str  # without its subscript
    subscript: Lexeme | None
    labels: tuple[Lexeme, ...]
    rest: tuple[Lexeme, ...]  # the powers and transposes after it


class Head(NamedTuple):
    """What a definition can have on its left: a name, `h(x)`, or a call that is defined for its own letters only."""

    name: str
    parameters: tuple[str, ...] = ()
    is_call: bool = False


@lru_cache(maxsize=4096)
def name_of(node: Node) -> Name:
    if not node.scripts:
        return Name(node.text, node.text, None, (), ())
    own = [script for script in node.scripts if _is_part_of_name(node, script)]
    subscript = node.script("SUB")
    labels = tuple(script for script in own if script is not subscript)
    rest = tuple(script for script in node.scripts if script not in own)
    return Name(join_name(node.text, own), join_name(node.text, labels), subscript, labels, rest)


def _is_part_of_name(node: Node, script: Lexeme) -> bool:
    if script.kind != "SUP":
        return script.kind != "BANG"
    first, *middle, last = script.inner if len(script.inner) > 1 else (script, script)
    is_bracketed = first.text + last.text in ("()", "[]") and not any(lexeme.kind == "OPEN" for lexeme in middle)
    is_power = any(lexeme.text in ("/", r"\frac") for lexeme in middle)
    return is_bracketed and not is_power and node.text not in ("e", r"\mathrm{e}")  # x^{(i)}


def is_transpose(script: Lexeme) -> bool:
    """Whether a script is a transpose or an inverse one, unless its T turns out to be a symbol."""
    texts = [lexeme.text for lexeme in script.inner]
    return script.kind == "SUP" and texts[-1] in (*TRANSPOSES, "T") and texts[:-1] in ([], ["-"])


def plain_name(node: Node) -> str | None:
    """The name that a node is, if it is nothing more."""
    if node.kind == "NAME" and not (name := name_of(node)).rest:
        return name.text
    if node.is_group("{") and not node.scripts:
        return plain_name(node.children[0])
    return None


def squared_name(node: Node) -> str | None:
    """The σ of σ², which is how a variance is named."""
    return name.text if node.kind == "NAME" and spell((name := name_of(node)).rest) == "^{2}" else None


def barred_name(node: Node) -> str | None:
    """The name `|S|`, if the node is one name between bars."""
    inner = plain_name(node.children[0]) if node.is_group("|") else None
    return inner and f"|{inner}|"


def value_name(node: Node) -> str | None:
    return plain_name(node) or (None if node.scripts else barred_name(node))


def has_lone_argument(group: Node) -> bool:
    """Nobody puts brackets round one name or number to multiply by it."""
    inside = group.children[0]
    return inside.kind == "NUMBER" or plain_name(inside) is not None


def _keeps_scripts_apart(group: Node) -> bool:
    """As the brackets of (x^{(i)})² do."""
    return group.script("SUP") is not None and any(map(group.children[0].script, ("SUP", "LABEL", "PRIME")))


def _has_a_label(name: Name) -> bool:
    return [one.kind for script in name.rest for one in script.inner] == ["NAME"] and not is_transpose(name.rest[0])


def _holds_no_differential(node: Node, k: int) -> bool:
    """Whether its kth child is a side of an inequality, or a denominator with no d above it."""
    if node.kind == "fraction":
        return k == 1 and all(one.text not in ("d", UPRIGHT_D) for one in lexemes_of(node.children[0]))
    return node.kind == "chain" and all(mark.text in SCALAR_ORDERS for mark in node.marks)


def has_several_arguments(group: Node) -> bool:
    return group.kind == "group" and group.children[0].kind in ("list", "chain")


def call_name(function: Node, group: Node) -> str:
    text = name_of(function).text + written(group._replace(scripts=()))
    return re.sub(r"\s*(\\mid\b|\\\|)\s*", r" \1 ", text)


def head_of(node: Node) -> Head | None:
    if name := value_name(node):
        return Head(name)
    if len(node.factors) != 2:
        return None
    function, group = node.factors
    name = plain_name(function)
    if name is None or not group.is_group("(", "[") or group.scripts:
        return None
    inside = group.children[0]
    letters = [plain_name(member) for member in inside.members]
    if not all(letters):
        return None
    # p(x) and p(y) are the densities of two variables, so one says nothing of the other.
    is_function = core(name) not in DENSITIES and group.text == "(" and all(mark.text == "," for mark in inside.marks)
    if is_function and len(set(letters)) == len(letters):
        return Head(name, tuple(map(str, letters)), True)
    return Head(call_name(function, group), (), True)


@dataclass
class Usage:
    """The names in some formulas, by the places where they stand. Each dict is an ordered set."""

    mentioned: dict[str, None] = field(default_factory=dict)
    bare: set[str] = field(default_factory=set)  # as a value: not before a bracket, nor alone between bars
    called: set[str] = field(default_factory=set)  # before a bracket that cannot be a factor
    labelled_calls: set[str] = field(default_factory=set)  # Aʲ for Aʲ(t), where the superscript is one letter
    sizes: set[str] = field(default_factory=set)  # in the limits of a sum, or under an identity
    indices: set[str] = field(default_factory=set)  # the variables of sums and products
    subscripted: set[tuple[str, str]] = field(default_factory=set)  # (x, i) for x_i
    counted: set[tuple[str, str]] = field(default_factory=set)  # (x, i) for x^{(i)}
    listed: set[tuple[str, int]] = field(default_factory=set)  # (x, 2) for x_{i,j}, and (x, 1) for x_i
    transposed: set[str] = field(default_factory=set)
    scripted: set[tuple[str, str]] = field(default_factory=set)  # (V, V_x) for V_x(y)
    differentials: set[str] = field(default_factory=set)  # the names with a `d` close before them
    increments: set[tuple[str, str]] = field(default_factory=set)  # (Δ, x) for Δx, and (Δ, "") for a Δ as a value

    factors: set[str] = field(default_factory=set)  # to be read as factors before a bracket, whatever their letter

    functions: set[str] = field(default_factory=set)  # to be read as unknown functions, though one is called E

    short_products: set[str] = field(default_factory=set)  # the operators that end with the last use of their index

    parametrised: set[str] = field(default_factory=set)  # the functions whose scripts are arguments, as in V_x(y)

    variables: set[str] = field(default_factory=set)  # π, where it is no constant

    summed_sets: set[str] = field(default_factory=set)  # the size |S| of each set that a sum runs over
    compared: set[str] = field(default_factory=set)  # the letters in a relation within brackets, as X is in Pr(X ≥ 1)
    outcomes: set[str] = field(default_factory=set)  # the Iₙ of the event Iₙ = i
    complemented: set[str] = field(default_factory=set)  # the E of Pr(Eᶜ) and of an indicator of Eᶜ
    iterates: set[str] = field(default_factory=set)  # the bound variables x beside which xₜ is a point of its own
    steady: set[str] = field(default_factory=set)  # the variables that move only what shows them
    weighed: tuple[Node, ...] = ()  # a step whose sums and integrals are to stand for means too

    def add(self, other: Usage) -> None:
        for name, names in vars(other).items():
            if names and name != "weighed":
                getattr(self, name).update(names)

    def visit(self, node: Node, after: Node | None = None) -> None:
        if node.kind == "NAME":
            self._name(node, after)
        elif node.kind == "NUMBER" and node.text == "1" and (below := node.script("SUB")) and len(below.inner) == 1:
            self.sizes.update(size for size in script_usage(below).bare if core(size) in SIZE_LETTERS)
        elif node.kind == "ARRAY":
            for cell in (cell for row in cells_of(node) for cell in row):
                self.add(script_usage(node.lexeme._replace(inner=cell)))
        elif name := barred_name(node):
            self.mentioned.update(dict.fromkeys((name, name[1:-1])))
        else:
            relations = [one for one in node.children[0].members if one.kind == "chain"] if node.kind == "group" else []
            self.outcomes.update(filter(None, map(_outcome, relations)))
            self.compared.update(part.text for one in relations for part in lexemes_of(one))
            for k, (child, following) in enumerate(zip(node.children, (*node.children[1:], None), strict=False)):
                before = self.differentials.copy()
                self.visit(child, following if node.kind == "run" else None)
                if self.differentials != before and _holds_no_differential(node, k):
                    self.differentials = before
        for script in (*node.scripts, *node.marks):
            if script.inner and (
                node.text in (r"\sum", r"\prod", r"\int", r"\max", r"\min") or not is_transpose(script)
            ):
                self._script(node, script)

    def _name(self, node: Node, after: Node | None) -> None:
        name = name_of(node)
        self.mentioned[name.text] = None
        if after is None or not after.is_group("(", "[") or (name.rest and not is_word(node.text)):
            self.bare.add(name.text)
            if after is not None and after.is_group("(") and has_lone_argument(after) and _has_a_label(name):
                self.labelled_calls.add(name.text + spell(name.rest))
        elif (has_lone_argument(after) and not _keeps_scripts_apart(after)) or has_several_arguments(after):
            self.called.add(name.text)
            self.mentioned[call_name(node, after)] = None
        if after is not None and after.is_group("(") and node.scripts and not name.rest:
            self.scripted.add((node.text, name.text))
        if node.text in _OF_EVENTS:
            with suppress(Unread):
                self.outcomes.update(filter(None, [name.subscript and _outcome(tree_of(name.subscript.inner))]))
            events = name.subscript.inner if name.subscript and "1" in node.text else ()
            events = events or (tuple(lexemes_of(after.children[0])) if after and after.kind == "group" else ())
            if (
                len(events) > 1
                and events[-1].kind == "SUP"
                and spell(events[-1].inner) in COMPLEMENTS
                and is_capital(events[0].text)
            ):
                self.complemented.add(join_name(events[0].text, events[1:-1]))
        if any(map(is_transpose, name.rest)):
            self.transposed.add(name.text)
        if name.text == "d" and after is not None and after.kind == "NAME" and not after.lexeme.gap:
            self.differentials.add(name_of(after).text)
        if name.text in (r"\Delta", r"\delta"):
            is_prefix = after is not None and after.kind == "NAME" and not name.rest
            is_operator = after is not None and after.kind in ("group", "OPERATOR") and name.text == r"\Delta"
            if name.rest or not is_operator:
                self.increments.add((name.text, name_of(after).text if after and is_prefix else ""))
        letters = [lexeme.text for lexeme in name.subscript.inner if lexeme.kind == "NAME"] if name.subscript else []
        self.subscripted.update((name.base, letter) for letter in letters)
        self.counted.update((node.text, x.text) for label in name.labels if label.kind == "SUP" for x in label.inner)
        if name.subscript and (len(name.subscript.inner) == 1 or len(split(name.subscript.inner, "SEPARATOR")) > 1):
            self.listed.add((name.base, len(split(name.subscript.inner, "SEPARATOR"))))
        is_ones = node.text == r"\mathbf{1}" and name.subscript and len(name.subscript.inner) == 1
        if (node.text in IDENTITIES or is_ones) and name.subscript:
            self.sizes.update(size for size in script_usage(name.subscript).bare if core(size) in SIZE_LETTERS)

    def _script(self, node: Node, script: Lexeme) -> None:
        if node.kind == "NAME" and script not in name_of(node).rest:
            return
        inner = script_usage(script)
        self.add(inner)
        if node.kind == "OPERATOR" and (
            node.text in (r"\sum", r"\prod", r"\bigcup", r"\bigcap") or _is_over_indices(node)
        ):
            variables = set()
            if script.kind == "SUB":
                before = [lexeme.kind for lexeme in script.inner].index("RELATION") if _has_relation(script) else None
                variables = {lexeme.text for lexeme in script.inner[:before] if lexeme.kind == "NAME"}
            self.indices |= variables
            if script.kind == "SUB":
                self.sizes.update(sizes := [f"|{name}|" for name in _sets_in(script)])
                self.summed_sets.update(sizes if node.text == r"\sum" else ())
            if script.kind == "SUB" and [x.text for x in script.inner[:2]] == ["1", r"\leq"] and len(script.inner) == 7:
                self.indices |= {script.inner[2].text, script.inner[4].text}  # 1 ≤ i < j ≤ n
                self.sizes.update(last.text for last in script.inner[6:] if last.kind == "NAME")
            if node.script("SUP") and _is_whole_number(script):
                self.sizes |= (inner.bare | {name for name in inner.mentioned if name[0] == "|"}) - variables


def _outcome(event: Node) -> str | None:
    """The name that it sets beside a small letter or a number."""
    is_of_values = event.kind == "chain" and [mark.text for mark in event.marks] in (["="], [r"\neq"])
    last = event.children[-1] if is_of_values else event
    is_a_value = is_of_values and last.kind in ("NAME", "NUMBER") and not is_capital(last.text)
    return plain_name(event.children[0]) if is_a_value else None


def _is_over_indices(node: Node) -> bool:
    below = node.script("SUB")
    is_counted = below is not None and (node.script("SUP") is not None or below.inner[0].text in ("i", "j", "k"))
    return node.text in (r"\max", r"\min") and is_counted


def _sets_in(script: Lexeme) -> list[str]:
    """The names that follow an ∈."""
    with suppress(Unread):
        chains = [member for member in tree_of(script.inner).members if member.kind == "chain"]
        return [name for one in chains if one.marks[-1].text == r"\in" and (name := plain_name(one.children[-1]))]
    return []


def _is_whole_number(script: Lexeme) -> bool:
    """Whether a limit such as 2n - 1 shows that its letters are integers, as ⌊x⌋ and αn do not."""
    kinds = [lexeme.kind for lexeme in script.inner if lexeme.kind not in ("SUB", "PRIME") and lexeme.text != "|"]
    is_product = ("NAME", "NAME") in zip(kinds, kinds[1:], strict=False)
    return not is_product and set(kinds) <= {"NAME", "NUMBER", "SIGN", "RELATION", "SEPARATOR"}


def _has_relation(script: Lexeme) -> bool:
    return any(lexeme.kind == "RELATION" for lexeme in script.inner)


def cells_of(array: Node) -> list[list[tuple[Lexeme, ...]]]:
    return [split(row, "TAB") for row in split(array.lexeme.inner, "ROW") if row]


def usage_in(*nodes: Node) -> Usage:
    usage = Usage()
    for node in nodes:
        usage.visit(node)
    return usage


@lru_cache(maxsize=1024)
def script_usage(script: Lexeme) -> Usage:
    """Shared between callers, so it must not be changed."""
    usage = Usage()
    with suppress(Unread):  # what a script means is decided later, and so is whether it can be read
        usage.visit(tree_of(script.inner))
    return usage
