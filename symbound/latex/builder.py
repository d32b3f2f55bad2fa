"""From drafts and their shapes to kernel terms. Nothing is simplified."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from operator import mul as times

from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Fact, Term
from symbound.latex import closed_forms
from symbound.latex.binders import Binding, closed
from symbound.latex.context import Context
from symbound.latex.dependence import replace
from symbound.latex.draft import HOLE, Draft
from symbound.latex.inference import SCALAR_ORDERS, Shapes
from symbound.latex.limits import MAX_BITS, MAX_EXPONENT
from symbound.latex.sizes import Unifier, Unknown, current, is_dot_product
from symbound.latex.tokens import Token, unread
from symbound.printing import term_text

RELATIONS = {"=": "=", r"\equiv": "=", r"\neq": "!=", "<": "<", r"\leq": "<=", ">": ">", r"\geq": ">="}
RELATIONS |= {r"\prec": "<", r"\preceq": "<=", r"\succ": ">", r"\succeq": ">="}
FREE_SIZE = "n_{I}"


class Builder:
    def __init__(self, context: Context, shapes: Shapes) -> None:
        self.context, self.shapes = context, shapes
        self.undeclared: dict[str, Term] = {}  # by the name under which a hypothesis would declare it
        self.invented: list[t.Size] = []  # the sizes that no declaration names
        self.is_guesswork = False  # some shape that no hypothesis could declare was guessed
        self.mismatch = ""  # a misfit that the terms do not show
        self.presumed: dict[Draft, t.Size] = {}  # each I whose size nothing fixes, with the one that it was given
        self._terms: dict[Draft, Term] = {}
        self._arguments: dict[Term, Term] = {}
        self._numbers: dict[Term, Fraction | None] = {}
        self._sizes = list(
            dict.fromkeys(s for form in shapes.forms.values() for s in current(form) if isinstance(s, str))
        )
        self._name_sizes()
        self._unsized = {d for d, form in shapes.forms.items() if isinstance(current(form)[0], Unknown)}

    def _name_sizes(self) -> None:
        values = sorted(self.shapes.values.values(), key=lambda value: (value.key != value.name, value.key))
        for count, value in enumerate(values, start=1):
            rows, columns = current(self.shapes.value_forms[value.key])
            owner = value.name if HOLE not in value.name and len(value.name) < 24 else str(count)
            for letter, slot in (("n" if columns in (1, rows) else "m", rows), ("n", columns)):
                size = f"{letter}_{{{owner}}}"
                while size in self._sizes or size in self.invented:
                    size += "'"
                if self.shapes.name_size(slot, size):
                    self.invented.append(size)

    def _shape(self, draft: Draft) -> t.Shape:
        """A size that nothing settles, as in tr I, is the only one that the formula or the hypotheses have."""
        sizes = self._sizes or list(self.context.matrix_sizes)
        default = self.context.identity_size or (sizes[0] if len(sizes) == 1 else FREE_SIZE)
        shape = self.shapes.shape(draft, default)
        self.is_guesswork |= FREE_SIZE in shape
        return shape

    def fact(self, relation: Draft) -> Fact:
        if fact := self._along_a_direction(relation):
            return fact
        left, right = map(self.term, relation.args)
        shapes = {side.shape for side in (left, right) if side is not t.ZERO}
        if relation.data in SCALAR_ORDERS and len(shapes) == 1 and shapes.isdisjoint((SCALAR, MISFIT)):
            rows, columns = shapes.pop()
            order = r"the semidefinite order (write `\succ` or `\succeq`)" if rows == columns else "a slip"
            raise relation.unread(f"between vectors or matrices this is an order entry by entry, or {order}")
        return Fact(RELATIONS[relation.data], left, right)

    def _along_a_direction(self, relation: Draft) -> Fact | None:
        """The kernel has gradients only. A Jacobian of g is M if the gradient of vᵀg is Mᵀv for every v."""
        jacobian, other = sorted(relation.args, key=lambda side: side.op != "jacobian")
        if jacobian.op != "jacobian" or self.term(jacobian.args[0]).shape in (SCALAR, MISFIT):
            return None
        body, variable, value = map(self.term, (*jacobian.args, other))
        if value.shape != (body.shape[0], variable.shape[0]) or body.shape[1] != 1:
            raise jacobian.unread("it is read as a Hessian or a Jacobian, and the other side has not that shape")
        direction = closed_forms.unused_symbol("v", body.shape, body, value)
        gradient = t.diff(t.mul(t.transpose(direction), body), variable)
        if relation.data == "=":
            return Fact("=", gradient, t.mul(t.transpose(value), direction))
        is_hessian = jacobian.data == "hessian"  # so it is symmetric
        if is_hessian and other.op == "zero" and relation.data in (r"\succeq", r"\preceq"):
            form = t.mul(t.transpose(direction), gradient)
            return Fact(RELATIONS[relation.data], *((form, t.ZERO) if other is relation.args[1] else (t.ZERO, form)))
        return None

    def term(self, draft: Draft) -> Term:
        if draft not in self._terms:
            self._terms[draft] = self._build(draft, *[self.term(arg) for arg in draft.args])
        return self._terms[draft]

    def _build(self, draft: Draft, *args: Term) -> Term:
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
            case "parameter":  # a stand-in, so that no variable that the body binds can capture the argument
                stand_in = t.symbol(
                    "{" + draft.data + "}" + "{}" * len(self._arguments),
                    args[0].shape if args[0].shape != MISFIT else SCALAR,
                )
                self._arguments[stand_in] = args[0]
                return stand_in
            case "call":
                arguments = {stand_in: self._arguments[stand_in] for stand_in in args[1:]}
                is_rate = args[0].op == "diff"  # at a defined name, which is a point here and not the variable
                points = {key: _unnamed(value) if is_rate else value for key, value in arguments.items()}
                return t.named(draft.data, t.substitute(args[0], points), *arguments.values())
            case "named":
                return t.named(draft.data, *args)
            case "member":
                name, indices = draft.data
                return t.named(name, t.substitute(args[0], dict(zip(indices, args[1:], strict=True))))
            case "binding":
                return closed(args[0], args[1:], draft.data)
            case "diff" | "sum" | "volume":
                return self._calculus(draft, *args)
            case "mean":
                return self._mean(args[0])
            case "expect":
                if r"\sim" not in draft.data and set(self.context.random_in(args[0])) - {args[1].data}:
                    operands = (closed(args[0], args[1:2], Binding()), *args[2:])
                    return t.apply(rf"\mathbb{{E}}_{{{draft.data}}}\left[{HOLE}\right]", operands, args[0].shape)
            case "covariance":
                return self._covariance(draft.data, *args)
            case "density":
                return closed_forms.density(*args)
            case "divergence":
                return closed_forms.divergence(*args)
            case "jacobian":
                if args[0].shape != SCALAR:
                    raise draft.unread("a Hessian or a Jacobian is read only as one whole side of an equation")
                return t.transpose(self._calculus(draft, *args))
        return t.make(draft.op, args)

    def _require_no_presumed_scalar(self, draft: Draft, operand: Term) -> None:
        """After `A > 0`, tr(AB) = tr(A) tr(B) would hold, but not as its author means it."""
        doubtful = sorted(v.data for v in operand.free if v.data in self.context.inferred)
        if doubtful and all(part.shape == SCALAR for part in t.subterms(operand)):
            raise draft.unread(rf"the hypotheses make {doubtful[0]} a scalar: declare its shape, and write `\succ`")

    def _value(self, draft: Draft, args: tuple[Term, ...]) -> Term:
        value, shape = draft.data, self._shape(draft)
        if draft.op == "apply":
            if shape == SCALAR and (meaning := closed_forms.known_function(value.name, args)):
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
                raise draft.unread(r"the norm of a matrix is the spectral one or Frobenius's: only `\|A\|_F` is read")
            case "inner":
                if columns == 1 or is_scalar:
                    return t.mul(t.transpose(operand), other)
                return t.trace(t.mul(t.transpose(operand), other))
            case "log" if not is_scalar:
                raise draft.unread("this is the logarithm of each entry or of the matrix, and neither is read")
            case "exp" | "sqrt" if rows != columns:
                raise draft.unread("a function of each entry of a vector or a matrix is not read")
            case "root" if operand.shape == SCALAR and not self._is_positive(operand):
                return t.apply(rf"\sqrt[{HOLE}]{{{HOLE}}}", (other, operand))
            case "root":
                return t.power(operand, t.div(t.ONE, other))
            case "pow":
                return self._power(draft, operand, other)
        return t.make(draft.op, (operand,))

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

    def _is_positive(self, term: Term) -> bool:
        """Whether the form of a scalar and the signs that are given show it to be 0 or more."""
        if term.op in ("add", "mul", "div", "pow", "named"):
            return all(map(self._is_positive, term.args if term.op in ("add", "mul", "div") else term.args[:1]))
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

    def _calculus(self, draft: Draft, body: Term, variable: Term, *limits: Term) -> Term:
        if draft.op == "volume":
            if draft.data is not None and variable.shape != (draft.data, 1):
                size = "one entry" if variable.shape == SCALAR else "the shape {}×{}".format(*variable.shape)
                self.mismatch = (
                    f"the integral is over ℝ^{draft.data}, and its variable {term_text(variable)} has {size}"
                )
            return t.volume(body, variable)
        if draft.op == "sum":
            # A defined name that mentions the letter of the index moves with it.
            body = t.substitute(body, {t.symbol(variable.data): variable})
            if all(map(t.is_integer, limits)) or body.shape == MISFIT:
                return t.total(body, variable, *limits)
            name = rf"\sum_{{{variable.data}={HOLE}}}^{{{HOLE}}} \left[{HOLE}\right]"
            return t.apply(name, (*limits, closed(body, [variable], Binding())), body.shape)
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

    def _passed(self, term: Term) -> Term:
        """A term of a function's body with the arguments put in, since they decide what is random."""
        while not term.free.isdisjoint(self._arguments):
            term = t.substitute(term, self._arguments)
        return term

    def _mean(self, body: Term, *beside: Term) -> Term:
        """Over the Gaussians that the body has. Two are not known to be independent, so no term may hold both."""
        context = self.context
        body = self._passed(body)
        names = sorted({name for term in (body, *beside) for name in context.random_in(term)})
        names = names or [name for name, law in context.laws.items() if law][:1]
        laws = [law for name in names if (law := context.laws[name])]
        is_known = len(laws) == len(names) > 0 and not any(context.random_in(part) for law in laws for part in law[1:])
        is_known = is_known and not any(context.has_random_sibling(term) for term in (body, *beside))
        if not is_known or not (len(laws) == 1 or frozenset(names) in context.independent or self._separates(body)):
            self.is_guesswork = True
            return t.apply(rf"\mathbb{{E}}\left[{HOLE}\right]", (body,), body.shape)
        for law in laws:
            body = t.expect(body, *law)
        return body

    def _separates(self, term: Term) -> bool:
        """Whether a term is a sum of parts that each hold one random variable at most."""
        if term.op in ("add", "neg"):
            return all(map(self._separates, term.args))
        return len(self.context.random_in(term)) <= 1

    def _covariance(self, name: str, first: Term, second: Term) -> Term:
        first, second = self._passed(first), self._passed(second)
        left, right = (t.sub(operand, self._mean(operand, first, second)) for operand in (first, second))
        mean = self._mean(t.mul(left, right if right.shape == SCALAR else t.transpose(right)))
        shown = (first,) if first is second else (first, second)
        if mean.op == "expect":
            return t.named(name, mean, *shown)
        return t.apply(name, shown, mean.shape) if mean.shape != MISFIT else mean


def _unnamed(term: Term) -> Term:
    while term.op == "named":
        term = term.args[0]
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


def _product(factors: list[Term], signs: dict[int, Token]) -> Term:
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
