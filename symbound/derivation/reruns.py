"""A notebook's cell that is run again replaces what it wrote before, so a mended row no longer fails the derivation."""

import sys

from symbound.derivation.entries import Entry


class Reruns:
    def __init__(self) -> None:
        self.replaced: set[Entry] = set()
        self._latest: dict[str, tuple[str, list[Entry]]] = {}  # by cell: its last run, and what that wrote

    def begin(self) -> list[Entry]:
        """Retire what an earlier run of the present cell wrote. Returns the list for what this run writes."""
        cell, run = _running()
        if not cell:
            return []
        if self._latest.get(cell, ("", []))[0] != run:
            for entry in self._latest.get(cell, ("", []))[1]:
                self.replaced.add(entry)
                entry.section.assumed[:] = [other for other in entry.section.assumed if other is not entry]
            self._latest[cell] = run, []
        return self._latest[cell][1]


def _running() -> tuple[str, str]:
    """The ids of the cell and of the request to run it. Only a front end, such as JupyterLab, sends the first."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = getattr(shell, "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId") or "", request.get("header", {}).get("msg_id", "")
