"""What an author calls. Writing only records: nothing is checked until a verdict is asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import sympy

from symbound import notation
from symbound.derivation.entries import ASSUMED, Entry, Kind, Link, Section
from symbound.derivation.ledger import Ledger, caller, recordings
from symbound.derivation.reruns import Reruns
from symbound.errors import InputError
from symbound.from_sympy import Translator
from symbound.notation.derivable import origin_of, steps_under
from symbound.notation.operable import Operable
from symbound.steps import Checked, Citation, Step
from symbound.syntax.names import canonical
from symbound.verdict import Status, Verdict

if TYPE_CHECKING:
    from symbound.export.graph import Picture

_COMPARED = (
    "the statement is Python's True or False. `==` and `!=` compare how two expressions are written, and state "
    "nothing: write Eq(left, right) or Ne(left, right), from symbound.notation"
)


class _Shown:
    def _checked(self) -> Checked | list[Step]:
        raise NotImplementedError

    def _repr_markdown_(self) -> str:
        from symbound.report.notebook import markdown

        return markdown(self._checked())


class Result(_Shown, Operable):
    """A hypothesis, a cited result, a step or a theorem. Later steps name it in `by`."""

    def __init__(self, ledger: Ledger, entry: Entry) -> None:
        self._ledger, self._entry = ledger, entry

    @property
    def statement(self) -> Any:
        """The statement as it was written, or a tuple of several."""
        statements = [notation.relation(*s) if _is_sympy_link(s) else s for s in self._entry.statements]
        return statements[0] if len(statements) == 1 else tuple(statements)

    @property
    def _as_relation(self) -> Any:
        """LaTeX is taken as the derivation has read it."""
        if isinstance(statement := self.statement, str | Link):
            facts = self._ledger.run().reader.facts(self._entry)
            return notation.written(facts[0]) if len(facts) == 1 else statement
        return statement

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses in force where it stands."""
        return _given(self._entry.in_force)

    @property
    def verdict(self) -> Verdict:
        return self.without()

    def require(self) -> None:
        """Raise `NotProved` unless it is proved, or is a slip that has been repaired."""
        for step in self._ledger.run().steps(self._entry):
            step.require()

    def without(self, *hypotheses: Result | str) -> Verdict:
        """The verdict once these are withdrawn. Of several links, that of the first that fails, or of the last."""
        verdicts = [step.verdict for step in self._ledger.run(_withdrawn(hypotheses)).steps(self._entry)]
        failed = [verdict for verdict in verdicts if verdict.status not in (Status.PROVED, Status.ASSUMED)]
        return failed[0] if failed else verdicts[-1] if verdicts else Verdict(Status.ASSUMED)

    def _checked(self) -> list[Step]:
        run = self._ledger.run()
        return [step for entry in (*self._entry.repairs, self._entry) for step in run.steps(entry)]

    def _repr_markdown_(self) -> str:
        from symbound.report.basis import Dependencies
        from symbound.report.notebook import markdown

        beneath = self._ledger.run().checked("", [self._entry]).steps if self._entry.kind == "theorem" else []
        return markdown(self._checked(), Dependencies(beneath))

    def __repr__(self) -> str:
        return f"<{self._entry.kind} {self._entry.name}>" if self._entry.name else f"<{self._entry.kind}>"


class Derivation(_Shown):
    """A paper, or a section of one: hypotheses, definitions, cited results and the steps that rest on them.

    A statement is a relation in `symbound.notation`, in plain SymPy or in LaTeX. `label` is the equation's number,
    `reason` says in words why the step is taken, and `by` names earlier results.
    """

    def __init__(self, title: str = "", given: Any = ()) -> None:
        self._ledger = Ledger(_text("title", title))
        self._reruns = Reruns()
        self._section = Section("", caller())
        if _listed(given):
            self.assume(*_listed(given))

    def section(self, title: str = "", *, ours: bool = False) -> Derivation:
        """A part in which all that is assumed here holds, and whose own assumptions do not reach outside.

        Without a title it stays under the present one. `ours` marks what the paper being followed does not contain.
        """
        part = object.__new__(Derivation)
        part._ledger, part._reruns = self._ledger, self._reruns
        title = _text("title", title)
        part._section = Section(title or self._section.title, caller(), self._section, ours or self._section.ours)
        return part

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses in force here, as `check`, `simplify` and `solve` take them."""
        return _given(self._section.in_force())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def describe(self, meanings: Mapping[Any, str]) -> None:
        """Say what letters stand for in this section, as in `{A: "the Hessian"}`. A theorem says it of its own."""
        if not isinstance(meanings, Mapping):
            raise InputError(f"{caller()}: give the letters and their meanings as a dict, such as {{A: 'the Hessian'}}")
        self._section.described |= {
            _letter(key): _text("meaning", words).rstrip(".") for key, words in meanings.items()
        }

    def assume(
        self, *statements: Any, name: str = "", label: Any = None, reason: str = "", qualifier: str | None = None
    ) -> Result:
        """A hypothesis for the rest of this section. One of another section can be taken up again."""
        if len(statements) == 1 and isinstance(taken := statements[0], Result):
            if self._earlier(taken)[0].kind != "hypothesis":
                raise InputError(f"{caller()}: {taken} is no hypothesis; to use it, name it in `by`")
            self._section.assumed.append(taken._entry)
            return taken
        return self._record("hypothesis", name, self._stated(statements), label, reason=reason, qualifier=qualifier)

    def define(self, name: str, body: Any, *, of: Any = (), label: Any = None, reason: str = "") -> Any:
        """A name for `body`, or with `of` a function of those symbols. Use what it returns, or the name in LaTeX."""
        if not _text("name", name):
            raise InputError(f"{caller()}: a definition needs a name")
        if isinstance(body, str):
            if _listed(of):
                raise InputError(f"{caller()}: in LaTeX the arguments are part of the name, as in 'h(x)'")
            self._record("definition", "", (Link(name, ":=", body),), label, reason=reason)
            return name
        defined = notation.named(name, body, *_listed(of))
        self._record("definition", "", (Link(defined, "=", body),), label, reason=reason)
        return defined

    def cite(
        self,
        name: str,
        statement: Any = (),
        *,
        source: str,
        requires: Any = (),
        provided: Any = (),
        by: Any = (),
        label: Any = None,
        reason: str = "",
        latex: str = "",
        qualifier: str | None = None,
        key: str = "",
        bib: Mapping[str, Any] | None = None,
    ) -> Result:
        """A result taken on trust. Its premises in `requires` must be proved; those in `provided` are words.

        The name, the words and a `qualifier` such as "with probability at least 1 − δ" pass to all that rests on it.
        One that cannot be stated as a relation has only `latex`. `key` and the fields in `bib` are for BibTeX.
        """
        details = {"source": source, "reason": reason, "latex": latex, "qualifier": qualifier}
        citation = _citation(key, bib or {})
        premises = list(self._earlier(by))
        for n, premise in enumerate(_listed(requires), 1):
            same = [e for e in self._section.in_force() if e.kind == "hypothesis" and e.statements == (premise,)]
            premises += same[:1] or [self._record("step", f"{name}, premise {n}", (premise,), by=by)._entry]
        for words in _listed(provided):
            if words not in self._ledger.provisos:
                self._ledger.provisos[words] = self._record("hypothesis", words, (), scoped=False)._entry
            premises.append(self._ledger.provisos[words])
        by = [Result(self._ledger, entry) for entry in premises]
        statements = tuple(_listed(statement))
        return self._record("cited", name, statements, label, by, citation=citation, **details)

    def step(
        self, statement: Any, *, by: Any = (), label: Any = None, name: str = "", reason: str = "", repairs: Any = ()
    ) -> Result:
        """A claim to check. `by` names the earlier steps that it needs, apart from those that it was derived from."""
        return self._record("step", name, self._stated([statement]), label, by, repairs, reason=reason)

    def slip(self, statement: Any, *, by: Any = (), label: Any = None, name: str = "", reason: str = "") -> Result:
        """A wrong claim, as printed. It is excused once the checker has caught it and a step `repairs` it."""
        name = name or (f"({label}) as printed" if label is not None else "")
        return self._record("slip", name, self._stated([statement]), label, by, reason=reason)

    def theorem(self, name: str, statement: Any, *, by: Any = (), label: Any = None, reason: str = "") -> Result:
        """A step whose `uses` also lists every hypothesis and cited result beneath it."""
        return self._record("theorem", name, self._stated([statement]), label, by, reason=reason)

    def chain(self, start: Any, *, label: Any = None, name: str = "") -> Chain:
        """Begin rows that each continue the one before."""
        name = _text("name", name)
        return Chain(self, start, label, name or (f"({label})" if label is not None else self._next_name()))

    def check(self, without: Any = ()) -> Checked:
        """This section, those within it and all that they rest on. `without` withdraws hypotheses, also by name."""
        current = (entry for entry in self._ledger.entries if entry not in self._reruns.replaced)
        entries = [entry for entry in current if entry.section.lies_in(self._section)]
        return self._ledger.checked(self._section.title or self._ledger.title, entries, _withdrawn(without))

    _checked = check

    def require(self) -> None:
        """Raise `NotProved` unless every step is proved, apart from slips that have been repaired."""
        self.check().require()

    def to_latex(
        self, style: str = "paper", fragment: bool = False, *, columns: int | None = None, mark_gaps: bool = False
    ) -> str:
        """Statements and proofs for a paper, or with `style="audit"` every step with its verdict.

        A paper raises `NotProved` unless all is proved or `mark_gaps` is set. It fits one column and two, unless
        `columns` says which. A `fragment` has no preamble, and its sources are in `to_bibtex()`.
        """
        from symbound.export import Options

        return Options(style, fragment, columns, mark_gaps).latex(self._exported())

    def to_bibtex(self) -> str:
        """The entries that a fragment cites."""
        from symbound.export import Paper

        return Paper(self._exported(), fragment=True, mark_gaps=True).bibtex()

    def to_html(self) -> str:
        """One page with every step, its verdict and its proof, which needs no network."""
        from symbound.export import html_page

        return html_page(self._exported())

    def _exported(self) -> list[Checked]:
        if not (checked := self.check()).steps:
            raise InputError(f"{caller()}: there is nothing to export: add a `step`, a `chain` or a `theorem` first")
        return [checked]

    def graph(self) -> Picture:
        """What rests on what, as a picture that Jupyter shows. Its `svg` is the text of a file."""
        from symbound.export.graph import picture

        return picture(self.check())

    def __repr__(self) -> str:
        return f"<derivation {self._section.title or self._ledger.title}>"

    def _next_name(self) -> str:
        title = self._section.title
        count = self._ledger.unnamed[title] = self._ledger.unnamed.get(title, 0) + 1
        return f"{title}, step {count}" if title else f"step {count}"

    def _stated(self, statements: Iterable[Any]) -> tuple[Any, ...]:
        flat = tuple(one for statement in statements for one in _listed(statement))
        if not flat:
            raise InputError(f"{caller()}: nothing is stated")
        return flat

    def _earlier(self, results: Any) -> tuple[Entry, ...]:
        entries = []
        for result in _listed(results):
            if isinstance(result, notation.Named):  # a definition is unfolded wherever it stands
                continue
            result = result.conclusion if isinstance(result, Chain) else result
            if not isinstance(result, Result):
                raise InputError(f"{caller()}: {result!r} is not what `assume`, `cite`, `step` or `chain` returned")
            if result._ledger is not self._ledger:
                raise InputError(f"{caller()}: {result} belongs to another derivation; make both sections of one")
            entries.append(result._entry)
        return tuple(entries)

    def _record(
        self,
        kind: Kind,
        name: str,
        statements: tuple[Any, ...],
        label: Any = None,
        by: Any = (),
        repairs: Any = (),
        **details: Any,
    ) -> Result:
        section, entries, of_this_cell = self._section, self._ledger.entries, self._reruns.begin()
        is_assumed = kind in ASSUMED
        name = _text("name", name) or (f"({label})" if label is not None else "" if is_assumed else self._next_name())
        details |= {key: _text(key, details[key]) for key in ("reason", "source", "latex") if key in details}
        _text("qualifier", details.get("qualifier"))
        if any(isinstance(statement, bool) for statement in statements):
            raise InputError(f"{caller()}: {_COMPARED}")
        used = () if is_assumed else [step for step in _made_from(statements) if step._ledger is self._ledger]
        by = tuple(dict.fromkeys(self._earlier([*_listed(by), *used])))
        details |= {"by": by, "repairs": self._earlier(repairs), "ours": section.ours}
        entry = Entry(kind, name, statements, section, caller(), len(entries), section.in_force(), **details)
        entry.equation = None if label is None else str(label)
        for slip in entry.repairs:
            if slip.kind != "slip":
                raise InputError(f"{entry.place}: {slip.name} was not recorded as a slip, so it cannot be repaired")
            slip.repaired_by.append(entry)
        entries.append(entry)
        of_this_cell.append(entry)
        if is_assumed and entry.scoped:
            section.assumed.append(entry)
        for ledgers in recordings[-1:]:
            ledgers[self._ledger] = None
        return Result(self._ledger, entry)


class Chain(_Shown, Operable):
    """Rows that each continue the one before. Named in `by`, it stands for its first member related to its last."""

    def __init__(self, derivation: Derivation, start: Any, label: Any, name: str) -> None:
        self.rows: list[Result] = []
        self._derivation, self._label, self._name = derivation, label, name
        self._whole = Link(start, "=", start)
        self._slips: list[Result] = []
        self._conclusion: Result | None = None

    def equals(self, right: Any, *, by: Any = (), reason: str = "") -> Self:
        return self._link("=", right, by, reason)

    def at_most(self, right: Any, *, by: Any = (), reason: str = "") -> Self:
        return self._link("<=", right, by, reason)

    def below(self, right: Any, *, by: Any = (), reason: str = "") -> Self:
        return self._link("<", right, by, reason)

    def at_least(self, right: Any, *, by: Any = (), reason: str = "") -> Self:
        return self._link(">=", right, by, reason)

    def above(self, right: Any, *, by: Any = (), reason: str = "") -> Self:
        return self._link(">", right, by, reason)

    def slip(self, right: Any, *, left: Any = None, by: Any = (), reason: str = "") -> Self:
        """The next row as printed, wrongly said to equal the last one, or `left` if that was misprinted too.

        The link that follows is its repair.
        """
        name = f"{self._name} row {len(self.rows) + 1} as printed"
        name += f", slip {len(self._slips) + 1}" if self._slips else ""
        link = Link(self._whole.right if left is None else left, "=", right)
        continues = bool(self.rows) and left is None
        slip = self._derivation._record("slip", name, (link,), self._label, by, reason=reason, continues=continues)
        self._slips.append(slip)
        return self

    @property
    def conclusion(self) -> Result:
        if not self.rows:
            raise InputError(f"{caller()}: the chain {self._name} has no row yet")
        if len(self.rows) > 1 and self._conclusion is None:
            self._conclusion = self._derivation._record(
                "conclusion", self._name, (self._whole,), self._label, self.rows, reason="The rows taken together."
            )
            entry, last = self._conclusion._entry, self.rows[-1]._entry
            entry.order, entry.place, entry.in_force = last.order + 0.5, last.place, last.in_force
        return self._conclusion or self.rows[0]

    @property
    def verdict(self) -> Verdict:
        """That of the first row that is not proved, or else of the conclusion."""
        failed = [row for row in self.rows if row.verdict.status is not Status.PROVED]
        return (failed[0] if failed else self.conclusion).verdict

    def require(self) -> None:
        """Raise `NotProved` unless the rows and their conclusion are proved, and each slip has been repaired."""
        Checked(self._name, self._checked()).require()
        self.conclusion.require()

    def _link(self, relation: str, right: Any, by: Any, reason: str) -> Self:
        start, so_far, left = self._whole
        if {so_far[0], relation[0]} == {"<", ">"}:
            raise InputError(f"{caller()}: the chain {self._name} turns round, so its ends cannot be compared")
        name, continues = f"{self._name} row {len(self.rows) + 1}", bool(self.rows)
        link = (Link(left, relation, right),)
        row = self._derivation._record(
            "step", name, link, self._label, by, self._slips, reason=reason, continues=continues
        )
        self.rows.append(row)
        strongest = min(so_far, relation, key=lambda sign: (sign == "=", len(sign)))
        self._whole, self._slips, self._conclusion = Link(start, strongest, right), [], None
        return self

    def _checked(self) -> list[Step]:
        return [step for row in (*self.rows, *self._slips) for step in row._checked()]

    def __repr__(self) -> str:
        return f"<chain {self._name}>"


def _given(in_force: Iterable[Entry]) -> tuple[Any, ...]:
    """A name defined in SymPy carries its body with it, and one defined in LaTeX does not."""
    found = [one for entry in in_force if entry.kind in ("hypothesis", "definition") for one in entry.statements]
    return tuple(" ".join(one) if isinstance(one, Link) else one for one in found if not _is_sympy_link(one))


def _made_from(statements: Iterable[Any]) -> tuple[Result, ...]:
    """The steps that were operated on to get these statements. A chain's row does not repeat those of the last."""
    parts = [one.right if isinstance(one, Link) else one for one in statements]
    trees = [part for part in parts if isinstance(part, sympy.Basic)]
    return steps_under(origin_of(node) for tree in trees for node in (tree, *tree.args))


def _is_sympy_link(statement: Any) -> bool:
    return isinstance(statement, Link) and not any(isinstance(side, str) for side in statement[::2])


def _text(what: str, value: Any) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"{caller()}: the {what} must be a string, and is {value!r}")
    return value or ""


def _letter(written: Any) -> str:
    if isinstance(written, str):
        return canonical(written)
    term = Translator().term(written)
    if term.op not in ("symbol", "dimension", "named", "item", "apply"):
        raise InputError(f"{caller()}: {written} is not a letter, so it cannot be described")
    return str(term.data)


def _citation(key: str, fields: Mapping[str, Any]) -> Citation:
    if not re.fullmatch(r"[A-Za-z0-9_:./+-]*", _text("key", key)):
        raise InputError(f"{caller()}: the key {key!r} may hold only letters, digits and _ : . / + -")
    if not isinstance(fields, Mapping) or not all(re.fullmatch("[A-Za-z]+", str(name)) for name in fields):
        raise InputError(f"{caller()}: `bib` is a dict of BibTeX's fields, such as {{'author': .., 'title': ..}}")
    return Citation(key, tuple((name.lower(), str(value)) for name, value in fields.items()))


def _listed(value: Any) -> list[Any]:
    return list(value) if type(value) in (list, tuple) else [value]


def _withdrawn(hypotheses: Any) -> list[Entry | str]:
    return [one._entry if isinstance(one, Result) else str(one) for one in _listed(hypotheses)]
