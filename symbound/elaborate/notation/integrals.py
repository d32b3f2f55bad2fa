"""Integrals over an interval, over a whole space, over a named set, and over any other domain, which are opaque."""

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import letters, sets
from symbound.elaborate.notation.binders import BINDING, Binder, Binding, bound_symbol
from symbound.elaborate.notation.gaussians import DENSITY
from symbound.elaborate.notation.limits import end
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier, Unknown, find
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Term
from symbound.printing import term_text
from symbound.syntax import operators
from symbound.syntax.lexemes import Lexeme, spell, unread
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.usage import name_of, plain_name

_REALS = r"\mathbb{R}"


def integral(r: Resolver, node: Node, run: Run) -> Draft | None:
    if node.kind != "integral":
        return None
    *scripts, differential = node.marks
    *measure, point = tree_of(differential.inner).factors
    name, variable = bound_symbol(r, point.children[0] if measure else point)
    with r.binding({name: variable}):
        following = run.peek()
        if node.children:
            body = r.expression(node.children[0])
        elif following and following.kind != "JOIN" and not node.scripts:  # ∫ dx f(x)
            body = r.product(run)
        else:
            body = known(t.ONE)
    ends = {script.kind: script for script in scripts}
    if measure:
        draft = Draft(sets.SET_INTEGRAL, body, variable, _measure(r, scripts, measure[0]), place=node.lexeme)
    elif sorted(ends) == ["SUB", "SUP"] and len(scripts) == 2:
        low, high = end(r, ends["SUB"], name), end(r, ends["SUP"], name)
        draft = Draft(INTEGRAL, body, variable, low, high, place=node.lexeme)
    elif not scripts and _is_over_everything(body, variable):
        draft = Draft(VOLUME, body, variable, place=node.lexeme)
    elif list(ends) == ["SUB"] and (size := _space(r, ends["SUB"], name, variable)) != 0:
        draft = Draft(VOLUME, body, variable, data=size, place=ends["SUB"])
    elif domain := _domain(r, scripts, name, body):
        draft = Draft(sets.SET_INTEGRAL, body, variable, known(t.symbol(domain)), place=node.lexeme)
    else:
        limits, inner = letters.template(r, *scripts)[0], Binder(r, scripts).parameters
        # With no limits, it may be an antiderivative, which depends on the variable.
        bound = Draft(BINDING, body, variable, data=Binding())
        text = rf"\int{limits.replace(HOLE, '.')} {HOLE} \, \mathrm{{d}}{name}"
        value = Value(Template(text, operators.INTEGRAL), text, "operand")
        draft = Draft("apply", bound, *inner, *[variable] * (not scripts), data=value)
    return r.raised(draft, node.scripts)


def _measure(r: Resolver, limits: list[Lexeme], measure: Node) -> Draft:
    """The label of an integral against dμ(x). It is linear and monotone, as one over a set is."""
    if limits[1:] or r.context.knows(name_of(measure).text):
        raise unread(measure.lexeme, "an integral is read against an unknown measure, over a set")
    parts = [*limits, measure.lexeme.like("SUB", "_", *lexemes_of(measure))]
    name = Template(", ".join([*(spell(limit.inner) for limit in limits), rf"\mathrm{{d}}{written(measure)}"]))
    r.doubts[f"the measure {written(measure)}"] = ""
    values = [value for part in parts for value in Binder(r, [part._replace(kind="SUP")]).parameters]
    return Draft("apply", *values, data=Value(name, name, SCALAR))


def _domain(r: Resolver, scripts: list[Lexeme], name: str, body: Draft) -> str | None:
    """The set that is named, or with no limits that of all values, unless an antiderivative may be meant."""
    if not scripts:
        has_density = any(f"({name}{mark}" in call for call in r.usage.mentioned for mark in (";", r" \mid"))
        is_explicit = not has_density and all(part.op != "apply" for part in parts(body))
        may_be_antiderivative = not r.differentiated.isdisjoint((name, "")) or name in r.bound or is_explicit
        return None if may_be_antiderivative else sets.implied_set(r, name)
    if [script.kind for script in scripts] != ["SUB"]:
        return None
    node = tree_of(scripts[0].inner)
    if node.kind == "chain" and [mark.text for mark in node.marks] == [r"\in"] and plain_name(node.children[0]) == name:
        node = node.children[1]
    return sets.implied_set(r, name) if plain_name(node) == name else sets.named_set(r, node)


def _is_over_everything(body: Draft, variable: Draft) -> bool:
    """With no limits, the integral over a vector or against a Gaussian density is no antiderivative."""
    if any(part.op == "apply" for part in parts(body)):
        return False
    is_vector = variable.op == "term" and variable.data.shape[1] == 1 != variable.data.shape[0]
    return is_vector or any(part.op is DENSITY and part.args[0] is variable for part in parts(body))


def _space(r: Resolver, script: Lexeme, name: str, variable: Draft) -> t.Size | None:
    """The d of a domain R^d, None for a space that is presumed to be the variable's, and 0 for any other domain."""
    node = tree_of(script.inner)
    if node.kind == "chain" and [mark.text for mark in node.marks] == [r"\in"] and plain_name(node.children[0]) == name:
        node = node.children[1]
    if node.kind == "NAME" and node.text == _REALS and [script.kind for script in node.scripts] in ([], ["SUP"]):
        return letters.size(r, tree_of(node.scripts[0].inner)) if node.scripts else 1
    space = plain_name(node)
    if space in r.context.sets:
        return r.context.sets[space]
    if space == r"\Theta" and not r.is_taken(space):  # by custom, all values of the parameter
        rows = variable.data.shape[0] if variable.op == "term" else 1
        r.doubts[space] = rf"{space} = {_REALS}" + (f"^{{{rows}}}" if rows != 1 else "")
        return None
    return 0


def _interval_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    for form in forms[1:]:
        sizes.same(form, SCALAR)
    return forms[0]


def _volume_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    sizes.same_size(forms[1][1], 1)
    if draft.data is not None and isinstance(find(forms[1][0]), Unknown):
        sizes.same_size(forms[1][0], draft.data)
    return forms[0]


def _volume(builder: Builder, draft: Draft, body: Term, variable: Term) -> Term:
    if draft.data is not None and variable.shape != (draft.data, 1):
        size = "one entry" if variable.shape == SCALAR else "the shape {}×{}".format(*variable.shape)
        builder.mismatch = f"the integral is over ℝ^{draft.data}, and its variable {term_text(variable)} has {size}"
    return t.volume(body, variable)


INTEGRAL = Construct(lambda _, __, *args: t.integral(*args), _interval_shape, averages=True)  # (body, variable, a, b)
VOLUME = Construct(_volume, _volume_shape, averages=True)  # (body, variable); `data` is the size of the space
