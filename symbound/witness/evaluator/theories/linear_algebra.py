"""Entries, blocks, products, norms and extreme eigenvalues, each from its definition. No entry lies out of range."""

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from .. import expansions as x
from .. import matrices
from ..expansions import Value, plain
from ..matrices import Matrix, Number, Unknown, is_exact, matrix, scalar
from ..meaning import Meaning, Values


def _place(scope: Values, term: Term, count: int) -> int:
    if not 1 <= (place := scope.integer(term)) <= count:
        raise Unknown
    return place - 1


def _rows(scope: Values, term: Term) -> int:
    return scope.point.shape(term.shape)[0]


def _table(scope: Values, term: Term, entry: Callable[[int, int], Number]) -> Matrix:
    rows, columns = scope.point.shape(term.shape)
    matrices.zeros(rows, columns)  # refuses a size that is too large
    scope.meter.charge(rows * columns // 4)
    return matrix(rows, columns, [entry(i, j) for i in range(rows) for j in range(columns)])


def _linear(entry: Callable[[Matrix, int, int], Number]) -> Callable[[Values, Term], Value]:
    return lambda scope, term: x.linear(
        lambda a: _table(scope, term, lambda i, j: entry(a, i, j)), scope.value(term.args[0])
    )


def _bilinear(entry: Callable[[Matrix, Matrix, int, int], Number]) -> Callable[[Values, Term], Value]:
    def value(scope: Values, term: Term) -> Value:
        first, second = map(scope.value, term.args)
        if type(first) is x.Expansion:
            return x.linear(lambda a: _table(scope, term, lambda i, j: entry(a, plain(second), i, j)), first)
        return x.linear(lambda b: _table(scope, term, lambda i, j: entry(first, b, i, j)), second)

    return value


def _unit(scope: Values, term: Term) -> Matrix:
    return matrices.unit(_rows(scope, term), 1, _place(scope, term.args[1], _rows(scope, term)), 0)


def _entry(scope: Values, term: Term) -> Value:
    whole, *places = term.args
    i, j = (_place(scope, k, n) for k, n in zip([*places, t.ONE], scope.point.shape(whole.shape), strict=False))
    return x.linear(lambda a: scalar(a[i, j]), scope.value(whole))


def _joined(scope: Values, term: Term) -> Value:
    def placed(part: Term, down: int, across: int) -> Value:
        def entry(a: Matrix, i: int, j: int) -> Number:
            return a[i, j] if 0 <= i < a.nrows() and 0 <= j < a.ncols() else 0

        return x.linear(lambda a: _table(scope, term, lambda i, j: entry(a, i - down, j - across)), scope.value(part))

    rows, columns = scope.point.shape(term.args[0].shape)
    return x.plus(
        placed(term.args[0], 0, 0), placed(term.args[1], *((rows, 0) if term.data == "stack" else (0, columns)))
    )


def _larger(a: Number, b: Number) -> Number:
    return arb(a).max(b) if arb in (type(a), type(b)) else max(a, b)


def _largest_row_sum(a: Matrix) -> Matrix:
    return scalar(reduce(_larger, (sum(map(abs, row), fmpq(0)) for row in a.tolist())))


def _largest_eigenvalue(scope: Values, a: Matrix) -> Matrix:
    if a.nrows() == 1:
        return a
    if not is_exact(a) or a != a.transpose():
        raise Unknown
    scope.meter.charge(4 * a.nrows() ** 2)
    roots: list[Number] = []
    for factor, _ in a.charpoly().factor()[1]:
        roots += [-factor[0] / factor[1]] if factor.degree() == 1 else [z.real for z, _ in factor.complex_roots()]
    # A rational eigenvalue stays exact if it is certainly the largest.
    largest = (root for root in roots if all(other is root or root > other for other in roots))
    return scalar(next(largest, reduce(_larger, roots)))


def _spectral_norm(scope: Values, a: Matrix) -> Matrix:
    gram = a.transpose() * a if a.ncols() <= a.nrows() else a * a.transpose()
    return matrices.real_power(_largest_eigenvalue(scope, gram), fmpq(1, 2), True)


def _of_matrix(function: Callable[[Values, Matrix], Matrix]) -> Meaning:
    return Meaning(lambda scope, term: function(scope, plain(scope.value(term.args[0]))))


def _leibniz(term: Term, d: Callable[[Term], Term]) -> Term:
    return t.add(*(t.with_args(term, *term.args[:k], d(a), *term.args[k + 1 :]) for k, a in enumerate(term.args)))


MEANINGS = {
    "unit": Meaning(_unit),
    "ones": Meaning(lambda scope, term: _table(scope, term, lambda i, j: 1)),
    "entry": Meaning(_entry, lambda term, d: t.with_args(term, d(term.args[0]), *term.args[1:])),
    "diag": Meaning(_linear(lambda a, i, j: a[i, 0] if i == j else 0), _leibniz),
    "diagonal": Meaning(_linear(lambda a, i, j: a[i, i]), _leibniz),
    "vec": Meaning(_linear(lambda a, i, j: a[i % a.nrows(), i // a.nrows()]), _leibniz),
    "hadamard": Meaning(_bilinear(lambda a, b, i, j: a[i, j] * b[i, j]), _leibniz),
    "kron": Meaning(
        _bilinear(lambda a, b, i, j: a[i // b.nrows(), j // b.ncols()] * b[i % b.nrows(), j % b.ncols()]), _leibniz
    ),
    **dict.fromkeys(("stack", "beside"), Meaning(_joined, lambda term, d: t.with_args(term, *map(d, term.args)))),
    "max_eigenvalue": _of_matrix(_largest_eigenvalue),
    "min_eigenvalue": _of_matrix(lambda scope, a: -_largest_eigenvalue(scope, -a)),
    "spectral_norm": _of_matrix(_spectral_norm),
    "one_norm": _of_matrix(lambda _, a: _largest_row_sum(a.transpose())),
    "max_norm": _of_matrix(lambda _, a: _largest_row_sum(a)),
}
