"""Errors and warnings for programs to read: one a line, as GitHub's annotations, or as SARIF."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from symbound import __version__
from symbound.steps import CODES, Checked, Step

from .advice import missing_files
from .notes import LONGEST_TEXT
from .words import harmless

NOT_CHECKED = "not-checked"
_MEANINGS = CODES | {NOT_CHECKED: "Mathematics or a file could not be followed, and is not checked."}
_PLACED = re.compile(r"(.+?):([0-9]+)(?: \([^()]*\))?: (.*)", re.DOTALL)
_LONGEST_WITNESS = 200


class Diagnostic(NamedTuple):
    """Lines and columns count from 1, in characters. The end is just after the last one."""

    severity: str  # error, warning or note
    code: str
    message: str
    file: str
    line: int
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None


def diagnostics(results: Sequence[Checked]) -> Iterator[Diagnostic]:
    for checked in results:
        yield from (diagnostic(step) for step in checked.steps if step.is_finding)
        for step in missing_files(checked.steps):
            yield Diagnostic("note", NOT_CHECKED, harmless(step.verdict.message, LONGEST_TEXT), step.file, step.line)
        yield from filter(None, map(placed, checked.unfollowed))


def placed(message: str, severity: str = "note") -> Diagnostic | None:
    """From a message of the form `file:line: cause`."""
    match = _PLACED.fullmatch(message)
    return match and Diagnostic(severity, NOT_CHECKED, harmless(match[3], LONGEST_TEXT), match[1], int(match[2]))


def diagnostic(step: Step) -> Diagnostic:
    verdict = step.verdict
    parts = [verdict.message or "it is false"]
    if witness := verdict.counterexample or verdict.suspicion:
        values = ", ".join(f"{name} = {_value(value)}" for name, value in witness.values.items())
        parts += [f"it fails at {values}"] if 0 < len(values) <= _LONGEST_WITNESS else []
        parts = parts if verdict.message or not parts[1:] else [f"it is false at {values}"]
    if verdict.repair and verdict.repair not in verdict.message:
        parts.append(f"it {verdict.repair}")
    message = harmless("; ".join(parts), LONGEST_TEXT)
    place = step.file, step.line, step.column, step.end_line, step.end_column
    return Diagnostic(str(verdict.severity), str(verdict.code), message, *place)


def _value(value: Any) -> str:
    return f"[{', '.join(map(_value, value))}]" if isinstance(value, list | tuple) else str(value)


def concise(one: Diagnostic) -> str:
    return f"{harmless(one.file)}:{one.line}:{one.column or 1}: {one.severity} [{one.code}] {one.message}"


def github(one: Diagnostic) -> str:
    def data(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")

    def value(text: object) -> str:
        return data(harmless(str(text))).replace(":", "%3A").replace(",", "%2C")

    is_one_line = one.end_line == one.line  # GitHub refuses columns otherwise
    columns = {"col": one.column, "endColumn": one.end_column} if is_one_line else {}
    fields = {"title": f"symbound ({one.code})", "file": one.file, "line": one.line, "endLine": one.end_line, **columns}
    listed = ",".join(f"{key}={value(field)}" for key, field in fields.items() if field)
    return f"::{one.severity.replace('note', 'notice')} {listed}::{data(one.message)}"


def sarif(found: Sequence[Diagnostic], errors: Sequence[str]) -> str:
    rules = [
        {"id": code, "shortDescription": {"text": _MEANINGS.get(code, code)}}
        for code in dict.fromkeys([*_MEANINGS, *(one.code for one in found)])
    ]
    notifications = [{"level": "error", "message": _message(error)} for error in errors]
    run = {
        "tool": {"driver": {"name": "symbound", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, found)),
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1)


def _result(one: Diagnostic) -> dict[str, Any]:
    ends = {"startLine": one.line, "startColumn": one.column, "endLine": one.end_line, "endColumn": one.end_column}
    path = Path(one.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    location = {"artifactLocation": {"uri": uri}, "region": {key: at for key, at in ends.items() if at}}
    message = _message(one.message)
    return {
        "ruleId": one.code,
        "level": one.severity,
        "message": message,
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    """SARIF would take `{0}` for a placeholder and `[a](b)` for a link."""
    return {"text": re.sub(r"(?<=\{)(?=[0-9]+\})|(?<=\])(?=\()", " ", text)}
