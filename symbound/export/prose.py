"""Sentences as LaTeX, with the short formulas in them set as mathematics: "tr Σ < d" as a person would type it.

A formula goes through the same filter as a symbol's name, and whatever does not pass stays text.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from symbound.printing.alphabet import COMMANDS, SUBSCRIPTS, SUPERSCRIPTS
from symbound.printing.escape import escape_latex
from symbound.printing.latex import to_latex
from symbound.printing.markup import parse
from symbound.printing.names import spelling
from symbound.report.notes import LONGEST_TEXT
from symbound.report.prose import Code, Formula, spans
from symbound.report.words import harmless

LONGEST_WORD, LONGEST_FORMULA = 24, 60
# A person would type dollars.
_ENSURED = re.compile(r"\\ensuremath\{((?:\\[{}]|[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_FUNCTIONS = re.compile(r"log|det|tr|exp|max|min")
_OPERATORS = frozenset([*"=+−<>≤≥≠≻⪰≺⪯×∈←→/", "log", "det", "tr", "exp"])
_SPELLINGS = {"−": "-", "′": "'", "½": r"\frac12 ", "¼": r"\frac14 ", "*": "^*", "ℝ": r"\mathbb{R}"}
_RAISED = {small: r"\top " if large == "⊤" else large for large, small in SUPERSCRIPTS.items()}
_LOWERED = {small: large for large, small in SUBSCRIPTS.items()}
_SIGNS = frozenset([*COMMANDS, *_SPELLINGS, *_RAISED, *_LOWERED]) - set("{}…✓")
_PLAIN = re.compile(r"(?:[A-Za-z0-9()/|+]|\^(?=\())*")
_ENGLISH = re.compile(r"[a-z]{3}|[a-ce-z][a-z]|^(A[nst]|B[ey]|Do|I[fnst]|No|O[fnr]|So|To|Up|We)$")
_NUMBERED = re.compile(r"(?i)appendix|assumption|case|corollary|figure|lemma|part|proposition|section|table|theorem")


class _Word(NamedTuple):
    core: str
    tail: str  # punctuation, and the space after it
    role: Literal["text", "symbol", "operand", "operator"]  # an operand is mathematics only beside an operator


class Links(NamedTuple):
    """The words that refer to something, and the LaTeX for each."""

    pattern: re.Pattern[str]
    latex: Callable[[re.Match[str]], str]


def text(words: str) -> str:
    """Text that stays text. A long word gets places to break."""
    parts = re.split(r"(\s+)", harmless(words, LONGEST_TEXT))
    return _ENSURED.sub(r"$\1$", "".join(map(_breakable, parts)))


def _breakable(word: str) -> str:
    if len(word) <= 20 and escape_latex(word).count("U+") < 2:
        return escape_latex(word)
    pieces = re.findall(r"[A-Za-z0-9]{1,10}[^\w\s]?|.[\u0300-\u036f\u20d7]*", word)
    return r"\allowbreak{}".join(map(escape_latex, pieces))


def prose(sentences: str, links: Links | None = None) -> str:
    return "".join(_span(span, links) for span in spans(harmless(sentences, LONGEST_TEXT).strip()))


def _span(span: str | Formula | Code, links: Links | None) -> str:
    if isinstance(span, Formula):
        return f"${spelling(span.typed, span.box)}$"
    if isinstance(span, Code):
        return rf"\texttt{{{text(span.text)}}}"
    pieces, done = [], 0
    for match in links.pattern.finditer(span) if links else ():
        pieces += [_set(span[done : match.start()]), links.latex(match) if links else ""]
        done = match.end()
    whole = "".join([*pieces, _set(span[done:])]).replace(r" \eqref", r"~\eqref")
    whole = whole.replace(" {[}", " [").replace("{]}", "]")  # only a bracket at the start can open an option
    return re.sub(r"(?<= )\[[0-9]+, [0-9]+\]", r"$\g<0>$", whole)


def _set(sentences: str) -> str:
    pieces = [" " * sentences.startswith(" ")]
    for run in _runs(list(_words(sentences))):
        written = "".join(word.core + word.tail for word in run[:-1]) + run[-1].core
        is_formula = any(word.role == "symbol" for word in run) and len(written) <= LONGEST_FORMULA
        box = (parse(_spelled(written), spaced=True) or parse(_spelled(written))) if is_formula else None
        pieces.append(f"${to_latex(box)}${text(run[-1].tail)}" if box else text(written + run[-1].tail))
    return "".join(pieces)


def _words(sentences: str) -> Iterator[_Word]:
    found = re.findall(r"(\S+?)((?:'s)?[.,;:?]?(?:\s+|$))", sentences)
    for n, (core, tail) in enumerate(found):
        before, after = "".join(found[n - 1]).strip() if n else ".", found[n + 1][0] if n + 1 < len(found) else ""
        letters = "".join(
            character for character in _FUNCTIONS.sub("", re.sub("_(max|min)", "", core)) if character not in _SIGNS
        )
        if core in _OPERATORS:
            yield _Word(core, tail, "operator")
        elif len(core) > LONGEST_WORD or not _PLAIN.fullmatch(letters) or _ENGLISH.search(letters):
            yield _Word(core, tail, "text")
        elif not _SIGNS.isdisjoint(core) or re.fullmatch(r"\|[A-Za-z]\||[A-Za-z]\(\w[)]?|(tr|det|log)\(\w+\)", core):
            yield _Word(core, tail, "symbol")
        elif re.fullmatch("[A-Zb-z]", core) and not _NUMBERED.fullmatch(before):
            is_english = core in "AI" and before[-1:] in ".:?" and after not in ("is", "and", *_OPERATORS)
            yield _Word(core, tail, "operand" if is_english else "symbol")
        else:
            yield _Word(core, tail, "text" if re.fullmatch(r"\(\w+\)|[a-z]{2,}", core) else "operand")


def _runs(words: list[_Word]) -> Iterator[list[_Word]]:
    """Each formula, and each other word alone."""
    run: list[_Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        run.append(word)
        is_open = sum(one.core.count("(") - one.core.count(")") for one in run) > 0
        goes_on = following and "text" not in (word.role, following.role)
        if is_open:
            goes_on = goes_on and word.tail.strip() in ("", ",")
        elif following:
            is_product = word.role == following.role == "symbol" and not following.core.startswith("(")
            goes_on = goes_on and not word.tail.strip() and (is_product or "operator" in (word.role, following.role))
        if not goes_on:
            yield run
            run = []


def _spelled(formula: str) -> str:
    formula = _FUNCTIONS.sub(lambda name: r"\operatorname{tr}" if name[0] == "tr" else f"{{\\{name[0]}}}", formula)
    formula = re.sub(r"(?<!_)\{(\\[a-z]+)\}", r"\1 ", formula)
    formula = re.sub(r"\^\(((?:[^()]|\([^()]*\))*)\)", r"^{\1}", formula)
    for mark, table in (("^", _RAISED), ("_", _LOWERED)):
        for script in sorted(re.findall(f"[{''.join(table)}]+", formula), key=len, reverse=True):
            formula = formula.replace(script, f"{mark}{{{''.join(map(table.__getitem__, script))}}}")
    return "".join(_SPELLINGS.get(character, character) for character in formula)
