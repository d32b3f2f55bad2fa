"""What was written against release 0.1.0, or stored with it, still works.

The files beside this one come from that release and are never updated: `manual/` has the examples of its manual,
`imports.txt` what its manual and notebooks import, and the JSON files are certificates that it wrote.
"""

import doctest
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from symbound.certificates import replay_file
from symbound.cli import main

HERE = Path(__file__).parent
MANUAL = HERE / "manual"


def examples(language):
    pages = {page.name: page.read_text(encoding="utf-8") for page in sorted(MANUAL.glob("*.md"))}
    found = {name: re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S) for name, text in pages.items()}
    return [pytest.param("\n".join(blocks), id=name) for name, blocks in found.items() if blocks]


def run(script, folder):
    (folder / "example.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("script", examples("python"))
def test_scripts_run(script, tmp_path):
    run(script, tmp_path)


def test_imports_are_kept(tmp_path):
    run((HERE / "imports.txt").read_text(encoding="utf-8"), tmp_path)


@pytest.mark.parametrize("transcript", examples("pycon"))
def test_the_prompt_prints_the_same(transcript):
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(transcript, {}, "manual", None, 0))
    assert results.attempted and not results.failed


@pytest.mark.parametrize("transcript", examples("console"))
def test_the_command_finds_the_same_error(transcript, capsys, monkeypatch):
    """Reports may gain lines, and be worded anew."""
    command, finding, *_ = transcript.splitlines()
    monkeypatch.chdir(MANUAL)
    assert main(command.split()[2:]) == 1
    place, status, name = finding.split(": ")
    assert re.search(rf"^{re.escape(place)}:.*{status}.*{re.escape(name)}", capsys.readouterr().out, re.M)


@pytest.mark.parametrize("name", ["paper_certificates.json", "claim_certificates.json"])
def test_certificates_replay(name):
    stored = json.loads((HERE / name).read_text(encoding="utf-8"))["proofs"]
    replayed = replay_file(HERE / name)
    assert len(stored) > 50
    assert [(proof.name, len(proof.needs), [premise.kind for premise in proof.hypotheses]) for proof in replayed] == [
        (proof["name"], len(proof["needs"]), [premise["kind"] for premise in proof["hypotheses"]]) for proof in stored
    ]
