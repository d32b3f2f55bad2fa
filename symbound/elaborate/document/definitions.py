"""Which rows give a name its meaning. Where that turns on a proof, the row is a proposal, which the caller decides."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbound.dependence.graph import is_opaque, letters
from symbound.elaborate.document.environment import Environment, Meaning, names_in
from symbound.elaborate.document.generality import is_as_written, is_particular
from symbound.elaborate.document.survey import Survey
from symbound.elaborate.reading import Reading
from symbound.errors import Unread
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.scopes import Reach, reach
from symbound.outline.statements import EQUALS, Statement
from symbound.prose.cues import Cue, is_side_of_a_claim
from symbound.syntax.operators import operator_named
from symbound.syntax.usage import Head

MAX_LOOKAHEAD_DEPTH = 20
_NORMALISERS = ("c", "C", "K", "M", "Z")


class Proposal(NamedTuple):
    environment: Environment  # with the definition
    fact: Fact
    if_proved: tuple[Goal, ...] = ()
    unless_proved: tuple[Goal, ...] = ()


def prepared(env: Environment, statement: Statement, survey: Survey) -> Environment:
    """With a set that the row names, and with the later definitions that it needs."""
    link, head = statement.link, statement.defined
    if link.relation in EQUALS and link.right.is_whole_space and link.left.head:
        with suppress(Unread):
            is_new = not env.scope.is_declared(link.left.head.name)
            env = replace(env, scope=env.scope.given([link.formula])[0]) if is_new else env
    if head and statement not in survey.solutions and not _is_defined_by(env, statement, head):
        return look_ahead(env, statement, survey, (head.name,))
    return env


def _is_defined_by(env: Environment, statement: Statement, head: Head) -> bool:
    return head.name in env.meanings and env.meanings[head.name].statement is statement


def proposals(env: Environment, statement: Statement, survey: Survey) -> Iterator[Proposal]:
    """The definition that a row makes, if it can make one."""
    head = statement.defined
    if head is None or statement in survey.solutions or not is_as_written(statement):
        return
    meaning = env.meanings.get(head.name)
    if meaning and meaning.statement is statement:
        yield Proposal(env, Fact("=", t.named(head.name, meaning.body), meaning.body))
        return
    reading = _body(env, statement, head, (head.name,))
    if reading is None or (statement.is_inline and not reading.facts[0].left.free):
        return
    body = reading.facts[0].left
    if meaning and _may_be_reuse(statement, meaning, body):
        same = (_goal(env, Fact("=", meaning.body, body)),)
        yield from (one._replace(unless_proved=same) for one in _entered(env, statement, head, reading))
    elif not meaning and env.scope.is_declared(head.name) and statement.cue is Cue.DEFINE:
        yield from _in_place_of_declared(env, statement, head, reading)
    elif not meaning and _is_new(env, statement, head, body):
        yield from _entered(env, statement, head, reading)


def _goal(env: Environment, fact: Fact, without: str | None = None) -> Goal:
    return Goal(fact, tuple(p for p in env.knowledge.bearing_on(fact) if without not in letters(*p.fact[1:])))


def _body(env: Environment, statement: Statement, head: Head, barred: tuple[str, ...]) -> Reading | None:
    """The right side, unless it cannot be read or leads back to a name that is being defined."""
    if (reading := env.try_expression(statement.link.right)) is None:
        return None
    body = reading.facts[0].left
    is_circular = not names_in(body).isdisjoint(barred) or head.name in statement.link.right.mentions
    return None if is_circular or (body.shape == t.MISFIT and not head.parameters) else reading


def _is_new(env: Environment, statement: Statement, head: Head, body: Term) -> bool:
    """A left side that already means something, such as |A|, E[x] or an entry of a declared matrix, is not new."""
    if env.scope.is_defined(head.name) or env.scope.is_declared(head.name):
        return False
    if (reading := env.try_expression(statement.link.left)) is None:
        return True
    left, is_named = reading.facts[0].left, statement.introduces
    if left.op in ("symbol", "item"):
        return bool(reading.undeclared) and (is_named or not env.knowledge.has_recurrence(left.data))
    if left.op == "apply":
        is_standard = operator_named(left.data).is_standard and not reading.undeclared
        return head.is_call and not is_standard and left not in env.values
    if left.op == "mul" and head.parameters:
        return head.name in reading.undeclared
    # I, e and π are taken over only by a formula that is clearly another thing.
    is_constant = not left.free and not is_opaque(left) and left.op != "named"
    is_other = is_named or (bool(body.free) and body.shape != left.shape)
    return is_constant and (is_other or (body.shape == t.SCALAR and body.op in t.BINDERS))


def _may_be_reuse(statement: Statement, meaning: Meaning, body: Term) -> bool:
    """Whether a second formula may give the name another meaning, and be no claim about the first."""
    is_unrelated = body.shape != meaning.body.shape or letters(body).isdisjoint(letters(meaning.body))
    is_elsewhere = statement.part != meaning.statement.part and (
        statement.cue is Cue.WHERE or (is_unrelated and bool(body.free))
    )
    return is_elsewhere or statement.cue in (Cue.DEFINE, Cue.LET) or is_side_of_a_claim(statement.link.left.written)


def _in_place_of_declared(env: Environment, statement: Statement, head: Head, reading: Reading) -> Iterator[Proposal]:
    """A declared symbol can be defined only so that all that the hypotheses say of it stays true."""
    symbol, body, known = env.scope.value(head.name), reading.facts[0].left, env.knowledge.about(head.name)
    if symbol is None or symbol.op != "symbol" or symbol.shape != body.shape:
        return
    if all(premise.kind != "definition" for premise in known):
        kept = (Fact(sign, *(t.substitute(side, {symbol: body}) for side in sides)) for (sign, *sides), *_ in known)
        goals = tuple(_goal(env, fact, without=head.name) for fact in kept)
        env = replace(env, retired=env.retired | {symbol}, knowledge=env.knowledge.retiring(head.name))
        yield from (one._replace(if_proved=goals) for one in _entered(env, statement, head, reading))


def _entered(
    env: Environment, statement: Statement, head: Head, reading: Reading, caveat: str = ""
) -> Iterator[Proposal]:
    link, body = statement.link, reading.facts[0].left
    is_starred = any("*" in name or r"\star" in name for name in head.parameters)
    is_at_a_point = is_starred or (head.parameters and is_particular(statement))
    if statement.is_one_value or is_at_a_point or not set(head.parameters) <= {*link.right.mentions, *letters(body)}:
        yield from _one_value(env, statement, env.valued(body))
        return
    try:
        scope, premise = env.scope.defining(link.left, link.right)
    except Unread:
        return
    constant = _open_constant(env, body) if head.is_call else None
    is_vague = is_opaque(body) or not set(reading.undeclared) <= set(head.parameters) or constant is not None
    meaning = Meaning(statement, premise.fact.right, is_vague, constant, caveat)
    yield Proposal(_meaning(replace(env, scope=scope), head.name, meaning), premise.fact)


def _meaning(env: Environment, name: str, meaning: Meaning) -> Environment:
    in_a_case = tuple(key for key in env.in_a_case if key != name) + (name,) * meaning.statement.is_one_case
    return replace(env, meanings={**env.meanings, name: meaning}, in_a_case=in_a_case)


def _one_value(env: Environment, statement: Statement, body: Term) -> Iterator[Proposal]:
    """f(a) = 3 gives one value of f, and says nothing of f(b)."""
    reading = env.try_expression(statement.link.left)
    left = reading.facts[0].left if reading else None
    if left and left.op == "apply" and left.shape == body.shape and left not in t.subterms(body):
        value = t.named(f"{{{statement.link.left}}}", body)
        env = _meaning(replace(env, values={**env.values, left: value}), value.data, Meaning(statement, body, True))
        yield Proposal(env, Fact("=", value, body))


def _open_constant(env: Environment, body: Term) -> Term | None:
    """The M of M exp(..) or the Z of exp(..)/Z, if no equation says what it is."""
    factors = [factor.args[0] if factor.op == "inv" else factor for factor in _factors(body)]
    constants = (f for f in factors if f.op == "symbol" and f.shape == t.SCALAR and f.data in _NORMALISERS)
    is_density = any(factor.op == "exp" for factor in factors)
    return next((f for f in constants if is_density and env.knowledge.is_free(f.data)), None)


def _factors(term: Term) -> list[Term]:
    """The factors of a product, with each denominator inverted."""
    if term.op == "div":
        return [*_factors(term.args[0]), *map(t.inv, _factors(term.args[1]))]
    is_product = term.op == "mul" and all(arg.shape == t.SCALAR for arg in term.args)
    return [factor for arg in term.args for factor in _factors(arg)] if is_product else [term]


def look_ahead(env: Environment, statement: Statement, survey: Survey, barred: tuple[str, ...] = ()) -> Environment:
    """With the names in a row defined whose definitions come later in the same section."""
    for name in (statement.link.right if barred else statement.formula).mentions:
        later = survey.upcoming.get((statement.part, name))
        if later is None or later.position <= statement.position or name in barred or name in env.meanings:
            continue
        if reach(later, statement) < Reach.FIRM:
            continue
        if later in env.consulted or len(barred) >= MAX_LOOKAHEAD_DEPTH or (head := later.defined) is None:
            continue
        env = look_ahead(replace(env, consulted=env.consulted | {later}), later, survey, (*barred, name))
        reading, left = _body(env, later, head, (*barred, name)), env.try_expression(later.link.left)
        if reading is None or left is None or not (left.undeclared or is_opaque(left.facts[0].left)):
            continue
        body = reading.facts[0].left
        # A constant or a formula in undeclared letters is more likely a special case, or a solution.
        is_closed = not is_opaque(body) and set(reading.undeclared) <= set(head.parameters)
        is_near = later.cue is Cue.WHERE and later.display_number <= statement.display_number + 1
        is_near |= bool(barred) and later.display is statement.display and not statement.is_inline
        if (is_near or (is_closed and body.free)) and _is_new(env, later, head, body):
            env = next((one.environment for one in _entered(env, later, head, reading)), env)
    return env


def from_end_of_chain(env: Environment, first: Statement, last: Statement) -> Iterator[Proposal]:
    """After `name = ... = formula`, a formula in declared symbols may stand for a name whose own is vague."""
    head = first.defined
    meaning = env.meanings.get(head.name) if head else None
    if head is None or meaning is None or not meaning.is_vague:
        return
    whole = replace(last, link=replace(last.link, left=first.link.left), is_one_case=first.is_one_case)
    reading = _body(env, whole, head, (head.name,))
    if reading is None or is_opaque(reading.facts[0].left) or not set(reading.undeclared) <= set(head.parameters):
        return
    if curves := _without_constant(env, whole):
        yield from (one._replace(if_proved=(_goal(env, curves),)) for one in _entered(env, whole, head, reading))
    caveat = (
        f"`{first.link.left}` is taken from {last.name}, "
        f"which is not proved to agree with its definition in {meaning.statement.name}"
    )
    yield from _entered(env, whole, head, reading, caveat)


def _without_constant(env: Environment, statement: Statement) -> Fact | None:
    """If the row is q(x) = M exp(..) with a value for the undeclared M, the claim that the rest is as before."""
    try:
        reading = env.scope.read(statement.formula)
    except Unread:
        return None
    _, name, new = reading.facts[0]
    if name.op != "named" or not reading.facts[0].fits or new.shape != t.SCALAR:
        return None
    old, arguments = name.args[0], set(statement.link.left.mentions[1:])
    if not (constant := _open_constant(env, old)) or constant.data not in reading.undeclared or not arguments:
        return None
    curves = [t.mul(*(f for f in _factors(body) if letters(f) & arguments), t.ONE) for body in (old, new)]
    return None if constant in curves[0].free else Fact("=", *curves)
