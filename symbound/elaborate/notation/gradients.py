"""Gradients of which nothing is known but the function and the point: ∇f(w, z), ∇ᵢf(x), and ∇L with no point."""

from symbound.elaborate.draft import Draft, Value, known
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import calls, letters
from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.syntax.alphabet import core
from symbound.syntax.operators import HOLE, Template
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import name_of

_OBJECTIVES = (*"fghFJLRUV", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi")


def _value(sign: Node, name: Template) -> Value:
    """A whole gradient has several rows, and a Hessian several columns too. One by an index may be a number."""
    is_whole = sign.script("SUB") is None
    is_hessian = any(script.kind == "SUP" and script.inner[0].kind == "NUMBER" for script in sign.scripts)
    return Value(name, name, is_general=is_whole and is_hessian, wide=(is_whole, is_whole and is_hessian))


def of_a_call(r: Resolver, sign: Node, run: Run) -> Draft:
    """It does not show by which of its arguments it is taken, so its shape is that of its place in the formula."""
    function, group = run.take(), run.take()
    name = name_of(function)
    below, places = letters.template(r, *sign.scripts)
    scripts, varying = letters.of_a_function(r, function, name) or letters.template(r, name.subscript, *name.labels)
    inside, arguments = calls.hollowed(r, group.children[0])
    text = calls.template_for(rf"{sign.text}{below} {function.text}{scripts}\left({inside}\right)", group)
    draft = Draft("apply", *places, *varying, *arguments, data=_value(sign, text), place=sign.lexeme)
    return r.raised(draft, group.scripts)


def without_a_point(r: Resolver, sign: Node, run: Run) -> Draft | None:
    """The letter is its argument, so that the gradient varies wherever the letter may. A hypothesis needs the point."""
    function = run.peek()
    if r.in_hypotheses or function is None or function.kind != "NAME" or core(function.text) not in _OBJECTIVES:
        return None
    name = name_of(function)
    if name.text in r.context.functions or name.text in r.context.defined or name.text in r.bound:
        return None
    run.take()
    scripts, places = letters.template(r, *sign.scripts)
    value = _value(sign, Template(f"{sign.text}{scripts} {HOLE}"))._replace(key=written(sign) + name.text)
    letter = letters.value(r, function.without(*name.rest))
    # Functions with equal values need not have equal gradients. A last argument, which is not printed, parts them.
    own = known(t.apply(function.text + letters.template(r, name.subscript, *name.labels)[0], ()))
    return r.raised(Draft("apply", *places, letter, own, data=value, place=sign.lexeme), name.rest)
