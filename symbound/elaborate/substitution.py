"""Changes to terms that the kernel's own substitution does not make."""

from symbound.kernel import terms as t
from symbound.kernel.terms import Shape, Term
from symbound.operators.sets import element


def replace(term: Term, old: Term, new: Term) -> Term:
    """Put `new` for each occurrence of the subterm `old`."""
    done = {old: new}

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = t.with_args(node, *map(visit, node.args)) if node.args else node
        return done[node]

    return visit(term)


def unused_symbol(letter: str, shape: Shape, *beside: Term) -> Term:
    """A symbol that no text can name, since the reader drops braces round a name."""
    taken = {part.data for part in t.subterms(*beside)}
    while letter in taken:
        letter += "'"
    return t.symbol("{" + letter + "}", shape)


def indexed_by(body: Term, index: Term, over: str | None = None) -> Term:
    """A name or a hypothesis that mentions the letter of a sum's index moves with it, or with the element of a set."""
    if over:
        twins = [v for v in body.free if v.op == "symbol" and v.data == index.data]
        return t.substitute(body, {twin: element(over, index, twin.shape) for twin in twins})
    twins = [v for v in body.free if v.op in ("symbol", "dimension") and v.data == index.data and v.shape == t.SCALAR]
    return t.substitute(body, dict.fromkeys(twins, index))
