"""Writing and reading a file of proofs. What is read is well-formed, and not yet checked."""

import json
import re
from collections.abc import Iterator, Sequence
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
_NAMED_OPS = (*t.VARIABLES, "named", "apply", "item")
_PREMISE_KINDS = ("hypothesis", "definition", "cited", "step")


class Proof(NamedTuple):
    name: str
    file: str
    premises: tuple[Premise, ...]
    certificate: Certificate


class _TermTable:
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
    table, proofs = _TermTable(), []
    for step in (step for report in checked for step in report.steps):
        if certificate := step.verdict.certificate:
            hypotheses = zip(step.verdict.premises, certificate.hypotheses, strict=True)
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
        with limited(WORK + _WORK_PER_TERM * len(document["terms"])):
            return list(_proofs(document))
    except Exhausted:
        raise InputError(f"{path}: its terms take more work to read than a replay may") from None
    except (KeyError, IndexError, TypeError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{path}: the certificates are damaged ({type(error).__name__}: {error})") from None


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
        raise TypeError(f"expected {kinds[0].__name__}, found {type(value).__name__}")
    return value


def _number(text: str) -> Fraction:
    if not re.fullmatch(r"-?(0x[0-9a-f]+|[0-9]+)(/(0x[0-9a-f]+|[0-9]+))?", text):
        raise ValueError(f"{text[:20]!r} is not a rational")
    spend(arithmetic(4 * len(text)))
    return Fraction(*(int(part, 0) for part in text.split("/")))


def _proofs(document: dict[str, Any]) -> Iterator[Proof]:
    terms: dict[int, Term] = {}
    for position, (op, args, data, (rows, columns)) in enumerate(document["terms"]):
        value = _number(data) if op == "number" else _typed(data, str if op in _NAMED_OPS else type(None))
        shape = (_typed(rows, int, str), _typed(columns, int, str))
        terms[position] = t.make(_typed(op, str), tuple(terms[_typed(k, int)] for k in args), value, shape)
        if terms[position].shape != shape or shape == t.MISFIT:
            raise ValueError(f"term {position} does not have the shape that it states")

    def fact(row: Any) -> Fact:
        relation, left, right = row
        return Fact(_typed(relation, str), terms[left], terms[right])

    def premise(entry: Any) -> Premise:
        if entry["kind"] not in _PREMISE_KINDS:
            raise ValueError("a hypothesis is of an unknown kind")
        return Premise(fact(entry["fact"]), _typed(entry["name"], str), entry["kind"])

    for proof in _typed(document["proofs"], list):
        premises = tuple(map(premise, proof["hypotheses"]))
        steps = tuple(
            ProofStep(_typed(rule, str), tuple(terms[k] for k in used), tuple(_typed(k, int) for k in earlier))
            for rule, used, earlier in proof["steps"]
        )
        hypotheses, needs = tuple(p.fact for p in premises), tuple(map(fact, proof["needs"]))
        certificate = Certificate(fact(proof["goal"]), hypotheses, needs, steps)
        yield Proof(_typed(proof["name"], str), _typed(proof["file"], str), premises, certificate)
