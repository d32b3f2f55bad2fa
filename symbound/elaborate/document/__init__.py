"""What the statements of a document declare and define, and what they say of its letters."""
