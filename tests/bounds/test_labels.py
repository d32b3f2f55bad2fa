"""Inputs that name their parameters in different orders give the bound of the same model."""

import numpy as np
import pandas as pd
import pytest

from symbound.bounds.api import bound

RUN = {"lr": 0.1, "batch_size": 8, "samples": 1000, "delta": 0.05}
G = np.random.default_rng(0).normal(size=(40, 4)) * [1, 2, 3, 4]
A, C = np.diag([1.0, 2, 3, 4]) + 0.25, np.cov(G.T, bias=True)
TURN = [2, 0, 3, 1]
LEVELS = pd.MultiIndex.from_product([["fc", "out"], ["w", "b"]])


@pytest.fixture(params=[None, {}, {"sep": ";", "decimal": ","}, {"sep": " "}], ids=["frame", "csv", "csv2", "spaces"])
def given(request, tmp_path):
    """A frame as it is, or as a file."""

    def give(frame, **options):
        if request.param is None:
            return frame
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        frame.to_csv(path, **request.param, **options)
        return path

    return give


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("names", [list("abcd"), None])
def test_matrices_vectors_and_gradients_are_matched_by_name(given, names, digits):
    hessian, noise, rows = pd.DataFrame(A, names, names), pd.DataFrame(C, names, names), pd.DataFrame(G, columns=names)
    variances, theta = pd.Series(C.diagonal(), names), pd.Series([1.5, 2.5, 3.5, 4.5], names)
    for inputs, plain in (
        ({"noise": given(noise.iloc[TURN, TURN])}, {"noise": C}),
        ({"noise": given(noise.iloc[TURN, TURN], index=not names)}, {"noise": C}),
        ({"noise": given(noise.iloc[TURN])}, {"noise": C}),
        ({"noise": given(variances.iloc[TURN])}, {"noise": C.diagonal()}),
        ({"gradients": given(rows.iloc[:, TURN], index=False)}, {"noise": C}),
        ({"noise": C, "minimum": given(theta), "prior_mean": given(theta.iloc[TURN])}, {"noise": C, "distance": 0}),
    ):
        result = bound(given(hessian), **inputs, **RUN, digits=digits)
        assert {name: float(gap) for name, gap in result.gap.items()} == pytest.approx(
            bound(A, **plain, **RUN).gap, 1e-12
        )
        assert any("by name" in remark for remark in result.remarks)


def test_names_in_two_levels(given):
    rows = pd.DataFrame(G, columns=LEVELS).iloc[:, TURN]
    result = bound(given(pd.Series(A.diagonal(), LEVELS, name="h")), gradients=given(rows, index=False), **RUN)
    assert result.gap == pytest.approx(bound(A.diagonal(), C, **RUN).gap, 1e-12)


def test_the_header_that_numpy_writes_as_a_comment(tmp_path):
    np.savetxt(tmp_path / "A.txt", A, header="a b c d")
    np.savetxt(tmp_path / "G.csv", G[:, TURN], delimiter=",", header="c,a,d,b")
    result = bound(tmp_path / "A.txt", gradients=tmp_path / "G.csv", **RUN)
    assert result.gap == pytest.approx(bound(A, C, **RUN).gap, 1e-12)


@pytest.mark.parametrize("hessian", [A, pd.DataFrame(A)])
def test_chunks_are_matched_with_each_other(hessian):
    rows = pd.DataFrame(G, columns=list("abcd"))
    result = bound(hessian, gradients=[rows[:20], rows.iloc[20:39, TURN], rows.iloc[39, TURN]], **RUN)
    assert result.gap == pytest.approx(bound(A, C, **RUN).gap, 1e-12)


def test_names_that_the_hessian_lacks(given):
    theta, rows = pd.Series([1.5, 2.5, 3.5, 4.5], list("abcd")), pd.DataFrame(G, columns=list("abcd"))
    vectors = {"minimum": given(theta.iloc[TURN]), "prior_mean": given(theta)}
    for hessian in (A, given(pd.DataFrame(A))):
        for noise in ({"noise": C}, {"gradients": given(rows)}):
            result = bound(hessian, **noise, **vectors, **RUN)
            assert result.gap == pytest.approx(bound(A, C, distance=0, **RUN).gap, 1e-12)


@pytest.mark.parametrize("columns", [["a.1", "b.1", "c.1", "d.1"], ["V1", "V2", "V3", "V4"]])
def test_rows_keep_the_names_that_r_respells_in_columns(given, columns):
    names = ["a-1", "b-1", "c-1", "d-1"]
    variances = pd.Series(C.diagonal(), names).iloc[TURN]
    result = bound(given(pd.DataFrame(A, names, columns)), given(variances), **RUN)
    assert result.gap == pytest.approx(bound(A, C.diagonal(), **RUN).gap, 1e-12)


def test_an_index_that_stops_counting_far_down(given, monkeypatch):
    monkeypatch.setattr("symbound.bounds.files.table._CHUNK_CHARACTERS", 1000)
    diagonal = pd.Series(np.arange(1, 301) / 8)
    result = bound(given(diagonal), given(diagonal.iloc[np.r_[:250, 299:249:-1]]), **RUN)
    assert result.gap == pytest.approx(bound(diagonal, diagonal, **RUN).gap, 1e-12)


@pytest.mark.parametrize(("names", "is_doubtful"), [("abcd", False), ("wxyz", False), ("abcz", False), ("bacz", True)])
def test_other_names_go_by_position(given, names, is_doubtful):
    result = bound(given(pd.DataFrame(A, columns=list("abcd"))), given(pd.DataFrame(C, columns=list(names))), **RUN)
    assert result.gap == pytest.approx(bound(A, C, **RUN).gap, 1e-12)
    assert ["by position" in remark for remark in result.remarks] == [True] * is_doubtful
