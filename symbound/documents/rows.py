"""A display cut into rows, with its labels taken out and its decoration dropped."""
# ruff: noqa: SIM905

import re
from dataclasses import dataclass, field
from itertools import groupby

from symbound.documents.tokens import Place, Token, join

NUMBERED_ROWS = {"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray"}
DISPLAYS = {*NUMBERED_ROWS, "equation", "multline", "displaymath", "dmath"}
LAYOUTS = {*DISPLAYS, "split", "aligned", "alignedat", "gathered", "multlined", "subequations"}
_WITH_COLUMNS = {"alignat", "alignedat", "array", "IEEEeqnarray"}

_SILENT = {
    *r"\displaystyle \textstyle \scriptstyle \allowbreak \displaybreak \nobreak \xspace \relax \protect".split(),
    *r"\qedhere \qed \square \blacksquare \small \footnotesize \scriptsize \normalsize \large \Large".split(),
    *r"\MoveEqLeft \mathstrut \strut \centering \noindent \par".split(),
}
# For each command, the arguments to drop and whether one more is kept without its braces.
_DECORATIONS = {
    **dict.fromkeys(r"\phantom \hphantom \vphantom \color \vspace \footnote \noalign".split(), (1, False)),
    **dict.fromkeys(r"\boxed \Aboxed \ensuremath \lefteqn \shoveleft \shoveright \mathrel".split(), (0, True)),
    r"\textcolor": (1, True),
}
_STACKS = {r"\overset", r"\stackrel", r"\underset"}
_ARROWS = {r"\Rightarrow", r"\Longrightarrow", r"\implies", r"\Leftrightarrow", r"\Longleftrightarrow", r"\iff"}
_STACKABLE = re.compile(r"[=<>≤≥]|\\(leq?|geq?|sim|approx|propto|succeq|preceq|to|(long)?rightarrow)")
_PRINTED_NUMBER = re.compile(
    r"\(((?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?'?|[a-h]|[ivx]{1,4}|\*+|(?:\\(?:star|ast|d?dagger) ?)+)\)[\s.,]*$"
)
_FILLS = {r"\hfill", r"\hfil", r"\dotfill", r"\enskip"}
_SKIPS = {r"\hskip", r"\kern", r"\mkern", r"\mskip"}
_WIDTHS = {" ": 0, r"\,": 3, r"\:": 4, r"\>": 4, r"\;": 5, "~": 6, "\\ ": 6, r"\space": 6, r"\enspace": 9}  # in mu
_WIDE = 9
_WANTS_OPERAND = re.compile(r"[-+*/=<>^_]|\\(cdot|times|[gl]eq?|neq?|log|ln|exp|sin|cos|det)")
GAP = r"\quad"


@dataclass
class Row:
    """`atoms` are tokens, but for a group in braces or a matrix, which is one atom."""

    place: Place
    source: str = ""
    atoms: list[str] = field(default_factory=list)
    label: str | None = None  # from \label, \tag or a printed number
    tagged: bool = False
    unnumbered: bool = False
    number: str | None = None  # the one that LaTeX would give
    fault: str = ""
    lead: str = ""  # the \intertext before it
    notes: list[str] = field(default_factory=list)  # what stands over its relations, or in its tag


def split_rows(tokens: list[Token]) -> list[Row]:
    """The rows of a display, also those that hold nothing but a label."""
    return _Splitter(tokens).rows() if tokens else []


class _Splitter:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.position = 0
        self.closers: dict[int, int] = {}  # a brace that is never closed is an ordinary token, and spoils one row
        opened = []
        for position, text in enumerate(self.texts):
            if text == "{":
                opened.append(position)
            elif text == "}" and opened:
                self.closers[opened.pop()] = position
        self.unwrapped: set[int] = set()
        self.environments: list[bool] = []  # for each open one, whether it only lays out rows

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        while self.position < len(self.tokens):
            rows.append(self._row())
        return rows

    def _row(self) -> Row:
        row = Row(self.tokens[self.position].place)
        written: list[Token] = []
        group: list[str] = []
        ends: list[int] = []  # where the open groups end; -1 for a matrix
        while self.position < len(self.tokens):
            at, token = self.position, self.tokens[self.position]
            self.position += 1
            row.fault = row.fault or token.fault
            if token.text in (r"\\", r"\cr", r"\newline") and not ends:
                self._skip_spacing_option()
                break
            text = "" if at in self.unwrapped else self._meaning(token.text, row, bool(ends or written))
            if token.fault or (text and not text.isspace()) or (written and at in self.unwrapped):
                written.append(token)
            if text == "{" and at in self.closers:
                ends.append(self.closers[at])
            elif text.startswith(r"\begin{"):
                ends.append(-1)
            elif ends and (ends[-1] == at or (ends[-1] == -1 and text.startswith(r"\end{"))):
                ends.pop()
            group.append(text)
            if not ends:
                if atom := (join(group) if len(group) > 1 else " " if text.isspace() else text):
                    row.atoms.append(atom)
                group = []
        row.atoms += [join(group)] if group else []
        row.atoms = _with_gaps(row.atoms)
        _take_printed_number(row)
        if written:
            first = written[0]
            end = max(token.end for token in written if token.source is first.source)
            row.place, row.source = first.place, " ".join(first.source.text[first.start : end].split())
        return row

    def _meaning(self, text: str, row: Row, inside: bool) -> str:
        """What a token adds to the formula. Its arguments are consumed if they add nothing."""
        if text in (r"\begin", r"\end"):
            return self._environment(text, inside)
        if text in (r"\label", r"\tag"):
            self._accept("*")
            name = self._argument().strip("$ ")
            if text == r"\tag" or row.label is None:
                row.label = re.sub(r"^\((.*)\)$", r"\1", name)
            row.tagged |= text == r"\tag"
            row.notes += [name + "$" * (name.count("$") % 2)] * (text == r"\tag")
        elif text == r"\eqno":
            row.label, row.tagged = join(self.texts[self.position :]).strip("(){} "), True
            self.position = len(self.tokens)
        elif text in (r"\nonumber", r"\notag"):
            row.unnumbered = True
        elif text in (r"\intertext", r"\shortintertext"):
            row.lead = self._argument()
        elif text in _FILLS:
            return GAP
        elif text in _SKIPS:
            return self._skip_length() or text
        elif text in (r"\hspace", r"\mspace"):
            self._accept("*")
            self._argument()
            return GAP
        elif text in _DECORATIONS:
            dropped, kept = _DECORATIONS[text]
            self._accept("*")
            self._skip_option()
            for _ in range(dropped):
                self._argument()
            if kept and self._accept("{") and self.position - 1 in self.closers:
                self.unwrapped.add(self.closers[self.position - 1])
        elif text in _STACKS:
            return self._stacked(text, row)
        elif text == "{" and not inside and self._wraps_row():
            self.unwrapped.add(self.closers[self.position - 1])
        elif text == r"\MoveEqLeft":
            self._skip_option()
        elif text not in _SILENT:
            return text
        return ""

    def _wraps_row(self) -> bool:
        closer = self.closers.get(self.position - 1)
        rest = self.texts[closer + 1 : closer + 4] if closer else ["unclosed"]
        return not "".join(rest).strip(" \n.,") and r"\over" not in self.texts[self.position : self.position + 200]

    def _environment(self, command: str, inside: bool) -> str:
        name = self._argument()
        if command == r"\end":
            return "" if self.environments and self.environments.pop() else rf"\end{{{name}}}"
        lays_out = name.rstrip("*") in LAYOUTS or (name == "array" and not inside)
        self.environments.append(lays_out)
        if not lays_out:
            return rf"\begin{{{name}}}"
        if self.texts[self.position : self.position + 3] in (["[", side, "]"] for side in "tbc"):
            self.position += 3
        if name.rstrip("*") in _WITH_COLUMNS:
            self._argument()
        return ""

    def _stacked(self, command: str, row: Row) -> str:
        """A relation with a note over it is that relation, unless the note changes what it says."""
        start = self.position
        note, relation = self._argument(), self._argument()
        if not (_STACKABLE.fullmatch(relation) or relation in _ARROWS):
            self.position = start
            return command
        word = re.sub(r"\\(text|math)[a-z]*|[{}.\s]", "", note).lower()
        if relation == "=":
            if word in ("def", r"\delta", r"\triangle"):
                return ":="
            if word in ("!", "set", "?"):
                return r"\overset{!}{=}"
            if word in ("d", r"\cal", "c", "+c", "+", r"\cdot", "law"):
                return r"\approx"  # in distribution, or up to a constant
        row.notes.append(note)
        return relation

    def _accept(self, text: str) -> bool:
        position = self.position
        while position < len(self.texts) and self.texts[position].isspace():
            position += 1
        if found := self.texts[position : position + 1] == [text]:
            self.position = position + 1
        return found

    def _argument(self) -> str:
        if self._accept("{"):
            start = self.position
            self.position = self.closers.get(start - 1, start - 1) + 1
            return join(self.texts[start : min(self.position - 1, start + 500)])
        while self.position < len(self.texts) and self.texts[self.position].isspace():
            self.position += 1
        self.position += 1
        return "".join(self.texts[self.position - 1 : self.position])

    def _skip_length(self) -> str:
        """The space that a length such as `2em` makes, or nothing if none comes next."""
        ahead = self.texts[self.position : self.position + 12]
        for count in range(2, len(ahead) + 1):
            if match := re.fullmatch(r"\s*(-?)\s*[\d.]+\s*(pt|em|ex|mm|cm|in|mu)", "".join(ahead[:count])):
                self.position += count
                return " " if match[1] else GAP
        return ""

    def _skip_option(self) -> None:
        ahead = self.texts[self.position : self.position + 20]
        if ahead[:1] == ["["] and "]" in ahead:
            self.position += ahead.index("]") + 1

    def _skip_spacing_option(self) -> None:
        """The `[2pt]` after `\\\\`, but no bracket that starts the next row."""
        self.position += self.texts[self.position : self.position + 1] == ["*"]
        ahead = "".join(self.texts[self.position : self.position + 20])
        if re.match(r"\s*\[\s*-?[\d.]*\s*(pt|em|ex|mm|cm|in|px|\\jot|\\[a-z]*(skip|amount))\s*\]", ahead):
            self.position = self.texts.index("]", self.position) + 1


def _with_gaps(atoms: list[str]) -> list[str]:
    """Small spaces add up to a gap, as in `~~~~`."""
    result: list[str] = []
    for is_space, group in groupby(atoms, _WIDTHS.__contains__):
        run = list(group)
        result += [GAP] if is_space and sum(map(_WIDTHS.__getitem__, run)) >= _WIDE else run
    return result


def _take_printed_number(row: Row) -> None:
    """Text taken from a PDF, or tagged by hand, has `\\quad (30)` or `\\hfill (a)` after a formula."""
    atoms = row.atoms
    for start in range(max(0, len(atoms) - 20), len(atoms)):
        if atoms[start] != "(" or not (match := _PRINTED_NUMBER.match("".join(atoms[start:]))):
            continue
        end = start
        while end and (atoms[end - 1] in _WIDTHS or atoms[end - 1] in (GAP, r"\qquad", "&")):
            end -= 1
        is_apart = any(_WIDTHS.get(atom, _WIDE) >= 5 for atom in atoms[end:start] if atom != "&")
        is_operand = end > 0 and _WANTS_OPERAND.fullmatch(atoms[end - 1]) is not None
        if is_apart and not is_operand and (end or match[1][-1].isdigit()):
            row.label, row.tagged = match[1].strip(), True
            del atoms[end:]
            return
