"""Integrals, sums, and the other operators that bind a variable."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING

from symbound.kernel import terms as t
from symbound.latex import letters
from symbound.latex.binders import Binder, Binding
from symbound.latex.draft import HOLE, Draft, Value, known, parts
from symbound.latex.run import Run
from symbound.latex.syntax import Node, parse_tokens, written
from symbound.latex.tokens import Token, spell, unread
from symbound.latex.usage import plain_name, usage_in

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

_REALS = r"\mathbb{R}"


def bound_symbol(r: Resolver, node: Node) -> tuple[str, Draft]:
    """The variable of an integral or an expectation. It has the shape of the symbol of that name, if there is one."""
    name = plain_name(node)
    if name is None:
        raise unread(node.token, "a variable is expected here")
    term = r.context.term(name)
    if term and term.op == "symbol":
        return name, r.context.values[name]
    if name in r.context.defined and not (term and not term.free):  # an earlier x = 0 was one case
        raise unread(node.token, "it is a defined name, so it cannot be a bound variable too")
    return name, Draft("unknown", data=Value(name, name), place=node.token)


def integral(r: Resolver, node: Node, run: Run) -> Draft:
    *scripts, differential = node.marks
    name, variable = bound_symbol(r, parse_tokens(differential.inner))
    with r.binding({name: variable}):
        following = run.peek()
        if node.children:
            body = r.expression(node.children[0])
        elif following and following.kind != "JOIN" and not node.scripts:  # ∫ dx f(x)
            body = r.product(run)
        else:
            body = known(t.ONE)
    ends = {script.kind: script for script in scripts}
    if sorted(ends) == ["SUB", "SUP"] and len(scripts) == 2:
        low, high = _end(r, ends["SUB"], name), _end(r, ends["SUP"], name)
        draft = Draft("integral", body, variable, low, high, place=node.token)
    elif not scripts and _is_over_everything(body, variable):
        draft = Draft("volume", body, variable, place=node.token)
    elif list(ends) == ["SUB"] and (size := _space(r, ends["SUB"], name, variable)) != 0:
        draft = Draft("volume", body, variable, data=size, place=ends["SUB"])
    else:
        limits, inner = letters.template(r, *scripts)[0], Binder(r, scripts).parameters
        # With no limits, it may be an antiderivative, which depends on the variable.
        bound = Draft("binding", body, variable, data=Binding())
        text = rf"\int{limits.replace(HOLE, '.')} {HOLE} \, \mathrm{{d}}{name}"
        draft = Draft("apply", bound, *inner, *[variable] * (not scripts), data=Value(text, text, "operand"))
    return draft


def _is_over_everything(body: Draft, variable: Draft) -> bool:
    """With no limits, the integral over a vector or against a Gaussian density is no antiderivative."""
    if any(part.op == "apply" for part in parts(body)):
        return False
    is_vector = variable.op == "term" and variable.data.shape[1] == 1 != variable.data.shape[0]
    return is_vector or any(part.op == "density" and part.args[0] is variable for part in parts(body))


def _end(r: Resolver, script: Token, variable: str) -> Draft:
    if len(script.inner) > 2 and spell(script.inner[:2]) == variable + "=":
        script = script._replace(inner=script.inner[2:])
    text = spell(script.inner)
    if text in (r"\infty", r"+\infty", r"-\infty"):
        return known(t.neg(t.INFINITY) if text[0] == "-" else t.INFINITY)
    return r.script(script)


def _space(r: Resolver, script: Token, name: str, variable: Draft) -> t.Size | None:
    """The d of a domain R^d, None for a space that is presumed to be the variable's, and 0 for any other domain."""
    node = parse_tokens(script.inner)
    if node.kind == "chain" and [mark.text for mark in node.marks] == [r"\in"] and plain_name(node.children[0]) == name:
        node = node.children[1]
    if node.kind == "NAME" and node.text == _REALS and [script.kind for script in node.scripts] in ([], ["SUP"]):
        return letters.size(r, parse_tokens(node.scripts[0].inner)) if node.scripts else 1
    space = plain_name(node)
    if space in r.context.sets:
        return r.context.sets[space]
    if space == r"\Theta" and not letters.is_taken(r, space):  # by custom, all values of the parameter
        rows = variable.data.shape[0] if variable.op == "term" else 1
        r.doubts[space] = rf"{space} = {_REALS}" + (f"^{{{rows}}}" if rows != 1 else "")
        return None
    return 0


def finite_sum(r: Resolver, node: Node, run: Run) -> Draft:
    below, above = node.script("SUB") or _implied_index(r, node, run), node.script("SUP")
    start = parse_tokens(below.inner) if below and _is_range(below) else None
    if below is None or start is None or len(node.scripts) > 2:
        return opaque_binder(r, node, run)
    variables, low = start.members, None
    if variables[-1].kind == "chain":
        variables, low = (*variables[:-1], variables[-1].children[0]), variables[-1].children[1]
    names = [name for variable in variables if (name := plain_name(variable))]
    is_bare = low is None and above is None and all(name in ("i", "j", "k", "l", "n", "t") for name in names)
    if len(names) != len(variables) or not (is_bare or (above and r"\infty" not in spell(above.inner))):
        return opaque_binder(r, node, run)
    if above:
        limits = [(r.expression(low) if low else known(t.ONE), r.script(above))] * len(names)
    else:  # over some range that is not named
        limits = [(known(t.ONE), known(t.dimension(f"n_{{{name}}}"))) for name in names]
        r.doubts.update({rf"the range of {name}": "" for name in names})
    indices = {name: known(t.index(name)) for name in names}
    outer = r.limits
    r.limits = outer | dict.fromkeys(names, (written(low) if low else "1", spell(above.inner) if above else ""))
    with r.binding(indices):
        draft = r.product(run)
    r.limits = outer
    for name, (first, last) in reversed(list(zip(names, limits, strict=True))):
        draft = Draft("sum", draft, indices[name], first, last, place=node.token)
    return draft


def _implied_index(r: Resolver, node: Node, run: Run) -> Token | None:
    """The i of `Σ x_i`, where it is the only index in sight."""
    usage = usage_in(*run.rest())
    found = {letter for _, letter in usage.subscripted if letters.is_index(r, letter)}
    if (
        node.scripts
        or len(found) != 1
        or found & r.bound.keys()
        or any(other.text == node.text for other in run.rest())
    ):
        return None
    return Token("SUB", "_", node.token.start, 0, (Token("NAME", found.pop(), node.token.start),))


def _is_range(script: Token) -> bool:
    relations = [token.text for token in script.inner if token.kind == "RELATION"]
    after = dropwhile(lambda token: token.text != "=", script.inner)
    return relations in ([], ["="]) and not any(token.kind == "SEPARATOR" for token in after)


def opaque_binder(r: Resolver, node: Node, run: Run) -> Draft:
    """A product, a limit, an extremum or a sum over a set: an unknown function of its operand."""
    above = node.script("SUP")
    binder = Binder(r, node.scripts, names_variables=True, sums=node.text in (r"\sum", r"\prod"))
    outer = r.limits
    r.limits = outer | dict.fromkeys(binder.letters, (binder.start, spell(above.inner) if above else ""))
    with r.binding(binder.variables):
        body = r.product(run)
    r.limits = outer
    sign = rf"\operatorname{{{node.text[1:]}}}" if node.text.startswith(r"\arg") else node.text
    text = rf"{sign}{spell(node.scripts)} \left[{HOLE}\right]"
    value = Value(text, text + run.written(), "free" if node.text.startswith(r"\arg") else "operand")
    return Draft("apply", binder.over(body), *binder.parameters, data=value, place=node.token)


def require_indices_inside(node: Node) -> None:
    """In `Σ_i a_i + b_i` the last term is meant to be summed, though it stands outside."""
    summed: set[str] = set()
    if not any(factor.text == r"\sum" for child in node.children[:-1] for factor in _factors(child)):
        return
    for child in node.children:
        usage = usage_in(child)
        stray = summed & (usage.bare | {letter for _, letter in usage.subscripted}) - usage.indices
        if stray:
            raise unread(child.token, f"this term has the index {min(stray)} but is outside the sum: add brackets")
        if any(factor.text == r"\sum" for factor in _factors(child)):
            summed |= usage.indices


def _factors(term: Node) -> Sequence[Node]:
    return (term.children[0] if term.kind == "signed" else term).factors
