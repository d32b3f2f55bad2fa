import json
import subprocess
import sys
from pathlib import Path

import pytest

import symbound
from symbound.certificates import replay_file, save
from symbound.kernel.replay import Rejected
from symbound.steps import Checked, Step

STORED = Path(__file__).parents[1] / "release" / "paper_certificates.json"
GIVEN = [r"A, B \in \mathbb{R}^{d \times d}", r"A \succ 0"]


@pytest.fixture
def saved(tmp_path):
    claims = [r"\log\det(2A) = d \log 2 + \log\det A", "B B^{-1} = I", "10^{900} \\cdot 10^{900} A \\succ 0"]
    steps = [Step(f"step {k}", symbound.check(claim, GIVEN), "notes.tex", k, claim) for k, claim in enumerate(claims)]
    save([Checked("notes", steps)], tmp_path / "proofs.json")
    return tmp_path / "proofs.json", steps


def test_what_is_saved_is_what_is_replayed(saved):
    path, steps = saved
    replayed = replay_file(path)
    assert [result.statement for result in replayed] == [step.verdict.claim for step in steps]
    assert [len(result.needs) for result in replayed] == [0, 1, 0]
    assert [premise.name for premise in replayed[0].hypotheses] == [r"A \succ 0"]


def test_replay_loads_no_search():
    script = f"import sys, symbound.certificates as c; c.replay_file({str(STORED)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "symbound.kernel.replay" in loaded
    assert "symbound.search" not in loaded


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_replays(saved, encoding):
    path, steps = saved
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding=encoding, newline="\r\n")
    assert len(replay_file(path)) == len(steps)


@pytest.mark.parametrize(
    ("damage", "error", "words"),
    [
        (lambda d: d.update(format=2), symbound.InputError, "format 2"),
        (lambda d: d.pop("kind"), symbound.InputError, "no file of certificates"),
        (lambda d: d["terms"].pop(), symbound.InputError, r"damaged at proofs\[2\]: it refers to terms"),
        (lambda d: d["terms"][1].pop(), symbound.InputError, r"at terms\[1\]: expected a list of 4, found one of 3"),
        (lambda d: d["proofs"][1].update(name=None), symbound.InputError, r"\[1\]: expected text, found null"),
        (lambda d: d["proofs"][0].pop("goal"), symbound.InputError, r"damaged at proofs\[0\]: 'goal' is missing"),
        (lambda d: d["proofs"][0]["steps"].pop(), Rejected, "step 0 is rejected"),
        (lambda d: d["proofs"][1]["needs"].clear(), Rejected, "step 1 is rejected"),
    ],
)
def test_damage_is_named(saved, damage, error, words):
    path, _ = saved
    document = json.loads(path.read_text())
    damage(document)
    path.write_text(json.dumps(document))
    with pytest.raises(error, match=words):
        replay_file(path)


def test_a_premise_that_the_file_does_not_prove_is_shown_as_a_hypothesis(saved):
    path, _ = saved
    document = json.loads(path.read_text())
    document["proofs"][0]["hypotheses"][0]["kind"] = "step"
    path.write_text(json.dumps(document))
    assert replay_file(path)[0].hypotheses[0].kind == "hypothesis"
