"""Writing and reading a file of proofs. What is read is well-formed, and not yet checked."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from symbound.errors import InputError
from symbound.files import write_atomically
from symbound.kernel import terms as t
from symbound.kernel.budget import Exhausted, arithmetic, limited, spend
from symbound.kernel.replay import WORK, Certificate, ProofStep
from symbound.kernel.terms import Fact, Term
from symbound.steps import Checked
from symbound.verdict import Premise

FORMAT = 1
KIND = "symbound certificates"
MAX_BYTES = 200_000_000
_WORK_PER_TERM = 200
_NAMED_OPS = (*t.VARIABLES, *t.THEORY_OPS, "named", "apply", "item")
_PREMISE_KINDS = ("hypothesis", "definition", "cited", "step")
_JSON_TYPES = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "an integer",
    float: "a decimal",
    bool: "true or false",
    type(None): "null",
}


class Proof(NamedTuple):
    name: str
    file: str
    premises: tuple[Premise, ...]
    certificate: Certificate


class TermTable:
    """Each term once, after its arguments, as [op, arguments, data, shape]."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._positions: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._positions:
            args = [self.term(arg) for arg in term.args]
            data = f"{term.data.numerator:#x}/{term.data.denominator:#x}" if _is_huge(term) else term.data
            self._positions[term] = len(self.rows)
            self.rows.append([term.op, args, None if data is None else str(data), list(term.shape)])
        return self._positions[term]

    def fact(self, fact: Fact) -> list[Any]:
        return [fact.relation, self.term(fact.left), self.term(fact.right)]


def _is_huge(term: Term) -> bool:
    """Python refuses to write or read more than 4,300 decimal digits."""
    return term.op == "number" and max(abs(term.data.numerator), term.data.denominator).bit_length() > 10_000


def save(checked: Sequence[Checked], path: str | PathLike[str]) -> None:
    """Write the proof of every step that has one."""
    table, proofs = TermTable(), []
    for step in (step for report in checked for step in report.steps):
        if certificate := step.verdict.certificate:
            named = {premise.fact: premise for premise in step.verdict.premises}
            hypotheses = [(named.get(fact) or Premise(fact, "a need"), fact) for fact in certificate.hypotheses]
            proofs.append(
                {
                    "name": step.name,
                    "file": step.file,
                    "goal": table.fact(certificate.goal),
                    "hypotheses": [{"name": p.name, "kind": p.kind, "fact": table.fact(f)} for p, f in hypotheses],
                    "needs": [table.fact(need) for need in certificate.needs],
                    "steps": [[s.rule, [table.term(x) for x in s.terms], list(s.premises)] for s in certificate.steps],
                }
            )
    document = {"kind": KIND, "format": FORMAT, "terms": table.rows, "proofs": proofs}
    write_atomically(Path(path), json.dumps(document, separators=(",", ":")) + "\n")


def load(path: str | PathLike[str]) -> list[Proof]:
    document = _document(Path(path))
    try:
        with _reading("the top level"):
            rows, entries = _typed(document["terms"], list), _typed(document["proofs"], list)
        with limited(WORK + _WORK_PER_TERM * len(rows)):
            return list(_proofs(entries, read_terms(rows)))
    except Exhausted:
        raise InputError(f"{path}: its terms take more work to read than a replay may") from None
    except Damaged as error:
        raise InputError(f"{path}: the certificates are damaged at {error}") from None


class Damaged(Exception):
    """The place and the cause."""


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise Damaged(f"{place}: {error} is missing") from None
    except ZeroDivisionError:
        raise Damaged(f"{place}: a denominator is 0") from None
    except (IndexError, TypeError, ValueError) as error:
        raise Damaged(f"{place}: {error}") from None


def _document(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of {MAX_BYTES // 10**6} MB")
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: this is not JSON ({error.msg})") from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(f"{path}: this is not JSON text") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise InputError(f"{path}: this is no file of certificates; `symbound check --certificates` writes one")
    if document.get("format") != FORMAT:
        raise InputError(f"{path}: it has format {document.get('format')!r}, and this symbound reads format {FORMAT}")
    return document


def _typed(value: Any, *kinds: type) -> Any:
    if type(value) not in kinds:
        raise TypeError(f"expected {_JSON_TYPES[kinds[0]]}, found {_JSON_TYPES[type(value)]}")
    return value


def _row(value: Any, length: int) -> list[Any]:
    if len(_typed(value, list)) != length:
        raise ValueError(f"expected a list of {length}, found one of {len(value)}")
    return value


def _term_at(position: Any, terms: Sequence[Term]) -> Term:
    if not 0 <= _typed(position, int) < len(terms):
        raise ValueError(f"it refers to terms[{position}], which does not come before it")
    return terms[position]


def read_number(text: str) -> Fraction:
    if not re.fullmatch(r"-?(0x[0-9a-f]+|[0-9]+)(/(0x[0-9a-f]+|[0-9]+))?", text):
        raise ValueError(f"{text[:20]!r} is not a rational")
    spend(arithmetic(4 * len(text)))
    return Fraction(*(int(part, 0) for part in text.split("/")))


def read_terms(rows: list[Any]) -> list[Term]:
    terms: list[Term] = []
    for position, row in enumerate(rows):
        with _reading(f"terms[{position}]"):
            op, args, data, sizes = _row(row, 4)
            data = _typed(data, str if op == "number" or op in _NAMED_OPS else type(None))
            height, width = (_typed(size, int, str) for size in _row(sizes, 2))
            operands = tuple(_term_at(k, terms) for k in _typed(args, list))
            term = t.make(_typed(op, str), operands, read_number(data) if op == "number" else data, (height, width))
            if term.shape != (height, width) or term.shape == t.MISFIT:
                raise ValueError(f"{op[:20]!r} is no operation that gives this shape from these arguments")
        terms.append(term)
    return terms


def _proofs(entries: list[Any], terms: Sequence[Term]) -> Iterator[Proof]:
    def fact(row: Any) -> Fact:
        relation, left, right = _row(row, 3)
        return Fact(_typed(relation, str), _term_at(left, terms), _term_at(right, terms))

    def premise(entry: Any) -> Premise:
        if _typed(entry, dict)["kind"] not in _PREMISE_KINDS:
            raise ValueError("a hypothesis is of an unknown kind")
        return Premise(fact(entry["fact"]), _typed(entry["name"], str), entry["kind"])

    def step(row: Any) -> ProofStep:
        rule, used, earlier = _row(row, 3)
        operands = tuple(_term_at(k, terms) for k in _typed(used, list))
        return ProofStep(_typed(rule, str), operands, tuple(_typed(k, int) for k in _typed(earlier, list)))

    for position, entry in enumerate(entries):
        with _reading(f"proofs[{position}]"):
            premises = tuple(map(premise, _typed(_typed(entry, dict)["hypotheses"], list)))
            steps = tuple(map(step, _typed(entry["steps"], list)))
            hypotheses, needs = tuple(p.fact for p in premises), tuple(map(fact, _typed(entry["needs"], list)))
            certificate = Certificate(fact(entry["goal"]), hypotheses, needs, steps)
            proof = Proof(_typed(entry["name"], str), _typed(entry["file"], str), premises, certificate)
        yield proof
