"""What a grammar with one lexeme of lookahead cannot decide: which bars pair up, and which `d` ends an integral."""

from collections.abc import Sequence
from itertools import accumulate

from symbound.syntax.alphabet import core
from symbound.syntax.lexemes import SCRIPTS, UPRIGHT_D, Lexeme, spell, unread
from symbound.syntax.limits import MAX_NESTING

_CLOSERS = {"(": ")]", "[": ")]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor"}
_CLOSERS |= {r"\lceil": r"\rceil", "|": "|", r"\|": r"\|"}
_STARTS = (
    "NAME",
    "NUMBER",
    "OPERATOR",
    "MARK",
    "OPEN",
    "FRACTION",
    "ROOT",
    "ACCENT",
    "INTEGRAL",
    "SIGN",
    "BAR",
    "ARRAY",
)
_ENDS = ("NAME", "NUMBER", "MARK", "ARRAY", "CLOSE", *SCRIPTS)
_MEASURES = (r"\mu", r"\nu", r"\rho", r"\pi", r"\lambda", r"\xi", "P", "Q", "D")
_BAR_TRIALS = 20  # for each bar, before a formula counts as unbalanced


def paired(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """The lexemes with each bar as a bracket or a separator, and each integral's differential as one lexeme."""
    result = _with_placeholders(_with_lone_bars(_join_double_bars(_join_double_mids(lexemes))))
    for level in _levels(result):
        if any(result[k].kind == "BAR" for k in level):
            _pair_bars(result, level)
    result = [lexeme for lexeme in result if lexeme.kind != "SECOND_BAR"]
    _levels(result)
    if any(lexeme.kind == "INTEGRAL" for lexeme in result):
        result = _with_enough_signs(_lower_differentials(result))
        for level in _levels(result):
            _find_differentials(result, level)
    return [lexeme for lexeme in result if lexeme.kind != "VARIABLE"]


def with_unclosed_bars(lexemes: list[Lexeme]) -> list[Lexeme]:
    r"""The bar of a condition may be set as `\bigl\lvert`, and that of KL as `\lVert`, though nothing closes it.

    Rows are cut by the depth of their brackets, so this comes before the other pairing.
    """
    opened, lone = list[int](), set[int]()
    for k, lexeme in enumerate(lexemes):
        if lexeme.kind == "OPEN":
            opened.append(k)
        elif lexeme.kind == "CLOSE" and opened:
            innermost = lexemes[opened[-1]].text
            if innermost in ("|", r"\|") and lexeme.text in (")", "]") and opened[1:]:
                lone.add(opened.pop())
            if lexeme.text == r"\|" and innermost in ("(", "["):
                lone.add(k)
            else:
                opened.pop()
    return [lexeme._replace(kind="BAR") if k in lone else lexeme for k, lexeme in enumerate(lexemes)]


def _join_double_mids(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    r"""As in `KL(p \mid\mid q)`."""
    result = list[Lexeme]()
    for lexeme in lexemes:
        is_second = result and lexeme.text == result[-1].text == r"\mid"
        result[-1:] = [result[-1]._replace(text=r"\|")] if is_second else [*result[-1:], lexeme]
    return result


def _join_double_bars(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    r"""`\left|\left|` and `\right|\right|`, when both occur, are a norm."""
    doubles = [
        k
        for k, (first, second) in enumerate(zip(lexemes, lexemes[1:], strict=False))
        if first.text == second.text == "|" and first.kind == second.kind != "BAR"
    ]
    kinds = [lexemes[k].kind for k in doubles]
    if not doubles or kinds != ["OPEN", "CLOSE"] * (len(kinds) // 2):
        return list(lexemes)
    firsts = set(doubles)
    return [t._replace(text=r"\|") if k in firsts else t for k, t in enumerate(lexemes) if k - 1 not in firsts]


def _with_placeholders(lexemes: list[Lexeme]) -> list[Lexeme]:
    """The dot of P(· | s) and k(x, ·) is no product."""
    for k, (before, dot, after) in enumerate(zip(lexemes, lexemes[1:], lexemes[2:], strict=False), 1):
        is_alone = before.kind in ("OPEN", "SEPARATOR", "BAR") and after.kind in ("CLOSE", "SEPARATOR", "BAR")
        if is_alone and dot.is_("JOIN", r"\cdot") and not before.kind == after.kind == "BAR":
            is_between_factors = "BAR" in (before.kind, after.kind) and "(" not in (before.text, lexemes[k - 2].text)
            lexemes[k] = dot if is_between_factors and after.kind != "CLOSE" else dot._replace(kind="MARK")
    return lexemes


def _with_lone_bars(lexemes: list[Lexeme]) -> list[Lexeme]:
    r"""The \right| of \left. X \right| F closes nothing, and is a plain bar. So is the \rVert of KL(q \rVert p)."""
    opened, doubles = list[str](), sum(one.text == r"\|" for one in lexemes)
    for k, one in enumerate(lexemes):
        is_bare = not any(after.kind in ("SUB", "SUP") for after in lexemes[k + 1 : k + 2])
        is_a_lone_double = one.text == r"\|" and doubles == 1 and opened[-1:] in (["("], ["["]) and is_bare
        if is_a_lone_double or (one.is_("CLOSE", "|") and opened and opened[-1] != "|" and is_bare):
            lexemes[k] = one._replace(kind="BAR")
        elif one.kind in ("OPEN", "CLOSE"):
            opened = [*opened, one.text] if one.kind == "OPEN" else opened[:-1]
    return lexemes


def _levels(lexemes: list[Lexeme]) -> list[list[int]]:
    """For each pair of brackets, and for the whole, the positions of the lexemes that stand directly in it."""
    levels: list[list[int]] = [[]]
    stack: list[tuple[Lexeme, list[int]]] = []
    current = levels[0]
    for k, lexeme in enumerate(lexemes):
        if lexeme.kind == "CLOSE":
            if not stack:
                raise unread(lexeme, "it closes nothing")
            opener, current = stack.pop()
            if lexeme.text != _CLOSERS[opener.text] and not (opener.text in "([" and lexeme.text in ")]"):
                raise unread(opener, f"it is closed by `{lexeme.text}`" if lexeme.text != "}" else "it is never closed")
        current.append(k)
        if lexeme.kind == "OPEN":
            stack.append((lexeme, current))
            levels.append(current := [])
            if len(stack) > MAX_NESTING:
                raise unread(lexeme, f"it is nested more than {MAX_NESTING} deep")
    if stack:
        raise unread(stack[-1][0], "it is never closed")
    return levels


def _pair_bars(lexemes: list[Lexeme], level: list[int]) -> None:
    """Search for roles that balance. A bar closes where it can, else opens, else separates as in p(x|y)."""
    bars = [k for k in level if lexemes[k].kind == "BAR"]
    fences = {k: n for n, k in enumerate(k for k in level if lexemes[k].kind in ("BAR", "RELATION", "SEPARATOR"))}
    # A state: how many bars have a role, the open bars, and the roles as a linked list.
    states: list[tuple[int, tuple[str, ...], tuple]] = [(0, (), ())]
    for _ in range(_BAR_TRIALS * len(bars) + _BAR_TRIALS):
        if not states:
            break
        done, opened, roles = states.pop()
        if done == len(bars):
            if opened:
                continue
            while roles:
                roles, k, width, kind, text = roles
                lexemes[k : k + width] = [lexemes[k]._replace(kind=kind, text=text), lexemes[k].like("SECOND_BAR", "")][
                    :width
                ]
            return
        k = bars[done]
        if opened and fences[k] != fences[bars[done - 1]] + 1:
            continue
        before = roles[3] if roles and roles[1] + roles[2] == k else lexemes[k - 1].kind if k else ""
        is_double = bars[done + 1 : done + 2] == [k + 1] and lexemes[k].text == lexemes[k + 1].text == "|"
        options = []
        for width, text in [(2, r"\|")] * (is_double and not lexemes[k + 1].gap) + [(1, lexemes[k].text)]:
            has_operand = k + width < len(lexemes) and lexemes[k + width].kind in _STARTS
            if opened[-1:] == (text,) and before in _ENDS:
                options.append((0, (done + width, opened[:-1], (roles, k, width, "CLOSE", text))))
            if has_operand and len(opened) <= MAX_NESTING:
                options.append((1, (done + width, (*opened, text), (roles, k, width, "OPEN", text))))
            if has_operand and not opened and before in _ENDS:
                separator = r"\mid" if text == "|" else text
                options.append((2, (done + width, opened, (roles, k, width, "SEPARATOR", separator))))
        states += [state for _, state in reversed(sorted(options, key=lambda option: option[0]))]  # noqa: C413
    raise unread(lexemes[bars[-1]], "the bars do not pair up")


def _lower_differentials(lexemes: list[Lexeme]) -> list[Lexeme]:
    """∫ dx/y, written as one fraction, is ∫ (1/y) dx."""
    result = list(lexemes)
    for level in _levels(lexemes):
        starts = [n for n, k in enumerate(level) if lexemes[k].kind not in SCRIPTS]
        for before, n in zip(starts, starts[1:], strict=False):
            k = level[n]
            if lexemes[level[before]].kind != "INTEGRAL" or lexemes[k].text != r"\frac":
                continue
            if _variable_end(lexemes, k + 2) != level[n + 2] or lexemes[level[n + 3] + 1].text in ("d", UPRIGHT_D):
                continue
            if n + 5 == len(level) or lexemes[level[n + 5]].kind in ("SIGN", "RELATION", "SEPARATOR", "CLOSE"):
                one, end = lexemes[k].like("NUMBER", "1"), level[n + 4] + 1
                result[k + 2 : end] = [one, *lexemes[level[n + 2] : end], *lexemes[k + 2 : level[n + 2]]]
                return _lower_differentials(result)
    return result


def _with_enough_signs(lexemes: list[Lexeme]) -> list[Lexeme]:
    """One ∫ with no limits stands for as many as there are differentials at its end, as in ∫ f dx dy."""
    counts = {}
    for level in _levels(lexemes):
        fences = [k for k in level if lexemes[k].kind in ("INTEGRAL", "RELATION", "SEPARATOR")]
        for before, k, end in zip((None, *fences), fences, (*fences[1:], len(lexemes)), strict=False):
            starts = [n for n in level if k < n < end and _variable_end(lexemes, n)]
            is_nested = before is not None and lexemes[before].kind == "INTEGRAL"
            if lexemes[k].kind != "INTEGRAL" or is_nested or not starts or lexemes[k + 1].kind in SCRIPTS:
                continue
            ends = [_variable_end(lexemes, n) for n in starts]
            names = {spell(lexemes[n + 1 : last]) for n, last in zip(starts, ends, strict=True)}
            are_close = all(lexemes[n].text == UPRIGHT_D or not lexemes[n + 1].gap for n in starts)
            if ends[:-1] == starts[1:] and len(names) == len(starts) and are_close:
                counts[k] = len(starts)
    return [lexeme for k, lexeme in enumerate(lexemes) for _ in range(counts.get(k, 1))]


def _find_differentials(lexemes: list[Lexeme], level: list[int]) -> None:
    opened: list[Lexeme] = []
    candidates = [k for k in level if _variable_end(lexemes, k)]
    following = dict(zip(candidates, [*candidates[1:], None], strict=False))
    counts = accumulate(lexemes[k].kind in ("INTEGRAL", "RELATION", "SEPARATOR") for k in level)
    fences = dict(zip(level, counts, strict=True))
    for k in level:
        lexeme = lexemes[k]
        if lexeme.kind == "INTEGRAL":
            opened.append(lexeme)
            if len(opened) > MAX_NESTING:
                raise unread(lexeme, f"it is nested more than {MAX_NESTING} deep")
        elif lexeme.kind in ("RELATION", "SEPARATOR") and opened:
            break
        elif opened and k in following and lexeme.kind == "NAME":
            end, later = _variable_end(lexemes, k), following[k]
            is_followed = end < len(lexemes) and lexemes[end].kind not in ("SIGN", "JOIN")
            if lexeme.text == "d" and len(opened) == 1 and is_followed and later and fences[later] == fences[k]:
                continue  # this d is a factor
            if end < len(lexemes) and lexemes[end].text == "(" and not lexemes[end].gap:
                if core(lexemes[k + 1].text) not in _MEASURES:
                    raise unread(lexemes[k + 1], "an integral against a function or a process is not read")
                end = level[level.index(end) + 1] + 1
            if end < len(lexemes) and lexemes[end].kind == "SUP":
                raise unread(lexemes[k + 1], "an integral is read over a plain variable only")
            lexemes[k:end] = [
                Lexeme("DIFFERENTIAL", UPRIGHT_D, lexeme.span, lexeme.gap, tuple(lexemes[k + 1 : end])),
                *(lexeme.like("VARIABLE", "") for _ in range(k + 1, end)),
            ]
            opened.pop()
    if opened:
        raise unread(opened[-1], "it has no differential, such as `dx`, after its integrand")


def _variable_end(lexemes: list[Lexeme], k: int) -> int:
    """Where the name after a `d` ends, or 0 if this is no `d` before a name."""
    if lexemes[k].text not in ("d", UPRIGHT_D) or k + 1 == len(lexemes) or lexemes[k + 1].kind != "NAME":
        return 0
    if lexemes[k + 1].text == UPRIGHT_D:
        return 0
    end = k + 2
    while end < len(lexemes) and lexemes[end].kind in ("SUB", "PRIME", "LABEL"):
        end += 1
    return end
