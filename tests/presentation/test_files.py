import os

import pytest

from symbound.errors import InputError
from symbound.files import check_output, write_atomically


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.tex"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="out.tex: cannot write it: No space"):
        write_atomically(path, "new")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_link_and_the_permissions_are_kept(tmp_path):
    path, link = tmp_path / "out.tex", tmp_path / "link.tex"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    write_atomically(link, "Σ")
    assert link.is_symlink() and path.read_bytes() == "Σ".encode() and path.stat().st_mode & 0o777 == 0o640


def test_an_input_is_recognised_under_another_name(tmp_path):
    path, link = tmp_path / "in.tex", tmp_path / "link.tex"
    path.write_text("old")
    link.symlink_to(path)
    with pytest.raises(InputError, match="it is an input"):
        check_output(link, [path])
    with pytest.raises(InputError, match="there is no folder"):
        check_output(tmp_path / "missing" / "out.tex")
