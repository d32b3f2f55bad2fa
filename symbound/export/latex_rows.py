"""Steps as rows of an alignment, each with its verdict and reason beside it, and notes as paragraphs."""

import re
from collections.abc import Iterator, Mapping, Sequence

from symbound.printing.boxes import Box, items_of, row
from symbound.printing.breaking import broken, width
from symbound.printing.latex import to_latex
from symbound.report.notes import WITNESS, Note, Part, Value, continues, entry_box, notes, statement
from symbound.report.prose import Code, Formula
from symbound.report.words import brief, harmless, is_in_words, label, outcome
from symbound.steps import Step

from .prose import prose, text

LONGEST_REASON = 220  # a longer one goes below its row
_LINES_TOGETHER = 6  # a page cannot break among them
_INDENTS = ("", r"\quad {} ", r"\qquad {} ")
MARKS = {
    "proved": r"\checkmark",
    "conditional": r"\circ",
    "refuted": r"\times",
    "malformed": r"\oslash",
    "slip": "!",
    "open": "?",
    "follows": r"$\Rightarrow$",
    "warning": r"$\triangle$",
    "unread": r"\cdots",
    "assumed": r"\bullet",
    "defined": r"\equiv",
    "cited": r"\S",
}


def fitted(box: Box, room: float) -> str:
    """A line with no place to break is scaled down."""
    return to_latex(box) if width(box) <= room + 2 else _scaled(to_latex(box), room)


def _scaled(latex: str, room: float) -> str:
    return rf"\fit{{{room:.0f}em}}{{{{}}{latex}}}"


def stacked(lines: Sequence[Box], room: float, indented: bool = False, stop: str = "") -> list[str]:
    """The lines of one formula, in runs that stay together."""
    rows = [_INDENTS[indented + bool(n)] + fitted(line, room) for n, line in enumerate(lines)]
    rows[-1:] = [last + stop for last in rows[-1:]]
    runs = [rows[start : start + _LINES_TOGETHER] for start in range(0, len(rows), _LINES_TOGETHER)]
    joint = " \\\\\n    &"
    return [
        run[0] if len(run) == 1 else f"\\begin{{aligned}}[t]\n    &{joint.join(run)}\n  \\end{{aligned}}"
        for run in runs
    ]


def display(box: Box, room: float, number: str = "", stop: str = "") -> str:
    """A formula on its own, with no reason beside it."""
    lines, tag = broken(box, room), rf" \tag{{{number}}}" if number else ""
    if len(lines) == 1:
        return f"\\begin{{equation*}}\n  {fitted(lines[0], room)}{stop}{tag}\n\\end{{equation*}}"
    return "\\begin{align*}\n  &" + " \\\\\n  &".join(stacked(lines, room, stop=stop)) + tag + "\n\\end{align*}"


def short_number(step: Step) -> str:
    """The equation's number, if it fits in the margin."""
    number = step.number or step.equation or ""
    return number if re.fullmatch(r"[A-Za-z0-9.]{1,4}|[A-Z0-9]{1,2}\.[0-9]{1,2}", number) else ""


def chains(steps: Sequence[Step], room: float, references: Mapping[str, int]) -> Iterator[str]:
    """An alignment for each run of steps. It ends where there is a note to make, or a new equation starts.

    The witness of a slip does not part its chain: it is told with the slip at the end.
    """
    run: list[Step] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if _is_a_sentence(step):
            yield from _given(step, room, references.get(step.name))
            continue
        run.append(step)
        below = [] if step.erratum else list(remarks(step, room))
        if below or following is None or not _belong_together(step, following) or len(run) >= 60:
            yield _alignment(run, room)
            yield from below
            run = []


def remarks(step: Step, room: float, but: Sequence[str] = ()) -> Iterator[str]:
    """The notes below a step, apart from those with the titles `but`. A witness and what it gives are one."""
    found = notes(step)
    if len(step.reason) > LONGEST_REASON:
        found.insert(0, Note("reason", [step.reason]))
    if (step.source or step.latex) and statement(step) is None:
        found.insert(0, Note("as written", [Code(step.latex or step.source)]))
    said: list[list[str]] = []
    for note in (note for note in found if note.title not in but):
        if note.title == "gives" and said and said[-1][0] in WITNESS:
            said[-1][1] += f". There, {parts_of(note, room)}"
        else:
            said.append([note.title, parts_of(note, room)])
    return (_aside(*pair) for pair in said)


def _is_a_sentence(step: Step) -> bool:
    return outcome(step) in ("assumed", "cited") or statement(step) is None


def _belong_together(step: Step, following: Step) -> bool:
    is_system = step.equation and step.equation == following.equation and not step.erratum and not following.erratum
    is_system = is_system and not step.continues and not step.repairs and step.authored
    return bool(is_system or continues(following, step)) and not _is_a_sentence(following)


def _given(step: Step, room: float, reference: int | None) -> Iterator[str]:
    """A hypothesis, a cited result or an unread row reads as a sentence. A long formula is displayed."""
    shown = statement(step)
    number = short_number(step) if shown else ""
    is_inline = shown is not None and not number and step.kind != "cited" and width(shown.whole()) < room * 0.7
    name = label(step).replace(f"({number})", "").strip() or f"line {step.line}" * (not shown)
    parts = [rf"\textbf{{{text(capitalised(name))}}}{f'~[{reference}]' if reference else ''}."] if name else []
    if is_in_words(step):
        parts.append(sentence(step.name))
    elif shown and is_inline:
        parts.append(f"${to_latex(shown.whole())}$.")
    elif not shown and (step.latex or step.source):
        parts.append(_part(Code(step.latex or step.source), room))
    words = " ".join([*parts, prose(step.reason)]).strip()
    if shown and not is_inline and not is_in_words(step):
        words += "\\leavevmode" * (not words) + "\n" + display(shown.whole(), room * 1.35 - 5.5, number)
    yield r"\medskip" * (not shown) + rf"\given{{\{outcome(step)}}}{{{words}}}"
    yield from remarks(step, room, but=("reason", "source", "as written"))


def capitalised(words: str) -> str:
    """Unless it starts with a symbol or a label."""
    return words[0].upper() + words[1:] if re.match("(?:[a-z]{3,}|a[nst]|by|i[fnt]|no|on|so|to|we) ", words) else words


def sentence(words: str) -> str:
    return prose(capitalised(words.strip())) + "." * (words.strip()[-1:] not in ".?!")


def _alignment(steps: Sequence[Step], room: float) -> str:
    statements = list(filter(None, map(statement, steps)))
    befores = [None, *steps]
    lefts = [row() if continues(steps[n], befores[n]) else shown.left for n, shown in enumerate(statements)]
    margin, widest = max(map(width, lefts)), max(width(shown.continued()) for shown in statements)
    hangs = margin + widest > room and margin > room / 4  # then the left side has a line of its own
    rows: list[str] = []
    for before, step, left, shown in zip(befores, steps, lefts, statements, strict=False):
        if hangs:
            lines = [f"&{run}" for run in stacked(broken(left, room), room)] if items_of(left) else []
            right = stacked(broken(shown.continued(), room - 1), room - 2, indented=True)
            lines += [f"&{run}" for run in right]
        else:
            right = stacked(broken(shown.continued(), room - margin), room - margin)
            lines = [f"{to_latex(left) if not n else ''} &{run}".lstrip() for n, run in enumerate(right)]
        lines = [f"  {line} &&" for line in lines]
        lines[-len(right)] += "\n    " + _why(step, before)
        is_parted = len(lines) == len(right) + 1  # no page may end between the left side and the right
        rows += [" \\\\*\n".join(lines[:2]), *lines[2:]] if is_parted else lines
    return "\\begin{flalign*}\n" + " \\\\\n".join(rows) + "\n\\end{flalign*}"


def _why(step: Step, before: Step | None) -> str:
    number, name = short_number(step), _name(step, before)
    head = f"\\{outcome(step)}" + (f", {step.verdict.status}" if step.erratum else "")
    head += f", {prose(harmless(name, 80))}" if name else ""
    reason = prose(step.reason) if len(step.reason) <= LONGEST_REASON else ""
    tag = f"({number})" if number and not (before and short_number(before) == number) else ""
    return rf"\why{{{head}{'.' * bool(reason)}}}{{{reason}}}{{{tag}}}"


def _name(step: Step, before: Step | None) -> str:
    """What the number in the margin does not say."""
    if not step.authored:
        is_new_label = step.equation not in (None, short_number(step), before and before.equation)
        return f"{step.equation}, " * is_new_label + f"line {step.line}"
    name = "" if before or short_number(step) else brief(step)
    return "" if outcome(step) == "proved" and re.fullmatch("step [0-9]+", name) else name


def paragraph(note: Note, room: float) -> str:
    return _aside(note.title, parts_of(note, room))


def _aside(title: str, said: str) -> str:
    return rf"\aside{{{title.capitalize()}}}{{{said}}}"


def parts_of(note: Note, room: float) -> str:
    joint = " " if all(isinstance(part, Code) for part in note.parts) else r",\enskip "
    return joint.join(_part(part, room) for part in note.parts)


def _part(part: Part, room: float) -> str:
    match part:
        case Formula(box):
            return " ".join(f"${fitted(line, room)}$" for line in broken(box, room))
        case Code(code):
            return rf"\texttt{{{text(code)}}}".replace("'", r"\textquotesingle{}") if code.isascii() else text(code)
        case Value(name, rows):
            return _value(name, rows, room)
    return prose(part)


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
    return f"${{{equation}}}$" if size <= room else f"${_scaled(equation, room)}$"
