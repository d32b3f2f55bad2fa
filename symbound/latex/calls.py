"""A name before a bracket: a call or a product, by what the name is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.kernel import terms as t
from symbound.latex import letters
from symbound.latex.draft import HOLE, Draft, Value, known
from symbound.latex.names import core, is_capital
from symbound.latex.run import Run
from symbound.latex.syntax import Node, written
from symbound.latex.tokens import Token, is_word, spell, unread
from symbound.latex.usage import (
    DENSITIES,
    IDENTITIES,
    Name,
    Usage,
    call_name,
    has_lone_argument,
    has_several_arguments,
    name_of,
    plain_name,
    usage_in,
)

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

_FUNCTION_LETTERS = ("f", "g", "h", r"\ell")
_ORDERS = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}")
_SCALAR_VALUED = (*DENSITIES[:2], *DENSITIES[4:], r"\Gamma", r"\mathrm{KL}", r"\mathrm{rank}", r"\mathbb{1}", r"\Pr")


def call(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The call that starts at this name, or None if the name is a factor."""
    group, name = run.peek(), name_of(node)
    if group is None or not (group.is_group("(", "[") or (group.is_group(r"\{") and has_several_arguments(group))):
        return None
    if not name.rest and (defined := r.context.values.get(call_name(node, group))):
        letters_used = [str(plain_name(member)) for member in group.children[0].members]
        rebound = [letter for letter in letters_used if letter in r.bound and r.bound[letter].op == "parameter"]
        if not rebound:
            return r.raised(defined, run.take().scripts)
    plain = name.text.rstrip("'")
    if (
        plain in r.context.functions
        and not r.context.knows(name.text)
        and not name.rest
        and len(group.children[0].members) == 1
    ):
        point, order = r.expression(run.take().children[0]), len(name.text) - len(plain)
        return r.raised(defined_call(r, node, plain, [point], name.text, order), group.scripts)
    if not is_call(r, name, group):
        term = r.context.term(name.text)
        if term and term.shape == t.SCALAR and group.is_group("(") and has_lone_argument(group) and not name.rest:
            r.doubts[f"{name.text} as a function, which it may be here"] = ""
        return None
    run.take()
    if name.text in r.context.functions and not name.rest and _is_argument_list(group):
        arguments = [r.expression(member) for member in group.children[0].members]
        return r.raised(defined_call(r, node, name.text, arguments), group.scripts)
    draft, subscript = _unknown_call(r, node, name, group), group.script("SUB")
    if subscript:  # softmax(x)_i
        draft = letters.entry(r, draft, subscript, name.text + written(group))
    return r.raised(draft, group.without(subscript).scripts)


def is_call(r: Resolver, name: Name, group: Node) -> bool:
    context = r.context
    if has_several_arguments(group) or name.text in context.functions or name.text in context.signatures:
        return True
    is_lone = has_lone_argument(group)
    if draft := r.bound.get(name.text) or context.values.get(name.text):
        if draft.op != "term":
            return is_lone and not name.rest
        if name.rest or (not is_lone and (draft.data.shape[1] != 1 or draft.data.shape == t.SCALAR)):
            return False
        if not is_lone:  # θ(t + 1), where θ(t) occurs too
            return name.text in r.usage.called
        if group.script("SUP") and group.children[0].script("PRIME"):  # the brackets of (t')² are for the power
            return False
        argument = context.term(plain_name(group.children[0]) or "")
        if draft.data.shape == t.SCALAR:
            return draft.data.op == "dimension" and name.text in DENSITIES or group.children[0].kind == "NUMBER"
        return argument is None or argument.shape == t.SCALAR or argument.shape[0] != draft.data.shape[1]
    if name.text in r.usage.called or core(name.text) in _FUNCTION_LETTERS or is_word(name.text):
        return name.text not in r.usage.sizes
    if name.rest:  # σ²(a + b), where f²(x) and F⁻¹(p) are calls
        return is_lone and name.text != "e" and name.text not in r.usage.transposed
    is_value = name.text in (r"\pi", *IDENTITIES) or name.text in r.usage.bare or name.text in r.usage.sizes
    return not is_value and name.base not in IDENTITIES


def _is_argument_list(group: Node) -> bool:
    inside = group.children[0]
    return inside.kind != "chain" and (inside.kind != "list" or all(mark.text == "," for mark in inside.marks))


def defined_call(r: Resolver, node: Node, name: str, arguments: list[Draft], shown: str = "", order: int = 0) -> Draft:
    """A defined function at these arguments, or its derivative of this order there, which is printed as `shown`."""
    function = r.context.functions[name]
    if len(arguments) != len(function.parameters):
        raise unread(node.token, f"{name} is defined with {len(function.parameters)} arguments")
    parameters = {
        p: Draft("parameter", argument, data=p) for p, argument in zip(function.parameters, arguments, strict=True)
    }
    outer, usage = (r.bound, r.usage), Usage()
    usage.add(r.usage)
    usage.add(function.usage)
    r.bound, r.usage = parameters, usage
    try:
        body = r.expression(function.body)
        for _ in range(order):
            body = Draft(
                "diff", body, *parameters.values(), data="prime" if shown[-1] == "'" else None, place=node.token
            )
        return Draft("call", body, *parameters.values(), data=shown or name, place=node.token)
    finally:
        r.bound, r.usage = outer


def _unknown_call(r: Resolver, node: Node, name: Name, group: Node) -> Draft:
    whole = r.bound.get(name.text) or r.context.values.get(name.text)
    inside, arguments = hollowed(r, group.children[0])
    brackets = rf"\left{group.text}{inside}\right{group.marks[0].text}"
    if whole and not has_several_arguments(group) and not (whole.op == "term" and whole.data.op == "dimension"):
        return Draft("apply", whole, *arguments, data=Value(HOLE + brackets, name.text, "operand"), place=node.token)
    scripts, varying = letters.template(r, name.subscript, *name.labels, *name.rest)
    is_plain = not varying and not name.rest and group.text == "(" and _is_argument_list(group)
    if node.text in _ORDERS and not r.context.knows(name.text):
        raise unread(node.token, "an order of growth is not a value")
    if node.text in DENSITIES and name.text not in r.context.signatures:
        # p(x) and p(y) are two functions. A last argument, which is not printed, tells them apart.
        arguments.append(known(t.apply(" ".join(map(core, usage_in(group).mentioned)) or "1", ())))
        is_plain = False
    text = name.text if is_plain else node.text + scripts + brackets
    key = text + written(group._replace(scripts=()))
    if name.text in r.context.signatures:
        value = Value(text, key, r.context.signatures[name.text])
    elif node.text in _SCALAR_VALUED or group.children[0].kind == "chain" or r"\mid" in inside:
        value = Value(text, key, t.SCALAR)
    else:
        value = Value(text, key, is_general=is_capital(node.text) or is_word(node.text))
    return Draft("apply", *varying, *arguments, data=value, place=node.token)


def hollowed(r: Resolver, node: Node) -> tuple[str, list[Draft]]:
    """A list of arguments or an event as LaTeX with a hole for each value in it, and those values."""
    if node.kind not in ("list", "chain"):
        if node.kind == "MARK" or node.text in letters.NUMBER_SETS:
            return written(node), []
        if node.is_group("(", "[", r"\{") and has_several_arguments(node) and not node.scripts:  # a set or a tuple
            inside, members = hollowed(r, node.children[0])
            return rf"\left{node.text}{inside}\right{node.marks[0].text}", members
        return HOLE, [r.expression(node)]
    text, values = "", list[Draft]()
    for mark, child in zip((None, *node.marks), node.children, strict=True):
        inner, found = hollowed(r, child)
        text += _spaced(mark) + inner
        values += found
    return text, values


def _spaced(mark: Token | None) -> str:
    return "" if mark is None else mark.text + " " if mark.text in ",;" else f" {spell([mark])} "
