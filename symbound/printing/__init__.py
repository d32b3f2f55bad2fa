"""Terms and facts as LaTeX and as one line of Unicode. Ill-shaped ones print too."""

from symbound.kernel.terms import MISFIT, SCALAR, ZERO, Fact, Shape, Term, dimension, mul, subterms

from .latex import to_latex
from .layout import fact_box, term_box
from .names import name_box
from .text import to_text

__all__ = ["fact_latex", "fact_text", "misfit_message", "name_latex", "name_text", "term_latex", "term_text"]


def term_latex(term: Term) -> str:
    return to_latex(term_box(term))


def fact_latex(fact: Fact) -> str:
    return to_latex(fact_box(fact))


def name_latex(name: str) -> str:
    return to_latex(name_box(name))


def name_text(name: str) -> str:
    return to_text(name_box(name))


def term_text(term: Term) -> str:
    return to_text(term_box(term))


def fact_text(fact: Fact) -> str:
    if fact.relation == "!=" and fact.left.op == "det" and fact.right is ZERO:
        return f"{term_text(fact.left.args[0])} is invertible"
    if fact.relation == "integer":
        return f"{term_text(fact.left)} is an integer"
    return to_text(fact_box(fact))


def shape_text(shape: Shape) -> str:
    if shape == SCALAR:
        return "a scalar"
    return "×".join(f"({text})" if " " in text else text for text in (term_text(dimension(size)) for size in shape))


def misfit_message(fact: Fact) -> str:
    """Which operands do not fit, and their shapes. Empty if all fit."""
    for term in subterms(fact.left, fact.right):
        if term.shape == MISFIT and all(arg.shape != MISFIT for arg in term.args):
            return _misfit(term)
    if fact.fits:
        return ""
    if fact.left.shape != fact.right.shape:
        return f"the two sides differ in shape: {_shaped(fact.left)} and {_shaped(fact.right)}"
    return f"an order compares scalars or square matrices, not {_shaped(fact.left)} and {_shaped(fact.right)}"


def _shaped(term: Term) -> str:
    text = term_text(term)
    return f"{text if len(text) <= 120 else text[:119] + '…'} ({shape_text(term.shape)})"


_NEED_SQUARE = {
    "inv": "an inverse",
    "trace": "a trace",
    "det": "a determinant",
    "exp": "an exponential",
    "sqrt": "a square root",
    "pow": "a power",
}


def _misfit(term: Term) -> str:
    match term.op, term.args:
        case "add", [first, *rest]:
            other = next(arg for arg in rest if arg.shape != first.shape)
            return f"cannot add {_shaped(first)} and {_shaped(other.args[0] if other.op == 'neg' else other)}"
        case "mul", [_, _, *_]:
            fitting = next(n for n in range(1, len(term.args)) if mul(*term.args[: n + 1]).shape == MISFIT)
            return f"cannot multiply {_shaped(mul(*term.args[:fitting]))} by {_shaped(term.args[fitting])}"
        case "div", [top, bottom]:
            return f"cannot divide {_shaped(top)} by {_shaped(bottom)}: a divisor must be a scalar"
        case "pow", [_, exponent] if exponent.shape != SCALAR:
            return f"an exponent must be a scalar, not {_shaped(exponent)}"
        case op, [operand, *_] if op in _NEED_SQUARE:
            return f"{_NEED_SQUARE[op]} needs a square matrix, not {_shaped(operand)}"
        case ((("log" | "abs") as op), [operand]):
            return f"{'a logarithm' if op == 'log' else 'an absolute value'} needs a scalar, not {_shaped(operand)}"
        case "diff", [body, variable, point] if variable.shape == point.shape:
            return f"cannot differentiate {_shaped(body)} by {_shaped(variable)}: one of them must be a scalar"
        case "integral", [_, variable, low, high]:
            return f"cannot integrate over {_shaped(variable)} from {_shaped(low)} to {_shaped(high)}"
        case "volume", [_, variable]:
            return f"cannot integrate over {_shaped(variable)}: it must be a scalar or a column"
        case "expect", [_, variable, mean, covariance]:
            return f"{_shaped(variable)} cannot have the mean {_shaped(mean)} and the covariance {_shaped(covariance)}"
        case "sum", [_, variable, low, high]:
            return f"a sum needs an index and integer limits, not {', '.join(map(term_text, (variable, low, high)))}"
    return f"the shapes in {term_text(term)} do not fit" + "".join(f"; {_shaped(arg)}" for arg in term.args[:4])
