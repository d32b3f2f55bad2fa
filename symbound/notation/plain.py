"""`ordinary`: an expression as plain SymPy, which tells a 1×1 matrix from a scalar where the notation does not."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from operator import add
from typing import Any

import sympy
from sympy.matrices.expressions.diagonal import DiagMatrix, DiagonalOf

from symbound.errors import InputError, Unread
from symbound.from_sympy import Converges, Translator
from symbound.from_sympy.relations import shown
from symbound.kernel import terms as t
from symbound.notation import expressions as nodes
from symbound.notation.derivable import Derivable, stated
from symbound.notation.expressions import Expression, Leaf, Named, as_operand
from symbound.notation.from_terms import Builder, sympy_name
from symbound.operators import RECORDS
from symbound.operators.linear_algebra import RECORDS as MATRIX_OPERATORS
from symbound.printing import misfit_message


class _NoForm(InputError):
    """Plain SymPy cannot hold this."""


def ordinary(expr: Any) -> Any:
    """An expression, a relation, a step or a verdict's claim in plain SymPy, which simplifies in its usual way.

    What SymPy has no node for, such as a mean over a vector, is worked out first. Failing that, the error names it.
    """
    expr = Builder().build(expr) if isinstance(expr, t.Term | t.Fact) else as_operand(stated(expr))
    if not expr.has(Expression) and not isinstance(expr, Derivable):
        return expr
    if isinstance(expr, sympy.Rel):
        return _relation(expr)
    if isinstance(expr, Converges):
        raise _NoForm(f"SymPy has no ordinary form for the statement that {shown(expr.args[0])} converges")
    if not isinstance(expr, Expression):
        return _around(expr)
    _require_fit(expr)
    try:
        return _converted(expr)
    except _NoForm:
        if (result := _worked_out(expr)) is None:
            raise
    return ordinary(result)


def _require_fit(expr: Expression) -> None:
    """SymPy multiplies matrices of symbolic sizes whether they fit or not."""
    with suppress(Unread):  # it holds a node of SymPy's that has no term
        if (term := Translator(exact_floats=True).term(expr)).shape == t.MISFIT:
            raise InputError(f"the shapes do not fit: {misfit_message(t.Fact('=', term, term))}")


def _worked_out(expr: Expression) -> Any:
    """Only under the conditions that the expression has anyway, since plain SymPy cannot carry others."""
    if not any(map(nodes.is_binder, sympy.preorder_traversal(expr))):
        return None
    try:
        result = expr.func(*expr.args).doit()
    except InputError:
        return None
    certificate = result.verdict.certificate
    if not certificate or certificate.goal.left is certificate.goal.right:
        return None
    symbols = Translator()
    symbols.term(expr)
    is_assumed = set(certificate.hypotheses) - {premise.fact for premise in symbols.implied}
    return None if is_assumed or any(need.relation == "exists" for need in certificate.needs) else result


def _is_matrix(value: Any) -> bool:
    return bool(getattr(value, "is_Matrix", False))


def _scalar(value: Any) -> Any:
    return sympy.Trace(value) if _is_matrix(value) and value.shape == (1, 1) else value


def _alike(values: list[Any]) -> list[Any]:
    return values if all(map(_is_matrix, values)) else list(map(_scalar, values))


def _times(left: Any, right: Any) -> Any:
    if _is_matrix(left) and _is_matrix(right) and left.cols != right.rows:
        return _scalar(left) * _scalar(right)
    return left * right


def _on_matrices(on_matrix: Callable[[Any], Any], on_scalar: Callable[[Any], Any] = lambda x: x) -> Any:
    return lambda x: on_matrix(x) if _is_matrix(x) else on_scalar(x)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *terms: reduce(add, _alike(list(terms))),
    "mul": lambda *factors: reduce(_times, factors),
    "neg": lambda x: -x,
    "div": lambda x, y: x / _scalar(y),
    "pow": lambda x, k: (x if k.is_Integer else _scalar(x)) ** _scalar(k),
    "transpose": _on_matrices(sympy.Transpose),
    "inv": _on_matrices(sympy.Inverse, lambda x: 1 / x),
    "trace": _on_matrices(sympy.Trace),
    "det": _on_matrices(sympy.Determinant),
    "log": lambda x: sympy.log(_scalar(x)),
    "exp": lambda x: sympy.exp(_scalar(x)),
    "sqrt": lambda x: _scalar(x) ** sympy.S.Half,
    "abs": lambda x: sympy.Abs(_scalar(x)),
    "norm": _on_matrices(lambda x: sympy.sqrt(sympy.Trace(x.T * x)), sympy.Abs),
}


def _operands(whole: Any, op: str) -> list[Any]:
    """SymPy does not know exp(A), a gradient or the integral of a matrix for a matrix. It can add and scale one."""
    values = list(map(ordinary, whole.args))
    hidden = {
        k: part
        for k, (part, value) in enumerate(zip(whole.args, values, strict=True))
        if isinstance(part, Expression) and not _is_matrix(value) and part.is_Matrix and 0 not in part.shape
    }
    keeps_order = op != "mul" or len(hidden) == 1 or not any(values[k].is_commutative for k in hidden)
    if hidden and (op not in ("add", "neg", "mul", "div") or not keeps_order or any(map(_is_matrix, values))):
        part = shown(hidden[min(hidden)])
        raise _NoForm(f"SymPy has no ordinary form for {shown(whole)}: it cannot compute with the matrix {part}")
    return values


def _converted(expr: Any) -> Any:
    args = expr.args
    if isinstance(expr, Leaf):
        return ordinary(args[0])
    if isinstance(expr, Named):
        return ordinary(expr.body)
    if isinstance(expr, nodes.CallNode):
        return ordinary(args[0].body.subs(zip(args[0].args[2:], args[1:], strict=True), simultaneous=True))
    if isinstance(expr, nodes.Operation):
        return _OPERATIONS[expr.op](*_operands(expr, expr.op))
    if isinstance(expr, nodes.FunctionNode):
        return _call(expr, args[0].name, args[1:3], args[3:])
    if isinstance(expr, nodes.GradientNode):
        call, variable = ordinary(expr.args[0]), sympy.Dummy("u")
        if _is_matrix(call.args[0]):
            raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}, a gradient by a vector")
        return call.func(variable).diff(variable).subs(variable, call.args[0])
    if isinstance(expr, nodes.MatrixNode):
        return _of_matrices(expr, args[0].name, args[1:])
    if isinstance(expr, nodes.TermNode):
        return _other(expr)
    return _binder(expr)


def _binder(expr: Any) -> Any:
    if isinstance(expr.args[1], Named):
        raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}, a derivative by a defined name")
    body, variable, *rest = (_scalar(ordinary(arg)) for arg in expr.args)
    if isinstance(expr, nodes.DerivativeNode):
        if rest and _is_matrix(variable):
            raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}, a gradient at a point")
        slope = sympy.Derivative(body, variable)
        return sympy.Subs(slope, variable, rest[0]) if rest else slope
    if isinstance(expr, nodes.ExpectationNode) and (result := _worked_out(expr)) is not None:
        return ordinary(result)
    if _is_matrix(variable) or (isinstance(expr, nodes.VolumeNode) and rest):
        raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}, which runs over a vector")
    if isinstance(expr, nodes.ExpectationNode):
        mean, variance = rest
        body *= sympy.exp(-((variable - mean) ** 2) / (2 * variance)) / sympy.sqrt(2 * sympy.pi * variance)
    return sympy.Integral(body, (variable, *(rest if isinstance(expr, nodes.IntegralNode) else (-sympy.oo, sympy.oo))))


def _other(expr: Any) -> Any:
    op, name, sizes, operands = expr.args[0].name, expr.args[1].name, list(expr.args[2:4]), expr.args[4:]
    if op == "named":
        return ordinary(operands[0])
    if op == "index":
        return sympy.Symbol(sympy_name(name), integer=True)
    if op == "sum":
        body, *limits = (_scalar(ordinary(operand)) for operand in operands)
        return sympy.Sum(body, tuple(limits))
    if op == "operator" and name in MATRIX_OPERATORS:
        return _of_matrices(expr, name, operands)
    if op in t.THEORY_OPS and (twin := RECORDS[name].sympy):
        first, *rest = (_scalar(ordinary(operand)) for operand in operands)
        endless = [sympy.oo] * (len(rest) == 2 and t.SIGNATURES[name].counts)
        return getattr(sympy, twin)(first, *([(*rest, *endless)] if t.SIGNATURES[name].counts else rest))
    if op == "item" and sizes == [1, 1]:
        return sympy.IndexedBase(sympy_name(name))[tuple(map(ordinary, operands))]
    if op == "apply":
        return _call(expr, name, sizes, operands)
    what = ", a member of a family of vectors or matrices" if op == "item" else ""
    raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}{what}")


def _of_matrices(expr: Any, name: str, operands: Any) -> Any:
    values = list(map(ordinary, operands))
    first, *rest = values
    if name in ("block", "stack", "beside"):
        width, cells = (int(first), rest) if name == "block" else (1 if name == "stack" else 2, values)
        return _block_matrix([cells[k : k + width] for k in range(0, len(cells), width)])
    if name in ("entry", "element") and _is_matrix(first):
        places = [place - (name == "entry") for place in rest]
        return first[tuple(places) if rest[1:] else (0, *places) if first.rows == 1 else (*places, 0)]
    if name == "ones":
        return sympy.OneMatrix(first.rows, 1)
    if name == "unit":
        return first[:, rest[0] - 1]
    if name in ("diag", "diagonal") and _is_matrix(first):
        return (DiagMatrix if 1 in first.shape else DiagonalOf)(first)
    if name in ("kron", "hadamard") and all(map(_is_matrix, values)):
        return (sympy.KroneckerProduct if name == "kron" else sympy.HadamardProduct)(*values)
    raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}")


def _block_matrix(rows: list[list[Any]]) -> Any:
    heights = [next((cell.rows for cell in row if _is_matrix(cell)), 1) for row in rows]
    widths = [next((cell.cols for cell in column if _is_matrix(cell)), 1) for column in zip(*rows, strict=True)]

    def as_block(cell: Any, *shape: Any) -> Any:
        if _is_matrix(cell):
            return cell
        return sympy.ImmutableMatrix([cell]) if shape == (1, 1) else sympy.ZeroMatrix(*shape)

    blocks = [
        [as_block(cell, height, width) for cell, width in zip(row, widths, strict=True)]
        for row, height in zip(rows, heights, strict=True)
    ]
    if all(isinstance(cell, sympy.MatrixBase) for row in blocks for cell in row):
        return sympy.ImmutableMatrix.vstack(*(sympy.ImmutableMatrix.hstack(*row) for row in blocks))
    return sympy.BlockMatrix(blocks)


def _call(expr: Any, name: str, sizes: Any, operands: Any) -> Any:
    if list(sizes) != [1, 1]:
        raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}, a function whose values are not scalars")
    values = [_scalar(ordinary(operand)) for operand in operands]
    known = _FUNCTIONS.get(name.removesuffix(r"\left(□\right)").removeprefix("\\")) if name[:1] == "\\" else None
    if known and len(values) == 1 and not _is_matrix(values[0]):
        return known(*values)
    if "□" in name:  # a layout that the LaTeX reader keeps, with no meaning of its own
        raise _NoForm(f"SymPy has no ordinary form for {shown(expr)}")
    return sympy.Function(sympy_name(name))(*values)


_FUNCTIONS = {name: getattr(sympy, name) for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")}
_FUNCTIONS |= {"arcsin": sympy.asin, "arccos": sympy.acos, "arctan": sympy.atan, "Gamma": sympy.gamma}


def _relation(relation: Any) -> Any:
    left, right = _alike([ordinary(side) for side in relation.args])
    if relation.rel_op in ("==", "!="):
        left, right = (
            sympy.ZeroMatrix(*other.shape) if side is sympy.S.Zero and _is_matrix(other) else side
            for side, other in ((left, right), (right, left))
        )
    else:
        left, right = _scalar(left), _scalar(right)
    return sympy.Rel(left, right, relation.rel_op, evaluate=False)


def _around(expr: Any) -> Any:
    """A node of SymPy's own with some of ours inside."""
    values = _operands(expr, "add" if expr.is_Add else "mul" if expr.is_Mul else "")
    if isinstance(expr, sympy.Mul):
        return reduce(_times, values)
    if isinstance(expr, sympy.Add):
        return reduce(add, _alike(values))
    takes_matrices = isinstance(expr, sympy.MatrixExpr | sympy.Trace | sympy.Determinant)
    if isinstance(expr, sympy.Trace | sympy.Determinant) and not _is_matrix(values[0]):
        return values[0]
    return expr.func(*(values if takes_matrices else map(_scalar, values)))
