import os

# The plugin of pytest-lsp fails every cell of a notebook, so it is off in the runs of pytest that tests start too.
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + " -p no:pytest-lsp"
