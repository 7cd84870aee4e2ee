"""Files are read within a limit and written whole, and a failure names its real cause."""

import errno
import os
from threading import Thread

import pytest

from proofer import ProoferError
from proofer.files import explained, read_at_most, write_atomically


def failure_to_write(path):
    with pytest.raises(OSError) as caught:
        write_atomically(path, b"new")
    return str(explained(caught.value))


@pytest.mark.parametrize("below", ["page.txt", "volume/page.txt"])
def test_a_file_in_a_folders_place_is_named(tmp_path, below):
    (tmp_path / "out").touch()
    message = failure_to_write(tmp_path / "out" / below)
    assert message.startswith(f"{tmp_path / 'out'} is a file, where a folder is needed.")


def test_a_folder_in_a_files_place_is_named_and_no_draft_is_left(tmp_path):
    (tmp_path / "out").mkdir()
    assert failure_to_write(tmp_path / "out").startswith(f"{tmp_path / 'out'}: ")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(
    ("code", "remedy"),
    [(errno.ENOSPC, "Free some space"), (errno.EACCES, "permissions"), (errno.EIO, "try again")],
)
def test_the_remedy_fits_the_cause_and_the_old_file_stays(tmp_path, monkeypatch, code, remedy):
    def fail(_):
        raise OSError(code, os.strerror(code))

    (page := tmp_path / "page.txt").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    message = failure_to_write(page)
    assert message.startswith(f"{page}: {os.strerror(code)}. ") and remedy in message
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_held_to_the_limit(tmp_path):
    def piped(data):
        Thread(target=pipe.write_bytes, args=[data]).start()
        return read_at_most(pipe, 4)

    os.mkfifo(pipe := tmp_path / "pipe")
    assert piped(b"four") == b"four"
    with pytest.raises(ProoferError, match="the file is over"):
        piped(b"seven")
