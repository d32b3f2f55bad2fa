import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from symbound.bounds.api import bound
from symbound.cli import main

MODEL = "--hessian A.csv --noise C.csv "
RUN = " --lr 0.1 --batch-size 128 --samples 50000 --delta 0.05 "
SWEEP = MODEL + "--lr 0.01:10:4 --batch-size 16,32 64 --samples 5e4 --delta 1/20 "


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("A.csv").write_text("1\n2\n")
    Path("C.csv").write_text("2,1\n1,2\n")
    return lambda line: (main(["bound", *line.split()]), *capsys.readouterr())


def test_json_has_the_published_digits(command):
    code, out, err = command(MODEL + RUN + "--digits 50 --json")
    assert (code, err, json.loads(out)["format"]) == (0, "", 1)
    assert json.loads(out)["gap"] == {
        "theorem1": "0.014981043718135678459832831056553843835361946444194",
        "theorem2": "0.014987111493678401276896727800085814163636297358449",
    }


def test_decimals_in_files_and_flags_are_exact(command):
    Path("A.csv").write_text("0.1\n0.2\n")
    Path("C.csv").write_text("0,2;0,1\n0,1;0,2\n")
    scaled = json.loads(command(MODEL + RUN + "--digits 60 --json")[1])
    assert scaled["gap"]["theorem1"].startswith("0.01498104371813567845983283105655384383536194644419359")
    assert scaled["best_ratio"] == "0.75" + "0" * 58


def test_the_report(command):
    out = command(MODEL + RUN)[1]
    for part in ("Theorem 1  0.014981", "Theorem 2  0.0149871", "Assumption 1  fails", "k* = 0.75", "below 1"):
        assert part in out


def test_the_manual_shows_what_the_command_prints(command):
    manual = (Path(__file__).parents[2] / "docs" / "bound.md").read_text("utf-8")
    line, shown = manual.partition("$ symbound bound ")[2].partition("```")[0].split("\n", 1)
    assert command(line) == (0, shown, "")


def test_the_published_kl_example(command):
    Path("A.csv").write_text("1\n")
    Path("C.csv").write_text("2\n")  # so Σ = 1, and the divergence is half the squared distance
    run = f"--lr 1 --batch-size 1 --samples 55000 --delta 0.025 --distance {(2 * 5144) ** 0.5} --empirical-risk 0.028"
    found = json.loads(command(MODEL + run + " --json")[1])
    assert [round(float(found[kind]["theorem1_prior"]), 5) for kind in ("kl", "risk")] == [0.16065, 0.24460]


def test_a_sweep_as_csv_and_table(command):
    rows = list(csv.DictReader(io.StringIO(command(SWEEP + "--csv")[1])))
    assert [(row["batch_size"], row["lr"]) for row in rows[:5]] == [
        *(("16", lr) for lr in ("0.01", "0.1", "1.0", "10.0")),
        ("32", "0.01"),
    ]
    single = bound("A.csv", "C.csv", lr=0.1, batch_size=64, samples=50000, delta=0.05)
    assert float(rows[9]["gap_theorem1"]) == pytest.approx(single.gap["theorem1"], 1e-14)
    table = command(SWEEP + "--csv out.csv")[1]
    assert list(csv.DictReader(io.StringIO(Path("out.csv").read_text()))) == rows
    assert table.count("unstable") == 6


@pytest.mark.parametrize(("name", "start"), [("p.png", b"\x89PNG"), ("p.svg", b"<?xml"), ("p.pdf", b"%PDF")])
def test_a_plot(command, name, start):
    assert command(SWEEP + f"--discrete --distance 1 --digits 10 --plot {name}")[0] == 0
    assert Path(name).read_bytes().startswith(start)


def test_gradients_from_a_file_give_their_covariance_and_their_number(command):
    G = np.random.default_rng(0).normal(size=(300, 2))
    pd.DataFrame(G).to_csv("G.csv")
    expected = bound([1, 2], np.cov(G.T, bias=True), lr=0.1, batch_size=8, samples=300, delta=0.05).gap
    for digits in ("", "--digits 20"):
        out = command(f"--hessian A.csv --gradients G.csv --lr .1 --batch-size 8 --delta .05 --json {digits}")[1]
        assert {name: float(gap) for name, gap in json.loads(out)["gap"].items()} == pytest.approx(expected, 1e-13)


def test_two_diagonals_from_pandas_are_read_with_a_notice(command):
    pd.Series([1.0, 2]).to_csv("A.csv", index=False)
    pd.Series([2.0, 2]).to_csv("C.csv", index=False)
    result = json.loads(command(MODEL + RUN + "--json")[1])
    assert result["dimension"] == 2 and "line 1 numbers the columns" in result["notices"][0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (MODEL.replace("C.csv", "none.csv") + RUN, "none.csv: No such file"),
        (MODEL + RUN + "--delta 1", "strictly between 0 and 1"),
        (MODEL + RUN + "--digits 0", "digits must be"),
        (MODEL + RUN + "--digits 1000000000", "digits must be"),
        (MODEL + RUN + "--lr 0,1", "a comma separates"),
        (MODEL + RUN + "--batch-size 1,024", "a comma separates"),
        (MODEL + RUN + "--lr 1:2", "LOW:HIGH:COUNT"),
        (MODEL + RUN + "--lr 1:2:1e12", "LOW:HIGH:COUNT"),
        (MODEL + RUN + "--lr 1e999999999", "beyond the limits"),
        (MODEL + RUN + "--samples 1e400", "float"),
        (MODEL + RUN + "--plot p.png", "needs a sweep"),
        (SWEEP + "--plot p.doc", ".png"),
        (SWEEP + "--csv C.csv", "would be overwritten"),
        (SWEEP + "--csv --json", "both print"),
    ],
)
def test_bad_options_exit_2_with_the_cause(command, line, cause):
    code, out, err = command(line)
    assert (code, out) == (2, "") and cause in err
    assert Path("C.csv").read_text() == "2,1\n1,2\n"


def test_a_bad_matrix_is_named_by_its_file(command):
    Path("C.csv").write_text("1,1\n1,1\n")
    code, _, err = command(MODEL + RUN)
    assert code == 2 and "C.csv" in err and "rank 1 of 2" in err and "--damping" in err


def test_the_options_import_nothing_heavy():
    probe = "import sys, symbound.cli.bound; print(sorted({'numpy', 'sympy', 'flint'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "[]\n"


def test_the_legend_of_six_bounds_fits_the_figure():
    options = {"batch_size": 4, "samples": 500, "delta": 0.05, "distance": 30, "discrete": True}
    figure = bound([1, 2], [2, 2], lr=[0.01, 0.5, 3], **options).plot()
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().width <= figure.bbox.width
