"""Limits, a derivative [F]_{x=a} at a point, and the difference [F]_a^b between two."""

from __future__ import annotations

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation.binders import Binding, closed
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import indexed_by
from symbound.kernel import terms as t
from symbound.kernel.domain import INFINITE
from symbound.kernel.terms import MISFIT, SCALAR, Term
from symbound.syntax.lexemes import Lexeme, spell
from symbound.syntax.operators import HOLE, LIMIT, Template
from symbound.syntax.ranges import is_a_point
from symbound.syntax.trees import Node, tree_of
from symbound.syntax.usage import is_transpose, plain_name, script_usage, usage_in

_COUNTERS = ("n", "k", "m", "i", "j", "N")
_VARIABLES = ("x", "y", "z", "t", "u", "v", "s", "w", "r", r"\theta", r"\tau")
_FUNCTIONS = ("u", "v", "f", "g", "F", "G")  # which move with the variable, as in [uv]
_ARROWS = {r"\to": "limit", r"\downarrow": "limit_above", r"\uparrow": "limit_below"}
_SIDES = {"^{+}": "limit_above", "^{-}": "limit_below", "+": "limit_above", "-": "limit_below"}


def end(r: Resolver, script: Lexeme, variable: str = "") -> Draft:
    """A limit of an integral or the like, which may be infinite and may repeat its variable."""
    if len(script.inner) > 2 and spell(script.inner[:2]) == variable + "=":
        script = script._replace(inner=script.inner[2:])
    text = spell(script.inner)
    if text in (r"\infty", r"+\infty", r"-\infty"):
        return known(t.neg(t.INFINITY) if text[0] == "-" else t.INFINITY)
    return r.script(script)


def real_variable(r: Resolver, name: str) -> Draft:
    term = r.context.term(name)
    return r.context.values[name] if term and term.op == "symbol" else Draft("unknown", data=Value(name, name))


def limit(r: Resolver, node: Node, run: Run) -> Draft | None:
    below = node.script("SUB")
    if node.kind != "OPERATOR" or node.text != r"\lim" or below is None or len(node.scripts) > 1:
        return None
    arrows = [k for k, lexeme in enumerate(below.inner) if lexeme.kind in ("RELATION", "SEPARATOR")]
    if len(arrows) != 1 or below.inner[arrows[0]].text not in _ARROWS or not 0 < arrows[0] < len(below.inner) - 1:
        return None
    name, target = plain_name(tree_of(below.inner[: arrows[0]])), below.inner[arrows[0] + 1 :]
    if name is None or name in r.context.defined:
        return None
    kind = _SIDES.get(spell(target[-1:]), "limit") if len(target) > 1 else "limit"
    point = end(r, below._replace(inner=target if kind == "limit" else target[:-1]))
    kind = (
        kind if kind != "limit" or any(point.data is one for one in INFINITE) else _ARROWS[below.inner[arrows[0]].text]
    )
    term = r.context.term(name)
    counts = term.op == "dimension" if term else name in (*_COUNTERS, *r.usage.sizes) or r.is_index(name)
    variable = known(t.index(name)) if counts and point.data is t.INFINITY else real_variable(r, name)
    outer, r.limits = r.limits, r.limits | {name: ("?", "")}
    with r.binding({name: variable}):
        body = r.product(run)
    r.limits = outer
    return Draft(LIMIT_OF, body, variable, point, data=kind, place=node.lexeme)


def _limit(builder: Builder, draft: Draft, body: Term, variable: Term, point: Term) -> Term:
    body = indexed_by(body, variable) if variable.op == "index" else body
    is_sized = any(variable.data in part.shape for part in t.subterms(body))
    if not is_sized and (
        (found := t.binding(draft.data, body, variable, point)).shape != MISFIT or body.shape == MISFIT
    ):
        return found
    side = {"limit_above": "^{+}", "limit_below": "^{-}"}.get(draft.data, "")
    name = Template(rf"\lim_{{{variable.data} \to {HOLE}{side}}} \left[{HOLE}\right]", LIMIT)
    target = t.apply(Template(r"\infty" if point is t.INFINITY else r"-\infty"), ()) if point in INFINITE else point
    return t.apply(name, (target, closed(body, [variable], Binding(counts=True))), body.shape)


def _limit_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    if draft.args[2].op != "term" or draft.args[2].data is not t.ZERO:
        sizes.same(forms[1], forms[2])
    return forms[0]


LIMIT_OF = Construct(_limit, _limit_shape)  # (body, variable, point); `data` is the kind of limit


def at_point(r: Resolver, node: Node) -> Draft | None:
    below = node.script("SUB")
    if below is None or node.text != "[" or not is_a_point(below) or node.scripts[0] is not below:
        return None
    letter, point = tree_of(below.inner).children[:2]
    name = plain_name(letter)
    if name is None or r.is_index(name) or name in r.context.defined or r.context.dependence.followers(name):
        return None
    if any(not is_transpose(script) for script in node.scripts[1:]):  # the upper one of two limits
        return None
    variable = real_variable(r, name)
    with r.binding({name: variable}):
        body = r.expression(node.children[0])
    return r.raised(Draft(AT_POINT, body, variable, r.side(point), place=node.lexeme), node.scripts[1:])


def _at_point(_: Builder, draft: Draft, body: Term, x: Term, point: Term) -> Term:
    """Only a derivative is read so, since other letters may move with x, and a mean or a sum may capture the point."""
    if body.shape != MISFIT and (body.op != "diff" or body.args[2] is not x):
        raise draft.unread(f"a value at a point is read of a derivative by {x.data} only")
    return t.with_args(body, *body.args[:2], point) if body.op == "diff" else body


def _point_shape(sizes: Unifier, _: Draft, forms: list[Form]) -> Form:
    sizes.same(forms[1], forms[2])
    return forms[0]


AT_POINT = Construct(_at_point, _point_shape)  # (body, variable, point)


def between_ends(r: Resolver, node: Node) -> Draft | None:
    """[F]_a^b, if it names its variable or F has one letter that can be that."""
    below, above = node.script("SUB"), node.script("SUP")
    if below is None or above is None or len(node.scripts) != 2:
        return None
    if len(below.inner) > 2 and below.inner[0].kind == "NAME" and below.inner[1].text == "=":
        names = [below.inner[0].text]
    else:
        inside, ends = usage_in(node.children[0]), {*script_usage(below).mentioned, *script_usage(above).mentioned}
        names = [name for name in inside.mentioned if name in inside.bare and name not in (*ends, "e", r"\pi")]
        names = [name for name in names if name in _VARIABLES] if len(names) > 1 else names
        names = [name for name in names if not r.is_taken(name)] if len(names) > 1 else names
    moving = {name for name in usage_in(node.children[0]).bare if name in _FUNCTIONS and not r.is_taken(name)}
    if (
        len(names) != 1
        or moving - {*names}
        or names[0] in r.context.defined
        or r.context.dependence.followers(names[0])
    ):
        return None
    variable = real_variable(r, names[0])
    with r.binding({names[0]: variable}):
        body = r.expression(node.children[0])
    return Draft(BETWEEN_ENDS, body, variable, end(r, below, names[0]), end(r, above, names[0]), place=node.lexeme)


def _between_ends(builder: Builder, draft: Draft, body: Term, x: Term, low: Term, high: Term) -> Term:
    if x not in body.free:
        raise draft.unread(f"this does not show how it depends on {x.data}")
    is_singular = any(
        x in part.args[-1 if part.op == "div" else 0].free
        for part in t.subterms(body)
        if part.op in ("log", "div") or (part.op == "pow" and not t.is_integer(part.args[1], positive=True))
    )

    def at(point: Term, side: str) -> Term:
        if point in INFINITE or (is_singular and point is t.ZERO and side == "limit_above"):
            return t.binding("limit" if point in INFINITE else side, body, x, point)
        return t.substitute(body, {x: point})

    result = t.sub(at(high, "limit_below"), at(low, "limit_above"))
    if result.shape == MISFIT != body.shape:
        raise draft.unread("a limit is read for scalars only")
    return result


def _ends_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms[1:]:
        sizes.same(form, SCALAR)
    return forms[0]


BETWEEN_ENDS = Construct(_between_ends, _ends_shape)  # (body, variable, low, high)
