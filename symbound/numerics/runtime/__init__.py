"""One call: its arguments are bound, the generated code runs, and the results are delivered."""
