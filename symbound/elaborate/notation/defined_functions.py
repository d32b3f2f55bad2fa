"""A call of a defined function. Its argument reaches through every name in its formula."""

from collections.abc import Sequence

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.kernel.terms import MISFIT, SCALAR, Term
from symbound.printing import name_text
from symbound.syntax.alphabet import subscript_letters
from symbound.syntax.lexemes import unread
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node
from symbound.syntax.usage import Usage


def defined_call(
    r: Resolver, node: Node, name: str, arguments: list[Draft], shown: str = "", by: Sequence[int] = ()
) -> Draft:
    """A defined function at these arguments, or its derivative there by the arguments at the positions `by`."""
    function = r.context.functions[name]
    if len(arguments) != len(function.parameters):
        raise unread(node.lexeme, f"{name} is defined with {len(function.parameters)} arguments")
    parameters = {
        p: Draft(PARAMETER, argument, data=p) for p, argument in zip(function.parameters, arguments, strict=True)
    }
    outer, usage = (r.bound, r.usage, r.context), Usage()
    usage.add(r.usage)
    usage.add(function.usage)
    r.bound, r.usage, r.context = parameters, usage, function.context or r.context
    try:
        body = Draft(_REACH, r.expression(function.body), *parameters.values(), data=bool(by), place=node.lexeme)
        for position in by:
            parameter = parameters[function.parameters[position]]
            body = Draft("diff", body, parameter, data="prime" if shown[-1] == "'" else None, place=node.lexeme)
        return Draft(CALL, body, *parameters.values(), data=shown or name, place=node.lexeme)
    finally:
        r.bound, r.usage, r.context = outer


def _stand_in(builder: Builder, draft: Draft, argument: Term) -> Term:
    """No variable that the formula binds can capture it. The blanks keep it apart from any other, and do not print."""
    name = " " * (len(builder.arguments) + 1) + f"{{{draft.data}}}"
    stand_in = t.symbol(name, argument.shape if argument.shape != MISFIT else SCALAR)
    builder.arguments[stand_in] = argument
    return stand_in


def _call(builder: Builder, draft: Draft, body: Term, *stand_ins: Term) -> Term:
    arguments = {stand_in: builder.arguments[stand_in] for stand_in in stand_ins}
    is_rate = body.op == "diff"  # at a defined name, which is a point here and not the variable
    points = {key: _unnamed(value) if is_rate else value for key, value in arguments.items()}
    return t.named(draft.data, t.substitute(body, points), *arguments.values())


def _unnamed(term: Term) -> Term:
    while term.op == "named":
        term = term.args[0]
    return term


def _reach(builder: Builder, draft: Draft, body: Term, *stand_ins: Term) -> Term:
    """After r := y − wx and L(w) := r², the w inside r is the argument too."""
    for parameter, stand_in in zip(draft.args[1:], stand_ins, strict=True):
        name, argument = parameter.data, builder.with_arguments(stand_in)
        if not draft.data and not argument.args and argument.data == name:
            continue
        fitted = body.shape != MISFIT
        body = _with_formulas(builder, body, name)
        body = t.substitute(body, {v: stand_in for v in body.free if v.data == name})
        if fitted and body.shape == MISFIT:
            raise draft.unread(f"this argument does not fit where a name in the formula has {name_text(name)}")
        body = _with_unknown_functions(builder, draft, body, name, stand_in)
    return body


def _with_formulas(builder: Builder, body: Term, parameter: str) -> Term:
    """A hypothesis r = y − wx counts as a definition. After y = wx + ε, y is data."""
    graph, seen = builder.context.dependence, {parameter}
    while tied := [v for v in body.free if graph.formulas.get(v.data) and v.data not in seen and v.op == "symbol"]:
        seen.update(v.data for v in tied)
        sources = {v: graph.sources(v.data) for v in tied}
        moving = [v for v in tied if parameter in sources[v] and not any(map(graph.is_noise, sources[v]))]
        body = t.substitute(body, {v: t.named(v.data, graph.formulas[v.data] or v) for v in moving})
    return body


def _with_unknown_functions(builder: Builder, draft: Draft, body: Term, parameter: str, stand_in: Term) -> Term:
    """A formula that does not show its argument may hide it in any letter that is not known to be constant."""
    context, is_shown = builder.context, stand_in in body.free

    def may_move(name: str) -> bool:
        is_unknown = name in builder.undeclared or name in context.guessed
        is_hidden = not is_shown and (is_unknown or parameter in context.dependence.sources(name))
        return is_hidden or parameter in subscript_letters(name)

    moving = [v for v in body.free if v.op == "symbol" and v not in builder.arguments and may_move(v.data)]
    names = {v: Template(rf"{{{v.data}}}\left({HOLE}\right)", letter=v.data) for v in moving}
    return t.substitute(body, {v: t.apply(names[v], (stand_in,), v.shape) for v in moving})


PARAMETER = Construct(_stand_in, is_linear=True)  # (argument)
CALL = Construct(_call)  # (body, *parameters)
_REACH = Construct(_reach)  # (body, *parameters)
