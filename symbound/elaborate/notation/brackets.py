"""Brackets, bars, norms, inner products, fractions, roots and accents."""

from functools import partial

from symbound.elaborate.draft import Draft, Value, known, product, scalar_function
from symbound.elaborate.factors import Run
from symbound.elaborate.notation import arrays, calls, letters, limits, linear_algebra
from symbound.elaborate.notation.binders import over_all_letters
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.senses import Fork
from symbound.kernel import terms as t
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.lexemes import spell, unread
from symbound.syntax.operators import EVALUATION, HOLE, Template
from symbound.syntax.trees import Node, lexemes_of, tree_of, written
from symbound.syntax.usage import barred_name, plain_name, usage_in
from symbound.syntax.vocabulary import FROBENIUS

_WHICH_NORM = Fork("for the spectral norm", "for Frobenius's norm", r"write `\|A\|_2` or `\|A\|_F`")


def enclosed(r: Resolver, node: Node, run: Run) -> Draft | None:
    match node.kind:
        case "signed":  # after a multiplication sign
            return r.expression(node)
        case "group":
            return _group(r, node)
        case "fraction" if node.text == r"\frac":
            numerator, noted = r.expression(node.children[0]), len(r.after_d)
            draft = Draft("div", numerator, r.expression(node.children[1]), place=node.lexeme)
            if not any(one.text == "d" for one in lexemes_of(node.children[0])):  # then the d below is no differential
                del r.after_d[noted:]
        case "fraction":
            draft = _binomial(r, *(group.children[0] for group in node.children))
        case "root":
            draft = _root(r, node)
        case "accent":
            name = Template(f"{node.text}{{{HOLE}}}")
            draft = Draft("apply", r.expression(node.children[0]), data=Value(name, name, "operand"))
        case _:
            return None
    return r.raised(draft, node.scripts)


def _binomial(r: Resolver, above: Node, below: Node) -> Draft:
    if below.is_group("{"):
        below = below.children[0]
    inside, counts = calls.hollowed(r, below)  # several, in a multinomial coefficient
    name = calls.template_for(rf"\mathrm{{binom}}\left({HOLE}; {inside}\right)", below)
    return scalar_function(r"\mathrm{binom}" if inside == HOLE else name, r.expression(above), *counts)


def _root(r: Resolver, node: Node) -> Draft:
    radicand = r.expression(node.children[0]._replace(scripts=()))
    degree = r.script(node.lexeme) if node.lexeme.inner else known(t.TWO)
    value = t.literal(degree.data) if degree.op == "term" else None
    if value == 2:
        return Draft("sqrt", radicand, place=node.lexeme)
    if value and value % 2 == 0:
        return Draft("pow", radicand, Draft("div", known(t.ONE), degree), place=node.lexeme)
    # An odd root of a negative number is real, and the power 1/3 of one is undefined.
    return Draft("root", radicand, degree, place=node.lexeme)


def _group(r: Resolver, node: Node) -> Draft:
    inside = node.children[0]
    if value := limits.at_point(r, node):
        return value
    if _is_a_positive_part(node):
        return r.raised(r.expression(_with_zero(node)), node.scripts[1:])
    match node.text + node.marks[0].text:
        case "()" | "[]" if arrays.is_listed_row(node):
            draft = arrays.listed_row(r, node)
        case "()" | "[]" | r"\{\}":
            draft = r.expression(inside)
        case "{}":
            if inside.kind in ("sum", "signed") or (node.scripts and not _is_bracketed_already(inside)):
                raise unread(node.lexeme, "these braces group in the source but not in print: write brackets")
            draft = r.expression(inside)
        case "||" if letters.is_barred_name(r, node):
            draft = r.named_value(str(barred_name(node)), node.lexeme)
        case "||":
            draft = Draft("bars", r.expression(inside), data=_is_of_random_numbers(r, node), place=node.lexeme)
        case r"\|\|":
            return _norm(r, node)
        case r"\langle\rangle":
            return _inner_product(r, node)
        case r"\lfloor\rfloor" | r"\lceil\rceil":
            draft = scalar_function(Template(f"{node.text} {HOLE} {node.marks[0].text}"), r.expression(inside))
        case _:
            raise unread(node.lexeme, f"it is closed by `{node.marks[0].text}`")
    if subscript := node.script("SUB"):
        if node.text == "[" and node.script("SUP") and not letters.template(r, subscript)[1]:
            return limits.between_ends(r, node) or _between_limits(r, node)
        draft = letters.entry(r, draft, subscript, written(node))
    return r.raised(draft, node.without(node.script("SUB")).scripts)


def _is_of_random_numbers(r: Resolver, bars: Node) -> bool:
    """As |X + Y| and |X|ᵖ are in a formula with a mean and no transpose. A lone |X| may be a determinant."""
    capitals = {core(name) for name in usage_in(bars.children[0]).bare if is_capital(name)} - {"E"}
    has_a_mean = any(name.startswith(r"\mathbb{E}") for name in r.usage.mentioned) and not r.usage.transposed
    return (
        has_a_mean
        and {*capitals, "X"} <= set("XYZ")
        and bool(capitals)
        and bool(bars.scripts or bars.children[0].children)
    )


def _is_a_positive_part(node: Node) -> bool:
    """(x)₊ is one, and so is (a − b)⁺, unless its letters are those of a pseudoinverse."""
    if not node.is_group("(", "[") or not node.scripts or spell(node.scripts[0].inner) != "+":
        return False
    inside = node.children[0]
    is_a_number = inside.kind != "run" and not any(is_capital(x) or is_bold(x) for x in usage_in(inside).bare)
    return inside.kind not in ("list", "chain") and (node.scripts[0].kind == "SUB" or is_a_number)


def _with_zero(group: Node) -> Node:
    like = group.lexeme.like
    rest = (like("SEPARATOR", ","), like("NUMBER", "0"), like("CLOSE", ")"))
    return tree_of((like("OPERATOR", r"\max"), like("OPEN", "("), *lexemes_of(group.children[0]), *rest))


def _between_limits(r: Resolver, node: Node) -> Draft:
    """[F]_a^b does not show its variable, so each of its letters may be that."""
    if len(node.scripts) != 2:
        raise unread(node.scripts[-1], "a difference between two limits has two scripts")
    ends = [usage_in(node._replace(children=(), kind="MARK")).mentioned, usage_in(node.children[0]).mentioned]
    name = Template(rf"\left[{HOLE}\right]{spell(sorted(node.scripts, key=lambda end: end.kind))}", EVALUATION)
    operands = over_all_letters(r, node.children[0], [letter for names in ends for letter in names])
    return Draft("apply", *operands, data=Value(name, name, "operand"), place=node.lexeme)


def _inner_product(r: Resolver, node: Node) -> Draft:
    inside, subscript = node.children[0], node.script("SUB")
    scripts = node.without(subscript).scripts
    if [mark.text for mark in inside.marks] not in ([","], [r"\mid"]):
        raise unread(node.lexeme, "an inner product has two members, with a comma between them")
    left, right = map(r.expression, inside.children)
    kind = spell(subscript.inner) if subscript else ""
    weight = letters.lookup(r, subscript) if subscript else None
    if subscript and weight and weight.op == "term" and weight.data.shape != t.SCALAR:
        return r.raised(product(Draft("transpose", left), r.script(subscript), right), scripts)
    if kind in ("", "2", *FROBENIUS):
        return r.raised(
            Draft("inner", left, right, data="F" if kind in FROBENIUS else None, place=node.lexeme), scripts
        )
    below, varying = letters.template(r, subscript)
    return r.raised(
        scalar_function(Template(rf"\langle {HOLE}, {HOLE} \rangle{below}"), left, right, *varying), scripts
    )


def _is_frobenius(r: Resolver, norm: Node) -> bool:
    """A bare norm of a matrix is the spectral one, but what is false only for that raises no alarm."""
    if r.in_hypotheses:
        r.doubts["which norm of a matrix is meant"] = ""
    return r.choices.takes_second(_WHICH_NORM, norm.lexeme, leans=True)


def _norm(r: Resolver, node: Node) -> Draft:
    operand, subscript = r.expression(node.children[0]), node.script("SUB")
    if (star := node.script("LABEL")) and spell(star.inner) == "*":  # the dual of that norm
        template, varying = letters.template(r, subscript, star)
        dual = scalar_function(Template(rf"\|{HOLE}\|{template}"), operand, *varying)
        return r.raised(dual, node.without(subscript, star).scripts)
    scripts = node.without(subscript).scripts
    kind = spell(subscript.inner) if subscript else ""
    if subscript is None:  # only its shape will tell whether there is a choice
        is_frobenius = partial(_is_frobenius, r, node)
        return r.raised(Draft("norm", operand, data=is_frobenius, place=node.lexeme), scripts)
    if kind in ("2", r"\ell_{2}", *linear_algebra.SPECTRAL, *FROBENIUS):
        return r.raised(Draft("norm", operand, data="F" if kind in FROBENIUS else None, place=node.lexeme), scripts)
    weight = letters.lookup(r, subscript)
    if weight is None or (weight.op == "term" and weight.data.shape == t.SCALAR):
        template, varying = letters.template(r, subscript)
        opaque = scalar_function(Template(rf"\|{HOLE}\|{template}"), operand, *varying)
        return r.raised(linear_algebra.other_norm(r, opaque, kind), scripts)
    square = product(Draft("transpose", operand), r.script(subscript), operand)
    if scripts and [lexeme.text for lexeme in scripts[0].inner] == ["2"]:
        return r.raised(square, scripts[1:])
    return r.raised(Draft("sqrt", square, place=node.lexeme), scripts)


def _is_bracketed_already(node: Node) -> bool:
    """Whether a script after the node would, in print too, belong to all of it."""
    is_call = len(node.factors) == 2 and node.factors[1].kind == "group" and plain_name(node.factors[0]) is not None
    return node.kind != "run" or is_call
