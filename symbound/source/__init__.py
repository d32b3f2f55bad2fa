"""From bytes to tokens with spans, macros expanded, for each dialect.

This stage sees what TeX or the renderer would print, or says what it could not follow. It knows no mathematics.
"""
