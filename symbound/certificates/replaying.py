"""Replay of a whole file, which may be a stranger's."""

from os import PathLike
from typing import NamedTuple

from symbound.errors import InputError
from symbound.kernel.budget import Exhausted, limited, spend
from symbound.kernel.replay import WORK, Rejected, replay
from symbound.kernel.terms import Fact
from symbound.verdict import Premise

from .statements import Statement, TooWide, stated
from .storage import Proof, load

WORK_PER_PROOF = 500_000  # what each proof adds to the file's budget, so that time grows no faster than the file


class Replayed(NamedTuple):
    """A statement that the kernel has checked."""

    name: str
    file: str
    statement: Fact
    hypotheses: tuple[Premise, ...]  # of the kind "step" only if the file has proved it before, with no needs
    needs: tuple[Fact, ...]
    cited: tuple[str, ...]  # by this proof or by an earlier step that it uses
    inherited: tuple[Premise, ...] = ()  # what those steps assume in turn
    text: Statement = Statement("", ())


def replay_file(path: str | PathLike[str]) -> list[Replayed]:
    """Recheck every proof. Raises `InputError` for a file that cannot be read and `Rejected` for a wrong proof."""
    proofs = load(path)
    results: list[Replayed] = []
    lemmas = _Lemmas()
    with limited(WORK) as meter:
        for proof in proofs:
            meter.left += WORK_PER_PROOF
            try:
                results.append(_replayed(proof, lemmas))
            except Rejected as error:
                raise Rejected(f"{path}: the proof of {proof.name[:200]} is rejected at {error}") from None
            except (Exhausted, TooWide):
                raise InputError(f"{path}: the statement of {proof.name[:200]} is too large to show") from None
            lemmas.add(results[-1])
    return results


class _Lemmas:
    """The statements that later proofs may use. Of several proofs of one, the latest of the stated name is meant."""

    def __init__(self) -> None:
        self._latest: dict[tuple[Fact, str | None], Replayed] = {}

    def add(self, result: Replayed) -> None:
        if not result.needs:
            self._latest[result.statement, result.name] = self._latest[result.statement, None] = result

    def behind(self, premise: Premise) -> Replayed | None:
        return self._latest.get((premise.fact, premise.name)) or self._latest.get((premise.fact, None))


def _replayed(proof: Proof, lemmas: _Lemmas) -> Replayed:
    goal, _, needs, _ = proof.certificate
    cited = set(replay(proof.certificate).cited)
    premises: list[Premise] = []
    assumed: dict[Fact, Premise] = {}
    for premise in proof.premises:
        if premise.kind != "step":
            premises.append(premise)
        elif (lemma := lemmas.behind(premise)) is None:
            premises.append(premise._replace(kind="hypothesis"))
        else:
            premises.append(premise._replace(name=lemma.name))
            spend(len(lemma.hypotheses) + len(lemma.inherited))
            assumed |= {p.fact: p for p in (*lemma.hypotheses, *lemma.inherited) if p.kind != "step"}
            cited.update(lemma.cited)
    own = {premise.fact for premise in premises if premise.kind != "step"}
    inherited = tuple(premise for fact, premise in assumed.items() if fact not in own)
    text = stated(goal, premises, inherited, needs)
    return Replayed(proof.name, proof.file, goal, tuple(premises), needs, tuple(sorted(cited)), inherited, text)
