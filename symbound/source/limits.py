"""How much a document may hold. Each limit is far above what a paper needs."""

MAX_TEXT_BYTES = 10_000_000  # a document with all that it includes
MAX_NOTEBOOK_BYTES = 200_000_000  # most of a notebook is its pictures
MAX_INPUTS = 2_000  # uses of \input
MAX_EXPANSION = 50_000  # tokens that one use of a macro may produce
MAX_DISPLAY = 200_000  # tokens in one display
MAX_TOKENS = 4_000_000  # tokens of mathematics, markup and expansions in a document
MAX_DEPTH = 20  # MyST directives, and included Markdown files, within one another
