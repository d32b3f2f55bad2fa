"""Running a notebook's code in a kernel of its own, and taking the derivations that it builds."""

import os
import pickle
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Sequence
from typing import Any

from symbound.errors import InputError
from symbound.jupyter.cells import Cell
from symbound.steps import Checked

_SESSION = "__import__('importlib').import_module('symbound.jupyter.session')"
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def run_notebook(
    path: str, cells: Sequence[Cell], without: Collection[str], progress: Callable[[int, int], None] | None
) -> tuple[list[Checked], list[str]]:
    """The checked derivations, and the calls of `require()` that failed. The notebook's file is not changed."""
    try:
        import ipykernel  # noqa: F401
        from nbclient.exceptions import DeadKernelError
    except ImportError:
        raise InputError("--execute needs nbclient and ipykernel: pip install nbclient ipykernel") from None
    failures: list[str] = []
    with tempfile.TemporaryDirectory(prefix="symbound-") as folder:
        saved = os.path.join(folder, "results")
        start = f"{_SESSION}.start({path!r}, {[(cell.source, cell.lines) for cell in cells]!r})"
        finish = f"{_SESSION}.finish({path!r}, {saved!r}, {list(without)!r})"
        script = [Cell(0, "code", start, [1], []), *cells, Cell(0, "code", finish, [1], [])]
        client = _client(path, script)
        with client.setup_kernel(cleanup_kc=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            for position, cell in enumerate(script):
                place = f"{path}:{cell.line(1)}: cell {cell.number}" if cell.number else path
                try:
                    outputs = client.execute_cell(
                        client.nb.cells[position], position, store_history=bool(cell.number)
                    ).outputs
                except DeadKernelError:
                    raise InputError(f"{place}: the kernel died") from None
                if "raises-exception" not in cell.tags and "nbval-raises-exception" not in cell.tags:
                    failures += [_failure(path, place, out) for out in outputs if out.output_type == "error"]
                if progress:
                    progress(position + 1, len(script))
        with open(saved, "rb") as file:
            return pickle.load(file), failures  # from the process that has just run the notebook, with the same rights


def _client(path: str, script: Sequence[Cell]) -> Any:
    """The kernel is this Python, whichever the notebook names, so that it has this symbound."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbformat.v4 import new_code_cell, new_notebook

    cells = [
        new_code_cell(cell.source, metadata={"tags": list(set(cell.tags) & {"skip-execution"})}) for cell in script
    ]
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    resources = {"metadata": {"path": os.path.dirname(os.path.abspath(path))}}
    return NotebookClient(new_notebook(cells=cells), manager, allow_errors=True, resources=resources)


def _failure(path: str, place: str, error: Any) -> str:
    """After a failed `require()` the run goes on, so that the report is whole. Any other error ends it."""
    message = _COLOUR.sub("", error.evalue)
    if error.ename == "NotProved":
        return f"{place}: require() failed: {message}"
    if error.ename == "InputError":
        raise InputError(message if message.startswith(path) else f"{place}: {message}")
    raise InputError(f"{place}: {error.ename}: {message}")
