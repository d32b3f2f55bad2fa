"""Named operators such as log, det and tr, and how far their operand reaches."""

from __future__ import annotations

from itertools import pairwise

from symbound.elaborate.draft import Draft, Value, known, product
from symbound.elaborate.factors import BRACKETS, Run
from symbound.elaborate.notation import calls, letters
from symbound.elaborate.notation.binders import Binder
from symbound.elaborate.notation.logarithms import LOGARITHMS, in_base_of
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.syntax.alphabet import is_bold, is_capital
from symbound.syntax.bracketing import either_side_of_a_power, ending_with, taking_in, unclear
from symbound.syntax.lexemes import Lexeme, spell, unread
from symbound.syntax.operators import COMMANDS, EXTREME_MEMBER, HOLE, Template
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import has_lone_argument, has_several_arguments, plain_name

_KNOWN = {r"\exp": "exp", r"\det": "det", r"\tr": "trace"}


def function(r: Resolver, node: Node, run: Run) -> Draft | None:
    if node.kind != "OPERATOR":
        return None
    if node.text not in (*_KNOWN, *LOGARITHMS):
        return _unknown_function(r, node, run)
    operand, scripts = _operand(r, node, run)
    is_of_a_matrix = node.text in LOGARITHMS and not node.scripts and _is_a_bold_matrix(operand)
    if is_truncated_logarithm(node) or is_of_a_matrix:
        name = Template(rf"{written(node)}\left({HOLE}\right)")
        value = Value(name, written(node), "operand" if is_of_a_matrix else t.SCALAR)
        return r.raised(Draft("apply", operand, data=value, place=node.lexeme), scripts)
    if node.text in LOGARITHMS:
        draft = in_base_of(r, node, Draft("log", operand, place=node.lexeme))
        node = node.without(node.script("SUB"))
    else:
        draft = Draft(_KNOWN[node.text], operand, place=node.lexeme)
    if any(script.kind != "SUP" or script.inner[0].kind == "SIGN" for script in node.scripts):
        raise unread(node.scripts[0], "on a function this is an inverse or a power: put it after brackets")
    return r.raised(draft, node.scripts + scripts)


def is_truncated_logarithm(node: Node) -> bool:
    """log₊ is an unknown function, since some cut it off at 0 and some at 1."""
    return node.text in LOGARITHMS and spell(node.scripts) in ("_{+}", "^{+}")


def _is_a_bold_matrix(operand: Draft) -> bool:
    """As 𝐀 and 𝐈 + 𝐀 are. The logarithm of a matrix is an unknown function."""
    if operand.op in ("add", "neg"):
        return any(_is_a_bold_matrix(arg) for arg in operand.args)
    return operand.op == "unknown" and is_bold(operand.data.name) and is_capital(operand.data.name)


def _unknown_function(r: Resolver, node: Node, run: Run) -> Draft:
    power = node.script("SUP")
    is_power = power is not None and power.inner[0].kind == "NUMBER"
    scripts, varying = letters.template(r, *(node.without(power) if is_power else node).scripts)
    name = (rf"\operatorname{{{node.text[1:]}}}" if node.text[1:] in ("argmax", "argmin") else node.text) + scripts
    start, group = run.position, run.peek()
    binder = Binder(r, [script for script in node.scripts if script.kind == "SUB"])  # as in Pr_{y ∼ p}
    with r.binding(binder.variables):
        if group and group.is_group(*BRACKETS) and has_several_arguments(group):
            inside, arguments = calls.hollowed(r, run.take().children[0])
            after = group.scripts
        else:
            operand, after = _operand(r, node, run)
            inside, arguments = HOLE, [operand]
    operator = COMMANDS[node.text]
    is_listed = node.text in (r"\max", r"\min")  # with no subscript, they pick from what is written out
    text = calls.template_for(rf"{name}\left({inside}\right)", group or node, EXTREME_MEMBER if is_listed else operator)
    key = name + "".join(map(written, run.nodes[start : run.position]))
    is_scalar = operator.is_scalar
    is_pointwise = not is_scalar and len(arguments) == 1 and not varying and not operator.binds
    value = Value(text, key, t.SCALAR if is_scalar else "operand" if is_pointwise else "free")
    draft = Draft("apply", *varying, *map(binder.over, arguments), *binder.parameters, data=value, place=node.lexeme)
    return r.raised(draft, (*([power] if power and is_power else ()), *after))


def _operand(r: Resolver, node: Node, run: Run) -> tuple[Draft, tuple[Lexeme, ...]]:
    """The operand of a function, and the scripts that apply to the function's value."""
    name = written(node._replace(scripts=()))
    if group := run.take_bracket():
        if group.scripts and _power_is_unclear(node, group):
            cause = f"it belongs to the bracket or to the value of {name}: add brackets"
            raise unclear(group.scripts[0], cause, *either_side_of_a_power(node, group))
        return r.expression(group.children[0]), group.scripts
    first = run.peek()
    is_log_e = node.text in LOGARITHMS and first and plain_name(first) == "e" and not run.peek(1)
    if is_log_e and not r.is_taken("e"):
        run.take()
        return Draft("exp", known(t.ONE)), ()
    start = run.position
    factors, is_simple = [r.unit(run)], True
    while (following := run.peek()) and not _starts_afresh(following):
        if node.text == r"\tr" and following.text == "/":  # both readings have one value
            break
        is_simple &= run.position - start == len(factors) and run.previous().kind in ("NAME", "NUMBER")
        is_matrix_word = node.text in (r"\tr", r"\det") and run.position - start == len(factors)
        start_of_factor = run.position
        if following.kind != "JOIN":
            factors.append(r.unit(run))
        is_letter = following.kind == "NAME" and run.position == start_of_factor + 1
        if following.lexeme.gap > 1 or not (is_simple and is_letter or is_matrix_word and is_letter):
            run.position = start_of_factor
            last = next((before for before, one in pairwise(run.rest()) if _starts_afresh(one)), run.nodes[-1])
            narrow = [ending_with(run.previous())] * (following.kind != "JOIN")
            cause = f"it is inside or outside the {name} before it: add brackets"
            ways = [taking_in(node, last), *narrow]
            raise unclear(following.lexeme, cause, *(ways[::-1] if run.previous().kind == "fraction" else ways))
    return product(*factors), ()


def _starts_afresh(node: Node) -> bool:
    return node.kind in ("OPERATOR", "integral") or node.text in (r"\cdot", r"\times")


def _power_is_unclear(node: Node, group: Node) -> bool:
    """log(2π)^d and tr(XᵀX)^{-1} are written for both readings. In det(A)^2 they agree."""
    if node.text in (r"\det", r"\exp"):
        return False
    exponent = group.scripts[0].inner
    if node.text == r"\tr":
        is_inverse = bool(exponent) and exponent[0].text == "-"
        return not has_lone_argument(group) and (is_inverse or group.children[0].kind == "sum")
    return not has_lone_argument(group)
