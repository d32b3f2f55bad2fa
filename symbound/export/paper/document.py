"""The file round the text: a document of its own, or a fragment for the author's."""

from collections.abc import Sequence

from symbound import __version__
from symbound.errors import InputError
from symbound.export.prose import prose, text
from symbound.report.words import title_and_byline
from symbound.steps import Checked

from .bibliography import Bibliography
from .displays import NARROW
from .references import slug, unique
from .writer import Writer

WIDE, FRAGMENT_WIDE = 42.0, 33.0  # ems of a formula in one column: on our own page, and on the article class's
_SHORT_NAMES = {"theorem": "thm", "lemma": "lem", "corollary": "cor", "proposition": "prop", "assumption": "assum"}
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=1in]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
"""
_PROOF = r"""\ifdefined\proof\else
  \newenvironment{proof}{\par\medskip\noindent\textit{Proof.} \ignorespaces}{\nobreak\hfill$\square$\par\medskip}
\fi
"""
_MACROS = {
    r"\fitwidth{": r"""% The first layout of a formula if the line has room for it, and else the second.
\def\fitwidth#1#2{\sbox0{$\displaystyle#1$}\ifdim\wd0>\linewidth\sbox0{$\displaystyle#2$}\fi
  \ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{$\displaystyle#2$}}\fi\fi\usebox0}
""",
    r"\fit{": r"""% A formula with no place to break.
\def\fit#1#2{\ifdefined\resizebox\resizebox{#1}{!}{$\displaystyle#2$}\else#2\fi}
""",
}
_LAYOUT = "\\allowdisplaybreaks\n\\emergencystretch=4em\\relax\n"


class Paper:
    """`columns` is 1 or 2, or None for LaTeX that fits both. Without `mark_gaps`, all must be proved."""

    def __init__(
        self, results: Sequence[Checked], fragment: bool = False, columns: int | None = None, mark_gaps: bool = False
    ) -> None:
        if columns not in (None, 1, 2):
            raise InputError(f"the number of columns is 1 or 2, and not {columns!r}")
        for checked in () if mark_gaps else results:
            checked.require()
        self.fragment, self.columns, self.bibliography = fragment, columns, Bibliography()
        wide = FRAGMENT_WIDE if fragment else WIDE
        rooms = {None: (wide, NARROW), 1: (wide,), 2: (NARROW + 2,)}[columns]
        self._titles, prefixes = list(map(title_and_byline, results)), set[str]()
        writers = [
            Writer(checked, unique(slug(title, 2) or "proof", prefixes), self.bibliography, rooms, fragment)
            for checked, (title, _) in zip(results, self._titles, strict=True)
        ]
        headings = [
            f"\\{'sub' * fragment}section*{{{prose(title)}}}\n\n" * (len(results) > 1) for title, _ in self._titles
        ]
        self._body = "\n\n".join(heading + writer.latex() for heading, writer in zip(headings, writers, strict=True))
        self._environments = list(
            dict.fromkeys(kind for one in writers for kind in one.references.environments.values())
        )

    def bibtex(self) -> str:
        return self.bibliography.bibtex(beside_hosts=self.fragment)

    def latex(self, bib: str = "") -> str:
        """`bib` is the name under which `bibtex()` is saved. A document without one lists its sources itself."""
        head = f"% Written by symbound {__version__}.\n"
        macros = "".join(macro for use, macro in _MACROS.items() if use in self._body) + _LAYOUT
        if self.fragment:
            head += "% To \\input. It needs amsmath and amssymb, and graphicx if a formula has to be scaled down.\n"
            head += f"% Add {bib} to your \\bibliography.\n" if bib and self.bibliography else ""
            environments = "".join(map(_hosted, self._environments)) + _PROOF * (r"\begin{proof}" in self._body)
            return f"{head}\\begingroup\n{environments}{macros}\n{self._body}\n\\par\\endgroup\n"
        preamble = _PREAMBLE.replace("{article}", "[twocolumn]{article}") if self.columns == 2 else _PREAMBLE
        preamble += "".join(f"\\newtheorem{{{kind}}}{{{kind.title()}}}\n" for kind in self._environments)
        title, byline = self._titles[0] if len(self._titles) == 1 else ("", "")
        shown = prose(title) + rf"\\ \large({text(byline)})" * bool(byline)
        heading = f"\\title{{{shown}}}\n\\author{{}}\n\\date{{}}\n\\maketitle\n\n" * bool(title)
        sources = f"\\bibliographystyle{{plain}}\n\\bibliography{{{bib}}}" if bib else self.bibliography.inline()
        body = f"{heading}{self._body}\n\n" + f"{sources}\n" * bool(self.bibliography)
        return f"{head}{preamble}{macros}\n\\begin{{document}}\n{body}\\end{{document}}\n"


def _hosted(kind: str) -> str:
    """The host's environment, also under its usual short name. Where there is none, a new one."""
    new = rf"\newtheorem{{{kind}}}{{{kind.title()}}}"
    if short := _SHORT_NAMES.get(kind):
        new = rf"\ifdefined\end{short}\let\{kind}\{short}\let\end{kind}\end{short}\else{new}\fi"
    return rf"\ifdefined\{kind}\else{new}\fi" + "\n"
