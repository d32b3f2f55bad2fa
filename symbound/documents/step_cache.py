"""The verdicts on steps that stayed open, each kept with all that the rules read to reach it.

Nothing can replay such a verdict, so it is believed only under the user's own seal. A step with a proof, an error or a
warning is judged in every run: only the kernel and the evaluator give those.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symbound.certificates.cache import Cache, version
from symbound.certificates.exact_terms import exact_terms
from symbound.certificates.seals import seal
from symbound.documents.fingerprints import Fingerprints, NoFingerprint
from symbound.documents.questions import Questions
from symbound.elaborate.document.environment import Environment
from symbound.kernel.terms import Fact, Shape
from symbound.outline.statements import Statement
from symbound.review.document.case import Background
from symbound.review.document.history import History
from symbound.review.document.parts import Parts
from symbound.review.document.step import judge_step
from symbound.verdict import Counterexample, Status, Verdict

_WORDS = ("uses", "needs", "suggested_givens", "inferred", "warnings", "follows_from")
_Row = tuple[Statement, Mapping[str, Shape], Environment]


class StepCache:
    """`judge_step` with a memory, for one outline."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._fingerprint = cache, Fingerprints()

    def judge(self, convention: str, row: _Row, history: History, background: Background) -> Verdict:
        """`convention` tells apart the passes over a document."""
        statement, shapes, env = row

        def judge(changed: Statement) -> Verdict:
            return self.judge(convention, (changed, shapes, env), history, background)

        roots = {"history": history, "background": background, "parts": Parts(statement, judge)}
        questions = partial(Questions, self._fingerprint, statement, env, **roots)
        try:
            key = self._fingerprint((version(), convention, statement, sorted(shapes.items())))
        except NoFingerprint:
            key = ""
        if key and (verdict := self._recalled(key, statement, questions())) is not None:
            return verdict
        asked = questions()

        def respelled(changed: Statement) -> Verdict:
            asked.is_whole = False  # each spelling has an entry of its own
            return judge(changed)

        try:
            seen = asked.watched_environment(), asked.stand_in("history"), asked.stand_in("background")
            verdict = judge_step(statement, shapes, *seen, respelled, asked.stand_in("parts"))
        except (TypeError, AttributeError):  # a rule has done what a stand-in cannot
            return judge_step(statement, shapes, env, history, background)
        if key and asked.is_whole and self._cache.is_kept and _may_be_kept(verdict, statement):
            with suppress(NoFingerprint):
                self._keep(key, verdict, asked)
        return verdict

    def _keep(self, key: str, verdict: Verdict, asked: Questions) -> None:
        entry = {"verdict": asked.stored(verdict), "asked": asked.asked(), "terms": asked.terms.rows}
        stored, rows = json.loads(json.dumps([entry["verdict"], entry["terms"]]))
        if asked.restored(stored, exact_terms(rows)) == verdict:
            self._cache.write(key, entry | {"seal": seal([key, entry])})

    def _recalled(self, key: str, statement: Statement, questions: Questions) -> Verdict | None:
        entry = self._cache.read(key)
        if not isinstance(entry, dict) or entry.pop("seal", None) != seal([key, entry]):
            return None
        with suppress(Exception):  # after an edit a question may make no sense
            terms = exact_terms(entry["terms"])
            if questions.have_the_same_answers(entry["asked"], terms):
                verdict = questions.restored(entry["verdict"], terms)
                return verdict if _may_be_kept(verdict, statement) else None
        return None


def _may_be_kept(verdict: Verdict, statement: Statement) -> bool:
    """Whether it holds nothing but a claim, its premises, words and a suspicion."""
    is_given = verdict.status is Status.ASSUMED and (statement.is_premise or statement.is_supposed)
    words: dict[str, Any] = {name: tuple(map(str, getattr(verdict, name))) for name in _WORDS}
    words |= {"message": str(verdict.message), "residue": str(verdict.residue)}
    plain = Verdict(verdict.status, verdict.claim, suspicion=verdict.suspicion, premises=verdict.premises, **words)
    return (
        (verdict.status is Status.OPEN or verdict.status is Status.UNREAD or is_given)
        and vars(replace(verdict, _find_repair=None)) == vars(plain)
        and isinstance(verdict.claim, Fact | None)
        and isinstance(verdict.suspicion, Counterexample | None)
    )
