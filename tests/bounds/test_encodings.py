"""Bytes as text, for documents and for tables."""

import numpy as np
import pytest

import symbound
from symbound.files import decode

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WESTERN = ["", "4", "42", "$x$\n", "é\n", "1\xa0000;2\n", "$$x² = x·x$$", "% Gödel\n$$a=b$$\n", "“a” – € $a × b$"]
WIDER = ["A ≻ 0\n", "$$x² ≥ 0$$", "Пусть $a + b = b + a$\n", "😀 $a = b$", "% coding: latin-1\nα > 0"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_short_texts_come_back_as_they_were(encoding):
    texts = WESTERN + (WIDER if encoding in UNICODE else [])
    assert [decode(text.encode(encoding)) for text in texts] == texts


def test_a_byte_that_windows_lacks_is_latin_1():
    assert decode(b"caf\xe9 \x81") == "café \x81"


@pytest.mark.parametrize("data", [b"a = b\0\n\n\n", bytes(64), np.arange(9.0).tobytes(), b"\xff\xfea\0b"])
def test_what_is_not_text(data):
    assert decode(data) is None


@pytest.mark.parametrize("padding", range(3))
def test_a_long_table_is_utf_8_wherever_its_sample_ends(tmp_path, padding):
    path = tmp_path / "A.csv"
    path.write_text("# " + "x" * padding + "≻" * 2000 + "\n2\n−1\n", encoding="utf-8")
    result = symbound.bound(path, [1, 1], lr=0.1, batch_size=4, samples=100, delta=0.1, damping=2)
    same = symbound.bound([2, -1], [1, 1], lr=0.1, batch_size=4, samples=100, delta=0.1, damping=2)
    assert result.to_csv() == same.to_csv()
