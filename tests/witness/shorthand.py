"""Terms written as Python expressions, so that these tests depend on no reader.

A to H and S, P, Q are d×d; x, y, z, u, v are columns of length d; X is n×p, Y is p×n, w has length p, and q, r have
length n; i and j are indices; d, n, p are dimensions. Other names are scalars, `f(..)` is opaque, `a[i]` is an item.
A theory's operator is called by its name, but `mean` is the Gaussian one and `Ex` the general one.
"""

import ast
from fractions import Fraction
from functools import partial

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact

SHAPES = dict.fromkeys("ABCDEFGHSPQ", ("d", "d")) | dict.fromkeys("xyzuv", ("d", 1))
SHAPES |= {"X": ("n", "p"), "Y": ("p", "n"), "w": ("p", 1), "q": ("n", 1), "r": ("n", 1)}
NAMES = {"I": t.identity("d"), "In": t.identity("n"), "Ip": t.identity("p"), "pi": t.PI, "oo": t.INFINITY}
NAMES |= {name: t.dimension(name) for name in "dnp"} | {name: t.index(name) for name in "ij"}
NAMES |= {"identity3": t.identity(3), "U": t.generic("U", ("d", 1)), "fresh": t.generic("#0")}
CALLS = {"tr": t.trace, "abs": t.absolute, "sum": t.total, "mean": t.expect, "name": lambda body: t.named("K", body)}
CALLS |= {name: partial(t.binding if one.binds else t.operator, name) for name, one in t.SIGNATURES.items()}
CALLS |= {"mean": t.expect, "Ex": partial(t.operator, "mean"), "every": lambda x: t.item(x.data, (), x.shape)}
RELATIONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


def _build(node):
    match node:
        case ast.Constant(value=value):
            return t.number(Fraction(str(value)))
        case ast.Name(id=name):
            return NAMES.get(name) or t.symbol(name, SHAPES.get(name, t.SCALAR))
        case ast.Attribute(value=operand, attr="T"):
            return t.transpose(_build(operand))
        case ast.Subscript(value=ast.Name(id=name), slice=where):
            subscripts = where.elts if isinstance(where, ast.Tuple) else [where]
            return t.item(name, tuple(map(_build, subscripts)), SHAPES.get(name, t.SCALAR))
        case ast.UnaryOp(operand=operand):
            return t.neg(_build(operand))
        case ast.BinOp(left=left, op=op, right=right):
            combine = {ast.Add: t.add, ast.Sub: t.sub, ast.Mult: t.mul, ast.Div: t.div, ast.Pow: t.power}[type(op)]
            first, result = _build(left), combine(_build(left), _build(right))
            if result.op == first.op and result.op in ("add", "mul"):
                return t.make(result.op, (*first.args, result.args[1]))
            return result
        case ast.Call(func=ast.Name(id="f"), args=args):
            return t.apply("f", tuple(map(_build, args)))
        case ast.Call(func=ast.Name(id=name), args=args):
            return (CALLS.get(name) or getattr(t, name))(*map(_build, args))
    raise ValueError(ast.dump(node))


def term(text):
    return _build(ast.parse(text.strip(), mode="eval").body)


def facts(text):
    """Relations separated by semicolons. A bare 0 takes the shape of the other side."""
    result = []
    for piece in filter(str.strip, text.split(";")):
        node = ast.parse(piece.strip(), mode="eval").body
        if isinstance(node, ast.Call):
            result.append(Fact(node.func.id, _build(node.args[0]), _build(node.args[0])))
            continue
        sides = [_build(side) for side in (node.left, *node.comparators)]
        for op, left, right in zip(node.ops, sides, sides[1:], strict=False):
            left = t.zero(right.shape) if left is t.ZERO else left
            result.append(Fact(RELATIONS[type(op)], left, t.zero(left.shape) if right is t.ZERO else right))
    assert all(fact.fits for fact in result), text
    return result


def fact(text):
    (only,) = facts(text)
    return only
