"""Finding the formulas of Markdown, as GitHub, Jupyter, MyST, Quarto, bookdown, Pandoc and kramdown write them.

A formula that has started goes on to its closer whatever its lines look like, since renderers take mathematics out
before they look for lists and quotations.
"""

import os
import re
from bisect import bisect_right

from symbound.source.blocks import Boundary, Fault, Heading, Math
from symbound.source.lexer import PARAGRAPH, Place, Source, Token
from symbound.source.limits import MAX_DEPTH
from symbound.source.markdown_blocks import Lines, special_lines
from symbound.source.page import Page
from symbound.source.standard import DISPLAYS, INNER_LAYOUTS, NUMBERED_ROWS
from symbound.source.stream import text_of

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#\"'-]+.*[:=])(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_DEFINITION = (
    r"\\(?:(?:re)?new(?:command|environment)|providecommand|DeclareMathOperator|DeclarePairedDelimiterX?|def|let"
    r"|usepackage)(?=[*\\{[])"
)
# What opens a stretch, with what closes it.
_DISPLAYS = {
    r"\$\$": r"\$\$",
    r"\\\\\[": r"\\\\\]",
    r"\\\[": r"\\\]",
    r"<script type=.math/tex; ?mode=display.>": "</script>",
    r"<d-math block[^>\n]{0,9}>": "</d-math>",
    r"\{% ?(?:katex display|math) ?%\}": r"\{% ?end(?:katex|math) ?%\}",
}
_UNPRINTED = {
    **{rf"<{element}\b": f"</{element}>" for element in ("pre", "code", "script", "style")},
    **{rf"\{{%-? ?{tag}\b": rf"\{{%-? ?end{tag}" for tag in ("comment", "highlight")},
    r"\{::comment\}": r"\{:/(?:comment)?\}",
    r"\{/\*": r"\*/\}",
}
_START = re.compile(
    r"^[ \t>]{0,40}:{3,}[ \t]*(?P<colons>[^\n]*)"
    r"|\$`(?P<quoted>[^`]{1,2000})`\$|\{math\}`(?P<role>[^`]{1,2000})`"
    r"|(?P<ticks>`+)"
    r"|(?P<comment><!--)"
    r"|^[ \t]{0,40}%+[ \t]*symbound[ \t]*:(?P<directive>[^\n]*)"
    r"|^%[^\n]*"
    rf"|(?P<display>{'|'.join(_DISPLAYS)})"
    rf"|(?P<unprinted>{'|'.join(_UNPRINTED)})"
    r"|(?:\{\{< ?include |\\input\{)(?P<file>[^\n>}]{1,500})(?:>\})?\}"
    r"|\\begin\{(?P<environment>[A-Za-z]{1,50}\*?)\}|\\end\{(?P<ending>[A-Za-z]{1,50})\*?\}"
    rf"|(?P<definition>{_DEFINITION})"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.|\n(?!\n)){1,2000})\$(?!\d)"
    r"|\\?\\\((?P<bracketed>(?:(?!\\\().){1,2000}?)\\?\\\)"
    r"|(?P<citation>\\(?:eq|[cC]|auto)?ref ?\{[^{}]{1,200}\})|\\label\{(?P<label>[^{}]{1,200})\}"
    r"|\\.",
    re.MULTILINE,
)
_FORMULAS = re.compile(rf"({'|'.join(DISPLAYS | INNER_LAYOUTS)}|array|cases|[bpvB]?matrix)\*?")
_ROWS = re.compile(rf"\\begin\{{({'|'.join(NUMBERED_ROWS)}|multline)\*?\}}")
_LABEL_AFTER = re.compile(r"[ \t]*(?:\{#([^}\s]{1,200})[^}\n]{0,200}\}|\(([\w:.-]+)\)[ \t]*$)", re.MULTILINE)
_NO_FORMULA = (
    r"\n[ \t>]*\n[ \t>]*(?:#+ |\**[A-Za-z]{2,}\b[*:,.]*\s(?![-+=<>&]))|^[ \t>]*```"  # a sentence after a blank line
)
_OPTIONS = re.compile(r"[ \t>]*---[ \t]*\n(?:.*\n){0,20}?[ \t>]*---[ \t]*\n|(?:[ \t>]*:[\w-]+:.*\n)*")
_SETTING = re.compile(
    r"\s*(\\?[A-Za-z]+|\\[a-z]+\{\\?\w+\})(_\w|_\{\w+\})?\s*([<>=]|\\(in|[lg]eq?|neq?|succ(eq)?)\b)[^=]*"
)
_CODE = re.compile(r"\{(code|literalinclude|raw|mermaid|tikz|r|python|julia|bash|ojs|\.|=)|[^{]|$")
_ESCAPES = re.compile(r"&lt;|&gt;|&amp;|&nbsp;|\\\\|\\[_*]|<br ?/?>|\{% ?(?:end)?raw ?%\}")
_UNESCAPED = {"&lt;": "<", "&gt;": ">", "&amp;": "&", r"\_": "_", r"\*": "*", "\\\\": "\\\\"}
_DOUBLED = re.compile(r"(?<!\\)\\\\(?:[,;!}]|\|.{1,200}\\\\\|)")
_THEOREMS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_THEOREMS |= {"exm": "example", "exr": "exercise"}


class MarkdownReader:
    def __init__(self, page: Page, source: Source, around: tuple[Source, ...] = (), is_snippet: bool = False) -> None:
        self.page, self.source, self.text = page, source, source.text
        self._around, self._is_snippet = (*around, source), is_snippet
        self._starts = [*source.line_starts, len(source.text)]
        self._found: dict[
            str, re.Match[str] | None
        ] = {}  # the latest search for each pattern, so that none is repeated
        self._divisions: list[str] = []
        self._is_kramdown = False

    def read(self) -> None:
        position = self._front_matter()
        first = self.text.count("\n", 0, position)
        for lines in special_lines(self.text[position:], first):
            if lines.kind == "code" and self._is_snippet:  # as a string in a program is indented
                continue
            start = self._starts[lines.first]
            if (position := self._text(position, start)) == start:
                position = self._block(lines)
        self._text(position, len(self.text))
        self.page.add_prose(PARAGRAPH)

    def _text(self, position: int, stop: int) -> int:
        """Read all that starts before a stop, and return where it ends."""
        while position < stop and (match := self._next(_START, position)) and match.start() < stop:
            self.page.add_prose(self.text[position : match.start()])
            position = self._handle(match)
            self.page.take_directives()
        self.page.add_prose(self.text[position:stop])
        return max(position, stop)

    def _next(self, pattern: str | re.Pattern[str], start: int) -> re.Match[str] | None:
        pattern = re.compile(pattern, re.MULTILINE) if isinstance(pattern, str) else pattern
        match = self._found.get(pattern.pattern)
        if pattern.pattern not in self._found or (match and match.start() < start):
            match = self._found[pattern.pattern] = pattern.search(self.text, start)
        return match

    def _front_matter(self) -> int:
        if not (match := _FRONT_MATTER.match(self.text, 0, 20_000)):
            return 0
        if title := re.search(r"^title\s*[:=](.*)", match[0], re.MULTILINE):
            self.page.title = title[1].strip(" \"'")
        self._is_kramdown = re.search(r"^layout:", match[0], re.MULTILINE) is not None  # a page of Jekyll's
        for definition in re.finditer(rf"(?<![\\\"]){_DEFINITION}", match[0]):
            self._define(definition.start())
        for name, body in re.findall(r"^ +'?(\\[A-Za-z]+)'?: *'(.*)' *$", match[0], re.MULTILINE):  # MyST's `math:`
            count = max(re.findall(r"#(\d)", body), default=0)
            self.page.tokens(Source(self.source.file, rf"\newcommand{name}[{count}]{{{body}}}"))
        return match.end()

    def _define(self, start: int) -> int:
        """Carry out the definition that starts here, and return where it ends."""
        end = blank.start() if (blank := self._next(r"\n[ \t]*\n(?![ \t}])", start)) else len(self.text)
        macros = self.page.macros
        with macros.stream.opened(self.source, start, end) as reader:
            while (token := macros.stream.take()) and macros.expand(token):
                pass
            if token and token.text in macros.commands:
                macros.commands[token.text](token)
            end = reader.pending[0].start if reader.pending and reader.pending[0].start > start else reader.position
            reader.end = reader.position
            list(iter(macros.next, None))
        return max(end, start + 1)

    def _block(self, lines: Lines) -> int:
        start, end = self._starts[lines.first], self._starts[lines.end]
        if lines.kind == "heading":
            self.page.add(Heading(re.sub(r"\s*\{[#.-][^{}]*\}$", "", lines.info)))
        elif lines.kind == "start":
            self._open(lines.info)
            return _end_of_options(self.text, end)
        elif lines.kind == "end":
            self._close()
        elif lines.kind == "fence":
            self._fence(lines.info, start, self._starts[lines.end - lines.is_closed], lines.is_closed)
        elif re.search(r"(?m)^\s*\$\$\s*$", self.text[start:end]):
            self.page.unfollowed.append(
                f"{self.source.place(start)}: a display that is indented as code is not checked"
            )
        self.page.add_prose(PARAGRAPH if lines.kind == "code" else "")
        return end

    def _open(self, info: str) -> None:
        name = re.search(r"(?:prf:)?([A-Za-z]+)", info)
        self._divisions.append(_THEOREMS.get(name[1], name[1].lower()) if name else "div")
        self.page.add(Boundary(self._divisions[-1], True))

    def _close(self) -> None:
        if self._divisions:
            self.page.add(Boundary(self._divisions.pop(), False))

    def _fence(self, info: str, start: int, end: int, is_closed: bool) -> None:
        """One that holds no Markdown, from the start of its first line to that of its last."""
        place, body = self.source.place(start), min(self._starts[bisect_right(self._starts, start)], end)
        if name := re.match(r"(\{math\}|\{\.math\}|math$)[ \t]*", info):
            argument = self.text.find(info, start) + name.end()
            content = min(_end_of_options(self.text, body), end)
            label = re.search(r"(?:label|name):\s*(\S+)", self.text[body:content])
            for span in [(argument, body)] * bool(info[name.end() :]) + self._equations(content, end, info[0] == "{"):
                self._add(start, *span, label and label[1])
        elif info.startswith("{include}"):
            self._include(info.removeprefix("{include}"), place, "{include}")
        elif not is_closed:
            self.page.unfollowed.append(f"{place}: this code fence is never closed, so what follows is not checked")
        elif re.search(r"\bchild\s*=", info) or (
            not _CODE.match(info) and re.search(r"\$\$|\\begin\{|\\\[|\{math\}|math::", self.text[body:end])
        ):
            self.page.unfollowed.append(f"{place}: what {info[:40]} holds is not read")

    def _equations(self, start: int, end: int, are_apart: bool) -> list[tuple[int, int]]:
        """In MyST a blank line parts two equations, unless it is in an environment."""
        spans, depth = [], 0
        for mark in re.compile(r"\\begin\b|\\end\b|\n[ \t>]*\n").finditer(self.text, start, end) if are_apart else ():
            depth += (mark[0] == r"\begin") - (mark[0] == r"\end")
            if mark[0][0] == "\n" and depth <= 0:
                spans.append((start, mark.start()))
                start = mark.end() - 1
        return [(first, last) for first, last in (*spans, (start, end)) if self.text[first:last].strip(" \t\n>")]

    def _include(self, name: str, place: Place, command: str) -> None:
        name, files = name.strip("\"' "), self.page.files
        folders = [] if files.folder is None else [os.path.dirname(self.source.file), files.folder]
        path, cause = files.find(name, folders, ("", ".tex"))
        if path and len(self._around) <= MAX_DEPTH:
            MarkdownReader(self.page, files.read(path, place, command, self._around), self._around).read()
        else:
            self.page.add(Fault(place, f"{command} {name}", cause or f"{name} is included too deeply to be checked"))

    def _handle(self, match: re.Match[str]) -> int:
        """Deal with what starts here, and return where it ends."""
        page, kind, (start, end) = self.page, match.lastgroup or "", match.span()
        if kind == "colons":
            return self._colons(match)
        if kind == "ticks":
            code = re.compile(rf"(?<!`){match[0][:20]}(?!`)|\n\n").search(self.text, end, end + 2000)
            return code.end() if code and code[0] != "\n\n" else end
        if kind == "comment" and (closer := self._next("-->", end)):
            if directive := re.match(r"-*\s*symbound\s*:(.*)", self.text[end : closer.start()], re.DOTALL | re.I):
                page.add_directive(directive[1].rstrip("-"), self.source, start)
            return closer.end()
        if kind == "unprinted" and (closer := self._next(_closer(_UNPRINTED, match[0]), end)):
            return closer.end()
        if kind == "display" or (kind == "environment" and self._is_formula(match[kind])):
            return self._display(match)
        if kind == "definition":
            return self._define(start)
        if kind == "inline" and _is_price(match[kind], self.text[end : end + 1]):
            return start + 1
        if kind == "environment":  # such as a theorem, which Pandoc passes on to LaTeX
            self._open(match[kind])
        elif kind == "ending" and self._divisions[-1:] == [_THEOREMS.get(match[kind], match[kind].lower())]:
            self._close()
        elif kind == "citation":
            page.add_prose(match[kind])
        elif kind == "label":
            page.labels.append(match[kind])
        elif kind == "directive":
            page.add_directive(match[kind], self.source, start)
        elif kind == "file":
            self._include(match[kind], self.source.place(start), "include")
        elif kind in ("inline", "bracketed", "quoted", "role"):
            self._add(start, *match.span(kind), is_inline=True)
        return end

    def _is_formula(self, environment: str) -> bool:
        return bool(_FORMULAS.fullmatch(environment)) or (
            rf"\end{environment}" in self.page.macros.table and environment not in ("subequations", "appendices")
        )

    def _colons(self, match: re.Match[str]) -> int:
        info = match["colons"].strip(": \t")
        if re.match(r"\{(math|include|code[\w-]*)\}", info):
            closer = self._next(r"^[ \t>]*:{3,}[ \t]*$", match.end())
            self._fence(info, match.start(), closer.start() if closer else len(self.text), closer is not None)
            return closer.end() if closer else len(self.text)
        if not info:
            self._close()
            return match.end()
        self._open(info)
        return _end_of_options(self.text, match.end() + 1)

    def _display(self, match: re.Match[str]) -> int:
        name = match["environment"]
        closer = self._next(re.escape(rf"\end{{{name}}}") if name else _closer(_DISPLAYS, match[0]), match.end())
        prose = self._next(_NO_FORMULA, match.end())
        if closer is None or (prose and prose.start() < closer.start()):
            if match[0] != r"\[" or re.match(r"[^]]{0,200}=", self.text[match.end() : match.end() + 201]):
                self.page.add(Fault(self.source.place(match.start()), match[0], "this display is never closed"))
            return match.end()  # a lone \[ is an escaped bracket
        label = _LABEL_AFTER.match(self.text, closer.end())
        start, end = (match.start(), closer.end()) if name else (match.end(), closer.start())
        is_inline = match[0] == "$$" and not label and self._is_in_sentence(match.start(), closer.end())
        self._add(match.start(), start, end, label and (label[1] or label[2]), is_inline)
        return (label or closer).end()

    def _is_in_sentence(self, start: int, end: int) -> bool:
        """kramdown sets $$ in a line of words inline. Where the dialect is not known, so is a value or a range."""
        before = self.text[max(self._starts[bisect_right(self._starts, start) - 1], start - 200) : start]
        after, formula = self.text[end : end + 200].partition("\n")[0], self.text[start + 2 : end - 2]
        if (
            self._is_snippet
            or "\n" in formula
            or not re.search(r"[A-Za-z]{2}", re.sub(r"<[^<>]*>|\$\$.*\$\$", "", before))
        ):
            return False
        is_setting = len(formula) < 200 and _SETTING.fullmatch(formula) is not None
        return bool(after.strip()) and (is_setting or (self._is_kramdown and r"\\" not in formula))

    def _add(self, opener: int, start: int, end: int, label: str | None = None, is_inline: bool = False) -> None:
        text = written = self.text[start:end]
        line = self._starts[bisect_right(self._starts, opener) - 1]
        prefix = re.match(r"(?:[ \t>]|[-*+] |\d+[.)] )*", self.text[line : line + 100])
        if prefix and (quotes := prefix[0].count(">")):
            text = re.sub(rf"(?m)^(?:[ \t]*>){{1,{quotes}}}", lambda mark: " " * len(mark[0]), text)
            text = written[:1] + text[1:] if self.text[start - 1] != "\n" else text
        doubt = ""
        if (is_escaped := self.text.startswith("\\\\", opener)) or _DOUBLED.search(text):
            text = re.sub(
                r"\\\\\\\\|\\\\(?=[^\s&[])", lambda pair: pair[0][len(pair[0]) // 2 :].rjust(len(pair[0])), text
            )
            doubt = "" if is_escaped else "some renderers read its doubled backslashes as single ones, and some do not"
        text = _ESCAPES.sub(lambda escape: _UNESCAPED.get(escape[0], "").rjust(len(escape[0])), text)
        if text == written:
            tokens = self.page.tokens(self.source, start, end)
        else:
            tokens = self.page.tokens(_Excerpt(self.source, start, text))
        self.page.take_directives()
        rows = _ROWS.search(text_of(tokens)) if r"\begin" in text else None
        is_inline = is_inline and not rows and r"\begin{aligned}" not in text
        self.page.add(Math(_with_labels(tokens), is_inline, rows[1] if rows else "", (), label, doubt))


def _closer(closers: dict[str, str], opener: str) -> str:
    return next(closer for pattern, closer in closers.items() if re.match(pattern, opener))


def _end_of_options(text: str, start: int) -> int:
    match = _OPTIONS.match(text, start)
    return match.end() if match else start


def _is_price(inside: str, following: str) -> bool:
    """Whether the dollar sign before this text opens no formula."""
    is_amount = inside[0].isdigit() and (following == "$" or bool(re.fullmatch(r"[^\\=]* [a-z]{2}[^\\=]*", inside)))
    return is_amount or (following == "$" and inside[-1].isspace()) or "`" in inside or "<!--" in inside


def _with_labels(tokens: list[Token]) -> list[Token]:
    """bookdown writes a label as `(\\#eq:name)`."""
    result: list[Token] = []
    in_label = False
    for token in tokens:
        if token.text == r"\#" and result and result[-1].text == "(":
            result[-1], token, in_label = result[-1]._replace(text=r"\label"), token._replace(text="{"), True
        elif token.text == ")" and in_label:
            token, in_label = token._replace(text="}"), False
        result.append(token)
    return result


class _Excerpt(Source):
    """A formula with Markdown's own marks blanked out, letter for letter, so that places stay true."""

    def __init__(self, whole: Source, start: int, text: str) -> None:
        super().__init__(whole.file, text)
        self._whole, self._start = whole, start

    def place(self, offset: int) -> Place:
        return self._whole.place(self._start + offset)
