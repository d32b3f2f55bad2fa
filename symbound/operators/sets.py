"""Sums and integrals over a set that only has a name.

A finite set S is the family S_1, ..., S_|S|, so a sum over it is an ordinary sum. The domain of an integral is a
symbol, whose value is a mere label to the kernel.
"""

from symbound.kernel import terms as t
from symbound.kernel.terms import Shape, Term

from .record import Record


def size_of(name: str) -> Term:
    return t.dimension(f"|{name}|")


def element(name: str, index: Term, shape: Shape = t.SCALAR) -> Term:
    return t.item(name, (index,), shape)


def set_of(term: Term) -> str | None:
    """The set over which a sum, a product or a maximum runs, if its limits are those of a set."""
    if not t.counts(term) or len(term.args) != 4 or term.args[2] is not t.ONE or term.args[3].op != "dimension":
        return None
    size = term.args[3].data
    return size[1:-1] if len(size) > 2 and size[0] == size[-1] == "|" else None


def is_over_named_set(term: Term) -> bool:
    """Whether its one parameter labels a set."""
    return t.kind(term) in ("set_integral", "supremum", "infimum") and len(term.args) == 3


def as_written(term: Term) -> tuple[Term, Term, Term] | None:
    """The variable, the set and the body of such an operation, unless the body also counts the elements."""
    name, (body, index, *_) = set_of(term), term.args
    if name is None or any(variable.data == index.data for variable in term.free):
        return None
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done and index in node.free:
            is_element = node is element(name, index, node.shape)
            done[node] = t.symbol(index.data, node.shape) if is_element else t.with_args(node, *map(visit, node.args))
        return done.get(node, node)

    shown = visit(body)
    return None if index in shown.free else (index, t.symbol(name), shown)


def ranging(sign: str, twin: str = "") -> Record:
    """The record of an operation that runs over a range of integers or over a set."""

    def latex(term: Term) -> tuple[str, tuple[Term, ...]]:
        if shown := as_written(term):
            return sign + r"_{□ \in □} □", shown
        body, index, low, high = term.args
        if sign in (r"\max", r"\min"):
            return sign + r"_{□ \leq □ \leq □} □", (low, index, high, body)
        return sign + "_{□=□}^{□} □", (index, low, high, body)

    return Record(latex, runs_on=True, sympy=twin)


RECORDS = {"set_integral": Record(r"\int_{□} □ \, \mathrm{d}□", (2, 0, 1), runs_on=True)}
