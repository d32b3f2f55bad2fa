"""Files as NumPy, pandas, R and spreadsheets write them give one matrix; bad ones give their cause."""

import gzip
import io
import pickle
import re
import zipfile
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from symbound.bounds.files import read, read_rows
from symbound.bounds.labels import Order
from symbound.errors import InputError

M = np.array([[2.5, -0.1, 0.25], [-0.1, 1250.0, 0.0], [0.25, 0.0, 3.0]])
OCTAVE = "# Created by Octave 10.3.0\n# name: A\n# type: {}\n"
LEVELS = pd.MultiIndex.from_tuples([("fc", 0), ("fc", 1), ("out", 0)])
NAMES = ["mean radius", "area, worst", "größe"]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="m.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def matrix(path, **options):
    return read(path, "hessian", **options).choose(zeros=False).values


def written(write, *args, **options):
    buffer = io.BytesIO()
    write(buffer, *args, **options)
    return buffer.getvalue()


def saved_again(frame):
    return pd.read_csv(io.StringIO(frame.to_csv())).to_csv()


PLAIN = "2.5,-0.1,0.25\n-0.1,1250,0\n0.25,0,3\n"
GERMAN = "2,5;-0,1;0,25\n-0,1;1250;0\n0,25;0;3\n"
SPELLINGS = {
    "savetxt": written(np.savetxt, M),
    "savetxt with a header": written(np.savetxt, M, delimiter=",", header="a,b,c", footer="end"),
    "gzip": gzip.compress(PLAIN.encode()),
    "pandas to_string": pd.DataFrame(M).to_string(),
    "pandas with a named index": pd.DataFrame(M).rename_axis("row").to_csv(),
    "pandas reset_index": pd.DataFrame(M, columns=NAMES).reset_index().to_csv(index=False),
    "pandas with other numeric labels": pd.DataFrame(M, [10, 20, 30], [10, 20, 30]).to_csv(),
    "pandas with names and numbers": pd.DataFrame(M, NAMES).rename_axis("feature").to_csv(),
    "pandas quoting everything": pd.DataFrame(M, NAMES, NAMES).to_csv(quoting=1),
    "pandas with quoted decimal commas": pd.DataFrame(M).to_csv(decimal=","),
    "pandas saved twice": saved_again(pd.DataFrame(M)),
    "pandas zip": written(pd.DataFrame(M).to_csv, compression="zip"),
    "pandas with floats for names": pd.DataFrame(M, columns=[1.0, 2.0, 3.0]).to_csv(index=False),
    "numbered from 1": "1,2,3\n" + PLAIN,
    "Octave": OCTAVE.format("matrix") + "# rows: 3\n# columns: 3\n" + PLAIN.replace(",", " "),
    "R write.csv": '"","V1","V2","V3"\n"1",2.5,-0.1,0.25\n"2",-0.1,1250,0\n"3",0.25,0,3\n',
    "R write.csv2": '"";"V1";"V2";"V3"\n"1";2,5;-0,1;0,25\n"2";-0,1;1250;0\n"3";0,25;0;3\n',
    "R write.table": '"V1" "V2" "V3"\n"1" 2.5 -0.1 0.25\n"2" -0.1 1250 0\n"3" 0.25 0 3\n',
    "R print": "     [,1] [,2] [,3]\n[1,]  2.5 -0.1 0.25\n[2,] -0.1 1250 0\n[3,] 0.25 0 3\n",
    "BOM and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a BOM": PLAIN.encode("utf-16-le"),
    "Windows-1252": ("größe;b;c\n" + GERMAN).encode("cp1252"),
    "blank lines": "\n\n" + PLAIN.replace("\n", "\n \n") + ",,\n",
    "sep line": "sep=;\n" + GERMAN,
    "title": "Hessian, 2024\n\na,b,c\n" + PLAIN,
    "padded title and margins": ",Hessian,,,\n,,,,\n" + "".join(f",{row},\n" for row in PLAIN.split()),
    "spaces after commas": PLAIN.replace(",", ", "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "thousands": PLAIN.replace("1250", '"1,250.00"'),
    "German thousands": GERMAN.replace("1250", "1.250,00"),
    "French thousands": GERMAN.replace("1250", "1\u202f250"),
    "typed": "5/2 −0.1 .25\n-1e-1 1.25D+3 0\n+0.25 0. 3",
    "Matrix Market array": written(scipy.io.mmwrite, M, symmetry="general"),
    "Matrix Market symmetric array": written(scipy.io.mmwrite, M, symmetry="symmetric"),
    "Matrix Market coordinate": written(scipy.io.mmwrite, scipy.sparse.coo_array(M), symmetry="general"),
    "Matrix Market symmetric coordinate": written(scipy.io.mmwrite, scipy.sparse.coo_array(M), symmetry="symmetric"),
    "npy": written(np.save, M),
    "npy, big-endian": written(np.save, M.astype(">f8")),
    "npz": written(np.savez_compressed, M),
    "npz of both inputs": written(np.savez, A=M, C=2 * M),
    "sparse npz": written(scipy.sparse.save_npz, scipy.sparse.csr_array(M)),
}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_matrix(saved, spelling, exact):
    assert np.array_equal(matrix(saved(SPELLINGS[spelling]), exact=exact).astype(float), M)


@pytest.mark.parametrize("size", [1, 2, 3, 12])
@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), (" ", ".")])
def test_every_way_that_pandas_writes(saved, size, sep, decimal):
    values = np.random.default_rng(size).normal(size=(size, size))
    values += values.T
    for names in (None, [f"w {n}" for n in range(size)]):
        for index in (False, True):
            for header in (False, True):
                for wanted in (values, values[:, :1]):
                    frame = pd.DataFrame(wanted, names, names and names[: wanted.shape[1]])
                    text = frame.to_csv(sep=sep, decimal=decimal, index=index, header=header)
                    if decimal == "," and wanted.shape == (1, 1) and not (index or header):
                        continue  # "0,5" alone may as well be an index and a value
                    if index and not header and not names and wanted.shape == (2, 1):
                        continue  # an index beside two values is a 2 × 2 matrix
                    found = read(saved(text), "hessian").choose(size).values
                    assert np.array_equal(found.ravel(), wanted.ravel()), text


def test_the_order_of_entries_is_kept(saved):
    values = np.arange(1.0, 10).reshape(3, 3)
    for content in (written(scipy.io.mmwrite, values), written(np.save, np.asfortranarray(values))):
        assert np.array_equal(matrix(saved(content)), values)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("2,1\n1,2\n", [[2, 1], [1, 2]]),
        ("1,2\n2,5\n", [[1, 2], [2, 5]]),
        ("0,1\n2,1\n1,2\n", [[2, 1], [1, 2]]),
        ("0,1\n1,0\n0,2\n", [[1, 0], [0, 2]]),
        ("0,2,1\n1,1,2\n", [[2, 1], [1, 2]]),
        ("1\n2\n3\n", [1, 2, 3]),
        ("0\n1.5\n2.0\n", [1.5, 2]),
        ('"x"\n"1" 4\n"2" 5\n', [4, 5]),
        ("0,05\n1,5\n", [0.05, 1.5]),
        ("7", [7]),
        ("name,h\nLayer 1\na,2.5\nb,3\n", [2.5, 3]),
        ("0,1,2\n2.5,1.5,4\n", [2.5, 1.5, 4]),
        ("2.5,1.5,4\n", [2.5, 1.5, 4]),
        (written(np.save, [[2.5, 1.5]]), [2.5, 1.5]),
        ('"1"\n2.5\n3\n', [2.5, 3]),
        ('"1"\n"2"\n', [1, 2]),
        (",1\n1,2.5\n2,3\n", [2.5, 3]),
        ('"x"\n1,5\n2,25\n', [1.5, 2.25]),
        ('"x"\n"a" 1,5\n"b" 2,25\n', [1.5, 2.25]),
        ('"x"\n"1",4\n"2",5\n', [4, 5]),
        (";;h\nfc;w;1,25\nfc;b;2,5\n", [1.25, 2.5]),
        ("layer 1,5\nlayer 2,25\n", [5, 25]),
        ("0.weight\n1.5\n2\n", [1.5, 2]),
        ("%%MatrixMarket matrix coordinate integer general\n% note\n2 2 2\n2 2 5\n1 1 4\n", [4, 5]),
    ],
)
def test_small_tables_whose_values_look_like_labels(saved, content, expected):
    assert matrix(saved(content)).tolist() == expected


def test_a_leading_zero_is_settled_by_the_other_size_or_refused(saved):
    contents = read(saved("0\n1\n2\n"), "noise")
    assert contents.choose(3).values.tolist() == [0, 1, 2]
    assert contents.choose(2).values.tolist() == [1, 2]
    with pytest.raises(InputError, match="cannot tell whether line 1 is an entry, or line 1 numbers the columns"):
        contents.choose()


def test_a_column_with_decimal_commas_needs_the_other_size_or_the_option(saved):
    path = saved("4,5\n1,5\n2,25\n")
    with pytest.raises(InputError, match='decimal="comma"'):
        matrix(path)
    assert matrix(path, decimal=",").tolist() == read(path, "hessian").choose(3).values.tolist() == [4.5, 1.5, 2.25]


def test_decimals_are_exact_on_request(saved):
    long = "0." + "3" * 60
    assert matrix(saved(f"0.1\n{long}\n1e-400\n"), exact=True).tolist() == [
        Fraction(1, 10),
        Fraction(long),
        Fraction(1, 10**400),
    ]
    assert matrix(saved(SPELLINGS["Matrix Market symmetric coordinate"]), exact=True)[0, 1] == Fraction(-1, 10)


def npy_header(shape):
    return written(np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": shape})


def workbook():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    return buffer.getvalue()


MARKET = "%%MatrixMarket matrix coordinate real general\n"
REFUSED = [
    ("curvature\nabout 1.5\n0.25\n3\n", ":2: .*about"),
    ("", "found no numbers"),
    ("a,b\n", "found no numbers"),
    ("1,0\n0,nan\n", r"m.csv:2: in column 2, 'nan' is missing, NaN or infinite"),
    ("NaN,0\n0,1\n", r"m.csv:1: in column 1, 'NaN'"),
    ("nan\n1\n2\n", r"m.csv:1: in column 1, 'nan'"),
    ("#DIV/0!,0\n0,1\n", r"m.csv:1: in column 1, '#DIV/0!'"),
    ("1,0,0\n0,,0\n0,0,1\n", "m.csv:2: in column 2, the entry is missing"),
    (",0.5\n0.5,1\n", "m.csv:1: in column 1, the entry is missing"),
    (",0.5,0.25\n0.5,2,0\n0.25,0,3\n", "m.csv:1: in column 1, the entry is missing"),
    (pd.Series([1.5, None, 2]).to_csv(index=False), "m.csv:3: in column 1, the entry is missing"),
    (pd.Series([None, 1.5, 2], list("abc")).to_csv(), "m.csv:2: "),
    ("name,h\na,\nb,\nc,1.5\nd,2\n", "m.csv:2: "),
    (",h\na,about 1.5\nb,2\nc,3\n", "m.csv:2: .*about"),
    (pd.Series([np.nan] * 3).to_csv(), "m.csv:2: in column 2, the entry is missing"),
    ("850\n1.500\n", "could be 1.500 or 1500"),
    ("value\nabout 1.5\n2\n", "m.csv:2: "),
    ("1,0,0\n0,1\n0,0,1\n", "m.csv:2: '0,1' has 2 values, where 3 are expected"),
    ("2,1\n1\n", "m.csv:2: '1' has 1 value, where 2 are expected"),
    ("1.5,O.5\n0.5,2\n", "m.csv:1: in column 2, 'O.5' is not a number"),
    ("l.5,0.5\n0.5,2\n", "m.csv:1: in column 1, 'l.5' is not a number"),
    ("1.5x\n2\n3\n", "m.csv:1: in column 1, '1.5x' is not a number"),
    ("1,5;0\n0;2.5\n", "m.csv:2: in column 2, '2.5' has another decimal mark"),
    ("1.500;0\n0;2.000\n", "could be 1.500 or 1500"),
    ("0,1\n1,2\n2,5\n", "cannot tell whether"),
    ("weight 4,5\nbias 1,25\n", "whether the comma in 'bias 1,25' is a decimal mark"),
    ("1e999\n", "too large for a float"),
    ("4,5,6\n7,8,9\n", "it is 2 × 3, and must be a square matrix"),
    (OCTAVE.format("matrix") + " 1\n 2\n# name: C\n# type: matrix\n 3\n 4\n", "m.csv:7: here starts a second variable"),
    (OCTAVE.format("double_range") + "1 3 1\n", "m.csv:3: here starts a double_range"),
    (bytes(range(256)), "not a text file"),
    (pickle.dumps(M), "a pickle"),
    (written(np.save, np.array([[1, None]] * 2)), "pickled Python objects"),
    (written(np.savez, np.array([[1, None]] * 2)), "pickled Python objects"),
    (written(np.save, M.astype(complex)), "must be real"),
    (written(np.save, np.ones((2, 2, 2))), "2 × 2 × 2"),
    (written(np.save, np.ones((0, 0))), "empty"),
    (written(np.save, M)[:-9], "cut short"),
    (written(np.savez, M)[:-30], "damaged"),
    (gzip.compress(PLAIN.encode())[:-12], "damaged"),
    (written(np.savez, x=M, y=M), "holds x, y. Choose one"),
    (workbook(), "holds no NumPy array"),
    (npy_header((10**7, 10**7)), "too large for memory"),
    (MARKET + "10000000 10000000 1\n1 2 1\n", "too large for memory"),
    (",".join(["1"] * 10**6), "too large for memory"),
    (MARKET + "2 2 2\n1 1 1\n", "announces 2 entries, and there are 1"),
    (MARKET + "2 2 1\n3 1 1\n", "m.csv:3: no such place"),
    (MARKET + "2 2 1\n1 1 nan\n", "m.csv:3: in column 3, 'nan'"),
    (MARKET.replace("real", "complex") + "1 1 1\n1 1 1 0\n", "real or integer"),
    (MARKET.replace("general", "symmetric") + "2 2 2\n1 2 1\n2 1 1\n", "one triangle"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_bad_file_gets_its_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        matrix(saved(content))


def test_a_huge_exponent_is_refused_before_it_is_expanded(saved):
    with pytest.raises(InputError, match="beyond the limits"):
        matrix(saved("1e999999999\n"), exact=True)


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "none.csv", tmp_path):
        with pytest.raises(InputError, match=path.name):
            matrix(path)


def test_an_array_of_an_archive_is_chosen_by_name(saved):
    path = saved(written(np.savez, x=M, y=2 * M), "m.npz")
    assert np.array_equal(matrix(f"{path}:y"), 2 * M)


G = np.random.default_rng(0).normal(size=(700, 3))


@pytest.mark.parametrize(
    "content",
    [
        written(np.save, G),
        written(np.save, np.asfortranarray(G)),
        written(np.savez_compressed, gradients=G, hessian=M),
        written(np.savez, np.asfortranarray(G)),
        written(np.savetxt, G),
        written(scipy.io.mmwrite, G, precision=17),
        pd.DataFrame(G).to_csv(index=False),
        pd.DataFrame(G).to_csv(header=False),
        pd.DataFrame(G, index=range(700, 0, -1)).to_csv(sep=";", decimal=","),
        pd.DataFrame(G, columns=[1, 2, 3]).to_csv(index=False),
        pd.DataFrame(G, columns=[0.0, 1.0, 2.0]).to_csv(index=False, sep=";", decimal=","),
        pd.DataFrame(G, columns=["7", "20", "30"]).to_csv(index=False, quoting=2),
        pd.DataFrame(G, columns=[0, 1, "bias"]).to_csv(),
        pd.DataFrame(G, columns=[0, 1, "bias"]).to_csv(index=False),
        pd.DataFrame(G, columns=LEVELS).to_csv(),
        pd.DataFrame(G, columns=LEVELS).to_csv(index=False),
        written(np.savetxt, np.vstack([[1, 2, 3], G])),
        ",Unnamed: 0,0,1,2\n" + "".join(f"{n},{n},{a},{b},{c}\n" for n, (a, b, c) in enumerate(G)),
    ],
    ids=range(18),
)
def test_gradients_arrive_whole_and_in_order(saved, content):
    assert np.array_equal(np.concatenate(list(read_rows(saved(content), 3))), G)


@pytest.mark.parametrize(
    ("text", "expected", "notice"),
    [
        ("1,2,3,4,5\n0,1,0,1,7\n3,0,0,1,0\n", [[0, 1, 0, 1, 7], [3, 0, 0, 1, 0]], "line 1 numbers the columns"),
        ("1,2,3\n" + "1.0,0.0,4.0\n" * 3, [[1, 0, 4]] * 3, "line 1 numbers the columns"),
        (written(np.savetxt, [range(12), [0.5] * 12]), [[0.5] * 12], "line 1 numbers the columns"),
        ("1e0,2e0,3e0\n" + "1.5,0.5,4.5\n" * 3, [[1.5, 0.5, 4.5]] * 3, "line 1 numbers the columns"),
        ("0,1,2\n3,0,1\n1,1,4\n", [[3, 0, 1], [1, 1, 4]], "line 1 numbers the columns"),
        ("1,0\n0,1\n-1,-1\n", [[1, 0], [0, 1], [-1, -1]], ""),
        ("1,2\n3,4\n5,7\n", [[1, 2], [3, 4], [5, 7]], "line 1 is a gradient"),
        ("0,1,2\n3,4,5\n", [[0, 1, 2], [3, 4, 5]], "line 1 is a gradient"),
        ("1,2,3,4,5\n2,4,6,8,9\n", [[1, 2, 3, 4, 5], [2, 4, 6, 8, 9]], "line 1 is a gradient"),
        ("1.0,2.0\n" + "0.5,1.5\n" * 9, [[1, 2], *[[0.5, 1.5]] * 9], "line 1 is a gradient"),
        ("1.0,0.0\n" + "0.5,1.5\n" * 9, [[1, 0], *[[0.5, 1.5]] * 9], ""),
        ("0,1\n0.5,1.5\n6,2\n", [[0.5, 1.5], [6, 2]], "line 1 numbers the columns"),
        ("# a b c\n1.0 2.0 3.0\n" + "0.5 1.5 0.5\n" * 9, [[1, 2, 3], *[[0.5, 1.5, 0.5]] * 9], ""),
        ("w,b,w\n1.0,0.0,0.0\n" + "0.5,1.5,0.5\n" * 9, [[1, 0, 0], *[[0.5, 1.5, 0.5]] * 9], ""),
        (",w,b,w\n7,1,0,0\n" + "9,0.5,1.5,0.5\n" * 9, [[1, 0, 0], *[[0.5, 1.5, 0.5]] * 9], ""),
        ("n,w,w\n0,1,2\n" + "".join(f"{n},0.5,1.5\n" for n in range(1, 9)), [[1, 2], *[[0.5, 1.5]] * 8], ""),
        (",a\nx,1.5\ny,2\nTotal,3.5\n", [[1.5], [2], [3.5]], "Delete it if it is their sum"),
        ("a,b\n1,2\n4,3\n", [[1, 2], [4, 3]], ""),
        ("0,0\n" + "0.5,1.5\n" * 9, [[0, 0], *[[0.5, 1.5]] * 9], ""),
        ("".join(f"{n},0.5\n" for n in range(6)), [[n, 0.5] for n in range(6)], "counts the rows"),
    ],
)
def test_gradients_that_look_like_labels(saved, text, expected, notice):
    order = Order()
    assert np.concatenate(list(read_rows(saved(text), len(expected[0]), order=order))).tolist() == expected
    assert [notice in one for one in order.notices] == [True] * bool(notice)


@pytest.mark.parametrize("text", ["1,2,3\n" + "4,0,2\n" * 30, "0,1\n1,0\n-1,-1\n", "2019,2020\n" + "0.5,1.5\n" * 9])
def test_a_first_line_that_may_be_a_header_or_a_gradient_is_refused(saved, text):
    with pytest.raises(InputError, match="m.csv:1: cannot tell whether .* is a header or a gradient"):
        list(read_rows(saved(text), text.split()[0].count(",") + 1))


GAPS, HALVES = np.delete(np.arange(14), [0, 5]), np.arange(12) / 2


@pytest.mark.parametrize(
    ("names", "index"),
    [(GAPS, None), (GAPS, range(30)), (GAPS, list(range(90, 0, -3))), (HALVES, None), (HALVES, range(30))],
)
def test_columns_whose_numbers_have_gaps(saved, names, index):
    values = np.random.default_rng(1).normal(size=(30, 12))
    if index is None or isinstance(index, range):
        values = (3 * values).astype(int)
    text = pd.DataFrame(values, index, names).to_csv(index=index is not None)
    assert np.array_equal(np.concatenate(list(read_rows(saved(text), 12))), values)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame(G).assign(last=np.nan), pd.DataFrame([[np.nan] * 4, *[[1.5] * 4] * 3], list("abcd"))]
)
def test_gradients_that_are_nan_throughout_are_not_passed_over(saved, frame):
    with pytest.raises(InputError, match="m.csv:2: in column [25], the entry is missing"):
        list(read_rows(saved(frame.to_csv()), 4))


@pytest.mark.parametrize(
    ("text", "expected", "notice"),
    [
        ("1.500\n2.125\n", [1.5, 2.125], "its points are decimal marks"),
        (",h\na,1.5\n% fat,2\nb,3\n", [1.5, 3], "Line 3 of .* was skipped as a comment"),
        (',h\na,1.5\n"% fat",2\n# note, 2024, draft\nb,3\n', [1.5, 2, 3], ""),
    ],
)
def test_what_may_be_meant_otherwise_gets_a_notice(saved, text, expected, notice):
    contents = read(saved(text), "hessian")
    assert contents.choose().values.tolist() == expected
    assert [bool(re.search(notice, one)) for one in contents.notices] == [True] * bool(notice)


def test_a_bare_1_above_a_column_of_decimals_is_an_entry_with_a_notice(saved):
    reading = read(saved("1\n" + "0.5\n" * 9), "hessian").choose()
    assert (reading.values.tolist(), reading.meaning) == ([1, *[0.5] * 9], "line 1 is an entry")


@pytest.mark.parametrize("write", [np.save, np.savez, np.savetxt])
def test_gradients_are_streamed_with_progress(saved, monkeypatch, write):
    monkeypatch.setattr("symbound.bounds.files.binary._CHUNK_BYTES", 2400)
    monkeypatch.setattr("symbound.bounds.files.table._CHUNK_CHARACTERS", 7500)
    seen = []
    chunks = list(read_rows(saved(written(write, G)), 3, progress=lambda done, total: seen.append(done / total)))
    assert max(map(len, chunks)) <= 101
    assert len(seen) == len(chunks) and seen == sorted(seen) and seen[0] < seen[-1] == 1


PIECES = ["0", "1", "2", "1.5", "-", ",", ",", ";", " ", "\t", "\n", "\n", '"', "a", "#", "e", "/", "nan", MARKET]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.booleans())
def test_any_text_gives_finite_numbers_or_a_message(tmp_path_factory, text, exact):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_text(text)
    for attempt in (lambda: [matrix(path, exact=exact)], lambda: list(read_rows(path, 2, exact))):
        try:
            arrays = attempt()
        except InputError as error:
            assert "fuzz.csv" in str(error)
        else:
            assert all(np.isfinite(array.astype(float)).all() for array in arrays)
