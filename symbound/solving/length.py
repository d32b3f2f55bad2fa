"""How much a formula asks of its reader. Of several equal formulas, the shortest by this measure is shown."""

from functools import lru_cache
from itertools import pairwise

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term

CALCULUS = ("diff", "integral", "volume", "expect")
_NAMES = ("symbol", "dimension", "index", "generic", "item", "pi")
# In tenths of a letter. An operation that is not worked out outweighs any likely result.
_OWN = {"identity": 6, "number": 7, "transpose": 2, "inv": 3, "neg": 3, "pow": 1, "div": 4, "mul": 0, "add": 0}
_OWN |= {"sqrt": 6, "norm": 5, "abs": 5, "sum": 40, **dict.fromkeys(CALCULUS, 5000)}


@lru_cache(maxsize=8192)
def length(term: Term) -> int:
    op, args = term.op, term.args
    if op in _NAMES:
        return 10
    if op == "named":
        return max(10, length(args[0]) if any(part.op in CALCULUS for part in t.subterms(args[0])) else 0)
    if op == "number":
        return (
            _OWN[op] + 2 * (term.data.denominator > 1) + (term.data.numerator * term.data.denominator).bit_length() // 4
        )
    if op == "add":  # a minus between two terms is no longer than a plus
        rest = [arg.args[0] if arg.op == "neg" else arg for arg in args[1:]]
        return sum(length(arg) + 3 + 5 * (arg.op == "add") for arg in (args[0], *rest)) - 3
    brackets = sum(map(_bracket, args)) if op in ("mul", "neg", "transpose", "pow") else 0
    ends_in_bracket = op == "mul" and term.shape == SCALAR and args[-1].op == "add" and args[-1].shape != SCALAR
    return _OWN.get(op, 10) + sum(map(length, args)) + brackets + 4 * ends_in_bracket + _untidiness(term)


def _bracket(term: Term) -> int:
    """A bracket round products is worth less than one round letters, and one round another bracket less still."""
    if term.op != "add":
        return 4 * (term.op == "neg")
    summands = [_inside(arg, "neg", "transpose") for arg in term.args]
    factors = [[part for part in arg.args if part.op != "number"] for arg in summands if arg.op == "mul"]
    has_identity = any(part.op == "identity" for parts in (summands, *factors) for part in parts)
    nested = sum(part.op == "add" for parts in factors for part in parts)
    longest = max(map(len, factors), default=0)
    own = 4 if longest < 2 else 5 if term.shape == SCALAR else 11 if longest < 3 else 50
    return own + 12 * nested + 6 * has_identity


def _is_scalar(term: Term) -> bool:
    return term.shape == SCALAR


def _inside(term: Term, *ops: str) -> Term:
    return _inside(term.args[0], *ops) if term.op in ops else term


def is_plain(term: Term) -> bool:
    """A letter or a number, or a power or a root of plain things: what may stand in a small fraction."""
    if term.op in ("pow", "sqrt", "mul", "div", "neg"):
        return all(map(is_plain, term.args))
    return term.shape == SCALAR and term.op in (*_NAMES, "number", "named")


def _untidiness(term: Term) -> int:
    """What a person would take out of a trace, a determinant, a logarithm or a sum, although the result is longer."""
    if not term.args:
        return 0
    inner = term.args[0]
    parts = inner.args if inner.op in ("mul", "div") else (inner,)
    has_scalar = _has_scalar_factor(inner)
    match term.op:
        case "trace":
            return 25 * len(inner.args) if inner.op == "add" else 10 * (has_scalar or inner.op == "neg")
        case "det" if inner.op in ("mul", "div", "inv", "pow", "sqrt", "exp", "neg", "transpose"):
            return 40 * has_scalar + 20 * sum(part.shape == inner.shape for part in parts)
        case "log" if densities := [part for part in parts if _is_density(part)]:
            return sum(length(t.log(density.args[0])) for density in densities)
        case "log" if inner.op in ("pow", "sqrt", "exp", "inv"):
            return 15
        case "log" if len(parts) > 1:
            return 25 * sum(map(_leaves_a_logarithm, parts))
        case "sum":
            constants = [part for part in (inner.args if inner.op == "add" else parts) if term.args[1] not in part.free]
            return 15 * (inner.op == "neg") + 15 * sum(part.shape == SCALAR and part is not t.ONE for part in constants)
        case "div":
            pieces = [part for arg in term.args for part in (arg.args if arg.op in ("add", "mul") else [arg])]
            return 12 * sum(_inside(piece, "neg").op == "div" for piece in pieces)
        case "mul":  # a number or a fraction belongs in front, and a product needs no brackets of its own
            products = [part for part in term.args if part.op == "mul"]
            is_nested = [not _is_scalar(part) or any(map(_is_scalar, part.args)) for part in products]
            is_late = [
                part.op in ("number", "div") or (_is_scalar(part) and term.shape != SCALAR and not _is_scalar(before))
                for before, part in pairwise(term.args)
            ]
            return 6 * (sum(is_nested) + sum(is_late))
        case "inv" | "transpose" | "pow" if inner.op in ("mul", "div", "pow"):
            return 3
        case "sqrt" if inner.op == "pow":
            return 3
    return 0


def _has_scalar_factor(term: Term) -> bool:
    is_product = term.shape != SCALAR and term.op in ("mul", "div")
    return is_product and any(_is_scalar(part) or _has_scalar_factor(part) for part in term.args)


def _is_density(term: Term) -> bool:
    return term.op == "named" and any(part.op == "exp" for part in t.subterms(term))


def _leaves_a_logarithm(factor: Term) -> bool:
    if factor.op == "mul":
        return any(map(_leaves_a_logarithm, factor.args))
    is_root = factor.op == "sqrt" or (factor.op == "pow" and t.literal(factor.args[1]) is None)
    return is_root or not (is_plain(factor) or factor.op == "add")
