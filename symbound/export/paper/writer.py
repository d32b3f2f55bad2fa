"""One derivation in sentences and displays."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle
from string import ascii_lowercase
from typing import NamedTuple

from symbound.export.latex_rows import capitalised
from symbound.export.prose import prose, text
from symbound.kernel.terms import SCALAR, Fact, subterms
from symbound.letters import Letter, letters_of
from symbound.printing.breaking import width
from symbound.report.glossary import explained, qualified
from symbound.report.notes import continues, statement
from symbound.report.prose import listed
from symbound.report.words import harmless, is_in_words, remarks_on
from symbound.steps import Checked, Step
from symbound.verdict import Qualifier

from .bibliography import Bibliography
from .displays import Row, display
from .outline import NUMBERED, Outline, Unit, beneath
from .reasons import Reason, read, without_stop
from .references import References
from .statements import argument, clauses, conditions, gap, inline, is_bounded, joined, provisos

MARK = "(0000)"  # stands in for "(a)", which could be taken for the label of an equation
SHORT = 7.0  # ems of a formula that needs no display
LONG_LIST = 12  # hypotheses, which a later theorem refers to and does not repeat
LONGEST_TITLE = 24  # characters. Without amsthm, the heading of a theorem cannot break


class Context(NamedTuple):
    """What goes without saying, because the theorem being proved has said it."""

    hypotheses: Sequence[Unit] = ()
    qualifiers: Sequence[Qualifier] = ()


class Openings(NamedTuple):
    """Words to open a step with, taken in turn."""

    consequence: Iterator[str]
    fresh: Iterator[str]


class Writer:
    def __init__(
        self, checked: Checked, prefix: str, bibliography: Bibliography, rooms: Sequence[float], fragment: bool
    ) -> None:
        self.checked, self.bibliography, self.rooms, self.fragment = checked, bibliography, rooms, fragment
        self.outline = Outline(checked.steps)
        self.references = References(self.outline.units, prefix)
        self.in_setting: set[Letter] = set()
        self.introduced: set[tuple[str, str]] = set()  # each letter's name, with its meaning

    def latex(self) -> str:
        self._body()  # to learn which displays are referred to, and so need a number
        return self._body()

    def _body(self) -> str:
        parts = [self._setting()]
        for title, units in self.outline.sections():
            # LaTeX numbers the results, and might contradict a title such as "Lemma 2".
            if title and not NUMBERED.fullmatch(title) and not re.fullmatch("cell [0-9]+", title):
                title += " (ours)" * all(unit.first.ours for unit in units)
                heading = self.references.prose(harmless(title, 200))
                ragged = "\\protect\\raggedright " * ("\\allowbreak" in heading)  # a long word has no space to stretch
                parts.append(f"\\{'sub' * self.fragment}section{{{ragged}{heading}}}")
            parts.append("".join(self._run(units, Context())).strip())
        unfollowed = [said for title, said in remarks_on(self.checked, folders=False) if title == "not checked"]
        parts += [_flagged(f"Gap: not checked: {said}") for said in unfollowed]
        return re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, parts)))

    def _setting(self) -> str:
        """The letters that mean the same throughout, and the hypotheses that hold throughout."""
        steps = [row for unit in self.outline.units for row in unit.rows]
        meanings = next((step.meanings for step in steps if not step.local), {})
        uses: dict[str, set[object]] = {}
        for step in steps:
            for term, _ in step.letters:
                uses.setdefault(term.data, set()).add((term.op, term.shape))
        letters = [
            letter
            for letter in letters_of([s.verdict.claim for s in steps if s.verdict.claim], meanings)
            if len(uses[letter.term.data]) == 1 and letter.term.op != "named" and (letter.meaning or not meanings)
        ]
        letters.sort(key=lambda letter: list(meanings).index(letter.term.data) if letter.meaning else 0)
        self.in_setting, self.introduced = set(letters), set(map(_said, letters))
        calls: list[list[Step]] = []  # the statements of one `assume` share its reason, which the first one has
        for row in (row for unit in self.outline.units if unit.is_standing for row in unit.rows if row.verdict.claim):
            if calls and not row.reason and (row.file, row.line) == (calls[-1][0].file, calls[-1][0].line):
                calls[-1].append(row)
            else:
                calls.append([row])
        supposed = [f"{listed(conditions(_claims(one)))} ({self._aside(one[0])})" for one in calls if argument(one[0])]
        supposed += conditions(_claims([row for one in calls if not argument(one[0]) for row in one]))
        said = [f"Throughout, {prose(words)}." for words in [explained(letters)] if words]
        return "\n".join(said + [f"We assume that {listed(supposed)}."] * bool(supposed))

    def _aside(self, step: Step) -> str:
        words = re.sub(r"^(The|An|It|This)\b", lambda word: word[0].lower(), argument(step))
        return self.references.prose(without_stop(words))

    def _run(self, units: Sequence[Unit], context: Context) -> Iterator[str]:
        openings = Openings(cycle(("Hence", "Thus")), cycle(("We have", "Next,", "Moreover,")))
        for before, unit in zip([None, *units], units, strict=False):
            if unit.kind == "definition":
                yield self._definition(unit) + "\n"
            elif unit.kind == "step":
                yield self._step(unit, before, context, openings) + "\n"
            else:
                yield f"\n{self._result(unit)}\n" + "\n" * (unit.kind != "cited")

    def _definition(self, unit: Unit) -> str:
        reason = read(argument(unit.first))
        if reason.thing:
            return f"Define {self.references.prose(reason.thing)}{self._formula(unit)}"
        return (f"{self._reason(unit.first)} Let" if reason.words else "Define") + self._formula(unit)

    def _result(self, unit: Unit) -> str:
        """An assumption, a cited result or a theorem in its environment, and what follows it."""
        environment, title = self.references.environments[unit], self.references.title(unit)
        length = len(self.references.titles[unit])
        if unit.kind == "cited":
            cite = self.bibliography.cite(unit.first, self.references.prefix)
            title, length = ", ".join(filter(None, [title, cite])), length + LONGEST_TITLE // 2
        title = re.sub(r"^[a-z](?=[a-z]+ )", lambda letter: letter[0].upper(), title)
        is_in_head = title and (length <= LONGEST_TITLE or not self.fragment)
        context = Context(self._hypotheses(unit), self._qualifiers(unit))
        lines = [
            rf"\begin{{{environment}}}{f'[{{{title}}}]' if is_in_head else ''}\label{{{self.references.label(unit)}}}",
            rf"\textup{{({title})}}" if title and not is_in_head else "",
            self._statement(unit, context),
            _flagged(gap(failed, "this statement"))
            if (failed := next((r for r in unit.rows if r.is_gap), None))
            else "",
            self._reason(unit.first) if unit.kind == "hypothesis" else "",
            rf"\end{{{environment}}}",
        ]
        if unit.kind == "theorem":
            proof = "".join(self._run(unit.proof, context)) + ("" if failed else self._conclusion(unit))
            lines += [r"\begin{proof}", proof.strip(), r"\end{proof}"] if proof else []
        elif unit.kind == "cited" and not _only_qualifies(unit.first):
            lines.append(self._reason(unit.first))
        return "\n".join(filter(None, lines))

    def _statement(self, unit: Unit, context: Context) -> str:
        held = self._held(context.qualifiers)
        supposed = self._supposed(context.hypotheses, self._model_for(unit, context.hypotheses))
        if is_in_words(unit.first):
            return (
                "We take this result as known"
                + f", provided {supposed}" * bool(supposed)
                + f". It holds {held}" * bool(held)
                + "."
            )
        facts = _claims([row for one in (unit, *context.hypotheses) for row in one.rows])
        letters = letters_of(facts, unit.first.meanings)
        own = {letter.term.data for row in unit.rows for letter in row.letters} if unit.kind == "theorem" else set()
        known = set(map(_said, self.in_setting)) if unit.kind == "theorem" else self.introduced
        told = [x for x in letters if _has_words(x) and (x.term.data in own or (x.meaning and _said(x) not in known))]
        shown = {term for fact in _claims(unit.rows) for term in subterms(fact.left, fact.right)} if own else set()
        told += [x for x in letters if x.term.op == "dimension" and x.term in shown and x not in told]
        plain = [
            x for x in letters if not _has_words(x) and x.term.op != "dimension" and (own or _said(x) not in known)
        ]
        bounds = _claims([row for one in context.hypotheses if not one.is_assumption for row in one.rows])
        plain = [x for x in plain if not is_bounded(x.term, bounds)]
        self.introduced.update(map(_said, letters))
        opening = f"Let {prose(let)}" if (let := explained(plain)) else ""
        if supposed:
            opening = f"{opening}, and suppose {supposed}" if opening else f"Suppose {supposed}"
        if unit.kind == "hypothesis":
            lead = f"{_ended(opening)} " * bool(opening) + (f"We assume that, {held}," if held else "We assume that")
        elif opening:
            lead = _ended(opening) + (f" Then, {held}," if held else " Then")
        else:
            lead = f"{capitalised(held)}," if held else "We have"
        return lead + self._formula(unit, told, is_displayed=unit.kind != "hypothesis")

    def _step(self, unit: Unit, before: Unit | None, context: Context, openings: Openings) -> str:
        rows = unit.rows
        is_marked = any(argument(row) or row.is_gap or self._sources([row], unit) for row in rows[1:])
        reason = read("" if is_marked else argument(rows[0]))
        sources = [] if is_marked else self._sources(rows, unit)
        hypotheses = [
            one
            for one in self._hypotheses(unit)
            if (one.first.local or is_in_words(one.first)) and one not in context.hypotheses
        ]
        is_after_step = before is not None and before.kind == "step"
        named = self._unmentioned(reason, [s for s in sources if s not in (*hypotheses, *[before] * is_after_step)])
        held = self._held([] if set(self._qualifiers(unit)) <= set(context.qualifiers) else self._qualifiers(unit))
        said = [_ended(f"Suppose {supposed}") for supposed in [self._supposed(hypotheses)] if supposed]
        if lead := reason.before(named):
            exists = any(fact.relation == "exists" for fact in _claims(rows))
            lead = self._sentence(re.sub("obtain$", "see that", lead) if exists else lead)
        elif reason.words:
            said.append(self._reason(rows[0]))
            lead = self._sentence(f"by {named},") if named else next(openings.consequence)
        elif named:
            lead = self._sentence(f"by {named},")
        else:
            lead = "Then" if said else next(openings.consequence if before in sources else openings.fresh)
        lead = f"{lead.rstrip(',')}, {held}," if held else lead
        if is_marked:
            marks, why, notes = self._marks(unit)
        else:
            marks, why = ["?" * row.is_gap for row in rows], ""
            notes = [_flagged(gap(rows[0], "this step"))] * rows[0].is_gap
        formula = self._formula(unit, marks=marks, why=why)
        return "\n".join([" ".join([*said, lead]) + formula, *notes]) + "\n" * (sum(map(bool, marks)) > 4)

    def _marks(self, unit: Unit) -> tuple[list[str], str, list[str]]:
        """A letter above each relation that has a reason; the clauses that give the reasons; and further sentences."""
        marks, why, notes = list[str](), list[str](), list[str]()
        for row in unit.rows:
            reason = read(argument(row))
            named = self._unmentioned(reason, self._sources([row], unit))
            count = sum(map(bool, marks))
            mark = f"({ascii_lowercase[count % 26] * (1 + count // 26)})"
            marks.append(mark + "?" * row.is_gap if reason.words or named or row.is_gap else "")
            clause = "" if row.is_gap else reason.of(MARK, named)
            if clause and not notes:
                why.append(self.references.prose(clause).replace(text(MARK), mark, 1))
            elif clause:
                sentence = self._sentence("step " * clause.startswith(MARK) + clause)
                notes.append(_ended(sentence.replace(text(MARK), mark, 1)))
            elif reason.words or named:
                using = self._sentence(f"this uses {named}.") if named else ""
                notes.append(" ".join(filter(None, [f"Step~{mark}:", self._reason(row), using])))
            notes += [_flagged(gap(row, f"step {MARK}")).replace(text(MARK), mark, 1)] * row.is_gap
        return marks, joined(why), notes

    def _conclusion(self, theorem: Unit) -> str:
        reason = read(argument(theorem.first))
        sources = [one for one in self._sources(theorem.rows, theorem) if one.kind != "hypothesis"]
        # A theorem's `uses` also lists what lies further down.
        indirect = {deeper for one in sources for deeper in beneath(one) if deeper.first.name not in theorem.first.by}
        sources = [one for one in sources if one not in indirect]
        is_just_shown = bool(theorem.proof) and sources == theorem.proof[-1:]
        named = "" if is_just_shown else self._unmentioned(reason, sources)
        if closing := reason.of("the claim", named):
            return _ended(self._sentence(closing))
        if named:
            closing = self._sentence(f"the claim follows from {named}.")
        elif is_just_shown and not (reason.words and not reason.is_comment):
            closing = "This proves the claim."
        else:
            closing = "The claim follows." if reason.words or theorem.proof else "This is a direct calculation."
        said = [closing, self._reason(theorem.first)]
        return " ".join(said if reason.is_comment else reversed(said)).strip()

    def _unmentioned(self, reason: Reason, sources: Sequence[Unit]) -> str:
        """References to those that the author's words do not name."""
        self.references.mentioned.clear()
        self.references.prose(reason.words)
        return listed([self.references.place(one) for one in sources if one not in self.references.mentioned])

    def _sentence(self, words: str) -> str:
        return self.references.prose(words[0].upper() + words[1:])

    def _formula(
        self,
        unit: Unit,
        letters: Sequence[Letter] | None = None,
        marks: Sequence[str] = (),
        why: str = "",
        is_displayed: bool = False,
    ) -> str:
        """The end of a sentence: the rows, what their letters are, and why the marked relations hold."""
        if letters is None:
            found = letters_of(_claims(unit.rows), unit.first.meanings)
            letters = [one for one in found if _said(one) not in self.introduced and one.term.op != "named"]
            letters = [one for one in letters if one.meaning or one.term.op == "dimension" or one.term.shape != SCALAR]
            self.introduced.update(map(_said, letters))
        where = self.references.prose(explained(letters, lambda name: self._defined_at(name, unit)))
        rows = [
            Row(shown, continues(row, before), mark)
            for before, row, mark in zip([None, *unit.rows], unit.rows, marks or cycle([""]), strict=False)
            if (shown := statement(row))
        ]
        where = ". Here ".join(filter(None, [where, why]))
        stop, rest = (",", f"\nwhere {_ended(where)}") if where else (".", "")
        label = self.references.label(unit, of_equation=True) if unit in self.references.numbered else ""
        if not rows:
            typed = rf"\texttt{{{text(unit.first.latex or unit.first.source)}}}"
            return f" {typed}." if not label else f" {typed}.\n\\begin{{equation}}\\label{{{label}}}?\\end{{equation}}"
        if not (label or is_displayed or any(marks) or rows[1:]) and width(rows[0].statement.whole()) <= SHORT:
            return f" {inline(rows[0].statement.whole())}{stop}{rest}"
        return f"\n{display(rows, self.rooms, label, stop)}{rest}"

    def _defined_at(self, name: str, user: Unit) -> str:
        earlier = self.outline.units[: self.outline.units.index(user)]
        found = [u for u in earlier if u.kind == "definition" and any(f.left.data == name for f in _claims(u.rows))]
        return self.references.place(next((u for u in found if u in user.supports), found[-1])) if found else ""

    def _reason(self, step: Step) -> str:
        words = capitalised(argument(step) + " ").rstrip()
        return self.references.prose(words) + "." * (words[-1:] not in ".?!")

    def _sources(self, rows: Sequence[Step], unit: Unit) -> list[Unit]:
        """The results that these rows rest on directly, and that a sentence can refer to."""
        chosen = {self.outline.by_name.get(name) for row in rows for name in row.by}
        is_told = unit.first.authored and len(rows) < len(unit.rows)  # within a chain, only what the author named
        named = [one for one in self.outline.named(rows) if one is not unit and (one in chosen or not is_told)]
        return [one for one in named if one.kind in ("step", "theorem", "cited") or one.is_assumption]

    def _hypotheses(self, unit: Unit) -> list[Unit]:
        """Those of the proof. Where there is no proof, it is not known which it needs."""
        under, has_gap = beneath(unit), any(row.is_gap for row in unit.rows)
        listed_by_proof = {name for row in unit.rows for name in row.verdict.uses}
        is_exact = unit.kind == "theorem" and not has_gap
        earlier = self.outline.units[: self.outline.units.index(unit)]
        return [
            one
            for one in earlier
            if one.kind == "hypothesis"
            and (
                any(row.name in listed_by_proof for row in one.rows)
                if is_exact
                else one in under
                or (has_gap and one.first.section in ("", unit.first.section))
                or (unit.kind == "cited" and _is_setting_of(one, unit))
            )
        ]

    def _qualifiers(self, unit: Unit) -> list[Qualifier]:
        rows = [row for one in (unit, *beneath(unit)) for row in one.rows] if unit.first.is_gap else unit.rows
        found = {one for row in rows for one in row.verdict.qualifiers}
        return sorted(found, key=lambda one: one.source)

    def _held(self, qualifiers: Sequence[Qualifier]) -> str:
        def named(name: str) -> str:
            unit = self.outline.by_name.get(name) or next((u for u in self.outline.units if u.name == name), None)
            return self.references.place(unit) if unit in self.references.environments and unit else name

        return self.references.prose(qualified(qualifiers, named))

    def _model_for(self, theorem: Unit, hypotheses: Sequence[Unit]) -> Unit | None:
        """The first theorem with a long list of hypotheses that this one has too."""
        earlier = self.outline.units[: self.outline.units.index(theorem)] if theorem.kind == "theorem" else []
        for other in (one for one in earlier if one.kind == "theorem"):
            if len(theirs := set(self._hypotheses(other))) >= LONG_LIST and theirs <= set(hypotheses):
                return other
        return None

    def _supposed(self, hypotheses: Sequence[Unit], model: Unit | None = None) -> str:
        shared = [f"the hypotheses of {self.references.to(model)} hold"] if model else []
        hypotheses = [one for one in hypotheses if not model or one not in self._hypotheses(model)]
        formulas = provisos(_claims([row for one in hypotheses if not one.is_assumption for row in one.rows]))
        words = [
            self.references.prose(without_stop(one.name))
            for one in hypotheses
            if is_in_words(one.first) and [q.words.lower() for q in one.first.verdict.qualifiers] != [one.name.lower()]
        ]
        named = [self.references.to(one) for one in hypotheses if one.is_assumption]
        several = "Assumptions~" + listed([one.partition("~")[2] for one in named])
        holding = f"{several} hold" if named[1:] else "".join(f"{one} holds" for one in named)
        return clauses([*shared, *formulas, *words, holding])


def _claims(steps: Sequence[Step]) -> list[Fact]:
    return [step.verdict.claim for step in steps if step.verdict.claim]


def _said(letter: Letter) -> tuple[str, str]:
    return letter.term.data, letter.meaning


def _has_words(letter: Letter) -> bool:
    return bool(letter.meaning) or letter.term.op == "named"


def _is_setting_of(hypothesis: Unit, cited: Unit) -> bool:
    """A result that is cited under a section's hypothesis on its letters may be false without it."""
    own, shown = ({one.term for row in unit.rows for one in row.letters} for unit in (hypothesis, cited))
    is_in_force = any(row.name in cited.first.in_force for row in hypothesis.rows)
    return is_in_force and not hypothesis.is_standing and any(term.op != "dimension" for term in own & shown)


def _only_qualifies(step: Step) -> bool:
    """Whether its reason says no more than the statement does."""
    return without_stop(argument(step)).lower() in [one.words.lower() for one in step.verdict.qualifiers]


def _ended(sentence: str) -> str:
    return sentence + "." * (not sentence.endswith("."))


def _flagged(words: str) -> str:
    return rf"\textbf{{[{prose(words)}]}}"
