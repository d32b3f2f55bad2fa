"""Checked steps as a LaTeX document or as one HTML page."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from symbound.errors import InputError
from symbound.steps import Checked

from .latex import latex_document
from .page import html_page


def writer_for(path: str, fragment: bool = False) -> Callable[[Sequence[Checked]], str]:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix == ".tex":
        return partial(latex_document, fragment=fragment)
    if suffix not in (".html", ".htm"):
        raise InputError(f"{path}: the name of the output must end in .tex or .html")
    if fragment:
        raise InputError(f"{path}: --fragment is for a .tex output")
    return html_page
