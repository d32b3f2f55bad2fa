"""Shaped terms and the facts stated about them.

Nothing here simplifies: a term is the tree that was written. Equal trees are one object. All values are real,
and a scalar is a 1×1 matrix. A tree whose shapes do not fit has the shape `MISFIT`; it can be shown, never proved.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import chain, count
from threading import Lock
from typing import Any, NamedTuple
from weakref import ref

from .budget import arithmetic, meters, spend
from .sizes import Size as Size
from .sizes import is_name, summands

Shape = tuple[Size, Size]

SCALAR: Shape = (1, 1)
MISFIT: Shape = (0, 0)
VARIABLES = ("symbol", "dimension", "index", "generic")
EVERY = ("index", "generic")  # a fact in which such a variable is free is stated for all its values
BINDERS = ("diff", "integral", "volume", "expect", "sum", "binding")  # with args (body, bound variable, *parameters)
THEORY_OPS = ("operator", "binding")  # their data names a signature


class Term:
    """A node. Build one with the functions below, and never change it."""

    __slots__ = ("op", "args", "data", "shape", "free", "conditions", "opened", "__weakref__")
    op: str
    args: tuple[Term, ...]
    data: Any  # a name, a Fraction or None
    shape: Shape
    free: frozenset[Term]  # the free variables
    conditions: tuple[Fact, ...] | None  # the cache of `domain.conditions`
    opened: tuple[Term, Term] | None  # and of `domain.opened`

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data, self.shape)

    def __repr__(self) -> str:
        if self.args:
            return f"{self.data or self.op}({', '.join(map(repr, self.args))})"
        return self.op if self.data is None else str(self.data)


class Fact(NamedTuple):
    """`left relation right`, with both sides defined.

    Between matrices, an order says that the difference is symmetric and (semi)definite, and `!=` that some entry
    differs. `integer` and `exists` (it converges, or is differentiable) speak of one term, which stands on both sides.
    """

    relation: str  # = != < <= > >= integer exists
    left: Term
    right: Term

    @property
    def free(self) -> frozenset[Term]:
        return self.left.free | self.right.free

    @property
    def fits(self) -> bool:
        shape = self.left.shape
        if shape == MISFIT or shape != self.right.shape:
            return False
        if self.relation in ("<", "<=", ">", ">="):
            return shape[0] == shape[1]
        return self.relation in ("=", "!=") or (self.relation in ("integer", "exists") and self.left is self.right)


class Signature(NamedTuple):
    """What the core needs to know of a theory's operator."""

    shape: Callable[..., Shape]  # of the arguments, however many; `MISFIT` where they do not fit
    conditions: Callable[[Term], list[Fact]] = lambda _: []  # for it to be defined, given that its arguments are
    # Its rate of change, given that of any term. Only for an operator that is continuous wherever it is defined.
    derivative: Callable[[Term, Callable[[Term], Term]], Term | None] = lambda *_: None
    binds: bool = False  # it is a `binding`
    counts: bool = False  # it binds an index, and its parameters are the first value and, if there is one, the last
    is_local: bool = False  # its body need not be defined everywhere: its `exists` says that it is where it matters
    is_exact: bool = False  # by no convention has it a value where its conditions fail
    averages: bool = False  # its value depends on its operands at every outcome, as a mean does


SIGNATURES: dict[str, Signature] = {}  # `theories` fills it as the kernel is imported

_interned: dict[tuple[Any, ...], ref[Term]] = {}
_sweep_at = _FIRST_SWEEP = 40_000  # entries
_interning = Lock()
_NONE: frozenset[Term] = frozenset()
_recent: deque[Term] = deque(maxlen=20_000)  # kept alive, since a search builds the same terms again and again


def make(op: str, args: tuple[Term, ...] = (), data: Any = None, shape: Shape = SCALAR) -> Term:
    """The node with these parts. `shape` counts only for leaves, `apply` and `item`; the rest is computed."""
    if meters.get():
        spend(24 + sum([4 + len(arg.free) for arg in args]))
    key = (op, args, data, shape if op in ("apply", "item") or not args else None)
    if (entry := _interned.get(key)) and (term := entry()):
        return term
    term = Term()
    term.op, term.args, term.data, term.conditions, term.opened = op, args, data, None, None
    term.shape = _shape(op, args, shape, data)
    if op in BINDERS and term.shape != MISFIT:
        term.free = (args[0].free - {args[1]}).union(*[arg.free for arg in args[2:]])
    else:
        free = frozenset([term]) if op in VARIABLES else _NONE
        for arg in args:  # most terms can share the set of one of their parts
            if not arg.free <= free:
                free = arg.free if free <= arg.free else free | arg.free
        term.free = free
    with _interning:
        if (entry := _interned.get(key)) and (other := entry()):  # another thread has made the same tree meanwhile
            return other
        _interned[key] = ref(term)
        if len(_interned) > _sweep_at:
            _sweep()
    _recent.append(term)
    return term


def _sweep() -> None:
    """Drop the entries of dead terms. The latest go first, since an entry keeps the parts of its term alive."""
    global _sweep_at
    keys = list(_interned)
    while keys:
        if _interned[key := keys.pop()]() is None:
            del _interned[key]
    _sweep_at = max(_FIRST_SWEEP, 2 * len(_interned))


def _shape(op: str, args: tuple[Term, ...], stated: Shape, name: Any) -> Shape:
    shapes = [arg.shape for arg in args]
    if MISFIT in shapes or not (stated is SCALAR or all(isinstance(size, str) or size >= 1 for size in stated)):
        return MISFIT
    if op in THEORY_OPS:
        return _theory_shape(op, args, SIGNATURES.get(name))
    if op in BINDERS and (len(args) < 2 or args[1].op not in (("index",) if op == "sum" else ("symbol", "generic"))):
        return MISFIT
    match op, shapes:
        case (("symbol" | "generic" | "zero"), []) | (("apply" | "item"), _):
            return stated
        case (("number" | "pi" | "infinity" | "dimension" | "index"), []) | ("norm", [_]):
            return SCALAR
        case "identity", [] if stated[0] == stated[1]:
            return stated
        case "add", [first, *rest] if all(shape == first for shape in rest):
            return first
        case "mul", [shape, *rest]:
            for factor in rest:
                if shape == SCALAR or factor == SCALAR:
                    shape = factor if shape == SCALAR else shape
                elif shape[1] == factor[0]:
                    shape = (shape[0], factor[1])
                else:
                    return MISFIT
            return shape
        case ("neg", [shape]) | ("div", [shape, (1, 1)]) | ("named", [shape, *_]):
            return shape
        case "transpose", [(rows, columns)]:
            return columns, rows
        case (("inv" | "exp" | "sqrt"), [shape]) | ("pow", [shape, (1, 1)]) if shape[0] == shape[1]:
            return shape
        case (("trace" | "det"), [(rows, columns)]) if rows == columns:
            return SCALAR
        case (("log" | "abs"), [(1, 1)]):
            return SCALAR
        case "diff", [body, variable, point] if variable == point and SCALAR in (body, variable):
            return body if variable == SCALAR else variable
        case ("integral", [body, (1, 1), (1, 1), (1, 1)]) | ("volume", [body, (_, 1)]):
            return body
        case "sum", [body, *_, _] if len(args) == 4 and is_integer(args[2]) and is_integer(args[3]):
            return body
        case "expect", [body, (n, 1), mean, covariance] if mean == (n, 1) and covariance == (n, n):
            return body
    return MISFIT


def _theory_shape(op: str, args: tuple[Term, ...], signature: Signature | None) -> Shape:
    if signature is None or not args or signature.binds != (op == "binding"):
        return MISFIT
    if signature.binds and (len(args) < 2 or args[1].op not in ("symbol", "generic", "index")):
        return MISFIT
    if signature.counts and not (len(args) in (3, 4) and args[1].op == "index" and all(map(is_integer, args[2:]))):
        return MISFIT
    return signature.shape(*args)


@lru_cache(maxsize=1024)
def number(value: int | Fraction) -> Term:
    return make("number", (), Fraction(value))


ZERO, ONE, TWO, HALF = number(0), number(1), number(2), number(Fraction(1, 2))
PI = make("pi")
INFINITY = make("infinity")  # has a meaning only as a limit of an integral, there also under `neg`


def symbol(name: str, shape: Shape = SCALAR) -> Term:
    return make("symbol", (), name, shape)


def dimension(size: Size) -> Term:
    """A size as a scalar. A named one is an integer of 1 or more."""
    if isinstance(size, int) or is_name(size):
        return number(size) if isinstance(size, int) else make("dimension", (), size)
    return add(*(mul(*[number(n)] * (n > 1 or not names), *map(dimension, names)) for n, names in summands(size)))


def index(name: str) -> Term:
    """The variable of a sum. Where it is free, the fact is stated for each of 1, 2, 3, ..."""
    return make("index", (), name)


def generic(name: str, shape: Shape = SCALAR) -> Term:
    """Where it is free, the fact is stated for all its real values."""
    return make("generic", (), name, shape)


def identity(size: Size) -> Term:
    return ONE if size == 1 else make("identity", shape=(size, size))


def zero(shape: Shape) -> Term:
    return ZERO if shape == SCALAR else make("zero", shape=shape)


def add(*terms: Term) -> Term:
    return terms[0] if len(terms) == 1 else make("add", terms)


def mul(*factors: Term) -> Term:
    """The product from left to right. A 1×1 factor, or a 1×1 product so far, scales the other."""
    return factors[0] if len(factors) == 1 else make("mul", factors)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def div(numerator: Term, scalar: Term) -> Term:
    return make("div", (numerator, scalar))


def power(base: Term, exponent: Term) -> Term:
    return make("pow", (base, exponent))


def _unary(op: str) -> Callable[[Term], Term]:
    return lambda operand: make(op, (operand,))


# `exp` and `sqrt` of a square matrix are the matrix exponential and the semidefinite root. `norm` is Euclid's for
# a vector and Frobenius's for a matrix.
neg, transpose, inv, trace, det = map(_unary, ("neg", "transpose", "inv", "trace", "det"))
log, exp, sqrt, absolute, norm = map(_unary, ("log", "exp", "sqrt", "abs", "norm"))


def named(name: str, body: Term, *shown: Term) -> Term:
    """A defined name. It means `body`, and is printed as `name`, or as `name(*shown)`."""
    return make("named", (body, *shown), name)


def apply(name: str, args: tuple[Term, ...], shape: Shape = SCALAR) -> Term:
    """A function of which nothing is known but that it has a value, and depends on `args` alone."""
    return make("apply", args, name, shape)


def item(name: str, subscripts: tuple[Term, ...], shape: Shape = SCALAR) -> Term:
    """The member x_i of a family of free values."""
    return make("item", subscripts, name, shape)


def diff(body: Term, variable: Term, point: Term | None = None) -> Term:
    """The partial derivative, with every other letter held fixed. By a vector or a matrix it has that shape."""
    return make("diff", (body, variable, point or variable))


def integral(body: Term, variable: Term, low: Term, high: Term) -> Term:
    return make("integral", (body, variable, low, high))


def volume(body: Term, variable: Term) -> Term:
    """The integral over all values of a column or a scalar."""
    return make("volume", (body, variable))


def expect(body: Term, variable: Term, mean: Term, covariance: Term) -> Term:
    """The mean of `body` over a Gaussian `variable`."""
    return make("expect", (body, variable, mean, covariance))


def total(body: Term, variable: Term, low: Term, high: Term) -> Term:
    """The finite sum over an `index`, both limits included."""
    return make("sum", (body, variable, low, high))


def operator(name: str, *operands: Term) -> Term:
    """An operator of a theory. Its value depends on the values of its operands alone."""
    return make("operator", operands, name)


def binding(name: str, body: Term, variable: Term, *parameters: Term) -> Term:
    """An operator of a theory that binds `variable` in `body`, and not in the parameters."""
    return make("binding", (body, variable, *parameters), name)


def kind(term: Term) -> str:
    """The name of its operation, be that the core's or a theory's."""
    return term.data if term.op in THEORY_OPS else term.op


def counts(term: Term) -> bool:
    """Whether it binds an index that runs from a first value, as a sum does."""
    return term.op == "sum" or (term.op == "binding" and term.shape != MISFIT and SIGNATURES[term.data].counts)


def sign(relation: str, term: Term) -> Fact:
    """The fact `term relation 0`."""
    return Fact(relation, term, zero(term.shape))


def invertible(term: Term) -> Fact:
    return sign("!=", term if term.shape == SCALAR else det(term))


def bits(value: int | Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def literal(term: Term) -> Fraction | None:
    """The value of a number, a negated one or a quotient of such."""
    if term.op == "number":
        return term.data
    if term.op in ("neg", "div") and (first := literal(term.args[0])) is not None:
        second = Fraction(-1) if term.op == "neg" else literal(term.args[1])
        spend(64 + arithmetic(bits(first) + bits(second or 0)))
        return first / second if second else None
    spend(1)
    return None


def is_integer(term: Term, positive: bool = False) -> bool:
    """Whether the form of a term alone makes it an integer, or a positive one."""
    for part in subterms(term) if term.args else (term,):
        if part.op == "number":
            if part.data.denominator != 1 or (positive and part.data <= 0):
                return False
        elif part.op not in ("add", "mul", "dimension", "index") and (positive or part.op != "neg"):
            return False
    return True


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct node once, parents first and left to right."""
    if meters.get():  # a replay pays for each node
        return _walk(*roots)
    return iter(_nodes(roots[0]) if len(roots) == 1 else dict.fromkeys(chain.from_iterable(map(_nodes, roots))))


@lru_cache(maxsize=4096)
def _nodes(root: Term) -> tuple[Term, ...]:
    return tuple(_walk(root))


def _walk(*roots: Term) -> Iterator[Term]:
    seen, stack, is_metered = set(), list(roots[::-1]), meters.get()
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            if is_metered:
                spend(2 + len(term.args))
            if args := term.args:
                stack += args[::-1]


def with_args(term: Term, *args: Term) -> Term:
    return make(term.op, args, term.data, term.shape if term.op in ("apply", "item") or not args else SCALAR)


def fresh(like: Term, *avoid: Term) -> Term:
    """A variable of the kind and shape of `like` that is free in none of `avoid`. No hypothesis can constrain it."""
    taken = {variable.data for term in avoid for variable in term.free}
    name = next(f"#{n}" for n in count() if f"#{n}" not in taken)
    return index(name) if like.op == "index" else generic(name, like.shape)


def _held(variable: Term, value: Term) -> Term:
    """A bound variable is constant under a mean, so what takes its place there is defined only if it is constant."""
    if variable.op != "generic" or variable.data[0] == "@" or (kind(value) == "known" and len(value.args) == 1):
        return value
    may_be_random = any(part.op in ("symbol", "item", "apply") for part in subterms(value))
    return operator("known", value) if may_be_random else value


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values for free variables, all at once, renaming a bound variable that would capture one."""
    done = dict(values)

    def visit(node: Term) -> Term:
        if node.free.isdisjoint(values):
            return node
        if node not in done:
            if node.op in BINDERS:
                body, bound, *parameters = node.args
                inner = {variable: values[variable] for variable in body.free if variable in values}
                inner.pop(bound, None)
                if any(bound in value.free for value in inner.values()):
                    inner[bound] = fresh(bound, body, *inner.values())
                done[node] = with_args(node, substitute(body, inner), inner.get(bound, bound), *map(visit, parameters))
            elif node.op == "operator" and node.shape != MISFIT and SIGNATURES[node.data].averages:
                held = {variable: _held(variable, values[variable]) for variable in node.free if variable in values}
                done[node] = with_args(node, *(substitute(arg, held) for arg in node.args))
            else:
                done[node] = with_args(node, *map(visit, node.args))
        return done[node]

    return visit(term)


def inner(a: Term, b: Term) -> Term:
    if a.shape == SCALAR:
        return mul(a, b)
    return mul(transpose(a), b) if a.shape[1] == 1 else trace(mul(transpose(a), b))
