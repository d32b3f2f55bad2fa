"""What a statement says besides its own relation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbound.elaborate.shapes.inference import COUNT_LETTERS
from symbound.outline.chains import Link
from symbound.outline.statements import EQUALS, Statement
from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.formulas import Formula, parse, related, with_sides
from symbound.syntax.indices import at_member, timed
from symbound.syntax.lexemes import SCRIPTS, enclosed, is_word, letters_in, spell, split, with_depths
from symbound.syntax.sentences import Display
from symbound.syntax.trees import written
from symbound.syntax.usage import plain_name, squared_name
from symbound.syntax.vocabulary import FACTS, SCALAR_ORDERS

_STEP_SIZES = (r"\eta", r"\alpha", r"\gamma", r"\lambda", r"\tau", r"\epsilon", "h", "s", "t")
_VARIABLE = r"(?:[a-z]|\\[a-z]+|\\mathbf\{\\?[a-z]+\})(?:'|_\{[12]\})?"
_LIPSCHITZ_GRADIENT = re.compile(
    rf"\\\|\\nabla ?(?P<f>[A-Za-z](?:_\{{[a-z]\}})?)\((?P<x>{_VARIABLE})\)-\\nabla ?(?P=f)\((?P<y>{_VARIABLE})\)\\\|"
    rf"\\leq ?(?P<L>(?:[A-Z]|\\[a-z]+)(?:_\{{\w\}})?)\\\|(?P<u>{_VARIABLE})-(?P<v>{_VARIABLE})\\\|"
)
_AVERAGE = re.compile(r"\\frac\{1\}\{(\w)\}\\sum_\{\w=1\}\^\{\1\} ?[\w\\]+_\{\w\}\(")
_SUBDIFFERENTIAL = re.compile(r"\\partial ?((?:\\ell|\\[Pp]si|[A-Za-z])(?:_\{\w\})?)\(([^(),+-]+|\w_\{\w[+-]1\})\)")
_NOT_CONVEX = re.compile(r"(?i)clarke|fr[ée]chet|limiting|supergrad|concave|(non-?|not |weakly )convex")
_GAUSSIANS = (r"\mathcal{N}", r"\mathrm{Normal}")
_POSITIVE_LAWS = re.compile(
    r"\\mathrm\{(Gam(ma)?|Beta?|Exp|Poi(ss?|sson)?|Wald|Weibull|Rayleigh|Pareto|IG|InvGam(ma)?)\}"
)
_LAW = re.compile(r"(\\math(?:cal|rm)\{\w+\})\(([^;]+)\)")
_RANDOM_VARIABLE = re.compile(r"random variable\s*@|@\s*(is|be) an? ([\w-]+,? ){0,3}random variable")
_SPHERE = re.compile(r"(S|\\math(bb|cal)\{S\})\^\{[dnpm](_\{\w\})?-1\}")
_SIMPLEX = re.compile(r"\\Delta(?:[_^]\{([A-Za-z])(?:-1)?\}|\(\[([A-Za-z])\]\))")
_CONDITION = (";", "|", r"\mid")
_OPTIMA = {"argmin": r"\leq", "argmax": r"\geq"}


def may_order_matrices(one: Statement) -> bool:
    """`A > 0` may mean that A is definite, and must not make it a scalar."""
    names = (side.head.name for side in (one.link.left, one.link.right) if side.head and not side.head.is_call)
    names = (name for name in names if not (name.startswith(("|", r"\Delta_")) or is_word(name)))
    is_ordered = one.link.relation in SCALAR_ORDERS and not any(map(_is_a_size, (one.link.left, one.link.right)))
    return is_ordered and any(map(may_be_an_array, names)) and not is_a_variable(one.display)


def _is_a_size(side: Formula) -> bool:
    """A side that starts with a norm, or has a root or a norm and no letter that may be an array."""
    texts, letters = [lexeme.text for lexeme in side.lexemes], letters_in(side.lexemes)
    if texts[:1] == [r"\|"]:
        return "I" not in letters
    return bool({r"\|", r"\sqrt"} & {*texts}) and not any(map(may_be_an_array, letters))


def is_a_variable(display: Display) -> bool:
    """As in "a random variable X ≥ 0" and "X is a non-negative random variable"."""
    return _RANDOM_VARIABLE.search(f"{display.lead[-40:]}@{display.tail[:60]}") is not None


def may_be_an_array(name: str) -> bool:
    return is_bold(name) or (is_capital(name) and core(name) not in (*COUNT_LETTERS, "G", "R"))


def of_parameters(formula: Formula) -> Iterator[str]:
    """What a law asks of its parameters: a symmetric covariance, a positive σ in σ², a positive shape or rate."""
    lexemes = formula.lexemes
    for k, (law, opener) in enumerate(pairwise(lexemes)):
        is_gaussian = law.text in _GAUSSIANS
        if opener.kind == "OPEN" and (is_gaussian or _POSITIVE_LAWS.fullmatch(law.text)):
            inside = enclosed(lexemes, k + 1)
            starts = [n + 1 for n, (x, depth) in enumerate(with_depths(inside)) if x.text in _CONDITION and not depth]
            parameters = [formula.part(one) for one in split(inside[max(starts, default=0) :], "SEPARATOR", ",")]
            if is_gaussian and len(parameters) == 2:
                yield from _of_a_covariance(parameters[1])
            elif not is_gaussian:
                names = (one.head.name for one in parameters if one.head and not one.head.is_call)
                yield from (f"{name} > 0" for name in names if not may_be_an_array(name))


def _of_a_covariance(covariance: Formula) -> Iterator[str]:
    if any(lexeme.kind == "SIGN" for lexeme in covariance.lexemes):
        return
    if not covariance.fault and (deviation := squared_name(covariance.tree)):
        yield from [f"{deviation} > 0"] * (not is_bold(deviation))
        return
    matrices = [name for name in covariance.mentions if is_capital(name) and core(name) != "I"]
    if (
        len(matrices)
        == 1
        == sum(x.kind == "NAME" and is_capital(x.text) and core(x.text) != "I" for x in covariance.lexemes)
    ):
        yield rf"{matrices[0]} = {matrices[0]}^\top"
    scalars = [name for name in covariance.mentions if not is_capital(name) and not is_bold(name)]
    if len(scalars) == 1:
        yield f"{scalars[0]} > 0"


def optimality(one: Statement) -> Iterator[Formula]:
    """From x* = argmin f(x): f(x*) ≤ f(x), and ∇f(x*) = 0 if nothing restricts x."""
    link, head = one.link, one.link.left.head
    start = next((k for k, lexeme in enumerate(link.right.lexemes[:3]) if lexeme.kind == "SUB"), 0)
    if not start or head is None or head.is_call or link.continues or link.relation not in ("=", r"\in"):
        return
    sign = _OPTIMA.get(re.sub(r"mathrm|\W", "", spell(link.right.lexemes[:start])))
    (variable, *domain), body = link.right.lexemes[start].inner, link.right.lexemes[start + 1 :]
    if not sign or variable.kind != "NAME" or (domain and domain[0].text != r"\in"):
        return
    objective = link.right.part(body)
    at_point = at_member(
        related(objective, variable.like("RELATION", sign), objective), variable.text, link.left.lexemes
    )
    if at_point is None or at_point.sides is None or (value := at_point.sides[0]).spelling == objective.spelling:
        return
    yield related(value, at_point.sides[1], objective)
    is_free = not domain or link.right.part(domain[1:]).is_whole_space
    if is_free and [lexeme.kind for lexeme in body] == ["NAME", "OPEN", "NAME", "CLOSE"]:
        yield with_sides(parse(rf"\nabla {value.spelling} = 0"))


def by_each_member(one: Statement) -> Iterator[Formula]:
    """From η ≤ min{a, b} and from η = min{a, b}: η ≤ a and η ≤ b."""
    link = one.link
    if link.continues or not link.left.head or link.left.head.is_call or len(link.right.tree.factors) != 2:
        return
    sign, group = link.right.tree.factors
    relations = {r"\min": (r"\leq", "<", "="), r"\max": (r"\geq", ">", "=")}.get(sign.text)
    if relations and link.relation in relations and group.is_group("(", r"\{") and not (sign.scripts or group.scripts):
        inside = group.children[0]
        members = inside.members if all(mark.text == "," for mark in inside.marks) else ()
        bounds = (parse(f"{link.left.spelling} {relations[0]} {written(member)}") for member in members)
        yield from (with_sides(bound) for bound in bounds if members[1:] and not bound.fault)


def of_a_usual_set(one: Statement) -> Iterator[Formula]:
    """A point of the sphere has the norm 1, and the entries of one of the simplex add up to 1."""
    link = one.link
    members = link.left.tree.members if link.relation == r"\in" and not link.left.fault else ()
    for name in filter(None, map(plain_name, members)):
        if _SPHERE.fullmatch(link.right.spelling) and not is_capital(name) and "radius" not in one.display.tail[:60]:
            yield with_sides(parse(rf"\|{name}\|^2 = 1"))
        elif simplex := _SIMPLEX.fullmatch(link.right.spelling):
            entry = f"{name[:-1]},i}}" if "_" in name else f"{name}_i"
            yield with_sides(parse(rf"\sum_{{i=1}}^{{{simplex[1] or simplex[2]}}} {entry} = 1"))
            yield with_sides(parse(rf"{entry} \geq 0"))


def subgradient(one: Statement) -> Iterator[Formula]:
    """From g ∈ ∂f(x): f(u) ≥ f(x) + ⟨g, u − x⟩."""
    match = _SUBDIFFERENTIAL.fullmatch(one.link.right.spelling) if one.link.relation == r"\in" else None
    if not match or _NOT_CONVEX.search(one.display.lead[-200:] + one.display.tail[:80]):
        return
    u = next((letter for letter in "uvyzw" if letter not in map(core, one.formula.mentions)), "")
    if u and one.link.left.head and not one.link.left.head.is_call:
        (function, x), g = match.groups(), one.link.left.spelling
        yield with_sides(parse(rf"{function}({u}) \geq {function}({x}) + \langle {g}, {u} - {x} \rangle"))


def radii(formula: Formula) -> Iterator[str]:
    """The B of ‖w‖ ≤ B, which may stand under a supremum."""
    for lexemes in (formula.lexemes, *(one.inner for one in formula.lexemes if one.kind == "SUB" and one.inner[4:])):
        sides = split(lexemes, "RELATION", r"\leq") if lexemes and lexemes[0].text in ("|", r"\|") else []
        if len(sides) == 2 and sides[1] and (head := formula.part(sides[1]).head) and not head.is_call:
            norm = formula.part(sides[0])
            yield from [head.name] * (not norm.fault and norm.tree.is_group(r"\|"))


def is_a_mean(value: Formula) -> bool:
    """Whether it is an expectation, or is the average of functions fᵢ and no more."""
    is_an_average = _AVERAGE.match(value.spelling) and not value.fault and value.tree.kind == "run"
    has_more = not value.fault and value.tree.kind == "sum" and any("E" not in written(x) for x in value.tree.children)
    return ("E" in value.spelling and not has_more) or bool(is_an_average)


def step_size(one: Statement) -> str:
    """The letter η of an update such as x_{t+1} = x_t − η_t ∇f(x_t), which may stand within a projection."""
    head, right = one.link.left.head, one.link.right.lexemes
    is_update = head and not head.is_call and (one.is_assignment or timed(head.name)) and not one.link.continues
    plain = [lexeme.text for lexeme in right if lexeme.kind not in SCRIPTS] if is_update else []
    for sign, size, direction in zip(plain, plain[1:], plain[2:], strict=False):
        if sign == "-" and size in _STEP_SIZES and (direction == r"\nabla" or core(direction) == "g"):
            return size
    return ""


def from_start_of_chain(one: Statement, carried: Sequence[Link]) -> Iterator[Formula]:
    """What the chain has shown so far of its first side."""
    links = one.chain.links if one.chain and one.link.continues and one.link in one.chain.links else []
    so_far = [*carried, *links[: links.index(one.link) + 1]] if links else []
    signs = [link.sign for link in so_far if link.relation not in (*EQUALS, ":=")] or [one.link.sign]
    directions = {FACTS.get(sign.text, "?")[0] for sign in signs if sign}
    if so_far[1:] and len(directions) == 1 and directions <= set("=<>") and signs[0] and not so_far[0].left.fault:
        yield related(so_far[0].left, signs[0], one.link.right)


def law_as_a_density(one: Statement) -> Iterator[Formula]:
    """After X ∼ Gam(a, b), the density f_X or p of x is Gam(x; a, b)."""
    link = one.link
    match = _LAW.fullmatch(link.right.spelling) if link.relation == r"\sim" and not link.continues else None
    if (
        match
        and re.fullmatch("[A-Z]", link.left.spelling)
        and not link.right.fault
        and len(link.right.tree.factors) == 2
    ):
        x = link.left.spelling.lower()
        for density in (f"f_{{{link.left.spelling}}}", "p") if x not in link.right.mentions else ():
            yield with_sides(parse(f"{density}({x}) = {match[1]}({x}; {match[2]})"))


def weight_of_a_square(one: Statement) -> str | None:
    """The A of ‖x‖²_A = xᵀAx, as a subscript."""
    lexemes = one.link.left.lexemes
    scripts = {lexeme.kind: lexeme for lexeme in lexemes[-2:]}
    if one.link.relation != "=" or scripts.keys() != {"SUB", "SUP"} or lexemes[0].text != r"\|":
        return None
    return spell([scripts["SUB"]]) if one.link.right.usage.transposed else None


def smoothness(one: Statement) -> Iterator[Formula]:
    """From ‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖ for all x and y: f is L-smooth."""
    found = _LIPSCHITZ_GRADIENT.fullmatch(one.formula.spelling.replace(r"\|_{2}", r"\|"))
    if found and {found["x"], found["y"]} == {found["u"], found["v"]} and found["x"] != found["y"]:
        yield parse(rf"{found['f']} \text{{ is }} {found['L']}\text{{-smooth}}")
