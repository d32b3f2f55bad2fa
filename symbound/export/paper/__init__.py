"""LaTeX as an author would write it: assumptions, statements and proofs, with no verdicts."""

from .document import Paper

__all__ = ["Paper"]
