"""Numbers and dense linear algebra in float64."""
