"""A LaTeX document, or a fragment of one. It has no cross-references, so one run of pdflatex is enough."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from symbound import __version__
from symbound.printing.breaking import width
from symbound.printing.latex import to_latex
from symbound.report.basis import Dependencies, Support
from symbound.report.glossary import qualified
from symbound.report.notes import Note, notes, statement
from symbound.report.prose import listed
from symbound.report.shapes import shapes
from symbound.report.words import (
    MEANINGS,
    harmless,
    is_in_words,
    label,
    outcome,
    remarks_on,
    sections,
    summary,
    tally,
    title_and_byline,
    told,
)
from symbound.steps import Checked, Step

from .latex_rows import MARKS, capitalised, chains, display, paragraph, parts_of, remarks, sentence, short_number
from .prose import prose, text

# The ems left for a formula beside its reason: on our own page, and on the narrowest usual page of someone else's.
ROOM, FRAGMENT_ROOM = 30.0, 19.0
_COLOURS = {"proved": "good", "refuted": "bad", "malformed": "bad", "slip": "violet", "unread": "gray"}
_COLOURS |= dict.fromkeys(("conditional", "follows", "warning", "open"), "unsure")
_COLOURS |= dict.fromkeys(("assumed", "defined", "cited"), "taken")
_KINDS = ("theorem", "lemma", "corollary", "proposition")

_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx,xcolor}

\colorlet{good}{green!40!black}
\colorlet{bad}{red!75!black}
\colorlet{unsure}{orange!65!black}
\colorlet{taken}{blue!45!black}
\newcommand{\verdict}[3]{\textcolor{#1}{$#2$~\textbf{#3}}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.3em}
\newtheoremstyle{spaced}{1.2em}{0.3em}{\itshape}{}{\bfseries}{.}{ }{}
\theoremstyle{spaced}
\AtBeginDocument{\setlength{\abovedisplayskip}{3pt plus 2pt}\setlength{\belowdisplayskip}{3pt plus 2pt}}
"""
_FRAGMENT_START = r"""% To \input. It needs amsmath and amssymb, and graphicx if a line has to be scaled down.
\begingroup
\def\verdict#1#2#3{$#2$~\textbf{#3}}
"""
_MACROS = r"""% The verdict, the reason and the equation's number, beside a row.
\def\why#1#2#3{\tag*{\parbox[t]{0.3\linewidth}{\raggedright\footnotesize#1 #2\endgraf\kern4pt}\makebox[2.8em][r]{#3}}}
% What is taken without proof.
\def\given#1#2{\par{\raggedright\noindent\hangindent=5.5em\makebox[5.5em][l]{\footnotesize#1}#2\par}}
% How a theorem follows, and its verdict.
\def\argument#1#2#3{\par\nopagebreak{\raggedright\noindent\textit{#1.} #2\quad{\footnotesize#3}\par}\medskip}
% A remark below a row.
\def\aside#1#2{\par{\small\raggedright\leftskip=2em\noindent\textit{#1:} #2\par}}
% A formula with no place to break.
\def\fit#1#2{\ifdefined\resizebox\resizebox{#1}{!}{$\displaystyle#2$}\else#2\fi}
\allowdisplaybreaks
"""


def latex_document(results: Sequence[Checked], fragment: bool = False) -> str:
    writer = _Writer(fragment)
    body = "\n".join(part for checked in results for part in writer.checked(checked)) + "\n"
    head = f"% Written by symbound {__version__}.\n"
    kinds = tally(step for checked in results for step in checked.steps)
    macros = "".join(f"\\def\\{kind}{{\\verdict{{{_COLOURS[kind]}}}{{{MARKS[kind]}}}{{{kind}}}}}\n" for kind in kinds)
    macros += _MACROS
    if fragment:
        styles = "".join(
            rf"\ifcsname checked{kind}\endcsname\else\newtheorem{{checked{kind}}}{{{kind.title()}}}\fi" + "\n"
            for kind in _KINDS
        )
        return f"{head}{_FRAGMENT_START}{styles}{macros}{body}\\par\\endgroup\n"
    styles = "".join(f"\\newtheorem{{{kind}}}{{{kind.title()}}}\n" for kind in _KINDS)
    return f"{head}{_PREAMBLE}{styles}{macros}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


class _Writer:
    def __init__(self, fragment: bool) -> None:
        self.fragment = fragment
        self.room = FRAGMENT_ROOM if fragment else ROOM
        self.theorems = 0
        self.headings: dict[str, str] = {}  # the theorems by name, as they are headed
        self.references: dict[str, int] = {}  # the cited results by name, with their numbers

    def checked(self, checked: Checked) -> Iterator[str]:
        dependencies = Dependencies(_numbered(checked.steps))
        cited = [support for support in dependencies.foundations() if support.kind == "cited"]
        self.references = {support.name: number for number, support in enumerate(cited, 1)}
        if not self.fragment:
            yield from self.title(*title_and_byline(checked))
        yield f"\n{summary(checked.steps, checked.unfollowed)}"
        yield from self.listing([rf"\{kind}: {MEANINGS[kind]}." for kind in tally(checked.steps)])
        for note in shapes(checked.steps) + [Note(title, [said]) for title, said in remarks_on(checked, folders=False)]:
            yield paragraph(note, self.room) + r"\medskip"
        for title, steps in sections(told(dependencies.steps)):
            if title:
                yield self.heading(title)
            for is_theorem, run in groupby(steps, key=lambda step: step.kind == "theorem"):
                if is_theorem:
                    yield from (part for step in run for part in self.theorem(step, dependencies))
                else:
                    yield from chains(list(run), self.room, self.references)
        yield from self.appendix(dependencies)

    def title(self, title: str, byline: str) -> Iterator[str]:
        yield f"\n\\begin{{center}}\n  \\LARGE {text(title)}\\par\\medskip"
        if byline:
            yield f"  \\large {text(byline)}\\par\\smallskip"
        yield "  \\normalsize Checked by symbound\n\\end{center}"

    def heading(self, title: str) -> str:
        command = "subsection" if self.fragment else "section"
        return f"\n\\{command}*{{\\raggedright {text(harmless(title, 200))}}}"

    def theorem(self, step: Step, dependencies: Dependencies) -> Iterator[str]:
        """Under its own name and number where it has them, as "Lemma 2" does."""
        named = re.fullmatch(rf"({'|'.join(_KINDS)})\s+([A-Z]?[0-9.]{{1,8}}|[A-Z])\b[\s,:.]*(.*)", step.name, re.I)
        if named and re.fullmatch(r"\(.*\)|", named[3]):
            kind, number, remark = named[1].lower(), named[2], named[3].strip("()")
        else:  # such as "Theorem 2 without Assumption 1", which is not Theorem 2
            self.theorems += 1
            kind, number, remark = "proposition", f"P{self.theorems}", step.name
        self.headings[step.name] = f"{kind.title()}~{number}"
        remark = "; ".join(filter(None, [harmless(remark, 200), "ours" * (step.ours and not step.section)]))
        environment, basis = "checked" * self.fragment + kind, dependencies.beneath(step)
        is_short = len(remark) <= 1.6 * self.room and "U+" not in prose(remark)  # a heading cannot break
        supposed = [self.support(one) + " holds" * _is_named(one) for one in basis.hypotheses]
        words = [sentence(remark)] * (not is_short) + [f"Suppose that {listed(supposed)}. Then"] * bool(supposed)
        if held := qualified(step.verdict.qualifiers):
            words.append(prose(held if supposed else capitalised(held)) + ",")
        where = next((parts_of(note, self.room) for note in notes(step) if note.title == "where"), "")
        yield f"\n\\renewcommand{{\\the{environment}}}{{{number}}}"
        yield f"\\begin{{{environment}}}{f'[{{{prose(remark)}}}]' if remark and is_short else ''}\\raggedright"
        yield " ".join(words) or r"\leavevmode"
        if shown := statement(step):
            yield display(shown.whole(), self.room * 1.42, short_number(step), "," if where else ".")
            yield from [f"where {where}."] * bool(where)
        yield f"\\end{{{environment}}}"
        yield self.argument(step, dependencies)
        yield from remarks(step, self.room, but=["reason", "holds", "where"])

    def argument(self, step: Step, dependencies: Dependencies) -> str:
        _, cited, unproved = dependencies.beneath(step)
        earlier = dependencies.in_order(dependencies.direct(step))
        direct = [self.referred(one) for one in earlier if one.kind in ("step", "theorem")]
        numbers = _ranges(sorted(self.references[one.name] for one in cited))
        uses = [f"uses {listed(direct)}"] * bool(direct)
        uses += [f"rests on the cited result{'s' * (len(cited) > 1)}~[{numbers}]"] * bool(cited)
        words = [prose(step.reason)] + [f"This {', and '.join(uses)}."] * bool(uses)
        words += [f"Not proved beneath it: {listed(list(map(self.referred, unproved)))}."] * bool(unproved)
        title = "Proof" if step.verdict.certificate or outcome(step) == "proved" else "Not proved"
        return rf"\argument{{{title}}}{{{' '.join(words).strip()}}}{{\{outcome(step)}}}"

    def referred(self, support: Support) -> str:
        number = support.step and short_number(support.step)
        return self.headings.get(support.name) or (f"({number})" if number else f"``{prose(support.name)}''")

    def support(self, support: Support) -> str:
        shown = support.step and support.kind == "hypothesis" and not label(support.step) and statement(support.step)
        if shown and support.step and not is_in_words(support.step) and width(shown.whole()) < self.room:
            return f"${to_latex(shown.whole())}$"
        if support.formula and width(support.formula) < self.room:
            return f"${to_latex(support.formula)}$"
        return prose(support.title)

    def appendix(self, dependencies: Dependencies) -> Iterator[str]:
        supports = dependencies.foundations()
        hypotheses = [self.hypothesis(support) for support in supports if support.kind == "hypothesis"]
        cited = [self.reference(support) for support in supports if support.kind == "cited"]
        for title, items in (("Hypotheses", hypotheses), ("Cited results", cited)):
            if items:
                yield self.heading(title)
                yield from self.listing(items)
        for position, (slip, repair) in enumerate(dependencies.slips()):
            yield from [] if position else [self.heading("Slips and repairs")]
            yield from self.slip(slip, repair)

    def hypothesis(self, support: Support) -> str:
        step = support.step
        shown = statement(step) if step and _is_named(support) else None
        name = sentence(step.name)[:-1] if step and is_in_words(step) else self.support(support)
        name += f": ${to_latex(shown.whole())}$" if shown and width(shown.whole()) < self.room else ""
        where = f" ({prose(step.section)})" if step and step.section else ""
        return f"{name}{where}." + (f" {prose(step.reason)}" if step and step.reason else "")

    def reference(self, support: Support) -> str:
        source = support.step.verdict.message.rstrip(".") if support.step else "A rule of symbound's kernel"
        name = rf"{{[{self.references[support.name]}]}}~\textbf{{{text(capitalised(support.title))}}}."
        return name + (f" {text(source)}." if source else "")

    def slip(self, slip: Step, repair: Step | None) -> Iterator[str]:
        found = {note.title: parts_of(note, self.room) for note in notes(slip)}
        words = [rf"\textbf{{{text(slip.name)}}} is {slip.verdict.status}.", prose(slip.reason)]
        if "witness" in found and "gives" in found:
            words.append(f"A witness is {found.pop('witness')}. There, {found.pop('gives')}.")
        words += [f"The checker {found.pop('why')}."] if found.get("why", "").startswith("cannot ") else []
        words += [f"{title.capitalize()}: {said}." for title, said in found.items()]
        if repair:
            words += [f"The repair is {text(repair.name)}, which is {outcome(repair)}.", prose(repair.reason)]
        yield rf"\par\smallskip{{\raggedright\noindent {' '.join(filter(None, words))}\par}}"

    def listing(self, items: list[str]) -> Iterator[str]:
        if items:
            yield r"\begin{list}{}{\raggedright\leftmargin=2em\itemindent=-1em\itemsep=1pt\parsep=0pt}"
            yield from (rf"  \item {item}" for item in dict.fromkeys(items))
            yield r"\end{list}"


def _numbered(steps: Sequence[Step]) -> list[Step]:
    """With a number such as (S1) for each step or chain that has none and that a theorem's proof refers to."""
    taken = {(step.equation or " ")[0] for step in steps}
    letter = next((letter for letter in "STUVW" if letter not in taken), "X")
    wanted = {_chain(name) for step in steps if step.kind == "theorem" for name in step.verdict.uses}
    numbers: dict[str, str] = {}
    for step in steps:
        if step.kind == "step" and outcome(step) == "proved" and not step.equation and _chain(step.name) in wanted:
            numbers.setdefault(_chain(step.name), f"{letter}{len(numbers) + 1}")
    return [replace(step, equation=numbers.get(_chain(step.name), step.equation)) for step in steps]


def _chain(name: str) -> str:
    return re.sub(" row [0-9]+$", "", name)


def _is_named(hypothesis: Support) -> bool:
    return bool(hypothesis.step and label(hypothesis.step) and not is_in_words(hypothesis.step))


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}--{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
