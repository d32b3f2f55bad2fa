import gc
import os
import tempfile

# The plugin of pytest-lsp fails every cell of a notebook, so it is off in the runs of pytest that tests start too.
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + " -p no:pytest-lsp"

# The commands that tests run must not touch the user's own cache.
_CACHE = tempfile.TemporaryDirectory()
os.environ["SYMBOUND_CACHE_DIR"] = os.environ["XDG_STATE_HOME"] = _CACHE.name
# With a process on each core, threads for linear algebra only get in each other's way.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# As in the command. Each full collection would walk through all the collected tests.
gc.set_threshold(700_000, 20, 100)


def pytest_collection_modifyitems(config, items):
    """The theories' claim sets take minutes, so a run has every third claim unless ALL_CLAIMS is set."""
    claims = [item for item in items if item.get_closest_marker("claim_set")]
    left_out = set() if os.environ.get("ALL_CLAIMS") else set(claims) - set(claims[::3])
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
