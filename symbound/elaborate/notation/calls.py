"""A name before a bracket: a call or a product, by what the name is."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from symbound.elaborate.draft import Draft, Value, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import letters
from symbound.elaborate.notation.binders import Binder
from symbound.elaborate.notation.defined_functions import PARAMETER, defined_call
from symbound.elaborate.resolver import Resolver
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.syntax.alphabet import core, is_capital
from symbound.syntax.lexemes import Lexeme, is_word, spell, unread
from symbound.syntax.operators import FUNCTION, HOLE, Operator, Template, operator_named
from symbound.syntax.trees import Node, tree_of, written
from symbound.syntax.usage import (
    DENSITIES,
    IDENTITIES,
    SIZE_LETTERS,
    Name,
    call_name,
    has_lone_argument,
    has_several_arguments,
    is_transpose,
    name_of,
    plain_name,
    usage_in,
)

_FUNCTION_LETTERS = ("f", "g", "h", r"\ell")
ORDERS = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}")
_BOUNDS = (r"\Theta", r"\Omega", r"\omega", "poly", "polylog")  # orders of growth too, of a size
_SMALL = (r"\epsilon", r"\varepsilon", r"\delta", r"\eta", "t", "h")
_LAWS = re.compile(
    r"\\math(?:cal|scr|sf|rm)\{[NU]\}|\\mathrm\{(?:Normal|Unif(?:orm)?|Ber(?:n|noulli)?|Bin(?:om|omial)?|Poi(?:s|sson)?"
    r"|Beta|Gam(?:ma)?|Exp|Lap(?:lace)?|Cat|Dir)\}"
)


def call(r: Resolver, node: Node, run: Run) -> Draft | None:
    """The call that starts at this name, or None if the name is a factor."""
    group, name = run.peek(), name_of(node)
    if (
        node.kind != "NAME"
        or group is None
        or not (group.is_group("(", "[") or (group.is_group(r"\{") and has_several_arguments(group)))
    ):
        return None
    if not name.rest and (defined := r.context.values.get(call_name(node, group))):
        letters_used = [str(plain_name(member)) for member in group.children[0].members]
        rebound = [letter for letter in letters_used if letter in r.bound and r.bound[letter].op is PARAMETER]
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
        return r.raised(defined_call(r, node, plain, [point], name.text, [0] * order), group.scripts)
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
    if name.text in context.masses and not name.rest:
        return True
    if name.text in r.usage.factors:
        return False
    is_lone = has_lone_argument(group)
    if name.rest and name.text + spell(name.rest) in r.usage.labelled_calls and not r.is_taken(name.text):
        return name.text != "e" and name.text not in r.usage.transposed  # Aʲ(t + 1), beside Aʲ(t)
    if draft := r.bound.get(name.text) or context.values.get(name.text):
        if draft.op != "term":
            return is_lone and not name.rest
        if draft.data.op in ("dimension", "index") and (name.rest or not is_lone):
            return False
        if not is_lone:  # θ(t + 1), where θ(t) occurs too
            return draft.data.shape[1] == 1 and not name.rest and name.text in r.usage.called
        if group.script("SUP") and any(map(group.children[0].script, ("PRIME", "LABEL"))):  # as in (t')² and (x*)ᵀ
            return False
        argument = context.term(plain_name(group.children[0]) or "")
        if draft.data.op in ("dimension", "index"):
            return draft.data.op == "dimension" and name.text in DENSITIES or group.children[0].kind == "NUMBER"
        if draft.data.shape == t.SCALAR:
            return True
        if name.rest:  # xᵀ(t), where xᵀ(y) is a product
            return argument is None or argument.shape == t.SCALAR
        return argument is None or argument.shape == t.SCALAR or argument.shape[0] != draft.data.shape[1]
    whole = context.term(name.base) if name.subscript else None
    below = name.subscript.inner if name.subscript else ()
    if whole and whole.shape != t.SCALAR and not is_lone and any(r.is_index(lexeme.text) for lexeme in below):
        return False  # an entry before a bracket
    is_member = any(base == name.base for base, _ in context.families)
    if not is_lone and name.text not in r.usage.called and (is_member or any(map(is_transpose, name.rest))):
        return False
    if name.text in r.usage.called or core(name.text) in _FUNCTION_LETTERS or is_word(name.text):
        return name.text not in r.usage.sizes
    if name.rest:  # σ²(a + b), where f²(x) and F⁻¹(p) are calls
        return is_lone and name.text != "e" and name.text not in r.usage.transposed
    is_value = name.text in (r"\pi", *IDENTITIES) or name.text in r.usage.bare or name.text in r.usage.sizes
    return not is_value and name.base not in IDENTITIES


def _is_argument_list(group: Node) -> bool:
    inside = group.children[0]
    return inside.kind != "chain" and (inside.kind != "list" or all(mark.text == "," for mark in inside.marks))


def _unknown_call(r: Resolver, node: Node, name: Name, group: Node) -> Draft:
    whole = r.bound.get(name.text) or r.context.values.get(name.text)
    is_draw = _is_a_draw(r, node, group) and not r.context.knows(name.text)
    is_operator = name.subscript and (is_word(node.text) or r"\mathbb" in node.text or r"\sim" in name.text)
    binder = Binder(r, [name.subscript] if name.subscript and is_operator else [])  # as in Var_{y ∼ p}
    with r.binding(binder.variables):
        inside, arguments = hollowed(r, group.children[0])
    arguments = [*map(binder.over, arguments), *binder.parameters] if is_operator else arguments
    brackets = rf"\left{group.text}{inside}\right{group.marks[0].text}"
    if whole and not has_several_arguments(group) and not (whole.op == "term" and whole.data.op == "dimension"):
        is_scalar = whole.op == "term" and whole.data.shape == t.SCALAR
        if is_scalar and any(script.inner and script.inner[0].text == "-" for script in name.rest):
            raise unread(group.lexeme, r"this is an inverse function or a product: write `\cdot`, or drop the brackets")
        value = Value(template_for(HOLE + brackets, group), name.text, "operand")
        return r.raised(Draft("apply", whole, *arguments, data=value, place=node.lexeme), name.rest)
    scripts, varying = (
        _as_arguments(r, node)
        or letters.of_a_function(r, node, name)
        or letters.template(r, name.subscript, *name.labels, *name.rest)
    )
    is_plain = not varying and not name.rest and group.text == "(" and _is_argument_list(group)
    if node.text in ORDERS and not r.context.knows(name.text):
        raise unread(node.lexeme, "an order of growth is not a value")
    is_one_function = node.text in r.usage.parametrised and (node.scripts or has_several_arguments(group))
    if node.text in DENSITIES and name.text not in r.context.signatures and not is_one_function:
        # p(x) and p(y) are two functions. A last argument, which is not printed, tells them apart.
        arguments.append(known(t.apply(" ".join(map(core, usage_in(group).mentioned)) or "1", ())))
        is_plain = False
    if is_draw:
        r.draws += 1
        arguments.append(known(t.number(r.draws)))
        is_plain = False
    operator = operator_named(name.text)
    is_plain &= not _has_dots(group) and not inside.replace(HOLE, "").strip(" ,")
    text = name.text if is_plain else template_for(node.text + scripts + brackets, group, operator)
    key = text + written(group._replace(scripts=()))
    if name.text in r.context.signatures:
        value = Value(text, key, r.context.signatures[name.text])
    elif (operator.is_scalar and node.text != "P") or node.text == r"\pi" or is_event(group.children[0]):
        value = Value(text, key, t.SCALAR)
    else:
        value = Value(text, key, is_general=(is_capital(node.text) or is_word(node.text)) and not r.usage.weighed)
    return Draft("apply", *varying, *arguments, data=value, place=node.lexeme)


def _as_arguments(r: Resolver, node: Node) -> tuple[str, list[Draft]] | None:
    """The scripts of V_x(y) and Q_h^{(π)}(s) with a hole for each value in them, and those values."""
    name = name_of(node)
    if node.text not in r.usage.parametrised or name.rest:
        return None
    text, values = "", list[Draft]()
    with suppress(Unread):
        for script in filter(None, (name.subscript, *name.labels)):
            is_value = script.kind in ("SUB", "SUP") and not any(is_word(lexeme.text) for lexeme in script.inner)
            inner = script.inner[1:-1] if script.kind == "SUP" else script.inner
            inside, found = hollowed(r, tree_of(inner)) if is_value else ("", [])
            text += f"{script.text}{{{inside}}}" if is_value else spell([script])
            values += found
        return text, values
    return None


def _is_a_draw(r: Resolver, node: Node, group: Node) -> bool:
    """Whether a call stands for another value each time that it is written, as N(0, 1) and Θ(n) do in a sum."""
    if core(node.text) in _BOUNDS and not has_several_arguments(group):
        used = usage_in(group).mentioned
        return core(node.text) == r"\Theta" or all(core(name) in (*SIZE_LETTERS, *_SMALL) for name in used)
    inside = group.children[0]
    is_a_count = [core(one.text).lower() for one in inside.members] in (["s", "a"], ["x", "a"])  # of visits
    is_law = _LAWS.fullmatch(node.text) or (node.text in ("N", "U") and len(inside.members) == 2 and not is_a_count)
    is_density = inside.kind == "list" and any(mark.text != "," for mark in inside.marks)
    return bool(is_law) and not is_density and node is not r.argument


def increment(r: Resolver, node: Node, run: Run) -> Draft | None:
    """ΔL is a change of L or its Laplacian, unless Δ is a value elsewhere. So is δL beside δw."""
    operand, usage = run.peek(), r.usage
    if node.kind != "NAME":
        return None
    operands = {name for sign, name in usage.increments if sign == node.text}
    if operand is None or not operands or "" in operands or r.is_taken(node.text) or node.scripts:
        return None
    if (node.text == r"\delta" and len(operands) < 2) or (operand.kind == "group" and has_several_arguments(operand)):
        return None
    if operand.kind == "NAME" and (rest := name_of(operand).rest):
        draft = letters.value(r, run.take().without(*rest))
        outer = rest if all(map(is_transpose, rest)) else ()  # Δx² is (Δx)² or Δ(x²)
        scripts, varying = letters.template(r, *rest[len(outer) :])
    else:
        draft, outer, scripts, varying = r.unit(run), (), "", []
    text = Template(f"{node.text} {{{HOLE}}}{scripts}")
    return r.raised(Draft("apply", draft, *varying, data=Value(text, text, "operand"), place=node.lexeme), outer)


def is_event(inside: Node) -> bool:
    """Whether arguments state a relation or a condition, as those of a probability do."""
    return inside.kind == "chain" or (inside.kind == "list" and any(mark.text == r"\mid" for mark in inside.marks))


def _has_dots(arguments: Node) -> bool:
    inside = arguments.children[0] if arguments.kind == "group" else arguments
    return any(member.text == r"\dots" for member in inside.members)


def template_for(latex: str, arguments: Node, operator: Operator = FUNCTION) -> Template:
    return Template(latex, replace(operator, hides_letters=True) if _has_dots(arguments) else operator)


def hollowed(r: Resolver, node: Node) -> tuple[str, list[Draft]]:
    """A list of arguments or an event as LaTeX with a hole for each value in it, and those values."""
    if node.kind not in ("list", "chain"):
        if node.kind == "MARK" or letters.is_a_set(r, node):
            return written(node), []
        if node.is_group("(", "[", r"\{") and has_several_arguments(node) and not node.scripts:  # a set or a tuple
            inside, members = hollowed(r, node.children[0])
            return rf"\left{node.text}{inside}\right{node.marks[0].text}", members
        r.argument = node.factors[0] if len(node.factors) == 2 else None
        return HOLE, [r.expression(node)]
    text, values = "", list[Draft]()
    for mark, child in zip((None, *node.marks), node.children, strict=True):
        inner, found = hollowed(r, child)
        text += _spaced(mark) + inner
        values += found
    return text, values


def _spaced(mark: Lexeme | None) -> str:
    return "" if mark is None else mark.text + " " if mark.text in ",;" else f" {spell([mark])} "
