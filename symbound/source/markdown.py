"""Finding the formulas of Markdown, as MathJax, GitHub, Quarto and MyST write them."""

import re

from symbound.source.blocks import Fault, Heading, Math
from symbound.source.lexer import Place, Source
from symbound.source.numbering import LAYOUTS
from symbound.source.page import Page

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#\"'-]+.*[:=])(.*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_START = re.compile(
    r"^[ \t>]{0,40}(?:[-*+] +|\d+[.)] +)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})[ \t]*(?P<language>[^\n]*)"
    r"|^ {0,3}#{1,6}[ \t]+(?P<heading>[^\n]*)"
    r"|(?<=\n\n)(?P<indented>(?: {4}|\t)(?=[ \t]*\S))"
    r"|(?P<ticks>`+)"
    r"|(?P<comment><!--)"
    r"|^[ \t]*%+[ \t]*symbound[ \t]*:(?P<directive>[^\n]*)"
    r"|^%[^\n]*"
    r"|<(?P<element>pre|code|script|style)\b"
    r"|(?P<display>\$\$|\\\\\[|\\\[)"
    rf"|\\begin\{{(?P<environment>(?:{'|'.join(sorted(LAYOUTS - {'subequations'}))})\*?)\}}"
    r"|(?P<definition>\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|DeclarePairedDelimiter|def)\b)"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.|\n(?!\n)){1,2000})\$(?!\d)"
    r"|\\\((?P<bracketed>[^\n]{1,2000}?)\\\)"
    r"|\\.",
    re.MULTILINE,
)
_HOLDS_INDENTED_TEXT = re.compile(r"[ \t]*([-*+] |\d+[.)] |!!!|\?\?\?|:::|: |<|\[\^)")
_LABEL_AFTER = re.compile(r"[ \t]*(?:\{#([^}\s]+)[^}\n]*\}|\(([\w:.-]+)\)[ \t]*$)", re.MULTILINE)
_SENTENCE_AFTER_BLANK = re.compile(r"\n[ \t]*\n[ \t]*(?:#+ |\**[A-Za-z]{2,}\b[*:,.]*\s)")
_ESCAPES = re.compile(r"&lt;|&gt;|&amp;|\\_|<br ?/?>")
_UNESCAPED = {"&lt;": "<", "&gt;": ">", "&amp;": "&", r"\_": "_"}


class MarkdownReader:
    def __init__(self, document: Page, source: Source) -> None:
        self.document, self.source, self.text = document, source, source.text
        self._absent: set[str] = set()  # closers that the rest of the text lacks, so that none is sought twice
        self._list_seen_at, self._in_list = 0, False

    def read(self) -> None:
        position = self._front_matter()
        while match := _START.search(self.text, position):
            self.document.add_prose(self.text[position : match.start()])
            self.document.macros.stream.open(self.source, match.start())
            self.document.macros.stream.spend(1)
            position = self._handle(match)
            self.document.macros.stream.readers.pop()
        self.document.add_prose(self.text[position:] + "\n\n")

    def _front_matter(self) -> int:
        match = _FRONT_MATTER.match(self.text, 0, 20_000)
        if match and (title := re.search(r"^title\s*[:=](.*)", match[0], re.MULTILINE)):
            self.document.title = title[1].strip(" \"'")
        return match.end() if match else 0

    def _find(self, pattern: str, start: int) -> re.Match[str] | None:
        match = None if pattern in self._absent else re.compile(pattern, re.MULTILINE).search(self.text, start)
        if match is None:
            self._absent.add(pattern)
        return match

    def _handle(self, match: re.Match[str]) -> int:
        """Deal with what starts here, and return where it ends."""
        document, end = self.document, match.end()
        if match["fence"]:
            return self._fence(match)
        if match["heading"] is not None:
            document.add(Heading(match["heading"].strip("# ")))
            return match.start("heading")
        if match["indented"] and not self._is_in_list(match.start()):
            closer = self._find(r"^ {0,3}\S", end)
            return closer.start() if closer else len(self.text)
        if match["ticks"]:
            code = re.compile(rf"(?<!`){match['ticks'][:20]}(?!`)|\n\n").search(self.text, end, end + 2000)
            return code.end() if code and code[0] != "\n\n" else end
        if match["comment"] and (closer := self._find("-->", end)):
            if directive := re.match(r"-*\s*symbound\s*:(.*)", self.text[end : closer.start()], re.DOTALL | re.I):
                document.add_directive(directive[1].rstrip("-"), self.source.place(match.start()))
            return closer.end()
        if match["directive"] is not None:
            document.add_directive(match["directive"], self.source.place(match.start()))
        if match["element"] and (closer := self._find(f"</{match['element']}>", end)):
            return closer.end()
        if match["display"] or match["environment"]:
            return self._display(match)
        if match["definition"]:
            stream = document.macros.stream
            if token := stream.take():
                document.macros.obey(token)
            return max(end, stream.readers[-1].position)
        if match["inline"] or match["bracketed"]:
            group = "inline" if match["inline"] else "bracketed"
            if "`" in match[group].strip("`") or "<!--" in match[group]:  # a price, and not a formula
                return match.start() + 1
            document.add(Math(document.tokens(self.source, *match.span(group)), is_inline=True))
        return end

    def _is_in_list(self, position: int) -> bool:
        """Whether indented text belongs to a list or a box, and so is no code."""
        for line in self.text[self._list_seen_at : position].split("\n"):
            if line.strip() and not line.startswith(("  ", "\t")) or re.match(r" {2,3}([-*+]|\d+\.) ", line):
                self._in_list = _HOLDS_INDENTED_TEXT.match(line) is not None
        self._list_seen_at = position
        return self._in_list or not self.text[:1].strip()

    def _fence(self, match: re.Match[str]) -> int:
        language = match["language"].strip()
        closer = self._find(rf"^[ \t>]*{match['fence']}{match['fence'][0]}*[ \t]*$", match.end())
        if language in ("math", "{math}") and closer:
            options = re.compile(r"(?:\s*:[\w-]+:.*)*").match(self.text, match.end(), closer.start())
            label = re.search(r":label:\s*(\S+)", options[0]) if options else None
            self._add(options.end() if options else match.end(), closer.start(), "", label[1] if label else None)
        elif closer is None:
            self.document.warnings.append(
                f"{self.source.place(match.start())}: this code fence is never closed, so what follows is not checked"
            )
        return closer.end() if closer else len(self.text)

    def _display(self, match: re.Match[str]) -> int:
        name = match["environment"]
        ending = rf"\end{{{name}}}" if name else match["display"].replace("[", "]")
        closer = self._find(re.escape(ending), match.end())
        limit = closer.start() if closer else 0
        if closer is None or _SENTENCE_AFTER_BLANK.search(self.text, match.end(), limit):
            if name or match[0] == "$$":  # a lone \[ is an escaped bracket
                self.document.add(Fault(self.source.place(match.start()), match[0], "this display is never closed"))
            return match.end()
        label = _LABEL_AFTER.match(self.text, closer.end())
        start, end = (match.start(), closer.end()) if name else (match.end(), limit)
        inner = re.compile(r"\\begin\{(align|eqnarray|gather|multline|flalign)(?:at)?\*?\}").search(
            self.text, start, end
        )
        self._add(start, end, inner[1] if inner else "", label and (label[1] or label[2]))
        return (label or closer).end()

    def _add(self, start: int, end: int, environment: str, label: str | None) -> None:
        text = written = self.text[start:end]
        if re.search(r"^[ \t]*>[^\n]*\Z", self.text[max(0, start - 500) : start], re.MULTILINE):
            text = re.sub(r"(?<=\n)[ \t]*>(?: ?>)*", lambda quote: " " * len(quote[0]), text)
        text = _ESCAPES.sub(lambda escape: _UNESCAPED.get(escape[0], "").rjust(len(escape[0])), text)
        source = self.source if text == written else _Excerpt(self.source, start, text)
        tokens = self.document.tokens(source, start, end) if text == written else self.document.tokens(source)
        self.document.add(Math(tokens, False, environment, label=label))


class _Excerpt(Source):
    """A formula with Markdown's own marks blanked out, letter for letter, so that places stay true."""

    def __init__(self, whole: Source, start: int, text: str) -> None:
        super().__init__(whole.file, text)
        self._whole, self._start = whole, start

    def place(self, offset: int) -> Place:
        return self._whole.place(self._start + offset)
