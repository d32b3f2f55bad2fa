"""Steps as rows of an alignment, each with its verdict and reason beside it, and notes as paragraphs."""

import re
from collections.abc import Iterator, Sequence

from symbound.printing.boxes import Box, items_of, row
from symbound.printing.breaking import broken, width
from symbound.printing.escape import escape_latex
from symbound.printing.latex import to_latex
from symbound.report.notes import LONGEST_TEXT, Code, Formula, Note, Part, Value, continues, entry_box, notes, statement
from symbound.report.words import harmless, is_in_words, label, outcome
from symbound.steps import Step

LONGEST_REASON = 220  # a longer one goes below its row
_LINES_TOGETHER = 6  # a page cannot break among them
_ENSURED = re.compile(r"\\ensuremath\{((?:\\[{}]|[^{}]|\{[^{}]*\})*)\}")  # a person would type dollars
_MARKS = {
    "proved": r"\checkmark",
    "conditional": r"\circ",
    "refuted": r"\times",
    "malformed": r"\oslash",
    "slip": "!",
    "open": "?",
    "unread": r"\cdots",
    "assumed": r"\bullet",
    "defined": r"\equiv",
    "cited": r"\S",
}


def text(words: str) -> str:
    """Text that stays text. A long word gets places to break."""
    parts = re.split(r"(\s+)", harmless(words, LONGEST_TEXT))
    return _ENSURED.sub(r"$\1$", "".join(map(_breakable, parts)))


def _breakable(word: str) -> str:
    if len(word) <= 15 and escape_latex(word).count("U+") < 2:
        return escape_latex(word)
    pieces = re.findall(r"[A-Za-z0-9]{1,8}[^\w\s]?|.[\u0300-\u036f\u20d7]*", word)
    return r"\allowbreak{}".join(map(escape_latex, pieces))


def verdict(kind: str, words: str = "") -> str:
    return rf"\verdict{{{kind}}}{{{_MARKS[kind]}}}{{{words or kind}}}"


def fitted(box: Box, room: float) -> str:
    """A line with no place to break is scaled down."""
    return to_latex(box) if width(box) <= room + 2 else rf"\fit{{{to_latex(box)}}}"


def stacked(lines: Sequence[Box], room: float, indented: bool = False) -> list[str]:
    """The lines of one formula, in runs that stay together."""
    rows = [(r"\quad {} " if n or indented else "") + fitted(line, room) for n, line in enumerate(lines)]
    runs = [rows[start : start + _LINES_TOGETHER] for start in range(0, len(rows), _LINES_TOGETHER)]
    joint = " \\\\\n    &"
    return [
        run[0] if len(run) == 1 else f"\\begin{{aligned}}[t]\n    &{joint.join(run)}\n  \\end{{aligned}}"
        for run in runs
    ]


def display(box: Box, room: float, number: str = "") -> str:
    """A formula on its own, with no reason beside it."""
    rows = [f"  &{run}" for run in stacked(broken(box, room), room)]
    rows[-1] += rf" \tag{{{number}}}" if number else ""
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"


def short_number(step: Step) -> str:
    """The equation's number, if it fits in the margin."""
    return step.equation if step.equation and re.fullmatch(r"[A-Za-z0-9.]{1,4}", step.equation) else ""


def chains(steps: Sequence[Step], room: float) -> Iterator[str]:
    """An alignment for each run of steps. It ends where there is a note to make, or a new equation starts."""
    run: list[Step] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if outcome(step) in ("assumed", "cited"):
            yield from _given(step, room)
            continue
        run.append(step)
        remarks = step_notes(step)
        if remarks or following is None or not _belong_together(step, following) or len(run) >= 60:
            yield _alignment(run, room)
            yield from (paragraph(note, room) for note in remarks)
            run = []


def step_notes(step: Step) -> list[Note]:
    found = notes(step)
    if len(step.reason) > LONGEST_REASON:
        found.insert(0, Note("reason", [step.reason]))
    if (step.source or step.latex) and statement(step) is None:
        found.insert(0, Note("as written", [Code(step.latex or step.source)]))
    return found


def _belong_together(step: Step, following: Step) -> bool:
    return continues(following, step) and outcome(following) not in ("assumed", "cited")


def _given(step: Step, room: float) -> Iterator[str]:
    """A hypothesis or a cited result reads as a sentence, with its formula displayed unless it is short."""
    shown, number = statement(step), short_number(step)
    is_inline = shown is not None and not number and step.kind != "cited" and width(shown.whole()) < room * 0.7
    name = label(step).replace(f"({number})", "").strip()
    sentence = [rf"\textbf{{{text(name)}}}."] if name else []
    if is_in_words(step):
        sentence.append(f"{text(step.name)}.")
    elif shown and is_inline:
        sentence.append(f"${to_latex(shown.whole())}$.")
    yield rf"\given{{{verdict(outcome(step))}}}{{{' '.join([*sentence, text(step.reason)]).strip()}}}"
    if shown and not is_inline and not is_in_words(step):
        yield display(shown.whole(), room * 1.35, number)
    yield from (paragraph(note, room) for note in step_notes(step) if note.title != "reason")


def _alignment(steps: Sequence[Step], room: float) -> str:
    statements = [statement(step) for step in steps]
    starts = [shown for n, shown in enumerate(statements) if shown and not (n and continues(steps[n], steps[n - 1]))]
    margin = max((width(shown.left) for shown in starts), default=0)
    widest = max((width(shown.continued()) for shown in statements if shown), default=0)
    hangs = margin + widest > room and margin > room / 4  # then the left side has a line of its own
    rows: list[str] = []
    for before, step, shown in zip([None, *steps], steps, statements, strict=False):
        if shown is None:
            lines = ["&"]
        else:
            left = row() if continues(step, before) else shown.left
            if hangs:
                lines = [f"&{run}" for run in stacked(broken(left, room), room)] if items_of(left) else []
                right = stacked(broken(shown.continued(), room - 1), room, indented=True)
                lines += [f"&{run}" for run in right]
            else:
                right = stacked(broken(shown.continued(), room - margin), room - margin)
                lines = [f"{to_latex(left) if not n else ''} &{run}".lstrip() for n, run in enumerate(right)]
        lines = [f"  {line} &&" for line in lines]
        lines[-1 if shown is None else -len(right)] += "\n    " + _why(step, before)
        rows += lines
    return "\\begin{flalign*}\n" + " \\\\\n".join(rows) + "\n\\end{flalign*}"


def _why(step: Step, before: Step | None) -> str:
    number, name = short_number(step), label(step)
    if number:
        name = name.replace(f"({number})", "").strip()
    if not name and step.file and not step.file.endswith(".py"):
        name = f"line {step.line}"
    head = verdict(outcome(step), f"slip: {step.verdict.status}" if step.erratum else "")
    head += f", {text(harmless(name, 80))}" if name else ""
    head += "." if step.reason else ""
    reason = text(step.reason) if len(step.reason) <= LONGEST_REASON else ""
    tag = f"({number})" if number and not (before and before.equation == step.equation) else ""
    return rf"\why{{{head}}}{{{reason}}}{{{tag}}}"


def paragraph(note: Note, room: float) -> str:
    joint = " " if all(isinstance(part, Code) for part in note.parts) else r",\quad "
    return rf"\aside{{{note.title.capitalize()}}}{{{joint.join(_part(part, room) for part in note.parts)}}}"


def _part(part: Part, room: float) -> str:
    match part:
        case Formula(box):
            return " ".join(f"${fitted(line, room)}$" for line in broken(box, room))
        case Code(code):
            return rf"\texttt{{{text(code)}}}".replace("'", r"\textquotesingle{}") if code.isascii() else text(code)
        case Value(name, rows):
            return _value(name, rows, room)
    return text(part)


def _value(name: Box, rows: list[list[str]], room: float) -> str:
    boxes = [[entry_box(entry) for entry in line] for line in rows]
    size = width(name) + 3 + sum(max(map(width, column)) + 1 for column in zip(*boxes, strict=False))
    if size > 400 or len(rows) > 24:
        return f"${fitted(name, room)}$ (too large to show)"
    entries = r" \\ ".join(" & ".join(map(to_latex, line)) for line in boxes)
    if len(rows[0]) > 10:  # the most that bmatrix takes
        entries = rf"\left[\begin{{array}}{{{'c' * len(rows[0])}}} {entries} \end{{array}}\right]"
    elif len(rows) * len(rows[0]) > 1:
        entries = rf"\begin{{bmatrix}} {entries} \end{{bmatrix}}"
    equation = f"{to_latex(name)} = {entries}"
    return f"${{{equation}}}$" if size <= room else rf"$\fit{{{equation}}}$"
