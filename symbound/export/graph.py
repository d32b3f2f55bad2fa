"""What rests on what, as an SVG picture in columns: each arrow points from a support to what is proved from it."""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from html import escape
from statistics import fmean
from typing import NamedTuple

from symbound.report.basis import Dependencies, Support
from symbound.report.words import MARKS, harmless, label, outcome
from symbound.steps import Checked, Step

CROWD, MOST_NODES = 20, 150
WIDTH, GAP, LINE, PADDING, SPACING = 178, 36, 15, 8, 10
MARGIN, WIDEST = 8, 880  # of an image that stands alone
_TINTS = {"proved": "#17693a", "refuted": "#b3261e", "malformed": "#b3261e", "slip": "#8a2b8f", "unread": "#5d6675"}
_TINTS |= dict.fromkeys(("open", "conditional", "follows", "warning"), "#8a5a00")
_TINTS |= dict.fromkeys(("assumed", "defined", "cited"), "#3c5a8c")
_TIP = (
    '<defs><marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">'
    '<path d="M0 0L8 4L0 8z"/></marker></defs>'
)


class Drawing(NamedTuple):
    body: str
    width: int
    height: float


@dataclass(eq=False)
class Node:
    support: Support | None  # None: a place where an arrow passes through a column
    column: int = 0
    sources: list["Node"] = field(default_factory=list)
    targets: list["Node"] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    y: float = 0

    @property
    def height(self) -> float:
        return LINE * (len(self.lines) + 1) + PADDING if self.support else 0


Graph = dict[Support, list[Support]]  # for each node, the nodes that it rests on directly


@dataclass(frozen=True, repr=False)
class Picture:
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<what rests on what>"


def picture(checked: Checked) -> Picture:
    """An image that stands alone. Its looks are attributes, which a viewer that strips styles leaves in."""
    dependencies = Dependencies(checked.steps)
    drawings = [drawing for graph in _graphs(dependencies)[0] if (drawing := _drawing(graph, dependencies, {}))]
    parts, top = [], float(MARGIN)
    for drawing in drawings or [Drawing('<text x="0" y="12">Nothing rests on anything yet.</text>', WIDTH + GAP, LINE)]:
        parts.append(f'<g transform="translate({MARGIN} {top:.0f})">{drawing.body}</g>')
        top += drawing.height + 3 * MARGIN
    width, height = max((one.width for one in drawings), default=WIDTH + GAP) + 2 * MARGIN, round(top) - 2 * MARGIN
    scale = min(1, WIDEST / width)
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width * scale:.0f}" '
        f'height="{height * scale:.0f}" font-family="sans-serif" font-size="12"><title>What rests on what</title>'
        f'<rect width="{width}" height="{height}" fill="white"/>{_TIP}{"".join(parts)}</svg>'
    )


def pictures(dependencies: Dependencies, anchors: Mapping[str, str]) -> str:
    """For a page: one picture, or one for a paper and one for what is added to it. Empty if there is none."""
    graphs, is_abridged = _graphs(dependencies)
    drawn = [
        f'<div class="graph"><svg role="group" aria-label="What rests on what" '
        f'viewBox="-2 -2 {one.width + 4} {one.height + 4:.0f}" '
        f'style="max-width:{one.width}px;min-width:{one.width * 0.7:.0f}px">{_TIP}{one.body}</svg></div>'
        for graph in graphs
        if (one := _drawing(graph, dependencies, anchors))
    ]
    caption = "An arrow leads from a result to one whose proof uses it. Arrows that others imply are left out"
    caption += ", and so are hypotheses with no name: each theorem lists its own." if is_abridged else "."
    return "<h3>Our additions</h3>".join(drawn) + f'<p class="aside">{caption}</p>' if drawn else ""


def _graphs(dependencies: Dependencies) -> tuple[list[Graph], bool]:
    """The paper's and that of the additions to it, and whether hypotheses with no name are left out."""
    theorems = [step for step in dependencies.steps if step.kind == "theorem"]
    goals = theorems or [step for step in dependencies.steps if step.verdict.uses]

    def is_needed(support: Support) -> bool:
        is_plain = support.kind == "definition" or (support.step and outcome(support.step) == "proved")
        return not theorems or support.kind == "theorem" or not is_plain

    def is_notable(support: Support) -> bool:
        return is_needed(support) and (support.kind != "hypothesis" or bool(support.step and label(support.step)))

    is_crowded = len(_graph(dependencies, goals, is_needed, {})) > CROWD
    is_shown = is_notable if is_crowded and theorems else is_needed
    paper = _graph(dependencies, [goal for goal in goals if not goal.ours], is_shown, {})
    ours = _graph(dependencies, [goal for goal in goals if goal.ours], is_shown, paper)
    return [paper, ours], is_shown is is_notable


def _graph(dependencies: Dependencies, goals: list[Step], is_shown: Callable[[Support], bool], drawn: Graph) -> Graph:
    """The goals and what is beneath them, down to what is already `drawn`."""

    def nearest(support: Support) -> list[Support]:
        seen: dict[str, Support] = {}
        stack = [support.step] if support.step and support not in drawn else []
        while stack:
            for earlier in dependencies.direct(stack.pop()):
                if earlier.name not in seen:
                    seen[earlier.name] = earlier
                    stack += [earlier.step] if earlier.step and not is_shown(earlier) else []
        return [earlier for earlier in seen.values() if is_shown(earlier) and earlier.name != support.name]

    graph: Graph = {}
    for goal in goals:
        if len(graph) >= MOST_NODES:
            break
        stack = [dependencies.support(goal.name, goal)]
        while stack:
            if (support := stack.pop()) not in graph:
                graph[support] = nearest(support)
                stack += reversed(graph[support])
    # A theorem's `uses` also names what lies beneath the results that it builds on.
    for support, sources in graph.items():
        known = [dependencies.beneath(source.step) for source in sources if drawn and source.step]
        implied = {one for basis in known for supports in basis for one in supports}
        graph[support] = [source for source in sources if source not in implied]
    used = {source for sources in graph.values() for source in sources}
    return {support: sources for support, sources in graph.items() if support in used or support not in drawn}


def _drawing(graph: Graph, dependencies: Dependencies, anchors: Mapping[str, str]) -> Drawing | None:
    try:
        columns = _columns(graph)
    except CycleError:
        return None
    nodes = [node for column in columns for node in column]
    if not nodes:
        return None
    _arrange(columns)
    bottom = max(node.y + node.height / 2 for node in nodes)
    body = "".join(_arrow(source, node) for node in nodes for source in node.sources)
    body += "".join(_box(node, node.support, dependencies, anchors) for node in nodes if node.support)
    if len(graph) >= MOST_NODES:
        bottom += 2 * LINE
        body += f'<text y="{bottom - 4:.0f}" font-size="12" fill="gray">Later results are left out.</text>'
    return Drawing(body, len(columns) * (WIDTH + GAP) - GAP, bottom)


def _columns(graph: Graph) -> list[list[Node]]:
    nodes = {support: Node(support, lines=_lines(support.title)) for support in graph}
    beneath: dict[Support, set[Support]] = {}
    for support in TopologicalSorter(graph).static_order():
        implied = {one for earlier in graph[support] for one in beneath[earlier]}
        beneath[support] = implied.union(graph[support])
        node = nodes[support]
        node.sources = [nodes[earlier] for earlier in graph[support] if earlier not in implied]
        node.column = max((source.column + 1 for source in node.sources), default=0)
        for source in node.sources:
            source.targets.append(node)
    for support in reversed(beneath):  # as near as it can be to its first use, to keep the arrows short
        if (node := nodes[support]).targets and support.kind != "theorem":
            node.column = min(target.column for target in node.targets) - 1
    columns: list[list[Node]] = [[] for _ in range(max((node.column + 1 for node in nodes.values()), default=0))]
    for node in nodes.values():
        columns[node.column].append(node)
        while far := [target for target in node.targets if target.column > node.column + 1]:
            passage = Node(None, node.column + 1, [node], far)
            node.targets = [target for target in node.targets if target not in far] + [passage]
            for target in far:
                target.sources[target.sources.index(node)] = passage
            columns[passage.column].append(node := passage)
    return columns


def _arrange(columns: list[list[Node]]) -> None:
    """Move each node level with its neighbours, column by column, there and back a few times."""
    for column in columns:
        _place(column, [0.0] * len(column))
    for sweep in range(9):
        for column in columns if sweep % 2 else reversed(columns):
            wanted = {}
            for node in column:
                near = (node.sources if sweep % 2 else node.targets) or node.sources or node.targets or [node]
                wanted[node] = fmean(other.y for other in near)
            column.sort(key=wanted.__getitem__)
            _place(column, [wanted[node] for node in column])
    top = min(node.y - node.height / 2 for column in columns for node in column)
    for node in (node for column in columns for node in column):
        node.y -= top


def _place(column: list[Node], wanted: list[float]) -> None:
    """As near to `wanted` as they can be in this order without overlap: neighbours that collide move as one."""
    offsets, runs, reach = [], [], 0.0
    for node, y in zip(column, wanted, strict=True):
        offsets.append(reach + node.height / 2)
        reach += node.height + SPACING
        runs.append([y - offsets[-1]])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    for node, offset, shift in zip(column, offsets, [fmean(run) for run in runs for _ in run], strict=True):
        node.y = offset + shift


def _lines(name: str) -> list[str]:
    glued = re.sub(
        r" (?=[0-9]{1,2}\b|[<=>≤≥] )|(?<= [<=>≤≥]) |(?<=\btr) ", "\u00a0", harmless(name, 200)
    )  # as in "Theorem 1"
    return textwrap.wrap(glued if len(name) <= 46 else harmless(name, 200), 23, max_lines=3, placeholder=" …") or [""]


def _arrow(source: Node, target: Node) -> str:
    start, end = source.column * (WIDTH + GAP) + WIDTH, target.column * (WIDTH + GAP)
    middle = (start + end) // 2
    curve = f"M{start} {source.y:.0f}C{middle} {source.y:.0f} {middle} {target.y:.0f} {end} {target.y:.0f}"
    rest = f'h{WIDTH}"' if target.support is None else '" marker-end="url(#tip)"'
    return f'<path class="edge" fill="none" stroke="gray" d="{curve}{rest}/>'


def _box(node: Node, support: Support, dependencies: Dependencies, anchors: Mapping[str, str]) -> str:
    step = support.step
    kind = outcome(step) if step else {"hypothesis": "assumed", "definition": "defined"}.get(support.kind, "cited")
    standing = dependencies.standing(step) if step else kind
    style = "on-cited" if standing == "proved on cited results" else "outright" if standing == "proved" else ""
    x, top = node.column * (WIDTH + GAP), node.y - node.height / 2
    lines = [*node.lines, f"{MARKS[kind]} {standing}"]
    tint = _TINTS[kind]
    looks = [f'class="name" font-weight="{700 if kind == "proved" else 400}"'] * len(node.lines)
    looks.append(f'class="standing" font-size="10.5" fill="{tint}"')
    words = "".join(
        f'<text x="{x + WIDTH // 2}" y="{top + LINE * n + 1:.0f}" text-anchor="middle" {look}>{escape(line)}</text>'
        for n, (line, look) in enumerate(zip(lines, looks, strict=True), 1)
    )
    dashes = ' stroke-dasharray="5 3"' if style == "on-cited" or kind == "cited" else ""
    shape = (
        f'<rect x="{x}" y="{top:.0f}" width="{WIDTH}" height="{node.height}" rx="{14 if kind == "assumed" else 4}" '
        f'fill="{tint}" fill-opacity="0.08" stroke="{tint}"{dashes}/>'
    )
    group = f'<g class="node {kind} {style}"><title>{escape(harmless(support.title, 400))}</title>{shape}{words}</g>'
    return f'<a href="#{anchors[support.name]}">{group}</a>' if support.name in anchors else group
