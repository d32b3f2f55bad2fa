"""Which lines of Markdown are code, fences or headings, as CommonMark and its usual extensions have it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from symbound.source.limits import MAX_DEPTH

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# The directives of MyST and the chunks of bookdown that hold Markdown, and the fences that hold LaTeX to be printed.
_HOLDS_TEXT = re.compile(
    r"\{(prf:\w+|note|tip|hint|warning|caution|danger|error|attention|important|seealso|admonition|dropdown|toggle|margin"
    r"|sidebar|aside|topic|card|grid[\w-]*|tab[\w-]*|div|container|figure|list-table|epigraph|pull-quote|only|block2?|asis"
    r"|exercise[\w-]*|solution[\w-]*|theorem|lemma|corollary|proposition|conjecture|definition|example|hypothesis|proof"
    r"|remark|=latex|=tex)[}\s,]|\{raw\}\s*(la)?tex"
)
_OWNS_INDENTED_TEXT = re.compile(r"<[a-z]|===|\?\?\?|!!!")  # HTML, and the tabs and admonitions of MkDocs
_MAX_OWNED = 1000  # lines


class Lines(NamedTuple):
    """They count from 0. The kind is "code", "fence", "heading", or the "start" or the "end" of a fence with text."""

    kind: str
    first: int
    end: int
    info: str = ""
    is_closed: bool = True


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").use(admon_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    # Inline text is left alone, since its tokens have no places. Mathematics in HTML is printed too.
    return parser.disable(["inline", "text_join", "html_block", "reference"])


def _is_owned(lines: Sequence[str], first: int, paragraph: str) -> bool:
    """Whether indented lines belong to what stands above them, and so are no code."""
    margin = re.compile(r"[ \t]*").match(lines[first])[0]  # type: ignore[index]
    above = (line for line in lines[max(0, first - _MAX_OWNED) : first][::-1] if line.strip())
    owner = next((line.lstrip() for line in above if not line.startswith(margin)), "")
    return any(map(_OWNS_INDENTED_TEXT.match, (paragraph, owner)))


def special_lines(text: str, offset: int = 0, depth: int = 0) -> Iterator[Lines]:
    tokens, paragraph, lines = _parser().parse(text), "", text.split("\n")
    for at, token in enumerate(tokens):
        first, end = (line + offset for line in token.map or (0, 0))
        if token.type == "inline":
            paragraph = token.content
        elif token.type == "code_block" and not _is_owned(lines, first - offset, paragraph):
            yield Lines("code", first, end)
        elif token.type == "heading_open":
            title = tokens[at + 1].content
            if token.markup[0] == "#" or not re.search(r"\$\$|\\begin|\\\[|\n", title):  # or = is a row of a display
                yield Lines("heading", first, first, title)
        elif token.type == "fence":
            content = token.content
            is_closed = end - first - 1 > content.count("\n") + (content[-1:] not in ("", "\n"))
            if _HOLDS_TEXT.match(info := token.info.strip()) and depth < MAX_DEPTH:
                yield Lines("start", first, first + 1, info)
                yield from special_lines(content, first + 1, depth + 1)
                yield Lines("end", end - is_closed, end, info)
            else:
                yield Lines("fence", first, end, info, is_closed)
