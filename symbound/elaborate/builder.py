"""From drafts and their shapes to kernel terms. Nothing is simplified."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from operator import mul as times

from symbound.elaborate.closed_forms import written_out
from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.shapes.inference import Shapes
from symbound.elaborate.shapes.unification import Unifier, Unknown, current, is_dot_product, unknowns_in
from symbound.elaborate.substitution import replace
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Fact, Term
from symbound.syntax.lexemes import Lexeme, unread
from symbound.syntax.limits import MAX_BITS, MAX_EXPONENT
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.vocabulary import FACTS, SCALAR_ORDERS

FREE_SIZE = "n_{I}"


class Builder:
    def __init__(self, context: Context, shapes: Shapes) -> None:
        self.context, self.shapes = context, shapes
        self.undeclared: dict[str, Term] = {}  # by the name under which a hypothesis would declare it
        self.invented: list[t.Size] = []  # the sizes that no declaration names
        self.sizes_of_ones: list[t.Size] = []  # that nothing fixes, beside a dimension that may be meant
        self.is_guesswork = False  # some shape that no hypothesis could declare was guessed
        self.mismatch = ""  # a misfit that the terms do not show
        self.presumed: dict[Draft, t.Size] = {}  # each I whose size nothing fixes, with the one that it was given
        self._terms: dict[Draft, Term] = {}
        self.arguments: dict[Term, Term] = {}  # of the defined functions, by the stand-in for each
        self._numbers: dict[Term, Fraction | None] = {}
        self._sizes = list(
            dict.fromkeys(s for form in shapes.forms.values() for s in current(form) if isinstance(s, str))
        )
        self._name_sizes()
        self._unsized = {d for d, form in shapes.forms.items() if isinstance(current(form)[0], Unknown)}

    def _name_sizes(self) -> None:
        values = sorted(self.shapes.values.values(), key=lambda value: (value.key != value.name, value.key))
        shown = (draft.data for draft in self.shapes.forms if draft.op == "term")
        counts = list(dict.fromkeys(term.data for term in shown if term.op == "dimension"))
        for count, value in enumerate(values, start=1):
            rows, columns = current(self.shapes.value_forms[value.key])
            if value.key == r"\mathbf{1}" and counts and isinstance(rows, Unknown) and not rows.parts:
                self.sizes_of_ones += [counts[0], rf"n_{{{value.name}}}"]
                if len(counts) == 1 and len(values) == 1:  # as in I − 11ᵀ/n
                    self.shapes.name_size(rows, counts[0])
            owner = value.name if HOLE not in value.name and len(value.name) < 24 else str(count)
            for letter, slot in (("n" if columns in (1, rows) else "m", rows), ("n", columns)):
                for unknown in [part for part in unknowns_in(slot) if not part.parts]:
                    size = f"{letter}_{{{owner}}}"
                    while size in self._sizes or size in self.invented:
                        size += "'"
                    if self.shapes.name_size(unknown, size):
                        self.invented.append(size)

    def letter_shapes(self) -> dict[str, t.Shape]:
        """Of the undeclared symbols and families, by key."""
        drafts = (draft for draft in self.shapes.forms if draft.op in ("unknown", "item"))
        return {draft.data.key: self._shape(draft) for draft in drafts if draft.data.key in self.shapes.values}

    def _shape(self, draft: Draft) -> t.Shape:
        """A size that nothing settles, as in tr I, is the only one that the formula or the hypotheses have."""
        sizes = self._sizes or list(self.context.matrix_sizes)
        default = self.context.identity_size or (sizes[0] if len(sizes) == 1 else FREE_SIZE)
        shape = self.shapes.shape(draft, default)
        self.is_guesswork |= FREE_SIZE in shape
        return shape

    def fact(self, relation: Draft) -> Fact:
        for side in relation.args:
            if isinstance(side.op, Construct) and side.op.relate and (fact := side.op.relate(self, relation, side)):
                return fact
        left, right = map(self.term, relation.args)
        shapes = {side.shape for side in (left, right) if side is not t.ZERO}
        if relation.data in SCALAR_ORDERS and len(shapes) == 1 and shapes.isdisjoint((SCALAR, MISFIT)):
            rows, columns = shapes.pop()
            if columns == 1 and "zero" in (left.op, right.op) and (i := t.index("i")) not in left.free | right.free:
                sides = (t.ZERO if side.op == "zero" else t.operator("entry", side, i) for side in (left, right))
                return Fact(FACTS[relation.data], *sides)  # x ≥ 0 speaks of each entry
            order = r"the semidefinite order (write `\succ` or `\succeq`)" if rows == columns else "a slip"
            raise relation.unread(f"between vectors or matrices this is an order entry by entry, or {order}")
        return Fact(FACTS[relation.data], left, right)

    def term(self, draft: Draft) -> Term:
        if draft not in self._terms:
            self._terms[draft] = self._build(draft, *[self.term(arg) for arg in draft.args])
        return self._terms[draft]

    def _build(self, draft: Draft, *args: Term) -> Term:
        if isinstance(draft.op, Construct):
            return draft.op.build(self, draft, *args)
        if draft.op in ("trace", "det", "transpose", "T") and args[0].shape == SCALAR and not draft.data:
            self._require_no_presumed_scalar(draft, args[0])
        match draft.op:
            case "term":
                return draft.data
            case "unknown" | "item" | "apply":
                return self._value(draft, args)
            case "zero":
                return t.zero(self._shape(draft))
            case "identity":
                size = self._shape(draft)[0]
                if size == 1 and draft.data is None:  # no one writes I for the number 1
                    return self.undeclared.setdefault("I", t.symbol("I"))
                self.is_guesswork |= draft.data is not None and draft.data not in self.context.matrix_sizes
                if draft in self._unsized and size not in (FREE_SIZE, self.context.identity_size):
                    self.presumed[draft] = size
                return t.identity(size)
            case "mul":
                return _product(list(args), draft.data)
            case "log" | "exp" | "sqrt" | "pow" | "root" | "bars" | "norm" | "inner" | "T":
                return self._by_shape(draft, *args)
            case "named":
                return t.named(draft.data, *args)
            case "diff":
                return self.derivative(draft, *args)
        return t.make(draft.op, args)

    def _require_no_presumed_scalar(self, draft: Draft, operand: Term) -> None:
        """After `A > 0`, tr(AB) = tr(A) tr(B) would hold, but not as its author means it."""
        doubtful = sorted(v.data for v in operand.free if v.data in self.context.inferred)
        if doubtful and all(part.shape == SCALAR for part in t.subterms(operand)):
            raise draft.unread(rf"the hypotheses make {doubtful[0]} a scalar: declare its shape, and write `\succ`")

    def _value(self, draft: Draft, args: tuple[Term, ...]) -> Term:
        value, shape = draft.data, self._shape(draft)
        if value.meaning:
            args, operands = args[: len(args) - value.meaning.count], args[len(args) - value.meaning.count :]
            if meant := value.meaning.build(shape, *operands):
                return meant
        if draft.op == "apply":
            if (
                shape == SCALAR
                and value.name not in self.context.signatures
                and (meaning := written_out(value.name, args))
            ):
                return meaning
            self.is_guesswork = True
            return t.apply(value.name, args, shape)
        term = t.symbol(value.name, shape) if draft.op == "unknown" else t.item(value.name, args, shape)
        if draft.op == "unknown" or value.shape == "free":
            self.undeclared.setdefault(value.key, term)
        return term

    def _by_shape(self, draft: Draft, operand: Term, other: Term = t.ONE) -> Term:
        rows, columns = operand.shape
        is_scalar, is_matrix = operand.shape in (SCALAR, MISFIT), 1 not in operand.shape and operand.shape != MISFIT
        match draft.op:
            case "T":
                return self._plain_transpose(draft, operand)
            case "bars" if rows != columns and not is_matrix:
                raise draft.unread(r"bars round a vector are its length or its entries' sizes: write `\|x\|`")
            case "bars":
                return t.absolute(operand) if operand.shape == SCALAR else t.det(operand)
            case "norm" if is_matrix and draft.data != "F":
                is_bare = callable(draft.data)  # then it says which norm is meant
                return t.norm(operand) if is_bare and draft.data() else t.operator("spectral_norm", operand)
            case "inner":
                if columns == 1 or is_scalar:
                    return t.mul(t.transpose(operand), other)
                return t.trace(t.mul(t.transpose(operand), other))
            case "log" if not is_scalar:
                raise draft.unread("this is the logarithm of each entry or of the matrix, and neither is read")
            case "exp" | "sqrt" if rows != columns:
                raise draft.unread("a function of each entry of a vector or a matrix is not read")
            case "root" if operand.shape == SCALAR and not self.is_positive(operand):
                return t.apply(Template(rf"\operatorname{{root}}_{{{HOLE}}}\left({HOLE}\right)"), (other, operand))
            case "root":
                return t.power(operand, t.div(t.ONE, other))
            case "pow":
                return self._power(draft, operand, other)
        return t.make(str(draft.op), (operand,))

    def _plain_transpose(self, draft: Draft, operand: Term) -> Term:
        rows, columns = operand.shape
        if draft.data is None:
            if operand.shape == SCALAR and all(part.shape == SCALAR for part in t.subterms(operand)):
                raise draft.unread(r"on a scalar this is a power or a transpose: declare T, or write `^\top`")
            return t.transpose(operand)
        horizon = draft.data
        is_symbol_a_matrix = current(self.shapes.value_forms.get("T", SCALAR)) != SCALAR
        is_guessed_matrix = any(v.shape != SCALAR and v.data in self.undeclared for v in operand.free)
        if rows != columns or operand.shape == MISFIT or is_symbol_a_matrix or is_guessed_matrix:
            return t.transpose(operand)
        if any(part.shape != SCALAR for part in t.subterms(operand)):
            raise draft.unread(r"T is a symbol, so this is a power or a transpose: write `^{1 \cdot T}` or `^\top`")
        exponent = horizon.data if horizon.op == "term" else self.undeclared.setdefault("T", t.symbol("T"))
        return t.power(operand, exponent)

    def is_positive(self, term: Term) -> bool:
        """Whether the form of a scalar and the signs that are given show it to be 0 or more."""
        if term.op in ("add", "mul", "div", "pow", "named"):
            return all(map(self.is_positive, term.args if term.op in ("add", "mul", "div") else term.args[:1]))
        is_unsigned = term.op in ("number", "dimension", "pi", "abs", "norm", "exp", "sqrt") and term.shape == SCALAR
        return is_unsigned or term in self.context.unsigned

    def _power(self, draft: Draft, base: Term, exponent: Term) -> Term:
        count, value = self._number(exponent), self._number(base)
        if count is not None and abs(count) > MAX_EXPONENT:
            raise draft.unread(f"a numeric exponent is at most {MAX_EXPONENT:,} in size")
        if (
            count
            and value
            and abs(count) * max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS
        ):
            raise draft.unread(f"the power has more than {MAX_BITS:,} binary digits")
        return t.power(base, exponent)

    def _number(self, term: Term) -> Fraction | None:
        """The value of plain arithmetic, to hold it against the limits."""
        if term.free or term.op not in ("add", "mul", "neg", "div", "pow", "named"):
            return term.data if term.op == "number" else None
        if term not in self._numbers:
            values = [value for arg in term.args if (value := self._number(arg)) is not None]
            is_small = sum(max(v.numerator.bit_length(), v.denominator.bit_length()) for v in values) <= 2 * MAX_BITS
            if len(values) == len(term.args) and not is_small:
                raise Draft("zero").unread(f"a number has more than {MAX_BITS:,} binary digits")
            self._numbers[term] = _arithmetic(term.op, values) if len(values) == len(term.args) else None
        return self._numbers[term]

    def derivative(self, draft: Draft, body: Term, variable: Term) -> Term:
        if draft.data == "prime" and variable.shape != SCALAR:
            raise draft.unread(r"for a function of a vector this is the gradient or its transpose: write `\nabla`")
        if SCALAR not in (body.shape, variable.shape) and MISFIT not in (body.shape, variable.shape):
            raise draft.unread("a derivative of a vector or a matrix by another is a Jacobian or its transpose")
        if variable.op == "named" and len(variable.args) == 1:
            letter = t.symbol(variable.data, variable.shape)
            return t.diff(replace(body, variable, letter), letter, variable)
        if variable.op != "symbol":
            raise draft.unread("a derivative is read by a symbol only")
        if variable not in body.free and self._has_point_for(variable, body):
            raise draft.unread("this is the derivative at that point, or the derivative of a constant")
        return t.diff(body, variable)

    def _has_point_for(self, variable: Term, body: Term) -> bool:
        """After f(x) := .., both ∂ₓ f(a) and ∂ₓ log f(a) may be taken at x = a."""
        calls = [part for part in t.subterms(body) if part.op == "named" and len(part.args) > 1]
        functions = filter(None, (self.context.functions.get(call.data) for call in calls))
        return body in calls or any(variable.data in function.parameters for function in functions)

    def with_random_arguments(self, term: Term) -> Term:
        """The operand of a mean in a function's formula, with those arguments put in that the mean is over."""
        for stand_in in sorted(term.free & self.arguments.keys(), key=lambda stand_in: stand_in.data):
            argument = self.with_arguments(stand_in)
            if self.context.dependence.random_in(argument):
                if argument.args and any(f"{{{v.data}}}" == stand_in.data.strip() for v in argument.free):
                    raise Unread("a random argument holds the letter of its own parameter: rename that parameter")
                term = t.substitute(term, {stand_in: argument})
        return term

    def with_arguments(self, term: Term) -> Term:
        while not term.free.isdisjoint(self.arguments):
            term = t.substitute(term, self.arguments)
        return term


def _arithmetic(op: str, values: list[Fraction]) -> Fraction | None:
    match op, values:
        case "add", _:
            return sum(values, Fraction())
        case "mul", _:
            return reduce(times, values)
        case "div", [above, below]:
            return above / below if below else None
        case "pow", [base, exponent]:
            is_exact = exponent.denominator == 1 and abs(exponent) <= MAX_EXPONENT and (base or exponent > 0)
            return base ** int(exponent) if is_exact else None
    return -values[0] if op == "neg" else values[0]


def _product(factors: list[Term], signs: dict[int, Lexeme]) -> Term:
    """As written if that fits, and otherwise with each row-to-column stretch as one scalar, as in A (xᵀy)."""
    flat = t.mul(*factors)
    shapes = [factor.shape for factor in factors]
    if flat.shape != MISFIT or MISFIT in shapes:
        return flat
    for position, sign in signs.items() if len(signs) == 1 else ():
        if is_dot_product(shapes, position):
            if sign.text != r"\cdot":
                raise unread(sign, r"between vectors this is a dot, a cross or an entrywise product: write `x^\top y`")
            return t.mul(t.transpose(_product(factors[:position], {})), _product(factors[position:], {}))
    stack: list[list[Term]] = [[]]
    for factor in factors:
        if factor.shape[0] == 1 and factor.shape != SCALAR:
            stack.append([])
        stack[-1].append(factor)
        if len(stack) > 1 and Unifier().multiply([part.shape for part in stack[-1]]) == SCALAR:
            scalar = t.mul(*stack.pop())
            stack[-1].append(scalar)
    grouped = t.mul(*(factor for level in stack for factor in level))
    return flat if grouped.shape == MISFIT else grouped
