"""What runs inside the kernel, before a notebook's first cell and after its last."""

import pickle
from collections.abc import Collection, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from IPython import get_ipython

from symbound.derivation.files import checked_in
from symbound.derivation.ledger import Ledger, cell_lines, recordings
from symbound.kernel.terms import Term, make
from symbound.verdict import Repair, Verdict

_written: dict[Ledger, None] = {}


def start(path: str, cells: Sequence[tuple[str, list[int]]]) -> None:
    """From now on, note each derivation, and give its steps the lines of the notebook's file."""
    shell = get_ipython()
    waiting = list(cells)

    def enter(info: Any) -> None:
        """Two cells with the same text have the same name, so each is noted as it starts."""
        if (
            position := next((n for n, (source, _) in enumerate(waiting) if source == info.raw_cell), None)
        ) is not None:
            source, lines = waiting.pop(position)
            cell_lines[shell.compile.get_code_name(source, source, shell.execution_count)] = path, lines

    shell.events.register("pre_run_cell", enter)
    # IPython only prints a UsageError, such as that of a magic that is not loaded, and the cell would seem to pass.
    shell.show_usage_error = lambda error: shell._showtraceback(type(error), error, [])
    recordings.append(_written)


def finish(path: str, saved: str, without: Collection[str]) -> None:
    results = checked_in(path, path, _written, get_ipython().user_ns, without)
    with open(saved, "wb") as file:
        _Pickler(file).dump(results)


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """Equal terms must be one object again when they are read, and a repair is looked for while it can be."""
        if isinstance(thing, Term):
            return make, (thing.op, thing.args, thing.data, thing.shape)
        if isinstance(thing, Verdict):
            parts = {field.name: getattr(thing, field.name) for field in fields(thing)}
            parts["_find_repair"] = thing.repaired_claim and partial(Repair, thing.repair, thing.repaired_claim)
            return Verdict, tuple(parts.values())
        return NotImplemented
