"""The verdicts on steps that stayed open, each kept with all that the rules read to reach it.

A step with a proof, an error or a warning is judged in every run: only the kernel and the evaluator give those.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symbound.certificates.cache import Cache, version
from symbound.certificates.exact_terms import exact_terms
from symbound.documents.fingerprints import Fingerprints, NoFingerprint
from symbound.documents.questions import Questions
from symbound.elaborate.document.environment import Environment
from symbound.elaborate.document.suppositions import suppose
from symbound.errors import Unread
from symbound.kernel.terms import Fact, Shape
from symbound.outline.statements import Statement
from symbound.review.document.case import Background
from symbound.review.document.history import History
from symbound.review.document.step import judge_step
from symbound.verdict import Counterexample, Status, Verdict

_WORDS = ("uses", "needs", "suggested_givens", "inferred", "warnings")
_Row = tuple[Statement, Mapping[str, Shape], Environment]


class StepCache:
    """`judge_step` with a memory, for one outline."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._fingerprint = cache, Fingerprints()
        self._unconfirmed: dict[Fact, tuple[str, _Row]] = {}  # the claims that came from the cache, with their keys

    def judge(self, convention: str, row: _Row, history: History, background: Background) -> Verdict:
        """`convention` tells apart the passes over a document."""
        statement, shapes, env = row
        questions = partial(Questions, self._fingerprint, statement, env, history=history, background=background)
        try:
            key = self._fingerprint((version(), convention, statement, sorted(shapes.items())))
        except NoFingerprint:
            key = ""
        if key and (verdict := self._recalled(key, statement, questions())) is not None:
            self._unconfirmed |= {verdict.claim: (key, row)} if verdict.claim else {}
            return verdict
        asked = questions()

        def respelled(changed: Statement) -> Verdict:
            asked.is_whole = False  # each spelling has an entry of its own
            return self.judge(convention, (changed, shapes, env), history, background)

        try:
            seen = asked.watched_environment(), asked.stand_in("history"), asked.stand_in("background")
            verdict = judge_step(statement, shapes, *seen, respelled)
        except (TypeError, AttributeError):  # a rule has done what a stand-in cannot
            asked.is_whole, asked.claims = False, set(self._unconfirmed)
            verdict = judge_step(statement, shapes, env, history, background)
        if not _may_be_kept(verdict, statement):
            return verdict if self._are_as_written(asked.claims) else _DAMAGED(verdict.claim)
        if key and asked.is_whole and self._cache.is_kept and (not verdict.claim or _reads_as(verdict.claim, *row)):
            with suppress(NoFingerprint):
                entry = {"verdict": asked.stored(verdict), "asked": asked.asked(), "terms": asked.terms.rows}
                stored, rows = json.loads(json.dumps([entry["verdict"], entry["terms"]]))
                if asked.restored(stored, exact_terms(rows)) == verdict:
                    self._cache.write(key, entry)
        return verdict

    def _recalled(self, key: str, statement: Statement, questions: Questions) -> Verdict | None:
        if (entry := self._cache.read(key)) is None:
            return None
        try:
            terms = exact_terms(entry["terms"])
            if questions.have_the_same_answers(entry["asked"], terms):
                verdict = questions.restored(entry["verdict"], terms)
                return verdict if _may_be_kept(verdict, statement) else None
        except Exception:  # a damaged question may raise anything
            pass
        return None

    def _are_as_written(self, claims: set[Fact]) -> bool:
        """A step may follow from an open row, whose claim must then be what the row says."""
        for claim in claims & self._unconfirmed.keys():
            key, row = self._unconfirmed[claim]
            if not _reads_as(claim, *row):
                self._cache.write(key, None)
                return False
            del self._unconfirmed[claim]
        return True


_DAMAGED = partial(Verdict, Status.OPEN, message="the cache was damaged at a row above: check again")


def _may_be_kept(verdict: Verdict, statement: Statement) -> bool:
    """Whether it holds nothing but a claim, words and a suspicion."""
    is_given = verdict.status is Status.ASSUMED and (statement.is_premise or statement.is_supposed)
    words: dict[str, Any] = {name: tuple(map(str, getattr(verdict, name))) for name in _WORDS}
    words |= {"message": str(verdict.message), "residue": str(verdict.residue)}
    plain = Verdict(verdict.status, verdict.claim, suspicion=verdict.suspicion, **words)
    return (
        (verdict.status is Status.OPEN or verdict.status is Status.UNREAD or is_given)
        and vars(replace(verdict, _find_repair=None)) == vars(plain)
        and isinstance(verdict.claim, Fact | None)
        and isinstance(verdict.suspicion, Counterexample | None)
    )


def _reads_as(claim: Fact, statement: Statement, shapes: Mapping[str, Shape], env: Environment) -> bool:
    with suppress(Unread):
        senses = suppose(env, statement.suppositions).scope.senses(statement.formula, shapes)
        return any(claim in env.with_values(reading).facts for reading in senses.readings.values())
    return False
