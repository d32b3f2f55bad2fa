"""The only code that says "refuted". It does no search, and imports only `kernel.terms`, `precision` and flint."""
