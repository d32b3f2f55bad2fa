"""The named densities that the kernel does not know."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from symbound.elaborate.document.identities.chance import holds
from symbound.elaborate.document.identities.common import Identity, equation, joined, operands
from symbound.printing import name_text
from symbound.syntax.formulas import Formula, parse
from symbound.syntax.lexemes import UPRIGHT_D, spell
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

_LAWS = re.compile(
    r"\\mathcal\{(N|W|U)\}|\\mathrm\{(Normal|Gam(ma)?|Beta?|Dir(ichlet)?|Exp|NG|NW|Wishart|Lap(lace)?)\}"
)
_SIZES = re.compile(r"\(2\\pi\)\^\{([a-zA-Z])([a-zA-Z])\}|\\frac\{([a-zA-Z])([a-zA-Z])\}\{2\}\\l(?:n|og)\(2\\pi\)")
_ORDER = re.compile(r"\\Gamma_\{([a-zA-Z])\}")
_COMPONENTS = re.compile(r"\\prod_\{([a-z])=1\}\^\{([a-zA-Z])\}")


def of_densities(step: Formula) -> Iterator[Identity]:
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral"):
        yield from _total_mass(integral)


def formulas_of_densities(step: Formula, others: Sequence[Formula]) -> Iterator[Identity]:
    """Of those in the step or in the `others`. The sizes are read off the normalising factor in the step."""
    calls = (call for one in (step, *others) if not one.fault for call in operands(one))
    named = {joined([head, group]): (head, group) for head, (group, *_) in calls if head.text in _FORMULAS}
    for head, group in named.values():
        inside = group.children[0] if group.is_group("(") and not (group.scripts or head.scripts) else group
        count, density = _FORMULAS[head.text]
        is_at_a_point = len(inside.members) == count and inside.marks[0].text in (";", r"\mid")
        if is_at_a_point and (value := density(step.spelling, *inside.members)):
            yield f"the usual formula of {name_text(head.text)}", equation(joined([head, group]), value)


def marginal_of_gaussians(step: Formula) -> Iterator[Identity]:
    """∫ 𝒩(y; Aw, R) 𝒩(w; μ, Σ) dw is 𝒩(y; Aμ, AΣAᵀ + R)."""
    for integral in (node for node in nodes_in(step.tree) if node.kind == "integral" and node.children):
        factors = [node for node in integral.children[0].factors if node.kind != "JOIN"]
        are_gaussian = len(factors) == 4 and all(written(head) == r"\mathcal{N}" for head in factors[::2])
        laws = [_at_a_point(group) for group in factors[1::2]] if are_gaussian and len(integral.marks) == 1 else []
        variable = spell(integral.marks[-1].inner)
        for (point, mean, noise), (own, centre, spread) in permutations(filter(None, laws), 2):
            *matrix, last = mean.factors
            fixed = (parse(written(node)).mentions for node in (point, noise, centre, spread, *matrix))
            if written(own) == written(last) == variable and not any(variable in names for names in fixed):
                a, sigma = f"({joined(matrix)})" * bool(matrix), f"({written(spread)})"
                covariance = rf"{a} {sigma} {a}^\top" if matrix else sigma
                value = rf"\mathcal{{N}}({written(point)}; {a} ({written(centre)}), {covariance} + {written(noise)})"
                yield "the marginal of a linear Gaussian model", equation(written(integral), value)


def _at_a_point(group: Node) -> tuple[Node, ...]:
    inside = group.children[0] if group.is_group("(") and not group.scripts else group
    return inside.members if len(inside.members) == 3 and inside.marks[0].text in (";", r"\mid") else ()


def _matrix_normal(text: str, *arguments: Node) -> str:
    if (sizes := _SIZES.search(text)) is None:
        return ""
    (n, p), (x, mean, rows, columns) = filter(None, sizes.groups()), (f"({written(one)})" for one in arguments)
    volume = rf"(2\pi)^{{{n} {p}}} \det{columns}^{{{n}}} \det{rows}^{{{p}}}"
    square = rf"\operatorname{{tr}}({columns}^{{-1}} ({x} - {mean})^\top {rows}^{{-1}} ({x} - {mean}))"
    return rf"\sqrt{{\frac{{1}}{{{volume}}}}} \cdot \exp(-\frac{{1}}{{2}} {square})"


def _wishart(text: str, *arguments: Node) -> str:
    if (order := _ORDER.search(text)) is None:
        return ""
    p, (x, scale, n) = order[1], (f"({written(one)})" for one in arguments)
    volume = rf"{order[0]}(\frac{{{written(arguments[2])}}}{{2}}) \sqrt{{2^{{{n} {p}}} \det{scale}^{{{n}}}}}"
    decay = rf"\exp(-\frac{{1}}{{2}} \operatorname{{tr}}({scale}^{{-1}} {x}))"
    return rf"\frac{{1}}{{{volume}}} \cdot \det{x}^{{({n} - {p} - 1)/2}} \cdot {decay}"


def _dirichlet(text: str, *arguments: Node) -> str:
    if (components := _COMPONENTS.search(text)) is None or not all(map(plain_name, arguments)):
        return ""
    product, total = components[0], components[0].replace("prod", "sum")
    x, weight = (
        f"{one.text}_{{{spell(one.scripts[0].inner) if one.scripts else ''} {components[1]}}}" for one in arguments
    )
    return rf"\frac{{\Gamma({total} {weight})}}{{{product} \Gamma({weight})}} \cdot {product} {{{x}}}^{{{weight} - 1}}"


_FORMULAS: dict[str, tuple[int, Callable[..., str]]] = {
    r"\mathrm{MN}": (4, _matrix_normal),
    r"\mathcal{W}": (3, _wishart),
    r"\mathrm{Wishart}": (3, _wishart),
    r"\mathrm{Dir}": (2, _dirichlet),
    r"\mathrm{Dirichlet}": (2, _dirichlet),
}


def _total_mass(integral: Node) -> Iterator[Identity]:
    """A named density has the integral 1 over all its values."""
    every = integral.children[0].factors if integral.children and len(integral.marks) == 1 else ()
    before, factors = [node for node in every[:-2] if node.text != r"\cdot"], every[-2:]
    if len(factors) == 2 and _LAWS.fullmatch(factors[0].text) and factors[1].is_group("("):
        inside, variable = factors[1].children[0], spell(integral.marks[0].inner)
        is_conditioned = inside.kind == "list" and inside.marks[0].text in (";", r"\mid")
        is_fixed = all(variable not in parse(written(member)).mentions for member in inside.members[1:])
        is_scaled = before and all(node.kind == "fraction" and not holds([node], variable) for node in before)
        if is_conditioned and is_fixed and written(inside.members[0]) == variable:
            scale = joined(before) if is_scaled else ""
            whole = rf"\int {scale} {joined(factors)} \, {UPRIGHT_D} {variable}"
            yield f"the meaning of the density {name_text(factors[0].text)}", equation(whole, scale or "1")
