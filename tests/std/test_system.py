"""The system layer under CPython. programs/files.py shows that the compiled one does the same."""

import os

import pytest

from anycc.lib.std import system
from anycc.lib.std.system import OsError


def test_paths_hold_one_byte_per_character(tmp_path):
    system.write_file(f"{tmp_path}/caf\xc3\xa9", b"\xff\r\n")
    assert os.listdir(os.fsencode(tmp_path)) == ["café".encode()]
    assert system.read_text(f"{tmp_path}/caf\xc3\xa9") == "\xff\r\n"


def test_writing_replaces_the_file_in_one_step(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")
    (tmp_path / "out.tmp").write_bytes(b"not ours")
    with path.open("rb") as reader:
        system.write_file(str(path), b"new")
        assert reader.read() == b"old"
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"out": b"new", "out.tmp": b"not ours"}


def test_failed_write_names_the_file_and_leaves_nothing(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OsError, match="folder: Is a directory"):
        system.write_file(f"{tmp_path}/folder", b"data")
    assert os.listdir(tmp_path) == ["folder"]


def test_removing_a_tree_does_not_follow_links(tmp_path):
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept" / "file").touch()
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree" / "link").symlink_to(tmp_path / "kept")
    system.remove_tree(f"{tmp_path}/tree")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "kept"]


def test_programs_get_their_words_as_they_are():
    assert system.capture(["printf", "%s|", "a  b", "$HOME", "*"]) == (0, b"a  b|$HOME|*|")
    assert system.run(["sh", "-c", "kill -9 $$"]) == 128 + 9
    with pytest.raises(OsError, match="no-such-program: No such file or directory"):
        system.run(["no-such-program"])
