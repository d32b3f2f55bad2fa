"""The user's hypotheses: from the command line, and from comments in the document."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbound.documents.names import Names
from symbound.errors import InputError, Unread
from symbound.latex import Scope
from symbound.latex.hypotheses import dimension_names
from symbound.verdict import Premise

Stated = tuple[str, str]  # a hypothesis, and the place where it was written


def give(scope: Scope, stated: Sequence[Stated], ahead: Sequence[str]) -> list[Premise]:
    """A hypothesis that cannot be read is an error, since every verdict might depend on it."""
    try:
        return scope.give_all([text for text, _ in stated], ahead)
    except Unread as error:
        places = [place for text, place in stated if f"`{text[:77]}" in str(error)]
        exact = [place for text, place in stated if f"`{text}`" in str(error)]
        raise InputError(f"{(exact or places or [stated[0][1]])[0]}: {error}") from None


def stated_names(scope: Scope, stated: Sequence[Stated]) -> set[str]:
    texts = [text for text, _ in stated]
    return dimension_names(texts).union(*map(scope.mentions, texts))


def release_redeclared(names: Names, stated: Sequence[Stated], part: int) -> None:
    """A comment starts a letter afresh if it gives it another shape, or if another section had defined it."""
    for text, _ in stated:
        declared = re.split(r"\\in\b|∈", text)
        for name in names.scope.mentions(declared[0]) if len(declared) == 2 else ():
            if name in names.meanings and names.meanings[name].entry.display.part != part:
                names.forget(name)
            elif names.scope.is_declared(name) or name in names.meanings:
                with suppress(Unread):
                    alone = Scope()
                    alone.give(text)
                    if alone.term(name).shape != names.scope.term(name).shape:
                        names.forget(name)
