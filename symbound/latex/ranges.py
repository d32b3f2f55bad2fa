"""The many ways to write the limits of a sum or an integral, brought to one."""

import re
from collections.abc import Iterator, Sequence

from symbound.latex.tokens import Token, spell, tokenize

_INDEX = r"(?P<index>[a-z]|\\ell)\s*"
_LIMIT = r"[^,<>=\\]+"
_RANGES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?P<low>\d+)\\leq\s*{_INDEX}\\leq\s*(?P<high>{_LIMIT})",
        rf"{_INDEX}\\in\s*\[(?P<high>[A-Za-z])\]",
        rf"{_INDEX}\\in\s*\\\{{(?P<low>[01]),\\dots,(?P<high>{_LIMIT})\\\}}",
        rf"{_INDEX}=(?P<low>[01]),\\dots,(?P<high>{_LIMIT})",
    )
)
_INTERVAL = re.compile(r"[\[(](?P<low>0|-\\infty),(?P<high>[1-9]\d*|\+?\\infty)[\])]")


def with_plain_limits(tokens: Sequence[Token]) -> Iterator[Token]:
    """A sum over 1 ≤ i ≤ n or i ∈ [n] runs from i = 1 to n, and an integral over [0, 1] from 0 to 1."""
    for k, token in enumerate(tokens):
        owner = tokens[k - 1].text if k and token.kind == "SUB" else ""
        is_lone = k + 1 == len(tokens) or tokens[k + 1].kind != "SUP"
        patterns = _RANGES if owner in (r"\sum", r"\prod") else (_INTERVAL,) if owner == r"\int" else ()
        match = next(filter(None, (pattern.fullmatch(spell(token.inner)) for pattern in patterns)), None)
        if match and is_lone:
            found = {"low": "1"} | match.groupdict()
            start = f"{found['index']}=" if "index" in found else ""
            yield from (
                part._replace(start=token.start) for part in tokenize(f"_{{{start}{found['low']}}}^{{{found['high']}}}")
            )
        elif token.kind == "SUP" and k > 1 and _repeats_the_variable(tokens[k - 1], token):
            yield token._replace(inner=token.inner[2:])
        else:
            yield token


def _repeats_the_variable(below: Token, above: Token) -> bool:
    start = spell(above.inner[:2])
    return below.kind == "SUB" and len(above.inner) > 2 and start.endswith("=") and spell(below.inner[:2]) == start
