"""Verdicts for Jupyter. The Markdown has no styles, which GitHub's viewer would strip, and names no file."""

import re

from symbound.printing.boxes import Box
from symbound.printing.breaking import broken, width
from symbound.printing.latex import to_latex
from symbound.steps import Checked, Step
from symbound.verdict import Verdict

from .basis import Dependencies, Support
from .notes import LONGEST_TEXT, Note, Part, Value, continues, entry_box, notes, statement
from .prose import Code, Formula, spans
from .words import MARKS, Shown, brief, harmless, is_in_words, outcome, remarks_on, sections, steps_of, summary, told

ROOM, ROOM_IN_TABLE = 44.0, 30.0
FIGURE_SPACE = "\u2007"  # as wide as a digit, and no place for a line break
# Emoji are the one kind of colour that every viewer keeps. What claims nothing stays pale.
_EMOJI = {
    "proved": "✅",
    "conditional": "🟡",
    "follows": "🔗",
    "warning": "⚠️",
    "refuted": "❌",
    "malformed": "⛔",
    "slip": "🩹",
    "open": "❓",
    "unread": "⬜",
}


def markdown(shown: Shown, dependencies: Dependencies | None = None) -> str:
    """Several steps make a table. With `dependencies`, which a `Checked` has, a theorem lists what it rests on."""
    steps = steps_of(shown)
    if isinstance(shown, Verdict):
        uses = [Note("uses", _named(Dependencies(steps).direct(steps[0])))] if shown.uses else []
        return _paragraph(steps[0], notes(steps[0]) + uses)
    if not isinstance(shown, Checked):
        if len(steps) == 1:
            return _paragraph(steps[0], _notes(steps[0], dependencies))
        return _table(told(steps), dependencies)
    dependencies, parts = Dependencies(steps), list(sections(told(steps)))
    blocks: list[str] = []
    for title, run in parts:
        blocks += [f"**{_words(title.strip())}**"] * bool(title.strip() and len(parts) > 1) + [
            _table(run, dependencies)
        ]
    blocks += [f"**{title}:** {_words(remark)}" for title, remark in remarks_on(shown, folders=False)]
    return "\n\n".join([*blocks, summary(steps, shown.unfollowed)])


def _notes(step: Step, dependencies: Dependencies | None) -> list[Note]:
    basis = dependencies.beneath(step).titled() if dependencies and step.kind == "theorem" else []
    return notes(step) + [Note(title, ["; ".join(one.title for one in supports)]) for title, supports in basis]


def _named(supports: list[Support]) -> list[Part]:
    return [Formula(one.formula) if one.formula else one.name for one in supports]


def _paragraph(step: Step, found: list[Note]) -> str:
    head = " &nbsp; ".join(filter(None, [_verdict(step), _words(_name(step)), _reason(step)]))
    lines = _lines(step, False, ROOM)
    if len(lines) == 1 and not step.reason:
        blocks = [f"{head} &emsp; {lines[0]}"]
    else:
        blocks = [head, *(f"&emsp;&emsp; {line}" for line in lines)]
    return "\n\n".join(filter(None, [*blocks, "\n".join(f"- {_note(note)}" for note in found)]))


def _table(steps: list[Step], dependencies: Dependencies | None) -> str:
    room = ROOM_IN_TABLE if any(step.reason for step in steps) else ROOM
    # MathJax 2, as on GitHub, breaks a formula to the width that its column has without formulas. So pad the heading.
    widest = min(room, max((width(shown.whole()) for shown in map(statement, steps) if shown), default=0))
    rows = [["Verdict", "Step", f"Statement{FIGURE_SPACE * round(1.9 * widest - 4)}&nbsp;", "Why"], [":--"] * 4]
    for before, step in zip([None, *steps], steps, strict=False):
        follows = continues(step, before)
        name = "" if follows and outcome(step) == "proved" and not step.repairs else _name(step)
        body = "<br>".join([*_lines(step, follows, room), *map(_note, _notes(step, dependencies))])
        name = f"**{_words(name.strip())}**" if step.kind == "theorem" and name.strip() else _words(name)
        name = re.sub(" (?=[0-9])", "&nbsp;", name)
        rows.append([_verdict(step), name, body, _prose(step.reason)])
    kept = [n for n in range(4) if any(row[n] for row in rows[2:])]
    return "\n".join(f"| {' | '.join(row[n] for n in kept)} |" for row in rows) if steps else ""


def _verdict(step: Step) -> str:
    kind = outcome(step)
    if kind not in _EMOJI:
        return f"{MARKS[kind]}&nbsp;{kind}"
    return f"{_EMOJI[kind]}&nbsp;**{f'slip, {step.verdict.status}' if step.erratum else kind}**"


def _name(step: Step) -> str:
    return brief(step) or (f"line {step.line}" if step.file == "<cell>" and not step.section and step.source else "")


def _reason(step: Step) -> str:
    return _prose(step.reason.strip())


def _lines(step: Step, follows: bool, room: float) -> list[str]:
    if is_in_words(step):
        return [_words(step.name)]
    if (shown := statement(step)) is None:
        return [_code(step.source or step.latex)] if step.latex or step.source else []
    lines = broken(shown.continued() if follows else shown.whole(), room)
    return ["&emsp;" * (follows + bool(n)) + _math(line, goes_on=bool(n)) for n, line in enumerate(lines)]


def _note(note: Note) -> str:
    return f"*{note.title}:* {_parts(note.parts)}"


def _math(box: Box, goes_on: bool) -> str:
    return rf"$\displaystyle {'{}' * goes_on}{_latex(box)}$"  # after {}, a leading + is spaced as one between terms


def _latex(box: Box) -> str:
    # A dollar would end the formula, and MathJax knows few of the commands for text.
    latex = to_latex(box).replace(r"\$", "＄").replace(r"\textless{}", "‹").replace(r"\textgreater{}", "›")
    latex = latex.replace(r"\textbackslash{}", "∖").replace(r"\textbar{}", "∣")
    return latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()  # a bar would end a table's cell


def _words(words: str) -> str:
    plain = re.sub(r"[&<>\\`*_\[\]~|#]", lambda match: f"&#{ord(match[0])};", harmless(words, LONGEST_TEXT))
    return plain.replace("$", "<span>&#36;</span>")


def _prose(sentences: str) -> str:
    parts = spans(harmless(sentences, LONGEST_TEXT))
    return "".join(_words(part) if isinstance(part, str) else _part(part) for part in parts)


def _code(code: str) -> str:
    """As HTML, since a bar between backticks would still end a table's cell."""
    return f"<code>{_words(code.strip())}</code>"


def _parts(parts: list[Part]) -> str:
    return (" &nbsp; " if all(isinstance(part, Code) for part in parts) else ", &nbsp;").join(map(_part, parts))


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
    return _prose(part)
