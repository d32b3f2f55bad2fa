"""Verdicts for Jupyter. The Markdown uses only what static viewers typeset too, and names no file."""

import re

from symbound.printing.boxes import Box
from symbound.printing.breaking import broken
from symbound.printing.latex import to_latex
from symbound.steps import Checked, Step
from symbound.verdict import Verdict

from .basis import Dependencies
from .html import step_html, text
from .notes import LONGEST_TEXT, Code, Formula, Note, Part, Value, continues, entry_box, notes, statement
from .words import MARKS, Shown, harmless, label, outcome, steps_of, summary

ROOM = 44.0
_STYLE = (
    "<style>.symbound .step{display:grid;grid-template-columns:8em 1fr auto;gap:1em;align-items:baseline;margin:.5em 0}"
    ".symbound .badge,.symbound dt{font-weight:bold}.symbound .more{margin:.3em 0 0 1.5em}"
    ".symbound .piece{margin-right:1em}.symbound .reason{margin:.2em 0;opacity:.75}</style>"
)


def markdown(shown: Shown) -> str:
    steps = steps_of(shown)
    dependencies = Dependencies(steps)
    blocks = []
    for before, step in zip([None, *steps], steps, strict=False):
        found = notes(step)
        if isinstance(shown, Verdict) and shown.uses:
            found.append(
                Note("uses", [Formula(one.formula) if one.formula else one.name for one in dependencies.direct(step)])
            )
        elif step.kind == "theorem" and isinstance(shown, Checked):
            basis = zip(("assumes", "cites", "unproved"), dependencies.beneath(step), strict=True)
            found += [Note(title, ["; ".join(one.title for one in supports)]) for title, supports in basis if supports]
        blocks.append(_step(step, before))
        if found:
            blocks.append("\n".join(f"- *{note.title}:* {_parts(note.parts)}" for note in found))
    if isinstance(shown, Checked):
        blocks += [f"**warning:** {_words(warning)}" for warning in shown.warnings] + [summary(steps)]
    return "\n\n".join(blocks)


def html(shown: Shown) -> str:
    steps = steps_of(shown)
    body = "".join(step_html(step, before) for before, step in zip([None, *steps], steps, strict=False))
    if isinstance(shown, Checked):
        body += "".join(f"<p>{text(line)}</p>" for line in [*shown.warnings, summary(steps)])
    return f'<div class="symbound">{_STYLE}{body}</div>'


def _step(step: Step, before: Step | None) -> str:
    kind, shown = outcome(step), statement(step)
    verdict = f"slip, {step.verdict.status}" if step.erratum else kind
    name = label(step) or (f"line {step.line}" if step.file == "<cell>" else "")
    head = f"{MARKS[kind]} **{verdict}**" + (f" &nbsp; {_words(name)}" if name else "")
    if step.reason:
        head += f" &nbsp; *{_words(step.reason.strip())}*"
    if shown is None:
        return head + (f" &nbsp; {_code(step.source or step.latex)}" if step.latex or step.source else "")
    lines = broken(shown.continued() if continues(step, before) else shown.whole(), ROOM)
    if len(lines) == 1 and not step.reason:
        return f"{head} &emsp; {_math(lines[0])}"
    return "\n\n".join([head, *(f"&emsp;&emsp;{'&emsp;' * bool(n)} {_math(line)}" for n, line in enumerate(lines))])


def _math(box: Box) -> str:
    return rf"$\displaystyle {_latex(box)}$"


def _latex(box: Box) -> str:
    # A dollar would end the formula, and MathJax knows few of the commands for text.
    latex = to_latex(box).replace(r"\$", "＄").replace(r"\textless{}", "‹").replace(r"\textgreater{}", "›")
    return latex.replace(r"\textbackslash{}", "∖").strip()


def _words(words: str) -> str:
    plain = re.sub(r"[&<>\\`*_\[\]~|#]", lambda match: f"&#{ord(match[0])};", harmless(words, LONGEST_TEXT))
    return plain.replace("$", "<span>&#36;</span>")


def _code(code: str) -> str:
    code = harmless(code, LONGEST_TEXT).strip()
    ticks = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{ticks} {code} {ticks}"


def _parts(parts: list[Part]) -> str:
    return (" " if all(isinstance(part, Code) for part in parts) else ", &nbsp;").join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case Formula(box):
            return " ".join(f"${_latex(line)}$" for line in broken(box, ROOM))
        case Code(code):
            return _code(code)
        case Value(name, rows):
            # \cr, since some viewers take one backslash off a double one.
            entries = r" \cr ".join(" & ".join(_latex(entry_box(entry)) for entry in line) for line in rows)
            value = entries if part.is_scalar else rf"\begin{{bmatrix}} {entries} \end{{bmatrix}}"
            return f"${_latex(name)} = {value}$"
    return _words(part)
