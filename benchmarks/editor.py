"""As much of an editor as it takes to time the language server."""

import json
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from typing import Any

POLL = 0.03  # seconds
PATIENCE = 600


class Editor:
    def __init__(self, file: Path) -> None:
        command = [sys.executable, "-m", "symbound", "lsp"]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._uri, self._numbers = file.as_uri(), count(1)
        self._ask("initialize", processId=None, rootUri=None, capabilities={})
        self._send("initialized", {})
        opened = {"uri": self._uri, "languageId": "latex", "version": 0, "text": file.read_text()}
        self._send("textDocument/didOpen", {"textDocument": opened})

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self._server.kill()
        self._server.communicate()

    def type(self, text: str) -> None:
        document = {"uri": self._uri, "version": next(self._numbers)}
        self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def wait_for(self, step: dict[str, Any]) -> None:
        """Until the server has a verdict on it. Most edits give no diagnostic, so this asks for the hover."""
        position, end = {"line": step["line"] - 1, "character": step["column"]}, time.monotonic() + PATIENCE
        while not self._ask("textDocument/hover", textDocument={"uri": self._uri}, position=position):
            if time.monotonic() > end:
                sys.exit(f"the server gives no verdict on line {step['line']}")
            time.sleep(POLL)

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _ask(self, method: str, **params: object) -> Any:
        assert self._server.stdout
        self._send(method, params, id=(number := next(self._numbers)))
        for line in self._server.stdout:
            if line.lower().startswith(b"content-length"):
                length = int(line.partition(b":")[2])
            elif not line.strip() and (reply := json.loads(self._server.stdout.read(length))).get("id") == number:
                return reply.get("result")
        sys.exit("the server has ended")
