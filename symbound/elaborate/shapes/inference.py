"""Shape inference.

What the formula forces comes first. Beyond that a capital is a general matrix, a small letter that is transposed, in
bold, in a norm or to the right of a matrix is a column, and any other is a scalar. Nothing that is transposed is ever
taken for a scalar, since that would make the transpose vanish.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from symbound.elaborate.draft import Construct, Draft, Value, parts
from symbound.elaborate.shapes.unification import (
    Form,
    Slot,
    Unifier,
    Unknown,
    current,
    find,
    is_column,
    is_dot_product,
    is_open,
    is_scalar,
    is_wide,
    unknowns_in,
)
from symbound.errors import Unread
from symbound.kernel.terms import MISFIT, SCALAR, Shape, Size
from symbound.syntax.alphabet import core, is_bold
from symbound.syntax.operators import FUNCTION, operator_named
from symbound.syntax.vocabulary import MATRIX_ORDERS, SCALAR_ORDERS

VECTOR_LETTERS = ("x", "y", "z", "u", "v", "w", r"\theta", r"\beta", r"\mu")
COUNT_LETTERS = ("N", "M", "K", "L", "T", "Z", "C", "D")  # the capitals that often stand for numbers
MAX_RETRIES = 12
_PATIENCE = 40  # with more products waiting, looking at all of them after each guess takes too long


def infer(*roots: Draft, fixed: Mapping[str, Shape] | None = None) -> Shapes:
    """Shapes under which all the drafts fit, or the likeliest ones if there are none. Some may be `fixed`, by key."""
    first = Shapes(roots, {}, fixed or {})
    if first.fits:
        return _with_calls_as_columns(first, roots) or first
    for _, kinds in zip(range(MAX_RETRIES), _second_guesses(first), strict=False):
        if (shapes := Shapes(roots, kinds, fixed or {})).fits:
            return shapes
    for name in first.flattened[:1]:
        raise Unread(f"{name} is used as a vector or a matrix, but fits only as a scalar: declare its shape")
    return first


def infer_together(*roots: Draft, fixed: Mapping[str, Shape] | None = None) -> Shapes:
    """The same, with one shape for all the calls of a function if that fits. Then a formula for one applies to all."""
    tied = Shapes(roots, {}, fixed or {}, ties_calls=True)
    if tied.fits:
        return _with_calls_as_columns(tied, roots) or tied
    return infer(*roots, fixed=fixed)


def _with_calls_as_columns(first: Shapes, roots: Sequence[Draft]) -> Shapes | None:
    """In ‖Π(y) − x‖ the capital of a function is no reason to take x for a matrix."""
    small = (key for key, value in first.values.items() if key == value.name and core(key) in VECTOR_LETTERS)
    matrices = [key for key in small if 1 not in current(first.value_forms[key]) and key not in first.forced]
    calls = [key for key, value in first.values.items() if value.is_general and key != value.name] if matrices else []
    second = Shapes(roots, dict.fromkeys(calls, "any"), first.fixed, first.ties_calls) if calls else None
    if second is None or not second.fits:
        return None
    forms = [second.value_forms[key] for key in matrices]
    return second if all(is_column(form) or (first.ties_calls and is_scalar(form)) for form in forms) else None


def _second_guesses(first: Shapes) -> Iterator[dict[str, str]]:
    columns = {key: first.values[key] for key in first.columns}
    scalars = [k for k, v in columns.items() if k not in first.arrays and core(v.name) not in VECTOR_LETTERS]
    scalars += [k for k, v in first.values.items() if core(v.name) in COUNT_LETTERS and k not in first.arrays]
    scalars += [k for k, v in first.values.items() if v.is_general and k != v.name and k not in first.arrays]
    entries = [k for k, v in first.values.items() if v.name in first.flattened and k != v.name]  # as 𝐰(i, j) is
    yield from [dict.fromkeys(entries, "scalar")] * bool(entries)
    yield from ({key: "scalar"} for key in scalars[:4])
    if len(scalars) > 1:
        yield dict.fromkeys(scalars, "scalar")
    if columns:
        yield dict.fromkeys(columns, "matrix")
    if first.values:
        yield {key: "matrix" for key, value in first.values.items() if core(value.name) in VECTOR_LETTERS}


class Shapes(Unifier):
    """One attempt. `kinds` overrules the guess for some values."""

    def __init__(
        self, roots: Sequence[Draft], kinds: dict[str, str], fixed: Mapping[str, Shape], ties_calls: bool = False
    ) -> None:
        super().__init__()
        self.kinds, self.fixed, self.ties_calls = kinds, fixed, ties_calls
        self._calls: dict[tuple[str, int], list[Form]] = {}  # of the value and the arguments of each function
        self.forms: dict[Draft, Form] = {}
        self.values: dict[str, Value] = {}
        self.value_forms: dict[str, Form] = {}
        self.arrays: dict[str, None] = {}  # the values that must not be scalars
        self.columns: list[str] = []  # those that were guessed to be columns
        self._likely_columns: dict[str, None] = {}
        self._squares: list[Form] = []
        self._likely_scalars: list[Form] = []
        self._extents: list[tuple[Form, Form, tuple[Size | None, ...]]] = []  # of an entry and of its whole
        self._pending: list[Draft] = []  # products and derivatives, inner ones first
        self._awaited: dict[Draft, tuple[Unknown, Unknown]] = {}
        for root in roots:
            self._visit(root)
        self._propagate()
        squares = {current(form) for form in self._squares}
        squares |= {form for key in self.arrays if (form := current(self.value_forms[key]))[0] is form[1]}
        # The values whose shape, and those whose kind at least, follows from the formula with no guess.
        self.exact = {key for key, form in self.value_forms.items() if _is_known(form)}
        self.forced = self.exact | {key for key, form in self.value_forms.items() if current(form) in squares}
        self._guess()
        for form, whole, extents in self._extents:
            for slot, extent in zip(whole, extents, strict=False):
                if extent and is_scalar(form) and isinstance(find(slot), Unknown):
                    self.same_size(slot, extent)
        self.flattened = [self.values[key].name for key in self.arrays if is_scalar(self.value_forms[key])]
        self.fits &= not self.flattened

    def shape(self, draft: Draft, default: Size) -> Shape:
        """The shape of a draft. A size that nothing settles becomes `default`."""
        for slot in self.forms[draft]:
            self.name_size(slot, default)
        return current(self.forms[draft])  # type: ignore[return-value]

    def name_size(self, slot: Slot, size: Size) -> bool:
        """Whether it was still to be named. A sum or a product of sizes follows its parts."""
        waiting = [unknown for unknown in unknowns_in(slot) if not unknown.parts]
        for unknown in waiting:
            unknown.meaning = size
        return bool(waiting)

    def share_size(self, one: Sequence[Draft], other: Sequence[Draft]) -> None:
        """If each has just one size, a formula in letters of its own is taken at the size of the other."""
        own, theirs = (
            {find(slot) for part in parts(*roots) for slot in self.forms[part]} - {1} for roots in (one, other)
        )
        if len(own) == len(theirs) == 1 and isinstance(size := own.pop(), Unknown):
            self.same_size(size, theirs.pop())

    def presume_arrays(self, *drafts: Draft) -> None:
        for draft in drafts:
            self._vector_evidence(draft, is_firm=False)

    def _visit(self, draft: Draft) -> Form:
        if draft not in self.forms:
            self.forms[draft] = self._form(draft, [self._visit(arg) for arg in draft.args])
        return self.forms[draft]

    def _form(self, draft: Draft, forms: list[Form]) -> Form:
        match draft.op:
            case Construct(shape=shape) if shape:
                return shape(self, draft, forms)
            case "term":
                return draft.data.shape if draft.data.shape != MISFIT else (Unknown(), Unknown())
            case "unknown" | "item" | "apply" if draft.data.meaning:
                return self._meant(draft, forms)
            case "apply" if self.ties_calls and _is_a_function(draft.data):
                own = [self._value(draft.data, forms), *forms]
                for form, other in zip(own, self._calls.setdefault((draft.data.name, len(own)), own), strict=True):
                    self.same(form, other)
                return own[0]
            case "unknown" | "item" | "apply":
                return self._value(draft.data, forms)
            case "zero":
                return Unknown(), Unknown()
            case "identity":
                size = draft.data or Unknown(is_general=True)
                return size, size
            case "mul" | "diff":
                self._pending.append(draft)
                for hessian in (arg for arg in draft.args if _is_a_derivative(arg) and arg.data.shape == "square"):
                    self._vector_evidence(hessian, is_firm=False)
                return Unknown(), Unknown()
            case "add" | "relation":
                for form in forms[1:]:
                    self.same(forms[0], form)
                if draft.data in SCALAR_ORDERS:
                    self.same(forms[0], SCALAR)
                if draft.data in MATRIX_ORDERS:
                    self._square(draft.args[0])
            case "div" | "pow" | "root":
                self.same(forms[1], SCALAR)
                if draft.op != "div":
                    self.same_size(*forms[0])
            case "inv" | "exp" | "sqrt":
                self.same_size(*forms[0])
            case "transpose" | "T":
                self._vector_evidence(draft.args[0], is_firm=draft.data is None)
                return forms[0][1], forms[0][0]
            case "trace" | "det":
                self._square(draft.args[0])
                return SCALAR
            case "bars":
                self.same_size(*forms[0])
                is_a_number = draft.data or (draft.args[0].op != "apply" and _is_of_calls(draft.args[0]))
                self._likely_scalars += [forms[0]] * is_a_number
                return SCALAR
            case "log":
                self.same(forms[0], SCALAR)
                return SCALAR
            case "norm" | "inner":
                self.same(forms[0], forms[-1])
                if draft.data == "F":
                    self._generalise(forms[0])
                else:
                    self._vector_evidence(draft.args[0], is_firm=False)
                return SCALAR
        return forms[0]

    def _meant(self, draft: Draft, forms: list[Form]) -> Form:
        meaning = draft.data.meaning
        form = self._value(draft.data, [] if meaning.is_scalar else forms[: len(forms) - meaning.count])
        if meaning.of_square:
            self._square(draft.args[-1])
        elif meaning.of_array:
            self.presume_arrays(draft.args[-1])
        if meaning.extents:
            self._extents.append((form, forms[-meaning.count], meaning.extents))
        return form

    def _value(self, value: Value, arguments: list[Form]) -> Form:
        if value.shape in ("operand", "point"):
            return arguments[-(value.shape == "point")]
        if value.shape == "square":
            return arguments[-1][0], arguments[-1][0]
        if value.shape != "free":
            return value.shape  # type: ignore[return-value]
        if value.key not in self.values:
            kind = "scalar" if value.name[0] == "|" else self.kinds.get(value.key)
            # A function of a matrix, such as f(A), may well be a matrix.
            is_general = value.is_general or kind == "matrix" or any(all(map(_is_presumed, f)) for f in arguments)
            is_general &= kind != "any"
            self.values[value.key] = value
            self.value_forms[value.key] = SCALAR if kind == "scalar" else (Unknown(is_general), Unknown(is_general))
            is_a_number = arguments and self.fixed.get(value.name) == SCALAR  # a function that is, at all its points
            self.value_forms[value.key] = self.fixed.get(
                value.key, SCALAR if is_a_number else self.value_forms[value.key]
            )
            for slot in compress(self.value_forms[value.key], value.wide):
                self.widen(slot)
            if is_bold(value.name) and value.name[0] != "|" and not (arguments and kind == "scalar"):
                self.arrays[value.key] = self._likely_columns[value.key] = None
        return self.value_forms[value.key]

    def _generalise(self, form: Form) -> None:
        for slot in current(form):
            if isinstance(slot, Unknown):
                slot.is_general = True

    def _square(self, draft: Draft) -> None:
        form = self.forms[draft]
        self.same_size(*form)
        self._generalise(form)
        if draft.op in ("unknown", "item"):
            self._squares.append(form)
            self.arrays.update({draft.data.key: None} if draft.data.key in self.values else {})
        elif draft.op == "mul" and not any(_is_presumed(slot) for arg in draft.args for slot in self.forms[arg]):
            for factor in draft.args:  # tr(ab) speaks of matrices, unless one of them is visibly a vector
                if not any(arg.op in ("T", "transpose", "mul") for arg in draft.args):
                    self._generalise(self.forms[factor])

    def _vector_evidence(self, draft: Draft, is_firm: bool) -> None:
        if _is_a_derivative(draft):
            self._vector_evidence(draft.args[-1], is_firm=False)
            if is_firm and draft.data.shape == "point" and isinstance(rows := find(self.forms[draft][0]), Unknown):
                self.widen(rows)  # a gradient that is transposed is no row
        elif draft.op in ("unknown", "item", "apply") and draft.data.key in self.values:
            self._likely_columns[draft.data.key] = None
            if is_firm:
                self.arrays[draft.data.key] = None
        elif draft.op == "mul":
            is_plain = not any(_is_presumed(slot) for arg in draft.args for slot in self.forms[arg])
            for factor in draft.args:
                if factor is draft.args[-1] or (factor.op == "unknown" and core(factor.data.name) in VECTOR_LETTERS):
                    self._vector_evidence(factor, is_firm and is_plain)
        elif draft.op in ("add", "neg", "div", "named") or (isinstance(draft.op, Construct) and draft.op.is_linear):
            for arg in draft.args if draft.op == "add" else draft.args[:1]:
                self._vector_evidence(arg, is_firm)

    def _settle(self, draft: Draft, by_force: bool) -> bool:
        """Apply what a product or a derivative asks, if its operands allow that yet."""
        result, forms = self.forms[draft], [self.forms[arg] for arg in draft.args]
        if draft.op == "diff":
            body, variable = forms
            if is_scalar(variable) or is_scalar(body):
                self.same(result, body if is_scalar(variable) else variable)
            elif by_force or any(map(is_wide, variable)):
                is_by_scalar = any(map(is_wide, body)) and not any(map(is_wide, variable))
                self.same(variable if is_by_scalar else body, SCALAR)
                self.same(result, body if is_by_scalar else variable)
            else:
                return False
            return True
        arrays = [form for form in forms if not is_scalar(form)]
        if len(arrays) <= 1:
            self.same(result, arrays[0] if arrays else SCALAR)
        elif len(draft.data) == 1 and is_dot_product(forms, *draft.data):
            self.same(result, SCALAR)
        elif by_force or (all(map(_is_known, arrays)) and all(any(map(is_wide, form)) for form in arrays)):
            self.same(result, self.multiply(arrays))
        else:
            unknown = [rows if type(rows) is Unknown else columns for rows, columns in map(current, arrays)]
            if len(waiting := [size for size in unknown if type(size) is Unknown and not size.parts]) > 1:
                self._awaited[draft] = waiting[0], waiting[-1]
            return False
        return True

    def _propagate(self) -> None:
        count = -1
        for _ in range(_PATIENCE):
            if count == len(self._pending):
                return
            count = len(self._pending)
            self._pending = [d for d in self._pending if self._is_stuck(d) or not self._settle(d, by_force=False)]

    def _is_stuck(self, draft: Draft) -> bool:
        """Whether the two factors for which a product last had to wait are still unknown."""
        sizes = self._awaited.get(draft)
        return sizes is not None and sizes[0].meaning is None and sizes[1].meaning is None

    def _guess(self) -> None:
        for key in self._likely_columns:
            self._make_column(key)
        self._propagate()
        for form in self._likely_scalars:
            if all(type(slot) is Unknown and not slot.parts and not is_wide(slot) for slot in current(form)):
                self.same(form, SCALAR)
        for draft in self._pending:
            rows, columns = current(self.forms[draft])
            is_square = rows is columns and rows != 1  # as in exp(At)
            for left, right in (
                zip(draft.args, draft.args[1:], strict=False) if draft.op == "mul" and not is_square else ()
            ):
                if _is_presumed(self.forms[left][1]) and not _is_scalar_function(right):
                    self._make_column(self._owner(right))
        self._propagate()
        while self._pending:
            if self._settle(self._pending[0], by_force=False):
                self._pending.pop(0)
            else:
                self._guess_first_pending()
            if len(self._pending) <= _PATIENCE:
                self._propagate()
        for form in [*self.value_forms.values(), *self.forms.values()]:
            for slot in form:
                if slot != 1 and is_open(slot):
                    self.same_size(slot, 1)

    def _guess_first_pending(self) -> None:
        """Take one blank operand for a scalar, or if there is none, settle the operation as it stands."""
        draft = self._pending[0]
        blank = [arg for arg in draft.args if all(map(is_open, self.forms[arg]))]
        if blank:
            owners = {arg: self.values.get(self._owner(arg)) for arg in blank}
            numbers = [arg for arg, value in owners.items() if not value or core(value.name) not in VECTOR_LETTERS]
            for arg in numbers[:-1] or numbers or blank[:1]:
                self.same(self.forms[arg], SCALAR)
        else:
            self._settle(self._pending.pop(0), by_force=True)

    def _owner(self, draft: Draft) -> str:
        """The value whose shape a sum or a multiple has."""
        if draft.op in ("unknown", "item", "apply"):
            return draft.data.key
        return self._owner(draft.args[0]) if draft.op in ("add", "neg", "div") else ""

    def _make_column(self, key: str) -> None:
        if key in self.values and self.kinds.get(key, "any") == "any":
            rows, columns = current(self.value_forms[key])
            if is_open(columns) and rows is not columns and rows != 1:
                self.same_size(columns, 1)
                self.widen(rows)
                self.columns.append(key)
            elif columns == 1 and is_open(rows):
                self.widen(rows)
            elif key in self.arrays:
                self._generalise((rows, columns))


def _is_a_function(value: Value) -> bool:
    """One letter with one meaning, or its gradient: unlike p(x) beside p(y), or an operator."""
    if value.shape == "point":
        return True
    is_named = value.name.startswith(core(value.name)) and core(value.name) not in ("p", "q", "P")
    return value.shape == "free" and is_named and operator_named(value.name) is FUNCTION


def _is_a_derivative(draft: Draft) -> bool:
    """As ∇f(x) and ∇²f(x) are, which take their shape from x."""
    return draft.op == "apply" and draft.data.shape in ("point", "square")


def _is_of_calls(draft: Draft) -> bool:
    """As L(h) − L(g) is. Between bars that is a number, though its function has a capital."""
    if draft.op in ("add", "neg", "mul", "div"):
        return all(map(_is_of_calls, draft.args))
    if isinstance(draft.op, Construct):
        return bool(draft.args) and _is_of_calls(draft.args[0])
    if draft.op in ("unknown", "item", "apply"):
        return not is_bold(draft.data.name) and (draft.op == "apply" or not draft.data.is_general)
    return draft.op == "term" and draft.data.shape == SCALAR


def _is_known(form: Form) -> bool:
    return type(find(form[0])) is not Unknown and type(find(form[1])) is not Unknown


def _is_presumed(slot: Slot) -> bool:
    """Whether a size is known or presumed to be that of a vector or a matrix."""
    return not is_open(slot) and find(slot) != 1


def _is_scalar_function(draft: Draft) -> bool:
    return draft.op == "apply" and core(draft.data.name) not in VECTOR_LETTERS
