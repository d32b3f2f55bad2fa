"""Hypotheses that declare an unknown function, put it in a class, or hold for all values of some variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symbound.elaborate.builder import Builder
from symbound.elaborate.context import Context
from symbound.elaborate.draft import Construct, Draft, Value, known
from symbound.elaborate.for_all_values import for_all_values
from symbound.elaborate.hypotheses.for_all import quantified
from symbound.elaborate.hypotheses.statements import Statement, points_of
from symbound.elaborate.notation import declared_functions
from symbound.elaborate.notation.defined_functions import defined_call
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import replace
from symbound.errors import Unread
from symbound.function_classes import POINTS, FunctionClass, defining_facts, unit_interval
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.syntax.derivative_names import member_name
from symbound.syntax.formulas import FOR_ALL, Formula
from symbound.syntax.lexemes import spell, unread
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import name_of, usage_in

_MARK = "{}"  # ends the name of a quantified variable while it is a symbol, to keep it apart from any other


def _key(r: Resolver, subject: Node) -> str:
    name = name_of(subject)
    is_family = name.subscript and r.is_index(spell(name.subscript.inner))
    return member_name(name.base) if is_family else name.text


def declare(r: Resolver, statement: Statement) -> None:
    """Note `f : ℝᵈ → ℝ`. One on a part of the space has values of that shape, and no more is known."""
    if statement.domain and statement.space and len(statement.domain) <= len(POINTS):
        key = _key(r, statement.left)
        r.context.signatures[key] = statement.space.shape
        r.context.domains[key] = tuple(known(t.generic(*pair)) for pair in zip(POINTS, statement.domain, strict=False))
        sizes = (size for shape in statement.domain for size in shape if isinstance(size, str))
        r.context.matrix_sizes.update(dict.fromkeys(sizes))


def scalar_functions(statements: Sequence[Statement], ahead: Sequence[Formula]) -> Iterator[tuple[Statement, Node]]:
    """Those that are said to be in a class, and those with a gradient of which something is said for all points."""
    formulas = [*(statement.source for statement in statements), *ahead]
    pairs = (pair for formula in formulas for pair in zip(formula.lexemes, formula.lexemes[1:], strict=False))
    sloped = {name.text: name for sign, name in pairs if sign.text == r"\nabla" and name.kind == "NAME"}
    for statement in statements:
        if statement.classes:
            yield statement, statement.left
        elif statement.points:
            called = sorted(usage_in(statement.left, statement.right).called & sloped.keys())
            yield from ((statement, tree_of((sloped[name],))) for name in called)


def presume(r: Resolver, statement: Statement, subject: Node) -> None:
    """Declare a scalar function whose calls show the shape of its argument."""
    context, name, key = r.context, name_of(subject).text, _key(r, subject)
    if not statement.classes and context.knows(name):
        return
    if key in context.domains or name in context.functions:
        return
    if name in context.values:
        raise unread(subject.lexeme, f"{name} is a value, and this is said of a function")
    if name in context.signatures:
        raise unread(statement.sign, f"this is read on the whole space, and {name} is declared on a part only")
    context.signatures[key] = SCALAR
    context.domains[key] = (Draft("unknown", data=Value(name, f"the argument of {name}")),)


def settle_domains(builder: Builder) -> None:
    for key, domain in builder.context.domains.items():
        if domain[0].op == "unknown" and domain[0] in builder.shapes.forms:
            builder.context.domains[key] = (known(t.generic(POINTS[0], builder.term(domain[0]).shape)),)


def memberships(r: Resolver, statement: Statement) -> Iterator[Draft]:
    subject, name = statement.left, name_of(statement.left).text
    function = declared_functions.callee(r, subject)
    if not statement.classes:
        if function:
            points = r.context.domains[function.name]
            yield _membership(FunctionClass.ANY, points[0], declared_functions.called(r, function, [*points]))
        return
    parameters = r.context.domains[function.name] if function else r.context.functions[name].parameters
    if len(parameters) != 1:
        raise unread(statement.sign, "this is read for a function of one argument")
    point = r.context.domains[function.name][0] if function else _variable(r.context, str(parameters[0]), None, name)

    def derivative(order: int) -> Draft:
        if function:
            return declared_functions.called(r, function._replace(order=order), [point])
        return defined_call(r, subject, name, [point], r"\nabla " * order + name, [0] * order)

    for kind, constant, order in statement.classes:
        gradient = derivative(order if kind in (FunctionClass.ANY, FunctionClass.LIPSCHITZ) else order + 1)
        if not function and kind not in (FunctionClass.DIFFERENTIABLE, FunctionClass.SMOOTH):
            # The formula may have a kink, as |x| has, and to name its derivative would be to deny that.
            subgradient = Template(rf"\partial {name}\left({HOLE}\right)")
            gradient = Draft("apply", point, data=Value(subgradient, subgradient, "operand"))
        yield _membership(kind, point, derivative(order), gradient, r.expression(constant.tree) if constant else None)


def _membership(
    kind: FunctionClass, point: Draft, value: Draft, gradient: Draft | None = None, constant: Draft | None = None
) -> Draft:
    return Draft(MEMBERSHIP, point, value, gradient or value, constant or known(t.ZERO), data=kind)


def _constant_is_scalar(unifier: Unifier, draft: Draft, forms: list[Form]) -> Form:
    unifier.same(forms[-1], SCALAR)
    return SCALAR


MEMBERSHIP = Construct(lambda *_: t.ZERO, _constant_is_scalar)  # (point, value, gradient, constant)


def facts_of(builder: Builder, draft: Draft) -> list[Fact]:
    point, *terms, constant = map(builder.term, draft.args)
    u = t.generic(POINTS[0], point.shape)
    value, gradient = (replace(term, point, u) for term in terms)
    if draft.data is FunctionClass.DIFFERENTIABLE and SCALAR not in (value.shape, u.shape):  # the Hessian of f
        along = t.generic(POINTS[1], u.shape)
        value, gradient = t.mul(t.transpose(along), value), t.mul(gradient, along)
    if value.shape != SCALAR and draft.data not in (
        FunctionClass.ANY,
        FunctionClass.LIPSCHITZ,
        FunctionClass.DIFFERENTIABLE,
    ):
        raise Unread(f"only a function with scalar values is read as {draft.data.value}")
    return defining_facts(draft.data, u, value, gradient, constant)


def _variable(context: Context, name: str, shape: t.Shape | None, place: object) -> Draft:
    declared = context.term(name) if name not in context.guessed else None
    shape = shape or (declared.shape if declared else None)
    if shape:
        return known(t.symbol(name + _MARK, shape))
    return Draft("unknown", data=Value(name + _MARK, f"{name} in {place}"))


def variables(context: Context, statement: Statement) -> dict[str, Draft]:
    """Stand-ins for the quantified variables."""
    return {name: _variable(context, name, shape, id(statement.source)) for name, shape, _ in statement.points}


def is_derivative(context: Context, name: str) -> bool:
    """After `f : ℝ → ℝ`, a formula for f′ says something of f, and defines no new function."""
    return name not in context.signatures and name.rstrip("'") in context.domains


def is_local(draft: Draft) -> bool:
    """Whether an unknown is a quantified variable or the argument of a function, and so no letter of the scope."""
    return draft.op == "unknown" and (draft.data.name.endswith(_MARK) or draft.data.key.startswith("the argument of"))


def generalised(fact: Fact, statement: Statement, context: Context) -> list[Fact]:
    """A variable with a restricted range is written as a function of a real one that takes just those values."""
    for name, _, span in (point for point in statement.points if point.span):
        u = t.symbol(name + _MARK)
        value = {">0": t.exp(u), r"\geq0": t.absolute(u)}.get(span, unit_interval(u))
        fact = Fact(fact.relation, *(t.substitute(side, {u: value}) for side in fact[1:]))
    return for_all_values(fact, _stand_ins(fact), context.signatures)


def _stand_ins(fact: Fact) -> dict[Term, str]:
    symbols = (part for part in t.subterms(*fact[1:]) if part.op == "symbol" and part.data.endswith(_MARK))
    return {symbol: symbol.data.removesuffix(_MARK) for symbol in symbols}


def opened_claim(context: Context, claim: Formula) -> tuple[Formula, dict[str, Draft]]:
    """Without a quantifier over whole spaces of known shape, and with stand-ins for its variables."""
    found = quantified(claim) if any(lexeme.text == FOR_ALL for lexeme in claim.lexemes) else None
    points = points_of(found) if found and not found.indices and found.body.tree.kind == "chain" else None
    stand_ins = {name: _variable(context, name, shape, "") for name, shape, span in points or () if not span}
    is_read = points and len(stand_ins) == len(points) and all(draft.op == "term" for draft in stand_ins.values())
    return (found.body, stand_ins) if found and is_read else (claim, {})


def closed_claim(fact: Fact) -> Fact:
    names = _stand_ins(fact)
    return for_all_values(fact, names)[0] if names else fact
