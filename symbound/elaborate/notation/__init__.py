"""One file for each notation: how it is read, which shapes it has, and the term that it becomes."""
