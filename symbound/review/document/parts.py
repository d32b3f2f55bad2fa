"""Claims about the parts of a step, each judged as if it stood in the step's place."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from symbound.kernel.terms import Fact
from symbound.outline.chains import Link
from symbound.outline.statements import Statement
from symbound.syntax.formulas import parse
from symbound.verdict import Verdict


class Shown(NamedTuple):
    claim: Fact | None
    needs: tuple[str, ...]
    warnings: tuple[str, ...]
    follows_from: tuple[str, ...]


class Parts:
    """Judges claims about the parts of one step. They are plain text, so that the cache can note and repeat them."""

    def __init__(self, step: Statement, judge: Callable[[Statement], Verdict]) -> None:
        self._step, self._judge = step, judge

    def shown(self, left: str, relation: str, right: str) -> Shown | None:
        """None unless it is proved or follows."""
        step, own, sign = self._step, self._step.link, parse(f"a {relation} b").lexemes[1]
        link = Link(own.row, parse(left), sign, parse(right), continues=True, reason=own.reason, cited=own.cited)
        verdict = self._judge(replace(step, link=link, is_condition=False, within=step.formula))
        is_confirmed = verdict.certificate or verdict.follows_from
        return Shown(verdict.claim, verdict.needs, verdict.warnings, verdict.follows_from) if is_confirmed else None
