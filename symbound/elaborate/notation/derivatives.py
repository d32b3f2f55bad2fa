"""Derivatives, in Leibniz's notation and with ∇."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from symbound.elaborate.draft import Draft, Value, known, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import calls, entries, gradients, letters, partial_by_argument
from symbound.elaborate.notation.binders import BINDING, Binding
from symbound.elaborate.notation.defined_functions import PARAMETER, defined_call
from symbound.elaborate.notation.jacobians import JACOBIAN
from symbound.elaborate.notation.logarithms import LOGARITHMS
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.syntax.alphabet import is_capital
from symbound.syntax.estimated_gradients import is_an_estimate
from symbound.syntax.lexemes import UPRIGHT_D, Lexeme, spell, unread
from symbound.syntax.limits import MAX_ORDER
from symbound.syntax.operators import DERIVATIVE, HOLE, Template
from symbound.syntax.trees import Node, nodes_in, tree_of, written
from symbound.syntax.usage import has_lone_argument, has_several_arguments, is_transpose, name_of, plain_name

_DEES = (r"\partial", UPRIGHT_D, "d")
_LOOKAHEAD = 40  # factors, in search of the slash of ∂f/∂x


def derivative(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The derivative that starts at this node, if one does."""
    if node.kind == "fraction" and node.text == r"\frac":
        above, below = (group.children[0].factors for group in node.children)
        if not _is_leibniz(r, above, below, run):
            return None
        variables = _variables(r, above[0], below)
        if above[1:]:
            _take_point(r, above[1:], below[1::2], run)
            return r.raised(_of_factors(r, node, above[1:], variables), node.scripts)
        if node.scripts:
            raise unread(node.scripts[0], "it is not read on a derivative sign")
        return _of_rest(r, node, run, variables)
    if node.kind == "OPERATOR" and _obeys_no_rule(node, run):
        if _call_ahead(r, run):
            return gradients.of_a_call(r, node, run)
        if draft := gradients.without_a_point(r, node, run):
            return draft
        raise unread(node.lexeme, "this sign is read before a function only")
    if (node.kind, node.text) != ("OPERATOR", r"\nabla") and not (
        node.kind in ("OPERATOR", "NAME") and node.text in _DEES
    ):
        return None
    if node.kind == "OPERATOR" and (subscript := node.script("SUB")):
        named, order = tree_of(subscript.inner), _order(node.without(subscript))
        several = named.members if named.kind == "list" else named.factors
        if all(one.kind == "NAME" and r.is_index(one.text) for one in several) and (group := _call_ahead(r, run)):
            is_entry = node.text == r"\partial" and written(named) in "ijk" and len(node.scripts) == 1
            if not is_entry or has_several_arguments(group) or run.rest()[0].text in r.context.functions:
                return gradients.of_a_call(r, node, run)
            ahead = Run([run.take(), run.take()._replace(scripts=())])
            gradient = _gradient(r, Node("OPERATOR", node.lexeme._replace(text=r"\nabla")), ahead)
            return r.raised(letters.entry(r, gradient, subscript, written(node) + ahead.written()), group.scripts)
        if len(several) > 1 and (order not in (1, len(several)) or (order == 1 and node.text == r"\nabla")):
            raise unread(subscript, "a gradient is read by one variable")
        variables = [_variable(r, name) for name in several] * (order if len(several) == 1 else 1)
        if node.text == r"\nabla" and (group := _call_ahead(r, run)):
            call = [run.take(), run.take()._replace(scripts=())]
            return r.raised(_of_factors(r, node, call, variables), group.scripts)
        return _of_rest(r, node, run, variables)
    if node.text == r"\nabla":
        return _gradient(r, node, run)
    return _slashed(r, node, run)


def _obeys_no_rule(sign: Node, run: Run) -> bool:
    """As an estimate of a gradient, the block ∇⁽ʲ⁾ of one, and the subgradient ∂f(x) do."""
    if sign.text == r"\partial":
        is_called = (group := run.peek(1)) is not None and group.is_group("(")
        is_called = is_called and (function := run.peek()) is not None and not is_capital(function.text)  # a Jacobian
        return is_called and not sign.scripts and all(node.text != "/" for node in run.rest())
    is_a_block = sign.text == r"\nabla" and any(re.fullmatch(r"\^\{\([ijb]\)\}", spell([x])) for x in sign.scripts)
    return is_a_block or is_an_estimate(sign.text)


def _take_point(r: Resolver, function: Sequence[Node], variables: Sequence[Node], run: Run) -> None:
    """In dg/dx(a), the bracket may be the point. It is passed over if it repeats the variable of a defined function."""
    group, name = run.peek(), plain_name(function[0]) if len(function) == 1 else None
    if name is None or group is None or not group.is_group("(") or group.scripts:
        return
    inside, is_function = group.children[0], name in r.context.functions
    if is_function and {written(inside)} == set(map(written, variables)):
        run.take()
    elif is_function or inside.kind != "sum":
        raise unread(group.lexeme, r"it is the point or a factor: put the value in, or write `\cdot`")


def _is_leibniz(r: Resolver, above: Sequence[Node], below: Sequence[Node], run: Run) -> bool:
    if not (above[0].kind in ("NAME", "OPERATOR") and above[0].text in _DEES and not above[0].script("SUB")):
        return False
    if len(below) < 2 or below[0].text != above[0].text or below[0].scripts:
        return False
    if above[0].text != "d" or not r.is_taken("d"):
        return True
    if len(below) % 2 or below[1].kind != "NAME" or (len(above) == 1 and not run.peek()):
        return False
    if below[1].lexeme.gap:
        raise unread(below[0].lexeme, r"d is declared, so this is a derivative or a quotient: write `\mathrm{d}`")
    return True


def _slashed(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The form ∂f/∂x."""
    rest = run.nodes[run.position : run.position + _LOOKAHEAD]
    slash = next((k for k, item in enumerate(rest) if item.text == "/"), None)
    is_plain_d = node.text == "d" and (r.is_taken("d") or node.script("SUB"))
    if slash is None or is_plain_d or [item.text for item in rest[slash + 1 : slash + 2]] != [node.text]:
        if node.kind == "OPERATOR":
            raise unread(node.lexeme, "the variable of this derivative is missing")
        return None
    end = slash + 1
    while end + 1 < len(rest) and rest[end].text == node.text:
        end += 2
    variables = _variables(r, node, rest[slash + 1 : end])
    run.position += end
    return _of_factors(r, node, rest[:slash], variables) if slash else _of_rest(r, node, run, variables)


def _of_factors(r: Resolver, sign: Node, factors: Sequence[Node], variables: list[Draft]) -> Draft:
    return _of_rest(r, sign, Run(factors), variables, is_enclosed=True)


def _of_rest(r: Resolver, sign: Node, run: Run, variables: list[Draft], is_enclosed: bool = False) -> Draft:
    r.differentiated.update(map(partial_by_argument.name_of_variable, variables))
    if partial := partial_by_argument.by_argument(r, sign, run, variables):
        return r.product(run, partial) if is_enclosed else partial
    body = _body(r, run.rest()) if is_enclosed else operand(r, sign, run, variables)
    return _differentiated(body, variables, sign.lexeme)


def _order(node: Node) -> int:
    texts = [spell(script.inner) for script in node.scripts]
    if texts and (len(texts) > 1 or not texts[0].isdigit() or not 0 < int(texts[0]) <= MAX_ORDER):
        raise unread(node.scripts[0], f"the order of a derivative is a number up to {MAX_ORDER}")
    return int(texts[0]) if texts else 1


def _variables(r: Resolver, sign: Node, below: Sequence[Node]) -> list[Draft]:
    variables = []
    if len(below) % 2 or not below or any(node.text != sign.text for node in below[::2]):
        raise unread(sign.lexeme, "each variable below needs its own derivative sign")
    for node in below[1::2]:
        power = node.script("SUP") if node.kind == "NAME" and name_of(node).rest and _order(sign) > 1 else None
        power = None if power and is_transpose(power) else power
        variables += [_variable(r, node.without(power))] * _order(node._replace(scripts=(power,) if power else ()))
    if len(variables) != _order(sign):
        raise unread(sign.lexeme, "the orders above and below differ")
    return variables[::-1]


def _variable(r: Resolver, node: Node) -> Draft:
    draft = r.expression(node)
    if draft.op == "term" and draft.data.op in ("dimension", "index"):
        raise unread(node.lexeme, "it is an integer, so nothing is differentiated by it")
    if draft.op == "term" and draft.data.op not in ("symbol", "named") or draft.op in ("identity", "exp"):
        raise unread(node.lexeme, "it is a constant, so nothing is differentiated by it")
    return draft


def _body(r: Resolver, nodes: Sequence[Node]) -> Draft:
    """What is differentiated. A defined function may stand there without its arguments."""
    name = plain_name(nodes[0]) if len(nodes) == 1 else None
    if name in r.context.functions and name not in r.bound:
        arguments = [r.named_value(letter, nodes[0].lexeme) for letter in r.context.functions[name].parameters]
        return defined_call(r, nodes[0], name, arguments)
    return r.product(Run(nodes))


def _symbol(draft: Draft) -> t.Term | None:
    return draft.data if draft.op == "term" and draft.data.op == "symbol" else None


def _column(variable: Draft) -> t.Term | None:
    """The declared column that a variable is, or is the transpose of."""
    symbol = _symbol(variable.args[0] if variable.op in ("T", "transpose") else variable)
    return symbol if symbol and symbol.shape[1] == 1 != symbol.shape[0] else None


def _differentiated(body: Draft, variables: list[Draft], place: Lexeme) -> Draft:
    if len(variables) == 2 and (column := _column(variables[0])) and column is _column(variables[1]):
        gradient = Draft("diff", body, known(column), place=place)
        return Draft(JACOBIAN, gradient, known(column), data="hessian", place=place)
    for variable in variables:
        base = _symbol(variable.args[0]) if variable.args else None
        is_closed = base and not any(
            part.op == "unknown" or (part.op == "apply" and not part.data.meaning) for part in parts(body)
        )
        if variable.op in ("term", "unknown", "named", PARAMETER):
            body = Draft("diff", body, variable, place=place)
        elif is_closed and variable.op in ("T", "transpose") and _column(variable):
            body = Draft(JACOBIAN, body, variable.args[0], place=place)
        elif is_closed and base and base.shape == t.SCALAR and variable.op == "pow" and variable.args[1].data is t.TWO:
            # By σ², through the chain rule.
            rate = Draft("diff", body, variable.args[0], place=place)
            body = Draft("div", rate, known(t.mul(t.TWO, base)), place=place)
        elif is_closed and (partial := entries.partial_by(body, variable)):
            body = partial
        else:  # nothing is known of it
            name = Template(rf"\frac{{\partial \left[{HOLE}\right]}}{{\partial {HOLE}}}", DERIVATIVE)
            moving = [part for part in parts(variable) if part.op in ("unknown", PARAMETER) or _symbol(part)]
            operand, value = Draft(BINDING, body, *moving, data=Binding()), Value(name, f"{name} {place.span.first}")
            body = Draft("apply", operand, variable, *moving, data=value._replace(is_general=True))
    return body


def _call_ahead(r: Resolver, run: Run) -> Node | None:
    function, group = run.peek(), run.peek(1)
    if function and group and function.kind == "NAME" and group.is_group("(") and not name_of(function).rest:
        return group if calls.is_call(r, name_of(function), group) else None
    return None


def _implied_variable(r: Resolver, run: Run) -> Draft | None:
    """Of ∇ log p_θ(x) it is the parameter, and of ∇ log p(x) the one argument."""
    nodes = [node for factor in run.rest() for node in nodes_in(factor)]
    groups = (
        after
        for one in (run.rest(), *(node.factors for node in nodes))
        for name, after in pairwise(one)
        if name.kind == "NAME"
    )
    arguments = [group.children[0] for group in groups if group.is_group("(")]
    found = [node for node in nodes if node.kind == "NAME" and name_of(node).text == r"\theta"][:1] or arguments
    if not found or len(set(map(written, found))) > 1 or found[0].kind != "NAME":
        return None
    r.doubts["the variable of ∇"] = ""
    return _variable(r, found[0].without(*name_of(found[0]).rest))


def _gradient(r: Resolver, node: Node, run: Run) -> Draft:
    """∇f(x), which names no variable."""
    group = _call_ahead(r, run)
    if group is None or group.children[0].kind in ("list", "chain"):
        if variable := _implied_variable(r, run):
            return _of_rest(r, node, run, [variable] * _order(node))
        if draft := gradients.of_a_call(r, node, run) if group else gradients.without_a_point(r, node, run):
            return draft
        raise unread(node.lexeme, r"the variable is missing: write `\nabla_x`")
    name, order = name_of(run.take()), _order(node)
    run.take()
    if name.text in r.context.functions:
        point = r.expression(group.children[0])
        if order <= 2 and has_lone_argument(group) and (_symbol(point) or point.op == "unknown"):
            body = defined_call(r, node, name.text, [point])
            return r.raised(_differentiated(body, [point] * order, node.lexeme), group.scripts)
        if order == 1:
            return r.raised(defined_call(r, node, name.text, [point], rf"\nabla {name.text}", [0]), group.scripts)
    if order > 2:
        raise unread(node.lexeme, "a derivative of this order by a vector is not read")
    function = run.nodes[run.position - 2]
    scripts, varying = letters.of_a_function(r, function, name) or letters.template(r, name.subscript, *name.labels)
    text = rf"{written(node)} {function.text}{scripts}\left({HOLE}\right)"
    value = Value(Template(text), text, "point" if order == 1 else "square")
    return r.raised(Draft("apply", *varying, r.expression(group.children[0]), data=value), group.scripts)


def operand(r: Resolver, node: Node, run: Run, variables: Sequence[Draft] | None) -> Draft:
    """What a derivative or an expectation applies to: the rest of the product, unless a bracket or a dot ends it.

    Where one does and what follows may vary too, there are two readings. `variables` is None for the random ones.
    """
    rest = run.rest()
    if not rest or rest[0].kind == "JOIN":
        raise unread(node.lexeme, "its operand is missing")
    is_bracketed = rest[0].is_group("(", "[", r"\{", "{") and not rest[0].scripts
    is_a_mean = node.kind == "NAME" and node.text not in _DEES
    own = takewhile(lambda item: not (is_a_mean and item.text == r"\sum"), rest)  # a sum takes all that follows it
    stops = (k for k, x in enumerate(own) if k and (x.text == r"\cdot" or (is_derivative_sign(x) and not is_a_mean)))
    end = 1 if is_bracketed else next(stops, len(rest))
    if is_derivative_sign(rest[0]) and not is_a_mean:
        return r.unit(run)
    run.position += end
    after = rest[end + (end < len(rest) and rest[end].kind == "JOIN") :]
    is_a_score = node.text == r"\nabla" and end == 3 and rest[0].text in LOGARITHMS and has_several_arguments(rest[2])
    is_closed = is_a_score or (is_bracketed and rest[0].text != "(")
    if after and not is_closed and _may_vary(r, r.product(Run(after)), variables):
        raise unread(
            after[0].lexeme, f"it is inside or outside the `{written(node)[:30]}` before it: add square brackets"
        )
    return _body(r, rest[:end])


def is_derivative_sign(node: Node) -> bool:
    if node.kind == "fraction":
        return all(group.children[0].factors[0].text in _DEES for group in node.children)
    return node.text in (r"\nabla", r"\partial")


def _may_vary(r: Resolver, draft: Draft, variables: Sequence[Draft] | None) -> bool:
    terms = {variable.data for variable in variables or () if variable.op == "term"}
    for part in parts(draft):
        if part.op in ("unknown", "apply", PARAMETER):
            return True
        if part.op == "term" and (
            r.context.dependence.random_in(part.data) if variables is None else terms & set(t.subterms(part.data))
        ):
            return True
    return False
