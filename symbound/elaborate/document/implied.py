"""What a statement says besides its own relation."""

from collections.abc import Iterator

from symbound.elaborate.shapes.inference import COUNT_LETTERS
from symbound.outline.statements import EQUALS, Statement
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula, related
from symbound.syntax.lexemes import split
from symbound.syntax.vocabulary import FACTS, SCALAR_ORDERS


def may_order_matrices(one: Statement) -> bool:
    """`A > 0` may mean that A is definite, and must not make it a scalar."""
    names = (side.head.name for side in (one.link.left, one.link.right) if side.head and not side.head.is_call)
    return one.link.relation in SCALAR_ORDERS and any(map(may_be_an_array, names))


def may_be_an_array(name: str) -> bool:
    return is_bold(name) or (is_capital(name) and core(name) not in (*COUNT_LETTERS, "G", "R"))


def covariances(formula: Formula) -> Iterator[str]:
    """The one matrix in the covariance of each 𝒩(.., ..), which is therefore symmetric."""
    lexemes = formula.lexemes
    for start in (k + 2 for k, lexeme in enumerate(lexemes) if lexeme.text == r"\mathcal{N}"):
        depths, end = 1, start
        while end < len(lexemes) and (
            depths := depths + (lexemes[end].kind == "OPEN") - (lexemes[end].kind == "CLOSE")
        ):
            end += 1
        covariance = split(lexemes[start:end], "SEPARATOR", ",")[-1]
        matrices = [name for name in formula.part(covariance).mentions if is_capital(name) and core(name) != "I"]
        is_plain = not any(lexeme.kind == "SIGN" for lexeme in covariance)
        yield from (
            matrices
            if len(matrices) == 1 and is_plain and sum(x.kind == "NAME" and is_capital(x.text) for x in covariance) == 1
            else ()
        )


def from_start_of_chain(one: Statement) -> Iterator[Formula]:
    """What the chain has shown so far of its first side."""
    links = one.chain.links if one.chain and one.link.continues and one.link in one.chain.links else []
    so_far = links[: links.index(one.link) + 1] if links else []
    signs = [link.sign for link in so_far if link.relation not in (*EQUALS, ":=")] or [one.link.sign]
    directions = {FACTS.get(sign.text, "?")[0] for sign in signs if sign}
    if so_far[1:] and len(directions) == 1 and directions <= set("=<>") and signs[0] and not so_far[0].left.fault:
        yield related(so_far[0].left, signs[0], one.link.right)
