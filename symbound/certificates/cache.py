"""What the search for proofs found before, kept in a file that several runs may share.

Only the search is remembered, and the search is not trusted: the kernel replays what comes from here like any other
proof. So a damaged or planted entry can lose a proof, and never make one.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from symbound.kernel.budget import Exhausted, limited
from symbound.kernel.replay import WORK, Certificate, ProofStep, Rejected, replay
from symbound.kernel.terms import Fact
from symbound.search.certify import Doubt, Failure

from .storage import Damaged, TermTable, read_terms

Search = Callable[[Fact, Sequence[Fact], int, Doubt], Certificate | Failure]

MAX_BYTES = 100_000_000
_PATIENCE = 5.0  # seconds to wait for another run's write
_FAULTS = (sqlite3.Error, Damaged, Exhausted, Rejected, LookupError, TypeError, ValueError, RecursionError)


def usual_file() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SYMBOUND_CACHE_DIR") or user_cache_path("symbound")) / "proofs.sqlite"


@cache
def _version() -> str:
    """Any change to the kernel or the search starts a new set of entries."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(path for folder in ("kernel", "search") for path in (root / folder).rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _opened(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, _PATIENCE, isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS searches (key TEXT UNIQUE, entry TEXT, digest TEXT)")
    pages, free, size = (
        database.execute(f"PRAGMA {x}").fetchone()[0] for x in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size > MAX_BYTES:  # the older half goes
        database.execute("DELETE FROM searches WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM searches)")
    return database


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class Cache:
    """A search with a memory. A file that cannot be used only makes it slower."""

    def __init__(self, path: Path, search: Search) -> None:
        self._search, self._database = search, None
        with suppress(OSError, sqlite3.Error):
            try:
                self._database = _opened(path)
            except sqlite3.OperationalError:  # it is locked or read-only
                raise
            except sqlite3.DatabaseError:
                path.unlink()
                self._database = _opened(path)

    def close(self) -> None:
        if self._database:
            self._database.close()

    def __call__(self, goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt) -> Certificate | Failure:
        table, doubts = TermTable(), list[bool]()
        key = _digest(
            _version(), json.dumps([list(map(table.fact, (goal, *hypotheses))), table.rows, budget, not doubt])
        )
        if (known := self._read(key, goal, hypotheses)) is not None:
            if known[1] and doubt:
                doubt()
            return known[0]

        def noted() -> None:
            doubts.append(True)
            assert doubt
            doubt()

        found = self._search(goal, hypotheses, budget, noted if doubt else None)
        with suppress(sqlite3.Error):
            if self._database:
                entry = json.dumps(_written(found, bool(doubts)))
                self._database.execute("REPLACE INTO searches VALUES (?, ?, ?)", (key, entry, _digest(key, entry)))
        return found

    def _read(self, key: str, goal: Fact, hypotheses: Sequence[Fact]) -> tuple[Certificate | Failure, bool] | None:
        with suppress(*_FAULTS):
            query = "SELECT entry, digest FROM searches WHERE key = ?"
            row = self._database.execute(query, (key,)).fetchone() if self._database else None
            if row and row[1] == _digest(key, row[0]):
                with limited(WORK):
                    found = _found(entry := json.loads(row[0]), goal)
                if isinstance(found, Failure) or (set(found.hypotheses) <= set(hypotheses) and replay(found)):
                    return found, entry["doubted"]
        return None


def _written(found: Certificate | Failure, doubted: bool) -> dict[str, Any]:
    table = TermTable()
    entry: dict[str, Any] = {"terms": table.rows, "doubted": doubted}
    if isinstance(found, Failure):
        residue = None if found.residue is None else table.term(found.residue)
        return entry | {"reason": found.reason, "residue": residue, "missing": list(map(table.fact, found.missing))}
    steps = [[step.rule, list(map(table.term, step.terms)), step.premises] for step in found.steps]
    hypotheses, needs = (list(map(table.fact, facts)) for facts in (found.hypotheses, found.needs))
    return entry | {"hypotheses": hypotheses, "needs": needs, "steps": steps}


def _found(entry: dict[str, Any], goal: Fact) -> Certificate | Failure:
    terms = read_terms(entry["terms"])

    def facts(name: str) -> tuple[Fact, ...]:
        return tuple(Fact(relation, terms[left], terms[right]) for relation, left, right in entry[name])

    if entry.get("reason") in ("budget", "domain", "goal"):
        return Failure(entry["reason"], None if entry["residue"] is None else terms[entry["residue"]], facts("missing"))
    steps = (ProofStep(rule, tuple(terms[k] for k in used), tuple(earlier)) for rule, used, earlier in entry["steps"])
    return Certificate(goal, facts("hypotheses"), facts("needs"), tuple(steps))
