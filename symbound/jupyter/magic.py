"""The cell magic `%%symbound`."""

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from symbound.documents import check_text
from symbound.errors import InputError
from symbound.jupyter.cells import given_in
from symbound.steps import Checked


@no_var_expand  # {d} is LaTeX, not the variable d
def symbound(line: str, cell: str) -> Checked:
    r"""Check a cell of LaTeX or Markdown, and typeset the verdicts.

    %%symbound --given "A, B \in \mathbb{R}^{d \times d}" --given @FILE
    (AB)^\top = B^\top A^\top
    """
    try:
        return check_text(cell, given_in(line))
    except InputError as error:
        raise UsageError(str(error)) from None
