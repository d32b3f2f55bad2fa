"""One HTML file that needs no network and runs no script."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from symbound import __version__
from symbound.kernel.replay import replay
from symbound.printing import fact_text
from symbound.report.basis import Dependencies, Support
from symbound.report.html import badge, formula_html, notes_html, prose, source_html, step_html, text
from symbound.report.notes import Note, formula
from symbound.report.shapes import shapes
from symbound.report.words import (
    MEANINGS,
    counted,
    file_name,
    harmless,
    is_document,
    outcome,
    remarks_on,
    sections,
    summary,
    tally,
    title_and_byline,
)
from symbound.steps import Checked, Step

from .graph import pictures

MOST_PROOF_LINES = 300
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def html_page(results: Sequence[Checked]) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    title = escape(harmless(", ".join(title_and_byline(checked)[0] for checked in results), 300))
    body = "\n".join(part for n, checked in enumerate(results, 1) for part in _Article(checked, f"d{n}").parts())
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>
<footer>Checked by symbound {__version__}</footer>
</body>
</html>
"""


def _place(step: Step) -> str:
    return f"{file_name(step.file)}:{step.line}" if step.file else ""


class _Article:
    def __init__(self, checked: Checked, prefix: str) -> None:
        self.checked, self.prefix = checked, prefix
        self.dependencies = Dependencies(checked.steps)
        self.anchors = {step.name: f"{prefix}-{n}" for n, step in enumerate(checked.steps, 1)}

    def parts(self) -> Iterator[str]:
        steps = self.checked.steps
        title, byline = title_and_byline(self.checked)
        yield f"<h1>{text(title)}</h1>" + f'<p class="byline">{text(byline)}</p>' * bool(byline)
        yield f'<p class="summary">{summary(steps, self.checked.unfollowed)}</p>'
        if is_document(self.checked):
            yield self.findings()
        legend = (f"<dt>{badge(kind)}</dt><dd>{MEANINGS[kind]}</dd>" for kind in tally(steps))
        yield f'<dl class="legend">{"".join(legend)}</dl>'
        yield notes_html(shapes(steps) + self.given())
        for title, remark in remarks_on(self.checked, folders=False):
            yield f'<p class="remark">{title.capitalize()}: {text(remark)}</p>'
        chapters = [(title, body) for title, body in self.chapters() if body]
        if len(chapters) > 2:
            links = (f'<a href="#{self.prefix}-s{n}">{text(title)}</a>' for n, (title, _) in enumerate(chapters))
            yield f"<nav>{' '.join(links)}</nav>"
        for n, (title, body) in enumerate(chapters):
            yield f'<section id="{self.prefix}-s{n}"><h2>{text(title)}</h2>\n{body}</section>'

    def given(self) -> list[Note]:
        """The hypotheses that proofs use and that are no step of the file."""
        outside = [one for one in self.dependencies.foundations() if one.kind == "hypothesis" and not one.step]
        return [Note("given", [formula(one.name) for one in outside])] if outside else []

    def chapters(self) -> Iterator[tuple[str, str]]:
        steps = self.checked.steps
        graph = "What rests on what", pictures(self.dependencies, self.anchors)
        if is_document(self.checked):
            yield from ((title or "Steps", "".join(self.blocks(run))) for title, run in sections(steps))
            yield graph
            return
        alarms = "".join(self.alarm(step) for step in steps if step.is_alarm)
        yield "What is wrong", f'<div class="alarms">{alarms}</div>' if alarms else ""
        yield graph
        yield "Slips and repairs", "".join(self.slip(*pair) for pair in self.dependencies.slips())
        for title, run in sections(steps):
            yield title or "Steps", "".join(map(self.step, run, [None, *run]))

    def findings(self) -> str:
        cards = "".join(self.finding(step) for step in self.checked.steps if step.is_finding)
        if not cards:
            return "<p>There is no error and no warning.</p>"
        return f'<section class="findings"><h2>Errors and warnings</h2>\n{cards}</section><h2>All steps</h2>'

    def finding(self, step: Step) -> str:
        link = f'<a href="#{self.anchors[step.name]}">Show it among its rows</a>'
        more = f'{source_html(step)}<p class="aside"><code>{step.verdict.code}</code> {link}</p>'
        return step_html(step, place=_place(step), more=more)

    def blocks(self, steps: list[Step]) -> Iterator[str]:
        """Each theorem and each proof is set in a frame."""
        for title, group in groupby(steps, key=lambda step: step.block):
            run = list(group)
            rows = "".join(map(self.step, run, [None, *run]))
            head = f'<h3>{text(title)} <span class="aside">{summary(run)}</span></h3>'
            yield f'<div class="block">{head}{rows}</div>' if title else rows

    def alarm(self, step: Step) -> str:
        return f"<div>{badge(outcome(step))}</div><div>{self.link(step.name)}</div><div>{formula_html(step)}</div>"

    def slip(self, slip: Step, repair: Step | None) -> str:
        mended = f" Repaired by {self.link(repair.name)}." if repair else ""
        return f'<p class="slip-line">{self.link(slip.name)} is {slip.verdict.status}. {prose(slip.reason)}{mended}</p>'

    def step(self, step: Step, before: Step | None) -> str:
        more = ""
        if step.kind == "theorem":
            basis = self.dependencies.beneath(step).titled()
            rows = "".join(f"<dt>{title}</dt><dd>{self.links(supports)}</dd>" for title, supports in basis)
            more = f'<dl class="notes">{rows}</dl>' if rows else ""
        return step_html(step, before, self.anchors[step.name], _place(step), more + self.proof(step))

    def link(self, name: str) -> str:
        return f'<a href="#{self.anchors[name]}">{text(name)}</a>' if name in self.anchors else text(name)

    def links(self, supports: list[Support]) -> str:
        return "; ".join(self.link(support.name) if support.step else text(support.title) for support in supports)

    def proof(self, step: Step) -> str:
        """The certificate, with what each line establishes taken from a replay."""
        certificate, supports = step.verdict.certificate, self.dependencies.direct(step)
        uses = f"<p>Uses {self.links(supports)}.</p>" if supports else ""
        if certificate is None:
            return f'<details class="proof"><summary>Rests on</summary>{uses}</details>' if uses else ""
        lines = [(fact, "given") for fact in certificate.hypotheses] + [(fact, "needed") for fact in certificate.needs]
        for move, fact in zip(certificate.steps, replay(certificate).facts, strict=True):
            earlier = ", ".join(str(position + 1) for position in move.premises)
            lines.append((fact, move.rule.replace("_", " ") + (f", from {earlier}" if earlier else "")))
        items = "".join(
            f'<li>{text(harmless(fact_text(fact), 400))} <span class="rule">{text(rule)}</span></li>'
            for fact, rule in lines[:MOST_PROOF_LINES]
        )
        rest = len(lines) - MOST_PROOF_LINES
        more = f"<p>And {counted(rest, 'line')} more, which <code>--certificates</code> saves.</p>" if rest > 0 else ""
        title = f"Proof, {counted(len(lines), 'line')}"
        return f'<details class="proof"><summary>{title}</summary>{uses}<ol>{items}</ol>{more}</details>'
