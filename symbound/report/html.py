"""Steps as HTML with MathML. Every piece of a user's text passes through `text`."""

import re
from dataclasses import replace
from html import escape

from symbound.printing.boxes import Box, row
from symbound.printing.breaking import broken, width
from symbound.printing.mathml import to_mathml
from symbound.steps import Step

from .excerpt import excerpt
from .notes import LONGEST_TEXT, WITNESS, Note, Part, Value, continues, entry_box, notes, statement
from .prose import Code, Formula, spans
from .words import MARKS, harmless, label, outcome

ROOM = 36.0


def text(words: str) -> str:
    return escape(harmless(words, LONGEST_TEXT)).replace("$", "<span>$</span>")  # or MathJax would pair them


def prose(sentences: str) -> str:
    def html(span: str | Formula | Code) -> str:
        if isinstance(span, Formula):
            return f"<math>{to_mathml(span.box)}</math>"
        return f"<samp>{text(span.text)}</samp>" if isinstance(span, Code) else text(span)

    return "".join(map(html, spans(harmless(sentences, LONGEST_TEXT))))


def math(box: Box) -> str:
    return f'<math displaystyle="true">{to_mathml(box)}</math>'


def badge(kind: str, words: str = "") -> str:
    return f'<span class="badge {kind}"><span aria-hidden="true">{MARKS[kind]}</span> {words or kind}</span>'


def formula_html(step: Step, before: Step | None = None) -> str:
    shown = statement(step)
    if shown is None:
        quoted = step.source if step.verdict.status == "unread" and step.source else step.latex
        return f'<div class="formula"><code>{text(quoted)}</code></div>' if quoted else ""
    follows = continues(step, before)
    if follows:
        lines = broken(shown.continued(), ROOM - 1.5)
    elif width(shown.whole()) > ROOM and width(shown.left) > ROOM / 4:
        lines = broken(shown.left, ROOM) + broken(shown.continued(), ROOM - 1.5)
    else:
        lines = broken(shown.whole(), ROOM)
    rows = "".join(
        f'<div class="{"more" if position or follows else "first"}">{math(row(line))}</div>'
        for position, line in enumerate(lines)
    )
    return f'<div class="formula">{rows}</div>'


def source_html(step: Step) -> str:
    """Without its comments, which an export's readers are not meant to see."""
    step = replace(step, excerpt=tuple(map(_uncommented, step.excerpt)), source=_uncommented(step.source))
    lines = (
        f'<span class="number">{number}</span>{text(before)}<mark>{text(marked)}</mark>{text(after)}'
        for number, before, marked, after in excerpt(step, LONGEST_TEXT)
    )
    return f'<div class="source">{"".join(f"<div>{line}</div>" for line in lines)}</div>'


def _uncommented(source: str) -> str:
    return re.sub(r"(?<!\\)%.*|<!--.*?(?:-->|$)", lambda comment: " " * len(comment[0]), source, flags=re.M)


def step_html(step: Step, before: Step | None = None, anchor: str = "", place: str = "", more: str = "") -> str:
    """`more` is HTML to put below the notes."""
    kind, found = outcome(step), notes(step)
    witness = [Note("gives" if title == "gives" else "values", parts) for title, parts in found if title in WITNESS]
    body = formula_html(step, before)
    if step.reason:
        body += f'<p class="reason">{prose(step.reason)}</p>'
    body += notes_html([note for note in found if note.title not in WITNESS])
    if witness:
        title = "Witness" if step.verdict.severity else "Values under suspicion"
        opened = " open" if step.is_finding else ""
        body += f'<details class="witness"{opened}><summary>{title}</summary>{notes_html(witness)}</details>'
    classes = f"step {kind}{' theorem' * (step.kind == 'theorem')}{' continues' * continues(step, before)}"
    identity = f' id="{anchor}"' if anchor else ""
    is_labelled = step.number and step.number != step.equation
    name, *places = [f"({step.number})", step.equation, place] if is_labelled else [label(step), place]
    side = f"<div>{text(name or '')}</div>" + "".join(f'<div class="place">{text(one)}</div>' for one in places if one)
    return (
        f'<div class="{classes}" data-status="{step.verdict.status}"{identity}>'
        f'<div class="verdict">{badge(kind, f"slip: {step.verdict.status}" if step.erratum else "")}</div>'
        f'<div class="body">{body}{more}</div><div class="label">{side}</div></div>\n'
    )


def notes_html(found: list[Note]) -> str:
    rows = "".join(f"<dt>{note.title}</dt><dd>{' '.join(map(_part, note.parts))}</dd>" for note in found)
    return f'<dl class="notes">{rows}</dl>' if rows else ""


def _part(part: Part) -> str:
    match part:
        case Formula(box):
            return "".join(f'<span class="piece">{math(line)}</span>' for line in broken(box, ROOM - 6))
        case Code(code):
            return f"<code>{text(code)}</code>"
        case Value(name, rows):
            return f'<span class="piece"><math>{to_mathml(name)}<mo>=</mo>{_value(rows)}</math></span>'
    return prose(part)


def _value(rows: list[list[str]]) -> str:
    if len(rows) == len(rows[0]) == 1:
        return to_mathml(entry_box(rows[0][0]))
    cells = ("".join(f"<mtd>{to_mathml(entry_box(entry))}</mtd>" for entry in line) for line in rows)
    return f"<mrow><mo>[</mo><mtable>{''.join(f'<mtr>{line}</mtr>' for line in cells)}</mtable><mo>]</mo></mrow>"
