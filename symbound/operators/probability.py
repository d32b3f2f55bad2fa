"""Means, and the statements about random terms."""

from collections.abc import Callable

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.kernel.theories.probability import mean

from .record import Record

Layout = tuple[str, tuple[Term, ...]]


def _holes(count: int, between: str = ", ") -> str:
    return between.join("□" * count)


def spread(name: str, first: Term, second: Term, *given: Term) -> Term:
    """A variance or a covariance, under its name."""
    left, right = (t.sub(operand, mean(operand, *given)) for operand in (first, second))
    is_scalar = right.shape == t.SCALAR
    body = (
        t.power(left, t.TWO) if is_scalar and left is right else t.mul(left, right if is_scalar else t.transpose(right))
    )
    shown = (first,) if first is second else (first, second)
    name += rf"\left({_holes(len(shown))} \mid {_holes(len(given))}\right)" * bool(given)
    return t.named(name, mean(body, *given), *shown, *given)


def _mean(term: Term) -> Layout:
    body, *given = term.args
    name = given[0].args[0] if given and t.kind(given[0]) == "law" else None
    if name and name.op == "apply" and 0 < name.data.count("□") <= len(name.args) + 1:
        shown, before = name.args[: name.data.count("□") - 1], name.data.partition(r"\left[□")[0].count("□")
        return name.data, (*shown[:before], body, *shown[before:])
    return r"\mathbb{E}\left[□" + (rf" \mid {_holes(len(given))}" if given else "") + r"\right]", term.args


def _known(term: Term) -> Layout:
    value, *given = term.args
    if not given:
        return r"□ \text{ is constant}", term.args
    if t.kind(given[0]) == "law":
        latex, shown = _mean(t.operator("mean", *term.args))
        return rf"□ \text{{ is constant in }} {latex}", (value, *shown)
    return rf"□ \text{{ is known given }} {_holes(len(given))}", term.args


def _listed(words: str) -> Record:
    def layout(term: Term) -> Layout:
        verb = "is" if len(term.args) == 1 and not term.data.startswith("members") else "are"
        shown = (t.item(one.data, (t.index("i"),)) if one.op == "item" and not one.args else one for one in term.args)
        return rf"{_holes(len(term.args))} \text{{ {verb} {words}}}", tuple(shown)

    return Record(_bracketed(layout), statement=layout)


def _bracketed(layout: Callable[[Term], Layout]) -> Callable[[Term], Layout]:
    return lambda term: (rf"\left[{layout(term)[0]}\right]", layout(term)[1])


def _joint(term: Term) -> Layout:
    return "□" if len(term.args) == 1 else rf"\left({_holes(len(term.args))}\right)", term.args


RECORDS = {
    "mean": Record(_mean, statement=lambda term: (r"□ \text{ is finite}", (term,))),
    "known": Record(lambda term: (r"\left(□\right)", term.args[:1]), statement=_known),
    "joint": Record(_joint),
    "law": Record(_joint),
    "independent": _listed("independent"),
    "members_independent": _listed("independent"),
    "members_identical": _listed("identically distributed"),
    "random": _listed("random"),
}
