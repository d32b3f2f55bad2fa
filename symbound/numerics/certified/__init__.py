"""Numbers and dense linear algebra in balls that are certain to hold the true value."""
