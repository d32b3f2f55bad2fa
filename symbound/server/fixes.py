"""Edits of a document that apply a repair, add a hypothesis or silence a finding."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbound.printing import fact_latex, term_latex
from symbound.report.words import harmless
from symbound.source.files import TEX
from symbound.steps import Step

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%.*|\S")
_RELATION = re.compile(r"[=<>≤≥≠≻⪰≺⪯]|\\(?:[lg]eq?(?:slant)?|[lg]t|neq?|succ(?:eq)?|prec(?:eq)?)")
_SMALL = re.compile(r"[-+0-9]")
_KEPT = re.compile(r"\\(?:label|tag|nonumber|notag|(?:under|over)brace)(?![a-z])|(?<!\\)%")
_SEVERAL_CLAIMS = re.compile(r"\\(?:pm|mp|sim|mathcal ?\{?N)(?![a-z])")  # of which the verdict shows one
_OPENS = re.compile(r"(?<!\\)\\\[|\\begin\b")
_CLOSES = re.compile(r"(?<!\\)\\\]|\\end\b")


class Fix(NamedTuple):
    """Lines and columns count from 1, as a step's do."""

    title: str
    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def repaired_source(step: Step) -> str:
    """The step's own text after its repair, or nothing if that cannot be written in its place."""
    old, new = step.verdict.claim, step.verdict.repaired_claim
    if not (old and new and step.excerpt and step.column and step.end_column) or _SEVERAL_CLAIMS.search(step.latex):
        return ""
    text = "\n".join([*step.excerpt[:-1], step.excerpt[-1][: step.end_column - 1]])[step.column - 1 :]
    if (sign := _relation(text)) is None:
        return ""
    left = _side(text[: sign.start()], term_latex(old.left), term_latex(new.left))
    right = _side(text[sign.end() :], term_latex(old.right), term_latex(new.right))
    relation = sign[0]
    if old.relation != new.relation:
        if not (printed := _relation(fact_latex(new))):
            return ""
        relation = printed[0] + " " * (right or " ")[0].isalpha()
    return "" if left is None or right is None else left + relation + right


def _relation(text: str) -> re.Match[str] | None:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("{", "(", "[", r"\{")) - (token[0] in ("}", ")", "]", r"\}"))
        if not depth and _RELATION.fullmatch(token[0]):
            return token
    return None


def _side(source: str, old: str, new: str) -> str | None:
    """Where one sign or digit changes, the author's spelling is kept."""
    if old == new:
        return source
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    changed = [at for at, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]]
    printed = [at for at, token in enumerate(before) if _SMALL.fullmatch(token)]
    written = [token for token in _TOKEN.finditer(source) if _SMALL.fullmatch(token[0])]
    is_aligned = [token[0] for token in written] == [before[at] for at in printed]
    is_small = len(before) == len(after) and len(changed) == 1 and _SMALL.fullmatch(after[changed[0]])
    if is_aligned and is_small and changed[0] in printed:
        token = written[printed.index(changed[0])]
        return source[: token.start()] + after[changed[0]] + source[token.end() :]
    core = source.strip(" \t\n&")
    if not core or _KEPT.search(core) or core.count("{") != core.count("}"):  # an empty one is in the row above
        return None
    return source.replace(core, " " * (source[0] == core[0] and new[0].isalpha()) + new, 1)


def fixes(step: Step, repaired: str, lines: Sequence[str]) -> Iterator[Fix]:
    """`lines` are those of its file."""
    if repaired and step.column and step.end_line and step.end_column:
        title = f"Repair: it {harmless(step.verdict.repair, 200)}"
        yield Fix(title, (step.line, step.column), (step.end_line, step.end_column), repaired)
    if hypotheses := step.verdict.suggested_givens:
        comments = [f"given {hypothesis}" for hypothesis in hypotheses]
        yield _above(step, f"Add the hypothesis {harmless(', '.join(hypotheses), 200)}", comments, lines)
    if step.is_finding:
        yield _above(step, f"Silence {step.verdict.code} on this line", [f"ignore {step.verdict.code}"], lines)


def _above(step: Step, title: str, comments: Sequence[str], lines: Sequence[str]) -> Fix:
    line = lines[step.line - 1] if step.line <= len(lines) else ""
    is_tex = step.file.lower().endswith(TEX)
    indent = line[: len(line) - len(line.lstrip(" \t" if is_tex else " \t>"))]
    form = "% symbound: {}" if is_tex or _is_in_display(lines[: step.line - 1]) else "<!-- symbound: {} -->"
    return Fix(title, (step.line, 1), (step.line, 1), "".join(f"{indent}{form.format(one)}\n" for one in comments))


def _is_in_display(before: Sequence[str]) -> bool:
    """Whether the last paragraph of some Markdown leaves one open."""
    start = next((at for at in range(len(before), 0, -1) if not before[at - 1].strip(" \t>")), 0)
    text = "\n".join(before[start:])
    return bool(text.count("$$") % 2 or text.count("```") % 2) or len(_OPENS.findall(text)) > len(_CLOSES.findall(text))
