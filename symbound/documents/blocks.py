"""What a document holds, whatever its format: formulas and hypotheses in reading order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbound.documents.limits import MAX_DISPLAY
from symbound.documents.macros import Macros
from symbound.documents.prose import (
    calls_arbitrary,
    calls_dependent,
    calls_random,
    explains,
    space_of_size,
    spaces_in_words,
)
from symbound.documents.rows import NUMBERED_ROWS, Row, split_rows
from symbound.documents.tokens import PARAGRAPH, Place, Source, Stream, Token, join
from symbound.errors import InputError
from symbound.latex.usage import IDENTITIES

_LEAD = 300  # letters of prose kept from before a formula
_IN_PASSING = "then"  # a lead after which a formula in a sentence is no condition
_MAX_NAMES = 60  # tokens in a list of names in a sentence
_MARKUP = re.compile(r"\\(?:text|math|operatorname|emph)[a-z]*|\\[,;! ]|[${}*~]")
_CALL = re.compile(r"(\\?[A-Za-z]+) ?\(([^()|]+)\)")
_RELATIONS = re.compile(r"[=<>≔≤≥≠∈∼≻⪰]|\\(coloneqq|triangleq|equiv|(succ|prec)(eq)?|[gl]eq?(slant)?|neq?|in|sim)")


@dataclass
class Display:
    rows: list[Row]
    environment: str  # without a star; "inline" for a formula in a sentence
    lead: str  # the prose before it
    section: str
    part: int  # counts the headings so far, but for those of proofs
    tail: str = ""  # the prose after it
    fresh: tuple[str, ...] = ()  # the letters that the prose before it calls arbitrary


@dataclass
class Given:
    text: str
    place: Place


@dataclass
class _Mention:
    """A list of names in a sentence, with the words on each side."""

    tokens: list[Token] = field(default_factory=list)
    listed: tuple[str, ...] = ()
    before: str = ""
    placed: tuple[str, ...] = ()
    after: str = ""
    is_open: bool = True  # no formula has followed yet
    said: set[str] = field(default_factory=set)  # the formulas that stand for the words


@dataclass
class Document:
    """Filled by a reader of one format."""

    title: str = ""
    blocks: list[Display | Given] = field(default_factory=list)
    macros: Macros = field(default_factory=lambda: Macros(Stream()))
    _wording: list[str] = field(default_factory=list)
    _prose: str = ""
    _section: str = ""
    _part: int = 0
    _last: Display | None = None
    _inlines: list[Display] = field(default_factory=list)  # the latest, whose sentence may go on
    _letters: list[Token] = field(default_factory=list)  # the list of names that the prose has just ended in
    _placed: tuple[str, ...] = ()  # those of them whose set or sign a formula gives, which is more exact than words
    _latest: _Mention = field(default_factory=_Mention)
    _earlier: _Mention = field(default_factory=_Mention)
    _fresh: tuple[str, ...] = ()

    @property
    def warnings(self) -> list[str]:
        return self.macros.warnings

    @property
    def wording(self) -> str:
        """All the prose, with the formulas in it, and without markup."""
        return " ".join(_MARKUP.sub(" ", " ".join(self._wording)).split())

    def add_prose(self, text: str) -> None:
        self._wording.append(text)
        if self._letters and text.strip() not in ("", "$", ",", "and", ", and"):
            self._note_letters(text)
        else:
            self._note_words(text)
        self._prose = (self._prose + text[-_LEAD:])[-_LEAD:]
        for formula in (self._last, *self._inlines):
            if formula and len(formula.tail) < _LEAD:
                formula.tail += text[:_LEAD]

    def _note_letters(self, after: str) -> None:
        """Words on a letter count as a formula, such as y ∼ p for "random". "Arbitrary" ends its definition."""
        names, self._letters = self._letters, []
        listed = tuple(join(token.text for token in names).split(","))
        if names and calls_arbitrary(self._prose, after):
            self._fresh += listed
        elif explains(after):
            self._fresh += tuple(letter for letter in listed if letter.strip() in (r"\pi", "π", "e"))
        self._earlier, self._latest = self._latest, _Mention(names, listed if names else (), self._prose, self._placed)
        self._placed = ()
        self._note_words(" " + after if self._prose[-1:].isspace() else after)

    def _note_words(self, more: str) -> None:
        """Markup cuts the words after a letter into pieces, so they are read again as each one comes."""
        mention = self._latest
        if not mention.is_open or not mention.tokens or len(mention.after) > _LEAD:
            return
        mention.after += more
        for text in [text for text in self._in_symbols(mention) if text not in mention.said]:
            mention.said.add(text)
            tokens = [mention.tokens[0]._replace(text=piece) for piece in re.findall(r"\\[A-Za-z]+|\\?.", text)]
            self.blocks.append(Display(split_rows(tokens), "inline", _IN_PASSING, self._section, self._part))

    def _in_symbols(self, mention: _Mention) -> Iterator[str]:
        names, before, after = ",".join(mention.listed), mention.before, mention.after
        earlier, between = self._earlier.listed, self._earlier.after
        if calls_random(before, after):
            yield rf"{names} \sim p"
        for some, space in spaces_in_words(mention.listed, before, after) if "(" not in names else ():
            yield from (rf"{name} \in {space}" for name in some if name not in (*mention.placed, *IDENTITIES))
        if earlier and (space := space_of_size(between, names, after)):
            yield rf"{','.join(earlier)} \in {space}"
        if calls_dependent(self._earlier.before, between):
            yield from (f"{letter} = {letter}({names})" for letter in earlier)
        if explains(after) and (call := _CALL.fullmatch(names)):
            yield f"{call[1]} = {call[0]}"

    def add_heading(self, title: str) -> None:
        self._section, self._prose, self._last, self._latest.is_open = title, "", None, False
        self._part += not re.match(r"\W*(proof|derivation|solution)\W*$", title, re.IGNORECASE)

    def add_directive(self, text: str, place: Place) -> None:
        """What follows `symbound:` in a comment."""
        match = re.match(r"\s*given\b:?(.*)", text, re.DOTALL | re.IGNORECASE)
        if not match or not match[1].strip():
            raise InputError(f"{place}: a comment for symbound reads `symbound: given RELATION`")
        for line in match[1].strip().split("\n"):
            if hypothesis := re.sub(r"^\s*(symbound\s*:\s*)?given\b", "", line).strip():
                self.blocks.append(Given(self.expand(hypothesis, str(place)), place))

    def take_directives(self) -> None:
        directives, self.macros.stream.directives = self.macros.stream.directives, []
        for text, place in directives:
            self.add_directive(text, place)

    def add_display(self, tokens: list[Token], environment: str) -> list[Row]:
        self.take_directives()
        self._note_letters("")
        self._latest.is_open = False
        if len(tokens) > MAX_DISPLAY:
            self.add_fault(tokens[0].place, "", f"this display has more than the limit of {MAX_DISPLAY:,} tokens")
            return []
        rows = split_rows(tokens)
        self._wording += (f". {join(row.atoms)}. " for row in rows)
        self._last = Display(rows, environment.rstrip("*"), self._prose, self._section, self._part)
        self._last.fresh, self._fresh = self._fresh, ()
        self.blocks.append(self._last)
        self._prose = ""
        return rows

    def add_bare(self, source: Source) -> None:
        """Mathematics without delimiters. Unless `\\\\` parts its rows, each line is one."""
        tokens = self.tokens(source)
        by_lines = not any(token.text == r"\\" for token in tokens)
        rows: list[Token] = []
        for token in tokens:
            if token.text == PARAGRAPH or (by_lines and rows and token.place != rows[-1].place):
                rows.append(token._replace(text=r"\\"))
            rows.append(token)
        self.add_display(rows, "gather")

    def add_inline(self, tokens: list[Token]) -> None:
        formula, self._latest.is_open = None, False
        if len(tokens) <= MAX_DISPLAY and any(_RELATIONS.fullmatch(token.text) for token in tokens):
            self.take_directives()
            self.blocks.append(formula := Display(split_rows(tokens), "inline", self._prose, self._section, self._part))
        if 0 < len(tokens) <= _MAX_NAMES - len(self._letters):
            texts = [token.text for token in tokens]
            names = tokens[: next((k for k, text in enumerate(texts) if _RELATIONS.fullmatch(text)), len(texts))]
            listed, relation = tuple(join(texts[: len(names)]).split(",")), "".join(texts[len(names) :][:1])
            if relation in (r"\in", "∈", "<", ">"):
                self._placed += listed
            if relation in (r"\in", "∈") and calls_arbitrary(f"{self._prose}$", " be any"):
                self._fresh += listed
            self._letters += [tokens[0]._replace(text=",")] * bool(self._letters and names) + names
        self.add_prose("0" if [token.text for token in tokens] == ["0"] else "$")
        self._wording[-1] = f" {join(token.text for token in tokens)} ".replace("*", "∗")
        self._inlines = [*self._inlines[-3:], formula] if formula else self._inlines

    def add_fault(self, place: Place, source: str, message: str) -> None:
        """Something that could not be read becomes an `unread` step, so that it is not passed over in silence."""
        self.take_directives()
        self.blocks.append(Display([Row(place, source, fault=message)], "", "", self._section, self._part))

    def tokens(self, source: Source, start: int = 0, end: int | None = None) -> list[Token]:
        """A stretch of mathematics with its macros expanded."""
        self.macros.stream.open(source, start, end)
        tokens = list(iter(self.macros.next, None))
        self.macros.stream.readers.pop()
        return tokens

    def expand(self, hypothesis: str, place: str) -> str:
        """A hypothesis may use the document's macros, and stand between dollars."""
        tokens = self.tokens(Source(place, hypothesis.strip().strip("$")))
        for token in tokens:
            if token.fault:
                raise InputError(f"{place}: {token.fault}")
        return join(token.text for token in tokens)


def share_labels(environment: str, rows: list[Row]) -> None:
    """Where the display has one number, a label anywhere in it is the label of each row."""
    labelled = [row for row in rows if row.label]
    is_by_rows = environment in NUMBERED_ROWS and any(row.number or row.tagged for row in rows)
    if len(labelled) == 1 and not is_by_rows:
        for row in rows:
            row.label = labelled[0].label
