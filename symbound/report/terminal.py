"""Reports as lines of text. A line is a list of pieces, each with a style that only a terminal shows."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from symbound.printing.text import to_text
from symbound.steps import Checked, Step
from symbound.verdict import Status, Verdict

from .basis import Dependencies, Support
from .notes import LONGEST_TEXT, Code, Formula, Note, Value, continues, notes, statement
from .words import MARKS, MEANINGS, Shown, counted, harmless, label, outcome, steps_of, summary, tally, tally_phrase

Line = list[tuple[str, str]]

STYLES = {
    "proved": "green",
    "conditional": "yellow",
    "refuted": "bold red",
    "malformed": "bold red",
    "slip": "bold magenta",
    "open": "yellow",
    "unread": "dim",
    "assumed": "blue",
    "defined": "blue",
    "cited": "cyan",
}
_SETTLED = ("proved", "assumed", "defined", "cited")
_TITLE_WIDTH = 11
_SCREENFUL = 8  # steps
_SHORT = 14  # a formula that leaves room for its reason beside it
_GLUE = "\u00a0"


def plain_text(shown: Shown) -> str:
    report = Report()
    if isinstance(shown, Verdict):
        lines = list(report.diagnostic(steps_of(shown)[0]))
        if shown.uses:
            lines += report.note(Note("uses", [_listed(Dependencies([]).direct(steps_of(shown)[0]))]), 4)
    elif isinstance(shown, Checked):
        lines = list(report.everything([shown]))
    else:
        lines = [line for step in steps_of(shown) for line in report.diagnostic(step)]
    return "\n".join(map(unstyled, lines))


def outline(shown: Step | Checked) -> str:
    """What a notebook stores beside the typeset form. It names no file, so it is the same on every machine."""
    return (
        summary(shown.steps).rstrip(".") if isinstance(shown, Checked) else f"{outcome(shown)}: {harmless(shown.name)}"
    )


def unstyled(line: Line) -> str:
    return "".join(text for text, _ in line).rstrip()


class Report:
    """`width` is a terminal's; with None no line is wrapped. `quiet` leaves out all but what is wrong."""

    def __init__(self, width: int | None = None, quiet: bool = False) -> None:
        self.width = width
        self.quiet = quiet

    def everything(self, results: Sequence[Checked]) -> Iterator[Line]:
        for checked in results:
            if self.quiet:
                yield from (line for step in checked.steps if step.is_alarm for line in self.diagnostic(step))
            elif any(step.file.endswith(".py") or step.kind == "theorem" for step in checked.steps):
                yield from self.derivation(checked)
            else:
                yield from (line for step in checked.steps for line in self.diagnostic(step))
            for warning in checked.warnings:
                yield from self.wrapped([("warning: ", "bold yellow")], harmless(warning, LONGEST_TEXT), indent=4)
        yield from self.totals([step for checked in results for step in checked.steps])

    def diagnostic(self, step: Step, indent: int = 0) -> Iterator[Line]:
        """One step as a compiler would report it."""
        status = str(step.verdict.status)
        place = [(f"{harmless(step.file)}:{step.line}: ", "bold")] if step.file else []
        head = [(" " * indent, ""), *place, (status, STYLES[status]), (": ", "")]
        cell = step.section if step.file.endswith(".ipynb") else ""
        name = harmless(f"{cell} {label(step)}".strip(), 200)
        if outcome(step) in _SETTLED or not step.file:
            yield from self.wrapped(head, f"{name}  {_formula(step)}".strip(), indent=indent + 4)
        else:
            yield [*head, (name, "")] if name else head[:-1]
            source = step.source or ("" if step.verdict.claim else step.latex)
            for offset, text in enumerate(source.strip("\r\n").split("\n")[:8] if source else []):
                yield [(f"{step.line + offset:>{indent + 8}} | ", "dim"), (harmless(text.rstrip(), 400), "")]
            if step.verdict.claim:
                yield from self.note(Note("read as", [_formula(step)]), indent + 4)
        for note in notes(step):
            yield from self.note(note, indent + 4)

    def derivation(self, checked: Checked) -> Iterator[Line]:
        """A derivation as its author told it, then its slips and its theorems."""
        yield from self.wrapped([], harmless(checked.title, 400), "bold")
        for (section, file), group in groupby(checked.steps, key=lambda step: (step.section, step.file)):
            steps = list(group)
            is_ours = all(step.ours for step in steps) and "beyond" not in section.lower()
            section = section or "Setting" * any(step.section for step in checked.steps)
            yield from self.heading(harmless(section, 200) + (" (ours)" if is_ours else ""), harmless(file))
            before = None
            for step in steps:
                yield from self.row(step, before)
                before = step
        dependencies = Dependencies(checked.steps)
        yield from self.slips(dependencies)
        yield from self.theorems(dependencies)
        yield []

    def row(self, step: Step, before: Step | None) -> Iterator[Line]:
        kind, name = outcome(step), harmless(label(step), 200)
        head = [(f"  {MARKS[kind]} {kind:<8} ", STYLES[kind])]
        indent, shown = 13, statement(step)
        text = to_text(shown.continued()).strip() if shown and continues(step, before) else _formula(step)
        reason = harmless(step.reason, LONGEST_TEXT)
        if kind not in _SETTLED and kind != "slip":
            yield []
            yield from self.diagnostic(step)
            yield from self.note(Note("reason", [reason]), 4) if reason else ()
            yield []
            return
        if step.kind == "theorem" and before:
            yield []
        if name:
            yield from self.wrapped([*head, (name + "  ", "bold")], reason, "dim", indent)
            style = "bold" if step.kind == "theorem" else ""
            yield from self.wrapped([(" " * (indent + 2), "")], text, style, indent + 4) if text else ()
        elif cells(text) <= _SHORT:
            yield from self.wrapped([*head, (text + " " * (_SHORT + 2 - cells(text)), "")], reason, "dim")
        else:
            yield from self.wrapped(head, text, indent=indent + 2)
            yield from self.wrapped([(" " * indent, "")], reason, "dim") if reason else ()
        if kind == "slip":
            place = f"{harmless(step.file)}:{step.line}"
            yield [(" " * indent, ""), (f"{place}: ", "dim"), (str(step.verdict.status), STYLES[kind])]
        for note in notes(step):
            yield from self.note(note, indent)

    def slips(self, dependencies: Dependencies) -> Iterator[Line]:
        for position, (slip, repair) in enumerate(dependencies.slips()):
            if not position:
                yield from self.heading("Slips, and their repairs")
            head = [(f"  {MARKS['slip']} ", STYLES["slip"]), (harmless(slip.name, 200), "bold"), (" is ", "")]
            yield from self.wrapped(head, f"{slip.verdict.status}. {harmless(slip.reason, LONGEST_TEXT)}", indent=4)
            if repair:
                head = [(f"    {MARKS[outcome(repair)]} ", STYLES[outcome(repair)])]
                yield from self.wrapped(head, f"{harmless(repair.name, 200)}  {harmless(repair.reason)}".strip())

    def theorems(self, dependencies: Dependencies) -> Iterator[Line]:
        for position, step in enumerate(step for step in dependencies.steps if step.kind == "theorem"):
            yield from [[]] if position else self.heading("Theorems, and what they rest on")
            kind, basis = outcome(step), dependencies.beneath(step)
            standing = dependencies.standing(step)
            name = harmless(step.name, 200)
            yield [
                (f"  {MARKS[kind]} ", STYLES[kind]),
                (name, "bold"),
                (" (ours)" if step.ours else "", ""),
                (f": {standing}", STYLES[kind]),
            ]
            yield from self.wrapped([("    ", "")], _formula(step), indent=6)
            for title, supports in zip(("assumes", "cites", "unproved"), basis, strict=True):
                yield from self.note(Note(title, [_listed(supports)]), 4) if supports else ()

    def totals(self, steps: Sequence[Step]) -> Iterator[Line]:
        if not steps:
            yield [(summary(steps), "bold")]
            return
        counts = tally(steps)
        alarms = [step for step in steps if step.is_alarm]
        if alarms and len(steps) > _SCREENFUL and not self.quiet:  # they have scrolled away by now
            yield from self.heading("What is wrong")
            for step in alarms:
                place = f"{harmless(step.file)}:{step.line}  {harmless(label(step), 200)}"
                yield [
                    (f"  {MARKS[outcome(step)]} {outcome(step):<{_TITLE_WIDTH}}", STYLES[outcome(step)]),
                    (place, ""),
                ]
            yield []
        if "slip" in counts and not self.quiet:  # a derivation that tells its story has newcomers among its readers
            for name in counts:
                yield from self.wrapped([(f"  {MARKS[name]} {name:<{_TITLE_WIDTH}} ", STYLES[name])], MEANINGS[name])
            yield []
        line: Line = [(f"{counted(len(steps), 'step')}: ", "bold")]
        for name, count in counts.items():
            line += [(tally_phrase(name, count), STYLES[name]), (", ", "")]
        yield [*line[:-1], (".", "")]
        if suspected := sum(step.verdict.suspicion is not None for step in steps):
            advice = "the --given lines above would settle " + ("it" if suspected == 1 else "them")
            yield from self.wrapped([], f"{counted(suspected, 'open step')} under suspicion: {advice}.")
        elif not any(step.verdict.status in (Status.OPEN, Status.UNREAD) or step.is_alarm for step in steps):
            yield from [[("Every step that is not assumed is proved.", "green")]] if _all_hold(counts) else ()

    def heading(self, title: str, place: str = "") -> Iterator[Line]:
        rule = "─" * max(2, min(self.width or 100, 120) - cells(title) - cells(place) - bool(title) - bool(place))
        yield []
        yield [(f"{title} " if title else "", "bold"), (f"{rule} {place}".rstrip(), "dim")]

    def note(self, note: Note, indent: int) -> Iterator[Line]:
        style = "yellow" if note.title in ("warning", "suspicion", "needs") else "green" * (note.title == "repair")
        head = [(" " * indent + f"{note.title:<{_TITLE_WIDTH}}", style or "dim")]
        blank = [(" " * (indent + _TITLE_WIDTH), "")]
        if values := [part for part in note.parts if isinstance(part, Value)]:
            rows = _side_by_side(values, (self.width or 120) - indent - _TITLE_WIDTH)
        elif all(isinstance(part, Code) for part in note.parts):  # never wrapped, so that they can be pasted
            rows = [part.text for part in note.parts if isinstance(part, Code)]
        else:
            yield from self.wrapped(head, "; ".join(map(_part_text, note.parts)))
            return
        for position, text in enumerate(rows):
            yield [*(blank if position else head), (text, "")]

    def wrapped(self, head: Line, text: str, style: str = "", indent: int | None = None) -> Iterator[Line]:
        taken = sum(cells(piece) for piece, _ in head)
        indent = taken if indent is None else indent
        if self.width is None or taken + cells(text) <= self.width:
            yield [*head, (text, style)]
            return
        if self.width - taken < 24:
            yield head
            head, taken = [(" " * indent, "")], indent
        rows = textwrap.wrap(
            _glued(text, self.width - max(taken, indent) - 2),
            max(self.width, indent + 20),
            initial_indent=" " * taken,
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for position, part in enumerate(rows):
            part = part.replace(_GLUE, " ")
            yield [(" " * indent, ""), (part[indent:], style)] if position else [*head, (part[taken:], style)]


def cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _all_hold(counts: dict[str, int]) -> bool:
    return "proved" in counts and all(name in _SETTLED for name in counts)


def _glued(text: str, room: int) -> str:
    """So that a formula breaks before a sign, and a list after a semicolon, wherever the pieces are short enough."""
    for sign in "=+−≤≥<>":
        text = text.replace(f" {sign} ", f"\0{sign} ")
    pieces = text.replace("; ", ";\0").split("\0")
    if text.rstrip().endswith("."):  # prose
        return " ".join(pieces)
    return " ".join(piece.replace(" ", _GLUE) if len(piece) < room else piece for piece in pieces)


def _formula(step: Step) -> str:
    shown = statement(step)
    return harmless(to_text(shown.whole()) if shown else step.latex, LONGEST_TEXT)


def _listed(supports: list[Support]) -> str:
    return "; ".join(harmless(support.title, 200) for support in supports)


def _part_text(part: str | Formula | Code | Value) -> str:
    return to_text(part.box) if isinstance(part, Formula) else part.text if isinstance(part, Code) else str(part)


def _block(value: Value) -> list[str]:
    name = f"{to_text(value.name)} = "
    if value.is_scalar:
        return [name + value.rows[0][0]]
    widths = [max(map(len, column)) for column in zip(*value.rows, strict=False)]
    sides = ["[]"] if len(value.rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(value.rows) - 2), "⎣⎦"]
    return [
        (" " * cells(name) if n else name) + left + "  ".join(map(str.rjust, entries, widths)) + right
        for n, (entries, (left, right)) in enumerate(zip(value.rows, map(tuple, sides), strict=True))
    ]


def _side_by_side(values: list[Value], room: int) -> list[str]:
    done: list[str] = []
    rows: list[str] = []
    for block in map(_block, values):
        used = max(map(cells, rows), default=-4) + 4
        if rows and used + cells(block[0]) > room:
            done, rows, used = done + rows, [], 0
        rows += [""] * (len(block) - len(rows))
        for n, text in enumerate(block):
            rows[n] += " " * (used - cells(rows[n])) + text
    return done + rows
