import pytest

ipython = pytest.importorskip("IPython")


@pytest.fixture(scope="module")
def shell():
    from traitlets.config import Config

    shell = ipython.InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    shell.run_line_magic("load_ext", "symbound")
    shell.user_ns["d"] = "not LaTeX"
    return shell


@pytest.mark.parametrize(
    "line",
    [
        r'--given "A \in \mathbb{R}^{d \times d}" --given "B \in \mathbb{R}^{d \times d}"',
        r"--given 'A, B \in \mathbb{R}^{d \times d}'",
        r"--given A \in \mathbb{R}^{d \times d} --given=B \in \mathbb{R}^{d \times d}",
    ],
)
def test_a_cell_is_checked_and_typeset(shell, line):
    checked = shell.run_cell_magic("symbound", line, "$$(AB)^\\top = B^\\top A^\\top$$\n$$AB = BA$$")
    shown, _ = shell.display_formatter.format(checked)
    assert [step.verdict.status for step in checked.steps][-2:] == ["proved", "refuted"]
    assert r"$\displaystyle A B = B A$" in shown["text/markdown"] and "1 refuted" in shown["text/plain"]


@pytest.mark.parametrize(("line", "named"), [("--nonsense", "--nonsense"), ("--given @missing", "missing")])
def test_bad_options_get_a_message(shell, line, named):
    with pytest.raises(ipython.core.error.UsageError, match=named):
        shell.run_cell_magic("symbound", line, "a = a")
