import sys
from pathlib import Path

import pytest

from symbound import InputError
from symbound.derivation import run_file

HEAD = "from symbound import Derivation\nfrom symbound.notation import *\nx = scalar('x')\npaper = Derivation('Mine')\n"
GOOD = HEAD + "paper.step(x**2 >= 0, reason='é')\npaper.step(x >= 0)\n"


def saved(folder, text, name="mine.py"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder / name)


@pytest.mark.parametrize(
    "text",
    [GOOD, GOOD.replace("\n", "\r\n"), GOOD.replace("\n", "\r"), "\ufeff" + GOOD, GOOD.rstrip()],
    ids=["plain", "CRLF", "CR", "BOM", "no last newline"],
)
def test_a_file_is_run_and_checked(tmp_path, text):
    path = saved(tmp_path, text)
    (checked,) = run_file(path)
    assert checked.title == "Mine"
    assert [(s.file, s.line, s.verdict.status) for s in checked.steps] == [(path, 5, "proved"), (path, 6, "refuted")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "paper.step(y > 0)\n", "mine.py:5: NameError: name 'y'"),
        (HEAD + "paper.step(x >\n", "mine.py:5: SyntaxError"),
        (HEAD + "def f():\n    return 1 / 0\nf()\n", "mine.py:6: ZeroDivisionError"),
        (HEAD + "paper.step(x + 'a' > 0)\n", "mine.py:5: the str 'a' cannot stand"),
        (HEAD + "paper.assume(x > 0.5)\n", "mine.py:5: the float 0.5"),
        (HEAD + "raise SystemExit(3)\n", r"mine.py:5: the file ended with exit\(3\)"),
        ("x = 1\n", "mine.py: the file holds no symbound.Derivation"),
        ("", "mine.py: the file holds no symbound.Derivation"),
        (GOOD.encode("utf-16"), "mine.py: it is saved as UTF-16"),
        (GOOD.encode("latin-1"), r"mine.py:5: SyntaxError.*utf-8"),
        (b"\0\1\2", "mine.py.*null bytes"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_broken_file_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        run_file(saved(tmp_path, text))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent.py", tmp_path):
        with pytest.raises(InputError, match=f"{path.name}: cannot be read"):
            run_file(path)


def test_what_a_file_prints_stays_out_of_the_report(tmp_path, capsys):
    text = HEAD + "if __name__ == '__main__':\n    paper.step(x**2 >= 0)\n    print('hello')\n    raise SystemExit\n"
    (checked,) = run_file(saved(tmp_path, text))
    assert len(checked.steps) == 1
    assert tuple(capsys.readouterr()) == ("", "hello\n")


def test_a_file_imports_its_neighbours_afresh(tmp_path):
    saved(tmp_path, HEAD + "known = paper.assume(x > 1)\npaper.step(x > 5)\n", "my_setting.py")
    path, before = saved(tmp_path, "from my_setting import *\npaper.step(x > 0, label=1)\n"), sys.path[:]
    for _ in range(2):
        assert [step.name for step in run_file(path)[0].steps] == ["x > 1", "(1)"]
    assert sys.path == before and "my_setting" not in sys.modules


def test_a_derivation_built_inside_a_function_is_found(tmp_path):
    text = HEAD + "def build():\n    Derivation('Inner').step(x**2 >= 0)\nbuild()\n"
    assert [checked.title for checked in run_file(saved(tmp_path, text))] == ["Inner"]


def test_a_module_of_the_paper_comes_with_what_it_rests_on():
    (checked,) = run_file(Path(__file__).parents[2] / "derivations" / "theorem1.py")
    names = [step.name for step in checked.steps]
    assert {"Theorem 1", "Lemma 2", "(27) as printed"} <= set(names) and "Assumption 1" not in names
    assert not any(step.is_alarm for step in checked.steps)


def test_a_double_inequality_gets_advice(tmp_path):
    (tmp_path / "paper.py").write_text("from symbound.notation import scalar\n0 < scalar('a') < 1")
    with pytest.raises(InputError, match="paper.py:2: .* write 0 < a < 1 as two"):
        run_file(tmp_path / "paper.py")
