"""Derivatives, integrals and sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symbound.kernel import terms as t
from symbound.latex import calls, letters
from symbound.latex.draft import HOLE, Draft, Value, known, parts
from symbound.latex.limits import MAX_ORDER
from symbound.latex.run import Run
from symbound.latex.syntax import Node, parse_tokens, written
from symbound.latex.tokens import UPRIGHT_D, Token, spell, unread
from symbound.latex.usage import Usage, has_lone_argument, name_of, plain_name, script_usage, value_name

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

_DEES = (r"\partial", UPRIGHT_D, "d")
_LOOKAHEAD = 40  # factors, in search of the slash of ∂f/∂x
_REALS = r"\mathbb{R}"


def derivative(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The derivative that starts at this node, if one does."""
    if node.kind == "fraction" and node.text == r"\frac":
        above, below = (group.children[0].factors for group in node.children)
        if not _is_leibniz(r, above, below, run):
            return None
        variables = _variables(r, above[0], below)
        if above[1:]:
            return r.raised(_differentiated(r.product(Run(above[1:])), variables, node.token), node.scripts)
        if node.scripts:
            raise unread(node.scripts[0], "it is not read on a derivative sign")
        return _differentiated(operand(r, node, run, variables), variables, node.token)
    if node.kind not in ("OPERATOR", "NAME") or node.text not in (r"\nabla", *_DEES):
        return None
    if node.kind == "OPERATOR" and (subscript := node.script("SUB")):
        variables = [_variable(r, parse_tokens(subscript.inner))] * _order(node.without(subscript))
        if node.text == r"\nabla" and (group := _call_ahead(r, run)):
            body = r.product(Run([run.take(), run.take()._replace(scripts=())]))
            return r.raised(_differentiated(body, variables, node.token), group.scripts)
        return _differentiated(operand(r, node, run, variables), variables, node.token)
    if node.text == r"\nabla":
        return _gradient(r, node, run)
    return _slashed(r, node, run)


def _is_leibniz(r: Resolver, above: Sequence[Node], below: Sequence[Node], run: Run) -> bool:
    if not (above[0].kind in ("NAME", "OPERATOR") and above[0].text in _DEES and not above[0].script("SUB")):
        return False
    if len(below) < 2 or below[0].text != above[0].text or below[0].scripts:
        return False
    if above[0].text != "d" or not letters.is_taken(r, "d"):
        return True
    if len(below) % 2 or below[1].kind != "NAME" or (len(above) == 1 and not run.peek()):
        return False
    if below[1].token.gap:
        raise unread(below[0].token, r"d is declared, so this is a derivative or a quotient: write `\mathrm{d}`")
    return True


def _slashed(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The form ∂f/∂x."""
    rest = run.nodes[run.position : run.position + _LOOKAHEAD]
    slash = next((k for k, item in enumerate(rest) if item.text == "/"), None)
    is_plain_d = node.text == "d" and (letters.is_taken(r, "d") or node.script("SUB"))
    if slash is None or is_plain_d or [item.text for item in rest[slash + 1 : slash + 2]] != [node.text]:
        if node.kind == "OPERATOR":
            raise unread(node.token, "the variable of this derivative is missing")
        return None
    end = slash + 1
    while end + 1 < len(rest) and rest[end].text == node.text:
        end += 2
    variables = _variables(r, node, rest[slash + 1 : end])
    run.position += end
    body = r.product(Run(rest[:slash])) if slash else operand(r, node, run, variables)
    return _differentiated(body, variables, node.token)


def _order(node: Node) -> int:
    texts = [spell(script.inner) for script in node.scripts]
    if texts and (len(texts) > 1 or not texts[0].isdigit() or not 0 < int(texts[0]) <= MAX_ORDER):
        raise unread(node.scripts[0], f"the order of a derivative is a number up to {MAX_ORDER}")
    return int(texts[0]) if texts else 1


def _variables(r: Resolver, sign: Node, below: Sequence[Node]) -> list[Draft]:
    variables = []
    if len(below) % 2 or not below or any(node.text != sign.text for node in below[::2]):
        raise unread(sign.token, "a derivative is read by a plain variable only")
    for node in below[1::2]:
        power = node.script("SUP") if node.kind == "NAME" and name_of(node).rest and _order(sign) > 1 else None
        variables += [_variable(r, node.without(power))] * _order(node._replace(scripts=(power,) if power else ()))
    if len(variables) != _order(sign):
        raise unread(sign.token, "the orders above and below differ")
    return variables[::-1]


def _variable(r: Resolver, node: Node) -> Draft:
    if value_name(node) is None:
        raise unread(node.token, "a derivative is read by a plain variable only")
    draft = r.expression(node)
    if draft.op == "term" and draft.data.op in ("dimension", "index"):
        raise unread(node.token, "it is an integer, so nothing is differentiated by it")
    if draft.op not in ("unknown", "named", "parameter") and (
        draft.op != "term" or draft.data.op not in ("symbol", "named")
    ):
        raise unread(node.token, "a derivative is read by a symbol, and this is an entry or a constant")
    return draft


def _differentiated(body: Draft, variables: list[Draft], place: Token) -> Draft:
    for variable in variables:
        body = Draft("diff", body, variable, place=place)
    return body


def _call_ahead(r: Resolver, run: Run) -> Node | None:
    function, group = run.peek(), run.peek(1)
    if function and group and function.kind == "NAME" and group.is_group("(") and not name_of(function).rest:
        return group if calls.is_call(r, name_of(function), group) else None
    return None


def _gradient(r: Resolver, node: Node, run: Run) -> Draft:
    """∇f(x), which names no variable."""
    group = _call_ahead(r, run)
    if group is None or group.children[0].kind in ("list", "chain"):
        raise unread(node.token, r"the variable is missing: write `\nabla_x`")
    name, order = name_of(run.take()), _order(node)
    run.take()
    if name.text in r.context.functions and order == 1 and has_lone_argument(group):
        body = r.product(Run([run.nodes[run.position - 2], group._replace(scripts=())]))
        return r.raised(Draft("diff", body, _variable(r, group.children[0]), place=node.token), group.scripts)
    if order > 2:
        raise unread(node.token, "a derivative of this order by a vector is not read")
    scripts, varying = letters.template(r, name.subscript, *name.labels)
    text = rf"{written(node)} {run.nodes[run.position - 2].text}{scripts.replace(HOLE, '.')}\left({HOLE}\right)"
    value = Value(text, text, "operand" if order == 1 else "square")
    return r.raised(Draft("apply", r.expression(group.children[0]), *varying, data=value), group.scripts)


def operand(r: Resolver, node: Node, run: Run, variables: Sequence[Draft] | None) -> Draft:
    """What a derivative or an expectation applies to: the rest of the product, unless a bracket or a dot ends it.

    Where one does and what follows may vary too, there are two readings. `variables` is None for the random ones.
    """
    rest = run.rest()
    if not rest or rest[0].kind == "JOIN":
        raise unread(node.token, "its operand is missing")
    is_bracketed = rest[0].is_group("(", "[", r"\{", "{") and not rest[0].scripts
    stops = (k for k, item in enumerate(rest) if k and (item.text == r"\cdot" or _is_derivative_sign(item)))
    end = 1 if is_bracketed else next(stops, len(rest))
    if _is_derivative_sign(rest[0]):
        return r.unit(run)
    run.position += end
    after = rest[end + (end < len(rest) and rest[end].kind == "JOIN") :]
    is_closed = is_bracketed and rest[0].text != "("
    if after and not is_closed and _may_vary(r, r.product(Run(after)), variables):
        raise unread(
            after[0].token, f"it is inside or outside the `{written(node)[:30]}` before it: add square brackets"
        )
    return r.product(Run(rest[:end]))


def _is_derivative_sign(node: Node) -> bool:
    if node.kind == "fraction":
        return all(group.children[0].factors[0].text in _DEES for group in node.children)
    return node.text in (r"\nabla", r"\partial")


def _may_vary(r: Resolver, draft: Draft, variables: Sequence[Draft] | None) -> bool:
    terms = {variable.data for variable in variables or () if variable.op == "term"}
    for part in parts(draft):
        if part.op in ("unknown", "apply", "parameter"):
            return True
        if part.op == "term" and (
            r.context.random_in(part.data) if variables is None else terms & set(t.subterms(part.data))
        ):
            return True
    return False


def bound_symbol(r: Resolver, node: Node) -> tuple[str, Draft]:
    """The variable of an integral or an expectation. It has the shape of the symbol of that name, if there is one."""
    name = plain_name(node)
    if name is None:
        raise unread(node.token, "a variable is expected here")
    term = r.context.term(name)
    if term and term.op == "symbol" and name not in r.bound:
        return name, r.context.values[name]
    if name in r.context.defined:
        raise unread(node.token, "it is a defined name, so it cannot be a bound variable too")
    return name, Draft("unknown", data=Value(name, name), place=node.token)


def integral(r: Resolver, node: Node) -> Draft:
    *scripts, differential = node.marks
    name, variable = bound_symbol(r, parse_tokens(differential.inner))
    with r.binding({name: variable}):
        body = r.expression(node.children[0]) if node.children else known(t.ONE)
    ends = {script.kind: script for script in scripts}
    if sorted(ends) == ["SUB", "SUP"] and len(scripts) == 2:
        low, high = _end(r, ends["SUB"]), _end(r, ends["SUP"])
        draft = Draft("integral", body, variable, low, high, place=node.token)
    elif list(ends) == ["SUB"] and (size := _space(r, ends["SUB"], name, variable)) != 0:
        draft = Draft("volume", body, variable, data=size, place=ends["SUB"])
    else:
        limits, varying = letters.template(r, *scripts)
        inner = [draft for script in scripts for draft in _values_in(r, script, name)]
        # With no limits, it may be an antiderivative, which depends on the variable.
        bound = Draft("binding", body, variable) if scripts else body
        text = rf"\int{limits.replace(HOLE, '.')} {HOLE} \, \mathrm{{d}}{name}"
        draft = Draft("apply", bound, *varying, *inner, *[variable] * (not scripts), data=Value(text, text, "operand"))
    return draft


def _end(r: Resolver, script: Token) -> Draft:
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


def _values_in(r: Resolver, script: Token, *bound: str) -> list[Draft]:
    """The symbols in a script that is not read, since the value of an opaque term may depend on each."""
    names = [name for name in script_usage(script).mentioned if name not in bound]
    return [draft for name in names if (draft := r.context.values.get(name)) and name not in r.bound]


def finite_sum(r: Resolver, node: Node, run: Run) -> Draft:
    below, above = node.script("SUB"), node.script("SUP")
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


def _is_range(script: Token) -> bool:
    relations = [token.text for token in script.inner if token.kind == "RELATION"]
    tail = [token.kind for token in script.inner][
        [token.text for token in (*script.inner, script._replace(text="="))].index("=") :
    ]
    return relations in ([], ["="]) and "SEPARATOR" not in tail


def opaque_binder(r: Resolver, node: Node, run: Run) -> Draft:
    """A product, a limit, an extremum or a sum over a set: an unknown function of its operand."""
    below = node.script("SUB")
    head = below.inner[: next((k for k, x in enumerate(below.inner) if x.kind == "RELATION"), None)] if below else ()
    names = list(script_usage(node.token._replace(inner=head)).mentioned) if head else []
    variables = {}
    for name in names:
        if node.text in (r"\sum", r"\prod") and letters.is_index(r, name):
            variables[name] = known(t.index(name))
        else:
            term = r.context.term(name)
            is_symbol = term is not None and term.op == "symbol"
            variables[name] = r.context.values[name] if is_symbol else Draft("unknown", data=Value(name, name))
    with r.binding(variables):
        body = r.product(run)
    outer = [draft for name, draft in r.bound.items() if name not in names]
    inner = [draft for script in node.scripts for draft in _values_in(r, script, *names)]
    sign = rf"\operatorname*{{{node.text[1:]}}}" if node.text.startswith(r"\arg") else node.text
    text = rf"{sign}{spell(node.scripts)} \left[{HOLE}\right]"
    value = Value(text, text + run.written(), "free" if node.text.startswith(r"\arg") else "operand")
    return Draft("apply", Draft("binding", body, *variables.values()), *outer, *inner, data=value, place=node.token)


def require_indices_inside(node: Node) -> None:
    """In `Σ_i a_i + b_i` the last term is meant to be summed, though it stands outside."""
    summed: set[str] = set()
    if not any(factor.text == r"\sum" for child in node.children[:-1] for factor in _factors(child)):
        return
    for child in node.children:
        usage = Usage()
        usage.visit(child)
        stray = summed & (usage.bare | {letter for _, letter in usage.subscripted}) - usage.indices
        if stray:
            raise unread(child.token, f"this term has the index {min(stray)} but is outside the sum: add brackets")
        if any(factor.text == r"\sum" for factor in _factors(child)):
            summed |= usage.indices


def _factors(term: Node) -> Sequence[Node]:
    return (term.children[0] if term.kind == "signed" else term).factors
