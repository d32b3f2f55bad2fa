"""The whole paper from a cold start, beside the time that it takes to import SymPy.

    python benchmarks/paper.py

Exits 1 if a target is missed: 5 times the import, and 200 MB.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 5
MAX_RATIO = 5
MAX_MEGABYTES = 200


def cold(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a new interpreter."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"python {' '.join(arguments)} exited with {process.returncode}")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> int:
    commands = {"import sympy": ("-c", "import sympy"), "symbound check": ("-m", "symbound", "check")}
    with tempfile.TemporaryDirectory() as bytecode:  # both start from compiled bytecode, as after an install
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        _, *rounds = [[cold(*arguments) for arguments in commands.values()] for _ in range(1 + RUNS)]
    seconds = [statistics.median(run[0] for run in runs) for runs in zip(*rounds, strict=True)]
    megabytes = [max(run[1] for run in runs) for runs in zip(*rounds, strict=True)]
    for name, elapsed, peak in zip(commands, seconds, megabytes, strict=True):
        print(f"{name:<16}{elapsed:6.2f} s{peak:7.0f} MB")
    ratio = seconds[1] / seconds[0]
    print(f"{ratio:.1f} times the import (target {MAX_RATIO}), {megabytes[1]:.0f} MB (target {MAX_MEGABYTES})")
    return int(ratio > MAX_RATIO or megabytes[1] > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
