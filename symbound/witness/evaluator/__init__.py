"""The only code that says "refuted". It does no search, and imports only `kernel.terms` and python-flint."""
