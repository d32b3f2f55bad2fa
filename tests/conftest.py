import os
import tempfile

# The plugin of pytest-lsp fails every cell of a notebook, so it is off in the runs of pytest that tests start too.
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + " -p no:pytest-lsp"

# The commands that tests run must not touch the user's own cache.
_CACHE = tempfile.TemporaryDirectory()
os.environ["SYMBOUND_CACHE_DIR"] = _CACHE.name
