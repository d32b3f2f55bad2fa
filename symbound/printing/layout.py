"""From terms to boxes: the notation, and the brackets that keep a formula to one reading."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from symbound.kernel.terms import MISFIT, SCALAR, THEORY_OPS, ZERO, Fact, Shape, Term, dimension, kind, subterms
from symbound.operators import RECORDS, sets
from symbound.operators.linear_algebra import cells

from .boxes import (
    COMMA,
    DOT,
    DOTS,
    MINUS,
    NEGATIVE,
    PARTIAL,
    PLUS,
    SLASH,
    THIN,
    TIMES,
    Box,
    Fence,
    Glyph,
    Quotient,
    Root,
    Script,
    Table,
    has_superscript,
    head_of,
    is_kind,
    items_of,
    row,
)
from .markup import HOLE, parse
from .names import name_box, words

# Beyond these, parts are left out and shown as dots: a term that shares its parts can be astronomically long.
MOST_NODES = 5000
DEEPEST = 80
MOST_DIGITS = 4000

RELATIONS = {
    "=": Glyph("=", "=", "relation"),
    ":=": Glyph(":=", ":=", "relation"),
    "!=": Glyph(r"\neq", "≠", "relation"),
    "<": Glyph("<", "<", "relation"),
    ">": Glyph(">", ">", "relation"),
    "<=": Glyph(r"\leq", "≤", "relation"),
    ">=": Glyph(r"\geq", "≥", "relation"),
}
_MATRIX_ORDERS = {
    "<": Glyph(r"\prec", "≺", "relation"),
    ">": Glyph(r"\succ", "≻", "relation"),
    "<=": Glyph(r"\preceq", "⪯", "relation"),
    ">=": Glyph(r"\succeq", "⪰", "relation"),
}
_FUNCTIONS = {
    "trace": Glyph(r"\operatorname{tr}", "tr", "function"),
    "det": Glyph(r"\det", "det", "function"),
    "log": Glyph(r"\log", "log", "function"),
    "exp": Glyph(r"\exp", "exp", "function"),
}
_CONSTANTS = {"pi": Glyph(r"\pi", "π"), "infinity": Glyph(r"\infty", "∞"), "zero": Glyph("0", "0", "number")}
ONE_DIGIT, TRANSPOSE = Glyph("1", "1", "number"), Glyph(r"\top", "⊤", "sign")
_INTEGRAL, _SUM = Glyph(r"\int", "∫", "large"), Glyph(r"\sum", "∑", "large")
_MEMBER, _FOR_ALL = Glyph(r"\in", "∈", "relation"), Glyph(r"\ \forall", "∀", "words")
_LEAVES = ("symbol", "dimension", "index", "generic")
_NAMES = (*_LEAVES, "named", "apply", "item")
_BRACKETED = (*_NAMES, "pi", "infinity", "zero", "identity", "abs", "norm", "expect", "trace", "det")
_OPEN_ENDED = ("sum", "integral", "volume", "diff")  # what follows them would seem to be under them
_OPEN_SCRIPT = re.compile(r"[_^]\{(?:[^{}]|\{[^{}]*\})*$")


def term_box(term: Term) -> Box:
    return Layout(term).box(term)


def fact_box(fact: Fact) -> Box:
    return row(*fact_boxes(fact))


@lru_cache(maxsize=512)  # a report sets each formula several times
def fact_boxes(fact: Fact) -> tuple[Box, Box, Box]:
    """The left side, the relation, and the right side with the variables for all whose values it is stated."""
    left, relation, right = _sides(fact)
    if fact.relation == "=" and fact.left is fact.right and any(v.op == "generic" for v in fact.free):
        relation, right = _MEMBER, _space(fact.left.shape)  # which is all that it says
    variables = sorted((v for v in fact.free if v.op == "generic" and v.data[:1] not in "#@"), key=lambda v: v.data)
    for shape in dict.fromkeys(variable.shape for variable in variables):
        names = [part for v in variables if v.shape == shape for part in (COMMA, name_box(v.data))]
        right = row(right, COMMA, _FOR_ALL, *names[1:], _MEMBER, _space(shape))
    return left, relation, right


def _space(shape: Shape) -> Box:
    reals, (rows, columns) = Glyph(r"\mathbb{R}", "ℝ"), shape
    size = _size(rows) if columns == 1 else row(_size(rows), Glyph(r"\times", "×", "sign"), _size(columns))
    return reals if shape == SCALAR else Script(reals, None, size)


def _sides(fact: Fact) -> tuple[Box, Box, Box]:
    layout = Layout(fact.left, fact.right)
    left = layout.box(fact.left)
    if fact.relation == "integer":
        return left, _MEMBER, Glyph(r"\mathbb{Z}", "ℤ")
    if fact.relation == "exists" and fact.left.op == "operator" and (said := _statement(layout, fact.left)):
        return said, row(), row()
    if fact.relation == "exists":
        return left, row(), words(" exists")
    between_matrices = any(side.shape not in (SCALAR, MISFIT) for side in (fact.left, fact.right))
    relation = (RELATIONS | _MATRIX_ORDERS if between_matrices else RELATIONS)[fact.relation]
    return left, relation, layout.box(fact.right)


def _statement(layout: Layout, term: Term) -> Box | None:
    """Of some operators, that they exist is said in other words."""
    record = RECORDS.get(term.data)
    if not record or not record.statement or term.shape == MISFIT:
        return None
    latex, shown = record.statement(term)
    return parse(latex, [*map(layout.box, shown)])


class Layout:
    """Lays out the terms of one formula."""

    def __init__(self, *roots: Term) -> None:
        nodes = list(subterms(*roots))
        names = {node.data for node in nodes if node.op in _NAMES}
        matrices = [node for node in nodes if node.op in _NAMES and node.shape not in (SCALAR, MISFIT)]
        sizes = {size for node in nodes for size in node.shape} - {0, 1}
        self.e_is_taken = "e" in names
        self.identity_needs_size = "I" in names or len(sizes) > 1 or not matrices
        self.nodes_left = MOST_NODES
        self.depth = 0
        self.in_script = False

    def box(self, term: Term) -> Box:
        self.nodes_left -= 1
        if self.nodes_left < 0 or self.depth >= DEEPEST:
            return DOTS
        self.depth += 1
        box = self._box(term)
        self.depth -= 1
        return box

    def _box(self, term: Term) -> Box:
        op, args = term.op, term.args
        match op, args:
            case "apply", [] if HOLE in term.data:  # all the values of a function
                return name_box(term.data.replace(HOLE, r"\cdot "))
            case (("symbol" | "dimension" | "index" | "generic"), _) | ("named", [_]) | (("apply" | "item"), []):
                return name_box(term.data)
            case (("pi" | "infinity" | "zero"), _):
                return _CONSTANTS[op]
            case "number", _:
                magnitude = self._number(abs(term.data))
                return row(NEGATIVE, magnitude) if term.data < 0 else magnitude
            case "identity", _:
                letter = Glyph("I", "I")
                return Script(letter, _size(term.shape[0])) if self.identity_needs_size else letter
            case "apply", _ if HOLE in term.data:  # the name is a template, such as p(□ | □)
                shown = args[: term.data.count(HOLE)]
                filled = parse(term.data, [self.box(arg) for arg in shown], spaced=True)
                return filled or row(words(term.data), Fence(self._list(shown)))
            case "named", [_, *operands] if term.data.count(HOLE) == len(operands):
                return parse(term.data, [*map(self.box, operands)], spaced=True) or self.box(args[0])
            case "named" | "apply", _:
                return row(name_box(term.data), Fence(self._list(args[1:] if op == "named" else args)))
            case "item", _:
                return Script(name_box(term.data), self._small(*args))
            case "add", [_, *_]:
                return self._sum(args)
            case "mul", [_, *_]:
                return self._product(args)
            case "neg", [operand]:
                return row(NEGATIVE, self._summand(operand))
            case "div", [top, bottom]:
                if self.in_script:
                    runs_on = any(map(_runs_on, subterms(top)))
                    return row(Fence(self.box(top)) if runs_on else self._summand(top), SLASH, self._base(bottom))
                return Quotient(self.box(top), self.box(bottom))
            case "transpose", [operand]:
                return _raised(self._base(operand), TRANSPOSE)
            case "inv", [operand]:
                return _raised(self._base(operand), row(NEGATIVE, ONE_DIGIT))
            case "pow", [base, exponent]:
                above = self._small(exponent)
                return _raised(self._base(base), Fence(above) if exponent.data == "T" else above)
            case "sqrt", [operand]:
                return Root(self.box(operand))
            case "abs", [operand]:
                inner = self.box(operand)
                nested = any(node.op == "abs" or "|" in str(node.data or "") for node in subterms(operand))
                return Fence(inner, r"\lvert", r"\rvert") if nested else Fence(inner, "|", "|")
            case "norm", [operand]:
                bars = Fence(self.box(operand), r"\lVert", r"\rVert")
                return bars if 1 in operand.shape or operand.shape == MISFIT else Script(bars, Glyph("F", "F"))
            case "exp", [operand] if not self.e_is_taken and not self.in_script and _is_short(operand):
                return Script(Glyph("e", "e"), None, self._small(operand))
            case "log", [operand] if _is_name(operand) or operand.op in ("det", "pi") or _is_natural(operand):
                return row(_FUNCTIONS[op], self.box(operand))
            case (("trace" | "det" | "log" | "exp"), [operand]):
                return row(_FUNCTIONS[op], Fence(self.box(operand)))
            case (("operator" | "binding"), _) if term.shape != MISFIT or _has_layout(term):
                return self._operator(term)
        return self._binder(term)

    def _operator(self, term: Term) -> Box:
        record = RECORDS[term.data]
        if term.data in ("stack", "beside"):
            return Table(tuple(tuple(map(self.box, line)) for line in cells(term)))
        latex, shown = record.shown(term)
        boxes = []
        for before, part in zip(accumulate(latex.split(HOLE)), shown, strict=False):
            if _OPEN_SCRIPT.search(before):
                boxes.append(self._small(part))
            elif record.is_infix:
                is_loose = part.op == "mul" or _is_infix(part) or _runs_on(part)
                boxes.append(Fence(self.box(part)) if is_loose else self._summand(part))
            else:
                boxes.append(self._summand(part) if record.runs_on else self.box(part))
        return parse(latex, boxes, spaced=True) or row(words(term.data), Fence(self._list(term.args)))

    def _binder(self, term: Term) -> Box:
        differential = Glyph(r"\mathrm{d}", "d", "words")
        match term.op, term.args:
            case "diff", [body, variable, point]:
                by = row(PARTIAL, self.box(variable))
                if _is_name(body) or body.op in ("named", "apply"):
                    derivative: Box = Quotient(row(PARTIAL, self.box(body)), by)
                else:
                    derivative = row(Quotient(PARTIAL, by), Fence(self.box(body)))
                if point.data == variable.data and point.op in (variable.op, "named"):
                    return derivative
                return Script(Fence(derivative, ".", "|"), row(self.box(variable), RELATIONS["="], self._small(point)))
            case "integral", [body, variable, low, high]:
                sign = Script(_INTEGRAL, self._small(low), self._small(high))
                return row(sign, self._summand(body), THIN, differential, self.box(variable))
            case "volume", [body, variable]:
                reals = Glyph(r"\mathbb{R}", "ℝ")
                space = reals if variable.shape[0] == 1 else Script(reals, None, _size(variable.shape[0]))
                return row(Script(_INTEGRAL, space), self._summand(body), THIN, differential, self.box(variable))
            case "sum", _ if written := sets.as_written(term):
                below = row(self.box(written[0]), Glyph(r"\in", "∈", "relation"), self.box(written[1]))
                return row(Script(_SUM, below), self._summand(written[2]))
            case "sum", [body, variable, low, high]:
                start = row(self.box(variable), RELATIONS["="], self._small(low))
                return row(Script(_SUM, start, self._small(high)), self._summand(body))
            case "expect", [body, variable, mean, covariance]:
                law = row(Glyph(r"\mathcal{N}", "𝒩"), Fence(self._small(mean, covariance)))
                under = row(self.box(variable), Glyph(r"\sim", "∼", "relation"), law)
                return row(Script(Glyph(r"\mathbb{E}", "𝔼"), under), Fence(self.box(body), "[", "]"))
        return row(words(str(kind(term))), Fence(self._list(term.args)))

    def _number(self, value: Fraction) -> Box:
        top, bottom = _digits(value.numerator), _digits(value.denominator)
        if value.denominator == 1:
            return top
        return row(top, SLASH, bottom) if self.in_script else Quotient(top, bottom)

    def _sum(self, terms: tuple[Term, ...]) -> Box:
        parts: list[Box] = []
        for term in terms:
            box = self.box(term)
            first, *rest = items_of(box)
            if term.op == "add":
                box = Fence(box)
            if parts:
                parts += [MINUS, *rest] if first == NEGATIVE and term.op != "add" else [PLUS, box]
            else:
                parts.append(box)
            if self.nodes_left < 0:
                break
        return row(*parts)

    def _summand(self, term: Term) -> Box:
        box = self.box(term)
        return Fence(box) if term.op == "add" or items_of(box)[0] == NEGATIVE else box

    def _product(self, factors: tuple[Term, ...]) -> Box:
        parts: list[Box] = []
        for position, factor in enumerate(factors):
            if position == 0 and factor.op == "number" and factor.data < 0:
                parts.append(NEGATIVE)
                if factor.data == -1:
                    continue
                box = self._number(-factor.data)
            else:
                box = self.box(factor)
            last, items = position == len(factors) - 1, items_of(box)
            runs_on = not last and _runs_on(factor) and not isinstance(box, Quotient)
            if factor.op in ("add", "mul") or items[0] == NEGATIVE or SLASH in items or runs_on or _is_infix(factor):
                box = Fence(box)
            elif not last and factor.op == "log" and not all(isinstance(item, Fence) for item in items[1:]):
                box = row(items[0], Fence(row(*items[1:])))
            if parts and parts[-1] != NEGATIVE:
                previous = factors[position - 1]
                after_number = previous.op == "number" and isinstance(box, Quotient) and _starts_with_digit(box.top)
                parts.append(DOT if _starts_with_digit(box) or after_number else TIMES)
            parts.append(box)
            if self.nodes_left < 0:
                break
        return row(*parts)

    def _base(self, term: Term) -> Box:
        box = self.box(term)
        if term.op == "trace" and not _is_name(term.args[0]):  # papers write tr(XᵀX)⁻¹ for both of its readings
            return Fence(box)
        if kind(term) in ("sin", "cos", "arctan", "arcsin") and not _is_name(term.args[0]):  # and so sin(2x)²
            return Fence(box)
        if term.op == "apply" and HOLE in term.data and not term.data.endswith((")", "]")):
            return Fence(box)
        is_closed = isinstance(items_of(box)[-1], Fence | Table) or (isinstance(box, Script) and box.above is None)
        if term.op == "operator" and is_closed and not _runs_on(term) and not _is_infix(term):
            return box
        return box if term.op in _BRACKETED or _is_natural(term) else Fence(box)

    def _small(self, *terms: Term) -> Box:
        outer, self.in_script = self.in_script, True
        box = self._list(terms)
        self.in_script = outer
        return box

    def _list(self, terms: tuple[Term, ...]) -> Box:
        return row(*[part for term in terms if self.nodes_left >= 0 for part in (COMMA, self.box(term))][1:] or [DOTS])


def _has_layout(term: Term) -> bool:
    """Whether an operator whose shapes do not fit can still be shown as it was written."""
    latex = RECORDS[term.data].latex if term.data in RECORDS else None
    return isinstance(latex, str) and latex.count(HOLE) == len(term.args)


def _is_infix(term: Term) -> bool:
    return term.op == "operator" and term.data in RECORDS and RECORDS[term.data].is_infix


def _runs_on(term: Term) -> bool:
    return term.op in _OPEN_ENDED or (term.op in THEORY_OPS and term.data in RECORDS and RECORDS[term.data].runs_on)


def _raised(base: Box, above: Box) -> Box:
    *before, last = items_of(base)
    if isinstance(last, Script) and last.above is None and not has_superscript(last.base):
        return row(*before, Script(last.base, last.below, above))
    if has_superscript(last) or isinstance(last, Script):
        return Script(Fence(base), None, above)
    return row(*before, Script(last, None, above))


def _size(size: int | str) -> Box:
    return term_box(dimension(size))


def _digits(value: int) -> Box:
    if value.bit_length() > MOST_DIGITS * 3:
        return words(f"(a number of about {value.bit_length() * 30103 // 100000} digits)")
    return Glyph(str(value), str(value), "number")


def _starts_with_digit(box: Box) -> bool:
    first = items_of(box)[0]
    return is_kind(head_of(first), "number")


def _is_name(term: Term) -> bool:
    return term.op in (*_LEAVES, "item") or (term.op == "named" and len(term.args) == 1)


def _is_natural(term: Term) -> bool:
    return term is ZERO or (term.op == "number" and term.data.denominator == 1 and term.data > 0)


def _is_short(exponent: Term) -> bool:
    """Whether a person would write e to this power, and not exp of it."""
    stack, count = [exponent], 0
    while stack and count <= 9:
        node = stack.pop()
        count += 1
        if node.op in ("div", "exp", "expect") or _runs_on(node) or (node.op == "number" and node.data.denominator > 1):
            return False
        stack.extend(node.args[1:] if node.op == "named" else node.args)
    return count <= 9
