"""H(X | Y) and I(X; Y) in terms of joint entropies, or as the sums and integrals that they stand for."""

import re
from collections.abc import Iterator, Set
from itertools import combinations, pairwise
from typing import NamedTuple

from symbound.syntax.alphabet import is_capital
from symbound.syntax.formulas import Formula, on_each_side, parse
from symbound.syntax.lexemes import UPRIGHT_D, spell
from symbound.syntax.respelling import is_everything
from symbound.syntax.trees import Node, nodes_in, written
from symbound.syntax.usage import plain_name

ENTROPIES = ("H", r"\mathrm{H}", r"\mathbb{H}", r"\mathcal{H}", "h", r"\mathrm{h}")
_INFORMATIONS = ("I", r"\mathrm{I}", r"\mathcal{I}", r"\mathbb{I}")
_VARIABLES = frozenset("STUVWXYZ")
_MAX_VARIABLES = 3


class _Call(NamedTuple):
    text: str
    groups: tuple[tuple[str, ...], ...]  # one for an entropy, and two for a mutual information
    given: tuple[str, ...]


def _calls(formula: Formula) -> Iterator[_Call]:
    for node in nodes_in(formula.tree) if not formula.fault else ():
        for head, group in pairwise(node.factors):
            is_known = plain_name(head) in (*ENTROPIES, *_INFORMATIONS) and group.is_group("(", "[")
            if is_known and not group.scripts and (call := _call(head, group)):
                yield call


def _call(head: Node, group: Node) -> _Call | None:
    inside = group.children[0]
    marks = [mark.text for mark in inside.marks] if inside.kind == "list" else []
    parts: list[list[str]] = [[]]
    for mark, member in zip((",", *marks), inside.members, strict=True):
        if not (name := plain_name(member)) or name[0] not in _VARIABLES:
            return None
        parts += [[]] * (mark != ",")
        parts[-1].append(name)
    signs = [mark for mark in marks if mark != ","]
    count = 1 + (head.text in _INFORMATIONS)
    if signs not in ([";"] * (count - 1), [";"] * (count - 1) + [r"\mid"]):
        return None
    given = tuple(parts[count]) if parts[count:] else ()
    return _Call(written(head) + written(group), tuple(map(tuple, parts[:count])), given)


def has_entropies(step: Formula) -> bool:
    """One h(X) with no sum or integral beside it is any function."""
    calls, is_counted = list(_calls(step)), any(one.text in (r"\sum", r"\int") for one in step.lexemes)
    has_a_logarithm = any(one.text in (r"\log", r"\ln") for one in step.lexemes)
    is_related = any(call.given or call.groups[1:] for call in calls)
    are_alike = len({call.text[: call.text.index(call.groups[0][0])] for call in calls if not call.groups[1:]}) < 2
    return bool(calls) and are_alike and (is_related or (is_counted and has_a_logarithm))


def inequalities(step: Formula) -> Iterator[Formula]:
    """No mutual information is negative."""
    names = sorted({name for call in _calls(step) for group in (*call.groups, call.given) for name in group})
    for pair in combinations(names, 2) if len(names) <= _MAX_VARIABLES else ():
        for given in ("", *(rf" \mid {name}" for name in names if name not in pair)):
            yield parse(rf"I({pair[0]}; {pair[1]}{given}) \geq 0")


def with_joint_entropies(formula: Formula, step: Formula) -> Formula:
    @on_each_side
    def side(one: Formula) -> Formula:
        if not (calls := list(_calls(one))):
            return one
        spelled = {call.text: f"[{_spelled_out(call, step)}]" for call in calls}
        # After a letter, brackets alone would be read as its argument.
        pattern = rf"(\w ?)?({'|'.join(map(re.escape, spelled))})"
        text = re.sub(pattern, lambda x: (rf"{x[1]} \cdot " if x[1] else "") + spelled[x[2]], written(one.tree))
        return one if (again := parse(text)).fault else again

    return side(formula)


def _spelled_out(call: _Call, step: Formula) -> str:
    """As a sum or an integral if the step has a logarithm and runs over each variable, else by joint entropies."""
    first, *others = (set(group) | set(call.given) for group in call.groups)
    terms = [(1, first), (-1, set(call.given)), *(x for second in others for x in ((1, second), (-1, first | second)))]
    values = _values(first.union(*others))
    signs = [_sign_over(value, step) for value in values]
    logarithm = logarithm_in(step)
    if not (logarithm and all(signs)):
        return " ".join(rf"{'-+'[sign > 0]} \mathrm{{H}}({', '.join(sorted(names))})" for sign, names in terms if names)
    law = next((name for name in ("p", "P", "f") if name in step.usage.called), "p")
    above, below = (
        " ".join(f"{law}({', '.join(_values(names))})" for sign, names in terms if names and sign == side) or "1"
        for side in (-1, 1)
    )
    text = rf"{law}({', '.join(values)}) {logarithm} \frac{{{above}}}{{{below}}}"
    for value, sign in zip(values[::-1], signs[::-1], strict=True):
        text = f"{sign} {text}" + rf" \, {UPRIGHT_D} {value}" * sign.startswith(r"\int")
    return text


def _values(names: Set[str]) -> list[str]:
    return [name[0].lower() + name[1:] for name in sorted(names)]


def _sign_over(value: str, step: Formula) -> str:
    for node in nodes_in(step.tree):
        if node.kind == "integral" and spell(node.marks[-1].inner) == value:
            is_whole = len(node.marks) < 3 and all(is_everything(spell(x.inner), value) for x in node.marks[:-1])
            return rf"\int{spell(node.marks[:-1])}" if is_whole else ""
        below = node.script("SUB") if node.text == r"\sum" and len(node.scripts) == 1 else None
        for listed in spell(below.inner).split(",") if below else ():
            name, _, space = (part.strip() for part in listed.partition(r"\in"))
            if name == value and not is_capital(name) and is_everything(space, name):
                return rf"\sum_{{{listed}}}"
    return ""


def logarithm_in(step: Formula) -> str:
    """The first, with its base."""
    signs = (node for node in nodes_in(step.tree) if node.kind == "OPERATOR" and node.text in (r"\log", r"\ln"))
    return next(map(written, signs), "")
