"""From the rows of a document to its statements: one for each relation, with the part that it seems to play.

Nothing here needs a declaration, and nothing is changed once `outline_of` has returned.
"""
