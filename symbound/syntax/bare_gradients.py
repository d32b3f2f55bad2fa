"""∇ before a bracket or a logarithm, with the variable that it is likeliest meant by."""

import re
from collections.abc import Iterator, Sequence

from symbound.syntax.alphabet import core
from symbound.syntax.formulas import Formula, parse

_BARE = re.compile(r"\\nabla(?![_^])")
_BEFORE_A_FORMULA = re.compile(r"\\nabla ?(?:[(\[]|\\\{|\\\||\\(?:log|ln|sum|frac)(?![a-z]))")
_CALL = re.compile(r"\\nabla ?(?:\\(?:log|ln) ?)?((?:\\[a-z]+|[A-Za-z])(?:[_^]\{[^{}]*\})*)\((?!.*\\theta)")
_VARIABLES = (r"\theta", "w", "x", r"\beta", "y")


def with_variables(sides: Sequence[Formula]) -> Iterator[tuple[list[Formula], str]]:
    """The sides, and the variable. Beside a policy it is a parameter that no call shows."""
    texts = [side.spelling for side in sides]
    whole = " ".join(texts)
    if not _BEFORE_A_FORMULA.search(whole) or any(x.fault or "ARRAY" in (y.kind for y in x.lexemes) for x in sides):
        return
    names = [name for letter in _VARIABLES for side in sides for name in side.mentions if core(name) == letter]
    moving = dict.fromkeys(_CALL.findall(whole))
    if r"\pi" in moving and r"\theta" not in whole:
        names = [r"\theta"]
        for name in moving:
            call = re.compile(rf"(?<!\\)({re.escape(name)}\([^()]*)\)")
            texts = [call.sub(lambda found: rf"{found[1]}, \theta)", text) for text in texts]
    for name in names[:1]:  # a second choice would hide a slip of sign
        formulas = [parse(_BARE.sub(lambda _, name=name: rf"\nabla_{{{name}}} ", text)) for text in texts]  # type: ignore[misc]
        yield from [(formulas, name)] * (not any(one.fault for one in formulas))
