"""A LaTeX document, or a fragment of one. It has no cross-references, so one run of pdflatex is enough."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbound import __version__
from symbound.printing.breaking import width
from symbound.printing.latex import to_latex
from symbound.report.basis import Dependencies, Support
from symbound.report.notes import Note, statement
from symbound.report.words import MEANINGS, harmless, is_in_words, label, outcome, summary, tally
from symbound.steps import Checked, Step

from .latex_rows import chains, display, paragraph, short_number, step_notes, text, verdict

# The ems left for a formula beside its reason: on our own page, and on the narrowest usual page of someone else's.
ROOM, FRAGMENT_ROOM = 29.0, 18.0
_KINDS = ("theorem", "lemma", "corollary", "proposition")

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx,xcolor}

\colorlet{proved}{green!40!black}
\colorlet{refuted}{red!75!black}
\colorlet{malformed}{refuted}
\colorlet{slip}{violet}
\colorlet{conditional}{orange!65!black}
\colorlet{open}{conditional}
\colorlet{unread}{black!60}
\colorlet{assumed}{blue!45!black}
\colorlet{defined}{assumed}
\colorlet{cited}{assumed}
\newcommand{\verdict}[3]{\textcolor{#1}{$#2$~\textbf{#3}}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.3em}
\AtBeginDocument{\setlength{\abovedisplayskip}{3pt plus 2pt}\setlength{\belowdisplayskip}{3pt plus 2pt}}
"""
_FRAGMENT_START = r"""% To \input. It needs amsmath and amssymb, and graphicx if a line has to be scaled down.
\begingroup
\def\verdict#1#2#3{$#2$~\textbf{#3}}
"""
_MACROS = r"""% The verdict, the reason and the equation's number, beside a row.
\def\why#1#2#3{\tag*{\parbox[t]{0.32\linewidth}{\raggedright\footnotesize#1 #2\endgraf\kern4pt}\makebox[2.8em][r]{#3}}}
% What is taken without proof.
\def\given#1#2{\par{\raggedright\noindent\hangindent=2em{\footnotesize#1}\quad#2\par}}
% A remark below a row.
\def\aside#1#2{\par{\small\raggedright\leftskip=2em\noindent\textit{#1:} #2\par}}
% A formula with no place to break.
\def\fit#1{\ifdefined\resizebox\resizebox{0.55\linewidth}{!}{$\displaystyle#1$}\else#1\fi}
\allowdisplaybreaks
"""


def latex_document(results: Sequence[Checked], fragment: bool = False) -> str:
    writer = _Writer(fragment)
    body = "\n".join(part for checked in results for part in writer.checked(checked)) + "\n"
    head = f"% Written by symbound {__version__}.\n"
    if fragment:
        styles = "".join(
            rf"\ifcsname checked{kind}\endcsname\else\newtheorem{{checked{kind}}}{{{kind.title()}}}\fi" + "\n"
            for kind in _KINDS
        )
        return f"{head}{_FRAGMENT_START}{styles}{_MACROS}{body}\\par\\endgroup\n"
    styles = "".join(f"\\newtheorem{{{kind}}}{{{kind.title()}}}\n" for kind in _KINDS)
    return f"{head}{_PREAMBLE}{styles}{_MACROS}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


class _Writer:
    def __init__(self, fragment: bool) -> None:
        self.fragment = fragment
        self.room = FRAGMENT_ROOM if fragment else ROOM
        self.theorems = 0

    def checked(self, checked: Checked) -> Iterator[str]:
        dependencies = Dependencies(checked.steps)
        if not self.fragment:
            title = text(harmless(checked.title, 300))
            yield f"\n\\begin{{center}}\n  \\LARGE {title}\\par\\medskip"
            yield "  \\normalsize Checked by symbound\n\\end{center}"
        yield f"\n{summary(checked.steps)}"
        yield from self.listing([f"{verdict(kind)}: {MEANINGS[kind]}." for kind in tally(checked.steps)])
        yield from (paragraph(Note("warning", [warning]), self.room) for warning in checked.warnings)
        has_sections = any(step.section for step in checked.steps)
        for section, group in groupby(checked.steps, key=lambda step: step.section):
            steps = list(group)
            if section := section or "Setting" * has_sections:
                is_ours = all(step.ours for step in steps) and "beyond" not in section.lower()
                yield self.heading(section + " (ours)" * is_ours)
            for is_theorem, run in groupby(steps, key=lambda step: step.kind == "theorem"):
                if is_theorem:
                    yield from (part for step in run for part in self.theorem(step, dependencies))
                else:
                    yield from chains(list(run), self.room)
        yield from self.appendix(dependencies)

    def heading(self, title: str) -> str:
        command = "subsection" if self.fragment else "section"
        return f"\n\\{command}*{{\\raggedright {text(harmless(title, 200))}}}"

    def theorem(self, step: Step, dependencies: Dependencies) -> Iterator[str]:
        """Under its own name and number where it has them, as "Lemma 2" does."""
        named = re.fullmatch(rf"({'|'.join(_KINDS)})\s+([A-Z]?[0-9.]{{1,8}}|[A-Z])\b[\s,:.]*(.*)", step.name, re.I)
        if named:
            kind, number, remark = named[1].lower(), named[2], named[3]
        else:
            self.theorems += 1
            kind, number, remark = "proposition", f"P{self.theorems}", step.name
        remark = ", ".join(filter(None, [harmless(remark, 200), "ours" * step.ours]))
        environment = "checked" * self.fragment + kind
        # A heading cannot break, so a long name goes into the text.
        title = f"[{text(remark)}]" if 0 < len(remark) <= 40 and remark.isascii() else ""
        words = " ".join(filter(None, [f"{remark}." if remark and not title else "", step.reason]))
        yield f"\n\\renewcommand{{\\the{environment}}}{{{number}}}"
        yield f"\\begin{{{environment}}}{title}\\raggedright"
        yield text(words) if words else r"\leavevmode"
        if shown := statement(step):
            yield display(shown.whole(), self.room * 1.35, short_number(step))
        yield f"\\end{{{environment}}}"
        kind, basis = outcome(step), dependencies.beneath(step)
        standing = verdict(kind, dependencies.standing(step))
        direct = [support.name for support in dependencies.direct(step) if support.kind in ("step", "theorem")]
        yield rf"\aside{{Verdict}}{{{standing}{', from ' + text(', '.join(direct)) if direct else ''}.}}"
        for heading, supports in zip(("Assumes", "Cites", "Unproved"), basis, strict=True):
            if supports:
                yield rf"\aside{{{heading}}}{{{'; '.join(map(self.support, supports))}.}}"
        yield from (paragraph(note, self.room) for note in step_notes(step) if note.title != "reason")

    def support(self, support: Support) -> str:
        shown = support.step and support.kind == "hypothesis" and not label(support.step) and statement(support.step)
        if shown and support.step and not is_in_words(support.step) and width(shown.whole()) < self.room:
            return f"${to_latex(shown.whole())}$"
        if support.formula and width(support.formula) < self.room:
            return f"${to_latex(support.formula)}$"
        return text(support.title)

    def appendix(self, dependencies: Dependencies) -> Iterator[str]:
        supports = dependencies.foundations()
        hypotheses = [self.entry(support) for support in supports if support.kind == "hypothesis"]
        cited = [self.entry(support) for support in supports if support.kind == "cited"]
        slips = [
            rf"\textbf{{{text(slip.name)}}} is {slip.verdict.status}. {text(slip.reason)}"
            + (f" The repair is {text(repair.name)}: {outcome(repair)}. {text(repair.reason)}" if repair else "")
            for slip, repair in dependencies.slips()
        ]
        for title, items in (("Hypotheses", hypotheses), ("Cited results", cited), ("Slips and repairs", slips)):
            if items:
                yield self.heading(title)
                yield from self.listing(items)

    def entry(self, support: Support) -> str:
        step, name = support.step, self.support(support)
        if support.kind == "cited":
            source = step.verdict.message.rstrip(".") if step else "A rule of symbound's kernel"
            return rf"\textbf{{{name}}}." + (f" {text(source)}." if source else "")
        where = f" (in {text(step.section)})" if step and step.section else ""
        return f"{name}{where}." + (f" {text(step.reason)}" if step and step.reason else "")

    def listing(self, items: list[str]) -> Iterator[str]:
        if items:
            yield r"\begin{list}{}{\raggedright\leftmargin=2em\itemindent=-1em\itemsep=1pt\parsep=0pt}"
            yield from (rf"  \item {item}" for item in dict.fromkeys(items))
            yield r"\end{list}"
