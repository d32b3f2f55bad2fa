"""What was found before or by another process, kept in a file that several runs may share.

The search is not trusted, and neither is its memory: the kernel replays what comes from here like any other
proof. So a damaged or planted entry can lose a proof, and never make one.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path
from typing import Any

from symbound.kernel.budget import Exhausted
from symbound.kernel.replay import Certificate, ProofStep, Rejected, replay
from symbound.kernel.terms import Fact
from symbound.search.certify import Doubt, Failure

from .exact_terms import ExactTable, exact_terms
from .jobs import Job

Search = Callable[[Fact, Sequence[Fact], int, Doubt], Certificate | Failure]

MAX_BYTES = 100_000_000
_SEARCHING = ("kernel", "search", "witness")
_PATIENCE = 5.0  # seconds to wait for another run's write
_FAULTS = (
    sqlite3.Error,
    Exhausted,
    Rejected,
    ArithmeticError,
    LookupError,
    TypeError,
    ValueError,
    RecursionError,
    AttributeError,
)


def usual_file() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SYMBOUND_CACHE_DIR") or user_cache_path("symbound")) / "proofs.sqlite"


@cache
def version(*folders: str) -> str:
    """Any change to the code in these folders of the package, or by default in any, starts a new set of entries."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(path for folder in folders or [""] for path in (root / folder).rglob("*.*")):
        if path.suffix in (".py", ".lark"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _opened(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, _PATIENCE, isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = OFF")
    database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, entry TEXT, digest TEXT)")
    pages, free, size = (
        database.execute(f"PRAGMA {x}").fetchone()[0] for x in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size > MAX_BYTES:  # the older half goes
        database.execute("DELETE FROM entries WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)")
    return database


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class Cache:
    """Entries by key, and a search that uses them. A file that cannot be used only makes it slower."""

    def __init__(self, path: Path | None, search: Search) -> None:
        self._search, self._database = search, None
        self.jobs: dict[Job, float] = {}  # each with the position that it has reached, which is infinite at its end
        self.furthest = 0  # of those positions
        self._received: dict[str, Any] = {}
        self._send: Callable[[Any], None] | None = None  # within a job
        with suppress(OSError, sqlite3.Error):
            try:
                self._database = path and _opened(path)
            except sqlite3.OperationalError:  # it is locked or read-only
                raise
            except sqlite3.DatabaseError:
                assert path
                path.unlink()
                self._database = _opened(path)

    def close(self) -> None:
        self.end_jobs(behind=inf)
        if self._database:
            self._database.close()

    @property
    def is_kept(self) -> bool:
        """Whether what is written can be of use to anybody."""
        return bool(self._send or self._database)

    def read(self, key: str) -> Any:
        if self._send:
            return None
        self._receive()
        if key in self._received:
            return self._received.pop(key)
        with suppress(*_FAULTS):
            query = "SELECT entry, digest FROM entries WHERE key = ?"
            row = self._database.execute(query, (key,)).fetchone() if self._database else None
            if row and row[1] == _digest(key, row[0]):
                return json.loads(row[0])
        return None

    def write(self, key: str, entry: Any) -> None:
        if self._send:
            self._send([key, json.loads(json.dumps(entry))])
        elif self._database:
            text = json.dumps(entry, separators=(",", ":"))
            with suppress(sqlite3.Error):
                self._database.execute("REPLACE INTO entries VALUES (?, ?, ?)", (key, text, _digest(key, text)))

    def remembered(self, question: Sequence[str], work: Callable[[], str]) -> str:
        """Only for an answer on which no verdict rests, since nothing checks it."""
        if not self.is_kept:
            return work()
        if not isinstance(answer := self.read(key := _digest(version(), json.dumps(question))), str):
            self.write(key, answer := work())
        return answer

    def start_job(self, work: Callable[[Callable[[int], None]], object], position: int = 0) -> None:
        """`work` runs in a copy of this process, and reports its position. What it writes comes here."""

        def run(send: Callable[[Any], None]) -> None:
            self._send = send  # the copy must keep off the open database
            work(send)
            send(None)

        self.jobs[Job(run)] = position

    def end_jobs(self, behind: float) -> int:
        """Those that are done, and those that are no longer ahead of this position. It gives their number."""
        self._receive()
        ended = [job for job, position in self.jobs.items() if position <= behind or position == inf]
        for job in ended:
            del self.jobs[job]
            job.end()
        return len(ended)

    def _receive(self) -> None:
        for job in self.jobs:
            for message in job.messages():
                if isinstance(message, list):
                    self._received[message[0]] = message[1]
                    self.write(*message)
                else:
                    self.jobs[job] = inf if message is None else message
                    self.furthest = max(self.furthest, message or 0)

    def __call__(self, goal: Fact, hypotheses: Sequence[Fact], budget: int, doubt: Doubt) -> Certificate | Failure:
        table, doubts = ExactTable(), list[bool]()
        facts = list(map(table.fact, (goal, *hypotheses)))
        key = _digest(version(*_SEARCHING), json.dumps([facts, table.rows, budget, not doubt]))
        known, was_doubted = self._recalled(key, goal, hypotheses)
        if was_doubted and doubt:
            doubt()
        if known is not None:
            return known

        def noted() -> None:
            doubts.append(True)
            self.write(key, {"doubted": True})  # the doubt may end the search
            assert doubt
            doubt()

        found = self._search(goal, hypotheses, budget, noted if doubt else None)
        if self.is_kept:
            self.write(key, _written(found, bool(doubts)))
        return found

    def _recalled(self, key: str, goal: Fact, hypotheses: Sequence[Fact]) -> tuple[Certificate | Failure | None, bool]:
        """What the search found, if that is known, and whether it called `doubt` on the way."""
        with suppress(*_FAULTS):
            self._receive()
            is_fresh = key in self._received  # and so as good as this process's own, which the caller replays
            if (entry := self.read(key)) is None or "terms" not in entry:
                return None, entry is not None
            found = _found(entry, goal)
            if is_fresh or isinstance(found, Failure) or (set(found.hypotheses) <= set(hypotheses) and replay(found)):
                return found, entry["doubted"]
        return None, False


def _written(found: Certificate | Failure, doubted: bool) -> dict[str, Any]:
    table = ExactTable()
    entry: dict[str, Any] = {"terms": table.rows, "doubted": doubted}
    if isinstance(found, Failure):
        residue = None if found.residue is None else table.term(found.residue)
        return entry | {"reason": found.reason, "residue": residue, "missing": list(map(table.fact, found.missing))}
    steps = [[step.rule, list(map(table.term, step.terms)), step.premises] for step in found.steps]
    hypotheses, needs = (list(map(table.fact, facts)) for facts in (found.hypotheses, found.needs))
    return entry | {"hypotheses": hypotheses, "needs": needs, "steps": steps}


def _found(entry: dict[str, Any], goal: Fact) -> Certificate | Failure:
    terms = exact_terms(entry["terms"])

    def facts(name: str) -> tuple[Fact, ...]:
        return tuple(Fact(relation, terms[left], terms[right]) for relation, left, right in entry[name])

    if entry.get("reason") in ("budget", "domain", "goal"):
        return Failure(entry["reason"], None if entry["residue"] is None else terms[entry["residue"]], facts("missing"))
    steps = (ProofStep(rule, tuple(terms[k] for k in used), tuple(earlier)) for rule, used, earlier in entry["steps"])
    return Certificate(goal, facts("hypotheses"), facts("needs"), tuple(steps))
