"""Further processes, which work ahead of this one and send it what they find. It never waits for them."""

import os
import pickle
import signal
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from tempfile import TemporaryFile
from threading import Thread
from typing import Any

CAN_FORK = hasattr(os, "fork")


class Job:
    """A copy of this process as it is now, which runs `work` and ends. `work` is given a way to send values back."""

    def __init__(self, work: Callable[[Callable[[Any], None]], object]) -> None:
        self._file, self._read = TemporaryFile(buffering=0), 0  # noqa: SIM115
        with warnings.catch_warnings(action="ignore"):  # beside other threads the copy may hang, and is then ended
            self._process = os.fork()
        if not self._process:
            try:
                for stream in range(3):  # whoever reads this process's output must not wait for the copy
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                os.nice(19)  # only an idle core is worth using
                work(self._send)
            finally:
                os._exit(0)

    def _send(self, message: Any) -> None:
        self._file.write(pickle.dumps(message))

    def messages(self) -> Iterator[Any]:
        """Those that have come since the last call."""
        news = os.pread(self._file.fileno(), os.fstat(self._file.fileno()).st_size - self._read, self._read)
        stream, start = BytesIO(news), self._read
        with suppress(EOFError, pickle.UnpicklingError):  # the last may be written only in part
            while stream.tell() < len(news):
                message = pickle.load(stream)
                self._read = start + stream.tell()
                yield message

    def end(self) -> None:
        with suppress(ProcessLookupError, ChildProcessError):
            if not os.waitpid(self._process, os.WNOHANG)[0]:
                os.kill(self._process, signal.SIGKILL)
                Thread(target=self._wait, daemon=True).start()  # on a busy machine it takes seconds to go
        self._file.close()

    def _wait(self) -> None:
        with suppress(ChildProcessError):
            os.waitpid(self._process, 0)
