"""From tokens to rows, sentences and statement trees.

Text is parsed once and is never rebuilt as a string to be parsed again. Parsing never fails: a formula has a tree or a
fault. Nothing here needs a declaration.
"""
