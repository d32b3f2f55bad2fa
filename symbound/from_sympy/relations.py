"""The whitelist of relations and predicates."""

from collections.abc import Iterator
from typing import Any, Protocol

import sympy
from sympy.assumptions import AppliedPredicate
from sympy.logic.boolalg import Boolean, BooleanAtom

from symbound.errors import Unread
from symbound.from_sympy.assumptions import SIGNS, is_whole
from symbound.from_sympy.general import ForAll, InClass, general_facts
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import holds, mean
from symbound.operators.distributions import SPELLINGS, hypotheses

_RELATIONS = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_COMPARISONS = {"eq": "=", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


class Converges(Boolean):
    """The statement that an integral has a value."""


class Reader(Protocol):
    def part(self, expr: Any) -> Term: ...
    def scalar(self, operand: Any, whole: Any) -> Term: ...


def stated_by(relation: Any, read: Reader) -> Iterator[Fact]:
    match relation:
        case Fact():
            yield relation
        case bool() | BooleanAtom():
            raise Unread(
                f"{'Python' if isinstance(relation, bool) else 'SymPy'} had turned the relation into {relation} before "
                "it could be checked. Write Eq(a, b, evaluate=False), likewise Le, Lt, Ge, Gt and Ne, or use "
                "symbound.notation, whose Eq and expressions stay as written"
            )
        case Converges():
            integral = read.part(relation.args[0])
            if integral.op not in ("integral", "volume", "expect", "operator"):
                raise Unread(f"{shown(relation.args[0])} is no integral, so it is not said to converge")
            yield Fact("exists", integral, integral)
            yield from _with_law(integral) if t.kind(integral) in SPELLINGS and integral.shape != t.MISFIT else ()
        case ForAll() | InClass():
            yield from general_facts(relation, read.part, lambda inner: stated_by(inner, read))
        case sympy.And():
            for part in relation.args:
                yield from stated_by(part, read)
        case sympy.Rel():
            yield relate(_RELATIONS[relation.rel_op], read.part(relation.lhs), read.part(relation.rhs))
        case sympy.Contains() if isinstance(interval := relation.args[1], sympy.Interval):
            member = read.scalar(relation.args[0], relation)
            if interval.start is not sympy.S.NegativeInfinity:
                yield Fact(">" if interval.left_open else ">=", member, read.part(interval.start))
            if interval.end is not sympy.oo:
                yield Fact("<" if interval.right_open else "<=", member, read.part(interval.end))
        case sympy.Not() if getattr(relation.args[0], "function", None) == sympy.Q.singular:
            yield t.invertible(read.part(relation.args[0].arguments[0]))
        case AppliedPredicate():
            yield from _predicate(read, relation, str(relation.function.name), *relation.arguments)
        case _:
            raise Unread(f"expected a relation such as Eq(a, b) or a < b, and found {_typed(relation)}")


def _with_law(statement: Term) -> list[Fact]:
    """Without the moments: they would say that a parameter is constant, which another hypothesis may deny."""
    facts = hypotheses(statement.data, *statement.args)
    plain = [fact for fact in facts if not any(t.kind(part) == "mean" for part in t.subterms(*fact[1:]))]
    return [*(fact for fact in plain if fact.left is not statement), holds(mean(statement.args[0]))]


def _predicate(read: Reader, whole: Any, word: str, *arguments: Any) -> list[Fact]:
    if word == "is_true":
        return list(stated_by(arguments[0], read))
    if word in _COMPARISONS:
        return [relate(_COMPARISONS[word], *map(read.part, arguments))]
    if word in SIGNS:
        return [t.sign(SIGNS[word], read.scalar(arguments[0], whole))]
    term = read.part(arguments[0])
    match word:
        case "positive_definite":
            return [t.sign(">", term)]
        case "symmetric" | "hermitian":  # all values are real
            return [Fact("=", term, t.transpose(term))]
        case "invertible":
            return [t.invertible(term)]
        case "singular":
            return [t.sign("=", t.det(term))]
        case "normal":
            return [Fact("=", t.mul(t.transpose(term), term), t.mul(term, t.transpose(term)))]
        case "fullrank" if term.shape[0] == term.shape[1]:
            return [t.invertible(term)]
        case "orthogonal" | "unitary":
            unit = t.identity(term.shape[0])
            return [Fact("=", t.mul(*pair), unit) for pair in ((t.transpose(term), term), (term, t.transpose(term)))]
        case "integer":
            return [is_whole(read.scalar(arguments[0], whole))]
        case "real" | "real_elements" | "finite":
            return [Fact("=", term, term)]  # says only that it is defined
        case "square" if term.shape[0] == term.shape[1]:
            return [Fact("=", term, term)]
        case "fullrank":
            raise Unread(f"{shown(whole)} depends on which size is larger: write Q.invertible(X.T*X) or (X*X.T)")
    raise Unread(f"the predicate Q.{word} is not read, in {shown(whole)}")


def relate(relation: str, left: Term, right: Term) -> Fact:
    """The fact `left relation right`, in which a bare 0 takes the shape of the other side."""
    if right is t.ZERO and left.shape != t.MISFIT:
        right = t.zero(left.shape)
    elif left is t.ZERO and right.shape != t.MISFIT:
        left = t.zero(right.shape)
    return Fact(relation, left, right)


def _typed(thing: Any) -> str:
    kind = "expression" if isinstance(thing, sympy.Expr) else type(thing).__name__
    return "None" if thing is None else f"the {kind} {shown(thing)}"


def shown(thing: Any) -> str:
    text = " ".join(str(thing).split())
    return text if len(text) <= 80 else text[:77] + "..."
