"""What one statement of a hypothesis says, as drafts.

Besides relations and laws there are `random (x)`, `integer (x)`, and `scalar (x)`, which only has to fit.
"""

from collections.abc import Iterator

from symbound.elaborate.draft import Draft, known, product
from symbound.elaborate.hypotheses import chance, laws
from symbound.elaborate.hypotheses.statements import Statement
from symbound.elaborate.notation import events, means
from symbound.elaborate.notation.gaussians import LAW, law_of
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.prose.properties import Property
from symbound.syntax.lexemes import Lexeme, unread
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import plain_name
from symbound.syntax.vocabulary import FACTS


def relations(r: Resolver, statement: Statement) -> Iterator[Draft]:
    left, sign, right, space = statement.left, statement.sign, statement.right, statement.space
    text = "=" if sign.text in (":=", "=:") else sign.text
    if inclusion := events.between_events(r, left, sign, right):
        yield inclusion
        return
    if text == "<" and written(right) in (r"\infty", r"+\infty"):  # says that it has a value
        yield Draft("relation", finite := r.expression(left), finite, data="=", place=sign)
        return
    if text in FACTS:
        stated = Draft("relation", r.side(left), r.side(right), data=text, place=sign)
        yield _full_rank(stated) or stated
        return
    if statement.property is Property.MEASURABLE:
        yield Draft(chance.STATEMENT, r.expression(left), Draft(means.FIELD, r.expression(right)), data="known")
        return
    if statement.property in chance.PROPERTIES:
        yield from chance.in_words(r, list(left.members), statement.property, sign)
        return
    if text == r"\perp":
        yield chance.independence(r, left, right, sign)
        return
    member = r.expression(left)
    if statement.property:
        yield _property(member, statement.property, sign)
    elif text == r"\sim":
        if member.op not in ("unknown", "item") and (member.op != "term" or member.data.op != "symbol"):
            raise unread(sign, "a law is read for a plain symbol only")
        law = law_of(r.context, left, right)
        yield Draft(LAW, member, r.side(law[0]), r.expression(law[1])) if law else Draft("random", member)
        yield from filter(None, [None if law else laws.named(r, member, right)])
    elif text == r"\in" and space:
        other = Draft("transpose", member) if space.sign == "=" else Draft("zero")
        yield from [Draft("relation", member, other, data=space.sign, place=sign)] * bool(space.sign)
        yield from [Draft("integer", member)] * (space.kind == "integer")
    elif text == r"\in" and right.is_group("(", "[") and len(right.children[0].members) == 2 and not right.scripts:
        low, high = right.children[0].members
        if written(low) != r"-\infty":
            relation = ">" if right.text == "(" else r"\geq"
            yield Draft("relation", member, r.expression(low), data=relation, place=sign)
        if written(high) not in (r"\infty", r"+\infty"):
            relation = "<" if right.marks[0].text == ")" else r"\leq"
            yield Draft("relation", member, r.expression(high), data=relation, place=sign)
        yield Draft("scalar", Draft("add", member, known(t.ONE)))
    elif text == r"\in" and right.is_group(r"\{") and _is_two_integers(right):
        factors = [Draft("add", member, Draft("neg", r.expression(value))) for value in right.children[0].members]
        yield Draft("relation", product(*factors), Draft("zero"), data="=", place=sign)
    elif text == r"\in" and (size := r.context.sets.get(plain_name(right) or "")):
        yield Draft("scalar", Draft("add", member, known(t.zero((size, 1)))))
    elif text == r"\in":
        raise not_a_set(statement)
    else:
        raise unread(sign, "this relation states no fact that a proof could use")


def not_a_set(statement: Statement) -> Unread:
    member, space = (written(side)[:40] for side in (statement.left, statement.right))
    return unread(statement.sign, f"`{space}` is not read as a set for `{member}`")


def _is_two_integers(braces: Node) -> bool:
    values = [written(value).lstrip("+-") for value in braces.children[0].members]
    return len(values) == 2 and all(map(str.isdigit, values)) and not braces.scripts


def _property(matrix: Draft, said: Property, place: Lexeme) -> Draft:
    left, sign, right = {
        Property.SYMMETRIC: (matrix, "=", Draft("transpose", matrix)),
        Property.INVERTIBLE: (Draft("det", matrix), r"\neq", Draft("zero")),
        Property.DEFINITE: (matrix, r"\succ", Draft("zero")),
        Property.SEMIDEFINITE: (matrix, r"\succeq", Draft("zero")),
    }[said]
    return Draft("relation", left, right, data=sign, place=place)


def _full_rank(relation: Draft) -> Draft | None:
    """rank(X) = p, for X with p columns, says that XᵀX is positive definite."""
    rank, size = relation.args
    if relation.data != "=" or rank.op != "apply" or rank.data.name != r"\mathrm{rank}" or len(rank.args) != 1:
        return None
    if rank.args[0].op != "term" or size.op != "term" or rank.args[0].data.shape == t.MISFIT:
        return None
    for matrix in (rank.args[0].data, t.transpose(rank.args[0].data)):
        if t.dimension(matrix.shape[1]) is size.data:
            return Draft("relation", known(t.mul(t.transpose(matrix), matrix)), Draft("zero"), data=r"\succ")
    return None
