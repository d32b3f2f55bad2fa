"""The Gram matrix Vₜ = V₀ + Σ xₛxₛᵀ of a linear bandit, and the elliptical potential lemma."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate.document.identities.common import Identity
from symbound.syntax.families import Member, as_a_member, letters_of, members_in, with_indices
from symbound.syntax.formulas import Formula, parse, with_sides
from symbound.syntax.indices import Time, time_in

_OUTER = r"(?P<point>[^+^]+?) ?(?P=point)\^\{(\\top|T)\}"
_SUMMED = re.compile(rf"(?P<start>[^+]+)\+\\sum_\{{(?P<index>\\?\w+)=1\}}\^\{{(?P<end>[^{{}}]+)\}} ?{_OUTER}")
_RANGE = re.compile(r"\\(?:sum|prod)_\{(?P<index>\w)=1\}\^\{(?P<end>\w)\}")
_WORDS = "the elliptical potential lemma"


def _gram_matrix(formula: Formula) -> tuple[Member, int, re.Match[str]] | None:
    """The matrix, by how much its time is ahead of its last point, and the parts of its formula."""
    head = as_a_member(formula.sides[0].lexemes) if formula.sides and formula.sides[1].text == "=" else None
    found = _SUMMED.fullmatch(formula.sides[2].spelling) if formula.sides and head else None
    if not (head and found and len(head.indices) == 1):
        return None
    time, end = time_in(head.indices[0]), time_in(found["end"])
    if not (time and end and time.letter == end.letter) or time.letter in letters_of(
        f"{found['start']}+{found['point']}"
    ):
        return None
    return head, time.shift - end.shift, found


def elliptical_potentials(step: Formula, stated: Sequence[Formula]) -> Iterator[Identity]:
    """Σ log(1 + ‖xₜ‖²) in the norm of Vₜ₋₁⁻¹ is log det V_T − log det V₀."""
    limits = _RANGE.search(step.spelling) if r"\det" in step.spelling else None
    for head, lead, parts in filter(None, map(_gram_matrix, stated)) if limits else ():
        assert limits
        if all(member.family != head.family for member in members_in(step)):
            continue
        index, end = limits["index"], limits["end"]
        before, last = head.at(0, str(Time(index, lead - 1))), head.at(0, str(Time(end, lead)))
        first = own if (own := head.at(0, str(lead))) in step.spelling else f"({parts['start']})"
        point = with_indices(parts["point"], {parts["index"]: index})
        square = rf"\|{point}\|_{{{before}^{{-1}}}}^{{2}}"
        over, ratio = f"_{{{index}=1}}^{{{end}}}", rf"\frac{{\det({last})}}{{\det({first})}}"
        if r"\prod" in step.spelling:
            text = rf"\prod{over} (1 + {square}) = {ratio}"
        elif r"\min" in step.spelling:
            text = rf"\sum{over} \min(1, {square}) \leq 2 \ln({ratio})"
        else:
            text = rf"\sum{over} \ln(1 + {square}) = \ln({ratio})"
        yield _WORDS, with_sides(parse(text))
        return
