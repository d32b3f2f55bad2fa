"""Reports as lines of text. A line is a list of pieces, each with a style that only a terminal shows."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from symbound.printing.text import to_text
from symbound.steps import Checked, Step
from symbound.verdict import Verdict

from .advice import additions, caveats, missing_files
from .basis import Dependencies, Support
from .columns import cells, side_by_side, wrap
from .excerpt import excerpt
from .glossary import qualified
from .notes import LONGEST_TEXT, Note, Value, continues, notes, statement
from .prose import Code, Formula, as_text
from .words import (
    MARKS,
    MEANINGS,
    Shown,
    brief,
    counted,
    harmless,
    is_document,
    label,
    not_checked,
    outcome,
    remarks_on,
    sections,
    steps_of,
    summary,
    tally,
    tally_phrase,
    told,
)

Line = list[tuple[str, str]]

STYLES = {
    "proved": "green",
    "conditional": "yellow",
    "follows": "green",
    "warning": "bold yellow",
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
_MARGIN = 13  # the mark and the verdict
_TAG = 8  # a longer label gets a line of its own
_LONG_LINE = 120  # in a pipe, past which a reason goes below its formula
_REASONS = 64  # the last column in which reasons start beside their formulas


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
    if isinstance(shown, Checked):
        return summary(shown.steps, shown.unfollowed).rstrip(".")
    return f"{outcome(shown)}: {harmless(shown.name)}"


def unstyled(line: Line) -> str:
    return "".join(text for text, _ in line).rstrip()


class Report:
    """`width` is a terminal's; with None no line is wrapped.

    Without `every_step`, a document shows only its errors and warnings. `quiet` does that for a derivation too, and
    leaves out the advice.
    """

    def __init__(self, width: int | None = None, quiet: bool = False, every_step: bool = True) -> None:
        self.width = width
        self.quiet = quiet
        self.every_step = every_step and not quiet

    def everything(self, results: Sequence[Checked]) -> Iterator[Line]:
        """Each part asks for its own blank lines, and neighbours share one."""
        for is_blank, lines in groupby(self.parts(results), key=lambda line: not line):
            yield from [[]] if is_blank else lines

    def parts(self, results: Sequence[Checked]) -> Iterator[Line]:
        for checked in results:
            if not (is_document(checked) or self.quiet):
                yield from self.derivation(checked)
            elif self.every_step:
                yield from (line for step in checked.steps for line in self.diagnostic(step))
            else:
                yield from self.findings(checked)
            for title, remark in remarks_on(checked):
                yield from self.wrapped([(f"{title}: ", "bold yellow")], harmless(remark, LONGEST_TEXT), indent=4)
        unfollowed = [place for checked in results for place in checked.unfollowed]
        is_long = not self.quiet and (self.every_step or not all(map(is_document, results)))
        yield from self.totals([step for checked in results for step in checked.steps], unfollowed, is_long)
        if not self.quiet:
            yield from self.advice([step for checked in filter(is_document, results) for step in checked.steps])

    def findings(self, checked: Checked) -> Iterator[Line]:
        for step in checked.steps:
            if step.is_finding:
                yield from self.diagnostic(step)
                yield []
        for step in missing_files(checked.steps):
            remark = harmless(f"{step.file}:{step.line}: {step.verdict.message}", LONGEST_TEXT)
            yield from self.wrapped([("not checked: ", "bold yellow")], remark, indent=4)

    def advice(self, steps: Sequence[Step]) -> Iterator[Line]:
        for caveat in () if self.every_step else caveats(steps):
            yield from self.wrapped([], harmless(caveat, LONGEST_TEXT), indent=4)
        if found := additions(steps):
            yield from ([], [("To check more:", "bold")])
        for words, line in found:
            yield from self.wrapped([("  ", "")], harmless(words, LONGEST_TEXT))
            yield from [[("      ", ""), (harmless(line), "cyan")]] if line else ()  # never wrapped, to be pasted
        if not self.every_step and any(outcome(step) not in _SETTLED and not step.is_finding for step in steps):
            yield [("--all lists every step.", "dim")]

    def diagnostic(self, step: Step, indent: int = 0) -> Iterator[Line]:
        """One step as a compiler would report it."""
        status = str(step.verdict.status) if step.erratum else outcome(step)
        place = [(f"{harmless(step.file)}:{step.line}: ", "bold")] if step.file else []
        head = [(" " * indent, ""), *place, (status, STYLES[status]), (": ", "")]
        cell = step.section if step.file.endswith(".ipynb") else ""
        name, found = harmless(f"{cell} {label(step)}".strip(), 200), notes(step)
        code = [(f" [{step.verdict.code}]", "dim")] if step.is_finding and step.file else []
        if outcome(step) in (*_SETTLED, "follows") or not step.file:
            yield from self.wrapped(head, f"{name}  {_formula(step)}".strip(), indent=indent + 4)
        else:
            if not (step.verdict.claim or code) and found and found[0].title == "why":  # there is no more to it
                yield from self.wrapped(head, f"{name}  {found.pop(0).parts[0]}".strip(), indent=indent + 4)
            else:
                yield [*head, (name, ""), *code] if name else [*head[:-1], *code]
            yield from self.source(step, indent + 8, STYLES[status])
            if step.verdict.claim:
                yield from self.note(Note("read as", [_formula(step)]), indent + 4)
        for note in found:
            yield from self.note(note, indent + 4)

    def source(self, step: Step, margin: int, style: str) -> Iterator[Line]:
        for number, before, marked, after in excerpt(step, (self.width or 160) - margin - 3):
            yield [(f"{number:>{margin}} | ", "dim"), (before + marked + after, "")]
            if marked and step.is_finding:
                yield [(f"{'':>{margin}} | ", "dim"), (" " * cells(before) + "^" * cells(marked), style)]

    def derivation(self, checked: Checked) -> Iterator[Line]:
        """A derivation as its author told it, then its slips and its theorems in short."""
        yield from self.wrapped([], harmless(checked.title, 400), "bold")
        dependencies, steps = Dependencies(checked.steps), told(checked.steps)
        tags = [cells(brief(step)) + 2 for step in steps]
        column = _MARGIN + max((tag for tag in tags if 2 < tag <= _TAG), default=0)
        for title, run in sections(steps):
            yield from self.heading(harmless(title, 200), harmless(run[0].file))
            yield from self.section(run, column, dependencies)
        yield from self.slips(dependencies)
        yield from self.theorems(dependencies)
        yield []

    def section(self, steps: list[Step], column: int, dependencies: Dependencies) -> Iterator[Line]:
        texts = list(_aligned(steps))
        reasons = self.column_of_reasons(
            [(column + cells(text) + 2, cells(_reason(s))) for text, s in zip(texts, steps, strict=True) if s.reason]
        )
        for before, step, text in zip([None, *steps], steps, texts, strict=False):
            if outcome(step) not in (*_SETTLED, "slip"):
                yield from self.failure(step)
                continue
            if before and "theorem" in (step.kind, before.kind):
                yield []
            yield from self.row(step, text, column, reasons)
            for title, supports in dependencies.beneath(step).titled() if step.kind == "theorem" else ():
                yield from self.note(Note(title, [_listed(supports)]), column)

    def column_of_reasons(self, rows: list[tuple[int, int]]) -> int:
        """Where most reasons fit beside their formulas, from each formula's end and each reason's width.

        0 if too few do: a column with many gaps is harder to read than none.
        """

        def fitting(column: int) -> int:
            return sum(end <= column and column + size <= (self.width or _LONG_LINE) for end, size in rows)

        best = max(sorted({end for end, _ in rows if end <= _REASONS}), key=fitting, default=0)
        return best if 3 * fitting(best) >= len(rows) else 0

    def failure(self, step: Step) -> Iterator[Line]:
        yield []
        yield from self.diagnostic(step)
        if step.reason:
            yield from self.note(Note("reason", [_reason(step)]), 4)
        yield []

    def row(self, step: Step, text: str, column: int, reasons: int) -> Iterator[Line]:
        """The formula starts in `column`, and the reason in the column `reasons` or, for want of room, below."""
        kind, hang = outcome(step), len(text) - len(text.lstrip())
        name = harmless(brief(step), 200) if not hang or step.erratum or step.repairs else ""
        head = [(f"  {MARKS[kind]} {kind:<8} ", STYLES[kind]), (name, "bold")]
        reason, style = _reason(step), "bold" if step.kind == "theorem" else ""
        gap = column - _MARGIN - cells(name)
        if name and gap < 2:
            if step.erratum:
                head += [(" is ", ""), (str(step.verdict.status), STYLES[kind]), (".", "")]
            is_beside = sum(cells(piece) for piece, _ in head) + 2 + cells(reason) <= (self.width or _LONG_LINE)
            yield [*head, (" " if step.erratum else "  ", ""), (reason, "dim")] if is_beside else head
            head, gap, reason = [], column, "" if is_beside else reason
        space, text = reasons - column - cells(text), text.lstrip()
        head.append((" " * (gap + hang), ""))
        if reason and space >= 2 and reasons + cells(reason) <= (self.width or _LONG_LINE):
            yield [*head, (text + " " * space, style), (reason, "dim")]
        else:
            yield from self.wrapped(head, text, style, column + hang + 4) if text or gap < column else ()
            yield from self.wrapped([(" " * (column + hang + 2), "")], reason, "dim") if reason else ()
        for note in notes(step):
            yield from self.note(note, column)

    def slips(self, dependencies: Dependencies) -> Iterator[Line]:
        for position, (slip, repair) in enumerate(dependencies.slips()):
            if not position:
                yield from self.heading("Slips, and their repairs")
            head = [(f"  {MARKS['slip']} ", STYLES["slip"]), (harmless(slip.name, 200), "bold"), (" is ", "")]
            yield from self.wrapped(head, f"{slip.verdict.status}. {_reason(slip)}", indent=4)
            if repair:
                head = [(f"    {MARKS[outcome(repair)]} ", STYLES[outcome(repair)])]
                yield from self.wrapped(head, f"{harmless(repair.name, 200)}  {_reason(repair)}".strip())

    def theorems(self, dependencies: Dependencies) -> Iterator[Line]:
        theorems = [step for step in dependencies.steps if step.kind == "theorem"]
        for title, is_ours in (("Results", False), ("Our additions", True)):
            group = [step for step in theorems if step.ours == is_ours]
            names = [harmless(step.name, 200) for step in group]
            column = min(40, max(map(cells, names), default=0))
            yield from self.heading(title) if group else ()
            for step, name in zip(group, names, strict=True):
                kind, hypotheses = outcome(step), dependencies.beneath(step).hypotheses
                head = [(f"  {MARKS[kind]} ", STYLES[kind]), (name + " " * max(2, column + 2 - cells(name)), "bold")]
                named = " and ".join(one.name for one in hypotheses if one.step and label(one.step) == one.name)
                standing = dependencies.standing(step) + (f", with {harmless(named, 400)}" if named else "")
                yield from self.wrapped(head, standing, STYLES[kind])
                if held := qualified(step.verdict.qualifiers):
                    yield from self.wrapped(
                        [(" " * (column + 6), "")], as_text(harmless(f"holds {held}", LONGEST_TEXT))
                    )
        if theorems:
            yield []
            yield from self.wrapped([("  ", "")], "Above, each one lists every hypothesis and cited result beneath it.")

    def totals(self, steps: Sequence[Step], unfollowed: Sequence[str], is_long: bool) -> Iterator[Line]:
        if not steps:
            yield [(summary(steps, unfollowed), "bold")]
            return
        counts = tally(steps)
        alarms = [step for step in steps if step.is_finding]
        if alarms and len(steps) > _SCREENFUL and is_long:  # they have scrolled away by now
            yield from self.heading("What is wrong")
            for step in alarms:
                place = f"{harmless(step.file)}:{step.line}  {harmless(label(step), 200)}"
                yield [
                    (f"  {MARKS[outcome(step)]} {outcome(step):<{_TITLE_WIDTH}}", STYLES[outcome(step)]),
                    (place, ""),
                ]
                yield from self.wrapped([("      ", "")], _formula(step), indent=8)
                if step.verdict.repair:
                    yield from self.wrapped([("      ", "")], harmless(step.verdict.repair, LONGEST_TEXT), "green")
            yield []
        if "slip" in counts and not self.quiet:  # a derivation that tells its story has newcomers among its readers
            for name in counts:
                yield from self.wrapped([(f"  {MARKS[name]} {name:<{_TITLE_WIDTH}} ", STYLES[name])], MEANINGS[name])
            yield []
        line: Line = [(f"{counted(len(steps), 'step')}: ", "bold")]
        for name, count in counts.items():
            phrase = tally_phrase(name, count)
            if self.width and cells(unstyled(line)) + cells(phrase) + 2 > self.width:
                yield line
                line = [("    ", "")]
            line += [(phrase, STYLES[name]), (", ", "")]
        yield [*line[:-1], (".", "")]
        if unfollowed:
            yield from self.wrapped([], not_checked(unfollowed), "bold yellow")
        if ignored := sum(step.ignored for step in steps):
            yield [(f"{counted(ignored, 'finding')} {'is' if ignored == 1 else 'are'} ignored.", "")]
        if _all_hold(counts) and not unfollowed:
            yield [("Every step that is not assumed is proved.", "green")]

    def heading(self, title: str, place: str = "") -> Iterator[Line]:
        rule = "─" * max(2, min(self.width or 100, 120) - cells(title) - cells(place) - bool(title) - bool(place))
        yield []
        yield [(f"{title} " if title else "", "bold"), (f"{rule} {place}".rstrip(), "dim")]

    def note(self, note: Note, indent: int) -> Iterator[Line]:
        style = (
            "yellow"
            if note.title in ("warning", "suspicion", "needs", "unproved")
            else "green" * (note.title in ("repair", "repaired"))
        )
        head = [(" " * indent + f"{note.title:<{_TITLE_WIDTH}}", style or "dim")]
        blank = [(" " * (indent + _TITLE_WIDTH), "")]
        if values := [part for part in note.parts if isinstance(part, Value)]:
            rows = side_by_side(values, (self.width or 120) - indent - _TITLE_WIDTH)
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
        for position, part in enumerate(wrap(text, self.width, taken, indent)):
            yield [*([(" " * indent, "")] if position else head), (part, style)]


def _aligned(steps: list[Step]) -> Iterator[str]:
    """The formulas, with the signs of a chain below one another."""
    hang = 0
    for before, step in zip([None, *steps], steps, strict=False):
        shown = statement(step)
        if shown and continues(step, before):
            yield " " * (hang if hang <= 16 else 2) + harmless(to_text(shown.continued()).strip(), LONGEST_TEXT)
        else:
            hang = cells(to_text(shown.left)) + 1 if shown else 0
            yield _formula(step).strip()


def _all_hold(counts: dict[str, int]) -> bool:
    return "proved" in counts and all(name in _SETTLED for name in counts)


def _formula(step: Step) -> str:
    shown = statement(step)
    return harmless(to_text(shown.whole()) if shown else step.latex, LONGEST_TEXT)


def _reason(step: Step) -> str:
    return as_text(harmless(step.reason, LONGEST_TEXT))


def _listed(supports: list[Support]) -> str:
    return "; ".join(harmless(support.title, 200) for support in supports)


def _part_text(part: str | Formula | Code | Value) -> str:
    return (
        to_text(part.box) if isinstance(part, Formula) else part.text if isinstance(part, Code) else as_text(str(part))
    )
