"""The example, and documents by other people, through the command line."""

import json
from pathlib import Path

import pytest

from symbound.cli import main

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
PROOFS = ["mvn-kl", "mlr-idem", "mlr-ols", "mlr-wlsdist-2022", "blr-anc-early"]
ALARMS = ("refuted", "malformed")
outside = pytest.mark.skipif(not (SHARED / "documents").is_dir(), reason="these documents are not part of the project")


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")

    def check(path, given=None):
        code = main(["check", str(path), "--json", *(["--given", f"@{given}"] if given else [])])
        steps = json.loads(capsys.readouterr().out)["steps"]
        assert code == any(step["status"] in ALARMS for step in steps)
        return steps

    return check


def statuses(steps, *equations):
    assert {step["equation"] for step in steps} >= set(equations)
    return {step["status"] for step in steps if step["equation"] in equations}


def alarms(steps):
    return {step["equation"] for step in steps if step["status"] in ALARMS}


def test_the_example_has_one_wrong_step_and_its_repair(run):
    (wrong,) = [s for s in run(ROOT / "examples/ridge/paper.tex") if s["status"] not in ("proved", "assumed")]
    assert (wrong["status"], wrong["equation"], wrong["line"]) == ("refuted", "eq:freedom", 37)
    assert "minus sign before λ tr(H⁻¹)" in wrong["repair"]


@outside
@pytest.mark.parametrize(
    ("name", "proved", "refuted"),
    [
        ("mvn-kl", [f"eq:mvn-KL-s{k}" for k in (2, 3, 4, 5)], set()),
        ("mlr-idem", ["eq:P^2", "eq:R^2"], set()),
        ("mlr-ols", ["eq:OLS-qed"], set()),
        ("mlr-wlsdist-2022", ["eq:b-est"], {"eq:e-est"}),
        ("blr-anc-early", [], {"eq:GLM-NG-AnC-LME-a1"}),
    ],
)
def test_statistical_proofs(run, name, proved, refuted):
    steps = run(SHARED / "documents" / f"{name}.md", SHARED / "documents" / f"{name}.given")
    own = [step for step in steps if not step["follows_from"]]  # from the display before, which the chain goes on from
    assert statuses(own, *proved) == ({"proved"} if proved else set())
    assert alarms(steps) == refuted


@outside
@pytest.mark.parametrize("name", PROOFS)
def test_statistical_proofs_with_nothing_declared(run, name):
    steps = run(SHARED / "documents" / f"{name}.md")
    assert not alarms(steps)
    assert sum(step["status"] != "unread" for step in steps) >= 0.9 * len(steps) > 0


@outside
def test_the_first_paper_unedited(run):
    steps = run(SHARED / "paper" / "appendix.md", ROOT / "examples" / "appendix.given")
    assert statuses(steps, "29", "32", "33", *map(str, range(35, 42)), "44") == {"proved"}
    assert [step["status"] for step in steps if step["equation"] == "34"] == ["assumed", *["proved"] * 4]
    assert [step["name"] for step in steps if step["status"] in ALARMS] == ["(30) step 4"]
