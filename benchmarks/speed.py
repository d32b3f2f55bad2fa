"""The speed of `symbound check` and of the language server, each beside a peer in the same run.

    python benchmarks/speed.py [ROW ...] [--corpus FOLDER] [--release COMMAND]

docs/benchmarks.md describes the rows. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from editor import Editor
from growth import SIZES, VERDICTS, generated

CHECK = (sys.executable, "-m", "symbound", "check")
RUNS = 5
PAGES_IN_A_RUN = 15
PAUSE = 0.5  # seconds between an answer and the next edit, so that an edit meets a running check


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # at the peak of its largest process
    output: bytes

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(json.loads(self.output)["steps"])


def run(*command: str, folder: Path | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        print(f"{shlex.join(command):.200} exited with {process.returncode}", file=sys.stderr)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, output)


def import_sympy() -> Run:
    return run(sys.executable, "-c", "import sympy")


def shown(runs: Sequence[Run]) -> str:
    seconds, cpu = median(one.seconds for one in runs), median(one.cpu for one in runs)
    return f"{seconds:.2f} s ({cpu:.2f} s of CPU), {max(one.megabytes for one in runs):.0f} MB"


def holds(what: str, value: float, *, most: float = float("inf"), least: float = 0) -> bool:
    target = f"at least {least}" if least else f"at most {most}"
    print(f"  {what}: {value:.2f} (target {target}{'' if least <= value <= most else ', MISSED'})")
    return least <= value <= most


@contextmanager
def empty_cache() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SYMBOUND_CACHE_DIR"] = folder
        yield Path(folder)


def documents(options: argparse.Namespace) -> list[dict[str, Any]]:
    if not (index := options.corpus / "index.json").is_file():
        sys.exit(f"{index} is missing: name the corpus with --corpus")
    return [one for one in json.loads(index.read_text()) if not one["name"].startswith("slips/")]


def corpus(options: argparse.Namespace) -> bool:
    if not options.release:
        sys.exit("the row `corpus` needs --release, the command of the release")
    batches = [
        (options.corpus / one["name"], one["check"][at : at + PAGES_IN_A_RUN], one["macros"])
        for one in documents(options)
        for at in range(0, len(one["check"]), PAGES_IN_A_RUN)
    ][:: options.every]

    def whole(*command: str) -> Run:
        def one(folder: Path, files: list[str], macros: list[str]) -> Run:
            return run(*command, "--json", *files, *(f"--macros={name}" for name in macros), folder=folder)

        start = time.perf_counter()
        with empty_cache(), ThreadPoolExecutor(2) as pool:
            runs = list(pool.map(one, *zip(*batches, strict=True)))
        return Run(time.perf_counter() - start, sum(one.cpu for one in runs), max(one.megabytes for one in runs), b"")

    theirs, ours = whole(*shlex.split(options.release), "check"), whole(*CHECK)
    print(f"  the release: {shown([theirs])}\n  now: {shown([ours])}")
    return holds("times faster", theirs.seconds / ours.seconds, least=2) & holds("MB", ours.megabytes, most=500)


@contextmanager
def checked_copy(options: argparse.Namespace) -> Iterator[tuple[Path, Run]]:
    """The main file of a copy of the longest document, after its cold check on one core."""
    (document,) = (one for one in documents(options) if one["name"] == options.document)
    with empty_cache() as folder:
        main = shutil.copytree(options.corpus / document["name"], folder.resolve() / "copy") / document["check"][0]
        yield main, run(*CHECK, "--json", "--jobs=1", str(main))


def edits(main: Path, steps: Sequence[dict[str, Any]]) -> Iterator[tuple[dict[str, Any], str]]:
    """Steps at even distances, each with the text in which one more + has become a −, in its line."""
    lines = main.read_text().split("\n")
    fit = [step for step in steps if Path(step["file"]).name == main.name and " + " in lines[step["line"] - 1]]
    for step in (fit[len(fit) * (2 * k + 1) // (2 * RUNS)] for k in range(RUNS)):
        lines[step["line"] - 1] = lines[step["line"] - 1].replace(" + ", " - ", 1)
        yield step, "\n".join(lines)


def edit(options: argparse.Namespace) -> bool:
    with checked_copy(options) as (main, cold):
        again = []
        for _, text in edits(main, cold.steps):
            main.write_text(text)
            again.append(run(*CHECK, "--json", "--jobs=1", str(main)))
        plain = run(*CHECK, "--json", "--jobs=2", "--no-cache", str(main))
    print(f"  cold: {shown([cold])}\n  two jobs, no cache: {shown([plain])}\n  after an edit: {shown(again)}")
    if plain.steps != again[-1].steps:
        sys.exit("the report differs with the cache")
    return holds("times faster", cold.seconds / median(one.seconds for one in again), least=10)


def editor(options: argparse.Namespace) -> bool:
    with checked_copy(options) as (main, cold), Editor(main) as client:
        client.wait_for(cold.steps[-1])
        waits = []
        for step, text in edits(main, cold.steps):
            time.sleep(PAUSE)
            start = time.perf_counter()
            client.type(text)
            client.wait_for(step)
            waits.append(time.perf_counter() - start)
    peer = [import_sympy() for _ in range(RUNS)]
    print(f"  import sympy: {shown(peer)}\n  from an edit to its verdict: {', '.join(f'{x:.2f} s' for x in waits)}")
    return holds("times as long", median(waits) / median(one.seconds for one in peer), most=2)


def paper(_: argparse.Namespace) -> bool:
    commands = (import_sympy, lambda: run(*CHECK, "--no-cache"), lambda: run(*CHECK, "--no-cache", "--jobs=1"))
    peer, ours, alone = zip(*([command() for command in commands] for _ in range(RUNS)), strict=True)
    print(f"  import sympy: {shown(peer)}\n  the paper: {shown(ours)}\n  with one job: {shown(alone)}")
    ratio = median(one.seconds for one in ours) / median(one.seconds for one in peer)
    return holds("times as long", ratio, most=5) & holds("MB", max(one.megabytes for one in ours), most=200)


def growth(_: argparse.Namespace) -> bool:
    runs = []
    for count in (len(VERDICTS), *SIZES):
        with empty_cache() as folder:
            (folder / "paper.tex").write_text(generated(count))
            runs.append(run(*CHECK, "--json", "--jobs=1", "paper.tex", folder=folder))
        if [step["status"] for step in runs[-1].steps] != VERDICTS * (count // len(VERDICTS)):
            sys.exit("a verdict is wrong")
        print(f"  {count:,} steps: {shown(runs[-1:])}")
    base, short, long = runs
    scale = (SIZES[0] - len(VERDICTS)) / (SIZES[1] - len(VERDICTS))
    time_grows = holds(
        "CPU time of a step, long over short", scale * (long.cpu - base.cpu) / (short.cpu - base.cpu), most=1.25
    )
    memory = scale * (long.megabytes - base.megabytes) / (short.megabytes - base.megabytes)
    return time_grows & holds("memory of a step, long over short", memory, most=1.25)


ROWS = {row.__name__: row for row in (corpus, edit, editor, paper, growth)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--corpus", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "corpus")
    parser.add_argument("--release", metavar="COMMAND", help="the `symbound` of commit d18c9aa")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only each Nth part of the corpus")
    parser.add_argument("--document", default="krylov-cg", help="the longest one of the corpus")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"there is no row {min(unknown)}")
    with tempfile.TemporaryDirectory() as bytecode:  # all start from compiled bytecode, as after an install
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", bytecode)
        run(*CHECK, "--no-cache")
        run(sys.executable, "-c", "import symbound.documents.checking, symbound.documents.suggestions")
        if options.release:
            run(*shlex.split(options.release), "check", folder=Path(bytecode))
        met = []
        for name in options.rows or ROWS:
            print(name)
            met.append(ROWS[name](options))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
