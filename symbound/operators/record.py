"""How a theory's operator looks outside the kernel. Nothing here is trusted."""

from collections.abc import Callable
from typing import NamedTuple

from symbound.kernel.terms import Term


class Record(NamedTuple):
    # LaTeX with a □ for each argument; or a function from the term to such LaTeX and the terms for its holes.
    latex: str | Callable[[Term], tuple[str, tuple[Term, ...]]]
    order: tuple[int, ...] = ()  # the positions of the arguments in the holes, unless they come as they are
    runs_on: bool = False  # its first argument stands with no brackets, as the operand of a sum does
    is_infix: bool = False  # it stands between its two operands, and binds more loosely than a product
    sympy: str = ""  # the SymPy class with the same operands, or for a binding with a body and limits
    formula: Callable[..., Term] | None = None  # an equal term that `lambdify` can compute, from the arguments
    statement: Callable[[Term], tuple[str, tuple[Term, ...]]] | None = None  # the layout of the fact that it exists

    def shown(self, term: Term) -> tuple[str, tuple[Term, ...]]:
        if callable(self.latex):
            return self.latex(term)
        return self.latex, tuple(term.args[k] for k in self.order) or term.args
