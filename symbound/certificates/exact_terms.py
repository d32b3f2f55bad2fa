"""Terms as JSON for the cache. A proof file gives an opaque term only its name, and this gives it back as it was."""

from dataclasses import astuple
from typing import Any

from symbound.kernel import terms as t
from symbound.kernel.budget import limited
from symbound.kernel.replay import WORK
from symbound.kernel.terms import Term
from symbound.syntax.operators import Operator, Template

from .storage import TermTable, read_number


class ExactTable(TermTable):
    def term(self, term: Term) -> int:
        row = self.rows[position := super().term(term)]
        if isinstance(term.data, Template) and len(row) == 4:
            row.append([term.data.letter, *astuple(term.data.operator)])
        return position


def exact_terms(rows: list[Any]) -> list[Term]:
    terms: list[Term] = []
    with limited(WORK):
        for op, args, data, (height, width), *template in rows:
            if type(op) is not str or not isinstance(data, str | None) or {type(height), type(width)} - {int, str}:
                raise TypeError
            for letter, *operator in template:
                parts: list[Any] = [tuple(part) if isinstance(part, list) else part for part in operator]
                data = Template(data or "", Operator(*parts), str(letter))
            data = read_number(data or "") if op == "number" else data
            terms.append(t.make(op, tuple(terms[k] for k in args), data, (height, width)))
    return terms
