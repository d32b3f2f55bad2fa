"""Short forms that stand for operators: ∃ and ∀ in an event, a ∨ b, [a < b], Π with a range, several laws in a mean."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from symbound.syntax.alphabet import core, is_bold, is_capital
from symbound.syntax.connectives import has_connectives, with_operations
from symbound.syntax.estimated_gradients import is_an_estimate, with_accented_signs
from symbound.syntax.lexemes import (
    SCRIPTS,
    TRANSPOSES,
    UPRIGHT_D,
    Lexeme,
    descendants,
    enclosed,
    spell,
    split,
    with_depths,
)
from symbound.syntax.ranges import index_range
from symbound.syntax.vocabulary import FACTS

_SIGNS = {r"\exists": r"\bigcup", r"\forall": r"\bigcap"}
GREEK_OPERATORS = {r"\Pi": r"\prod", r"\Sigma": r"\sum"}
_MEAN = r"\mathbb{E}"
_STATISTICS = (_MEAN, r"\mathbb{P}", r"\Pr")
_EXTREMA = {r"\vee": r"\max", r"\wedge": r"\min"}
_LOOSE = ("LOGIC", "AND", "SIGN", "SEPARATOR", "PROSE")
_STARTS_A_FACTOR = ("NAME", "OPEN", "FRACTION", "ROOT", "OPERATOR")
_BEFORE = ("(", "[", r"\{", ",")  # a quantifier
_SUCH_THAT = ("s.t.", "s.t", "such that", "with", "st")
_LISTED_UNION = re.compile(r"([A-Z])_\{1\}\\cup(?: \1_\{2\}\\cup)?\\dots\\cup \1_\{([A-Za-z])\}")
_MEASURES = (r"\rho", r"\pi", r"\mu", r"\nu", "P", "Q")
_TIMES = ("t", "s", "n", "k", "i", "j")


def written_out(lexemes: Sequence[Lexeme]) -> Sequence[Lexeme]:
    if any(one.text in GREEK_OPERATORS for one in lexemes):
        lexemes = [_as_an_operator(one, lexemes[k + 1 : k + 4]) for k, one in enumerate(lexemes)]
    if any(one.text == r"\nabla" for one in lexemes):
        lexemes = _with_lone_estimates(with_accented_signs(lexemes))
    if any(_is_a_lone_gradient(lexemes, k) for k, one in enumerate(lexemes) if one.text == r"\nabla"):
        timed = {k for k, one in enumerate(lexemes) if one.text == r"\nabla" and _is_timed(lexemes[k + 1 : k + 2])}
        timed = {k for k in timed if _is_a_lone_gradient(lexemes, k) or not _is_by_a_letter(lexemes, k)}
        lexemes = [one._replace(kind="NAME") if k in timed else one for k, one in enumerate(lexemes)]
    if any(one.text in _STATISTICS for one in lexemes):
        lexemes = _with_nested_means(_with_whole_laws(_with_primed_laws(lexemes)))
    if any(one.kind == "INTEGRAL" for one in lexemes):
        lexemes = _with_measures_after_d(lexemes)
    if has_connectives(lexemes):
        lexemes = with_operations(lexemes)
    if any(one.text == r"\cup" for one in lexemes):
        lexemes = _with_listed_unions(lexemes)
    if any(one.kind in ("LOGIC", "AND") for one in lexemes):
        lexemes = _with_extrema(_with_bracketed_extrema(_with_unions(lexemes)))
    if any(one.kind == "STOP" or one.text == r"\bullet" for one in lexemes):
        lexemes = _with_product_signs(lexemes)
    if any(one.kind == "RELATION" for one in lexemes):
        lexemes = list(_with_indicators(lexemes))
    return lexemes


def _with_listed_unions(lexemes: Sequence[Lexeme]) -> Sequence[Lexeme]:
    """(E₁ ∪ ⋯ ∪ Eₖ) is the union of the Eᵢ up to k."""
    for k in (k for k, one in enumerate(lexemes) if one.kind == "OPEN"):
        inside = enclosed(lexemes, k)
        if (found := _LISTED_UNION.fullmatch(spell(inside))) and found[2] != "i":
            like, index = inside[0].like, inside[0].like("NAME", "i")
            limits = (
                like("SUB", "_", index, like("RELATION", "="), like("NUMBER", "1")),
                like("SUP", "^", *inside[-1].inner),
            )
            union = [like("OPERATOR", r"\bigcup"), *limits, inside[0], like("SUB", "_", index)]
            return [*lexemes[: k + 1], *union, *_with_listed_unions(lexemes[k + 1 + len(inside) :])]
    return lexemes


def _with_measures_after_d(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """ρ(dθ) is dρ(θ)."""
    result = list(lexemes)
    for k in (k for k, one in enumerate(lexemes) if one.kind == "NAME" and core(one.text) in _MEASURES):
        start = k + 1 + sum(1 for _ in takewhile(lambda one: one.kind in SCRIPTS, lexemes[k + 1 :]))
        inside = list(enclosed(lexemes, start)) if spell(lexemes[start : start + 1]) == "(" else []
        is_one_name = [one.kind for one in inside[1:] if one.kind not in SCRIPTS] == ["NAME"]
        if is_one_name and inside[0].text in ("d", UPRIGHT_D) and any(x.kind == "INTEGRAL" for x in lexemes[:k]):
            result[k : start + 2] = [lexemes[k].like("NAME", UPRIGHT_D), *lexemes[k : start + 1]]
    return result


def _with_product_signs(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """A full stop close between two factors multiplies them. So does •, but for that of a subscript i•j."""
    result = list(lexemes)
    for k, (before, sign, after) in enumerate(zip(lexemes, lexemes[1:], lexemes[2:], strict=False), 1):
        if before.kind not in ("NAME", "NUMBER", "CLOSE", *SCRIPTS) or after.kind not in _STARTS_A_FACTOR:
            continue
        is_among_indices = all(
            len(one.text) == 1 and not one.text.isupper() and one.text.isalnum() for one in (before, after)
        )
        has_a_vector = is_bold(before.text) or is_bold(after.text)  # so it may be an inner product
        if sign.kind == "STOP" and not (sign.gap or after.gap or is_among_indices or has_a_vector):
            result[k] = sign.like("JOIN", r"\cdot")
        elif sign.text == r"\bullet" and not is_among_indices:
            result[k] = sign._replace(kind="JOIN")
    return result


def _with_indicators(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """Iverson's [a < b] is an indicator where it can be no argument, and no event beside others."""
    for k, one in enumerate(lexemes):
        if one.is_("OPEN", "[") and _stands_as_a_factor(lexemes, k):
            inside = enclosed(lexemes, k)
            own = [
                x.text for x, depth in with_depths(inside) if not depth and x.kind in ("RELATION", "SEPARATOR", "BAR")
            ]
            if own and set(own) <= FACTS.keys() and [x.text for x in lexemes[k + len(inside) + 1 :][:1]] == ["]"]:
                yield one.like("NAME", r"\mathbb{1}")
        yield one


def _stands_as_a_factor(lexemes: Sequence[Lexeme], k: int) -> bool:
    before = next((one for one in reversed(lexemes[:k]) if one.kind not in SCRIPTS), None)
    if before is None or before.text in (r"\sum", r"\prod"):
        return True
    return before.kind in ("SIGN", "RELATION") or before.text in (r"\cdot", ")", "]")


def _is_by_a_letter(lexemes: Sequence[Lexeme], k: int) -> bool:
    """Whether the subscript of a ∇ stands as a value before the next relation, as in ∇ₛ‖s‖²."""
    operand = takewhile(lambda one: one.kind != "RELATION", lexemes[k + 2 :])
    return any(one.is_("NAME", spell(lexemes[k + 1].inner)) for one in operand)


def _is_timed(scripts: Sequence[Lexeme]) -> bool:
    return any(one.kind == "SUB" and one.inner and one.inner[0].text in ("t", "k", "s") for one in scripts)


def _with_lone_estimates(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    def is_lone(k: int) -> bool:
        labels = takewhile(lambda one: one.kind == "SUB" or spell(one.inner)[:1] == "(", lexemes[k + 1 :])
        return _has_no_operand(lexemes, k, len(list(labels)))

    return [x._replace(kind="NAME") if is_an_estimate(x.text) and is_lone(k) else x for k, x in enumerate(lexemes)]


def _is_a_lone_gradient(lexemes: Sequence[Lexeme], k: int) -> bool:
    """∇ₜ with no operand names the gradient at time t."""
    return _is_timed(lexemes[k + 1 : k + 2]) and _has_no_operand(lexemes, k, 1)


def _has_no_operand(lexemes: Sequence[Lexeme], k: int, scripts: int) -> bool:
    """A norm that opens after the sign and its scripts is an operand."""
    is_in_a_norm = sum(one.is_("BAR", r"\|") for one in lexemes[:k]) % 2 == 1

    def ends_it(one: Lexeme) -> bool:
        if one.kind == "SUP":
            return one.inner[-1].text in (*TRANSPOSES, "T")
        return one.kind in ("CLOSE", "RELATION", "SEPARATOR", "SIGN") or (is_in_a_norm and one.is_("BAR", r"\|"))

    return all(map(ends_it, lexemes[k + scripts + 1 :][:1]))


def _as_an_operator(letter: Lexeme, after: Sequence[Lexeme]) -> Lexeme:
    """Π and Σ with a range are a product and a sum."""
    scripts = {one.kind: one.inner for one in takewhile(lambda one: one.kind in ("SUB", "SUP"), after)}
    signs = {one.text for one in scripts.get("SUB", ()) if one.kind == "RELATION"}
    has_a_range = signs == {r"\in"} or (signs == {"="} and "SUP" in scripts and scripts["SUP"][0].text != "-")
    if letter.text in GREEK_OPERATORS and has_a_range and after[len(scripts) :]:
        return letter._replace(kind="OPERATOR", text=GREEK_OPERATORS[letter.text])
    return letter


def _with_primed_laws(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """𝔼′ and ℙ′ belong to another law than 𝔼 and ℙ."""
    result = list(lexemes)
    for k, (sign, prime, after) in enumerate(zip(lexemes, lexemes[1:], lexemes[2:], strict=False), 1):
        if sign.text in _STATISTICS and prime.kind == "PRIME" and after.kind not in SCRIPTS:
            result[k] = prime.like("SUB", "_", prime.like("NAME", r"\mathbb{P}"), prime)
    return result


def _with_whole_laws(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """A letter over 𝔼, as the π of a policy, names its law and is no power."""
    result = list(lexemes)
    for k in reversed([k for k, one in enumerate(lexemes) if one.text in _STATISTICS]):
        scripts = list(takewhile(lambda one: one.kind in ("SUB", "SUP"), lexemes[k + 1 : k + 3]))
        if any(one.kind == "SUP" and any(part.kind == "NAME" for part in one.inner) for one in scripts):
            first, *rest = sorted(scripts, key=lambda one: one.kind)
            inner = [*first.inner, *(part for one in rest for part in (one.like("SEPARATOR", ";"), *one.inner))]
            inner = inner if rest else [first.like("MARK", r"\cdot"), first.like("SEPARATOR", ";"), *inner]
            result[k + 1 : k + 1 + len(scripts)] = [first.like("SUB", "_", *inner)]
    return result


def _with_bracketed_extrema(lexemes: Sequence[Lexeme]) -> Sequence[Lexeme]:
    """In Σ 1 ∧ aₜ, the operand of the sum is all of the extremum."""
    own = [(k, one) for k, (one, depth) in enumerate(with_depths(lexemes)) if not depth and one.kind in _LOOSE]
    if len(own) != 1 or own[0][1].text not in _EXTREMA or not (k := own[0][0]) or lexemes[k - 1].kind != "NUMBER":
        return lexemes
    before = [one.text for one in lexemes[: k - 1] if one.kind not in SCRIPTS]
    if before != [r"\sum"] or any(one.kind == "SIGN" and not depth for one, depth in with_depths(lexemes)):
        return lexemes
    return [*lexemes[: k - 1], lexemes[k].like("OPEN", "("), *lexemes[k - 1 :], lexemes[k].like("CLOSE", ")")]


def _with_extrema(lexemes: Sequence[Lexeme]) -> Sequence[Lexeme]:
    """(1 ∨ n) is max(1, n), where the brackets hold nothing else and one operand is no event."""
    for k in (k for k, one in enumerate(lexemes) if one.kind == "OPEN"):
        inside = enclosed(lexemes, k)
        own = [one for one, depth in with_depths(inside) if not depth and one.kind in _LOOSE]
        if len(own) != 1 or own[0].text not in _EXTREMA or any(one.kind == "RELATION" for one in inside):
            continue
        operands, like = split(inside, own[0].kind), own[0].like
        if all(operands) and not all(
            operand[0].kind in ("NAME", "OPEN") and is_capital(spell(operand)) for operand in operands
        ):
            sign = like("OPERATOR", _EXTREMA[own[0].text])
            call = [sign, like("OPEN", "("), *operands[0], like("SEPARATOR", ","), *operands[1], like("CLOSE", ")")]
            return _with_extrema([*lexemes[: k + 1], *call, *lexemes[k + 1 + len(inside) :]])
    return lexemes


def _with_nested_means(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """𝔼 with the subscript S ∼ D, h ∼ Q is the mean over S of the mean over h."""
    result = list[Lexeme]()
    for lexeme in lexemes:
        laws = (
            split(lexeme.inner, "SEPARATOR", ",")
            if lexeme.kind == "SUB" and result and result[-1].text == _MEAN
            else []
        )
        if laws[1:] and all(len(split(law, "RELATION", r"\sim")) == 2 for law in laws) and _draws_in_order(laws):
            sign = result.pop()
            result += [part for law in laws for part in (sign, lexeme._replace(inner=law))]
        else:
            result.append(lexeme)
    return result


def _draws_in_order(laws: Sequence[Sequence[Lexeme]]) -> bool:
    """No law may hold a variable that is drawn after it."""
    names = [
        [{one.text for one in descendants(side) if one.kind == "NAME"} for side in split(law, "RELATION")]
        for law in laws
    ]
    return all(law.isdisjoint(later) for k, (_, law, *_) in enumerate(names) for later, *_ in names[k + 1 :])


def _with_unions(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """P(∃t ∈ [T]: Xₜ > a) is P(⋃ₜ {Xₜ > a}). It reaches to the end of its bracket."""
    starts = (k for k, one in enumerate(lexemes) if k and one.is_("LOGIC", *_SIGNS) and lexemes[k - 1].text in _BEFORE)
    if (start := next(starts, None)) is None:
        return list(lexemes)
    inside = list(with_depths(lexemes[start + 1 :], 1))
    count = next((k for k, (_, depth) in enumerate(inside) if not depth), None)
    own = [(k, one) for k, (one, depth) in enumerate(inside[:count]) if depth == 1]
    relations = [k for k, one in own if one.kind == "RELATION"]
    ends = (k for k, one in own if relations and k > relations[0] and _ends_a_range(one))
    end = min(ends, key=lambda k: lexemes[start + 1 + k].text in ",;", default=None)
    if count is None or end is None or end + 1 == count:
        return list(lexemes)
    rest, sign = lexemes[start + 1 :], lexemes[start]
    if any(one.text in ("|", r"\mid") and one.kind != "BAR" for k, one in own if k > end):
        return list(lexemes)
    event = [sign.like("OPEN", r"\{"), *rest[end + 1 : count], sign.like("CLOSE", r"\}")]
    union = [sign.like("OPERATOR", _SIGNS[sign.text]), *_limits(sign, tuple(rest[:end]))]
    return _with_unions([*lexemes[:start], *union, *event, *rest[count:]])


def _ends_a_range(lexeme: Lexeme) -> bool:
    is_a_word = lexeme.kind == "PROSE" and lexeme.text.strip() in _SUCH_THAT
    return is_a_word or lexeme.is_("SEPARATOR", ":", ",", ";")


def _limits(sign: Lexeme, below: tuple[Lexeme, ...]) -> list[Lexeme]:
    found = index_range(below)
    if not (found and found.is_plain and found.high and [one.text in _TIMES for one in found.indices] == [True]):
        return [sign.like("SUB", "_", *below)]
    return [
        sign.like("SUB", "_", *found.indices, sign.like("RELATION", "="), *found.low),
        sign.like("SUP", "^", *found.high),
    ]
