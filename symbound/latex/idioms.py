"""Hypotheses that people write in words or with a set, as the relations that they stand for."""

import re
from functools import lru_cache

_PROPERTIES = {
    "symmetric": r"{0} = {{{0}}}^\top",
    "invertible": r"\det({0}) \neq 0",
    "nonsingular": r"\det({0}) \neq 0",
    "positivedefinite": r"{0} \succ 0",
    "positivesemidefinite": r"{0} \succeq 0",
    "symmetricpositivedefinite": r"{0} \succ 0",
    "symmetricpositivesemidefinite": r"{0} \succeq 0",
}
_IN_WORDS = re.compile(
    r"(?P<names>[^=<>]{1,80}?)(?:\s|\\[,; ]|~){0,4}(?:\\text\w{0,6}\{|\s)\s?(?:is |are )?"
    r"(?P<words>(?:symmetric|invertible|non|positive)[a-z -]{0,30})\}?\.?"
)
_WORD = re.compile(r"(?<![\\\w{])[a-z]{2}")
_IN = r"(?:\\in\b|∈)\s?"
_PLAIN_REALS = re.compile(rf"({_IN})(?:R|\\Re)(?![A-Za-z])")
_WITHOUT_ZERO = re.compile(r"(?<=R\})\s?\\(?:setminus|backslash)\s?\\\{\s?0\s?\\\}")
_TWO_VALUES = re.compile(rf"([^,=<>]{{1,40}}?){_IN}\\\{{\s?([+-]?\d{{1,9}})\s?,\s?([+-]?\d{{1,9}})\s?\\\}}")


@lru_cache(maxsize=1024)
def in_symbols(text: str) -> str:
    if (match := _IN_WORDS.fullmatch(text.strip())) and (form := _PROPERTIES.get(re.sub(r"\W", "", match["words"]))):
        names = [name.strip() for name in re.split(r",(?![^{]*\})", match["names"])]
        if not any(_WORD.search(name) for name in names):  # as in "A is not invertible"
            return ", ".join(map(form.format, names))
    if match := _TWO_VALUES.fullmatch(text.strip()):
        return rf"({match[1]} - ({match[2]})) \cdot ({match[1]} - ({match[3]})) = 0"
    return _WITHOUT_ZERO.sub(r"_{\\neq 0}", _PLAIN_REALS.sub(r"\1 \\mathbb{R}", text))
