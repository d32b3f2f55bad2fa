"""What each kind of identity is built from."""

from collections.abc import Iterator, Sequence

from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.lexemes import spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import plain_name

Identity = tuple[str, Formula]  # with words for where it comes from


def equation(left: str, right: str) -> Formula:
    return with_sides(parse(f"{left} = {right}"))


def joined(nodes: Sequence[Node]) -> str:
    return spell(lexeme for node in nodes for lexeme in lexemes_of(node))


def subscript(node: Node) -> str:
    return spell(below.inner) if (below := node.script("SUB")) else ""


def operands(step: Formula) -> Iterator[tuple[Node, Sequence[Node]]]:
    """Each factor of a step that has others after it, with those."""
    for run in (node.children for node in nodes_in(step.tree) if node.kind == "run"):
        yield from ((sign, run[k + 1 :]) for k, sign in enumerate(run[:-1]))


def factors_above(term: Node) -> Iterator[Node]:
    """With those of a numerator."""
    for factor in term.factors:
        yield from factor.children[0].children[0].factors if factor.kind == "fraction" else [factor]


def norms_in(step: Formula) -> Iterator[Node]:
    return (node for node in nodes_in(step.tree) if node.is_group(r"\|") and node.children[0].kind != "list")


def pairs_called(step: Formula) -> Iterator[tuple[Node, list[str], str]]:
    """Each name before a bracket with two members: the name, the members, and the whole."""
    for head, (group, *_) in operands(step):
        if group.is_group("(", "[") and len(members := group.children[0].members) == 2 and plain_name(head):
            yield head, list(map(written, members)), joined([head, group._replace(scripts=())])


def signed_terms(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    """The terms of a sum, also those within brackets, each with its sign times the given one."""
    if node.kind == "sum":
        for mark, term in zip((None, *node.marks), node.children, strict=True):
            yield from signed_terms(term, -sign if mark and mark.text == "-" else sign)
    elif node.kind == "signed":
        yield from signed_terms(node.children[0], sign * (-1) ** spell(node.marks).count("-"))
    elif node.is_group("(") and not node.scripts and node.children[0].kind == "sum":
        yield from signed_terms(node.children[0], sign)
    else:
        yield sign, node
