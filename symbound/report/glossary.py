"""What a statement's letters are, and in what sense it holds, as sentences with $mathematics$."""

import re
from collections.abc import Callable, Sequence

from symbound.kernel.terms import MISFIT, SCALAR, Shape, dimension
from symbound.letters import Letter
from symbound.printing import name_latex, term_latex
from symbound.printing.breaking import width
from symbound.printing.names import formula_box
from symbound.verdict import Qualifier

from .prose import LONGEST_FORMULA, listed

_ARTICLE = re.compile(r"^(?:The|An|A(?= [a-z]{2})(?! (?:times|plus|minus|inverse|transposed?|squared)\b))(?= )")
MOST_LETTERS = 40
WIDEST = 9.0  # ems of a name, or of a definition that is repeated


def space(shape: Shape) -> str:
    sizes = () if shape == SCALAR else shape[:1] if shape[1] == 1 else shape
    exponent = r" \times ".join(
        f"({x})" if " + " in x and sizes[1:] else x for x in map(term_latex, map(dimension, sizes))
    )
    return r"\mathbb{R}" + f"^{{{exponent}}}" * bool(exponent)


def explained(letters: Sequence[Letter], defined_at: Callable[[str], str] = lambda _: "") -> str:
    """Such as "$A \\in ..$ is the Hessian and $x, y \\in ..$". `defined_at` says where a name is defined."""
    phrases: list[str] = []
    plain: dict[Shape | None, list[str]] = {}  # None for the sizes
    verb = "is "  # said once in a run of meanings
    for term, meaning in letters[:MOST_LETTERS]:
        name = term_latex(term) if term.op in ("named", "item") else name_latex(term.data)
        if term.shape == MISFIT or (term.op == "apply" and not meaning) or not _is_inline(name):
            continue
        if term.op == "named" and not term.args[1:] and _is_inline(body := term_latex(term.args[0])):
            name += f" = {body}"
        elif term.op == "named" and not meaning:
            meaning = f"as in {place}" if (place := defined_at(term.data)) else "as defined above"
        elif term.op == "named":
            meaning = f"{meaning} {defined_at(term.data)}".strip()
        elif not meaning:
            plain.setdefault(None if term.op == "dimension" else term.shape, []).append(name)
            continue
        elif term.shape != SCALAR and term.op != "apply":
            name += rf" \in {space(term.shape)}"
        meaning = _ARTICLE.sub(lambda article: article[0].lower(), meaning)
        has_article = meaning.startswith(("the ", "a ", "an "))
        phrases.append(f"${name}$ {verb if has_article else 'is '}{meaning}" if meaning else f"${name}$")
        verb = "" if has_article and len(letters) > 2 else "is "
    for shape, names in plain.items():
        if shape:
            phrases.append(rf"${'$, $'.join(names)} \in {space(shape)}$")
        else:
            phrases.append(
                f"${'$, $'.join(names)}$ {'are positive integers' if names[1:] else 'is a positive integer'}"
            )
    return listed(phrases, comma=True)


def _is_inline(latex: str) -> bool:
    box = formula_box(latex) if len(latex) <= LONGEST_FORMULA else None
    return box is not None and width(box) <= WIDEST


def qualified(qualifiers: Sequence[Qualifier], named: Callable[[str], str] = str) -> str:
    """Two results that each hold with probability 1 − δ do not hold together with it, so each is named."""
    if len(qualifiers) < 2:
        return "".join(one.words for one in qualifiers)
    events = [f"{named(one.source) or 'a hypothesis'} (which holds {one.words})" for one in qualifiers]
    return f"on the event that {', '.join(events[:-1])} and {events[-1]} {'all' if events[2:] else 'both'} hold"
