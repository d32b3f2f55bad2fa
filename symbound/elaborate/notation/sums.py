"""Sums, series and products, and as an opaque term any other operator that binds a variable as they do."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from symbound.elaborate.builder import Builder
from symbound.elaborate.draft import Construct, Draft, Value, known, parts
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import letters
from symbound.elaborate.notation.binders import Binder, Binding, closed
from symbound.elaborate.notation.entries import last_place
from symbound.elaborate.notation.limits import end
from symbound.elaborate.notation.product_scope import operand
from symbound.elaborate.notation.sets import COUNTING_LETTERS, over_sets
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.shapes.unification import Form, Unifier
from symbound.elaborate.substitution import indexed_by, replace
from symbound.kernel import terms as t
from symbound.kernel.algebra import Algebra, constant
from symbound.kernel.terms import MISFIT, Term
from symbound.kernel.theories.products import product
from symbound.kernel.theories.series import series
from symbound.syntax import operators
from symbound.syntax.binding import free_in
from symbound.syntax.bracketing import taking_in, unclear
from symbound.syntax.lexemes import Lexeme, descendants, spell
from symbound.syntax.limits import MAX_OPERATIONS
from symbound.syntax.operators import HOLE, Template, operator_named
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.usage import plain_name, usage_in


def sum_or_extremum(r: Resolver, node: Node, run: Run) -> Draft | None:
    following = run.peek()
    if node.kind != "OPERATOR":
        return None
    if node.text in (r"\sum", r"\prod"):
        found = over_sets(r, node, run, t.total if node.text == r"\sum" else product) or _over_pairs(r, node, run)
        return found or _finite_sum(r, node, run)
    if node.text == r"\arg" and following and following.text in (r"\max", r"\min"):
        node = run.take()._replace(lexeme=node.lexeme._replace(text=r"\arg" + following.text[1:]))
        return opaque_binder(r, node, run)
    binds = operator_named(node.text).binds and (node.script("SUB") or node.text in (r"\prod", r"\lim"))
    return opaque_binder(r, node, run) if binds else None


def _sum(builder: Builder, draft: Draft, body: Term, index: Term, *limits: Term) -> Term:
    body, low, high = indexed_by(body, index), limits[0], last_place(body, index, limits[1])
    body = _with_binomials(body, index, high) if low in (t.ZERO, t.ONE) else body
    if t.is_integer(low) and (high is t.INFINITY or t.is_integer(high)) or body.shape == MISFIT:
        if low is t.ZERO and _may_start_with_zero_to_the_zero(builder, body, index, high):
            return t.add(_first_term(body, index), _sum(builder, draft, body, index, t.ONE, high))
        if draft.data:
            return t.sub(t.total(body, index, draft.data, high), t.total(body, index, draft.data, t.sub(low, t.ONE)))
        return series(body, index, low) if high is t.INFINITY else t.total(body, index, low, high)
    if high is t.INFINITY:
        name = Template(rf"\sum_{{{index.data}={HOLE}}}^{{\infty}} \left[{HOLE}\right]", operators.SERIES)
        return t.apply(name, (low, closed(body, [index], Binding())), body.shape)
    name = Template(rf"\sum_{{{index.data}={HOLE}}}^{{{HOLE}}} \left[{HOLE}\right]", operators.SUM)
    return t.apply(name, (*limits, closed(body, [index], Binding())), body.shape)


def _may_start_with_zero_to_the_zero(builder: Builder, body: Term, index: Term, high: Term) -> bool:
    """The kernel gives x⁰ a value for x = 0 only where the 0 is written, so that term is set apart."""
    powers = [part for part in t.subterms(body) if part.op == "pow" and index in part.args[1].free]
    dependence = builder.context.dependence
    if (
        any(not t.is_integer(part.args[1], positive=True) for part in powers)
        or dependence.followers(index.data)
        or dependence.bounds(index.data)
    ):
        return False
    if any(part.op in t.BINDERS and index in part.free for part in t.subterms(body)):
        return False
    bases = (part.args[0] for part in powers if part.args[0].free)
    return any(high is t.INFINITY or base.shape != t.SCALAR or not builder.is_positive(base) for base in bases)


def _first_term(body: Term, index: Term) -> Term:
    """At 0, with each exponent that is then a number written as one."""
    for part in [part for part in t.subterms(body) if part.op == "pow" and part.args[1].free == {index}]:
        value = constant(Algebra((), MAX_OPERATIONS * 10).normal(t.substitute(part.args[1], {index: t.ZERO})))
        body = replace(body, part, t.power(part.args[0], t.number(value or 0)))
    return t.substitute(body, {index: t.ZERO})


def _with_binomials(body: Term, k: Term, n: Term) -> Term:
    """n!/(k! (n − k)!), for k up to n. The kernel would ask for (n − k)! at every k."""
    above, first, second = (t.operator("factorial", part) for part in (n, k, t.sub(n, k)))
    for below in (t.mul(first, second), t.mul(second, first)):
        body = replace(body, t.div(above, below), t.operator("binomial", n, k))
    return body


def _product_shape(sizes: Unifier, draft: Draft, forms: list[Form]) -> Form:
    """In a product, an exponential or its mean is a scalar even of a capital, unless that is declared otherwise."""
    body = draft.args[0]
    if any(one.op == "exp" for one in (body, *body.args[:1])) and not any(
        part.op == "term" and part.data.shape != t.SCALAR for part in parts(draft)
    ):
        sizes.same(forms[0], t.SCALAR)
    return forms[0]


def _product(builder: Builder, draft: Draft, body: Term, index: Term, *limits: Term) -> Term:
    body, limits = indexed_by(body, index), (limits[0], last_place(body, index, limits[1]))
    if (all(map(t.is_integer, limits)) and body.shape == t.SCALAR) or body.shape == MISFIT:
        return product(body, index, *limits)
    name = Template(rf"\prod_{{{index.data}={HOLE}}}^{{{HOLE}}} \left[{HOLE}\right]", operators.PRODUCT)
    return t.apply(name, (*limits, closed(body, [index], Binding(counts=False))), body.shape)


SUM, PRODUCT = Construct(_sum), Construct(_product, _product_shape)  # (body, index, low, high)


def _finite_sum(r: Resolver, node: Node, run: Run) -> Draft:
    below, above = node.script("SUB") or _implied_index(r, node, run), node.script("SUP")
    start = tree_of(below.inner) if below and _is_range(below) else None
    if below is None or start is None or len(node.scripts) > 2:
        return opaque_binder(r, node, run)
    variables, low = start.members, None
    if variables[-1].kind == "chain":
        variables, low = (*variables[:-1], variables[-1].children[0]), variables[-1].children[1]
    names = [name for variable in variables if (name := plain_name(variable))]
    is_bare = low is None and above is None and all(name in COUNTING_LETTERS for name in names)
    is_series = above and node.text == r"\sum" and spell(above.inner).removeprefix("+") == r"\infty" and len(names) == 1
    is_series = is_series and low is not None and r"\infty" not in written(low)
    if len(names) != len(variables) or not (is_bare or is_series or (above and r"\infty" not in spell(above.inner))):
        return opaque_binder(r, node, run)
    origin = _origin(r, low, above) if low and above and node.text == r"\sum" else None
    if above:
        limits = [(r.expression(low) if low else known(t.ONE), end(r, above))] * len(names)
    else:  # over some range that is not named
        limits = [(known(t.ONE), known(t.dimension(f"n_{{{name}}}"))) for name in names]
        r.doubts.update({rf"the range of {name}": "" for name in names})
    indices = {name: known(t.index(name)) for name in names}
    outer = r.limits
    r.limits = outer | dict.fromkeys(names, (written(low) if low else "1", spell(above.inner) if above else ""))
    with r.binding(indices):
        draft = r.product(run) if node.text == r"\sum" else operand(r, run, names)
    r.limits = outer
    for name, (first, last) in reversed(list(zip(names, limits, strict=True))):
        draft = Draft(
            SUM if node.text == r"\sum" else PRODUCT, draft, indices[name], first, last, data=origin, place=node.lexeme
        )
    return draft


def _origin(r: Resolver, low: Node, above: Lexeme) -> Term | None:
    """For a sum from i or i + 1 to n, within a sum over i up to the same n: the number at which that one starts.

    It is read as the difference of two sums from there, since the kernel's i is not known to stop at n.
    """
    first, last = r.limits.get(written(low).replace(" ", "").removesuffix("+1"), ("", ""))
    return t.number(int(first)) if first in ("0", "1") and last == spell(above.inner) != r"\infty" else None


def _over_pairs(r: Resolver, node: Node, run: Run) -> Draft | None:
    """A sum over i < j, i ≤ j or i ≠ j, where both are new, or over j ≠ i within a sum over i."""
    below, above = node.script("SUB"), node.script("SUP")
    texts = [lexeme.text for lexeme in below.inner] if below else []
    sizes = sorted(r.usage.sizes)
    if below is None or node.text != r"\sum" or len(node.scripts) > 1 + bool(above):
        return None
    if texts[:2] == ["1", r"\leq"] and texts[5:6] == [r"\leq"] and len(texts) == 7 and not above:
        above, texts = below._replace(inner=below.inner[6:]), texts[2:5]
    if len(texts) != 3 or texts[1] not in ("<", r"\leq", r"\neq") or not {texts[0], texts[2]} < set("ijkl"):
        return None
    i, sign, j = texts
    fixed = [name for name in (i, j) if name in r.bound]
    last = spell(above.inner) if above else sizes[0] if len(sizes) == 1 else ""
    shown = {lexeme.text for factor in run.rest() for lexeme in descendants(lexemes_of(factor))}
    if not fixed and not {i, j} <= shown:  # the other letter is a limit, as in Σ_{j ≤ i} aⱼ
        return None
    if not fixed and sign == r"\neq" and i > j:  # j ≠ i is how the other indices than a given i are named
        return None
    if i == j or (fixed and (sign != r"\neq" or fixed != [j] or r.limits.get(j) != ("1", last))):
        return None
    count = r.script(above) if above else known(t.dimension(last or f"n_{{{j if fixed else i}}}"))
    r.doubts.update({} if above else {f"the range of {i}": ""})
    indices, outer = {name: known(t.index(name)) for name in (i, j)}, r.limits
    r.limits = outer | dict.fromkeys((i, j), ("1", last))
    with r.binding(indices):
        body = r.product(run)
    r.limits = outer
    inner = Draft(PAIRS, body, indices[i], indices[j], count, data=sign, place=node.lexeme)
    return inner if fixed else Draft(SUM, inner, indices[j], known(t.ONE), count, place=node.lexeme)


def _pairs(builder: Builder, draft: Draft, body: Term, i: Term, j: Term, count: Term) -> Term:
    body = indexed_by(indexed_by(body, i), j)
    if not t.is_integer(count):
        raise draft.unread("its limit is not known to be an integer")
    if draft.data == r"\neq":
        return t.sub(t.total(body, i, t.ONE, count), t.substitute(body, {i: j}))
    return t.total(body, i, t.ONE, t.sub(j, t.ONE) if draft.data == "<" else j)


PAIRS = Construct(_pairs)  # (body, i, j, n): the sum over i; `data` is the relation


def _implied_index(r: Resolver, node: Node, run: Run) -> Lexeme | None:
    """The i of `Σ x_i`, where it is the only index in sight."""
    usage = usage_in(*run.rest())
    found = {letter for _, letter in usage.subscripted if r.is_index(letter)}
    if (
        node.scripts
        or len(found) != 1
        or found & r.bound.keys()
        or any(other.text == node.text for other in run.rest())
    ):
        return None
    return node.lexeme.like("SUB", "_", node.lexeme.like("NAME", found.pop()))


def _is_range(script: Lexeme) -> bool:
    relations = [lexeme.text for lexeme in script.inner if lexeme.kind == "RELATION"]
    after = dropwhile(lambda lexeme: lexeme.text != "=", script.inner)
    return relations in ([], ["="]) and not any(lexeme.kind == "SEPARATOR" for lexeme in after)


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
    operator = operators.SUM if node.text == r"\sum" else operator_named(node.text)
    if not operator.is_partial and any(map(_is_endless, descendants(node.scripts))):
        operator = operators.SERIES
    text = Template(rf"{sign}{spell(node.scripts)} \left[{HOLE}\right]", operator)
    value = Value(text, text + run.written(), "free" if operator is operators.EXTREME_POINT else "operand")
    return Draft("apply", binder.over(body), *binder.parameters, data=value, place=node.lexeme)


def _is_endless(lexeme: Lexeme) -> bool:
    """Whether a part of a range may leave it without an end."""
    return lexeme.text in (r"\infty", r"\geq", ">", *letters.NUMBER_SETS)


def require_indices_inside(r: Resolver, node: Node) -> None:
    """In `Σ_i a_i + b_i` the last term is meant to be summed, though it stands outside."""
    summed: set[str] = set()
    if node.kind != "sum" or not any(
        factor.text == r"\sum" for child in node.children[:-1] for factor in _factors(child)
    ):
        return
    sign = node
    for k, child in enumerate(node.children):
        usage = usage_in(child)
        stray = summed & (usage.bare | {letter for _, letter in usage.subscripted}) - usage.indices
        if stray:
            cause = f"this term has the index {min(stray)} but is outside the sum: add brackets"
            raise unclear(child.lexeme, cause, taking_in(sign, _last_with(stray, node.children[k:])))
        if signs := [factor for factor in _factors(child) if factor.text == r"\sum"]:
            summed, sign = summed | usage.indices, signs[-1]


def _last_with(indices: set[str], terms: Sequence[Node]) -> Node:
    """Of the terms before the next sum that binds one of these indices, the last that has one."""
    within = list(takewhile(lambda term: indices.isdisjoint(usage_in(term).indices), terms))
    return next((term for term in reversed(within) if not indices.isdisjoint(free_in([term]))), terms[0])


def _factors(term: Node) -> Sequence[Node]:
    return (term.children[0] if term.kind == "signed" else term).factors
