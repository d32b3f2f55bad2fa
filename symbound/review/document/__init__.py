"""The rules for a step of a document, which also look at the rows and the words round it."""
