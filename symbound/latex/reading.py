"""What a formula was understood to say, and how much of that is a guess."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex.builder import FREE_SIZE, Builder
from symbound.latex.dependence import Dependence
from symbound.printing import name_text, term_text
from symbound.verdict import Premise, Status, Verdict

# The opaque terms that have no value for some operands.
_PARTIAL = re.compile(
    r"\\(?:sum|prod).*\\infty|\\(?:sum|prod)_\{.*(?:\\geq|>|\\mathbb)|\\(?:lim|sup|inf|int|max_|min_|operatorname\{arg)"
    r"|\\(?:Gamma|zeta|tan|cot|coth|sec|csc|arcsin|arccos|lg)(?![a-z])|\\mathbb\{[EV]\}|\\mathrm\{(?:[Vv]ar|[Cc]ov)\}"
    r"|\\frac\{\\partial|\\left\(□\\right\)!"
)


class NoClaim(Unread):
    """A statement that is no equation or inequality, such as one with ≈, ∝ or ∼."""


class IllShaped(Unread):
    """A hypothesis whose shapes do not fit."""

    def __init__(self, message: str, fact: Fact | None = None) -> None:
        super().__init__(message)
        self.fact = fact


@dataclass(frozen=True)
class Reading:
    facts: tuple[Fact, ...]  # one for each link of the chain
    undeclared: tuple[str, ...] = ()  # also those that a definition brings in
    inferred: tuple[str, ...] = ()  # the shapes that no hypothesis states, as hypotheses
    definitions: tuple[Premise, ...] = ()  # of the names that it uses
    suggestions: tuple[str, ...] = field(default=(), repr=False)  # hypotheses that would leave nothing to guess
    varying: tuple[str, ...] = field(default=(), repr=False)  # letters that were taken for unknown functions
    has_guessed_shapes: bool = field(default=False, repr=False)
    mismatch: str = field(default="", repr=False)  # a misfit that the facts do not show
    held: dict[str, str] = field(default_factory=dict, repr=False)  # undeclared letters taken not to move with another


def declaration(name: str, shape: t.Shape) -> str:
    rows, columns = shape
    size = "" if shape == t.SCALAR else f"^{{{rows}}}" if columns == 1 else rf"^{{{rows} \times {columns}}}"
    return rf"{name} \in \mathbb{{R}}{size}"


def finish(builder: Builder, facts: Sequence[Fact], doubts: dict[str, str]) -> Reading:
    """The reading of facts that have just been built."""
    context = builder.context
    sides = [side for fact in facts for side in (fact.left, fact.right)]
    present = list(t.subterms(*sides))
    free = frozenset[Term]().union(*(side.free for side in sides))
    letters = {term.data for term in present if (term in free and term.op == "symbol") or term.op == "item"}
    undeclared = {key: term for key, term in builder.undeclared.items() if term.data in letters}
    symbols = {term.data: term for term in present if term.op == "symbol" and term in free}
    symbols |= {term.data + "_{i}": term for term in present if term.op == "item"}
    undeclared |= {name: term for name, term in symbols.items() if term.data in context.guessed}
    inferred = undeclared | {name: term for name, term in symbols.items() if term.data in context.inferred}
    dependence = Dependence(context, sides, {term.data for term in undeclared.values()})
    named = [term for term in present if term.op == "named" and len(term.args) == 1 and term.data in context.defined]
    doubts = doubts | {term.data: "" for term in named if term.data in context.guessed}
    doubts |= _doubtful_sizes(present, [term for term in symbols.values() if term.data in context.unsized])
    presumed = dict.fromkeys([*builder.presumed.values(), context.presumed_size])
    identities = [term for term in present if term.op == "identity" and term.shape[0] in builder.presumed.values()]
    doubts |= _doubtful_sizes(present, identities)
    return Reading(
        tuple(Fact(relation, dependence.apply(left), dependence.apply(right)) for relation, left, right in facts),
        (*undeclared, *doubts),
        (
            *(declaration(name, term.shape) for name, term in inferred.items()),
            *(declaration("I", (size, size)) for size in presumed if size),
            *filter(None, doubts.values()),
        ),
        tuple(definition(dependence.apply(term)) for term in named if term.data[-1] not in ")]"),
        (*_suggestions(inferred, builder, present), *filter(None, doubts.values())),
        tuple(name for name in dependence.changed if any(term.data == name for term in undeclared.values())),
        builder.is_guesswork or bool(inferred),
        builder.mismatch,
        {name: variable for name, variable in dependence.held.items() if name not in dependence.changed},
    )


def _doubtful_sizes(present: list[Term], unsized: list[Term]) -> dict[str, str]:
    """A size that nothing states may be the very dimension that the formula mentions."""
    dimensions = {term.data for term in present if term.op == "dimension"}
    arrays = [term for term in present if term.op == "identity" and FREE_SIZE in term.shape]
    arrays += [term for term in unsized if term.shape != t.SCALAR and dimensions - set(term.shape)]
    return {f"the size of {term.data if term.op == 'symbol' else 'I'}": "" for term in arrays}


def definition(named: Term) -> Premise:
    return Premise(Fact("=", named, named.args[0]), named.data, "definition")


def _suggestions(inferred: dict[str, Term], builder: Builder, present: list[Term]) -> list[str]:
    """Where one size has no name and the formula has a d or an n to spare, that letter is most likely the size."""
    shapes = {name: term.shape for name, term in inferred.items()}
    for size in builder.presumed.values():
        shapes["I"] = (size, size)
    if t.identity(FREE_SIZE) in present:
        shapes["I"] = (FREE_SIZE, FREE_SIZE)
    sizes = {size for shape in shapes.values() for size in shape if isinstance(size, str)}
    unnamed = [size for size in sizes if size not in builder.context.values]
    letters = [name for name in ("d", "n") if shapes.get(name) == t.SCALAR or t.dimension(name) in present]
    if len(unnamed) == len(letters) == 1:
        shapes.pop(letters[0], None)
        for name, (rows, columns) in shapes.items():
            shapes[name] = (letters[0] if rows in unnamed else rows, letters[0] if columns in unnamed else columns)
    return [declaration(name, shape) for name, shape in shapes.items() if FREE_SIZE not in shape]


def _listed(names: Iterable[str]) -> str:
    """Names for a message. Some stand among words, as in "the size of A"."""
    return ", ".join(re.sub(r"\S*[\\_^]\S*", lambda name: name_text(name[0]), text) for text in names)


def _with_existence(verdict: Verdict) -> Verdict:
    """The kernel takes every opaque term to have a value, and a series, a limit or Γ(a) may have none."""
    if verdict.certificate is None or verdict.claim is None:
        return verdict
    assumed = set(t.subterms(*(side for p in verdict.premises if p.kind != "definition" for side in p.fact[1:])))
    partial = [part for part in t.subterms(*verdict.claim[1:]) if _may_lack_a_value(part) and part not in assumed]
    needs = tuple(dict.fromkeys((*verdict.needs, *(f"{term_text(part)} exists" for part in partial))))
    return replace(verdict, status=Status.CONDITIONAL, needs=needs) if partial else verdict


def _may_lack_a_value(term: Term) -> bool:
    if term.op != "apply" or not term.args or not _PARTIAL.match(term.data):
        return False
    return not (term.data in (r"\Gamma", r"\left(□\right)!") and t.is_integer(term.args[0], positive=True))


def qualify(verdict: Verdict, reading: Reading) -> Verdict:
    """The verdict to report for a fact of this reading. An alarm that rests on a guess is only a suspicion."""
    if reading.mismatch:
        verdict = Verdict(Status.MALFORMED, verdict.claim, message=reading.mismatch, warnings=verdict.warnings)
    verdict = _with_existence(replace(verdict, inferred=tuple(dict.fromkeys(reading.inferred + verdict.inferred))))
    names = _listed(reading.undeclared)
    guess = f"nothing declares {names}" if names else "some shapes are guessed"
    if verdict.status == Status.REFUTED and reading.undeclared:
        message = f"it is false for the shapes that were guessed, but {guess}"
        verdict = replace(verdict, suspicion=verdict.counterexample, counterexample=None)
    elif verdict.status == Status.MALFORMED and (reading.undeclared or reading.has_guessed_shapes):
        message = f"{verdict.message}; but {guess}"
    elif verdict.status == Status.OPEN and reading.varying:
        message = f"{_listed(reading.varying)} may depend on the variable: declare what is constant"
    elif verdict.certificate and reading.held:
        variables = _listed(dict.fromkeys(reading.held.values()))
        note = f"{_listed(reading.held)}: not declared, and taken not to depend on {variables}"
        return replace(verdict, warnings=(*verdict.warnings, note))
    else:
        return verdict
    suggestions = tuple(dict.fromkeys(reading.suggestions + verdict.suggested_givens))
    return replace(verdict, status=Status.OPEN, message=message, suggested_givens=suggestions)
