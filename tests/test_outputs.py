"""Only proofer's own untouched output is ever replaced."""

import os
from pathlib import Path

import pytest

from proofer.errors import ProoferError
from proofer.outputs import ForeignFileError, Outputs


@pytest.fixture
def write(tmp_path):
    def write(data, name="book/1.txt", folder=tmp_path, **options):
        with Outputs(folder, **options) as outputs:
            return outputs.write(name, data)

    return write


@pytest.mark.parametrize("name", ["1.txt", "a b\nc.txt", os.fsdecode(b"caf\xe9.txt")])
def test_untouched_output_is_replaced_and_nothing_else_appears(write, tmp_path, name):
    for data in b"one", b"two", b"three":
        assert write(data, name).read_bytes() == data
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def test_a_file_is_known_from_whichever_folder_it_is_reached(write, tmp_path):
    write(b"one")
    write(b"two", "1.txt", tmp_path / "book")
    assert write(b"three").read_bytes() == b"three"


@pytest.mark.parametrize("edit", [b"by hand", b"one"], ids=["new text", "an earlier version"])
def test_an_edited_file_is_refused_unless_forced(write, edit):
    write(b"one")
    (path := write(b"two")).write_bytes(edit)
    with pytest.raises(ForeignFileError, match=r"1\.txt has changed.*--force"):
        write(b"three")
    assert path.read_bytes() == edit and list(path.parent.iterdir()) == [path]
    write(b"three", force=True)
    assert write(b"four").read_bytes() == b"four"


def test_a_users_file_stays_theirs_though_it_once_matched(write, tmp_path):
    (tmp_path / "1.txt").write_bytes(b"mine")
    write(b"mine", "1.txt")
    with pytest.raises(ProoferError, match="not known as proofer's"):
        write(b"other", "1.txt")


def test_a_looping_link_is_refused(write, tmp_path):
    (tmp_path / "1.txt").symlink_to("1.txt")
    with pytest.raises(ProoferError, match="not known as proofer's"):
        write(b"one", "1.txt")


@pytest.mark.parametrize("renamed", [False, True])
def test_either_file_that_a_kill_leaves_is_known(write, tmp_path, monkeypatch, renamed):
    def die(draft, path):
        if renamed:
            draft.rename(path)
        raise KeyboardInterrupt

    write(b"one")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", die)
        Outputs(tmp_path).write("book/1.txt", b"two")
    assert write(b"three").read_bytes() == b"three"


def test_not_even_force_replaces_an_input(write, tmp_path):
    path = write(b"one")
    for given in path, path.parent:
        with pytest.raises(ProoferError, match="an input"):
            write(b"two", inputs=[given], force=True)


def test_a_home_folder_that_cannot_be_written_stops_nothing(write, monkeypatch):
    monkeypatch.setenv("PROOFER_HOME", os.devnull)
    assert write(b"one") == write(b"one")
