"""Checked steps as LaTeX for a paper, as a LaTeX audit with verdicts, or as one HTML page."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symbound.errors import InputError
from symbound.steps import Checked

from .latex import latex_document
from .page import html_page
from .paper import Paper
from .paper.bibliography import HEADER

STYLES = ("audit", "paper")


@dataclass(frozen=True)
class Options:
    style: str = "audit"
    fragment: bool = False
    columns: int | None = None
    mark_gaps: bool = False

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise InputError(f"the style is 'paper' or 'audit', and not {self.style!r}")
        if self.style == "audit" and (self.columns or self.mark_gaps):
            raise InputError("the number of columns and marking gaps are for the style 'paper'")

    def check_name(self, path: str) -> None:
        suffix = Path(path).suffix.lower()
        if suffix not in (".tex", ".html", ".htm"):
            raise InputError(f"{path}: the name of the output must end in .tex or .html")
        if suffix != ".tex" and (self.fragment or self.style == "paper"):
            raise InputError(f"{path}: {'--fragment' if self.fragment else '--style paper'} is for a .tex output")

    def latex(self, results: Sequence[Checked]) -> str:
        return self.paper(results).latex() if self.style == "paper" else latex_document(results, self.fragment)

    def paper(self, results: Sequence[Checked]) -> Paper:
        return Paper(results, self.fragment, self.columns, self.mark_gaps)

    def files(self, results: Sequence[Checked], path: str) -> dict[str, str]:
        """The text of each file to write: the one that was named, and for a paper that cites, a .bib beside it."""
        if Path(path).suffix.lower() != ".tex":
            return {path: html_page(results)}
        if self.style != "paper":
            return {path: self.latex(results)}
        paper = self.paper(results)
        if not paper.bibliography:
            return {path: paper.latex()}
        bib = _free_bib(Path(path))
        return {os.fspath(bib): paper.bibtex(), path: paper.latex(bib.stem)}


def _free_bib(output: Path) -> Path:
    """Named after the output, as far as BibTeX can spell that. An author's own .bib is never written over."""
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", output.stem).strip("-") or "cited"
    while (path := output.with_name(f"{stem}.bib")).exists() and not _is_ours(path):
        stem += "-cited"
    return path


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(HEADER)) == HEADER.encode()
