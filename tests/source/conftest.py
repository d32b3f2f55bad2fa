import pytest

from symbound.source.blocks import Fault, Math
from symbound.source.formats import read_file


@pytest.fixture
def read(tmp_path):
    """The document of a text, with other files by their paths."""

    def run(text, name="main.tex", files=(), macros=()):
        for path, content in {name: text, **dict(files)}.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content, encoding="utf-8")
        return read_file(tmp_path / name, [tmp_path / path for path in macros])

    return run


def _formula(math):
    text = "".join("?" if token.fault else token.text.strip() for token in math.tokens)
    while "??" in text:
        text = text.replace("??", "?")
    text = f"${text}$" if math.is_inline else text
    return f"maybe:{text}" if math.doubt else text


@pytest.fixture
def printed(read):
    """A document's formulas without blanks, then what is not followed. A `?` stands for tokens with a fault."""

    def run(*arguments, **options):
        document = read(*arguments, **options)
        found = [block for block in document.blocks if isinstance(block, Fault | Math)]
        shown = ["FAULT" if isinstance(block, Fault) else _formula(block) for block in found]
        return " ".join([*filter(None, shown), *["UNFOLLOWED"] * len(document.unfollowed)])

    return run
