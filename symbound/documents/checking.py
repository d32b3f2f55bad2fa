"""A verdict for each link of a document, in reading order. This is where the stages meet."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import call
from pathlib import Path

from symbound.checking.goals import prove
from symbound.documents.editing import EDIT, when_first_used
from symbound.documents.sharing import Judge, sharing
from symbound.elaborate.document import definitions, endings, given
from symbound.elaborate.document.context import Context
from symbound.elaborate.document.definitions import Proposal
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.glossary import Glossary
from symbound.elaborate.document.spaces import Spaces
from symbound.elaborate.document.survey import Survey
from symbound.elaborate.document.ties import StatedTies
from symbound.elaborate.scope import Scope
from symbound.goal import Goal
from symbound.kernel.terms import Shape
from symbound.outline.chains import Chain
from symbound.outline.document import Outline, outline_of
from symbound.outline.statements import Note, Statement
from symbound.prose.conventions import Signs
from symbound.prose.cues import Cue
from symbound.prose.log_bases import log_bases
from symbound.prose.structure import structured
from symbound.review.document.case import Background
from symbound.review.document.history import History
from symbound.review.document.step import LAID_DOWN
from symbound.review.document.stray_indices import unexplained_strays
from symbound.review.senses import agreed
from symbound.review.verdicts import warn
from symbound.source.blocks import Document, Given
from symbound.source.lexer import Token, join
from symbound.steps import Checked, Step
from symbound.syntax.formulas import Formula, parse, standing_alone
from symbound.syntax.sentences import Text, running_text
from symbound.verdict import CERTIFIED, Status, Verdict

Progress = Callable[[int, int], None]

_FORMULAS_AHEAD = 30  # that a comment in mid-document consults on the shapes which it leaves open
_SAY_THE_BASE = r"give the base, or write `\log_b` or `\ln`"


def check(
    document: Document,
    title: str,
    hypotheses: Sequence[str],
    progress: Progress | None = None,
    each: Callable[[Step], None] | None = None,
    jobs: int = 1,
    cache: Path | None = None,
) -> Checked:
    text = running_text(structured(document.blocks))
    if edit := EDIT.get():
        text = edit.memory.begin(text)
    places = [getattr(hypothesis, "place", "--given") for hypothesis in hypotheses]
    stated = {_formula(document.expand(one, place)): place for one, place in zip(hypotheses, places, strict=True)}
    in_comments = (_formula(item.tokens) for item in text.items if isinstance(item, Given))
    outline = outline_of(text, [*stated, *in_comments], edit.memory if edit else call)
    signs, ties = when_first_used(partial(Signs, text.stretches)), when_first_used(partial(StatedTies, outline))
    glossary = when_first_used(partial(Glossary, text))
    background = Background(Survey(outline), signs, Spaces(outline), ties, Context(outline), glossary)
    in_order, total = partial(_in_order, text, outline, background, stated), len(outline.statements)
    checked = Checked(document.title or title, unfollowed=list(document.unfollowed))
    with sharing(cache, jobs) as judge:
        if each and edit and (wanted := edit.positions(outline.statements)):
            judge.start = _row_before(outline.statements, wanted[0])
            for done, step in in_order(judge, wanted[-1] + 1):
                if step and done - 1 in wanted:
                    each(step)
            judge.start = 0
        for done, step in (walk := in_order(judge, total)):
            if step:
                checked.steps.append(step)
                if each:
                    each(step)
            if progress:
                progress(done, total)
            judge.work_ahead(walk, done, total)
    if not checked.steps:
        checked.warnings.append(f"{title}: no displayed equation was found")
    return checked


def _row_before(statements: Sequence[Statement], position: int) -> int:
    """A link is judged in the light of the one before it in its display."""
    return position - (position > 0 and statements[position - 1].display is statements[position].display)


def _in_order(
    text: Text,
    outline: Outline,
    background: Background,
    hypotheses: Mapping[Formula, str],
    judge: Judge,
    stop: int,
) -> Iterator[tuple[int, Step | None]]:
    """After each statement up to `stop`, how many are done, and its step if it has one."""
    conventions = {
        rf"\log = \log_{{{base}}}": f"with the base {base} (the text says “{words}”)"
        for base, words in log_bases(text.wording).items()
    } | {r"\log = \ln": "with natural logarithms"}
    passes = {words: _Pass(outline, background, convention, judge) for convention, words in conventions.items()}
    waiting, done = dict(hypotheses), 0
    for are_given, items in groupby([*outline.items, None], key=lambda item: isinstance(item, Given)):
        if are_given:
            waiting |= {_formula(item.tokens): str(item.place) for item in items if isinstance(item, Given)}
            continue
        for one in passes.values() if waiting else ():
            one.assume(waiting, outline.statements[done : done + _FORMULAS_AHEAD] if done else outline.statements)
        waiting = {}
        for item in items:
            if isinstance(item, Note):
                for one in passes.values():
                    one.env = endings.after_note(one.env, item)
            elif isinstance(item, Statement):
                verdicts = {words: v for words, one in passes.items() if (v := one.verdict(item)) is not None}
                done += 1
                yield done, _step(item, agreed(verdicts, _SAY_THE_BASE, list(conventions)[:1])) if verdicts else None
                if done == stop < len(outline.statements):
                    return


def _formula(tokens: Sequence[Token]) -> Formula:
    return standing_alone(tokens, join(token.text for token in tokens))


def _step(statement: Statement, verdict: Verdict) -> Step:
    link, place = statement.link, statement.link.row.place
    start, end = link.extent if link.extent and link.extent[1].file == place.file else (place, None)
    return Step(
        statement.name,
        verdict,
        place.file,
        place.line,
        statement.written or link.row.source,
        link.equation,
        "step"
        if verdict.status != Status.ASSUMED
        else "hypothesis"
        if statement.is_supposed or verdict.message == LAID_DOWN
        else "definition",
        section=place.cell.partition(",")[0] or statement.display.setting.section,
        source=link.row.source,
        reason=link.reason,
        number=link.row.number,
        continues=link.continues and not link.doubt,
        column=None if place.cell else (start if start[:2] == place[:2] else place).column,
        end_line=end.line if end else None,
        end_column=end.column if end and not place.cell else None,
    )


def _accepted(proposals: Iterable[Proposal]) -> Proposal | None:
    def is_proved(goal: Goal) -> bool:
        return prove(goal).status is Status.PROVED

    met = (
        one for one in proposals if all(map(is_proved, one.if_proved)) and not any(map(is_proved, one.unless_proved))
    )
    return next(met, None)


class _Pass:
    """The check of a document under one convention for its logarithms, which a hypothesis may overrule."""

    def __init__(self, outline: Outline, background: Background, convention: str, judge: Judge) -> None:
        self._convention, self._judge = convention, judge
        self.env = Environment(Scope().given([parse(convention)])[0])
        self.history, self.background, self.survey = History(outline.statements), background, background.survey
        self._shapes: tuple[Chain | None, Mapping[str, Shape]] = (None, {})

    def assume(self, places: Mapping[Formula, str], following: Sequence[Statement]) -> None:
        ahead = [statement.formula for statement in following if not statement.is_passing]
        self.env = given.assuming(self.env, places, ahead, following[0].part if following else -1)

    def verdict(self, statement: Statement) -> Verdict | None:
        """None for a formula in a sentence that defines nothing."""
        try:
            verdict = self._verdict(statement)
        except Exception as error:  # a fault of ours in one row must not cost the user the others
            if os.environ.get("SYMBOUND_DEBUG"):
                raise
            verdict = Verdict(Status.OPEN, message=f"symbound failed on this step, which is a bug: {error!r:.200}")
        return None if verdict is None or (statement.is_inline and verdict.status != Status.ASSUMED) else verdict

    def _verdict(self, statement: Statement) -> Verdict | None:
        self.env = endings.before(self.env, statement, self.history.last_displayed)
        verdict = self._outcome(statement)
        if verdict is not None:
            self.history.record(statement, verdict, self.env)
            verdict = self._at_end_of_chain(statement, verdict)
        if verdict is None or verdict.status not in (*CERTIFIED, Status.ASSUMED):
            self.env = endings.after(self.env, statement, self.survey)
        return verdict

    def _outcome(self, statement: Statement) -> Verdict | None:
        link = statement.link
        if link.fault or not (link.left and link.right):
            side = "right" if link.left else "left"
            return Verdict(Status.UNREAD, message=link.fault or f"nothing stands {side} of `{link.relation}`")
        self.env = definitions.prepared(self.env, statement, self.survey)
        strays = () if statement.is_inline else unexplained_strays(statement, self.background.glossary)
        is_miswritten = any(one.is_evident for one in strays)  # and so gets a warning, and defines nothing
        if not is_miswritten and (definition := _accepted(definitions.proposals(self.env, statement, self.survey))):
            self.env = definition.environment
            return Verdict(Status.ASSUMED, definition.fact, message=f"the definition of `{link.left}`")
        if statement.is_inline or statement.position < self._judge.start:
            return None
        self.env = definitions.look_ahead(self.env, statement, self.survey)
        shapes = self._shapes_along(statement.chain)
        return self._judge(self._convention, statement, shapes, self.env, self.history, self.background)

    def _shapes_along(self, chain: Chain | None) -> Mapping[str, Shape]:
        if chain is not self._shapes[0]:
            links = [link.formula for link in chain.links] if chain and len(chain.links) > 1 else []
            self._shapes = chain, self.env.scope.shapes_along(links) if links else {}
        return self._shapes[1]

    def _at_end_of_chain(self, statement: Statement, verdict: Verdict) -> Verdict:
        """At the end of a chain of equations from a vaguely defined name, the name may take its last formula."""
        links = self.history.chain
        if statement.chain is None or len(links) < len(statement.chain.links) or statement.cue is Cue.SOLVE:
            return verdict
        is_gapless = all(earlier.status in (*CERTIFIED, Status.ASSUMED) for _, earlier in links)
        is_reached = verdict.status is Status.PROVED or (verdict.status is Status.OPEN and len(links) == 1)
        if is_gapless or not is_reached or any(earlier.link.relation != "=" for earlier, _ in links):
            return verdict
        if definition := _accepted(definitions.from_end_of_chain(self.env, links[0][0], statement)):
            self.env = definition.environment
            return warn(verdict, f"from here on, `{links[0][0].link.left}` stands for this formula")
        return verdict
