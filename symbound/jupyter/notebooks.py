"""All the mathematics of a saved notebook. Its code is run only on request."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from symbound.documents import check_document
from symbound.jupyter.cells import check_magic, read_cells
from symbound.steps import Checked

_DISPLAY = re.compile(r"\$\$|\\\[|\\begin|\{math\}|```math")
_DERIVATION = re.compile(r"^[^#\n]*\bDerivation\(", re.MULTILINE)


class Found(NamedTuple):
    results: list[Checked]
    failures: list[str]  # the calls of `require()` that failed, each with its place


def check_notebook(
    path: str,
    given: Sequence[str] = (),
    macros: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
    *,
    execute: bool = False,
    without: Collection[str] = (),
    always_markdown: bool = True,
) -> Found:
    """First its Markdown and `%%symbound` cells as one document, and then each derivation.

    Without `always_markdown`, the Markdown cells count only where the notebook holds no other mathematics.
    """
    cells = read_cells(path)
    code = [cell for cell in cells if cell.kind == "code"]
    derivations, failures = list[Checked](), list[str]()
    if execute:
        from symbound.jupyter.execution import run_notebook

        derivations, failures = run_notebook(path, code, without, progress)
    parts = [check_magic(path, cell, given) for cell in code if cell.is_magic]
    unrun = [] if execute else [cell for cell in code if not cell.is_magic and _DERIVATION.search(cell.source)]
    has_other = bool(parts or derivations or unrun)
    if always_markdown or not has_other:
        markdown = check_document(path, given, macros, progress)
        # That it found no equation is worth no warning, if the mathematics is elsewhere.
        is_plain = not any(_DISPLAY.search(cell.source) for cell in cells if cell.kind == "markdown")
        parts = parts if has_other and is_plain and not (markdown.steps or markdown.unfollowed) else [markdown, *parts]
    document = Checked(
        parts[0].title if parts else path,
        sorted((step for part in parts for step in part.steps), key=lambda step: step.line),
        [warning for part in parts for warning in part.warnings],
        [place for part in parts for place in part.unfollowed]
        + [f"{path}:{c.line(1)}: cell {c.number} builds a Derivation; --execute runs and checks it" for c in unrun],
    )
    return Found([document] * bool(parts or unrun) + derivations, failures)
