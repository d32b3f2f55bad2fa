"""One spelling for each name, so that `Sigma`, `Σ` and `\\Sigma` are the same symbol."""

import re
from functools import lru_cache

from symbound.source.lexer import lex
from symbound.syntax.alphabet import ACCENTS, GREEK
from symbound.syntax.lexemes import SCRIPTS, descendants, join_name, spell
from symbound.syntax.scanner import scan


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """The LaTeX spelling of a name that is written in LaTeX, in Unicode, or as SymPy users do (`mu_1`, `beta_hat`)."""
    text = name.strip()
    if "\\" not in text and (match := re.fullmatch(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z0-9]+))?('*)", text)):
        base, subscript = _word(match[1]), match[2] or match[3]
        if subscript in ACCENTS:
            base, subscript = rf"\{subscript}{{{base}}}", None
        if subscript:
            base += "_{" + ("\\" + subscript if subscript in GREEK else subscript) + "}"
        text = base + match[4]
    lexemes = scan(lex(text)).lexemes
    if not lexemes or any(lexeme.kind == "FAULT" for lexeme in descendants(lexemes)):
        return text
    if lexemes[0].kind == "NAME" and all(lexeme.kind in SCRIPTS for lexeme in lexemes[1:]):
        return join_name(lexemes[0].text, lexemes[1:])
    return spell(lexemes)


def _word(word: str) -> str:
    word = {"lamda": "lambda", "Lamda": "Lambda"}.get(word, word)
    if len(word) == 1:
        return word
    return "\\" + word if word in GREEK else rf"\mathrm{{{word}}}"
