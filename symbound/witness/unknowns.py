"""A claim on unknown functions or on sequences, as claims on finitely many letters."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple

from symbound.function_classes import POINTS, universals
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import family, holds, known
from symbound.syntax.derivative_names import differentiated
from symbound.verdict import Counterexample

from .evaluator.for_all import conditions_for
from .evaluator.polynomials import HIDDEN, Degree, coefficient, free_functions, split, with_polynomials
from .evaluator.sequences import unrolled
from .evaluator.spaces import is_about_chance, is_statement
from .survey import connected, survey, unique

COUNTS = (1, 2, 3, 4)
MAX_CASES = 12


class Case(NamedTuple):
    claim: Fact
    hypotheses: list[Fact]
    functions: dict[str, Term]
    counts: dict[Term, int]


def _names(fact: Fact) -> list[Hashable]:
    return [*survey(fact).names, *(("call", differentiated(name)[0]) for name in survey(fact).opaque)]


def is_recurrence(fact: Fact) -> bool:
    """Whether a hypothesis for each t cannot be met by families that repeat, or hardly."""
    indices = {variable for variable in fact.free if variable.op == "index"}
    holders = (part for part in t.subterms(*fact[1:]) if not indices.isdisjoint(part.args))
    return bool(indices) and any(part.op not in ("item", "apply") for part in holders)


def cases(claim: Fact, hypotheses: Sequence[Fact], for_ever: bool = True) -> Iterator[Case]:
    """The likeliest first. There are none unless a free function or a recurrence bears on the claim.

    Unless `for_ever`, the hypotheses for each t are only met for the first steps.
    """
    if not any(universals(fact) or is_recurrence(fact) for fact in hypotheses):
        return
    _, *linked = connected((fact, _names(fact)) for fact in (claim, *hypotheses))[0]
    rest, functions = [fact for fact in hypotheses if fact not in linked], free_functions(linked)
    has_sequence = any(map(is_recurrence, linked))
    if not has_sequence and not (functions and for_ever):
        return
    if has_sequence and _names_a_member(claim, *hypotheses):
        return
    found = (
        case
        for counts in (_counts(claim, linked) if has_sequence else [{}])
        for plain, facts in _polynomial_cases(claim, linked, functions)
        for case in _finite(Case(plain, facts, functions, counts), has_sequence, for_ever)
    )
    for case in islice(found, MAX_CASES):
        is_large = has_sequence or is_about_chance(case.claim, *case.hypotheses)
        yield case._replace(hypotheses=[*case.hypotheses, *rest, *(_on_a_line(case) if is_large else ())])


def _names_a_member(*facts: Fact) -> bool:
    """Whether a symbol such as x_t stands beside a family x, of which it may be meant as a member."""
    families = {item.data for fact in facts for item in survey(fact).items}
    return any(v.op == "symbol" and v.data.partition("_")[0] in families for f in facts for v in survey(f).variables)


def _on_a_line(case: Case) -> list[Fact]:
    """Many letters are hard to sample, and to check by hand, unless each is one number."""
    parts = t.subterms(*(side for fact in (case.claim, *case.hypotheses) for side in fact[1:]))
    shapes = {part.shape for part in parts if part.op in ("symbol", "item")} - {t.SCALAR}
    columns = [rows for rows, columns in shapes if columns == 1 and isinstance(rows, str)]
    return [Fact("=", t.dimension(columns[0]), t.ONE)] if len(shapes) == len(columns) == 1 else []


def _polynomial_cases(claim: Fact, facts: list[Fact], functions: dict[str, Term]) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each function is a quadratic, or else linear, or a cubic, as far as the facts on it can then be decided."""
    allowed: dict[str, list[Degree]] = {}
    for name, model in functions.items():
        own = [fact for fact in facts if universals(fact) and ("call", name) in _names(fact)]
        for degree in (Degree.QUADRATIC, Degree.LINEAR, Degree.CUBIC):
            degrees = dict.fromkeys(functions, Degree.LINEAR) | {name: degree}
            plain = (with_polynomials(fact, functions, degrees) for fact in own)
            if all(fact and conditions_for(fact) for fact in plain) and (
                model.shape == t.SCALAR or name not in allowed
            ):
                allowed.setdefault(name, []).append(degree)
    if len(allowed) < len(functions):
        return
    for turn in range(max(map(len, allowed.values()), default=1)):
        degrees = {name: own[min(turn, len(own) - 1)] for name, own in allowed.items()}
        stated = [fact for fact in facts if not _holds_of_constants(fact, functions)]
        first, *others = (with_polynomials(fact, functions, degrees) for fact in (claim, *stated))
        if first and all(others):
            kept = [fact for fact in others if fact and (fact.left is not fact.right or not universals(fact))]
            kept += _constant_coefficients(first, *kept) if is_about_chance(claim, *facts) else []
            for values in _plain_quadratics(facts, functions, degrees):
                given = [Fact(sign, *(t.substitute(side, values) for side in sides)) for sign, *sides in kept]
                shown = [Fact("=", *pair) for pair in values.items()]
                yield first, [*given, *shown, *(_constant_coefficients(*shown) if is_about_chance(*given) else ())]
            yield first, kept


def _holds_of_constants(fact: Fact, functions: dict[str, Term]) -> bool:
    """Whether it says that one of the functions is not random, as their polynomials are not."""
    subject = fact.left.args[0] if is_statement(fact) and fact.left.data == "known" else t.ZERO
    return (
        subject.op == "apply"
        and not subject.args
        and not functions.keys().isdisjoint((subject.data, differentiated(subject.data)[0]))
    )


def _constant_coefficients(*facts: Fact) -> list[Fact]:
    parts = t.subterms(*(side for fact in facts for side in fact[1:]))
    hidden = (part for part in parts if part.op in ("symbol", "item") and part.data.startswith(HIDDEN))
    return list(unique(holds(known(family(part))) for part in hidden))


def _plain_quadratics(
    facts: list[Fact], functions: dict[str, Term], degrees: dict[str, Degree]
) -> Iterator[dict[Term, Term]]:
    """K‖u‖²/2 for each constant K of a function, which is where most bounds are attained, or else ‖u‖²."""
    [(name, model), *others] = functions.items() or [("", t.ZERO)]
    if others or degrees.get(name) is not Degree.QUADRATIC or len(model.args) != 1 or model.shape != t.SCALAR:
        return
    own = [fact for fact in facts if len(universals(fact)) == 2 and ("call", name) in _names(fact)]
    constants = [v for fact in own for v in survey(fact).variables if v.op == "symbol" and v.shape == t.SCALAR]
    constants += [fact.right.args[0] for fact in own if fact.right.op == "mul" and t.literal(fact.right.args[0])]
    linear, constant = coefficient(model, "b0", model.args[0].shape, ()), coefficient(model, "c", t.SCALAR, ())
    lowest = {  # the point of f(x*) ≤ f(u)
        side.args[0]: t.zero(linear.shape)
        for fact in facts
        for side in fact[1:]
        if universals(fact) and all(one.op == "apply" and one.data == name for one in fact[1:])
        if side.args[0].op == "symbol"
    }
    for value in [t.div(K, t.TWO) for K in unique(constants)[:2]] or [t.ONE]:
        yield lowest | {coefficient(model, "a0", t.SCALAR, ()): value, linear: t.zero(linear.shape), constant: t.ZERO}


def _counts(claim: Fact, facts: list[Fact]) -> Iterator[dict[Term, int]]:
    """Values for the claim's indices, and for the sizes that stand in a subscript or a limit."""
    parts = list(t.subterms(*(side for fact in (claim, *facts) for side in fact[1:])))
    places = [arg for part in parts if part.op == "item" for arg in part.args]
    places += [limit for part in parts if part.op == "sum" for limit in part.args[2:]]
    places += [place for part in parts if part.op == "apply" for place in split(part)[0]]
    sizes = {v for place in places for v in place.free if v.op == "dimension"}
    letters = sorted(sizes | {v for v in claim.free if v.op == "index"}, key=repr)
    for values in sorted(
        product(COUNTS, repeat=min(len(letters), 2)), key=lambda values: (max(values, default=0), values)
    ):
        yield dict(zip(letters, (*values, *values[-1:] * len(letters)), strict=False))


def _finite(case: Case, has_sequence: bool, for_ever: bool) -> Iterator[Case]:
    if not has_sequence:
        yield case
    elif found := unrolled(case.claim, case.hypotheses, case.counts, for_ever):
        yield case._replace(claim=found[0], hypotheses=found[1])


def explained(found: Counterexample, case: Case) -> Counterexample:
    """With a formula for each function in place of its coefficients."""
    values: dict[str, Any] = {letter.data: str(value) for letter, value in case.counts.items()}
    values |= {name: value for name, value in found.values.items() if not name.startswith(HIDDEN)}
    for name, model in case.functions.items():
        members: dict[str, dict[str, Any]] = {}
        for key, value in found.values.items():
            letter, _, owner = key.removeprefix(HIDDEN).partition(" ")
            if key.startswith(HIDDEN) and (owner == name or (split(model)[0] and owner.startswith(name))):
                members.setdefault(owner.removeprefix(name), {})[letter] = value
        points = POINTS[: len(split(model)[1])]
        for subscript, coefficients in members.items():
            shown = name.partition("_")[0] + subscript if subscript else name
            values[f"{shown}({', '.join(points)})"] = _formula(coefficients, points)
    return replace(found, values=values)


def _formula(coefficients: dict[str, Any], points: str) -> str:
    own = {
        letter: x[0][0] if not isinstance(x, str) and len(x) == len(x[0]) == 1 else x
        for letter, x in coefficients.items()
    }
    is_flat, terms = all(isinstance(value, str) for value in own.values()), list[tuple[Any, str]]()
    for n, u in enumerate(points):
        if (k := own.get(f"k{n}")) is not None:
            terms.append(
                (str(Fraction(k) ** 3), f"{u}³")
                if _is_rational(k)
                else ("1", f"⟨{_text(k)}, {u}⟩³")
                if _text(k)
                else ("0", "")
            )
        terms += [(own.get(f"a{n}", "0"), f"{u}²" if is_flat else f"‖{u}‖²"), (own.get(f"b{n}", "0"), u)]
    terms += [(own.get("m", "0"), " ".join(points) if is_flat else f"⟨{', '.join(points)}⟩"), (own.get("c", "0"), "")]
    pieces = []
    is_scalar = isinstance(own.get("c", ""), str)
    for value, monomial in terms:
        if text := _text(value):
            top, bar, bottom = text.partition("/") if monomial and _is_rational(value) else (text, "", "")
            top = top.removesuffix("1") if monomial and top in ("1", "-1") else top
            is_inner = is_scalar and not isinstance(value, str)
            pieces.append(f"⟨{text}, {monomial}⟩" if is_inner else top + monomial + bar + bottom)
    return " + ".join(pieces).replace("+ -", "− ").replace("-", "−") or "0"


def _is_rational(value: Any) -> bool:
    return isinstance(value, str) and not value.startswith("[")


def _text(value: Any) -> str:
    """Empty for 0."""
    if isinstance(value, str):
        return "" if value == "0" else value
    rows = "; ".join(" ".join(row) for row in value)
    return f"[{rows}]" if any(entry != "0" for row in value for entry in row) else ""
