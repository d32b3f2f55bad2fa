"""How a record shows itself without knowing any report. The package's `__init__` supplies the renderers."""

from symbound import _renderers

renderers = _renderers


class Displayed:
    """Prints as a report, and is typeset in Jupyter."""

    def __str__(self) -> str:
        return renderers["text"](self)

    def _repr_markdown_(self) -> str:
        return renderers["markdown"](self)
