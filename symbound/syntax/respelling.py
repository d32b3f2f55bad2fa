"""Other readings of a formula's notation, for a step that does not hold as it is typed."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import pairwise

from symbound.syntax.abbreviations import GREEK_OPERATORS
from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula, on_each_side, parse, with_sides
from symbound.syntax.lexemes import THIN, Lexeme, descendants, spell
from symbound.syntax.trees import Node, lexemes_of, nodes_in, written
from symbound.syntax.usage import DENSITIES, has_lone_argument, has_several_arguments, is_transpose, plain_name

_ENDS = ("SIGN", "JOIN", "CLOSE", "RELATION", "SEPARATOR", "SUP")
_HILBERT_SPACE = re.compile(r"(?:\\math(?:cal|scr|bb)\{[A-Z]\}|[HKk]|L\^\{2\})(?:_\{[^{}]+\})?")
_LOG_OVER = re.compile(
    r"(\\l(?:og|n)) ?([A-Za-z]|\d+|\|\\mathcal\{[A-Z]\}\|)/((?:\\[a-z]+|[A-Za-z])(?![a-z_^{])|(?=\())"
)
_ENTRY_OF_A_TRANSPOSE = re.compile(r"\((?:\\mathbf\{)?([A-Z])\}?\^\{(?:\\top|T)\}\)_\{([a-z1-9]),?([a-z1-9])\}")
_UNIFORM = r"_{\infty}"


def _changed(formula: Formula, change: Callable[[Lexeme, Sequence[Lexeme]], Lexeme]) -> Formula:
    """`change` is given each lexeme and the two after it."""

    def each(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
        for k, lexeme in enumerate(lexemes):
            lexeme = change(lexeme, lexemes[k + 1 : k + 3])
            yield lexeme._replace(inner=tuple(each(lexeme.inner))) if lexeme.inner else lexeme

    @on_each_side
    def side(one: Formula) -> Formula:
        lexemes = tuple(each(one.lexemes))
        return one if lexemes == one.lexemes else Formula(lexemes, spell(lexemes), one.tokens)

    return side(formula)


def with_greek_operators(formula: Formula, indices: Set[str]) -> Formula:
    """Πᵢ aᵢ and Σᵢ aᵢ as a product and a sum, if the other side runs over i. Mostly Σₖ is a covariance."""
    indices = indices or {index for letter, index in formula.usage.subscripted if letter == r"\Pi" and index in "ij"}
    return on_each_side(lambda side: _with_operators(side, indices - side.usage.indices))(formula)


def _with_operators(formula: Formula, indices: Set[str]) -> Formula:
    def operator(lexeme: Lexeme, after: Sequence[Lexeme]) -> Lexeme:
        is_counted = lexeme.text in GREEK_OPERATORS and after[1:] and spell(after[0].inner) in indices
        if is_counted and after[0].kind == "SUB" and after[1].kind not in _ENDS:
            return lexeme._replace(kind="OPERATOR", text=GREEK_OPERATORS[lexeme.text])
        return lexeme

    return _changed(formula, operator) if any(one.text in GREEK_OPERATORS for one in formula.lexemes) else formula


def in_two_weights(formulas: Sequence[Formula]) -> set[str]:
    """The bold letters that stand plain in the first formula, as where Aᵢⱼ is an entry of 𝐀."""
    own = {one.text for one in descendants(formulas[0].lexemes) if one.kind == "NAME"}
    everywhere = {one.text for formula in formulas for one in formula.lexemes}
    return {bold for name in own if (bold := rf"\mathbf{{{name}}}") in everywhere}


def without_bold(formula: Formula, letters: Set[str]) -> Formula:
    return _changed(formula, lambda one, _: one._replace(text=one.text[8:-1]) if one.text in letters else one)


@on_each_side
def with_entries_of_transposes(formula: Formula) -> Formula:
    """(Aᵀ)ᵢⱼ as Aⱼᵢ. The entries of a bold letter are plain."""
    is_in_doubt = not formula.fault and _ENTRY_OF_A_TRANSPOSE.search(formula.spelling)
    return (
        respelled(_ENTRY_OF_A_TRANSPOSE.sub(r" \1_{\3\2}", written(formula.tree)), formula) if is_in_doubt else formula
    )


def with_partials(formula: Formula, index: str) -> Formula:
    """∇ᵢf as ∂ᵢf."""

    @on_each_side
    def side(one: Formula) -> Formula:
        sign, text = rf"\nabla_{{{index}}}", "" if one.fault else written(one.tree)
        return parse(text.replace(sign, rf"\partial_{{{index}}}")) if sign in text else one

    return side(formula)


@on_each_side
def with_usual_logarithms(formula: Formula) -> Formula:
    """log K/T as (log K)/T, but log 1/x and log K/δ as the logarithms of quotients."""

    def bracketed(found: re.Match[str]) -> str:
        sign, first, second = found.groups()
        if first == "1" or second == r"\delta":
            return f"{sign}({first}/{second})" if second else found[0]  # before a bracket it stays in doubt
        return f"({sign}({first}))/{second}"

    is_in_doubt = "/" in formula.spelling and not formula.fault and _LOG_OVER.search(formula.spelling)
    return respelled(_LOG_OVER.sub(bracketed, written(formula.tree)), formula) if is_in_doubt else formula


def with_usual_divisors(formula: Formula) -> Formula:
    """η ≤ 1/2L as η ≤ 1/(2L), where a parameter is given and nothing else follows the slash."""
    sides = with_sides(formula).sides if "/" in formula.spelling and not formula.fault else None
    if not sides or not plain_name(sides[0].tree):
        return formula
    factors = sides[2].tree.factors
    signs = [k for k, node in enumerate(factors) if node.kind == "JOIN"]
    below = factors[signs[0] + 1 :] if [factors[k].text for k in signs] == ["/"] else ()
    are_close = all(node.kind in ("NAME", "NUMBER", "root") and node.lexeme.gap < THIN for node in below)
    if len(below) < 2 or not are_close:
        return formula
    above, divisor = (spell(x for node in nodes for x in lexemes_of(node)) for nodes in (factors[: signs[0]], below))
    return with_sides(parse(f"{sides[0].spelling} {sides[1].text} {above}/({divisor})"))


def only_inner_product(step: Formula) -> str:
    """The subscript of ⟨u, v⟩_ℋ, if each inner product and norm of the step has it and nothing is transposed."""
    groups = (
        [node for node in nodes_in(step.tree) if node.is_group(r"\langle", r"\|")] if "rangle_" in step.spelling else []
    )
    spaces = {spell(below.inner) if (below := node.script("SUB")) else "" for node in groups}
    are_pairs = all(len(node.children[0].members) == 2 for node in groups if node.text == r"\langle")
    has_transpose = any(map(is_transpose, descendants(step.lexemes)))
    if len(spaces) != 1 or not are_pairs or has_transpose:
        return ""
    space = spaces.pop()
    is_fixed = not any(f"_{{{index}}}" in space for index in step.usage.indices)
    return space if is_fixed and _HILBERT_SPACE.fullmatch(space) else ""


def without_space(formula: Formula, space: str) -> Formula:
    """A formula with any other inner product or norm is made unreadable, since it would be taken for this one."""
    own = only_inner_product(formula) if not formula.fault else space
    if own != space and any(
        one.text in (r"\rangle", r"\|") or is_transpose(one) for one in descendants(formula.lexemes)
    ):
        return parse("")

    @on_each_side
    def side(one: Formula) -> Formula:
        return respelled(
            re.sub(rf"(\\rangle|\\\|)(\^\{{2\}})?_\{{{re.escape(space)}\}}", r"\1\2 ", written(one.tree)), one
        )

    return side(formula) if own == space and not formula.fault else formula


def respelled(text: str, like: Formula) -> Formula:
    """The formula of a text, or the old one if that is the same or cannot be read."""
    has_array = any(one.kind == "ARRAY" for one in like.lexemes)  # which is not spelled as LaTeX
    return like if has_array or text == written(like.tree) or parse(text).fault else parse(text)


def with_suprema(formula: Formula, step: Formula) -> Formula:
    """‖U − V‖_∞ as the supremum of |U(s) − V(s)|, where the step calls U and V."""
    calls = [name for name in step.mentions if name.endswith(")") and name.partition("(")[0] in step.usage.called]
    arguments = {name.partition("(")[0]: name[name.index("(") + 1 : -1] for name in reversed(calls)}

    @on_each_side
    def side(one: Formula) -> Formula:
        text = written(one.tree)
        for norm in (node for node in nodes_in(one.tree) if node.is_group(r"\|") and spell(node.scripts) == _UNIFORM):
            terms = norm.children[0].children if norm.children[0].kind == "sum" else norm.children
            names = [plain_name(term) or "" for term in terms]
            if len(points := {arguments[name] for name in names if name in arguments}) and all(names):
                point, signs = max(points, key=lambda x: (len(x), x)), ("", *(x.text for x in norm.children[0].marks))
                inside = "".join(f"{sign}{name}({point})" for sign, name in zip(signs, names, strict=True))
                text = text.replace(written(norm), rf"(\sup_{{{point}}} |{inside}|)")
        return respelled(text, one)

    return side(formula) if arguments and _UNIFORM in formula.spelling and not formula.fault else formula


@on_each_side
def with_means(formula: Formula) -> Formula:
    """Σ P(x | c) f(x), over all x, as the mean of f(x) under P(c)."""
    if formula.fault or r"\sum" not in formula.spelling:
        return formula
    text = written(formula.tree)
    for node in nodes_in(formula.tree):
        for k, (sign, law, group) in enumerate(zip(node.factors, node.factors[1:], node.factors[2:], strict=False)):
            below = sign.script("SUB") if sign.text == r"\sum" and len(sign.scripts) == 1 else None
            inside = group.children[0] if below and law.text in DENSITIES and group.is_group("(") else group
            if inside.kind != "list" or inside.marks[0].text != r"\mid" or group.scripts or not below:
                continue
            point, _, space = spell(below.inner).partition(r"\in")
            is_given = any(point in parse(written(member)).mentions for member in inside.members[1:])
            if written(inside.members[0]) == point and not is_given and is_everything(space.strip(), point):
                given = written(inside).partition(r"\mid")[2]
                rest = spell(x for one in node.factors[k + 3 :] for x in lexemes_of(one)).removeprefix(r"\cdot")
                mean = rf"\mathbb{{E}}_{{{point} \sim {written(law)}({given})}} [{rest or 1}]"
                text = text.replace(spell(x for one in node.factors[k:] for x in lexemes_of(one)), mean)
    return respelled(text, formula)


def is_everything(space: str, name: str) -> bool:
    """Whether a set is by custom that of all the values of a variable, as 𝒳 and ℝᵈ are for x."""
    is_reals = re.fullmatch(r"\\mathbb\{R\}(\^\{\w+\})?", space)
    is_named = re.fullmatch(r"\\?\w+(\{\w\})?", space) and core(space).lower() == core(name).lower()
    return bool(not space or is_reals or is_named)


def with_log_likelihood(step: Formula) -> Formula:
    """argmax p(θ) as argmax log p(θ), where only the other side has a logarithm."""
    if step.sides is None or step.fault or r"\arg" not in step.spelling:
        return step
    plain = [side for side in step.sides[::2] if not any(one.text in (r"\log", r"\ln") for one in side.lexemes)]
    if len(plain) != 1 or plain[0].tree.text not in (r"\arg", r"\argmax", r"\argmin"):
        return step
    objective = plain[0].tree.factors[1 + (plain[0].tree.text == r"\arg") :]
    factors = [one for one in objective if one.text != r"\prod"]
    if (
        not factors
        or not all(one.text in DENSITIES for one in factors[::2])
        or any(x.text != "(" for x in factors[1::2])
    ):
        return step
    side, text = plain[0].spelling, spell(lexeme for one in objective for lexeme in lexemes_of(one))
    return respelled(step.spelling.replace(side, rf"{side.removesuffix(text)} \log({text})"), step)


@on_each_side
def with_powers_of_values(formula: Formula) -> Formula:
    """f²(x) as f(x)²."""
    text = "" if formula.fault else written(formula.tree)
    for function, group in powers_of_functions(formula):
        power = function.script("SUP")
        call = written(function.without(power)) + written(group)
        text = text.replace(
            written(function) + written(group), rf" \left({call}\right){spell([power] if power else [])}"
        )
    return respelled(text, formula) if text else formula


def powers_of_functions(formula: Formula) -> Iterator[tuple[Node, Node]]:
    """A name with a number above it, and the lone argument that follows."""
    for node in nodes_in(formula.tree) if not formula.fault else ():
        for function, group in pairwise(node.factors):
            power = function.script("SUP") if function.kind == "NAME" and function.text != "e" else None
            if power and spell(power.inner) in ("2", "3", "4") and group.is_group("(") and not group.scripts:
                yield from [(function, group)] * (has_lone_argument(group) or has_several_arguments(group))


@on_each_side
def with_logarithms_of_averages(formula: Formula) -> Formula:
    """log (1/n) Σᵢⁿ aᵢ with brackets round the average."""
    text = "" if formula.fault else written(formula.tree)
    for run in (node.children for node in nodes_in(formula.tree) if node.kind == "run") if r"\sum" in text else ():
        for k, (function, weight, sign) in enumerate(zip(run, run[1:], run[2:], strict=False)):
            count = re.fullmatch(r"\\frac\{1\}\{\|?(.+?)\|?\}", written(weight))
            is_an_average = count and sign.text == r"\sum" and spell(sign.scripts).endswith(count[1] + "}")
            if is_an_average and written(function) in (r"\log", r"\ln"):
                operand = spell(x for node in run[k + 1 :] for x in lexemes_of(node))
                text = text.replace(function.text + operand, f"{function.text}({operand})")
    return respelled(text, formula) if text else formula
