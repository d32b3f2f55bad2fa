"""The cell magic `%%symbound`."""

import re

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from symbound.documents import check_text, read_given_file
from symbound.errors import InputError
from symbound.steps import Checked

# Not a shell's rules: a backslash belongs to the LaTeX, and so does a prime.
_GIVEN = re.compile(r"""--given[ =]\s*(?:"([^"]*)"|'(.*?)'(?=\s+--given|\s*$)|([^'"\s].*?))(?:\s+(?=--given)|\s*$)""")


@no_var_expand  # {d} is LaTeX, not the variable d
def symbound(line: str, cell: str) -> Checked:
    r"""Check a cell of LaTeX or Markdown, and typeset the verdicts.

    %%symbound --given "A, B \in \mathbb{R}^{d \times d}" --given @FILE
    (AB)^\top = B^\top A^\top
    """
    given: list[str] = []
    rest = line.strip()
    try:
        while rest:
            if not (match := _GIVEN.match(rest)):
                raise InputError(f'cannot read the options at {rest[:40]!r}: write --given "LATEX" or --given @FILE')
            value = next(group for group in match.groups() if group is not None).replace("'\"'\"'", "'")
            given += read_given_file(value[1:]) if value.startswith("@") else [value]
            rest = rest[match.end() :]
        return check_text(cell, given)
    except InputError as error:
        raise UsageError(str(error)) from None
