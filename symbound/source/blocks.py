"""What a document prints, in reading order, whatever its dialect."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from symbound.source.lexer import Place, Source, Token

ITEM, TOPIC = "•", "¶"  # in prose, the start of an item of a list and of a paragraph with a title


class Words(NamedTuple):
    """Prose without its markup. A blank line in it ends a paragraph."""

    text: str
    references: tuple[str, ...] = ()  # the labels that it cites
    labels: tuple[str, ...] = ()  # those that it sets


class Number(NamedTuple):
    """The number that is printed beside `tokens[start:end]` of a display."""

    start: int
    end: int
    text: str


class Math(NamedTuple):
    """A formula in a sentence, or a display. Its tokens have no macros and no boxes left."""

    tokens: Sequence[Token]
    is_inline: bool = False
    environment: str = ""  # the standard one that it is set in, without a star; its \begin and \end may be left out
    numbers: Sequence[Number] = ()
    label: str | None = None  # one that stands outside the formula, as in Markdown
    doubt: str = ""  # why it may not be printed at all


class Heading(NamedTuple):
    title: str
    references: tuple[str, ...] = ()


class Boundary(NamedTuple):
    """The start or the end of a block of prose, such as a theorem or a proof."""

    kind: str  # in lower case: its printed name if that is known, such as "assumption", and otherwise its own
    opens: bool
    number: int = 0  # which tells it from the others, once the blocks are known
    names: tuple[str, ...] = ()  # such as "theorem 2"; for a proof, those of what it proves
    title: str = ""  # such as "Descent lemma"


class Given(NamedTuple):
    """The hypothesis in a comment `symbound: given ..`."""

    tokens: Sequence[Token]
    place: Place


class Fault(NamedTuple):
    """Mathematics or a file that is seen and cannot be followed. It becomes an `unread` step."""

    place: Place
    written: str
    cause: str


Block = Words | Math | Heading | Boundary | Given | Fault


class Ignore(NamedTuple):
    """A comment `symbound: ignore ..`."""

    place: Place
    line: int  # the one that it is about: its own, or the next if it stands alone
    codes: tuple[str, ...]


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]
    unfollowed: Sequence[str]  # "file:line: cause", for each stretch that may hold mathematics and was passed over
    expand: Callable[[str, str], list[Token]]  # a hypothesis, given its place, with the document's macros expanded
    sources: Mapping[str, Source]  # each file that was read, by its path
    ignores: Sequence[Ignore]
