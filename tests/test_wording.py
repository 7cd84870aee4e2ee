import csv
import io
import os
from pathlib import Path

from proofer.errors import logged
from proofer.wording import one_line, to_csv, without_controls


def test_controls_and_stray_bytes_are_spelled_out():
    text = "ять\x1b[2J\n" + os.fsdecode(b"caf\xe9")
    assert one_line(text) == r"ять\x1b[2J\ncaf\xe9"
    assert without_controls(text) == "ять\\x1b[2J\ncaf\\xe9"


def test_no_cell_is_a_formula():
    table = to_csv([["=1+1", "\t@A1", "a;=b", "-\nx", 0.5]])
    assert list(csv.reader(io.StringIO(table))) == [["'=1+1", "' @A1", "a;=b", "'- x", "0.5"]]


def test_a_failure_names_the_log_that_holds_its_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("PROOFER_CACHE", str(tmp_path))
    try:
        int("x")
    except ValueError as error:
        message = logged(error)
    assert message.startswith("ValueError: invalid literal")
    assert 'int("x")' in Path(message.partition(" are in ")[2]).read_text()
